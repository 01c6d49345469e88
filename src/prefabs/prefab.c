#include "prefabs/prefab.h"

#include "base/hash.h"
#include "fields/describe.h"
#include "fields/own.h"
#include "prefabs/lifetime.h"
#include "prefabs/pairs.h"
#include "relations/path.h"
#include "services/service.h"
#include "world/change.h"
#include "world/entity.h"
#include "world/hook.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"

static const char prefab_add[] = "tkw_prefab_add";

tw_prefab *tw_find_prefab(const tkw_world *world, const char *name)
{
    const tw_prefab_name *found =
        name ? tw_map_get(&world->prefabs->names, tw_hash_name(name)) : NULL;
    return found && strcmp(found->text, name) == 0 ? found->current : NULL;
}

static tkw_status fail_unknown(tkw_world *world, const char *call, const char *name)
{
    return tw_fail(world, TKW_ERROR_NAME,
                   "%s: there is no prefab \"%s\"; add it with tkw_prefab_add, or load its scene",
                   call, name ? name : "");
}

static tkw_status find_other(tkw_world *world, const tw_prefab *prefab, const char *name,
                             tw_prefab **other)
{
    *other = tw_find_prefab(world, name);
    if (strcmp(name, prefab->name) == 0)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: prefab \"%s\" names itself, which is a cycle; name another", prefab_add,
                       name);
    return *other ? TKW_OK : fail_unknown(world, prefab_add, name);
}

/* A descriptor's own array of values, followed by any more. */
typedef struct value_list {
    const tkw_value *own, *more;
    size_t more_count;
} value_list;

static value_list values_of(const tkw_prefab_desc *desc)
{
    value_list list = {desc->values, desc->more_values, 0};
    while (list.more && list.more[list.more_count].type)
        list.more_count++;
    return list;
}

static const tkw_value *value_at(const value_list *list, size_t i)
{
    return i < TKW_MAX_TYPES ? &list->own[i] : &list->more[i - TKW_MAX_TYPES];
}

static bool is_listed_before(const tkw_world *world, const value_list *list, size_t end,
                             const tw_store *store)
{
    for (size_t i = 0; i < end; i++)
        if (value_at(list, i)->type && tw_known_store(world, value_at(list, i)->type) == store)
            return true;
    return false;
}

/* Lays values over a list of supplies, which has room for them. With `copies`, it takes its own. */
static tkw_status override(tkw_world *world, const char *call, const value_list *list,
                           tw_supply *supplies, uint32_t *count, bool copies)
{
    for (size_t i = 0; i < TKW_MAX_TYPES + list->more_count; i++) {
        const tkw_value *value = value_at(list, i);
        if (!value->type && !value->value) continue;
        tw_supply supply = {.values = value->value};
        tkw_status status = tw_need_store(world, call, value->type, &supply.store);
        if (!status && supply.store->pairs) status = tw_fail_relation(world, call, value->type);
        if (status) return status;
        uint32_t at = 0;
        while (at < *count && supplies[at].store != supply.store)
            at++;

        if (at < *count && is_listed_before(world, list, i, supply.store))
            return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: %s is in .values twice; list it once",
                           call, supply.store->type->name);
        if (supply.values && !supply.store->size)
            return tw_fail(world, TKW_ERROR_ARGUMENT,
                           "%s: %s is a tag, which has no value; leave that NULL", call,
                           supply.store->type->name);
        if (copies && supply.values &&
            (status = tw_borrow_copy(world, call, supply.store, supply.values, &supply.copy)))
            return status;
        if (supply.copy) supply.values = supply.copy;
        supplies[at] = supply;
        *count += at == *count;
    }
    return TKW_OK;
}

static bool is_left_out(const tkw_types *without, const tw_store *store)
{
    for (int i = 0; i < tw_types_length(without); i++)
        if (strcmp(tw_type_name(without->items[i]), store->type->name) == 0) return true;
    return false;
}

static tkw_status adopt_child(tkw_world *world, tw_prefab *prefab, tw_prefab *child)
{
    if (!TW_MAKE_ROOM(&world->allocator, prefab->children))
        return tw_fail_memory(world, prefab_add, NULL);
    TW_PUSH(prefab->children, child);
    tw_hold_prefab(child);
    prefab->levels = TW_MAX(prefab->levels, child->levels + 1);
    prefab->entities += child->entities;
    return TKW_OK;
}

