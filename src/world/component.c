/* Setting, adding, removing and getting one entity's components. */
#include "world/describe.h"
#include "world/hook.h"
#include "world/listen.h"
#include "world/page.h"
#include "world/queue.h"
#include "world/report.h"
#include "world/store.h"
#include "world/watch.h"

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

/* Everything that a set or an add can involve. `value` is NULL for an add. */
static TW_NOINLINE tkw_status put_with_care(tkw_world *world, tkw_entity entity,
                                            const tkw_type *type, const void *value)
{
    const char *call = value ? "tkw_set" : "tkw_add";
    if (world->guards & TW_IN_STAGE)
        return tw_queue_change(world, value ? TW_SET : TW_ADD, entity, type, value);
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, call, type);
    if (!tw_is_alive(world, entity)) return tw_fail_handle(world, call, type, entity);
    if (tw_in_teardown(world, entity, NULL)) return TKW_ERROR_HANDLE;
    tw_store *store;
    const tkw_status status = tw_need_store(world, call, type, &store);
    if (status) return status;
    if (tw_in_teardown(world, entity, store))
        return tw_fail(world, TKW_ERROR_BUSY,
                       "%s(%s): refused while that value is being disposed; do it afterwards", call,
                       store->type->name);

    const uint32_t place = world->records.at[entity.index].place;
    if (holding(store, place))
        return value && store->size ? replace(world, entity, store, value) : TKW_OK;
    if (!insert(world, place, store, tw_column_at(store, place >> TW_ROW_BITS), value))
        return tw_fail_memory(world, call, type);
    if (store->type->init)
        tw_run_hook(world, store, store->type->init, entity, value_of(world, entity, store));
    if (tw_is_alive(world, entity)) tw_watch_changed(world, entity, store);
    tw_tell_listeners(world, entity, store, value ? TW_WAS_ADDED | TW_WAS_SET : TW_WAS_ADDED);
    return TKW_OK;
}

/* The store, if nothing stands between a change and the storage. */
TW_INLINE tw_store *plain_store(const tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    if (TW_UNLIKELY(world->guards || !tw_is_alive(world, entity))) return NULL;
    tw_store *store = tw_known_store(world, type);
    return TW_LIKELY(store && !store->reactive) ? store : NULL;
}

static TW_NOINLINE tkw_status put(tkw_world *world, tkw_entity entity, const tkw_type *type,
                                  const void *value)
{
    tw_store *store = plain_store(world, entity, type);
    if (TW_UNLIKELY(!store)) return put_with_care(world, entity, type, value);

    const uint32_t place = world->records.at[entity.index].place, row = place % TW_PAGE_ROWS;
    tw_column *column = tw_column_at(store, place >> TW_ROW_BITS);
    if (column && tw_test(column->bits, row)) {
        void *target = tw_value_at(column, row, store->size);
        if (value && target && target != value) tw_copy(target, value, store->size);
        return TKW_OK;
    }
    if (TW_LIKELY(insert(world, place, store, column, value))) return TKW_OK;
    return tw_fail_memory(world, value ? "tkw_set" : "tkw_add", type);
}

/* Where an entity lies in a type's columns. */
typedef struct location {
    const tw_store *store;
    tw_column *column; /* NULL if the entity is dead, or the type or the column does not exist */
    uint32_t place;
} location;

/* The first steps of each public call. They are few and call nothing, so that the processor can
 * overlap the cache misses of one call with those of the next. */
TW_INLINE location locate(const tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    const location nowhere = {0};
    const tw_store *store = tw_known_store(world, type);
    if (TW_UNLIKELY(!store || entity.index >= world->records.count)) return nowhere;
    const tw_record record = world->records.at[entity.index];
    if (TW_UNLIKELY(record.generation != entity.generation)) return nowhere;
    return (location){store, tw_column_at(store, record.place >> TW_ROW_BITS), record.place};
}

TW_INLINE uint64_t *word_at(uint64_t *bits, uint32_t place)
{
    return bits + place % TW_PAGE_ROWS / 64;
}

TW_INLINE bool is_held(location at)
{
    return *word_at(at.column->bits, at.place) >> at.place % 64 & 1;
}

TW_INLINE void *array_value(location at)
{
    return at.column->array + at.place % TW_PAGE_ROWS * at.store->size;
}

/* For a quick column: the row gains it, or with -1 loses it. */
TW_INLINE void flip(tkw_world *world, location at, int change)
{
    uint64_t *marks = at.column->quick;
    at.column->count += (uint32_t)change;
    *word_at(at.column->bits, at.place) ^= tw_bit(at.place);
    *word_at(marks, at.place) |= tw_bit(at.place);
    world->changes++;
}

static TW_NOINLINE tkw_status move_bytes(void *to, const void *from, size_t size)
{
    memmove(to, from, size);
    return TKW_OK;
}

