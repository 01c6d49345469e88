/* Local entities. */
#include "support/fixture.h"
#include "support/saving.h"
#include "support/trace.h"
#include "support/viewing.h"

static tkw_entity spawn_local_with(tkw_types types)
{
    tkw_entity entity;
    assert_ok(tkw_spawn_many(
        world, &(tkw_spawn_desc){.count = 1, .types = types, .entities = &entity, .local = true}));
    return entity;
}

TEST(a_local_entity_takes_no_shared_handle_and_outlasts_a_rewind)
{
    assert_ok(tkw_history_keep(world, 4));
    const uint64_t hash = tkw_hash(world);
    const tkw_entity hud = spawn_local_with(TKW_TYPES(Health, Look));
    assert_true(tkw_is_local(hud));
    assert_int_equal(tkw_hash(world), hash);
    const tkw_entity shared = tkw_spawn(world);
    assert_int_equal(shared.index, 1);
    assert_false(tkw_is_local(shared));
    run_steps(2);
    value_of(hud, Health).points = 5;
    assert_ok(tkw_rewind(world, 2));
    assert_int_equal(value_of(hud, Health).points, 5);
    assert_ok(tkw_destroy(world, hud));
    assert_null(tkw_get(world, hud, Health));
    assert_refused(tkw_add(world, hud, Look), TKW_ERROR_HANDLE, "is dead");
}

TEST(a_query_sees_local_entities_only_if_it_asks_or_names_a_local_type)
{
    spawn_with(Position, Look);
    spawn_with(Position);
    const tkw_entity hud = spawn_local_with(TKW_TYPES(Position, Look));
    assert_int_equal(tkw_count(world, NULL), 2);
    assert_count(2, .all = TKW_TYPES(Position));
    assert_count(3, .local_too = true);
    assert_count(3, .all = TKW_TYPES(Position), .local_too = true);
    assert_count(2, .all = TKW_TYPES(Look));
    assert_count(1, .local_only = true);
    assert_same(tkw_first(tkw_iterate(world, QUERY(.local_only = true))), hud);
    assert_ok(tkw_destroy_all(world, NULL));
    assert_true(tkw_alive(world, hud));
}

TEST(a_loop_over_local_entities_yields_each_once_while_it_spawns_and_destroys)
{
    tkw_entity all[200];
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = LENGTH(all),
                                                      .types = TKW_TYPES(Position),
                                                      .entities = all,
                                                      .local = true}));
    for (size_t i = 100; i < LENGTH(all); i += 2)
        assert_ok(tkw_destroy(world, all[i]));
    run_steps(1);
    int yielded = 0;
    for (tkw_iter it = tkw_iterate(world, QUERY(.local_only = true)); tkw_next(&it); yielded++) {
        assert_exactly(value_of(it.entity, Position).x++, 0);
        spawn_local_with(TKW_TYPES(Position));
        if (tkw_alive(world, all[1])) assert_ok(tkw_destroy(world, all[1]));
    }
    assert_int_equal(yielded, 149);

    const tkw_query query = {.all = TKW_TYPES(Position), .local_only = true};
    for (tkw_batch_iter it = tkw_batches(world, &query); tkw_next_batch(&it);)
        for (int i = 0; i < it.batch.count; i++, yielded--) {
            assert_ptr_equal(tkw_read(&it.batch, Position) + i,
                             tkw_peek(world, tkw_batch_entity(&it.batch, i), Position));
            spawn_local_with(TKW_TYPES(Position));
        }
    assert_int_equal(yielded, -149);
}

TEST(the_limit_counts_only_those_that_are_alive_or_have_just_ended)
{
    const tkw_spawn_desc most = {.count = TKW_MAX_LOCAL_ENTITIES, .local = true};
    assert_ok(tkw_spawn_many(world, &most));
    assert_false(tkw_spawn_local(world).index);
    assert_logged_once(TKW_ERROR_LIMIT, "131072");
    assert_ok(tkw_destroy_all(world, QUERY(.local_only = true)));
    assert_ok(tkw_phase_run(world, TKW_PHASE_RENDER, 0, NULL));
    assert_ok(tkw_spawn_many(world, &most));
    assert_refused(tkw_spawn_many(world, &most), TKW_ERROR_LIMIT, "too many");
}

