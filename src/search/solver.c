#include "search/solver.h"

#include "world/filter.h"
#include "world/side.h"

/* What is still to do once a term has held. It lives on the stack. */
typedef struct rest {
    enum { NEXT_TERM, IF_NEW, NOTE_MATCH, STOP, REPORT } job;
    uint8_t term, branch;
    bool *matched;
    const tw_receiver *receiver;
    const struct rest *outer;
} rest;

/* These all return true to stop the search. */
static bool solve(tw_solver *solver, uint8_t index, const rest *then);

bool tw_term_holds(tw_solver *solver, uint8_t index)
{
    return solve(solver, index, &(rest){.job = STOP});
}

/* A binding that an earlier alternative has too has been found already. */
static bool is_new(tw_solver *solver, const rest *then)
{
    for (uint8_t branch = solver->first[then->term]; branch != then->branch;
         branch = solver->next[branch])
        if (tw_term_holds(solver, branch)) return false;
    return true;
}

static bool go_on(tw_solver *solver, const rest *then)
{
    for (;; then = then->outer) {
        switch (then->job) {
        case NEXT_TERM:
            if (then->term == TW_NO_TERM) break;
            return solve(solver, then->term,
                         &(rest){.term = solver->next[then->term], .outer = then->outer});
        case IF_NEW:
            if (!is_new(solver, then)) return false;
            break;
        case NOTE_MATCH: *then->matched = true; break;
        case STOP: return true;
        case REPORT: return then->receiver->receive(then->receiver->data);
        }
    }
}

static bool is_bound(const tw_solver *solver, uint8_t variable)
{
    return solver->bound & tw_variable_bit(variable);
}

/* Goes on with a variable, which may be bound or open, standing for an entity. */
TW_INLINE bool go_on_with(tw_solver *solver, uint8_t variable, uint32_t entity, const rest *then)
{
    if (variable == TW_ANYTHING) return go_on(solver, then);
    if (is_bound(solver, variable))
        return solver->values[variable] == entity && go_on(solver, then);
    if (!tw_may_bind(solver, entity)) return false;
    solver->values[variable] = entity;
    solver->bound |= tw_variable_bit(variable);
    const bool stop = go_on(solver, then);
    solver->bound &= ~tw_variable_bit(variable);
    return stop;
}

tw_filter tw_filter_to_scan(const tw_solver *solver, const tw_filter *filter)
{
    tw_filter own = filter ? *filter : (tw_filter){0};
    own.hidden = solver->search->disabled_too ? NULL : solver->world->disabled;
    own.local_too = solver->local_too;
    return own;
}

/* Binds a variable to each match of a filter, and then solves a term, or with none goes on. */
static TW_NOINLINE bool scan(tw_solver *solver, const tw_filter *of, uint8_t variable,
                             uint8_t index, const rest *then)
{
    const tw_filter filter = tw_filter_to_scan(solver, of);
    bool stop = false;
    uint64_t rows[TW_PAGE_WORDS];
    solver->bound |= tw_variable_bit(variable);
    TW_FOR_PAGES (page, solver->world, &filter) {
        tw_match_page(&filter, page, rows);
        for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
            for (uint64_t left = rows[word]; left && !stop; left &= left - 1) {
                solver->values[variable] = page->entities[word * 64 + tw_lowest(left)];
                stop = index == TW_NO_TERM ? go_on(solver, then) : solve(solver, index, then);
            }
        if (stop) break;
    }
    solver->bound &= ~tw_variable_bit(variable);
    return stop;
}

static bool solve_matches(tw_solver *solver, const tw_term *term, const rest *then)
{
    const tw_filter *filter = &solver->search->filters.at[term->filter];
    if (!is_bound(solver, term->ends[0]))
        return scan(solver, filter, term->ends[0], TW_NO_TERM, then);
    const uint32_t entity = solver->values[term->ends[0]];
    if (!entity) return !filter->any_end && go_on(solver, then);
    const uint32_t place = tw_place_of(solver->world, entity);
    return tw_match_row(filter, place >> TW_ROW_BITS, place % TW_PAGE_ROWS, NULL) &&
           go_on(solver, then);
}

/* NULL if memory runs out. A term never begins again before it has ended, so each has its own. */
static tw_reach *reach_of(tw_solver *solver, uint8_t index)
{
    if (!TW_EXTEND(&solver->world->stage_allocator, solver->reaches, solver->search->terms.count))
        return solver->failed = true, NULL;
    return &solver->reaches.at[index];
}

static tw_reach *begin_reach(tw_solver *solver, uint8_t index, uint32_t entity, uint32_t end)
{
    tw_reach *reach = reach_of(solver, index);
    if (reach)
        tw_begin_reach(reach, solver->world, &solver->search->terms.at[index].edges, entity, end);
    return reach;
}

