/* Counting a search's solutions, and looping over them. A loop finds them all when it begins, so
 * the solver never meets a world that is changing, and they can be sorted. */
#include "base/guess.h"
#include "search/builder.h"
#include "search/solver.h"
#include "world/filter.h"
#include "world/queue.h"
#include "world/report.h"
#include "world/side.h"

static TW_COLD tkw_status fail_variable(const tkw_search *search, const char *call,
                                        const char *name)
{
    tw_guess guess = {.written = name ? name + (*name == '$') : ""};
    for (uint32_t i = 0; i < search->variable_count; i++)
        if (search->variables[i].name) tw_consider(&guess, search->variables[i].name);
    return tw_fail(search->world, TKW_ERROR_NAME, "%s: the search has no variable \"%.100s\"; %s",
                   call, guess.written, tw_advice(&guess, "name one that it has"));
}

tkw_status tkw_search_bind(tkw_search *search, const char *variable, tkw_entity entity)
{
    static const char call[] = "tkw_search_bind";
    if (!search) return TKW_ERROR_ARGUMENT;
    const tkw_status status = tkw_refuse_in_batch(search->world, call);
    if (status) return status;
    const uint8_t index = tw_variable_named(search, variable);
    if (index == TW_ANYTHING) return fail_variable(search, call, variable);
    search->variables[index].bound = entity;
    return TKW_OK;
}

/* Whether the search is no more than a query, which `filter` then is. */
static bool is_plain(const tkw_search *search, tw_filter *filter)
{
    const tw_term *term = &search->terms.at[search->terms.at[0].first];
    if (term->kind != TW_MATCHES || term->next != TW_NO_TERM || term->ends[0] != TW_THIS ||
        !tw_is_none(search->variables[TW_THIS].bound) || search->group_by != TW_ANYTHING)
        return false;
    *filter = search->filters.at[term->filter];
    filter->hidden = search->disabled_too ? NULL : search->world->disabled;
    filter->local_too = search->local_too || tw_on_local_side(search->world);
    return true;
}

static bool may_read_fields(const tkw_search *search, const char *call)
{
    for (uint32_t i = 0; search->world->guards & TW_IN_STAGE && i < 2 * search->terms.count; i++) {
        const tw_store *store = search->terms.at[i / 2].sides[i % 2].store;
        if (store && !store->pairs && !tw_may_look_up(search->world, call, store->type, store))
            return false;
    }
    return true;
}

/* A variable that is bound to a dead entity has no solutions. A name that is gone only makes its
 * own terms false. */
static bool has_dead_binding(const tw_solver *solver)
{
    for (uint32_t i = 0; i < solver->search->variable_count; i++)
        if (solver->search->variables[i].name && solver->bound >> i & 1 && !solver->values[i])
            return true;
    return false;
}

size_t tkw_search_count(tkw_search *search)
{
    static const char call[] = "tkw_search_count";
    tw_filter filter;
    if (!search || tw_check_read(search->world, call, NULL, search->local_too)) return 0;
    if (is_plain(search, &filter)) return tw_filter_count(search->world, &filter);
    if (!may_read_fields(search, call)) return 0;
    tw_solver solver;
    tw_solver_begin(&solver, search, 0);
    const size_t count = has_dead_binding(&solver) ? 0 : tw_solve(&solver, NULL);
    tw_solver_release(&solver, &search->world->stage_allocator);
    if (solver.failed) tw_fail_step(search->world, TKW_ERROR_MEMORY, "%s: out of memory", call);
    return solver.failed ? 0 : count;
}

/* Sorts the solutions by a variable's index, or by its depth along some edges. Ties keep their
 * order. False if memory runs out. */
