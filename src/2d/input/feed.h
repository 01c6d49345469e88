/* The input that waits for a step, and the recordings on either side of it. */
#ifndef TW_2D_FEED_H
#define TW_2D_FEED_H

#include "2d/common/resource.h"

/* What a recording holds for one step. */
typedef struct tw2_take {
    tkw_time delta;
    int64_t rewound; /* the steps that were undone since the last one */
    tkw_input input;
} tw2_take;

typedef struct tw2_tape {
    tw_bytes bytes; /* of the takes */
    uint32_t at;    /* where the next one to replay begins */
    tw2_take last;  /* that was written or read */
    uint64_t steps, played;
    uint64_t first_hash, last_hash;
    bool not_comparable;
    uint64_t next_step;    /* what tkw_steps will be, unless the world is rewound */
    int64_t rewound_after; /* the last take */
    bool on, torn;         /* torn: a take was lost for want of memory */
} tw2_tape;

typedef struct tw2_feed {
    tw2_resource resource;
    tkw_input pending;

    /* What had happened in .pending when the world was last restored, at step .restored_at. The
     * program may have restored it in answer, and would do so again for as long as it saw that. */
    tkw_input set_aside;
    uint64_t restored_at;
    bool has_set_aside, hears_restores;

    bool has_mouse;
    bool fresh; /* something has been fed since the last step */

    const tkw_input *replayed; /* taken in place of .pending during tkw_playback_step */
    tkw_input taken;           /* by the last step */
    uint64_t taken_at;         /* that step's number, from one */
    tw2_tape recording, replay;
} tw2_feed;

/* NULL if the world has no input system, which is reported if there is a `call`. */
tw2_feed *tw2_feed_of(tkw_world *world, const char *call, tkw_error *error);

void tw2_record_take(tw2_feed *feed, tkw_time delta, const tkw_input *input);

#endif
