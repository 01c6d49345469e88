/* A loop needs no clean-up, so the world cannot know of it and mend it. Instead the loop reads the
 * departures since its last turn, and follows its own place through them. */
#include "relations/walk.h"

#include "world/filter.h"
#include "world/report.h"
#include "world/side.h"

/* What a cursor's entity is to the loop. */
typedef enum stance {
    YIELDED,
    DONE_WITH, /* all that is below it too */
    AHEAD,     /* it is the one to yield */
    EMPTIED,   /* it owns the list that the loop is in, which was left empty */
} stance;

typedef struct cursor {
    tkw_entity entity;
    stance stance;
} cursor;

static tw_walk_kind kind_of(const tkw_iter *iter)
{
    return (tw_walk_kind)iter->private_.word;
}

/* Where the loop goes from an entity that has these neighbours, if it is done with it. */
static cursor beyond(const tkw_iter *iter, tkw_entity owner, tkw_entity previous, tkw_entity next)
{
    if (kind_of(iter) == TW_BACKWARD) return (cursor){previous, AHEAD};
    if (next.index || kind_of(iter) != TW_DEPTH_FIRST || tw_same(owner, iter->private_.root))
        return (cursor){next, AHEAD};
    return (cursor){owner, DONE_WITH};
}

/* With more departures than the ring holds, it makes do with what it noted at its last turn. */
static cursor guess_place(const tkw_iter *iter)
{
    tkw_world *world = iter->private_.world;
    const tw_relation *relation = iter->private_.source;
    const tkw_entity above = iter->private_.above, next = iter->private_.next;
    const tkw_node *node = tw_linked_node(world, relation, iter->entity);
    if (node && tw_same(node->owner, above)) return (cursor){iter->entity, YIELDED};
    node = tw_linked_node(world, relation, next);
    if (node && tw_same(node->owner, above)) return (cursor){next, AHEAD};
    if (!next.index || !tw_first_member(world, relation, above).index) {
        const cursor after = beyond(iter, above, (tkw_entity){0, 0}, (tkw_entity){0, 0});
        if (!after.entity.index || tw_linked_node(world, relation, above)) return after;
    }
    tw_fail(world, TKW_ERROR_LIMIT,
            "tkw_next: over %d entities were unlinked in one turn of a loop, the current and the "
            "next among them, so it has ended; use tkw_destroy_later",
            TW_DEPARTURES);
    return (cursor){{0, 0}, AHEAD};
}

/* Whether a departure took with it the subtree that the loop is in. */
static bool is_cut_off(const tkw_iter *iter, const tw_departure *left, tkw_entity entity)
{
    const tkw_world *world = iter->private_.world;
    if (kind_of(iter) != TW_DEPTH_FIRST ||
        !tw_first_member(world, left->relation, left->entity).index)
        return false;
    while (entity.index && !tw_same(entity, iter->private_.root) && !tw_same(entity, left->entity))
        entity = tw_owner_in(world, left->relation, entity);
    return tw_same(entity, left->entity) && !tw_same(entity, iter->private_.root);
}

/* At the end of a list, the loop holds on to what is behind it, so as to see what is added. */
static cursor in_place_of(const tkw_iter *iter, const tw_departure *left)
{
    const bool backward = kind_of(iter) == TW_BACKWARD;
    const tkw_entity ahead = backward ? left->previous : left->next;
    const tkw_entity behind = backward ? left->next : left->previous;
    if (ahead.index) return (cursor){ahead, AHEAD};
    return behind.index ? (cursor){behind, DONE_WITH} : (cursor){left->owner, EMPTIED};
}

static bool is_local_walk(const tkw_iter *iter)
{
    const tw_relation *relation = iter->private_.source;
    return tw_is_local_value(relation->heads, iter->private_.root);
}

