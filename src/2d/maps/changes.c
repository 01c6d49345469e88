#include "2d/maps/changes.h"

#include "2d/common/resource.h"
#include "base/hash.h"

enum { FEWEST_SLOTS = 32 };

TKW_DESCRIBE(tw2_tile_change, .name = "tkw.TileChange",
             TKW_FIELDS(tw2_tile_change, layer, column, row, tile));
TKW_DESCRIBE(tw2_tile_changes, .name = "tkw.TileChanges",
             TKW_FIELDS(tw2_tile_changes, TKW_GROWABLE_STRUCT(slots, tw2_tile_change)));

const tw2_tile_changes *tw2_changes_of(tkw_world *world)
{
    const tw2_tile_changes *changes = tkw_find(world, tw2_tile_changes, NULL);
    return changes && changes->slots.count > 1 ? changes : NULL;
}

/* The cell's slot, or the free one where it would go. NULL only if a damaged save left none free.
 */
static tw2_tile_change *slot_of(const tw2_tile_changes *changes, tkw_entity layer, tkw_cell cell)
{
    const uint32_t count = changes->slots.count - 1;
    const uint64_t hash = tw_hash_word(tw_hash_word(0, layer.index),
                                       (uint64_t)(uint32_t)cell.row << 32 | (uint32_t)cell.column);
    uint32_t at = (uint32_t)((hash >> 32) * count >> 32);
    for (uint32_t tried = 0; tried < count; tried++, at = at + 1 == count ? 0 : at + 1) {
        tw2_tile_change *slot = &changes->slots.items[at + 1];
        if (!slot->layer.index ||
            (slot->column == cell.column && slot->row == cell.row && tkw_same(slot->layer, layer)))
            return slot;
    }
    return NULL;
}

const tw2_tile_change *tw2_find_change(const tw2_tile_changes *changes, tkw_entity layer,
                                       tkw_cell cell)
{
    const tw2_tile_change *slot = changes ? slot_of(changes, layer, cell) : NULL;
    return slot && slot->layer.index ? slot : NULL;
}

static bool try_put(const tw2_tile_changes *changes, tw2_tile_change change)
{
    tw2_tile_change *slot =
        changes->slots.count > 1
            ? slot_of(changes, change.layer, (tkw_cell){change.column, change.row})
            : NULL;
    if (!slot) return false;
    if (!slot->layer.index) {
        tkw_tile *used = &changes->slots.items[0].tile;
        if (*used >= changes->slots.count / 2) return false;
        ++*used;
    }
    *slot = change;
    return true;
}

/* Makes the table a quarter full. It drops the changes of layers that have been destroyed, so one
 * level after another does not make it grow. */
static tkw_status rebuild(tkw_world *world, tw2_tile_changes *changes)
{
    const tkw_allocator *allocator = tkw_world_allocator(world);
    TW_ARRAY(tw2_tile_change) kept = {0};
    if (!TW_RESERVE(allocator, kept, changes->slots.count))
        return tw2_fail_memory(world, NULL, "tkw_tile_set");
    for (uint32_t i = 1; i < changes->slots.count; i++)
        if (tkw_alive(world, changes->slots.items[i].layer)) TW_PUSH(kept, changes->slots.items[i]);
    const size_t count = 1 + TW_MAX(4 * (size_t)kept.count, FEWEST_SLOTS);
    const tkw_status status = tkw_resize(world, &changes->slots, count);
    if (!status) memset(changes->slots.items, 0, count * sizeof *changes->slots.items);
    for (uint32_t i = 0; !status && i < kept.count; i++)
        try_put(changes, kept.at[i]);
    TW_RELEASE(allocator, kept);
    return status;
}

tkw_status tw2_put_change(tkw_world *world, tw2_tile_change change)
{
    tw2_tile_changes *changes = tkw_find(world, tw2_tile_changes, NULL);
    if (!changes)
        changes =
            tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(tw2_tile_changes)});
    if (!changes) return TKW_ERROR_MEMORY;
    if (try_put(changes, change)) return TKW_OK;
    const tkw_status status = rebuild(world, changes);
    if (!status) try_put(changes, change);
    return status;
}
