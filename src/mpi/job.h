/* The job: all that this library asks of MPI. With one rank, none of it calls MPI. */
#ifndef TWM_JOB_H
#define TWM_JOB_H

#include <tickwork/mpi.h>

#include "mpi/bytes.h"

/* What a message is about. */
typedef enum twm_topic { TWM_EXCHANGE, TWM_ENSEMBLE } twm_topic;

/* As tkw_mpi_fail. */
_Noreturn TW_PRINTF(1, 2) void twm_abort(const char *format, ...);

/* Whether a thread other than the program's may call MPI, while that one does not. */
bool twm_may_call_from_thread(void);

/* Collective: gives every rank the error of the first that has one, and returns its status. */
tkw_status twm_agree(tkw_error *error);

/* Collective: whether every rank has the same number. */
bool twm_is_unanimous(uint64_t number);

/* Collective: these copy rank 0's to the others. */
void twm_broadcast(void *bytes, size_t size);
void twm_broadcast_bytes(twm_bytes *bytes);

/* The first of `count` things that a rank has. Each has a run of them, which may be empty. */
static inline int twm_first_of(int rank, int count)
{
    const int64_t ranks = tkw_mpi_ranks();
    return (int)(((int64_t)rank * count + ranks - 1) / ranks);
}

static inline int twm_rank_of(int index, int count)
{
    return (int)((int64_t)index * tkw_mpi_ranks() / count);
}

/* Collective: fills in an array, of which each rank has filled its own run. A word is 8 bytes. */
void twm_gather(void *items, int all, size_t words_each);

/* What goes to another rank in an exchange, and what comes from it. */
typedef struct twm_peer {
    int rank;
    twm_bytes out, in;
} twm_peer;

/* Sends one message to each peer, and receives one from each. */
void twm_swap(twm_peer *peers, int count);

void twm_send(int rank, twm_topic topic, const twm_bytes *bytes);

/* Waits for a message. */
void twm_receive(int rank, twm_topic topic, twm_bytes *bytes);

/* Waits for a message from any rank, and returns its sender. A second thread may call it, as it
 * never calls MPI at the same time as twm_abort does. */
int twm_serve(twm_topic topic, twm_bytes *bytes);

/* As twm_send, for that thread. */
void twm_answer(int rank, twm_topic topic, const twm_bytes *bytes);

#endif
