/* Order, cameras, blending, shapes, text and particles, in pictures drawn on the CPU. */
#include "2d/stage.h"

#define SQUARE(rgb) tkw_box(8, 8, tkw_rgb(rgb))

TEST(a_target_is_drawn_from_when_it_is_added_until_it_is_removed_hidden_or_disabled)
{
    add_2d();
    const tkw_entity entity = spawn_look(10, 20, SQUARE(RED));
    const tkw_system renderer = tkw_system_find(world, "tkw.Renderer2D");
    assert_int_equal(tkw_system_count(world, renderer), 1);
    draw_plainly();
    assert_lit(6, 16, 8, 8);
    assert_exactly(lit_area(), 64);

    look_of(entity).visible = false;
    assert_int_equal(draw_plainly(), 0);
    look_of(entity).visible = true;
    assert_ok(tkw_enable(world, entity, false));
    assert_int_equal(draw_plainly(), 0);
    assert_ok(tkw_enable(world, entity, true));
    assert_int_equal(draw_plainly(), 1);
    assert_ok(tkw_remove(world, entity, tkw_render_target2d));
    assert_int_equal(tkw_system_count(world, renderer) + draw_plainly(), 0);
}

TEST(the_order_is_by_z_and_then_by_adding)
{
    add_2d();
    const tkw_entity spare = tkw_spawn(world), red = spawn_look(8, 8, SQUARE(RED));
    assert_ok(tkw_destroy(world, spare));
    const tkw_entity green = spawn_look(8, 8, SQUARE(GREEN));
    assert_ok(tkw_set(world, red, tkw_render_target2d, SQUARE(RED)));
    draw_plainly();
    assert_pixel(8, 8, GREEN);
    look_of(green).z = -1;
    draw_plainly();
    assert_pixel(8, 8, RED);
    look_of(green).z = 0;
    assert_ok(tkw_settle(world));
    draw_plainly();
    assert_pixel(8, 8, GREEN);
}

TEST(tint_opacity_and_additive_blending_work_alike_on_sprites_and_shapes)
{
    static const uint8_t white[] = {255, 255, 255, 255};
    add_2d();
    assert_ok(tkw_image_add(world, &(tkw_image_desc){"dot", NULL, white, .width = 1, 1}, NULL));
    const tkw_render_target2d looks[] = {tkw_sprite("dot", NULL), SQUARE(WHITE),
                                         tkw_box(900, 900, tkw_rgb(WHITE))};
    const tkw_entity entity = spawn_at(8, 8);
    for (size_t i = 0; i < 2 * LENGTH(looks); i++) {
        assert_ok(tkw_set(world, entity, tkw_render_target2d, looks[i / 2]));
        pose_of(entity).rotation = (float)(i % 2);
        tkw_render_target2d *look = &look_of(entity);
        if (look->width == 0) look->width = look->height = 8;
        look->pixelated = true;
        look->opacity = 0.5F;
        draw(.background = tkw_rgb(0x000080));
        assert_pixel_near(8, 8, 0x8080c0);
        look->tint = (tkw_colour){1, 0.5F, 0, 0.5F};
        draw(.background = tkw_rgb(0x000080));
        assert_pixel_near(8, 8, 0x402060);
        look->additive = true;
        draw(.background = tkw_rgb(0xe00080));
        assert_pixel_near(8, 8, 0xff2080);
    }
}

TEST(a_sprite_turns_grows_and_mirrors_about_its_pivot)
{
    add_2d();
    const tkw_entity entity = spawn_look(32, 4, tkw_sprite("lamp.png", NULL));
    look_of(entity).pivot_x = look_of(entity).pivot_y = 0;
    look_of(entity).pixelated = true;
    pose_of(entity).rotation = QUARTER_TURN;
    pose_of(entity).scale_x = 2;
    draw_plainly();
    assert_lit(24, 4, 8, 56);
    assert_pixel(24, 19, RED);
    assert_pixel(24, 20, GREEN);
    assert_pixel(31, 59, YELLOW);
    assert_pixel(29, 59, BLACK);

    assert_ok(tkw_set(world, entity, tkw_transform2d, {32, 4, 0, -1, 1, false}));
    draw_plainly();
    assert_lit(4, 4, 28, 8);
    assert_pixel(31, 4, RED);
}

