/* Local systems, observers and services, and what each side may do. */
#include "support/fixture.h"
#include "support/trace.h"
#include "support/viewing.h"

TEST(a_local_system_runs_after_the_shared_ones_of_its_phase_and_not_in_a_replay)
{
    add_system(.name = "draw", .user = label("draw"), .local = true, .update = note_update);
    add_system(.user = label("move"), .update = note_update);
    add_system(.user = label("late"), .phase = TKW_PHASE_LATE, .update = note_update);
    assert_true(tkw_system_find(world, "#1").id);
    assert_ok(tkw_history_keep(world, 4));
    run_steps(1);
    assert_trace("move draw late");
    assert_ok(tkw_rewind(world, 1));
    assert_ok(tkw_phase_run(world, TKW_PHASE_UPDATE, 0, NULL));
    assert_trace("move draw");
    run_steps(2);
    assert_trace("move late move draw late");

    assert_false(
        tkw_system_add(world, &(tkw_system_desc){.update = note_update, .after = {"draw"}}).id);
    assert_logged_once(TKW_ERROR_ARGUMENT, "\"draw\"", "after the shared ones");
}

static void assert_not_added(tkw_system_desc desc, const char *words)
{
    assert_false(tkw_system_add(world, &desc).id);
    assert_logged_once(TKW_ERROR_ACCESS, words);
}

static void do_nothing(tkw_batch *batch)
{
    (void)batch;
}

TEST(a_system_that_declares_what_its_side_may_not_do_is_refused)
{
    const tkw_types look = TKW_TYPES(Look);
    assert_not_added((tkw_system_desc){.query.all = look, .each = note_each}, "Look");
    assert_not_added((tkw_system_desc){.query.none = TKW_TYPES(Selected), .each = note_each},
                     "Selected");
    assert_not_added((tkw_system_desc){.reads = look, .batch = do_nothing}, "Look");
    assert_not_added((tkw_system_desc){.looks_up = look, .batch = do_nothing}, "Look");
    assert_not_added((tkw_system_desc){.changed = look, .each = note_each}, "Look");
    assert_not_added((tkw_system_desc){.events = look, .update = note_update}, "Look");
    assert_not_added((tkw_system_desc){.query.local_too = true, .each = note_each},
                     "local entities");
    assert_not_added(
        (tkw_system_desc){.local = true, .writes = TKW_TYPES(Position), .batch = do_nothing},
        "cannot write the shared type Position");
}

static void expect_refusal(bool refused)
{
    seen.calls++;
    seen.faults += !refused || !log_claim_one(TKW_ERROR_ACCESS, WORDS("callback"));
}

static void pry(tkw_ctx *ctx)
{
    tkw_world *w = ctx->world;
    seen.faults += tkw_set(w, seen.entity, Look, {2}) != TKW_OK;
    seen.faults += tkw_add(w, seen.entity, Selected) != TKW_OK;
    expect_refusal(!tkw_get(w, seen.entity, Look));
    expect_refusal(!tkw_peek(w, seen.other, Position));
    expect_refusal(!tkw_has(w, seen.entity, Selected));
    expect_refusal(!tkw_count(w, QUERY(.all = TKW_TYPES(Look))));
    expect_refusal(!tkw_first(tkw_iterate(w, QUERY(.local_too = true))).index);
    expect_refusal(!tkw_find(w, Zoom, NULL));
    expect_refusal(!tkw_spawn_local(w).index);
    seen.faults += tkw_named(w, "hud").index != 0 || tkw_types_of(w, seen.entity, NULL, 0) != 1;
}

TEST(a_shared_system_can_write_local_values_and_cannot_read_them)
{
    seen.entity = spawn_with(Position);
    seen.other = tkw_spawn_local(world);
    assert_ok(tkw_add(world, seen.other, Position));
    assert_ok(tkw_set_name(world, seen.other, "hud"));
    assert_non_null(tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Zoom)}));
    add_system(.name = "pry", .update = pry);
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_ACCESS);
    assert_int_equal(seen.calls, 7);
    assert_int_equal(seen.faults, 0);
    assert_int_equal(value_of(seen.entity, Look).frame, 2);
}

