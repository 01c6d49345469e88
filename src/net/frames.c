#include "net/frames.h"

#include <tickwork/net.h>

enum { MOST_IN_A_RUN = 255, LONGEST_HEAD = 13 };

/* Room for the largest frame. */
typedef union any_frame {
    twn_frame frame;
    unsigned char bytes[sizeof(twn_frame) + (size_t)TKW_MAX_PLAYERS * TKW_MAX_INPUT];
} any_frame;

uint32_t twn_count_players(uint32_t set)
{
    uint32_t count = 0;
    for (; set; set &= set - 1)
        count++;
    return count;
}

bool twn_frames_make(twn_frames *frames, const tkw_allocator *allocator, uint32_t count,
                     uint32_t players, size_t input_size)
{
    const size_t stride = sizeof(twn_frame) + (players * input_size + 7) / 8 * 8;
    *frames = (twn_frames){tw_alloc_zeroed(allocator, stride * count), stride, input_size, count,
                           players};
    return frames->bytes != NULL;
}

void twn_frames_free(twn_frames *frames, const tkw_allocator *allocator)
{
    tw_free(allocator, frames->bytes, frames->stride * frames->count);
    *frames = (twn_frames){0};
}

twn_frame *twn_frame_at(const twn_frames *frames, uint32_t step)
{
    return (void *)(frames->bytes + step % frames->count * frames->stride);
}

static bool has_same_players(const twn_frame *one, const twn_frame *other)
{
    return one->present == other->present && one->returning == other->returning;
}

/* The two frames have the same players. */
static uint32_t differing_inputs(const twn_frames *frames, twn_frame *one, twn_frame *other)
{
    uint32_t differing = 0;
    TWN_FOR_PLAYERS (number, one->present)
        if (memcmp(twn_input_in(frames, one, number), twn_input_in(frames, other, number),
                   frames->input_size) != 0)
            differing |= 1U << number;
    return differing;
}

bool twn_same_inputs(const twn_frames *frames, twn_frame *one, twn_frame *other)
{
    return has_same_players(one, other) && !differing_inputs(frames, one, other);
}

static bool put_frame(twn_message *out, const twn_frames *frames, twn_frame *frame,
                      twn_frame *before)
{
    const bool whole = !before || !has_same_players(before, frame);
    const uint32_t given = whole ? frame->present : differing_inputs(frames, before, frame);
    if (twn_room(out) < LONGEST_HEAD + twn_count_players(given) * frames->input_size) return false;
    twn_put(out, whole, 1);
    twn_put(out, given, 2);
    if (whole) twn_put(out, frame->returning, 2);
    twn_put(out, frame->hash, 8);
    TWN_FOR_PLAYERS (number, given)
        twn_put_bytes(out, twn_input_in(frames, frame, number), frames->input_size);
    return true;
}

uint32_t twn_put_frames(twn_message *out, const twn_frames *frames, uint32_t first, uint32_t last)
{
    twn_put(out, first, 4);
    unsigned char *count = out->bytes + out->size;
    twn_put(out, 0, 1);
    uint32_t step = first;
    while (step <= last && step - first < MOST_IN_A_RUN &&
           put_frame(out, frames, twn_frame_at(frames, step),
                     step > first ? twn_frame_at(frames, step - 1) : NULL))
        step++;
    *count = (unsigned char)(step - first);
    return step;
}

/* `frame` holds the one before, unless this is the first of its run. */
static void take_frame(twn_reader *in, const twn_frames *frames, twn_frame *frame, bool is_first)
{
    const uint64_t whole = twn_take(in, 1);
    const uint32_t given = (uint32_t)twn_take(in, 2);
    if (whole) {
        frame->present = (uint16_t)given;
        frame->returning = (uint16_t)twn_take(in, 2);
    }
    frame->hash = twn_take(in, 8);
    in->failed |= whole > 1 || (is_first && !whole) || given >> frames->players ||
                  (given | frame->returning) & ~(uint32_t)frame->present;
    TWN_FOR_PLAYERS (number, in->failed ? 0 : given)
        twn_take_bytes(in, twn_input_in(frames, frame, number), frames->input_size);
}

uint32_t twn_take_frames(twn_reader *in, twn_frames *frames, uint32_t lowest, uint32_t highest)
{
    const uint32_t first = twn_take_u32(in), count = (uint32_t)twn_take(in, 1);
    in->failed |= !first || first > TWN_LAST_STEP;
    any_frame read = {.bytes = {0}};
    for (uint32_t step = first; step - first < count && !in->failed; step++) {
        take_frame(in, frames, &read.frame, step == first);
        read.frame.step = step;
        twn_frame *place = twn_frame_at(frames, step);
        if (!in->failed && step >= lowest && step <= highest && place->step != step)
            memcpy(place, &read, frames->stride);
    }
    return count && !in->failed ? first + count - 1 : 0;
}
