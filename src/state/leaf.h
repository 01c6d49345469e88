/* Leaves: the values that one word's live rows have in one column, side by side in a piece. */
#ifndef TW_STATE_LEAF_H
#define TW_STATE_LEAF_H

#include "state/archive.h"
#include "world/storage.h"

typedef struct tw_leaf {
    tw_owner owner; /* only its piece is used, unless the values own memory */
    uint64_t rows;
    _Atomic uint64_t hash; /* of the values, once some thread has wanted it; until then zero */
    unsigned char *values;
} tw_leaf;

/* Where values lie in a page: in a column's cells, or else one every `stride` bytes by row. */
typedef struct tw_lodging {
    const tw_column *cells;
    unsigned char *array;
    size_t size, stride;
    tw_definition *definition; /* NULL for what is not a component */
    bool owns;
} tw_lodging;

static inline tw_lodging tw_lodging_of(const tw_column *column)
{
    const tw_store *store = column->store;
    return (tw_lodging){column->cells ? column : NULL,
                        column->array,
                        store->size,
                        store->size,
                        store->definition,
                        store->owns};
}

static inline unsigned char *tw_lodged_at(const tw_lodging *in, uint32_t row)
{
    return in->cells ? tw_value_at(in->cells, row, 0) : in->array + row * in->stride;
}

/* The value of one of its rows, given as a bit. */
static inline void *tw_leaf_value(const tw_leaf *leaf, uint64_t row, size_t size)
{
    return leaf->values + tw_popcount(leaf->rows & (row - 1)) * size;
}

/* A leaf with room for the values of some rows. If they are of a type that owns memory, give its
 * definition, and count each with tw_leaf_has_filled once it is in place. NULL if memory runs out.
 */
tw_leaf *tw_leaf_make(tw_archive *archive, uint64_t rows, size_t size, size_t align,
                      tw_definition *owning);
void tw_leaf_has_filled(tw_leaf *leaf, uint32_t count);

/* One for values that lie elsewhere, and outlast it. */
tw_leaf *tw_leaf_borrow(tw_archive *archive, uint64_t rows, const void *values);

/* Keeps only some of the rows of a leaf that can be written to. */
void tw_leaf_keep_rows(tw_archive *archive, tw_leaf *leaf, uint64_t rows, size_t size);

/* Whether a leaf, which may be NULL, has just these rows of a word, with the values that they have.
 */
bool tw_leaf_matches(const tw_leaf *leaf, const tw_lodging *in, uint32_t word, uint64_t rows);

/* Replaces one of the head's, which may be NULL, by a copy of some rows of a word. With `borrows`,
 * the leaf must be dropped before they change. After a failure there is none. */
tkw_status tw_leaf_fill(tw_archive *archive, tw_leaf **leaf, const tw_lodging *in, uint32_t word,
                        uint64_t rows, bool borrows);

/* Copies the bytes of a leaf's values to their rows. */
void tw_leaf_copy_out(const tw_leaf *leaf, const tw_lodging *to, uint32_t word);

/* These two agree, for a component. */
uint64_t tw_leaf_hash(const tw_leaf *leaf, const tw_definition *definition);
uint64_t tw_lodged_hash(const tw_lodging *in, uint32_t word, uint64_t rows);

#endif
