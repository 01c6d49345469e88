/* Giving a relation's pairs the values of its new type. They keep their slots, in new chunks. */
#include "pairs/pairs.h"
#include "pairs/table_part.h"
#include "state/migrate.h"
#include "world/report.h"

static tkw_status migrate_pair(const tw_pairs *pairs, tw_slots *to, uint32_t slot,
                               const tkw_type *old)
{
    tkw_world *world = pairs->world;
    const tkw_allocator *allocator = &world->allocator;
    const tw_store *store = pairs->store;
    const tw_slots *slots = &pairs->table->slots;
    const tw_pair *from = tw_pair_at(slots, slot);
    if (!tw_reserve_slot(to, allocator, slot))
        return tw_fail_memory(world, "tkw_register", store->type);
    tw_pair *pair = memcpy(tw_pair_at(to, slot), from, sizeof *from);
    void *value = to->held ? allocator->alloc(store->size, store->type->align, allocator->user)
                           : tw_pair_value(to, pair);
    if (!value) return tw_fail_memory(world, "tkw_register", store->type);
    const tkw_status status = store->size
                                  ? tw_migrate(world, allocator, store->type, value,
                                               &(tkw_old_value){old, tw_pair_value(slots, from)},
                                               true, tw_handle(world, from->entities[TW_SOURCE]))
                                  : TKW_OK;
    if (status && to->held) tw_free(allocator, value, store->size);
    if (status) return status;
    if (to->held) *tw_held_by(pair) = (tw_held_value){value, tw_definition_hold(store->definition)};
    to->chunks.at[slot / TW_SLOTS_PER_CHUNK].used |= tw_bit(slot);
    return TKW_OK;
}

static void trade_slots(tw_pairs *pairs)
{
    const tw_slots slots = pairs->table->slots;
    const tw_sharing *sharing = pairs->part->sharing;
    pairs->table->slots = pairs->old_slots;
    pairs->table->first_open = 0;
    pairs->part->sharing = pairs->old_sharing;
    pairs->old_slots = slots;
    pairs->old_sharing = sharing;
    tw_mark_all_groups(&pairs->table->marks);
}

tkw_status tw_pairs_redefining(tkw_world *world, tw_store *store, const tkw_type *old)
{
    tw_pairs *pairs = store->pairs;
    if (store->type->relation != old->relation || store->type->symmetric != old->symmetric)
        return tw_fail(world, TKW_ERROR_TYPE,
                       "%s cannot gain or lose .relation or .symmetric; give it another name",
                       store->type->name);
    if (!pairs) return TKW_OK;
    tw_slots slots = tw_slots_for(store);
    tkw_status status = TKW_OK;
    TW_FOR_PAIRS (slot, &pairs->table->slots)
        if (!status) status = migrate_pair(pairs, &slots, slot, old);
    if (status) return tw_slots_release(&slots, &world->allocator), status;
    pairs->old_slots = slots;
    pairs->old_sharing = &tw_pairs_part_for(store)->sharing;
    trade_slots(pairs);
    return TKW_OK;
}

void tw_pairs_redefined(tkw_world *world, tw_store *store, tw_store *gone, bool kept)
{
    (void)gone;
    tw_pairs *pairs = store->pairs;
    if (!pairs || !pairs->old_sharing) return;
    if (!kept) trade_slots(pairs);
    tw_slots_release(&pairs->old_slots, &world->allocator);
    pairs->old_sharing = NULL;
}
