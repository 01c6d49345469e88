/* An image: all of a world's simulation state, as pieces in an archive.
 *
 * A world has one that follows it, the head of its archive, and a snapshot is a version of that. A
 * save is made from an image in an archive of its own. So is one that a load makes, and checks
 * before the world is touched. Only such a one may be written to by anything but a capture. */
#ifndef TW_STATE_IMAGE_H
#define TW_STATE_IMAGE_H

#include "state/items.h"
#include "state/leaf.h"
#include "state/part.h"
#include "world/marks.h"

#define TW_NO_PAGE UINT32_MAX

/* Types are in the order of the world's stores. */
typedef struct tw_image_type {
    tw_definition *definition;
    uint64_t key;
    bool common_in_newborns, owns, local;
    bool absent;                   /* the file that was loaded did not know it */
    uint32_t first_page, end_page; /* between which its columns lie, if the image .has_ranges */
} tw_image_type;

typedef struct tw_image_types {
    tw_owner owner;
    TW_ARRAY(tw_image_type) all;
    tw_map names; /* by hash, to an index */
} tw_image_types;

typedef struct tw_image_column {
    tw_piece piece;
    _Atomic uint64_t hash; /* as a leaf's; a tag's is never kept */
    uint32_t type, count;
    bool dense, is_tag;
    bool has_leaves_inside;       /* see tw_image_column_borrow */
    uint64_t bits[TW_PAGE_WORDS]; /* with the dead rows that have not been purged */
    union {
        tw_leaf *leaves[TW_PAGE_WORDS];  /* NULL for a word in which no live row has it */
        uint64_t flipped[TW_PAGE_WORDS]; /* of a tag */
    };
} tw_image_column;

typedef struct tw_image_page {
    tw_piece piece;
    _Atomic uint64_t hash;
    uint32_t capacity, end, column_count;
    bool has_births;
    tw_image_column *entities; /* only the leaves of these two are used */
    tw_image_column *census;   /* in a shared home: the key of each settled row's set */
    uint64_t alive[TW_PAGE_WORDS], changed[TW_PAGE_WORDS], waiting[TW_PAGE_WORDS];
    tw_image_column *columns[];
} tw_image_page;

/* Where a page stands among the others. These three structs have no padding. */
typedef struct tw_image_place {
    uint32_t home; /* TW_NO_PAGE for newborns */
    uint32_t next_open;
    bool exists, has_holes, needs_purge, needs_review;
} tw_image_place;

/* The commons come first, then a home for each cluster, then those of one set, each before
 * its branches and those in their order. */
typedef struct tw_image_home {
    uint64_t key;
    uint32_t open, filling;
    uint32_t parent, tag; /* of a branch: a home and a type. Any other's parent is zero */
    uint32_t lacks, wide;
} tw_image_home;

typedef struct tw_image_cluster {
    uint32_t count, types[TKW_MAX_TYPES];
} tw_image_cluster;

typedef struct tw_image_layout {
    tw_owner owner;
    TW_ARRAY(tw_image_home) homes;
    TW_ARRAY(tw_image_place) places; /* by page, from the first shared one */
    TW_ARRAY(tw_image_cluster) clusters;
} tw_image_layout;

/* The world's counts; see its own. */
typedef struct tw_progress {
    uint64_t steps, settles, stages, newborns, last_newborns, lent_bytes;
    uint32_t free_index, nursery;
    uint32_t census_sets;
    bool has_pending;
} tw_progress;

/* Which parts there are. Their states are their own, unless the image follows a world. */
typedef struct tw_image_parts {
    tw_owner owner;
    TW_ARRAY(tw_part *) all;
    tw_map names; /* by hash, to an index */
} tw_image_parts;

/* The state of one of those, in an image that follows a world. */
typedef struct tw_kept_part {
    tw_owner owner;            /* only its piece is used, unless it has .whole */
    tw_part *whole;            /* a copy, of a part that has no sections */
    tw_definition *definition; /* of that one's type, which may outlast the image's list of them */
    bool shares;               /* that one is vacant, and its value is kept as state/items.h does */
    uint64_t hash;             /* of one that has, or that is .touched */
    tw_kept_section sections[TW_MOST_SECTIONS];
} tw_kept_part;

typedef struct tw_image_glossary {
    tw_owner owner;
    tw_glossary names;
} tw_image_glossary;

