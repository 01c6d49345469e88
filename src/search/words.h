/* Reading the words of a search's text, and finding what they name. */
#ifndef TW_SEARCH_WORDS_H
#define TW_SEARCH_WORDS_H

#include "search/builder.h"

/* Each of these first passes over white space. The first says where that ends. */
const char *tw_skip_space(tw_builder *builder);

/* Takes a sign, or a whole word, if it comes next. */
bool tw_accept(tw_builder *builder, const char *sign);
bool tw_accept_word(tw_builder *builder, const char *word);

/* Fails with "expected `what`", and says what is there instead. */
TW_COLD void tw_fail_expecting(tw_builder *builder, const char *what);

/* Takes a text in quotes, or else a run of letters, digits, `_` and any of `more`. NULL if neither
 * comes next. */
char *tw_take_word(tw_builder *builder, const char *more);

/* False if no number comes next. */
bool tw_take_number(tw_builder *builder, tkw_number *number);

TW_COLD void tw_fail_unknown_entity(tw_builder *builder, const char *where, const char *path);

/* A variable, `*`, `_` or an entity. */
uint8_t tw_take_end(tw_builder *builder);

/* What the first word of a term names: a type and perhaps a path in it, or one of the library's own
 * relations. */
typedef struct tw_reference {
    const char *where;
    tw_store *store;
    const char *path;
    tw_relation *const *own;
} tw_reference;

/* False after a failure. */
bool tw_take_reference(tw_builder *builder, tw_reference *reference);

/* Whether a reference with a path comes next. It takes nothing. */
bool tw_sees_field(tw_builder *builder);

/* The tag of the group whose name comes next. NULL after a failure. */
tw_store *tw_take_group(tw_builder *builder);

/* Follows a reference's path. False after a failure. */
bool tw_find_field(tw_builder *builder, const tw_reference *reference, tkw_field *field);

#endif
