/* Putting an image in place. All that can fail comes first: the copies that own memory, and room in
 * every pool. Then the pages are freed and made anew. Freeing goes backwards, so that a world which
 * has not changed shape gets the same blocks back, which its caches still hold. */
#include "fields/own.h"
#include "persist/persist.h"
#include "schedule/schedule.h"
#include "world/module.h"
#include "world/page.h"
#include "world/report.h"

static uint32_t column_room(uint32_t count)
{
    return count ? TW_MAX(1U << tw_log2_up(count), 8U) : 0;
}

static void want_block(tkw_world *world, size_t size, int64_t sign)
{
    if (size) tw_blocks_pool(&world->blocks, size)->wanted += sign;
}

static void want_page(tkw_world *world, size_t capacity, bool census, bool births, size_t columns,
                      int64_t sign)
{
    world->page_pool.wanted += sign;
    want_block(world, capacity * sizeof(uint32_t), sign * (1 + births));
    want_block(world, census * capacity * sizeof(tw_census_entry), sign);
    want_block(world, columns * sizeof(tw_column *), sign);
}

/* `room` is that of its array or its cells. */
static void want_column(tkw_world *world, tw_store *store, bool dense, uint32_t room,
                        uint32_t count, int64_t sign)
{
    world->column_pool.wanted += sign;
    if (dense) {
        tw_array_pool(world, store, room)->wanted += sign;
    } else if (store->size) {
        store->values.wanted += sign * count;
        want_block(world, room > TW_OWN_CELLS ? room * sizeof(void *) : 0, sign);
    }
}

static bool is_shared(const tw_image *image, uint32_t home)
{
    return home <= image->clusters.count;
}

static void count_blocks(tkw_world *world, const tw_image *image)
{
    TW_FOR_BITS (index, world->used.at, world->used.count) {
        const tw_page *page = world->pages.at[index];
        want_page(world, page->capacity, page->census, page->births, page->column_room, -1);
        for (uint32_t i = 0; i < page->column_count; i++) {
            const tw_column *column = page->columns[i];
            want_column(world, column->store, column->array, column->room, column->count, -1);
        }
    }
    for (const tw_image_page *page = image->pages.at,
                             *end = page ? page + image->pages.count : NULL;
         page != end; page++) {
        if (!page->capacity) continue;
        want_page(world, page->capacity, is_shared(image, page->home), page->has_births,
                  column_room(page->column_count), 1);
        for (uint32_t i = 0; i < page->column_count; i++) {
            const tw_image_column *column = &image->columns.at[page->first_column + i];
            const uint32_t cells = column->count > TW_OWN_CELLS ? TW_PAGE_ROWS : TW_OWN_CELLS;
            want_column(world, world->stores.at[column->type], column->dense,
                        column->dense ? page->capacity : cells, column->count, 1);
        }
    }
    world->home_pool.wanted += image->homes.count;
}

static bool fill_pool(tkw_world *world, tw_pool *pool)
{
    const int64_t wanted = pool->wanted;
    pool->wanted = 0;
    return wanted <= 0 || tw_pool_reserve(pool, &world->allocator, (size_t)wanted);
}

static bool reserve_blocks(tkw_world *world, const tw_image *image)
{
    count_blocks(world, image);
    tw_pool *const own[] = {&world->page_pool, &world->column_pool, &world->home_pool};
    bool room = true;
    for (size_t i = 0; i < TW_LENGTH(own); i++)
        room &= fill_pool(world, own[i]);
    for (size_t i = 0; i < TW_BLOCK_CLASSES; i++)
        room &= fill_pool(world, &world->blocks.pools[i]);
    for (uint32_t i = 0; i < world->stores.count; i++) {
        room &= fill_pool(world, &world->stores.at[i]->values);
        room &= fill_pool(world, &world->stores.at[i]->arrays);
    }
    return room;
}