static void meddle(tkw_ctx *ctx)
{
    tkw_world *w = ctx->world;
    const tkw_entity e = seen.entity;
    const tkw_system shared = tkw_system_find(w, "shared");
    expect_refusal(tkw_set(w, e, Position, {1, 1}));
    expect_refusal(tkw_add(w, e, Frozen));
    expect_refusal(tkw_remove(w, e, Position));
    expect_refusal(tkw_destroy(w, e));
    expect_refusal(tkw_destroy_later(w, e));
    expect_refusal(tkw_enable(w, e, false));
    expect_refusal(tkw_move(w, e, seen.other, Position));
    expect_refusal(tkw_set_name(w, e, "name"));
    expect_refusal(tkw_attach(w, e, seen.other));
    expect_refusal(tkw_detach(w, e));
    expect_refusal(tkw_set_owner(w, e, seen.other));
    expect_refusal(tkw_post(w, e, Number, {1}));
    expect_refusal(tkw_emit(w, e, Number, {1}));
    expect_refusal(!tkw_act(w, e, TKW_WAIT(MS(5))).index);
    expect_refusal(!tkw_timer_start(w, &(tkw_timer_desc){.callback = "any"}).index);
    expect_refusal(tkw_seed(w, 4));
    expect_refusal(tkw_clock_pause(w, NULL, true));
    expect_refusal(tkw_clock_add(w, "more"));
    expect_refusal(tkw_system_enable(w, shared, false));
    expect_refusal(tkw_system_remove(w, shared));
    expect_refusal(!tkw_system_add(w, &(tkw_system_desc){.update = note_update}).id);
    expect_refusal(!tkw_service_add(w, &(tkw_service_desc){.type = TKW_TYPE_OF(Health)}));
    expect_refusal(tkw_keep_together(w, TKW_TYPES(Position)));
    for (tkw_batch_iter it = tkw_batches(w, QUERY(.all = TKW_TYPES(Position)));
         tkw_next_batch(&it);) {
        tkw_write(&it.batch, Position)->x = 9;
        expect_refusal(true);
        expect_refusal(tkw_batch_remove(&it.batch, Position, NULL));
    }
    (void)tkw_random(tkw_world_rng(w));
    seen.faults += !tkw_is_local(tkw_spawn(w)) || tkw_set(w, e, Look, {1}) != TKW_OK;
}

TEST(a_local_system_changes_nothing_that_is_shared)
{
    seen.entity = spawn_with(Position);
    seen.other = tkw_spawn(world);
    add_system(.name = "shared", .query.all = TKW_TYPES(Enemy), .each = note_each);
    const tkw_system meddler = add_system(.local = true, .passive = true, .update = meddle);
    run_steps(1);
    const uint64_t hash = tkw_hash(world);
    assert_status(tkw_system_run(world, meddler, 0, NULL), TKW_ERROR_ACCESS);
    assert_int_equal(seen.calls, 25);
    assert_int_equal(seen.faults, 0);
    assert_int_equal(tkw_hash(world), hash);
}

static void scribble(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_get(ctx->world, entity, Position)->x += (float)seen.flag;
}

TEST(the_sync_test_names_a_local_system_that_writes_a_shared_value)
{
    spawn_with(Position);
    add_system(.name = "draw", .local = true, .query.all = TKW_TYPES(Position), .each = scribble);
    assert_ok(tkw_set_sync_test(world, true));
    run_steps(2);
    seen.flag = true;
    assert_refused(tkw_step(world, MS(1)), TKW_ERROR_DESYNC, "\"draw\" is local");
}

static void drift(tkw_batch *batch)
{
    Position *positions = tkw_write(batch, Position);
    for (int i = 0; i < batch->count; i++) {
        if (++positions[i].x < 3) continue;
        tkw_destroy(batch->world, tkw_batch_entity(batch, i));
        tkw_set(batch->world, tkw_spawn(batch->world), Look, {5});
    }
}

TEST(a_batch_system_on_local_entities_can_write_shared_types_and_spawn)
{
    open_world((tkw_world_desc){.threads = 2});
    const tkw_entity unit = spawn_with(Position);
    assert_ok(tkw_spawn_many(
        world, &(tkw_spawn_desc){.count = 3000, .types = TKW_TYPES(Position), .local = true}));
    add_system(.local = true, .query.local_only = true, .writes = TKW_TYPES(Position),
               .batch = drift);
    run_steps(3);
    assert_exactly(value_of(unit, Position).x, 0);
    assert_count(3000, .all = TKW_TYPES(Look), .local_only = true);
    assert_count(3000, .local_only = true);
}

static tkw_time in_five(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return MS(5);
}

