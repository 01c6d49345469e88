/* Making images and their pieces, and ending them. */
#include "state/image.h"

#include "state/image_glossary.h"

const tw_section tw_record_section = {.item_size = sizeof(tw_record),
                                      .group_items = TW_RECORDS_PER_GROUP,
                                      .hashed = true,
                                      .whole = true};

typedef struct archived {
    tw_image head;
    tw_archive archive;
    tkw_allocator depot; /* of a brief one; its .user is the world */
    bool freed;          /* only versions keep it now */
} archived;

tw_image *tw_image_new(const tkw_allocator *allocator)
{
    archived *own = tw_alloc(allocator, sizeof *own);
    if (!own) return NULL;
    tw_archive_init(&own->archive, allocator);
    own->head = (tw_image){.allocator = *allocator, .head = &own->head, .archive = &own->archive};
    own->depot = (tkw_allocator){0};
    own->freed = false;
    return &own->head;
}

static void *take_from_depot(size_t size, size_t align, void *user)
{
    tkw_world *world = user;
    return tw_depot_take(&world->depot, TW_FOR_TABLES, &world->allocator, size, align);
}

static void give_to_depot(void *block, size_t size, void *user)
{
    tkw_world *world = user;
    tw_depot_give(&world->depot, TW_FOR_TABLES, &world->allocator, block, size);
}

tw_image *tw_image_new_brief(tkw_world *world)
{
    tw_image *head = tw_image_new(&world->allocator);
    if (!head) return NULL;
    archived *own = (archived *)head;
    own->depot = (tkw_allocator){take_from_depot, give_to_depot, world};
    own->archive.tables = &own->depot;
    return head;
}

/* The room goes in steps of an eighth, so that the depot sees few sizes. */
bool tw_image_reserve_records(tw_image *head, size_t count)
{
    const size_t room = tw_round_up(count, ((size_t)1 << tw_log2_up(count)) / 16 + (count <= 8));
    return TW_RESERVE(head->archive->tables, head->flat_records, room);
}

/* Unlocks the archive, and frees it if nothing needs it. */
static void unlock(tw_image *head)
{
    archived *own = (archived *)head;
    const bool needed = !own->freed || own->archive.newest;
    tw_unlock(&own->archive.lock);
    if (needed) return;
    tw_archive_release(&own->archive);
    tw_free(&(tkw_allocator[]){head->allocator}[0], own, sizeof *own);
}

void tw_image_free(tw_image *head)
{
    if (!head) return;
    tw_lock(&head->archive->lock);
    head->archive->recycles = false;
    tw_image_empty(head);
    tw_archive_trim(head->archive);
    archived *own = (archived *)head;
    tkw_world *lender = own->depot.user;
    if (lender) tw_depot_limit(&lender->depot, &lender->allocator);
    own->freed = true;
    unlock(head);
}

void tw_image_empty(tw_image *head)
{
    tw_archive *archive = head->archive;
    tw_tree_retire(archive, &head->pages, tw_image_page_retire);
    tw_tree_retire(archive, &head->states, tw_kept_part_retire);
    tw_tree_retire(archive, &head->records.groups, tw_piece_retire);
    if (head->flat_records.room) TW_RELEASE(archive->tables, head->flat_records);
    tw_piece_retire(archive, head->parts);
    tw_piece_retire(archive, head->layout);
    tw_image_retire_glossary(head);
    tw_piece_retire(archive, head->types); /* last, as the others may point to its types */

    /* The members before this never change, so the world's thread reads them without the lock. */
    memset(&head->version, 0, sizeof *head - offsetof(tw_image, version));
}

static void trim(tw_image *head)
{
    if (!head->archive->newest) tw_image_empty(head);
    tw_archive_trim(head->archive);
}

void tw_image_trim(tw_image *head, const tkw_allocator *allocator)
{
    tw_lock(&head->archive->lock);
    head->archive->source = *allocator;
    trim(head);
    head->archive->source = head->allocator;
    unlock(head);
}

void tw_snapshot_fill(tw_image *snapshot, tw_image *head)
{
    const tkw_allocator allocator = snapshot->allocator;
    *snapshot = *head;
    snapshot->allocator = allocator;
    tw_version_keep(head->archive, &snapshot->version);
}

void tw_snapshot_empty(tw_image *snapshot, bool for_good)
{
    tw_image *head = snapshot->head;
    if (!head) return;
    tw_archive *archive = snapshot->archive;
    tw_snapshot_close_values(snapshot);
    tw_lock(&archive->lock);
    tw_version_let_go(archive, &snapshot->version);
    if (for_good) trim(head);
    unlock(head);
    *snapshot = (tw_image){.allocator = snapshot->allocator};
}

static void drop_types(tw_owner *owner, const tkw_allocator *allocator)
{
    tw_image_types *types = (tw_image_types *)owner;
    for (uint32_t i = 0; i < types->all.count; i++)
        tw_definition_drop(types->all.at[i].definition);
    TW_RELEASE(allocator, types->all);
    tw_map_release(&types->names, allocator);
}

static void drop_layout(tw_owner *owner, const tkw_allocator *allocator)
{
    tw_image_layout *layout = (tw_image_layout *)owner;
    TW_RELEASE(allocator, layout->homes);
    TW_RELEASE(allocator, layout->places);
    TW_RELEASE(allocator, layout->clusters);
}