static tkw_status adopt_named(tkw_world *world, tw_prefab *prefab, const char *name)
{
    tw_prefab *child;
    const tkw_status status = find_other(world, prefab, name, &child);
    return status || !child ? status : adopt_child(world, prefab, child);
}

static tkw_status adopt_children(tkw_world *world, tw_prefab *prefab, const tw_prefab *base,
                                 const tkw_prefab_desc *desc)
{
    tkw_status status = TKW_OK;
    for (uint32_t i = 0; base && i < base->children.count && !status; i++)
        status = adopt_child(world, prefab, base->children.at[i]);
    for (int i = 0; i < TKW_MAX_CHILDREN && !status; i++)
        if (desc->children[i]) status = adopt_named(world, prefab, desc->children[i]);
    for (const char *const *name = desc->more_children; name && *name && !status; name++)
        status = adopt_named(world, prefab, *name);
    return status;
}

/* The prefab that owns one of another's values, or NULL if that has no value. */
static tw_prefab *owner_of_value(tw_prefab *prefab, uint32_t index)
{
    if (prefab->supplies.at[index].copy) return prefab;
    return index < prefab->lenders.count ? prefab->lenders.at[index] : NULL;
}

static void inherit(tw_prefab *prefab, tw_prefab *base, const tkw_prefab_desc *desc)
{
    for (uint32_t i = 0; i < base->supplies.count; i++) {
        const tw_supply *supply = &base->supplies.at[i];
        if (is_left_out(&desc->without, supply->store)) continue;
        TW_PUSH(prefab->supplies, ((tw_supply){.store = supply->store, .values = supply->values}));
        TW_PUSH(prefab->lenders, tw_borrow_from(owner_of_value(base, i)));
    }
    if (desc->actions || !base->actions) return;
    prefab->actions = base->actions;
    prefab->script_lender = tw_borrow_from(base->script_lender ? base->script_lender : base);
}

static void end_overridden_loans(tkw_world *world, tw_prefab *prefab)
{
    for (uint32_t i = 0; i < prefab->lenders.count; i++)
        if (prefab->supplies.at[i].copy || !prefab->supplies.at[i].values)
            tw_end_loan(world, &prefab->lenders.at[i]);
}

static tkw_status flatten(tkw_world *world, tw_prefab *prefab, const tkw_prefab_desc *desc,
                          bool copies)
{
    tw_prefab *base = NULL;
    tkw_status status = desc->inherits ? find_other(world, prefab, desc->inherits, &base) : TKW_OK;
    if (status) return status;
    const value_list values = values_of(desc);
    const size_t inherited = base ? base->supplies.count : 0;
    if (!TW_RESERVE(&world->allocator, prefab->supplies,
                    inherited + TKW_MAX_TYPES + values.more_count) ||
        !TW_RESERVE(&world->allocator, prefab->lenders, inherited))
        return tw_fail_memory(world, prefab_add, NULL);

    prefab->actions = desc->actions;
    if (base) inherit(prefab, base, desc);
    status = adopt_children(world, prefab, base, desc);
    if (!status) status = tw_copy_prefab_pairs(world, prefab_add, prefab, base, desc->pairs);
    if (copies && desc->actions)
        TW_TRY_HOOK(status, world, prefab_added, world, prefab_add, prefab);
    if (!status)
        status = override(world, prefab_add, &values, prefab->supplies.at, &prefab->supplies.count,
                          copies);
    end_overridden_loans(world, prefab);
    if (status ||
        (prefab->supplies.count <= TKW_MAX_PREFAB_COMPONENTS &&
         prefab->levels <= TKW_MAX_PREFAB_LEVELS && prefab->entities <= TKW_MAX_PREFAB_ENTITIES))
        return status;
    return tw_fail(
        world, TKW_ERROR_LIMIT,
        "%s: prefab \"%s\" has more than 1024 components, 64 levels or a million entities; "
        "split it",
        prefab_add, prefab->name);
}

