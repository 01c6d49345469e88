/* A plugin that works on the host's world through its own copy of the library. */
#include "plugin.h"

typedef struct {
    int32_t value;
} Seed, Made;
TKW_COMPONENT(Seed, TKW_FIELDS(Seed, value));
TKW_COMPONENT(Made, TKW_FIELDS(Made, value));

static void breed(tkw_batch *batch)
{
    for (int i = 0; i < batch->count; i++) {
        const tkw_entity parent = tkw_batch_entity(batch, i), child = tkw_spawn(batch->world);
        const Seed *seed = tkw_peek(batch->world, parent, Seed);
        tkw_set(batch->world, child, Made, {seed ? seed->value + 10 : -1});
        tkw_attach(batch->world, child, parent);
    }
}

void add_breeder(tkw_world *world)
{
    tkw_system_add(world, &(tkw_system_desc){.name = "breed",
                                             .reads = TKW_TYPES(Seed),
                                             .looks_up = TKW_TYPES(Seed),
                                             .batch = breed});
}

void start_owned_timer(tkw_world *world, tkw_entity owner)
{
    tkw_timer_start(world,
                    &(tkw_timer_desc){.callback = "ring", .delay = TKW_SECOND, .owner = owner});
}

void destroy_by_action(tkw_world *world, tkw_entity entity)
{
    tkw_act(world, entity, TKW_SERIAL(TKW_WAIT(TKW_MILLISECOND), TKW_DESTROY()));
}

tkw_status step_once(tkw_world *world)
{
    return tkw_step(world, TKW_MILLISECOND);
}