static bool sort_solutions(tw_solutions *loop, uint8_t variable, const tw_edges *edges)
{
    const tkw_search *search = loop->search;
    const uint32_t width = search->variable_count, count = loop->rows.count / width;
    tw_ranking order = {0};
    tw_solutions sorted = {0};
    bool room = TW_RESERVE(&search->allocator, order, count) &&
                TW_RESERVE(&search->allocator, sorted.rows, loop->rows.count);
    for (uint32_t i = 0; room && i < count; i++) {
        tkw_entity *row = loop->rows.at + (size_t)i * width;
        TW_PUSH(order, ((tw_ranked){row[variable].index, row}));
    }
    room = room && (!edges || tw_rank_by_depth(search->world, edges, order.at, count));
    for (uint32_t i = 0; room && i < count; i++)
        order.at[i].rank = order.at[i].rank << 32 | i;
    if (room) tw_sort(order.at, count);
    for (uint32_t i = 0; room && i < count; i++)
        memcpy(sorted.rows.at + (size_t)i * width, order.at[i].item, width * sizeof(tkw_entity));
    if (room && count) memcpy(loop->rows.at, sorted.rows.at, loop->rows.count * sizeof(tkw_entity));
    TW_RELEASE(&search->allocator, sorted.rows);
    TW_RELEASE(&search->allocator, order);
    return room;
}

/* Whether every comparison is an early term, and so must hold in every solution. */
static bool compares_only_early(const tw_solver *solver)
{
    const tkw_search *search = solver->search;
    uint32_t others = 0;
    for (uint32_t i = 0; i < search->terms.count; i++)
        others += search->terms.at[i].kind == TW_COMPARES;
    TW_FOR_EARLY_TERMS (index, solver)
        others -= search->terms.at[index].kind == TW_COMPARES;
    return !others;
}

static bool find_solutions(tw_solutions *loop)
{
    const tkw_search *search = loop->search;
    if (loop->checker) tw_solver_release(loop->checker, &search->allocator);
    if (!loop->checker && !(loop->checker = tw_alloc(&search->allocator, sizeof *loop->checker)))
        return false;
    tw_solver *solver = loop->checker;
    tw_solver_begin(solver, search, 0);
    loop->rows.count = 0;
    loop->given = solver->bound;
    loop->compares_early = search->compares && compares_only_early(solver);
    loop->changes = tw_contents_version(search->world);
    if (!has_dead_binding(solver)) (void)tw_solve(solver, loop);
    const tw_term *cascading =
        search->cascading == TW_NO_TERM ? NULL : &search->terms.at[search->cascading];
    return !solver->failed &&
           (!cascading || sort_solutions(loop, cascading->ends[0], &cascading->edges)) &&
           (search->group_by == TW_ANYTHING || sort_solutions(loop, search->group_by, NULL));
}

/* For a world in which only values can have changed. Every comparison must be an early term. */
static bool comparisons_still_hold(const tw_solutions *loop, const tkw_entity *row)
{
    tw_solver *solver = loop->checker;
    for (uint32_t i = 0; i < loop->search->variable_count; i++)
        solver->values[i] = row[i].index;
    TW_FOR_EARLY_TERMS (index, solver)
        if (loop->search->terms.at[index].kind == TW_COMPARES &&
            !tw_comparison_holds(solver, index))
            return false;
    return true;
}

static bool still_holds(const tw_solutions *loop, const tkw_entity *row)
{
    tw_solver *solver = loop->checker;
    const tkw_search *search = loop->search;
    solver->bound = search->terms.at[0].binds | loop->given;
    solver->absent = 0;
    for (tw_variables left = solver->bound; left; left &= left - 1) {
        const uint32_t i = tw_lowest(left);
        const bool given = loop->given >> i & 1, alive = tw_is_alive(search->world, row[i]);
        if (row[i].index && (alive ? !given && !tw_may_bind(solver, row[i].index)
                                   : !given || search->variables[i].name))
            return false;
        solver->values[i] = alive ? row[i].index : 0;
        if (!row[i].index && !given) solver->absent |= (tw_variables)1 << i;
    }
    return tw_is_solvable(solver);
}

/* The row that a loop has just yielded, or NULL. Its .word is the end of that row. */
static const tkw_entity *row_of(const tkw_iter *iter)
{
    const tw_solutions *loop = iter->private_.source;
    return loop->serial == iter->private_.serial && iter->private_.word
               ? loop->rows.at + iter->private_.word - loop->search->variable_count
               : NULL;
}

/* Fields are written through pointers, so a search that compares them checks every solution. */
static bool may_yield(const tw_solutions *loop, const tkw_entity *row, bool unchanged)
{
    if (unchanged && !loop->search->compares) return true;
    return unchanged && loop->compares_early ? comparisons_still_hold(loop, row)
                                             : still_holds(loop, row);
}

