/* Asking what is nearest and what lies along a line, against trying everything. */
#include "2d/level.h"

enum { COUNT = 300 };

static tkw_entity all[COUNT], probe;

static void add_overlaps(void)
{
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_OVERLAPS}));
}

static tkw_entity spawn_collider(float x, float y, tkw_collider2d collider)
{
    const tkw_entity entity = spawn_at(x, y);
    assert_ok(tkw_set(world, entity, tkw_collider2d, collider));
    return entity;
}

static void scatter(tkw_rng *rng)
{
    add_overlaps();
    for (int i = 0; i < COUNT; i++) {
        const float size = i % 30 ? 6 : 60;
        tkw_collider2d shape = {.radius = any(rng, 0.1F, size), .layers = 1U << i % 3};
        if (i % 2) shape.width = any(rng, 0.1F, size), shape.height = any(rng, 0.1F, size);
        if (i % 10 == 1) shape.width = 80, shape.height = 0.1F;
        const tkw_point at = {any(rng, -200, 200), any(rng, -200, 200)};
        all[i] = spawn_collider(at.x, at.y, shape);
        pose_of(all[i]).rotation = i % 10 == 1 ? 0.7F : i % 4 == 3 ? any(rng, 0, 7) : 0;
        if (i % 5) assert_ok(tkw_add(world, all[i], Enemy));
        if (i % 7 == 0) assert_ok(tkw_add(world, all[i], Frozen));
    }
    run_steps(1);
    probe = spawn_collider(0, 0, (tkw_collider2d){0});
}

static const tkw_query awake_enemies = {.all = {{TKW_TYPE_OF(Enemy)}},
                                        .none = {{TKW_TYPE_OF(Frozen)}}};

static bool is_sought(int i)
{
    return i % 3 != 2 && i % 5 && i % 7 && i != 1;
}

static double distance_to(tkw_entity entity, tkw_point point)
{
    const tkw_collider2d shape = value_of(entity, tkw_collider2d);
    const tkw_point at =
        tkw_matrix_apply(tkw_matrix_invert(tkw_world_matrix(world, entity)), point);
    if (shape.width == 0) return fmaxf(hypotf(at.x, at.y) - shape.radius, 0);
    return hypotf(fmaxf(fabsf(at.x) - shape.width / 2, 0),
                  fmaxf(fabsf(at.y) - shape.height / 2, 0));
}

TEST(the_nearest_few_are_those_that_trying_all_finds)
{
    tkw_rng rng = {1};
    scatter(&rng);
    for (int round = 0; round < 200; round++) {
        const tkw_point from = {any(&rng, -250, 250), any(&rng, -250, 250)};
        const tkw_nearest_desc desc = {from, round % 2 ? 40 : 0, 3, all[1], awake_enemies};
        tkw_hit2d hits[9];
        const size_t most = 1 + (size_t)round % 9, count = tkw_nearest(world, &desc, hits, most);
        assert_true(count == most || desc.within > 0);
        for (size_t i = 0; i < count; i++) {
            assert_near(hits[i].distance, distance_to(hits[i].entity, from), 1e-3);
            assert_near(distance_to(hits[i].entity, hits[i].point), 0, 1e-3);
            assert_true(!i || hits[i].distance >= hits[i - 1].distance);
        }
        const double limit = count == most ? hits[count - 1].distance : desc.within;
        for (int i = 0; i < COUNT; i++) {
            bool listed = false;
            for (size_t hit = 0; hit < count; hit++)
                listed |= tkw_same(hits[hit].entity, all[i]);
            assert_true(listed ? is_sought(i)
                               : !is_sought(i) || distance_to(all[i], from) > limit - 1e-3);
        }
    }
}

