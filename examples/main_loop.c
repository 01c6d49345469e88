/* A game loop in real time: physics at a fixed rate, drawing that blends between its last two
 * states, and a pause menu whose own clock runs on while the game is frozen. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    float height, previous, speed;
} Ball;
TKW_COMPONENT(Ball, TKW_FIELDS(Ball, height, previous, speed));

static void fall(tkw_batch *batch)
{
    Ball *balls = tkw_write(batch, Ball);
    for (int i = 0; i < batch->count; i++) {
        balls[i].previous = balls[i].height;
        balls[i].speed -= 9.8F * batch->dt;
        balls[i].height += balls[i].speed * batch->dt;
    }
}

static void draw(tkw_ctx *ctx, tkw_entity entity)
{
    const Ball *ball = tkw_peek(ctx->world, entity, Ball);
    const float blend = tkw_phase_progress(ctx->world, "physics").fraction;
    const float height = ball->previous + (ball->height - ball->previous) * blend;
    printf("%.2f s: %*s\n", tkw_to_seconds(ctx->now), 1 + (int)(height * 30), "o");
    if (ball->height <= 0) tkw_stop(ctx->world);
}

static bool is_paused(tkw_ctx *ctx)
{
    return tkw_clock_paused(ctx->world, TKW_CLOCK_MAIN);
}

static void blink(tkw_ctx *ctx)
{
    printf("%.2f s: PAUSED\n", tkw_to_seconds(tkw_now(ctx->world)));
}

/* It stands in for the player. */
static void press_escape(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer, (void)owner, (void)payload;
    tkw_clock_pause(ctx->world, TKW_CLOCK_MAIN, !is_paused(ctx));
}

static void add_game(tkw_world *world)
{
    const tkw_phase_desc physics = {
        .name = "physics", .after = TKW_PHASE_UPDATE, .fixed = true, .period = TKW_SECOND / 100};
    tkw_phase_add(world, &physics);

    const tkw_system_desc systems[] = {
        {.name = "fall", .phase = "physics", .writes = TKW_TYPES(Ball), .batch = fall},
        {.name = "draw", .phase = TKW_PHASE_RENDER, .reads = TKW_TYPES(Ball), .each = draw},
    };
    tkw_system_add(world, &systems[0]);
    tkw_system_add(world, &systems[1]);
    tkw_set(world, tkw_spawn(world), Ball, {.height = 1, .previous = 1});
}

static void add_menu(tkw_world *world)
{
    tkw_clock_add(world, "menu");
    const tkw_system_desc blinking = {
        .name = "blink",
        .clock = "menu",
        .interval = 80 * TKW_MILLISECOND,
        .condition = is_paused,
        .update = blink,
    };
    tkw_system_add(world, &blinking);

    tkw_timer_register(world, &(tkw_timer_callback){.name = "escape", .fire = press_escape});
    tkw_timer_desc press = {.callback = "escape", .clock = "menu", .delay = 200 * TKW_MILLISECOND};
    tkw_timer_start(world, &press);
    press.delay += 250 * TKW_MILLISECOND;
    tkw_timer_start(world, &press);
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    add_game(world);
    add_menu(world);
    tkw_report_frame_rate(world, 300 * TKW_MILLISECOND, NULL, NULL);

    const tkw_status status = tkw_run(world, &(tkw_loop_desc){.frame_rate = 30});
    tkw_world_free(world);
    return status != TKW_OK;
}
