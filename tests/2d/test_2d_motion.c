/* Transforms, motion, lifetimes, and where their systems go. */
#include "2d/space/motion.h"
#include "2d/stage.h"

static void assert_takes(tkw_entity entity, float x, float y, float to_x, float to_y)
{
    const tkw_point to = tkw_matrix_apply(tkw_world_matrix(world, entity), (tkw_point){x, y});
    assert_exactly(to.x, to_x);
    assert_exactly(to.y, to_y);
}

static tkw_entity spawn_turned(void)
{
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set(world, entity, tkw_transform2d, {10, 20, QUARTER_TURN, 2, 3, false}));
    return entity;
}

static tkw_entity spawn_below(tkw_entity parent, float x, float y)
{
    const tkw_entity child = spawn_at(x, y);
    assert_ok(tkw_attach(world, child, parent));
    return child;
}

TEST(a_transform_scales_then_rotates_then_translates)
{
    const tkw_entity entity = spawn_turned();
    assert_takes(entity, 1, 0, 10, 22);
    assert_takes(entity, 0, 1, 7, 20);
}

TEST(a_world_matrix_follows_writes_through_pointers_with_no_step)
{
    const tkw_entity parent = spawn_turned(), child = spawn_below(parent, 1, 0);
    assert_takes(child, 0, 1, 7, 22);
    pose_of(parent).x = 110;
    assert_takes(child, 0, 1, 107, 22);
}

TEST(an_entity_with_no_transform_is_where_its_parent_is)
{
    const tkw_entity between = tkw_spawn(world);
    assert_takes(between, 1, 2, 1, 2);
    assert_ok(tkw_attach(world, between, spawn_turned()));
    assert_takes(between, 1, 0, 10, 22);
    assert_takes(spawn_below(between, 1, 0), 0, 0, 10, 22);
}

TEST(a_detached_child_outlives_its_parent_and_loses_its_matrix)
{
    const tkw_entity parent = spawn_turned(), child = spawn_below(parent, 1, 0);
    assert_ok(tkw_detach(world, child));
    assert_takes(child, 0, 0, 1, 0);
    assert_ok(tkw_destroy(world, parent));
    assert_takes(child, 0, 0, 1, 0);
}

TEST(a_child_with_its_own_scale_is_placed_and_turned_but_not_stretched)
{
    const tkw_entity parent = spawn_turned(), child = spawn_below(parent, 1, 0);
    pose_of(child).own_scale = true;
    pose_of(child).scale_x = 5;
    assert_takes(child, 1, 1, 9, 27);
    assert_takes(spawn_below(child, 1, 1), 0, 0, 9, 27);
    pose_of(parent).scale_x = -2;
    assert_takes(child, 1, 1, 9, 23);
}

TEST(a_very_deep_chain_is_placed_and_drawn)
{
    enum { DEPTH = 100000 };
    add_2d();
    tkw_entity last = spawn_at(0, 8);
    for (int i = 1; i < DEPTH; i++) {
        last = spawn_below(last, i % 2 ? 8 : -8, 0);
        assert_ok(tkw_set(world, last, tkw_render_target2d, tkw_box(2, 2, tkw_rgb(RED))));
        look_of(last).z = (float)-i;
    }
    assert_takes(last, 0, 0, 8, 8);
    assert_int_equal(tkw_render(world, NULL)->quad_count, DEPTH - 1);
}

TEST(a_matrix_times_its_inverse_changes_nothing_and_a_flat_one_has_none)
{
    const tkw_matrix matrix = tkw_world_matrix(world, spawn_turned());
    const tkw_point back =
        tkw_matrix_apply(tkw_matrix_multiply(tkw_matrix_invert(matrix), matrix), (tkw_point){3, 4});
    assert_near(back.x, 3, 1e-5);
    assert_near(back.y, 4, 1e-5);
    const tkw_matrix none = tkw_matrix_invert((tkw_matrix){1, 2, 2, 4, 5, 6});
    assert_exactly(fabsf(none.xx) + fabsf(none.yy) + fabsf(none.x), 0);
}

