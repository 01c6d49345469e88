/* Solids as a game meets them, and that they give one world on any threads and after a restore. */
#include "2d/level.h"

#define CIRCLE(r) ((tkw_collider2d){.radius = (r)})
#define BOX(w, h) ((tkw_collider2d){.width = (w), .height = (h)})
#define solid_of(entity) value_of(entity, tkw_solid_body2d)
#define motion_of(entity) value_of(entity, tkw_rigid_body2d)

static const tkw_collider2d both_shapes[] = {{.width = 12, .height = 12}, {.radius = 6}};

static void add_solids(tkw_world *to)
{
    assert_ok(
        tkw_2d_add(to, &(tkw_2d_desc){.systems = TKW_2D_MOTION | TKW_2D_SOLIDS | TKW_2D_CONTACTS}));
}

static void start(void)
{
    reopen_world();
    add_solids(world);
}

static void play(int steps)
{
    while (steps--)
        assert_ok(tkw_step(world, TKW_SECOND / 60));
}

static tkw_entity spawn_solid(tkw_solid_kind kind, float x, float y, tkw_collider2d collider)
{
    const tkw_entity entity = spawn_at(x, y);
    assert_ok(tkw_set(world, entity, tkw_collider2d, collider));
    assert_ok(tkw_set(world, entity, tkw_solid_body2d, {.kind = kind}));
    if (kind != TKW_SOLID_STATIC) assert_ok(tkw_add(world, entity, tkw_rigid_body2d));
    return entity;
}

#define spawn_wall(...) spawn_solid(TKW_SOLID_STATIC, __VA_ARGS__)
#define spawn_mover(...) spawn_solid(TKW_SOLID_MOVING, __VA_ARGS__)

static tkw_entity spawn_faller(float x, float y, tkw_collider2d collider)
{
    const tkw_entity entity = spawn_mover(x, y, collider);
    assert_ok(tkw_set(world, entity, tkw_gravity2d, tkw_gravity(0, 600)));
    return entity;
}

static void walk(tkw_entity entity, float speed, int steps)
{
    while (steps--) {
        motion_of(entity).vx = speed;
        play(1);
    }
}

TEST(a_body_lands_knows_its_ground_and_then_lies_exactly_still)
{
    for (size_t i = 0; i < LENGTH(both_shapes); i++) {
        start();
        const tkw_entity floor = spawn_wall(0, 110, BOX(200, 20));
        const tkw_entity body = spawn_faller(0, 0, both_shapes[i]);
        play(5);
        assert_false(solid_of(body).on_ground);
        play(60);
        const float y = pose_of(body).y;
        assert_near(y, 94, 0.01);
        assert_same(solid_of(body).ground, floor);
        assert_near(solid_of(body).ground_normal.y, -1, 0);
        for (int step = 0; step < 30; step++) {
            play(1);
            assert_exactly(pose_of(body).y, y);
            assert_exactly(motion_of(body).vy, 0);
            assert_true(solid_of(body).on_ground && !solid_of(body).on_wall);
        }
        motion_of(body).vy = -200;
        play(1);
        assert_false(solid_of(body).on_ground);
    }
}

TEST(nothing_catches_on_the_seams_of_a_floor_at_any_speed_or_place)
{
    tkw_rng rng = {1};
    for (int round = 0; round < 48; round++) {
        start();
        const float away = round % 3 ? any(&rng, -3e4F, 3e4F) : 0;
        if (round % 4 < 2) {
            pose_of(spawn_level("                    ", "####################")) =
                tkw_at(away, away);
        } else {
            for (int i = 0; i < 20; i++)
                spawn_wall(away + 8 + 16 * (float)i, away + 24, BOX(16, 16));
        }
        const tkw_entity body = spawn_faller(away + 10, away + 10, both_shapes[round % 2]);
        const float speed = round % 3 ? any(&rng, 30, 900) : 120;
        motion_of(body).vx = speed;
        for (int step = 1; (float)step * speed / 60 < 290; step++) {
            play(1);
            assert_exactly(motion_of(body).vx, speed);
            assert_true(solid_of(body).on_ground && !solid_of(body).on_wall);
            assert_near(pose_of(body).y, away + 10, 0.05);
        }
    }
}

