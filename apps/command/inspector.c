/* --inspect. Only this file and inspect_file.c differ in a build without tickwork-inspect. */
#include "command.h"

#ifdef COMMAND_HAS_INSPECTOR
#include <tickwork/inspect.h>

bool inspector_start(const session *run)
{
    tkw_error error;
    return !run->options->inspect ||
           tkw_inspect(run->world, &(tkw_inspect_desc){.port = run->options->port}, &error) ||
           complain("%s", error.message);
}

bool inspector_lets_step(const session *run)
{
    return tkw_inspect_due(run->world, run->options->steps < 0 ? run->options->delta : 0);
}

void inspector_stop(const session *run)
{
    tkw_inspect_stop(run->world);
}

#else

bool inspector_start(const session *run)
{
    return !run->options->inspect ||
           complain("this copy was built without CivetWeb, so it has no inspector; leave out "
                    "--inspect, or install CivetWeb and build it again");
}

bool inspector_lets_step(const session *run)
{
    (void)run;
    return true;
}

void inspector_stop(const session *run)
{
    (void)run;
}

#endif
