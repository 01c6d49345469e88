/* The values that a search's terms name, for a tool that shows its solutions. */
#include "search/builder.h"

static void note(tw_builder *builder, tw_named_value value)
{
    tkw_search *search = builder->search;
    if (!value.store->size || value.ends[0] == TW_ANYTHING) return;
    for (uint32_t i = 0; i < search->values.count; i++)
        if (search->values.at[i].store == value.store &&
            memcmp(search->values.at[i].ends, value.ends, sizeof value.ends) == 0)
            return;
    if (TW_MAKE_ROOM(&search->allocator, search->values))
        TW_PUSH(search->values, value);
    else
        tw_fail_at(builder, NULL, TKW_ERROR_MEMORY, "out of memory");
}

void tw_note_values(tw_builder *builder, uint8_t outer)
{
    TW_FOR_INSIDE (index, builder->search, outer) {
        const tw_term *term = &builder->search->terms.at[index];
        if (term->kind == TW_HAS || term->kind == TW_ABOVE)
            note(builder,
                 (tw_named_value){term->store, {term->ends[term->kind == TW_ABOVE], TW_ANYTHING}});
        if (term->kind == TW_JOINED && term->edges.pairs && term->ends[1] != TW_ANYTHING)
            note(builder,
                 (tw_named_value){term->edges.pairs->store, {term->ends[0], term->ends[1]}});
        if (term->kind != TW_NOT) tw_note_values(builder, index);
    }
}

static tkw_term_end end_of(const tkw_search *search, const tkw_iter *solution, uint8_t variable)
{
    if (variable == TW_ANYTHING) return (tkw_term_end){0};
    return (tkw_term_end){search->variables[variable].name, search->variables[variable].path,
                          tw_variable_in(search, solution, variable)};
}

size_t tkw_search_values(const tkw_search *search, const tkw_iter *solution,
                         tkw_search_value *values, size_t most)
{
    const size_t count = search ? search->values.count : 0;
    for (size_t i = 0; values && i < TW_MIN(count, most); i++) {
        const tw_named_value *value = &search->values.at[i];
        values[i] = (tkw_search_value){value->store->type, end_of(search, solution, value->ends[0]),
                                       end_of(search, solution, value->ends[1])};
    }
    return count;
}