tkw_status tkw_prefab_add(tkw_world *world, const tkw_prefab_desc *desc)
{
    tkw_status status = tkw_refuse_in_batch(world, prefab_add);
    if (status) return status;
    if (!desc || !desc->name || !*desc->name)
        return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: a prefab needs a .name", prefab_add);
    const tw_prefab_name *name = tw_map_get(&world->prefabs->names, tw_hash_name(desc->name));
    if (name && (strcmp(name->text, desc->name) != 0 ||
                 (name->current && !desc->replace && !world->reloading)))
        return tw_fail(world, TKW_ERROR_NAME,
                       "%s: there is already a prefab \"%s\"; choose another name, or set .replace",
                       prefab_add, desc->name);

    tw_prefab *prefab = tw_prefab_create(world, desc->name);
    if (!prefab) return tw_fail_memory(world, prefab_add, NULL);
    status = flatten(world, prefab, desc, true);
    if (!status && desc->role && *desc->role &&
        !(prefab->role = tw_role_tag(world, prefab_add, desc->role)))
        status = TKW_ERROR_MEMORY;
    (status ? tw_drop_prefab : tw_publish_prefab)(world, prefab);
    return status;
}

/* An earlier child's hook may have destroyed the parent. */
static tkw_status attach_to_parent(tkw_world *world, tkw_entity child, size_t index, void *parents)
{
    const tkw_entity parent = ((const tkw_entity *)parents)[index];
    if (tw_is_alive(world, parent)) return tkw_attach(world, child, parent);
    tw_destroy(world, child);
    return TKW_OK;
}

static size_t keep_living(const tkw_world *world, tkw_entity *entities, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (tw_is_alive(world, entities[i])) entities[kept++] = entities[i];
    return kept;
}

static tkw_status instantiate(tkw_world *world, const tw_prefab *prefab, const tkw_value *values,
                              tw_bulk bulk);

/* Gives entities their actions, their children and their pairs. */
static tkw_status complete(tkw_world *world, const tw_prefab *prefab, const char *call,
                           tkw_entity *parents, size_t count)
{
    tkw_status status = TKW_OK;
    if (prefab->actions)
        TW_TRY_HOOK(status, world, instantiated, world, call, prefab, parents, count);
    for (uint32_t i = 0; i < prefab->children.count && !status; i++) {
        tw_prefab *child = prefab->children.at[i];
        count = keep_living(world, parents, count);
        if (!child->role && !(child->role = tw_role_tag(world, call, child->name))) {
            status = TKW_ERROR_MEMORY;
            break;
        }
        status = instantiate(world, child, NULL,
                             (tw_bulk){.call = call,
                                       .count = count,
                                       .local = count && tw_is_local(parents[0]),
                                       .begin = attach_to_parent,
                                       .data = parents});
    }
    for (size_t i = 0; prefab->pairs.count && !status && i < count; i++)
        status = tw_give_pairs(world, call, prefab, parents[i]);
    for (size_t i = 0; status && i < count; i++)
        if (tw_is_alive(world, parents[i])) tw_destroy(world, parents[i]);
    return status;
}

static tkw_status instantiate(tkw_world *world, const tw_prefab *prefab, const tkw_value *values,
                              tw_bulk bulk)
{
    const size_t parent_count =
        prefab->children.count || prefab->actions || prefab->pairs.count ? bulk.count : 0;
    const size_t supplies_size = (prefab->supplies.count + TKW_MAX_TYPES) * sizeof(tw_supply);
    const size_t size = supplies_size + parent_count * sizeof(tkw_entity);
    unsigned char *block = tw_block_take(world, size);
    if (!block) return tw_fail_memory(world, bulk.call, NULL);
    tkw_entity *results = bulk.entities, *parents = (void *)(block + supplies_size);
    bulk.supplies = memcpy(block, prefab->supplies.at, prefab->supplies.count * sizeof(tw_supply));
    bulk.supply_count = prefab->supplies.count;
    bulk.homeward = true;
    if (bulk.begin) bulk.supplies[bulk.supply_count++] = (tw_supply){.store = prefab->role};
    if (parent_count) bulk.entities = parents;

    tkw_status status = values ? override(world, bulk.call, &(value_list){.own = values},
                                          bulk.supplies, &bulk.supply_count, false)
                               : TKW_OK;
    tw_put_hooks_last(bulk.supplies, bulk.supply_count);
    if (!status) status = tw_spawn_bulk(world, &bulk);
    if (!status && parent_count) {
        if (results) memcpy(results, parents, parent_count * sizeof *parents);
        status = complete(world, prefab, bulk.call, parents, parent_count);
    }
    tw_block_give(world, block, size);
    return status;
}

