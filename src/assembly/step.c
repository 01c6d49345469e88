/* tkw_step: the schedule's step, and all that happens around it. */
#include "schedule/step.h"
#include "assembly/supervisor.h"
#include "persist/persist.h"
#include "world/report.h"

tkw_status tkw_after_step(tkw_world *world, void (*call)(tkw_world *world, void *user), void *user)
{
    static const char name[] = "tkw_after_step";
    const tkw_status status = tkw_refuse_in_batch(world, name);
    if (status) return status;
    if (!call) return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the call is NULL", name);
    if (world->persist->sync.replaying) return TKW_OK; /* the first run has asked for it */
    if (!TW_MAKE_ROOM(&world->allocator, world->loop->waiting_calls))
        return tw_fail_memory(world, name, NULL);
    TW_PUSH(world->loop->waiting_calls, ((tw_waiting_call){call, user}));
    return TKW_OK;
}

/* Those that they ask for in turn wait for the next step. */
static void run_waiting_calls(tkw_world *world)
{
    tw_loop *loop = world->loop;
    const uint32_t count = loop->waiting_calls.count;
    world->between_steps++;
    for (uint32_t i = 0; i < count; i++)
        loop->waiting_calls.at[i].call(world, loop->waiting_calls.at[i].user);
    world->between_steps--;
    loop->waiting_calls.count -= count;
    memmove(loop->waiting_calls.at, loop->waiting_calls.at + count,
            loop->waiting_calls.count * sizeof(tw_waiting_call));
}

static tkw_status step(tkw_world *world, tkw_time delta)
{
    const uint64_t before = world->schedule->steps;
    const tkw_status status =
        world->persist->sync.on ? tw_sync_step(world, delta) : tw_run_step(world, delta);
    if (world->schedule->steps == before) return status;
    const tkw_status recorded = tw_history_record_step(world);
    TW_CALL_HOOK(world, step_ended, world);
    if (world->loop->waiting_calls.count) run_waiting_calls(world);
    return status ? status : recorded;
}

static TW_NOINLINE tkw_status step_supervised(tkw_world *world, tkw_time delta)
{
    delta = tw_supervised_delta(world, delta);
    tkw_status status = tw_clocks_check(world, "tkw_step", delta);
    if (status) return status;
    const uint64_t start = tw_profile_start(world);
    status = step(world, delta);
    tw_tell_of_step(world, start ? tw_nanoseconds() - start : 0);
    return status;
}

tkw_status(tkw_step)(tkw_world *world, tkw_time delta)
{
    tkw_status status = tw_refuse_in_step(world, "tkw_step");
    if (!status) status = tw_clocks_check(world, "tkw_step", delta);
    if (status) return status;
    return tw_is_supervised(world) ? step_supervised(world, delta) : step(world, delta);
}
