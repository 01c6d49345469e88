#include "world/home.h"

#include "fields/describe.h"
#include "world/filter.h"
#include "world/page.h"
#include "world/report.h"
#include "world/store.h"

static tw_census_entry *census_entry(const tkw_world *world, uint32_t entity)
{
    return &tw_page_of(world, entity)->census[tw_row_of(world, entity)];
}

void tw_census_join(tkw_world *world, tw_page *page, uint32_t row, uint64_t key)
{
    uint32_t *set = tw_map_put(&world->census, key)->pair;
    page->census[row] = (tw_census_entry){.key = key, .next = set[TW_CENSUS_FIRST]};
    if (set[TW_CENSUS_FIRST])
        census_entry(world, set[TW_CENSUS_FIRST])->previous = page->entities[row];
    set[TW_CENSUS_FIRST] = page->entities[row];
    set[TW_CENSUS_COUNT]++;
}

void tw_census_leave(tkw_world *world, const tw_page *page, uint32_t row)
{
    const tw_census_entry entry = page->census[row];
    uint32_t *set = tw_map_find(&world->census, entry.key)->pair;
    if (entry.next) census_entry(world, entry.next)->previous = entry.previous;
    if (entry.previous)
        census_entry(world, entry.previous)->next = entry.next;
    else
        set[TW_CENSUS_FIRST] = entry.next;
    if (!--set[TW_CENSUS_COUNT]) tw_map_erase(&world->census, entry.key);
}

/* The set's earlier entities follow at their pages' next review, so the order of the census's list
 * never shows. */
static tw_home *found(tkw_world *world, uint64_t key, uint32_t first)
{
    if (!tw_map_reserve(&world->homes, &world->allocator, 1)) return NULL;
    tw_home *home = tw_pool_take(&world->home_pool, &world->allocator);
    if (!home) return NULL;
    *home = (tw_home){.key = key};
    tw_map_put(&world->homes, key)->pointer = home;

    for (uint32_t entity = first; entity; entity = census_entry(world, entity)->next)
        tw_make_wait(world, tw_page_of(world, entity), tw_row_of(world, entity));
    tw_map_erase(&world->census, key);
    return home;
}

tw_home *tw_home_for(tkw_world *world, uint64_t key, uint32_t arrivals, const tw_page *page,
                     uint32_t row)
{
    tw_home *home = tw_map_get(&world->homes, key);
    if (home) return home;

    const tw_slot *set = tw_map_find(&world->census, key);
    if ((set ? set->pair[TW_CENSUS_COUNT] : 0) + arrivals >= TW_FOUNDING_COUNT)
        return found(world, key, set ? set->pair[TW_CENSUS_FIRST] : 0);

    if (!tw_map_reserve(&world->census, &world->allocator, 1)) return NULL;
    for (uint32_t i = 0; i < world->clusters.count; i++)
        if (tw_match_row(&world->clusters.at[i].filter, page->index, row, NULL))
            return world->clusters.at[i].home;
    return &world->commons;
}

void tw_home_add_branch(tkw_world *world, tw_home *home, tw_home *branch)
{
    tw_home **link = &home->branches;
    while (*link)
        link = &(*link)->next_branch;
    *link = branch;
    branch->parent = home;
    world->branches++;
}

/* Takes a home with no branches out of its tree, or a root out of the world's table. */
static void unlist(tkw_world *world, tw_home *home)
{
    if (home->parent) {
        tw_home **link = &home->parent->branches;
        while (*link != home)
            link = &(*link)->next_branch;
        *link = home->next_branch;
        tw_root_of(home)->tree_pages -= home->page_count;
        world->branches--;
    } else {
        tw_map_erase(&world->homes, home->key);
    }
    *home = (tw_home){.open = home->open,
                      .filling = home->filling,
                      .page_count = home->page_count,
                      .tree_pages = home->page_count};
}

void tw_home_dissolve(tkw_world *world, tw_home *home)
{
    unlist(world, home);
    for (tw_page *page = home->open; page; page = page->next_open)
        TW_FOR_BITS (row, page->alive, TW_PAGE_WORDS)
            tw_make_wait(world, page, row);
    tw_home_free_if_empty(world, home);
}

void tw_home_free_if_empty(tkw_world *world, tw_home *home)
{
    home = tw_root_of(home);
    if (home->tree_pages || home->shared) return;
    while (home) {
        while (home->branches)
            home = home->branches;
        tw_home *parent = home->parent;
        unlist(world, home);
        tw_pool_give(&world->home_pool, home);
        home = parent;
    }
}

void tw_home_open(tw_page *page)
{
    page->previous_open = NULL;
    page->next_open = page->home->open;
    if (page->next_open) page->next_open->previous_open = page;
    page->home->open = page;
}

void tw_home_close(tw_page *page)
{
    if (page->next_open) page->next_open->previous_open = page->previous_open;
    if (page->previous_open)
        page->previous_open->next_open = page->next_open;
    else
        page->home->open = page->next_open;
}

