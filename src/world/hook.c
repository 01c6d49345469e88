#include "world/hook.h"

#include "world/side.h"

static void lift_guard(tkw_world *world, uint32_t guard)
{
    if (world->guards & guard) world->runaway_logged = false;
    world->guards &= ~guard;
}

void tw_round_done(tkw_world *world, tw_rounds *rounds)
{
    if (++rounds->count == TW_FREE_ROUNDS) tw_limit_rounds(world, rounds);
    if (rounds->count >= TW_MAX_ROUNDS) world->guards |= TW_TOO_LONG;
}

void tw_rounds_end(tkw_world *world)
{
    if (world->locals.cut_off) world->locals.cut_off = world->runaway_logged = false;
    lift_guard(world, TW_TOO_LONG);
}

uint32_t tw_freeze(tkw_world *world)
{
    const uint32_t was_frozen = world->guards & TW_FROZEN;
    world->guards |= TW_FROZEN;
    world->callbacks++;
    return was_frozen;
}

void tw_thaw(tkw_world *world, uint32_t was_frozen)
{
    world->callbacks--;
    world->guards = (world->guards & ~(uint32_t)TW_FROZEN) | was_frozen;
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
    if (TW_UNLIKELY(world->owed_inits) &&
        tw_map_find(world->owed_inits, tw_init_key(store, entity))) {
        tw_map_erase(world->owed_inits, tw_init_key(store, entity));
        if (hook != store->type->init) return;
    }
    tkw_ctx ctx = {.world = world, .user = world->user};
    if (TW_UNLIKELY(store->pairs)) ctx.target = world->told_pair.target;
    const tw_store *outer = world->hooked;
    world->hooked = store;
    const bool local = tw_is_local_value(store, entity);
    tw_enter_hook(world);
    tw_enter_side(world, local);
    hook(&ctx, entity, value);
    tw_leave_side(world, local);
    tw_leave_hook(world);
    world->hooked = outer;
}

void tw_begin_teardown(tkw_world *world, tw_teardown *frame, tkw_entity entity,
                       const tw_store *store)
{
    *frame = (tw_teardown){.outer = world->teardown, .entity = entity, .store = store};
    world->teardown = frame;
    world->guards |= TW_IN_TEARDOWN;
}

void tw_end_teardown(tkw_world *world, const tw_teardown *frame)
{
    world->teardown = frame->outer;
    if (!world->teardown) world->guards &= ~(uint32_t)TW_IN_TEARDOWN;
}

tw_teardown *tw_in_teardown(const tkw_world *world, tkw_entity entity, const tw_store *store)
{
    for (tw_teardown *frame = world->teardown; frame; frame = frame->outer)
        if (frame->store == store && tw_same(frame->entity, entity)) return frame;
    return NULL;
}