TEST(a_body_that_presses_on_a_wall_of_tiles_slides_along_it_and_fits_a_gap_of_its_own_width)
{
    for (size_t i = 0; i < LENGTH(both_shapes); i++) {
        start();
        spawn_level("  # #", "  # #", "  # #", "  # #", "  # #", "  # #", "  # #", "  # #");
        const tkw_entity slider = spawn_mover(22, 4, both_shapes[i]);
        const tkw_entity snug = spawn_mover(56, 8, i ? CIRCLE(8) : BOX(16, 16));
        for (int step = 0; step < 50; step++) {
            motion_of(slider) = motion_of(snug) = (tkw_rigid_body2d){.vx = 120, .vy = 120};
            play(1);
        }
        assert_near(pose_of(slider).x, 26, 0.01);
        assert_near(pose_of(slider).y, 104, 0.05);
        assert_near(pose_of(snug).y, 108, 0.05);
        assert_true(solid_of(slider).on_wall);
        assert_near(solid_of(slider).wall_normal.x, -1, 1e-3);
    }
}

TEST(a_body_keeps_its_pace_and_its_footing_over_a_hill_and_does_not_slip)
{
    for (size_t i = 0; i < LENGTH(both_shapes); i++) {
        start();
        spawn_level("              ", "     /##\\     ", "    /####\\    ", "##############");
        const tkw_entity body = spawn_faller(10, 42, both_shapes[i]);
        play(2);
        for (int step = 1; step <= 100; step++) {
            walk(body, 120, 1);
            assert_true(solid_of(body).on_ground);
            assert_near(pose_of(body).x, 10 + 2 * step, 0.2);
            if (step != 35) continue;
            const tkw_transform2d before = pose_of(body);
            assert_true(before.y < 30 && before.y > 12);
            walk(body, 0, 30);
            assert_near(pose_of(body).x, before.x, 1e-3);
            assert_near(pose_of(body).y, before.y, 1e-2);
        }
        assert_near(pose_of(body).y, 42, 0.02);
    }
}

TEST(a_slope_that_is_too_steep_is_a_wall)
{
    start();
    spawn_level("      ", "    /#", "   /##", "######");
    const tkw_entity climber = spawn_faller(20, 42, BOX(12, 12));
    solid_of(climber).max_slope = 0.5F;
    walk(climber, 120, 60);
    assert_near(pose_of(climber).x, 42, 0.1);
    assert_near(pose_of(climber).y, 42, 0.1);
    assert_true(solid_of(climber).on_wall && solid_of(climber).on_ground);
    assert_ok(tkw_teleport(world, climber, 66, 10));
    walk(climber, 0, 180);
    assert_near(pose_of(climber).y, 42, 0.1);
}

TEST(a_one_way_platform_is_passed_from_below_and_the_side_and_can_be_dropped_through)
{
    for (int round = 0; round < 4; round++) {
        start();
        if (round < 2) {
            spawn_level("      ", "      ", " ==== ", "      ", "      ", "######");
        } else {
            spawn_wall(48, 88, BOX(96, 16));
            solid_of(spawn_wall(48, 40, BOX(64, 16))).one_way = true;
        }
        const tkw_entity body = spawn_faller(48, 74, both_shapes[round % 2]);
        motion_of(body).vy = -200; /* which takes it only half way through */
        play(60);
        assert_near(pose_of(body).y, 74, 0.01);
        motion_of(body).vy = -300;
        play(60);
        assert_near(pose_of(body).y, 26, 0.01);
        walk(body, 60, 20);
        assert_true(solid_of(body).on_ground);
        assert_near(pose_of(body).x, 68, 0.05);
        solid_of(body).drops = true;
        walk(body, 0, 3);
        solid_of(body).drops = false;
        play(60);
        assert_near(pose_of(body).y, 74, 0.01);

        const tkw_entity flier = spawn_mover(-10, 34, both_shapes[round % 2]);
        walk(flier, 120, 60);
        assert_near(pose_of(flier).x, 110, 0.01);
        assert_near(pose_of(flier).y, 34, 0);
    }
}

