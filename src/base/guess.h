/* Finding the name that a misspelt one was meant to be. */
#ifndef TW_BASE_GUESS_H
#define TW_BASE_GUESS_H

#include <tickwork/base.h>

/* It starts with only .written set. */
typedef struct tw_guess {
    const char *written;
    const char *nearest; /* NULL while none is near enough */
    size_t distance;
    size_t count, listed, length; /* of the names so far, and of those that fit in .list */
    char list[200];
    char advice[240];
} tw_guess;

/* `name` must outlast the guess. */
void tw_consider(tw_guess *guess, const char *name);

/* The end of a message: the nearest name, or else all of them if they are few, or else
 * `otherwise`. */
const char *tw_advice(tw_guess *guess, const char *otherwise);

#endif