static tkw_entity spawn_body(tkw_rigid_body2d body)
{
    const tkw_entity entity = spawn_at(0, 0);
    assert_ok(tkw_set(world, entity, tkw_rigid_body2d, body));
    return entity;
}

#define body_of(entity) value_of(entity, tkw_rigid_body2d)

TEST(acceleration_comes_before_gravity_and_both_before_the_move)
{
    add_2d();
    const tkw_entity entity = spawn_body((tkw_rigid_body2d){.vx = 1, .ax = 2, .ay = 8, .spin = 3});
    assert_ok(tkw_set(world, entity, tkw_gravity2d, {.y = 10, .terminal_y = 6}));
    assert_ok(tkw_step(world, MS(500)));
    assert_exactly(body_of(entity).vy, 6);
    assert_exactly(pose_of(entity).x, 1);
    assert_exactly(pose_of(entity).y, 3);
    assert_exactly(pose_of(entity).rotation, 1.5);
}

TEST(gravity_stops_at_the_terminal_speed_in_its_own_direction_only)
{
    static const struct {
        float speed, pull, terminal, after;
    } cases[] = {{10, 10, 12, 12},  {20, 10, 12, 20},    {-20, 10, 12, -15},
                 {10, 10, -1, 15},  {-10, -10, 12, -12}, {-20, -10, 12, -20},
                 {20, -10, 12, 15}, {20, 0, 12, 20},     {-2, 10, 0, 0}};
    add_2d();
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const float pull = cases[i].pull, terminal = cases[i].terminal;
        const tkw_entity entity =
            spawn_body((tkw_rigid_body2d){.vx = cases[i].speed, .vy = cases[i].speed});
        assert_ok(tkw_set(world, entity, tkw_gravity2d, {pull, pull, terminal, terminal}));
        assert_ok(tkw_step(world, MS(500)));
        assert_exactly(body_of(entity).vx, cases[i].after);
        assert_exactly(body_of(entity).vy, cases[i].after);
    }
}

TEST(gravity_has_no_terminal_speed_by_default)
{
    const tkw_entity entity = spawn_with(tkw_gravity2d);
    assert_true(value_of(entity, tkw_gravity2d).terminal_x < 0);
    assert_true(value_of(entity, tkw_gravity2d).terminal_y < 0);
    assert_true(tkw_gravity(1, 2).terminal_x < 0 && tkw_gravity(1, 2).terminal_y < 0);
}

TEST(drag_slows_a_body_and_never_turns_it_back)
{
    add_2d();
    const tkw_entity entity = spawn_body((tkw_rigid_body2d){.vx = 8, .drag = 1});
    assert_ok(tkw_step(world, MS(250)));
    assert_exactly(body_of(entity).vx, 6);
    assert_ok(tkw_step(world, MS(5000)));
    assert_exactly(body_of(entity).vx, 0);
}

enum { BODIES = 1003 };

typedef struct bodies {
    tkw_transform2d transforms[BODIES];
    tkw_rigid_body2d bodies[BODIES];
    tkw_gravity2d gravities[BODIES];
} bodies;

static void fill_awkwardly(tkw_rng *rng, void *values, size_t count)
{
    static const float awkward[] = {0, -0.0F, INFINITY, -INFINITY, NAN, 1e-42F, 3e38F, -1};
    for (size_t i = 0; i < count; i++) {
        const float value = tkw_random_below(rng, 6)
                                ? any(rng, -30, 30)
                                : awkward[tkw_random_below(rng, LENGTH(awkward))];
        memcpy((char *)values + i * sizeof value, &value, sizeof value);
    }
}

