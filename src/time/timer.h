/* Timers: a table of slots, with each timer's deadline on its clock's wheel. */
#ifndef TW_TIME_TIMER_H
#define TW_TIME_TIMER_H

#include "time/clock.h"

/* It has no padding, so that it can be hashed and written as it is. */
typedef struct tw_timer_slot {
    uint64_t callback, clock; /* the hashes of their names; the first is zero in a free slot */
    tkw_time period;          /* zero if it fires once */
    tkw_entity owner;
    uint32_t generation;
    uint32_t next, previous; /* among its owner's; `next` also links the free slots */
    uint32_t unused;
    _Alignas(16) unsigned char payload[TKW_MAX_PAYLOAD];
} tw_timer_slot;

/* The timers' simulation state, which is a part. Slot zero is never used. */
typedef struct tw_timer_table {
    TW_ARRAY(tw_timer_slot) slots;
    uint32_t free_index;
} tw_timer_table;

extern const tkw_part_desc tw_timer_table_part;

/* Fires what is due on every clock that this step has advanced. */
void tw_timers_fire(tkw_world *world);

/* The smallest step that reaches a timer, or TKW_NEVER. */
tkw_time tw_timers_until_due(const tkw_world *world);

bool tw_has_timer_callback(const tkw_world *world, const char *name);

void tw_timers_release(tkw_world *world);

#endif
