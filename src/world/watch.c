#include "world/watch.h"

#include "world/filter.h"
#include "world/hook.h"
#include "world/report.h"
#include "world/store.h"

/* A search for the watchers that an entity must leave. It lives on the stack. */
typedef struct tw_recheck {
    struct tw_recheck *outer;
    uint32_t entity;
    bool disturbed; /* a callback may have changed the answer for a watcher that was passed */
} tw_recheck;

static void disturb_rechecks(const tkw_world *world, tkw_entity entity)
{
    for (tw_recheck *recheck = world->rechecks; recheck; recheck = recheck->outer)
        recheck->disturbed |= recheck->entity == entity.index;
}

void tw_note_announcer(tkw_world *world, tw_watcher *watcher)
{
    if (watcher->on_agenda || world->announcers_unknown) return;
    watcher->on_agenda = true;
    tw_agenda_add(&world->announcers[watcher->local], watcher->order, watcher);
}

static void find_announcers(tkw_world *world)
{
    world->announcers_unknown = false;
    world->announcers[0].heap.count = world->announcers[1].heap.count = 0;
    TW_FOR_ROSTER (tw_watcher, watcher, world->watchers) {
        watcher->on_agenda = false;
        if (tw_has_pending(watcher->members)) tw_note_announcer(world, watcher);
    }
}

tw_watcher *tw_next_announcer(tkw_world *world, bool local)
{
    if (world->announcers_unknown) find_announcers(world);
    tw_watcher *watcher = tw_agenda_take(&world->announcers[local]);
    if (watcher) watcher->on_agenda = false;
    return watcher;
}

static bool matches(const tkw_world *world, const tw_watcher *watcher, tkw_entity entity,
                    const tw_store *without)
{
    const uint32_t place = tw_place_of(world, entity.index);
    return tw_match_row(watcher->filter, place >> TW_ROW_BITS, place % TW_PAGE_ROWS, without);
}

/* A scan finds them in another order than the list would have, so a step must not pass for one that
 * went as it would on a peer. */
static TW_COLD void report_another_order(tkw_world *world)
{
    if (world->step_failure != TKW_ERROR_MEMORY)
        tw_fail_step(world, TKW_ERROR_MEMORY,
                     "out of memory, so a system's new members may be announced in another order");
}

/* Between steps the change itself succeeds, and the step that makes the scan reports it. */
static TW_COLD void scan_for_want_of_memory(tkw_world *world, tw_watcher *watcher)
{
    watcher->members->rescan = true;
    watcher->lacked_memory = !watcher->local;
    if (world->callbacks && !watcher->local) report_another_order(world);
}

/* It cannot fail, since a remove can cause it: what the list cannot hold is found by a scan. The
 * list is also kept from growing without end in a world that never steps. */
static void make_pending(tkw_world *world, tw_watcher *watcher, tkw_entity entity)
{
    tw_members *members = watcher->members;
    const uint32_t count = members->pending.count;
    *(watcher->local ? &world->has_local_pending : &world->has_pending) = true;
    if (!watcher->on_agenda) tw_note_announcer(world, watcher);
    if (count > members->next && tw_same(members->pending.at[count - 1], entity)) return;
    if (count - members->next >= 4 * (uint64_t)world->alive + 65536)
        members->rescan = true;
    else if (TW_MAKE_ROOM(&world->allocator, members->pending))
        TW_PUSH(members->pending, entity);
    else
        scan_for_want_of_memory(world, watcher);
}

bool tw_watch_may_admit(const tkw_world *world, const tw_watcher *watcher, tkw_entity entity)
{
    for (const tw_teardown *frame = watcher->leaving; frame; frame = frame->outer)
        if (tw_same(frame->entity, entity)) return false;
    return matches(world, watcher, entity, NULL);
}

