/* The callbacks of local state around an install. */
#include "persist/install_local.h"
#include "schedule/delayed.h"
#include "world/change.h"
#include "world/page.h"

/* A load brings other entities, whatever their handles are. */
static bool survives(const tw_install_plan *plan, tkw_entity entity)
{
    return plan->locals == TW_CARRY_LOCALS && tw_image_alive(plan->image, entity);
}

/* The words of a page in which some row will have another entity. */
static uint32_t moved_words(const tw_install_plan *plan, uint32_t page)
{
    return tw_page_marks(plan->world, page, TW_TO_COPY) & TW_ALL_WORDS;
}

static bool will_have(const tw_install_plan *plan, tkw_entity entity, const tw_store *store)
{
    return store->local ? tw_has(plan->world, entity, store)
                        : tw_image_value(plan->image, entity, store->index) != NULL;
}

static bool will_match(const tw_install_plan *plan, const tw_filter *filter, tkw_entity entity)
{
    if (!survives(plan, entity)) return false;
    if (!tw_is_disabled(plan->world, entity) && will_have(plan, entity, plan->world->disabled))
        return false;
    bool any = filter->any_end == filter->all_end;
    for (uint32_t term = 0; term < filter->none_end; term++) {
        const bool has = will_have(plan, entity, filter->terms[term]);
        if (term < filter->all_end ? !has : term >= filter->any_end && has) return false;
        any |= has && term >= filter->all_end;
    }
    return any;
}

/* Adds the rows of a page that have a shared type now and not in the image, or the reverse. */
static void add_differences(const tw_image_page *from, const tw_page *page, const tw_store *store,
                            uint64_t *rows)
{
    const tw_column *column = tw_column_at(store, page->index);
    const tw_image_column *other = NULL;
    for (uint32_t i = 0; from && !other && i < from->column_count; i++)
        if (from->columns[i]->type == store->index) other = from->columns[i];
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        rows[word] |= (column ? column->bits[word] : 0) ^ (other ? other->bits[word] : 0);
}

/* It comes before the install, as `removed` may read the values that its system asks for.
 * Returns whether any member left. */
static bool dismiss_from_page(const tw_install_plan *plan, tw_watcher *watcher, const tw_page *page)
{
    tkw_world *world = plan->world;
    const tw_filter *filter = watcher->filter;
    const tw_image_page *from = tw_image_page_at(plan->image, page->index);
    const uint32_t moved = moved_words(plan, page->index);
    uint64_t rows[TW_PAGE_WORDS] = {0};
    add_differences(from, page, world->disabled, rows);
    for (uint32_t term = 0; term < filter->none_end; term++)
        if (!filter->terms[term]->local) add_differences(from, page, filter->terms[term], rows);
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        rows[word] = (moved >> word & 1 ? UINT64_MAX : rows[word]) & page->alive[word];
    bool some = false;
    TW_FOR_BITS (row, rows, TW_PAGE_WORDS) {
        const tkw_entity entity = tw_handle(world, page->entities[row]);
        if (!tw_is_admitted(watcher, entity.index) || will_match(plan, filter, entity)) continue;
        some = true;
        tw_watch_dismiss(world, watcher, entity);
    }
    return some;
}

static bool dismiss_members(const tw_install_plan *plan, const tw_page *page)
{
    bool some = false;
    TW_FOR_ROSTER (tw_watcher, watcher, plan->world->watchers)
        if (watcher->local && !watcher->filter->local_only && watcher->members->count)
            some |= dismiss_from_page(plan, watcher, page);
    return some;
}

/* Returns whether it had any. As in a destroy, the library's own notes go last. */
static bool remove_values(tkw_world *world, const tw_page *page, uint32_t row)
{
    const tkw_entity entity = tw_handle(world, page->entities[row]);
    bool some = false;
    for (int hidden = 0; hidden < 2; hidden++)
        for (const tw_column *column = page->locals; column; column = column->next_local) {
            if (column->store->hidden != hidden || !tw_test(column->bits, row)) continue;
            some = true;
            tw_remove_value(world, entity, column->store);
        }
    return some;
}

static bool remove_from_page(const tw_install_plan *plan, const tw_page *page)
{
    bool some = false;
    for (uint32_t words = moved_words(plan, page->index); words; words &= words - 1) {
        const uint32_t word = tw_lowest(words);
        uint64_t rows = 0;
        for (const tw_column *column = page->locals; column; column = column->next_local)
            rows |= column->bits[word] & page->alive[word];
        for (; rows; rows &= rows - 1) {
            const uint32_t row = word * 64 + tw_lowest(rows);
            if (!survives(plan, tw_handle(plan->world, page->entities[row])))
                some |= remove_values(plan->world, page, row);
        }
    }
    return some;
}

/* A callback may give a local value, or a deadline, to an entity that has been passed. So it goes
 * in rounds, until one has run no callback. */
void tw_end_locals(tw_install_plan *plan)
{
    tkw_world *world = plan->world;
    tw_rounds rounds = {0};
    tw_enter_side(world, true);
    world->callbacks++;
    for (bool more = true; more; tw_round_done(world, &rounds)) {
        more = false;
        TW_FOR_MARKED_PAGES (index, world, TW_TO_COPY) {
            const tw_page *page = index < world->pages.count ? world->pages.at[index] : NULL;
            if (page && world->schedule->local_systems) more |= dismiss_members(plan, page);
            if (page && page->locals) more |= remove_from_page(plan, page);
        }
        more |= world->page_marks.count < world->page_hashes.count; /* a callback has reset them */
        tw_reach_marks(world);
    }
    tw_rounds_end(world);
    world->callbacks--;
    tw_leave_side(world, true);
}

static void offer_page(tkw_world *world, tw_system *system, const tw_page *page)
{
    uint64_t rows[TW_PAGE_WORDS];
    if (system->watcher.members) {
        tw_match_page(&system->members, page, rows);
        TW_FOR_BITS (row, rows, TW_PAGE_WORDS) {
            const uint32_t index = page->entities[row];
            if (system->desc.delay) tw_delays_follow_pausers(system, tw_handle(world, index));
            if (!tw_is_announced(&system->watcher, index))
                tw_watch_offer(world, &system->watcher, tw_handle(world, index));
        }
    }
    if (!system->mark) return;
    tw_match_page(&system->changed, page, rows);
    TW_FOR_BITS (row, rows, TW_PAGE_WORDS)
        (void)tw_add_quietly(world, tw_handle(world, page->entities[row]), system->mark);
}

void tw_offer_to_locals(const tw_install_plan *plan)
{
    tkw_world *world = plan->world;
    if (!world->schedule->local_systems) return;
    TW_FOR_ROSTER (tw_system, system, world->schedule->systems) {
        if (!system->local || system->removed || system->members.local_only) continue;
        TW_FOR_MARKED_PAGES (index, world, TW_TO_COPY)
            if (index < world->pages.count && world->pages.at[index])
                offer_page(world, system, world->pages.at[index]);
    }
}
