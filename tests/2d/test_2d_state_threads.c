/* A busy world of all the 2D systems, across threads, rendering, rewinds, saves and lack of memory.
 */
#include "2d/stage.h"

enum { STEPS = 24 };

#define STEP (TKW_SECOND / 50)

static void bounce(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    const tkw_overlap2d *overlap = value;
    tkw_rigid_body2d *body = tkw_get(ctx->world, entity, tkw_rigid_body2d);
    if (!body) return;
    body->vx += overlap->normal_x * overlap->depth;
    body->vy += overlap->normal_y * overlap->depth;
}

/* It runs before the overlap system, so it searches the grid of the last step. */
static void feel_crowd(tkw_batch *batch)
{
    const tkw_transform2d *at = tkw_read(batch, tkw_transform2d);
    tkw_rigid_body2d *body = tkw_write(batch, tkw_rigid_body2d);
    for (int i = 0; i < batch->count; i++) {
        tkw_entity first = {0};
        const tkw_collider2d near = {.radius = 3, .x = at[i].x, .y = at[i].y};
        body[i].spin =
            (float)tkw_overlapping(batch->world, &near, &first, 1) + (float)first.index / 999;
    }
}

static bool set_up(void)
{
    const tkw_system_desc feel = {.name = "feel",
                                  .reads = TKW_TYPES(tkw_transform2d),
                                  .writes = TKW_TYPES(tkw_rigid_body2d),
                                  .batch = feel_crowd};
    return !tkw_2d_add(world, NULL) && !tkw_assets_folder(world, DATA) &&
           tkw_system_add(world, &feel).id &&
           tkw_observer_add(world,
                            &(tkw_observer_desc){TKW_TYPE_OF(tkw_overlap2d), .received = bounce})
               .id;
}

/* Failures are left for the log to tell. */
static void spawn_any(tkw_rng *rng, int number, float reach)
{
    static const tkw_point fin[] = {{0, 0}, {5, 1}, {1, 4}};
    const tkw_colour colour = tkw_rgb((uint32_t)tkw_random(rng));
    tkw_render_target2d looks[] = {tkw_sprite("lamp_array.json", "swing"), tkw_circle(2, colour),
                                   tkw_label("H", 9, colour), tkw_polygon(fin, 3, colour),
                                   tkw_label("H", 9, colour)};
    looks[4].font.text = "blocks.ttf";
    const tkw_entity entity = tkw_spawn(world);
    const float x = any(rng, 0, reach), y = any(rng, 0, reach);
    tkw_set(world, entity, tkw_transform2d, tkw_at(x, y));
    tkw_set(world, entity, tkw_render_target2d, looks[number % 5]);
    tkw_set(world, entity, tkw_rigid_body2d, {.vx = any(rng, -20, 20), .drag = 0.1F});
    tkw_set(world, entity, tkw_collider2d,
            {.radius = 2, .width = number % 2 ? 0 : 4, .height = number % 2 ? 0 : 2, .seeks = 1});
    if (number % 2) tkw_set(world, entity, tkw_gravity2d, tkw_gravity(0, 30));
    if (number % 3 == 0) tkw_set(world, entity, tkw_lifetime, {MS(tkw_random_below(rng, 900))});
    if (number % 5 == 0) tkw_set(world, entity, tkw_animation2d, {.speed = 3});
    if (number % 7 == 1)
        tkw_set(
            world, entity, tkw_emitter2d,
            {.rate = 40, .life = MS(200), .speed = 30, .spread = 6, .size = 1, .colour = colour});
}

static void open_busy_world(int threads, int count)
{
    open_world((tkw_world_desc){.threads = threads});
    assert_true(set_up());
    tkw_rng rng = {4};
    for (int i = 0; i < count; i++)
        spawn_any(&rng, i, 6 * sqrtf((float)count));
}