static bool reserve_tables(tkw_world *world, const tw_image *image)
{
    const tkw_allocator *allocator = &world->allocator;
    for (uint32_t index = image->pages.count; index-- > 0;) {
        const tw_image_page *page = &image->pages.at[index];
        for (uint32_t i = 0; i < page->column_count; i++) {
            tw_store *store = world->stores.at[image->columns.at[page->first_column + i].type];
            if (!tw_store_reach_page(world, store, index)) return false;
        }
    }
    const uint32_t homes = image->homes.count, sets = image->census.count;
    if (!TW_RESERVE(allocator, world->records, image->records.count)) return false;
    tw_publish_records(world);
    return (!image->pages.count || tw_make_room_for_page(world, image->pages.count - 1)) &&
           TW_RESERVE(allocator, world->clusters, image->clusters.count) &&
           TW_RESERVE(allocator, world->persist->homes, homes) &&
           tw_map_reserve(&world->homes, allocator, homes - TW_MIN(homes, world->homes.count)) &&
           tw_map_reserve(&world->census, allocator, sets - TW_MIN(sets, world->census.count));
}

static tkw_status copy_values(tkw_world *world, const tw_image *image)
{
    tw_persist *persist = world->persist;
    TW_FOR_IMAGE (walk, image, TW_OWNING_TYPES) {
        tw_store *store = world->stores.at[walk.type];
        void *copy = TW_MAKE_ROOM(&world->allocator, persist->copies)
                         ? tw_pool_take(&store->values, &world->allocator)
                         : NULL;
        if (!copy) return TKW_ERROR_MEMORY;
        const tkw_status status =
            tw_own_copy(&world->state->recycler.allocator, store->type, copy, walk.value);
        if (status) return tw_pool_give(&store->values, copy), status;
        TW_PUSH(persist->copies, copy);
    }
    return TKW_OK;
}

/* Moves the copies to their rows, or drops them. */
static void use_copies(tkw_world *world, const tw_image *image, bool keep)
{
    tw_image_walk walk = {.image = image, .only = TW_OWNING_TYPES};
    for (uint32_t i = 0; i < world->persist->copies.count && tw_image_next(&walk); i++) {
        tw_store *store = world->stores.at[walk.type];
        void *copy = world->persist->copies.at[i];
        if (keep)
            tw_copy(tw_value_of(world, walk.entity, store), copy, store->size);
        else
            tw_own_drop(&world->state->recycler.allocator, store->type, copy);
        tw_pool_give(&store->values, copy);
    }
    world->persist->copies.count = 0;
}

/* Otherwise its state is copied with memcpy, which cannot fail. */
static bool needs_spare(const tw_part *part)
{
    return part->type ? tw_type_owns(part->type) : part->desc.copy != NULL;
}

static tkw_status copy_parts(tkw_world *world, const tw_image *image)
{
    for (uint32_t i = 0; i < world->state->parts.count; i++) {
        tw_part *part = world->state->parts.at[i];
        const void *state = needs_spare(part) ? tw_image_state(image, part) : NULL;
        if (!state) continue;
        if (!part->spare && !(part->spare = tw_part_clone(part, &world->allocator)))
            return TKW_ERROR_MEMORY;
        const tkw_status status = tw_part_fill(part->spare, state, &world->state->recycler);
        if (status) return status;
    }
    return TKW_OK;
}

static void swap_bytes(unsigned char *a, unsigned char *b, size_t size)
{
    unsigned char piece[256];
    for (size_t at = 0; at < size; at += sizeof piece) {
        const size_t length = TW_MIN(sizeof piece, size - at);
        memcpy(piece, a + at, length);
        memcpy(a + at, b + at, length);
        memcpy(b + at, piece, length);
    }
}

static void place_parts(tkw_world *world, const tw_image *image)
{
    for (uint32_t i = 0; i < world->state->parts.count; i++) {
        const tw_part *part = world->state->parts.at[i];
        const void *state = tw_image_state(image, part);
        if (state && needs_spare(part))
            swap_bytes(part->state, part->spare->state, part->desc.size);
        else if (state)
            memcpy(part->state, state, part->desc.size);
        else if (!part->lasting && !part->type)
            tw_part_reset(world, part);
    }
}

