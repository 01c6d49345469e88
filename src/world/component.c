/* The quick ways to set, add, remove and get a component.
 *
 * They are as few instructions as can be, and call nothing that they must come back from. With
 * shuffled handles, that decides how many calls' cache misses the processor can overlap. */
#include "world/change.h"
#include "world/column.h"
#include "world/describe.h"
#include "world/report.h"

/* Where a live entity lies in a type's columns. */
typedef struct location {
    tw_column *column;
    size_t size;
    size_t row;
} location;

/* False if anything is in the way, or the page has no column for the type. */
TW_INLINE bool locate(const tkw_world *world, tkw_entity entity, const tkw_type *type, location *at)
{
    const tw_shortcut *shortcut = &world->shortcuts[tw_shortcut_index(type)];
    if (TW_UNLIKELY(shortcut->type != type || entity.index >= world->records.count)) return false;
    const tw_record *record = &world->records.at[entity.index];
    if (TW_UNLIKELY(record->generation != entity.generation)) return false;
    const tw_store *store = shortcut->store;
    const size_t place = record->place, page = place >> TW_ROW_BITS;
    if (TW_UNLIKELY((uint32_t)page >= store->columns.count)) return false;
    *at = (location){store->columns.at[page], store->size, place % TW_PAGE_ROWS};
    return TW_LIKELY(at->column);
}

TW_INLINE bool locate_quick(const tkw_world *world, tkw_entity entity, const tkw_type *type,
                            location *at)
{
    return TW_LIKELY(!world->guards && locate(world, entity, type, at) && at->column->quick);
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
    world->changes++;
    return true;
}

static TW_NOINLINE tkw_status set_pooled(tkw_world *world, tkw_entity entity, const tkw_type *type,
                                         const void *value, tw_column *column)
{
    tw_store *store = column->store;
    const uint32_t row = tw_row_of(world, entity.index);
    if (column->count == column->room || !store->values.spare.count || is_held(column, row))
        return tw_put(world, entity, type, value);
    void *target = store->values.spare.at[--store->values.spare.count];
    tw_cell_insert(column, row, target);
    flip(world, column, row, 1);
    return tw_move_value(target, value, store->size);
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
    location at;
    if (TW_UNLIKELY(!value)) return fail_no_value(world, type);
    if (!locate_quick(world, entity, type, &at)) return tw_put(world, entity, type, value);
    if (TW_UNLIKELY(!at.column->array)) return set_pooled(world, entity, type, value, at.column);
    flip(world, at.column, at.row, 1);
    return tw_move_value(at.column->array + at.row * at.size, value, at.size);
}

static TW_NOINLINE tkw_status fill_defaults(void *target, const tkw_type *type)
{
    tw_fill_defaults(target, type);
    return TKW_OK;
}

tkw_status tkw_add_type(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    location at;
    if (!locate_quick(world, entity, type, &at) || at.column->cells)
        return tw_put(world, entity, type, NULL);
    if (!flip(world, at.column, at.row, 1) || !at.column->array) return TKW_OK;
    return fill_defaults(at.column->array + at.row * at.size, at.column->store->type);
}

static TW_NOINLINE tkw_status remove_pooled(tkw_world *world, tw_column *column, size_t row)
{
    if (!is_held(column, row)) return TKW_OK;
    tw_pool_give(&column->store->values, tw_cell_take(column, (uint32_t)row));
    flip(world, column, row, -1);
    if (TW_UNLIKELY(column->count == TW_FEW_CELLS) && column->room == TW_PAGE_ROWS)
        tw_cells_shrink(world, column);
    return TKW_OK;
}

tkw_status tkw_remove_type(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    location at;
    if (!locate_quick(world, entity, type, &at) || TW_UNLIKELY(at.column->count == 1))
        return tw_take(world, entity, type);
    if (TW_UNLIKELY(at.column->cells)) return remove_pooled(world, at.column, at.row);
    flip(world, at.column, at.row, -1);
    return TKW_OK;
}

static TW_NOINLINE void *get_pooled(const tw_column *column, size_t row)
{
    return tw_value_at(column, (uint32_t)row, 0);
}

void *tkw_get_value(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    location at;
    if (TW_UNLIKELY(world->guards & TW_IN_STAGE) || !locate(world, entity, type, &at))
        return tw_get(world, entity, type);
    if (TW_UNLIKELY(!is_held(at.column, at.row))) return NULL;
    if (TW_UNLIKELY(!at.column->array)) return get_pooled(at.column, at.row);
    return at.column->array + at.row * at.size;
}
