/* The shapes of storage: stores, pages, columns and homes. See docs/architecture.md. */
#ifndef TW_WORLD_STORAGE_H
#define TW_WORLD_STORAGE_H

#include <tickwork/local.h>
#include <tickwork/query.h>

#include "base/pool.h"
#include "base/roster.h"
#include "fields/describe.h"

enum {
    TW_ROW_BITS = TKW_ROW_BITS_,
    TW_PAGE_ROWS = 1 << TW_ROW_BITS,
    TW_PAGE_WORDS = TW_PAGE_ROWS / 64,
    TW_ALL_WORDS = (1 << TW_PAGE_WORDS) - 1, /* a bit for each */
    TW_SMALLEST_PAGE = 64,
    TW_LOCAL_PAGES = 128, /* the first so many are for local entities; see local.h */
    TW_MAX_PAGES = TKW_MOST_PAGES_,
    TW_OWN_CELLS = 16,
    TW_FEW_CELLS = 13,    /* a column with no more than this goes back to its own */
    TW_TINY_VALUE = 8,    /* bytes; an array of these is no larger than a table of cells */
    TW_SMALL_VALUE = 256, /* bytes; larger values are never gathered */
};

typedef struct tw_store tw_store;
typedef struct tw_page tw_page;
typedef struct tw_watcher tw_watcher;
typedef tkw_filter_ tw_filter;

/* A live `place` is page * TW_PAGE_ROWS + row. A free one is TW_FREE plus the next free index. */
typedef tkw_record_ tw_record;

typedef TW_ARRAY(tw_record) tw_records;

#define TW_FREE 0x80000000U

/* A local entity's index is this plus its place. Provisional handles lie between these two. */
#define TW_FIRST_LOCAL TKW_FIRST_LOCAL_INDEX

/* One type's share of one page. A tag has only bits. Values lie either in an array indexed by row,
 * or, if they are stable or rare, in the store's pool, with a cell that points to each. */
typedef struct tw_column {
    unsigned char *array;
    uint64_t
        *quick; /* if a row can come or go by flipping its bit and marking it here; see column.h */
    void **cells; /* indexed by row, or if there are few, the column's own */
    tw_store *store;
    uint32_t count; /* of its bits, which include the page's dead rows until it is purged */
    uint32_t room;  /* of the array or the cells */

    /* Its own cells are in no order, so that none has to shift. Four bits of `order` name the cell
     * of each row in turn, and the rest name the free cells. */
    uint64_t order;
    uint8_t before[TW_PAGE_WORDS]; /* how many rows lie in earlier words */
    _Alignas(TW_CACHE_LINE) uint64_t bits[TW_PAGE_WORDS];
    union {
        uint64_t flipped[TW_PAGE_WORDS]; /* the rows that have gained or lost a tag since the page's
                                            last review, if the tag can split their home */
        void *own_cells[TW_OWN_CELLS];
        uint64_t word_hashes[TW_PAGE_WORDS]; /* with an array: each word's share of .hash */
    };

    /* See marks.h. */
    uint32_t marks; /* a bit for each word: first those to copy, and then those to hash */
    uint16_t lent;
    uint8_t asks; /* for single rows, since its marks were last read */
    bool has_word_hashes;
    bool local;    /* see local.h. It is never lent or hashed, and stays all marked */
    uint64_t hash; /* as of its last hashing */
    union {
        struct tw_image_column *former; /* scratch: its copy in the last snapshot */
        struct tw_column *next_local;
    };
} tw_column;

/* Hears of some of what happens to a store's values; see listen.h. */
typedef struct tw_listener {
    uint32_t events;
    void (*heard)(
        void *data,
        tkw_entity entity); /* it is alive, and has the component unless that was removed */
    void *data;
    struct tw_store *mark; /* a tag that `heard` adds, which changes reserve first; or NULL */
} tw_listener;

/* Watchers in ascending order. */
typedef TW_ROSTER(tw_watcher) tw_watchers;

/* How far a destroy has got through a list of watchers; see tw_watch_destroying. */
typedef struct tw_bookmark {
    uint64_t destroy;
    uint32_t index;
} tw_bookmark;

/* What the systems of one pass do with a type. It is scratch; see schedule/order.c. */
typedef struct tw_pass_use {
    uint64_t pass; /* the one that these belong to */
    bool accessed, written, looked_up;
} tw_pass_use;

