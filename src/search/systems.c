/* Searches in systems. What a search asks of the types of $this joins the system's own filter,
 * which is what membership follows. Any other term is solved each time that the system runs. */
#include "schedule/schedule.h"
#include "search/solver.h"
#include "world/filter.h"
#include "world/report.h"

static const char add_call[] = "tkw_system_add";

/* The system's filter, as it is by now, takes the place of the first term's. */
static tkw_iter loop_for(const tw_system *system)
{
    tkw_search *search = system->search;
    search->filters.at[search->terms.at[search->terms.at[0].first].filter] = system->filter;
    return tw_search_loop(search);
}

static void narrow(const tw_system *system, const tw_page *page, uint64_t rows[TW_PAGE_WORDS])
{
    tkw_world *world = system->ctx.world;
    tw_solver solver;
    tw_solver_begin(&solver, system->search, tw_variable_bit(TW_THIS));
    TW_FOR_BITS (row, rows, TW_PAGE_WORDS) {
        solver.values[TW_THIS] = page->entities[row];
        if (!tw_is_solvable(&solver)) tw_clear(rows, row);
    }
    tw_solver_release(&solver, &world->stage_allocator);
    if (solver.failed)
        tw_fail_step(world, TKW_ERROR_MEMORY, "out of memory, so its search missed some entities");
}

static const tw_search_calls calls = {loop_for, narrow, tkw_search_free};

/* False if the system's filter cannot take the other, and then it is as it was. */
static bool merge_filter(tw_filter *into, const tw_filter *from)
{
    tw_filter both = *into;
    if (into->any_end > into->all_end && from->any_end > from->all_end) return false;
    for (uint32_t term = 0; term < from->none_end; term++) {
        const tw_filter_list list = term < from->all_end ? TW_REQUIRED : TW_ALTERNATIVE;
        if (!tw_filter_add(&both, term < from->any_end ? list : TW_EXCLUDED, from->terms[term]))
            return false;
    }
    *into = both;
    return true;
}

/* Takes out the terms that the system's filter can stand for. An optional one that binds nothing
 * asks nothing. */
static void take_plain_terms(tkw_search *search, tw_system *system)
{
    tw_term *terms = search->terms.at;
    for (uint8_t *link = &terms[0].first; *link != TW_NO_TERM;) {
        const tw_term *term = &terms[*link];
        const bool idle =
            term->kind == TW_OPTIONAL && !term->introduces && search->cascading == TW_NO_TERM;
        if (idle || (term->kind == TW_MATCHES && term->ends[0] == TW_THIS &&
                     merge_filter(&system->filter, &search->filters.at[term->filter])))
            *link = term->next;
        else
            link = &terms[*link].next;
    }
}

/* Has the search begin with a term for the system's filter. False if it has no room for that. */
static bool add_own_term(tkw_search *search)
{
    if (search->terms.count == TW_MOST_TERMS || !TW_MAKE_ROOM(&search->allocator, search->terms) ||
        !TW_MAKE_ROOM(&search->allocator, search->filters))
        return false;
    TW_PUSH(search->terms, ((tw_term){.kind = TW_MATCHES,
                                      .first = TW_NO_TERM,
                                      .next = search->terms.at[0].first,
                                      .ends = {TW_THIS, TW_ANYTHING},
                                      .filter = (uint8_t)search->filters.count,
                                      .binds = tw_variable_bit(TW_THIS)}));
    TW_PUSH(search->filters, ((tw_filter){.local_too = true}));
    search->terms.at[0].first = (uint8_t)(search->terms.count - 1);
    search->terms.at[0].binds |= tw_variable_bit(TW_THIS);
    return true;
}

/* What a batch reads through its search counts as looked up, so no other batch writes it meanwhile.
 */
static bool declare_reads(const tkw_search *search, tw_filter *looks_up)
{
    for (uint32_t i = 0; i < search->terms.count; i++) {
        const tw_term *term = &search->terms.at[i];
        const tw_relation *list = term->edges.of_field;
        tw_store *const read[] = {term->kind == TW_ABOVE ? term->store : NULL, term->sides[0].store,
                                  term->sides[1].store, list ? list->holder : NULL};
        for (size_t at = 0; at < TW_LENGTH(read); at++)
            if (read[at] && read[at]->size && !read[at]->pairs &&
                !tw_filter_add(looks_up, TW_ALTERNATIVE, read[at]))
                return false;
    }
    return true;
}

static const char *fault_of(const tkw_search *search, const tkw_system_desc *desc)
{
    const tw_variables others = search->terms.at[0].binds & ~tw_variable_bit(TW_THIS);
    bool several = false;
    for (tw_variables left = others; left; left &= left - 1)
        several |= !search->variables[tw_lowest(left)].path;
    if (desc->inserted || desc->removed || desc->delay || desc->order_by.type ||
        !(desc->each || desc->batch))
        return "which membership cannot follow. That follows only the components, tags and groups "
               "of $this, with ! and one ||, and pairs to or from anything; use .each or .batch "
               "with "
               "no .inserted, .removed or .order_by";
    if (desc->batch && search->cascading != TW_NO_TERM)
        return "which cascades, but batches go in the order of storage; use up, or .each";
    if (desc->each && desc->changed.items[0] && several)
        return "which may have several solutions for one entity, so it cannot have .changed; drop "
               "one of them";
    return NULL;
}

static tkw_status use_search(tkw_world *world, tw_system *system, tkw_search *search)
{
    system->filter.local_too |= search->local_too;
    if (system->desc.batch && !declare_reads(search, &system->looks_up))
        return tw_fail(world, TKW_ERROR_LIMIT, "%s: system \"%s\" looks up more than 48 types",
                       add_call, system->name);
    take_plain_terms(search, system);
    if (search->terms.at[0].first == TW_NO_TERM) return TKW_OK;
    const char *fault = fault_of(search, &system->desc);
    if (fault)
        return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: system \"%s\" has a term in its .search %s",
                       add_call, system->name, fault);
    if (system->desc.each && !add_own_term(search)) return tw_fail_memory(world, add_call, NULL);
    system->search = search;
    system->search_calls = &calls;
    return TKW_OK;
}

static tkw_status searching(tkw_world *world, tw_system *system)
{
    tkw_error error;
    tkw_search *search = tw_compile_for_system(world, system->desc.search, &error);
    if (!search)
        return tw_fail(world, error.status, "%s: system \"%s\", in its .search: %s", add_call,
                       system->name, error.message);
    const tkw_status status = use_search(world, system, search);
    if (!system->search) tkw_search_free(search);
    return status;
}

const tw_module tw_search_module = {.searching = searching};