bool tw_reserve_member(tkw_world *world, tw_watcher *watcher, tkw_entity entity)
{
    const uint32_t id = tw_member_id(watcher, entity.index);
    const size_t groups = id / 64 / TW_MEMBER_WORDS_PER_GROUP + 1;
    return tw_tracker_reserve(&watcher->members->admitted_marks, &world->allocator, groups) &&
           tw_tracker_reserve(&watcher->members->early_marks, &world->allocator, groups) &&
           TW_EXTEND(&world->allocator, watcher->members->admitted, (size_t)id / 64 + 1) &&
           TW_EXTEND(&world->allocator, watcher->members->early,
                     watcher->members->admitted.count) &&
           watcher->reserve(watcher, entity);
}

static bool admit(tkw_world *world, tw_watcher *watcher, tkw_entity entity)
{
    if (!tw_reserve_member(world, watcher, entity)) return false;
    tw_set_admitted(watcher, entity.index, true);
    watcher->members->count++;
    disturb_rechecks(world, entity);
    return true;
}

static bool admit_if_pending(tkw_world *world, tw_watcher *watcher, tkw_entity entity)
{
    if (!tw_is_alive(world, entity) || tw_is_admitted(watcher, entity.index) ||
        tw_is_disabled(world, entity) || tw_in_teardown(world, entity, NULL) ||
        !tw_watch_may_admit(world, watcher, entity))
        return true;
    if (!admit(world, watcher, entity)) return false;
    tw_set_early(watcher, entity.index, true);
    return true;
}

/* For one that has come to match. If memory runs out, it is admitted when its turn comes. */
static void offer(tkw_world *world, tw_watcher *watcher, tkw_entity entity)
{
    make_pending(world, watcher, entity);
    if (watcher->eager && !*watcher->closed) (void)admit_if_pending(world, watcher, entity);
}

static bool take_early(const tw_watcher *watcher, tkw_entity entity)
{
    const bool early = tw_is_early(watcher, entity.index);
    if (early) tw_set_early(watcher, entity.index, false);
    return early;
}

static void leave(tkw_world *world, tw_watcher *watcher, tkw_entity entity)
{
    tw_set_admitted(watcher, entity.index, false);
    watcher->members->count--;
    tw_teardown frame = {.outer = watcher->leaving, .entity = entity};
    watcher->leaving = &frame;
    tw_enter_hook(world);
    watcher->left(watcher, entity, take_early(watcher, entity));
    tw_leave_hook(world);
    watcher->leaving = frame.outer;
}

/* Returns whether the callback changed what the entity matches, or where it is a member. */
static bool leave_and_recheck(tkw_world *world, tw_watcher *watcher, tkw_entity entity)
{
    tw_recheck recheck = {.outer = world->rechecks, .entity = entity.index};
    world->rechecks = &recheck;
    leave(world, watcher, entity);
    world->rechecks = recheck.outer;
    return recheck.disturbed;
}

/* Tells the store's watchers that the entity no longer matches. The search starts again after a
 * callback that may have changed the answer for the earlier ones. */
static void drop_mismatches(tkw_world *world, tkw_entity entity, const tw_store *store,
                            const tw_store *without)
{
    uint32_t index = 0;
    for (tw_watcher *watcher; (watcher = tw_roster_next(&store->watchers.roster, &index));) {
        if (!tw_is_admitted(watcher, entity.index) || matches(world, watcher, entity, without))
            continue;
        if (leave_and_recheck(world, watcher, entity)) index = 0;
        if (!tw_is_alive(world, entity)) return;
    }
}

void tw_watch_removing(tkw_world *world, tkw_entity entity, const tw_store *store)
{
    drop_mismatches(world, entity, store, store);
}

TW_INLINE bool is_member_of_any(const tw_watchers *watchers, tkw_entity entity)
{
    for (uint32_t i = 0; i < watchers->count; i++)
        if (watchers->at[i] && tw_is_admitted(watchers->at[i], entity.index)) return true;
    return false;
}

void tw_watch_changed(tkw_world *world, tkw_entity entity, const tw_store *store)
{
    if (!store->watchers.count) return;
    disturb_rechecks(world, entity);
    if (is_member_of_any(&store->watchers, entity)) {
        drop_mismatches(world, entity, store, NULL);
        if (!tw_is_alive(world, entity)) return;
    }
    TW_FOR_ROSTER (tw_watcher, watcher, store->watchers)
        if (!tw_is_admitted(watcher, entity.index) && matches(world, watcher, entity, NULL))
            offer(world, watcher, entity);
}

