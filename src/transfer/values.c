/* Components and tags in a parcel: type by type, in order of name. */
#include <stdlib.h>

#include "fields/own.h"
#include "relations/path.h"
#include "transfer/unpacking.h"
#include "world/change.h"
#include "world/hook.h"
#include "world/store.h"
#include "world/watch.h"

/* Of the hidden ones, only names, identities and roles. The rest lead to other cargo. */
static bool travels(const tw_store *store)
{
    if (store->type->relation) return false;
    return !store->hidden || (store->keeper && store->keeper->welcome) ||
           tw_after_prefix(store->type->name, TW_ROLE "/");
}

/* The packed entities that have one type. */
typedef struct type_holders {
    tw_store *store;
    TW_ARRAY(uint32_t) numbers;
} type_holders;

typedef struct holder_census {
    TW_ARRAY(type_holders) types;
    tw_map places; /* the hash of a name to its place there, plus one */
} holder_census;

static bool count_holder(holder_census *census, const tkw_allocator *allocator, tw_store *store,
                         uint32_t number)
{
    if (!tw_map_reserve(&census->places, allocator, 1) || !TW_MAKE_ROOM(allocator, census->types))
        return false;
    uint32_t *place = tw_map_put(&census->places, store->name_hash)->pair;
    if (!*place) {
        TW_PUSH(census->types, ((type_holders){.store = store}));
        *place = census->types.count;
    }
    type_holders *holders = &census->types.at[*place - 1];
    if (!TW_MAKE_ROOM(allocator, holders->numbers)) return false;
    TW_PUSH(holders->numbers, number);
    return true;
}

static bool take_census(const tw_packing *packing, holder_census *census)
{
    const tkw_world *world = packing->world;
    for (uint32_t i = 0; i < packing->entities.count; i++) {
        const uint32_t index = packing->entities.at[i].index;
        TW_FOR_COLUMNS (column, tw_page_of(world, index))
            if (tw_test(column->bits, tw_row_of(world, index)) && !column->local &&
                travels(column->store) &&
                !count_holder(census, &world->allocator, column->store, i + 1))
                return false;
    }
    return true;
}

static int compare_type_names(const void *a, const void *b)
{
    return strcmp(((const type_holders *)a)->store->type->name,
                  ((const type_holders *)b)->store->type->name);
}

static void pack_holders(tw_packing *packing, const type_holders *holders)
{
    tw_pack_type(packing, holders->store);
    tw_put_u32(&packing->out, holders->numbers.count);
    for (uint32_t i = 0; i < holders->numbers.count; i++) {
        const uint32_t number = holders->numbers.at[i];
        tw_put_u32(&packing->out, number);
        tw_pack_value(
            packing, holders->store,
            tw_value_of(packing->world, packing->entities.at[number - 1], holders->store));
    }
}

void tw_pack_values(tw_packing *packing)
{
    const tkw_allocator *allocator = &packing->world->allocator;
    holder_census census = {0};
    tw_packing_has_memory(packing, take_census(packing, &census));
    if (census.types.count)
        qsort(census.types.at, census.types.count, sizeof(type_holders), compare_type_names);
    tw_put_u32(&packing->out, census.types.count);
    for (uint32_t i = 0; i < census.types.count; i++) {
        pack_holders(packing, &census.types.at[i]);
        TW_RELEASE(allocator, census.types.at[i].numbers);
    }
    TW_RELEASE(allocator, census.types);
    tw_map_release(&census.places, allocator);
}

/* Systems with .changed will want their tags on the entity. */
static bool reserve_news(tw_unpacking *unpacking, tkw_entity entity, const tw_store *store)
{
    tkw_world *world = unpacking->world;
    if (store->marking_listeners)
        TW_FOR_ROSTER (const tw_listener, listener, store->listeners)
            if (listener->mark && !tw_reserve_quietly(world, entity, listener->mark)) return false;
    return TW_MAKE_ROOM(&world->allocator, unpacking->placed) &&
           (!store->type->init || tw_map_reserve(&unpacking->owed_inits, &world->allocator, 1));
}

bool tw_place(tw_unpacking *unpacking, tkw_entity entity, tw_store *store, const void *value)
{
    if (unpacking->in->failed ||
        !tw_unpacking_has_memory(unpacking,
                                 reserve_news(unpacking, entity, store) &&
                                     tw_put_quietly(unpacking->world, entity, store, value)))
        return false;
    if (store->reactive) TW_PUSH(unpacking->placed, ((tw_placed){store, entity}));
    if (store->type->init) tw_map_put(&unpacking->owed_inits, tw_init_key(store, entity));
    return true;
}

/* A node that came with its neighbours would pass for one that is in a list. */
static void clear_nodes(const tw_store *store, unsigned char *value)
{
    for (const tw_relation *relation = store->hidden ? NULL : store->keeper_data; relation;
         relation = relation->next_of_holder)
        if (relation->nodes == store) memset(value + relation->offset, 0, sizeof(tkw_node));
}