static tkw_time fade(tkw_ctx *ctx, tkw_entity entity)
{
    note_each(ctx, entity);
    tkw_remove(ctx->world, entity, Look);
    return TKW_NEVER;
}

TEST(a_local_deadline_counts_only_the_steps_that_are_no_replays)
{
    const tkw_system system =
        add_system(.local = true, .query.all = TKW_TYPES(Look), .delay = in_five, .expired = fade);
    named('A', spawn_with(Look));
    const tkw_entity hud = named('H', tkw_spawn_local(world));
    assert_ok(tkw_add(world, hud, Look));
    assert_ok(tkw_history_keep(world, 8));
    run_steps(3);
    assert_ok(tkw_rewind(world, 2));
    run_steps(2);
    assert_ok(tkw_rewind(world, 3));
    tkw_end_replay(world);
    assert_int_equal(tkw_deadline_left(world, system, hud), MS(2));
    assert_int_equal(tkw_until_due(world), MS(2));
    run_steps(1);
    assert_trace("");
    run_steps(1);
    assert_trace(":A :H");
}

TEST(fast_forward_takes_no_step_for_a_local_system)
{
    add_system(.local = true, .interval = MS(1), .update = note_update, .user = label("tick"));
    assert_ok(tkw_fast_forward(world, MS(10)));
    assert_int_equal(tkw_steps(world), 1);
    assert_trace("tick");
}

TEST(a_local_system_can_order_both_kinds_of_entity)
{
    add_system(.local = true, .order_by = TKW_KEY(Look, frame), .each = note_each);
    assert_ok(tkw_set(world, named('A', tkw_spawn(world)), Look, {3}));
    assert_ok(tkw_set(world, named('H', tkw_spawn_local(world)), Look, {2}));
    assert_ok(tkw_set(world, named('B', tkw_spawn(world)), Look, {1}));
    run_steps(1);
    assert_trace(":B :H :A");
}

typedef struct {
    int32_t runs;
    Zoom *zoom;
} Camera;
TKW_DESCRIBE(Camera, TKW_FIELDS(Camera, runs, TKW_NEEDS(zoom, Zoom, NULL)));

static void count_run(tkw_ctx *ctx)
{
    Camera *camera = ctx->state;
    camera->zoom->level = ++camera->runs;
}

TEST(local_services_and_the_state_of_local_systems_are_not_hashed_or_rewound)
{
    assert_ok(tkw_history_keep(world, 8));
    const uint64_t hash = tkw_hash(world);
    const Zoom *zoom = tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Zoom)});
    assert_false(
        tkw_system_add(world, &(tkw_system_desc){.state = TKW_TYPE_OF(Camera), .update = count_run})
            .id);
    assert_logged_once(TKW_ERROR_MISSING, "Zoom");
    add_system(.local = true, .state = TKW_TYPE_OF(Camera), .update = count_run);
    run_steps(3);
    assert_ok(tkw_rewind(world, 3));
    assert_int_equal(tkw_hash(world), hash);
    run_steps(4);
    assert_ptr_equal(tkw_find(world, Zoom, NULL), zoom);
    assert_int_equal(zoom->level, 4);
}

static void hear(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)entity, (void)value;
    note_update(ctx);
}

static void shout(tkw_ctx *ctx)
{
    tkw_post(ctx->world, NO_ENTITY, Number, {1});
    tkw_post(ctx->world, NO_ENTITY, Look, {1});
}

TEST(local_observers_receive_each_event_once_and_shared_ones_none_that_is_local)
{
    const tkw_type *number = TKW_TYPE_OF(Number);
    tkw_observer_add(
        world, &(tkw_observer_desc){.type = number, .user = label("shared"), .received = hear});
    tkw_observer_add(world,
                     &(tkw_observer_desc){
                         .type = number, .user = label("local"), .received = hear, .local = true});
    tkw_observer_add(
        world,
        &(tkw_observer_desc){.type = TKW_TYPE_OF(Look), .user = label("look"), .received = hear});
    add_system(.update = shout);
    assert_ok(tkw_history_keep(world, 2));
    run_steps(1);
    assert_trace("shared local look");
    assert_ok(tkw_rewind(world, 1));
    run_steps(1);
    assert_trace("shared");
    assert_ok(tkw_send(world, tkw_spawn_local(world), Number, {2}));
    assert_trace("local");
}

static tkw_time an_hour(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return TKW_HOUR;
}