void tw_watch_spawned(tkw_world *world, tkw_entity entity)
{
    TW_FOR_ROSTER (tw_watcher, watcher, world->open_watchers)
        if (tw_filter_reaches(watcher->filter, tw_place_of(world, entity.index) >> TW_ROW_BITS))
            make_pending(world, watcher, entity);
}

void tw_watch_dismiss(tkw_world *world, tw_watcher *watcher, tkw_entity entity)
{
    if (tw_is_admitted(watcher, entity.index)) leave(world, watcher, entity);
}

void tw_watch_offer(tkw_world *world, tw_watcher *watcher, tkw_entity entity)
{
    if (!tw_is_announced(watcher, entity.index) && matches(world, watcher, entity, NULL))
        offer(world, watcher, entity);
}

/* A disabled member stays admitted, so that its deadline is kept and its leaving is noticed. */
void tw_watch_disabling(tkw_world *world, tkw_entity entity)
{
    TW_FOR_ROSTER (tw_watcher, watcher, world->watchers) {
        if (!tw_is_alive(world, entity)) return;
        if (!tw_is_disabled(world, entity)) {
            tw_watch_offer(world, watcher, entity);
        } else if (tw_is_announced(watcher, entity.index)) {
            tw_set_early(watcher, entity.index, true);
            watcher->disabled(watcher, entity);
        }
    }
}

/* Of `best` and a list, the earliest watcher that has the entity as a member. An entity that is
 * being destroyed joins nothing, so the search goes on from the list's bookmark. A destroy in a
 * callback may take the bookmark over, but it has then paid for a search of the list itself. */
TW_INLINE tw_watcher *earliest_with(tw_watcher *best, const tw_watchers *list,
                                    tw_bookmark *bookmark, uint64_t destroy, uint32_t entity)
{
    if (bookmark->destroy != destroy) *bookmark = (tw_bookmark){destroy, 0};
    for (; bookmark->index < list->count; bookmark->index++) {
        tw_watcher *watcher = list->at[bookmark->index];
        if (watcher && tw_is_admitted(watcher, entity))
            return best && best->order < watcher->order ? best : watcher;
    }
    return best;
}

void tw_watch_destroying(tkw_world *world, tkw_entity entity)
{
    if (!world->watchers.count) return;
    const tw_page *page = tw_page_of(world, entity.index);
    const uint32_t row = tw_row_of(world, entity.index);
    const uint64_t destroy = ++world->watched_destroys;
    for (;;) {
        tw_watcher *next = !world->open_watchers.count
                               ? NULL
                               : earliest_with(NULL, &world->open_watchers, &world->open_bookmark,
                                               destroy, entity.index);
        TW_FOR_COLUMNS (column, page) {
            tw_store *store = column->store;
            if (store->watchers.count && tw_test(column->bits, row))
                next =
                    earliest_with(next, &store->watchers, &store->bookmark, destroy, entity.index);
        }
        if (!next) return;
        leave(world, next, entity);
    }
}

void tw_dismiss_all(tkw_world *world, tw_watcher *watcher)
{
    TW_FOR_BITS (id, watcher->members->admitted.at, watcher->members->admitted.count)
        leave(world, watcher, tw_member(world, watcher, id));
}

bool tw_admit_early(tkw_world *world, tw_watcher *watcher, tkw_entity entity)
{
    if (!admit(world, watcher, entity)) return false;
    tw_set_early(watcher, entity.index, true);

    /* From inside a hook, the change that makes it match may not have been reported yet. */
    make_pending(world, watcher, entity);
    return true;
}

