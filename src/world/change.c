#include "world/change.h"

#include "fields/describe.h"
#include "fields/own.h"
#include "world/hook.h"
#include "world/keeper.h"
#include "world/listen.h"
#include "world/module.h"
#include "world/page.h"
#include "world/queue.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"
#include "world/watch.h"

tkw_status tw_move_bytes(void *to, const void *from, size_t size)
{
    memmove(to, from, size);
    return TKW_OK;
}

/* Gives a live entity a component that it lacks. `value` may be NULL for the defaults. */
TW_INLINE bool insert(tkw_world *world, uint32_t place, tw_store *store, tw_column *column,
                      const void *value)
{
    const uint32_t index = place >> TW_ROW_BITS, row = place % TW_PAGE_ROWS;
    tw_page *page = world->pages.at[index];
    if (TW_UNLIKELY(!column) && !(column = tw_column_attach_for(world, page, store, row)))
        return false;
    if (TW_UNLIKELY(!tw_column_reserve(world, column, 1))) return false;

    void *target = tw_column_insert(world, column, index, row);
    tw_mark_flip(world, page, column, row);
    tw_column_speed_up(world, page, column);
    world->front.changes++;
    if (!target) return true;
    if (value)
        tw_copy(target, value, store->size);
    else
        tw_fill_defaults(target, store->type);
    return true;
}

TW_INLINE void erase(tkw_world *world, uint32_t place, tw_column *column)
{
    const uint32_t index = place >> TW_ROW_BITS, row = place % TW_PAGE_ROWS;
    tw_column_erase(world, column, index, row);
    tw_mark_flip(world, world->pages.at[index], column, row);
    tw_column_speed_up(world, world->pages.at[index], column);
    world->front.changes++;
}

bool tw_reserve_quietly(tkw_world *world, tkw_entity entity, tw_store *store)
{
    if (tw_has(world, entity, store)) return true;
    tw_page *page = tw_page_of(world, entity.index);
    tw_column *column = tw_column_at(store, page->index);
    if (!column) column = tw_column_attach_for(world, page, store, tw_row_of(world, entity.index));
    return column && tw_column_reserve(world, column, 1);
}

bool tw_add_quietly(tkw_world *world, tkw_entity entity, tw_store *store)
{
    return tw_put_quietly(world, entity, store, NULL);
}

bool tw_put_quietly(tkw_world *world, tkw_entity entity, tw_store *store, const void *value)
{
    const uint32_t place = tw_place_of(world, entity.index);
    return tw_holding(store, place) ||
           insert(world, place, store, tw_column_at(store, place >> TW_ROW_BITS), value);
}

void tw_remove_quietly(tkw_world *world, tkw_entity entity, const tw_store *store)
{
    const uint32_t place = tw_place_of(world, entity.index);
    tw_column *column = tw_holding(store, place);
    if (column) erase(world, place, column);
}

void tw_tell_keeper_of_removal(tkw_world *world, tkw_entity entity, const tw_store *store)
{
    if (store->keeper && store->keeper->gone)
        store->keeper->gone(world, store, entity, tw_value_to_write(world, entity, store));
}

static void end_value(tkw_world *world, tkw_entity entity, const tw_store *store, bool replaced)
{
    if (replaced && store->keeper && store->keeper->replaced)
        store->keeper->replaced(world, store, entity, tw_value_to_write(world, entity, store));
    else
        tw_tell_keeper_of_removal(world, entity, store);
    if (store->owns)
        tw_own_drop(&world->stage_allocator, store->type, tw_value_to_write(world, entity, store));
}

static void tell_keeper(tkw_world *world, tkw_entity entity, const tw_store *store)
{
    if (store->keeper && store->keeper->placed)
        store->keeper->placed(world, store, entity, tw_value_to_write(world, entity, store));
}

/* Puts a value in place, over any that is there. The old one's dispose hook may destroy the entity,
 * but cannot otherwise remove or replace it. */
