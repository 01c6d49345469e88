/* The history of steps, and the count of replays. */
#include "events/event.h"
#include "persist/adopt.h"
#include "persist/persist.h"
#include "schedule/step.h"
#include "world/report.h"

enum { LONGEST_HISTORY = 1 << 20 };

static tw_image **slot_at(const tw_persist *persist, uint32_t position)
{
    return &persist->history.at[(persist->oldest + position) % persist->history.count];
}

/* Their memory is kept for the steps to come. */
static void drop_from(tw_persist *persist, uint32_t position)
{
    for (uint32_t at = position; at < persist->held; at++)
        tw_snapshot_empty(*slot_at(persist, at), false);
    persist->held = TW_MIN(persist->held, position);
}

static void drop_oldest(tw_persist *persist)
{
    tw_snapshot_empty(*slot_at(persist, 0), false);
    persist->oldest = (persist->oldest + 1) % persist->history.count;
    persist->held--;
    persist->present -= persist->present > 0;
}

static size_t bytes_held(const tw_persist *persist)
{
    if (!persist->held) return 0;
    tw_archive *archive = persist->head->archive;
    tw_lock(&archive->lock);
    const uint64_t bytes = archive->head_bytes + archive->counted_bytes;
    tw_unlock(&archive->lock);
    return (size_t)bytes + persist->held * sizeof(tw_image);
}

/* The struct of a snapshot that is dropped goes to the next slot, so that a long ring is not filled
 * with empty ones. */
static void keep_within_limit(tw_persist *persist)
{
    while (persist->most_bytes && persist->present && bytes_held(persist) > persist->most_bytes) {
        tw_image **oldest = slot_at(persist, 0), **next = slot_at(persist, persist->held);
        drop_oldest(persist);
        if (next == oldest) continue;
        if (*next) tw_free(&(*oldest)->allocator, *oldest, sizeof **oldest);
        if (!*next) *next = *oldest;
        *oldest = NULL;
    }
}

static tkw_status take_into(tkw_world *world, const char *call, tw_image **snapshot)
{
    const tkw_status status = tw_snapshot_into(world, call, snapshot);
    if (!status) (*snapshot)->version.counted = true;
    return status;
}

/* After a failure the history is empty, as it may have no gaps. */
static tkw_status record(tkw_world *world, const char *call)
{
    tw_persist *persist = world->persist;
    if (!persist->history.count) return TKW_OK;
    drop_from(persist, persist->present + 1);
    if (persist->held == persist->history.count) drop_oldest(persist);
    const tkw_status status = take_into(world, call, slot_at(persist, persist->held));
    if (status) drop_from(persist, 0);
    persist->present = status ? 0 : persist->held++;
    keep_within_limit(persist);
    return status;
}

/* A step that is skipped still ends the way forward. */
tkw_status tw_history_record_step(tkw_world *world)
{
    tw_persist *persist = world->persist;
    if (!persist->skip) return record(world, "tkw_step, keeping the history");
    persist->skip = false;
    drop_from(persist, persist->present + 1);
    return TKW_OK;
}

tkw_status tw_history_restart(tkw_world *world)
{
    drop_from(world->persist, 0);
    return record(world, "the history");
}

void tw_history_forget(tkw_world *world)
{
    tw_persist *persist = world->persist;
    drop_from(persist, 0);
    for (uint32_t i = 0; i < persist->history.count; i++) {
        tkw_snapshot_free(persist->history.at[i]);
        persist->history.at[i] = NULL;
    }
    persist->oldest = persist->present = 0;
    if (persist->head) tw_image_trim(persist->head, &world->allocator);
}

static void free_history(tkw_world *world)
{
    tw_history_forget(world);
    TW_RELEASE(&world->allocator, world->persist->history);
}

tkw_status tkw_history_keep(tkw_world *world, int steps)
{
    static const char call[] = "tkw_history_keep";
    tkw_status status = tw_refuse_in_callback(world, call);
    if (status) return status;
    if (steps < 0 || steps > LONGEST_HISTORY)
        return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: keep from 0 to %d steps, not %d", call,
                       LONGEST_HISTORY, steps);
    tw_images ring = {0};
    if (steps && !TW_EXTEND(&world->allocator, ring, (size_t)steps + 1))
        return tw_fail_memory(world, call, NULL);
    if (steps && (status = take_into(world, call, ring.at))) {
        tkw_snapshot_free(ring.at[0]);
        TW_RELEASE(&world->allocator, ring);
        return status;
    }
    free_history(world);
    world->persist->history = ring;
    world->persist->held = steps > 0;
    if (world->persist->lent) world->persist->most_bytes = world->persist->programs_bytes;
    world->persist->lent = false;
    return TKW_OK;
}

tkw_status tkw_history_limit(tkw_world *world, size_t bytes)
{
    tw_persist *persist = world->persist;
    const tkw_status status = tw_refuse_in_callback(world, "tkw_history_limit");
    if (status) return status;
    persist->programs_bytes = bytes;
    if (!persist->lent) persist->most_bytes = bytes;
    keep_within_limit(persist);
    if (persist->head) tw_image_trim(persist->head, &world->allocator);
    return TKW_OK;
}

tkw_status tkw_history_skip(tkw_world *world)
{
    const tkw_status status = tkw_refuse_in_batch(world, "tkw_history_skip");
    if (!status) world->persist->skip = true;
    return status;
}