static void discard_page(tkw_world *world, tw_page *page)
{
    uint64_t rows[TW_PAGE_WORDS];
    memset(rows, 0xff, sizeof rows);
    for (uint32_t i = 0; i < page->column_count; i++) {
        tw_column *column = page->columns[i];
        const tw_store *store = column->store;
        TW_FOR_BITS (row, column->bits, store->owns ? TW_PAGE_WORDS : 0)
            if (tw_test(page->alive, row))
                tw_own_drop(&world->state->recycler.allocator, store->type,
                            tw_value_at(column, row, store->size));
        tw_column_erase_rows(world, column, page->index, rows, TW_ALL_WORDS, false);
    }
    if (page->home && page->count == TW_PAGE_ROWS) tw_home_open(page);
    page->count = 0;
    tw_page_free(world, page);
}

static void discard_storage(tkw_world *world)
{
    for (uint32_t index = world->pages.count; index-- > 0;)
        if (world->pages.at[index]) discard_page(world, world->pages.at[index]);
    while (world->clusters.count)
        tw_pool_give(&world->home_pool, world->clusters.at[--world->clusters.count].home);
    tw_map_refill(&world->cluster_hashes, &(tw_map){0});
}

static void build_homes(tkw_world *world, const tw_image *image)
{
    tw_home **homes = world->persist->homes.at;
    homes[0] = &world->commons;
    for (uint32_t i = 1; i < image->homes.count; i++) {
        homes[i] = tw_pool_take(&world->home_pool, &world->allocator);
        const tw_image_home *from = &image->homes.at[i];
        *homes[i] = (tw_home){.key = from->key,
                              .tag = from->parent ? world->stores.at[from->tag] : NULL,
                              .lacks = from->lacks,
                              .wide = from->wide,
                              .shared = is_shared(image, i)};
        if (from->parent)
            tw_home_add_branch(world, homes[from->parent], homes[i]);
        else if (from->key)
            tw_map_put(&world->homes, from->key)->pointer = homes[i];
    }
    for (uint32_t i = 0; i < image->clusters.count; i++) {
        const tw_image_cluster *cluster = &image->clusters.at[i];
        const uint8_t count = (uint8_t)cluster->count;
        tw_filter filter = {.all_end = count, .any_end = count, .none_end = count};
        for (uint32_t term = 0; term < count; term++)
            filter.terms[term] = world->stores.at[cluster->types[term]];
        TW_PUSH(world->clusters, ((tw_cluster){filter, homes[i + 1]}));
    }
    tw_map_refill(&world->census, &image->census);
}

static void build_column(tkw_world *world, const tw_image *image, tw_page *page,
                         const tw_image_column *from)
{
    tw_store *store = world->stores.at[from->type];
    tw_column *column = tw_column_attach(world, page, store, from->dense);
    const unsigned char *values = image->data + from->values;
    (void)tw_column_reserve(world, column, from->count);
    if (column->cells) {
        TW_FOR_BITS (row, from->bits, TW_PAGE_WORDS) {
            tw_copy(tw_column_insert(world, column, page->index, row), values, store->size);
            values += store->size;
        }
        return;
    }
    if (column->array) memcpy(column->array, values, page->end * store->size);
    memcpy(column->bits, from->bits, sizeof column->bits);
    if (!store->size) memcpy(column->flipped, from->flipped, sizeof column->flipped);
    if (from->count) tw_column_gain(world, column, page->index, from->count);
}

static void build_page(tkw_world *world, const tw_image *image, uint32_t index)
{
    const tw_image_page *from = &image->pages.at[index];
    tw_home *home = from->home == TW_NO_PAGE ? NULL : world->persist->homes.at[from->home];
    tw_page *page = tw_page_create_at(world, index, home, from->capacity);
    memcpy(page->alive, from->alive, sizeof page->alive);
    memcpy(page->changed, from->changed, sizeof page->changed);
    memcpy(page->waiting, from->waiting, sizeof page->waiting);
    page->count = tw_count_set(page->alive, TW_PAGE_WORDS);
    page->end = from->end;
    memcpy(page->entities, tw_image_entities(image, from), page->end * sizeof *page->entities);
    if (page->census)
        memcpy(page->census, image->data + from->census, page->end * sizeof *page->census);
    if (from->has_births)
        page->births = memset(tw_block_take(world, page->capacity * sizeof *page->births), 0,
                              page->end * sizeof *page->births);
    if (from->has_holes) tw_set(world->has_holes.at, index);
    if (from->needs_purge) tw_set(world->needs_purge.at, index);
    if (from->needs_review) tw_set(world->needs_review.at, index);

    page->column_room = column_room(from->column_count);
    if (page->column_room)
        page->columns = tw_block_take(world, page->column_room * sizeof(tw_column *));
    for (uint32_t i = 0; i < from->column_count; i++)
        build_column(world, image, page, &image->columns.at[from->first_column + i]);
    if (home && !from->needs_purge) tw_page_publish(page);
}

