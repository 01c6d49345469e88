/* How events and observers take part in the rest. */
#include "events/event.h"
#include "events/mailbox.h"
#include "state/migrate.h"
#include "world/report.h"

/* Either name may have slashes of its own, so each slash is tried as the one between them. */
static const tw_part *find_inbox(const tkw_world *world, const char *type_and_system)
{
    for (const char *slash = strchr(type_and_system, '/'); slash; slash = strchr(slash + 1, '/')) {
        const tw_system *system = tw_system_known_as(world, slash + 1);
        const tw_inbox *inbox =
            system ? tw_map_get(&world->events->inboxes, system->ctx.system.id) : NULL;
        for (; inbox; inbox = inbox->next)
            if (tw_after_type_name(type_and_system, inbox->store->type, "/") == slash)
                return inbox->part;
    }
    return NULL;
}

static tkw_status make_named(tkw_world *world, const char **name, tw_store *store)
{
    if (strcmp(*name, tw_mailbox_part.desc.name) == 0)
        return tw_need_posted(world, false) ? TKW_OK : tw_fail_memory(world, "events", NULL);
    const char *rest = tw_after_prefix(*name, "tkw.events/");
    const tw_part *inbox = rest ? find_inbox(world, rest) : NULL;
    if (inbox) return *name = inbox->name, TKW_OK;

    rest = tw_after_prefix(*name, "tkw.event/");
    if (!rest || !(store = tw_store_known_as(world, rest))) return TKW_ERROR_NAME;
    tkw_status status = tw_need_channel(world, "a delayed event", store->type, &store);
    if (!status) status = tw_need_delivery(world, store);
    if (!status) *name = store->channel->callback;
    return status;
}

static tkw_status check(tkw_world *world, tw_image *image)
{
    for (uint32_t i = 0; i < world->stores.count; i++) {
        const tw_store *store = world->stores.at[i];
        if (!store->channel) continue;
        TW_FOR_ROSTER (const tw_inbox, inbox, store->channel->inboxes) {
            const tw_mailbox none = {0}, *mailbox = tw_image_state(image, inbox->part);
            TW_FOR_LETTERS (letter, mailbox ? mailbox : &none)
                if (letter->type != store->name_hash)
                    return tw_fail_damaged(world, "an inbox holds an event of another type");
        }
    }
    return TKW_OK;
}

static void restored(tkw_world *world, const tw_image *image)
{
    (void)image;
    world->has_pending |= world->events->posted[0] && tw_mailbox_peek(world->events->posted[0]);
}

static tkw_status redefining(tkw_world *world, tw_store *store, const tkw_type *old)
{
    (void)old;
    if (!store->channel || !store->owns) return TKW_OK;
    return tw_fail(world, TKW_ERROR_TYPE, "%s is an event, so it cannot own memory; use plain data",
                   store->type->name);
}

static bool create(tkw_world *world)
{
    return (world->events = tw_alloc_zeroed(&world->allocator, sizeof *world->events)) != NULL;
}

static void release(tkw_world *world)
{
    if (!world->events) return;
    tw_observers_release(world);
    tw_channels_release(world);
    tw_free(&world->allocator, world->events, sizeof *world->events);
}

static void trim(tkw_world *world, const tkw_allocator *allocator)
{
    for (int local = 0; local < 2; local++)
        if (world->events->posted[local]) tw_mailbox_trim(world->events->posted[local], allocator);
    for (uint32_t i = 0; i < world->stores.count; i++) {
        const tw_channel *channel = world->stores.at[i]->channel;
        if (!channel) continue;
        TW_FOR_ROSTER (const tw_inbox, inbox, channel->inboxes)
            tw_mailbox_trim(inbox->part->state, allocator);
    }
}

const tw_module tw_event_module = {.create = create,
                                   .release = release,
                                   .trim = trim,
                                   .system_added = tw_open_inboxes,
                                   .system_removed = tw_close_inboxes,
                                   .sweep = tw_observers_sweep,
                                   .boundary = tw_deliver_posted,
                                   .make_named = make_named,
                                   .check = check,
                                   .restored = restored,
                                   .redefining = redefining};
