/* The quick ways to set, add and remove a component.
 *
 * They are as few instructions as can be, call nothing that they must come back from, and are cut
 * into pieces that need no stack. With shuffled handles, that decides how many calls' cache misses
 * the processor can overlap: on some, a load from the stack waits for every earlier store. */
#include "fields/describe.h"
#include "world/change.h"
#include "world/column.h"
#include "world/report.h"
#include "world/series.h"

/* The column in a live entity's page, and its row. NULL if it is dead, or there is no column. */
TW_INLINE tw_column *locate(const tkw_world *world, uint64_t handle, const tw_store *store,
                            size_t *row)
{
    if (TW_UNLIKELY((uint32_t)handle >= world->records.count)) return NULL;
    const tw_record *record = &world->records.at[(uint32_t)handle];
    if (TW_UNLIKELY(record->generation != (uint32_t)(handle >> 32))) return NULL;
    *row = record->place % TW_PAGE_ROWS;
    return tw_column_at(store, record->place >> TW_ROW_BITS);
}

TW_INLINE bool is_held(const tw_column *column, size_t row)
{
    return column->bits[row / 64] >> row % 64 & 1;
}

/* A row gains a quick column, or with -1 loses it. False if it had, or lacked, it already. */
TW_INLINE bool flip(tkw_world *world, tw_column *column, size_t row, int change)
{
    uint64_t *word = column->bits + row / 64;
    const uint64_t before = *word, after = before ^ (uint64_t)1 << row % 64;
    if (TW_UNLIKELY(change > 0 ? after < before : after > before)) return false;
    *word = after;
    column->quick[row / 64] |= after ^ before;
    column->count += (uint32_t)change;
    world->front.changes++;
    return true;
}

/* The way for whatever is not quick. A set with no value is an add. */
static TW_NOINLINE tkw_status put_slowly(tw_store *store, tkw_world *world, uint64_t handle,
                                         const void *value)
{
    return world->guards & TW_IN_STAGE
               ? tw_queue_known(store, world, tw_entity_of(handle), value ? TW_SET : TW_ADD, value)
               : tw_put(world, tw_entity_of(handle), store->type, value);
}

static TW_NOINLINE tkw_status set_pooled(tw_column *column, tkw_world *world, size_t row,
                                         const void *value)
{
    tw_store *store = column->store;
    void *target = store->values.spare.at[--store->values.spare.count];
    tw_cell_insert(column, (uint32_t)row, target);
    flip(world, column, row, 1);
    return tw_move_value(target, value, store->size);
}

static TW_NOINLINE tkw_status set_in_array(tw_column *column, tkw_world *world, size_t row,
                                           const void *value)
{
    if (column->quick) flip(world, column, row, 1);
    const size_t size = column->store->size;
    return tw_move_value(column->array + row * size, value, size);
}

static TW_NOINLINE tkw_status set(tw_store *store, tkw_world *world, uint64_t handle,
                                  const void *value)
{
    size_t row;
    tw_column *column = TW_UNLIKELY(world->guards) ? NULL : locate(world, handle, store, &row);
    if (TW_UNLIKELY(!column)) return put_slowly(store, world, handle, value);
    if (TW_LIKELY(column->array)) {
        if (TW_LIKELY(column->quick) ||
            (!store->reactive && is_held(column, row) && tw_is_all_marked(world, column)))
            return set_in_array(column, world, row, value);
    } else if (column->quick && column->count < column->room && store->values.spare.count &&
               !is_held(column, row)) {
        return set_pooled(column, world, row, value);
    }
    return put_slowly(store, world, handle, value);
}

tkw_status tkw_set_value(tkw_world *world, tkw_entity entity, const tkw_type *type,
                         const void *value)
{
    if (TW_UNLIKELY(!value))
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "tkw_set(%s): the value is NULL; use tkw_add for a tag or the defaults",
                       tw_type_name(type));
    tw_store *store = tw_known_store(world, type);
    return TW_LIKELY(store) ? set(store, world, tkw_bits_of_(&entity), value)
                            : tw_put(world, entity, type, value);
}

tkw_status tkw_set_value_(uint64_t key, tkw_world *world, tkw_entity entity, const tkw_type *type,
                          const void *value)
{
    tw_store *store;
    return tw_keyed_store(world, key, type, &store)
               ? set(store, world, tkw_bits_of_(&entity), value)
               : tkw_set_value(world, entity, type, value);
}

static TW_NOINLINE tkw_status fill_defaults(void *target, const tkw_type *type)
{
    tw_fill_defaults(target, type);
    return TKW_OK;
}

static TW_NOINLINE tkw_status add_in_place(tw_column *column, tkw_world *world, size_t row)
{
    if (!flip(world, column, row, 1) || !column->array) return TKW_OK;
    return fill_defaults(column->array + row * column->store->size, column->store->type);
}

static TW_NOINLINE tkw_status add(tw_store *store, tkw_world *world, uint64_t handle)
{
    size_t row;
    tw_column *column = TW_UNLIKELY(world->guards) ? NULL : locate(world, handle, store, &row);
    if (TW_UNLIKELY(!column || !column->quick || column->cells))
        return put_slowly(store, world, handle, NULL);
    return add_in_place(column, world, row);
}

tkw_status tkw_add_type(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    tw_store *store = tw_known_store(world, type);
    return TW_LIKELY(store) ? add(store, world, tkw_bits_of_(&entity))
                            : tw_put(world, entity, type, NULL);
}

tkw_status tkw_add_type_(uint64_t key, tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    tw_store *store;
    return tw_keyed_store(world, key, type, &store) ? add(store, world, tkw_bits_of_(&entity))
                                                    : tkw_add_type(world, entity, type);
}

static TW_NOINLINE tkw_status take_slowly(tw_store *store, tkw_world *world, uint64_t handle)
{
    return world->guards & TW_IN_STAGE
               ? tw_queue_known(store, world, tw_entity_of(handle), TW_REMOVE, NULL)
               : tw_take(world, tw_entity_of(handle), store->type);
}

static TW_NOINLINE tkw_status take_pooled(tw_column *column, tkw_world *world, size_t row)
{
    if (!flip(world, column, row, -1)) return TKW_OK;
    tw_pool_give(&column->store->values, tw_cell_take(column, (uint32_t)row));
    if (TW_UNLIKELY(column->count == TW_FEW_CELLS) && column->room == TW_PAGE_ROWS)
        tw_cells_shrink(world, column);
    return TKW_OK;
}

static TW_NOINLINE tkw_status take(tw_store *store, tkw_world *world, uint64_t handle)
{
    size_t row;
    tw_column *column = TW_UNLIKELY(world->guards) ? NULL : locate(world, handle, store, &row);
    if (TW_UNLIKELY(!column || !column->quick || column->count == 1))
        return take_slowly(store, world, handle);
    if (TW_UNLIKELY(column->cells)) return take_pooled(column, world, row);
    flip(world, column, row, -1);
    return TKW_OK;
}

tkw_status tkw_remove_type(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    tw_store *store = tw_known_store(world, type);
    return TW_LIKELY(store) ? take(store, world, tkw_bits_of_(&entity))
                            : tw_take(world, entity, type);
}

tkw_status tkw_remove_type_(uint64_t key, tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    tw_store *store;
    return tw_keyed_store(world, key, type, &store) ? take(store, world, tkw_bits_of_(&entity))
                                                    : tkw_remove_type(world, entity, type);
}
