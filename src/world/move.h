/* Moving rows, which only settling does. A move that fails for want of memory changes nothing. */
#ifndef TW_WORLD_MOVE_H
#define TW_WORLD_MOVE_H

#include "world/world.h"

/* Moves a row to the first free one of `to`, which is not full and may be `from` itself. Returns
 * the new row, or TW_NO_BIT. The row arrives marked as settled, and with no census entry.
 * `at_home` says that its components are the ones that `to` is for. */
uint32_t tw_move_row(tkw_world *world, tw_page *from, uint32_t row, tw_page *to, bool at_home);

/* Fills holes from the emptiest pages, with at most `budget` moves. */
bool tw_fill_holes(tkw_world *world, uint64_t budget);

#endif
