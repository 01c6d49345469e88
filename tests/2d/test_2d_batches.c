/* What the 2D library refuses in a batch, and in other callbacks. */
#include "2d/stage.h"

enum { CALLS = 18 };
static tkw_status statuses[CALLS];
static tkw_error errors[CALLS];

static void call_everything(tkw_batch *batch)
{
    tkw_world *inside = batch->world;
    const uint8_t pixel[4] = {0};
    const tkw_image_desc image = {.name = "dot", .pixels = pixel, .width = 1, .height = 1};
    const tkw_status all[] = {tkw_image_add(inside, &image, &errors[0]),
                              tkw_font_add(inside, "font", "font.ttf", &errors[1]),
                              tkw_assets_check(inside, &errors[2]),
                              tkw_record_save(inside, "run.tki", &errors[3]),
                              tkw_playback_open(inside, "run.tki", &errors[4]),
                              tkw_screenshot(inside, NULL, "shot.png", &errors[5]),
                              tkw_assets_folder(inside, "elsewhere"),
                              tkw_animate(inside, seen.entity, NULL, 1),
                              tkw_teleport(inside, seen.entity, 5, 5),
                              tkw_feed_button(inside, TKW_KEY_SPACE, true),
                              tkw_feed_mouse(inside, 1, 1),
                              tkw_feed_wheel(inside, 1, 1),
                              tkw_feed_pad(inside, 0, &(tkw_pad){0}),
                              tkw_record_begin(inside),
                              tkw_playback_step(inside)};
    memcpy(statuses, all, sizeof all);
    seen.calls = LENGTH(all);
    seen.flag = tkw_render(inside, NULL) != NULL;
}

TEST(calls_that_change_assets_input_or_pictures_are_refused_in_a_batch)
{
    add_2d();
    seen.entity = spawn_look(1, 2, (tkw_render_target2d){.kind = TKW_SPRITE});
    spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = call_everything,
               .looks_up = TKW_TYPES(tkw_transform2d, tkw_render_target2d));
    (void)tkw_step(world, MS(1));
    assert_logged(TKW_ERROR_BUSY, "batch");

    assert_true(seen.calls > 0);
    for (int i = 0; i < seen.calls; i++)
        assert_status(statuses[i], TKW_ERROR_BUSY);
    for (int i = 0; i < 6; i++)
        assert_status(errors[i].status, TKW_ERROR_BUSY);
    assert_false(seen.flag);
    assert_exactly(pose_of(seen.entity).x, 1);
    assert_false(tkw_down(tkw_pending_input(world), TKW_KEY_SPACE));
}

static void play_from_a_system(tkw_ctx *ctx)
{
    seen.status = tkw_playback_step(ctx->world);
}

TEST(playing_a_step_from_a_system_is_refused_and_loses_no_step)
{
    add_2d();
    assert_ok(tkw_playback_open(world, TESTS_DIR "/formats/input_v1.tki", NULL));
    add_system(.update = play_from_a_system);
    run_steps(1);
    assert_refused(seen.status, TKW_ERROR_BUSY, "");
    assert_int_equal(tkw_playback_get(world).left, 3);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
