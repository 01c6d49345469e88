/* Delayed systems: each member's deadline, on the system's own wheel. */
#ifndef TW_SCHEDULE_DELAYED_H
#define TW_SCHEDULE_DELAYED_H

#include "schedule/schedule.h"
#include "time/wheel.h"

/* For a system with .charge, by member id: when the member was last charged. While its deadline
 * is paused, it is that time less the time at which the pause began. */
typedef struct tw_charges {
    TW_ARRAY(tkw_time) since;
    tw_tracker marks;
} tw_charges;

enum { TW_CHARGES_PER_GROUP = 32 };

/* A member that came from another world can owe for time before this one began, up to this much. */
#define TW_MOST_UNCHARGED (TKW_NEVER / 4)

extern const tw_shared_part tw_charges_part;

/* What a system's wheel and charges know an entity by. */
static inline uint32_t tw_id_in(const tw_system *system, tkw_entity entity)
{
    return tw_member_id(&system->watcher, entity.index);
}

/* For writing. */
static inline tkw_time *tw_charged_since(const tw_system *system, uint32_t id)
{
    tw_mark_group(&system->delays.charges->marks, id / TW_CHARGES_PER_GROUP);
    return &system->delays.charges->since.at[id];
}

/* These do nothing for another kind of system. */
bool tw_delays_create(tkw_world *world, tw_system *system);
void tw_delays_release(tkw_world *world, tw_system *system);

/* The memory for an entity's deadline. */
bool tw_delays_reserve(const tw_system *system, tkw_entity entity);

/* Before and after a member's `inserted`, and when it leaves. */
void tw_delays_joining(tw_system *system, tkw_entity entity);
void tw_delays_joined(tw_system *system, tkw_entity entity);
void tw_delays_left(tw_system *system, tkw_entity entity);

/* Gives an admitted member a deadline at `due`, or none, in place of any that it has. */
void tw_delays_set(tw_system *system, tkw_entity entity, tkw_time due);
void tw_delays_pause(tw_system *system, tkw_entity entity, uint32_t reason, bool paused);

/* Pauses or resumes a deadline by what its entity has now. It needs no memory. */
void tw_delays_follow_pausers(tw_system *system, tkw_entity entity);

/* Asks `delay`, and sets the answer. */
void tw_delays_ask(tw_system *system, tkw_entity entity);

/* The same, if the entity is being announced and has no answer yet. */
void tw_delays_ask_if_joining(tw_system *system, tkw_entity entity);

/* Brings the wheel up to the system's time, and says whether anything is due. */
bool tw_delays_advance(tw_system *system);
void tw_delays_run(tw_system *system);

#endif
