/* The exact tests, the broadphase, contacts and their events. */
#include "2d/collision/index.h"
#include "2d/level.h"

#define CIRCLE(r) ((tkw_collider2d){.radius = (r)})
#define BOX(w, h) ((tkw_collider2d){.width = (w), .height = (h)})
#define collider_of(entity) value_of(entity, tkw_collider2d)

static tkw_entity spawn_solid(float x, float y, tkw_collider2d collider)
{
    const tkw_entity entity = spawn_at(x, y);
    assert_ok(tkw_set(world, entity, tkw_collider2d, collider));
    return entity;
}

static void assert_pushed(tkw_entity a, tkw_entity b, double x, double y, double depth)
{
    tkw_overlap2d overlap = {0}, reverse = {0};
    assert_true(tkw_overlap(world, a, b, &overlap) && tkw_overlap(world, b, a, &reverse));
    assert_same(overlap.other, b);
    assert_near(overlap.normal_x, x, 1e-5);
    assert_near(overlap.normal_y, y, 1e-5);
    assert_near(overlap.depth, depth, 1e-5);
    assert_near(reverse.normal_x, -x, 1e-5);
    assert_near(reverse.normal_y, -y, 1e-5);
}

TEST(circles_overlap_by_their_radii_and_not_when_they_only_touch)
{
    const tkw_entity circle = spawn_solid(0, 0, CIRCLE(4));
    assert_pushed(spawn_solid(3, 4, CIRCLE(2)), circle, 0.6, 0.8, 1);
    assert_pushed(spawn_solid(0, 0, CIRCLE(2)), circle, 1, 0, 6);
    assert_false(tkw_overlap(world, spawn_solid(6, 0, CIRCLE(2)), circle, NULL));
}

TEST(a_circle_meets_a_box_at_its_side_its_corner_and_inside)
{
    const tkw_entity box = spawn_solid(0, 0, BOX(20, 10));
    assert_pushed(spawn_solid(2, -7, CIRCLE(3)), box, 0, -1, 1);
    assert_pushed(spawn_solid(13, 9, CIRCLE(6)), box, 0.6, 0.8, 1);
    assert_pushed(spawn_solid(-9, 0, CIRCLE(1)), box, -1, 0, 2);
    assert_false(tkw_overlap(world, spawn_solid(13, 9, CIRCLE(4.9F)), box, NULL));
}

TEST(colliders_turn_and_grow_with_their_ancestors)
{
    const tkw_entity parent = spawn_at(0, 0), bar = spawn_solid(0, 0, BOX(20, 2));
    const tkw_entity below = spawn_solid(0, 8, BOX(2, 2)), diagonal = spawn_solid(6, -6, BOX(2, 2));
    assert_ok(tkw_attach(world, bar, parent));
    assert_false(tkw_overlap(world, bar, below, NULL));
    pose_of(parent).rotation = QUARTER_TURN;
    pose_of(below).y = 10;
    assert_pushed(below, bar, 0, 1, 1);
    pose_of(parent).rotation = QUARTER_TURN / 2;
    assert_false(tkw_overlap(world, bar, diagonal, NULL));
    pose_of(parent).scale_y = 9;
    assert_true(tkw_overlap(world, bar, diagonal, NULL));
}

TEST(a_box_with_no_height_is_a_line)
{
    const tkw_entity line = spawn_solid(0, 0, BOX(20, 0));
    assert_pushed(spawn_solid(5, 1, CIRCLE(2)), line, 0, 1, 1);
    assert_false(tkw_overlap(world, spawn_solid(13, 0, CIRCLE(2)), line, NULL));
}

TEST(flat_and_infinite_colliders_overlap_nothing)
{
    add_2d();
    const tkw_entity sound = spawn_solid(0, 0, CIRCLE(5)), flat = spawn_solid(0, 0, CIRCLE(5));
    pose_of(flat).scale_x = 0;
    const tkw_entity others[] = {flat, spawn_solid(NAN, 0, CIRCLE(5)),
                                 spawn_solid(0, 0, CIRCLE(NAN)),
                                 spawn_solid(0, 0, BOX(INFINITY, 1)), tkw_spawn(world)};
    for (size_t i = 0; i < LENGTH(others); i++)
        assert_false(tkw_overlap(world, sound, others[i], NULL));
    run_steps(1);
    assert_int_equal(tkw_overlapping(world, &CIRCLE(100), NULL, 0), 1);
    assert_int_equal(tkw_overlapping(world, &CIRCLE(NAN), NULL, 0), 0);
}

