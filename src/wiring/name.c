/* Unique names: a hidden component, and an index from each name's hash to its entity. */
#include "base/hash.h"
#include "wiring/wiring.h"
#include "world/change.h"
#include "world/report.h"
#include "world/store.h"

static const char set_name[] = "tkw_set_name";

typedef struct name_value {
    tkw_string text;
} name_value;

static const tkw_type name_model = {
    .name = "tkw.Name",
    .size = sizeof(name_value),
    .align = _Alignof(name_value),
    TKW_FIELDS(name_value, TKW_STRING(text)),
};

static tkw_status copy_index(void *to, const void *from, const tkw_allocator *allocator)
{
    return tw_map_assign(to, from, allocator) ? TKW_OK : TKW_ERROR_MEMORY;
}

static void write_index(const void *state, tkw_writer *out)
{
    const tw_map *index = state;
    tkw_put_u64(out, index->count);
    for (uint32_t at = 0; index->slots && at <= index->mask; at++) {
        const tw_slot *slot = &index->slots[at];
        if (!slot->key) continue;
        tkw_put_u64(out, slot->key);
        tkw_put_bytes(out, slot->pair, sizeof slot->pair);
    }
}

static tkw_status read_index(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    for (size_t left = tkw_take_count(in, 16); left; left--) {
        const uint64_t key = tkw_take_u64(in);
        if (!key) return TKW_ERROR_DATA;
        if (!tw_map_reserve(state, allocator, 1)) return TKW_ERROR_MEMORY;
        tkw_take_bytes(in, tw_map_put(state, key)->pair, 2 * sizeof(uint32_t));
    }
    return TKW_OK;
}

/* The index says nothing that the components do not. */
static void hash_nothing(const void *state, tkw_writer *out)
{
    (void)state, (void)out;
}

static void drop_index(void *state, const tkw_allocator *allocator)
{
    tw_map_release(state, allocator);
}

static const tkw_part_desc index_part = {
    .name = "tkw.names",
    .size = sizeof(tw_map),
    .copy = copy_index,
    .write = write_index,
    .read = read_index,
    .hash = hash_nothing,
    .drop = drop_index,
};

static void name_placed(tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    (void)store;
    uint32_t *pair =
        tw_map_put(world->wiring->named, tw_hash_name(((name_value *)value)->text.text))->pair;
    pair[0] = entity.index;
    pair[1] = entity.generation;
}

static void name_gone(tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    (void)store, (void)entity;
    tw_map_erase(world->wiring->named, tw_hash_name(((name_value *)value)->text.text));
}

static const tw_keeper name_keeper = {.placed = name_placed, .gone = name_gone};

static tkw_status make_room_for_name(tkw_world *world)
{
    tw_wiring *wiring = world->wiring;
    if (!wiring->names) {
        if (!(wiring->names = tw_hidden_store(world, set_name, &name_model, NULL, NULL)))
            return TKW_ERROR_MEMORY;
        wiring->names->keeper = &name_keeper;
        tw_store_update_reactive(world, wiring->names);
    }
    const tw_part *part = wiring->named ? NULL : tw_part_create(world, &index_part, NULL, NULL);
    if (part) wiring->named = part->state;
    return wiring->named && tw_map_reserve(wiring->named, &world->allocator, 1)
               ? TKW_OK
               : tw_fail_memory(world, set_name, NULL);
}

static tkw_entity holder_of_hash(const tkw_world *world, const char *name)
{
    const tw_slot *slot =
        name && world->wiring->named ? tw_map_find(world->wiring->named, tw_hash_name(name)) : NULL;
    return slot ? (tkw_entity){slot->pair[0], slot->pair[1]} : (tkw_entity){0, 0};
}

tkw_status tkw_set_name(tkw_world *world, tkw_entity entity, const char *name)
{
    tkw_status status = tw_check_change(world, set_name, entity);
    if (status) return status;
    if (!name || !*name)
        return world->wiring->names ? tw_take(world, entity, world->wiring->names->type) : TKW_OK;

    const tkw_entity holder = holder_of_hash(world, name);
    if (holder.index && !tw_same(holder, entity))
        return tw_fail(world, TKW_ERROR_NAME,
                       "%s: the name \"%s\" is taken by entity %uv%u; choose another", set_name,
                       name, (unsigned)holder.index, (unsigned)holder.generation);
    status = make_room_for_name(world);
    return status
               ? status
               : tw_put(world, entity, world->wiring->names->type, &(name_value){{.text = name}});
}

const char *tkw_name(const tkw_world *world, tkw_entity entity)
{
    const name_value *name =
        world->wiring->names ? tw_value_of(world, entity, world->wiring->names) : NULL;
    return name ? name->text.text : NULL;
}

tkw_entity tkw_named(const tkw_world *world, const char *name)
{
    const tkw_entity holder = holder_of_hash(world, name);
    const char *held = tkw_name(world, holder);
    return name && held && strcmp(held, name) == 0 ? holder : (tkw_entity){0, 0};
}
