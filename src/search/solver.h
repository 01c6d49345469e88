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

    size_t count;
    tw_solutions *keeps; /* where the solutions go, or NULL to count them */
} tw_solver;

/* Binds what is bound beforehand. `more` are variables that the caller will bind. It then makes a
 * plan. Release the solver even if it has .failed. */
void tw_solver_begin(tw_solver *solver, const tkw_search *search, tw_variables more);
void tw_solver_release(tw_solver *solver, const tkw_allocator *allocator);

/* Orders the terms, with the cheapest first. */
void tw_plan_search(tw_solver *solver);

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

/* The first counts or keeps every solution. The second says whether there is one. */
void tw_solve(tw_solver *solver);
bool tw_is_solvable(tw_solver *solver);

/* For a TW_COMPARES whose variables are bound. */
bool tw_comparison_holds(const tw_solver *solver, uint8_t term);

/* False if memory runs out. */
bool tw_locate_fields(tw_solver *solver);

#endif
