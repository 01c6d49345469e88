/* Stepping, until enough steps have been taken or the user has had enough. */
#include <inttypes.h>
#include <signal.h>

#include "command.h"

static volatile sig_atomic_t interrupted;

static void interrupt(int number)
{
    interrupted = 1;
    signal(number, SIG_DFL); /* a second one ends the program at once */
}

bool was_interrupted(void)
{
    return interrupted;
}

static bool wants_step(const session *run)
{
    return run->steps != run->options->steps && !run->failed && !interrupted;
}

bool session_step(session *run)
{
    if (!wants_step(run)) return false;
    if (tkw_step(run->world, run->options->delta)) run->failed = true;
    progress_show(++run->steps, run->options->steps);
    return wants_step(run);
}

void explain_emptiness(const session *run, const char *what)
{
    const tkw_query drawn = {
        .any = TKW_TYPES(tkw_render_target2d, tkw_tile_layer2d, tkw_tile_sprite2d)};
    if (!tkw_count(run->world, &drawn))
        complain("no entity has a RenderTarget2D, so the %s is empty", what);
}

/* Neither is a fault, but each would leave the user wondering. */
static void explain_silence(const session *run)
{
    const options *chosen = run->options;
    if (chosen->headless && !chosen->steps &&
        !(chosen->dump || chosen->save || chosen->png || chosen->hash))
        complain("%s loads; give --steps N to run it", chosen->file);
    if (chosen->png) explain_emptiness(run, "picture");
}

bool session_run(session *run)
{
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    if (!inspector_start(run)) return false;
    progress_begin();
    if (!run->options->headless && !session_run_in_window(run)) return false;
    while (run->options->headless && wants_step(run))
        if (inspector_lets_step(run)) session_step(run);
    inspector_stop(run); /* so that the outputs are of the present */
    progress_erase();

    if (run->failed)
        return complain("%s: the run failed in step %" PRId64 ", so nothing was written",
                        run->options->file, run->steps);
    if (interrupted) complain("interrupted after %" PRId64 " steps", run->steps);
    explain_silence(run);
    return true;
}
