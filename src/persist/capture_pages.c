/* Bringing an image's pages up to date. A piece is replaced only if something in it or under it is
 * found to differ, and always after the one above it. So a failure leaves no piece dangling. */
#include "persist/capture.h"
#include "world/page.h"

typedef struct page_work {
    const tw_capturing *capturing;
    const tw_page *page;
    uint32_t marks;
    tw_image_page *copy;
    bool writable; /* that is the head's own */
} page_work;

static bool own_page(page_work *work)
{
    if (work->writable) return true;
    tw_archive *archive = work->capturing->archive;
    void **slot = tw_tree_slot(archive, &work->capturing->head->pages, work->page->index);
    const size_t size = sizeof *work->copy + work->copy->column_count * sizeof(tw_image_column *);
    tw_image_page *copy = slot ? tw_piece_to_write(archive, work->copy, size) : NULL;
    if (!copy) return false;
    *slot = work->copy = copy;
    atomic_init(&copy->hash, 0);
    return work->writable = true;
}

/* A page's columns are numbered from these two. */
enum { ENTITIES = -2, CENSUS = -1 };

static tw_image_column **column_in(tw_image_page *page, int32_t position)
{
    if (position >= 0) return &page->columns[position];
    return position == ENTITIES ? &page->entities : &page->census;
}

static tw_image_column *own_column(page_work *work, int32_t position)
{
    if (!own_page(work)) return NULL;
    tw_archive *archive = work->capturing->archive;
    tw_image_column **slot = column_in(work->copy, position);
    tw_image_column *copy =
        *slot ? tw_piece_to_write(archive, *slot, sizeof *copy) : tw_image_column_make(archive);
    if (copy) atomic_init(&(*slot = copy)->hash, 0);
    return copy;
}

/* `rows` are those that count, if they are alive. */
static tkw_status keep_leaves(page_work *work, int32_t position, tw_lodging *in,
                              const uint64_t *rows, uint32_t words)
{
    const uint64_t *alive = work->page->alive;
    const tw_image_column *copy = *column_in(work->copy, position);
    if (!copy) words = TW_ALL_WORDS;
    for (; copy && words; words &= words - 1) {
        const uint32_t word = tw_lowest(words);
        if (!tw_leaf_matches(copy->leaves[word], in, word, rows[word] & alive[word])) break;
    }
    if (!words) return TKW_OK;
    tw_image_column *own = own_column(work, position);
    in->lends = work->capturing->borrows;
    in->shares = in->owns && work->capturing->follows && tw_shares_items(in->definition);
    return own ? tw_leaves_refill(work->capturing->archive, own->leaves, in, rows, alive, words)
               : TKW_ERROR_MEMORY;
}

static bool has_same_bits(const tw_image_column *copy, const tw_column *column)
{
    return copy && copy->dense == (column->array != NULL) &&
           !memcmp(copy->bits, column->bits, sizeof copy->bits) &&
           (!copy->is_tag || !memcmp(copy->flipped, column->flipped, sizeof copy->flipped));
}

static tkw_status keep_column(page_work *work, uint32_t position, const tw_column *column)
{
    const tw_image_column *copy = work->copy->columns[position];
    const uint32_t words = copy ? tw_column_marks(column, work->marks, TW_TO_COPY) : TW_ALL_WORDS;
    if (!words && !(work->marks & TW_RESHAPED)) return TKW_OK;
    if (!has_same_bits(copy, column)) {
        tw_image_column *own = own_column(work, (int32_t)position);
        if (!own) return TKW_ERROR_MEMORY;
        own->type = column->store->index;
        own->count = column->count;
        own->dense = column->array != NULL;
        own->is_tag = !column->store->size;
        memcpy(own->bits, column->bits, sizeof own->bits);
        if (own->is_tag) memcpy(own->flipped, column->flipped, sizeof own->flipped);
    }
    tw_lodging in = tw_lodging_of(column);
    return in.size ? keep_leaves(work, (int32_t)position, &in, column->bits, words) : TKW_OK;
}

static tkw_status keep_census(page_work *work)
{
    const tw_page *page = work->page;
    if (!page->census) {
        if (work->copy->census && !own_page(work)) return TKW_ERROR_MEMORY;
        if (!work->copy->census) return TKW_OK;
        tw_image_column_retire(work->capturing->archive, work->copy->census);
        work->copy->census = NULL;
        return TKW_OK;
    }
    uint64_t settled[TW_PAGE_WORDS];
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        settled[word] = ~(page->changed[word] | page->waiting[word]);
    tw_lodging keys = {.array = (unsigned char *)&page->census->key,
                       .size = sizeof page->census->key,
                       .stride = sizeof *page->census};
    return keep_leaves(work, CENSUS, &keys, settled,
                       work->marks & TW_RESHAPED ? TW_ALL_WORDS : work->marks & TW_ALL_WORDS);
}

static bool keep_rows(page_work *work)
{
    const tw_page *page = work->page;
    tw_image_page *copy = work->copy;
    if (copy->capacity == page->capacity && copy->end == page->end &&
        copy->has_births == (page->births != NULL) &&
        !memcmp(copy->alive, page->alive, sizeof copy->alive) &&
        !memcmp(copy->changed, page->changed, sizeof copy->changed) &&
        !memcmp(copy->waiting, page->waiting, sizeof copy->waiting))
        return true;
    if (!own_page(work)) return false;
    copy = work->copy;
    copy->capacity = page->capacity;
    copy->end = page->end;
    copy->has_births = page->births != NULL;
    memcpy(copy->alive, page->alive, sizeof copy->alive);
    memcpy(copy->changed, page->changed, sizeof copy->changed);
    memcpy(copy->waiting, page->waiting, sizeof copy->waiting);
    return true;
}

