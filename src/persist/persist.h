/* What a world keeps for restoring, rewinding and checking itself. None of it is simulation state.
 */
#ifndef TW_PERSIST_PERSIST_H
#define TW_PERSIST_PERSIST_H

#include "persist/capture.h"
#include "persist/install.h"
#include "persist/saved_parts.h"

/* The world after one system's turn, in the first run of a sync test's step. */
typedef struct tw_sync_point {
    uint64_t hash;
    uint32_t image;
} tw_sync_point;

/* What a recycler keeps is checked against what this many captures or restores have asked of it. */
enum { TW_ROUNDS_PER_TRIM = 16 };

typedef TW_ARRAY(tw_image *) tw_images;

typedef struct tw_sync_test {
    bool on;
    tkw_status status;
    tw_images images; /* the first is of the step's start */
    TW_ARRAY(tw_sync_point) checkpoints;
    uint32_t images_used, passed;
    uint64_t before_local; /* the hash before the local side's turn */
    bool replaying;        /* this is the second run, or the restore before it */
} tw_sync_test;

enum { TW_SUBJECT_SIZE = 260 };

typedef struct tw_persist {
    uint64_t epoch;
    tw_image *head; /* of the archive that its snapshots share, once it has had one */

    /* Scratch, for captures and installs. */
    tw_install_plan plan;
    tw_image_layout layout;
    TW_ARRAY(tw_home *) homes;

    tw_images history;              /* a ring */
    uint32_t oldest, held, present; /* the last counts from the oldest */
    size_t most_bytes;              /* zero: no limit */
    size_t programs_bytes;          /* the limit for a history that is not lent */
    bool skip;                      /* the step that ends next is not to be kept */
    bool lent;                      /* the history is kept only for a supervisor */
    bool lent_shows;                /* one of its callbacks is running */

    tw_sync_test sync;
    char subject[TW_SUBJECT_SIZE]; /* of the save or load that is running */

    tw_saved_parts saved_parts; /* from the last load, if that had .keep_unknown */
} tw_persist;

/* The second is on only during a sync test's step. */
extern const tw_module tw_persist_module, tw_sync_module;

/* Migrates a type that has changed, in a reload or if tw_claim_needs_reload says so. */
tkw_status tw_redefine(tkw_world *world, const tkw_type *type);

/* tw_install for any image, which is converted if need be. */
tkw_status tw_restore(tkw_world *world, const char *call, const tw_image *image);

/* Ends a restore or load that was not a rewind. */
void tw_announce_restore(tkw_world *world);

/* Both empty the history. The first frees its snapshots, and the second has it begin with now. */
void tw_history_forget(tkw_world *world);
tkw_status tw_history_restart(tkw_world *world);

/* Whether the program keeps a history of its own, and not one that is lent to a supervisor. */
bool tw_history_is_programs(const tkw_world *world);

/* Adds the step that has just ended to the history, if one is kept. */
tkw_status tw_history_record_step(tkw_world *world);

/* Runs a step twice, and compares. */
tkw_status tw_sync_step(tkw_world *world, tkw_time delta);
void tw_sync_release(tkw_world *world);

/* tkw_hash from the whole world, and not by its marks. It also works between the passes of a stage.
 */
uint64_t tw_hash_afresh(const tkw_world *world);

#endif
