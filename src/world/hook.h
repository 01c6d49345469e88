/* Running user code in the middle of a change, and keeping track of what is on its way out. */
#ifndef TW_WORLD_HOOK_H
#define TW_WORLD_HOOK_H

#include "world/world.h"

/* Callbacks that feed each other are cut off after this many rounds, or once the later rounds have
 * done this much more than the first. */
enum { TW_MAX_ROUNDS = 1000, TW_ROUND_GROWTH = 16, TW_ROUND_ALLOWANCE = 1 << 20 };

typedef struct tw_rounds {
    uint32_t count;
    uint64_t work, allowed;
} tw_rounds;

/* After each round, with its work added to rounds->work. */
void tw_round_done(tkw_world *world, tw_rounds *rounds);
void tw_rounds_end(tkw_world *world);

void tw_enter_hook(tkw_world *world);
void tw_leave_hook(tkw_world *world);
void tw_run_hook(tkw_world *world, tkw_hook *hook, tkw_entity entity, void *value);

/* `store` is NULL for the whole entity. */
void tw_begin_teardown(tkw_world *world, tw_teardown *frame, tkw_entity entity,
                       const tw_store *store);
void tw_end_teardown(tkw_world *world, const tw_teardown *frame);
bool tw_in_teardown(const tkw_world *world, tkw_entity entity, const tw_store *store);

#endif
