#include "world/hook.h"

static void lift_guard(tkw_world *world, uint32_t guard)
{
    if (world->guards & guard) world->runaway_logged = false;
    world->guards &= ~guard;
}

void tw_round_done(tkw_world *world, tw_rounds *rounds)
{
    if (++rounds->count == TW_FREE_ROUNDS)
        rounds->spawn_limit =
            tw_things_made(world) + (uint64_t)world->alive * TW_SPAWNS_PER_ENTITY + TW_SPARE_SPAWNS;
    if (rounds->count >= TW_MAX_ROUNDS) world->guards |= TW_TOO_LONG;
}

void tw_rounds_end(tkw_world *world)
{
    lift_guard(world, TW_TOO_LONG);
}

/* Once a chain is too deep, it is refused all the way back up: one that branches would otherwise
 * climb to the limit again from every level. */
void tw_enter_hook(tkw_world *world)
{
    world->callbacks++;
    if (++world->hook_depth >= TW_MAX_HOOK_DEPTH) world->guards |= TW_TOO_DEEP;
}

void tw_leave_hook(tkw_world *world)
{
    world->callbacks--;
    if (!--world->hook_depth) lift_guard(world, TW_TOO_DEEP);
}

void tw_run_hook(tkw_world *world, const tw_store *store, tkw_hook *hook, tkw_entity entity,
                 void *value)
{
    tkw_ctx ctx = {.world = world, .user = world->user};
    const tw_store *outer = world->hooked;
    world->hooked = store;
    tw_enter_hook(world);
    hook(&ctx, entity, value);
    tw_leave_hook(world);
    world->hooked = outer;
}

void tw_begin_teardown(tkw_world *world, tw_teardown *frame, tkw_entity entity,
                       const tw_store *store)
{
    *frame = (tw_teardown){world->teardown, entity, store};
    world->teardown = frame;
    world->guards |= TW_IN_TEARDOWN;
}

void tw_end_teardown(tkw_world *world, const tw_teardown *frame)
{
    world->teardown = frame->outer;
    if (!world->teardown) world->guards &= ~(uint32_t)TW_IN_TEARDOWN;
}

bool tw_in_teardown(const tkw_world *world, tkw_entity entity, const tw_store *store)
{
    for (const tw_teardown *frame = world->teardown; frame; frame = frame->outer)
        if (frame->store == store && tw_same(frame->entity, entity)) return true;
    return false;
}