static bool next_solution(tkw_iter *iter)
{
    tw_solutions *loop = iter->private_.source;
    tkw_search *search = loop->search;
    tkw_world *world = search->world;
    if (loop->serial != iter->private_.serial) {
        tw_fail(world, TKW_ERROR_LIMIT,
                "tkw_next: more than %d loops over one search were nested, so this one has ended",
                TW_MOST_LOOPS);
        return false;
    }
    loop->used = ++search->clock;
    const bool unchanged = loop->changes == tw_contents_version(world) &&
                           loop->spawns == world->spawns &&
                           loop->linkings == world->relations->changes;
    while (iter->private_.word < loop->rows.count) {
        iter->private_.word += search->variable_count;
        const tkw_entity *row = row_of(iter);
        if (!may_yield(loop, row, unchanged)) continue;
        iter->entity = row[TW_THIS];
        return true;
    }
    if (loop->checker->failed) tw_fail_step(world, TKW_ERROR_MEMORY, "tkw_next: out of memory");
    loop->serial = loop->used = 0;
    return false;
}

/* One that has ended, or else the one that has waited longest, which `break` has surely left. */
static tw_solutions *take_loop(tkw_search *search)
{
    tw_solutions *loop = search->loops;
    for (tw_solutions *other = loop; other < search->loops + TW_MOST_LOOPS; other++) {
        if (other->epoch != search->world->iterator_epoch) other->used = 0;
        if (other->used < loop->used) loop = other;
    }
    loop->search = search;
    loop->epoch = search->world->iterator_epoch;
    loop->spawns = search->world->spawns;
    loop->linkings = search->world->relations->changes;
    loop->serial = loop->used = ++search->clock;
    return loop;
}

tkw_iter tw_search_loop(tkw_search *search)
{
    tw_filter filter;
    if (is_plain(search, &filter)) return tw_filter_iterate(search->world, &filter);
    tw_solutions *loop = take_loop(search);
    if (!find_solutions(loop)) {
        loop->serial = loop->used = 0;
        tw_fail_step(search->world, TKW_ERROR_MEMORY,
                     "tkw_search_iterate: out of memory, so the loop is empty");
        return (tkw_iter){0};
    }
    tkw_iter iter = tw_custom_iterate(search->world, next_solution, loop);
    iter.private_.serial = loop->serial;
    return iter;
}

tkw_iter tkw_search_iterate(tkw_search *search)
{
    static const char call[] = "tkw_search_iterate";
    if (!search || tw_check_read(search->world, call, NULL, search->local_too) ||
        (search->world->guards & TW_IN_STAGE && tkw_refuse_in_batch(search->world, call)))
        return (tkw_iter){0};
    return tw_search_loop(search);
}

/* For a loop that is not over solutions, and so has only $this. */
static tkw_entity variable_of_query(const tkw_iter *iter, const char *call, const char *variable)
{
    if (variable && strcmp(variable + (*variable == '$'), "this") == 0) return iter->entity;
    tw_fail(iter->private_.world, TKW_ERROR_NAME,
            "%s: this loop has no variable \"%.100s\", only $this", call, variable ? variable : "");
    return (tkw_entity){0, 0};
}

tkw_entity tkw_variable(const tkw_iter *solution, const char *variable)
{
    static const char call[] = "tkw_variable";
    const tkw_entity none = {0, 0};
    if (!solution || !solution->private_.world) return none;
    if (solution->private_.advance != next_solution)
        return variable_of_query(solution, call, variable);
    const tkw_search *search = ((const tw_solutions *)solution->private_.source)->search;
    const uint8_t index = tw_variable_named(search, variable);
    if (index == TW_THIS) return solution->entity;
    if (index == TW_ANYTHING) return fail_variable(search, call, variable), none;
    return row_of(solution) ? row_of(solution)[index] : none;
}

tkw_entity tw_variable_in(const tkw_search *search, const tkw_iter *solution, uint8_t variable)
{
    const tkw_entity none = {0, 0};
    if (!solution || !solution->private_.world) return none;
    if (variable == TW_THIS) return solution->entity;
    if (solution->private_.advance != next_solution ||
        ((const tw_solutions *)solution->private_.source)->search != search)
        return none;
    return row_of(solution) ? row_of(solution)[variable] : none;
}
