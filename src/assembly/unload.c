/* Taking a plugin's code out of a world, so that the plugin can be unloaded. */
#include "action/actions.h"
#include "assembly/supervisor.h"
#include "effects/effect.h"
#include "events/event.h"
#include "persist/persist.h"
#include "schedule/system.h"
#include "schedule/workers.h"
#include "services/service.h"
#include "time/timer.h"
#include "world/report.h"
#include "world/store.h"

static const char unload_call[] = "tkw_unload";

typedef struct plugin {
    bool (*owns)(const void *address, void *user);
    void *user;
} plugin;

static bool owns_any(const plugin *going, const uintptr_t *addresses, size_t count)
{
    for (size_t i = 0; i < count; i++) /* NOLINTNEXTLINE: some of them were functions */
        if (addresses[i] && going->owns((const void *)addresses[i], going->user)) return true;
    return false;
}

/* Whether any of the named members of *holder points into the plugin. */
#define MEMBER(holder, member) (uintptr_t)(holder)->member,
#define POINTS_INTO(going, holder, ...)                                          \
    owns_any(going, (const uintptr_t[]){TKW_EACH_(MEMBER, holder, __VA_ARGS__)}, \
             TW_LENGTH(((const uintptr_t[]){TKW_EACH_(MEMBER, holder, __VA_ARGS__)})))

static bool holds_part(const plugin *going, const tw_part *part)
{
    return part && POINTS_INTO(going, &part->desc, copy, write, read, hash, drop);
}

static bool frees_values(const plugin *going, const tkw_type *type)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (field->type && frees_values(going, field->type)) return true;
    return POINTS_INTO(going, type, copy, drop);
}

/* Not every trace of a second copy can be found, but these are the ones that it soon leaves. */
static bool has_own_library(const tkw_world *world, const plugin *going)
{
    for (uint32_t i = 0; i < world->stores.count; i++) {
        const tw_store *store = world->stores.at[i];
        if (POINTS_INTO(going, store, keeper) ||
            (store->hidden && POINTS_INTO(going, store->type, init, dispose)))
            return true;
    }
    for (uint32_t i = 0; i < tw_part_count(world->state); i++) {
        const tw_part *part = tw_part_at(world->state, i);
        if (part && (POINTS_INTO(going, part, sharing) ||
                     (tw_after_prefix(part->name, "tkw.") && holds_part(going, part))))
            return true;
    }
    return false;
}

/* Refuses what the world cannot do without. */
static tkw_status check_plugin(tkw_world *world, const plugin *going)
{
    if (POINTS_INTO(going, world, log, allocator.alloc, allocator.free) ||
        POINTS_INTO(going, &world->schedule->workers->jobs, start, wait))
        return tw_fail(world, TKW_ERROR_BUSY,
                       "%s: the world's .log, .allocator or .jobs is the plugin's; free the world "
                       "first",
                       unload_call);
    if (has_own_library(world, going))
        return tw_fail(world, TKW_ERROR_BUSY,
                       "%s: the plugin has its own copy of Tickwork, whose code the world is "
                       "using; link it with the host's, or free the world first",
                       unload_call);
    for (uint32_t i = 0; i < world->stores.count; i++)
        if (frees_values(going, world->stores.at[i]->type))
            return tw_fail(world, TKW_ERROR_BUSY,
                           "%s: the values of %s need the plugin's .copy and .drop; use growable "
                           "fields, or free the world first",
                           unload_call, world->stores.at[i]->type->name);
    return TKW_OK;
}

/* A snapshot has copies of parts, which only their own callbacks can free. */
static tkw_status check_snapshots(tkw_world *world, const plugin *going)
{
    const tw_image *head = world->persist->head;
    for (uint32_t i = 0; head && head->archive->newest && i < tw_part_count(world->state); i++)
        if (holds_part(going, tw_part_at(world->state, i)))
            return tw_fail(world, TKW_ERROR_BUSY,
                           "%s: a snapshot may hold the plugin's part \"%s\"; free it first",
                           unload_call, tw_part_at(world->state, i)->name);
    return TKW_OK;
}

static bool holds_system(const tkw_world *world, const plugin *going, const tw_system *system)
{
    if (strcmp(system->name, TW_FRAME_RATE_SYSTEM) == 0 && POINTS_INTO(going, world->loop, report))
        return true;
    return POINTS_INTO(going, &system->desc, user, update, each, batch, delay, expired, inserted,
                       removed, init, dispose, reduce, condition, begin, end, charge, compare);
}

/* From the last to the first, as when a world is freed. Returns whether there were any. */
static bool remove_systems(tkw_world *world, const plugin *going)
{
    const tw_schedule *schedule = world->schedule;
    bool found = false;
    for (uint32_t i = schedule->systems.count; i-- > 0;) {
        const tw_system *system = i < schedule->systems.count ? schedule->systems.at[i] : NULL;
        if (!system || system->removed || !holds_system(world, going, system)) continue;
        tkw_system_remove(world, system->ctx.system);
        found = true;
    }
    return found;
}

/* What is removed from a roster or a map may move the rest, so each pass is made again. */
static bool remove_observers(tkw_world *world, const plugin *going)
{
    const tw_events *events = world->events;
    bool found = false;
    for (uint32_t i = events->observers.count; i-- > 0;) {
        const tw_observer *observer = i < events->observers.count ? events->observers.at[i] : NULL;
        if (!observer || !observer->id ||
            !POINTS_INTO(going, &observer->desc, user, added, changed, removed, received, restored))
            continue;
        tkw_observer_remove(world, (tkw_observer){observer->id});
        found = true;
    }
    return found;
}

