/* What happens around each step: the history, the count of replays, and the calls that wait. */
#include "persist/keeping.h"
#include "schedule/loop.h"
#include "schedule/step.h"
#include "wiring/event.h"
#include "world/report.h"
#include "world/tools.h"

enum { LONGEST_HISTORY = 1 << 20 };

static tw_image **slot_at(const tw_keeping *keeping, uint32_t position)
{
    return &keeping->history.at[(keeping->oldest + position) % keeping->history.count];
}

/* After a failure the history is empty, as it may have no gaps. */
static tkw_status record(tkw_world *world, const char *call)
{
    tw_keeping *keeping = world->keeping;
    if (!keeping->history.count) return TKW_OK;
    uint32_t next = keeping->held ? keeping->present + 1 : 0;
    if (next == keeping->history.count) {
        keeping->oldest = (keeping->oldest + 1) % keeping->history.count;
        next--;
    }
    const tkw_status status = tw_capture_into(world, call, slot_at(keeping, next));
    keeping->present = status ? 0 : next;
    keeping->held = status ? 0 : next + 1;
    return status;
}

/* A step that is skipped still ends the way forward. */
static tkw_status record_step(tkw_world *world)
{
    tw_keeping *keeping = world->keeping;
    if (!keeping->skip) return record(world, "tkw_step, keeping the history");
    keeping->skip = false;
    if (keeping->held) keeping->held = keeping->present + 1;
    return TKW_OK;
}

tkw_status tw_history_restart(tkw_world *world)
{
    world->keeping->held = 0;
    return record(world, "the history");
}

void tw_history_forget(tkw_world *world)
{
    tw_keeping *keeping = world->keeping;
    for (uint32_t i = 0; i < keeping->history.count; i++) {
        tkw_snapshot_free(keeping->history.at[i]);
        keeping->history.at[i] = NULL;
    }
    keeping->oldest = keeping->held = keeping->present = 0;
}

static void free_history(tkw_world *world)
{
    tw_history_forget(world);
    TW_RELEASE(&world->allocator, world->keeping->history);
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
    if (steps && (status = tw_capture_into(world, call, ring.at))) {
        tkw_snapshot_free(ring.at[0]);
        TW_RELEASE(&world->allocator, ring);
        return status;
    }
    free_history(world);
    world->keeping->history = ring;
    world->keeping->held = steps > 0;
    world->keeping->lent = false;
    return TKW_OK;
}

tkw_status tkw_history_skip(tkw_world *world)
{
    const tkw_status status = tw_refuse_in_batch(world, "tkw_history_skip");
    if (!status) world->keeping->skip = true;
    return status;
}

bool tkw_history_is_programs_(const tkw_world *world)
{
    return world->keeping->history.count && !world->keeping->lent;
}

tkw_status tkw_history_lend_(tkw_world *world, int steps)
{
    if (tkw_history_is_programs_(world)) return TKW_OK;
    const tkw_status status = tkw_history_keep(world, steps);
    world->keeping->lent = true;
    return status;
}

/* A program must act alike whether or not someone is looking. */
static bool is_hidden(const tkw_world *world)
{
    return world->keeping->lent && !world->schedule->loop->supervising;
}

tkw_history tkw_history_get(const tkw_world *world)
{
    const tw_keeping *keeping = world->keeping;
    if (is_hidden(world)) return (tkw_history){0};
    return (tkw_history){.kept = keeping->history.count ? (int)keeping->history.count - 1 : 0,
                         .back = (int)keeping->present,
                         .ahead = keeping->held ? (int)(keeping->held - keeping->present) - 1 : 0};
}

const tkw_snapshot *tkw_history_snapshot(const tkw_world *world, int steps)
{
    const tw_keeping *keeping = world->keeping;
    if (is_hidden(world)) return NULL;
    const int64_t position = (int64_t)keeping->present - steps;
    return position >= 0 && position < keeping->held ? *slot_at(keeping, (uint32_t)position) : NULL;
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
    world->keeping->present = (uint32_t)(history.back - steps);
    tw_tell_of_restore(world);
    return TKW_OK;
}

tkw_status tkw_rewind_to_(tkw_world *world, const tkw_snapshot *snapshot, int back)
{
    tw_keeping *keeping = world->keeping;
    if ((uint32_t)back >= keeping->held) return tkw_snapshot_restore(world, snapshot);
    const tkw_status status = tw_restore(world, "the inspector", snapshot);
    if (status) return status;
    keeping->present = (uint32_t)back;
    tw_tell_of_restore(world);
    return TKW_OK;
}

uint64_t tkw_steps(const tkw_world *world)
{
    return world->steps;
}

uint64_t tkw_snapshot_steps(const tkw_snapshot *snapshot)
{
    return snapshot ? snapshot->progress.steps : 0;
}

bool tkw_replaying(const tkw_world *world)
{
    return world->steps < world->keeping->frontier;
}

void tkw_end_replay(tkw_world *world)
{
    if (!tw_refuse_in_batch(world, "tkw_end_replay")) world->keeping->frontier = 0;
}

tkw_status tkw_after_step(tkw_world *world, void (*call)(tkw_world *world, void *user), void *user)
{
    static const char name[] = "tkw_after_step";
    const tkw_status status = tw_refuse_in_batch(world, name);
    if (status) return status;
    if (!call) return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the call is NULL", name);
    if (!TW_MAKE_ROOM(&world->allocator, world->keeping->errands))
        return tw_fail_memory(world, name, NULL);
    TW_PUSH(world->keeping->errands, ((tw_errand){call, user}));
    return TKW_OK;
}

/* Those that they ask for in turn wait for the next step. */
static void run_errands(tkw_world *world)
{
    tw_keeping *keeping = world->keeping;
    const uint32_t count = keeping->errands.count;
    world->after_step = true;
    for (uint32_t i = 0; i < count; i++)
        keeping->errands.at[i].call(world, keeping->errands.at[i].user);
    world->after_step = false;
    keeping->errands.count -= count;
    memmove(keeping->errands.at, keeping->errands.at + count,
            keeping->errands.count * sizeof(tw_errand));
}

static tkw_status step(tkw_world *world, tkw_time delta)
{
    const uint64_t before = world->steps;
    const tkw_status status =
        world->keeping->sync.on ? tw_sync_step(world, delta) : tw_run_step(world, delta);
    if (world->steps == before) return status;
    const tkw_status recorded = record_step(world);
    if (world->keeping->errands.count) run_errands(world);
    return status ? status : recorded;
}

bool tw_keeping_create(tkw_world *world)
{
    world->stepper = step;
    return (world->keeping = tw_alloc_zeroed(&world->allocator, sizeof *world->keeping)) != NULL;
}

void tw_keeping_release(tkw_world *world)
{
    tw_keeping *keeping = world->keeping;
    if (!keeping) return;
    free_history(world);
    tw_sync_release(world);
    TW_RELEASE(&world->allocator, keeping->copies);
    TW_RELEASE(&world->allocator, keeping->homes);
    TW_RELEASE(&world->allocator, keeping->errands);
    tw_free(&world->allocator, keeping, sizeof *keeping);
}