/* Everything that a world keeps for one type. */
struct tw_store {
    TW_ARRAY(uintptr_t) whole;     /* see tkw_arrays_ and tw_page_publish */
    tkw_arrays_ arrays_to_get;     /* the same, with no key */
    TW_ARRAY(tw_column *) columns; /* by page */
    size_t size;
    uint64_t key; /* what it adds to a set's key; zero for a tag that is not part of a set */
    bool common_in_newborns; /* in the last page of newborns that had it */
    bool reactive;           /* it is managed or checked, or has watchers or listeners */
    bool stable, holds_entities;
    bool local;
    bool always_lent; /* its values can be written unseen, through pointers that last */
    bool owns;        /* its values have growable fields or a copy hook */
    bool managed;    /* something must run when a value comes or goes: a hook, a keeper or a copy */
    bool tears_down; /* destroying an entity that has it calls something */
    bool hears_changes; /* a listener or a keeper wants to know of a batch's writes */
    bool is_set_up;     /* the extension has set it up */
    bool hidden;        /* the library's own note on an entity, which a clone does not get */
    tw_words pages;     /* a bit for each page whose column is not empty */

    tw_pool values;
    tw_pool arrays; /* full-sized ones, kept together so that loops read on from page to page */
    tw_watchers watchers;
    tw_bookmark bookmark;
    TW_ROSTER(tw_listener) listeners;
    uint32_t going_listeners, change_listeners; /* how many hear TW_IS_GOING, and TW_WAS_CHANGED */
    uint32_t local_change_listeners;            /* how many of the second are local */
    uint32_t local_hearers;                     /* how many watchers and listeners are */
    uint32_t marking_listeners;                 /* how many have a .mark */
    const struct tw_keeper *keeper;
    void *keeper_data;
    struct tw_store *written[2]; /* the shared and the local tag; see schedule/written.h */
    struct tw_store *writes_of;  /* in one of those, the store that has it */
    struct tw_pairs *pairs;      /* if it is a relation, which has no columns */
    struct tw_store *sources;    /* then, the tag that stands for it in a query */
    struct tw_channel *channel;  /* if it is a type of event */
    struct tw_service *services; /* the newest of this type */
    tkw_type *type;              /* its definition's */
    tw_definition *definition;
    uint32_t index;         /* among the world's */
    bool portable;          /* it is hidden, but goes with its entity into another world */
    bool listed_as_written; /* of a tag; see schedule/written.c */
    bool outside_columns;   /* a load has put values of it in a service, an action or the like */
    bool has_other_use;     /* it is the type of a service, an event, a state or the like */
    uint64_t name_hash;
    tw_pass_use pass_use;
    uint32_t marks_for; /* how many systems have this tag as their mark */
    uint32_t shortcut;  /* the last that it was given for a macro; another may have taken it */
};

/* What a survey has counted in a home. It is scratch; see split.c. */
typedef struct tw_tally {
    uint64_t survey;             /* the one that these belong to */
    struct tw_home *next_root;   /* among those that the survey has met */
    struct tw_home *next_tagged; /* among those that have the tag in question */
    const tw_store *tag;         /* which that is */
    uint32_t rows, staying;      /* all, and those that are settled and in the right branch */
    uint32_t holders, flips;     /* of the tag, among those that stay */
    uint32_t tree_rows, narrow;  /* in a root, for its whole tree: rows, and narrow branches */
    uint32_t tree_holders, moving, mixed; /* likewise, for the tag */
    const tw_store *tree_tag;
    bool has_split;
} tw_tally;

/* The pages for one set of components. A shared home takes in the sets that are too rare for
 * their own. Any other can have *branches*: homes for those of its rows that have, or that lack,
 * one tag. A row goes to the first branch that it fits, and from there on to that one's. */
typedef struct tw_home {
    uint64_t key;  /* zero if it is shared, or has been dissolved. A branch has its root's */
    tw_page *open; /* the pages that are not full */
    tw_page *
        filling; /* the page that entities were last spawned straight into, since the last settle */
    struct tw_home *branches, *next_branch, *parent;
    tw_store *tag; /* a branch's */
    bool lacks;    /* it is for the rows that lack the tag */
    bool wide;     /* it was made because both sides filled pages */
    bool shared;
    uint32_t page_count;
    uint32_t tree_pages; /* in a root: its own and all its branches' */
    uint32_t number;     /* scratch, for a snapshot */
    tw_tally tally;
} tw_home;

