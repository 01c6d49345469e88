/* Fitting the systems to a restored or loaded world, which may have had others. */
#include "base/hash.h"
#include "schedule/changes.h"
#include "schedule/delayed.h"
#include "schedule/system.h"
#include "schedule/timing.h"
#include "state/migrate.h"
#include "world/filter.h"
#include "world/report.h"

/* The first system that has an old name gets it. False if memory runs out. */
static bool index_old_names(const tkw_world *world)
{
    tw_schedule *schedule = world->schedule;
    tw_map_refill(&schedule->old_names, &(tw_map){0});
    TW_FOR_ROSTER (tw_system, system, schedule->systems)
        for (int old = 0; old < TKW_MAX_OLD_NAMES; old++) {
            const uint64_t hash = system->old_names[old];
            if (!hash || tw_map_find(&schedule->old_names, hash)) continue;
            if (!tw_map_reserve(&schedule->old_names, &world->allocator, 1)) return false;
            tw_map_put(&schedule->old_names, hash)->pointer = system;
        }
    return schedule->old_names_indexed = true;
}

tw_system *tw_system_known_as(const tkw_world *world, const char *name)
{
    tw_system *named = tw_system_named(world, name);
    if (named) return named;
    const uint64_t hash = tw_hash_name(name);
    if (world->schedule->old_names_indexed || index_old_names(world))
        return tw_map_get(&world->schedule->old_names, hash);
    TW_FOR_ROSTER (tw_system, system, world->schedule->systems)
        for (int old = 0; old < TKW_MAX_OLD_NAMES; old++)
            if (system->old_names[old] == hash) return system;
    return NULL;
}

static tkw_status make_named(tkw_world *world, const char **name, tw_store *store)
{
    static const char *const prefixes[TW_SYSTEM_PARTS] = {
        [TW_TIMING_PART] = "tkw.timing/",   [TW_STATE_PART] = "tkw.state/",
        [TW_MEMBERS_PART] = "tkw.members/", [TW_WHEEL_PART] = "tkw.deadlines/",
        [TW_CHARGES_PART] = "tkw.charges/", [TW_VIEW_PART] = "tkw.view/"};
    (void)store;
    for (int i = 0; i < TW_SYSTEM_PARTS; i++) {
        const char *owner = tw_after_prefix(*name, prefixes[i]);
        if (!owner) continue;
        const tw_system *system = tw_system_known_as(world, owner);
        const tw_part *part = system ? system->parts[i] : NULL;
        if (!part && (i == TW_STATE_PART || i == TW_WHEEL_PART)) return TKW_ERROR_NAME;
        *name = part ? part->name : NULL;
        return TKW_OK;
    }
    const char *owner = tw_after_prefix(*name, "tkw.Changed/");
    if (!owner && !tw_after_prefix(*name, "tkw.phase/")) return TKW_ERROR_NAME;
    const tw_system *system = owner ? tw_system_known_as(world, owner) : NULL;
    *name = system && system->mark ? system->mark->type->name : NULL;
    return TKW_OK;
}

/* Its members count only if all that it keeps for them is there too. */
static bool has_members(const tw_image *image, const tw_system *system)
{
    for (int i = TW_MEMBERS_PART; i < TW_SYSTEM_PARTS; i++)
        if (system->parts[i] && !tw_image_has(image, system->parts[i])) return false;
    return true;
}

static tkw_status check_members(tkw_world *world, tw_image *image, const tw_system *system)
{
    const tkw_allocator *allocator = &image->allocator;
    const tw_members *members = tw_image_state(image, system->parts[TW_MEMBERS_PART]);
    tw_wheel *wheel = tw_image_state(image, system->parts[TW_WHEEL_PART]);
    tw_charges *charges = tw_image_state(image, system->parts[TW_CHARGES_PART]);
    const tw_view_state *view = tw_image_state(image, system->parts[TW_VIEW_PART]);
    uint32_t armed = 0, ranked = 0;
    bool sound = true;
    TW_FOR_BITS (index, members->admitted.at, members->admitted.count) {
        if (!(sound &= tw_image_alive(image, tw_image_handle(image, index)))) break;
        if ((wheel && !tw_wheel_reserve(wheel, allocator, index, members->count)) ||
            (charges && !TW_EXTEND(allocator, charges->since, (size_t)index + 1)))
            return tw_fail_memory(world, "loading", NULL);
        armed += wheel && tw_wheel_find(wheel, index);
        sound &= !view || (index < view->ranks.count && view->ranks.at[index].joined);
    }
    for (uint32_t index = 0; view && index < view->ranks.count; index++)
        ranked += view->ranks.at[index].joined != 0;
    for (uint32_t word = 0; word < members->early.count; word++)
        sound &= !(members->early.at[word] &
                   ~(word < members->admitted.count ? members->admitted.at[word] : 0));
    return sound && (!wheel || armed == wheel->count) && (!view || ranked == members->count)
               ? TKW_OK
               : tw_fail_damaged(world, "the members of a system do not add up");
}

static tkw_status check(tkw_world *world, tw_image *image)
{
    tkw_status status = TKW_OK;
    TW_FOR_ROSTER (const tw_system, system, world->schedule->systems)
        if (!status && !system->local && system->watcher.members && has_members(image, system))
            status = check_members(world, image, system);
    return status;
}

