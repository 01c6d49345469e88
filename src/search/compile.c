/* Making and freeing a search. */
#include "search/solver.h"
#include "search/words.h"
#include "world/report.h"
#include "world/store.h"

static const char new_call[] = "tkw_search_new";

static uint8_t end_of(tw_builder *builder, const char *text, tkw_entity entity, uint8_t otherwise)
{
    if (!tw_is_none(entity)) return tw_add_variable(builder, NULL, (tw_variable){.bound = entity});
    if (!text) return otherwise;
    if (*text == '$')
        return tw_add_variable(
            builder, NULL,
            (tw_variable){.name = tw_keep_text(builder, text + 1, strlen(text + 1))});
    if (strcmp(text, "_") == 0) return TW_ANYTHING;
    if (strcmp(text, "*") == 0) return tw_add_variable(builder, NULL, (tw_variable){0});
    if (!tkw_at_path(builder->search->world, (tkw_entity){0, 0}, text).index)
        tw_fail_unknown_entity(builder, NULL, text);
    return tw_add_variable(builder, NULL,
                           (tw_variable){.path = tw_keep_text(builder, text, strlen(text))});
}

static uint8_t describe_term(tw_builder *builder, const tkw_term *term)
{
    tkw_world *world = builder->search->world;
    tw_store *store;
    tkw_error *outer = tkw_divert_errors(world, builder->error);
    const tkw_status status = tw_need_store(world, new_call, term->type, &store);
    tkw_divert_errors(world, outer);
    if (status)
        return tw_fail_at(builder, NULL, status, "a term's type cannot be used"), TW_NO_TERM;
    const uint8_t source = end_of(builder, term->source, term->source_entity, TW_THIS),
                  target = end_of(builder, term->target, term->target_entity, TW_ANYTHING);
    if (!store->pairs && (source == TW_ANYTHING || target != TW_ANYTHING))
        tw_fail_at(builder, NULL, TKW_ERROR_TYPE,
                   "%.100s is not a relation, so it needs a source and has no target",
                   store->type->name);
    if ((unsigned)term->kind > TKW_TERM_OPTIONAL)
        tw_fail_at(builder, NULL, TKW_ERROR_ARGUMENT, "a term's .kind is not a tkw_term_kind");
    const uint8_t index = tw_add_plain_term(builder, store, source, target);
    return term->kind == TKW_TERM_NOT ? tw_wrap_term(builder, TW_NOT, index) : index;
}

static bool continues(const tkw_term *terms, int i)
{
    return i < TKW_MAX_TYPES && terms[i].type && terms[i].kind == TKW_TERM_OR;
}

static void describe_terms(tw_builder *builder, const tkw_term *terms)
{
    if (continues(terms, 0))
        tw_fail_at(builder, NULL, TKW_ERROR_ARGUMENT,
                   "the first term is TKW_TERM_OR, but there is none before it");
    for (int i = 0; i < TKW_MAX_TYPES && terms[i].type && !tw_has_failed(builder);) {
        const bool optional = terms[i].kind == TKW_TERM_OPTIONAL;
        uint8_t term = describe_term(builder, &terms[i++]);
        if (continues(terms, i))
            term = tw_wrap_term(builder, TW_ANY_OF, tw_hide_wildcards(builder, term));
        while (continues(terms, i))
            tw_put_inside(builder, term,
                          tw_hide_wildcards(builder, describe_term(builder, &terms[i++])));
        tw_put_inside(builder, 0, optional ? tw_wrap_term(builder, TW_OPTIONAL, term) : term);
    }
}

