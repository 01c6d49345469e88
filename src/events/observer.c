/* Observers. */
#include "events/event.h"
#include "world/filter.h"
#include "world/hook.h"
#include "world/report.h"
#include "world/store.h"

bool tw_passes_filter(const tw_observer *observer, tkw_entity entity)
{
    const tkw_world *world = observer->world;
    if (!tw_is_alive(world, entity) || (observer->filter.hidden && tw_is_disabled(world, entity)))
        return false;
    const uint32_t place = tw_place_of(world, entity.index);
    return tw_match_row(&observer->filter, place >> TW_ROW_BITS, place % (1U << TW_ROW_BITS), NULL);
}

static void notify_of_value(const tw_observer *observer, tkw_notice *notice, tkw_entity entity)
{
    const tkw_world *world = observer->world;
    tw_notify(observer, notice, entity,
              observer->store->pairs ? world->told_pair.value
                                     : tw_value_of(world, entity, observer->store));
}

static void heard_add(void *data, tkw_entity entity)
{
    notify_of_value(data, ((tw_observer *)data)->desc.added, entity);
}

static void heard_change(void *data, tkw_entity entity)
{
    notify_of_value(data, ((tw_observer *)data)->desc.changed, entity);
}

static void heard_going(void *data, tkw_entity entity)
{
    notify_of_value(data, ((tw_observer *)data)->desc.removed, entity);
}

static void start_observing(tkw_world *world, tw_observer *observer)
{
    const tkw_observer_desc *desc = &observer->desc;
    tw_store *store = observer->store;
    const uint32_t side = observer->local ? TW_HEARS_LOCAL : 0;
    observer->on_add = (tw_listener){TW_WAS_ADDED | side, heard_add, observer, NULL};
    observer->on_change = (tw_listener){TW_WAS_CHANGED | side, heard_change, observer, NULL};
    observer->on_going = (tw_listener){TW_IS_GOING | side, heard_going, observer, NULL};
    if (desc->added) (void)tw_listen(world, store, &observer->on_add);
    if (desc->changed) (void)tw_listen(world, store, &observer->on_change);
    if (desc->removed) (void)tw_listen(world, store, &observer->on_going);
    if (desc->received) tw_roster_add(&store->channel->observers.roster, observer);
    tw_roster_add(&world->events->observers.roster, observer);
    tw_map_put(&world->events->observer_ids, observer->id)->pointer = observer;
}

static tkw_status make_filter(tkw_world *world, const char *call, const tkw_query *query,
                              bool local, tw_filter *filter)
{
    const tkw_status status = tw_filter_register(world, call, query, filter);
    if (status) return status;
    if (filter->local_too && !local)
        return tw_fail(world, TKW_ERROR_ACCESS,
                       "%s: a shared observer's .query cannot name local state; set .local", call);
    filter->local_too = local;
    return TKW_OK;
}

tkw_observer tkw_observer_add(tkw_world *world, const tkw_observer_desc *desc)
{
    static const char call[] = "tkw_observer_add";
    const tkw_observer none = {0};
    if (tkw_refuse_in_batch(world, call)) return none;
    const bool typed = desc && (desc->added || desc->changed || desc->removed || desc->received);
    if (!desc || (typed ? !desc->type : !desc->restored))
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: an observer needs a .type, and one of .added, .changed, .removed and "
                       ".received; or .restored",
                       call),
               none;
    tw_store *store = world->disabled; /* which one with only .restored never listens to */
    if (typed &&
        (desc->received ? tw_need_channel : tw_need_store)(world, call, desc->type, &store))
        return none;
    const bool local = desc->local || store->local;
    if (tw_check_write(world, call, desc->type, local)) return none;
    tw_filter filter;
    if (make_filter(world, call, &desc->query, local, &filter)) return none;

    const tkw_allocator *allocator = &world->allocator;
    tw_events *events = world->events;
    const bool room =
        events->last_observer < UINT32_MAX &&
        tw_roster_reserve(&events->observers.roster, allocator, 1) &&
        tw_map_reserve(&events->observer_ids, allocator, 1) &&
        tw_reserve_listeners(world, store, 3) &&
        (!desc->received || tw_roster_reserve(&store->channel->observers.roster, allocator, 1));
    tw_observer *observer = room ? tw_alloc(allocator, sizeof *observer) : NULL;
    if (!observer) return tw_fail_memory(world, call, desc->type), none;
    *observer = (tw_observer){.world = world,
                              .id = ++events->last_observer,
                              .local = local,
                              .store = store,
                              .filters = filter.none_end != 0,
                              .desc = *desc,
                              .filter = filter};
    start_observing(world, observer);
    return (tkw_observer){observer->id};
}

tkw_status tkw_observer_remove(tkw_world *world, tkw_observer observer)
{
    const tkw_status status = tkw_refuse_in_batch(world, "tkw_observer_remove");
    if (status) return status;
    tw_events *events = world->events;
    tw_observer *found = tw_map_get(&events->observer_ids, observer.id);
    if (found) {
        if (tw_check_write(world, "tkw_observer_remove", NULL, found->local))
            return TKW_ERROR_ACCESS;
        tw_map_erase(&events->observer_ids, observer.id);
        found->id = 0;
        found->next_removed = events->removed_observers;
        events->removed_observers = found;
        if (!world->callbacks) tw_observers_sweep(world);
        return TKW_OK;
    }
    return tw_fail(
        world, TKW_ERROR_HANDLE,
        "tkw_observer_remove: observer %u has been removed, or was never issued by this world",
        (unsigned)observer.id);
}

void tw_tell_of_restore(tkw_world *world)
{
    const tw_events *events = world->events;
    for (uint32_t i = 0, end = events->observers.count; i < end; i++) {
        const tw_observer *observer = events->observers.at[i];
        if (!observer || !observer->id || !observer->desc.restored) continue;
        tw_enter_hook(world);
        if (observer->local) tw_enter_side(world, true);
        observer->desc.restored(
            &(tkw_ctx){.world = world, .user = observer->desc.user, .now = tkw_now(world)});
        if (observer->local) tw_leave_side(world, true);
        tw_leave_hook(world);
    }
}

static void free_observer(tkw_world *world, tw_observer *observer)
{
    tw_channel *channel = observer->store->channel;
    tw_stop_listening(world, observer->store, &observer->on_add);
    tw_stop_listening(world, observer->store, &observer->on_change);
    tw_stop_listening(world, observer->store, &observer->on_going);
    if (channel) tw_roster_remove(&channel->observers.roster, observer);
    tw_roster_remove(&world->events->observers.roster, observer);
    tw_free(&world->allocator, observer, sizeof *observer);
}

void tw_observers_sweep(tkw_world *world)
{
    for (tw_observer *observer; (observer = world->events->removed_observers);) {
        world->events->removed_observers = observer->next_removed;
        free_observer(world, observer);
    }
}

void tw_observers_release(tkw_world *world)
{
    tw_events *events = world->events;
    while (events->observers.count)
        free_observer(world, events->observers.at[events->observers.count - 1]);
    tw_roster_release(&events->observers.roster, &world->allocator);
    tw_map_release(&events->observer_ids, &world->allocator);
}
