/* Agendas: the few things out of many that have work, taken in rounds.
 *
 * A round goes in order of key, as a scan of them all would. What is added during a round joins it
 * if its key has not been reached, and otherwise waits for the next.
 */
#ifndef TW_BASE_AGENDA_H
#define TW_BASE_AGENDA_H

#include "base/memory.h"
#include "base/sort.h"

/* All zero is an empty one. */
typedef struct tw_agenda {
    TW_ARRAY(tw_ranked) heap; /* the lowest rank is first */
    uint32_t reached;         /* the last key that this round took, or zero */
} tw_agenda;

/* The heap must have room. Keys are above zero, and differ. */
void tw_agenda_add(tw_agenda *agenda, uint32_t key, void *item);

/* Takes out the round's next item. NULL ends the round. */
void *tw_agenda_take(tw_agenda *agenda);

#endif
