#include "events/event.h"

#include "base/hash.h"
#include "events/mailbox.h"
#include "fields/describe.h"
#include "fields/own.h"
#include "time/timer.h"
#include "world/queue.h"
#include "world/queued_type.h"
#include "world/report.h"
#include "world/store.h"

/* In place of a delay. */
enum { AT_ONCE = -1, AT_BOUNDARY = -2 };

/* What tkw_send copies on the stack. */
enum { SMALL_EVENT = 64, SMALL_ALIGN = 16 };

static const char *call_for(int64_t when)
{
    if (when >= 0) return "tkw_post_after";
    return when == AT_ONCE ? "tkw_send" : "tkw_post";
}

static tkw_status fail_owning(tkw_world *world, const char *call, const tkw_type *type)
{
    return tw_fail(world, TKW_ERROR_TYPE,
                   "%s: %s owns memory, so it cannot be an event; use plain data", call,
                   tw_type_name(type));
}

tkw_status tw_need_channel(tkw_world *world, const char *call, const tkw_type *type,
                           tw_store **store)
{
    const tkw_status status = tw_need_store(world, call, type, store);
    if (status) return status;
    if ((*store)->owns) return fail_owning(world, call, type);
    (*store)->has_other_use = true;
    if (!(*store)->channel)
        (*store)->channel = tw_alloc_zeroed(&world->allocator, sizeof(tw_channel));
    return (*store)->channel ? TKW_OK : tw_fail_memory(world, call, type);
}

static bool reserve_inboxes(tkw_world *world, const tw_store *store)
{
    if (!store->channel) return true;
    TW_FOR_ROSTER (const tw_inbox, inbox, store->channel->inboxes)
        if (!tw_mailbox_reserve(world, inbox->part->state, store)) return false;
    return true;
}

/* The memory for a delivery, and an aligned copy of the value that no observer can change. */
static bool prepare_delivery(tkw_world *world, tw_store *store, const void *value, void **copy)
{
    *copy = NULL;
    if (!reserve_inboxes(world, store)) return false;
    if (!store->size) return true;
    *copy = tw_pool_take(&store->values, &world->allocator);
    return *copy && !tw_own_copy(&world->allocator, store->type, *copy, value);
}

/* What is local has heard the events of a replayed step before. */
static bool reaches_local_side(const tkw_world *world)
{
    return tw_on_local_side(world) || !tw_is_replaying(world);
}

TW_INLINE void hand_out(tkw_world *world, const tw_store *store, tkw_entity target,
                        const void *copy)
{
    const tw_channel *channel = store->channel;
    const bool has_target = !tw_is_none(target);
    const bool reaches[2] = {!tw_is_local_value(store, target), reaches_local_side(world)};
    if (channel && (!has_target || tw_is_alive(world, target))) {
        TW_FOR_ROSTER (const tw_inbox, inbox, channel->inboxes)
            if (reaches[inbox->part->local])
                tw_mailbox_put(inbox->part->state, store, target, copy);
        if (reaches[0]) TW_CALL_HOOK(world, event_delivered, world, store, target);
        for (uint32_t i = 0, end = channel->observers.count;
             i < end && (!has_target || tw_is_alive(world, target)); i++) {
            const tw_observer *observer = channel->observers.at[i];
            if (!observer || !reaches[observer->local]) continue;
            tw_enter_hook(world);
            tw_notify(observer, observer->desc.received, target, copy);
            tw_leave_hook(world);
        }
    }
}

static void deliver(tkw_world *world, tw_store *store, tkw_entity target, void *copy)
{
    hand_out(world, store, target, copy);
    tw_discard_copy(world, store, copy);
}

static tkw_status send_now(tkw_world *world, tw_store *store, tkw_entity target, const void *value)
{
    void *copy;
    if (!prepare_delivery(world, store, value, &copy))
        return tw_fail_memory(world, "tkw_send", store->type);
    deliver(world, store, target, copy);
    return TKW_OK;
}

