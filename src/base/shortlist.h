/* Shortlists: the first few by name of any number of things, sorted in the caller's own array. */
#ifndef TW_BASE_SHORTLIST_H
#define TW_BASE_SHORTLIST_H

#include "base/compiler.h"

typedef struct tw_shortlist {
    void *items; /* an array of `most` pointers, or NULL to count only */
    size_t most;
    const char *(*name_of)(const void *item); /* NULL if the items are names themselves */
    size_t offered;                           /* start with zero */
} tw_shortlist;

void tw_shortlist_offer(tw_shortlist *list, const void *item);

/* Puts those that were kept in order, and returns how many were offered. */
size_t tw_shortlist_finish(const tw_shortlist *list);

#endif
