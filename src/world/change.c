#include "world/change.h"

#include "world/describe.h"
#include "world/hook.h"
#include "world/listen.h"
#include "world/page.h"
#include "world/queue.h"
#include "world/report.h"
#include "world/store.h"
#include "world/watch.h"

tkw_status tw_move_bytes(void *to, const void *from, size_t size)
{
    memmove(to, from, size);
    return TKW_OK;
}

/* A newborn page's first row is a fair guess at the rest. */
static TW_NOINLINE tw_column *attach_for_row(tkw_world *world, tw_page *page, tw_store *store,
                                             uint32_t row)
{
    return tw_column_attach(world, page, store,
                            !page->home && (!row || store->common_in_newborns) &&
                                store->size <= TW_SMALL_VALUE);
}

/* Gives a live entity a component that it lacks. `value` may be NULL for the defaults. */
TW_INLINE bool insert(tkw_world *world, uint32_t place, tw_store *store, tw_column *column,
                      const void *value)
{
    const uint32_t index = place >> TW_ROW_BITS, row = place % TW_PAGE_ROWS;
    tw_page *page = world->pages.at[index];
    if (TW_UNLIKELY(!column) && !(column = attach_for_row(world, page, store, row))) return false;
    if (TW_UNLIKELY(!tw_column_reserve(world, column, 1))) return false;

    void *target = tw_column_insert(world, column, index, row);
    if (store->key) tw_mark_changed(world, page, row);
    tw_column_speed_up(world, page, column);
    world->changes++;
    if (!target) return true;
    if (value)
        tw_copy(target, value, store->size);
    else
        tw_fill_defaults(target, store->type);
    return true;
}

TW_INLINE void erase(tkw_world *world, uint32_t place, const tw_store *store, tw_column *column)
{
    const uint32_t index = place >> TW_ROW_BITS, row = place % TW_PAGE_ROWS;
    tw_column_erase(world, column, index, row);
    if (store->key) tw_mark_changed(world, world->pages.at[index], row);
    tw_column_speed_up(world, world->pages.at[index], column);
    world->changes++;
}

/* The column in which the entity at `place` has the component, or NULL. */
TW_INLINE tw_column *holding(const tw_store *store, uint32_t place)
{
    tw_column *column = tw_column_at(store, place >> TW_ROW_BITS);
    return column && tw_test(column->bits, place % TW_PAGE_ROWS) ? column : NULL;
}

static void *value_of(const tkw_world *world, tkw_entity entity, const tw_store *store)
{
    if (!tw_is_alive(world, entity)) return NULL;
    const uint32_t place = world->records.at[entity.index].place;
    const tw_column *column = holding(store, place);
    return column ? tw_value_at(column, place % TW_PAGE_ROWS, store->size) : NULL;
}

/* The dispose hook may destroy the entity. It cannot otherwise remove or replace the value. */
static tkw_status replace(tkw_world *world, tkw_entity entity, tw_store *store, const void *value)
{
    void *target = value_of(world, entity, store);
    if (!store->reactive) return tw_move_value(target, value, store->size);
    if (store->type->dispose) {
        void *copy = tw_pool_take(&store->values, &world->allocator);
        if (!copy) return tw_fail_memory(world, "tkw_set", store->type);
        memcpy(copy, value, store->size);
        tw_teardown frame;
        tw_begin_teardown(world, &frame, entity, store);
        tw_run_hook(world, store, store->type->dispose, entity, target);
        tw_end_teardown(world, &frame);
        const bool alive = tw_is_alive(world, entity);
        if (alive) memcpy(target, copy, store->size);
        tw_pool_give(&store->values, copy);
        if (!alive) return TKW_ERROR_HANDLE;
    } else {
        memmove(target, value, store->size);
    }
    if (store->type->init) tw_run_hook(world, store, store->type->init, entity, target);
    tw_tell_listeners(world, entity, store, TW_WAS_SET);
    return TKW_OK;
}

