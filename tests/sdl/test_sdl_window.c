/* The window and the GPU back end, on SDL's offscreen driver. */
#define _POSIX_C_SOURCE 200809L
#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <stdlib.h>
#include <tickwork/window.h>

#include "2d/stage.h"

enum { WIDTH = 320, HEIGHT = 200 };

#define OFFSCREEN .offscreen = true, .view.width = WIDTH, .view.height = HEIGHT

static tkw_window *open_window(tkw_window_desc desc)
{
    tkw_window *window = tkw_window_open(world, &desc, &failure);
    if (!window) fail_msg("%s", failure.message);
    return window;
}

static void spawn_medley(tkw_rng *rng, bool pixelated)
{
    static const tkw_point fin[] = {{0, -14}, {12, 12}, {0, 5}, {-12, 12}};
    for (int i = 0; i < 150; i++) {
        const tkw_colour colour = tkw_rgb((uint32_t)tkw_random(rng) | 0x404040);
        const tkw_render_target2d looks[] = {
            tkw_sprite("lamp.png", NULL), tkw_sprite("lamp_hash.json", "twice"),
            tkw_circle(9, colour),        tkw_box(30, 12, colour),
            tkw_polygon(fin, 4, colour),  tkw_label("Gpü 42", 14, colour)};
        const float x = any(rng, -10, WIDTH + 10), y = any(rng, -10, HEIGHT + 10);
        const tkw_entity entity = spawn_look(x, y, looks[i % 6]);
        if (tkw_random(rng) % 2) pose_of(entity).rotation = any(rng, 0, 7);
        if (tkw_random(rng) % 2) pose_of(entity).scale_x = any(rng, -3, 3);
        if (tkw_random(rng) % 2) look_of(entity).tint = colour;
        if (tkw_random(rng) % 2) look_of(entity).opacity = any(rng, 0, 1);
        look_of(entity).additive = tkw_random(rng) % 3 == 0;
        look_of(entity).pixelated = pixelated;
    }
    look_of(spawn_look(100, 90, tkw_box(150, 170, tkw_rgb(0x406080)))).opacity = 0.3F;
}

/* Counts the pixels in which the window's picture is further than `margin` from the CPU's. */
static int count_strays(tkw_window *window, int margin)
{
    const tkw_render_desc view = tkw_window_view(window);
    assert_ok(tkw_window_draw(window, tkw_render(world, &view)));
    tkw_canvas *shown = tkw_window_read(window);
    tkw_window_show(window);
    assert_non_null(shown);
    assert_true(draw_view(view) > 100);
    int strays = 0;
    for (int i = 0; i < shown->width * shown->height; i++)
        strays +=
            colour_distance(shown->pixels[i], pixel(i % shown->width, i / shown->width)) > margin;
    tkw_canvas_free(shown);
    return strays;
}

/* The tolerances are those in docs/rendering.md. */
TEST(the_gpu_draws_what_the_cpu_does_and_is_not_sdls_software_renderer)
{
    add_2d();
    tkw_window *window =
        open_window((tkw_window_desc){OFFSCREEN, .view.pixel_width = 400, .view.pixel_height = 200,
                                      .view.background = tkw_rgb(0x101828)});
    assert_string_equal(SDL_GetCurrentVideoDriver(), "offscreen");
    assert_string_not_equal(tkw_window_driver(window), "cpu");
    assert_string_not_equal(tkw_window_driver(window), "software");

    tkw_rng rng = {1};
    for (int round = 0; round < 12; round++) {
        assert_ok(tkw_destroy_all(world, NULL));
        spawn_medley(&rng, round % 2);
        assert_in_range(count_strays(window, 6), 0, round % 2 ? WIDTH * HEIGHT / 1000 : 0);
    }
    tkw_window_close(window);
}

TEST(a_window_can_draw_on_the_cpu)
{
    add_2d();
    spawn_medley(&(tkw_rng){2}, true);
    tkw_window *window = open_window((tkw_window_desc){OFFSCREEN, .cpu = true});
    assert_string_equal(tkw_window_driver(window), "cpu");
    assert_int_equal(count_strays(window, 0), 0);
    tkw_window_close(window);
}

