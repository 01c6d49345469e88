/* Local drawing and input, and local entities. */
#include "2d/stage.h"

#define LAMP "lamp_hash.json"

enum { SIMULATION = TKW_2D_MOTION | TKW_2D_ANIMATION | TKW_2D_LIFETIME | TKW_2D_OVERLAPS };

static void add_to(tkw_world *to, tkw_2d_desc desc)
{
    assert_ok(tkw_2d_add(to, &desc));
    assert_ok(tkw_assets_folder(to, DATA));
}

static void open_2d(bool local)
{
    reopen_world();
    add_to(world, (tkw_2d_desc){.local = local});
}

static tkw_entity spawn_local_look(float x, float y, tkw_render_target2d look)
{
    const tkw_entity entity = tkw_spawn_local(world);
    assert_ok(tkw_set(world, entity, tkw_transform2d, tkw_at(x, y)));
    assert_ok(tkw_set_value(world, entity, TKW_TYPE_OF(tkw_render_target2d), &look));
    return entity;
}

/* Returns the status of the step. */
static tkw_status run_once(bool local, void (*update)(tkw_ctx *ctx))
{
    const tkw_system system = add_system(.local = local, .update = update);
    const tkw_status status = tkw_step(world, MS(1));
    assert_ok(tkw_system_remove(world, system));
    return status;
}

static void launch(tkw_ctx *ctx)
{
    tkw_world *own = ctx->world;
    const uint64_t step = tkw_steps(own);
    const tkw_entity lamp = tkw_spawn(own);
    tkw_set(own, lamp, tkw_transform2d, tkw_at(0, 0));
    tkw_set(own, lamp, tkw_rigid_body2d, {.vx = (float)step});
    tkw_set(own, lamp, tkw_collider2d, {.radius = 2, .layers = 1, .seeks = 1});
    tkw_set(own, lamp, tkw_clip2d, {.image.text = LAMP});
    tkw_set(own, lamp, tkw_animation2d, {.destroys = true});
    tkw_animate(own, lamp, step % 2 ? "twice" : "on", 1);
    if (step % 5 == 0) tkw_set(own, lamp, tkw_lifetime, {MS(200)});
    tkw_teleport(own, tkw_first(tkw_iterate(own, QUERY(.all = TKW_TYPES(tkw_clip2d)))), 9, 9);
}

static void dress(tkw_ctx *ctx, tkw_entity lamp)
{
    tkw_set(ctx->world, lamp, tkw_render_target2d, tkw_sprite(NULL, NULL));
    tkw_add(ctx->world, lamp, tkw_camera2d);
    if (lamp.index % 2) tkw_set(ctx->world, lamp, tkw_emitter2d, {.rate = 99, .life = MS(99)});
    const tkw_entity spark = spawn_local_look(1, 1, tkw_sprite(LAMP, "on"));
    tkw_set(ctx->world, spark, tkw_rigid_body2d, {.vx = 5});
    tkw_set(ctx->world, spark, tkw_collider2d, {.radius = 9, .layers = 1, .seeks = 1});
    tkw_set(ctx->world, spark, tkw_animation2d, {.passes = 1, .destroys = true});
}

static void copy_by_save(tkw_world *from, tkw_world *to)
{
    tkw_buffer save = {0};
    assert_ok(tkw_save_with(from, &(tkw_save_desc){.buffer = &save}, NULL));
    assert_ok(tkw_load_with(to, &(tkw_load_desc){.bytes = save.bytes, .size = save.size}, NULL));
    tkw_buffer_free(&save);
}