static uint64_t pair_code(tkw_entity a, tkw_entity b)
{
    return scramble(a.index << 16 | b.index);
}

static void add_up(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx;
    seen.calls++;
    seen.sum += (int64_t)pair_code(entity, ((const tkw_overlap2d *)value)->other);
}

static void listen_with(tkw_notice *notice)
{
    assert_true(tkw_observer_add(
                    world, &(tkw_observer_desc){TKW_TYPE_OF(tkw_overlap2d), .received = notice})
                    .id);
}

static void add_contacts(void)
{
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_CONTACTS}));
}

static int64_t sum_of(tkw_contact_list list)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < list.count; i++)
        sum += pair_code(list.items[i].entity, list.items[i].other);
    return (int64_t)sum;
}

static tkw_entity spawn_any(tkw_rng *rng, float reach)
{
    static const float sizes[] = {0, 0.01F, 1, 1, 1, 3, 3, 3, 10, 40, 1e3F, 1e12F};
    const float size = sizes[tkw_random_below(rng, LENGTH(sizes))] * reach / 40;
    const float x = any(rng, -reach, reach), y = any(rng, -reach, reach);
    const float width = any(rng, 0, size), height = any(rng, 0, size);
    const tkw_entity entity =
        spawn_solid(x, y, tkw_random(rng) % 2 ? CIRCLE(width) : BOX(width, height));
    pose_of(entity).rotation = tkw_random(rng) % 3 ? any(rng, 0, 7) : 0;
    if (tkw_random(rng) % 4 == 0) {
        collider_of(entity) = BOX(any(rng, reach / 4, reach), reach / 1000);
        pose_of(entity).rotation = tkw_random(rng) % 2 ? 0.6F : -1;
    }
    collider_of(entity).layers = 1 + tkw_random_below(rng, 7);
    collider_of(entity).seeks = tkw_random_below(rng, 8);
    return entity;
}

TEST(the_broadphase_finds_exactly_the_pairs_that_trying_all_does_at_any_mix_of_sizes)
{
    enum { COUNT = 400 };
    static const float reaches[] = {1e-3F, 40, 5e4F};
    for (size_t round = 0; round < LENGTH(reaches); round++) {
        reopen_world();
        add_contacts();
        listen_with(add_up);
        tkw_rng rng = {round};
        tkw_entity all[COUNT];
        for (int i = 0; i < COUNT; i++)
            all[i] = spawn_any(&rng, reaches[round]);
        run_steps(1);

        int64_t sum = 0, pairs = 0;
        for (int i = 0; i < COUNT * COUNT; i++) {
            const tkw_entity a = all[i / COUNT], b = all[i % COUNT];
            if (tkw_same(a, b) || !(collider_of(a).seeks & collider_of(b).layers) ||
                !tkw_overlap(world, a, b, NULL))
                continue;
            sum += (int64_t)pair_code(a, b);
            pairs++;
        }
        assert_true(pairs > COUNT);
        assert_int_equal(seen.calls, pairs);
        assert_int_equal(seen.sum, sum);
        assert_int_equal(sum_of(tkw_contacts(world)), sum);
        for (int i = 0; i < COUNT; i++)
            sum -= sum_of(tkw_contacts_of(world, all[i]));
        assert_int_equal(sum, 0);
    }
}

static void destroy_both(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    assert_ok(tkw_destroy(ctx->world, ((const tkw_overlap2d *)value)->other));
    assert_ok(tkw_destroy(ctx->world, entity));
}

TEST(a_bullet_that_its_first_hit_destroys_hits_nothing_else_and_a_dead_target_stops_none)
{
    add_2d();
    listen_with(destroy_both);
    for (int i = 0; i < 3; i++)
        spawn_solid(0, 0, (tkw_collider2d){.radius = 5, .layers = 2});
    for (int i = 0; i < 2; i++)
        spawn_solid(1, 0, (tkw_collider2d){.radius = 1, .seeks = 2});
    run_steps(1);
    assert_int_equal(tkw_count(world, NULL), 1);
}

