/* The score, the gauges and the notices. show_hud makes them agree with the game. */
#include "game.h"

#include <stdio.h>

enum { EDGE = 24, SPRING_WIDTH = 180, BOSS_WIDTH = 380, BAR_HEIGHT = 8 };

TKW_TAG(Notice);

static const char *const life_names[LIVES] = {"life 1", "life 2", "life 3"};

static void add_part(tkw_world *world, const char *name, tkw_point at, float pivot_x,
                     tkw_render_target2d look)
{
    look.pivot_x = pivot_x;
    look.screen = true;
    tkw_set_name(world, place(world, at.x, at.y, look), name);
}

static void add_bar(tkw_world *world, const char *track, const char *name, tkw_point at,
                    float width, uint32_t rgb)
{
    tkw_render_target2d look = panel(width, BAR_HEIGHT, Z_HUD, rgb, 0.22F);
    look.corner = BAR_HEIGHT / 2.0F;
    add_part(world, track, at, 0, look);
    look.opacity = 1;
    add_part(world, name, at, 0, look);
}

/* NULL if the part has gone, as it can in the inspector. */
static tkw_render_target2d *show(tkw_world *world, const char *name, bool visible)
{
    tkw_render_target2d *look = tkw_find(world, tkw_render_target2d, name);
    if (look) look->visible = visible;
    return look;
}

static void show_text(tkw_world *world, const char *name, bool visible, const char *text)
{
    tkw_render_target2d *look = show(world, name, visible);
    if (look) tkw_string_set(world, &look->text, text);
}

static void show_bar(tkw_world *world, const char *name, float width)
{
    tkw_render_target2d *look = show(world, name, width > 0);
    if (look) look->width = width;
}

static void show_gauges(tkw_world *world, const Game *game, bool on)
{
    const bool rewinds = on && !is_coop(world);
    show(world, "spring label", rewinds);
    show(world, "spring track", rewinds);
    show_bar(world, "spring", rewinds ? SPRING_WIDTH * (float)spring_left(game) / FULL_SPRING : 0);
    for (int i = 0; i < LIVES; i++) {
        tkw_render_target2d *life = show(world, life_names[i], on);
        if (life) life->opacity = i < game->lives ? 1 : 0.2F;
    }

    tkw_iter bosses = tkw_iterate(world, &(tkw_query){.all = TKW_TYPES(Boss)});
    const Foe *boss = tkw_next(&bosses) ? tkw_get(world, bosses.entity, Foe) : NULL;
    show(world, "boss track", boss != NULL);
    show_bar(world, "boss", boss ? BOSS_WIDTH * (float)boss->health / (float)boss->full_health : 0);
}

void show_hud(tkw_world *world)
{
    const Game *game = game_of(world);
    const bool on = game->mode != TITLE;
    char text[64];
    snprintf(text, sizeof text, "%06d", game->score);
    show_text(world, "score", on, text);
    snprintf(text, sizeof text, "x%d   DAY %d   %d:00", multiplier(game), game->day, game->hour);
    show_text(world, "progress", on, text);
    show_gauges(world, game, on);

    const bool lost = game->mode == PLAYING && !is_coop(world) && !tkw_alive(world, game->ship);
    show(world, "hint", lost && !game->rewinding && spring_left(game) > 0);
    show(world, "rewind veil", game->rewinding);
    show(world, "rewind label", game->rewinding);
}

void show_notice(tkw_world *world, const char *text)
{
    tkw_destroy_all(world, &(tkw_query){.all = TKW_TYPES(Notice)});
    const tkw_entity notice =
        place(world, MIDDLE_X, HEIGHT - 40, writing(text, 24, Z_SCREEN + 1, CYAN));
    tkw_add(world, notice, Notice);
    tkw_act(world, notice,
            TKW_ACTION_WITH(TKW_SERIAL(TKW_WAIT(MS(1200)),
                                       TKW_TWEEN_TO(tkw_render_target2d, opacity, 0, MS(400)),
                                       TKW_DESTROY()),
                            .clock = MENU_CLOCK));
    tell(world, text);
}

static void update(tkw_ctx *ctx)
{
    show_hud(ctx->world);
}

void add_hud(tkw_world *world)
{
    const tkw_point middle = {MIDDLE_X, MIDDLE_Y};
    add_part(world, "rewind veil", middle, 0.5F, light("veil", WIDTH, HEIGHT, Z_HUD, 0x2fa8e8));
    add_part(world, "rewind label", middle, 0.5F, writing("<< REWIND", 48, Z_HUD, WHITE));
    add_part(world, "hint", middle, 0.5F, writing("Hold R to take that back", 36, Z_HUD, WHITE));

    add_part(world, "score", (tkw_point){EDGE, 36}, 0, writing("", 36, Z_HUD, WHITE));
    add_part(world, "progress", (tkw_point){EDGE, 68}, 0, writing("", 16, Z_HUD, GOLD));
    add_part(world, "spring label", (tkw_point){EDGE, HEIGHT - 48}, 0,
             writing("REWIND", 15, Z_HUD, CYAN));
    add_bar(world, "spring track", "spring", (tkw_point){EDGE, HEIGHT - 28}, SPRING_WIDTH, CYAN);
    add_bar(world, "boss track", "boss", (tkw_point){(WIDTH - BOSS_WIDTH) / 2.0F, 28}, BOSS_WIDTH,
            PINK);
    for (int i = 0; i < LIVES; i++)
        add_part(world, life_names[i], (tkw_point){(float)(WIDTH - 14 - 46 * i), 40}, 1,
                 sprite("ship", 50, 50, Z_HUD));

    tkw_register(world, Notice);
    tkw_system_add(world, &(tkw_system_desc){.name = "hud",
                                             .phase = TKW_PHASE_RENDER,
                                             .clock = MENU_CLOCK,
                                             .update = update});
}