typedef struct tkw_snapshot {
    tkw_allocator allocator;   /* of this struct, and for what a load puts in it */
    struct tkw_snapshot *head; /* itself, or what it is a version of. NULL in an empty snapshot */
    tw_archive *archive;
    tw_version version;

    bool filled;
    bool follows;    /* a world, as a head or a version of one */
    bool loaded;     /* it comes from a file, so it may not fit the program's systems */
    bool migrated;   /* and some type there was not as it is now */
    bool has_ranges; /* see tw_image_find_ranges */

    tw_progress progress;
    tw_kept_section records;
    tw_records flat_records; /* in place of those pieces, if it is not NULL. With no room, it is
                                borrowed */
    uint64_t records_hash;
    tw_tree pages, states;
    tw_image_types *types;
    tw_image_layout *layout;
    tw_image_parts *parts;
    tw_image_glossary *glossary;

    /* Copies of the values with cut arrays that the program has asked a snapshot for. */
    TW_ARRAY(tw_held_value) opened;
    tw_map opened_values; /* by the kept value's address */
} tw_image;

/* The records as a section, in a state that is only their array. */
extern const tw_section tw_record_section;

static inline tw_live_section tw_live_records(tkw_world *world)
{
    return (tw_live_section){&tw_record_section, &world->records, &world->record_tracker};
}

/* The empty head of a new archive. NULL if memory runs out. The archive lasts until the head has
 * been freed, and every version has been let go. The second ignores NULL. */
tw_image *tw_image_new(const tkw_allocator *allocator);
void tw_image_free(tw_image *head);

/* One that is freed, on the world's thread, before the call that made it returns. Its large blocks
 * come from the world's depot and go back there, as fresh memory costs a page fault for each 4 KiB.
 */
tw_image *tw_image_new_brief(tkw_world *world);

/* Makes room in a head for so many flat records. False if memory runs out. */
bool tw_image_reserve_records(tw_image *head, size_t count);

/* Has a head give up all its pieces. */
void tw_image_empty(tw_image *head);

/* Gives a head's spare memory back. If it has no versions, that is all of it. `allocator` passes
 * the blocks on to the archive's own. */
void tw_image_trim(tw_image *head, const tkw_allocator *allocator);

/* Gives a head those of its types, layout, parts and glossary that it lacks, empty. False if memory
 * runs out. */
bool tw_image_furnish(tw_image *head);

/* Makes an empty snapshot a version of a head, whose archive the caller has locked. */
void tw_snapshot_fill(tw_image *snapshot, tw_image *head);

/* Empties a snapshot, on any thread. With `for_good`, memory goes back to the allocator, and after
 * the last snapshot the head is emptied too. */
void tw_snapshot_empty(tw_image *snapshot, bool for_good);

/* Whether it was made of this world, and no type has been redefined since. */
bool tw_image_is_of(const tw_image *image, const tkw_world *world);

/* Has a head hold the world's types, which begin with any that it has. False if memory runs out. */
bool tw_image_take_types(tw_image *head, const tkw_world *world);

/* The index of the type with this name's hash, or TW_NO_BIT. */
uint32_t tw_image_type_index(const tw_image *image, uint64_t name_hash);

static inline const tkw_type *tw_image_type_of(const tw_image *image, uint32_t type)
{
    return image->types->all.at[type].definition->type;
}

/* The index must be below .records.count. */
static inline const tw_record *tw_image_record(const tw_image *image, uint32_t index)
{
    if (image->flat_records.at) return &image->flat_records.at[index];
    const tw_record *group =
        tw_group_items(tw_tree_get(&image->records.groups, index / TW_RECORDS_PER_GROUP));
    return &group[index % TW_RECORDS_PER_GROUP];
}

static inline bool tw_image_alive(const tw_image *image, tkw_entity entity)
{
    const tw_record *record =
        entity.index < image->records.count ? tw_image_record(image, entity.index) : NULL;
    return record && record->generation == entity.generation && !(record->place & TW_FREE);
}

/* The handle at an index, which is dead if no entity is there. */
static inline tkw_entity tw_image_handle(const tw_image *image, uint32_t index)
{
    return (tkw_entity){
        index, index < image->records.count ? tw_image_record(image, index)->generation : 0};
}

/* No page lies at or past this index. */
static inline uint32_t tw_image_page_end(const tw_image *image)
{
    return TW_LOCAL_PAGES + image->layout->places.count;
}

static inline tw_image_place *tw_image_place_at(const tw_image_layout *layout, uint32_t page)
{
    return &layout->places.at[page - TW_LOCAL_PAGES];
}

/* NULL if there is none. */
static inline tw_image_page *tw_image_page_at(const tw_image *image, uint32_t index)
{
    return tw_tree_get(&image->pages, index);
}

/* New ones for a head, which are empty. NULL if memory runs out. */
tw_image_page *tw_image_page_make(tw_archive *archive, uint32_t columns);
tw_image_column *tw_image_column_make(tw_archive *archive);