TEST(a_platform_carries_its_riders_every_way_and_a_stack_of_them)
{
    static const tkw_point ways[] = {{90, 0}, {0, -200}, {0, 400}, {-150, 150}};
    start();
    const tkw_entity lift = spawn_solid(TKW_SOLID_KINEMATIC, 0, 0, BOX(60, 10));
    const tkw_entity rider = spawn_faller(5, -11, BOX(12, 12)),
                     hat = spawn_faller(5, -21, BOX(8, 8));
    play(3);
    for (size_t i = 0; i < LENGTH(ways); i++) {
        motion_of(lift) = (tkw_rigid_body2d){.vx = ways[i].x, .vy = ways[i].y};
        for (int step = 0; step < 40; step++) {
            play(1);
            assert_same(solid_of(rider).ground, lift);
            assert_same(solid_of(hat).ground, rider);
            assert_near(pose_of(rider).x - pose_of(lift).x, 5, 0.02);
            assert_near(pose_of(rider).y - pose_of(lift).y, -11, 0.02);
            assert_near(pose_of(hat).x - pose_of(lift).x, 5, 0.02);
        }
    }
}

TEST(a_kinematic_solid_shoves_a_body_however_fast_but_never_through_a_wall)
{
    start();
    spawn_wall(201, 0, BOX(2, 400));
    const tkw_entity ram = spawn_solid(TKW_SOLID_KINEMATIC, 0, 0, BOX(4, 100));
    const tkw_entity body = spawn_mover(50, 0, CIRCLE(5));
    play(1);
    pose_of(ram).x = 100;
    play(1);
    assert_near(pose_of(body).x, 107, 0.02);
    for (int step = 0; step < 100; step++) {
        pose_of(ram).x += 1;
        play(1);
        assert_true(pose_of(body).x < 195.02F);
    }
}

TEST(a_bullet_passes_neither_a_thin_wall_nor_a_body_and_hits_only_the_first)
{
    start();
    const tkw_entity wall = spawn_wall(500, 0, BOX(0, 1000));
    tkw_entity bullets[3];
    for (int i = 0; i < 3; i++) {
        bullets[i] =
            spawn_mover(0, 100 * (float)i, (tkw_collider2d){.radius = i ? 1 : 0, .seeks = 1});
        motion_of(bullets[i]).vx = 6e4F;
    }
    const tkw_entity first = spawn_mover(300, 100, CIRCLE(5)),
                     second = spawn_mover(400, 100, BOX(9, 9));
    const tkw_entity sheltered = spawn_mover(520, 200, CIRCLE(5));
    solid_of(first).mass = 1e6F;
    play(1);
    assert_near(pose_of(bullets[0]).x, 500, 0.02);
    assert_near(pose_of(bullets[1]).x, 294, 0.02);
    assert_near(pose_of(bullets[2]).x, 499, 0.02);
    assert_exactly(pose_of(second).x, 400);
    assert_exactly(pose_of(sheltered).x, 520);
    for (int i = 0; i < 3; i++) {
        const tkw_contact_list hits = tkw_contacts_of(world, bullets[i]);
        assert_int_equal(hits.count, 1);
        assert_same(hits.items->other, i == 1 ? first : wall);
    }
}

TEST(a_ball_bounces_by_its_share_and_comes_to_rest)
{
    start();
    spawn_wall(105, 0, BOX(10, 100));
    const tkw_entity ball = spawn_mover(0, 0, CIRCLE(5));
    solid_of(ball).bounce = 0.5F;
    motion_of(ball) = (tkw_rigid_body2d){.vx = 600, .vy = 10};
    play(20);
    assert_near(motion_of(ball).vx, -300, 1e-3);
    assert_near(motion_of(ball).vy, 10, 1e-3);
    assert_near(pose_of(ball).x, 95 - 52.5, 0.05);

    spawn_wall(1000, 110, BOX(100, 20));
    const tkw_entity dropped = spawn_faller(1000, 0, CIRCLE(5));
    solid_of(dropped).bounce = 0.7F;
    play(45);
    assert_true(motion_of(dropped).vy < -50);
    play(300);
    assert_exactly(motion_of(dropped).vy, 0);
    assert_near(pose_of(dropped).y, 95, 0.01);
}

TEST(bodies_give_way_by_mass_and_keep_their_momentum)
{
    start();
    const tkw_entity heavy = spawn_mover(0, 0, CIRCLE(5)), light = spawn_mover(6, 0, CIRCLE(5));
    solid_of(heavy).mass = 3;
    const tkw_entity cue = spawn_mover(0, 100, CIRCLE(5)), ball = spawn_mover(30, 100, CIRCLE(5));
    solid_of(cue).bounce = 1;
    motion_of(cue).vx = 100;
    const tkw_entity ghost = spawn_mover(0, 200, (tkw_collider2d){.radius = 5, .layers = 2});
    solid_of(spawn_mover(1, 200, CIRCLE(5))).passes = 2;
    play(30);
    assert_near(pose_of(heavy).x, -1, 1e-4);
    assert_near(pose_of(light).x, 9, 1e-4);
    assert_near(motion_of(cue).vx, 0, 1e-3);
    assert_near(motion_of(ball).vx, 100, 1e-3);
    assert_exactly(pose_of(ghost).x, 0);
}

