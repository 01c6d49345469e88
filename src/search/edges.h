/* Following any kind of relation. Entities are indices here, and zero is none. */
#ifndef TW_SEARCH_EDGES_H
#define TW_SEARCH_EDGES_H

#include "search/search.h"

/* For edges that are not pairs. NULL if there are none yet. */
static inline const tw_relation *tw_relation_behind(const tw_edges *edges)
{
    return edges->own ? *edges->own : edges->of_field;
}

/* Goes through the entities that single edges join to one. */
typedef struct tw_neighbours {
    const tkw_world *world;
    const tw_pair_table *table;
    const tw_relation *list; /* if `next` is a member of one */
    uint32_t next;           /* an end in the table, or else an entity */
} tw_neighbours;

/* `end` is the one that the entity is at. */
static inline tw_neighbours tw_neighbours_of(const tkw_world *world, const tw_edges *edges,
                                             uint32_t entity, uint32_t end)
{
    if (edges->pairs)
        return (tw_neighbours){world, edges->pairs->table, NULL,
                               tw_list_at(edges->pairs->table, entity, end).first};
    const tw_relation *relation = entity ? tw_relation_behind(edges) : NULL;
    if (!relation) return (tw_neighbours){0};
    const tkw_entity handle = tw_handle(world, entity);
    return end == TW_SOURCE
               ? (tw_neighbours){world, NULL, NULL, tw_owner_in(world, relation, handle).index}
               : (tw_neighbours){world, NULL, relation,
                                 tw_first_member(world, relation, handle).index};
}

/* Zero after the last. */
static inline uint32_t tw_next_neighbour(tw_neighbours *walk)
{
    const uint32_t next = walk->next;
    if (next && walk->table) {
        walk->next = tw_end_after(walk->table, next);
        /* A list's pairs are scattered, so the next is fetched while the caller deals with this. */
        if (walk->next) TW_PREFETCH(tw_pair_at(&walk->table->slots, tw_slot_of(walk->next)));
        return tw_opposite(walk->table, next);
    }
    const tkw_node *node =
        next && walk->list ? tw_linked_node(walk->world, walk->list, tw_handle(walk->world, next))
                           : NULL;
    walk->next = node && tw_linked_node(walk->world, walk->list, node->next) ? node->next.index : 0;
    return next;
}

/* The type that every entity at one end has, though others may too. NULL if there are none. */
tw_store *tw_end_marker(const tw_edges *edges, uint32_t end);

bool tw_has_edge(const tkw_world *world, const tw_edges *edges, uint32_t source, uint32_t target);

/* How many edges have an entity at one end. */
uint32_t tw_degree(const tkw_world *world, const tw_edges *edges, uint32_t entity, uint32_t end);

/* A search in breadth along chains of edges. It keeps its memory for the next. */
typedef struct tw_reach {
    TW_ARRAY(uint32_t) found;
    tw_map seen; /* entity to the round that last found it */
    uint32_t round;
    uint32_t expanded; /* of those found */
    tw_neighbours walk;
    const tw_edges *edges;
    uint32_t end;
    bool failed; /* memory ran out */

    /* For tw_chain_joins, by end: the entity of the last test, and the steps taken since that end
     * was another. With `is_whole`, .seen has all that the one at .end reaches. */
    uint32_t tested[2];
    uint64_t steps[2], version;
    bool is_whole;
} tw_reach;

void tw_begin_reach(tw_reach *reach, const tkw_world *world, const tw_edges *edges, uint32_t entity,
                    uint32_t end);

/* Each entity once, nearest first, and then zero. The first comes only if a cycle leads back. */
uint32_t tw_next_reached(tw_reach *reach, const tkw_world *world);

/* Whether a chain leads from one entity to another. Once the tests that share an end have taken
 * more steps than there are entities, one search from that end answers all the rest. */
bool tw_chain_joins(tw_reach *reach, const tkw_world *world, const tw_edges *edges,
                    const uint32_t ends[2]);

void tw_reach_release(tw_reach *reach, const tkw_allocator *allocator);

/* Ranks entities by the length of the longest chain from each. The ranks are the entities at first.
 * False if memory runs out. */
bool tw_rank_by_depth(const tkw_world *world, const tw_edges *edges, tw_ranked *entities,
                      uint32_t count);

#endif