static tkw_status place_value(tkw_world *world, const char *call, tkw_entity entity,
                              tw_store *store, const void *value)
{
    const uint32_t place = tw_place_of(world, entity.index);
    if (!tw_holding(store, place))
        return insert(world, place, store, tw_column_at(store, place >> TW_ROW_BITS), value)
                   ? TKW_OK
                   : tw_fail_memory(world, call, store->type);

    assert(value); /* an add keeps what is there */
    if (TW_UNLIKELY(world->tracked)) tw_mark_value(world, tw_holding(store, place), place);
    void *target = tw_value_at(tw_holding(store, place), place % TW_PAGE_ROWS, store->size);
    if (store->type->dispose) {
        tw_teardown frame;
        tw_begin_teardown(world, &frame, entity, store);
        frame.disposed = true;
        tw_run_hook(world, store, store->type->dispose, entity, target);
        tw_end_teardown(world, &frame);
        if (!tw_is_alive(world, entity)) return tw_fail_quietly(world, TKW_ERROR_HANDLE);
    }
    if (store->managed) end_value(world, entity, store, true);
    return tw_move_value(target, value, store->size);
}

/* All that can fail is done to a copy, before anything changes. */
static tkw_status place_managed(tkw_world *world, const char *call, tkw_entity entity,
                                tw_store *store, const void *value, void **ready)
{
    void *copy = ready ? *ready : NULL;
    if (ready) *ready = NULL;
    tkw_status status = copy ? TKW_OK : tw_borrow_copy(world, call, store, value, &copy);
    if (!status && store->keeper && store->keeper->prepare)
        status = store->keeper->prepare(world, store, entity, copy);
    if (!status) status = place_value(world, call, entity, store, copy);
    if (status) {
        tw_discard_copy(world, store, copy);
        return status;
    }
    tw_pool_give(&store->values, copy);
    tell_keeper(world, entity, store);
    if (store->type->init)
        tw_run_hook(world, store, store->type->init, entity,
                    tw_value_to_write(world, entity, store));
    return TKW_OK;
}

void tw_tell_of_put(tkw_world *world, tkw_entity entity, const tw_store *store, bool added,
                    bool set)
{
    if (added && tw_is_alive(world, entity)) tw_watch_changed(world, entity, store);
    if (!store->listeners.count) return;
    if (added) tw_tell_listeners(world, entity, store, TW_WAS_ADDED);
    if (set) tw_tell_listeners(world, entity, store, TW_WAS_SET | TW_WAS_CHANGED);
}

TW_INLINE bool reserve_marks(tkw_world *world, tkw_entity entity, const tw_store *store)
{
    if (!store->marking_listeners) return true;
    TW_FOR_ROSTER (const tw_listener, listener, store->listeners) {
        tw_store *mark = listener->mark;
        if (mark && !tw_reserve_quietly(world, entity, mark)) return false;
    }
    return true;
}

tkw_status tw_put(tkw_world *world, tkw_entity entity, const tkw_type *type, const void *value)
{
    if (world->guards & TW_IN_STAGE)
        return tw_queue_change(world, value ? TW_SET : TW_ADD, entity, type, value);
    return tw_put_ready(world, entity, type, value, NULL);
}

TW_NOINLINE tkw_status tw_put_ready(tkw_world *world, tkw_entity entity, const tkw_type *type,
                                    const void *value, void **ready)
{
    const char *call = value ? "tkw_set" : "tkw_add";
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, call, type);
    if (!tw_is_alive(world, entity)) return tw_fail_handle(world, call, type, entity);
    if (world->teardown && tw_in_teardown(world, entity, NULL))
        return tw_fail_quietly(world, TKW_ERROR_HANDLE);
    tw_store *store = tw_known_store(world, type);
    tkw_status status = store ? TKW_OK : tw_need_store(world, call, type, &store);
    if (!status && store->sources) status = tw_fail_relation(world, call, type);
    if (!status && !tw_is_local_value(store, entity)) {
        status = tw_check_write(world, call, type, false);
        if (!status && store->holds_entities)
            status = tw_check_handles_in(world, call, store, value);
    }
    if (status) return status;
    if (world->teardown && tw_in_teardown(world, entity, store))
        return tw_fail(world, TKW_ERROR_BUSY,
                       "%s(%s): refused while that value is being disposed; do it afterwards", call,
                       store->type->name);

    const bool adds = !tw_holding(store, tw_place_of(world, entity.index));
    if (!adds && (!value || !store->size)) return TKW_OK;
    if (!reserve_marks(world, entity, store)) return tw_fail_memory(world, call, store->type);
    status = store->managed ? place_managed(world, call, entity, store, value, ready)
                            : place_value(world, call, entity, store, value);
    if (!status && store->reactive) tw_tell_of_put(world, entity, store, adds, value != NULL);
    return status;
}

