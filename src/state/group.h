/* The piece that holds one group of a section's items. Most of a free slot, or of an item with few
 * options, is zeros. So the words that are zero are left out, and a bitset says which the rest are.
 */
#ifndef TW_STATE_GROUP_H
#define TW_STATE_GROUP_H

#include "state/section.h"

static inline size_t tw_group_size(const tw_section *kind)
{
    return (size_t)kind->item_size * kind->group_items;
}

bool tw_group_is_blank(const tw_section *kind, const void *items);

/* A piece's items, which may be in the piece or the buffer. NULL stands for zeros. */
const void *tw_group_read(const tw_section *kind, const void *piece, tw_group_buffer *buffer);

/* Whether a piece, or NULL, has these items. */
bool tw_group_matches(const tw_section *kind, const void *piece, const void *items);

/* Replaces one of the head's, which may be NULL, by a copy of some items; or by NULL if they are
 * all zeros, or after a failure. */
tkw_status tw_group_fill(tw_archive *archive, const tw_section *kind, void **piece,
                         const void *items);

#endif