static void drop_parts(tw_owner *owner, const tkw_allocator *allocator)
{
    tw_image_parts *parts = (tw_image_parts *)owner;
    for (uint32_t i = 0; i < parts->all.count; i++)
        tw_part_destroy(parts->all.at[i], allocator);
    TW_RELEASE(allocator, parts->all);
    tw_map_release(&parts->names, allocator);
}

static void drop_glossary(tw_owner *owner, const tkw_allocator *allocator)
{
    tw_glossary_release(&((tw_image_glossary *)owner)->names, allocator);
}

bool tw_image_furnish(tw_image *head)
{
    tw_archive *archive = head->archive;
    if (!head->types) head->types = tw_owner_make(archive, sizeof *head->types, drop_types);
    if (!head->layout) head->layout = tw_owner_make(archive, sizeof *head->layout, drop_layout);
    if (!head->parts) head->parts = tw_owner_make(archive, sizeof *head->parts, drop_parts);
    if (!head->glossary)
        head->glossary = tw_owner_make(archive, sizeof *head->glossary, drop_glossary);
    return head->types && head->layout && head->parts && head->glossary;
}

bool tw_image_is_of(const tw_image *image, const tkw_world *world)
{
    for (uint32_t i = 0; image->types && i < image->types->all.count; i++)
        if (i == world->stores.count ||
            image->types->all.at[i].definition != world->stores.at[i]->definition)
            return false;
    return true;
}

bool tw_image_take_types(tw_image *head, const tkw_world *world)
{
    tw_image_types *types = head->types;
    const tkw_allocator *allocator = &head->archive->allocator;
    if (!TW_RESERVE(allocator, types->all, world->stores.count) ||
        !tw_map_reserve(&types->names, allocator, world->stores.count - types->all.count))
        return false;
    while (types->all.count < world->stores.count) {
        const tw_store *store = world->stores.at[types->all.count];
        tw_map_put(&types->names, store->name_hash)->pair[0] = types->all.count;
        TW_PUSH(types->all, ((tw_image_type){.definition = tw_definition_hold(store->definition),
                                             .key = store->size ? store->key : 0,
                                             .owns = store->owns,
                                             .local = store->local,
                                             .absent = head->loaded}));
    }
    return true;
}

_Static_assert(offsetof(tw_image_page, hash) == sizeof(tw_piece) &&
                   offsetof(tw_image_column, hash) == sizeof(tw_piece),
               "see tw_piece's .has_hash");

/* A page or a column. */
static void *make_zeroed(tw_archive *archive, size_t size)
{
    tw_piece *piece = tw_piece_make(archive, size);
    if (!piece) return NULL;
    memset(piece + 1, 0, size - sizeof *piece);
    piece->has_hash = true;
    return piece;
}

tw_image_page *tw_image_page_make(tw_archive *archive, uint32_t columns)
{
    tw_image_page *page = make_zeroed(archive, sizeof *page + columns * sizeof(tw_image_column *));
    if (page) page->column_count = columns;
    return page;
}

tw_image_column *tw_image_column_make(tw_archive *archive)
{
    return make_zeroed(archive, sizeof(tw_image_column));
}

tw_image_column *tw_image_column_borrow(tw_archive *archive, const uint64_t rows[TW_PAGE_WORDS],
                                        const void *values, size_t size)
{
    const uint32_t words = tw_words_of_rows(rows);
    tw_image_column *column =
        tw_piece_make(archive, sizeof *column + tw_popcount(words) * sizeof(tw_leaf));
    if (!column) return NULL;
    *column = (tw_image_column){.piece = column->piece, .has_leaves_inside = true};
    tw_leaf *leaf = (tw_leaf *)(column + 1);
    unsigned char *next = (unsigned char *)(uintptr_t)values;
    for (uint32_t left = words; left; left &= left - 1, leaf++) {
        const uint32_t word = tw_lowest(left);
        *leaf = (tw_leaf){.rows = rows[word], .values = next};
        column->leaves[word] = leaf;
        next += tw_count_rows(rows[word]) * size;
    }
    return column;
}

void tw_image_column_retire(tw_archive *archive, tw_image_column *column)
{
    const bool has_pieces = column && !column->is_tag && !column->has_leaves_inside;
    for (int word = 0; has_pieces && word < TW_PAGE_WORDS; word++)
        tw_leaf_retire(archive, column->leaves[word]);
    tw_piece_retire(archive, column);
}

void tw_image_page_retire(tw_archive *archive, void *page)
{
    tw_image_page *own = page;
    if (!own) return;
    for (uint32_t i = 0; i < own->column_count; i++)
        tw_image_column_retire(archive, own->columns[i]);
    tw_image_column_retire(archive, own->entities);
    tw_image_column_retire(archive, own->census);
    tw_piece_retire(archive, own);
}

void tw_kept_part_retire(tw_archive *archive, void *part)
{
    const tw_kept_part *own = part;
    if (own && own->shares) {
        tw_growables list;
        tw_list_growables(&list, own->definition->type);
        tw_items_retire(archive, &list, own->whole->state);
    }
    for (int i = 0; own && i < TW_MOST_SECTIONS; i++)
        tw_tree_retire(archive, &(tw_tree[]){own->sections[i].groups}[0], tw_piece_retire);
    tw_piece_retire(archive, part);
}
