#include "schedule/phase.h"

#include "base/hash.h"
#include "world/report.h"

enum { DEFAULT_MAX_RUNS = 16 };

static const char phase_add[] = "tkw_phase_add";

static tw_phase *find_phase(const tkw_world *world, const char *name)
{
    tw_phase *phase = tw_map_get(&world->schedule->phases, tw_hash_name(name));
    return phase && strcmp(phase->name, name) == 0 ? phase : NULL;
}

bool tw_runs_later(tkw_world *world, const tw_phase *one, const tw_phase *other)
{
    if (one == other) return false;
    if (world->schedule->phases_moved)
        TW_FOR_PHASES (phase, world)
            phase->position = phase->previous ? phase->previous->position + 1 : 0;
    world->schedule->phases_moved = false;
    return one->position > other->position;
}

tw_phase *tw_phase_named(tkw_world *world, const char *call, const char *name)
{
    tw_phase *phase = find_phase(world, name ? name : TKW_PHASE_UPDATE);
    if (!phase)
        tw_fail(world, TKW_ERROR_NAME, "%s: there is no phase \"%s\"; add it with tkw_phase_add",
                call, name);
    return phase;
}

static void free_phase(tkw_world *world, tw_phase *phase)
{
    tw_string_free(&world->allocator, phase->name);
    tw_free(&world->allocator, phase, sizeof *phase);
}

/* Puts a phase before `next`, or last if that is NULL. */
static void link_phase(tw_schedule *schedule, tw_phase *phase, tw_phase *next)
{
    phase->next = next;
    phase->previous = next ? next->previous : schedule->last_phase;
    *(phase->previous ? &phase->previous->next : &schedule->first_phase) = phase;
    *(next ? &next->previous : &schedule->last_phase) = phase;
    phase->position = schedule->phases.count;
    schedule->phases_moved |= next != NULL;
    tw_map_put(&schedule->phases, tw_hash_name(phase->name))->pointer = phase;
}

static bool insert_phase(tkw_world *world, const tkw_phase_desc *desc, tw_clock *clock,
                         tw_phase *next)
{
    static const tkw_part_desc fixed_part = {.name = "tkw.phase", .size = sizeof(tw_fixed_state)};
    tw_schedule *schedule = world->schedule;
    if (!tw_map_reserve(&schedule->phases, &world->allocator, 1)) return false;
    tw_phase *phase = tw_alloc(&world->allocator, sizeof *phase);
    if (!phase) return false;
    *phase = (tw_phase){.name = tw_string_copy(&world->allocator, desc->name),
                        .clock = clock,
                        .passive = desc->passive,
                        .period = desc->period,
                        .max_runs = desc->max_runs ? desc->max_runs : DEFAULT_MAX_RUNS};
    tw_part *part =
        phase->name && desc->fixed ? tw_part_create(world, &fixed_part, desc->name, NULL) : NULL;
    if (!phase->name || (desc->fixed && !part)) {
        free_phase(world, phase);
        return false;
    }

    if (part) part->lasting = true;
    phase->fixed = part ? part->state : NULL;
    link_phase(schedule, phase, next);
    schedule->reorder = true;
    return true;
}

bool tw_phases_create(tkw_world *world)
{
    static const char *const names[] = {TKW_PHASE_INPUT, TKW_PHASE_UPDATE, TKW_PHASE_LATE,
                                        TKW_PHASE_RENDER};
    tw_clock *main_clock = tw_clock_named(world, phase_add, NULL);
    for (uint32_t i = 0; i < TW_LENGTH(names); i++)
        if (!insert_phase(world, &(tkw_phase_desc){.name = names[i]}, main_clock, NULL))
            return false;
    return true;
}

void tw_phases_release(tkw_world *world)
{
    for (tw_phase *phase = world->schedule->first_phase, *next; phase; phase = next) {
        next = phase->next;
        free_phase(world, phase);
    }
    tw_map_release(&world->schedule->phases, &world->allocator);
}

