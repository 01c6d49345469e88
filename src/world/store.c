#include "world/store.h"

#include "base/hash.h"
#include "fields/describe.h"
#include "fields/own.h"
#include "world/gate.h"
#include "world/keeper.h"
#include "world/listen.h"
#include "world/marks.h"
#include "world/module.h"
#include "world/report.h"

static bool is_too_large(const tkw_type *type)
{
    return type->size > TW_MAX_VALUE;
}

/* Whether a load has taken the store's type from a file, and `type` is the program's own. */
static bool would_claim(const tw_store *store, const tkw_type *type)
{
    return store->definition->adopted && type != store->type &&
           strcmp(store->type->name, tw_type_name(type)) == 0;
}

/* Its values would otherwise stay behind, under the old name. */
static tkw_status refuse_late_renaming(tkw_world *world, const char *call, const tkw_type *type)
{
    for (const tkw_old_name *old = type->old_names; old && old->name; old++) {
        const tw_store *store = old->field ? NULL : tw_store_named(world, old->name);
        if (store && store->definition->adopted && tw_store_has_values(store))
            return tw_fail(world, TKW_ERROR_TYPE,
                           "%s: %s was loaded under its old name, %s; register it before loading",
                           call, tw_type_name(type), old->name);
    }
    return TKW_OK;
}

static tkw_status claim_adopted(tkw_world *world, const char *call, tw_store *store,
                                const tkw_type *type)
{
    tkw_status status = TKW_OK;
    TW_TRY_HOOK(status, world, claiming, world, call, store, type);
    return status;
}

static tkw_status find_by_name(tkw_world *world, const char *call, const tkw_type *type,
                               tw_store **store)
{
    *store = NULL;
    if (!type) return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the type is NULL", call);
    const char *name = tw_type_name(type);
    tw_store *found = tw_map_get(&world->names, tw_hash_name(name));
    if (!found) return refuse_late_renaming(world, call, type);
    if (would_claim(found, type)) {
        const tkw_status status = claim_adopted(world, call, found, type);
        if (!status) *store = found;
        return status;
    }
    if (is_too_large(type) && !found->size && strcmp(found->type->name, name) == 0)
        return *store = found, TKW_OK; /* see tw_need_resource_store */

    const char *difference = strcmp(found->type->name, name) != 0
                                 ? "names, whose hashes collide"
                                 : tw_type_difference(found->type, type);
    if (difference)
        return tw_fail(world, TKW_ERROR_TYPE,
                       "%s: two different types are named \"%s\" (they differ in %s); give one of "
                       "them another .name%s",
                       call, name, difference,
                       world->reloading ? ", or tkw_register the new one first" : "");
    *store = found;
    return TKW_OK;
}

tkw_status tw_find_store(tkw_world *world, const char *call, const tkw_type *type, tw_store **store)
{
    *store = tw_known_store(world, type);
    return *store ? TKW_OK : find_by_name(world, call, type, store);
}

static TW_NOINLINE tkw_status find_by_name_to_queue(tkw_world *world, const char *call,
                                                    const tkw_type *type, tw_store **store)
{
    const tw_store *found = type ? tw_store_named(world, tw_type_name(type)) : NULL;
    if (found && (is_too_large(type) || (world->guards & TW_IN_STAGE && would_claim(found, type))))
        return TKW_OK;
    return find_by_name(world, call, type, store);
}

tkw_status tw_find_store_to_queue(tkw_world *world, const char *call, const tkw_type *type,
                                  tw_store **store)
{
    *store = tw_known_store(world, type);
    return *store ? TKW_OK : find_by_name_to_queue(world, call, type, store);
}

/* What the macros will work out for a descriptor like `type` that lies at `address`. */
static uint64_t key_of(const tkw_type *address, const tkw_type *type)
{
    if (!type->c_name) return 0;
    char name[TKW_NAME_KEY_BYTES_] = {0};
    const size_t length = strlen(type->c_name);
    memcpy(name, type->c_name, TW_MIN(length, sizeof name));
    return tkw_key_(type, name, length) +
           ((uint64_t)(uintptr_t)address - (uintptr_t)type) * TKW_KEY_FACTOR_;
}