/* Whether the cast's shape, grown by `margin`, overlaps an entity after going so far. */
static bool overlaps_after(const tkw_cast_desc *cast, float distance, float margin,
                           tkw_entity other)
{
    const float x = cast->to.x - cast->from.x, y = cast->to.y - cast->from.y;
    const float share = distance / hypotf(x, y);
    pose_of(probe) = tkw_at(cast->from.x + x * share, cast->from.y + y * share);
    pose_of(probe).rotation = cast->rotation;
    value_of(probe, tkw_collider2d) =
        cast->width > 0
            ? (tkw_collider2d){0, cast->width + 2 * margin, cast->height + 2 * margin, .x = 0}
            : (tkw_collider2d){.radius = fmaxf(cast->radius + margin, 0)};
    return tkw_overlap(world, probe, other, NULL);
}

static void check_cast(const tkw_cast_desc *cast, float length)
{
    tkw_hit2d hits[COUNT], first;
    const size_t count = tkw_cast(world, cast, hits, COUNT);
    assert_int_equal(tkw_cast(world, cast, &first, 1), count > 0);
    if (count) assert_same(first.entity, hits->entity);
    for (int i = 0; i < COUNT; i++) {
        float clear = length;
        for (size_t at = 0; at < count; at++) {
            if (!tkw_same(hits[at].entity, all[i])) continue;
            assert_true(is_sought(i) && (!at || hits[at].distance >= hits[at - 1].distance));
            assert_true(overlaps_after(cast, hits[at].distance, 0.01F, all[i]));
            if (hits[at].distance > 0) assert_near(distance_to(all[i], hits[at].point), 0, 0.01);
            clear = hits[at].distance - 0.01F;
        }
        if (!is_sought(i) || distance_to(all[i], cast->from) > length + 20) continue;
        for (int step = 0; clear > 0 && step <= 40; step++)
            assert_false(overlaps_after(cast, clear * (float)step / 40, -0.01F, all[i]));
    }
}

TEST(a_cast_touches_what_it_hits_and_passes_through_nothing_before)
{
    tkw_rng rng = {2};
    scatter(&rng);
    for (int round = 0; round < 240; round++) {
        const float angle = round % 4 ? any(&rng, 0, 7) : 0, length = any(&rng, 1, 120);
        const tkw_point from = {any(&rng, -200, 200), any(&rng, -200, 200)};
        tkw_cast_desc cast = {from,
                              {from.x + length * cosf(angle), from.y + length * sinf(angle)},
                              .layers = 3,
                              .except = all[1],
                              .query = awake_enemies};
        if (round % 3 == 1) cast.radius = any(&rng, 0.1F, 10);
        if (round % 3 == 2)
            cast.width = any(&rng, 1, 20), cast.height = 3, cast.rotation = angle * 2;
        check_cast(&cast, length);
    }
}

#define cast(hit, ...) tkw_cast(world, &(tkw_cast_desc){__VA_ARGS__, .except = {0, 0}}, hit, 1)

TEST(a_cast_finds_the_tile_and_slips_through_no_seam)
{
    add_overlaps();
    const tkw_entity level = spawn_level("      ", "  =  o", "      ", "####^/");
    run_steps(1);
    tkw_hit2d hit;
    for (int way = -1; way <= 1; way++) {
        assert_int_equal(cast(&hit, {16 - 8 * (float)way, 40}, {16 + 80 * (float)way, 128}), 1);
        assert_same(hit.entity, level);
        assert_near(hit.point.x, 16, 1e-4);
        assert_near(hit.point.y, 48, 1e-4);
        assert_near(hit.normal.y, -1, 0);
    }
    assert_int_equal(cast(&hit, {4, 44}, {60, 44}, .width = 8, .height = 8), 0);
    assert_int_equal(cast(&hit, {40, 0}, {40, 1e20F}), 1);
    assert_true(hit.column == 2 && hit.row == 1);
    assert_int_equal(cast(&hit, {40, 40}, {40, 0}), 0);
    assert_int_equal(cast(&hit, {-1e4F, 56}, {200, 56}, .layers = SPIKES), 1);
    assert_near(hit.distance, 10064, 0.01);
    assert_int_equal(cast(&hit, {88, 0}, {88, 100}, .radius = 2), 1);
    assert_near(hit.distance, 14, 1e-3);
    assert_int_equal(cast(&hit, {88, 40}, {88, 100}), 1);
    assert_near(hit.normal.x, -sqrt(0.5), 1e-5);
    assert_int_equal(cast(&hit, {8, 56}, {8, 56}), 1);
    assert_exactly(hit.distance, 0);
    assert_int_equal(cast(&hit, {8, 48}, {8, 0}), 0);
}

