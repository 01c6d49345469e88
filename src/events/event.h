/* Observers and events. */
#ifndef TW_EVENTS_EVENT_H
#define TW_EVENTS_EVENT_H

#include "schedule/schedule.h"
#include "state/image.h"
#include "world/side.h"

typedef struct tw_observer {
    tkw_world *world;
    uint32_t id; /* zero once it has been removed */
    bool local;
    tw_store *store;
    bool filters;
    tkw_observer_desc desc;
    tw_filter filter; /* of its query, if it filters */
    tw_listener on_add, on_change, on_going;
    struct tw_observer *next_removed;
} tw_observer;

typedef struct tw_inbox {
    const tw_store *store;
    tw_part *part;
    struct tw_inbox *next; /* of the same system */
} tw_inbox;

/* Who gets the events of one type. */
typedef struct tw_channel {
    TW_ROSTER(tw_observer) observers;
    TW_ROSTER(tw_inbox) inboxes;
    char *callback; /* the name under which timers deliver them */
} tw_channel;

/* What this folder keeps in a world. */
typedef struct tw_events {
    TW_ROSTER(tw_observer) observers;
    tw_map observer_ids;
    tw_observer *removed_observers; /* they are still to be freed */
    uint32_t last_observer;
    tw_map inboxes;               /* a system's id to its first */
    struct tw_mailbox *posted[2]; /* a shared part and a local one; NULL until an event is posted */
} tw_events;

/* Checks that a type can be an event. A failure is logged. */
tkw_status tw_need_channel(tkw_world *world, const char *call, const tkw_type *type,
                           tw_store **store);

bool tw_passes_filter(const tw_observer *observer, tkw_entity entity);

TW_INLINE void tw_notify(const tw_observer *observer, tkw_notice *notice, tkw_entity entity,
                         const void *value)
{
    tkw_world *world = observer->world;
    if (!observer->id || (observer->filters && !tw_passes_filter(observer, entity))) return;
    tkw_ctx ctx = {.world = world, .user = observer->desc.user, .now = tkw_now(world)};
    if (observer->store->pairs) ctx.target = world->told_pair.target;
    const tw_store *outer = world->hooked;
    world->hooked = observer->store;
    tw_enter_side(world, observer->local);
    notice(&ctx, entity, value);
    tw_leave_side(world, observer->local);
    world->hooked = outer;
}

/* Frees those that have been removed. No callback may be running. */
void tw_observers_sweep(tkw_world *world);
void tw_observers_release(tkw_world *world);

tkw_status tw_open_inboxes(tkw_world *world, tw_system *system);
void tw_close_inboxes(tkw_world *world, const tw_system *system);

/* Delivers the running side's events that have been posted so far. False if memory ran out; the
 * rest are kept. */
bool tw_deliver_posted(tkw_world *world, const tw_rounds *rounds);

void tw_channels_release(tkw_world *world);

/* These make the mailbox for posted events, and a channel's timer callback. Only the second logs.
 */
bool tw_need_posted(tkw_world *world, bool local);
tkw_status tw_need_delivery(tkw_world *world, tw_store *store);

/* Runs the observers' .restored. */
void tw_tell_of_restore(tkw_world *world);

extern const tw_module tw_event_module;

#endif