static bool test_chain(tw_solver *solver, uint8_t index, const rest *then)
{
    const tw_term *term = &solver->search->terms.at[index];
    const uint32_t ends[2] = {solver->values[term->ends[0]], solver->values[term->ends[1]]};
    tw_reach *reach = reach_of(solver, index);
    const bool joins = reach && tw_chain_joins(reach, solver->world, &term->edges, ends);
    solver->failed |= reach && reach->failed;
    return solver->failed || (joins && go_on(solver, then));
}

static bool solve_chains(tw_solver *solver, uint8_t index, uint32_t end, const rest *then)
{
    const tw_term *term = &solver->search->terms.at[index];
    const uint8_t other = term->ends[!end];
    if (is_bound(solver, other)) return test_chain(solver, index, then);
    tw_reach *reach = begin_reach(solver, index, solver->values[term->ends[end]], end);
    for (uint32_t entity; reach && (entity = tw_next_reached(reach, solver->world));)
        if (go_on_with(solver, other, entity, then)) return true;
    return solver->failed |= reach && reach->failed;
}

/* With neither end bound. */
static TW_NOINLINE bool scan_edges(tw_solver *solver, uint8_t index, const rest *then)
{
    const tw_term *term = &solver->search->terms.at[index];
    const uint32_t end =
        term->ends[TW_SOURCE] == TW_ANYTHING && term->ends[TW_TARGET] != TW_ANYTHING;
    tw_store *marker = tw_end_marker(&term->edges, end);
    if (!marker) return false;
    const tw_filter ends = tw_holders_of(marker, solver->local_too);
    if (term->ends[end] != TW_ANYTHING) return scan(solver, &ends, term->ends[end], index, then);
    for (tkw_iter iter = tw_filter_iterate(solver->world, &ends); tkw_next(&iter);)
        if (tw_degree(solver->world, &term->edges, iter.entity.index, end))
            return go_on(solver, then);
    return false;
}

static bool solve_joined(tw_solver *solver, uint8_t index, const rest *then)
{
    const tw_term *term = &solver->search->terms.at[index];
    const uint32_t end = is_bound(solver, term->ends[TW_SOURCE]) ? TW_SOURCE : TW_TARGET;
    if (!is_bound(solver, term->ends[end])) return scan_edges(solver, index, then);
    const uint32_t entity = solver->values[term->ends[end]];
    const uint8_t other = term->ends[!end];
    if (other == TW_ANYTHING)
        return tw_degree(solver->world, &term->edges, entity, end) && go_on(solver, then);
    if (tw_chains(&term->edges)) return solve_chains(solver, index, end, then);
    if (is_bound(solver, other))
        return tw_has_edge(solver->world, &term->edges, entity, solver->values[other]) &&
               go_on(solver, then);
    tw_neighbours walk = tw_neighbours_of(solver->world, &term->edges, entity, end);
    for (uint32_t neighbour; (neighbour = tw_next_neighbour(&walk));)
        if (go_on_with(solver, other, neighbour, then)) return true;
    return false;
}

/* Zero if there is none. The first few levels of a tree need no memory. */
static uint32_t find_above(tw_solver *solver, uint8_t index)
{
    enum { FEW_LEVELS = 16 };
    const tkw_world *world = solver->world;
    const tw_term *term = &solver->search->terms.at[index];
    uint32_t entity = solver->values[term->ends[0]];
    if (!entity || (term->self_too && tw_holding(term->store, tw_place_of(world, entity))))
        return entity;
    for (int level = 0; level < FEW_LEVELS; level++) {
        tw_neighbours targets = tw_neighbours_of(world, &term->edges, entity, TW_SOURCE);
        const uint32_t target = tw_next_neighbour(&targets);
        if (!target || tw_holding(term->store, tw_place_of(world, target))) return target;
        if (targets.next) break;
        entity = target;
    }
    tw_reach *reach = begin_reach(solver, index, entity, TW_SOURCE);
    while (reach && (entity = tw_next_reached(reach, world)))
        if (tw_holding(term->store, tw_place_of(world, entity))) return entity;
    solver->failed |= reach && reach->failed;
    return 0;
}

static bool solve_equals(tw_solver *solver, uint8_t index, const rest *then)
{
    const uint8_t *ends = solver->search->terms.at[index].ends;
    const int known = !is_bound(solver, ends[0]);
    if (!is_bound(solver, ends[known])) return scan(solver, NULL, ends[0], index, then);
    const uint32_t entity = solver->values[ends[known]];
    return entity && go_on_with(solver, ends[!known], entity, then);
}

