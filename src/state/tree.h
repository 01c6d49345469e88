/* A sparse array of pieces in an archive. It is a tree, so that two versions share all of it but
 * the way down to what differs. */
#ifndef TW_STATE_TREE_H
#define TW_STATE_TREE_H

#include "base/bits.h"
#include "state/archive.h"

enum { TW_FORK_BITS = 5, TW_FORK_WAYS = 1 << TW_FORK_BITS };

typedef struct tw_fork {
    tw_piece piece;
    void *children[TW_FORK_WAYS];
} tw_fork;

/* All zero is an empty one. With no levels of forks, the root is item zero. */
typedef struct tw_tree {
    void *root;
    uint32_t levels;
} tw_tree;

/* NULL if there is none. */
static inline void *tw_tree_get(const tw_tree *tree, uint32_t index)
{
    void *at = (uint64_t)index >> TW_FORK_BITS * tree->levels ? NULL : tree->root;
    for (uint32_t level = tree->levels; at && level--;)
        at = ((tw_fork *)at)->children[(index >> TW_FORK_BITS * level) % TW_FORK_WAYS];
    return at;
}

/* Has the forks on the way to some items fetched into the cache, and the first bytes of each. It
 * goes level by level, so that the misses of one level overlap. */
void tw_tree_fetch(const tw_tree *tree, const uint32_t *indices, uint32_t count, size_t bytes);

/* Where an item of the head's tree can be put. It holds until the tree is used again. NULL if
 * memory runs out. After putting NULL there, call the second. */
void **tw_tree_slot(tw_archive *archive, tw_tree *tree, uint32_t index);
void tw_tree_prune(tw_archive *archive, tw_tree *tree, uint32_t index);

/* Empties one of the head's. `retire` gets each item. */
void tw_tree_retire(tw_archive *archive, tw_tree *tree,
                    void (*retire)(tw_archive *archive, void *item));

/* The first index at or after `from` at which two trees have different pieces, or TW_NO_BIT. */
uint32_t tw_tree_next_difference(const tw_tree *a, const tw_tree *b, uint32_t from);

#define TW_FOR_DIFFERENCES(index, a, b)                                           \
    for (uint32_t index = tw_tree_next_difference(a, b, 0); (index) != TW_NO_BIT; \
         (index) = tw_tree_next_difference(a, b, (index) + 1))

#endif
