/* The cells that have been changed in play, which are all of a map that is simulation state. */
#ifndef TW_2D_CHANGES_H
#define TW_2D_CHANGES_H

#include <tickwork/2d.h>

typedef struct tw2_tile_change {
    tkw_entity layer; /* none: the slot is free */
    int32_t column, row;
    tkw_tile tile;
} tw2_tile_change;

/* A service, which is added at the first change. It is a hash table in one growable array, so
 * snapshots share the groups of slots that are the same, and a restore leaves no index to rebuild.
 * The first item is no slot: its .tile counts the slots that are in use. */
typedef struct tw2_tile_changes {
    TKW_ARRAY_OF(tw2_tile_change) slots;
} tw2_tile_changes;
TKW_EXTERN(tw2_tile_changes);

/* NULL if no cell has been changed. */
const tw2_tile_changes *tw2_changes_of(tkw_world *world);

/* NULL if this cell has not been. */
const tw2_tile_change *tw2_find_change(const tw2_tile_changes *changes, tkw_entity layer,
                                       tkw_cell cell);

/* A failure has been logged, and has changed no cell. */
tkw_status tw2_put_change(tkw_world *world, tw2_tile_change change);

#endif