TEST(shared_systems_and_observers_never_hear_of_a_local_entity)
{
    add_system(.name = "shared", .user = label("s"), .inserted = note_inserted, .each = note_each,
               .changed = TKW_TYPES(Health));
    add_system(.name = "local", .user = label("l"), .local = true, .inserted = note_inserted,
               .removed = note_removed, .each = note_each, .changed = TKW_TYPES(Health));
    const tkw_entity hud = named('H', spawn_local_with(TKW_TYPES(Health)));
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_touch(world, hud, Health));
    assert_int_equal(tkw_hash(world), hash);
    run_steps(2);
    assert_ok(tkw_destroy_later(world, hud));
    run_steps(1);
    assert_trace("l+H l:H l-H");
}

TEST(a_local_instance_has_local_children_and_names_of_its_own)
{
    assert_ok(
        tkw_prefab_add(world, &(tkw_prefab_desc){.name = "icon", .values = {TKW_JUST(Widget)}}));
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "panel",
                                                       .values = {TKW_WITH(Position, {1, 2})},
                                                       .children = {"icon", "icon"}}));
    const tkw_entity unit = tkw_spawn(world);
    const uint64_t hash = tkw_hash(world);
    tkw_entity panel;
    assert_ok(tkw_instantiate_many(
        world,
        &(tkw_instance_desc){.prefab = "panel", .count = 1, .entities = &panel, .local = true}));
    assert_ok(tkw_set_name(world, panel, "main"));
    assert_int_equal(tkw_hash(world), hash);
    assert_int_equal(tkw_child_count(world, panel), 2);
    assert_true(tkw_is_local(tkw_first(tkw_children(world, panel))));
    assert_true(tkw_is_local(tkw_clone(world, panel)));
    assert_same(tkw_named(world, "main"), panel);
    assert_ok(tkw_set_name(world, unit, "main"));
    assert_same(tkw_named(world, "main"), unit);
    assert_ok(tkw_destroy(world, panel));
    assert_int_equal(seen.disposes, 2);
}

static void fire(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
}

TEST(nothing_shared_can_hold_a_local_entity)
{
    const tkw_entity unit = spawn_with(Target);
    assert_ok(tkw_set(world, unit, Target, {unit}));
    assert_ok(tkw_timer_register(world, &(tkw_timer_callback){.name = "fire", .fire = fire}));
    const tkw_entity hud = spawn_local_with(TKW_TYPES(Position));
    const uint64_t hash = tkw_hash(world);
    assert_refused(tkw_set(world, unit, Target, {hud}), TKW_ERROR_ACCESS, "local entity");
    assert_refused(tkw_spawn_many(world, &(tkw_spawn_desc){.count = 1,
                                                           .types = TKW_TYPES(Target),
                                                           .values = {&(Target){hud}}}),
                   TKW_ERROR_ACCESS, "local entity");
    assert_refused(tkw_post(world, unit, Target, {hud}), TKW_ERROR_ACCESS, "local entity");
    assert_refused(tkw_attach(world, hud, unit), TKW_ERROR_ACCESS, "link");
    assert_refused(tkw_attach(world, unit, hud), TKW_ERROR_ACCESS, "link");
    assert_refused(tkw_set_owner(world, hud, unit), TKW_ERROR_ACCESS, "link");
    assert_false(tkw_timer_start(world, &(tkw_timer_desc){.callback = "fire", .owner = hud}).index);
    assert_logged_once(TKW_ERROR_ACCESS, "timers are shared");
    assert_false(tkw_act(world, hud, TKW_WAIT(MS(1))).index);
    assert_logged_once(TKW_ERROR_ACCESS, "actions are shared");
    assert_ok(tkw_set(world, hud, Target, {unit}));
    assert_int_equal(tkw_hash(world), hash);
}

