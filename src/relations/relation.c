#include "relations/relation.h"

#include "world/change.h"
#include "world/entity.h"
#include "world/filter.h"
#include "world/hook.h"
#include "world/listen.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"

static const tkw_entity nobody = {0, 0};

/* A relation is local if its holder is, and then joins any two entities. Any other joins two shared
 * ones, or two local ones. */
static bool may_link(const tw_relation *relation, tkw_entity entity, tkw_entity owner)
{
    if (!relation || !relation->heads->local) return tw_is_local(entity) == tw_is_local(owner);
    return relation->fate != TKW_MEANS_LINK_DESTROY || tw_is_local(entity);
}

tkw_status tw_check_link(tkw_world *world, const char *call, const tw_relation *relation,
                         tkw_entity entity, tkw_entity owner)
{
    const bool local = relation && relation->heads->local;
    if (may_link(relation, entity, owner))
        return tw_check_write(world, call, NULL, local || tw_is_local(entity));
    return tw_fail(world, TKW_ERROR_ACCESS, "%s: %s", call,
                   local ? "a local link cannot destroy a shared entity; put it on a local one"
                         : "only a link or a list of a local type can join what is local to what "
                           "is shared; use one of those");
}

bool tw_reserve_link(tkw_world *world, const tw_relation *relation, tkw_entity entity,
                     tkw_entity owner)
{
    return tw_reserve_quietly(world, entity, relation->nodes) &&
           (tw_is_none(owner) || tw_reserve_quietly(world, owner, relation->heads));
}

/* The entity must have one. */
static tkw_node *node_to_write(const tkw_world *world, const tw_relation *relation,
                               tkw_entity entity)
{
    return (void *)((char *)tw_value_to_write(world, entity, relation->nodes) + relation->offset);
}

static tkw_node *linked_to_write(const tkw_world *world, const tw_relation *relation,
                                 tkw_entity entity)
{
    return tw_linked_node(world, relation, entity) ? node_to_write(world, relation, entity) : NULL;
}

/* Makes two entities of a list neighbours. No entity stands for the list's end. A program can spoil
 * a node by writing over it, so none is trusted to exist. */
static void join(const tkw_world *world, const tw_relation *relation, tw_head *head,
                 tkw_entity previous, tkw_entity next)
{
    tkw_node *before = linked_to_write(world, relation, previous),
             *after = linked_to_write(world, relation, next);
    *(before ? &before->next : &head->first) = after ? next : nobody;
    *(after ? &after->previous : &head->last) = before ? previous : nobody;
}

void tw_unlink(tkw_world *world, tw_relation *relation, tkw_entity entity)
{
    tkw_node *node = linked_to_write(world, relation, entity);
    if (!node) return;
    const tkw_node old = *node;
    *node = (tkw_node){0};
    tw_head *head = tw_head_to_write(world, relation, old.owner);
    if (head) {
        join(world, relation, head, old.previous, old.next);
        head->count -= head->count > 0;
    }
    tw_relations *relations = world->relations;
    const bool local = tw_is_local_value(relation->heads, old.owner);
    *tw_departure_at(relations, local, relations->departure_counts[local]++) =
        (tw_departure){relation, entity, old.owner, old.previous, old.next};
    relation->version++;
    world->relations->changes++;
}

bool tw_link(tkw_world *world, tw_relation *relation, tkw_entity entity, tkw_entity owner,
             tkw_entity next)
{
    if (!tw_reserve_link(world, relation, entity, owner)) return false;
    (void)tw_add_quietly(world, entity, relation->nodes);
    if (!tw_is_none(owner)) (void)tw_add_quietly(world, owner, relation->heads);
    tw_unlink(world, relation, entity);

    tw_head *head = tw_head_to_write(world, relation, owner);
    const tkw_node *after = tw_linked_node(world, relation, next);
    const tkw_entity previous = after ? after->previous : head->last;
    *node_to_write(world, relation, entity) = (tkw_node){.owner = owner, .self = entity};
    join(world, relation, head, previous, entity);
    join(world, relation, head, entity, next);
    head->count++;
    relation->version++;
    world->relations->changes++;
    return true;
}

tkw_entity tw_first_member(const tkw_world *world, const tw_relation *relation, tkw_entity owner)
{
    const tw_head *head = tw_head_of(world, relation, owner);
    const tkw_node *node = head ? tw_linked_node(world, relation, head->first) : NULL;
    return node && tw_same(node->owner, owner) ? head->first : nobody;
}