/* A hook may replace the prefab, or revert it. */
static tkw_status instantiate_held(tkw_world *world, tw_prefab *prefab, const tkw_value *values,
                                   const tw_bulk *bulk)
{
    tw_hold_prefab(prefab);
    const tkw_status status = instantiate(world, prefab, values, *bulk);
    tw_drop_prefab(world, prefab);
    return status;
}

static tkw_status instantiate_named(tkw_world *world, const char *name, const tkw_value *values,
                                    tw_bulk bulk)
{
    const bool queues = world->guards & TW_IN_STAGE;
    tkw_status status = queues ? TKW_OK : tkw_refuse_in_batch(world, bulk.call);
    if (!status) status = tw_check_read(world, bulk.call, NULL, bulk.local);
    if (status) return status;
    tw_prefab *prefab = tw_find_prefab(world, name);
    if (!prefab) return fail_unknown(world, bulk.call, name);
    if (bulk.count >= (TW_FREE / 4 - TW_MIN(world->alive, TW_FREE / 4 - 1)) / prefab->entities)
        return tw_fail(world, TKW_ERROR_LIMIT, "%s: %zu of prefab \"%s\" are too many entities",
                       bulk.call, bulk.count, name);
    if (!queues) return instantiate_held(world, prefab, values, &bulk);
    tkw_instance_desc desc = {.prefab = name, .count = bulk.count, .entities = bulk.entities};
    if (values) memcpy(desc.values, values, sizeof desc.values);
    return tw_queue_make(world, bulk.call, tkw_instantiate_many, &desc);
}

tkw_entity tkw_instantiate(tkw_world *world, const char *prefab)
{
    tkw_entity entity;
    const tw_bulk bulk = {.call = "tkw_instantiate", .count = 1, .entities = &entity};
    return instantiate_named(world, prefab, NULL, bulk) ? (tkw_entity){0, 0} : entity;
}

tkw_status tkw_instantiate_many(tkw_world *world, const tkw_instance_desc *desc)
{
    static const char call[] = "tkw_instantiate_many";
    if (!desc) return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the descriptor is NULL", call);
    return instantiate_named(
        world, desc->prefab, desc->values,
        (tw_bulk){
            .call = call, .count = desc->count, .entities = desc->entities, .local = desc->local});
}

/* What nothing hears of goes first and what is managed last, so that callbacks see the most. */
static tkw_status put_supplies(tkw_world *world, tkw_entity entity, const tw_bulk *bulk)
{
    tkw_status status = TKW_OK;
    for (int turn = 0; turn < 3; turn++)
        for (uint32_t i = 0; i < bulk->supply_count && !status; i++) {
            tw_supply *supply = &bulk->supplies[i];
            const tw_store *store = supply->store;
            if (!store || (store->managed ? 2 : tw_has_shared_hearers(store)) > turn) continue;
            supply->store = NULL;
            if (tw_is_alive(world, entity))
                status = tw_put(world, entity, store->type, supply->values);
        }
    return status;
}

tkw_status tkw_prefab_apply(tkw_world *world, tkw_entity entity, const tkw_prefab_desc *desc)
{
    static const char call[] = "tkw_prefab_apply";
    if (!desc) return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the description is NULL", call);
    const tkw_status refusal = tw_check_change(world, call, entity);
    if (refusal) return refusal;
    tw_prefab prefab = {.name = "", .levels = 1, .entities = 1};
    tkw_status status = flatten(world, &prefab, desc, false);
    const tw_bulk bulk = {.supplies = prefab.supplies.at,
                          .supply_count = prefab.supplies.count,
                          .name = tkw_name(world, entity),
                          .local = tw_is_local(entity)};
    tw_put_hooks_last(bulk.supplies, bulk.supply_count);
    if (!status) status = tw_order_supplies(world, &bulk);
    if (!status) status = put_supplies(world, entity, &bulk);
    if (!status) status = complete(world, &prefab, "tkw_instantiate", &entity, 1);
    tw_let_go_of_others(world, &prefab);
    tw_release_prefab_pairs(world, &prefab);
    TW_RELEASE(&world->allocator, prefab.supplies);
    TW_RELEASE(&world->allocator, prefab.lenders);
    TW_RELEASE(&world->allocator, prefab.children);
    return status;
}