static tw_page *page_at(const tkw_world *world, uint32_t index)
{
    return index == TW_NO_PAGE ? NULL : world->pages.at[index];
}

static void link_open_pages(tkw_world *world, const tw_image *image)
{
    for (uint32_t i = 0; i < image->homes.count; i++) {
        tw_home *home = world->persist->homes.at[i];
        home->filling = page_at(world, image->homes.at[i].filling);
        home->open = page_at(world, image->homes.at[i].open);
        for (tw_page *page = home->open, *previous = NULL; page; page = page->next_open) {
            page->previous_open = previous;
            page->next_open = page_at(world, image->pages.at[page->index].next_open);
            previous = page;
        }
        if (!home->key) tw_home_free_if_empty(world, home); /* a load may have dissolved a tree */
    }
}

/* The count of spawns only rises, and every row is older than any loop that begins from now on. */
static void restore_progress(tkw_world *world, const tw_image *image)
{
    const tw_progress *progress = &image->progress;
    world->schedule->steps = progress->steps;
    world->settles = progress->settles;
    world->stages = progress->stages;
    world->spawns_at_settle = world->spawns + TW_PAGE_ROWS;
    world->spawns = world->spawns_at_settle + progress->newborns;
    world->last_newborns = progress->last_newborns;
    world->lent_bytes = progress->lent_bytes;
    world->free_index = progress->free_index;
    world->has_pending = progress->has_pending;
    world->nursery = page_at(world, image->nursery);
    if (world->nursery) world->nursery->first_spawn = world->spawns - world->nursery->end;
    world->first_unused_page = 0;
    world->needs_survey = true;
    world->iterator_epoch++;
    world->front.changes++;
    world->layout++;
}

static void build_storage(tkw_world *world, const tw_image *image)
{
    for (uint32_t i = 0; i < world->stores.count; i++) {
        tw_store *store = world->stores.at[i];
        const tw_image_type *type = i < image->types.count ? &image->types.at[i] : NULL;
        if (!store->size) store->key = type ? type->key : 0;
        store->common_in_newborns = type && type->common_in_newborns;
    }
    (void)TW_ASSIGN(&world->allocator, world->records, image->records);
    tw_publish_records(world);
    build_homes(world, image);
    world->lent_bytes = UINT64_MAX; /* so that a column gets just the shape that it asks for */
    world->alive = 0;
    for (uint32_t index = 0; index < image->pages.count; index++) {
        if (!image->pages.at[index].capacity) continue;
        build_page(world, image, index);
        world->alive += world->pages.at[index]->count;
    }
    link_open_pages(world, image);
    restore_progress(world, image);
}

tkw_status tw_install(tkw_world *world, const tw_image *image)
{
    tkw_status status = TKW_OK;
    tw_roster_pack(&world->state->parts.roster);
    TW_TRY_HOOK(status, world, restoring, world, image);
    if (!status) status = copy_values(world, image);
    if (!status) status = copy_parts(world, image);
    if (!status && !(reserve_tables(world, image) && reserve_blocks(world, image)))
        status = TKW_ERROR_MEMORY;
    if (!status) {
        world->persist->frontier = TW_MAX(world->persist->frontier, world->schedule->steps);
        world->persist->epoch++;
        discard_storage(world);
        build_storage(world, image);
        place_parts(world, image);
    }
    use_copies(world, image, !status);
    for (uint32_t i = 0; i < world->state->parts.count; i++)
        if (world->state->parts.at[i]->spare)
            tw_part_vacate(world->state->parts.at[i]->spare, &world->state->recycler.allocator);
    tw_recycler_trim(&world->state->recycler);
    if (status)
        return tw_fail(world, status, "%s; nothing was changed",
                       status == TKW_ERROR_MEMORY ? "out of memory" : "a copy hook failed");
    TW_CALL_HOOK(world, restored, world, image);
    return TKW_OK;
}
