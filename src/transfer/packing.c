#include "transfer/packing.h"

#include "base/hash.h"
#include "fields/describe.h"
#include "persist/format.h"
#include "relations/relation.h"
#include "world/filter.h"
#include "world/report.h"
#include "world/store.h"

bool tw_packing_has_memory(tw_packing *packing, bool got)
{
    packing->out.failed |= !got;
    return !packing->out.failed && !packing->status;
}

static tw_slot *number_slot(const tw_packing *packing, tkw_entity entity)
{
    return tw_is_alive(packing->world, entity) ? tw_map_find(&packing->numbers, entity.index)
                                               : NULL;
}

uint32_t tw_packed_number(const tw_packing *packing, tkw_entity entity)
{
    const tw_slot *slot = number_slot(packing, entity);
    return slot && slot->pair[1] == TW_INSIDER ? slot->pair[0] : 0;
}

static void note_number(tw_packing *packing, tkw_entity entity, uint32_t number, uint32_t kind)
{
    uint32_t *pair = tw_map_put(&packing->numbers, entity.index)->pair;
    pair[0] = number;
    pair[1] = kind;
}

tkw_entity tw_packed_handle(tw_packing *packing, tkw_entity entity)
{
    const tkw_allocator *allocator = &packing->world->allocator;
    const tw_slot *slot = number_slot(packing, entity);
    if (slot) return (tkw_entity){slot->pair[0], slot->pair[1]};
    const uint64_t identity = tkw_identity(packing->world, entity);
    if (!identity ||
        !tw_packing_has_memory(packing, TW_MAKE_ROOM(allocator, packing->outsiders) &&
                                            tw_map_reserve(&packing->numbers, allocator, 1)))
        return (tkw_entity){0, 0};
    TW_PUSH(packing->outsiders, identity);
    note_number(packing, entity, packing->outsiders.count, TW_OUTSIDER);
    return (tkw_entity){packing->outsiders.count, TW_OUTSIDER};
}

void tw_pack_type(tw_packing *packing, tw_store *store)
{
    const tkw_allocator *allocator = &packing->world->allocator;
    if (!tw_packing_has_memory(packing, TW_MAKE_ROOM(allocator, packing->stores) &&
                                            tw_map_reserve(&packing->store_numbers, allocator, 1)))
        return;
    uint32_t *number = tw_map_put(&packing->store_numbers, store->name_hash)->pair;
    if (!*number) {
        TW_PUSH(packing->stores, store);
        *number = packing->stores.count;
    }
    tw_put_u32(&packing->out, *number - 1);
}

static tkw_entity packed_handle(tkw_entity entity, void *packing)
{
    return tw_packed_handle(packing, entity);
}

void tw_pack_value(tw_packing *packing, tw_store *store, const void *value)
{
    if (!store->size || !tw_packing_has_memory(packing, true)) return;
    void *copy = NULL;
    const bool holds_handles = tw_holds_handles(store->type);
    if (store->holds_entities || holds_handles) {
        packing->status = tw_borrow_copy(packing->world, "packing", store, value, &copy);
        if (packing->status) return;
        tw_map_entities(store->type, copy, packed_handle, packing);
        if (holds_handles) tw_pack_handles(packing, store->type, copy);
    }
    tw_put_values(&packing->out, store->type, &(void *){copy ? copy : (void *)(uintptr_t)value}, 1);
    tw_discard_copy(packing->world, store, copy);
}

void tw_pack_name(tw_packing *packing, const char *name)
{
    if (name)
        tw_packing_has_memory(packing,
                              tw_glossary_add(&packing->names, &packing->world->allocator, name));
}

void tw_pack_rank(tw_packing *packing, uint64_t rank, const void *item)
{
    if (tw_packing_has_memory(packing, TW_MAKE_ROOM(&packing->world->allocator, packing->ranking)))
        TW_PUSH(packing->ranking, ((tw_ranked){rank, (void *)(uintptr_t)item}));
}

static void add_entity(tw_packing *packing, tkw_entity entity)
{
    const tkw_allocator *allocator = &packing->world->allocator;
    if (tw_packed_number(packing, entity) ||
        !tw_packing_has_memory(packing, TW_MAKE_ROOM(allocator, packing->entities) &&
                                            tw_map_reserve(&packing->numbers, allocator, 1)))
        return;
    TW_PUSH(packing->entities, entity);
    note_number(packing, entity, packing->entities.count, TW_INSIDER);
}

