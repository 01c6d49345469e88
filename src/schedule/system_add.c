/* Adding a system. */
#include <stdio.h>

#include "base/hash.h"
#include "fields/describe.h"
#include "schedule/changes.h"
#include "schedule/constraint.h"
#include "schedule/delayed.h"
#include "schedule/members.h"
#include "schedule/order.h"
#include "schedule/phase.h"
#include "schedule/system.h"
#include "schedule/timing.h"
#include "world/filter.h"
#include "world/hook.h"
#include "world/keeper.h"
#include "world/module.h"
#include "world/report.h"
#include "world/store.h"

static const char add_call[] = "tkw_system_add";

static tkw_status choose_phase_and_clock(tkw_world *world, tw_system *system)
{
    const tkw_system_desc *desc = &system->desc;
    system->phase = tw_phase_named(world, add_call, desc->phase);
    if (!system->phase) return TKW_ERROR_NAME;
    const tw_fixed_state *fixed = system->phase->fixed;
    if (desc->clock && fixed)
        return tw_fail(
            world, TKW_ERROR_ARGUMENT,
            "%s: system \"%s\" names a .clock, but is in the fixed phase \"%s\", which keeps "
            "its own time; give the clock to the phase",
            add_call, system->name, system->phase->name);
    system->clock =
        desc->clock ? tw_clock_named(world, add_call, desc->clock) : system->phase->clock;
    if (!system->clock) return TKW_ERROR_NAME;
    system->now = fixed ? &fixed->now : &system->clock->state->now;
    system->local_now = *system->now;
    if (system->local) system->now = &system->local_now;
    return tw_check_overflow(world, add_call, *system->now, desc->interval);
}

static bool copy_names(tkw_world *world, char **to, const char *const *from, uint32_t *count)
{
    for (int i = 0; i < TKW_MAX_CONSTRAINTS; i++) {
        if (!from[i]) continue;
        if (!(to[i] = tw_string_copy(&world->allocator, from[i]))) return false;
        ++*count;
    }
    return true;
}

static bool reserve_listing(tkw_world *world, tw_system *system, uint32_t *constraints)
{
    const tkw_allocator *allocator = &world->allocator;
    tw_schedule *schedule = world->schedule;
    const size_t count = (size_t)schedule->systems.count + 1;
    return copy_names(world, system->before, system->desc.before, constraints) &&
           copy_names(world, system->after, system->desc.after, constraints) &&
           TW_RESERVE(allocator, schedule->edges, *constraints) &&
           tw_map_reserve(&schedule->mentions, allocator, *constraints - schedule->constraints) &&
           tw_roster_reserve(&schedule->systems.roster, allocator, 1) &&
           TW_RESERVE(allocator, schedule->removals.heap, count) &&
           TW_RESERVE(allocator, schedule->order, count) &&
           TW_RESERVE(allocator, schedule->sorted, count) &&
           tw_map_reserve(&schedule->ids, allocator, 1) &&
           tw_map_reserve(&schedule->names, allocator, 1);
}

static bool create_state(tkw_world *world, tw_system *system, const tw_store *state)
{
    if (!state) return true;
    const tkw_part_desc desc = {.name = "tkw.state", .size = state->size};
    system->ctx.state = tw_give_part(world, system, TW_STATE_PART,
                                     tw_part_create(world, &desc, system->name, state->type));
    return system->ctx.state != NULL;
}

/* The system is listed on trial, so that the order can be checked with it in place. */
static tkw_status list_system(tkw_world *world, tw_system *system, uint32_t constraints)
{
    tw_schedule *schedule = world->schedule;
    tw_roster_add(&schedule->systems.roster, system);
    tw_map_put(&schedule->names, tw_hash_name(system->name))->pointer = system;
    tw_list_constraints(world, system);
    const tkw_status status =
        !constraints || tw_fits_order(world, system) ? TKW_OK : tw_check_order(world);
    if (status) {
        tw_map_erase(&schedule->names, tw_hash_name(system->name));
        return status;
    }
    schedule->old_names_indexed = false;
    tw_map_put(&schedule->ids, system->ctx.system.id)->pointer = system;
    ++*(system->local ? &schedule->last_local_id : &schedule->last_id);
    *(system->local ? &world->locals.work : &world->other_work) += TW_SPAWNS_PER_SYSTEM;
    schedule->constraints = constraints;
    schedule->reorder = true;
    return TKW_OK;
}

static uint32_t next_id(const tw_schedule *schedule, bool local)
{
    return 1 + (local ? TW_LOCAL_IDS + schedule->last_local_id : schedule->last_id);
}

static tkw_status build_system(tkw_world *world, tw_system *system, const tkw_system_desc *desc)
{
    tw_store *state = NULL;
    tkw_status status = tw_system_declare(world, system, desc);
    if (!status) status = choose_phase_and_clock(world, system);
    if (!status && desc->state) status = tw_need_store(world, add_call, desc->state, &state);
    if (status) return status;

    system->ctx = (tkw_ctx){
        .world = world, .user = desc->user, .system = {next_id(world->schedule, system->local)}};
    uint32_t constraints = world->schedule->constraints;
    if (!reserve_listing(world, system, &constraints) || !create_state(world, system, state) ||
        !tw_timing_create(world, system) || !tw_delays_create(world, system) ||
        !tw_members_create(world, system))
        return tw_fail_memory(world, add_call, NULL);
    status = TKW_OK;
    TW_TRY_HOOK(status, world, system_added, world, system);
    if (!status) status = tw_changes_create(world, system);
    if (!status) status = list_system(world, system, constraints);
    if (!status) tw_mark_all(world, system);
    return status;
}

