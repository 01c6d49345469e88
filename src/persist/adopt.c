#include "persist/adopt.h"

#include "base/hash.h"
#include "fields/own.h"
#include "persist/drafts.h"
#include "state/image.h"
#include "state/migrate.h"
#include "world/column.h"
#include "world/module.h"
#include "world/report.h"
#include "world/store.h"

/* The migration of one store's columns. */
typedef struct claim {
    tkw_world *world;
    tw_store *store;
    tw_store fresh; /* in no world; it has the new type, and the drafts' pool */
    tw_drafts drafts;
} claim;

static bool lies_alike(const tkw_type *adopted, const tkw_type *type)
{
    return tw_same_layout(adopted, type) && (!type->size || adopted->align == type->align) &&
           tw_relation_traits(adopted) == tw_relation_traits(type) &&
           (!type->relation || tw_has_copy_hook(adopted) == tw_has_copy_hook(type));
}

/* Gives the store another definition, with the pools that `pools` has. */
static void define_with_pools(tkw_world *world, tw_store *store, tw_definition *definition,
                              const tw_store *pools)
{
    tw_store_define(world, store, definition);
    store->values = pools->values;
    store->arrays = pools->arrays;
}

static void claim_in_place(claim *work)
{
    const tw_store old = *work->store;
    define_with_pools(work->world, work->store, work->fresh.definition, &old);
    tw_drafts_use(&work->drafts, old.type, true);
    if (!old.outside_columns) return;
    TW_FOR_ROSTER (tw_part, part, work->world->state->parts) {
        if (part->type != old.type) continue;
        part->type = work->store->type;
        if (part->spare) part->spare->type = part->type;
    }
}

/* Afterwards .fresh has whichever pools are not in use. */
static tkw_status claim_by_moving(claim *work)
{
    tkw_world *world = work->world;
    tw_store *store = work->store, gone = *store;
    define_with_pools(world, store, work->fresh.definition, &work->fresh);
    tkw_status status = TKW_OK;
    TW_TRY_HOOK(status, world, redefining, world, store, gone.type);
    if (status) {
        work->fresh = *store;
        define_with_pools(world, store, gone.definition, &gone);
    } else {
        tw_drafts_use(&work->drafts, gone.type, false);
        work->fresh = gone;
    }
    TW_CALL_HOOK(world, redefined, world, store, &work->fresh, !status);
    return status;
}

static tkw_status migrate_columns(claim *work, const char *call)
{
    const tkw_type *type = work->fresh.type;
    const bool in_place = lies_alike(work->store->type, type);
    if ((!in_place || type->stable) && !tw_drafts_need_cells(&work->drafts))
        return tw_fail_memory(work->world, call, type);
    tkw_status status = tw_drafts_make(&work->drafts, call, type, &work->fresh.values);
    if (!status && in_place) claim_in_place(work);
    if (!status && !in_place) status = claim_by_moving(work);
    if (status) tw_drafts_drop(&work->drafts, type);
    return status;
}

/* Snapshots and callers may still hold the old definition, so it is kept. */
static tkw_status replace_adopted(tkw_world *world, const char *call, tw_store *store,
                                  const tkw_type *type)
{
    tw_definition *old = store->definition, *definition = NULL;
    if (!TW_MAKE_ROOM(&world->allocator, world->state->retired) ||
        !tw_map_reserve(&world->addresses, &world->allocator, 1) ||
        !(definition = tw_definition_make(&world->allocator, type)))
        return tw_fail_memory(world, call, type);
    claim work = {.world = world, .store = store, .drafts = {.world = world, .store = store}};
    tw_store_define(world, &work.fresh, definition);
    world->teardown_stores -= work.fresh.tears_down; /* it is not one of the world's */

    const tkw_status status = migrate_columns(&work, call);
    tw_pool_release(&work.fresh.values, &world->allocator);
    tw_pool_release(&work.fresh.arrays, &world->allocator);
    if (status) return tw_definition_drop(definition), status;
    TW_PUSH(world->state->retired, old);
    tw_map_put(&world->addresses, (uintptr_t)store->type)->pointer = store;
    store->local |= type->local;
    if (!old->type->size != !store->size || store->local)
        store->key = store->size && !store->local ? store->name_hash : 0;
    world->front.changes++;
    return TKW_OK;
}

