/* Pairs in a parcel: those with both ends in it, by relation and then in order of age. */
#include "transfer/unpacking.h"
#include "world/report.h"
#include "world/store.h"

/* A symmetric pair is in the lists of both its entities, and is taken from that of its source. */
static void rank_pairs_among(tw_packing *packing, const tw_pair_table *table)
{
    packing->ranking.count = 0;
    for (uint32_t i = 0; i < packing->entities.count; i++)
        for (tw_end end = tw_list_at(table, packing->entities.at[i].index, TW_SOURCE).first; end;
             end = tw_end_after(table, end)) {
            const tw_pair *pair = tw_pair_at(&table->slots, tw_slot_of(end));
            if (tw_which_end(end) == TW_SOURCE &&
                tw_packed_number(packing, tw_handle(packing->world, pair->entities[TW_TARGET])))
                tw_pack_rank(packing, pair->serial, pair);
        }
    tw_sort(packing->ranking.at, packing->ranking.count);
}

static void pack_relation(tw_packing *packing, const tw_pairs *pairs)
{
    rank_pairs_among(packing, pairs->table);
    if (!packing->ranking.count) return;
    tw_put_u32(&packing->out, packing->ranking.count);
    tw_pack_type(packing, pairs->store);
    for (uint32_t i = 0; i < packing->ranking.count; i++) {
        const tw_pair *pair = packing->ranking.at[i].item;
        for (int end = 0; end < 2; end++)
            tw_put_u32(&packing->out,
                       tw_packed_number(packing, tw_handle(packing->world, pair->entities[end])));
        tw_pack_value(packing, pairs->store, tw_pair_value(&pairs->table->slots, pair));
    }
}

void tw_pack_pairs(tw_packing *packing)
{
    const tkw_entity any = {0, 0};
    for (const tw_pairs *pairs = NULL; (pairs = tw_next_relation(packing->world, pairs, any));)
        if (!pairs->store->local && pairs->table->count) pack_relation(packing, pairs);
    tw_put_u32(&packing->out, 0);
}

static bool has_partner(const tw_pairs *pairs, tkw_entity entity)
{
    return tw_list_at(pairs->table, entity.index, TW_SOURCE).count > 0;
}

static bool fits_relation(tw_unpacking *unpacking, const tw_pairs *pairs, const tkw_entity ends[2])
{
    const tkw_type *type = pairs->store->type;
    if (!tw_expect(unpacking->in,
                   tw_find_pair(pairs->table, ends[0].index, ends[1].index) == TW_NO_BIT))
        return false;
    bool breaks = type->exclusive &&
                  (has_partner(pairs, ends[0]) || (type->symmetric && has_partner(pairs, ends[1])));
    if (!breaks && type->acyclic &&
        !tw_unpacking_has_memory(unpacking,
                                 !tw_leads_to(pairs, ends[1].index, ends[0].index, &breaks)))
        return false;
    return !breaks || tw_fail_read(unpacking->in,
                                   tw_fail(unpacking->world, TKW_ERROR_TYPE,
                                           "the relation %s is .exclusive or .acyclic here, and "
                                           "the parcel's pairs are not",
                                           type->name));
}

static bool make_room_for_pair(tw_unpacking *unpacking, tw_pairs *pairs, const tkw_entity ends[2])
{
    tkw_world *world = unpacking->world;
    for (int end = 0; end < 2; end++)
        if (!tw_has(world, ends[end], pairs->sides[end].tag))
            tw_place(unpacking, ends[end], pairs->sides[end].tag, NULL);
    return TW_UNPACKING_ROOM(unpacking, unpacking->pairs) &&
           tw_unpacking_has_memory(
               unpacking,
               tw_reserve_pair(pairs->table, &world->allocator, ends[0].index, ends[1].index) &&
                   (!pairs->store->type->destroys_source || tw_reserve_dependents(world, 1)));
}

static void add_pair(tw_unpacking *unpacking, tw_pairs *pairs, const tkw_entity ends[2],
                     const void *value)
{
    tw_pair_table *table = pairs->table;
    tw_held_value held = {0};
    if (!fits_relation(unpacking, pairs, ends) || !make_room_for_pair(unpacking, pairs, ends))
        return;
    if (table->slots.held &&
        !tw_unpacking_has_memory(unpacking, !tw_hold_copy(&unpacking->world->stage_allocator,
                                                          pairs->store->definition, value, &held)))
        return;
    const uint32_t slot = tw_append_pair(table, ends[0].index, ends[1].index);
    if (table->slots.held)
        *tw_held_by(tw_pair_at(&table->slots, slot)) = held;
    else if (value)
        memcpy(tw_value_in_slot(pairs, slot), value, pairs->store->size);
    TW_PUSH(unpacking->pairs, tw_refer_to_pair(pairs, slot));
}

void tw_unpack_pairs(tw_unpacking *unpacking)
{
    tkw_reader *in = unpacking->in;
    for (uint32_t left; (left = tw_take_count32(in, 8));) {
        tw_store *store = tw_peek_store(in);
        const tw_stored_type *stored = tw_take_type(in);
        if (!stored || !tw_expect(in, !store || store->pairs)) return;
        for (; left && !in->failed; left--) {
            const tkw_entity source = tw_take_insider(unpacking);
            const tkw_entity ends[2] = {source, tw_take_insider(unpacking)};
            void *value = tw_unpack_value(unpacking, stored);
            if (!store) continue;
            if (!in->failed && !store->local) add_pair(unpacking, store->pairs, ends, value);
            tw_discard_copy(unpacking->world, store, value);
        }
    }
}

void tw_undo_pairs(tw_unpacking *unpacking)
{
    for (uint32_t i = unpacking->pairs.count; i-- > 0;) {
        const tw_pair_ref *ref = &unpacking->pairs.at[i];
        tw_pair_table *table = ref->pairs->table;
        if (table->slots.held)
            tw_drop_held(&unpacking->world->stage_allocator,
                         *tw_held_by(tw_pair_at(&table->slots, ref->slot)));
        tw_erase_pair(table, ref->slot);
    }
}
