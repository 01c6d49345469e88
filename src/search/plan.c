/* Ordering a search's terms. At each turn, the one goes next that is expected to leave the fewest
 * solutions for each that it is given. A large search then tries each other term in first place,
 * and keeps the plan with the least work. The figures are all counts of the world's state, so that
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

/* The work for one binding, in about the time that a scan takes over one entity. */
#define TO_LOOK_UP 2.0 /* the head of a list */
#define TO_TEST 3.0
#define TO_WALK 8.0 /* to a pair in a list, which may lie anywhere */
#define TO_BACKTRACK 20.0

/* Other plans are tried only if the first may have this many bindings, and has so few terms. */
enum { MANY_BINDINGS = 2048, FEW_TERMS = 12 };

typedef struct planner {
    tw_solver *solver;
    uint8_t opening;                 /* the term that must go first, or TW_NO_TERM */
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

static double count_edges(planner *plan, uint8_t index)
{
    const tw_pairs *pairs = plan->solver->search->terms.at[index].edges.pairs;
    return pairs ? (double)pairs->table->count * (1 + pairs->table->symmetric)
                 : count_of(plan, index, TW_SOURCE);
}

static double cost_of_joining(planner *plan, uint8_t index, tw_variables bound)
{
    const tw_solver *solver = plan->solver;
    const tw_term *term = &solver->search->terms.at[index];
    const double factor = tw_chains(&term->edges) ? CHAIN_FACTOR : 1;
    if (!(term->binds & ~bound)) return tw_chains(&term->edges) ? FOR_SCOPE : FOR_JOINED;
    const double edges = count_edges(plan, index);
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
    if (!outer && plan->opening != TW_NO_TERM && !placed[plan->opening]) return plan->opening;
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

static void plan_from(planner *plan, uint8_t opening)
{
    bool placed[TW_MOST_TERMS] = {0};
    plan->opening = opening;
    plan_inside(plan, 0, placed, plan->solver->bound);
}

/* What is expected once some of a plan's terms have been solved. Of two sets of entities that one
 * variable must be in, the smaller is taken to lie within the larger. */
typedef struct forecast {
    double bindings, work;
    tw_variables bound;
    double choices[TKW_MAX_VARIABLES]; /* how many entities each may be; zero if not known */
} forecast;

/* Confines a variable to a set of entities. Returns the size of the larger of its two sets. */
static double confine(forecast *ahead, uint8_t variable, double size)
{
    double *choices = &ahead->choices[variable];
    size = TW_MAX(size, 1);
    const double larger = TW_MAX(*choices, size);
    *choices = *choices > 0 ? TW_MIN(*choices, size) : size;
    return larger;
}

static void forecast_matching(planner *plan, uint8_t index, forecast *ahead)
{
    const tw_term *term = &plan->solver->search->terms.at[index];
    const double count = count_of(plan, index, 0), among = confine(ahead, term->ends[0], count);
    const bool scans = term->binds & ~ahead->bound;
    ahead->work += ahead->bindings * (scans ? count : TO_TEST);
    ahead->bindings *= scans ? count : count / among;
}

static void forecast_joining(planner *plan, uint8_t index, forecast *ahead)
{
    const tw_term *term = &plan->solver->search->terms.at[index];
    const tw_variables open = term->binds & ~ahead->bound;
    double each = count_edges(plan, index);
    for (uint32_t end = 0; end < 2; end++) {
        const double among = confine(ahead, term->ends[end], count_of(plan, index, end));
        if (!(open & tw_variable_bit(term->ends[end]))) each /= among;
    }
    if (open && term->binds & plan->solver->bound)
        each = cost_of_joining(plan, index, ahead->bound);
    const double starts = open == term->binds ? TW_MAX(count_of(plan, index, TW_SOURCE), 1) : 1;
    const double walking = open && each > starts ? each * TO_WALK : 0;
    ahead->work += ahead->bindings * (starts * (open ? TO_LOOK_UP : TO_TEST) + walking);
    ahead->bindings *= each;
}

static double work_of_plan(planner *plan)
{
    const tw_solver *solver = plan->solver;
    forecast ahead = {.bindings = 1, .bound = solver->bound};
    TW_FOR_EARLY_TERMS (index, solver) {
        const tw_term *term = &solver->search->terms.at[index];
        if (term->kind == TW_MATCHES) {
            forecast_matching(plan, index, &ahead);
        } else if (tw_is_one_edge(term)) {
            forecast_joining(plan, index, &ahead);
        } else {
            const double each = cost_of(plan, index, ahead.bound);
            ahead.work += ahead.bindings * TW_MAX(each, 1) * TO_BACKTRACK;
            ahead.bindings *= each;
        }
        ahead.bound |= term->binds;
    }
    return ahead.work;
}

static bool is_worth_replanning(planner *plan)
{
    const tw_solver *solver = plan->solver;
    tw_variables bound = solver->bound;
    uint32_t terms = 0;
    TW_FOR_EARLY_TERMS (index, solver)
        terms++;
    if (terms < 2 || terms > FEW_TERMS) return false;
    double bindings = 1;
    TW_FOR_EARLY_TERMS (index, solver) {
        bindings *= cost_of(plan, index, bound);
        if (bindings >= MANY_BINDINGS) return true;
        bound |= solver->search->terms.at[index].binds;
    }
    return false;
}

void tw_plan_search(tw_solver *solver, bool for_all)
{
    const tkw_search *search = solver->search;
    planner plan;
    plan.solver = solver;
    memset(plan.counts, 0, search->terms.count * sizeof *plan.counts);
    plan_from(&plan, TW_NO_TERM);
    if (!for_all || !is_worth_replanning(&plan)) return;

    uint8_t best = TW_NO_TERM;
    double least = work_of_plan(&plan);
    TW_FOR_INSIDE (index, search, 0) {
        const tw_term *term = &search->terms.at[index];
        if (term->late || (term->kind != TW_MATCHES && term->kind != TW_JOINED)) continue;
        plan_from(&plan, index);
        const double work = work_of_plan(&plan);
        if (work >= least) continue;
        best = index;
        least = work;
    }
    plan_from(&plan, best);
}
