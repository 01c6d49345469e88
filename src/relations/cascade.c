/* It goes down to an entity with no dependents, destroys that, and goes back up. The way back is
 * noted in the entities' own heads, since a destroy may use neither memory nor much stack. */
#include "relations/cascade.h"

#include "world/entity.h"
#include "world/hook.h"

static tw_head *fatal_head(const tkw_world *world, const tw_relation *relation, tkw_entity entity)
{
    return relation->fate == TKW_MEANS_LINK_DESTROY ? tw_head_to_write(world, relation, entity)
                                                    : NULL;
}

/* The head that says how this cascade came to an entity, or NULL if it is not on the way down. */
static const tw_head *trail_of(const tkw_world *world, tkw_entity entity, uint64_t cascade)
{
    TW_FOR_HEADED (relation, world, entity) {
        const tw_head *head = fatal_head(world, relation, entity);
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
    TW_FOR_HEADED (relation, world, entity) {
        tw_head *head = fatal_head(world, relation, entity);
        if (!head) continue;
        head->cascade = cascade;
        head->above = above;
        for (tkw_entity first; (first = tw_first_member(world, relation, entity)).index;
             tw_unlink(world, relation, first))
            if (!tw_in_teardown(world, first, NULL) && !trail_of(world, first, cascade) &&
                still_points_at(world, relation, first, entity))
                return first;
    }
    return (tkw_entity){0, 0};
}

void tw_destroy_dependents(tkw_world *world, tkw_entity root)
{
    tw_relations *relations = world->relations;
    if (!relations->all.count || !tw_next_headed(world, root, NULL)) return;
    const bool was_cut_off = world->guards & TW_TOO_LONG;
    tw_rounds rounds = {0};
    tw_limit_rounds(world, &rounds);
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
