/* The inside of the great clock: the camera, the wheels, the dial and the dust. */
#include "game.h"

enum { DIAL_RADIUS = 330, OLD_GOLD = 0xffb850 };

static void add_sky(tkw_world *world)
{
    const tkw_entity camera = tkw_spawn(world);
    tkw_set_name(world, camera, "camera");
    tkw_set(world, camera, tkw_transform2d, tkw_at(MIDDLE_X, MIDDLE_Y));
    tkw_set(world, camera, tkw_camera2d, {.background = tkw_rgb(0x070818)});

    place(world, 330, 170, light("glow", 1500, 1300, Z_SKY, 0x2c1a66));
    place(world, 680, 640, light("glow", 1300, 1000, Z_SKY, 0x08405c));

    const tkw_entity dust = place(world, MIDDLE_X, 0, light("glow", 9, 9, Z_DIAL + 0.5F, 0x9db8ff));
    tkw_set(world, dust, tkw_emitter2d,
            {.rate = 26,
             .burst = 90,
             .radius = 640,
             .life = MS(2000),
             .life_max = MS(7000),
             .speed = 30,
             .speed_max = 150,
             .direction = TURN / 4,
             .size = 0.4F,
             .size_end = 1.3F,
             .colour = {1, 1, 1, 1},
             .colour_end = {1, 1, 1, 0}});
}

static void add_wheels(tkw_world *world)
{
    static const struct {
        float x, y, side, spin;
    } wheels[] = {{30, 110, 400, 0.12F},  {-10, 405, 240, -0.2F}, {95, 665, 350, 0.137F},
                  {925, 60, 300, -0.16F}, {985, 310, 250, 0.19F}, {890, 620, 440, -0.11F}};
    for (size_t i = 0; i < LENGTH(wheels); i++) {
        tkw_render_target2d look = sprite("wheel", wheels[i].side, wheels[i].side, Z_SKY + 0.5F);
        look.tint = tkw_rgb(i % 3 == 1 ? 0x262452 : 0x34346e);
        tkw_set(world, place(world, wheels[i].x, wheels[i].y, look), tkw_rigid_body2d,
                {.spin = wheels[i].spin});
    }
}

static void add_circle(tkw_world *world, float radius, float stroke, uint32_t rgb, float opacity)
{
    tkw_render_target2d look = tkw_circle(radius, tkw_rgb(rgb));
    look.stroke = stroke;
    look.opacity = opacity;
    look.z = Z_DIAL;
    place(world, MIDDLE_X, MIDDLE_Y, look);
}

static tkw_entity on_dial(tkw_world *world, float angle, float radius, tkw_render_target2d look)
{
    const tkw_entity entity = place(world, MIDDLE_X + radius * (float)tkw_sin(angle),
                                    MIDDLE_Y - radius * (float)tkw_cos(angle), look);
    tkw_get(world, entity, tkw_transform2d)->rotation = angle;
    return entity;
}

static tkw_entity add_hand(tkw_world *world, const char *name, float width, float length)
{
    tkw_render_target2d look = sprite("hand", width, 2 * length, Z_DIAL);
    look.tint = tkw_rgb(0x8f96e8);
    look.opacity = 0.2F;
    const tkw_entity hand = on_dial(world, 0, 0, look);
    tkw_set_name(world, hand, name);
    return hand;
}

static void add_dial(tkw_world *world)
{
    static const char *const numerals[] = {"XII", "I",   "II",   "III", "IV", "V",
                                           "VI",  "VII", "VIII", "IX",  "X",  "XI"};
    add_circle(world, DIAL_RADIUS + 12, 0, 0x080a24, 0.45F);
    add_circle(world, DIAL_RADIUS + 12, 5, OLD_GOLD, 0.5F);
    add_circle(world, DIAL_RADIUS - 22, 1.5F, OLD_GOLD, 0.26F);
    add_circle(world, DIAL_RADIUS - 110, 1.5F, OLD_GOLD, 0.16F);
    for (int minute = 0; minute < 60; minute++) {
        const float angle = TURN * (float)minute / 60;
        const bool hour = minute % 5 == 0;
        on_dial(world, angle, DIAL_RADIUS - 6,
                panel(hour ? 6 : 2, hour ? 22 : 12, Z_DIAL, OLD_GOLD, 0.45F));
        if (!hour) continue;
        tkw_render_target2d numeral = tkw_label(numerals[minute / 5], 54, tkw_rgb(OLD_GOLD));
        numeral.z = Z_DIAL;
        numeral.opacity = 0.26F;
        on_dial(world, angle, DIAL_RADIUS - 66, numeral);
    }

    add_hand(world, "hour hand", 70, 215);
    tkw_act(world, add_hand(world, "second hand", 26, 320),
            TKW_REPEAT(TKW_FOREVER, TKW_WAIT(MS(700)),
                       TKW_TWEEN_BY(tkw_transform2d, rotation, TURN / 60, MS(300),
                                    .ease = TKW_EASE_OUT_BACK)));
}

void set_dial(tkw_world *world, int hour)
{
    tkw_act(world, tkw_named(world, "hour hand"),
            TKW_TWEEN_TO(tkw_transform2d, rotation, TURN * (float)(hour - 12) / 12, MS(1200),
                         .ease = TKW_EASE_IN_OUT_BACK));
}

void add_scenery(tkw_world *world)
{
    add_sky(world);
    add_wheels(world);
    add_dial(world);
    set_dial(world, 8);
}