TEST(a_search_goes_by_layer_and_counts_past_its_room)
{
    assert_int_equal(tkw_overlapping(world, &CIRCLE(1), NULL, 0), 0);
    assert_logged_once(TKW_ERROR_MISSING, "TKW_2D_OVERLAPS");
    add_2d();
    const tkw_entity wall =
        spawn_solid(50, 0, (tkw_collider2d){.width = 10, .height = 10, .layers = 4});
    const tkw_entity ball = spawn_solid(52, 0, CIRCLE(2));
    run_steps(1);

    tkw_entity found[2] = {{0}};
    assert_int_equal(tkw_overlapping(world, &(tkw_collider2d){.x = 51}, found, 1), 2);
    assert_int_equal(found[1].index, 0);
    assert_int_equal(tkw_overlapping(world, &(tkw_collider2d){.x = 51, .seeks = 1}, found, 2), 1);
    assert_same(found[0], ball);
    assert_ok(tkw_destroy(world, ball));
    assert_int_equal(tkw_overlapping(world, &(tkw_collider2d){.x = 51}, found, 2), 1);
    assert_same(found[0], wall);
}

static void note_begin(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    add_up(ctx, entity, &(tkw_overlap2d){.other = ((const tkw_contact2d *)value)->other});
}

static void note_end(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx;
    seen.disposes++;
    seen.other = ((const tkw_contact2d *)value)->other;
    seen.sum -= (int64_t)pair_code(entity, seen.other);
}

static void listen_to_contacts(tkw_query query)
{
    tkw_observer_desc desc = {TKW_TYPE_OF(tkw_contact_begin2d), .received = note_begin,
                              .query = query};
    assert_true(tkw_observer_add(world, &desc).id);
    desc.type = TKW_TYPE_OF(tkw_contact_end2d);
    desc.received = note_end;
    assert_true(tkw_observer_add(world, &desc).id);
}

TEST(what_has_begun_and_not_ended_is_always_the_array_of_contacts)
{
    add_contacts();
    listen_to_contacts((tkw_query){0});
    tkw_rng rng = {5};
    tkw_entity all[150];
    for (size_t i = 0; i < LENGTH(all); i++)
        all[i] = spawn_any(&rng, 40);
    for (int step = 0; step < 40; step++) {
        for (int change = 0; change < 10; change++)
            pose_of(all[tkw_random_below(&rng, LENGTH(all))]).x = any(&rng, -40, 40);
        tkw_entity *replaced = &all[tkw_random_below(&rng, LENGTH(all))];
        seen.sum -= sum_of(tkw_contacts_of(world, *replaced));
        assert_ok(tkw_destroy(world, *replaced));
        *replaced = spawn_any(&rng, 40);
        run_steps(1);
        assert_int_equal(seen.sum, sum_of(tkw_contacts(world)));
    }
    const int events = seen.calls + seen.disposes;
    run_steps(2);
    assert_int_equal(seen.calls + seen.disposes, events);
}

TEST(terrain_is_one_contact_for_each_set_of_layers_and_an_observer_can_choose_by_a_query)
{
    add_contacts();
    listen_to_contacts((tkw_query){.all = TKW_TYPES(Enemy)});
    const tkw_entity level = spawn_level("####^^  ");
    const tkw_collider2d feet = {.radius = 4, .seeks = 1 | SPIKES};
    const tkw_entity walker = spawn_solid(8, -3, feet);
    assert_ok(tkw_add(world, walker, Enemy));
    spawn_solid(8, 19, feet);
    for (int step = 0; step < 24; step++) {
        pose_of(walker).x += 2;
        run_steps(1);
    }
    const tkw_contact_list list = tkw_contacts_of(world, walker);
    assert_int_equal(list.count, 1);
    assert_same(list.items->other, level);
    assert_int_equal(list.items->column, 3);
    assert_near(list.items->depth, 1, 1e-5);
    assert_near(list.items->normal_y, -1, 0);
    assert_int_equal(seen.calls, 1);
    pose_of(walker).x = 64;
    run_steps(1);
    assert_int_equal(tkw_contacts_of(world, walker).count, 2);
    assert_ok(tkw_destroy(world, level));
    run_steps(1);
    assert_true(seen.calls == 2 && seen.disposes == 2);
    assert_same(seen.other, level);
}

