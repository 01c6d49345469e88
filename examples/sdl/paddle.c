/* A whole game in a window: keep the ball up. Arrows move, space serves, and Escape quits. */
#include <stdio.h>
#include <tickwork/window.h>

enum { WIDTH = 640, HEIGHT = 480 };

typedef struct Game {
    tkw_entity paddle, ball, score;
    int rally, best;
} Game;

TKW_DESCRIBE(Game, TKW_FIELDS(Game, paddle, ball, score, rally, best));

static tkw_entity spawn(tkw_world *world, float x, float y, tkw_render_target2d look)
{
    const tkw_entity e = tkw_spawn(world);
    tkw_set(world, e, tkw_transform2d, tkw_at(x, y));
    tkw_set(world, e, tkw_render_target2d, look);
    return e;
}

static void set_up(tkw_ctx *ctx)
{
    Game *game = ctx->state;
    tkw_render_target2d paddle = tkw_box(110, 16, tkw_rgb(0x4cc9f0));
    paddle.corner = 8;
    game->score =
        spawn(ctx->world, WIDTH / 2.0F, 120, tkw_label("Space serves", 48, tkw_rgb(0x565d8f)));
    game->paddle = spawn(ctx->world, WIDTH / 2.0F, HEIGHT - 30, paddle);
    tkw_add(ctx->world, game->paddle, tkw_rigid_body2d);
    tkw_set(ctx->world, game->paddle, tkw_collider2d, {.width = 110, .height = 16});
}

static void serve(tkw_world *world, Game *game)
{
    game->rally = 0;
    game->ball = spawn(world, 100, 100, tkw_circle(10, tkw_rgb(0xffd166)));
    tkw_set(world, game->ball, tkw_rigid_body2d, {.vx = 190});
    tkw_set(world, game->ball, tkw_gravity2d, tkw_gravity(0, 600));
    tkw_set(world, game->ball, tkw_collider2d, {.radius = 10});
    puts("served");
    fflush(stdout);
}

static void follow_ball(tkw_world *world, Game *game)
{
    const tkw_transform2d *at = tkw_peek(world, game->ball, tkw_transform2d);
    tkw_rigid_body2d *body = tkw_get(world, game->ball, tkw_rigid_body2d);
    if ((at->x < 10 && body->vx < 0) || (at->x > WIDTH - 10 && body->vx > 0)) body->vx *= -1;
    if (body->vy > 0 && tkw_overlap(world, game->ball, game->paddle, NULL)) {
        body->vy = -650;
        body->vx *= 1.1F;
        if (++game->rally > game->best) game->best = game->rally;
    }
    char rally[16];
    snprintf(rally, sizeof rally, "%d", game->rally);
    tkw_string_set(world, &tkw_get(world, game->score, tkw_render_target2d)->text, rally);
    if (at->y > HEIGHT + 10) tkw_destroy(world, game->ball);
}

static void play(tkw_ctx *ctx)
{
    tkw_world *world = ctx->world;
    Game *game = ctx->state;
    const tkw_input *input = tkw_step_input(world);
    const float x = tkw_peek(world, game->paddle, tkw_transform2d)->x;
    const int way =
        (tkw_down(input, TKW_KEY_RIGHT) && x < WIDTH) - (tkw_down(input, TKW_KEY_LEFT) && x > 0);
    tkw_get(world, game->paddle, tkw_rigid_body2d)->vx = 480 * (float)way;

    if (tkw_alive(world, game->ball))
        follow_ball(world, game);
    else if (tkw_pressed(input, TKW_KEY_SPACE))
        serve(world, game);
    if (tkw_pressed(input, TKW_KEY_ESCAPE)) tkw_stop(world);
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    tkw_2d_add(world, NULL);
    tkw_system_add(world,
                   &(tkw_system_desc){
                       .name = "play", .state = TKW_TYPE_OF(Game), .init = set_up, .update = play});

    const tkw_window_desc window = {"Paddle",
                                    .view = {WIDTH, HEIGHT, .background = tkw_rgb(0x12142b)}};
    const tkw_status status = tkw_window_run(world, &window, NULL);
    if (!status) printf("best rally: %d\n", tkw_find(world, Game, NULL)->best);
    tkw_world_free(world);
    return status != TKW_OK;
}
