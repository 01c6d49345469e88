/* "inspect": any program's save, or a scene, in the inspector. Nothing is stepped or changed. */
#include "command.h"

#ifdef COMMAND_HAS_INSPECTOR
#include <signal.h>
#include <tickwork/inspect.h>

static volatile sig_atomic_t ended;

static void end(int number)
{
    (void)number;
    ended = 1;
}

int inspect_file(const session *run)
{
    const tkw_inspect_desc desc = {
        .port = run->options->port, .paused = true, .read_only = true, .history_steps = -1};
    tkw_error error;
    signal(SIGINT, end);
    signal(SIGTERM, end);
    if (!tkw_inspect(run->world, &desc, &error)) return complain("%s", error.message), FAILED;
    while (!ended)
        (void)tkw_inspect_due(run->world, run->options->delta); /* which only answers requests */
    return SUCCEEDED;
}

#else

int inspect_file(const session *run)
{
    (void)run;
    complain("this copy was built without CivetWeb, so it has no inspector; install CivetWeb and "
             "build it again");
    return FAILED;
}

#endif