bool tw_need_posted(tkw_world *world, bool local)
{
    tw_mailbox **posted = &world->events->posted[local];
    if (*posted) return true;
    tw_part *part = tw_shared_part_create(world, &tw_mailbox_part, NULL, local ? "local" : NULL);
    if (tw_part_on_side(world, part, local)) *posted = part->state;
    return part != NULL;
}

static tkw_status post(tkw_world *world, const tw_store *store, tkw_entity target,
                       const void *value)
{
    const bool local = tw_is_local_value(store, target);
    if (local && !reaches_local_side(world)) return TKW_OK;
    tw_mailbox *const *posted = &world->events->posted[local];
    if (!tw_need_posted(world, local) || !tw_mailbox_reserve(world, *posted, store))
        return tw_fail_memory(world, "tkw_post", store->type);
    tw_mailbox_put(*posted, store, target, value);
    *(local ? &world->has_local_pending : &world->has_pending) = true;
    ++*(local ? &world->locals.work : &world->other_work);
    return TKW_OK;
}

bool tw_deliver_posted(tkw_world *world, const tw_rounds *rounds)
{
    tw_mailbox *posted = world->events->posted[tw_on_local_side(world)];
    for (uint32_t left = posted ? posted->bytes.count - posted->next : 0; left;) {
        const tw_letter *letter = tw_mailbox_peek(posted);
        tw_store *store = tw_map_get(&world->names, letter->type);
        void *copy;
        if (!prepare_delivery(world, store, letter + 1, &copy)) {
            if (world->step_failure != TKW_ERROR_MEMORY)
                tw_fail_step(world, TKW_ERROR_MEMORY,
                             "tkw_step: out of memory, so posted events of %s are put off",
                             store->type->name);
            return false;
        }
        posted->next += tw_letter_size(store);
        left -= tw_letter_size(store);
        deliver(world, store, letter->target, copy);
        tw_round_check(world, rounds);
    }
    return true;
}

/* If there is no memory to deliver it now, it is posted, which keeps trying. */
static void timer_fired(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer;
    tw_store *store = ctx->user;
    void *copy;
    if (prepare_delivery(ctx->world, store, payload, &copy))
        deliver(ctx->world, store, owner, copy);
    else if (!post(ctx->world, store, owner, payload))
        tw_fail_step(ctx->world, TKW_ERROR_MEMORY,
                     "tkw_step: out of memory, so a delayed %s is put off to the next boundary",
                     store->type->name);
    else if (!ctx->world->step_failure)
        ctx->world->step_failure = TKW_ERROR_MEMORY;
}

tkw_status tw_need_delivery(tkw_world *world, tw_store *store)
{
    tw_channel *channel = store->channel;
    if (!channel->callback && !(channel->callback = tw_join_names(&world->allocator, "tkw.event",
                                                                  store->type->name, NULL)))
        return tw_fail_memory(world, "tkw_post_after", store->type);
    if (tw_timer_callback(world, tw_hash_name(channel->callback))) return TKW_OK;
    return tkw_timer_register(world, &(tkw_timer_callback){channel->callback, timer_fired, store,
                                                           store->size ? store->type : NULL});
}

static tkw_status post_after(tkw_world *world, tw_store *store, tkw_entity target,
                             const void *value, tkw_time delay)
{
    tkw_status status = tw_check_overflow(world, "tkw_post_after", tkw_now(world), delay);
    if (!status) status = tw_need_delivery(world, store);
    if (status) return status;
    const tkw_timer_desc timer = {.callback = store->channel->callback,
                                  .delay = delay,
                                  .owner = target,
                                  .payload = store->size ? value : NULL};
    return tkw_timer_start(world, &timer).index ? TKW_OK : TKW_ERROR_MEMORY;
}

static tkw_status check_event(tkw_world *world, const char *call, const tkw_type **type,
                              int64_t when)
{
    tw_store *store;
    tkw_status status = tw_find_store_to_queue(world, call, *type, &store);
    if (!status && !store) status = tw_check_new_type(world, type);
    if (status) return status;
    if (store ? store->owns : tw_type_owns(*type)) return fail_owning(world, call, *type);
    if (when >= 0 && ((*type)->size > TKW_MAX_PAYLOAD || (*type)->align > 16))
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: %s must be at most %d bytes, and aligned to at most 16; keep the rest "
                       "on an entity",
                       call, tw_type_name(*type), TKW_MAX_PAYLOAD);
    if (store) *type = store->type;
    return TKW_OK;
}