TEST(a_local_deadline_is_paused_by_what_its_entity_has_after_a_restore)
{
    const tkw_system fade =
        add_system(.local = true, .query.all = TKW_TYPES(Position), .paused_by = TKW_TYPES(Frozen),
                   .delay = an_hour, .expired = an_hour);
    const tkw_entity thawed = spawn_with(Position, Frozen), frozen = spawn_with(Position),
                     disabled = spawn_with(Position);
    run_steps(1);
    tkw_snapshot *before = tkw_snapshot_take(world, NULL);
    assert_ok(tkw_remove(world, thawed, Frozen));
    assert_ok(tkw_add(world, frozen, Frozen));
    assert_ok(tkw_enable(world, disabled, false));
    assert_ok(tkw_snapshot_restore(world, before));
    run_steps(1);
    assert_true(tkw_deadline_paused(world, fade, thawed));
    assert_false(tkw_deadline_paused(world, fade, frozen));
    assert_false(tkw_deadline_paused(world, fade, disabled));
    tkw_snapshot_free(before);
}

static void pry_at_systems_and_groups(tkw_ctx *ctx)
{
    const tkw_system blink = tkw_system_find(ctx->world, "blink");
    expect_refusal(!tkw_system_enabled(ctx->world, blink));
    expect_refusal(!tkw_countdown_get(ctx->world, blink).left);
    seen.faults += tkw_groups_of(ctx->world, seen.entity, NULL, 0) != 0;
}

TEST(a_shared_system_cannot_read_a_local_systems_timing_or_a_local_group)
{
    assert_ok(tkw_make_local_type(world, tkw_group(world, "picked")));
    seen.entity = tkw_spawn(world);
    assert_ok(tkw_add_type(world, seen.entity, tkw_group(world, "picked")));
    assert_ok(tkw_countdown_restart(
        world, add_system(.name = "blink", .local = true, .countdown = true, .update = note_update),
        TKW_HOUR));
    add_system(.update = pry_at_systems_and_groups);
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_ACCESS);
    assert_int_equal(seen.faults, 0);
    assert_int_equal(tkw_groups_of(world, seen.entity, NULL, 0), 1);
}

static void add_a_rival_resource(tkw_ctx *ctx)
{
    static Health own;
    expect_refusal(!tkw_service_add(
        ctx->world, &(tkw_service_desc){.type = TKW_TYPE_OF(Health), .resource = &own}));
}

TEST(a_local_system_cannot_put_a_resource_in_front_of_a_shared_service)
{
    const Health *shared =
        tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Health), .name = "boss"});
    add_system(.local = true, .update = add_a_rival_resource);
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_ACCESS);
    assert_int_equal(seen.faults, 0);
    assert_ptr_equal(tkw_find(world, Health, NULL), shared);
}

static void echo_for_ever(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)value;
    tkw_send(ctx->world, entity, Look, {1});
}

static void show_and_hurt(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)value;
    tkw_send(ctx->world, entity, Look, {1});
    seen.status = tkw_set(ctx->world, entity, Health, {1});
}

TEST(local_callbacks_that_nest_too_deep_do_not_cut_off_the_shared_one_around_them)
{
    tkw_observer_add(world,
                     &(tkw_observer_desc){.type = TKW_TYPE_OF(Look), .received = echo_for_ever});
    tkw_observer_add(world,
                     &(tkw_observer_desc){.type = TKW_TYPE_OF(Position), .added = show_and_hurt});
    spawn_with(Position);
    assert_logged_once(TKW_ERROR_LIMIT, "too deep");
    assert_ok(seen.status);
}

static void count_on(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    if (++seen.calls < 20) tkw_post_value(ctx->world, entity, TKW_TYPE_OF(Number), value);
}

static void add_many_systems(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)entity, (void)value;
    for (int i = 0; i < 100; i++)
        tkw_system_add(ctx->world,
                       &(tkw_system_desc){.local = true, .passive = true, .update = note_update});
}

TEST(local_callbacks_that_make_too_much_do_not_cut_off_a_shared_chain)
{
    const tkw_type *number = TKW_TYPE_OF(Number);
    tkw_observer_add(world, &(tkw_observer_desc){.type = number, .received = count_on});
    tkw_observer_add(
        world, &(tkw_observer_desc){.type = number, .local = true, .received = add_many_systems});
    assert_ok(tkw_post(world, NO_ENTITY, Number, {0}));
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_LIMIT);
    assert_logged_once(TKW_ERROR_LIMIT, "tkw_system_add", "more work");
    assert_int_equal(seen.calls, 20);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
