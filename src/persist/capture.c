/* Copying a world into an image. */
#include "fields/own.h"
#include "persist/persist.h"
#include "schedule/schedule.h"
#include "world/home.h"
#include "world/report.h"

static size_t values_size(const tw_page *page, const tw_column *column)
{
    return (column->array ? page->end : column->count) * column->store->size;
}

static size_t values_align(const tw_column *column)
{
    return column->store->size ? TW_MAX(column->store->type->align, TW_CACHE_LINE) : 1;
}

/* Also marks each home as not yet listed. */
static bool reserve_storage(const tkw_world *world, tw_image *image)
{
    size_t bytes = 0, columns = 0;
    TW_FOR_BITS (index, world->used.at, world->used.count) {
        const tw_page *page = world->pages.at[index];
        if (page->home) tw_root_of(page->home)->number = TW_NO_PAGE;
        bytes += 2 * (size_t)TW_CACHE_LINE +
                 page->end * (sizeof *page->entities + (page->census ? sizeof *page->census : 0));
        for (uint32_t i = 0; i < page->column_count; i++)
            bytes += values_size(page, page->columns[i]) + values_align(page->columns[i]);
        columns += page->column_count;
    }
    const tkw_allocator *allocator = &image->allocator;
    return tw_image_reserve(image, bytes) && TW_RESERVE(allocator, image->columns, columns) &&
           TW_RESERVE(allocator, image->pages, world->pages.count) &&
           TW_RESERVE(allocator, image->clusters, world->clusters.count) &&
           TW_RESERVE(allocator, image->homes,
                      (size_t)world->pages.count + world->clusters.count + world->branches + 1);
}

static size_t append(tw_image *image, const void *bytes, size_t size, size_t align)
{
    size_t offset;
    (void)tw_image_extend(image, size, align, &offset);
    if (bytes && size) memcpy(image->data + offset, bytes, size);
    return offset;
}

static uint32_t index_of(const tw_page *page)
{
    return page ? page->index : TW_NO_PAGE;
}

static void list_home(tw_image *image, tw_home *home)
{
    home->number = image->homes.count;
    TW_PUSH(image->homes, ((tw_image_home){.key = home->key,
                                           .open = index_of(home->open),
                                           .filling = index_of(home->filling),
                                           .parent = home->parent ? home->parent->number : 0,
                                           .tag = home->parent ? home->tag->index : 0,
                                           .lacks = home->lacks,
                                           .wide = home->wide}));
}

static void copy_column(tw_image *image, const tw_page *page, const tw_column *column)
{
    const size_t size = column->store->size;
    tw_image_column *copy = &image->columns.at[image->columns.count++];
    memcpy(copy->bits, column->bits, sizeof copy->bits);
    if (!size) memcpy(copy->flipped, column->flipped, sizeof copy->flipped);
    copy->type = column->store->index;
    copy->count = column->count;
    copy->dense = column->array != NULL;
    copy->values = append(image, column->array, values_size(page, column), values_align(column));
    unsigned char *to = image->data + copy->values;
    for (uint32_t word = 0; column->cells && word < TW_PAGE_WORDS; word++)
        for (uint64_t left = column->bits[word]; left; left &= left - 1, to += size)
            tw_copy(to, tw_value_at(column, word * 64 + tw_lowest(left), size), size);
}

static void copy_page(const tkw_world *world, tw_image *image, const tw_page *page)
{
    tw_home *root = page->home ? tw_root_of(page->home) : NULL;
    TW_FOR_TREE (home, root && root->number == TW_NO_PAGE ? root : NULL)
        list_home(image, home);
    tw_image_page *copy = &image->pages.at[page->index];
    *copy = (tw_image_page){.first_column = image->columns.count,
                            .column_count = page->column_count,
                            .capacity = page->capacity,
                            .end = page->end,
                            .home = page->home ? page->home->number : TW_NO_PAGE,
                            .next_open = page->home && page->count < TW_PAGE_ROWS
                                             ? index_of(page->next_open)
                                             : TW_NO_PAGE,
                            .has_holes = tw_test(world->has_holes.at, page->index),
                            .needs_purge = tw_test(world->needs_purge.at, page->index),
                            .needs_review = tw_test(world->needs_review.at, page->index),
                            .has_births = page->births != NULL};
    memcpy(copy->alive, page->alive, sizeof copy->alive);
    memcpy(copy->changed, page->changed, sizeof copy->changed);
    memcpy(copy->waiting, page->waiting, sizeof copy->waiting);
    copy->entities = append(image, page->entities, page->end * sizeof(uint32_t), TW_CACHE_LINE);
    if (page->census)
        copy->census = append(image, page->census, page->end * sizeof *page->census, TW_CACHE_LINE);
    for (uint32_t i = 0; i < page->column_count; i++)
        copy_column(image, page, page->columns[i]);
}