static void unpack_holder(tw_unpacking *unpacking, const tw_stored_type *stored)
{
    tkw_world *world = unpacking->world;
    tw_store *store = stored->store;
    const tkw_entity entity = tw_take_insider(unpacking);
    void *value = tw_unpack_value(unpacking, stored);
    if (!store) return;
    const bool is_indexed = store->keeper && store->keeper->welcome;
    if (tw_expect(unpacking->in, !tw_has(world, entity, store)) && is_indexed)
        tw_fail_read(unpacking->in, store->keeper->welcome(world, value));
    if (value) clear_nodes(store, value);
    if (!tw_place(unpacking, entity, store, value)) {
        tw_discard_copy(world, store, value);
        return;
    }
    if (is_indexed) store->keeper->placed(world, store, entity, value);
    if (value) tw_pool_give(&store->values, value);
}

void tw_unpack_values(tw_unpacking *unpacking)
{
    tkw_reader *in = unpacking->in;
    for (uint32_t types = tw_take_count32(in, 8); types && !in->failed; types--) {
        const tw_stored_type *stored = tw_take_type(in);
        if (!stored) return;
        const tw_store *store = stored->store;
        if (!store) tw_meet_unknown(in, "component", stored->type->name, "register it");
        tw_expect(in, !store || travels(store));
        for (uint32_t left = tw_take_count32(in, 4); left && !in->failed; left--)
            unpack_holder(unpacking, stored);
    }
}

static void bind_value(tw_unpacking *unpacking, tw_store *store, tkw_entity entity)
{
    tkw_world *world = unpacking->world;
    unsigned char *value = tw_value_to_write(world, entity, store);
    for (const tw_relation *relation = store->keeper_data; relation;
         relation = relation->next_of_holder)
        if (relation->nodes != store)
            tw_note_head(unpacking, relation,
                         tw_entity_of(tkw_bits_of_(value + relation->field->offset)));
    if (!unpacking->in->failed &&
        tw_fail_read(unpacking->in, store->keeper->prepare(world, store, entity, value)) &&
        store->keeper->placed)
        store->keeper->placed(world, store, entity, value);
}

/* Links and injected fields wait until all that they could lead to is there. */
void tw_bind_fields(tw_unpacking *unpacking)
{
    for (uint32_t i = 0; i < unpacking->placed.count && !unpacking->in->failed; i++) {
        const tw_placed *placed = &unpacking->placed.at[i];
        if (placed->store->keeper && placed->store->keeper->prepare)
            bind_value(unpacking, placed->store, placed->entity);
    }
}

void tw_undo_values(tw_unpacking *unpacking)
{
    tkw_world *world = unpacking->world;
    for (uint32_t i = 0; i < unpacking->entities.count; i++) {
        const tkw_entity entity = unpacking->entities.at[i];
        TW_FOR_COLUMNS (column, tw_page_of(world, entity.index)) {
            const tw_store *store = column->store;
            if (!tw_has(world, entity, store)) continue;
            if (store->keeper && store->keeper->welcome)
                tw_tell_keeper_of_removal(world, entity, store);
            if (store->owns)
                tw_own_drop(&world->stage_allocator, store->type,
                            tw_value_to_write(world, entity, store));
            tw_remove_quietly(world, entity, store);
        }
    }
}

static void run_inits(tw_unpacking *unpacking)
{
    tkw_world *world = unpacking->world;
    world->owed_inits = &unpacking->owed_inits;
    for (uint32_t i = 0; i < unpacking->placed.count && unpacking->owed_inits.count; i++) {
        const tw_placed *at = &unpacking->placed.at[i];
        if (tw_has(world, at->entity, at->store) &&
            tw_map_find(&unpacking->owed_inits, tw_init_key(at->store, at->entity)))
            tw_run_hook(world, at->store, at->store->type->init, at->entity,
                        tw_value_to_write(world, at->entity, at->store));
    }
    world->owed_inits = NULL;
}

/* Nothing hears TW_WAS_SET, which would have a system with .restarted_by ask `delay` afresh. */
void tw_tell_of_values(tw_unpacking *unpacking)
{
    tkw_world *world = unpacking->world;
    const tw_placings *placed = &unpacking->placed;
    for (uint32_t i = 0; i < unpacking->entities.count; i++)
        tw_watch_spawned(world, unpacking->entities.at[i]);
    for (uint32_t i = 0; i < placed->count; i++)
        tw_watch_changed(world, placed->at[i].entity, placed->at[i].store);
    run_inits(unpacking);
    for (uint32_t i = 0; i < unpacking->pairs.count; i++)
        tw_announce_pair(&unpacking->pairs.at[i]);
    for (uint32_t i = 0; i < placed->count; i++) {
        const tw_placed *at = &placed->at[i];
        if (tw_has(world, at->entity, at->store))
            tw_tell_listeners(world, at->entity, at->store, TW_WAS_ADDED);
        if (at->store->size && tw_has(world, at->entity, at->store))
            tw_tell_listeners(world, at->entity, at->store, TW_WAS_CHANGED);
    }
}