TEST(terrain_is_where_the_last_run_saw_it_after_a_rewind_too_and_goes_with_its_component)
{
    add_overlaps();
    const tkw_entity level = spawn_level("#");
    pose_of(level) = (tkw_transform2d){100, 0, QUARTER_TURN, 2, 2, false};
    run_steps(1);
    pose_of(level).x = 200;
    assert_ok(tkw_history_keep(world, 4));
    run_steps(1);
    tkw_hit2d hit;
    assert_int_equal(cast(&hit, {0, 8}, {500, 8}), 1);
    assert_near(hit.distance, 168, 1e-3);
    assert_ok(tkw_rewind(world, 1));
    assert_int_equal(cast(&hit, {0, 8}, {500, 8}), 1);
    assert_near(hit.distance, 68, 1e-3);
    assert_ok(tkw_remove(world, level, Level));
    assert_int_equal(cast(&hit, {0, 8}, {500, 8}), 0);
}

static void look_about(tkw_batch *batch)
{
    Number *found = tkw_write(batch, Number);
    for (int i = 0; i < batch->count; i++) {
        const tkw_entity self = tkw_batch_entity(batch, i);
        tkw_hit2d near, wall;
        const tkw_nearest_desc desc = {.except = self, .query.all = TKW_TYPES(Enemy)};
        const tkw_cast_desc ray = {{8, -50}, {8, 50}, .query.all = TKW_TYPES(Level)};
        found[i].value = (int32_t)(tkw_nearest(batch->world, &desc, &near, 1) +
                                   tkw_cast(batch->world, &ray, &wall, 1) +
                                   tkw_contacts_of(batch->world, self).count);
    }
}

TEST(a_batch_can_ask_with_nothing_declared)
{
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_CONTACTS}));
    spawn_level("#");
    const tkw_entity asker = spawn_collider(-50, 0, (tkw_collider2d){.radius = 2, .seeks = 1});
    assert_ok(tkw_add(world, asker, Number));
    assert_ok(tkw_add(world, spawn_collider(-51, 0, (tkw_collider2d){.radius = 2}), Enemy));
    add_system(.writes = TKW_TYPES(Number), .batch = look_about);
    run_steps(2);
    assert_int_equal(value_of(asker, Number).value, 3);
}

TEST(bad_questions_and_bad_terrain_get_a_message)
{
    tkw_hit2d hit;
    assert_int_equal(cast(&hit, .to = {1, 1}), 0);
    assert_logged_once(TKW_ERROR_MISSING, "tkw_cast", "TKW_2D_OVERLAPS");
    add_overlaps();
    assert_int_equal(cast(&hit, .to = {INFINITY, 1}), 0);
    assert_logged_once(TKW_ERROR_ARGUMENT, "finite");
    assert_int_equal(tkw_nearest(world, &(tkw_nearest_desc){.from = {NAN, 0}}, &hit, 1), 0);
    assert_logged_once(TKW_ERROR_ARGUMENT, ".from");
    assert_int_equal(tkw_nearest(world, NULL, &hit, 1), 0);
    assert_logged_once(TKW_ERROR_ARGUMENT, "descriptor");
    assert_refused(tkw_terrain_add(world, &(tkw_terrain_desc){.type = TKW_TYPE_OF(Level)}),
                   TKW_ERROR_ARGUMENT, ".extent");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
