/* Particles, and pictures of moments between steps. */
#include "2d/stage.h"

#define emitter_of(entity) value_of(entity, tkw_emitter2d)

static tkw_entity spawn_emitter(float x, float y)
{
    const tkw_entity entity = spawn_look(x, y, tkw_box(2, 2, tkw_rgb(WHITE)));
    assert_ok(tkw_add(world, entity, tkw_emitter2d));
    emitter_of(entity).spread = 0;
    emitter_of(entity).colour_end.a = 1;
    return entity;
}

TEST(a_rate_gives_an_even_stream_whatever_the_step)
{
    static const int steps[] = {1, 25, 250};
    add_2d();
    for (size_t i = 0; i < LENGTH(steps); i++) {
        const tkw_entity entity = spawn_emitter(0, 0);
        emitter_of(entity).rate = 31;
        for (int passed = 0; passed < 500; passed += steps[i])
            assert_ok(tkw_step(world, MS(steps[i])));
        assert_int_equal(emitter_of(entity).particles.count, 15);
        for (int born = 0; born < 15; born++)
            assert_near(emitter_of(entity).particles.items[born].age, 0.5 - (born + 1) / 31.0,
                        1e-4);
    }
}

TEST(each_emitter_of_a_long_chain_emits_where_it_is_in_that_step)
{
    static tkw_entity chain[200];
    add_2d();
    for (size_t i = 0; i < LENGTH(chain); i++) {
        chain[i] = spawn_emitter(1, 0);
        if (i) assert_ok(tkw_attach(world, chain[i], chain[i - 1]));
    }
    for (int step = 0; step < 2; step++) {
        pose_of(chain[0]).y = (float)step;
        for (size_t i = 0; i < LENGTH(chain); i++)
            emitter_of(chain[i]).burst = 1;
        assert_ok(tkw_step(world, MS(1)));
        for (size_t i = 0; i < LENGTH(chain); i++) {
            assert_exactly(emitter_of(chain[i]).particles.items[step].x, (double)i + 1);
            assert_exactly(emitter_of(chain[i]).particles.items[step].y, step);
        }
    }
}

TEST(a_moving_emitter_leaves_an_even_trail_but_none_along_a_teleport)
{
    add_2d();
    const tkw_entity ship = spawn_at(0, 0), engine = spawn_emitter(0, 0);
    assert_ok(tkw_attach(world, engine, ship));
    assert_ok(tkw_set(world, ship, tkw_rigid_body2d, {.vx = 160}));
    emitter_of(engine).rate = 16;
    emitter_of(engine).life = TKW_MINUTE;
    assert_ok(tkw_step(world, 0));
    for (int step = 0; step < 3; step++) {
        if (step == 2) assert_ok(tkw_teleport(world, ship, 1000, 0));
        assert_ok(tkw_step(world, MS(250)));
    }
    assert_int_equal(emitter_of(engine).particles.count, 12);
    for (int born = 0; born < 12; born++)
        assert_exactly(emitter_of(engine).particles.items[born].x,
                       born < 8 ? 10 + 10 * born : 1040);
}

TEST(particles_are_born_within_their_ranges_in_the_turned_fan)
{
    add_2d();
    const tkw_entity entity = spawn_emitter(100, 50);
    pose_of(entity).rotation = QUARTER_TURN;
    assert_ok(tkw_set(world, entity, tkw_emitter2d,
                      {.burst = 500,
                       .life = MS(1000),
                       .life_max = MS(2000),
                       .speed = 10,
                       .speed_max = 20,
                       .direction = 0.5F,
                       .spread = 0.2F,
                       .radius = 4,
                       .spin = 2}));
    run_steps(1);
    double speeds = 0;
    for (int i = 0; i < 500; i++) {
        const tkw_particle born = emitter_of(entity).particles.items[i];
        assert_near(hypotf(born.vx, born.vy), 15, 5.001);
        assert_near(atan2f(born.vy, born.vx), QUARTER_TURN + 0.5, 0.1001);
        assert_near(hypotf(born.x - 100, born.y - 50), 0, 4.001);
        assert_near(born.life, 1.5, 0.5);
        assert_near(born.spin, 0, 2);
        speeds += hypotf(born.vx, born.vy);
    }
    assert_near(speeds / 500, 15, 0.5);
}

TEST(a_particle_falls_slows_grows_and_changes_colour_over_its_life)
{
    add_2d();
    const tkw_entity entity = spawn_emitter(4, 4);
    assert_ok(tkw_set(world, entity, tkw_emitter2d,
                      {.burst = 1,
                       .life = MS(2000),
                       .speed = 20,
                       .gravity_y = 60,
                       .size = 1,
                       .size_end = 3,
                       .colour = tkw_rgb(RED),
                       .colour_end = tkw_rgb(YELLOW)}));
    assert_ok(tkw_step(world, 0));
    pose_of(entity).x = 50;
    assert_ok(tkw_step(world, MS(1000)));
    draw_plainly();
    assert_lit(22, 32, 4, 4);
    assert_pixel_near(23, 33, 0xff8000);

    emitter_of(entity).gravity_y = 0;
    emitter_of(entity).drag = 20;
    draw_plainly();
    assert_lit(3, 2, 4, 4);
}

