/* The game that host.c loads. With EDITED, its struct and its callbacks are different. */
#include <stdio.h>
#include <tickwork/tickwork.h>

static tkw_hook say_goodbye;

#ifndef EDITED

#define BUILD "first"

typedef struct {
    float x;
} Ball;

TKW_COMPONENT(Ball, TKW_FIELDS(Ball, x), .dispose = say_goodbye);

static void roll(tkw_ctx *ctx, tkw_entity entity)
{
    Ball *ball = tkw_get(ctx->world, entity, Ball);
    ball->x += 1;
    printf("%.0f s: x is %g\n", tkw_to_seconds(ctx->now), (double)ball->x);
}

#else

#define BUILD "edited"

typedef struct {
    double speed, distance;
} Ball;

TKW_COMPONENT(Ball, TKW_FIELDS(Ball, speed, distance), TKW_DEFAULTS(Ball, {.speed = 10}),
              TKW_OLD_NAMES(TKW_WAS(distance, "x")), .dispose = say_goodbye);

static void roll(tkw_ctx *ctx, tkw_entity entity)
{
    Ball *ball = tkw_get(ctx->world, entity, Ball);
    ball->distance += ball->speed;
    printf("%.0f s: the distance is %g\n", tkw_to_seconds(ctx->now), ball->distance);
}

#endif

static void say_goodbye(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    puts("the " BUILD " build disposes of the ball");
}

static void whistle(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action, (void)entity;
    printf("%.1f s: the " BUILD " build blows the whistle\n", tkw_to_seconds(ctx->due));
}

void define_game(tkw_world *world, void *user);

/* It runs at each load: types first, then the other definitions, and the level only once. */
void define_game(tkw_world *world, void *user)
{
    (void)user;
    puts("the " BUILD " build is loaded");
    tkw_register(world, Ball);
    tkw_system_add(world,
                   &(tkw_system_desc){.name = "roll", .query.all = TKW_TYPES(Ball), .each = roll});
    tkw_action_register(world, &(tkw_action_type){.name = "whistle", .start = whistle});
    if (tkw_steps(world) > 0) return;

    const tkw_entity ball = tkw_spawn(world);
    tkw_add(world, ball, Ball);
    tkw_act(world, ball, TKW_REPEAT(2, TKW_WAIT(2500 * TKW_MILLISECOND), TKW_CALL("whistle")));
}