tkw_status tw_put(tkw_world *world, tkw_entity entity, const tkw_type *type, const void *value)
{
    const char *call = value ? "tkw_set" : "tkw_add";
    if (world->guards & TW_IN_STAGE)
        return tw_queue_change(world, value ? TW_SET : TW_ADD, entity, type, value);
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, call, type);
    if (!tw_is_alive(world, entity)) return tw_fail_handle(world, call, type, entity);
    if (world->teardown && tw_in_teardown(world, entity, NULL)) return TKW_ERROR_HANDLE;
    tw_store *store = tw_known_store(world, type);
    const tkw_status status = store ? TKW_OK : tw_need_store(world, call, type, &store);
    if (status) return status;
    if (world->teardown && tw_in_teardown(world, entity, store))
        return tw_fail(world, TKW_ERROR_BUSY,
                       "%s(%s): refused while that value is being disposed; do it afterwards", call,
                       store->type->name);

    const uint32_t place = world->records.at[entity.index].place;
    if (holding(store, place))
        return value && store->size ? replace(world, entity, store, value) : TKW_OK;
    if (!insert(world, place, store, tw_column_at(store, place >> TW_ROW_BITS), value))
        return tw_fail_memory(world, call, type);
    if (!store->reactive) return TKW_OK;
    if (store->type->init)
        tw_run_hook(world, store, store->type->init, entity, value_of(world, entity, store));
    if (tw_is_alive(world, entity)) tw_watch_changed(world, entity, store);
    tw_tell_listeners(world, entity, store, value ? TW_WAS_ADDED | TW_WAS_SET : TW_WAS_ADDED);
    return TKW_OK;
}

/* Runs the callbacks that come before a removal. They may do the rest of it themselves. */
static void say_goodbye(tkw_world *world, tkw_entity entity, const tw_store *store)
{
    tw_watch_removing(world, entity, store);
    void *value = store->type->dispose ? value_of(world, entity, store) : NULL;
    if (!value) return;
    tw_teardown frame;
    tw_begin_teardown(world, &frame, entity, store);
    tw_run_hook(world, store, store->type->dispose, entity, value);
    if (tw_is_alive(world, entity)) tw_watch_removing(world, entity, store);
    tw_end_teardown(world, &frame);
}

tkw_status tw_take(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    if (world->guards & TW_IN_STAGE) return tw_queue_change(world, TW_REMOVE, entity, type, NULL);
    if (!tw_is_alive(world, entity)) return tw_fail_handle(world, "tkw_remove", type, entity);
    tw_store *store = tw_known_store(world, type);
    const tkw_status status = store ? TKW_OK : tw_find_store(world, "tkw_remove", type, &store);
    const uint32_t place = world->records.at[entity.index].place;
    if (!store || !holding(store, place)) return status;
    if (world->teardown &&
        (tw_in_teardown(world, entity, NULL) || tw_in_teardown(world, entity, store)))
        return TKW_OK;
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, "tkw_remove", type);

    if (store->reactive) {
        say_goodbye(world, entity, store);
        if (!tw_is_alive(world, entity) || !holding(store, place)) return TKW_OK;
    }
    erase(world, place, store, holding(store, place));
    if (!store->reactive) return TKW_OK;
    tw_watch_changed(world, entity, store);
    tw_tell_listeners(world, entity, store, TW_WAS_REMOVED);
    return TKW_OK;
}

void *tw_get(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    tw_store *store = tw_known_store(world, type);
    if (!store && tw_find_store(world, "tkw_get", type, &store)) return NULL;
    if (world->guards & TW_IN_STAGE && !tw_may_look_up(world, type, store)) return NULL;
    return store ? value_of(world, entity, store) : NULL;
}

bool tkw_has_type(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    tw_store *store = tw_known_store(world, type);
    if (TW_UNLIKELY(!store)) tw_find_store(world, "tkw_has", type, &store);
    return store && tw_is_alive(world, entity) &&
           holding(store, world->records.at[entity.index].place);
}