TEST(a_smoothed_frame_takes_nothing_from_its_neighbours_and_tiles_leave_no_seam)
{
    add_2d();
    for (int i = 0; i < 2; i++) {
        const tkw_entity tile =
            spawn_look(15.3F + 21 * (float)i, 32, tkw_sprite("lamp_hash.json", "twice"));
        look_of(tile).width = look_of(tile).height = 21;
    }
    draw_plainly();
    for (int x = 5; x < 47; x++)
        assert_pixel(x, 32, GREEN);
}

TEST(a_sprite_drawn_small_is_the_mean_of_its_pixels)
{
    static uint8_t stripes[63 * 63][4];
    for (size_t i = 0; i < LENGTH(stripes); i++)
        memcpy(stripes[i], i % 3 ? "\0\0\0\xff" : "\xff\0\0\xff", 4);
    add_2d();
    assert_ok(
        tkw_image_add(world, &(tkw_image_desc){"fine", NULL, *stripes, .width = 63, 63}, NULL));
    const tkw_entity entity = spawn_look(10, 10, tkw_sprite("fine", NULL));
    look_of(entity).width = look_of(entity).height = 4;
    draw_plainly();
    for (int x = 8; x < 12; x++)
        assert_in_range(pixel(x, 10) >> 16, 70, 100);
}

TEST(smoothed_shapes_cover_their_true_areas_at_any_turn_and_scale)
{
    static const tkw_point notch[] = {{-10, -10}, {0, 0}, {10, -10}, {10, 10}, {-10, 10}};
    const tkw_colour red = tkw_rgb(RED);
    struct {
        tkw_render_target2d look;
        double area;
    } cases[] = {{tkw_circle(10, red), 100 * TKW_PI},
                 {tkw_circle(10, red), 36 * TKW_PI},
                 {tkw_circle(10, red), 50 * TKW_PI},
                 {tkw_box(20, 10, red), 136 + 16 * TKW_PI},
                 {tkw_box(20, 10, red), 56},
                 {tkw_polygon(notch, 5, red), 300},
                 {tkw_polygon(notch + 3, 2, red), 40 + TKW_PI},
                 {tkw_box(20, 0.25F, red), 5}};
    cases[1].look.stroke = cases[6].look.stroke = 2;
    cases[2].look.height = 10;
    cases[3].look.corner = 4;
    cases[4].look.stroke = 1;
    cases[6].look.kind = TKW_LINE;
    add_2d();
    const tkw_entity entity = spawn_at(32, 32);
    tkw_rng rng = {3};
    for (size_t i = 0; i < 6 * LENGTH(cases); i++) {
        const float turn = any(&rng, 0, 7), wide = any(&rng, 1, 2),
                    high = i % 2 ? wide : any(&rng, 1, 2);
        assert_ok(tkw_set(world, entity, tkw_transform2d, {32, 32, turn, wide, high, false}));
        assert_ok(tkw_set(world, entity, tkw_render_target2d, cases[i / 6].look));
        draw_plainly();
        const double area = cases[i / 6].area * wide * high;
        assert_near(lit_area(), area, 0.03 * area + 2);
    }
}

TEST(a_soft_edge_fades_over_its_width)
{
    add_2d();
    look_of(spawn_look(32.5F, 32.5F, tkw_circle(16, tkw_rgb(RED)))).softness = 16;
    draw_plainly();
    assert_pixel(39, 32, RED);
    assert_pixel_near(48, 32, 0x800000);
    assert_in_range(pixel(52, 32) >> 16, 30, 50);
    assert_pixel(57, 32, BLACK);
}