static TW_COLD tkw_status fail_no_value(tkw_world *world, const tkw_type *type)
{
    return tw_fail(world, TKW_ERROR_ARGUMENT,
                   "tkw_set(%s): the value is NULL; use tkw_add for a tag or the defaults",
                   tw_type_name(type));
}

tkw_status tkw_set_value(tkw_world *world, tkw_entity entity, const tkw_type *type,
                         const void *value)
{
    if (TW_UNLIKELY(!value)) return fail_no_value(world, type);
    if (TW_UNLIKELY(world->guards)) return put_with_care(world, entity, type, value);
    const location at = locate(world, entity, type);
    if (TW_UNLIKELY(!at.column || !at.column->quick || !at.store->size))
        return put(world, entity, type, value);

    void *target = array_value(at);
    const size_t size = at.store->size;
    if (TW_LIKELY(!is_held(at))) flip(world, at, 1);
    return tw_copy_small(target, value, size) ? TKW_OK : move_bytes(target, value, size);
}

static TW_NOINLINE tkw_status fill_defaults(void *target, const tkw_type *type)
{
    tw_fill_defaults(target, type);
    return TKW_OK;
}

tkw_status tkw_add_type(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    if (TW_UNLIKELY(world->guards)) return put_with_care(world, entity, type, NULL);
    const location at = locate(world, entity, type);
    if (TW_UNLIKELY(!at.column || !at.column->quick)) return put(world, entity, type, NULL);
    if (is_held(at)) return TKW_OK;
    flip(world, at, 1);
    return at.store->size ? fill_defaults(array_value(at), at.store->type) : TKW_OK;
}

static TW_NOINLINE tkw_status remove_with_care(tkw_world *world, tkw_entity entity,
                                               const tkw_type *type)
{
    if (world->guards & TW_IN_STAGE) return tw_queue_change(world, TW_REMOVE, entity, type, NULL);
    if (!tw_is_alive(world, entity)) return tw_fail_handle(world, "tkw_remove", type, entity);
    tw_store *store;
    const tkw_status status = tw_find_store(world, "tkw_remove", type, &store);
    const uint32_t place = world->records.at[entity.index].place;
    if (!store || !holding(store, place)) return status;
    if (tw_in_teardown(world, entity, NULL) || tw_in_teardown(world, entity, store)) return TKW_OK;
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, "tkw_remove", type);

    /* Each of these may run callbacks that do the rest themselves. */
    tw_watch_removing(world, entity, store);
    if (store->type->dispose && value_of(world, entity, store)) {
        tw_teardown frame;
        tw_begin_teardown(world, &frame, entity, store);
        tw_run_hook(world, store, store->type->dispose, entity, value_of(world, entity, store));
        if (tw_is_alive(world, entity)) tw_watch_removing(world, entity, store);
        tw_end_teardown(world, &frame);
    }
    if (!tw_is_alive(world, entity) || !holding(store, place)) return TKW_OK;
    erase(world, place, store, holding(store, place));
    tw_watch_changed(world, entity, store);
    tw_tell_listeners(world, entity, store, TW_WAS_REMOVED);
    return TKW_OK;
}

static TW_NOINLINE tkw_status take(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    const tw_store *store = plain_store(world, entity, type);
    if (TW_UNLIKELY(!store)) return remove_with_care(world, entity, type);
    const uint32_t place = world->records.at[entity.index].place;
    tw_column *column = holding(store, place);
    if (column) erase(world, place, store, column);
    return TKW_OK;
}

tkw_status tkw_remove_type(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    if (TW_UNLIKELY(world->guards)) return remove_with_care(world, entity, type);
    const location at = locate(world, entity, type);
    if (TW_UNLIKELY(!at.column || !at.column->quick || at.column->count == 1))
        return take(world, entity, type);
    if (TW_LIKELY(is_held(at))) flip(world, at, -1);
    return TKW_OK;
}

static TW_NOINLINE void *get_with_care(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    tw_store *store;
    if (tw_find_store(world, "tkw_get", type, &store)) return NULL;
    if (world->guards & TW_IN_STAGE && !tw_may_look_up(world, type, store)) return NULL;
    return store ? value_of(world, entity, store) : NULL;
}

void *tkw_get_value(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    if (TW_UNLIKELY(world->guards & TW_IN_STAGE)) return get_with_care(world, entity, type);
    const location at = locate(world, entity, type);
    if (TW_UNLIKELY(!at.store)) return get_with_care(world, entity, type);
    if (!at.column || !is_held(at)) return NULL;
    return tw_value_at(at.column, at.place % TW_PAGE_ROWS, at.store->size);
}

bool tkw_has_type(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    tw_store *store = tw_known_store(world, type);
    if (TW_UNLIKELY(!store)) tw_find_store(world, "tkw_has", type, &store);
    return store && tw_is_alive(world, entity) &&
           holding(store, world->records.at[entity.index].place);
}