/* A column for an image that has no versions, whose leaves lie inside its own piece. They are for
 * `rows`, and borrow values that lie side by side and outlast them. NULL if memory runs out. */
tw_image_column *tw_image_column_borrow(tw_archive *archive, const uint64_t rows[TW_PAGE_WORDS],
                                        const void *values, size_t size);

/* Each of these retires one of a head's, with all that is under it. They ignore NULL. */
void tw_image_page_retire(tw_archive *archive, void *page);
void tw_image_column_retire(tw_archive *archive, tw_image_column *column);
void tw_kept_part_retire(tw_archive *archive, void *part);

/* The index of a live row's entity. */
static inline uint32_t tw_image_entity_at(const tw_image_page *page, uint32_t row)
{
    uint32_t index; /* a load's may not be aligned */
    memcpy(&index, tw_leaf_value(page->entities->leaves[row / 64], tw_bit(row), sizeof index),
           sizeof index);
    return index;
}

/* The value of a live row that has one. For a tag, it is only not NULL. */
void *tw_image_cell(const tw_image *image, const tw_image_column *column, uint32_t row);

/* Lists the values of a column that is not a tag's, in order of row. Returns how many. */
uint32_t tw_list_values(const tw_image_column *column, size_t size, void *values[TW_PAGE_ROWS]);

/* An entity's value of a type, which for one of the world's is its store's .index. NULL if it is
 * dead or lacks it. */
void *tw_image_value(const tw_image *image, tkw_entity entity, uint32_t type);

/* Whether the values of a type are kept as state/items.h does. */
static inline bool tw_image_shares_items(const tw_image *image, uint32_t type)
{
    return image->follows && tw_shares_items(image->types->all.at[type].definition);
}

/* One of a snapshot's values in a form that a program can read, which lasts until the second is
 * called. NULL if memory runs out. Any thread may call it, so it does not use the world's
 * allocator. */
const void *tw_snapshot_open_value(const tw_image *snapshot, uint32_t type, const void *value);
void tw_snapshot_close_values(tw_image *snapshot);

/* Goes through the values of live entities, in order of storage. */
typedef struct tw_image_walk {
    const tw_image *image;
    uint32_t only; /* a type, or TW_EVERY_TYPE */
    uint32_t page, column, row;
    uint32_t type; /* these three are set by tw_image_next */
    tkw_entity entity;
    void *value;
} tw_image_walk;

#define TW_EVERY_TYPE UINT32_MAX

bool tw_image_next(tw_image_walk *walk);

/* Notes which pages have each type, so that a walk of one type passes over the rest. The image's
 * columns must not change from then on. */
void tw_image_find_ranges(tw_image *image);

#define TW_FOR_IMAGE(walk, of, which) \
    for (tw_image_walk walk = {.image = (of), .only = (which)}; tw_image_next(&(walk));)

/* Replaces each of the image's handles in a value by the one that `handles` has at its index, and
 * any that is dead by no entity. */
void tw_image_remap(const tw_image *image, const tkw_entity *handles, const tkw_type *type,
                    void *value);

/* ---- Parts ---- */

/* Lists a part in a head, which then owns it. It ignores NULL. False if that or a want of memory
 * prevents it, and then the part is destroyed. */
bool tw_image_list_part(tw_image *head, tw_part *part);

/* Gives a head a part like the world's, whose state is zeros. NULL if memory runs out. */
tw_part *tw_image_add_part(tw_image *head, const tw_part *like);

/* The index of the part with this name's hash, or TW_NO_BIT. */
uint32_t tw_image_part_named(const tw_image *image, uint64_t name_hash);

/* The same for one whose state will do for one of the world's, which may be NULL. */
uint32_t tw_image_part_like(const tw_image *image, const tw_part *part);

static inline bool tw_image_has(const tw_image *image, const tw_part *part)
{
    return tw_image_part_like(image, part) != TW_NO_BIT;
}

/* That part's state, in an image that has an archive of its own. NULL if it has none. */
void *tw_image_state(const tw_image *image, const tw_part *part);

/* One of its parts, with a state. That may have to be put together, so close it afterwards. */
tkw_status tw_image_open_part(const tw_image *image, uint32_t index, const tkw_allocator *allocator,
                              tw_part **part);
void tw_image_close_part(const tw_image *image, uint32_t index, const tkw_allocator *allocator,
                         tw_part *part);

/* For one that .shares: tw_items_match, and tw_part_fill. */
bool tw_kept_part_matches(const tw_kept_part *kept, const void *state);
tkw_status tw_kept_part_copy_out(const tw_kept_part *kept, tw_part *clone,
                                 const tkw_allocator *allocator);

uint64_t tw_image_part_hash(const tw_image *image, uint32_t index);

/* ---- For the modules' hooks ---- */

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