bool tw_history_is_programs(const tkw_world *world)
{
    return world->persist->history.count && !world->persist->lent;
}

tkw_status tkw_history_lend(tkw_world *world, int steps, size_t bytes)
{
    if (tw_history_is_programs(world)) return TKW_OK;
    const tkw_status status = tkw_history_keep(world, steps);
    if (status) return status;
    world->persist->lent = true;
    world->persist->most_bytes = bytes;
    return TKW_OK;
}

/* A program must act alike whether or not someone is looking. */
static bool is_hidden(const tkw_world *world)
{
    return world->persist->lent && !world->persist->lent_shows;
}

tkw_history tkw_history_get(const tkw_world *world)
{
    const tw_persist *persist = world->persist;
    if (is_hidden(world)) return (tkw_history){0};
    return (tkw_history){.kept = persist->history.count ? (int)persist->history.count - 1 : 0,
                         .back = (int)persist->present,
                         .ahead = persist->held ? (int)(persist->held - persist->present) - 1 : 0,
                         .bytes = bytes_held(persist)};
}

const tkw_snapshot *tkw_history_snapshot(const tkw_world *world, int steps)
{
    const tw_persist *persist = world->persist;
    if (is_hidden(world)) return NULL;
    const int64_t position = (int64_t)persist->present - steps;
    return position >= 0 && position < persist->held ? *slot_at(persist, (uint32_t)position) : NULL;
}

tkw_status tkw_rewind(tkw_world *world, int steps)
{
    static const char call[] = "tkw_rewind";
    tkw_status status = tw_refuse_in_callback(world, call);
    if (status) return status;
    const tw_image *image = tkw_history_snapshot(world, steps);
    const tkw_history history = tkw_history_get(world);
    if (!image && !history.kept)
        return tw_fail(world, TKW_ERROR_LIMIT,
                       "%s: there is no history; call tkw_history_keep first", call);
    if (!image)
        return tw_fail(world, TKW_ERROR_LIMIT,
                       "%s: cannot go %d steps, as the history reaches %d back and %d ahead; ask "
                       "tkw_history_get first",
                       call, steps, history.back, history.ahead);
    if ((status = tw_restore(world, call, image))) return status;
    world->persist->present = (uint32_t)(history.back - steps);
    tw_tell_of_restore(world);
    return TKW_OK;
}

tkw_status tkw_rewind_to(tkw_world *world, const tkw_snapshot *snapshot, int back)
{
    static const char call[] = "tkw_rewind_to";
    tw_persist *persist = world->persist;
    if ((uint32_t)back >= persist->held || !snapshot) return tkw_snapshot_restore(world, snapshot);
    tkw_status status = tw_refuse_in_callback(world, call);
    if (!status) status = tw_restore(world, call, snapshot);
    if (status) return status;
    persist->present = (uint32_t)back;
    tw_tell_of_restore(world);
    return TKW_OK;
}

tkw_status tkw_history_amend(tkw_world *world)
{
    static const char call[] = "tkw_history_amend";
    tw_persist *persist = world->persist;
    tkw_status status = tw_refuse_in_callback(world, call);
    const tw_image *last = tkw_history_snapshot(world, 0);
    if (status || !last || tkw_snapshot_steps(last) != tkw_steps(world)) return status;
    if ((status = take_into(world, call, slot_at(persist, persist->present)))) {
        drop_from(persist, 0);
        persist->present = 0;
    }
    return status;
}

bool tkw_snapshot_alive(const tkw_snapshot *snapshot, tkw_entity entity)
{
    return snapshot && snapshot->filled && tw_image_alive(snapshot, entity);
}

uint64_t tkw_snapshot_steps(const tkw_snapshot *snapshot)
{
    return snapshot ? snapshot->progress.steps : 0;
}

bool tkw_replaying(const tkw_world *world)
{
    return tw_is_replaying(world);
}

void tkw_end_replay(tkw_world *world)
{
    if (tkw_refuse_in_batch(world, "tkw_end_replay")) return;
    world->schedule->frontier = 0;
    TW_CALL_HOOK(world, replay_ended, world);
}

static bool create(tkw_world *world)
{
    return (world->persist = tw_alloc_zeroed(&world->allocator, sizeof *world->persist)) != NULL;
}

static void release_scratch(tw_persist *persist, const tkw_allocator *allocator)
{
    tw_plan_release(&persist->plan, allocator);
    TW_RELEASE(allocator, persist->homes);
    TW_RELEASE(allocator, persist->layout.homes);
    TW_RELEASE(allocator, persist->layout.places);
    TW_RELEASE(allocator, persist->layout.clusters);
}

static void trim(tkw_world *world, const tkw_allocator *allocator)
{
    release_scratch(world->persist, allocator);
    if (world->persist->head) tw_image_trim(world->persist->head, allocator);
}

static void release(tkw_world *world)
{
    tw_persist *persist = world->persist;
    if (!persist) return;
    free_history(world);
    tw_sync_release(world);
    release_scratch(persist, &world->allocator);
    tw_saved_parts_release(&persist->saved_parts, &world->allocator);
    tw_image_free(persist->head);
    tw_free(&world->allocator, persist, sizeof *persist);
}

const tw_module tw_persist_module = {.create = create,
                                     .release = release,
                                     .trim = trim,
                                     .registering = tw_redefine,
                                     .claiming = tw_claim,
                                     .reloading = tw_drop_saved_values};
