#include "2d/maps/changes.h"

/* Where a search ended: at the cell's change, or else at the link that would lead to it. */
typedef struct ending {
    tkw_tile_change *change;
    uint32_t at, link;
} ending;

/* The cells of a block of 8 x 8 begin the same way. Neighbours tend to change one after another, so
 * a new one is then linked from a recent one, and its step alters only the end of the array. */
static uint64_t way_to(tkw_cell cell)
{
    const uint64_t column = (uint32_t)cell.column, row = (uint32_t)cell.row;
    const uint64_t block = row / 8 << 32 | column / 8, place = row % 8 * 8 + column % 8;
    return block * 0x9e3779b97f4a7c15U ^ place << 46;
}

/* A link that does not lead forwards ends a branch, so the search ends in a damaged save too. */
static ending search(tkw_tile_change *changes, uint32_t count, tkw_cell cell)
{
    if (!count) return (ending){0};
    uint64_t way = way_to(cell);
    for (uint32_t at = 0;; way <<= 2) {
        tkw_tile_change *change = &changes[at];
        if (change->column == cell.column && change->row == cell.row)
            return (ending){.change = change};
        const uint32_t link = (uint32_t)(way >> 62), next = change->links[link];
        if (next <= at || next >= count) return (ending){NULL, at, link};
        at = next;
    }
}

/* Puts a new change after the first `count`, where there must be room. */
static void append(tkw_tile_change *changes, uint32_t count, ending end, tkw_cell cell,
                   tkw_tile tile)
{
    changes[count] = (tkw_tile_change){cell.column, cell.row, .tile = tile};
    changes[end.at].links[end.link] = count;
}

const tkw_tile_change *tw2_find_change(const tkw_tile_layer2d *layer, tkw_cell cell)
{
    return search(layer->changes.items, layer->changes.count, cell).change;
}

tkw_status tw2_put_change(tkw_world *world, tkw_tile_layer2d *layer, tkw_cell cell, tkw_tile tile)
{
    const uint32_t count = layer->changes.count;
    const ending end = search(layer->changes.items, count, cell);
    if (end.change) {
        end.change->tile = tile;
        return TKW_OK;
    }
    const tkw_status status = tkw_resize(world, &layer->changes, (size_t)count + 1);
    if (!status) append(layer->changes.items, count, end, cell, tile);
    return status;
}

void tw2_link_changes(tkw_world *world, tkw_tile_layer2d *layer)
{
    tkw_tile_change *changes = layer->changes.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < layer->changes.count; i++) {
        const tkw_cell cell = {changes[i].column, changes[i].row};
        const ending end = search(changes, kept, cell);
        if (end.change)
            end.change->tile = changes[i].tile;
        else
            append(changes, kept++, end, cell, changes[i].tile);
    }
    if (kept < layer->changes.count) tkw_resize(world, &layer->changes, kept);
}
