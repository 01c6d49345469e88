/* Passing a component down every tree. */
#include "relations/relation.h"
#include "world/filter.h"
#include "world/hook.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"

static bool sort_roots(tkw_world *world)
{
    tw_tree_entry *roots = world->relations->trees.at + 1;
    const uint32_t count = world->relations->trees.count - 1;
    if (!TW_RESERVE(&world->allocator, world->ranked, count)) return false;
    for (uint32_t i = 0; i < count; i++)
        world->ranked.at[i] = (tw_ranked){roots[i].entity, NULL};
    tw_sort(world->ranked.at, count);
    for (uint32_t i = 0; i < count; i++)
        roots[i].entity = (uint32_t)world->ranked.at[i].rank;
    return true;
}

/* Lists every tree breadth first, with the roots in order of index, which does not depend on when
 * the list is made. Place zero stands for no parent. */
static bool list_trees(tkw_world *world)
{
    tw_relations *relations = world->relations;
    const tw_relation *children = relations->children;
    if (relations->trees_version == children->version) return true;
    const tw_filter in_trees = {.terms = {children->heads, children->nodes},
                                .any_end = 2,
                                .none_end = 2,
                                .local_too = true};
    const size_t count = tw_filter_count(world, &in_trees) + 1;
    if (!TW_RESERVE(&world->allocator, relations->trees, count) ||
        !TW_RESERVE(&world->allocator, relations->inherited, count) ||
        !TW_RESERVE(&world->allocator, relations->pairs, count))
        return false;

    relations->trees.count = 0;
    TW_PUSH(relations->trees, ((tw_tree_entry){0, 0}));
    const tw_filter parents = tw_holders_of(children->heads, true);
    for (tkw_iter iter = tw_filter_iterate(world, &parents); tkw_next(&iter);)
        if (!tkw_parent(world, iter.entity).index && tkw_child_count(world, iter.entity))
            TW_PUSH(relations->trees, ((tw_tree_entry){iter.entity.index, 0}));
    if (!sort_roots(world)) return false;

    for (uint32_t at = 1; at < relations->trees.count; at++)
        for (tkw_entity child =
                 tw_first_member(world, children, tw_handle(world, relations->trees.at[at].entity));
             child.index; child = tw_node_of(world, children, child)->next)
            TW_PUSH(relations->trees, ((tw_tree_entry){child.index, at}));
    relations->trees_version = children->version;
    return true;
}

/* A bit for the shared trees and one for the local ones, if the running callback may change them.
 */
static unsigned sides_for(const tkw_world *world, const tw_store *store)
{
    if (tw_on_shared_side(world)) return 1;
    return tw_on_local_side(world) && !store->local ? 2 : 3;
}

/* Lists each value with its parent's, unless nothing has moved since that was last done. */
static void pair_values(const tkw_world *world, const tw_store *store, unsigned sides)
{
    tw_relations *relations = world->relations;
    if (relations->paired_store == store && relations->paired_sides == sides &&
        relations->paired_addresses == tw_addresses_version(world) &&
        relations->paired_trees == relations->children->version)
        return;
    const tw_tree_entry *trees = relations->trees.at;
    void **inherited = relations->inherited.at;
    tkw_branch *pair = relations->pairs.at;
    const size_t size = store->size;
    inherited[0] = NULL;
    for (uint32_t at = 1, count = relations->trees.count; at < count; at++) {
        const uint32_t place = tw_place_of(world, trees[at].entity);
        const bool wanted = sides >> (trees[at].entity >= TW_FIRST_LOCAL) & 1;
        const tw_column *column = wanted ? tw_holding(store, place) : NULL;
        void *parent = inherited[trees[at].parent];
        void *value = column ? tw_value_at(column, place % TW_PAGE_ROWS, size) : NULL;
        inherited[at] = value ? value : parent;
        if (value && parent) *pair++ = (tkw_branch){value, parent};
    }
    relations->pairs.count = (uint32_t)(pair - relations->pairs.at);
    relations->paired_store = store;
    relations->paired_sides = sides;
    relations->paired_addresses = tw_addresses_version(world);
    relations->paired_trees = relations->children->version;
}

/* The visit may write any of them. */
static void mark_values(const tkw_world *world, const tw_store *store)
{
    for (uint32_t at = 1; at < world->relations->trees.count; at++)
        tw_mark_value_of(world, world->relations->trees.at[at].entity, store);
}

tkw_status tkw_propagate_type(tkw_world *world, const tkw_type *type, tkw_inherit *visit,
                              void *user)
{
    static const char call[] = "tkw_propagate";
    tw_store *store = NULL;
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (!status) status = tw_find_store(world, call, type, &store);
    if (!status) status = tw_check_read(world, call, type, store && store->local);
    if (status) return status;
    if (!visit || !type->size)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: it needs a visit, and a component that is not a tag", call);
    if (!store || !world->relations->children || !world->relations->children->version)
        return TKW_OK;
    if (!list_trees(world)) return tw_fail_memory(world, call, type);

    const unsigned sides = sides_for(world, store);
    const uint32_t was_frozen = tw_freeze(world);
    pair_values(world, store, sides);
    if (world->tracked && sides & 1 && !store->local) mark_values(world, store);
    if (world->relations->pairs.count)
        visit(world->relations->pairs.at, world->relations->pairs.count, user);
    tw_thaw(world, was_frozen);
    return TKW_OK;
}
