/* Getting components by handle. The macros try the store's whole arrays first, inline, and come
 * here for the rest. */
#include "fields/describe.h"
#include "world/gate.h"
#include "world/marks.h"
#include "world/queue.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"

/* NULL if the type is not registered, or may not be looked up here. */
static const tw_store *store_to_get(tkw_world *world, const char *call, const tkw_type *type)
{
    tw_store *store;
    if (tw_find_store(world, call, type, &store) ||
        tw_check_read(world, call, type, store ? store->local : type->local))
        return NULL;
    return world->guards & TW_IN_STAGE && !tw_may_look_up(world, call, type, store) ? NULL : store;
}

static TW_NOINLINE void *get_pooled(const tw_column *column, uint32_t row)
{
    return tw_value_at(column, row, 0);
}

static TW_NOINLINE void *lend(const tkw_world *world, tw_column *column, uint32_t place)
{
    tw_lend_value(world, column, place);
    return tw_value_at(column, place % TW_PAGE_ROWS, column->store->size);
}

/* For a handle that is past the shared records. */
static TW_NOINLINE void *find_local_value(tkw_world *world, uint64_t handle, const tw_store *store)
{
    const tkw_entity entity = tw_entity_of(handle);
    return tw_check_read(world, "tkw_get", store->type, tw_is_local(entity))
               ? NULL
               : tw_value_to_write(world, entity, store);
}

/* It calls nothing that it must come back from, so more calls' cache misses overlap. */
TW_INLINE void *find_value(tkw_world *world, tkw_entity entity, const tw_store *store, bool writes)
{
    if (TW_UNLIKELY(entity.index >= world->records.count))
        return find_local_value(world, tkw_bits_of_(&entity), store);
    const tw_record record = world->records.at[entity.index];
    if (TW_UNLIKELY(record.generation != entity.generation)) return NULL;
    tw_column *column = tw_holding(store, record.place);
    const uint32_t row = record.place % TW_PAGE_ROWS;
    if (!column) return NULL;
    if (writes && TW_UNLIKELY(world->tracked) && !column->local)
        return lend(world, column, record.place);
    return TW_LIKELY(column->array) ? column->array + row * store->size : get_pooled(column, row);
}

static TW_NOINLINE void *get(const tkw_type *type, tkw_world *world, uint64_t handle, bool writes)
{
    const tw_store *store = tw_known_store(world, type);
    if (TW_UNLIKELY(!store || store->local || world->guards & TW_IN_STAGE))
        store = store_to_get(world, "tkw_get", type);
    return store ? find_value(world, tw_entity_of(handle), store, writes) : NULL;
}

TW_INLINE bool is_looked_up(const tkw_world *world, const tw_store *store)
{
    const tw_queue *queue = tw_innermost_queue;
    return queue && queue->world == world && tw_looks_up(queue, store);
}

static TW_NOINLINE void *get_past_gate(uint64_t key, tkw_world *world, uint64_t handle,
                                       const tkw_type *type, bool writes)
{
    tw_store *store;
    if (!tw_keyed_store(world, key, type, &store) || (store->local && tw_on_shared_side(world)) ||
        (world->guards & TW_IN_STAGE && !is_looked_up(world, store)))
        return get(type, world, handle, writes);
    if (!(world->guards & TW_IN_STAGE)) tw_open_gate(world, type, key, store);
    return find_value(world, tw_entity_of(handle), store, writes);
}

/* An open gate shows that the type may be got here, so the value was only not in a whole array. */
TW_INLINE void *get_keyed(uint64_t key, tkw_world *world, uint64_t handle, const tkw_type *type,
                          bool writes)
{
    const tkw_shortcut_ *shortcut = &world->front.shortcuts[tkw_shortcut_index_(type)];
    if (TW_UNLIKELY(!tw_is_open(tkw_gate_of_(&world->front, type), key) || shortcut->key != key ||
                    shortcut->store->local))
        return get_past_gate(key, world, handle, type, writes);
    return find_value(world, tw_entity_of(handle), shortcut->store, writes);
}

void *tkw_get_keyed_(uint64_t key, tkw_world *world, uint64_t handle, const tkw_type *type)
{
    return get_keyed(key, world, handle, type, true);
}

void *tkw_peek_keyed_(uint64_t key, tkw_world *world, uint64_t handle, const tkw_type *type)
{
    return get_keyed(key, world, handle, type, false);
}

void *tkw_get_value(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    return get(type, world, tkw_bits_of_(&entity), true);
}

const void *tkw_peek_value(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    return get(type, world, tkw_bits_of_(&entity), false);
}

static TW_NOINLINE bool has(const tkw_type *type, tkw_world *world, uint64_t handle)
{
    const tkw_entity entity = tw_entity_of(handle);
    tw_store *store = tw_known_store(world, type);
    if (TW_UNLIKELY(!store)) tw_find_store(world, "tkw_has", type, &store);
    if (store && store->sources) store = store->sources;
    const bool local = tw_is_local(entity) || (store ? store->local : type && type->local);
    return !tw_check_read(world, "tkw_has", type, local) && store && tw_has(world, entity, store);
}

