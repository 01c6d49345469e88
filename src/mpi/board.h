/* The board of an ensemble: which runs are left, and what the others gave. Rank 0 keeps it. */
#ifndef TWM_BOARD_H
#define TWM_BOARD_H

#include <stdio.h>

#include "base/thread.h"
#include "mpi/job.h"

#define TWM_NO_RUN UINT64_MAX

/* How many times the job has ended during a run. It cannot tell which of the runs that were under
 * way was at fault, so one is given up only after it has ended the job while it ran alone. */
enum { TWM_FRESH, TWM_CUT_SHORT, TWM_SUSPECT, TWM_GIVEN_UP };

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
    bool *done;                    /* the journal has it, or it has been given out */
    uint8_t *attempts;             /* for each run, with the one that is under way */
    size_t next[TWM_GIVEN_UP + 1]; /* for each count of attempts, where to look for a run with it */
    uint64_t retrying;             /* a run that was cut short and is under way, or TWM_NO_RUN */
    size_t finished, resumed, failed;
    twm_bytes failures; /* their reports */
    FILE *journal, *attempts_file;
    char *attempts_path;
    tkw_error error; /* of those files */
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

/* Opens the file of attempts. Its counts are taken only if the journal `resumes`. */
tkw_status twm_open_attempts(twm_board *board, bool resumes, tkw_error *error);
void twm_set_attempts(twm_board *board, uint64_t index, int count);
void twm_close_attempts(twm_board *board);

tkw_status twm_write_csv(const tkw_ensemble_desc *desc, const tkw_ensemble *ensemble,
                         tkw_error *error);

#endif
