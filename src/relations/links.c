#include "relations/links.h"

#include "fields/describe.h"
#include "relations/walk.h"
#include "services/service.h"
#include "world/filter.h"
#include "world/hook.h"
#include "world/report.h"
#include "world/store.h"

static bool is_link(const tkw_field *field)
{
    return field->meaning >= TKW_MEANS_LINK_CLEAR && field->meaning <= TKW_MEANS_LINK_DESTROY;
}

/* A link's field, which this clears if its target is dead or dying. */
static tkw_entity *live_target(const tkw_world *world, const tw_relation *relation, void *value)
{
    tkw_entity *target = (void *)((unsigned char *)value + relation->field->offset);
    if (!tw_is_alive(world, *target) || tw_in_teardown(world, *target, NULL))
        *target = (tkw_entity){0, 0};
    return target;
}

static tkw_status prepare_fields(tkw_world *world, const tw_store *store, tkw_entity entity,
                                 void *value)
{
    const tkw_status status = tw_inject_refs(world, store, entity, value);
    if (status) return status;
    for (const tw_relation *relation = store->keeper_data; relation;
         relation = relation->next_of_holder) {
        if (relation->fate == TKW_MEANS_NODE) {
            memset((unsigned char *)value + relation->offset, 0, sizeof(tkw_node));
            continue;
        }
        const tkw_entity target = *live_target(world, relation, value);
        if (target.index && tw_check_link(world, "tkw_set", relation, entity, target))
            return TKW_ERROR_ACCESS;
        if (target.index && !tw_reserve_link(world, relation, entity, target))
            return tw_fail_memory(world, "tkw_set", store->type);
    }
    return TKW_OK;
}

static void follow_links(tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    for (tw_relation *relation = store->keeper_data; relation;
         relation = relation->next_of_holder) {
        if (relation->fate == TKW_MEANS_NODE) continue;
        tkw_entity *target = live_target(world, relation, value);
        if (tw_same(tw_owner_in(world, relation, entity), *target)) continue;
        tw_unlink(world, relation, entity);
        if (target->index && tw_check_link(world, "tkw_touch", relation, entity, *target))
            *target = (tkw_entity){0, 0};
        if (!target->index || tw_link(world, relation, entity, *target, (tkw_entity){0, 0}))
            continue;
        *target = (tkw_entity){0, 0};
        tw_fail_step(world, TKW_ERROR_MEMORY, "out of memory, so the link %s.%s was cleared",
                     store->type->name, relation->field->name);
    }
}

static void drop_links(tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    (void)value;
    for (tw_relation *relation = store->keeper_data; relation; relation = relation->next_of_holder)
        tw_unlink(world, relation, entity);
}

/* A link whose target stays the same keeps its place among the referrers. */
static void leave_lists(tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    (void)value;
    for (tw_relation *relation = store->keeper_data; relation; relation = relation->next_of_holder)
        if (relation->fate == TKW_MEANS_NODE) tw_unlink(world, relation, entity);
}

static const tw_keeper link_keeper = {
    .prepare = prepare_fields, .placed = follow_links, .gone = drop_links, .replaced = leave_lists};
static const tw_keeper plain_keeper = {.prepare = prepare_fields, .gone = drop_links};

static const tw_keeper *keeper_for(const tkw_type *type)
{
    const tw_keeper *keeper = NULL;
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (field->meaning >= TKW_MEANS_LINK_CLEAR)
            keeper = is_link(field) || keeper == &link_keeper ? &link_keeper : &plain_keeper;
    return keeper;
}

static bool has_relation(const tkw_field *field)
{
    return is_link(field) || field->meaning == TKW_MEANS_NODE;
}

static tkw_status set_up_store(tkw_world *world, tw_store *store)
{
    const tw_keeper *keeper = keeper_for(store->type);
    tw_relation *first = NULL;
    for (const tkw_field *field = store->type->fields; field && field->name; field++) {
        if (!has_relation(field)) continue;
        if (store->local && store->type->saved)
            return tw_fail(world, TKW_ERROR_TYPE,
                           "tkw_register: %s is local and has the link or node %s, which may lead "
                           "to a local entity, so it cannot be .saved; drop one of them",
                           store->type->name, field->name);
        tw_relation *relation = tw_need_relation(world, "tkw_register", store->type->name,
                                                 field->meaning, store, field);
        if (!relation) return TKW_ERROR_MEMORY;
        relation->next_of_holder = first;
        first = relation;
    }
    if (!keeper) return TKW_OK;
    store->keeper = keeper;
    store->keeper_data = first;
    tw_store_update_reactive(world, store);
    return TKW_OK;
}

