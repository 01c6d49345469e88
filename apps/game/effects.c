/* Explosions, sparks and words that fade. They are simulation state, so they rewind too. */
#include "game.h"

#include <stdio.h>

static void burst(tkw_world *world, const char *prefab, tkw_point at, float size)
{
    tkw_emitter2d *emitter = tkw_get(world, make(world, prefab, at), tkw_emitter2d);
    emitter->burst = (uint32_t)((float)emitter->burst * size);
    emitter->speed_max *= (1 + size) / 2;
}

void explode(tkw_world *world, tkw_point at, float size)
{
    const tkw_entity flash = make(world, "blast", at);
    tkw_play_sound(world, flash, size >= 2 ? "crash" : "burst", 1);
    tkw_transform2d *blast = tkw_get(world, flash, tkw_transform2d);
    blast->scale_x = blast->scale_y = size;
    burst(world, "flames", at, size);
    burst(world, "embers", at, size);
    burst(world, "scrap", at, size);
    if (size >= 2)
        tkw_act(world, tkw_named(world, "camera"),
                TKW_TWEEN(tkw_transform2d, y, MIDDLE_Y + 5 * size, MIDDLE_Y, MS(700),
                          .ease = TKW_EASE_OUT_ELASTIC));
}

void show_points(tkw_world *world, tkw_point at, int points)
{
    char text[16];
    snprintf(text, sizeof text, "%d", points);
    tkw_set(world, make(world, "points", at), tkw_render_target2d,
            writing(text, 17, Z_BULLET, WHITE));
}

/* clang-format off */

#define BURST(name, look, ...)                                 \
    tkw_prefab_add(world, &(tkw_prefab_desc){name, .values = { \
        TKW_JUST(InPlay), TKW_WITH(tkw_render_target2d, look), \
        TKW_WITH(tkw_emitter2d, {.destroys = true, .size = 1, __VA_ARGS__})}})

static void add_bursts(tkw_world *world)
{
    BURST("flames", light("glow", 76, 76, Z_BLAST, WHITE), .burst = 12, .spread = TURN,
          .life = MS(300), .life_max = MS(650), .speed = 60, .speed_max = 260, .drag = 4,
          .size_end = 0.5F, .colour = {1, 0.4F, 0.06F, 0.5F}, .colour_end = {0.9F, 0.05F, 0.15F, 0});
    BURST("embers", light("streak", 34, 10, Z_BLAST, WHITE), .burst = 22, .spread = TURN,
          .life = MS(350), .life_max = MS(800), .speed = 140, .speed_max = 520, .drag = 3,
          .aligned = true, .size_end = 0.3F,
          .colour = {1, 0.78F, 0.3F, 1}, .colour_end = {1, 0.35F, 0.1F, 0.2F});
    BURST("scrap", sprite("scrap", 18, 18, Z_JEWEL), .burst = 5, .spread = TURN,
          .life = MS(700), .life_max = MS(1200), .speed = 60, .speed_max = 240, .drag = 1,
          .gravity_y = 380, .spin = 9, .size_end = 0.6F,
          .colour = {1, 1, 1, 1}, .colour_end = {0.6F, 0.4F, 0.4F, 0});
    BURST("sparks", light("streak", 22, 8, Z_BLAST, WHITE), .burst = 4,
          .direction = TURN / 4, .spread = 2.6F, .life = MS(120), .life_max = MS(260),
          .speed = 150, .speed_max = 380, .aligned = true, .size_end = 0.4F,
          .colour = {0.7F, 1, 1, 1}, .colour_end = {0.2F, 0.6F, 1, 0});
    BURST("twinkle", light("glow", 16, 16, Z_BLAST, WHITE), .burst = 8, .spread = TURN,
          .life = MS(350), .speed = 90, .speed_max = 160, .drag = 3, .size_end = 0.4F,
          .colour = {0.5F, 1, 0.7F, 1}, .colour_end = {0.2F, 1, 0.6F, 0});
}

void add_effects(tkw_world *world)
{
    add_bursts(world);
    tkw_prefab_add(world, &(tkw_prefab_desc){"blast", .values = {
        TKW_JUST(InPlay),
        TKW_WITH(tkw_render_target2d, light("blast", 150, 150, Z_BLAST, 0xffa040)),
        TKW_WITH(tkw_animation2d, {.passes = 1, .destroys = true})}});

    tkw_prefab_add(world, &(tkw_prefab_desc){"points", .values = {
        TKW_JUST(InPlay), TKW_WITH(tkw_rigid_body2d, {.vy = -90, .drag = 2})},
        .actions = TKW_ACTIONS(TKW_SERIAL(
            TKW_TWEEN_TO(tkw_render_target2d, opacity, 0, MS(800), .ease = TKW_EASE_IN_CUBIC),
            TKW_DESTROY()))});

    tkw_prefab_add(world, &(tkw_prefab_desc){"banner", .values = {TKW_JUST(InPlay)},
        .actions = TKW_ACTIONS(
            TKW_TWEEN_FROM(tkw_transform2d, y, 190, MS(600), .ease = TKW_EASE_OUT_BACK),
            TKW_SERIAL(TKW_TWEEN(tkw_render_target2d, opacity, 0, 1, MS(300)),
                       TKW_WAIT(MS(1000)),
                       TKW_TWEEN_TO(tkw_render_target2d, opacity, 0, MS(400)),
                       TKW_DESTROY()))});
}

/* clang-format on */