static void build(tw_builder *builder, const tkw_search_desc *desc)
{
    tkw_search *search = builder->search;
    tw_add_variable(builder, NULL, (tw_variable){.name = "this"});
    tw_add_term(builder, TW_ALL_OF, TW_ANYTHING, TW_ANYTHING);
    describe_terms(builder, desc->terms);
    if (!desc->text && !desc->terms[0].type)
        tw_fail_at(builder, NULL, TKW_ERROR_ARGUMENT, "a search needs a text or a term");
    if (desc->text && strlen(desc->text) > TKW_MAX_SEARCH_TEXT)
        tw_fail_at(builder, NULL, TKW_ERROR_LIMIT, "the text is longer than %d bytes; split it",
                   TKW_MAX_SEARCH_TEXT);
    builder->text = builder->at = desc->text;
    if (desc->text && !tw_has_failed(builder)) tw_parse(builder);
    if (!tw_has_failed(builder)) tw_note_values(builder, 0);
    tw_finish_search(builder);
    search->group_by = tw_variable_named(search, desc->group_by);
    if (desc->group_by && search->group_by == TW_ANYTHING)
        tw_fail_at(builder, NULL, TKW_ERROR_NAME, ".group_by is \"%.100s\", which no term has",
                   desc->group_by);
}

static tkw_search *compile(tkw_world *world, const tkw_search_desc *desc, bool for_system,
                           tkw_error *error)
{
    *error = (tkw_error){0};
    tkw_search *search = tw_alloc(&world->allocator, sizeof *search);
    tw_builder builder = {.search = search, .error = error, .for_system = for_system};
    if (!search) return tw_fail_at(&builder, NULL, TKW_ERROR_MEMORY, "out of memory"), NULL;
    *search = (tkw_search){.world = world,
                           .allocator = world->allocator,
                           .disabled_too = desc->disabled_too,
                           .local_too = desc->local_too,
                           .cascading = TW_NO_TERM};
    build(&builder, desc);
    if (!error->status) return search;
    tkw_search_free(search);
    return NULL;
}

tkw_search *tw_compile_for_system(tkw_world *world, const char *text, tkw_error *error)
{
    return compile(world, &(tkw_search_desc){.text = text}, true, error);
}

tkw_search *tkw_search_new_with(tkw_world *world, const tkw_search_desc *desc, tkw_error *error)
{
    tkw_error own = {.status = tkw_refuse_in_batch(world, new_call), .message = "refused here"};
    const bool logged = own.status != TKW_OK;
    tkw_search *search =
        logged ? NULL : compile(world, desc ? desc : &(tkw_search_desc){0}, false, &own);
    if (error) *error = own;
    if (!search && !error && !logged) tw_fail(world, own.status, "%s: %s", new_call, own.message);
    return search;
}

tkw_search *tkw_search_new(tkw_world *world, const char *text, tkw_error *error)
{
    return tkw_search_new_with(world, &(tkw_search_desc){.text = text}, error);
}

void tkw_search_free(tkw_search *search)
{
    if (!search) return;
    const tkw_allocator allocator = search->allocator;
    for (tw_solutions *loop = search->loops; loop < search->loops + TW_MOST_LOOPS; loop++) {
        if (loop->checker) tw_solver_release(loop->checker, &allocator);
        tw_free(&allocator, loop->checker, sizeof *loop->checker);
        TW_RELEASE(&allocator, loop->rows);
        TW_RELEASE(&allocator, loop->cells);
    }
    for (uint32_t i = 0; i < search->strings.count; i++)
        tw_string_free(&allocator, search->strings.at[i]);
    TW_RELEASE(&allocator, search->strings);
    TW_RELEASE(&allocator, search->values);
    TW_RELEASE(&allocator, search->filters);
    TW_RELEASE(&allocator, search->terms);
    tw_free(&allocator, search, sizeof *search);
}

size_t tkw_search_variables(const tkw_search *search, const char **names, size_t most)
{
    size_t count = 0;
    for (uint32_t i = 0; search && i < search->variable_count; i++) {
        if (!search->variables[i].name || !(search->terms.at[0].binds >> i & 1)) continue;
        if (names && count < most) names[count] = search->variables[i].name;
        count++;
    }
    return count;
}
