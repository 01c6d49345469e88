/* The sync test. A step's first run keeps the world as it is after each system's turn, and its
 * replay is compared with those. */
#include <stdio.h>

#include "events/event.h"
#include "persist/persist.h"
#include "schedule/schedule.h"
#include "schedule/step.h"
#include "world/report.h"

enum { CULPRIT_SIZE = 128 };

static const char call[] = "the sync test";

static void name_culprit(char culprit[CULPRIT_SIZE], const char *system, const char *otherwise)
{
    if (system)
        (void)snprintf(culprit, CULPRIT_SIZE, "system \"%.100s\"", system);
    else
        (void)snprintf(culprit, CULPRIT_SIZE, "%s", otherwise);
}

/* A snapshot goes by the marks, so it is checked against the whole world. */
static tkw_status check_marks(tkw_world *world, const tw_image *snapshot, const char *system)
{
    if (tkw_snapshot_hash(snapshot) == tw_hash_afresh(world)) return TKW_OK;
    tw_image *whole;
    const tkw_status status = tw_capture(world, call, TW_BORROWING, &whole);
    if (status) return status;
    tkw_difference difference;
    tkw_snapshot_diff(snapshot, whole, &difference);
    tw_image_free(whole);
    tw_distrust_marks(world);
    char culprit[CULPRIT_SIZE];
    name_culprit(culprit, system, "code outside the systems");
    return tw_fail(
        world, TKW_ERROR_DESYNC,
        "%s wrote where snapshots cannot see it: in a snapshot and the world, %.250s; write "
        "only through tkw_get or tkw_write, while the pointer holds, and touch a part "
        "that is .touched",
        culprit, difference.message);
}

static const tw_image *keep_image(tkw_world *world, tw_sync_test *test, const char *system)
{
    tkw_status status = TW_EXTEND(&world->allocator, test->images, (size_t)test->images_used + 1)
                            ? tw_snapshot_into(world, call, &test->images.at[test->images_used])
                            : tw_fail_memory(world, call, NULL);
    if (!status) status = check_marks(world, test->images.at[test->images_used], system);
    if (status) test->status = status;
    return status ? NULL : test->images.at[test->images_used++];
}

static void note(tkw_world *world, const char *system)
{
    tw_sync_test *test = &world->persist->sync;
    if (test->status) return;
    const uint64_t hash = tw_hash_afresh(world);
    const uint32_t count = test->checkpoints.count;
    if (!TW_MAKE_ROOM(&world->allocator, test->checkpoints))
        test->status = tw_fail_memory(world, call, NULL);
    else if ((count && test->checkpoints.at[count - 1].hash == hash) ||
             keep_image(world, test, system))
        TW_PUSH(test->checkpoints, ((tw_sync_point){hash, test->images_used - 1}));
}

static void compare(tkw_world *world, const char *system)
{
    tw_sync_test *test = &world->persist->sync;
    if (test->status) return;
    const tw_sync_point *first =
        &test->checkpoints.at[TW_MIN(test->passed, test->checkpoints.count - 1)];
    test->passed++;
    if (first->hash == tw_hash_afresh(world)) return;
    const tw_image *now = keep_image(world, test, system);
    if (!now) return;

    tkw_difference difference;
    tkw_snapshot_diff(test->images.at[first->image], now, &difference);
    char culprit[CULPRIT_SIZE];
    name_culprit(culprit, system, "a timer, an action, an observer or a hook");
    test->status =
        tw_fail(world, TKW_ERROR_DESYNC,
                "%s is not deterministic: in a step and its replay, %.350s; keep all that "
                "it depends on in the world",
                culprit, difference.message);
}

/* Local callbacks run only in the first run, and must leave the hash alone. */
static void check_local_turn(tkw_world *world, const char *system)
{
    tw_sync_test *test = &world->persist->sync;
    if (test->status) return;
    const uint64_t hash = tw_hash_afresh(world);
    if (system && hash != test->before_local)
        test->status =
            tw_fail(world, TKW_ERROR_DESYNC,
                    "system \"%.100s\" is local, but it has changed shared state through "
                    "a pointer; only read that",
                    system);
    test->before_local = hash;
}

static void turn_ended(tkw_world *world, const char *system)
{
    if (tw_on_local_side(world))
        check_local_turn(world, system);
    else
        (world->persist->sync.replaying ? compare : note)(world, system);
}

const tw_module tw_sync_module = {
    .turn_ended = turn_ended, .name = "sync test", .starts_off = true};

static tkw_status run(tkw_world *world, tkw_time delta, bool replaying)
{
    world->persist->sync.replaying = replaying;
    tw_switch_module(world, &tw_sync_module, true);
    const tkw_status status = tw_run_step(world, delta);
    turn_ended(world, NULL);
    tw_switch_module(world, &tw_sync_module, false);
    world->persist->sync.replaying = false;
    return status;
}

/* A step that adds or removes a system cannot be had again, and so is not checked. */
tkw_status tw_sync_step(tkw_world *world, tkw_time delta)
{
    tw_persist *persist = world->persist;
    tw_sync_test *test = &persist->sync;
    const tw_schedule *schedule = world->schedule;
    const uint32_t last_id = schedule->last_id, systems = tw_roster_size(&schedule->systems.roster);
    const uint64_t steps = world->schedule->steps;
    test->status = TKW_OK;
    test->images_used = test->passed = test->checkpoints.count = 0;
    const tw_image *start = keep_image(world, test, NULL);
    tkw_status status = run(world, delta, false);
    if (test->status || world->schedule->steps == steps || last_id != schedule->last_id ||
        systems != tw_roster_size(&schedule->systems.roster))
        return status ? status : test->status;

    const uint64_t frontier = schedule->frontier;
    test->replaying = true; /* so that modules can tell this restore from the program's */
    if ((status = tw_restore(world, call, start))) return test->replaying = false, status;
    tw_tell_of_restore(world);
    status = run(world, delta, true);
    world->schedule->frontier = frontier;
    return test->status ? test->status : status;
}

void tw_sync_release(tkw_world *world)
{
    tw_sync_test *test = &world->persist->sync;
    for (uint32_t i = 0; i < test->images.count; i++)
        tkw_snapshot_free(test->images.at[i]);
    TW_RELEASE(&world->allocator, test->images);
    TW_RELEASE(&world->allocator, test->checkpoints);
}

tkw_status tkw_set_sync_test(tkw_world *world, bool on)
{
    const tkw_status status = tw_refuse_in_callback(world, "tkw_set_sync_test");
    if (status) return status;
    world->persist->sync.on = on;
    if (!on) tw_sync_release(world);
    return TKW_OK;
}
