/* A delayed system and steps in whole milliseconds, for the tests of time. */
#ifndef SUPPORT_TIMELINE_H
#define SUPPORT_TIMELINE_H

#include "support/trace.h"

int in_ms(tkw_time time);

/* Steps by `step` until the real clock reaches `end`. Both are milliseconds. */
void step_to(int end, int step);

/* A named entity with a Lifetime. */
tkw_entity spawn_lasting(char letter, int milliseconds);

/* `delay` and `expired`. The second notes "A@100", on the system's clock, and does not repeat. */
tkw_time lifetime_of(tkw_ctx *ctx, tkw_entity entity);
tkw_time note_expiry(tkw_ctx *ctx, tkw_entity entity);

/* A system over Lifetime. */
#define add_delayed(...) \
    add_system(.query.all = TKW_TYPES(Lifetime), .delay = lifetime_of, __VA_ARGS__)

/* Notes "120/90": the time and the delta. */
void note_time(tkw_ctx *ctx);

/* A condition: seen.flag. */
bool flag_is_set(tkw_ctx *ctx);

#define add_phase(...) assert_ok(tkw_phase_add(world, &(tkw_phase_desc){__VA_ARGS__}))
#define add_callback(...) assert_ok(tkw_timer_register(world, &(tkw_timer_callback){__VA_ARGS__}))
#define start_timer(...) tkw_timer_start(world, &(tkw_timer_desc){__VA_ARGS__})
#define assert_not_added(...) \
    assert_int_equal(tkw_system_add(world, &(tkw_system_desc){__VA_ARGS__}).id, 0)

#endif