static tkw_status choose_entities(tw_packing *packing, const tkw_pack_desc *desc)
{
    tkw_world *world = packing->world;
    for (size_t i = 0; i < desc->count; i++) {
        if (!tw_is_alive(world, desc->entities[i]))
            return tw_fail_handle(world, "the list of entities", NULL, desc->entities[i]);
        if (tw_is_local(desc->entities[i]))
            return tw_fail(world, TKW_ERROR_ARGUMENT,
                           "a local entity never leaves its world; leave it out");
        add_entity(packing, desc->entities[i]);
    }
    const tkw_status status = desc->query ? tw_query_check(world, ".query", desc->query) : TKW_OK;
    if (status || !desc->query) return status;
    for (tkw_iter iter = tkw_iterate(world, desc->query); tkw_next(&iter);)
        if (!tw_is_local(iter.entity)) add_entity(packing, iter.entity);
    return TKW_OK;
}

static void add_descendants(tw_packing *packing)
{
    const tkw_world *world = packing->world;
    const tw_relation *children = world->relations->children;
    for (uint32_t i = 0; children && i < packing->entities.count; i++)
        for (tkw_entity child = tw_first_member(world, children, packing->entities.at[i]);
             child.index; child = tw_node_of(world, children, child)->next)
            add_entity(packing, child);
}

/* They come last, as only the cargo says what they must hold. */
static void put_tables(tw_packing *packing)
{
    tkw_writer *out = &packing->out;
    tw_put_u32(out, packing->stores.count);
    for (uint32_t i = 0; i < packing->stores.count; i++) {
        const tkw_type *type = packing->stores.at[i]->type;
        if (!tw_encode_type(out, type, 0) && !packing->status)
            packing->status =
                tw_fail(packing->world, TKW_ERROR_LIMIT, "%s has more than %d fields; split it",
                        type->name, TW_MOST_FIELDS);
    }
    tw_encode_glossary(out, &packing->names, 0);
    tw_put_u32(out, packing->outsiders.count);
    tkw_put_bytes(out, packing->outsiders.at, packing->outsiders.count * sizeof(uint64_t));
}

static void put_cargo(tw_packing *packing)
{
    for (uint32_t i = 0; i < packing->entities.count; i++)
        tw_put_u8(&packing->out, i < packing->chosen);
    tw_pack_values(packing);
    tw_pack_lists(packing, false);
    tw_pack_lists(packing, true);
    tw_pack_pairs(packing);
    tw_pack_timers(packing);
    tw_pack_members(packing);
    tw_pack_actions(packing);
}

tkw_status tw_write_parcel(tw_packing *packing, const tkw_pack_desc *desc)
{
    tkw_writer *out = &packing->out;
    const tkw_status status = choose_entities(packing, desc);
    if (status) return status;
    packing->chosen = packing->entities.count;
    add_descendants(packing);

    tw_put_space(out, TW_PARCEL_HEADER_SIZE);
    tw_put_u32(out, packing->entities.count);
    put_cargo(packing);
    const uint64_t tables = out->bytes.count;
    put_tables(packing);
    if (!out->failed) {
        const uint64_t header[] = {TW_PARCEL_VERSION, (uint64_t)out->bytes.count + TW_CHECKSUM_SIZE,
                                   tables};
        memcpy(out->bytes.at, TW_PARCEL_MAGIC, TW_MAGIC_SIZE);
        memcpy(out->bytes.at + TW_MAGIC_SIZE, header, sizeof header);
        tkw_put_u64(out, tw_checksum(0, out->bytes.at, out->bytes.count));
    }
    if (packing->status) return packing->status;
    if (out->unsaved)
        return tw_fail(packing->world, TKW_ERROR_TYPE,
                       "a %s cannot be packed; with a .copy hook it needs TKW_FIELDS, with its "
                       "pointers marked TKW_SKIP",
                       out->unsaved);
    return out->failed ? tw_fail(packing->world, TKW_ERROR_MEMORY,
                                 "out of memory, or the parcel would pass 4 GiB")
                       : TKW_OK;
}

void tw_packing_release(tw_packing *packing)
{
    const tkw_allocator *allocator = &packing->world->allocator;
    TW_RELEASE(allocator, packing->entities);
    TW_RELEASE(allocator, packing->outsiders);
    TW_RELEASE(allocator, packing->stores);
    TW_RELEASE(allocator, packing->ranking);
    tw_map_release(&packing->numbers, allocator);
    tw_map_release(&packing->timer_numbers, allocator);
    tw_map_release(&packing->action_numbers, allocator);
    tw_map_release(&packing->store_numbers, allocator);
    tw_glossary_release(&packing->names, allocator);
}
