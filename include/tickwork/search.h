/* Searches: questions about entities and the pairs between them, compiled once from text or from a
 * descriptor. docs/searches.md has the language.
 *
 *     Ship, Likes($this, $other), !Allied($this, $other), Health.points < 10
 *
 * A *solution* is one binding of the variables to entities for which every term holds.
 */
#ifndef TICKWORK_SEARCH_H
#define TICKWORK_SEARCH_H

#include <tickwork/query.h>

/* The most bytes in a search's text. */
#define TKW_MAX_SEARCH_TEXT 4096

/* The most variables in a search, with its wildcards and the entities that it names. */
#define TKW_MAX_VARIABLES 32

/* A compiled search. It is no simulation state. */
typedef struct tkw_search tkw_search;

/* How a term joins the others. */
typedef enum tkw_term_kind {
    TKW_TERM_AND,
    TKW_TERM_OR, /* it, or the term before it */
    TKW_TERM_NOT,
    TKW_TERM_OPTIONAL
} tkw_term_kind;

/* A term for a component, a tag, a group or a pair. */
typedef struct tkw_term {
    const tkw_type *type; /* it is registered if need be */
    tkw_term_kind kind;

    /* As in a text: "$other", "*", "_" or a path. NULL is $this for the source, and _ for the
     * target. An entity, if one is given, takes its place. */
    const char *source, *target;
    tkw_entity source_entity, target_entity;
} tkw_term;

/* What tkw_search_new_with compiles. */
typedef struct tkw_search_desc {
    const char *text;              /* may be NULL */
    tkw_term terms[TKW_MAX_TYPES]; /* these must hold too. They end at a NULL type */
    const char *group_by; /* a variable: the solutions that have one value of it come together */
    bool disabled_too;    /* its variables may be disabled entities */
    bool local_too;       /* or local ones, as they may if it names a local type */
} tkw_search_desc;

/* Compiles a search. The types, groups and entities that it names must exist. Returns NULL on
 * failure, which goes to `error`, with its line and column, or if that is NULL to the log.
 * In a batch: refused. */
TKW_API tkw_search *tkw_search_new(tkw_world *world, const char *text, tkw_error *error);

/* As tkw_search_new, from a descriptor. In a batch: refused. */
TKW_API tkw_search *tkw_search_new_with(tkw_world *world, const tkw_search_desc *desc,
                                        tkw_error *error);

/* Frees a search, before or after its world. No loop over it may go on. NULL is ignored.
 * In a batch: allowed. */
TKW_API void tkw_search_free(tkw_search *search);

/* Has later counts and loops find only the solutions in which a variable is this entity. No entity
 * undoes that. The name may begin with its $. An unknown one is TKW_ERROR_NAME.
 * In a batch: refused. */
TKW_API tkw_status tkw_search_bind(tkw_search *search, const char *variable, tkw_entity entity);

/* How many solutions there are. Zero, with a message, if memory runs out. In a batch: allowed, if
 * the types whose fields it compares are in .looks_up. */
TKW_API size_t tkw_search_count(tkw_search *search);

/* Begins a loop over the solutions, whose .entity is $this. Only the world's state decides their
 * order. The loop may change the world: it yields the solutions that there were when it began, as
 * far as they still hold. Loops nest, and need no clean-up. One that is used across a step, a
 * settle or a restore ends, with a message. In a batch: refused. */
TKW_API tkw_iter tkw_search_iterate(tkw_search *search);

/* A variable's entity in the solution that a search's loop has just yielded. It is no entity if the
 * variable is optional and found nothing, and with a message if it is unknown.
 * In a batch: allowed. */
TKW_API tkw_entity tkw_variable(const tkw_iter *solution, const char *variable);

/* Writes the names of up to `most` of a search's variables, without their $, in the order in which
 * they first come in it. Returns how many it has. They hold until the search is freed.
 * In a batch: allowed. */
TKW_API size_t tkw_search_variables(const tkw_search *search, const char **names, size_t most);

/* An entity that a term is about. For a wildcard, both texts are NULL. */
typedef struct tkw_term_end {
    const char *variable; /* its name, without the $, if it is one */
    const char *path;     /* or the name or path that the search gives */
    tkw_entity entity;    /* what it is in a solution */
} tkw_term_end;

/* A component of an entity, or the value of a pair, that a search names. */
typedef struct tkw_search_value {
    const tkw_type *type;
    tkw_term_end source;
    tkw_term_end target; /* zeros for a component */
} tkw_search_value;

/* Lists the values that a search's terms name, each once and in the order of the terms. It leaves
 * out tags, and what is under a ! or has _ for an entity. With the `solution` that a loop over the
 * search has just yielded, it gives their entities too; that may be NULL. Writes up to `most`,
 * which hold until the search is freed, and returns how many there are. In a batch: allowed. */
TKW_API size_t tkw_search_values(const tkw_search *search, const tkw_iter *solution,
                                 tkw_search_value *values, size_t most);

#endif
