/* Hooking this folder's features into a world. */
#include "wiring/cascade.h"
#include "wiring/event.h"
#include "wiring/fields.h"
#include "wiring/prefab.h"
#include "wiring/service.h"
#include "world/store.h"

static tkw_status system_added(tkw_world *world, tw_system *system)
{
    const tw_part *state = system->parts[TW_STATE_PART];
    tw_store *store = state ? tw_known_store(world, state->type) : NULL;
    tkw_status status = store ? tw_inject_state(world, system, store) : TKW_OK;
    if (!status && store) status = tw_offer_state(world, system, store);
    return status ? status : tw_open_inboxes(world, system);
}

static void system_removed(tkw_world *world, const tw_system *system)
{
    tw_withdraw_state(world, system);
    tw_close_inboxes(world, system);
}

static void step_begins(tkw_world *world)
{
    if (world->wiring->removed_services) tw_services_sweep(world, false);
    if (world->wiring->removed_observers) tw_observers_sweep(world, false);
}

static const tw_extension extension = {
    .wire_store = tw_wire_fields,
    .order_supplies = tw_order_supplies,
    .dying = tw_destroy_dependents,
    .system_added = system_added,
    .system_removed = system_removed,
    .step_begins = step_begins,
    .boundary = tw_deliver_posted,
};

bool tw_wiring_create(tkw_world *world)
{
    world->extension = &extension;
    world->wiring = tw_alloc_zeroed(&world->allocator, sizeof *world->wiring);
    return world->wiring != NULL;
}

void tw_wiring_release(tkw_world *world)
{
    if (!world->wiring) return;
    tw_observers_sweep(world, true);
    tw_channels_release(world);
    tw_services_sweep(world, true);
    tw_prefabs_release(world);
    tw_relations_release(world);
    tw_free(&world->allocator, world->wiring, sizeof *world->wiring);
}
