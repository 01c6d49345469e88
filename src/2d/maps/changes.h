/* The cells of a layer that have been changed in play.
 *
 * They are in the order of their first change, so a new one moves no other, and snapshots share the
 * rest. Their links make them a tree, so a restore leaves no index to rebuild. docs/formats.md
 * describes it. */
#ifndef TW_2D_CHANGES_H
#define TW_2D_CHANGES_H

#include <tickwork/2d.h>

/* NULL if this cell has not been changed. */
const tkw_tile_change *tw2_find_change(const tkw_tile_layer2d *layer, tkw_cell cell);

/* `layer` is a stored one. A failure has been logged, and has changed no cell. */
tkw_status tw2_put_change(tkw_world *world, tkw_tile_layer2d *layer, tkw_cell cell, tkw_tile tile);

/* Links the changes that a stored layer was given. Of two for one cell, the later counts. */
void tw2_link_changes(tkw_world *world, tkw_tile_layer2d *layer);

#endif