static tkw_status check_sides(tkw_world *world, const char *call, const tw_store *store,
                              tkw_entity target, const void *value, int64_t when)
{
    if (!tw_is_local_value(store, target))
        return tw_check_write(world, call, store->type, false)
                   ? TKW_ERROR_ACCESS
                   : tw_check_handles_in(world, call, store, value);
    return when < 0 ? TKW_OK
                    : tw_fail(world, TKW_ERROR_ACCESS,
                              "%s(%s): timers are shared, so a local event cannot wait for one; "
                              "use a local system with .delay",
                              call, store->type->name);
}

static tkw_status emit(tkw_world *world, tkw_entity target, const tkw_type *type, const void *value,
                       int64_t when)
{
    const char *call = call_for(when);
    tkw_status status = check_event(world, call, &type, when);
    if (status) return status;
    if (world->guards & TW_IN_STAGE)
        return tw_queue_call(world, call, emit, target, type, value, when);
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, call, type);
    if (!tw_is_none(target) && !tw_is_alive(world, target))
        return tw_fail_handle(world, call, type, target);
    tw_store *store;
    if ((status = tw_need_channel(world, call, type, &store))) return status;

    if ((status = check_sides(world, call, store, target, value, when))) return status;
    if (when == AT_ONCE) return send_now(world, store, target, value);
    if (tw_in_teardown(world, target, NULL)) return TKW_OK; /* it would be dropped */
    return when == AT_BOUNDARY ? post(world, store, target, value)
                               : post_after(world, store, target, value, when);
}

/* Whether it is a small, shared event for observers alone, which needs no memory. */
static bool is_plain_send(const tkw_world *world, const tw_store *store, tkw_entity target)
{
    return !world->guards && store->channel && !store->channel->inboxes.count &&
           store->size <= SMALL_EVENT && store->type->align <= SMALL_ALIGN &&
           !tw_is_local_value(store, target) && tw_is_alive(world, target);
}

tkw_status tkw_send_value(tkw_world *world, tkw_entity target, const tkw_type *type,
                          const void *value)
{
    tw_store *store = tw_known_store(world, type);
    if (!store || !value || !is_plain_send(world, store, target))
        return emit(world, target, type, value, AT_ONCE);
    _Alignas(SMALL_ALIGN) unsigned char copy[SMALL_EVENT];
    if (world->locals.records.count && tw_check_handles_in(world, "tkw_send", store, value))
        return TKW_ERROR_ACCESS;
    tw_copy(copy, value, store->size);
    hand_out(world, store, target, store->size ? copy : NULL);
    return TKW_OK;
}

bool tkw_event_is_heard(tkw_world *world, const tkw_type *type)
{
    tw_store *store;
    if (tw_find_store(world, "tkw_event_is_heard", type, &store)) return false;
    const tw_channel *channel = store ? store->channel : NULL;
    if (channel && (channel->observers.count || channel->inboxes.count)) return true;
    TW_FOR_MODULES (module, world, awaits_events)
        if (module->awaits_events(world)) return true;
    return false;
}

tkw_status tkw_post_value(tkw_world *world, tkw_entity target, const tkw_type *type,
                          const void *value)
{
    return emit(world, target, type, value, AT_BOUNDARY);
}

tkw_status tkw_post_value_after(tkw_world *world, tkw_time delay, tkw_entity target,
                                const tkw_type *type, const void *value)
{
    if (delay < 0 || delay == TKW_NEVER)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "tkw_post_after(%s): the delay is negative or endless; use zero or more",
                       tw_type_name(type));
    return emit(world, target, type, value, delay);
}

static tw_mailbox *inbox_of(const tkw_world *world, const tw_store *store, tkw_system system)
{
    const tw_inbox *inbox = tw_map_get(&world->events->inboxes, system.id);
    while (inbox && inbox->store != store)
        inbox = inbox->next;
    return inbox ? inbox->part->state : NULL;
}