static void set_shortcut(tkw_world *world, size_t index, const tkw_type *type,
                         tkw_shortcut_ shortcut)
{
    world->shortcut_types[index] = type;
    world->front.shortcuts[index] = shortcut;
}

/* `type` is only an address, and `key` is zero if no macro names it. */
static void bind_address(tkw_world *world, const tkw_type *type, uint64_t key, tw_store *store)
{
    tw_map_put(&world->addresses, (uintptr_t)type)->pointer = store;
    tw_shut_gates(world);

    /* No macro names the world's own copy, so that gives way. Any other that loses its place is
     * moved next door if that is free, where only the inline calls do not look. */
    const size_t own = tkw_shortcut_index_(type), next = own ^ 1;
    const tkw_shortcut_ *shortcuts = world->front.shortcuts;
    if (world->shortcut_types[next] == type) set_shortcut(world, next, NULL, (tkw_shortcut_){0});
    if (world->shortcut_types[own] != type && shortcuts[own].key) {
        if (!key) return;
        if (!shortcuts[next].key)
            set_shortcut(world, next, world->shortcut_types[own], shortcuts[own]);
    }
    set_shortcut(world, own, type, (tkw_shortcut_){key, store});
    if (key) store->shortcut = (uint32_t)own;
}

void tw_bind_original(tkw_world *world, const tkw_type *original, const tkw_type *copy)
{
    tw_store *store = tw_known_store(world, copy);
    if (store && original != store->type && tw_map_reserve(&world->addresses, &world->allocator, 1))
        bind_address(world, original, key_of(original, copy), store);
}

void tw_store_define(tkw_world *world, tw_store *store, tw_definition *definition)
{
    tkw_type *type = definition->type;
    store->definition = definition;
    store->type = type;
    store->size = type->size;
    store->stable = type->stable;
    store->holds_entities = tw_holds_entities(type);
    store->owns = tw_type_owns(type);
    store->values = (tw_pool){
        .size = type->size, .align = type->align, .depot = &world->depot, .kind = TW_FOR_VALUES};
    store->arrays = store->values;
    store->arrays.size *= TW_PAGE_ROWS;
    store->always_lent =
        type->size && (type->stable || definition->has_items || definition->has_copy_hook);
    if (store->columns.count) tw_mark_everything(world);
    for (uint32_t page = 0; store->always_lent && page < store->columns.count; page++)
        if (store->columns.at[page] && !store->columns.at[page]->local)
            store->columns.at[page]->lent = TW_ALL_WORDS;
    tw_store_update_reactive(world, store);
}

static tw_store *create_store(tkw_world *world, const tkw_type *type)
{
    const tkw_allocator *allocator = &world->allocator;
    if (!TW_MAKE_ROOM(allocator, world->stores) ||
        !TW_RESERVE(allocator, world->ranked, (size_t)world->stores.count + 1) ||
        !tw_map_reserve(&world->names, allocator, 1))
        return NULL;
    tw_store *store = tw_alloc_zeroed(allocator, sizeof *store);
    if (!store) return NULL;
    tw_definition *definition = tw_definition_make(allocator, type);
    if (!definition) {
        tw_free(allocator, store, sizeof *store);
        return NULL;
    }

    tw_store_define(world, store, definition);
    store->index = world->stores.count;
    store->name_hash = tw_hash_name(store->type->name);
    store->local = type->local;
    store->key = type->size && !store->local ? store->name_hash : 0;
    TW_PUSH(world->stores, store);
    tw_map_put(&world->names, store->name_hash)->pointer = store;
    return store;
}

