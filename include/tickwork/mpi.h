/* tickwork-mpi: many runs of one model, or one world in many regions, on the processes of an MPI
 * job. Each process is a *rank*. See docs/mpi.md.
 *
 * A call that is *collective* must be made by every rank, in the same order, from the thread that
 * called tkw_mpi_start.
 */
#ifndef TICKWORK_MPI_H
#define TICKWORK_MPI_H

#include <tickwork/ensemble.h>
#include <tickwork/region.h>

/* Joins the job, and initialises MPI unless the program has done so. Without `mpirun` the job is
 * this one process, as it is before this call. MPI's own failures end the job, and so does
 * a call after MPI has been finalised. Collective.
 * In a batch: allowed. */
TKW_API void tkw_mpi_start(void);

/* Leaves the job, and finalises MPI if tkw_mpi_start initialised it. Free all regions first.
 * Collective. In a batch: allowed. */
TKW_API void tkw_mpi_stop(void);

/* This process's rank, from zero. In a batch: allowed. */
TKW_API int tkw_mpi_rank(void);

/* How many ranks the job has. In a batch: allowed. */
TKW_API int tkw_mpi_ranks(void);

/* Prints a message, and ends every rank with the exit status 1. It does not return. It is for an
 * error that only this rank knows of, as the others would wait for ever. In a batch: allowed. */
TKW_API void tkw_mpi_fail(const char *message);

#endif
