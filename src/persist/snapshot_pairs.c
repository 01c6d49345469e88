/* Reading one entity's pairs from a snapshot. */
#include "base/hash.h"
#include "fields/describe.h"
#include "pairs/table_part.h"
#include "persist/persist.h"
#include "world/store.h"

/* The index of a relation's part, or TW_NO_BIT. */
static uint32_t find_part(const tw_image *image, const tkw_type *relation)
{
    const char *name = tw_type_name(relation);
    const uint32_t type = tw_image_type_index(image, tw_hash_name(name));
    if (type == TW_NO_BIT || !tw_same_layout(tw_image_type_of(image, type), relation))
        return TW_NO_BIT;
    for (uint32_t i = 0; i < image->parts->all.count; i++) {
        const char *owner = tw_after_prefix(image->parts->all.at[i]->name, TW_PAIRS_PART "/");
        if (owner && strcmp(owner, name) == 0) return i;
    }
    return TW_NO_BIT;
}

tkw_status tkw_snapshot_visit_pairs(const tkw_snapshot *snapshot, tkw_entity entity,
                                    const tkw_type *relation, tkw_pair_visit *visit, void *user)
{
    if (!snapshot || !relation || !visit || !snapshot->parts || !tw_image_alive(snapshot, entity))
        return TKW_OK;
    const uint32_t index = find_part(snapshot, relation);
    if (index == TW_NO_BIT) return TKW_OK;
    tw_part *part;
    const tkw_status status = tw_image_open_part(snapshot, index, &snapshot->allocator, &part);
    if (!status) {
        const tw_slots *slots = &((const tw_pair_table *)part->state)->slots;
        TW_FOR_PAIRS (slot, slots) {
            const tw_pair *pair = tw_pair_at(slots, slot);
            const uint32_t source = pair->entities[TW_SOURCE], target = pair->entities[TW_TARGET];
            if (source == entity.index || target == entity.index)
                visit(tw_image_handle(snapshot, source), tw_image_handle(snapshot, target),
                      relation->size ? tw_pair_value(slots, pair) : NULL, user);
        }
    }
    if (part) tw_image_close_part(snapshot, index, &snapshot->allocator, part);
    return status;
}