tkw_status tw_relation_of(tkw_world *world, const char *call, tkw_key key, bool node,
                          tw_relation **relation)
{
    *relation = NULL;
    tw_store *store;
    const tkw_status status = tw_find_store(world, call, key.type, &store);
    if (status) return status;
    if (tw_check_read(world, call, key.type, store && store->local)) return TKW_ERROR_ACCESS;
    const tkw_field *field = tw_field_at(key.type, key.offset);
    if (!field || !(node ? field->meaning == TKW_MEANS_NODE : is_link(field)))
        return tw_fail(
            world, TKW_ERROR_ARGUMENT, "%s: %s.%s is not marked %s; mark it in TKW_FIELDS", call,
            tw_type_name(key.type), field ? field->name : "?", node ? "TKW_NODE" : "TKW_LINK");
    for (*relation = store ? store->keeper_data : NULL;
         *relation && (*relation)->field->offset != key.offset;)
        *relation = (*relation)->next_of_holder;
    return TKW_OK;
}

tkw_iter tkw_referrers(tkw_world *world, tkw_key field, tkw_entity target)
{
    if (!field.type) return tw_walk(world, tw_first_link(world), target, TW_EVERY_LINK);
    tw_relation *relation;
    tw_relation_of(world, "tkw_referrers", field, false, &relation);
    return tw_walk(world, relation, target, TW_FORWARD);
}

/* A migration can bring new links and injected fields, or rename what one of those was bound to. */
static void rewire_values(tkw_world *world, const tw_image *image)
{
    for (uint32_t i = 0; image->migrated && i < world->stores.count; i++) {
        tw_store *store = world->stores.at[i];
        if (store->local || !store->keeper || !keeper_for(store->type)) continue;
        const tw_filter holders = tw_holders_of(store, false);
        for (tkw_iter iter = tw_filter_iterate(world, &holders); tkw_next(&iter);) {
            void *value = tw_value_to_write(world, iter.entity, store);
            tw_rebind_refs(world, store, iter.entity, value);
            follow_links(world, store, iter.entity, value);
        }
    }
}

/* Returns one of a's links and nodes that b lacks, or NULL. */
static const tkw_field *lost_relation(const tkw_type *a, const tkw_type *b)
{
    for (const tkw_field *field = a->fields; field && field->name; field++) {
        const tkw_field *other = tw_field_named(b, field->name, strlen(field->name));
        if (has_relation(field) && (!other || other->meaning != field->meaning)) return field;
    }
    return NULL;
}

static void find_fields_again(tkw_world *world, tw_store *store)
{
    for (tw_relation *relation = store->keeper_data; relation;
         relation = relation->next_of_holder) {
        const char *name = relation->field->name;
        relation->field = tw_field_named(store->type, name, strlen(name));
        if (relation->nodes == store) relation->offset = relation->field->offset;
    }
    store->keeper = keeper_for(store->type);
    tw_store_update_reactive(world, store);
}

static tkw_status redefining(tkw_world *world, tw_store *store, const tkw_type *old)
{
    const tkw_field *field = lost_relation(old, store->type);
    if (!field) field = lost_relation(store->type, old);
    if (field)
        return tw_fail(
            world, TKW_ERROR_TYPE,
            "%s.%s is a link or a node, which a reload cannot add, drop or rename; save, "
            "start again and load",
            store->type->name, field->name);
    find_fields_again(world, store);
    return TKW_OK;
}

static void redefined(tkw_world *world, tw_store *store, tw_store *gone, bool kept)
{
    (void)gone;
    if (!kept) find_fields_again(world, store);
}

const tw_module tw_link_module = {.store_added = set_up_store,
                                  .restored = rewire_values,
                                  .redefining = redefining,
                                  .redefined = redefined};
