/* A *frame* is all that one step takes from outside: who is playing, and their inputs.
 *
 * Here and in messages, steps are counted from one, for the session's first.
 */
#ifndef TWN_FRAMES_H
#define TWN_FRAMES_H

#include "base/memory.h"
#include "net/wire.h"

/* How many frames a peer keeps, and the highest step. */
enum { TWN_KEPT_FRAMES = 8192, TWN_LAST_STEP = INT32_MAX };

typedef struct twn_frame {
    uint64_t hash; /* of the host's world after the step */
    uint32_t step;
    uint16_t present, returning; /* a bit for each player's number */
    unsigned char inputs[];      /* by number. Those of absent players mean nothing */
} twn_frame;

/* A ring of frames. */
typedef struct twn_frames {
    unsigned char *bytes;
    size_t stride, input_size;
    uint32_t count, players;
} twn_frames;

#define TWN_FOR_PLAYERS(number, set)                               \
    for (uint32_t number = 0; (uint32_t)(set) >> number; number++) \
        if ((uint32_t)(set) >> number & 1)

uint32_t twn_count_players(uint32_t set);

bool twn_frames_make(twn_frames *frames, const tkw_allocator *allocator, uint32_t count,
                     uint32_t players, size_t input_size);
void twn_frames_free(twn_frames *frames, const tkw_allocator *allocator);

/* The place for a step's frame. It holds that frame if its .step says so. */
twn_frame *twn_frame_at(const twn_frames *frames, uint32_t step);

static inline unsigned char *twn_input_in(const twn_frames *frames, twn_frame *frame,
                                          uint32_t number)
{
    return frame->inputs + number * frames->input_size;
}

/* Whether a step would go the same way with either. */
bool twn_same_inputs(const twn_frames *frames, twn_frame *one, twn_frame *other);

/* Puts a *run* of the frames from `first` to `last`, or of as many as fit, and returns the step
 * after those. A run of none is allowed. */
uint32_t twn_put_frames(twn_message *out, const twn_frames *frames, uint32_t first, uint32_t last);

/* Takes a run, and keeps those of its frames from `lowest` to `highest` that are new. Returns the
 * step of the last that it read, or zero if there were none. */
uint32_t twn_take_frames(twn_reader *in, twn_frames *frames, uint32_t lowest, uint32_t highest);

#endif
