/* The board of an ensemble: which runs are left, and what the others gave. Rank 0 keeps it. */
#ifndef TWM_BOARD_H
#define TWM_BOARD_H

#include <stdio.h>

#include "base/thread.h"
#include "mpi/job.h"

#define TWM_NO_RUN UINT64_MAX

/* What a rank says when it comes free. After a success the result follows it. After a failure the
 * message does, with its zero. */
typedef struct twm_report {
    uint64_t index; /* or TWM_NO_RUN, for its first */
    uint32_t status, size;
} twm_report;

typedef struct twm_board {
    const tkw_ensemble_desc *desc;
    size_t runs;
    uint64_t fingerprint; /* of all that decides the results */
    twm_bytes save;

    tw_mutex lock; /* for the rest, while the runs go on */
    unsigned char *results;
    bool *done;
    size_t next, finished, resumed, failed;
    twm_bytes failures; /* their reports */
    FILE *journal;
    tkw_error error; /* of the journal */
    uint64_t began, last_shown;
} twm_board;

static inline size_t twm_seeds_of(const tkw_ensemble_desc *desc)
{
    return TW_MAX(desc->seeds, 1);
}

/* A run's index, seed, parameters and user. */
tkw_ensemble_run twm_describe_run(const tkw_ensemble_desc *desc, size_t index);

/* Does one run, and replaces what `report` held by its report. */
void twm_play_run(const twm_board *board, uint64_t index, twm_bytes *report);

/* Collective: does every run that is not done. */
void twm_share_runs(twm_board *board);

/* Marks the runs that the journal has as done, and opens it for more. */
tkw_status twm_open_journal(twm_board *board, tkw_error *error);
void twm_note_in_journal(twm_board *board, uint64_t index);
void twm_close_journal(twm_board *board);

tkw_status twm_write_csv(const tkw_ensemble_desc *desc, const tkw_ensemble *ensemble,
                         tkw_error *error);

#endif
