/* Leaves whose values own memory. They either share their items, or have whole copies. */
#ifndef TW_STATE_OWNING_LEAF_H
#define TW_STATE_OWNING_LEAF_H

#include "state/items.h"
#include "state/leaf.h"

typedef struct tw_owning_leaf {
    tw_leaf leaf;
    tw_definition *definition;
    uint32_t filled; /* the whole copies that are in place */
    bool shares;
} tw_owning_leaf;

/* Whether its values are kept as state/items.h does. It may be NULL. */
static inline bool tw_leaf_shares(const tw_leaf *leaf)
{
    return leaf && leaf->owner.piece.owns && ((const tw_owning_leaf *)leaf)->shares;
}

/* Whether its rows, which are all in use, have the values that it has. */
bool tw_owning_leaf_matches(const tw_leaf *leaf, const tw_lodging *in, uint32_t word);

/* Replaces one of the head's, which may be NULL, by a copy of some rows of a word. */
tkw_status tw_owning_leaf_fill(tw_archive *archive, tw_leaf **leaf, const tw_lodging *in,
                               uint32_t word, uint64_t rows);

#endif
