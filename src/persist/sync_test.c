/* The sync test. A step's first run keeps the world as it is after each system's turn, and its
 * replay is compared with those. */
#include <stdio.h>

#include "persist/keeping.h"
#include "schedule/schedule.h"
#include "schedule/step.h"
#include "wiring/event.h"
#include "world/report.h"

static const char call[] = "the sync test";

static const tw_image *keep_image(tkw_world *world, tw_sync_test *test)
{
    const tkw_status status =
        TW_EXTEND(&world->allocator, test->images, (size_t)test->images_used + 1)
            ? tw_capture_into(world, call, &test->images.at[test->images_used])
            : tw_fail_memory(world, call, NULL);
    if (status) test->status = status;
    return status ? NULL : test->images.at[test->images_used++];
}

static void note(tkw_world *world, const char *system)
{
    (void)system;
    tw_sync_test *test = &world->keeping->sync;
    if (test->status) return;
    const uint64_t hash = tw_hash_world(world);
    const uint32_t count = test->checkpoints.count;
    if (!TW_MAKE_ROOM(&world->allocator, test->checkpoints))
        test->status = tw_fail_memory(world, call, NULL);
    else if ((count && test->checkpoints.at[count - 1].hash == hash) || keep_image(world, test))
        TW_PUSH(test->checkpoints, ((tw_sync_point){hash, test->images_used - 1}));
}

static void compare(tkw_world *world, const char *system)
{
    tw_sync_test *test = &world->keeping->sync;
    if (test->status) return;
    const tw_sync_point *first =
        &test->checkpoints.at[TW_MIN(test->passed, test->checkpoints.count - 1)];
    test->passed++;
    if (first->hash == tw_hash_world(world)) return;
    const tw_image *now = keep_image(world, test);
    if (!now) return;

    tkw_difference difference;
    tkw_snapshot_diff(test->images.at[first->image], now, &difference);
    char culprit[128] = "a timer, an action, an observer or a hook";
    if (system) (void)snprintf(culprit, sizeof culprit, "system \"%.100s\"", system);
    test->status =
        tw_fail(world, TKW_ERROR_DESYNC,
                "%s is not deterministic: in a step and its replay, %.350s; keep all that "
                "it depends on in the world",
                culprit, difference.message);
}

static tkw_status run(tkw_world *world, tkw_time delta,
                      void (*checkpoint)(tkw_world *, const char *))
{
    world->checkpoint = checkpoint;
    const tkw_status status = tw_run_step(world, delta);
    checkpoint(world, NULL);
    world->checkpoint = NULL;
    return status;
}

/* A step that adds or removes a system cannot be had again, and so is not checked. */
tkw_status tw_sync_step(tkw_world *world, tkw_time delta)
{
    tw_keeping *keeping = world->keeping;
    tw_sync_test *test = &keeping->sync;
    const tw_schedule *schedule = world->schedule;
    const uint32_t last_id = schedule->last_id, systems = schedule->systems.count;
    const uint64_t steps = world->steps;
    test->status = TKW_OK;
    test->images_used = test->passed = test->checkpoints.count = 0;
    const tw_image *start = keep_image(world, test);
    tkw_status status = run(world, delta, note);
    if (test->status || world->steps == steps || last_id != schedule->last_id ||
        systems != schedule->systems.count)
        return status ? status : test->status;

    const uint32_t errands = keeping->errands.count;
    const uint64_t frontier = keeping->frontier;
    if ((status = tw_restore(world, call, start))) return status;
    tw_tell_of_restore(world);
    status = run(world, delta, compare);
    keeping->errands.count = errands;
    keeping->frontier = frontier;
    return test->status ? test->status : status;
}

void tw_sync_release(tkw_world *world)
{
    tw_sync_test *test = &world->keeping->sync;
    for (uint32_t i = 0; i < test->images.count; i++)
        tkw_snapshot_free(test->images.at[i]);
    TW_RELEASE(&world->allocator, test->images);
    TW_RELEASE(&world->allocator, test->checkpoints);
}

tkw_status tkw_set_sync_test(tkw_world *world, bool on)
{
    const tkw_status status = tw_refuse_in_callback(world, "tkw_set_sync_test");
    if (status) return status;
    world->keeping->sync.on = on;
    if (!on) tw_sync_release(world);
    return TKW_OK;
}
