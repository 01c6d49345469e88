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
    bool shares; /* leaves keep them as state/items.h does */
    bool lends;  /* leaves may borrow them, and are dropped before they change */
} tw_lodging;

static inline tw_lodging tw_lodging_of(const tw_column *column)
{
    const tw_store *store = column->store;
    return (tw_lodging){.cells = column->cells ? column : NULL,
                        .array = column->array,
                        .size = store->size,
                        .stride = store->size,
                        .definition = store->definition,
                        .owns = store->owns};
}

static inline unsigned char *tw_lodged_at(const tw_lodging *in, uint32_t row)
{
    return in->cells ? tw_value_at(in->cells, row, 0) : in->array + row * in->stride;
}

/* tw_popcount, for a word that is usually full. */
static inline uint32_t tw_count_rows(uint64_t rows)
{
    return TW_LIKELY(rows == UINT64_MAX) ? 64 : tw_popcount(rows);
}

static inline uint32_t tw_count_page_rows(const uint64_t rows[TW_PAGE_WORDS])
{
    uint64_t all = UINT64_MAX;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        all &= rows[word];
    return all == UINT64_MAX ? TW_PAGE_ROWS : tw_count_set(rows, TW_PAGE_WORDS);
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

/* The head gives up a leaf, which may be NULL, with the pieces of its values. */
void tw_leaf_retire(tw_archive *archive, tw_leaf *leaf);

/* Keeps only some of the rows of a leaf that can be written to. */
void tw_leaf_keep_rows(tw_archive *archive, tw_leaf *leaf, uint64_t rows, size_t size);

/* Whether a leaf, which may be NULL, has just these rows of a word, with the values that they have.
 */
bool tw_leaf_matches(const tw_leaf *leaf, const tw_lodging *in, uint32_t word, uint64_t rows);

/* Has some words' leaves, in a column of the head's own, match those of `rows` that are `alive`.
 * The first of the words is known to differ. After a failure they are fit only to be retired. */
tkw_status tw_leaves_refill(tw_archive *archive, tw_leaf *leaves[TW_PAGE_WORDS],
                            const tw_lodging *in, const uint64_t *rows, const uint64_t *alive,
                            uint32_t words);

/* These three take a column's leaves, of which any may be NULL. The first counts their values. */
uint32_t tw_leaves_count(tw_leaf *const leaves[TW_PAGE_WORDS]);

/* Copies the bytes of all their values, side by side. */
void tw_leaves_pack(tw_leaf *const leaves[TW_PAGE_WORDS], size_t size, unsigned char *to);

/* Copies the bytes of the values in some words to their rows. */
void tw_leaves_copy_out(tw_leaf *const leaves[TW_PAGE_WORDS], const tw_lodging *to, uint32_t words);

/* These two agree, for a component. */
uint64_t tw_leaf_hash(const tw_leaf *leaf, const tw_definition *definition);
uint64_t tw_lodged_hash(const tw_lodging *in, uint32_t word, uint64_t rows);

#endif
