/* An image: all of a world's simulation state, laid out flat. A snapshot is one, a save is made
 * from one, and a load makes one and checks it before the world is touched. */
#ifndef TW_STATE_IMAGE_H
#define TW_STATE_IMAGE_H

#include "state/part.h"

#define TW_NO_PAGE UINT32_MAX

/* Types are in the order of the world's stores. */
typedef struct tw_image_type {
    tw_definition *definition;
    uint64_t key;
    bool common_in_newborns, owns;
    bool absent;                   /* the file that was loaded did not know it */
    uint32_t first_page, end_page; /* between which its columns lie, if the image .has_ranges */
} tw_image_type;

typedef struct tw_image_column {
    uint64_t bits[TW_PAGE_WORDS]; /* with the dead rows that have not been purged */
    size_t values; /* in `data`: by row if it is dense, and otherwise one for each bit */
    uint64_t flipped[TW_PAGE_WORDS]; /* of a tag */
    uint32_t type, count;
    bool dense;
} tw_image_column;

typedef struct tw_image_page {
    uint64_t alive[TW_PAGE_WORDS], changed[TW_PAGE_WORDS], waiting[TW_PAGE_WORDS];
    size_t entities, census; /* in `data`, by row; the second only in a shared home */
    uint32_t first_column, column_count;
    uint32_t capacity; /* zero if there is no page at this index */
    uint32_t end;
    uint32_t home; /* TW_NO_PAGE for newborns */
    uint32_t next_open;
    bool has_holes, needs_purge, needs_review, has_births;
} tw_image_page;

/* The commons come first, then a home for each cluster, then those of one set, each before
 * its branches and those in their order. */
typedef struct tw_image_home {
    uint64_t key;
    uint32_t open, filling;
    uint32_t parent, tag; /* of a branch: a home and a type. Any other's parent is zero */
    bool lacks, wide;
} tw_image_home;

typedef struct tw_image_cluster {
    uint32_t count, types[TKW_MAX_TYPES];
} tw_image_cluster;

/* The world's counts; see its own. */
typedef struct tw_progress {
    uint64_t steps, settles, stages, newborns, last_newborns, lent_bytes;
    uint32_t free_index;
    bool has_pending;
} tw_progress;

typedef struct tkw_snapshot {
    tkw_allocator allocator;
    tw_recycler recycler; /* for what its values own */
    bool filled;
    bool loaded;   /* it comes from a file, so it may not fit the program's systems */
    bool migrated; /* and some type there was not as it is now */

    bool has_ranges; /* see tw_image_find_ranges */

    tw_progress progress;
    uint32_t nursery;
    TW_ARRAY(tw_record) records;
    TW_ARRAY(tw_image_type) types;
    TW_ARRAY(tw_image_page) pages;
    TW_ARRAY(tw_image_column) columns;
    TW_ARRAY(tw_image_home) homes;
    TW_ARRAY(tw_image_cluster) clusters;
    tw_map census;
    unsigned char *data;
    size_t data_size, data_room;
    size_t owned_values; /* how many of those that own memory have their own, in order of walking */

    TW_ARRAY(tw_part *) parts;
    tw_map part_names, type_names; /* by hash; the second holds an index */
    tw_glossary glossary;
} tw_image;

/* An empty one that lives where it is. */
void tw_image_init(tw_image *image, const tkw_allocator *allocator);
void tw_image_release(tw_image *image);

/* Drops its values and storage, and keeps the memory. */
void tw_image_empty(tw_image *image);

/* Whether it was made of this world, and no type has been redefined since. */
bool tw_image_is_of(const tw_image *image, const tkw_world *world);

/* Has it hold the world's types. False if memory runs out. */
bool tw_image_take_types(tw_image *image, const tkw_world *world);

/* `data` may move. The first makes room for `size` bytes in all. The second appends that many, and
 * gives their offset. */
