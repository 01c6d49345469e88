#include "state/leaf.h"

#include "fields/hash_many.h"
#include "fields/own.h"
#include "state/owning_leaf.h"

/* Rows whose values lie side by side. */
typedef struct run {
    unsigned char *values;
    size_t bytes;
} run;

/* Takes the first run from `rows`, which is not zero. */
TW_INLINE run take_run(const tw_lodging *in, uint32_t word, uint64_t *rows)
{
    const uint32_t first = tw_lowest(*rows);
    uint32_t count = 1;
    if (in->cells || in->stride != in->size) {
        *rows &= *rows - 1;
    } else {
        const uint64_t past = *rows + tw_bit(first);
        count = (past ? tw_lowest(past) : 64) - first;
        *rows &= past;
    }
    unsigned char *values = tw_lodged_at(in, word * 64 + first);
    assert(values);
    return (run){values, count * in->size};
}

/* memcpy spends as long in choosing a way as in copying one word's values. For a column's it
 * chooses the processor's string move, which on some is slow unless both ends are aligned alike. */
TW_INLINE void copy_run(unsigned char *to, const unsigned char *from, size_t bytes)
{
    enum { AHEAD = 1024 };
    if (bytes < TW_CACHE_LINE) {
        tw_copy(to, from, bytes);
        return;
    }
    const size_t last = bytes - TW_CACHE_LINE;
    for (size_t at = 0; at < last; at += TW_CACHE_LINE) {
        TW_PREFETCH((const void *)((uintptr_t)from + at + AHEAD)); /* NOLINT: it may be outside */
        TW_PREFETCH((const void *)((uintptr_t)to + at + AHEAD));   /* NOLINT */
        memcpy(to + at, from + at, TW_CACHE_LINE);
    }
    memcpy(to + last, from + last, TW_CACHE_LINE);
}

/* Where values differ at all, the first ones mostly do. */
TW_INLINE bool is_same_run(const unsigned char *own, run some)
{
    return (some.bytes < 16 || !memcmp(own, some.values, 16)) &&
           !memcmp(own, some.values, some.bytes);
}

static void drop_values(tw_owner *owner, const tkw_allocator *allocator)
{
    const tw_owning_leaf *own = (tw_owning_leaf *)owner;
    const tkw_type *type = own->definition->type;
    for (uint32_t i = 0; i < own->filled; i++)
        tw_own_drop(allocator, type, own->leaf.values + i * type->size);
    tw_definition_drop(own->definition);
}

/* `old`, which owns nothing, is retired. */
TW_INLINE tw_leaf *make(tw_archive *archive, tw_leaf *old, uint64_t rows, size_t bytes,
                        size_t align, tw_definition *owning)
{
    const size_t header = owning ? sizeof(tw_owning_leaf) : sizeof(tw_leaf);
    const size_t size = tw_round_up(header, align) + (align > TW_CACHE_LINE ? align : 0) + bytes;
    tw_leaf *leaf =
        owning ? tw_owner_make(archive, size, drop_values) : tw_piece_replace(archive, old, size);
    if (!leaf) return NULL;
    unsigned char *end = (unsigned char *)leaf + header;
    leaf->rows = rows;
    leaf->values = end + (-(uintptr_t)end & (align - 1));
    atomic_init(&leaf->hash, 0);
    if (owning) ((tw_owning_leaf *)leaf)->definition = tw_definition_hold(owning);
    return leaf;
}

tw_leaf *tw_leaf_make(tw_archive *archive, uint64_t rows, size_t size, size_t align,
                      tw_definition *owning)
{
    return make(archive, NULL, rows, tw_popcount(rows) * size, align, owning);
}

void tw_leaf_has_filled(tw_leaf *leaf, uint32_t count)
{
    if (leaf->owner.piece.owns) ((tw_owning_leaf *)leaf)->filled += count;
}

static tw_leaf *borrow(tw_archive *archive, uint64_t rows, const void *values)
{
    tw_leaf *leaf = make(archive, NULL, rows, 0, 1, NULL);
    if (leaf) leaf->values = (unsigned char *)(uintptr_t)values;
    return leaf;
}

void tw_leaf_keep_rows(tw_archive *archive, tw_leaf *leaf, uint64_t rows, size_t size)
{
    tw_owning_leaf *own = leaf->owner.piece.owns ? (tw_owning_leaf *)leaf : NULL;
    unsigned char *from = leaf->values, *to = from;
    for (uint64_t left = leaf->rows; left; left &= left - 1, from += size) {
        if (rows >> tw_lowest(left) & 1) {
            memmove(to, from, size);
            to += size;
        } else if (own) {
            tw_own_drop(&archive->allocator, own->definition->type, from);
            own->filled--;
        }
    }
    leaf->rows &= rows;
}

bool tw_leaf_matches(const tw_leaf *leaf, const tw_lodging *in, uint32_t word, uint64_t rows)
{
    if (!leaf || leaf->rows != rows) return !leaf && !rows;
    const unsigned char *own = leaf->values;
    if (in->owns) return tw_owning_leaf_matches(leaf, in, word);
    while (rows) {
        const run some = take_run(in, word, &rows);
        if (!is_same_run(own, some)) return false;
        own += some.bytes;
    }
    return true;
}