TEST(an_image_that_is_replaced_is_replaced_on_the_gpu)
{
    add_2d();
    tkw_window *window = open_window((tkw_window_desc){OFFSCREEN});
    spawn_look(0.5F, 0.5F, tkw_sprite("dot", NULL));
    for (uint32_t red = 10; red < 250; red += 20) {
        const uint8_t rgba[] = {(uint8_t)red, 0, 0, 255};
        assert_ok(tkw_image_add(world, &(tkw_image_desc){"dot", NULL, rgba, .width = 1, 1}, NULL));
        const tkw_render_desc view = tkw_window_view(window);
        assert_ok(tkw_window_draw(window, tkw_render(world, &view)));
        tkw_canvas *shown = tkw_window_read(window);
        assert_int_equal(shown->pixels[0], 0xff000000 | red << 16);
        tkw_canvas_free(shown);
        tkw_window_show(window);
    }
    tkw_window_close(window);
}

static void push(SDL_Event event)
{
    assert_int_equal(SDL_PushEvent(&event), 1);
}

TEST(keys_and_the_mouse_are_fed_to_the_world_in_the_views_units)
{
    add_2d();
    tkw_window *window = open_window(
        (tkw_window_desc){OFFSCREEN, .view.pixel_width = 800, .view.pixel_height = 400});
    push((SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.scancode = SDL_SCANCODE_F5}});
    push((SDL_Event){
        .button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_RIGHT, .x = 100, .y = 60}});
    push((SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = 2}});
    assert_true(tkw_window_poll(window));
    run_steps(1);
    const tkw_input *input = tkw_step_input(world);
    assert_true(tkw_pressed(input, TKW_KEY_F5) && tkw_down(input, TKW_MOUSE_RIGHT));
    assert_exactly(input->mouse_x, 10);
    assert_exactly(input->mouse_y, 30);
    assert_exactly(input->wheel_y, 2);
    push((SDL_Event){.type = SDL_QUIT});
    assert_false(tkw_window_poll(window));
    tkw_window_close(window);
}

TEST(a_gamepad_is_fed_from_when_it_is_plugged_in_until_it_is_unplugged)
{
    add_2d();
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    tkw_window *window = open_window((tkw_window_desc){OFFSCREEN});
    assert_true(tkw_window_poll(window));
    const int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
    SDL_Joystick *stick = SDL_JoystickOpen(device);
    assert_true(stick && tkw_window_poll(window));
    SDL_JoystickSetVirtualButton(stick, SDL_CONTROLLER_BUTTON_START, SDL_PRESSED);
    SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_RIGHTY, INT16_MIN);
    assert_true(tkw_window_poll(window));

    const tkw_input *input = tkw_pending_input(world);
    const int pad = device < TKW_MAX_PADS ? device : 0; /* after any real ones */
    assert_true(tkw_down(input, TKW_PAD_START + pad * TKW_NEXT_PAD));
    assert_exactly(input->pads[pad].right_y, -1);
    SDL_JoystickClose(stick);
    SDL_JoystickDetachVirtual(device);
    assert_true(tkw_window_poll(window));
    assert_false(tkw_down(input, TKW_PAD_START + pad * TKW_NEXT_PAD));
    assert_exactly(input->pads[pad].right_y, 0);
    tkw_window_close(window);
}

static void open_falling_world(void)
{
    reopen_world();
    add_2d();
    const tkw_entity entity = spawn_look(50, 0, tkw_sprite("lamp_hash.json", NULL));
    assert_ok(tkw_add(world, entity, tkw_animation2d));
    assert_ok(tkw_set(world, entity, tkw_rigid_body2d, {.ay = 100}));
}

static bool take_ten_steps(tkw_world *stepped, tkw_time delta, void *user)
{
    (void)user;
    push((SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.scancode = SDL_SCANCODE_A}});
    assert_ok(tkw_step(stepped, delta));
    return tkw_steps(stepped) < 10;
}

TEST(a_run_in_a_window_has_the_hash_of_one_without)
{
    open_falling_world();
    for (int step = 0; step < 10; step++)
        assert_ok(tkw_step(world, MS(20)));
    const uint64_t hash = tkw_hash(world);
    open_falling_world();
    assert_ok(tkw_window_run(
        world,
        &(tkw_window_desc){OFFSCREEN, .no_input = true, .delta = MS(20), .step = take_ten_steps},
        &failure));
    assert_int_equal(tkw_hash(world), hash);
}

static void stop_after_a_step(tkw_window *window, void *user)
{
    (void)window, (void)user;
    if (tkw_steps(world)) tkw_stop(world);
}