TEST(a_camera_moves_turns_and_zooms_the_world_but_not_the_screen)
{
    add_2d();
    spawn_look(1010, 500, tkw_box(4, 2, tkw_rgb(RED)));
    const tkw_entity camera = spawn_at(1000, 500);
    assert_ok(tkw_set(world, camera, tkw_camera2d, {.zoom = 2, .background = tkw_rgb(0x000040)}));
    draw_plainly();
    assert_lit(48, 30, 8, 4);
    assert_pixel(0, 0, 0x000040);
    pose_of(camera).rotation = QUARTER_TURN;
    draw_plainly();
    assert_lit(30, 8, 4, 8);
    const tkw_point under =
        tkw_view_to_world(world, &(tkw_render_desc){.width = SIDE, SIDE}, (tkw_point){32, 12});
    assert_exactly(under.x, 1010);
    assert_exactly(under.y, 500);

    look_of(spawn_look(4, 4, SQUARE(GREEN))).screen = true;
    draw(.camera = spawn_at(-900, 0));
    assert_lit(0, 0, 8, 8);
}

TEST(the_view_is_fitted_between_black_bars_and_an_overlay_keeps_what_is_there)
{
    add_2d();
    spawn_look(0, 8, SQUARE(RED));
    const tkw_render_desc wide = {SIDE, SIDE, 200, 128, .background = tkw_rgb(0x000040)};
    draw_view(wide);
    assert_lit(36, 8, 8, 16);
    assert_pixel(35, 12, BLACK);
    assert_pixel(163, 127, 0x000040);
    assert_pixel(164, 127, BLACK);

    tkw_canvas *canvas = tkw_canvas_new(world, SIDE, SIDE);
    canvas->pixels[0] = 0xff123456;
    assert_ok(tkw_canvas_draw(canvas,
                              tkw_render(world, &(tkw_render_desc){SIDE, SIDE, .overlay = true})));
    assert_int_equal(canvas->pixels[0], 0xff123456);
    assert_int_equal(canvas->pixels[(size_t)8 * SIDE], 0xffff0000);
    tkw_canvas_free(canvas);
}

TEST(what_is_out_of_view_is_culled_and_what_reaches_in_is_not)
{
    add_2d();
    const tkw_render_target2d looks[] = {SQUARE(RED), tkw_sprite("lamp_hash.json", NULL),
                                         tkw_label("H", 12, tkw_rgb(RED))};
    for (size_t i = 0; i < LENGTH(looks); i++) {
        const tkw_entity entity = spawn_look(-60, 32, looks[i]);
        assert_int_equal(draw_plainly(), 0);
        pose_of(entity).scale_x = 30;
        assert_int_equal(draw_plainly(), 1);
        assert_true(lit_area() > 10);
        assert_ok(tkw_destroy(world, entity));
    }
}

static const tkw_point triangle[] = {{0, 0}, {9, 0}, {0, 9}};

static void spawn_one_of_each(tkw_entity parent, tkw_entity *all)
{
    const tkw_colour red = tkw_rgb(RED);
    const tkw_render_target2d looks[] = {
        SQUARE(RED), tkw_circle(5, red), tkw_polygon(triangle, 3, red),
        tkw_sprite("lamp.png", NULL), tkw_label("Hi\nyou", 12, red)};
    for (size_t i = 0; i < LENGTH(looks); i++)
        assert_ok(tkw_attach(world, all[i] = spawn_look(0, 0, looks[i]), parent));
}

TEST(nan_infinite_and_zero_scale_transforms_draw_nothing)
{
    static const tkw_transform2d broken[] = {
        {NAN, 9, 0, 1, 1, false},      {9, INFINITY, 0, 1, 1, false},
        {9, 9, NAN, 1, 1, false},      {9, 9, INFINITY, 1, 1, false},
        {9, 9, 0, 0, 1, false},        {9, 9, 1, 1, 0, false},
        {9, 9, 0, NAN, 1, false},      {9, 9, 0, 1, -INFINITY, false},
        {9, 9, 0, 3e38F, 3e38F, false}};
    add_2d();
    tkw_entity all[5];
    const tkw_entity parent = spawn_at(9, 9);
    spawn_one_of_each(parent, all);
    assert_true(draw_plainly() >= 5);
    for (size_t i = 0; i < LENGTH(broken); i++) {
        pose_of(parent) = broken[i];
        assert_int_equal(draw_plainly(), 0);
    }
}

