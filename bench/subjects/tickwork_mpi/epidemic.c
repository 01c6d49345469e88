/* The epidemic example under mpirun. It prints a line for each step, so a step is timed from one
 * line to the next, and starting the ranks is not. Its hash is the checksum. */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/host.h"
#include "subjects/subjects.h"
#include "subjects/tickwork/world.h"

enum { LINE = 200 };

static void read_line(FILE *output, char line[LINE])
{
    if (!fgets(line, LINE, output)) host_fail("the epidemic has ended early");
}

/* The paths go in the environment, so that the shell reads nothing into them. */
static FILE *launch(const bench_job *job, int ranks)
{
    char command[LINE];
    (void)snprintf(command, sizeof command,
                   "bash -c '. \"$LOCAL_MPI\" && on_ranks %d \"$EPIDEMIC\" --people %d --steps %d'",
                   ranks, job->entities, job->warm_up + job->steps);
    if (setenv("LOCAL_MPI", BENCH_LOCAL_MPI, 1) || setenv("EPIDEMIC", BENCH_EPIDEMIC, 1))
        host_fail("out of memory");
    FILE *output = popen(command, "r"); /* NOLINT(cert-env33-c): the script needs a shell */
    if (!output) host_fail("mpirun cannot be started");
    return output;
}

void tickwork_epidemic(bench_run *run)
{
    char line[LINE];
    FILE *output = launch(&run->job, run->variant);
    read_line(output, line); /* the heading */
    read_line(output, line); /* before the first step */
    while (run_step(run))
        read_line(output, line);
    read_line(output, line);
    if (strncmp(line, "hash ", 5) != 0 || pclose(output)) host_fail("the epidemic has failed");
    run->checksum += strtoull(line + 5, NULL, 16);
}

const bench_way tickwork_mpi_ways[] = {
    {WORK_REGIONS, "2 ranks", tickwork_epidemic, 2, 0},
    {0},
};