/* Runs the callbacks that come before a removal. They may do the rest of it themselves. */
static void announce_removal(tkw_world *world, tkw_entity entity, const tw_store *store)
{
    tw_watch_removing(world, entity, store);
    if (!tw_has(world, entity, store) || (!store->type->dispose && !store->listeners.count)) return;
    tw_teardown frame;
    tw_begin_teardown(world, &frame, entity, store);
    tw_run_removal_callbacks(world, &frame);
    if (tw_is_alive(world, entity)) tw_watch_removing(world, entity, store);
    tw_end_teardown(world, &frame);
}

void tw_run_removal_callbacks(tkw_world *world, tw_teardown *frame)
{
    const tw_store *store = frame->store;
    while (frame->told < store->listeners.count && tw_is_alive(world, frame->entity)) {
        const tw_listener *listener = store->listeners.at[frame->told++];
        if (!tw_hears(listener, TW_IS_GOING, frame->entity)) continue;
        tw_enter_hook(world);
        listener->heard(listener->data, frame->entity);
        tw_leave_hook(world);
    }
    if (frame->disposed || !store->type->dispose) return;
    frame->disposed = true;
    tw_run_hook(world, store, store->type->dispose, frame->entity,
                tw_value_to_write(world, frame->entity, store));
}

void tw_remove_value(tkw_world *world, tkw_entity entity, const tw_store *store)
{
    const uint32_t place = tw_place_of(world, entity.index);
    if (store->reactive) {
        announce_removal(world, entity, store);
        if (!tw_is_alive(world, entity) || !tw_holding(store, place)) return;
        end_value(world, entity, store, false);
    }
    erase(world, place, tw_holding(store, place));
    if (!store->reactive) return;
    tw_watch_changed(world, entity, store);
    tw_tell_listeners(world, entity, store, TW_WAS_REMOVED);
}

static TW_NOINLINE tkw_status take_now(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    if (!tw_is_alive(world, entity)) return tw_fail_handle(world, "tkw_remove", type, entity);
    tw_store *store = tw_known_store(world, type);
    const tkw_status status = store ? TKW_OK : tw_find_store(world, "tkw_remove", type, &store);
    if (store && store->sources) store = store->sources;
    const uint32_t place = tw_place_of(world, entity.index);
    if (!store || !tw_holding(store, place)) return status;
    if (world->teardown &&
        (tw_in_teardown(world, entity, NULL) || tw_in_teardown(world, entity, store)))
        return TKW_OK;
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, "tkw_remove", type);
    if (tw_check_write(world, "tkw_remove", type, tw_is_local_value(store, entity)))
        return TKW_ERROR_ACCESS;
    tw_remove_value(world, entity, store);
    return TKW_OK;
}

tkw_status tw_take(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    if (world->guards & TW_IN_STAGE) return tw_queue_change(world, TW_REMOVE, entity, type, NULL);
    return take_now(world, entity, type);
}

tkw_status tkw_touch_type(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    if (world->guards & TW_IN_STAGE) return tw_queue_change(world, TW_TOUCH, entity, type, NULL);
    if (!tw_is_alive(world, entity)) return tw_fail_handle(world, "tkw_touch", type, entity);
    tw_store *store;
    const tkw_status status = tw_find_store(world, "tkw_touch", type, &store);
    if (!store || !store->hears_changes || !tw_has(world, entity, store)) return status;
    if (tw_in_teardown(world, entity, NULL) || tw_in_teardown(world, entity, store)) return TKW_OK;
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, "tkw_touch", type);
    if (tw_check_write(world, "tkw_touch", type, tw_is_local_value(store, entity)))
        return TKW_ERROR_ACCESS;
    if (!reserve_marks(world, entity, store)) return tw_fail_memory(world, "tkw_touch", type);
    tell_keeper(world, entity, store);
    tw_tell_listeners(world, entity, store, TW_WAS_CHANGED);
    return TKW_OK;
}
