/* Tables with an item for each entity. The indices of local entities begin far above the rest, so a
 * table has one array for each side, and each array begins at its side's first index. */
#ifndef TW_2D_TABLE_H
#define TW_2D_TABLE_H

#include <tickwork/local.h>

#include "base/memory.h"

#define TW2_TABLE(T)          \
    struct {                  \
        TW_ARRAY(T) sides[2]; \
    }

static inline bool tw2_side_of(tkw_entity entity)
{
    return entity.index >= TKW_FIRST_LOCAL_INDEX;
}

static inline size_t tw2_slot_of(tkw_entity entity)
{
    return entity.index - (tw2_side_of(entity) ? TKW_FIRST_LOCAL_INDEX : 0);
}

/* The item for an entity's index, or NULL if the table does not reach that far. */
#define TW2_FIND(table, entity)                                        \
    (tw2_slot_of(entity) < (table).sides[tw2_side_of(entity)].count    \
         ? &(table).sides[tw2_side_of(entity)].at[tw2_slot_of(entity)] \
         : NULL)

/* The same, after extending the table with zeros. NULL if memory runs out. */
#define TW2_NEED(allocator, table, entity)                                             \
    (TW_EXTEND(allocator, (table).sides[tw2_side_of(entity)], tw2_slot_of(entity) + 1) \
         ? &(table).sides[tw2_side_of(entity)].at[tw2_slot_of(entity)]                 \
         : NULL)

#define TW2_RELEASE_TABLE(allocator, table)      \
    do {                                         \
        TW_RELEASE(allocator, (table).sides[0]); \
        TW_RELEASE(allocator, (table).sides[1]); \
    } while (0)

#endif