TEST(a_heavy_body_pushes_crates_to_a_wall_and_no_farther)
{
    start();
    spawn_level("           #", "############");
    const tkw_entity pusher = spawn_faller(10, 10, BOX(12, 12));
    solid_of(pusher).mass = 100;
    tkw_entity crates[3];
    for (int i = 0; i < 3; i++) {
        crates[i] = spawn_faller(80 - 20 * (float)i, 10, BOX(12, 12));
        solid_of(crates[i]).friction = 10;
    }
    walk(pusher, 120, 120);
    for (int i = 0; i < 3; i++)
        assert_near(pose_of(crates[i]).x, 170 - 12 * i, 0.1);
    assert_near(pose_of(pusher).x, 134, 0.1);
    assert_near(pose_of(pusher).y, 10, 0.02);
}

TEST(a_tall_stack_stands_firm_and_a_row_of_crates_has_no_seams)
{
    enum { HEIGHT = 30 };
    start();
    spawn_wall(0, 10, BOX(1000, 20));
    tkw_entity stack[HEIGHT];
    for (int i = 0; i < HEIGHT; i++)
        stack[i * 7 % HEIGHT] = spawn_faller(-100, -6 - 11 * (float)(i * 7 % HEIGHT), BOX(10, 10));
    solid_of(stack[HEIGHT - 1]).mass = 1000;
    for (int i = 0; i < 15; i++)
        spawn_faller(10 * (float)i, -5, BOX(10, 10));
    const tkw_entity walker = spawn_faller(0, -16, BOX(12, 12));
    play(3);
    walk(walker, 73, 100);
    assert_near(pose_of(walker).x, 73 * 100 / 60.0, 0.05);
    for (int i = 0; i < HEIGHT; i++) {
        assert_near(pose_of(stack[i]).y, -5 - 10 * i, 0.1);
        assert_near(pose_of(stack[i]).x, -100, 0);
        assert_true(solid_of(stack[i]).on_ground);
    }
}

static float deepest_contact(void)
{
    const tkw_contact_list all = tkw_contacts(world);
    float deepest = 0;
    for (size_t i = 0; i < all.count; i++)
        deepest = fmaxf(deepest, all.items[i].depth);
    return deepest;
}

TEST(a_heap_at_one_spot_spreads_out)
{
    start();
    for (int i = 0; i < 300; i++)
        spawn_mover(0, 0, (tkw_collider2d){.radius = 4, .seeks = 1});
    play(120);
    assert_near(deepest_contact(), 0, 0.2);
}

TEST(balls_that_are_poured_into_a_bin_settle_inside_it)
{
    start();
    spawn_wall(0, 5, BOX(200, 10));
    spawn_wall(-55, -500, BOX(10, 1000));
    spawn_wall(55, -500, BOX(10, 1000));
    tkw_rng rng = {3};
    tkw_entity balls[150];
    for (size_t i = 0; i < LENGTH(balls); i++)
        balls[i] = spawn_faller(any(&rng, -40, 40), -10 - 3 * (float)i,
                                (tkw_collider2d){.radius = any(&rng, 4, 6), .seeks = 1});
    play(400);
    tkw_transform2d before[LENGTH(balls)];
    for (size_t i = 0; i < LENGTH(balls); i++)
        before[i] = pose_of(balls[i]);
    play(1);
    assert_near(deepest_contact(), 0, 1);
    for (size_t i = 0; i < LENGTH(balls); i++) {
        const tkw_transform2d pose = pose_of(balls[i]);
        assert_true(fabsf(pose.x) < 46.1F && pose.y < -3.9F && pose.y > -190);
        assert_near(hypotf(pose.x - before[i].x, pose.y - before[i].y), 0, 0.5);
    }
}

