#include "mpi/job.h"

#include <limits.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/thread.h"

enum { NAP_NANOSECONDS = 200000 };

/* A process is in one job at most. The library has a communicator of its own, so that its messages
 * never meet the program's. */
static struct {
    bool started, finalises, threads;
    int rank, ranks;
    MPI_Comm all;
    tw_mutex turn; /* to call MPI, where two threads may want to. Only one may at a time */
} job = {.ranks = 1};

static _Thread_local bool has_turn;

static void take_turn(void)
{
    if (!has_turn) tw_lock(&job.turn);
    has_turn = true;
}

static void end_turn(void)
{
    has_turn = false;
    tw_unlock(&job.turn);
}

static bool is_finalised(void)
{
    int finalised;
    MPI_Finalized(&finalised);
    return finalised;
}

void tkw_mpi_start(void)
{
    if (job.started) return;
    if (is_finalised())
        twm_abort("tkw_mpi_start: MPI has been finalised, and cannot start again; call "
                  "tkw_mpi_stop only once, at the end");
    tw_mutex_init(&job.turn);
    int initialised, level;
    MPI_Initialized(&initialised);
    if (!initialised) MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    MPI_Query_thread(&level);
    MPI_Comm_dup(MPI_COMM_WORLD, &job.all);
    MPI_Comm_set_errhandler(job.all, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(job.all, &job.rank);
    MPI_Comm_size(job.all, &job.ranks);
    job.started = true;
    job.finalises = !initialised;
    job.threads = level >= MPI_THREAD_SERIALIZED;
}

void tkw_mpi_stop(void)
{
    if (!job.started) return;
    if (!is_finalised()) {
        MPI_Comm_free(&job.all);
        if (job.finalises) MPI_Finalize();
    }
    tw_mutex_release(&job.turn);
    job.started = false;
    job.rank = 0;
    job.ranks = 1;
}

int tkw_mpi_rank(void)
{
    return job.rank;
}

int tkw_mpi_ranks(void)
{
    return job.ranks;
}

void twm_abort(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start across files */
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "tickwork: rank %d: %s\n", job.rank, message);
    (void)fflush(NULL);
    if (job.ranks > 1) {
        take_turn();
        if (!is_finalised()) MPI_Abort(job.all, 1);
    }
    _Exit(1);
}

void tkw_mpi_fail(const char *message)
{
    twm_abort("%s", message ? message : "failed");
}

bool twm_may_call_from_thread(void)
{
    return job.threads;
}

static int as_count(size_t size)
{
    if (size > INT_MAX) twm_abort("a message would pass 2 GiB; use more ranks, or send less");
    return (int)size;
}

tkw_status twm_agree(tkw_error *error)
{
    if (job.ranks == 1) return error->status;
    int first = error->status ? job.rank : job.ranks;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, job.all);
    if (first < job.ranks) MPI_Bcast(error, (int)sizeof *error, MPI_BYTE, first, job.all);
    return error->status;
}

/* A bit in which the ranks differ is lost from both the number and its complement. */
bool twm_is_unanimous(uint64_t number)
{
    uint64_t common[2] = {number, ~number};
    if (job.ranks > 1) MPI_Allreduce(MPI_IN_PLACE, common, 2, MPI_UINT64_T, MPI_BAND, job.all);
    return common[0] == ~common[1];
}

void twm_broadcast(void *bytes, size_t size)
{
    for (size_t at = 0; job.ranks > 1 && at < size; at += INT_MAX)
        MPI_Bcast((char *)bytes + at, (int)TW_MIN(size - at, (size_t)INT_MAX), MPI_BYTE, 0,
                  job.all);
}

void twm_broadcast_bytes(twm_bytes *bytes)
{
    uint64_t size = bytes->size;
    twm_broadcast(&size, sizeof size);
    if (job.rank) twm_resize(bytes, (size_t)size);
    twm_broadcast(bytes->at, bytes->size);
}

void twm_gather(void *items, int all, size_t words_each)
{
    if (job.ranks == 1) return;
    int *starts = twm_allocate(2 * (size_t)job.ranks, sizeof(int)), *sizes = starts + job.ranks;
    for (int rank = 0; rank < job.ranks; rank++) {
        starts[rank] = as_count((size_t)twm_first_of(rank, all) * words_each);
        sizes[rank] = as_count((size_t)twm_first_of(rank + 1, all) * words_each) - starts[rank];
    }
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_UINT64_T, items, sizes, starts, MPI_UINT64_T, job.all);
    free(starts);
}

/* Messages from one rank never overtake each other, so a peer that is a step ahead does no harm. */
void twm_swap(twm_peer *peers, int count)
{
    if (!count) return;
    MPI_Request *requests = twm_allocate((size_t)count, sizeof(MPI_Request));
    for (int i = 0; i < count; i++)
        MPI_Isend(peers[i].out.at, as_count(peers[i].out.size), MPI_BYTE, peers[i].rank,
                  TWM_EXCHANGE, job.all, &requests[i]);
    for (int i = 0; i < count; i++)
        twm_receive(peers[i].rank, TWM_EXCHANGE, &peers[i].in);
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    free((void *)requests);
}

void twm_send(int rank, twm_topic topic, const twm_bytes *bytes)
{
    MPI_Send(bytes->at, as_count(bytes->size), MPI_BYTE, rank, (int)topic, job.all);
}

void twm_receive(int rank, twm_topic topic, twm_bytes *bytes)
{
    MPI_Status status;
    int size;
    MPI_Probe(rank, (int)topic, job.all, &status);
    MPI_Get_count(&status, MPI_BYTE, &size);
    twm_resize(bytes, (size_t)size);
    MPI_Recv(bytes->at, size, MPI_BYTE, rank, (int)topic, job.all, MPI_STATUS_IGNORE);
}

/* MPI's own wait would spin, on the core that rank 0 does its runs on. So this one naps. */
int twm_serve(twm_topic topic, twm_bytes *bytes)
{
    MPI_Status status;
    tw_signal never;
    tw_signal_init(&never);
    take_turn();
    for (int has = 0; !has;) {
        MPI_Iprobe(MPI_ANY_SOURCE, (int)topic, job.all, &has, &status);
        if (!has) tw_signal_wait_for(&never, &job.turn, NAP_NANOSECONDS);
    }
    twm_receive(status.MPI_SOURCE, topic, bytes);
    end_turn();
    tw_signal_release(&never);
    return status.MPI_SOURCE;
}

void twm_answer(int rank, twm_topic topic, const twm_bytes *bytes)
{
    take_turn();
    twm_send(rank, topic, bytes);
    end_turn();
}
