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
        tw_set(chosen, desc->entities[i].index);
    }
    const tkw_status status = desc->query ? tw_query_check(world, ".query", desc->query) : TKW_OK;
    if (status) return status;
    for (tkw_iter iter = tkw_iterate(world, desc->query); desc->query && tkw_next(&iter);)
        tw_set(chosen, iter.entity.index);
    TW_CALL_HOOK(world, choose, world, chosen);
    return TKW_OK;
}

static bool stays(const tkw_world *world, uint32_t type)
{
    return !world->stores.at[type]->hidden || world->stores.at[type]->portable;
}

/* Returns whether any row is left. Columns only move to earlier places. */
static bool cut_page(const tkw_world *world, tw_image *image, tw_image_page *page,
                     const tkw_entity *handles, uint32_t index)
{
    uint32_t *entities = tw_image_entities(image, page);
    TW_FOR_BITS (row, page->alive, TW_PAGE_WORDS) {
        entities[row] = handles[entities[row]].index;
        if (entities[row])
            image->records.at[entities[row]] = (tw_record){index << TW_ROW_BITS | row, 1};
        else
            tw_clear(page->alive, row);
    }
    const tw_image_page old = *page;
    *page = (tw_image_page){.entities = old.entities,
                            .first_column = image->columns.count,
                            .capacity = old.capacity,
                            .end = old.end,
                            .home = TW_NO_PAGE,
                            .next_open = TW_NO_PAGE,
                            .needs_purge = true};
    memcpy(page->alive, old.alive, sizeof page->alive);
    for (uint32_t i = 0; i < old.column_count; i++) {
        tw_image_column column = image->columns.at[old.first_column + i];
        uint64_t some = 0;
        for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
            some |= column.bits[word] & page->alive[word];
        if (!some || !stays(world, column.type)) continue;
        memset(column.flipped, 0, sizeof column.flipped);
        TW_PUSH(image->columns, column);
        page->column_count++;
    }
    return page->column_count || tw_count_set(page->alive, TW_PAGE_WORDS);
}

static void keep_portable_parts(tw_image *image)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < image->parts.count; i++) {
        tw_part *part = image->parts.at[i];
        if (!part->portable) continue;
        image->parts.at[i] = image->parts.at[kept];
        image->parts.at[kept++] = part;
    }
    tw_image_drop_parts(image, kept);
}

static void cut(const tkw_world *world, tw_image *image, const tkw_entity *handles, uint32_t count)
{
    TW_CALL_HOOK(world, extract, world, image, handles);
    TW_FOR_IMAGE (walk, image, TW_EVERY_TYPE) {
        const tw_store *store = world->stores.at[walk.type];
        if (!handles[walk.entity.index].index || !stays(world, walk.type)) {
            if (store->owns) tw_own_drop(&image->allocator, store->type, walk.value);
        } else if (store->size) {
            tw_image_remap(image, handles, store->type, walk.value);
        }
    }

    const uint32_t pages = image->pages.count;
    image->pages.count = image->columns.count = image->clusters.count = 0;
    for (uint32_t index = 0; index < pages; index++) {
        tw_image_page page = image->pages.at[index];
        if (page.capacity && cut_page(world, image, &page, handles, image->pages.count))
            TW_PUSH(image->pages, page);
    }
    for (uint32_t i = 0; i < image->types.count; i++)
        if (!tw_image_type_of(image, i)->size) image->types.at[i].key = 0;
    image->records.count = count + 1;
    image->homes.count = 0;
    TW_PUSH(image->homes, ((tw_image_home){.open = TW_NO_PAGE, .filling = TW_NO_PAGE}));
    image->nursery = TW_NO_PAGE;
    image->progress = (tw_progress){.newborns = count};
    keep_portable_parts(image);
    tw_glossary_release(&image->glossary, &image->allocator);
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
