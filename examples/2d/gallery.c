/* Draws one of everything on the CPU, and writes it to a PNG file: gallery.png, or the argument. */
#include <stdio.h>
#include <tickwork/2d.h>

static tkw_world *world;

/* Returns the stored look, to adjust. */
static tkw_render_target2d *put(float x, float y, float rotation, tkw_render_target2d look)
{
    const tkw_entity e = tkw_spawn(world);
    tkw_set(world, e, tkw_transform2d, {x, y, rotation, .scale_x = 1, .scale_y = 1});
    tkw_set(world, e, tkw_render_target2d, look);
    return tkw_get(world, e, tkw_render_target2d);
}

static void put_shapes(void)
{
    static const tkw_point ship[] = {{0, -34}, {28, 30}, {0, 14}, {-28, 30}};
    static const tkw_point pulse[] = {{-45, 0}, {-20, 0}, {-8, -30}, {8, 30}, {20, 0}, {45, 0}};
    put(80, 150, 0, tkw_circle(36, tkw_rgb(0xff6b6b)));
    put(180, 150, 0, tkw_circle(36, tkw_rgb(0xffd166)))->stroke = 5;
    put(280, 150, 0.3F, tkw_box(64, 64, tkw_rgb(0x06d6a0)))->corner = 12;
    put(390, 150, -0.5F, tkw_circle(46, tkw_rgb(0x4cc9f0)))->height = 44;
    put(500, 150, 0.4F, tkw_polygon(ship, 4, tkw_rgb(0xb388ff)));
    put(590, 150, 0, tkw_polygon(ship, 4, tkw_rgb(0xffffff)))->stroke = 2;

    tkw_render_target2d *line = put(700, 150, 0, tkw_polygon(pulse, 6, tkw_rgb(0x80ffdb)));
    line->kind = TKW_LINE;
    line->stroke = 4;
    for (int i = 0; i < 3; i++) {
        tkw_render_target2d *light = put(820 + 24 * (float)i, i == 1 ? 130 : 165, 0,
                                         tkw_circle(34, tkw_rgb(0xff0000U >> 8 * i)));
        light->softness = 40;
        light->additive = true;
    }
}

static void put_sprites(void)
{
    static const char art[] = "..####.."
                              ".#oooo#."
                              "#o.oo.o#"
                              "#oooooo#"
                              "#o.oo.o#"
                              "#oo..oo#"
                              ".#oooo#."
                              "..####..";
    uint8_t pixels[64][4] = {{0}};
    for (int i = 0; i < 64; i++) {
        const uint8_t light = art[i] == 'o' ? 255 : 130;
        pixels[i][0] = pixels[i][1] = pixels[i][2] = light;
        pixels[i][3] = art[i] == '.' ? 0 : 255;
    }
    tkw_image_add(
        world, &(tkw_image_desc){.name = "face", .pixels = *pixels, .width = 8, .height = 8}, NULL);
    for (int i = 0; i < 4; i++) {
        tkw_render_target2d *face =
            put(80 + 100 * (float)i, 265, i % 2 ? 0.5F : 0, tkw_sprite("face", NULL));
        face->width = face->height = 64;
        face->pixelated = i < 2;
        face->tint = tkw_rgb(i % 2 ? 0xffd166 : 0xffffff);
    }
}

static void put_text(void)
{
    put(480, 56, 0, tkw_label("TICKWORK 2D", 56, tkw_rgb(0xffffff)));
    float y = 340;
    for (int size = 11; size < 30; size += size / 3) {
        tkw_render_target2d look = tkw_label("Sphinx of black quartz, judge my vow! 0123456789 "
                                             "(Ärger, café, señor) ← 50% →",
                                             (float)size, tkw_rgb(0xdfe7ff));
        look.pivot_x = 0;
        put(44, y += (float)size * 1.5F, 0, look);
    }
    tkw_render_target2d bold = tkw_label("SCORE 004250\nWave 7", 24, tkw_rgb(0xffd166));
    bold.font.text = "tkw.bold";
    bold.pivot_x = 1;
    put(916, 265, 0, bold);
}

static void put_fountain(void)
{
    const tkw_entity e = tkw_spawn(world);
    tkw_render_target2d spark = tkw_circle(4, tkw_rgb(0xffffff));
    spark.softness = 6;
    spark.additive = true;
    tkw_set(world, e, tkw_transform2d, tkw_at(560, 320));
    tkw_set(world, e, tkw_render_target2d, spark);
    tkw_set(world, e, tkw_emitter2d,
            {.rate = 400,
             .life = TKW_SECOND,
             .speed = 180,
             .speed_max = 300,
             .direction = (float)-TKW_PI / 2,
             .spread = 0.9F,
             .gravity_y = 460,
             .size = 1.2F,
             .size_end = 0.4F,
             .colour = {1, 0.8F, 0.3F, 1},
             .colour_end = {1, 0.1F, 0.3F, 0}});
}

int main(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : "gallery.png";
    world = tkw_world_new(NULL);
    tkw_2d_add(world, NULL);
    put_shapes();
    put_sprites();
    put_text();
    put_fountain();
    for (int step = 0; step < 90; step++)
        tkw_step(world, TKW_SECOND / 60);

    const tkw_render_desc view = {.width = 960, .height = 540, .background = tkw_rgb(0x12142b)};
    const tkw_status status = tkw_screenshot(world, &view, path, NULL);
    if (!status) printf("wrote %s\n", path);
    tkw_world_free(world);
    return status != TKW_OK;
}
