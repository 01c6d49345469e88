/* The tickwork command, which runs, checks and looks into scenes, maps and saves. See
 * docs/command.md. */
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "paths.h"
#include "text.h"

/* The status for a failure, which "diff" must not report as a difference. */
static int failure = FAILED;

bool complain(const char *format, ...)
{
    progress_erase();
    va_list arguments;
    va_start(arguments, format);
    char message[3 * LONGEST_PATH];
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files */
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fputs("tickwork: ", stderr);
    print_escaped(stderr, message);
    fputc('\n', stderr);
    return false;
}

void *need_memory(void *block)
{
    if (block) return block;
    complain("out of memory");
    exit(failure);
}

static int describe(const session *run)
{
    const size_t entities = tkw_count(run->world, &(tkw_query){.disabled_too = true});
    const size_t prefabs = tkw_world_prefabs(run->world, NULL, 0);
    const char *kind = run->is_map ? "map" : "scene";
    printf("%s: a %s of %zu %s and %zu %s", run->options->file, run->is_save ? "save" : kind,
           entities, entities == 1 ? "entity" : "entities", prefabs,
           prefabs == 1 ? "prefab" : "prefabs");
    if (run->is_save) printf(", at %.10g s", tkw_to_seconds(tkw_now(run->world)));
    putchar('\n');
    return SUCCEEDED;
}

static int run_and_write(session *run)
{
    if (!session_run(run) || !outputs_write(run) || run->failed) return FAILED;
    return was_interrupted() ? INTERRUPTED : SUCCEEDED;
}

static int use(session *run)
{
    switch (run->options->verb) {
    case CHECK: return describe(run);
    case DRAW: return draw_map(run);
    case QUERY: return query_print(run);
    case DIFF: return diff_print(run);
    case DUMP: return dump_print(run);
    case PARTS: return parts_print(run);
    case INSPECT: return inspect_file(run);
    default: return run_and_write(run);
    }
}

static int obey(const options *chosen)
{
    if (chosen->verb == HELP) options_print_help();
    if (chosen->verb == VERSION)
        printf("tickwork %d.%d.%d\n", TKW_VERSION_MAJOR, TKW_VERSION_MINOR, TKW_VERSION_PATCH);
    if (chosen->verb == HELP || chosen->verb == VERSION) return SUCCEEDED;

    session run = {.options = chosen};
    const int status = outputs_check(chosen) && session_load(&run) ? use(&run) : failure;
    forget_paths();
    tkw_world_free(run.world);
    return status;
}

int main(int argc, char **argv)
{
    options chosen;
    if (!options_parse(&chosen, argc, argv)) {
        fputs("Try \"tickwork --help\".\n", stderr);
        return BAD_USAGE;
    }
    if (chosen.verb == DIFF) failure = TROUBLE;
    const int status = obey(&chosen);
    if (status == failure || (fflush(stdout) == 0 && !ferror(stdout))) return status;
    complain("cannot write to stdout: %s", strerror(errno));
    return failure;
}
