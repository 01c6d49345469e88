/* Pairs in an image: finding them by name, checking them, cutting them and merging them. */
#include "pairs/pairs.h"
#include "pairs/table_part.h"
#include "state/migrate.h"
#include "world/report.h"
#include "world/store.h"

/* A relation that is unknown is reported by its part, so its tags need not be. */
tkw_status tw_name_pairs(tkw_world *world, const char **name, tw_store *store)
{
    const char *part = tw_after_prefix(*name, TW_PAIRS_PART "/"),
               *source = tw_after_prefix(*name, TW_SOURCE_TAG "/"),
               *target = tw_after_prefix(*name, TW_TARGET_TAG "/");
    if (!part && !source && !target) return TKW_ERROR_NAME;
    store = tw_store_known_as(world, part ? part : (source ? source : target));
    const tw_pairs *pairs = store ? store->pairs : NULL;
    if (part && (!pairs || store->local)) return TKW_ERROR_NAME;
    *name = NULL;
    if (part) *name = pairs->part->name;
    if (!part && pairs && !store->local && !(target && store->type->symmetric))
        *name = pairs->sides[source ? TW_SOURCE : TW_TARGET].tag->type->name;
    return TKW_OK;
}

/* Whether just the entities that have a pair at one end have its tag. */
static bool are_tags_sound(const tw_image *image, const tw_pairs *pairs, const tw_pair_table *table,
                           uint32_t end)
{
    uint64_t listed = 0, expected = table->count;
    TW_FOR_IMAGE (walk, image, pairs->sides[end].tag->index) {
        const uint32_t count = tw_list_at(table, walk.entity.index, end).count;
        if (!count) return false;
        listed += count;
    }
    if (table->symmetric)
        TW_FOR_PAIRS (slot, &table->slots) {
            const tw_pair *pair = tw_pair_at(&table->slots, slot);
            expected += pair->entities[0] != pair->entities[1];
        }
    return listed == expected;
}

static tkw_status check_relation(tkw_world *world, const tw_image *image, const tw_pairs *pairs)
{
    const tw_pair_table none = {0}, *own = tw_image_state(image, pairs->part);
    const tw_pair_table *table = own ? own : &none;
    const tkw_type *type = pairs->store->type;
    if ((own && own->store != pairs->store) || !are_tags_sound(image, pairs, table, TW_SOURCE) ||
        !are_tags_sound(image, pairs, table, TW_TARGET))
        return tw_fail_damaged(world, "its pairs do not add up");
    bool cyclic = false;
    if (type->acyclic && !tw_find_cycle(table, &world->allocator, &cyclic))
        return tw_fail_memory(world, "loading", type);
    return cyclic
               ? tw_fail(world, TKW_ERROR_TYPE,
                         "the relation %s is .acyclic, but the save has a cycle of it", type->name)
               : TKW_OK;
}

tkw_status tw_check_pairs(tkw_world *world, tw_image *image)
{
    tkw_status status = TKW_OK;
    for (uint32_t i = 0; world->pairing && i < world->pairing->all.count && !status; i++)
        status = check_relation(world, image, world->pairing->all.at[i]);
    return status;
}

static bool keeps_a_pair(const tw_pairs *pairs, uint32_t entity, uint32_t end,
                         const tkw_entity *handles)
{
    tw_end at = tw_list_at(pairs->table, entity, end).first;
    while (at && !handles[tw_opposite(pairs->table, at)].index)
        at = tw_end_after(pairs->table, at);
    return at != 0;
}

static void cut_tags(tw_image *image, const tw_pairs *pairs, uint32_t end,
                     const tkw_entity *handles)
{
    TW_FOR_IMAGE (walk, image, pairs->sides[end].tag->index)
        if (handles[walk.entity.index].index &&
            !keeps_a_pair(pairs, walk.entity.index, end, handles))
            tw_clear(tw_image_page_at(image, walk.page)->columns[walk.column]->bits, walk.row - 1);
}

