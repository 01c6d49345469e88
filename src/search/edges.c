#include "search/edges.h"

tw_store *tw_end_marker(const tw_edges *edges, uint32_t end)
{
    if (edges->pairs) return edges->pairs->sides[end].tag;
    const tw_relation *relation = tw_relation_behind(edges);
    if (!relation) return NULL;
    return end == TW_SOURCE ? relation->nodes : relation->heads;
}

bool tw_has_edge(const tkw_world *world, const tw_edges *edges, uint32_t source, uint32_t target)
{
    if (edges->pairs) return tw_find_pair(edges->pairs->table, source, target) != TW_NO_BIT;
    return target && tw_neighbours_of(world, edges, source, TW_SOURCE).next == target;
}

uint32_t tw_degree(const tkw_world *world, const tw_edges *edges, uint32_t entity, uint32_t end)
{
    if (edges->pairs) return tw_list_at(edges->pairs->table, entity, end).count;
    if (end == TW_SOURCE || !entity) return tw_neighbours_of(world, edges, entity, end).next != 0;
    const tw_head *head = tw_head_of(world, tw_relation_behind(edges), tw_handle(world, entity));
    return head ? (uint32_t)head->count : 0;
}

void tw_begin_reach(tw_reach *reach, const tkw_world *world, const tw_edges *edges, uint32_t entity,
                    uint32_t end)
{
    if (!++reach->round) tw_map_refill(&reach->seen, &(tw_map){0});
    reach->round += !reach->round;
    reach->found.count = reach->expanded = 0;
    reach->edges = edges;
    reach->end = end;
    reach->is_whole = false;
    reach->walk = tw_neighbours_of(world, edges, entity, end);
}

uint32_t tw_next_reached(tw_reach *reach, const tkw_world *world)
{
    const tkw_allocator *allocator = &world->stage_allocator;
    for (;;) {
        const uint32_t entity = tw_next_neighbour(&reach->walk);
        if (!entity && reach->expanded == reach->found.count) return 0;
        if (!entity) {
            reach->walk = tw_neighbours_of(world, reach->edges, reach->found.at[reach->expanded++],
                                           reach->end);
            continue;
        }
        if (!tw_map_reserve(&reach->seen, allocator, 1) || !TW_MAKE_ROOM(allocator, reach->found))
            return reach->failed = true, 0;
        uint32_t *round = &tw_map_put(&reach->seen, entity)->pair[0];
        if (*round == reach->round) continue;
        *round = reach->round;
        TW_PUSH(reach->found, entity);
        return entity;
    }
}

/* It rises whenever an edge comes or goes. */
static uint64_t version_of(const tw_edges *edges)
{
    if (edges->pairs) return 2 * edges->pairs->table->last_serial - edges->pairs->table->count;
    const tw_relation *relation = tw_relation_behind(edges);
    return relation ? relation->version : 0;
}

static void reach_all(tw_reach *reach, const tkw_world *world, const tw_edges *edges, uint32_t end)
{
    tw_begin_reach(reach, world, edges, reach->tested[end], end);
    while (tw_next_reached(reach, world))
        continue;
    reach->steps[end] = 0;
    reach->is_whole = !reach->failed;
}

bool tw_chain_joins(tw_reach *reach, const tkw_world *world, const tw_edges *edges,
                    const uint32_t ends[2])
{
    for (uint32_t end = 0; end < 2; end++) {
        if (reach->tested[end] == ends[end] && reach->version == version_of(edges)) continue;
        reach->tested[end] = ends[end];
        reach->steps[end] = 0;
        reach->is_whole &= reach->end != end;
    }
    reach->version = version_of(edges);
    for (uint32_t end = 0; end < 2 && !reach->is_whole; end++)
        if (reach->steps[end] > world->alive) reach_all(reach, world, edges, end);
    if (reach->is_whole) {
        const tw_slot *seen =
            ends[!reach->end] ? tw_map_find(&reach->seen, ends[!reach->end]) : NULL;
        return seen && seen->pair[0] == reach->round;
    }
    tw_begin_reach(reach, world, edges, ends[TW_SOURCE], TW_SOURCE);
    uint32_t entity = tw_next_reached(reach, world);
    while (entity && entity != ends[TW_TARGET])
        entity = tw_next_reached(reach, world);
    for (uint32_t end = 0; end < 2; end++)
        reach->steps[end] += reach->found.count;
    return entity != 0;
}

void tw_reach_release(tw_reach *reach, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, reach->found);
    tw_map_release(&reach->seen, allocator);
}

/* An entity on the way up, whose depth is not known yet. */
typedef struct climb {
    uint32_t entity, depth;
    tw_neighbours targets;
} climb;

typedef struct depths {
    const tkw_world *world;
    const tw_edges *edges;
    tw_map known; /* one that is on the way counts as a root, which is what ends a cycle */
    TW_ARRAY(climb) way;
} depths;

static bool enter(depths *work, uint32_t entity)
{
    const tkw_allocator *allocator = &work->world->stage_allocator;
    if (!tw_map_reserve(&work->known, allocator, 1) || !TW_MAKE_ROOM(allocator, work->way))
        return false;
    tw_map_put(&work->known, entity);
    TW_PUSH(work->way,
            ((climb){entity, 0, tw_neighbours_of(work->world, work->edges, entity, TW_SOURCE)}));
    return true;
}

static bool find_depth(depths *work, uint32_t entity)
{
    if (!tw_map_find(&work->known, entity) && !enter(work, entity)) return false;
    while (work->way.count) {
        climb *top = &work->way.at[work->way.count - 1];
        uint32_t target = tw_next_neighbour(&top->targets);
        if (!target) {
            tw_map_put(&work->known, target = top->entity)->pair[0] = top->depth;
            if (!--work->way.count) break;
            top--;
        }
        const tw_slot *known = tw_map_find(&work->known, target);
        if (known) top->depth = TW_MAX(top->depth, known->pair[0] + 1);
        if (!known && !enter(work, target)) return false;
    }
    return true;
}

bool tw_rank_by_depth(const tkw_world *world, const tw_edges *edges, tw_ranked *entities,
                      uint32_t count)
{
    depths work = {.world = world, .edges = edges};
    bool room = true;
    for (uint32_t i = 0; i < count && room; i++) {
        const uint32_t entity = (uint32_t)entities[i].rank;
        room = !entity || find_depth(&work, entity);
        entities[i].rank = entity && room ? tw_map_find(&work.known, entity)->pair[0] : 0;
    }
    tw_map_release(&work.known, &world->stage_allocator);
    TW_RELEASE(&world->stage_allocator, work.way);
    return room;
}