TEST(an_aligned_particle_points_its_way_and_a_sprite_plays_over_its_life)
{
    add_2d();
    const tkw_entity entity = spawn_emitter(32, 10);
    assert_ok(tkw_set(world, entity, tkw_render_target2d, tkw_sprite("lamp_hash.json", "on")));
    look_of(entity).height = 2;
    tkw_emitter2d *emitter = &emitter_of(entity);
    emitter->burst = 1;
    emitter->aligned = true;
    emitter->gravity_y = 80;
    assert_ok(tkw_step(world, 0));
    assert_ok(tkw_step(world, MS(500)));
    draw_plainly();
    assert_lit(31, 16, 2, 8);
    assert_pixel_near(31, 20, GREEN);
}

TEST(an_emitter_keeps_to_its_limit_and_can_destroy_itself_when_it_is_spent)
{
    add_2d();
    const tkw_entity entity = spawn_emitter(0, 0), wild = spawn_emitter(0, 0);
    emitter_of(entity).burst = UINT32_MAX;
    emitter_of(entity).limit = 7;
    emitter_of(entity).destroys = true;
    emitter_of(wild).rate = INFINITY;
    assert_ok(tkw_step(world, MS(1)));
    assert_int_equal(emitter_of(entity).particles.count, 7);
    assert_int_equal(emitter_of(wild).particles.count, 10000);
    emitter_of(wild).rate = NAN;
    assert_ok(tkw_step(world, MS(999)));
    assert_true(tkw_alive(world, entity));
    assert_ok(tkw_step(world, MS(2)));
    assert_false(tkw_alive(world, entity));
    assert_int_equal(emitter_of(wild).particles.count, 0);
}

static tkw_entity spawn_mover(void)
{
    const tkw_entity entity = spawn_look(1, 1, tkw_box(2, 2, tkw_rgb(RED)));
    assert_ok(tkw_set(world, entity, tkw_rigid_body2d, {.vx = 160}));
    return entity;
}

static void add_fixed_2d(void)
{
    assert_ok(
        tkw_phase_add(world, &(tkw_phase_desc){.name = "fixed", .fixed = true, .period = MS(100)}));
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.phase = "fixed"}));
}

TEST(a_picture_blends_between_the_last_two_runs_of_a_fixed_phase)
{
    add_fixed_2d();
    const tkw_entity child = spawn_look(0, 10, tkw_box(2, 2, tkw_rgb(RED)));
    assert_ok(tkw_attach(world, child, spawn_mover()));
    assert_ok(tkw_step(world, MS(200)));
    for (int quarter = 0; quarter < 6; quarter++) {
        draw_plainly();
        assert_lit(16 + 4 * quarter, 0, 2, 12);
        assert_ok(tkw_step(world, MS(25)));
    }
}

TEST(the_camera_and_particles_blend_too)
{
    add_fixed_2d();
    const tkw_entity camera = spawn_at(32, 32), source = spawn_emitter(41, 1);
    assert_ok(tkw_add(world, camera, tkw_camera2d));
    assert_ok(tkw_set(world, camera, tkw_rigid_body2d, {.vx = 80}));
    emitter_of(source).burst = 1;
    emitter_of(source).speed = 200;
    emitter_of(source).direction = QUARTER_TURN;
    assert_ok(tkw_step(world, MS(250)));
    draw_plainly();
    assert_lit(28, 10, 2, 2);
}

TEST(a_loop_with_whole_fixed_steps_blends_by_its_lag)
{
    add_2d();
    const tkw_entity entity = spawn_mover();
    tkw_remember_poses(world);
    assert_ok(tkw_step(world, MS(100)));
    draw(.lag = 0.25F);
    assert_lit(12, 0, 2, 2);

    assert_ok(tkw_teleport(world, entity, 41, 1));
    draw(.lag = 0.25F);
    assert_lit(40, 0, 2, 2);
    assert_refused(tkw_teleport(world, tkw_spawn(world), 0, 0), TKW_ERROR_MISSING, "Transform2D");
}

TEST(a_new_entity_does_not_blend_from_the_one_whose_slot_it_has)
{
    add_2d();
    const tkw_entity old = spawn_mover();
    tkw_remember_poses(world);
    assert_ok(tkw_destroy(world, old));
    assert_int_equal(spawn_look(41, 1, tkw_box(2, 2, tkw_rgb(RED))).index, old.index);
    draw(.lag = 0.5F);
    assert_lit(40, 0, 2, 2);
}

TEST(a_turn_blends_the_shorter_way)
{
    add_2d();
    const tkw_entity entity = spawn_look(32, 32, tkw_box(10, 2, tkw_rgb(RED)));
    look_of(entity).pivot_x = 0;
    pose_of(entity).rotation = 3;
    tkw_remember_poses(world);
    pose_of(entity).rotation = -3;
    draw(.lag = 0.5F);
    assert_lit(22, 31, 10, 2);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