void tw_home_drop_page(tkw_world *world, tw_page *page)
{
    if (page->count < TW_PAGE_ROWS) tw_home_close(page);
    page->home->page_count--;
    tw_root_of(page->home)->tree_pages--;
    tw_home_free_if_empty(world, page->home);
    page->home = NULL;
}

void tw_home_take_page(tkw_world *world, tw_home *home, tw_page *page)
{
    tw_root_of(home)->tree_pages++; /* first, as the page may come from the same tree */
    if (page->home) tw_home_drop_page(world, page);
    page->home = home;
    home->page_count++;
    if (page->count < TW_PAGE_ROWS) tw_home_open(page);
}

static void unsettle(tkw_world *world, const tw_filter *filter)
{
    uint64_t rows[TW_PAGE_WORDS];
    TW_FOR_PAGES (page, world, filter) {
        tw_match_page(filter, page, rows);
        tw_mark_page(world, page->index, TW_RESHAPED);
        TW_FOR_BITS (row, rows, TW_PAGE_WORDS)
            tw_mark_changed(world, page, row);
    }
}

static bool requires_all_of(const tw_filter *filter, const tw_filter *other)
{
    for (uint32_t term = 0; term < other->all_end; term++)
        if (!tw_filter_lists(filter, 0, filter->all_end, other->terms[term])) return false;
    return true;
}

/* Makes room for one more, and hashes the clusters that a restore has brought. */
static bool reserve_cluster(tkw_world *world)
{
    tw_map *hashes = &world->cluster_hashes;
    const uint32_t unhashed = hashes->count ? 0 : world->clusters.count;
    if (!tw_map_reserve(hashes, &world->allocator, unhashed + 1)) return false;
    for (uint32_t i = 0; i < unhashed; i++)
        tw_map_put(hashes, tw_filter_hash(&world->clusters.at[i].filter) | 1);
    return TW_MAKE_ROOM(&world->allocator, world->clusters);
}

uint64_t tw_skip_commons(const tkw_world *world, const tw_filter *filter, uint32_t word,
                         uint64_t pages)
{
    bool clustered = false;
    for (uint32_t i = 0; i < world->clusters.count && !clustered; i++)
        clustered = requires_all_of(filter, &world->clusters.at[i].filter);
    for (uint64_t left = clustered ? pages & ~world->needs_review.at[word] : 0; left;
         left &= left - 1)
        if (world->pages.at[word * 64 + tw_lowest(left)]->home == &world->commons)
            pages &= ~tw_bit(tw_lowest(left));
    return pages;
}

tkw_status tkw_keep_together(tkw_world *world, tkw_types types)
{
    static const char call[] = "tkw_keep_together";
    tw_filter filter;
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (!status) status = tkw_refuse_if_local(world, call);
    if (!status)
        status = tw_filter_register(world, call, &(tkw_query){.all = types, .disabled_too = true},
                                    &filter);
    if (status) return status;
    if (!filter.all_end)
        return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: name at least one type", call);
    for (int i = 0; i < tw_types_length(&types); i++)
        if (types.items[i]->relation) return tw_fail_relation(world, call, types.items[i]);
    if (filter.local_too)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: a local type cannot decide where entities lie; leave it out", call);
    if (!reserve_cluster(world)) return tw_fail_memory(world, call, NULL);
    const uint64_t hash = tw_filter_hash(&filter) | 1;
    if (tw_map_find(&world->cluster_hashes, hash)) return TKW_OK;

    tw_home *home = tw_pool_take(&world->home_pool, &world->allocator);
    if (!home) return tw_fail_memory(world, call, NULL);
    *home = (tw_home){.shared = true};
    tw_map_put(&world->cluster_hashes, hash);
    uint32_t at = world->clusters.count++;
    for (; at && world->clusters.at[at - 1].filter.all_end < filter.all_end; at--)
        world->clusters.at[at] = world->clusters.at[at - 1];
    world->clusters.at[at] = (tw_cluster){filter, home};
    world->layout++;
    world->front.changes++;
    world->needs_survey = world->homes_changed = true;

    /* A tag that is named here counts towards an entity's set from now on. */
    for (uint32_t term = 0; term < filter.all_end; term++) {
        tw_store *store = filter.terms[term];
        if (store->key) continue;
        store->key = store->name_hash;
        tw_store_slow_down(store);
        const tw_filter holders = tw_holders_of(store, false);
        unsettle(world, &holders);
    }
    unsettle(world, &filter);
    return TKW_OK;
}

void tw_homes_release(tkw_world *world)
{
    tw_map_release(&world->homes, &world->allocator);
    tw_map_release(&world->census, &world->allocator);
    tw_map_release(&world->cluster_hashes, &world->allocator);
    tw_pool_release(&world->home_pool, &world->allocator);
    TW_RELEASE(&world->allocator, world->clusters);
}
