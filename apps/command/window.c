/* Running in a window. This is the only file that differs in a build without SDL. */
#include "command.h"

#ifdef COMMAND_HAS_SDL
#include <tickwork/window.h>

static bool step(tkw_world *world, tkw_time delta, void *user)
{
    (void)world, (void)delta;
    session *run = user;
    const bool going = session_step(run);
    if (run->steps == 1) explain_emptiness(run, "window");
    return going;
}

/* A step may be long in coming. */
static void heed_interrupt(tkw_window *window, void *user)
{
    (void)window;
    if (was_interrupted()) tkw_stop(((session *)user)->world);
}

bool session_run_in_window(session *run)
{
    const char *file = run->options->file;

    /* No built-in system reads input, and without it the result is that of a headless run. */
    const tkw_window_desc desc = {.title = file + folder_length(file),
                                  .no_input = true,
                                  .delta = run->options->delta,
                                  .step = step,
                                  .frame = heed_interrupt,
                                  .user = run};
    tkw_error error;
    return !tkw_window_run(run->world, &desc, &error) ||
           complain("%s; to run without a window, add --headless --steps N", error.message);
}

#else

bool session_run_in_window(session *run)
{
    (void)run;
    return complain("this copy was built without SDL 2, so it cannot open a window; add "
                    "--headless --steps N, or install SDL 2 and build it again");
}

#endif
