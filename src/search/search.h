/* A compiled search: a tree of terms over numbered variables.
 *
 * An entity that the search names is a variable too, which is bound before it is solved. So is each
 * wildcard `*`. */
#ifndef TW_SEARCH_SEARCH_H
#define TW_SEARCH_SEARCH_H

#include "pairs/pairs.h"
#include "relations/relation.h"

enum { TW_MOST_TERMS = 128, TW_DEEPEST_SCOPE = 8, TW_MOST_LOOPS = 8 };

/* $this is the first variable. In place of a variable or of a term, these two stand for none. */
enum { TW_THIS = 0, TW_ANYTHING = 0xff, TW_NO_TERM = 0xff };

typedef uint32_t tw_variables; /* a bit for each */

static inline tw_variables tw_variable_bit(uint8_t variable)
{
    return variable == TW_ANYTHING ? 0 : (tw_variables)1 << variable;
}

typedef struct tw_variable {
    const char *name; /* NULL for a wildcard or an entity */
    const char *path; /* of an entity that is named, which is looked up for each run */
    tkw_entity bound; /* by the descriptor, or by tkw_search_bind */
} tw_variable;

/* Any kind of relation: one of pairs, that of a link or a node, or one of the library's own. */
typedef struct tw_edges {
    tw_pairs *pairs;
    const tw_relation *of_field;
    tw_relation *const *own;                             /* which is NULL until it is used */
    enum { TW_AS_DEFINED, TW_CHAINED, TW_SINGLE } reach; /* the first chains if it is .transitive */
} tw_edges;

/* Whether any number of edges, one after another, count as one. A reload may change that. */
static inline bool tw_chains(const tw_edges *edges)
{
    if (edges->reach != TW_AS_DEFINED) return edges->reach == TW_CHAINED;
    return edges->pairs && edges->pairs->store->type->transitive;
}

/* One side of a comparison: a field of a component or of a pair, or else a value. */
typedef struct tw_comparand {
    tw_store *store;
    const char *path;
    uint8_t ends[2]; /* with no store, the first is an entity's variable, or TW_ANYTHING for none */
    tkw_kind kind;   /* with no store, an entity, a string, or for any number TKW_KIND_F64 */
    tkw_number number;
    const char *text;
} tw_comparand;

typedef enum tw_term_kind {
    TW_ALL_OF,
    TW_ANY_OF,
    TW_NOT,
    TW_OPTIONAL,
    TW_HAS,     /* ends[0] has .store */
    TW_MATCHES, /* ends[0] matches the filter, into which several of those have been merged */
    TW_JOINED,  /* .edges lead from ends[0] to ends[1] */
    TW_ABOVE,   /* ends[1] is the nearest with .store that .edges lead to from ends[0] */
    TW_EQUALS,
    TW_COMPARES,
} tw_term_kind;

/* Which of the orders of two values a comparison accepts. */
enum { TW_LESS = 1, TW_SAME = 2, TW_GREATER = 4, TW_UNORDERED = 8 };

typedef struct tw_term {
    tw_term_kind kind;
    uint8_t first, next; /* the terms inside it, and the one after it */
    uint8_t ends[2];
    uint8_t accepts;
    uint8_t filter;
    bool self_too; /* for TW_ABOVE: ends[0] itself counts */
    bool hides;    /* for TW_NOT: it is the outer of two, which only hide some wildcards */
    bool late;     /* it is optional, or has a variable that is */
    tw_store *store;
    tw_edges edges;
    tw_comparand sides[2];
    uint32_t offset; /* in the text */

    tw_variables binds;      /* those that are bound once it has held */
    tw_variables needs;      /* of those, the ones that must be bound before */
    tw_variables introduces; /* and the optional ones that no earlier term has */
} tw_term;

/* A component or a pair's value that a term names. */
typedef struct tw_named_value {
    const tw_store *store;
    uint8_t ends[2];
} tw_named_value;

typedef TW_ARRAY(uint32_t) tw_cells;

/* The solutions that one loop has yet to yield. */
typedef struct tw_solutions {
    tkw_search *search;
    TW_ARRAY(tkw_entity) rows; /* each has every variable */
    tw_cells cells;            /* the room in which they were found, kept for the next loop */
    uint64_t serial;           /* of the loop; zero once that has ended */
    uint64_t used;             /* when it last yielded */
    uint64_t epoch, changes, spawns, linkings; /* the world's, when they were found */
    tw_variables given;                        /* those that were bound beforehand */
    bool compares_early;       /* it has comparisons, and none is optional or inside another term */
    struct tw_solver *checker; /* for those that may no longer hold */
} tw_solutions;

struct tkw_search {
    tkw_world *world;
    tkw_allocator allocator;
    TW_ARRAY(tw_term) terms; /* the first is the root, a TW_ALL_OF */
    TW_ARRAY(tw_filter) filters;
    TW_ARRAY(char *) strings;
    TW_ARRAY(tw_named_value) values;
    tw_variable variables[TKW_MAX_VARIABLES];
    uint32_t variable_count;
    bool disabled_too, local_too;
    bool compares;     /* it has a TW_COMPARES */
    uint8_t group_by;  /* a variable, or TW_ANYTHING */
    uint8_t cascading; /* the TW_ABOVE whose ends[0] comes parents first, or TW_NO_TERM */
    tw_solutions loops[TW_MOST_LOOPS];
    uint64_t clock; /* for their .serial and .used */
};

#define TW_FOR_INSIDE(index, search, outer)                                      \
    for (uint8_t index = (search)->terms.at[outer].first; (index) != TW_NO_TERM; \
         (index) = (search)->terms.at[index].next)

extern const tw_module tw_search_module;

/* For a system's search, in which a named entity need not exist yet, and `*` is `_`. */
tkw_search *tw_compile_for_system(tkw_world *world, const char *text, tkw_error *error);

/* tkw_search_iterate, with no check of the caller. */
tkw_iter tw_search_loop(tkw_search *search);

/* A variable's entity in a solution, which may be NULL. No entity if it is another search's. */
tkw_entity tw_variable_in(const tkw_search *search, const tkw_iter *solution, uint8_t variable);

#endif