TEST(a_write_to_the_transform_is_swept_but_a_teleport_and_a_clone_are_not)
{
    start();
    spawn_wall(50, 0, BOX(10, 1000));
    const tkw_entity body = spawn_at(0, 0);
    assert_ok(tkw_set(world, body, tkw_collider2d, {.radius = 5, .x = 2}));
    assert_ok(tkw_set(world, body, tkw_solid_body2d, {.kind = TKW_SOLID_MOVING}));
    play(1);
    pose_of(body).x = 100;
    const tkw_entity copy = tkw_clone(world, body);
    pose_of(copy).y = 100;
    play(1);
    assert_near(pose_of(body).x, 38, 0.01);
    assert_exactly(pose_of(copy).x, 100);
    assert_ok(tkw_teleport(world, body, 100, 0));
    play(1);
    assert_exactly(pose_of(body).x, 100);
}

TEST(a_body_in_a_turned_and_scaled_parent_is_stopped_in_the_worlds_space)
{
    start();
    spawn_wall(0, 105, BOX(1000, 10));
    const tkw_entity parent = spawn_at(7, 0), body = spawn_mover(0, 0, CIRCLE(5));
    pose_of(parent) = (tkw_transform2d){7, 0, QUARTER_TURN, 2, 2, false};
    assert_ok(tkw_attach(world, body, parent));
    motion_of(body) = (tkw_rigid_body2d){.vx = 100, .vy = 6};
    play(60);
    assert_near(pose_of(body).x, 45, 0.01);
    assert_near(pose_of(body).y, 6, 0.01);
    assert_near(motion_of(body).vx, 0, 1e-3);
}

TEST(a_changed_tile_counts_at_once_and_a_buried_body_gets_out)
{
    start();
    const tkw_entity level = spawn_level("     ", "#####", "#####", "#####", "#####", "#####");
    const tkw_entity body = spawn_faller(40, 34, BOX(12, 12));
    play(5);
    assert_near(pose_of(body).y, 10, 0.02);
    value_of(level, Level).tiles[5 + 2] = ' ';
    play(30);
    assert_near(pose_of(body).y, 26, 0.02);
}

TEST(a_floor_of_many_obstacles_and_a_tile_map_are_one_surface)
{
    start();
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_MAPS}));
    const tkw_tile tiles[] = {1, 1, 1, 1};
    const tkw_map_desc map = {"floor",
                              16,
                              16,
                              .tilesets = &(tkw_tileset_desc){.first = 1},
                              .tileset_count = 1,
                              .cells = &(tkw_cells_desc){0, {0, 0, 4, 1}, tiles},
                              .cells_count = 1};
    assert_ok(tkw_map_add(world, &map, NULL));
    tkw_entity ground = spawn_at(320, 0);
    assert_ok(tkw_set(world, ground, tkw_tile_layer2d, tkw_tile_layer("floor", 0)));
    value_of(ground, tkw_tile_layer2d).solid = TKW_TILES_FULL;
    tkw_terrain_shape line = {.count = 2, .points = {{0, 0}, {16, 0}}};
    for (int i = 0; i < 20; i++)
        assert_ok(tkw_set(world, spawn_at(16 * (float)i, 0), tkw_obstacle2d, {{&line, 1, 0}}));
    const tkw_entity body = spawn_faller(8, -6, (tkw_collider2d){0, 12, 12, .seeks = 1});
    for (int step = 1; step <= 120; step++) {
        walk(body, 180, 1);
        assert_near(pose_of(body).x, 8 + 3 * step, 0.01);
        assert_near(pose_of(body).y, -6, 0.01);
    }
    assert_same(tkw_contacts_of(world, body).items->other, ground);
}

TEST(numbers_that_are_not_finite_harm_no_other_body)
{
    static const float odd[] = {NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 1e-40F};
    start();
    spawn_level("    ", "####");
    const tkw_entity sound = spawn_faller(1000, 0, CIRCLE(5));
    spawn_wall(1000, 15, BOX(20, 10));
    for (size_t i = 0; i < LENGTH(odd); i++) {
        motion_of(spawn_faller(10, 0, CIRCLE(5))).vy = odd[i];
        motion_of(spawn_solid(TKW_SOLID_KINEMATIC, 10, -50, BOX(5, 5))).vy = odd[i];
        solid_of(spawn_faller(10, 0, BOX(5, 5))) =
            (tkw_solid_body2d){TKW_SOLID_MOVING, .mass = odd[i], .bounce = odd[i],
                               .friction = odd[i], .max_slope = odd[i]};
        spawn_faller(-500, odd[i], CIRCLE(5));
    }
    play(30);
    assert_near(pose_of(sound).y, 5, 0.01);
}

