/* Cutting an image down to some of its entities. What is left is a world of its own, in which they
 * are newborn and numbered from one. */
#include "fields/describe.h"
#include "fields/own.h"
#include "persist/format.h"
#include "world/filter.h"
#include "world/report.h"

static tkw_status choose(tkw_world *world, const tkw_save_desc *desc, uint64_t *chosen)
{
    for (size_t i = 0; i < desc->count; i++) {
        if (!tw_is_alive(world, desc->entities[i]))
            return tw_fail_handle(world, ".entities", NULL, desc->entities[i]);
        if (tw_is_local(desc->entities[i]))
            return tw_fail(world, TKW_ERROR_ARGUMENT,
                           ".entities has a local entity, which is never saved; leave it out");
        tw_set(chosen, desc->entities[i].index);
    }
    const tkw_status status = desc->query ? tw_query_check(world, ".query", desc->query) : TKW_OK;
    if (status) return status;
    for (tkw_iter iter = tkw_iterate(world, desc->query); desc->query && tkw_next(&iter);)
        if (!tw_is_local(iter.entity)) tw_set(chosen, iter.entity.index);
    TW_CALL_HOOK(world, choose, world, chosen);
    return TKW_OK;
}

static bool stays(const tkw_world *world, uint32_t type)
{
    return !world->stores.at[type]->hidden || world->stores.at[type]->portable;
}

/* Returns whether any of its rows is left. */
static bool cut_column(const tw_image *image, tw_image_column *column, const uint64_t *alive,
                       size_t size)
{
    uint64_t some = 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        some |= column->bits[word] & alive[word];
        if (column->is_tag)
            column->flipped[word] = 0;
        else if (column->leaves[word])
            tw_leaf_keep_rows(image->archive, column->leaves[word], alive[word], size);
    }
    return some != 0;
}

/* The rows that are left out stay as dead ones. */
static void cut_page(const tkw_world *world, tw_image *image, tw_image_page *page,
                     const tkw_entity *handles, uint32_t index)
{
    TW_FOR_BITS (row, page->alive, TW_PAGE_WORDS) {
        uint32_t *entity =
            tw_leaf_value(page->entities->leaves[row / 64], tw_bit(row), sizeof *entity);
        *entity = handles[*entity].index;
        if (*entity)
            image->flat_records.at[*entity] = (tw_record){index << TW_ROW_BITS | row, 1};
        else
            tw_clear(page->alive, row);
    }
    cut_column(image, page->entities, page->alive, sizeof(uint32_t));
    tw_image_column_retire(image->archive, page->census);
    page->census = NULL;
    page->has_births = false;
    memset(page->changed, 0, sizeof page->changed);
    memset(page->waiting, 0, sizeof page->waiting);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < page->column_count; i++) {
        tw_image_column *column = page->columns[i];
        if (stays(world, column->type) &&
            cut_column(image, column, page->alive, world->stores.at[column->type]->size))
            page->columns[kept++] = column;
        else
            tw_image_column_retire(image->archive, column);
    }
    page->column_count = kept;
}

/* The image's archive is its own, so a slot that is in use needs no memory. */
static void cut_pages(const tkw_world *world, tw_image *image, const tkw_entity *handles)
{
    tw_image_layout *layout = image->layout;
    const uint32_t end = tw_image_page_end(image);
    layout->places.count = 0;
    for (uint32_t index = TW_LOCAL_PAGES; index < end; index++) {
        tw_image_page *page = tw_image_page_at(image, index);
        *tw_image_place_at(layout, index) = (tw_image_place){0};
        if (!page) continue;
        cut_page(world, image, page, handles, index);
        if (tw_count_set(page->alive, TW_PAGE_WORDS)) {
            *tw_image_place_at(layout, index) = (tw_image_place){
                .home = TW_NO_PAGE, .next_open = TW_NO_PAGE, .exists = true, .needs_purge = true};
            layout->places.count = index + 1 - TW_LOCAL_PAGES;
        } else {
            tw_image_page_retire(image->archive, page);
            *tw_tree_slot(image->archive, &image->pages, index) = NULL;
        }
    }
    layout->homes.count = layout->clusters.count = 0;
    TW_PUSH(layout->homes, ((tw_image_home){.open = TW_NO_PAGE, .filling = TW_NO_PAGE}));
}

static void cut(const tkw_world *world, tw_image *image, const tkw_entity *handles, uint32_t count)
{
    TW_CALL_HOOK(world, extract, world, image, handles);
    TW_FOR_IMAGE (walk, image, TW_EVERY_TYPE) {
        const tw_store *store = world->stores.at[walk.type];
        if (store->size && handles[walk.entity.index].index && stays(world, walk.type))
            tw_image_remap(image, handles, store->type, walk.value);
    }
    cut_pages(world, image, handles);
    for (uint32_t i = 0; i < image->types->all.count; i++)
        if (!tw_image_type_of(image, i)->size) image->types->all.at[i].key = 0;
    image->records.count = count + 1;
    image->progress = (tw_progress){.newborns = count, .nursery = TW_NO_PAGE};
    tw_glossary_release(&image->glossary->names, &image->allocator);
}

tkw_status tw_extract(tkw_world *world, tw_image *image, const tkw_save_desc *desc)
{
    const tkw_allocator *allocator = &world->allocator;
    const uint32_t slots = world->records.count, words = slots / 64 + 1;
    const size_t size = words * sizeof(uint64_t) + slots * sizeof(tkw_entity);
    uint64_t *chosen = tw_alloc_zeroed(allocator, size);
    if (!chosen) return tw_fail(world, TKW_ERROR_MEMORY, "out of memory");
    tkw_entity *handles = (void *)(chosen + words);
    const tkw_status status = choose(world, desc, chosen);
    if (!status) {
        uint32_t count = 0;
        TW_FOR_BITS (index, chosen, words)
            handles[index] = (tkw_entity){++count, 1};
        cut(world, image, handles, count);
    }
    tw_free(allocator, chosen, size);
    return status;
}