static tkw_time clamp(tkw_time time, tkw_time least, tkw_time most)
{
    return TW_MIN(TW_MAX(time, least), most);
}

/* With no callback: those that the program would have run belong to another time. */
static void drop_mismatches(tkw_world *world, tw_system *system)
{
    tw_members *members = system->watcher.members;
    TW_FOR_BITS (index, members->admitted.at, members->admitted.count) {
        const tkw_entity entity = tw_handle(world, index);
        if (tw_watch_may_admit(world, &system->watcher, entity)) continue;
        tw_set_admitted(&system->watcher, index, false);
        tw_set_early(&system->watcher, index, false);
        members->count--;
        if (system->view.state) tw_view_dismiss(&system->view, entity);
        if (system->desc.delay) tw_delays_left(system, entity);
    }
}

static bool lacks_members(tkw_world *world, const tw_watcher *watcher)
{
    for (tkw_iter iter = tw_filter_iterate(world, watcher->filter); tkw_next(&iter);)
        if (!tw_is_admitted(watcher, iter.entity.index)) return true;
    return false;
}

static void fit_members(tkw_world *world, const tw_image *image, tw_system *system)
{
    tw_members *members = system->watcher.members;
    const bool kept = has_members(image, system);
    for (int i = TW_MEMBERS_PART; !kept && i < TW_SYSTEM_PARTS; i++)
        if (system->parts[i]) tw_part_reset(world, system->parts[i]);
    const tw_charges *charges = image->loaded ? system->delays.charges : NULL;
    const tkw_time longest = TW_MAX(*system->now, TW_MOST_UNCHARGED);
    for (uint32_t i = 0; charges && i < charges->since.count; i++)
        *tw_charged_since(system, i) = clamp(charges->since.at[i], -longest, *system->now);

    const bool reshaped = members->shape != system->shape;
    if (image->loaded || reshaped) drop_mismatches(world, system);
    tw_view_state *view = system->view.state;
    if (reshaped && view) tw_set_range(view->stale.at, 0, view->ranks.count);
    members->shape = system->shape;

    /* This is hashed, so another query that has the same members must leave it alone. */
    members->rescan |= reshaped && lacks_members(world, &system->watcher);
    world->has_pending |= tw_has_pending(members);
}

static void fit_timing(const tw_image *image, const tw_system *system)
{
    tw_timing *timing = system->timing;
    if (!tw_image_has(image, system->parts[TW_TIMING_PART]))
        *timing = (tw_timing){.disabled = timing->disabled};
    if (system->desc.interval && timing->next <= 0) tw_start_interval(system);
    timing->since = clamp(timing->since, 0, *system->now);
    timing->wake = TW_MAX(timing->wake, 0);
}

/* A phase's period or its clock may be another than it was. */
static void fit_phase(const tw_phase *phase)
{
    tw_fixed_state *fixed = phase->fixed;
    fixed->owed = clamp(fixed->owed, 0, phase->period - 1);
    fixed->now = clamp(fixed->now, 0, TW_MAX(phase->clock->state->now, TKW_NEVER / 2));
}

static void restored(tkw_world *world, const tw_image *image)
{
    world->announcers_unknown = true;
    TW_FOR_PHASES (phase, world)
        if (phase->fixed) fit_phase(phase);
    TW_FOR_ROSTER (tw_system, system, world->schedule->systems) {
        if (system->removed || system->local) continue;
        fit_timing(image, system);
        if (system->watcher.members) fit_members(world, image, system);
        if (system->mark && (!tw_image_has(image, system->parts[TW_TIMING_PART]) ||
                             system->mark->index >= image->types->all.count ||
                             image->types->all.at[system->mark->index].absent))
            tw_mark_all(world, system);
    }
}

/* The field that a view's has become, or NULL. */
static const tkw_field *key_in(const tkw_type *type, const tkw_field *old)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (tw_after_field_name(old->name, type, field, "")) return field;
    return NULL;
}

static tkw_status redefining(tkw_world *world, tw_store *store, const tkw_type *old)
{
    (void)old;
    TW_FOR_ROSTER (const tw_system, system, world->schedule->systems) {
        const tw_view *view = &system->view;
        if (view->store == store && view->field &&
            !tw_is_sortable(key_in(store->type, view->field)))
            return tw_fail(world, TKW_ERROR_TYPE,
                           "system \"%s\" is ordered by %s.%s, which is gone or no longer a key; "
                           "remove the system first",
                           system->name, store->type->name, view->field->name);
    }
    return TKW_OK;
}

static void redefined(tkw_world *world, tw_store *store, tw_store *gone, bool kept)
{
    (void)gone;
    TW_FOR_ROSTER (tw_system, system, world->schedule->systems) {
        if (system->parts[TW_STATE_PART]) system->ctx.state = system->parts[TW_STATE_PART]->state;
        if (!kept || system->view.store != store || !system->view.field) continue;
        system->view.field = key_in(store->type, system->view.field);
        system->watcher.members->shape = system->shape = tw_system_shape(system);
    }
}

const tw_module tw_schedule_module = {.create = tw_schedule_create,
                                      .release = tw_schedule_release,
                                      .trim = tw_schedule_trim,
                                      .make_named = make_named,
                                      .check = check,
                                      .restored = restored,
                                      .redefining = redefining,
                                      .redefined = redefined};