/* Links the settled rows of shared homes that have one set, by entity index. */
typedef struct tw_census_entry {
    uint64_t key;
    uint32_t previous, next;
} tw_census_entry;

struct tw_page {
    uint32_t *entities;      /* the index of each row's entity */
    tw_home *home;           /* NULL in a page of newborns */
    tw_census_entry *census; /* by row, in a shared home */
    tw_column **columns;
    tw_column *locals; /* the rest of its columns; see local.h */
    uint32_t column_count, column_room;
    uint32_t index, count;
    uint32_t end;        /* no live row lies at or past it */
    uint32_t capacity;   /* a power of two */
    uint32_t free_words; /* a bit for each word of `alive` that may have a free row */
    _Alignas(TW_CACHE_LINE) uint64_t alive[TW_PAGE_WORDS];
    uint64_t changed[TW_PAGE_WORDS]; /* rows whose set has changed since the page's last review */
    uint64_t waiting[TW_PAGE_WORDS]; /* rows whose set changed before that */
    uint64_t first_spawn;            /* newborns: the world's count of spawns when row 0 came */
    tw_page *previous_open, *next_open;
    uint32_t *births; /* by row, if some were spawned straight into it since the last settle: the
                         world's count of spawns since then, just after each. Zero for older rows */
    tw_page *next_filled; /* during a bulk spawn */
};

/* Whether a type is a tag that homes can split on. One that says something of this machine's
 * systems or view, and not of the simulation, must never decide the order of rows. */
static inline bool tw_can_split(const tw_store *store)
{
    return !store->size && !store->key && !store->hidden && !store->local;
}

/* The column after one, or the first after NULL. `at` starts at zero. */
static inline tw_column *tw_next_column(const tw_page *page, const tw_column *column, uint32_t *at)
{
    if (*at < page->column_count) return page->columns[(*at)++];
    return column && column->local ? column->next_local : page->locals;
}

/* Goes through a page's shared columns, and then its local ones. */
#define TW_FOR_COLUMNS(column, page)                    \
    for (uint32_t at_ = 0, once_ = 1; once_; once_ = 0) \
        for (tw_column *column = NULL; ((column) = tw_next_column(page, column, &at_));)

static inline tw_column *tw_column_at(const tw_store *store, uint32_t page)
{
    return page < store->columns.count ? store->columns.at[page] : NULL;
}

static inline bool tw_holds(const tw_store *store, uint32_t page, uint32_t row)
{
    const tw_column *column = tw_column_at(store, page);
    return column && tw_test(column->bits, row);
}

/* To be called when a store's table of whole arrays has moved or changed in length. */
static inline void tw_note_whole_table(tw_store *store)
{
    store->arrays_to_get = (tkw_arrays_){store->whole.count, (uintptr_t)store->whole.at};
}

/* The value at a place whose page has a whole array. */
static inline void *tw_whole_value(const tw_store *store, uint32_t place)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (void *)((store->whole.at[place >> TW_ROW_BITS] & ~(uintptr_t)TKW_WRITABLE_) +
                    place * store->size);
}

/* The column in which the entity at `place` has the component, or NULL. */
TW_INLINE tw_column *tw_holding(const tw_store *store, uint32_t place)
{
    tw_column *column = tw_column_at(store, place >> TW_ROW_BITS);
    return column && tw_test(column->bits, place % TW_PAGE_ROWS) ? column : NULL;
}

/* Where in `order` a row is, or would be. */
static inline uint32_t tw_order_shift(const tw_column *column, uint32_t row)
{
    return 4 * (column->before[row / 64] + tw_popcount(column->bits[row / 64] & (tw_bit(row) - 1)));
}

static inline uint32_t tw_cell_index(const tw_column *column, uint32_t row)
{
    if (column->room == TW_PAGE_ROWS) return row;
    return (uint32_t)(column->order >> tw_order_shift(column, row)) % TW_OWN_CELLS;
}

/* The value of a row that has one. NULL for a tag. */
static inline void *tw_value_at(const tw_column *column, uint32_t row, size_t size)
{
    if (TW_LIKELY(column->array)) return column->array + row * size;
    return column->cells ? column->cells[tw_cell_index(column, row)] : NULL;
}

#endif