static uint64_t run(int steps, bool drawn)
{
    tkw_rng rng = {tkw_steps(world)};
    for (int step = 0; step < steps; step++) {
        rng.state = tkw_steps(world);
        const tkw_entity brief = spawn_look(1, 1, tkw_box(1, 1, tkw_rgb(RED)));
        spawn_any(&rng, (int)rng.state, SIDE);
        if (drawn) {
            tkw_remember_poses(world);
            draw(.lag = 0.5F);
        }
        assert_ok(tkw_destroy(world, brief));
        assert_ok(tkw_step(world, STEP));
    }
    return tkw_hash(world);
}

static uint64_t picture(void)
{
    assert_true(draw_plainly() > 50);
    return picture_hash();
}

TEST(the_hash_is_the_same_on_any_number_of_threads)
{
    open_busy_world(1, 3000);
    const uint64_t hash = run(8, false);
    open_busy_world(3, 3000);
    assert_int_equal(run(8, false), hash);
}

TEST(rendering_never_changes_the_hash)
{
    open_busy_world(1, 100);
    const uint64_t start = tkw_hash(world), hash = run(STEPS, false);
    open_busy_world(1, 100);
    picture();
    assert_int_equal(tkw_hash(world), start);
    assert_int_equal(run(STEPS, true), hash);
}

TEST(a_rewound_world_draws_the_same_picture_and_has_the_same_future)
{
    open_busy_world(1, 100);
    assert_ok(tkw_history_keep(world, STEPS));
    run(5, true);
    const uint64_t then = picture(), hash = run(STEPS, true), later = picture();
    assert_ok(tkw_rewind(world, STEPS));
    draw(.lag = 0.5F);
    assert_int_equal(picture_hash(), then);
    assert_int_equal(run(STEPS, true), hash);
    assert_int_equal(picture(), later);
}

TEST(a_save_in_a_new_world_draws_the_same_picture_and_has_the_same_future)
{
    open_busy_world(1, 100);
    run(5, true);
    assert_ok(tkw_save(world, scratch("busy.tkw"), NULL));
    const uint64_t then = picture(), hash = run(STEPS, false), later = picture();
    open_busy_world(1, 0);
    assert_ok(tkw_load(world, scratch("busy.tkw"), NULL));
    assert_int_equal(picture(), then);
    assert_int_equal(run(STEPS, false), hash);
    assert_int_equal(picture(), later);
}

TEST(the_systems_pass_the_sync_test)
{
    open_busy_world(1, 60);
    assert_ok(tkw_set_sync_test(world, true));
    for (int step = 0; step < STEPS; step++)
        assert_ok(tkw_step(world, STEP));
}

static bool run_short_of_memory(size_t first, size_t count)
{
    reopen_world();
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    const bool ready = set_up();
    if (ready) {
        tkw_rng rng = {4};
        for (int i = 0; i < 5; i++)
            spawn_any(&rng, i, 8);
        tkw_record_begin(world);
        tkw_remember_poses(world);
        tkw_step(world, 3 * STEP);
        tkw_screenshot(world, &(tkw_render_desc){SIDE, SIDE, .lag = 0.5F}, "/dev/null", NULL);
        tkw_record_save(world, "/dev/null", NULL);
        tkw_playback_open(world, TESTS_DIR "/formats/input_v1.tki", NULL);
    }
    const bool refused = world_heap.refusals > 0;
    if (refused) log_clear();
    heap_refuse_none(&world_heap);
    if (!ready) return refused;

    /* Nothing that failed for want of memory is held against a file. */
    assert_ok(tkw_assets_check(world, NULL));
    look_of(spawn_look(SIDE - 4, SIDE - 4, tkw_sprite("lamp_array.json", "off"))).z = 1;
    assert_ok(tkw_step(world, STEP));
    draw_plainly();
    assert_pixel(SIDE - 1, SIDE - 1, RED);
    return refused;
}

TEST(any_allocation_may_fail_and_nothing_leaks_or_stays_broken)
{
    assert_true(refuse_from_each_allocation(run_short_of_memory, 1) > 200);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
