/* What is done to a search's tree once it is whole. */
#include "search/builder.h"
#include "world/filter.h"

static tw_variables own_variables(const tw_term *term)
{
    tw_variables variables = 0;
    for (int end = 0; end < 2; end++) {
        variables |= tw_variable_bit(term->ends[end]);
        for (int side = 0; term->kind == TW_COMPARES && side < 2; side++)
            variables |= tw_variable_bit(term->sides[side].ends[end]);
    }
    return variables;
}

/* Those that a term and all inside it have, leaving out `skipped` and, unless `negated_too`, what
 * is inside a TW_NOT. */
static tw_variables mentions(const tkw_search *search, uint8_t outer, uint8_t skipped,
                             bool negated_too)
{
    const tw_term *term = &search->terms.at[outer];
    if (outer == skipped || (term->kind == TW_NOT && !negated_too)) return 0;
    tw_variables variables = own_variables(term);
    TW_FOR_INSIDE (inner, search, outer)
        variables |= mentions(search, inner, skipped, negated_too);
    return variables;
}

static tw_variables variables_with(const tkw_search *search, bool entity)
{
    tw_variables variables = 0;
    for (uint32_t i = 0; i < search->variable_count; i++) {
        const tw_variable *variable = &search->variables[i];
        if (!variable->name && entity == (variable->path || variable->bound.index))
            variables |= (tw_variables)1 << i;
    }
    return variables;
}

static void open_ends(tkw_search *search, uint8_t index, uint8_t within, tw_variables wildcards)
{
    tw_term *term = &search->terms.at[index];
    for (int end = 0; term->kind == TW_JOINED && end < 2; end++)
        if (tw_variable_bit(term->ends[end]) & wildcards & ~mentions(search, within, index, true))
            term->ends[end] = TW_ANYTHING;
    TW_FOR_INSIDE (inner, search, index)
        open_ends(search, inner, within, wildcards);
}

/* One that a comparison reads cannot be left open. A double negation keeps it inside. */
uint8_t tw_hide_wildcards(tw_builder *builder, uint8_t term)
{
    tkw_search *search = builder->search;
    if (tw_has_failed(builder)) return term;
    const tw_variables wildcards = variables_with(search, false);
    open_ends(search, term, term, wildcards);
    if (!(mentions(search, term, TW_NO_TERM, false) & wildcards)) return term;
    const uint8_t never = tw_wrap_term(builder, TW_NOT, term);
    const uint8_t exists = tw_wrap_term(builder, TW_NOT, never);
    tw_term_at(builder, exists)->hides = true;
    return exists;
}

/* The variables that a term makes part of its scope. A variable that is only inside a TW_NOT is
 * that one's own, so `!Likes($this, $x)` says that there is no such $x. */
static tw_variables declared_by(const tkw_search *search, uint8_t index)
{
    const tw_term *term = &search->terms.at[index];
    const tw_term *inner = term->kind == TW_NOT ? &search->terms.at[term->first] : NULL;
    if (inner && term->hides)
        return declared_by(search, inner->first) & ~variables_with(search, false);
    if (inner) return inner->kind == TW_EQUALS ? own_variables(inner) : 0;
    tw_variables variables = own_variables(term);
    TW_FOR_INSIDE (each, search, index)
        variables |= declared_by(search, each);
    return variables;
}

static void check_alternatives(tw_builder *builder, uint8_t index)
{
    const tkw_search *search = builder->search;
    const tw_term *term = &search->terms.at[index];
    const tw_variables lopsided = term->needs & ~mentions(search, 0, index, true) &
                                  ~variables_with(search, true) & ~tw_variable_bit(TW_THIS);
    if (lopsided)
        tw_fail_at(builder, builder->text ? builder->text + term->offset : NULL, TKW_ERROR_ARGUMENT,
                   "only one side of || has $%.100s, so the other would hold for every entity; use "
                   "it on both, or write _",
                   search->variables[tw_lowest(lopsided)].name);
}

static void find_scopes(tw_builder *builder, uint8_t index, tw_variables visible)
{
    tkw_search *search = builder->search;
    tw_term *term = &search->terms.at[index];
    const tw_variables inside =
        term->kind == TW_NOT ? visible | declared_by(search, term->first) : visible;
    tw_variables common = ~(tw_variables)0;
    TW_FOR_INSIDE (inner, search, index) {
        find_scopes(builder, inner, inside);
        common &= search->terms.at[inner].binds;
    }
    term->binds = mentions(search, index, TW_NO_TERM, true) & visible;
    if (term->kind == TW_NOT || term->kind == TW_COMPARES) term->needs = term->binds;
    if (term->kind == TW_ABOVE) term->needs = tw_variable_bit(term->ends[0]);
    if (term->kind == TW_ANY_OF) term->needs = term->binds & ~common;
    if (term->kind == TW_ANY_OF) check_alternatives(builder, index);
}

static bool negates(const tw_term *term)
{
    return term->kind == TW_NOT && !term->hides;
}