/* Goes on with those of some variables that are not bound having found nothing. */
static bool go_on_without(tw_solver *solver, tw_variables variables, const rest *then)
{
    variables &= ~solver->bound;
    for (tw_variables left = variables; left; left &= left - 1)
        solver->values[tw_lowest(left)] = 0;
    solver->bound |= variables;
    solver->absent |= variables;
    const bool stop = go_on(solver, then);
    solver->bound &= ~variables;
    solver->absent &= ~variables;
    return stop;
}

static bool solve_optional(tw_solver *solver, const tw_term *term, const rest *then)
{
    if (!term->introduces) return go_on(solver, then);
    bool matched = false;
    if (solve(solver, term->first, &(rest){.job = NOTE_MATCH, .matched = &matched, .outer = then}))
        return true;
    return !matched && !(term->introduces & solver->bound) &&
           go_on_without(solver, term->introduces, then);
}

/* A term is passed over if one of its optional variables has found nothing. Those that it would
 * bring then find nothing too, and its others must still be entities. */
static bool pass_over(tw_solver *solver, uint8_t index, const rest *then)
{
    const tw_term *term = &solver->search->terms.at[index];
    const tw_variables open = term->binds & ~term->introduces & ~solver->bound;
    if (open) return scan(solver, NULL, (uint8_t)tw_lowest(open), index, then);
    return !(term->introduces & solver->bound & ~solver->absent) &&
           go_on_without(solver, term->introduces, then);
}

static bool solve_alternatives(tw_solver *solver, uint8_t index, const rest *then)
{
    const bool tests = !(solver->search->terms.at[index].binds & ~solver->bound);
    for (uint8_t branch = solver->first[index]; branch != TW_NO_TERM;
         branch = solver->next[branch]) {
        if (tests && tw_term_holds(solver, branch)) return go_on(solver, then);
        if (!tests && solve(solver, branch,
                            &(rest){.job = IF_NEW, .term = index, .branch = branch, .outer = then}))
            return true;
    }
    return false;
}

static bool solve(tw_solver *solver, uint8_t index, const rest *then)
{
    const tw_term *term = &solver->search->terms.at[index];
    if (TW_UNLIKELY(term->late) && term->binds & solver->absent)
        return pass_over(solver, index, then);
    if (TW_UNLIKELY(term->needs & ~solver->bound))
        return scan(solver, NULL, (uint8_t)tw_lowest(term->needs & ~solver->bound), index, then);
    switch (term->kind) {
    case TW_ALL_OF: return go_on(solver, &(rest){.term = solver->first[index], .outer = then});
    case TW_ANY_OF: return solve_alternatives(solver, index, then);
    case TW_NOT: return !tw_term_holds(solver, term->first) && go_on(solver, then);
    case TW_OPTIONAL: return solve_optional(solver, term, then);
    case TW_JOINED: return solve_joined(solver, index, then);
    case TW_EQUALS: return solve_equals(solver, index, then);
    case TW_COMPARES: return tw_comparison_holds(solver, index) && go_on(solver, then);
    case TW_ABOVE: {
        const uint32_t holder = find_above(solver, index);
        return holder && go_on_with(solver, term->ends[1], holder, then);
    }
    default: return solve_matches(solver, term, then);
    }
}

void tw_solve_term(tw_solver *solver, uint8_t index, bool and_later, const tw_receiver *receiver)
{
    const rest report = {.job = REPORT, .receiver = receiver};
    solve(solver, index,
          &(rest){.term = and_later ? solver->next[index] : TW_NO_TERM, .outer = &report});
}

bool tw_is_solvable(tw_solver *solver)
{
    return !solver->failed && tw_term_holds(solver, 0) && !solver->failed;
}

void tw_solver_begin(tw_solver *solver, const tkw_search *search, tw_variables more)
{
    tkw_world *world = search->world;
    *solver = (tw_solver){.world = world,
                          .search = search,
                          .local_too = search->local_too || tw_on_local_side(world),
                          .bound = more};
    for (uint32_t i = 0; i < search->variable_count; i++) {
        const tw_variable *variable = &search->variables[i];
        if (!variable->path && tw_is_none(variable->bound)) continue;
        const tkw_entity entity = variable->path
                                      ? tkw_at_path(world, (tkw_entity){0, 0}, variable->path)
                                      : variable->bound;
        solver->values[i] = tw_is_alive(world, entity) ? entity.index : 0;
        solver->bound |= (tw_variables)1 << i;
    }
    solver->failed = !tw_locate_fields(solver);
    tw_plan_search(solver, !more);
}

void tw_solver_release(tw_solver *solver, const tkw_allocator *allocator)
{
    for (uint32_t i = 0; i < solver->reaches.count; i++)
        tw_reach_release(&solver->reaches.at[i], allocator);
    TW_RELEASE(allocator, solver->reaches);
    TW_RELEASE(allocator, solver->fields);
}
