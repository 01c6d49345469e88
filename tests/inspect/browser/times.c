/* Worlds for the timeline, the systems' times and the history's budget. */
#include <time.h>

#include "worlds.h"

typedef struct {
    tkw_time span;
} Fuse;

typedef struct {
    double cells[512];
} Slab;

TKW_COMPONENT(Fuse, TKW_FIELDS(Fuse, TKW_TIME(span)));
TKW_COMPONENT(Slab, TKW_FIELDS(Slab, cells));
TKW_TAG(Stunned);

static tkw_time span_of(tkw_ctx *ctx, tkw_entity entity)
{
    return tkw_peek(ctx->world, entity, Fuse)->span;
}

static tkw_time burn_out(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return TKW_NEVER;
}

static void ring(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
}

static void rest(tkw_ctx *ctx)
{
    (void)ctx;
}

static void start_bell(tkw_world *world, const char *clock, tkw_time delay)
{
    tkw_timer_register(world, &(tkw_timer_callback){.name = "ring", .fire = ring});
    tkw_timer_start(world, &(tkw_timer_desc){"ring", delay, .clock = clock,
                                             .owner = spawn_named(world, "bell")});
}

void make_idle(tkw_world *world, tkw_inspect_desc *desc)
{
    desc->paused = true;
    start_bell(world, NULL, TKW_HOUR);
}

static void add_fuses(tkw_world *world)
{
    tkw_system_add(world, &(tkw_system_desc){"fuse", .query.all = TKW_TYPES(Fuse), .delay = span_of,
                                             .expired = burn_out, .paused_by = TKW_TYPES(Stunned)});
    for (int i = 0; i < 60; i++) {
        const tkw_entity entity = tkw_spawn(world);
        tkw_set(world, entity, Fuse, {TKW_SECOND / 8});
        tkw_add(world, entity, Stunned);
    }
    tkw_set(world, spawn_named(world, "bomb"), Fuse, {TKW_SECOND});
}

/* The main clock runs at a quarter of the speed of the real one. */
void make_future(tkw_world *world, tkw_inspect_desc *desc)
{
    desc->paused = true;
    tkw_clock_add(world, "ui");
    tkw_clock_set_scale(world, TKW_CLOCK_MAIN, 0.25);
    add_fuses(world);
    start_bell(world, "ui", 2 * TKW_SECOND);
    const tkw_system_desc autosave = {"autosave", .countdown = true, .update = rest, .clock = "ui"};
    tkw_countdown_offer(world, tkw_system_add(world, &autosave), 3 * TKW_SECOND);
    tkw_system_add(world, &(tkw_system_desc){"think", .interval = 2 * TKW_SECOND, .update = rest});

    const tkw_entity doomed = spawn_named(world, "doomed");
    tkw_act(world, doomed,
            TKW_SERIAL(TKW_WAIT(TKW_SECOND), TKW_DESTROY(), TKW_WAIT(1, .label = "too late")));
    tkw_act(world, doomed, TKW_WAIT(TKW_HOUR, .lanes = 2, .label = "linger"));
    tkw_act(world, spawn_named(world, "fidget"),
            TKW_REPEAT(TKW_FOREVER, TKW_WAIT(TKW_SECOND / 100)));
    tkw_step(world, 0);
}

/* It takes 30 ms in one step of each hundred. */
static void stall(tkw_ctx *ctx)
{
    if (tkw_steps(ctx->world) % 100 != 2) return;
    for (const clock_t end = clock() + CLOCKS_PER_SEC * 3 / 100; clock() < end;)
        continue;
}

void make_costly(tkw_world *world, tkw_inspect_desc *desc)
{
    desc->paused = true;
    tkw_system_add(world,
                   &(tkw_system_desc){"a_system_with_a_long_name_that_stalls", .update = stall});
    tkw_trace_begin(world, 0);
}

static void grow(tkw_ctx *ctx)
{
    for (tkw_iter it = tkw_iterate(ctx->world, &(tkw_query){.all = TKW_TYPES(Slab)});
         tkw_next(&it);)
        tkw_get(ctx->world, it.entity, Slab)->cells[0]++;
    tkw_add(ctx->world, tkw_spawn(ctx->world), Slab);
}

void make_growing(tkw_world *world, tkw_inspect_desc *desc)
{
    desc->paused = true;
    desc->history_bytes = 2 << 20;
    tkw_system_add(world, &(tkw_system_desc){"grow", .update = grow});
}