/* NaNs count as one value, as they do in the hash. */
static void assert_same_bits(const void *a, const void *b, size_t size)
{
    for (size_t at = 0; at < size; at += 4) {
        uint32_t first, second;
        memcpy(&first, (const char *)a + at, 4);
        memcpy(&second, (const char *)b + at, 4);
        if (first << 1 <= 0xff000000U || second << 1 <= 0xff000000U)
            assert_int_equal(first, second);
    }
}

TEST(every_vector_path_gives_the_bits_of_the_plain_one)
{
    static bodies start, plain, wide;
    tkw_rng rng = {1};
    for (int i = 0; i < BODIES; i++) {
        fill_awkwardly(&rng, &start.transforms[i], 5);
        fill_awkwardly(&rng, &start.bodies[i], 6);
        fill_awkwardly(&rng, &start.gravities[i], 4);
    }
    tw2_mover *movers[TW2_MOST_MOVERS];
    const int count = tw2_list_movers(movers);
#if defined(__x86_64__) || defined(__aarch64__)
    assert_true(count >= 2);
#endif
    for (int path = 1; path < count; path++) {
        plain = wide = start;
        for (int step = 0; step < 8; step++) {
            const float dt = step == 5 ? 0 : any(&rng, 0, 0.1F);
            const tkw_gravity2d *gravities = step % 4 == 3 ? NULL : start.gravities;
            movers[0](plain.transforms, plain.bodies, gravities, BODIES - step, dt);
            movers[path](wide.transforms, wide.bodies, gravities, BODIES - step, dt);
            assert_same_bits(&plain, &wide, sizeof plain);
        }
    }
}

TEST(setting_a_lifetime_again_starts_it_again)
{
    add_2d();
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set(world, entity, tkw_lifetime, {MS(10)}));
    run_steps(9);
    assert_ok(tkw_set(world, entity, tkw_lifetime, {MS(5)}));
    run_steps(4);
    assert_true(tkw_alive(world, entity));
    run_steps(1);
    assert_false(tkw_alive(world, entity));
}

TEST(each_system_can_have_its_own_phase_and_clock)
{
    assert_ok(tkw_clock_add(world, "menu"));
    assert_ok(tkw_phase_add(
        world, &(tkw_phase_desc){.name = "physics", .fixed = true, .period = MS(250)}));
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){TKW_2D_MOTION, .phase = "physics"}));
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){TKW_2D_LIFETIME, .clock = "menu"}));
    assert_int_equal(tkw_system_find(world, "tkw.Renderer2D").id, 0);

    const tkw_entity entity = spawn_body((tkw_rigid_body2d){.vx = 4});
    assert_ok(tkw_set(world, entity, tkw_lifetime, {MS(1000)}));
    assert_ok(tkw_step(world, MS(600)));
    assert_exactly(pose_of(entity).x, 2);
    assert_ok(tkw_clock_pause(world, TKW_CLOCK_MAIN, true));
    assert_ok(tkw_step(world, MS(399)));
    assert_exactly(pose_of(entity).x, 2);
    assert_ok(tkw_step(world, MS(1)));
    assert_false(tkw_alive(world, entity));
}

TEST(a_bad_setup_is_named_and_adds_no_system)
{
    assert_refused(tkw_2d_add(world, &(tkw_2d_desc){.phase = "fizz"}), TKW_ERROR_NAME, "fizz");
    assert_refused(tkw_2d_add(world, &(tkw_2d_desc){.clock = "tock"}), TKW_ERROR_NAME, "tock");
    assert_refused(tkw_2d_add(world, &(tkw_2d_desc){.systems = 1 << 20}), TKW_ERROR_ARGUMENT,
                   ".systems");
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_LIFETIME}));
    assert_refused(tkw_2d_add(world, NULL), TKW_ERROR_NAME, "tkw.Expiry");
    assert_int_equal(tkw_system_find(world, "tkw.Motion2D").id, 0);
    assert_null(tkw_step_input(world));
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_ALL & ~TKW_2D_LIFETIME}));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