bool tkw_receive_value(tkw_ctx *ctx, const tkw_type *type, void *value, tkw_entity *target)
{
    tkw_world *world = ctx->world;
    tw_store *store;
    if (tkw_refuse_in_batch(world, "tkw_receive") ||
        tw_find_store(world, "tkw_receive", type, &store))
        return false;
    tw_mailbox *inbox = inbox_of(world, store, ctx->system);
    const bool was_removed = ctx->system.id && !tw_map_get(&world->schedule->ids, ctx->system.id);
    if (!inbox && !was_removed)
        tw_fail(world, TKW_ERROR_ACCESS,
                "tkw_receive(%s): this is not a system that keeps such events; add the type to its "
                ".events",
                tw_type_name(type));
    const tw_letter *letter = inbox ? tw_mailbox_peek(inbox) : NULL;
    if (!letter) return false;
    if (value && store->size) memcpy(value, letter + 1, store->size);
    if (target) *target = letter->target;
    inbox->next += tw_letter_size(store);
    return true;
}

/* NULL if memory runs out. */
static tw_part *create_inbox_part(tkw_world *world, const tw_system *system, const tw_store *store)
{
    char *prefix =
        tw_join_names(&world->allocator, tw_mailbox_part.desc.name, store->type->name, NULL);
    tw_part *part =
        prefix ? tw_shared_part_create(world, &tw_mailbox_part, prefix, system->name) : NULL;
    tw_string_free(&world->allocator, prefix);
    return tw_part_on_side(world, part, system->local);
}

static bool open_inbox(tkw_world *world, const tw_system *system, const tw_store *store)
{
    const tkw_allocator *allocator = &world->allocator;
    if (!tw_roster_reserve(&store->channel->inboxes.roster, allocator, 1) ||
        !tw_map_reserve(&world->events->inboxes, allocator, 1))
        return false;
    tw_inbox *inbox = tw_alloc(allocator, sizeof *inbox);
    tw_part *part = inbox ? create_inbox_part(world, system, store) : NULL;
    if (!part) return tw_free(allocator, inbox, sizeof *inbox), false;
    tw_slot *first = tw_map_put(&world->events->inboxes, system->ctx.system.id);
    *inbox = (tw_inbox){store, part, first->pointer};
    first->pointer = inbox;
    tw_roster_add(&store->channel->inboxes.roster, inbox);
    return true;
}

tkw_status tw_open_inboxes(tkw_world *world, tw_system *system)
{
    static const char call[] = "tkw_system_add";
    for (int i = 0; i < tw_types_length(&system->desc.events); i++) {
        tw_store *store;
        const tkw_status status =
            tw_need_channel(world, call, system->desc.events.items[i], &store);
        if (status) return status;
        if (!inbox_of(world, store, system->ctx.system) && !open_inbox(world, system, store))
            return tw_fail_memory(world, call, NULL);
    }
    return TKW_OK;
}

void tw_close_inboxes(tkw_world *world, const tw_system *system)
{
    tw_map *inboxes = &world->events->inboxes;
    for (tw_inbox *inbox = tw_map_get(inboxes, system->ctx.system.id), *next; inbox; inbox = next) {
        next = inbox->next;
        tw_roster_remove(&inbox->store->channel->inboxes.roster, inbox);
        tw_part_free(world, inbox->part);
        tw_free(&world->allocator, inbox, sizeof *inbox);
    }
    tw_map_erase(inboxes, system->ctx.system.id);
}

void tw_channels_release(tkw_world *world)
{
    tw_map_release(&world->events->inboxes, &world->allocator);
    for (uint32_t i = 0; i < world->stores.count; i++) {
        tw_channel *channel = world->stores.at[i]->channel;
        if (!channel) continue;
        tw_roster_release(&channel->observers.roster, &world->allocator);
        tw_roster_release(&channel->inboxes.roster, &world->allocator);
        tw_string_free(&world->allocator, channel->callback);
        tw_free(&world->allocator, channel, sizeof *channel);
    }
}
