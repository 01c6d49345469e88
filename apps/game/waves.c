/* The whole game's script, as one action list: five hours, and then the same again but faster. */
#include "game.h"

#include <stdio.h>

enum { FIRST_HOUR = 8, MIDNIGHT = 12 };

static void strike(tkw_ctx *ctx, tkw_action action, tkw_entity director)
{
    (void)action, (void)director;
    Game *game = game_of(ctx->world);
    if (game->hour % MIDNIGHT == 0) {
        game->day++;
        game->hour = FIRST_HOUR;
    } else {
        game->hour++;
    }
    set_dial(ctx->world, game->hour);
    tkw_play_sound(ctx->world, (tkw_entity){0}, "chime", 1);

    char text[32];
    snprintf(text, sizeof text, game->hour == MIDNIGHT ? "MIDNIGHT" : "%d O'CLOCK", game->hour);
    const tkw_entity banner = make(ctx->world, "banner", (tkw_point){MIDDLE_X, 250});
    tkw_set(ctx->world, banner, tkw_render_target2d, writing(text, 64, Z_HUD, GOLD));
    tell(ctx->world, text);
}

static bool is_clear(tkw_ctx *ctx, tkw_action action, tkw_entity director)
{
    (void)action, (void)director;
    return tkw_count(ctx->world, &(tkw_query){.all = TKW_TYPES(Foe)}) == 0;
}

/* clang-format off */

#define WAIT(ms) TKW_WAIT(MS(ms))
#define ONE(prefab, x) TKW_SPAWN_WITH(prefab, tkw_transform2d, tkw_at(x, -60))
#define LINE(count, ms, prefab, x) TKW_REPEAT(count, ONE(prefab, x), WAIT(ms))
#define DARTS(a, b, c) \
    TKW_SERIAL(ONE("dart", a), WAIT(350), ONE("dart", b), WAIT(350), ONE("dart", c), WAIT(900))
#define HOUR(...) \
    TKW_SERIAL(TKW_CALL("strike"), WAIT(1500), __VA_ARGS__, TKW_WAIT_UNTIL("clear"), WAIT(900))

void start_waves(tkw_world *world)
{
    const tkw_entity director = tkw_spawn(world);
    tkw_add(world, director, InPlay);
    tkw_act(world, director, TKW_REPEAT(TKW_FOREVER,
        HOUR(LINE(7, 300, "left cog", 200), WAIT(700),
             LINE(7, 300, "right cog", 760), WAIT(700),
             TKW_PARALLEL(LINE(7, 300, "left cog", 120), LINE(7, 300, "right cog", 840)),
             LINE(2, 900, "left moth", 100)),

        HOUR(LINE(4, 600, "right moth", 860),
             DARTS(240, 480, 720),
             TKW_PARALLEL(LINE(4, 700, "left moth", 100), LINE(9, 300, "right cog", 700)),
             DARTS(800, 160, 480), DARTS(320, 640, 480)),

        HOUR(ONE("alarm", 480), LINE(8, 300, "left cog", 80), LINE(8, 300, "right cog", 880),
             ONE("alarm", 250), ONE("alarm", 710), WAIT(1500),
             TKW_PARALLEL(LINE(10, 300, "left cog", 350), LINE(3, 900, "right moth", 860))),

        HOUR(TKW_PARALLEL(LINE(4, 800, "left moth", 100), LINE(4, 800, "right moth", 860)),
             ONE("alarm", 200), DARTS(400, 600, 800), ONE("alarm", 760), DARTS(560, 360, 160),
             TKW_PARALLEL(LINE(12, 260, "left cog", 220), LINE(12, 260, "right cog", 740)),
             ONE("alarm", 480), DARTS(120, 840, 300)),

        HOUR(ONE("midnight", 480),
             TKW_RACE(TKW_WAIT_UNTIL("no boss"),
                      TKW_REPEAT(TKW_FOREVER, WAIT(4000), LINE(5, 300, "left cog", 60),
                                              WAIT(4000), LINE(5, 300, "right cog", 900))),
             WAIT(2000))));
}

/* clang-format on */

static bool has_no_boss(tkw_ctx *ctx, tkw_action action, tkw_entity director)
{
    (void)action, (void)director;
    return tkw_count(ctx->world, &(tkw_query){.all = TKW_TYPES(Boss)}) == 0;
}

void add_waves(tkw_world *world)
{
    tkw_action_register(world, &(tkw_action_type){"strike", .start = strike});
    tkw_action_register(world, &(tkw_action_type){"clear", .condition = is_clear});
    tkw_action_register(world, &(tkw_action_type){"no boss", .condition = has_no_boss});
}
