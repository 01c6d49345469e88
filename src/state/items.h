/* Values as a world's snapshots keep them, with their strings and growable arrays in pieces of
 * their own. So one that has not changed is shared, whatever has changed beside it.
 *
 * A short one is a single piece, which its header points into, so that it reads as any other. A
 * long one is *cut* into a tree of pieces, and a change replaces only those that it lies in. A
 * value that has one can be read only through these functions. */
#ifndef TW_STATE_ITEMS_H
#define TW_STATE_ITEMS_H

#include "fields/growables.h"
#include "state/tree.h"

/* Whether a type's values are kept so. The rest that own memory are copied whole. */
static inline bool tw_shares_items(const tw_definition *definition)
{
    return definition->growables && definition->growables <= TW_MOST_GROWABLES &&
           !definition->has_copy_hook && definition->item_align <= 32;
}

/* Brings a value of the head's up to date. A new one must be zeros. After a failure it is fit only
 * to be retired. */
bool tw_items_keep(tw_archive *archive, const tw_growables *list, void *kept, const void *live);

/* The head gives up the pieces of a value. */
void tw_items_retire(tw_archive *archive, const tw_growables *list, const void *kept);

/* Whether a copy of the kept value would do for the live one, padding and skipped fields too. */
bool tw_items_match(const tw_growables *list, const void *kept, const void *live);

/* Whether one of its strings or arrays is cut. */
bool tw_items_are_cut(const tw_growables *list, const void *kept);

/* As tw_own_copy. */
tkw_status tw_items_copy_out(const tkw_allocator *allocator, const tw_growables *list, void *to,
                             const void *kept);

/* The same into a new block, which is for the second to free. NULL if memory runs out. */
void *tw_items_open(const tkw_allocator *allocator, const tw_growables *list, const void *kept);
void tw_items_close(const tkw_allocator *allocator, const tkw_type *type, void *opened);

/* As tw_hash_field and tw_hash_value. */
uint64_t tw_items_hash_field(uint64_t hash, const tkw_field *field, const void *kept);
uint64_t tw_items_hash_value(uint64_t hash, const tkw_type *type, const void *kept);

#endif