/* The shared members left before the load, so the local ones are one chain. */
void tw_rejoin_local_members(tkw_world *world, const tw_relation *relation)
{
    tw_head *head = relation->unowned;
    tkw_entity first = nobody, last = nobody;
    const tw_filter holders = tw_holders_of(relation->nodes, true);
    for (tkw_iter iter = tw_filter_iterate(world, &holders); tkw_next(&iter);) {
        const tkw_node *node = tw_linked_node(world, relation, iter.entity);
        if (!node || !tw_is_local(iter.entity) || !tw_is_none(node->owner)) continue;
        if (tw_is_none(node->previous)) first = iter.entity;
        if (tw_is_none(node->next)) last = iter.entity;
        head->count++;
    }
    if (tw_is_none(first)) return;
    join(world, relation, head, head->last, first);
    head->last = last;
}

static void node_gone(tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    (void)value;
    tw_unlink(world, store->keeper_data, entity);
}

/* The field may have been pointed elsewhere without a touch, and then it is left alone. */
static void break_link(tkw_world *world, const tw_relation *relation, tkw_entity entity,
                       tkw_entity target)
{
    unsigned char *value = tw_value_to_write(world, entity, relation->holder);
    tkw_entity *field = value ? (tkw_entity *)(void *)(value + relation->field->offset) : NULL;
    if (!field || !tw_same(*field, target) || tw_in_teardown(world, entity, NULL)) return;
    const bool refusing = world->guards & TW_REFUSING;
    if (relation->fate == TKW_MEANS_LINK_DESTROY && !tw_in_teardown(world, target, NULL)) {
        tw_destroy(world, entity); /* a restore is ending the target, with no cascade */
        return;
    }
    if (relation->fate == TKW_MEANS_LINK_REMOVE && !refusing) {
        tw_take(world, entity, relation->holder->type);
        return;
    }
    *field = nobody;
    if (!refusing) tkw_touch_type(world, entity, relation->holder->type);
}

/* A head goes only when its entity ends, and nothing more can be linked to that. */
static void head_gone(tkw_world *world, const tw_store *store, tkw_entity owner, void *value)
{
    (void)value;
    tw_relation *relation = store->keeper_data;
    for (tkw_entity entity; (entity = tw_first_member(world, relation, owner)).index;) {
        tw_unlink(world, relation, entity);
        if (relation->holder && relation->fate != TKW_MEANS_NODE)
            break_link(world, relation, entity, owner);
    }
}

static const tw_keeper node_keeper = {.gone = node_gone}, head_keeper = {.gone = head_gone};

static const tkw_type node_model = {
    .name = "tkw.Node",
    .size = sizeof(tkw_node),
    .align = _Alignof(tkw_node),
    .fields =
        (const tkw_field[]){{.name = "links", .size = sizeof(tkw_node), .kind = TKW_KIND_ENTITY},
                            {0}},
};

static const tkw_type head_model = {
    .name = "tkw.Head",
    .size = sizeof(tw_head),
    .align = _Alignof(tw_head),
    TKW_FIELDS(tw_head, first, last, count, TKW_SKIP(cascade), TKW_SKIP(above)),
};

static void keep(tkw_world *world, tw_store *store, const tw_keeper *keeper, tw_relation *relation)
{
    store->keeper = keeper;
    store->portable = true;
    store->keeper_data = relation;
    tw_store_update_reactive(world, store);
}

/* An empty one adds nothing, so that registering a type leaves the hash alone. */
static void hash_list(const void *state, tkw_writer *out)
{
    if (((const tw_head *)state)->count) tkw_put_bytes(out, state, offsetof(tw_head, cascade));
}

static bool is_before(const tw_relation *one, const tw_relation *other)
{
    return one != other && strcmp(one->heads->type->name, other->heads->type->name) < 0;
}