/* A negation binds nothing, so it must come after the optional terms that bind its variables. */
static void put_negations_last(tw_term *terms)
{
    uint8_t negations = TW_NO_TERM, *ends[2] = {&terms[0].first, &negations};
    for (uint8_t index = terms[0].first; index != TW_NO_TERM; index = terms[index].next) {
        *ends[negates(&terms[index])] = index;
        ends[negates(&terms[index])] = &terms[index].next;
    }
    *ends[1] = TW_NO_TERM;
    *ends[0] = negations;
}

/* A variable is optional if it first comes in an optional term, or in one that depends on that. */
static void find_late_terms(tkw_search *search)
{
    tw_variables known = variables_with(search, true) | tw_variable_bit(TW_THIS), optional = 0;
    TW_FOR_INSIDE (index, search, 0) {
        tw_term *term = &search->terms.at[index];
        term->late = term->kind == TW_OPTIONAL || term->binds & optional;
        if (term->late && !negates(term)) optional |= term->introduces = term->binds & ~known;
        if (term->kind == TW_OPTIONAL) term->needs = term->binds & ~term->introduces;
        if (!negates(term)) known |= term->binds;
    }
}

/* Having a pair to anything is having its tag. */
static void use_tags(tkw_search *search)
{
    for (uint32_t i = 0; i < search->terms.count; i++) {
        tw_term *term = &search->terms.at[i];
        if (term->kind != TW_JOINED || !term->edges.pairs ||
            (term->ends[0] == TW_ANYTHING) == (term->ends[1] == TW_ANYTHING))
            continue;
        const int end = term->ends[TW_SOURCE] == TW_ANYTHING;
        term->kind = TW_HAS;
        term->store = term->edges.pairs->sides[end].tag;
        term->ends[0] = term->ends[end];
        term->ends[1] = TW_ANYTHING;
    }
}

/* The one variable that a term asks only about the types of, or TW_ANYTHING. */
static uint8_t plain_subject(const tkw_search *search, uint8_t index)
{
    const tw_term *term = &search->terms.at[index];
    if (term->kind == TW_HAS) return term->ends[0];
    if (term->kind != TW_NOT && term->kind != TW_ANY_OF) return TW_ANYTHING;
    const uint8_t subject = search->terms.at[term->first].ends[0];
    TW_FOR_INSIDE (inner, search, index)
        if (search->terms.at[inner].kind != TW_HAS || search->terms.at[inner].ends[0] != subject)
            return TW_ANYTHING;
    return term->binds ? subject : TW_ANYTHING;
}

/* False if the filter cannot take the term, and then it is as it was. */
static bool add_to_filter(const tkw_search *search, uint8_t index, tw_filter *filter)
{
    const tw_term *term = &search->terms.at[index];
    tw_filter grown = *filter;
    if (term->kind == TW_ANY_OF && filter->any_end > filter->all_end) return false;
    if (term->kind == TW_HAS && !tw_filter_add(&grown, TW_REQUIRED, term->store)) return false;
    TW_FOR_INSIDE (inner, search, index)
        if (!tw_filter_add(&grown, term->kind == TW_NOT ? TW_EXCLUDED : TW_ALTERNATIVE,
                           search->terms.at[inner].store))
            return false;
    *filter = grown;
    return true;
}

/* Makes a plain term a filter. With `and_later`, that takes in the like ones after it. */
static void make_filter(tw_builder *builder, uint8_t index, bool and_later)
{
    tkw_search *search = builder->search;
    const uint8_t subject = plain_subject(search, index);
    tw_filter filter = {.local_too = true};
    if (subject == TW_ANYTHING || !add_to_filter(search, index, &filter)) return;
    if (!TW_MAKE_ROOM(&search->allocator, search->filters)) {
        tw_fail_at(builder, NULL, TKW_ERROR_MEMORY, "out of memory");
        return;
    }
    tw_term *terms = search->terms.at, *term = &terms[index];
    for (uint8_t *link = &term->next; and_later && *link != TW_NO_TERM;)
        if (plain_subject(search, *link) == subject && terms[*link].late == term->late &&
            add_to_filter(search, *link, &filter))
            *link = terms[*link].next;
        else
            link = &terms[*link].next;
    *term = (tw_term){.kind = TW_MATCHES,
                      .first = TW_NO_TERM,
                      .next = term->next,
                      .ends = {subject, TW_ANYTHING},
                      .filter = (uint8_t)search->filters.count,
                      .late = term->late,
                      .offset = term->offset,
                      .binds = term->binds};
    TW_PUSH(search->filters, filter);
}

static void make_filters(tw_builder *builder, uint8_t outer)
{
    TW_FOR_INSIDE (index, builder->search, outer) {
        make_filter(builder, index, builder->search->terms.at[outer].kind == TW_ALL_OF);
        make_filters(builder, index);
    }
}

void tw_finish_search(tw_builder *builder)
{
    tkw_search *search = builder->search;
    if (tw_has_failed(builder)) return;
    if (builder->for_system) open_ends(search, 0, 0, variables_with(search, false));
    use_tags(search);
    find_scopes(builder, 0,
                declared_by(search, 0) | variables_with(search, true) | tw_variable_bit(TW_THIS));
    put_negations_last(search->terms.at);
    find_late_terms(search);
    make_filters(builder, 0);
}
