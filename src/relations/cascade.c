/* It goes down to an entity with no dependents, destroys that, and goes back up. The way back is
 * noted in the entities' own heads, since a destroy may use neither memory nor much stack. */
#include "relations/cascade.h"

#include "world/entity.h"
#include "world/hook.h"

static tw_head *fatal_head(const tkw_world *world, uint32_t relation_index, tkw_entity entity)
{
    const tw_relation *relation = world->relations->all.at[relation_index];
    return relation->fate == TKW_MEANS_LINK_DESTROY ? tw_head_of(world, relation, entity) : NULL;
}

/* The head that says how this cascade came to an entity, or NULL if it is not on the way down. */
static const tw_head *trail_of(const tkw_world *world, tkw_entity entity, uint64_t cascade)
{
    for (uint32_t i = 0; i < world->relations->all.count; i++) {
        const tw_head *head = fatal_head(world, i, entity);
        if (head && head->cascade == cascade) return head;
    }
    return NULL;
}

static bool still_points_at(const tkw_world *world, const tw_relation *relation, tkw_entity source,
                            tkw_entity target)
{
    if (!relation->holder) return true;
    const unsigned char *value = tw_value_of(world, source, relation->holder);
    return value && memcmp(value + relation->field->offset, &target, sizeof target) == 0;
}

/* One that is doomed already closes a cycle, and is only let go. */
static tkw_entity first_dependent(tkw_world *world, tkw_entity entity, uint64_t cascade,
                                  tkw_entity above)
{
    for (uint32_t i = 0; i < world->relations->all.count; i++) {
        tw_head *head = fatal_head(world, i, entity);
        if (!head) continue;
        head->cascade = cascade;
        head->above = above;
        tw_relation *relation = world->relations->all.at[i];
        for (tkw_entity first; (first = tw_first_member(world, relation, entity)).index;
             tw_unlink(world, relation, first))
            if (!tw_in_teardown(world, first, NULL) && !trail_of(world, first, cascade) &&
                still_points_at(world, relation, first, entity))
                return first;
    }
    return (tkw_entity){0, 0};
}

/* So that an entity with no dependents pays for its own page's columns, and not for every relation.
 */
static bool heads_a_list(const tkw_world *world, tkw_entity entity)
{
    const tw_page *page = tw_page_of(world, entity.index);
    for (uint32_t i = 0; i < page->column_count; i++) {
        const tw_store *store = page->columns[i]->store;
        const tw_relation *relation = store->hidden ? store->keeper_data : NULL;
        if (relation && relation->heads == store && tw_has(world, entity, store)) return true;
    }
    return false;
}

void tw_destroy_dependents(tkw_world *world, tkw_entity root)
{
    tw_relations *relations = world->relations;
    if (!relations->all.count || !heads_a_list(world, root)) return;
    const bool was_cut_off = world->guards & TW_TOO_LONG;
    const tw_rounds rounds = {.spawn_limit = tw_spawn_limit(world)};
    uint64_t cascade = ++relations->cascades;

    for (tkw_entity at = root, above = root;;) {
        const tkw_entity below = first_dependent(world, at, cascade, above);
        if (below.index) {
            above = at;
            at = below;
            continue;
        }
        if (tw_same(at, root)) break;
        tw_destroy(world, at);
        tw_round_check(world, &rounds);

        /* A callback may have destroyed the way back, or sent another cascade over it. */
        const tw_head *trail = trail_of(world, above, cascade);
        if (!trail) cascade = ++relations->cascades;
        at = trail ? above : root;
        above = trail ? trail->above : root;
    }
    if (!was_cut_off) tw_rounds_end(world);
}
