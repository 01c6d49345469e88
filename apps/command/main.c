/* The tickwork command, which runs and checks scenes and saves. See docs/command.md. */
#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "command.h"

bool complain(const char *format, ...)
{
    progress_erase();
    va_list arguments;
    va_start(arguments, format);
    fputs("tickwork: ", stderr);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files */
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static int describe(const session *run)
{
    const size_t entities = tkw_count(run->world, &(tkw_query){.disabled_too = true});
    const size_t prefabs = tkw_world_prefabs(run->world, NULL, 0);
    printf("%s: a %s of %zu %s and %zu %s", run->options->file, run->is_save ? "save" : "scene",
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

static int obey(const options *chosen)
{
    if (chosen->verb == HELP) options_print_help();
    if (chosen->verb == VERSION)
        printf("tickwork %d.%d.%d\n", TKW_VERSION_MAJOR, TKW_VERSION_MINOR, TKW_VERSION_PATCH);
    if (chosen->verb == HELP || chosen->verb == VERSION) return SUCCEEDED;

    session run = {.options = chosen};
    int status = FAILED;
    if (outputs_check(chosen) && session_load(&run))
        status = chosen->verb == CHECK ? describe(&run) : run_and_write(&run);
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
    const int status = obey(&chosen);
    if (status == FAILED || (fflush(stdout) == 0 && !ferror(stdout))) return status;
    complain("cannot write to stdout: %s", strerror(errno));
    return FAILED;
}
