/* "tickwork dump": a save as a scene. */
#include <stdlib.h>

#include "command.h"

static void tell_of_kept_parts(const session *run)
{
    size_t count, kept = 0;
    tkw_saved_part *parts = parts_of(run->world, &count);
    for (size_t i = 0; i < count; i++)
        kept += !parts[i].loaded;
    free(parts);
    if (kept)
        complain("%s: the scene lacks %zu %s that only the save's own program can run; \"tickwork "
                 "parts\" lists them",
                 run->options->file, kept, kept == 1 ? "part" : "parts");
}

int dump_print(const session *run)
{
    tkw_error error;
    if (tkw_scene_dump(run->world,
                       &(tkw_dump_desc){.file = stdout, .prefabs = true, .declare_types = true},
                       &error)) {
        complain("%s: %s", run->options->file, error.message);
        return FAILED;
    }
    tell_of_kept_parts(run);
    return run->failed ? FAILED : SUCCEEDED;
}
