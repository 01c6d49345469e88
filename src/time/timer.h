/* Timers: a table of slots, with each timer's deadline on its clock's wheel. */
#ifndef TW_TIME_TIMER_H
#define TW_TIME_TIMER_H

#include "state/image.h"
#include "time/clock.h"

/* The name of the component that holds the index of an entity's first timer. */
#define TW_TIMER_OWNER "tkw.TimerOwner"

/* It has no padding, so that it can be hashed as it is. */
typedef struct tw_timer_slot {
    uint64_t callback, clock; /* the hashes of their names; the first is zero in a free slot */
    tkw_time period;          /* zero if it fires once */
    tkw_entity owner;
    uint32_t generation;
    uint32_t next, previous; /* among its owner's; `next` also links the free slots */
    uint32_t orphaned;       /* during a load: its callback or its clock was skipped */
    uint64_t payload_type;   /* the hash of its name, or zero */
    unsigned char payload[TKW_MAX_PAYLOAD];
} tw_timer_slot;

/* The timers' simulation state, which is a part. Slot zero is never used. */
typedef struct tw_timer_table {
    TW_ARRAY(tw_timer_slot) slots;
    uint32_t free_index;
    tw_tracker marks;
} tw_timer_table;

enum { TW_TIMERS_PER_GROUP = 16 };

extern const tw_shared_part tw_timer_table_part;
extern const tw_module tw_timer_module;

/* Fires what is due on every clock that this step has advanced. */
void tw_timers_fire(tkw_world *world);

/* The smallest step that reaches a timer, or TKW_NEVER. */
tkw_time tw_timers_until_due(const tkw_world *world);

/* NULL if there is none. */
const tkw_timer_callback *tw_timer_callback(const tkw_world *world, uint64_t name_hash);

/* The same for a name that a save or a parcel holds. One that the program lacks is noted. */
const tkw_timer_callback *tw_stored_timer_callback(tkw_reader *in, uint64_t hash);

/* NULL until a callback is registered. */
tw_timer_table *tw_timer_table_of(const tkw_world *world);

/* The callbacks in the order in which they were added, and then NULL. */
tkw_timer_callback *tw_timer_callback_at(const tkw_world *world, uint32_t index);

/* All but its time left, and whether it is paused. */
tkw_due tw_describe_timer(const tkw_world *world, uint32_t index);

/* Makes the table, and a clock's wheel unless that is NULL. False if memory runs out. */
bool tw_need_timers(tkw_world *world, tw_clock *clock);

/* NULL on failure, which is logged. */
tw_store *tw_timer_owners(tkw_world *world);

void tw_end_timer(tkw_world *world, uint32_t index);

tkw_status tw_timers_redefining(tkw_world *world, tw_store *store, const tkw_type *old);
void tw_timers_redefined(tkw_world *world, tw_store *store, tw_store *gone, bool kept);

/* Gives back the room beyond the last slot. Free slots stay: their generations and their order
 * decide the handles of later timers, and so are simulation state. */
void tw_timers_trim(tkw_world *world, const tkw_allocator *allocator);

void tw_timers_release(tkw_world *world);

#endif