TEST(a_local_spawn_that_runs_out_of_memory_leaves_nothing)
{
    bool failed = true;
    for (size_t first = 0; failed; first++) {
        reopen_world();
        refuse_allocations(first, 1);
        failed = ran_out_of_memory(tkw_spawn_many(
            world, &(tkw_spawn_desc){.count = 1100,
                                     .types = TKW_TYPES(Position, Widget, Caption, Selected),
                                     .local = true}));
        assert_count(failed ? 0 : 1100, .local_only = true);
        assert_int_equal(seen.inits - seen.disposes, failed ? 0 : 1100);
    }
}

TEST(local_unlinkings_do_not_make_a_loop_over_shared_children_lose_its_place)
{
    const tkw_entity parent = tkw_spawn(world), *children = spawn_numbered(4, TKW_TYPES(Position));
    for (int i = 0; i < 4; i++)
        assert_ok(tkw_attach(world, children[i], parent));
    for (int i = 0; i < 300; i++)
        assert_ok(tkw_set(world, tkw_spawn_local(world), Bar, {children[0]}));
    int turns = 0;
    for (tkw_iter it = tkw_children(world, parent); tkw_next(&it); turns++)
        for (int i = 0; !turns && i < 2; i++)
            assert_ok(tkw_destroy(world, children[i]));
    assert_int_equal(turns, 3);
}

static tkw_time an_hour(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return TKW_HOUR;
}

static void ring_never(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
    fail();
}

static void offer_everywhere(tkw_entity local, tkw_entity shared, tkw_system fuse)
{
    Position positions[1];
    tkw_deadline_set(world, fuse, local, 1);
    tkw_deadline_extend(world, fuse, local, 1);
    tkw_deadline_pause(world, fuse, local, true);
    tkw_deadline_cancel(world, fuse, local);
    assert_true(tkw_deadline_left(world, fuse, local) == TKW_NEVER);
    assert_false(tkw_deadline_paused(world, fuse, local));
    tkw_timer_start(world, &(tkw_timer_desc){.callback = "never", .owner = local});
    tkw_act(world, local, TKW_WAIT(1));
    tkw_act_first(world, shared, TKW_SERIAL(TKW_DESTROY(.target = local)));
    assert_false(tkw_actions_of(world, local).index || tkw_action_find(world, local, "a").index);
    tkw_post_after(world, 1, local, Number, {1});
    tkw_post(world, local, Number, {1});
    tkw_attach(world, shared, local);
    tkw_attach(world, local, shared);
    tkw_set_owner(world, shared, local);
    tkw_set_team(world, local, shared);
    tkw_set_name(world, local, "hud");
    tkw_clone(world, local);
    tkw_get_values(world, TKW_TYPE_OF(Position), &local, 1, positions);
    tkw_find_value(world, local, TKW_TYPE_OF(Position), NULL);
    tkw_first(tkw_referrers(world, (tkw_key){0}, local));
    tkw_first(tkw_descendants(world, local));
    assert_null(tkw_snapshot_get(tkw_history_snapshot(world, 0), local, Position));
    tkw_enable(world, local, false);
    tkw_destroy_later(world, local);
}

TEST(no_call_with_a_local_handle_that_is_alive_dead_or_forged_changes_what_is_shared)
{
    const tkw_system fuse =
        add_system(.query.all = TKW_TYPES(Position), .delay = an_hour, .expired = an_hour);
    assert_ok(
        tkw_timer_register(world, &(tkw_timer_callback){.name = "never", .fire = ring_never}));
    const tkw_entity shared = spawn_with(Position), alive = tkw_spawn_local(world),
                     dead = tkw_spawn_local(world);
    const tkw_entity handles[] = {alive, dead, {dead.index + 5000, 1}};
    assert_ok(tkw_add(world, alive, Position));
    assert_ok(tkw_destroy(world, dead));
    assert_ok(tkw_history_keep(world, 2));
    run_steps(1);
    const uint64_t hash = tkw_hash(world);
    for (size_t i = 0; i < LENGTH(handles); i++) {
        offer_everywhere(handles[i], shared, fuse);
        log_clear();
        assert_int_equal(tkw_hash(world), hash);
    }
    run_steps(1);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