bool tkw_has_type(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    return has(type, world, tkw_bits_of_(&entity));
}

bool tkw_has_type_(uint64_t key, tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    tw_store *store;
    if (TW_UNLIKELY(!tw_keyed_store(world, key, type, &store) || store->local || store->sources ||
                    entity.index >= world->records.count))
        return has(type, world, tkw_bits_of_(&entity));
    const tw_record record = world->records.at[entity.index];
    return record.generation == entity.generation && tw_holding(store, record.place);
}

/* One that is made outside a batch goes through the type's gate, and so is checked inside one as
 * tkw_get is. With no arrays, every get takes a call. */
tkw_lookup tkw_lookup_of_(uint64_t key, tkw_world *world, const tkw_type *type)
{
    static const tkw_arrays_ no_arrays;
    const bool in_stage = world->guards & TW_IN_STAGE;
    tw_store *keyed;
    const tw_store *store =
        tw_keyed_store(world, key, type, &keyed) && !keyed->local &&
                (!in_stage || tw_may_look_up(world, "tkw_lookup_of", type, keyed))
            ? keyed
            : store_to_get(world, "tkw_lookup_of", type);
    if (in_stage && store) return (tkw_lookup){{world, type, store, &store->arrays_to_get, 0, key}};
    if (key == TKW_NO_KEY_) return (tkw_lookup){{world, type, store, &no_arrays, 0, key}};
    return (tkw_lookup){{world, type, store, &tkw_gate_of_(&world->front, type)->arrays, key, key}};
}

/* A type that macros name too has their key. */
tkw_lookup tkw_lookup_of_type(tkw_world *world, const tkw_type *type)
{
    const size_t index = tkw_shortcut_index_(type);
    const uint64_t key = world->shortcut_types[index] == type && tw_known_store(world, type)
                             ? world->front.shortcuts[index].key
                             : 0;
    return tkw_lookup_of_(key ? key : TKW_NO_KEY_, world, type);
}

TW_INLINE void *look_up(const tkw_lookup *lookup, tkw_entity entity, bool writes)
{
    const tkw_type *type = lookup->private_.type;
    const tw_store *store = lookup->private_.store;
    tkw_world *world = lookup->private_.world;
    if (store && !store->local && store->size == type->size && !(world->guards & TW_IN_STAGE))
        return find_value(world, entity, store, writes);
    return type ? tkw_lookup_get_(lookup, entity, type, writes) : NULL;
}

void *tkw_lookup_get_value(const tkw_lookup *lookup, tkw_entity entity)
{
    return look_up(lookup, entity, true);
}

const void *tkw_lookup_peek_value(const tkw_lookup *lookup, tkw_entity entity)
{
    return look_up(lookup, entity, false);
}

static void fetch_record(const tkw_world *world, tkw_entity entity)
{
    TW_PREFETCH(&world->records.at[entity.index < world->records.count ? entity.index : 0]);
}

TW_INLINE size_t get_values(tkw_world *world, const char *call, const tkw_type *type,
                            const tkw_entity *entities, size_t count, unsigned char *values,
                            bool writes)
{
    enum { AHEAD = 24 };
    if (count && (!entities || !values)) {
        tw_fail(world, TKW_ERROR_ARGUMENT, "%s(%s): it needs an array of handles, and one to fill",
                call, tw_type_name(type));
        return 0;
    }
    const tw_store *store = store_to_get(world, call, type);
    if (!store) {
        for (size_t i = 0; i < count; i++)
            memcpy(values + i * sizeof(void *), &(void *){NULL}, sizeof(void *));
        return 0;
    }
    for (size_t i = 0; i < TW_MIN(count, AHEAD); i++)
        fetch_record(world, entities[i]);
    const tkw_arrays_ whole = store->arrays_to_get;
    const size_t size = store->size;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count) fetch_record(world, entities[i + AHEAD]);
        void *value;
        if (TW_UNLIKELY(!tkw_find_in_arrays_(&world->front, &whole, 0, tkw_bits_of_(&entities[i]),
                                             size, writes, &value)))
            value = find_value(world, entities[i], store, writes);
        TW_PREFETCH(value);
        found += value != NULL;
        memcpy(values + i * sizeof value, &value, sizeof value);
    }
    return found;
}

size_t tkw_get_values(tkw_world *world, const tkw_type *type, const tkw_entity *entities,
                      size_t count, void *values)
{
    return get_values(world, "tkw_get_many", type, entities, count, values, true);
}

size_t tkw_peek_values(tkw_world *world, const tkw_type *type, const tkw_entity *entities,
                       size_t count, void *values)
{
    return get_values(world, "tkw_peek_many", type, entities, count, values, false);
}
