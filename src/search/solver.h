/* Solving a search by backtracking. The world must not change meanwhile.
 *
 * Each term looks at which of its variables are bound when its turn comes, and binds the rest in
 * every way that holds. So any order of terms gives the same solutions, and a plan is only an
 * order.
 */
#ifndef TW_SEARCH_SOLVER_H
#define TW_SEARCH_SOLVER_H

#include "search/edges.h"

/* Where a compared field lies in its value. A reload may change that, or take the field away. */
typedef struct tw_located {
    tkw_field field; /* of no kind if it has gone */
    size_t offset;
} tw_located;

typedef struct tw_solver {
    tkw_world *world;
    const tkw_search *search;
    bool local_too;
    bool failed; /* memory ran out */

    uint32_t values[TKW_MAX_VARIABLES]; /* the indices of entities, or zero */
    tw_variables bound;
    tw_variables absent; /* of those, the optional ones that have found nothing */

    uint8_t first[TW_MOST_TERMS], next[TW_MOST_TERMS]; /* as in the terms, in the plan's order */
    TW_ARRAY(tw_reach) reaches;                        /* by term */
    TW_ARRAY(tw_located) fields;                       /* two for each term */
} tw_solver;

/* Binds what is bound beforehand. `more` are variables that the caller will bind. It then makes a
 * plan. Release the solver even if it has .failed. */
void tw_solver_begin(tw_solver *solver, const tkw_search *search, tw_variables more);
void tw_solver_release(tw_solver *solver, const tkw_allocator *allocator);

/* Orders the terms. With `for_all`, the plan is for finding every solution, and not just one. */
void tw_plan_search(tw_solver *solver, bool for_all);

/* Goes through the root's terms in the plan's order, up to the first that is late. */
#define TW_FOR_EARLY_TERMS(index, solver)                                  \
    for (uint8_t index = (solver)->first[0];                               \
         (index) != TW_NO_TERM && !(solver)->search->terms.at[index].late; \
         (index) = (solver)->next[index])

/* Whether a term asks for a single edge between two variables. */
static inline bool tw_is_one_edge(const tw_term *term)
{
    return term->kind == TW_JOINED && !tw_chains(&term->edges) && term->ends[0] != TW_ANYTHING &&
           term->ends[1] != TW_ANYTHING;
}

/* Whether a variable may be bound to a live entity. */
static inline bool tw_may_bind(const tw_solver *solver, uint32_t entity)
{
    const tkw_world *world = solver->world;
    if (TW_UNLIKELY(entity >= TW_FIRST_LOCAL) && !solver->local_too) return false;
    return TW_LIKELY(!world->disabled->columns.count) || solver->search->disabled_too ||
           !tw_holding(world->disabled, tw_place_of(world, entity));
}

/* A filter of the search's, or with NULL an empty one, for finding the entities that it may bind.
 */
tw_filter tw_filter_to_scan(const tw_solver *solver, const tw_filter *filter);

/* Is told of each way in which terms hold, while the solver has those bindings. It returns true to
 * stop the search. */
typedef struct tw_receiver {
    bool (*receive)(void *data);
    void *data;
} tw_receiver;

/* Finds each way in which a term holds, or with `and_later` it and those after it in the plan. */
void tw_solve_term(tw_solver *solver, uint8_t index, bool and_later, const tw_receiver *receiver);

/* Whether a term holds in any way. */
bool tw_term_holds(tw_solver *solver, uint8_t index);

/* Whether the whole search has a solution. */
bool tw_is_solvable(tw_solver *solver);

/* Counts every solution, and adds it to `keeps` unless that is NULL. See join.c. */
size_t tw_solve(tw_solver *solver, tw_solutions *keeps);

/* For a TW_COMPARES whose variables are bound. */
bool tw_comparison_holds(const tw_solver *solver, uint8_t term);

/* False if memory runs out. */
bool tw_locate_fields(tw_solver *solver);

#endif
