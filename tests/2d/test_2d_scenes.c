/* The 2D components in scene files. */
#include "2d/stage.h"

#ifdef HAS_SCENES
#include <tickwork/scene.h>

#define named(name, T) value_of(tkw_named(world, name), T)

static void load(tkw_scene_desc desc)
{
    add_2d();
    if (tkw_scene_load(world, &desc, &failure)) fail_msg("%s", failure.message);
}

TEST(the_falling_scene_gives_its_known_speeds_and_heights)
{
    static const double speeds[] = {5, 10, 12, 12}, heights[] = {2.5, 7.5, 13.5, 19.5};
    load((tkw_scene_desc){.path = TESTS_DIR "/../scenes/falling.json"});
    for (int step = 0; step < 4; step++) {
        assert_ok(tkw_step(world, MS(500)));
        assert_exactly(named("dropped", tkw_rigid_body2d).vy, speeds[step]);
        assert_exactly(named("dropped", tkw_transform2d).y, heights[step]);
        assert_exactly(named("thrown", tkw_rigid_body2d).vy, -15 + 5 * step);
        assert_int_equal(tkw_alive(world, tkw_named(world, "brief")), step < 2);
        assert_int_equal(tkw_alive(world, tkw_named(world, "label")), step < 2);
    }
    assert_exactly(named("thrown", tkw_transform2d).x, 4);
}

TEST(a_scene_names_sprites_shapes_and_text_and_its_dump_draws_the_same)
{
    load((tkw_scene_desc){.path = DATA "/stage.json"});
    assert_ok(tkw_assets_check(world, NULL));
    assert_ok(tkw_step(world, MS(150)));
    draw_plainly();
    assert_pixel(0, 0, 0x000033);
    assert_pixel(8, 8, GREEN);
    assert_pixel(32, 8, YELLOW);
    assert_pixel(52, 8, RED);
    const uint64_t picture = picture_hash();

    assert_ok(tkw_scene_dump(world, &(tkw_dump_desc){.path = scratch("dump.json")}, NULL));
    reopen_world();
    load((tkw_scene_desc){.path = scratch("dump.json")});
    draw_plainly();
    assert_int_equal(picture_hash(), picture);
}
#endif

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