bool tw_image_reserve(tw_image *image, size_t size);
bool tw_image_extend(tw_image *image, size_t size, size_t align, size_t *offset);

/* Gives it a part like the world's, whose state is zeros. NULL if memory runs out. */
tw_part *tw_image_add_part(tw_image *image, const tw_part *like);
void tw_image_drop_parts(tw_image *image, uint32_t kept);

/* Its state for one of the world's parts. NULL if it has none, and for a NULL part. */
void *tw_image_state(const tw_image *image, const tw_part *part);

/* The index of the type with this name's hash, or TW_NO_BIT. */
uint32_t tw_image_type_index(const tw_image *image, uint64_t name_hash);

static inline const tkw_type *tw_image_type_of(const tw_image *image, uint32_t type)
{
    return image->types.at[type].definition->type;
}

static inline bool tw_image_alive(const tw_image *image, tkw_entity entity)
{
    return entity.index < image->records.count &&
           image->records.at[entity.index].generation == entity.generation &&
           !(image->records.at[entity.index].place & TW_FREE);
}

/* The handle at an index, which is dead if no entity is there. */
static inline tkw_entity tw_image_handle(const tw_image *image, uint32_t index)
{
    return (tkw_entity){index,
                        index < image->records.count ? image->records.at[index].generation : 0};
}

static inline uint32_t *tw_image_entities(const tw_image *image, const tw_image_page *page)
{
    return (uint32_t *)(void *)(image->data + page->entities);
}

/* The value of a row that has one. For a tag, it is only not NULL. */
void *tw_image_cell(const tw_image *image, const tw_image_column *column, uint32_t row);

/* An entity's value of a type, which for one of the world's is its store's .index. NULL if it is
 * dead or lacks it. */
void *tw_image_value(const tw_image *image, tkw_entity entity, uint32_t type);

/* The live rows of a column, and their values. */
typedef struct tw_rows {
    uint32_t count;
    uint16_t rows[TW_PAGE_ROWS];
    void *values[TW_PAGE_ROWS];
} tw_rows;

void tw_image_rows(const tw_image *image, const tw_image_page *page, const tw_image_column *column,
                   tw_rows *rows);

/* Goes through the values of live entities, in order of storage. */
typedef struct tw_image_walk {
    const tw_image *image;
    uint32_t only; /* a type, TW_EVERY_TYPE or TW_OWNING_TYPES */
    uint32_t page, column, row;
    uint32_t type; /* these three are set by tw_image_next */
    tkw_entity entity;
    void *value;
} tw_image_walk;

#define TW_EVERY_TYPE UINT32_MAX
#define TW_OWNING_TYPES (UINT32_MAX - 1)

/* Notes which pages have each type, so that a walk of one type passes over the rest. The image's
 * columns must not change from then on. */
void tw_image_find_ranges(tw_image *image);

bool tw_image_next(tw_image_walk *walk);

#define TW_FOR_IMAGE(walk, of, which) \
    for (tw_image_walk walk = {.image = (of), .only = (which)}; tw_image_next(&(walk));)

/* Replaces each of the image's handles in a value by the one that `handles` has at its index, and
 * any that is dead by no entity. */
void tw_image_remap(const tw_image *image, const tkw_entity *handles, const tkw_type *type,
                    void *value);

/* What a merge has made. */
typedef struct tw_merging {
    const tw_image *image;
    const tkw_entity *handles; /* by index in the image; no entity for none */
    bool finished;             /* every component is in place, and its hooks have run */
} tw_merging;

/* Asks each module's `make_named` in turn. TKW_ERROR_NAME is not logged. */
tkw_status tw_make_named(tkw_world *world, const char **name, tw_store *store);

/* What follows `prefix` in `text`, or NULL. */
static inline const char *tw_after_prefix(const char *text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* Logs TKW_ERROR_DATA. `what` finishes "the save is damaged: ". */
TW_COLD tkw_status tw_fail_damaged(tkw_world *world, const char *what);

#endif