static bool has_same_columns(const tw_image_page *copy, const tw_page *page)
{
    if (copy->column_count != page->column_count) return false;
    for (uint32_t i = 0; i < page->column_count; i++)
        if (!copy->columns[i] || copy->columns[i]->type != page->columns[i]->store->index)
            return false;
    return true;
}

static bool is_saved(const page_work *work, const tw_column *local)
{
    return work->capturing->saved_too && local->store->type->saved && local->count;
}

/* Gives the copy the page's list of columns, with the pieces that it had for any of them. */
static bool relist_columns(page_work *work)
{
    const tw_page *page = work->page;
    tw_archive *archive = work->capturing->archive;
    void **slot = tw_tree_slot(archive, &work->capturing->head->pages, page->index);
    uint32_t count = page->column_count;
    for (const tw_column *local = page->locals; local; local = local->next_local)
        count += is_saved(work, local);
    tw_image_page *old = work->copy, *copy = slot ? tw_image_page_make(archive, count) : NULL;
    if (!copy) return false;
    *slot = work->copy = copy;
    work->writable = true;
    if (!old) return true;

    for (uint32_t i = 0; i < page->column_count; i++)
        page->columns[i]->former = NULL;
    for (uint32_t i = 0; i < old->column_count; i++) {
        tw_image_column *former = old->columns[i];
        tw_column *column =
            former ? tw_column_at(work->capturing->world->stores.at[former->type], page->index)
                   : NULL;
        if (column)
            column->former = former;
        else
            tw_image_column_retire(archive, former);
    }
    for (uint32_t i = 0; i < page->column_count; i++)
        copy->columns[i] = page->columns[i]->former;
    copy->entities = old->entities;
    copy->census = old->census;
    tw_piece_retire(archive, old);
    return true;
}

static tkw_status keep_page(const tw_capturing *capturing, const tw_page *page, uint32_t marks)
{
    page_work work = {capturing, page, marks, tw_image_page_at(capturing->head, page->index),
                      false};
    const bool has_other_columns =
        !work.copy || (marks & TW_RESHAPED && !has_same_columns(work.copy, page));
    if (has_other_columns && !relist_columns(&work)) return TKW_ERROR_MEMORY;
    assert(work.copy);
    if (!keep_rows(&work)) return TKW_ERROR_MEMORY;
    tw_lodging entities = {.array = (unsigned char *)page->entities,
                           .size = sizeof *page->entities,
                           .stride = sizeof *page->entities};
    tkw_status status = keep_leaves(&work, ENTITIES, &entities, page->alive, marks & TW_ALL_WORDS);
    if (!status) status = keep_census(&work);
    for (uint32_t i = 0; i < page->column_count && !status; i++)
        status = keep_column(&work, i, page->columns[i]);
    uint32_t position = page->column_count;
    for (const tw_column *local = page->locals; local && !status; local = local->next_local)
        if (is_saved(&work, local)) status = keep_column(&work, position++, local);
    return status;
}

static tkw_status drop_page(const tw_capturing *work, uint32_t index)
{
    if (!tw_image_page_at(work->head, index)) return TKW_OK;
    void **slot = tw_tree_slot(work->archive, &work->head->pages, index);
    if (!slot) return TKW_ERROR_MEMORY;
    tw_image_page_retire(work->archive, *slot);
    *slot = NULL;
    tw_tree_prune(work->archive, &work->head->pages, index);
    return TKW_OK;
}

static tkw_status keep_group(tw_capturing *work, tw_page_group *group)
{
    tw_fetch_pages(group);
    for (uint32_t i = 0; i < group->count; i++) {
        const uint32_t index = group->indices[i];
        const uint32_t marks = tw_page_marks(work->world, index, TW_TO_COPY);
        const tkw_status status =
            group->pages[i] ? keep_page(work, group->pages[i], marks) : drop_page(work, index);
        if (status) return status;
        work->restructured |= (marks & TW_STRUCTURE) != 0;
        tw_clear_marks(work->world, index, TW_TO_COPY);
    }
    group->count = 0;
    return TKW_OK;
}

tkw_status tw_capture_pages(tw_capturing *work)
{
    tkw_world *world = work->world;
    tkw_status status = TKW_OK;
    if (!work->follows) {
        TW_FOR_BITS (index, world->used.at, world->used.count)
            if (!status) status = keep_page(work, world->pages.at[index], TW_ALL_PAGE_MARKS);
        return status;
    }
    if (!work->trusts) tw_mark_everything(world);
    tw_start_reading_marks(world);
    tw_page_group group = {0};
    TW_FOR_MARKED_PAGES (index, world, TW_TO_COPY) {
        group.indices[group.count] = index;
        group.pages[group.count] = index < world->pages.count ? world->pages.at[index] : NULL;
        group.copies[group.count++] = tw_image_page_at(work->head, index);
        if (group.count == TW_PAGES_IN_GROUP && (status = keep_group(work, &group))) return status;
    }
    return keep_group(work, &group);
}
