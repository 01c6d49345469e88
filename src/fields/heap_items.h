/* Items on the heap. A tkw::vector or a tkw::string grows where no world is at hand, so it takes
 * its block from the system, and its .room is then TW_ON_HEAP. It cannot give back a block that a
 * world allocated. That one is remembered in the new block, and both are freed when the value goes.
 */
#ifndef TW_FIELDS_HEAP_ITEMS_H
#define TW_FIELDS_HEAP_ITEMS_H

#include "fields/describe.h"

#define TW_MOST_ITEMS UINT32_MAX

/* No block of a world's has this .room, as one that needs so much is given one item more. */
#define TW_ON_HEAP (TW_MOST_ITEMS - 1)

/* How many items an array's own block has room for, wherever that is. */
size_t tw_room_of(tw_growable array);

/* Frees an array's block if it is on the heap. Returns what is left for its world to free. */
tw_growable tw_leave_heap(tw_growable array);

/* Frees what a value has on the heap, where its other items are borrowed. */
void tw_free_heap_items(const tkw_type *type, void *value);

#endif
