/* Ensembles: one model, run with many seeds and parameters. Part of tickwork-mpi; see docs/mpi.md.
 */
#ifndef TICKWORK_ENSEMBLE_H
#define TICKWORK_ENSEMBLE_H

#include <tickwork/tickwork.h>

/* One run, as its callbacks see it. */
typedef struct tkw_ensemble_run {
    tkw_world *world; /* new for this run, and seeded */
    size_t index;     /* from zero. Each set of parameters has all its seeds in turn */
    uint64_t seed;
    const void *parameters; /* NULL if the ensemble has none */
    void *result;           /* to fill in. It begins as its type's defaults */
    void *user;
} tkw_ensemble_run;

/* An ensemble's runs, and where its results go. Parameters and results need TKW_FIELDS, and are
 * *plain*: numbers, fixed strings, and arrays and structs of those. */
typedef struct tkw_ensemble_desc {
    const tkw_type *parameter_type; /* NULL: no parameters */
    const void *parameters;         /* an array of sets */
    size_t parameter_count;
    size_t seeds; /* for each set. Zero: one */
    uint64_t first_seed;
    const tkw_type *result_type;

    tkw_world_desc world;
    tkw_status (*set_up)(const tkw_ensemble_run *run); /* may be NULL */
    const char *save; /* the path of a save that each run loads after .set_up, and is seeded anew */
    tkw_status (*run)(const tkw_ensemble_run *run); /* plays the world, and fills in the result */
    void *user;

    const char *csv; /* a path, for a table of all runs */

    /* A path, where each result is noted as it comes. An ensemble that finds its own journal there
     * goes on from it, and one that finds another's is refused. A run during which the job has
     * ended three times is given up; a file beside the journal, PATH.attempts, keeps count. */
    const char *journal;
    const char *model; /* names the model's version, so that a journal of another is refused */

    bool quiet; /* no progress line on stderr */
} tkw_ensemble_desc;

/* How one run ended. */
typedef struct tkw_ensemble_outcome {
    tkw_status status;
    const char *message; /* empty after a success */
} tkw_ensemble_outcome;

/* An ensemble's results, in order of index. */
typedef struct tkw_ensemble {
    size_t runs, failures;
    size_t resumed;                 /* how many results came from the journal */
    void *results;                  /* an array. A run that failed has zeros */
    tkw_ensemble_outcome *outcomes; /* likewise */
} tkw_ensemble;

/* Does every run, and gives every rank all the results. A run fails if one of its callbacks does,
 * and that is no failure of this call. If only a file could not be written, the results are there
 * all the same, so always free them. Every rank gets the same status and `error`, which may be
 * NULL. Collective. In a batch: allowed. */
TKW_API tkw_status tkw_ensemble_play(const tkw_ensemble_desc *desc, tkw_ensemble *ensemble,
                                     tkw_error *error);

/* Frees an ensemble's results, and leaves it all zeros. In a batch: allowed. */
TKW_API void tkw_ensemble_free(tkw_ensemble *ensemble);

#endif