static cursor find_place(const tkw_iter *iter)
{
    const tw_relations *relations = iter->private_.world->relations;
    const bool local = is_local_walk(iter);
    const uint64_t count = relations->departure_counts[local];
    if (count - iter->private_.serial > TW_DEPARTURES) return guess_place(iter);
    cursor at = {iter->entity, YIELDED};
    for (uint64_t i = iter->private_.serial; i < count; i++) {
        const tw_departure *left = tw_departure_at(relations, local, i);
        if (left->relation != iter->private_.source) continue;
        if (at.stance == EMPTIED && tw_same(at.entity, iter->private_.root)) break;
        if (tw_same(left->entity, at.entity) || is_cut_off(iter, left, at.entity))
            at = in_place_of(iter, left);
    }
    return at;
}

static tkw_entity first_of(const tkw_iter *iter, tkw_entity owner)
{
    const tw_head *head = tw_head_of(iter->private_.world, iter->private_.source, owner);
    if (!head) return (tkw_entity){0, 0};
    return kind_of(iter) == TW_BACKWARD ? head->last : head->first;
}

static tkw_entity next_from(const tkw_iter *iter, cursor at)
{
    const tkw_world *world = iter->private_.world;
    const tw_relation *relation = iter->private_.source;
    const tkw_entity none = {0, 0};
    if (at.stance == YIELDED && kind_of(iter) == TW_DEPTH_FIRST) {
        const tkw_entity child = tw_first_member(world, relation, at.entity);
        if (child.index) return child;
    }
    if (at.stance == EMPTIED) {
        const tkw_entity first = first_of(iter, at.entity);
        at = first.index ? (cursor){first, AHEAD} : beyond(iter, at.entity, none, none);
    }

    /* One that has gone back to the place that it left is not yielded twice running. */
    while (at.stance != AHEAD || tw_same(at.entity, iter->entity)) {
        const tkw_node *node = tw_linked_node(world, relation, at.entity);
        if (!node) return none;
        at = beyond(iter, node->owner, node->previous, node->next);
    }
    return at.entity;
}

static bool is_for_link(const tkw_world *world, const tw_relation *relation)
{
    return !(relation->heads->local && tw_on_shared_side(world)) && relation->holder &&
           relation->fate != TKW_MEANS_NODE;
}

tw_relation *tw_first_link(const tkw_world *world)
{
    for (uint32_t i = 0; i < world->relations->all.count; i++)
        if (is_for_link(world, world->relations->all.at[i])) return world->relations->all.at[i];
    return NULL;
}

static tw_relation *next_link_to(const tkw_world *world, tkw_entity target,
                                 const tw_relation *previous)
{
    tw_relation *relation = tw_next_headed(world, target, previous);
    while (relation && !is_for_link(world, relation))
        relation = tw_next_headed(world, target, relation);
    return relation;
}

static bool advance_walk(tkw_iter *iter)
{
    const tkw_world *world = iter->private_.world;
    tkw_entity entity = iter->entity.index ? next_from(iter, find_place(iter))
                                           : first_of(iter, iter->private_.root);
    const tkw_node *node;
    while (!(node = tw_linked_node(world, iter->private_.source, entity))) {
        if (kind_of(iter) != TW_EVERY_LINK || !iter->private_.source) return false;
        iter->private_.source = next_link_to(world, iter->private_.root, iter->private_.source);
        entity = first_of(iter, iter->private_.root);
    }
    iter->entity = entity;
    iter->private_.above = node->owner;
    iter->private_.next = kind_of(iter) == TW_BACKWARD ? node->previous : node->next;
    iter->private_.serial = world->relations->departure_counts[is_local_walk(iter)];
    return true;
}

tkw_iter tw_walk(tkw_world *world, tw_relation *relation, tkw_entity owner, tw_walk_kind kind)
{
    tkw_iter iter = tw_custom_iterate(world, advance_walk, relation);
    iter.private_.root = owner;
    iter.private_.word = kind;
    return iter;
}