static void assert_one_hash(tkw_2d_desc of_server, const char *phase)
{
    reopen_world();
    tkw_world *server = tkw_world_new(NULL), *const both[] = {world, server};
    of_server.phase = phase;
    for (int i = 0; i < 2; i++) {
        if (phase)
            assert_ok(tkw_phase_add(
                both[i], &(tkw_phase_desc){.name = phase, .fixed = true, .period = MS(20)}));
        add_to(both[i], i ? of_server : (tkw_2d_desc){.phase = phase, .local = true});
        tkw_system_add(both[i], &(tkw_system_desc){.name = "launch", .update = launch});
    }
    add_system(.local = true, .query.all = TKW_TYPES(tkw_clip2d), .inserted = dress);
    spawn_local_look(9, 9, tkw_label("HUD", 12, tkw_rgb(WHITE)));
    assert_ok(tkw_history_keep(world, 8));
    for (int step = 1; step <= 90; step++) {
        assert_ok(tkw_feed_mouse(world, (float)step, 4));
        tkw_remember_poses(world);
        assert_ok(tkw_step(world, MS(30)));
        assert_ok(tkw_step(server, MS(30)));
        assert_true(draw(.lag = 0.5F) > 0);
        if (step % 30 == 10 || step % 30 == 17) {
            assert_ok(tkw_rewind(world, 5));
            for (int again = 0; again < 5; again++)
                assert_ok(tkw_step(world, MS(30)));
        }
        if (step == 30) copy_by_save(server, world);
        if (step == 60) copy_by_save(world, server);
        tkw_difference difference;
        assert_ok(tkw_diff(world, server, &difference));
        if (difference.found) fail_msg("step %d: %s", step, difference.message);
        assert_int_equal(tkw_hash(world), tkw_hash(server));
    }
    assert_in_range(tkw_count(server, NULL), 10, 20); /* so animations have destroyed the rest */
    tkw_world_free(server);
}

TEST(a_client_and_a_server_keep_one_hash_through_rewinds_saves_and_loads)
{
    for (int fixed = 0; fixed < 2; fixed++) {
        const char *phase = fixed ? "physics" : NULL;
        assert_one_hash((tkw_2d_desc){.local = true}, phase);
        assert_one_hash((tkw_2d_desc){.systems = SIMULATION, .local = true}, phase);
        assert_one_hash((tkw_2d_desc){.systems = SIMULATION}, phase);
    }
}

static void count_presses(tkw_ctx *ctx)
{
    seen.calls += tkw_pressed(tkw_step_input(ctx->world), TKW_KEY_A);
}

static void feed_and_look(tkw_ctx *ctx)
{
    seen.status = tkw_feed_wheel(ctx->world, 0, 1);
    assert_null(tkw_step_input(ctx->world));
    assert_logged_once(TKW_ERROR_ACCESS, "tkw_step_input", "shared callback");
    assert_null(tkw_pending_input(ctx->world));
}

TEST(local_input_waits_for_a_replay_to_end_and_is_hidden_from_shared_systems)
{
    open_2d(true);
    add_system(.local = true, .update = count_presses);
    assert_ok(tkw_history_keep(world, 4));
    run_steps(3);
    assert_ok(tkw_feed_button(world, TKW_KEY_A, true));
    assert_ok(tkw_rewind(world, 2));
    run_steps(2);
    assert_int_equal(seen.calls, 0);
    run_steps(2);
    assert_int_equal(seen.calls, 1);

    run_once(false, feed_and_look);
    assert_ok(seen.status);
    assert_logged_once(TKW_ERROR_ACCESS, "tkw_pending_input");
}

static void spawn_one(tkw_world *own, void *user)
{
    (void)user;
    tkw_spawn(own);
}

static void share_presses(tkw_ctx *ctx)
{
    if (tkw_pressed(tkw_step_input(ctx->world), TKW_KEY_A))
        tkw_after_step(ctx->world, spawn_one, NULL);
}

TEST(a_recording_of_local_input_repeats_what_the_program_shared)
{
    const char *path = scratch("local.tki");
    open_2d(true);
    add_system(.local = true, .update = share_presses);
    assert_ok(tkw_record_begin(world));
    for (int step = 0; step < 6; step++) {
        assert_ok(tkw_feed_button(world, TKW_KEY_A, step % 2));
        run_steps(1);
    }
    assert_ok(tkw_record_save(world, path, NULL));
    open_2d(true);
    add_system(.local = true, .update = share_presses);
    assert_ok(tkw_playback_open(world, path, NULL));
    while (tkw_playback_get(world).left)
        assert_ok(tkw_playback_step(world));
    assert_int_equal(tkw_count(world, NULL), 3);
    assert_int_equal(tkw_hash(world), tkw_playback_get(world).last_hash);
}