static tkw_status check_adding(tkw_world *world, const char *name, bool local)
{
    tkw_status status = tkw_refuse_in_batch(world, add_call);
    if (!status) status = tw_check_write(world, add_call, NULL, local);
    if (status) return status;
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, add_call, NULL);
    if (world->schedule->closing)
        return tw_fail(world, TKW_ERROR_BUSY, "%s: refused while the world is being freed",
                       add_call);
    if (!name || !*name)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: the descriptor is NULL, or its .name is empty", add_call);
    if (tw_map_get(&world->schedule->names, tw_hash_name(name)))
        return tw_fail(world, TKW_ERROR_NAME,
                       "%s: there is already a system \"%s\"; choose another name", add_call, name);
    if (next_id(world->schedule, local) % TW_LOCAL_IDS == 0)
        return tw_fail(world, TKW_ERROR_LIMIT, "%s: this world has used up its system ids",
                       add_call);
    return TKW_OK;
}

/* A hash of all that a reload may not change. */
static uint64_t outline_of(const tw_system *system)
{
    const tkw_system_desc *desc = &system->desc;
    const bool traits[] = {
        desc->update,  desc->each,   desc->batch,           desc->delay,     desc->inserted,
        desc->removed, desc->charge, desc->reduce,          desc->condition, desc->begin,
        desc->compare, desc->serial, desc->countdown,       desc->passive,   desc->ends_stage,
        desc->state,   desc->local,  desc->query.local_only};
    const uint64_t hashes[] = {system->shape,
                               system->ties,
                               tw_filter_hash(&system->looks_up),
                               tw_filter_hash(&system->changed),
                               tw_filter_hash(&system->delays.pausers),
                               tw_filter_hash(&system->delays.restarters),
                               system->write_count,
                               (uint64_t)desc->interval,
                               (uintptr_t)system->phase,
                               (uintptr_t)system->clock};
    uint64_t hash = tw_hash_bytes(tw_hash_bytes(0, traits, sizeof traits), hashes, sizeof hashes);
    for (uint32_t i = 0; i < system->access_count; i++)
        hash = tw_hash_word(hash, system->accesses[i]->name_hash + (system->optional >> i & 1));
    return hash;
}

static tkw_status replace_callbacks(tkw_world *world, tw_system *system,
                                    const tkw_system_desc *desc)
{
    tw_system fresh = {.name = system->name};
    tw_store *state = NULL;
    tkw_status status = tw_system_declare(world, &fresh, desc);
    if (fresh.search) fresh.search_calls->free(fresh.search);
    if (!status) status = choose_phase_and_clock(world, &fresh);
    if (!status && desc->state) status = tw_need_store(world, add_call, desc->state, &state);
    if (status) return status;
    if (outline_of(&fresh) != outline_of(system) ||
        (state && state->type != system->parts[TW_STATE_PART]->type))
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: in a reload, system \"%s\" may change only its callbacks and .user; to "
                       "change more, remove it first",
                       add_call, system->name);
    system->desc = *desc;
    system->ctx.user = system->view.user = desc->user;
    system->view.compare = desc->compare;
    tw_view_state *view = system->view.state;
    if (view) tw_set_range(view->stale.at, 0, view->ranks.count);
    memcpy(system->old_names, fresh.old_names, sizeof system->old_names);
    world->schedule->old_names_indexed = false;
    return TKW_OK;
}

/* In a reload, the old system would otherwise run on beside the new, in code that has gone. */
static tkw_status refuse_renaming(tkw_world *world, const char *name, const tkw_system_desc *desc)
{
    for (int i = 0; world->reloading && i < TKW_MAX_OLD_NAMES; i++)
        if (desc->old_names[i] && tw_system_named(world, desc->old_names[i]))
            return tw_fail(world, TKW_ERROR_NAME,
                           "%s: a reload cannot rename system \"%s\" to \"%s\"; remove it first",
                           add_call, desc->old_names[i], name);
    return TKW_OK;
}

tkw_system tkw_system_add(tkw_world *world, const tkw_system_desc *desc)
{
    const tkw_system none = {0};
    const bool local = desc && desc->local;
    char numbered[16];
    (void)snprintf(numbered, sizeof numbered, "#%u", (unsigned)next_id(world->schedule, local));
    const char *name = desc && !desc->name ? numbered : (desc ? desc->name : NULL);
    tw_system *old = world->reloading && !world->callbacks ? tw_system_named(world, name) : NULL;
    if (old && desc) return replace_callbacks(world, old, desc) ? none : old->ctx.system;
    if (check_adding(world, name, local) || !desc || refuse_renaming(world, name, desc))
        return none;

    tw_system *system = tw_alloc_zeroed(&world->allocator, sizeof *system);
    if (!system) return tw_fail_memory(world, add_call, NULL), none;
    system->name = tw_string_copy(&world->allocator, name);
    system->local = local;
    world->schedule->local_systems += local;
    if (system->name ? build_system(world, system, desc) : tw_fail_memory(world, add_call, NULL)) {
        tw_system_free(world, system);
        return none;
    }

    tw_enter_hook(world);
    tw_call(system, system->desc.init, tw_idle_ctx(system));
    tw_leave_hook(world);
    return system->ctx.system;
}