static bool copy_storage(tkw_world *world, tw_image *image)
{
    const tkw_allocator *allocator = &image->allocator;
    if (!reserve_storage(world, image) || !TW_ASSIGN(allocator, image->records, world->records) ||
        !tw_map_assign(&image->census, &world->census, allocator))
        return false;
    list_home(image, &world->commons);
    for (uint32_t i = 0; i < world->clusters.count; i++) {
        const tw_filter *filter = &world->clusters.at[i].filter;
        tw_image_cluster *cluster = &image->clusters.at[image->clusters.count++];
        for (cluster->count = 0; cluster->count < filter->all_end; cluster->count++)
            cluster->types[cluster->count] = filter->terms[cluster->count]->index;
        list_home(image, world->clusters.at[i].home);
    }
    TW_FOR_BITS (index, world->used.at, world->used.count) {
        for (; image->pages.count < index; image->pages.count++)
            image->pages.at[image->pages.count] = (tw_image_page){0};
        copy_page(world, image, world->pages.at[image->pages.count++]);
    }
    for (uint32_t i = 0; i < world->stores.count; i++) {
        image->types.at[i].key = world->stores.at[i]->key;
        image->types.at[i].common_in_newborns = world->stores.at[i]->common_in_newborns;
    }
    image->nursery = index_of(world->nursery);
    image->progress = (tw_progress){.steps = world->schedule->steps,
                                    .settles = world->settles,
                                    .stages = world->stages,
                                    .newborns = world->spawns - world->spawns_at_settle,
                                    .last_newborns = world->last_newborns,
                                    .lent_bytes = world->lent_bytes,
                                    .free_index = world->free_index,
                                    .has_pending = world->has_pending};
    return true;
}

static tkw_status copy_owned_memory(const tkw_world *world, tw_image *image)
{
    TW_FOR_IMAGE (walk, image, TW_OWNING_TYPES) {
        const tw_store *store = world->stores.at[walk.type];
        const tkw_status status = tw_own_copy(&image->recycler.allocator, store->type, walk.value,
                                              tw_value_of(world, walk.entity, store));
        if (status) return status;
        image->owned_values++;
    }
    return TKW_OK;
}

static tkw_status copy_parts(const tkw_world *world, tw_image *image)
{
    tw_roster_pack(&world->state->parts.roster);
    uint32_t same = 0;
    while (same < image->parts.count && same < world->state->parts.count &&
           tw_parts_alike(image->parts.at[same], world->state->parts.at[same]))
        same++;
    tw_image_drop_parts(image, same);
    for (uint32_t i = 0; i < world->state->parts.count; i++) {
        const tw_part *part = world->state->parts.at[i];
        tw_part *copy = i < same ? image->parts.at[i] : tw_image_add_part(image, part);
        const tkw_status status =
            copy ? tw_part_fill(copy, part->state, &image->recycler) : TKW_ERROR_MEMORY;
        if (status) return status;
    }
    return TKW_OK;
}

tkw_status tw_capture(tkw_world *world, const char *call, tw_image *image)
{
    world->begun = true;
    tw_image_empty(image);
    tkw_status status = TKW_ERROR_MEMORY;
    if (tw_image_take_types(image, world) && copy_storage(world, image) &&
        tw_glossary_assign(&image->glossary, &world->state->glossary, &image->allocator))
        status = copy_owned_memory(world, image);
    if (!status) status = copy_parts(world, image);
    tw_recycler_trim(&image->recycler);
    image->filled = !status;
    if (!status) return TKW_OK;
    tw_image_empty(image);
    return status == TKW_ERROR_MEMORY
               ? tw_fail_memory(world, call, NULL)
               : tw_fail(world, status, "%s: a copy hook failed; nothing was changed", call);
}

tkw_status tw_capture_into(tkw_world *world, const char *call, tw_image **image)
{
    if (!*image) {
        if (!(*image = tw_alloc(&world->allocator, sizeof **image)))
            return tw_fail_memory(world, call, NULL);
        tw_image_init(*image, &world->allocator);
    }
    return tw_capture(world, call, *image);
}