enum { CROWD = 700 };

/* Bodies of all shapes and speeds, in a closed room with every kind of tile. */
static const tkw_entity *spawn_crowd(void)
{
    static tkw_entity crowd[CROWD];
    add_solids(world);
    spawn_level("####################", "#                  #", "#  o    ===    o   #",
                "#                  #", "#    /#\\      #    #", "#    ###   o  #    #",
                "#             #    #", "#  ====            #", "#\\        /\\      /#",
                "####################");
    tkw_rng rng = {7};
    for (int i = 0; i < CROWD; i++) {
        tkw_collider2d shape = i % 3 ? CIRCLE(any(&rng, 0.5F, 2)) : BOX(any(&rng, 1, 4), 2);
        shape.seeks = 1;
        const tkw_point at = {any(&rng, 20, 300), any(&rng, 20, 29)};
        crowd[i] = i % 2 ? spawn_faller(at.x, at.y, shape) : spawn_mover(at.x, at.y, shape);
        const float speed = i % 10 ? 200 : 9000;
        motion_of(crowd[i]).vx = any(&rng, -speed, speed);
        motion_of(crowd[i]).vy = any(&rng, -speed, speed);
        motion_of(crowd[i]).spin = i % 9 ? 0 : 2;
        solid_of(crowd[i]).bounce = i % 5 ? 0 : 1;
        solid_of(crowd[i]).mass = any(&rng, 0.1F, 10);
    }
    return crowd;
}

TEST(no_body_of_a_wild_crowd_ever_gets_into_a_tile)
{
    const tkw_entity *crowd = spawn_crowd();
    for (int step = 0; step < 100; step++) {
        play(1);
        for (int i = 0; i < CROWD; i++) {
            const tkw_transform2d pose = pose_of(crowd[i]);
            assert_true(pose.x > 16 && pose.x < 304 && pose.y > 16 && pose.y < 144);
            assert_false(pose.x > 80 && pose.x < 128 && pose.y > 80 && pose.y < 96);
            assert_false(pose.x > 224 && pose.x < 240 && pose.y > 64 && pose.y < 112);
        }
    }
}

static void count_event(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx;
    const tkw_contact2d *contact = value;
    seen.sum = (int64_t)scramble((uint32_t)seen.sum + entity.index * 1000 + contact->other.index);
}

/* Of the world, and of the events and contacts in their order. */
static uint64_t play_and_sum(int steps)
{
    seen.sum = 0;
    for (int step = 0; step <= steps; step++) {
        if (step) play(1);
        const tkw_contact_list all = tkw_contacts(world);
        assert_true(all.count > 50);
        for (size_t i = 0; i < all.count; i++)
            count_event(NULL, all.items[i].entity, &all.items[i]);
    }
    return tkw_hash(world) + (uint64_t)seen.sum;
}

static void listen_to_contacts(void)
{
    tkw_observer_add(
        world, &(tkw_observer_desc){TKW_TYPE_OF(tkw_contact_begin2d), .received = count_event});
    tkw_observer_add(world,
                     &(tkw_observer_desc){TKW_TYPE_OF(tkw_contact_end2d), .received = count_event});
}

TEST(a_crowd_plays_the_same_on_any_threads_after_a_rewind_and_after_a_load)
{
    uint64_t expected = 0;
    for (int threads = 1; threads <= 3; threads += 2) {
        open_world((tkw_world_desc){.threads = threads});
        spawn_crowd();
        listen_to_contacts();
        play(5);
        assert_ok(tkw_history_keep(world, 10));
        play(1);
        const uint64_t sum = play_and_sum(8);
        if (threads == 1) expected = sum;
        assert_int_equal(sum, expected);
        assert_ok(tkw_rewind(world, 8));
        if (threads > 1) assert_ok(tkw_save(world, scratch("crowd.tkw"), NULL));
        assert_int_equal(play_and_sum(8), expected);
    }
    start();
    add_level_terrain(world);
    listen_to_contacts();
    assert_ok(tkw_load(world, scratch("crowd.tkw"), NULL));
    assert_int_equal(play_and_sum(8), expected);
}

