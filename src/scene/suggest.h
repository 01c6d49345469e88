/* Finding the name that a misspelt one was meant to be. */
#ifndef TW_SCENE_SUGGEST_H
#define TW_SCENE_SUGGEST_H

#include <tickwork/base.h>

/* It starts with only .written set. */
typedef struct tws_guess {
    const char *written;
    const char *nearest; /* NULL while none is near enough */
    size_t distance;
    size_t count, listed, length; /* of the names so far, and of those that fit in .list */
    char list[200];
    char advice[240];
} tws_guess;

/* `name` must outlast the guess. */
void tws_consider(tws_guess *guess, const char *name);

/* The end of a message: the nearest name, or else all of them if they are few, or else
 * `otherwise`. */
const char *tws_advice(tws_guess *guess, const char *otherwise);

#endif
