#include "schedule/order.h"

#include <stdio.h>

#include "world/filter.h"
#include "world/report.h"

enum { UNSEEN, ON_PATH, PLACED };

static tkw_status add_edge(tkw_world *world, tw_system *earlier, tw_system *later)
{
    tw_schedule *schedule = world->schedule;
    if (!earlier || !later) return TKW_OK;
    if (earlier->phase->position > later->phase->position)
        return tw_fail(
            world, TKW_ERROR_ARGUMENT,
            "tkw_system_add: system \"%s\" must run before \"%s\", but its phase, \"%s\", comes "
            "after \"%s\"; move one of them or drop the constraint",
            earlier->name, later->name, earlier->phase->name, later->phase->name);
    if (earlier->phase != later->phase) return TKW_OK;

    /* Each list is kept in the order in which its systems were added. */
    uint32_t *link = &later->first_edge;
    while (*link && schedule->edges.at[*link - 1].earlier->ctx.system.id < earlier->ctx.system.id)
        link = &schedule->edges.at[*link - 1].next;
    TW_PUSH(schedule->edges, ((tw_edge){earlier, *link}));
    *link = schedule->edges.count;
    return TKW_OK;
}

static tkw_status find_edges(tkw_world *world)
{
    tw_schedule *schedule = world->schedule;
    schedule->edges.count = 0;
    for (uint32_t i = 0; i < schedule->systems.count; i++) {
        schedule->systems.at[i]->first_edge = 0;
        schedule->systems.at[i]->progress = UNSEEN;
    }
    tkw_status status = TKW_OK;
    for (uint32_t i = schedule->systems.count; i-- > 0 && !status;) {
        tw_system *system = schedule->systems.at[i];
        for (int k = 0; k < TKW_MAX_CONSTRAINTS && !system->removed && !status; k++) {
            status = add_edge(world, system, tw_system_named(world, system->before[k]));
            if (!status) status = add_edge(world, tw_system_named(world, system->after[k]), system);
        }
    }
    return status;
}

/* `first` must run before `last`, which its followers lead back from. */
static tkw_status fail_cycle(tkw_world *world, const tw_system *first, const tw_system *last)
{
    char names[400];
    size_t used = 0;
    for (const tw_system *system = last; system && used < sizeof names; system = system->follower) {
        used += (size_t)snprintf(names + used, sizeof names - used, " before \"%s\"", system->name);
        if (system == first) break;
    }
    return tw_fail(world, TKW_ERROR_ARGUMENT,
                   "tkw_system_add: the constraints make a cycle, \"%s\"%s; drop one of them",
                   first->name, names);
}

/* Places a system after all that must come before it. The path is kept in the systems themselves,
 * so that a long chain needs no stack. */
static tkw_status place(tkw_world *world, tw_system *system)
{
    tw_schedule *schedule = world->schedule;
    system->follower = NULL;
    while (system) {
        system->progress = ON_PATH;
        if (!system->first_edge) {
            system->progress = PLACED;
            TW_PUSH(schedule->sorted, system);
            system = system->follower;
            continue;
        }
        const tw_edge edge = schedule->edges.at[system->first_edge - 1];
        system->first_edge = edge.next;
        if (edge.earlier->progress == ON_PATH) return fail_cycle(world, edge.earlier, system);
        if (edge.earlier->progress == PLACED) continue;
        edge.earlier->follower = system;
        system = edge.earlier;
    }
    return TKW_OK;
}

tkw_status tw_check_order(tkw_world *world)
{
    tw_schedule *schedule = world->schedule;
    schedule->sorted.count = 0;
    tkw_status status = find_edges(world);
    for (uint32_t i = 0; i < schedule->systems.count && !status; i++)
        if (schedule->systems.at[i]->progress == UNSEEN)
            status = place(world, schedule->systems.at[i]);
    return status;
}

static bool looks_up_writes_of(const tw_system *reader, const tw_system *writer)
{
    for (uint32_t i = 0; reader->looks_up.none_end && i < writer->write_count; i++)
        if (tw_filter_lists(&reader->looks_up, 0, reader->looks_up.none_end, writer->accesses[i]))
            return true;
    return false;
}

static bool can_join_pass(tw_system *const *pass, const tw_system *system)
{
    if (pass[0]->desc.serial || system->desc.serial) return false;
    for (uint32_t i = 0; i < pass[0]->pass.systems; i++)
        if (looks_up_writes_of(system, pass[i]) || looks_up_writes_of(pass[i], system))
            return false;
    return true;
}

static uint64_t fresh_accesses(tw_system *const *pass, const tw_system *system)
{
    uint64_t fresh = tw_bit(system->access_count) - 1;
    for (uint32_t i = 0; i < pass[0]->pass.systems && fresh; i++)
        for (uint32_t theirs = 0; theirs < pass[i]->access_count; theirs++)
            for (uint32_t own = 0; own < system->access_count; own++)
                if (system->accesses[own] == pass[i]->accesses[theirs]) fresh &= ~tw_bit(own);
    return fresh;
}

static uint64_t other_terms(const tw_system *system)
{
    const tw_filter *filter = &system->filter;
    uint64_t terms = tw_all_terms(filter);
    for (uint32_t term = 0; term < filter->all_end; term++)
        for (uint32_t i = 0; i < system->access_count; i++)
            if (system->accesses[i] == filter->terms[term]) terms &= ~tw_bit(term);
    return terms;
}

static void group_into_stages(tw_system *const *order, uint32_t first, uint32_t end)
{
    tw_system *const *stage = NULL, *const *pass = NULL;
    for (uint32_t at = first; at < end; at++) {
        tw_system *system = order[at];
        system->position = at;
        system->stage_systems = system->pass.systems = 0;
        system->pass.layout = UINT64_MAX;
        if (system->mark) stage = NULL;
        if (system->desc.batch) {
            if (!stage || !can_join_pass(pass, system)) pass = order + at;
            if (!stage) stage = order + at;
            system->fresh_accesses = fresh_accesses(pass, system);
            system->other_terms = other_terms(system);
            stage[0]->stage_systems++;
            pass[0]->pass.systems++;
        }
        if (!system->desc.batch || system->desc.ends_stage) stage = NULL;
    }
}

void tw_reorder(tkw_world *world)
{
    tw_schedule *schedule = world->schedule;
    const tkw_status status = tw_check_order(world);
    assert(!status);
    (void)status;

    schedule->order.count = 0;
    for (uint32_t p = 0; p < schedule->phases.count; p++) {
        tw_phase *phase = schedule->phases.at[p];
        phase->planned = true;
        phase->first = schedule->order.count;
        for (uint32_t i = 0; i < schedule->sorted.count; i++)
            if (schedule->sorted.at[i]->phase == phase)
                TW_PUSH(schedule->order, schedule->sorted.at[i]);
        phase->end = schedule->order.count;
        group_into_stages(schedule->order.at, phase->first, phase->end);
    }
    schedule->reorder = false;
}