TEST(walls_and_resting_bodies_cost_the_history_nothing_while_others_come_and_go)
{
    enum { COUNT = 2000, STEPS = 10 };
    start();
    tkw_entity first[STEPS];
    for (int i = 0; i < COUNT; i++) {
        spawn_wall(20 * (float)i, 10, BOX(10, 10));
        const tkw_entity crate =
            spawn_faller(20 * (float)i, 0, (tkw_collider2d){0, 10, 10, .seeks = 1});
        if (i < STEPS) first[i] = crate;
    }
    play(3);
    assert_int_equal(tkw_contacts(world).count, COUNT);
    assert_ok(tkw_history_keep(world, STEPS));
    const size_t before = tkw_history_get(world).bytes;
    for (int step = 0; step < STEPS; step++) {
        assert_ok(tkw_destroy(world, first[step]));
        play(1);
    }
    assert_in_range((tkw_history_get(world).bytes - before) / STEPS, 1, 48 << 10);
}

TEST(solids_that_are_added_later_still_run_before_the_overlaps)
{
    add_2d();
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_SOLIDS | TKW_2D_CONTACTS}));
    spawn_wall(20, 0, BOX(10, 10));
    const tkw_entity ball = spawn_mover(0, 0, (tkw_collider2d){.radius = 1, .seeks = 1});
    walk(ball, 6000, 1);
    assert_int_equal(tkw_contacts_of(world, ball).count, 1);
}

static bool step_without_memory(size_t first, size_t count)
{
    start();
    spawn_level("    ", "####");
    spawn_wall(100, 0, BOX(5, 5));
    const tkw_collider2d seeker = {.width = 12, .height = 12, .seeks = 1};
    const tkw_entity lower = spawn_faller(20, 10, seeker), upper = spawn_faller(20, -2, seeker);
    listen_to_contacts();
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    (void)tkw_step(world, TKW_SECOND / 60);
    heap_refuse_none(&world_heap);
    log_clear();
    play(3);
    assert_same(solid_of(upper).ground, lower);
    assert_int_equal(tkw_contacts(world).count, 3);
    return world_heap.refusals != 0;
}

TEST(running_out_of_memory_at_any_point_leaks_nothing_and_the_next_step_recovers)
{
    assert_true(refuse_from_each_allocation(step_without_memory, 1) > 30);
}

static void set_solidity(tkw_entity body, int way, bool solid)
{
    if (way == 0) assert_ok(tkw_enable(world, body, solid));
    if (way == 1) solid_of(body).kind = solid ? TKW_SOLID_MOVING : TKW_SOLID_STATIC;
    if (way == 2 && solid) assert_ok(tkw_set(world, body, tkw_collider2d, CIRCLE(5)));
    if (way == 2 && !solid) assert_ok(tkw_remove(world, body, tkw_collider2d));
}

TEST(a_body_that_was_disabled_static_or_without_its_collider_starts_where_it_has_been_put)
{
    for (int way = 0; way < 3; way++) {
        start();
        spawn_wall(50, 0, BOX(10, 1000));
        spawn_wall(50, 10, BOX(1000, 10));
        const tkw_entity body = spawn_faller(0, 0, CIRCLE(5));
        play(2);
        assert_true(solid_of(body).on_ground);
        set_solidity(body, way, false);
        play(1);
        assert_false(solid_of(body).on_ground);
        pose_of(body) = tkw_at(100, -50);
        set_solidity(body, way, true);
        play(1);
        assert_near(pose_of(body).x, 100, 0.01);
    }
}

TEST(a_body_is_stopped_neither_by_the_solids_below_it_in_its_tree_nor_by_its_own_terrain)
{
    start();
    const tkw_entity body = spawn_level("#"), arm = spawn_at(0, 0);
    const tkw_entity shield = spawn_solid(TKW_SOLID_KINEMATIC, 4, 0, BOX(4, 40));
    const tkw_entity other = spawn_mover(40, 15, CIRCLE(2));
    assert_ok(tkw_set(world, body, tkw_collider2d, CIRCLE(5)));
    assert_ok(tkw_set(world, body, tkw_solid_body2d, {.kind = TKW_SOLID_MOVING}));
    assert_ok(tkw_add(world, body, tkw_rigid_body2d));
    assert_ok(tkw_attach(world, arm, body));
    assert_ok(tkw_attach(world, shield, arm));
    play(10);
    assert_exactly(pose_of(body).x, 0);
    assert_exactly(pose_of(body).y, 0);
    pose_of(other).y = -15;
    walk(body, 60, 60);
    assert_near(pose_of(body).x, 60, 0.01);
    assert_near(pose_of(other).x, 68, 0.02);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