static tkw_status fill(tw_archive *archive, tw_leaf **leaf, const tw_lodging *in, uint32_t word,
                       uint64_t rows)
{
    if (!rows) {
        tw_leaf_retire(archive, *leaf);
        *leaf = NULL;
        return TKW_OK;
    }
    if (in->owns && !in->lends) return tw_owning_leaf_fill(archive, leaf, in, word, rows);
    uint64_t left = rows;
    run some = take_run(in, word, &left);
    if (in->lends && !left) {
        assert(!*leaf);
        return (*leaf = borrow(archive, rows, some.values)) ? TKW_OK : TKW_ERROR_MEMORY;
    }
    *leaf = make(archive, *leaf, rows, left ? tw_popcount(rows) * in->size : some.bytes,
                 in->definition ? in->definition->type->align : in->size, NULL);
    if (!*leaf) return TKW_ERROR_MEMORY;
    for (unsigned char *to = (*leaf)->values;; some = take_run(in, word, &left)) {
        copy_run(to, some.values, some.bytes);
        to += some.bytes;
        if (!left) return TKW_OK;
    }
}

/* The usual case: a full word of an array, in a leaf that can be written over. It is the same as
 * comparing and filling, without their calls. */
TW_INLINE bool write_over(const tw_archive *archive, tw_leaf *leaf, run word)
{
    if (!leaf || leaf->rows != UINT64_MAX || !tw_is_heads_own(archive, leaf)) return false;
    if (is_same_run(leaf->values, word)) return true;
    atomic_init(&leaf->hash, 0);
    copy_run(leaf->values, word.values, word.bytes);
    return true;
}

tkw_status tw_leaves_refill(tw_archive *archive, tw_leaf *leaves[TW_PAGE_WORDS],
                            const tw_lodging *in, const uint64_t *rows, const uint64_t *alive,
                            uint32_t words)
{
    const bool is_flat = !in->cells && !in->owns && in->stride == in->size;
    const size_t bytes = 64 * in->size;
    for (uint32_t left = words; left; left &= left - 1) {
        const uint32_t word = tw_lowest(left);
        const uint64_t live = rows[word] & alive[word];
        tw_prefetch_bytes(leaves[(word + 3) % TW_PAGE_WORDS], sizeof(tw_leaf) + 1);
        if (is_flat && live == UINT64_MAX &&
            write_over(archive, leaves[word], (run){in->array + word * bytes, bytes}))
            continue;
        if (left != words && tw_leaf_matches(leaves[word], in, word, live)) continue;
        const tkw_status status = fill(archive, &leaves[word], in, word, live);
        if (status) return status;
    }
    return TKW_OK;
}

uint32_t tw_leaves_count(tw_leaf *const leaves[TW_PAGE_WORDS])
{
    uint32_t count = 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        if (leaves[word]) count += tw_count_rows(leaves[word]->rows);
    return count;
}

/* A copy that has been put off, as the next may follow on from it. Borrowed leaves mostly do. */
typedef struct pending {
    unsigned char *to;
    const unsigned char *from;
    size_t bytes;
} pending;

TW_INLINE void finish_copying(pending copy)
{
    if (copy.bytes) copy_run(copy.to, copy.from, copy.bytes);
}

TW_INLINE pending copy_next(pending last, pending next)
{
    if (last.bytes && next.from == last.from + last.bytes && next.to == last.to + last.bytes)
        return (pending){last.to, last.from, last.bytes + next.bytes};
    finish_copying(last);
    return next;
}

void tw_leaves_pack(tw_leaf *const leaves[TW_PAGE_WORDS], size_t size, unsigned char *to)
{
    pending copy = {0};
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        if (!leaves[word]) continue;
        const size_t bytes = tw_count_rows(leaves[word]->rows) * size;
        copy = copy_next(copy, (pending){to, leaves[word]->values, bytes});
        to += bytes;
    }
    finish_copying(copy);
}

void tw_leaves_copy_out(tw_leaf *const leaves[TW_PAGE_WORDS], const tw_lodging *to, uint32_t words)
{
    const tw_lodging in = *to;
    pending copy = {0};
    const bool is_flat = !in.cells && in.stride == in.size;
    for (; words; words &= words - 1) {
        const tw_leaf *leaf = leaves[tw_lowest(words)];
        TW_PREFETCH(leaves[(tw_lowest(words) + 3) % TW_PAGE_WORDS]);
        const unsigned char *from = leaf ? leaf->values : NULL;
        if (is_flat && leaf && leaf->rows == UINT64_MAX) {
            const size_t bytes = 64 * in.size;
            copy = copy_next(copy, (pending){in.array + tw_lowest(words) * bytes, from, bytes});
            continue;
        }
        for (uint64_t left = leaf ? leaf->rows : 0; left;) {
            const run some = take_run(&in, tw_lowest(words), &left);
            copy = copy_next(copy, (pending){some.values, from, some.bytes});
            from += some.bytes;
        }
    }
    finish_copying(copy);
}

uint64_t tw_leaf_hash(const tw_leaf *leaf, const tw_definition *definition)
{
    _Atomic uint64_t *kept = &((tw_leaf *)(uintptr_t)leaf)->hash;
    uint64_t hash = atomic_load_explicit(kept, memory_order_relaxed);
    if (hash) return hash;
    const uint32_t count = tw_count_rows(leaf->rows);
    hash = tw_leaf_shares(leaf)
               ? tw_hash_many_with(tw_items_hash_field, definition->type, leaf->values, count)
               : tw_hash_many(definition, leaf->values, NULL, count);
    atomic_store_explicit(kept, hash, memory_order_relaxed);
    return hash;
}

uint64_t tw_lodged_hash(const tw_lodging *in, uint32_t word, uint64_t rows)
{
    uint64_t left = rows;
    const run some = take_run(in, word, &left);
    if (!left) return tw_hash_many(in->definition, some.values, NULL, tw_count_rows(rows));
    const void *each[TW_MOST_HASHED];
    uint32_t count = 0;
    for (; rows; rows &= rows - 1)
        each[count++] = tw_lodged_at(in, word * 64 + tw_lowest(rows));
    return tw_hash_many(in->definition, NULL, each, count);
}
