/* What is written when a run ends. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "command.h"

static bool is_stdout(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* The usual slips are found before the run, which may be long. */
static bool has_place(const char *option, const char *path)
{
    if (!path || is_stdout(path)) return true;
    char folder[LONGEST_PATH];
    snprintf(folder, sizeof folder, "%.*s.", (int)folder_length(path), path);
    struct stat facts;
    if (stat(folder, &facts) != 0)
        return complain("%s %s: %s; make its folder first", option, path, strerror(errno));
    return stat(path, &facts) != 0 || !S_ISDIR(facts.st_mode) ||
           complain("%s %s: that is a folder; name a file in it", option, path);
}

bool outputs_check(const options *chosen)
{
    return has_place("--dump", chosen->dump) && has_place("--save", chosen->save) &&
           has_place("--png", chosen->png) &&
           (chosen->verb != DRAW || has_place("draw", chosen->second));
}

/* One that fails does not cost the others. */
bool outputs_write(const session *run)
{
    const options *chosen = run->options;
    bool written = true;
    tkw_error error;
    if (chosen->save && tkw_save(run->world, chosen->save, &error))
        written = complain("%s", error.message);
    if (chosen->png && tkw_screenshot(run->world, NULL, chosen->png, &error))
        written = complain("%s", error.message);
    if (chosen->dump) {
        const tkw_dump_desc desc = {.path = is_stdout(chosen->dump) ? NULL : chosen->dump,
                                    .file = is_stdout(chosen->dump) ? stdout : NULL,
                                    .prefabs = true,
                                    .declare_types = has_own_types(run->world)};
        if (tkw_scene_dump(run->world, &desc, &error)) written = complain("%s", error.message);
    }
    if (chosen->hash) printf("%016" PRIx64 "\n", tkw_hash(run->world));
    return written;
}