static bool remove_listeners(tkw_world *world, const plugin *going)
{
    const tw_map *listeners = world->effects ? &world->effects->listeners : NULL;
    bool found = false;
    for (uint32_t at = 0; listeners && listeners->slots && at <= listeners->mask; at++) {
        const tw_effect_listener *listener = listeners->slots[at].pointer;
        if (!listeners->slots[at].key ||
            !POINTS_INTO(going, &listener->desc, user, heard, cancelled, confirmed, key))
            continue;
        tkw_effect_listener_remove(world, (tkw_effect_listener){listener->id});
        found = true;
    }
    return found;
}

static bool remove_parts(tkw_world *world, const plugin *going)
{
    bool found = false;
    for (uint32_t i = tw_part_count(world->state); i-- > 0;) {
        tw_part *part = i < tw_part_count(world->state) ? tw_part_at(world->state, i) : NULL;
        if (!holds_part(going, part)) continue;
        tw_part_free(world, part);
        found = true;
    }
    return found;
}

static bool holds_resource(const tkw_service_desc *desc, const void *going)
{
    return POINTS_INTO(going, desc, resource, release);
}

static void remove_waiting_calls(tw_loop *loop, const plugin *going)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < loop->waiting_calls.count; i++)
        if (!POINTS_INTO(going, &loop->waiting_calls.at[i], call, user))
            loop->waiting_calls.at[kept++] = loop->waiting_calls.at[i];
    loop->waiting_calls.count = kept;
}

/* Timers and actions are simulation state, and name their callbacks. So the names stay, with these
 * behind them. */
static void fire_nothing(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
}

static tkw_time end_at_once(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)ctx, (void)action, (void)entity;
    return TKW_DONE;
}

static bool wait_no_longer(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)ctx, (void)action, (void)entity;
    return true;
}

static void hear_nothing(tkw_ctx *ctx, tkw_action action, tkw_entity entity, tkw_signal signal)
{
    (void)ctx, (void)action, (void)entity, (void)signal;
}

static void empty_named_callbacks(const tkw_world *world, const plugin *going)
{
    tkw_timer_callback *callback;
    for (uint32_t i = 0; (callback = tw_timer_callback_at(world, i)); i++) {
        if (!POINTS_INTO(going, callback, user, fire)) continue;
        callback->fire = fire_nothing;
        callback->user = NULL;
    }
    for (uint32_t i = 0; world->actions && i < world->actions->types.count; i++) {
        tkw_action_type *type = world->actions->types.at[i];
        if (POINTS_INTO(going, type, user, start, update, finish, condition, signal))
            *type = (tkw_action_type){.name = type->name,
                                      .state = type->state,
                                      .update = end_at_once,
                                      .condition = wait_no_longer,
                                      .signal = hear_nothing};
    }
}

/* The type is the world's own copy, and snapshots share it. */
static void remove_hooks(tkw_type *type, const plugin *going)
{
    if (POINTS_INTO(going, type, init)) type->init = NULL;
    if (POINTS_INTO(going, type, dispose)) type->dispose = NULL;
    if (POINTS_INTO(going, type, migrate)) type->migrate = NULL;
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (field->type) remove_hooks((tkw_type *)(uintptr_t)field->type, going); /* NOLINT */
}

/* Their callbacks are the last of the plugin's code that can change the world, and so add more. */
static tkw_status end_systems(tkw_world *world, const plugin *going)
{
    enum { MOST_PASSES = 100 };
    tw_finish_removals(world);
    if (POINTS_INTO(going, &world->loop->supervisor, user, attend, stepped, reloading, dismissed))
        tw_dismiss_supervisor(world);
    for (int pass = 0; pass < MOST_PASSES; pass++)
        if (!remove_systems(world, going)) return check_plugin(world, going);
    return tw_fail(world, TKW_ERROR_LIMIT,
                   "%s: the plugin's systems keep adding others as they are removed", unload_call);
}

/* A failure here is what tkw_reload returns. */
static void take_out(tkw_world *world, void *user)
{
    const plugin *going = user;
    if (check_snapshots(world, going) || end_systems(world, going)) return;
    while (remove_observers(world, going) || remove_listeners(world, going) ||
           remove_parts(world, going))
        continue;
    tw_remove_resources(world, holds_resource, going);
    remove_waiting_calls(world->loop, going);
    empty_named_callbacks(world, going);
    for (uint32_t i = 0; i < world->state->retired.count; i++)
        remove_hooks(world->state->retired.at[i]->type, going);
    for (uint32_t i = 0; i < world->stores.count; i++) {
        remove_hooks(world->stores.at[i]->type, going);
        tw_store_update_reactive(world, world->stores.at[i]);
    }
    TW_CALL_HOOK(world, sweep, world);
    tw_forget_addresses(world);
}

tkw_status tkw_unload(tkw_world *world, bool (*owns)(const void *address, void *user), void *user)
{
    plugin going = {owns, user};
    tkw_status status = tw_refuse_in_step(world, unload_call);
    if (status) return status;
    if (!owns) return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: it needs a function", unload_call);
    status = check_plugin(world, &going);
    return status ? status : tkw_reload(world, take_out, &going);
}