TEST(the_option_holds_for_later_calls_and_cannot_come_late)
{
    add_to(world, (tkw_2d_desc){.systems = SIMULATION, .local = true});
    add_to(world, (tkw_2d_desc){.systems = TKW_2D_ALL & ~SIMULATION});
    assert_true(tkw_system_get(world, tkw_system_find(world, "tkw.Renderer2D")).local);
    open_2d(false);
    assert_refused(tkw_2d_add(world, &(tkw_2d_desc){.local = true}), TKW_ERROR_TYPE, "first call");
}

TEST(a_sprite_shows_its_clips_frame_even_straight_after_a_rewind)
{
    for (int local = 0; local < 2; local++) {
        open_2d(local);
        const tkw_entity lamp = spawn_look(8, 8, tkw_sprite(NULL, NULL));
        assert_ok(tkw_set(world, lamp, tkw_clip2d, {.image.text = LAMP}));
        assert_ok(tkw_animate(world, lamp, "on", 0));
        assert_ok(tkw_assets_check(world, NULL));
        assert_ok(tkw_history_keep(world, 4));
        assert_ok(tkw_step(world, MS(50)));
        assert_ok(tkw_step(world, MS(100)));
        draw_plainly();
        assert_pixel(8, 8, GREEN);
        assert_ok(tkw_rewind(world, 1));
        draw_plainly();
        assert_pixel(8, 8, RED);
        assert_ok(tkw_remove(world, lamp, tkw_render_target2d));
        assert_ok(tkw_string_set(world, &value_of(lamp, tkw_clip2d).tag, "of"));
        assert_fails(tkw_assets_check(world, &failure), TKW_ERROR_NAME, "no tag");
    }
}

TEST(a_shared_animation_of_a_local_sprite_asks_for_a_clip)
{
    open_2d(true);
    const tkw_entity lamp = spawn_look(8, 8, tkw_sprite(LAMP, "on"));
    assert_refused(tkw_animate(world, lamp, "on", 0), TKW_ERROR_MISSING, "Clip2D");
    assert_ok(tkw_add(world, lamp, tkw_animation2d));
    run_steps(2);
    assert_logged_once(TKW_ERROR_MISSING, "Clip2D");
}

TEST(local_entities_are_drawn_among_the_shared_ones_by_z)
{
    for (int local = 0; local < 2; local++) {
        open_2d(local);
        const tkw_entity low = spawn_look(8, 8, tkw_box(16, 16, tkw_rgb(RED)));
        const tkw_entity high = spawn_look(8, 8, tkw_box(4, 4, tkw_rgb(BLUE)));
        const tkw_entity hud = spawn_local_look(8, 8, tkw_box(8, 8, tkw_rgb(GREEN)));
        look_of(low).z = -1;
        look_of(high).z = NAN;
        assert_int_equal(draw_plainly(), 3);
        assert_pixel(1, 1, RED);
        assert_pixel(5, 5, GREEN);
        assert_pixel(8, 8, BLUE);
        look_of(hud).z = -2;
        assert_ok(tkw_add(world, hud, tkw_camera2d));
        draw_plainly();
        assert_pixel(SIDE / 2 - 3, SIDE / 2 - 3, RED);
    }
}

TEST(local_entities_move_animate_emit_and_expire_and_leave_the_hash_alone)
{
    for (int local = 0; local < 2; local++) {
        open_2d(local);
        assert_ok(tkw_step(world, MS(150)));
        const uint64_t hash = tkw_hash(world);
        open_2d(local);
        const tkw_entity lamp = spawn_local_look(0, 8, tkw_sprite(LAMP, NULL));
        const tkw_entity smoke = spawn_local_look(0, 30, tkw_box(2, 2, tkw_rgb(WHITE)));
        assert_ok(tkw_set(world, lamp, tkw_rigid_body2d, {.vx = 100}));
        assert_ok(tkw_set(world, lamp, tkw_lifetime, {MS(200)}));
        assert_ok(tkw_animate(world, lamp, "on", 0));
        assert_ok(tkw_add(world, smoke, tkw_emitter2d));
        value_of(smoke, tkw_emitter2d).burst = 3;
        value_of(smoke, tkw_emitter2d).destroys = true;
        assert_ok(tkw_step(world, MS(150)));
        assert_int_equal(draw_plainly(), 4);
        assert_pixel(15, 8, GREEN);
        assert_int_equal(tkw_hash(world), hash);
        assert_ok(tkw_step(world, MS(1100)));
        assert_count(0, .local_only = true);
    }
}