/* Injection goes by name alone, so the types that it asks for are named here. */
static tkw_status claim_injected(tkw_world *world, const char *call, const tkw_type *type)
{
    tkw_status status = TKW_OK;
    for (const tkw_field *field = type->fields; field && field->name && !status; field++) {
        const bool described = tw_is_injected(field) && field->type->size;
        tw_store *store = described ? tw_store_named(world, tw_type_name(field->type)) : NULL;
        if (store && would_claim(store, field->type))
            status = claim_adopted(world, call, store, field->type);
    }
    return status;
}

/* A store is known by no address until it is set up, so nothing can be written to it before. */
tkw_status tw_store_like(tkw_world *world, const char *call, const tkw_type *type, tw_store **store)
{
    tkw_status status = find_by_name(world, call, type, store);
    if (!status && (!*store || is_too_large(type))) status = tw_type_check(world, type);
    if (!status) status = claim_injected(world, call, type);
    if (status) return *store = NULL, status;
    if (!*store && tw_warn_of_unlisted_fields(world, type)) *store = create_store(world, type);
    if (!*store) return tw_fail_memory(world, call, type);
    if (!(*store)->is_set_up) TW_TRY_HOOK(status, world, store_added, world, *store);
    if (status) return status;
    if (!tw_map_reserve(&world->addresses, &world->allocator, 2))
        return tw_fail_memory(world, call, type);
    (*store)->is_set_up = true;
    bind_address(world, (*store)->type, 0, *store);
    return TKW_OK;
}

/* Goes by name even for a known address, which may by now hold another type made at run time. */
static tkw_status bind_store(tkw_world *world, const char *call, const tkw_type *type,
                             tw_store **store)
{
    const tkw_status status = tw_store_like(world, call, type, store);
    if (!status && *store)
        bind_address(world, type, type == (*store)->type ? 0 : key_of(type, type), *store);
    return status;
}

tw_store *tw_hidden_store(tkw_world *world, const char *call, const tkw_type *model,
                          const char *owner, const char *field)
{
    char *name = tw_join_names(&world->allocator, model->name, owner, field);
    if (!name) return tw_fail_memory(world, call, NULL), NULL;
    tkw_type type = *model;
    type.name = name;
    tw_store *store;
    const tkw_status status = tw_store_like(world, call, &type, &store);
    tw_string_free(&world->allocator, name);
    if (status) return NULL;
    if (store->size) store->key = 0;
    store->hidden = true;
    return store;
}

tw_store *tw_store_named(const tkw_world *world, const char *name)
{
    tw_store *store = name ? tw_map_get(&world->names, tw_hash_name(name)) : NULL;
    return store && strcmp(store->type->name, name) == 0 ? store : NULL;
}

tkw_status tw_need_store(tkw_world *world, const char *call, const tkw_type *type, tw_store **store)
{
    *store = tw_known_store(world, type);
    return *store ? TKW_OK : bind_store(world, call, type, store);
}

/* A new store must be local before the modules set it up. */
tkw_status tw_need_local_store(tkw_world *world, const char *call, const tkw_type *type)
{
    tw_store *store;
    tkw_status status = find_by_name(world, call, type, &store);
    if (!status && !store) status = tw_type_check(world, type);
    if (status) return status;
    if (!store && tw_warn_of_unlisted_fields(world, type)) store = create_store(world, type);
    if (!store) return tw_fail_memory(world, call, type);
    store->local = true;
    store->key = 0;
    tw_store_update_reactive(world, store);
    return bind_store(world, call, type, &store);
}

tkw_status tw_need_resource_store(tkw_world *world, const char *call, const tkw_type *type,
                                  tw_store **store)
{
    if (!is_too_large(type)) return tw_need_store(world, call, type, store);
    return tw_store_like(world, call, &(tkw_type){.name = type->name, .c_name = type->c_name},
                         store);
}

tkw_status tkw_register_type(tkw_world *world, const tkw_type *type)
{
    tw_store *store;
    tkw_status status = tkw_refuse_in_batch(world, "tkw_register");
    TW_TRY_HOOK(status, world, registering, world, type);
    return status ? status : bind_store(world, "tkw_register", type, &store);
}

