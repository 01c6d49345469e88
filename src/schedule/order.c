#include "schedule/order.h"

#include <stdio.h>

#include "schedule/phase.h"
#include "world/report.h"

enum { UNSEEN, ON_PATH, PLACED };

static tkw_status add_edge(tkw_world *world, tw_system *earlier, tw_system *later)
{
    tw_schedule *schedule = world->schedule;
    if (!earlier || !later) return TKW_OK;
    if (tw_runs_later(world, earlier->phase, later->phase))
        return tw_fail(
            world, TKW_ERROR_ARGUMENT,
            "tkw_system_add: system \"%s\" must run before \"%s\", but its phase, \"%s\", comes "
            "after \"%s\"; move one of them or drop the constraint",
            earlier->name, later->name, earlier->phase->name, later->phase->name);
    if (earlier->phase == later->phase && earlier->local > later->local)
        return tw_fail(
            world, TKW_ERROR_ARGUMENT,
            "tkw_system_add: system \"%s\" must run before \"%s\", but local systems run "
            "after the shared ones of their phase; move one of them or drop the "
            "constraint",
            earlier->name, later->name);
    if (earlier->phase != later->phase || earlier->local != later->local) return TKW_OK;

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
    TW_FOR_ROSTER (tw_system, system, schedule->systems) {
        system->first_edge = 0;
        system->progress = UNSEEN;
    }
    tkw_status status = TKW_OK;
    for (uint32_t i = schedule->systems.count; i-- > 0 && !status;) {
        tw_system *system = schedule->systems.at[i];
        for (int k = 0; k < TKW_MAX_CONSTRAINTS && system && !system->removed && !status; k++) {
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
    TW_FOR_ROSTER (tw_system, system, schedule->systems)
        if (!status && system->progress == UNSEEN) status = place(world, system);
    return status;
}

/* What the systems of the pass that is being put together do with a type. */
static tw_pass_use *use_in_pass(const tw_schedule *schedule, tw_store *store)
{
    if (store->pass_use.pass != schedule->passes)
        store->pass_use = (tw_pass_use){.pass = schedule->passes};
    return &store->pass_use;
}

/* No system may look up what another of its pass writes. */
static bool can_join_pass(const tw_schedule *schedule, const tw_system *first,
                          const tw_system *system)
{
    if (first->desc.serial || system->desc.serial) return false;
    for (uint32_t i = 0; i < system->write_count; i++)
        if (use_in_pass(schedule, system->accesses[i])->looked_up) return false;
    for (uint32_t term = 0; term < system->looks_up.none_end; term++)
        if (use_in_pass(schedule, system->looks_up.terms[term])->written) return false;
    return true;
}

static void join_pass(const tw_schedule *schedule, tw_system *first, tw_system *system)
{
    first->pass.systems++;
    system->fresh_accesses = 0;
    for (uint32_t i = 0; i < system->access_count; i++) {
        tw_pass_use *use = use_in_pass(schedule, system->accesses[i]);
        if (!use->accessed) system->fresh_accesses |= tw_bit(i);
        use->accessed = true;
        use->written |= i < system->write_count;
    }
    for (uint32_t term = 0; term < system->looks_up.none_end; term++)
        use_in_pass(schedule, system->looks_up.terms[term])->looked_up = true;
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

static void group_into_stages(tw_schedule *schedule, uint32_t first, uint32_t end)
{
    tw_system *stage = NULL, *pass = NULL; /* the first system of each */
    for (uint32_t at = first; at < end; at++) {
        tw_system *system = schedule->order.at[at];
        system->position = at;
        system->stage_systems = system->pass.systems = 0;
        system->pass.layout = UINT64_MAX;
        if (system->mark) stage = NULL;
        if (system->desc.batch) {
            if (!stage || !can_join_pass(schedule, pass, system)) {
                pass = system;
                schedule->passes++;
            }
            if (!stage) stage = system;
            join_pass(schedule, pass, system);
            system->other_terms = other_terms(system);
            system->stage = stage->ctx.system;
            stage->stage_systems++;
        }
        if (!system->desc.batch || system->desc.ends_stage) stage = NULL;
    }
}

/* Deals the sorted systems out to their phases. A phase's .end first counts its systems. */
static void fill_order(const tkw_world *world)
{
    tw_schedule *schedule = world->schedule;
    TW_FOR_PHASES (phase, world)
        phase->end[0] = phase->end[1] = 0;
    for (uint32_t i = 0; i < schedule->sorted.count; i++)
        schedule->sorted.at[i]->phase->end[schedule->sorted.at[i]->local]++;
    schedule->order.count = 0;
    for (int local = 0; local < 2; local++) {
        schedule->first_local = schedule->order.count;
        TW_FOR_PHASES (phase, world) {
            phase->first[local] = schedule->order.count;
            schedule->order.count += phase->end[local];
            phase->end[local] = phase->first[local];
        }
    }
    for (uint32_t i = 0; i < schedule->sorted.count; i++) {
        tw_system *system = schedule->sorted.at[i];
        schedule->order.at[system->phase->end[system->local]++] = system;
    }
}

void tw_reorder(tkw_world *world)
{
    const tkw_status status = tw_check_order(world);
    assert(!status);
    (void)status;

    fill_order(world);
    TW_FOR_PHASES (phase, world) {
        phase->planned = true;
        for (int local = 0; local < 2; local++)
            group_into_stages(world->schedule, phase->first[local], phase->end[local]);
    }
    world->schedule->reorder = false;
}
