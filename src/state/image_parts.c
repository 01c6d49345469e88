/* The parts of an image. */
#include "state/refill.h"

bool tw_image_list_part(tw_image *head, tw_part *part)
{
    tw_image_parts *parts = head->parts;
    const tkw_allocator *allocator = &head->archive->allocator;
    if (!part || !TW_MAKE_ROOM(allocator, parts->all) ||
        !tw_map_reserve(&parts->names, allocator, 1))
        return tw_part_destroy(part, allocator), false;
    tw_map_put(&parts->names, part->name_hash)->pair[0] = parts->all.count;
    TW_PUSH(parts->all, part);
    return true;
}

tw_part *tw_image_add_part(tw_image *head, const tw_part *like)
{
    tw_part *part = tw_part_clone(like, &head->allocator);
    return tw_image_list_part(head, part) ? part : NULL;
}

uint32_t tw_image_part_named(const tw_image *image, uint64_t name_hash)
{
    const tw_slot *slot = image->parts ? tw_map_find(&image->parts->names, name_hash) : NULL;
    return slot ? slot->pair[0] : TW_NO_BIT;
}

uint32_t tw_image_part_like(const tw_image *image, const tw_part *part)
{
    const uint32_t index = part ? tw_image_part_named(image, part->name_hash) : TW_NO_BIT;
    return index != TW_NO_BIT && tw_parts_alike(image->parts->all.at[index], part) ? index
                                                                                   : TW_NO_BIT;
}

void *tw_image_state(const tw_image *image, const tw_part *part)
{
    const uint32_t index = tw_image_part_like(image, part);
    assert(index == TW_NO_BIT || image->parts->all.at[index]->state);
    return index == TW_NO_BIT ? NULL : image->parts->all.at[index]->state;
}

/* NULL if its state is in pieces, or its items are. */
static tw_part *whole_part(const tw_image *image, uint32_t index)
{
    const tw_kept_part *kept = tw_tree_get(&image->states, index);
    if (kept) return kept->shares ? NULL : kept->whole;
    return image->parts->all.at[index];
}

bool tw_kept_part_matches(const tw_kept_part *kept, const void *state)
{
    tw_growables list;
    tw_list_growables(&list, kept->definition->type);
    return tw_items_match(&list, kept->whole->state, state);
}

tkw_status tw_kept_part_copy_out(const tw_kept_part *kept, tw_part *clone,
                                 const tkw_allocator *allocator)
{
    tw_growables list;
    tw_list_growables(&list, kept->definition->type);
    tw_part_vacate(clone, allocator);
    const tkw_status status = tw_items_copy_out(allocator, &list, clone->state, kept->whole->state);
    clone->vacant = status != TKW_OK;
    return status;
}

tkw_status tw_image_open_part(const tw_image *image, uint32_t index, const tkw_allocator *allocator,
                              tw_part **part)
{
    if ((*part = whole_part(image, index))) return TKW_OK;
    if (!(*part = tw_part_clone(image->parts->all.at[index], allocator))) return TKW_ERROR_MEMORY;
    const tw_kept_part *kept = tw_tree_get(&image->states, index);
    if (kept->shares) return tw_kept_part_copy_out(kept, *part, allocator);
    return tw_refill_now(*part, (tw_refill_source){.kept = kept},
                         (tw_restoring){.image = image, .allocator = allocator});
}

void tw_image_close_part(const tw_image *image, uint32_t index, const tkw_allocator *allocator,
                         tw_part *part)
{
    if (!whole_part(image, index)) tw_part_destroy(part, allocator);
}

uint64_t tw_image_part_hash(const tw_image *image, uint32_t index)
{
    const tw_kept_part *kept = tw_tree_get(&image->states, index);
    if (kept && kept->shares)
        return tw_items_hash_value(kept->whole->name_hash, kept->whole->type, kept->whole->state);
    const tw_part *part = whole_part(image, index);
    return kept && (!part || part->desc.touched) ? kept->hash : tw_part_hash(part, part->state);
}
