#include "support/timeline.h"

int in_ms(tkw_time time)
{
    return (int)(time / TKW_MILLISECOND);
}

void step_to(int end, int step)
{
    while (tkw_clock_now(world, TKW_CLOCK_REAL) < MS(end))
        assert_ok(tkw_step(world, MS(step)));
}

tkw_entity spawn_lasting(char letter, int milliseconds)
{
    const tkw_entity entity = named(letter, tkw_spawn(world));
    assert_ok(tkw_set(world, entity, Lifetime, {MS(milliseconds)}));
    return entity;
}

tkw_time lifetime_of(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx;
    return value_of(entity, Lifetime).span;
}

tkw_time note_expiry(tkw_ctx *ctx, tkw_entity entity)
{
    note("%c@%d", name_of(entity), in_ms(ctx->now));
    seen.ctx = *ctx;
    return TKW_NEVER;
}

void note_time(tkw_ctx *ctx)
{
    note("%d/%d", in_ms(ctx->now), in_ms(ctx->delta));
}

bool flag_is_set(tkw_ctx *ctx)
{
    (void)ctx;
    return seen.flag;
}