bool tw_admit_pending(tkw_world *world, tw_watcher *watcher)
{
    /* One whose value is on its way out has left, yet still matches. */
    if (world->teardown) return true;
    const tw_members *members = watcher->members;
    for (uint32_t i = members->next; i < members->pending.count; i++)
        if (!admit_if_pending(world, watcher, members->pending.at[i])) return false;
    if (!members->rescan) return true;
    for (tkw_iter iter = tw_filter_iterate(world, watcher->filter); tkw_next(&iter);)
        if (!admit_if_pending(world, watcher, iter.entity)) return false;
    return true;
}

static bool announce_one(tkw_world *world, tw_watcher *watcher, tkw_entity entity,
                         const tw_rounds *rounds)
{
    if (*watcher->closed || !tw_is_alive(world, entity) || tw_is_announced(watcher, entity.index) ||
        tw_is_disabled(world, entity) || !matches(world, watcher, entity, NULL))
        return true;
    if (!tw_is_admitted(watcher, entity.index) && !admit(world, watcher, entity)) return false;
    watcher->joined(watcher, entity, take_early(watcher, entity));
    tw_round_check(world, rounds);
    return true;
}

void tw_announce_now(tkw_world *world, tw_watcher *watcher, tkw_entity entity)
{
    (void)announce_one(world, watcher, entity, &(tw_rounds){0});
}

bool tw_announce(tkw_world *world, tw_watcher *watcher, const tw_rounds *rounds)
{
    tw_members *members = watcher->members;
    for (const uint32_t end = members->pending.count; members->next < end;) {
        if (announce_one(world, watcher, members->pending.at[members->next++], rounds)) continue;
        members->next--;
        return false;
    }
    if (members->next == members->pending.count) members->next = members->pending.count = 0;
    if (!members->rescan) return true;

    if (watcher->lacked_memory) report_another_order(world);
    members->rescan = watcher->lacked_memory = false;
    for (tkw_iter iter = tw_filter_iterate(world, watcher->filter); tkw_next(&iter);) {
        if (announce_one(world, watcher, iter.entity, rounds)) continue;
        members->rescan = true;
        return false;
    }
    return true;
}

/* Watchers start in ascending order, which keeps each list sorted. */
bool tw_watch_start(tkw_world *world, tw_watcher *watcher)
{
    const tw_filter *filter = watcher->filter;
    bool room =
        tw_roster_reserve(&world->watchers.roster, &world->allocator, 1) &&
        tw_roster_reserve(&world->open_watchers.roster, &world->allocator, !filter->any_end) &&
        TW_RESERVE(&world->allocator, world->announcers[watcher->local].heap,
                   (size_t)world->watchers.count + 1) &&
        TW_RESERVE(&world->allocator, watcher->members->pending, tw_filter_count(world, filter));
    for (uint32_t term = 0; room && term < filter->none_end; term++)
        room = tw_roster_reserve(&filter->terms[term]->watchers.roster, &world->allocator, 1);
    if (!room) return false;

    tw_roster_add(&world->watchers.roster, watcher);
    if (!filter->any_end) tw_roster_add(&world->open_watchers.roster, watcher);
    for (uint32_t term = 0; term < filter->none_end; term++) {
        if (tw_filter_lists(filter, 0, term, filter->terms[term])) continue;
        tw_roster_add(&filter->terms[term]->watchers.roster, watcher);
        filter->terms[term]->local_hearers += watcher->local;
        tw_store_update_reactive(world, filter->terms[term]);
    }
    for (tkw_iter iter = tw_filter_iterate(world, filter); tkw_next(&iter);)
        offer(world, watcher, iter.entity);
    return true;
}

void tw_watch_stop(tkw_world *world, tw_watcher *watcher)
{
    world->announcers_unknown |= watcher->on_agenda;
    tw_roster_remove(&world->watchers.roster, watcher);
    tw_roster_remove(&world->open_watchers.roster, watcher);
    for (uint32_t term = 0; term < watcher->filter->none_end; term++) {
        tw_store *store = watcher->filter->terms[term];
        if (!tw_roster_remove(&store->watchers.roster, watcher)) continue;
        store->local_hearers -= watcher->local;
        tw_store_update_reactive(world, store);
    }
}
