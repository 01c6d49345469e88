/* Telling tools of the schedule, and of what is coming. */
#include "schedule/order.h"
#include "schedule/system.h"
#include "schedule/timing.h"
#include "time/timer.h"
#include "time/wheel.h"
#include "world/hook.h"
#include "world/report.h"

size_t tkw_world_phases(const tkw_world *world, const char **names, size_t most)
{
    const tw_phase *phase = world->schedule->first_phase;
    for (size_t i = 0; names && phase && i < most; i++, phase = phase->next)
        names[i] = phase->name;
    return world->schedule->phases.count;
}

size_t tkw_world_systems(tkw_world *world, tkw_system *systems, size_t most)
{
    if (world->schedule->reorder && !world->callbacks)
        tw_reorder(world); /* as the next step would */
    size_t count = 0;
    TW_FOR_PHASES (phase, world)
        for (int local = 0; local < 2; local++)
            for (uint32_t i = phase->first[local]; i < phase->end[local]; i++) {
                const tw_system *system = world->schedule->order.at[i];
                if (!system || system->removed) continue;
                if (systems && count < most) systems[count] = system->ctx.system;
                count++;
            }
    return count;
}

static tkw_types terms_of(const tw_filter *filter, uint32_t from, uint32_t to)
{
    tkw_types types = {{0}};
    for (uint32_t count = 0; from < to && count < TKW_MAX_TYPES; from++)
        types.items[count++] = filter->terms[from]->type;
    return types;
}

static const char *kind_of(const tkw_system_desc *desc)
{
    if (desc->batch) return "batch";
    if (desc->delay) return "delayed";
    return desc->each ? "each" : desc->update ? "update" : "reactive";
}

static tkw_system stage_of(const tw_schedule *schedule, const tw_system *system)
{
    return system->desc.batch && !schedule->reorder ? system->stage : (tkw_system){0};
}

tkw_system_info tkw_system_get(tkw_world *world, tkw_system system)
{
    static const char call[] = "tkw_system_get";
    const tw_system *found =
        tkw_refuse_in_batch(world, call) ? NULL : tw_system_of(world, call, system);
    if (found && world->schedule->reorder && !world->callbacks) tw_reorder(world);
    if (!found) return (tkw_system_info){0};
    const tw_filter *members = &found->members;
    tkw_system_info info = {
        .name = found->name,
        .phase = found->phase->name,
        .clock = found->clock->name,
        .kind = kind_of(&found->desc),
        .query = {.all = terms_of(members, 0, members->all_end),
                  .any = terms_of(members, members->all_end, members->any_end),
                  .none = terms_of(members, members->any_end, members->none_end),
                  .local_too = members->local_too,
                  .local_only = members->local_only},
        .stage = stage_of(world->schedule, found),
        .interval = found->desc.interval,
        .passive = found->desc.passive || found->phase->passive,
        .wakes = tw_time_left(*found->now, tw_next_wake(found)),
        .local = found->local};
    info.every_step = !info.passive && tw_runs_every_step(found);
    for (uint32_t i = 0; i < TW_MIN(found->write_count, TKW_MAX_TYPES); i++)
        info.writes.items[i] = found->accesses[i]->type;
    return info;
}

typedef struct outlook {
    tkw_world *world;
    tkw_due_visit *visit;
    void *user;
    tkw_due due;
    const tw_watcher *watcher;
} outlook;

static void offer_member(const tw_deadline *deadline, tkw_time left, void *data)
{
    outlook *look = data;
    look->due.left = left;
    look->due.paused = tw_pauses(deadline) != 0;
    look->due.entity = tw_member_index(look->watcher, deadline->id);
    look->visit(&look->due, look->user);
}

static void offer_timer(const tw_deadline *deadline, tkw_time left, void *data)
{
    outlook *look = data;
    tkw_due due = tw_describe_timer(look->world, deadline->id);
    due.left = left;
    due.paused = tw_pauses(deadline) != 0;
    look->visit(&due, look->user);
}

void tkw_visit_due(tkw_world *world, tkw_time within, tkw_due_visit *visit, void *user)
{
    if (tkw_refuse_in_batch(world, "tkw_visit_due") || !visit) return;
    const uint32_t was_frozen = tw_freeze(world);
    outlook look = {world, visit, user, {0}, NULL};
    TW_FOR_ROSTER (const tw_system, system, world->schedule->systems) {
        if (!system->desc.delay || system->removed) continue;
        look.due = (tkw_due){.name = system->name, .clock = system->clock->name};
        look.watcher = &system->watcher;
        tw_wheel_visit(system->delays.wheel, *system->now, within, offer_member, &look);
    }
    for (uint32_t i = 0; i < world->clocks->all.count; i++) {
        const tw_clock *clock = world->clocks->all.at[i];
        if (clock->timers)
            tw_wheel_visit(clock->timers, clock->state->now, within, offer_timer, &look);
    }
    tw_thaw(world, was_frozen);
}