static void run_two_colliders(unsigned systems)
{
    reopen_world();
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_ALL | systems}));
    spawn_solid(0, 0, (tkw_collider2d){.radius = 2, .seeks = 1});
    spawn_solid(1, 0, CIRCLE(2));
    run_steps(2);
}

TEST(solids_contacts_and_maps_add_no_state_until_they_are_used)
{
    const char *path = scratch("unused.tkw");
    run_two_colliders(TKW_2D_SOLIDS | TKW_2D_CONTACTS | TKW_2D_MAPS);
    assert_int_equal(tkw_contacts(world).count, 1);
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_save(world, path, NULL));
    run_two_colliders(0);
    assert_int_equal(tkw_hash(world), hash);
    assert_ok(tkw_load(world, path, NULL));
    assert_int_equal(tkw_hash(world), hash);
}

TEST(a_save_from_the_first_release_knows_where_its_colliders_were)
{
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_ALL | TKW_2D_CONTACTS}));
    assert_ok(tkw_load(world, TESTS_DIR "/2d/data/colliders_v1.tkw", NULL));
    const tkw_contact_list contacts = tkw_contacts_of(world, tkw_named(world, "b"));
    assert_int_equal(contacts.count, 1);
    assert_same(contacts.items[0].other, tkw_named(world, "a"));
    assert_exactly(contacts.items[0].depth, 1.25);
}

TEST(contacts_need_their_flag)
{
    add_2d();
    assert_int_equal(tkw_contacts(world).count, 0);
    assert_logged_once(TKW_ERROR_MISSING, "TKW_2D_CONTACTS");
}

static bool count_candidate(uint32_t at, void *data)
{
    *(int *)data += (int)at != seen.rows;
    return true;
}

/* None of these overlaps one that it seeks. */
static tw2_shape hard_shape(int layout, int i, tkw_rng *rng)
{
    const float at = (float)i, shift = any(rng, 0, 1e4F);
    tw2_shape shape = {.radius = TW2_BOX, .layers = 1, .seeks = 1};
    if (layout == 0) return (tw2_shape){.radius = 1, .layers = 1, .seeks = 2};
    if (layout == 1) shape.centre = (tkw_point){shift, 3 * at}, shape.across.x = 5e4F;
    if (layout == 2) {
        shape.centre = (tkw_point){0.8F * shift - 1.8F * at, 0.6F * shift + 2.4F * at};
        shape.across = (tkw_point){4e4F, 3e4F};
    }
    if (layout < 3) return shape;
    const int row = i / 64;
    return (tw2_shape){.centre = {(float)(i % 64), (float)row},
                       .radius = i % 8 ? 0.1F : 500,
                       .layers = i % 8 ? 1 : 2,
                       .seeks = i % 8 ? 1 : 4};
}

TEST(piles_long_shapes_and_mixed_sizes_leave_each_shape_few_leaves_and_no_false_candidates)
{
    enum { COUNT = 4000 };
    static tw2_shape shapes[COUNT];
    tkw_rng rng = {1};
    tw2_index index = {0};
    for (int layout = 0; layout < 4; layout++) {
        for (int i = 0; i < COUNT; i++)
            shapes[i * 37 % COUNT] = hard_shape(layout, i, &rng);
        assert_true(tw2_index_build(&index, tkw_world_allocator(world), shapes, COUNT));
        int candidates = 0;
        for (uint32_t at = 0; at < COUNT; at++) {
            tw2_vicinity near;
            seen.rows = (int)at;
            assert_true(tw2_index_vicinity(&index, at, at + 1, &near));
            assert_in_range(near.count, 0, 4);
            assert_int_equal(near.first_tree, layout == 2 ? 0 : index.trees.count);
            tw2_vicinity_search(&index, &near, at, count_candidate, &candidates);
        }
        assert_int_equal(candidates, 0);
    }
    tw2_index_release(&index, tkw_world_allocator(world));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
