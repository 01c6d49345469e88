/* Putting an image's homes in place, and each page's place among them. Unless they are known to be
 * the same, all are made anew: they are few, and pages point to them. */
#include "persist/capture.h"
#include "persist/install.h"
#include "persist/persist.h"
#include "world/page.h"

static uint32_t shortfall(uint32_t wanted, uint32_t held)
{
    return wanted - TW_MIN(wanted, held);
}

bool tw_plan_homes(tw_install_plan *plan)
{
    tkw_world *world = plan->world;
    const tkw_allocator *allocator = &world->allocator;
    const tw_image_layout *layout = plan->image->layout;
    plan->restructured |= !plan->head || world->homes_changed || plan->head->layout != layout;
    if (!plan->restructured) return true;
    tw_persist *persist = world->persist;
    const uint32_t homes = layout->homes.count;
    return tw_list_homes(world) && TW_RESERVE(allocator, persist->homes, homes) &&
           TW_RESERVE(allocator, world->clusters, layout->clusters.count) &&
           tw_pool_reserve(&world->home_pool, allocator, shortfall(homes, persist->homes.count)) &&
           tw_map_reserve(&world->homes, allocator, shortfall(homes, world->homes.count)) &&
           tw_map_reserve(&world->census, allocator,
                          shortfall(plan->image->progress.census_sets + 1, world->census.count));
}

static void discard_homes(tkw_world *world)
{
    const tw_persist *persist = world->persist;
    for (uint32_t i = persist->homes.count; i-- > 1;) {
        tw_home *home = persist->homes.at[i];
        if (home->key && !home->parent) tw_map_erase(&world->homes, home->key);
        tw_pool_give(&world->home_pool, home);
    }
    world->commons = (tw_home){.shared = true};
    world->clusters.count = world->branches = 0;
    tw_map_refill(&world->cluster_hashes, &(tw_map){0});
}

static void build_homes(tkw_world *world, const tw_image_layout *layout)
{
    tw_home **homes = world->persist->homes.at;
    for (uint32_t i = 1; i < layout->homes.count; i++) {
        homes[i] = tw_pool_take(&world->home_pool, &world->allocator);
        const tw_image_home *from = &layout->homes.at[i];
        *homes[i] = (tw_home){.key = from->key,
                              .tag = from->parent ? world->stores.at[from->tag] : NULL,
                              .lacks = from->lacks,
                              .wide = from->wide,
                              .shared = i <= layout->clusters.count};
        if (from->parent)
            tw_home_add_branch(world, homes[from->parent], homes[i]);
        else if (from->key)
            tw_map_put(&world->homes, from->key)->pointer = homes[i];
    }
    for (uint32_t i = 0; i < layout->clusters.count; i++) {
        const tw_image_cluster *cluster = &layout->clusters.at[i];
        const uint8_t count = (uint8_t)cluster->count;
        tw_filter filter = {.all_end = count, .any_end = count, .none_end = count};
        for (uint32_t term = 0; term < count; term++)
            filter.terms[term] = world->stores.at[cluster->types[term]];
        TW_PUSH(world->clusters, ((tw_cluster){filter, homes[i + 1]}));
    }
}

static void house_pages(tkw_world *world, const tw_image_layout *layout)
{
    tw_words *const sets[] = {&world->newborn, &world->has_holes, &world->needs_purge,
                              &world->needs_review, &world->touched};
    for (size_t i = 0; i < TW_LENGTH(sets) && world->used.count; i++)
        memset(sets[i]->at, 0, world->used.count * sizeof(uint64_t));
    TW_FOR_BITS (index, world->used.at, world->used.count) {
        const tw_image_place *place = tw_image_place_at(layout, index);
        tw_home *home = place->home == TW_NO_PAGE ? NULL : world->persist->homes.at[place->home];
        world->pages.at[index]->home = home;
        if (home) {
            home->page_count++;
            tw_root_of(home)->tree_pages++;
        } else {
            tw_set(world->newborn.at, index);
        }
        if (place->has_holes) tw_set(world->has_holes.at, index);
        if (place->needs_purge) tw_set(world->needs_purge.at, index);
        if (place->needs_review) tw_set(world->needs_review.at, index);
    }
}

static tw_page *page_at(const tkw_world *world, uint32_t index)
{
    return index == TW_NO_PAGE ? NULL : world->pages.at[index];
}

static void link_open_pages(tkw_world *world, const tw_image_layout *layout)
{
    for (uint32_t i = 0; i < layout->homes.count; i++) {
        tw_home *home = world->persist->homes.at[i];
        home->filling = page_at(world, layout->homes.at[i].filling);
        home->open = page_at(world, layout->homes.at[i].open);
        for (tw_page *page = home->open, *previous = NULL; page; page = page->next_open) {
            page->previous_open = previous;
            page->next_open = page_at(world, tw_image_place_at(layout, page->index)->next_open);
            previous = page;
        }
        if (!home->key) tw_home_free_if_empty(world, home); /* a load may have dissolved a tree */
    }
}

void tw_place_homes(const tw_install_plan *plan)
{
    tkw_world *world = plan->world;
    const tw_image *image = plan->image;
    world->nursery = page_at(world, image->progress.nursery);
    if (!plan->restructured && plan->head->types == image->types) return;
    world->homes_changed = true;
    for (uint32_t i = 0; i < world->stores.count; i++) {
        tw_store *store = world->stores.at[i];
        const tw_image_type *type = i < image->types->all.count ? &image->types->all.at[i] : NULL;
        if (!store->size) store->key = type ? type->key : 0;
        store->common_in_newborns = type && type->common_in_newborns;
    }
    if (!plan->restructured) return;
    discard_homes(world);
    build_homes(world, image->layout);
    house_pages(world, image->layout);
    link_open_pages(world, image->layout);
}
