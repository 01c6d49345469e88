/* The 2D state in the history: what a step costs, and that a rewind is exact. */
#include "2d/stage.h"
#include "support/oracle.h"

enum { COLLIDERS = 4000, STEPS = 10 };

static size_t count_near(float x)
{
    return tkw_overlapping(world, &(tkw_collider2d){.x = x, .radius = 1}, NULL, 0);
}

TEST(colliders_that_stand_still_cost_the_history_nothing)
{
    add_2d();
    tkw_entity mover = NO_ENTITY;
    for (int i = 0; i < COLLIDERS; i++) {
        mover = spawn_at(9 * (float)i, 0);
        assert_ok(tkw_set(world, mover, tkw_collider2d, {.radius = 1}));
    }
    run_steps(2);
    assert_ok(tkw_history_keep(world, STEPS));
    const size_t before = tkw_history_get(world).bytes;
    for (int step = 1; step <= STEPS; step++) {
        pose_of(mover).x = -9 * (float)step;
        run_steps(1);
    }
    assert_in_range((tkw_history_get(world).bytes - before) / STEPS, 1, 16 << 10);
    assert_ok(tkw_rewind(world, 4));
    assert_int_equal(count_near(-9 * (STEPS - 4)), 1);
    assert_int_equal(count_near(-9 * STEPS), 0);
}

TEST(snapshots_see_motion_particles_and_teleports)
{
    add_2d();
    const tkw_entity source = spawn_at(0, 0);
    assert_ok(tkw_add(world, source, tkw_emitter2d));
    assert_ok(tkw_add(world, source, tkw_rigid_body2d));
    assert_ok(tkw_history_keep(world, STEPS));
    for (int step = 0; step < 40; step++) {
        if (step % 20 == 5) value_of(source, tkw_emitter2d).rate = step < 20 ? 3000 : 0;
        if (step % 9 == 8) tkw_teleport(world, source, 5, (float)step);
        assert_hash_is_exact();
        run_steps(1);
        assert_is_of_now(tkw_history_snapshot(world, 0));
        if (step % 7 == 6) assert_ok(tkw_rewind(world, 2));
        assert_int_equal(full_hash(world), tkw_snapshot_hash(tkw_history_snapshot(world, 0)));
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
