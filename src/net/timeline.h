/* Stepping the world by frames: on guesses where there are none yet, and back again where a guess
 * was wrong. */
#ifndef TWN_TIMELINE_H
#define TWN_TIMELINE_H

#include <tickwork/net.h>

#include "net/frames.h"

typedef struct twn_timeline {
    bool running;   /* the world is the session's, and stands at .step */
    bool astray;    /* it is not running, and stands at a .step with another hash than the host's */
    bool unchecked; /* the frames' hashes are of another version */
    uint64_t origin; /* tkw_steps at step zero */
    uint64_t epoch;
    uint32_t step;
    uint32_t confirmed; /* the session has every frame up to here */
    uint32_t checked;   /* the world has had the host's hash here. At most .step */
    twn_frames guesses; /* what the steps after .checked were run with */
} twn_timeline;

/* Makes the session's frames, and with `predicts` the room for guesses. */
bool twn_timeline_make(tkw_session *session, uint32_t players, bool predicts);
void twn_timeline_free(tkw_session *session);

/* Takes the world as it is for the end of `step`, and keeps `kept` steps of history. */
tkw_status twn_timeline_start(tkw_session *session, uint32_t step, int kept);

/* Ends the session if the program has stepped or restored the world itself. */
bool twn_owns_world(tkw_session *session);

/* The world at the end of a step, or NULL if the history does not reach it. */
const tkw_snapshot *twn_snapshot_at(const tkw_session *session, uint32_t step);

/* These end the session if they fail. */
bool twn_run_frame(tkw_session *session, twn_frame *frame);
bool twn_rewind_to(tkw_session *session, uint32_t step);

/* Goes back to the first step that differs from the host's, and waits there. */
bool twn_halt_at(tkw_session *session, uint32_t step);

/* Notes that a step is final. */
void twn_mark_checked(tkw_session *session, uint32_t step);

/* Moves .confirmed past the frames that have come. */
void twn_count_confirmed(tkw_session *session);

/* Corrects the steps that were guessed wrongly, and goes on to `goal`, which is not before
 * .checked. A guess has the inputs of the last confirmed frame, but for those in `own`, if any.
 * Returns the first step after which the world differs from the host's, or zero. */
uint32_t twn_play_to(tkw_session *session, uint32_t goal, const twn_frames *own);

/* How much history twn_play_to needs. */
int twn_history_needed(int max_predicted);

/* Leaves the world at a confirmed step, and hands it back to the program. */
void twn_timeline_stop(tkw_session *session);

#endif