TEST(a_run_ends_when_it_is_stopped_or_cannot_draw)
{
    assert_fails(tkw_window_run(world, &(tkw_window_desc){OFFSCREEN}, &failure), TKW_ERROR_MISSING,
                 "TKW_2D_RENDERER");
    open_falling_world();
    assert_ok(
        tkw_window_run(world, &(tkw_window_desc){OFFSCREEN, .frame = stop_after_a_step}, &failure));
    assert_true(tkw_steps(world) > 0);
    assert_int_equal(tkw_now(world), (tkw_time)tkw_steps(world) * TKW_SECOND / 60);
    assert_false(tkw_take_stop(world));
}

TEST(a_bad_size_is_refused)
{
    assert_null(tkw_window_open(world, &(tkw_window_desc){.view.width = -4}, NULL));
    assert_logged_once(TKW_ERROR_ARGUMENT, "negative");
}

TEST(with_no_display_a_window_says_so)
{
    add_2d();
    setenv("SDL_VIDEODRIVER", "x11", 1);
    unsetenv("DISPLAY");
    assert_fails(tkw_window_run(world, NULL, &failure), TKW_ERROR_MISSING, "no display");
    unsetenv("SDL_VIDEODRIVER");
}

TEST(the_back_ends_agree_on_beams_and_on_large_magnified_sprites)
{
    static uint8_t checks[27 * 15][4];
    for (size_t i = 0; i < LENGTH(checks); i++)
        memcpy(checks[i], i % 2 ? "\0\0\0\xff" : "\xff\xff\xff\xff", 4);
    add_2d();
    assert_ok(tkw_image_add(world, &(tkw_image_desc){"it", NULL, *checks, .width = 27, 15}, NULL));
    tkw_window *window =
        open_window((tkw_window_desc){.offscreen = true, .view = {.width = 1920, .height = 120}});
    const tkw_entity board = spawn_look(960, 60, tkw_sprite("it", NULL));
    look_of(board).pixelated = true;
    pose_of(board).scale_x = pose_of(board).scale_y = 71;
    for (int i = 0; i < 101; i++) {
        const tkw_entity beam = spawn_look(19 * (float)i, 60, tkw_box(100, 100, tkw_rgb(RED)));
        assert_ok(
            tkw_set(world, beam, tkw_transform2d, {19 * (float)i, 60, 0.8F, 14, 0.02F, false}));
    }
    assert_int_equal(count_strays(window, 6), 0);
    tkw_window_close(window);
}

#define SMALL .offscreen = true, .cpu = true, .view = {.width = 64, .height = 64}

TEST(a_pad_that_is_connected_already_works_in_each_window_and_is_let_go_when_one_closes)
{
    add_2d();
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    assert_int_equal(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER), 0);
    const int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
    const int south = TKW_PAD_SOUTH + (device < TKW_MAX_PADS ? device : 0) * TKW_NEXT_PAD;
    SDL_JoystickSetVirtualButton(SDL_JoystickOpen(device), SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    const tkw_input *input = tkw_pending_input(world);
    for (int round = 0; round < 2; round++) {
        tkw_window *window = open_window((tkw_window_desc){SMALL});
        push((SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.scancode = SDL_SCANCODE_W}});
        assert_true(tkw_window_poll(window));
        assert_true(tkw_down(input, south) && tkw_down(input, TKW_KEY_W));
        tkw_window_close(window);
        assert_false(tkw_down(input, south) || tkw_down(input, TKW_KEY_W));
    }
    SDL_Quit();
}

TEST(a_window_wants_keys_and_buttons_by_their_place_and_the_wheel_as_it_was_turned)
{
    add_2d();
    tkw_window *window = open_window((tkw_window_desc){SMALL});
    assert_false(SDL_IsTextInputActive());
    assert_false(SDL_GetHintBoolean(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, SDL_TRUE));
    assert_true(SDL_GetHintBoolean("SDL_WINDOWS_DPI_SCALING", SDL_FALSE));
    push((SDL_Event){
        .wheel = {.type = SDL_MOUSEWHEEL, .preciseY = -1, .direction = SDL_MOUSEWHEEL_FLIPPED}});
    assert_true(tkw_window_poll(window));
    assert_exactly(tkw_pending_input(world)->wheel_y, 1);
    tkw_window_close(window);
}

TEST(an_offscreen_window_leaves_the_users_choice_of_driver)
{
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    tkw_window *window = open_window((tkw_window_desc){SMALL});
    assert_string_equal(SDL_GetCurrentVideoDriver(), "offscreen");
    assert_string_equal(SDL_GetHint("SDL_VIDEODRIVER"), "dummy");
    tkw_window_close(window);
    unsetenv("SDL_VIDEODRIVER");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