TEST(no_value_in_any_field_harms_the_renderer)
{
    static const float wild[] = {NAN,   INFINITY, -INFINITY, 0,    -3,   1e-40F,
                                 1e-9F, 1e-3F,    3e4F,      1e9F, 3e38F};
    add_2d();
    tkw_entity all[5];
    const tkw_entity parent = spawn_at(20, 20);
    spawn_one_of_each(parent, all);
    tkw_rng rng = {5};
    size_t quads = 0;
    for (int round = 0; round < 1500; round++) {
        tkw_render_target2d *look = &look_of(all[round % 5]);
        tkw_transform2d *pose = &pose_of(all[round % 5]);
        const tkw_render_target2d was = *look;
        float *const fields[] = {&pose->x,        &pose->rotation, &pose->scale_x, &pose->scale_y,
                                 &look->z,        &look->width,    &look->height,  &look->pivot_x,
                                 &look->pivot_y,  &look->size,     &look->corner,  &look->stroke,
                                 &look->softness, &look->opacity,  &look->tint.g};
        for (int i = 0; i < 2; i++) {
            float *field = fields[tkw_random_below(&rng, LENGTH(fields))];
            *field = wild[tkw_random_below(&rng, LENGTH(wild))];
        }
        look->pixelated = tkw_random(&rng) % 2;
        quads += draw_plainly();
        *look = was;
        *pose = tkw_at(0, 0);
    }
    assert_true(quads > 1500 * (size_t)4);
}

TEST(a_world_with_no_renderer_or_a_bad_size_is_not_rendered)
{
    assert_null(tkw_render(world, NULL));
    assert_logged_once(TKW_ERROR_MISSING, "TKW_2D_RENDERER");
    assert_fails(tkw_screenshot(world, NULL, scratch("none.png"), &failure), TKW_ERROR_MISSING,
                 "TKW_2D_RENDERER");
    add_2d();
    assert_null(tkw_render(world, &(tkw_render_desc){.width = -1}));
    assert_logged_once(TKW_ERROR_ARGUMENT, "-1 x 720");
    assert_fails(
        tkw_screenshot(world, &(tkw_render_desc){.height = 99999}, scratch("none.png"), &failure),
        TKW_ERROR_ARGUMENT, "99999");
    assert_null(tkw_canvas_new(world, 0, 5));
    assert_logged_once(TKW_ERROR_ARGUMENT, "0 x 5");
}

TEST(a_steady_picture_allocates_nothing_and_changing_shapes_do_not_pile_up)
{
    add_2d();
    tkw_entity all[5];
    spawn_one_of_each(spawn_at(20, 20), all);
    const uint64_t key = tkw_render(world, NULL)->textures[0].key;
    const size_t calls = world_heap.calls;
    assert_int_equal(tkw_render(world, NULL)->textures[0].key, key);
    assert_int_equal(world_heap.calls, calls);

    for (int i = 0; i < 120; i++) {
        look_of(all[1]).width = 500 + (float)i;
        assert_non_null(tkw_render(world, NULL));
        assert_in_range(world_heap.bytes, 0, 48 << 20);
    }
}

/* A floor of 9 x 9 tiles round (5000, 5000), some of them mirrored or turned by quarters. */
static void lay_floor(tkw_render_target2d look)
{
    assert_ok(tkw_destroy_all(world, NULL));
    look.width = look.height = 12;
    for (int i = 0; i < 81; i++) {
        const int column = i % 9 - 4, row = i / 9 - 4;
        const tkw_entity tile = spawn_look(5000 + 12 * (float)column, 5000 + 12 * (float)row, look);
        pose_of(tile).rotation = (float)(i % 4) * QUARTER_TURN;
        pose_of(tile).scale_x = i % 5 ? 1 : -1;
    }
}