/* Only a save will read the table, and that goes by serial and not by the lists. */
static void cut_table(const tw_image *image, const tw_store *store, tw_pair_table *table,
                      const tkw_entity *handles)
{
    TW_FOR_PAIRS (slot, &table->slots) {
        tw_pair *pair = tw_pair_at(&table->slots, slot);
        for (int end = 0; end < 2; end++)
            pair->entities[end] = handles[pair->entities[end]].index;
        if (pair->entities[0] && pair->entities[1]) {
            if (store->holds_entities)
                tw_image_remap(image, handles, store->type, tw_pair_value(&table->slots, pair));
            continue;
        }
        if (table->slots.held) tw_drop_held(&image->archive->allocator, *tw_held_by(pair));
        tw_free_slot(table, slot);
    }
}

void tw_extract_pairs(const tkw_world *world, tw_image *image, const tkw_entity *handles)
{
    for (uint32_t i = 0; world->pairing && i < world->pairing->all.count; i++) {
        const tw_pairs *pairs = world->pairing->all.at[i];
        tw_pair_table *table = tw_image_state(image, pairs->part);
        if (!table) continue;
        cut_tags(image, pairs, TW_SOURCE, handles);
        cut_tags(image, pairs, TW_TARGET, handles);
        cut_table(image, pairs->store, table, handles);
    }
}

/* A table that has just been read has its pairs in order of age. */
static tkw_status merge_relation(tw_pairs *pairs, const tw_merging *merging)
{
    tkw_world *world = pairs->world;
    const tw_pair_table *table = tw_image_state(merging->image, pairs->part);
    tkw_status status = TKW_OK;
    for (uint32_t slot = 0; table && slot < table->count && !status; slot++) {
        const tw_pair *pair = tw_pair_at(&table->slots, slot);
        const tkw_entity source = merging->handles[pair->entities[TW_SOURCE]],
                         target = merging->handles[pair->entities[TW_TARGET]];
        void *value = tw_pair_value(&table->slots, pair);
        if (!tw_is_alive(world, source) || !tw_is_alive(world, target)) continue;
        if (pairs->store->holds_entities)
            tw_image_remap(merging->image, merging->handles, pairs->store->type, value);
        status = tw_put_pair(pairs, "merging", source, target, value);
        if (status == TKW_ERROR_HANDLE) status = TKW_OK;
    }
    return status;
}

tw_pairs *tw_next_relation(const tkw_world *world, const tw_pairs *previous, tkw_entity source)
{
    tw_pairs *next = NULL;
    for (uint32_t i = 0; world->pairing && i < world->pairing->all.count; i++) {
        tw_pairs *pairs = world->pairing->all.at[i];
        if ((tw_is_none(source) || tw_has(world, source, pairs->store->sources)) &&
            (!previous || strcmp(pairs->part->name, previous->part->name) > 0) &&
            (!next || strcmp(pairs->part->name, next->part->name) < 0))
            next = pairs;
    }
    return next;
}

tkw_status tw_merge_pairs(tkw_world *world, const tw_merging *merging)
{
    const tkw_entity any = {0, 0};
    tkw_status status = TKW_OK;
    for (tw_pairs *pairs = NULL;
         merging->finished && !status && (pairs = tw_next_relation(world, pairs, any));)
        status = merge_relation(pairs, merging);
    return status;
}

/* A clone would take a partner from its original, and a local one can have no shared pair. */
static bool goes_to_clone(const tw_store *store, tkw_entity clone)
{
    return !(store->type->symmetric && store->type->exclusive) &&
           (store->local ? !store->type->destroys_source || tw_is_local(clone)
                         : !tw_is_local(clone));
}

tkw_status tw_clone_pairs(tkw_world *world, tkw_entity original, tkw_entity clone)
{
    tkw_status status = TKW_OK;
    for (tw_pairs *pairs = NULL; !status && (pairs = tw_next_relation(world, pairs, original));) {
        if (!goes_to_clone(pairs->store, clone)) continue;
        for (tkw_iter iter = tw_walk_pairs(pairs, original, TW_SOURCE);
             !status && tw_is_alive(world, clone) && tkw_next(&iter);) {
            const tw_slots *slots = &pairs->table->slots;
            const uint32_t slot = tw_pair_between(pairs, original, iter.entity);
            status = tw_put_pair(pairs, "tkw_clone", clone, iter.entity,
                                 tw_pair_value(slots, tw_pair_at(slots, slot)));
            if (status == TKW_ERROR_HANDLE) status = TKW_OK;
        }
    }
    return status;
}