/* The index of the first relation whose name comes after this one's. */
static uint32_t place_after(const tw_relations *relations, const tw_relation *relation)
{
    uint32_t low = 0;
    for (uint32_t high = relations->all.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (is_before(relation, relations->all.at[middle]))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static tw_relation *next_headed_in_page(const tw_page *page, uint32_t row,
                                        const tw_relation *previous)
{
    tw_relation *next = NULL;
    TW_FOR_COLUMNS (column, page) {
        const tw_store *store = column->store;
        if (store->keeper != &head_keeper || !tw_test(column->bits, row)) continue;
        tw_relation *relation = store->keeper_data;
        if ((!previous || is_before(previous, relation)) && (!next || is_before(relation, next)))
            next = relation;
    }
    return next;
}

/* It searches the owner's page or the world's relations, whichever is less to look through. */
tw_relation *tw_search_heads(const tkw_world *world, tkw_entity owner, const tw_relation *previous)
{
    if (!tw_is_alive(world, owner)) return NULL;
    const tw_relations *relations = world->relations;
    const tw_page *page = tw_page_of(world, owner.index);
    if (page->column_count < relations->all.count)
        return next_headed_in_page(page, tw_row_of(world, owner.index), previous);
    for (uint32_t i = previous ? place_after(relations, previous) : 0; i < relations->all.count;
         i++)
        if (tw_has(world, owner, relations->all.at[i]->heads)) return relations->all.at[i];
    return NULL;
}

static tw_relation *add_relation(tkw_world *world, tw_relation relation)
{
    static const tkw_part_desc list_part = {
        .name = "tkw.list", .size = sizeof(tw_head), .hash = hash_list};
    tw_relations *relations = world->relations;
    if (!relations->departures)
        relations->departures = tw_alloc(&world->allocator, sizeof(tw_departure[2][TW_DEPARTURES]));
    if (!relations->departures || !TW_MAKE_ROOM(&world->allocator, relations->all)) return NULL;
    tw_relation *added = tw_alloc(&world->allocator, sizeof *added);
    if (!added) return NULL;
    if (relation.nodes == relation.holder) {
        relation.part = tw_part_create(world, &list_part, relation.heads->type->name, NULL);
        if (!tw_part_on_side(world, relation.part, relation.heads->local))
            return tw_free(&world->allocator, added, sizeof *added), NULL;
        relation.part->portable = true;
        relation.unowned = relation.part->state;
    }

    *added = relation;
    const uint32_t at = place_after(relations, added);
    memmove((void *)(relations->all.at + at + 1), (const void *)(relations->all.at + at),
            (relations->all.count++ - at) * sizeof(tw_relation *));
    relations->all.at[at] = added;
    keep(world, added->heads, &head_keeper, added);
    if (added->nodes != added->holder) keep(world, added->nodes, &node_keeper, added);
    return added;
}

tw_relation *tw_need_relation(tkw_world *world, const char *call, const char *name,
                              tkw_meaning fate, tw_store *holder, const tkw_field *field)
{
    const char *field_name = field ? field->name : NULL;
    tw_relation relation = {.fate = fate, .holder = holder, .field = field};
    tkw_type heads = head_model, nodes = node_model;
    heads.local = nodes.local = holder && holder->local;
    relation.heads = tw_hidden_store(world, call, &heads, name, field_name);
    if (!relation.heads || relation.heads->keeper)
        return relation.heads ? relation.heads->keeper_data : NULL;

    const bool is_list = field && fate == TKW_MEANS_NODE;
    relation.nodes = is_list ? holder : tw_hidden_store(world, call, &nodes, name, field_name);
    relation.offset = is_list ? field->offset : 0;
    if (!relation.nodes) return NULL;
    tw_relation *added = add_relation(world, relation);
    if (!added) tw_fail_memory(world, call, NULL);
    return added;
}

const char *const tw_own_relation_names[TW_OWN_RELATIONS] = {"tkw.children", "tkw.owned",
                                                             "tkw.teams"};

tw_relation **tw_own_relation_slot(tw_relations *relations, int which)
{
    return (tw_relation * *[]){&relations->children, &relations->owned, &relations->teams}[which];
}

tw_relation *tw_own_relation(tkw_world *world, const char *call, int which)
{
    tw_relation **slot = tw_own_relation_slot(world->relations, which);
    if (!*slot)
        *slot = tw_need_relation(world, call, tw_own_relation_names[which],
                                 which == TW_CHILDREN ? TKW_MEANS_LINK_DESTROY : TKW_MEANS_NODE,
                                 NULL, NULL);
    return *slot;
}

bool tw_relations_create(tkw_world *world)
{
    return (world->relations = tw_alloc_zeroed(&world->allocator, sizeof *world->relations)) !=
           NULL;
}

void tw_relations_release(tkw_world *world)
{
    tw_relations *relations = world->relations;
    if (!relations) return;
    for (uint32_t i = 0; i < relations->all.count; i++)
        tw_free(&world->allocator, relations->all.at[i], sizeof(tw_relation));
    TW_RELEASE(&world->allocator, relations->all);
    TW_RELEASE(&world->allocator, relations->trees);
    TW_RELEASE(&world->allocator, relations->inherited);
    TW_RELEASE(&world->allocator, relations->pairs);
    tw_free(&world->allocator, relations->departures, sizeof(tw_departure[2][TW_DEPARTURES]));
    tw_free(&world->allocator, relations, sizeof *relations);
}