TEST(trees_of_local_entities_are_blended_and_take_little_memory)
{
    for (int fixed = 0; fixed < 2; fixed++) {
        reopen_world();
        assert_ok(tkw_phase_add(
            world, &(tkw_phase_desc){.name = "physics", .fixed = true, .period = MS(100)}));
        add_to(world, (tkw_2d_desc){.phase = fixed ? "physics" : NULL});
        const tkw_entity root = spawn_local_look(0, 8, tkw_sprite(NULL, NULL));
        const tkw_entity child = spawn_local_look(4, 0, tkw_box(4, 4, tkw_rgb(WHITE)));
        assert_ok(tkw_attach(world, child, root));
        assert_ok(tkw_set(world, root, tkw_rigid_body2d, {.vx = 200}));
        tkw_remember_poses(world);
        assert_ok(tkw_step(world, fixed ? MS(150) : MS(100)));
        draw(.lag = fixed ? 0 : 0.5F);
        assert_lit(12, 6, 4, 4);
        assert_ok(tkw_teleport(world, root, 30, 8));
        draw(.lag = 0.5F);
        assert_lit(32, 6, 4, 4);
        assert_in_range(world_heap.bytes, 1, 16 << 20);
    }
}

static void jump(tkw_ctx *ctx)
{
    seen.status = tkw_teleport(ctx->world, seen.entity, 1000, 0);
}

TEST(a_shared_teleport_breaks_a_local_stream_which_never_destroys_its_entity)
{
    open_2d(true);
    seen.entity = spawn_at(0, 0);
    assert_ok(tkw_set(world, seen.entity, tkw_emitter2d,
                      {.rate = 5000, .life = MS(9), .destroys = true}));
    run_steps(1);
    run_once(false, jump);
    assert_ok(seen.status);
    tkw_emitter2d *emitter = &value_of(seen.entity, tkw_emitter2d);
    assert_in_range(emitter->particles.count, 9, 10);
    for (uint32_t i = 0; i < emitter->particles.count; i++)
        assert_true(emitter->particles.items[i].x == 0 || emitter->particles.items[i].x == 1000);
    emitter->rate = 0;
    run_steps(20);
    assert_true(tkw_alive(world, seen.entity));
}

static void change_the_shared(tkw_ctx *ctx)
{
    tkw_teleport(ctx->world, seen.entity, 1, 1);
    assert_logged_once(TKW_ERROR_ACCESS, "tkw_teleport");
    tkw_animate(ctx->world, seen.entity, "off", 0);
}

static void look_about(tkw_ctx *ctx)
{
    tkw_remember_poses(ctx->world);
    seen.status = tkw_assets_check(ctx->world, NULL);
    const tkw_draw_list *list = tkw_render(ctx->world, NULL);
    seen.rows = list ? (int)list->quad_count : -1;
}

TEST(each_side_draws_what_it_may_read_and_changes_only_what_it_may)
{
    for (int local = 0; local < 2; local++) {
        open_2d(local);
        seen.entity = spawn_look(8, 8, tkw_sprite(LAMP, "on"));
        spawn_local_look(8, 8, tkw_sprite(LAMP, "on"));
        run_once(true, look_about);
        assert_int_equal(seen.rows, local ? 2 : -1);
        if (!local) assert_logged_once(TKW_ERROR_ACCESS, "tkw_render");
        run_once(false, look_about);
        assert_ok(seen.status);
        assert_int_equal(seen.rows, local ? -1 : 1);
        if (local) assert_logged_once(TKW_ERROR_ACCESS, "tkw_render");
        assert_status(run_once(true, change_the_shared), TKW_ERROR_ACCESS);
        assert_logged_once(TKW_ERROR_ACCESS, "tkw_animate");
        assert_exactly(pose_of(seen.entity).x, 8);
        assert_string_equal(look_of(seen.entity).tag.text, "on");
    }
}

TEST(the_twins_do_not_wake_a_world_that_has_no_local_entities)
{
    add_to(world, (tkw_2d_desc){.systems = TKW_2D_ALL & ~(TKW_2D_INPUT | TKW_2D_OVERLAPS)});
    assert_ok(tkw_system_enable(world, tkw_system_find(world, "tkw.Particles2D"), false));
    assert_true(tkw_until_due(world) == TKW_NEVER);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
