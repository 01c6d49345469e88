/* Putting a search together, from text or from a descriptor. The first failure is kept, and each
 * call does nothing harmful after it. */
#ifndef TW_SEARCH_BUILDER_H
#define TW_SEARCH_BUILDER_H

#include "search/search.h"

typedef struct tw_builder {
    tkw_search *search;
    tkw_error *error;
    const char *text, *at; /* NULL for a descriptor's terms */
    bool for_system;
    bool compares_any; /* the comparison being read is of any one pair, as with `_` */
    uint32_t depth;
    tw_term spare; /* takes the writes to a term that could not be added */
} tw_builder;

static inline bool tw_has_failed(const tw_builder *builder)
{
    return builder->error->status != TKW_OK;
}

/* `where` is in the text, or NULL. */
TW_COLD TW_PRINTF(4, 5) void tw_fail_at(tw_builder *builder, const char *where, tkw_status status,
                                        const char *format, ...);

static inline tw_term *tw_term_at(tw_builder *builder, uint8_t index)
{
    return index == TW_NO_TERM ? &builder->spare : &builder->search->terms.at[index];
}

/* These give TW_NO_TERM after a failure. The second makes a term with one inside it. */
uint8_t tw_add_term(tw_builder *builder, tw_term_kind kind, uint8_t source, uint8_t target);
uint8_t tw_wrap_term(tw_builder *builder, tw_term_kind kind, uint8_t inner);

/* Puts a term last inside another. A TW_ALL_OF in a TW_ALL_OF gives its own terms instead. */
void tw_put_inside(tw_builder *builder, uint8_t outer, uint8_t inner);

/* The term for a type with no fields named. `target` counts only for a relation. */
uint8_t tw_add_plain_term(tw_builder *builder, tw_store *store, uint8_t source, uint8_t target);

/* A copy that lasts as long as the search. "" after a failure. */
char *tw_keep_text(tw_builder *builder, const char *text, size_t length);

/* Finds or adds a variable. With no name, path or entity, it is a wildcard. */
uint8_t tw_add_variable(tw_builder *builder, const char *where, tw_variable like);

/* TW_ANYTHING if there is none. The name may begin with $. */
uint8_t tw_variable_named(const tkw_search *search, const char *name);

/* Adds the text's terms to the root. */
void tw_parse(tw_builder *builder);

/* Has the wildcards in a term only ask whether there is such an entity. Returns the term to use. */
uint8_t tw_hide_wildcards(tw_builder *builder, uint8_t term);

/* Works out what each term binds and needs, and merges the plain ones into filters. */
void tw_finish_search(tw_builder *builder);

/* Notes the values that the terms inside `outer` name. It comes before tw_finish_search, which
 * merges terms. */
void tw_note_values(tw_builder *builder, uint8_t outer);

#endif