TEST(boxes_and_sprites_that_abut_show_no_seam_under_any_camera)
{
    uint8_t tile[6 * 6][4];
    memset(tile, 255, sizeof tile);
    tile[14][0] = 250; /* a tile need not be opaque all through */
    tile[14][3] = 254;
    add_2d();
    assert_ok(tkw_image_add(world, &(tkw_image_desc){"tile", NULL, *tile, .width = 6, 6}, NULL));
    tkw_render_target2d looks[] = {SQUARE(WHITE), tkw_sprite("tile", NULL), tkw_sprite("tile", "")};
    looks[2].pixelated = true;
    tkw_rng rng = {7};
    for (size_t i = 0; i < LENGTH(looks); i++) {
        lay_floor(looks[i]);
        const tkw_entity camera = spawn_at(0, 0);
        for (int round = 0; round < 40; round++) {
            pose_of(camera) = tkw_at(5000 + (round < 4 ? 0.5F : any(&rng, -2, 2)), 5000.5F);
            pose_of(camera).rotation = round % 2 ? any(&rng, 0, 7) : 0;
            assert_ok(
                tkw_set(world, camera, tkw_camera2d, {.zoom = round < 4 ? 1 : any(&rng, 1, 3)}));
            draw_plainly();
            for (int at = 0; at < SIDE * SIDE; at++)
                assert_in_range(pixel(at % SIDE, at / SIDE) & 255, 250, 255);
        }
    }
}

TEST(translucent_boxes_that_abut_do_not_overlap)
{
    add_2d();
    lay_floor(tkw_box(12, 12, (tkw_colour){1, 1, 1, 0.5F}));
    assert_ok(tkw_set(world, spawn_at(5000.5F, 5000.3F), tkw_camera2d, {.zoom = 4.0F / 3}));
    draw_plainly();
    for (int at = 0; at < SIDE * SIDE; at++)
        assert_pixel(at % SIDE, at / SIDE, 0x808080);
}

TEST(a_long_thin_turned_sprite_covers_its_true_area)
{
    static uint8_t white[512 * 512 * 4];
    memset(white, 255, sizeof white);
    add_2d();
    assert_ok(
        tkw_image_add(world, &(tkw_image_desc){"beam", NULL, white, .width = 512, 512}, NULL));
    const tkw_entity beam = spawn_look(256, 256, tkw_sprite("beam", NULL));
    look_of(beam).width = 600;
    look_of(beam).height = 2;
    look_of(beam).pixelated = true;
    pose_of(beam).rotation = 0.7F;
    draw_view((tkw_render_desc){.width = 512, .height = 512});
    assert_near(lit_area(), 1200, 12);
}

TEST(a_thin_box_by_itself_keeps_its_area_as_it_moves_and_a_thin_sprite_never_vanishes)
{
    uint8_t white[4 * 4 * 4];
    memset(white, 255, sizeof white);
    add_2d();
    assert_ok(tkw_image_add(world, &(tkw_image_desc){"ray", NULL, white, .width = 4, 4}, NULL));
    const tkw_entity thing = spawn_look(0, 32, tkw_box(1.5F, 20, tkw_rgb(WHITE)));
    for (int i = 0; i < 10; i++) {
        pose_of(thing).x = 30 + (float)i / 10;
        draw_plainly();
        assert_near(lit_area(), 30, 1);
    }
    assert_ok(tkw_set(world, thing, tkw_render_target2d, tkw_sprite("ray", NULL)));
    look_of(thing).width = 0.6F;
    look_of(thing).height = 20;
    for (int i = 0; i < 10; i++) {
        pose_of(thing).x = 30 + (float)i / 10;
        draw_plainly();
        assert_true(lit_area() > 2);
    }
}

TEST(thin_boxes_that_abut_each_other_or_a_wide_one_show_no_seam)
{
    add_2d();
    float left = -60;
    for (int i = 0; left < 60; i++) {
        const float width = i % 3 == 2 ? 9 : 1.5F;
        spawn_look(left + width / 2, 0, tkw_box(width, 120, tkw_rgb(WHITE)));
        left += width;
    }
    const tkw_entity camera = spawn_at(0, 0);
    tkw_rng rng = {7};
    for (int round = 0; round < 20; round++) {
        pose_of(camera) = tkw_at(any(&rng, -2, 2), 0);
        pose_of(camera).rotation = round % 2 ? any(&rng, 0, 7) : 0;
        assert_ok(tkw_set(world, camera, tkw_camera2d, {.zoom = any(&rng, 1, 2)}));
        draw_plainly();
        assert_near(lit_area(), SIDE * SIDE, 0.01);
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
