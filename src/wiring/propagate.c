/* Passing a component down every tree. */
#include "wiring/relation.h"
#include "world/filter.h"
#include "world/hook.h"
#include "world/report.h"
#include "world/store.h"

static bool sort_roots(tkw_world *world)
{
    tw_branch *roots = world->wiring->branches.at + 1;
    const uint32_t count = world->wiring->branches.count - 1;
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
static bool list_branches(tkw_world *world)
{
    tw_wiring *wiring = world->wiring;
    const tw_relation *children = wiring->children;
    if (wiring->branches_version == children->version) return true;
    const tw_filter in_trees = {
        .terms = {children->heads, children->nodes}, .any_end = 2, .none_end = 2};
    const size_t count = tw_filter_count(world, &in_trees) + 1;
    if (!TW_RESERVE(&world->allocator, wiring->branches, count) ||
        !TW_RESERVE(&world->allocator, wiring->inherited, count) ||
        !TW_RESERVE(&world->allocator, wiring->pairs, count))
        return false;

    wiring->branches.count = 0;
    TW_PUSH(wiring->branches, ((tw_branch){0, 0}));
    const tw_filter parents = {
        .terms = {children->heads}, .all_end = 1, .any_end = 1, .none_end = 1};
    for (tkw_iter iter = tw_filter_iterate(world, &parents); tkw_next(&iter);)
        if (!tkw_parent(world, iter.entity).index && tkw_child_count(world, iter.entity))
            TW_PUSH(wiring->branches, ((tw_branch){iter.entity.index, 0}));
    if (!sort_roots(world)) return false;

    for (uint32_t at = 1; at < wiring->branches.count; at++)
        for (tkw_entity child =
                 tw_first_member(world, children, tw_handle(world, wiring->branches.at[at].entity));
             child.index; child = tw_node_of(world, children, child)->next)
            TW_PUSH(wiring->branches, ((tw_branch){child.index, at}));
    wiring->branches_version = children->version;
    return true;
}

/* Settling counts as a change only when it moves something. */
static uint64_t placement(const tkw_world *world)
{
    return world->changes - world->settles + world->wiring->children->version;
}

/* Lists each value with its parent's, unless nothing has moved since that was last done. */
static void pair_values(const tkw_world *world, const tw_store *store)
{
    tw_wiring *wiring = world->wiring;
    if (wiring->paired_store == store && wiring->paired_at == placement(world)) return;
    const tw_branch *branches = wiring->branches.at;
    const tw_record *records = world->records.at;
    void **inherited = wiring->inherited.at;
    tw_pair *pair = wiring->pairs.at;
    const size_t size = store->size;
    inherited[0] = NULL;
    for (uint32_t at = 1, count = wiring->branches.count; at < count; at++) {
        const uint32_t place = records[branches[at].entity].place;
        const tw_column *column = tw_holding(store, place);
        void *parent = inherited[branches[at].parent];
        void *value = column ? tw_value_at(column, place % TW_PAGE_ROWS, size) : NULL;
        inherited[at] = value ? value : parent;
        if (value && parent) *pair++ = (tw_pair){value, parent};
    }
    wiring->pairs.count = (uint32_t)(pair - wiring->pairs.at);
    wiring->paired_store = store;
    wiring->paired_at = placement(world);
}

tkw_status tkw_propagate_type(tkw_world *world, const tkw_type *type, tkw_inherit *visit,
                              void *user)
{
    static const char call[] = "tkw_propagate";
    tw_store *store = NULL;
    tkw_status status = tw_refuse_in_batch(world, call);
    if (!status) status = tw_find_store(world, call, type, &store);
    if (status) return status;
    if (!visit || !type->size)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: it needs a visit, and a component that is not a tag", call);
    if (!store || !world->wiring->children || !world->wiring->children->version) return TKW_OK;
    if (!list_branches(world)) return tw_fail_memory(world, call, type);

    const uint32_t was_frozen = tw_freeze(world);
    pair_values(world, store);
    const tw_pair *pairs = world->wiring->pairs.at;
    for (uint32_t i = 0, count = world->wiring->pairs.count; i < count; i++)
        visit(pairs[i].value, pairs[i].parent, user);
    tw_thaw(world, was_frozen);
    return TKW_OK;
}