static const char *phase_fault(const tkw_phase_desc *desc)
{
    if (desc->before && desc->after) return "has both .before and .after; give one";
    if (desc->fixed && (desc->period <= 0 || desc->period == TKW_NEVER))
        return "is .fixed, so it needs a .period above zero";
    if (!desc->fixed && (desc->period || desc->max_runs))
        return "has a .period or .max_runs; set .fixed too";
    if (desc->max_runs < 0) return "has a negative .max_runs; use zero for the default";
    if (desc->fixed && desc->passive)
        return "is .passive, so no time can pay for its runs; drop .fixed";
    return NULL;
}

tkw_status tkw_phase_add(tkw_world *world, const tkw_phase_desc *desc)
{
    tkw_status status = tkw_refuse_in_batch(world, phase_add);
    if (!status) status = tkw_refuse_if_local(world, phase_add);
    if (status) return status;
    if (!desc || !desc->name || !*desc->name)
        return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: a phase needs a .name", phase_add);
    if (find_phase(world, desc->name) && world->reloading) return TKW_OK;
    if (find_phase(world, desc->name))
        return tw_fail(world, TKW_ERROR_NAME,
                       "%s: there is already a phase \"%s\"; choose another name", phase_add,
                       desc->name);
    const char *fault = phase_fault(desc);
    if (fault)
        return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: phase \"%s\" %s", phase_add, desc->name,
                       fault);

    tw_phase *next = NULL;
    if (desc->before || desc->after) {
        tw_phase *neighbour =
            tw_phase_named(world, phase_add, desc->before ? desc->before : desc->after);
        if (!neighbour) return TKW_ERROR_NAME;
        next = desc->after ? neighbour->next : neighbour;
    }
    tw_clock *clock = tw_clock_named(world, phase_add, desc->clock);
    if (!clock) return TKW_ERROR_NAME;
    return insert_phase(world, desc, clock, next) ? TKW_OK : tw_fail_memory(world, phase_add, NULL);
}

tkw_phase_desc tkw_phase_get(const tkw_world *world, const char *phase)
{
    const tw_phase *found = find_phase(world, phase ? phase : TKW_PHASE_UPDATE);
    if (!found) return (tkw_phase_desc){0};
    return (tkw_phase_desc){.name = found->name,
                            .clock = found->clock->name,
                            .passive = found->passive,
                            .fixed = found->fixed != NULL,
                            .period = found->period,
                            .max_runs = found->fixed ? found->max_runs : 0};
}

int64_t tw_phase_take_time(tkw_world *world, const tw_phase *phase)
{
    tw_fixed_state *fixed = phase->fixed;
    const tkw_time owed = fixed->owed + phase->clock->delta;
    const int64_t paid_for = owed / phase->period;
    fixed->runs = TW_MIN(paid_for, phase->max_runs);
    fixed->dropped = (paid_for - fixed->runs) * phase->period;
    fixed->owed = owed % phase->period;
    world->schedule->behind |= fixed->dropped > 0;
    return fixed->runs;
}

tkw_time tw_phase_span_until(const tw_phase *phase, tkw_time due)
{
    const tkw_time left = tw_time_left(phase->fixed->now, due);
    if (left == TKW_NEVER) return TKW_NEVER;
    const tkw_time before_last_run = left ? (left - 1) / phase->period * phase->period : 0;

    /* A step that is longer than this would drop time. */
    const tkw_time most = before_last_run / phase->period < phase->max_runs
                              ? before_last_run
                              : (phase->max_runs - 1) * phase->period;
    return tw_later(most, phase->period - phase->fixed->owed);
}

tkw_fixed_step tkw_phase_progress(tkw_world *world, const char *phase)
{
    const tw_phase *found = tw_phase_named(world, "tkw_phase_progress", phase);
    if (found && !found->fixed)
        tw_fail(world, TKW_ERROR_ARGUMENT,
                "tkw_phase_progress: phase \"%s\" is not .fixed; name one that is", found->name);
    if (!found || !found->fixed) return (tkw_fixed_step){0};
    const float fraction = (float)((double)found->fixed->owed / (double)found->period);
    return (tkw_fixed_step){TW_MIN(fraction, 0.99999994F), (int)found->fixed->runs,
                            found->fixed->dropped};
}