static bool has_injected_field(const tkw_type *type)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (tw_is_injected(field)) return true;
    return false;
}

bool tw_claim_needs_reload(const tw_store *store, const tkw_type *type)
{
    if (!store->definition->adopted || !tw_store_has_values(store) ||
        !tw_type_is_sound(type, &(tkw_error){0}))
        return false;
    if (lies_alike(store->type, type)) return store->outside_columns && tw_has_copy_hook(type);
    return store->outside_columns || has_injected_field(type);
}

static bool has_columns(const tw_store *store)
{
    for (uint32_t page = 0; page < store->columns.count; page++)
        if (store->columns.at[page]) return true;
    return store->outside_columns;
}

/* Returns what to do instead, or NULL if the store can be claimed now. A hook runs in the middle of
 * a change, which may be holding the old values. */
static const char *claim_fault(const tkw_world *world, const tw_store *store, const tkw_type *type)
{
    if ((!store->size != !type->size || type->local > store->local) && has_columns(store))
        return "register it before loading";
    const bool busy = world->guards & (TW_IN_STAGE | TW_FROZEN) ||
                      (world->hook_depth && !lies_alike(store->type, type) && has_columns(store));
    return busy || tw_claim_needs_reload(store, type) ? "call tkw_register for it between steps"
                                                      : NULL;
}

tkw_status tw_claim(tkw_world *world, const char *call, tw_store *store, const tkw_type *type)
{
    const tkw_status status = tw_type_check(world, type);
    if (status) return status;
    if (world->guards & (TW_IN_STAGE | TW_FROZEN) && lies_alike(store->type, type)) return TKW_OK;
    const char *remedy = claim_fault(world, store, type);
    if (remedy)
        return tw_fail(world, TKW_ERROR_TYPE,
                       "%s: %s is not as the save described it, and cannot be migrated here; %s",
                       call, store->type->name, remedy);
    return tw_warn_of_unlisted_fields(world, type) ? replace_adopted(world, call, store, type)
                                                   : tw_fail_memory(world, call, type);
}

bool tw_list_injected_types(const tkw_world *world, tw_map *names)
{
    for (uint32_t i = 0; i < world->stores.count; i++)
        for (const tkw_field *field = world->stores.at[i]->type->fields; field && field->name;
             field++) {
            if (!tw_is_injected(field) || field->size == sizeof(tkw_ref)) continue;
            if (!tw_map_reserve(names, &world->allocator, 1)) return false;
            tw_map_put(names, tw_hash_name(field->type->name));
        }
    return true;
}

/* The library follows links and nodes in place, and a file may say anything of where they lie. */
static bool has_misplaced_field(const tkw_type *type)
{
    for (const tkw_field *field = type->fields; field && field->name; field++) {
        const size_t align = tw_is_injected(field) ? _Alignof(tkw_ref) : _Alignof(tkw_entity);
        if (field->meaning >= TKW_MEANS_LINK_CLEAR && (field->offset | type->align) % align)
            return true;
    }
    return false;
}

/* Converting one file's values to another file's description could lose fields. */
static tkw_status adopt_again(tkw_world *world, const tkw_type *type, tw_store *store)
{
    if (!store->definition->adopted || lies_alike(store->type, type)) return TKW_OK;
    if (has_columns(store) || has_misplaced_field(type))
        return tw_fail(world, TKW_ERROR_TYPE,
                       "the save describes %.200s otherwise than the one that it was adopted "
                       "from; register it before loading",
                       type->name);
    const tkw_status status = replace_adopted(world, "loading", store, type);
    store->definition->adopted = true;
    return status;
}

tkw_status tw_adopt(tkw_world *world, const tkw_type *type, const tw_map *injected,
                    tw_store **store)
{
    if (*store) return adopt_again(world, type, *store);
    if ((tw_after_prefix(type->name, "tkw.") && strchr(type->name, '/')) ||
        has_misplaced_field(type) || tw_map_find(injected, tw_hash_name(type->name)))
        return TKW_OK;
    const tkw_status status = tw_store_like(world, "loading", type, store);
    tw_store *made = tw_store_named(world, type->name);
    if (made) made->definition->adopted = true;
    return status;
}