void tw_forget_addresses(tkw_world *world)
{
    tw_map *addresses = &world->addresses;
    for (uint32_t at = 0; at <= addresses->mask; at++) {
        const tw_slot slot = addresses->slots[at];
        const tw_store *store = slot.pointer;
        if (!slot.key || slot.key == (uintptr_t)store->type || store->hidden ||
            store == world->disabled)
            continue;
        tw_map_erase(addresses, slot.key);
        at--; /* another may have taken its place */
    }
    tw_shut_gates(world);
    memset(world->front.shortcuts, 0, sizeof world->front.shortcuts);
    memset(world->shortcut_types, 0, sizeof world->shortcut_types);
}

tkw_status tkw_forget_descriptors(tkw_world *world)
{
    const tkw_status status = tkw_refuse_in_batch(world, "tkw_forget_descriptors");
    if (!status) tw_forget_addresses(world);
    return status;
}

const tkw_type *tkw_type_find(const tkw_world *world, const char *name)
{
    const tw_store *store = tw_store_named(world, name);
    return store ? store->type : NULL;
}

void tw_store_update_reactive(tkw_world *world, tw_store *store)
{
    world->teardown_stores -= store->tears_down;
    world->hearing_stores -= store->hears_changes;
    store->managed = store->type->init || store->type->dispose || store->owns || store->keeper;
    const bool checked = store->holds_entities && !store->local && world->locals.records.count;
    store->reactive = store->managed || checked || store->watchers.count || store->listeners.count;
    store->tears_down = store->managed || store->watchers.count || store->going_listeners;
    store->hears_changes = store->change_listeners || (store->keeper && store->keeper->placed);
    world->teardown_stores += store->tears_down;
    world->hearing_stores += store->hears_changes;
    tw_store_slow_down(store);
}

bool tw_store_has_values(const tw_store *store)
{
    return store->outside_columns ||
           tw_next_set(store->pages.at, store->pages.count, 0) != TW_NO_BIT;
}

void tw_store_slow_down(const tw_store *store)
{
    for (uint32_t page = 0; page < store->columns.count; page++)
        if (store->columns.at[page]) store->columns.at[page]->quick = NULL;
}

void tw_stores_release(tkw_world *world)
{
    const tkw_allocator *allocator = &world->allocator;
    for (uint32_t i = 0; i < world->stores.count; i++) {
        tw_store *store = world->stores.at[i];
        tw_free(allocator, store->whole.at, store->whole.room * sizeof *store->whole.at);
        TW_RELEASE(allocator, store->columns);
        TW_RELEASE(allocator, store->pages);
        tw_roster_release(&store->watchers.roster, allocator);
        tw_roster_release(&store->listeners.roster, allocator);
        tw_pool_release(&store->values, allocator);
        tw_pool_release(&store->arrays, allocator);
        tw_definition_drop(store->definition);
        tw_free(allocator, store, sizeof *store);
    }
    TW_RELEASE(allocator, world->stores);
    tw_map_release(&world->names, allocator);
    tw_map_release(&world->addresses, allocator);
}

tkw_status tw_borrow_copy(tkw_world *world, const char *call, tw_store *store, const void *from,
                          void **copy)
{
    *copy = tw_pool_take(&store->values, &world->allocator);
    if (!*copy) return tw_fail_memory(world, call, store->type);
    const tkw_status status = tw_own_copy(&world->stage_allocator, store->type, *copy, from);
    if (!status) return TKW_OK;
    tw_pool_give(&store->values, *copy);
    *copy = NULL;
    if (status == TKW_ERROR_MEMORY) return tw_fail_memory(world, call, store->type);
    return tw_fail(world, status, "%s(%s): its copy hook failed; nothing was changed", call,
                   store->type->name);
}

void tw_discard_copy(tkw_world *world, tw_store *store, void *copy)
{
    if (!copy) return;
    if (store->owns) tw_own_drop(&world->stage_allocator, store->type, copy);
    tw_pool_give(&store->values, copy);
}
