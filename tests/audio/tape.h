/* Listening to a world through SDL's disk driver, which writes what is mixed to a file. */
#ifndef TESTS_AUDIO_TAPE_H
#define TESTS_AUDIO_TAPE_H

#include <tickwork/audio.h>

enum { RATE = 48000 };

typedef struct sample {
    int16_t left, right;
} sample;

/* Has the next audio that opens go to a new tape. It runs some times faster than real time. */
void insert_tape(void);

/* Waits until the mixer has taken in all that was asked of it, and has mixed this much more. */
void listen_for(int milliseconds);

/* All that is on the tape. It holds until the next call. */
const sample *read_tape(size_t *frames);

/* What is being played, once any glide is over. */
sample hear_now(void);

#endif
