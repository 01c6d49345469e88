/* Ordering a search's terms. At each turn, the one goes next that is expected to leave the fewest
 * solutions for each that it is given. The figures are all counts of the world's state, so that
 * alone decides the order of the results. */
#include "search/solver.h"
#include "world/filter.h"

/* What tests are expected to leave. They differ only so that the cheapest is made first. */
#define FOR_EQUALS 0.3
#define FOR_MATCHES 0.4
#define FOR_COMPARES 0.5
#define FOR_JOINED 0.6
#define FOR_SCOPE 0.8
#define CHAIN_FACTOR 4.0

typedef struct planner {
    tw_solver *solver;
    double counts[TW_MOST_TERMS][2]; /* plus one, once they are known */
} planner;

static double count_matches(const planner *plan, const tw_filter *filter)
{
    const tw_filter own = tw_filter_to_scan(plan->solver, filter);
    return (double)tw_filter_count(plan->solver->world, &own);
}

/* How many entities match a TW_MATCHES, or are at one end of a TW_JOINED. */
static double count_of(planner *plan, uint8_t index, uint32_t end)
{
    double *count = &plan->counts[index][end];
    if (*count > 0) return *count - 1;
    const tkw_search *search = plan->solver->search;
    const tw_term *term = &search->terms.at[index];
    tw_store *marker = term->kind == TW_JOINED ? tw_end_marker(&term->edges, end) : NULL;
    *count = 1;
    if (term->kind == TW_MATCHES) *count += count_matches(plan, &search->filters.at[term->filter]);
    if (marker) *count += count_matches(plan, &(tw_filter[]){tw_holders_of(marker, false)}[0]);
    return *count - 1;
}

static double cost_of_joining(planner *plan, uint8_t index, tw_variables bound)
{
    const tw_solver *solver = plan->solver;
    const tw_term *term = &solver->search->terms.at[index];
    const tw_pairs *pairs = term->edges.pairs;
    const double factor = term->edges.chains ? CHAIN_FACTOR : 1;
    if (!(term->binds & ~bound)) return term->edges.chains ? FOR_SCOPE : FOR_JOINED;
    const double edges = pairs ? (double)pairs->table->count * (1 + pairs->table->symmetric)
                               : count_of(plan, index, TW_SOURCE);
    if (!(term->binds & bound)) return factor * edges;
    const uint32_t end = bound & tw_variable_bit(term->ends[TW_SOURCE]) ? TW_SOURCE : TW_TARGET;
    const uint32_t known =
        solver->bound >> term->ends[end] & 1 ? solver->values[term->ends[end]] : 0;
    if (known) return factor * tw_degree(solver->world, &term->edges, known, end);
    return factor * edges / TW_MAX(count_of(plan, index, end), 1);
}

static double cost_of(planner *plan, uint8_t index, tw_variables bound)
{
    const tkw_search *search = plan->solver->search;
    const tw_term *term = &search->terms.at[index];
    const double everything = (double)search->world->alive + 2;
    const tw_variables open = term->binds & ~bound;
    if (term->needs & ~bound) return everything * tw_popcount(term->needs & ~bound);
    double cost = term->kind == TW_ALL_OF ? everything : 0;
    switch (term->kind) {
    case TW_MATCHES: return open ? count_of(plan, index, 0) : FOR_MATCHES;
    case TW_JOINED: return cost_of_joining(plan, index, bound);
    case TW_EQUALS: return open == term->binds && open ? everything : FOR_EQUALS;
    case TW_COMPARES: return FOR_COMPARES;
    case TW_ALL_OF:
    case TW_ANY_OF:
        if (!open) return FOR_SCOPE;
        TW_FOR_INSIDE (inner, search, index) {
            const double own = TW_MAX(cost_of(plan, inner, bound), 1);
            const bool opens = search->terms.at[inner].binds & open;
            cost = term->kind == TW_ANY_OF ? cost + own : (opens ? TW_MIN(cost, own) : cost);
        }
        return cost;
    default: return FOR_SCOPE;
    }
}

/* Of the terms inside one that have no place yet. Those that are late keep their order. */
static uint8_t cheapest_left(planner *plan, uint8_t outer, const bool *placed, tw_variables bound)
{
    const tkw_search *search = plan->solver->search;
    uint8_t best = TW_NO_TERM, first_late = TW_NO_TERM;
    double least = 0;
    TW_FOR_INSIDE (index, search, outer) {
        if (placed[index]) continue;
        if (search->terms.at[outer].kind != TW_ALL_OF) return index;
        if (search->terms.at[index].late) {
            if (first_late == TW_NO_TERM) first_late = index;
            continue;
        }
        const bool alone = best == TW_NO_TERM && search->terms.at[index].next == TW_NO_TERM;
        const double cost = alone ? 0 : cost_of(plan, index, bound);
        if (best != TW_NO_TERM && cost >= least) continue;
        best = index;
        least = cost;
    }
    return best == TW_NO_TERM ? first_late : best;
}

static void plan_inside(planner *plan, uint8_t outer, bool *placed, tw_variables bound)
{
    tw_solver *solver = plan->solver;
    const tw_term *terms = solver->search->terms.at;
    uint8_t *link = &solver->first[outer];
    bound |= terms[outer].needs;
    while ((*link = cheapest_left(plan, outer, placed, bound)) != TW_NO_TERM) {
        const uint8_t index = *link;
        placed[index] = true;
        plan_inside(plan, index, placed, bound);
        if (terms[outer].kind == TW_ALL_OF) bound |= terms[index].binds;
        link = &solver->next[index];
    }
}

void tw_plan_search(tw_solver *solver)
{
    planner plan;
    plan.solver = solver;
    memset(plan.counts, 0, solver->search->terms.count * sizeof *plan.counts);
    bool placed[TW_MOST_TERMS] = {0};
    plan_inside(&plan, 0, placed, solver->bound);
}
