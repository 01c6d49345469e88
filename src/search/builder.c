#include "search/builder.h"

#include <stdarg.h>
#include <stdio.h>

/* A column counts characters, and not their bytes. */
static void find_place(const char *text, const char *where, tkw_error *error)
{
    error->line = error->column = 1;
    for (; text < where; text++) {
        error->line += *text == '\n';
        error->column = *text == '\n' ? 1 : error->column + ((*text & 0xc0) != 0x80);
    }
}

void tw_fail_at(tw_builder *builder, const char *where, tkw_status status, const char *format, ...)
{
    tkw_error *error = builder->error;
    if (tw_has_failed(builder)) return;
    error->status = status;
    int lead = 0;
    if (where && builder->text) {
        find_place(builder->text, where, error);
        if (error->line > 1)
            lead = snprintf(error->message, sizeof error->message, "line %d, ", error->line);
        lead += snprintf(error->message + lead, sizeof error->message - (size_t)lead,
                         "column %d: ", error->column);
    }
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start across files */
    (void)vsnprintf(error->message + lead, sizeof error->message - (size_t)lead, format, arguments);
    va_end(arguments);
}

static bool has_memory(tw_builder *builder, bool got)
{
    if (!got) tw_fail_at(builder, NULL, TKW_ERROR_MEMORY, "out of memory");
    return got;
}

uint8_t tw_add_term(tw_builder *builder, tw_term_kind kind, uint8_t source, uint8_t target)
{
    tkw_search *search = builder->search;
    if (search->terms.count == TW_MOST_TERMS)
        tw_fail_at(builder, builder->at, TKW_ERROR_LIMIT,
                   "the search has too many terms; split it");
    if (tw_has_failed(builder) ||
        !has_memory(builder, TW_MAKE_ROOM(&search->allocator, search->terms)))
        return TW_NO_TERM;
    TW_PUSH(search->terms,
            ((tw_term){.kind = kind,
                       .first = TW_NO_TERM,
                       .next = TW_NO_TERM,
                       .ends = {source, target},
                       .offset = builder->text ? (uint32_t)(builder->at - builder->text) : 0}));
    return (uint8_t)(search->terms.count - 1);
}

uint8_t tw_wrap_term(tw_builder *builder, tw_term_kind kind, uint8_t inner)
{
    const uint8_t outer = tw_add_term(builder, kind, TW_ANYTHING, TW_ANYTHING);
    tw_put_inside(builder, outer, inner);
    return outer;
}

void tw_put_inside(tw_builder *builder, uint8_t outer, uint8_t inner)
{
    if (tw_has_failed(builder)) return;
    tw_term *terms = builder->search->terms.at;
    uint8_t *link = &terms[outer].first;
    while (*link != TW_NO_TERM)
        link = &terms[*link].next;
    const bool flattens = terms[outer].kind == TW_ALL_OF && terms[inner].kind == TW_ALL_OF;
    *link = flattens ? terms[inner].first : inner;
    if (flattens) terms[inner].first = TW_NO_TERM;
}

uint8_t tw_add_plain_term(tw_builder *builder, tw_store *store, uint8_t source, uint8_t target)
{
    const uint8_t index = store->pairs ? tw_add_term(builder, TW_JOINED, source, target)
                                       : tw_add_term(builder, TW_HAS, source, TW_ANYTHING);
    tw_term *term = tw_term_at(builder, index);
    term->store = store;
    term->edges = (tw_edges){.pairs = store->pairs};
    builder->search->local_too |= store->local;
    return index;
}

char *tw_keep_text(tw_builder *builder, const char *text, size_t length)
{
    static char empty[1];
    tkw_search *search = builder->search;
    char *copy = TW_MAKE_ROOM(&search->allocator, search->strings)
                     ? tw_alloc(&search->allocator, length + 1)
                     : NULL;
    if (!has_memory(builder, copy) || !copy) return empty;
    memcpy(copy, text, length);
    copy[length] = 0;
    TW_PUSH(search->strings, copy);
    return copy;
}

uint8_t tw_variable_named(const tkw_search *search, const char *name)
{
    if (name && *name == '$') name++;
    for (uint32_t i = 0; name && i < search->variable_count; i++) {
        const char *own = search->variables[i].name;
        if (own && *own == *name && strcmp(own, name) == 0) return (uint8_t)i;
    }
    return TW_ANYTHING;
}

uint8_t tw_add_variable(tw_builder *builder, const char *where, tw_variable like)
{
    tkw_search *search = builder->search;
    const uint8_t named = tw_variable_named(search, like.name);
    if (named != TW_ANYTHING) return named;
    for (uint32_t i = 0; like.path && i < search->variable_count; i++)
        if (search->variables[i].path && strcmp(search->variables[i].path, like.path) == 0)
            return (uint8_t)i;
    if (search->variable_count == TKW_MAX_VARIABLES) {
        tw_fail_at(builder, where, TKW_ERROR_LIMIT,
                   "the search has more than %d variables, wildcards and entities; split it",
                   TKW_MAX_VARIABLES);
        return TW_THIS;
    }
    search->variables[search->variable_count] = like;
    return (uint8_t)search->variable_count++;
}
