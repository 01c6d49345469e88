#include "prefabs/pairs.h"

#include "pairs/pairs.h"
#include "state/migrate.h"
#include "world/report.h"
#include "world/store.h"

static bool copy_path(tkw_world *world, const char **path)
{
    return !*path || (*path = tw_string_copy(&world->allocator, *path)) != NULL;
}

static tkw_status copy_pair(tkw_world *world, const char *call, tw_prefab *prefab,
                            const tkw_pair_desc *desc)
{
    tw_store *store;
    const tkw_status status = tw_need_store(world, call, desc->relation, &store);
    if (status) return status;
    if (!store->pairs) return tw_fail_no_relation(world, call, desc->relation);
    if (desc->value && !store->size)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: the relation %s has no values; leave that NULL", call,
                       store->type->name);
    if (!TW_MAKE_ROOM(&world->allocator, prefab->pairs)) return tw_fail_memory(world, call, NULL);
    tw_prefab_pair *pair = &prefab->pairs.at[prefab->pairs.count++];
    *pair = (tw_prefab_pair){store, NULL, desc->source, desc->target, desc->entity, NULL};
    const bool has_source = copy_path(world, &pair->source);
    if (!copy_path(world, &pair->target) || !has_source) return tw_fail_memory(world, call, NULL);
    return desc->value ? tw_borrow_copy(world, call, store, desc->value, &pair->value) : TKW_OK;
}

static tkw_pair_desc describe(const tw_prefab_pair *pair)
{
    return (tkw_pair_desc){pair->store->type, pair->value, pair->source, pair->target,
                           pair->entity};
}

tkw_status tw_copy_prefab_pairs(tkw_world *world, const char *call, tw_prefab *prefab,
                                const tw_prefab *base, const tkw_pair_desc *own)
{
    tkw_status status = TKW_OK;
    for (uint32_t i = 0; base && i < base->pairs.count && !status; i++)
        status =
            copy_pair(world, call, prefab, &(tkw_pair_desc[]){describe(&base->pairs.at[i])}[0]);
    for (; own && own->relation && !status; own++)
        status = copy_pair(world, call, prefab, own);
    return status;
}

void tw_release_prefab_pairs(tkw_world *world, tw_prefab *prefab)
{
    for (uint32_t i = 0; i < prefab->pairs.count; i++) {
        const tw_prefab_pair *pair = &prefab->pairs.at[i];
        tw_discard_copy(world, pair->store, pair->value);
        tw_string_free(&world->allocator, (char *)(uintptr_t)pair->source);
        tw_string_free(&world->allocator, (char *)(uintptr_t)pair->target);
    }
    TW_RELEASE(&world->allocator, prefab->pairs);
}

tkw_status tw_give_pairs(tkw_world *world, const char *call, const tw_prefab *prefab,
                         tkw_entity instance)
{
    tkw_status status = TKW_OK;
    for (uint32_t i = 0; i < prefab->pairs.count && !status && tw_is_alive(world, instance); i++) {
        const tw_prefab_pair *pair = &prefab->pairs.at[i];
        const char *paths[2] = {pair->source ? pair->source : "", pair->target ? pair->target : ""};
        const tkw_entity source = tkw_at_path(world, instance, paths[0]),
                         target = tw_is_none(pair->entity) ? tkw_at_path(world, instance, paths[1])
                                                           : pair->entity;
        if (!source.index || !target.index)
            return tw_fail(world, TKW_ERROR_NAME,
                           "%s: prefab \"%s\" has a pair of %s at \"%.200s\", where there is no "
                           "entity; name a child by its prefab, or begin with / and a name",
                           call, prefab->name, pair->store->type->name, paths[source.index != 0]);
        status = tw_put_pair(pair->store->pairs, call, source, target, pair->value);
    }
    return status;
}

size_t tkw_prefab_pairs(const tkw_world *world, const char *prefab, tkw_pair_desc *pairs,
                        size_t most)
{
    tw_prefab *found = tw_find_prefab(world, prefab);
    if (!found) return 0;
    for (size_t i = 0; pairs && i < TW_MIN(most, found->pairs.count); i++) {
        atomic_store_explicit(&found->shown, true, memory_order_relaxed);
        pairs[i] = describe(&found->pairs.at[i]);
    }
    return found->pairs.count;
}

static tkw_status redefining(tkw_world *world, tw_store *store, const tkw_type *old)
{
    TW_FOR_ROSTER (const tw_prefab, prefab, world->prefabs->all)
        for (uint32_t i = 0; store->pairs && i < prefab->pairs.count; i++) {
            tw_prefab_pair *pair = &prefab->pairs.at[i];
            if (pair->store != store || !pair->value) continue;
            void *draft = tw_pool_take(&store->values, &world->allocator);
            const tkw_status status =
                draft ? tw_migrate(world, &world->allocator, store->type, draft,
                                   &(tkw_old_value){old, pair->value}, true, (tkw_entity){0, 0})
                      : tw_fail_memory(world, "tkw_register", store->type);
            if (status) return status;
            pair->draft = draft;
        }
    return TKW_OK;
}

static void redefined(tkw_world *world, tw_store *store, tw_store *gone, bool kept)
{
    TW_FOR_ROSTER (const tw_prefab, prefab, world->prefabs->all)
        for (uint32_t i = 0; store->pairs && i < prefab->pairs.count; i++) {
            tw_prefab_pair *pair = &prefab->pairs.at[i];
            if (!pair->draft) continue;
            tw_discard_copy(world, gone, kept ? pair->value : pair->draft);
            if (kept) pair->value = pair->draft;
            pair->draft = NULL;
        }
}

const tw_module tw_prefab_pair_module = {.redefining = redefining, .redefined = redefined};
