/* Running user code in the middle of a change, and keeping track of what is on its way out. */
#ifndef TW_WORLD_HOOK_H
#define TW_WORLD_HOOK_H

#include "world/world.h"

/* Callbacks that make work for each other run in rounds. The first rounds are free. After them, a
 * chain is cut off once it has spawned out of all proportion, or has gone on for too many. */
enum {
    TW_FREE_ROUNDS = 2,
    TW_MAX_ROUNDS = 1000,
    TW_SPAWNS_PER_ENTITY = 16,
    TW_SPAWNS_PER_SYSTEM = 1024, /* what adding one counts as */
    TW_SPARE_SPAWNS = 1 << 20
};

typedef struct tw_rounds {
    uint32_t count;
    uint64_t spawn_limit, local_limit; /* zero during the free rounds */
} tw_rounds;

static inline uint64_t tw_things_made(const tkw_world *world)
{
    return world->spawns + world->other_work;
}

/* After each callback, after each round, and after the last. */
static inline void tw_round_check(tkw_world *world, const tw_rounds *rounds)
{
    if (!rounds->spawn_limit) return;
    if (tw_things_made(world) > rounds->spawn_limit) world->guards |= TW_TOO_LONG;
    if (TW_LIKELY(world->locals.work <= rounds->local_limit)) return;
    world->locals.cut_off = true;
    if (world->guards & TW_IN_LOCAL) world->guards |= TW_TOO_LONG;
}

/* How much more a chain that begins now may make. */
static inline uint64_t tw_spawn_limit(const tkw_world *world)
{
    return tw_things_made(world) + (uint64_t)world->alive * TW_SPAWNS_PER_ENTITY + TW_SPARE_SPAWNS;
}

/* Ends a chain's free rounds. */
static inline void tw_limit_rounds(const tkw_world *world, tw_rounds *rounds)
{
    const uint64_t entities = (uint64_t)world->alive + world->locals.alive;
    rounds->spawn_limit = tw_spawn_limit(world);
    rounds->local_limit = world->locals.work + entities * TW_SPAWNS_PER_ENTITY + TW_SPARE_SPAWNS;
}

void tw_round_done(tkw_world *world, tw_rounds *rounds);
void tw_rounds_end(tkw_world *world);

/* Around callbacks that may only look. The first returns what the second needs. */
uint32_t tw_freeze(tkw_world *world);
void tw_thaw(tkw_world *world, uint32_t was_frozen);

void tw_enter_hook(tkw_world *world);
void tw_leave_hook(tkw_world *world);

/* Values that arrive from another world are all in place before their `init` hooks run. Meanwhile
 * the world's .owed_inits has this key for each whose turn is still to come. One that a hook takes
 * away or replaces before then gets neither `init` nor `dispose`. */
static inline uint64_t tw_init_key(const tw_store *store, tkw_entity entity)
{
    return (uint64_t)store->index << 32 | entity.index;
}

/* `hook` is one of the store's. */
void tw_run_hook(tkw_world *world, const tw_store *store, tkw_hook *hook, tkw_entity entity,
                 void *value);

/* `store` is NULL for the whole entity. */
void tw_begin_teardown(tkw_world *world, tw_teardown *frame, tkw_entity entity,
                       const tw_store *store);
void tw_end_teardown(tkw_world *world, const tw_teardown *frame);
/* The frame, or NULL. */
tw_teardown *tw_in_teardown(const tkw_world *world, tkw_entity entity, const tw_store *store);

#endif
