#include "state/owning_leaf.h"

#include "fields/own.h"

bool tw_owning_leaf_matches(const tw_leaf *leaf, const tw_lodging *in, uint32_t word)
{
    if (in->definition->has_copy_hook) return false;
    tw_growables list;
    tw_list_growables(&list, in->definition->type);
    const bool shares = tw_leaf_shares(leaf);
    const unsigned char *own = leaf->values;
    for (uint64_t left = leaf->rows; left; left &= left - 1, own += in->size) {
        const void *live = tw_lodged_at(in, word * 64 + tw_lowest(left));
        if (!(shares ? tw_items_match(&list, own, live) : tw_same_value(list.type, own, live)))
            return false;
    }
    return true;
}

static void retire_items(tw_archive *archive, const tw_leaf *leaf, uint64_t rows)
{
    const tkw_type *type = ((const tw_owning_leaf *)leaf)->definition->type;
    tw_growables list;
    if (rows) tw_list_growables(&list, type);
    for (; rows; rows &= rows - 1)
        tw_items_retire(archive, &list, tw_leaf_value(leaf, tw_bit(tw_lowest(rows)), type->size));
}

void tw_leaf_retire(tw_archive *archive, tw_leaf *leaf)
{
    if (tw_leaf_shares(leaf)) retire_items(archive, leaf, leaf->rows);
    tw_piece_retire(archive, leaf);
}

static tw_leaf *make_like(tw_archive *archive, const tw_lodging *in, uint64_t rows)
{
    return tw_leaf_make(archive, rows, in->size, in->definition->type->align, in->definition);
}

/* Has a leaf that shares be the head's own, with `rows`. Those that it had keep their pieces. */
static bool take_over(tw_archive *archive, tw_leaf **leaf, const tw_lodging *in, uint64_t rows)
{
    tw_leaf *old = *leaf;
    if (old && old->rows == rows && tw_is_heads_own(archive, old)) {
        atomic_init(&old->hash, 0);
        return true;
    }
    tw_leaf *next = make_like(archive, in, rows);
    if (!next) return false;
    ((tw_owning_leaf *)next)->shares = true;
    unsigned char *to = next->values;
    for (uint64_t left = rows; left; left &= left - 1, to += in->size) {
        const uint64_t row = tw_bit(tw_lowest(left));
        if (old && old->rows & row)
            tw_copy(to, tw_leaf_value(old, row, in->size), in->size);
        else
            memset(to, 0, in->size);
    }
    if (old) retire_items(archive, old, old->rows & ~rows);
    tw_piece_retire(archive, old);
    *leaf = next;
    return true;
}

static bool share(tw_archive *archive, tw_leaf **leaf, const tw_lodging *in, uint32_t word,
                  uint64_t rows)
{
    if (!take_over(archive, leaf, in, rows)) return false;
    tw_growables list;
    tw_list_growables(&list, in->definition->type);
    for (unsigned char *to = (*leaf)->values; rows; rows &= rows - 1, to += in->size)
        if (!tw_items_keep(archive, &list, to, tw_lodged_at(in, word * 64 + tw_lowest(rows))))
            return false;
    return true;
}

tkw_status tw_owning_leaf_fill(tw_archive *archive, tw_leaf **leaf, const tw_lodging *in,
                               uint32_t word, uint64_t rows)
{
    if (in->shares) return share(archive, leaf, in, word, rows) ? TKW_OK : TKW_ERROR_MEMORY;
    tw_piece_retire(archive, *leaf);
    if (!(*leaf = make_like(archive, in, rows))) return TKW_ERROR_MEMORY;
    for (unsigned char *to = (*leaf)->values; rows; rows &= rows - 1, to += in->size) {
        const tkw_status status = tw_own_copy(&archive->allocator, in->definition->type, to,
                                              tw_lodged_at(in, word * 64 + tw_lowest(rows)));
        if (status) return status;
        tw_leaf_has_filled(*leaf, 1);
    }
    tw_piece_weigh(archive, *leaf);
    return TKW_OK;
}
