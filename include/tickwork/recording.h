/* Recording each step's input and delta, and playing them again. Part of tickwork-2d.
 *
 * A recording holds no other state: play it back in a world that is as this one was when it began.
 * Record and play back between steps. `error` may be NULL.
 */
#ifndef TICKWORK_RECORDING_H
#define TICKWORK_RECORDING_H

#include <tickwork/base.h>

/* Begins a recording, in place of any other. A world that takes no input is TKW_ERROR_MISSING. Call
 * it between steps. In a batch: refused. */
TKW_API tkw_status tkw_record_begin(tkw_world *world);

/* Writes all the steps so far to a file, and the recording goes on. With no recording it is
 * TKW_ERROR_MISSING. `error` may be NULL. Call it between steps. In a batch: refused. */
TKW_API tkw_status tkw_record_save(tkw_world *world, const char *path, tkw_error *error);

/* Ends the recording, if there is one, and frees it. Call it between steps. In a batch: refused. */
TKW_API void tkw_record_end(tkw_world *world);

/* Reads and checks a whole recording, in place of any that was being played back. `error` may be
 * NULL. Call it between steps. In a batch: refused. */
TKW_API tkw_status tkw_playback_open(tkw_world *world, const char *path, tkw_error *error);

/* Steps with the next recorded delta and input, and leaves what has been fed alone. Where the world
 * was rewound between steps, it is again, which needs the same tkw_history_keep. Returns the step's
 * status, or TKW_ERROR_LIMIT if none is left. Call it between steps. In a batch: refused. */
TKW_API tkw_status tkw_playback_step(tkw_world *world);

/* How a playback stands. */
typedef struct tkw_playback {
    uint64_t steps, left;
    uint64_t first_hash, last_hash; /* the recorded world's, when it began and when it was saved */

    /* The recording is from a release that hashed in another way. It plays as any other, but its
     * hashes say nothing about this world's. */
    bool not_comparable;
} tkw_playback;

/* Tells how the playback stands. Zeros if no recording has been opened. In a batch: allowed. */
TKW_API tkw_playback tkw_playback_get(tkw_world *world);

#endif
