/* Cloning, moving a component, disabling, and destroying at the end of the step. */
#include "support/timeline.h"

typedef Number Noted, Fatal, Budding;

static void note_init(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx;
    note("init:%c%d", name_of(entity), ((Noted *)value)->value);
}

static void note_dispose(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx;
    note("dispose:%c%d", name_of(entity), ((Noted *)value)->value);
}

static void destroy_chosen(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)entity, (void)value;
    if (tkw_alive(ctx->world, seen.entity)) assert_ok(tkw_destroy(ctx->world, seen.entity));
}

static void bud(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    if (((Budding *)value)->value-- > 0) (void)tkw_clone(ctx->world, entity);
}

TKW_COMPONENT(Noted, TKW_FIELDS(Noted, value), .init = note_init, .dispose = note_dispose);
TKW_COMPONENT(Fatal, TKW_FIELDS(Fatal, value), .init = destroy_chosen);
TKW_COMPONENT(Budding, TKW_FIELDS(Budding, value), .init = bud);

static tkw_entity spawn_noted(char letter, int32_t value)
{
    const tkw_entity entity = named(letter, tkw_spawn(world));
    assert_ok(tkw_set(world, entity, Noted, {value}));
    trace_take();
    return entity;
}

static tkw_entity dead_entity(void)
{
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_destroy(world, entity));
    return entity;
}

static void note_ring(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer, (void)payload;
    note("%c@%d", name_of(owner), in_ms(ctx->now));
}

TEST(a_clone_has_the_same_components_tags_and_groups)
{
    const tkw_entity original = spawn_with(Enemy, Anchor, Grid);
    const tkw_type *group = tkw_group(world, "wave");
    assert_ok(tkw_add_type(world, original, group));
    assert_ok(tkw_set(world, original, Position, {1, 2}));
    value_of(original, Anchor).value = 4;

    const tkw_entity clone = tkw_clone(world, original);
    assert_false(tkw_same(clone, original));
    assert_exactly(value_of(clone, Position).y, 2);
    assert_int_equal(value_of(clone, Anchor).value, 4);
    assert_true(tkw_has(world, clone, Enemy) && tkw_has_type(world, clone, group));
}

TEST(a_clone_runs_each_init_once)
{
    tkw_clone(world, spawn_noted('A', 5));
    assert_trace("init:?5");
}

TEST(a_clone_has_no_name_family_owner_or_timers)
{
    const tkw_entity original = named('A', spawn_with(Number)), other = tkw_spawn(world);
    assert_ok(tkw_set_name(world, original, "first"));
    assert_ok(tkw_attach(world, original, other));
    assert_ok(tkw_attach(world, tkw_spawn(world), original));
    assert_ok(tkw_set_owner(world, original, other));
    add_callback(.name = "ring", .fire = note_ring);
    start_timer(.callback = "ring", .owner = original);

    const tkw_entity clone = tkw_clone(world, original);
    assert_null(tkw_name(world, clone));
    assert_same(tkw_parent(world, clone), NO_ENTITY);
    assert_same(tkw_owner(world, clone), NO_ENTITY);
    assert_int_equal(tkw_child_count(world, clone), 0);
    run_steps(1);
    assert_trace("A@1");
}

TEST(a_clone_of_a_disabled_entity_is_disabled)
{
    const tkw_entity original = spawn_with(Number);
    assert_ok(tkw_enable(world, original, false));
    const tkw_entity clone = tkw_clone(world, original);
    assert_true(tkw_alive(world, clone));
    assert_false(tkw_enabled(world, clone));
}

TEST(an_entity_with_more_types_than_a_list_holds_can_be_cloned)
{
    const tkw_entity original = tkw_spawn(world);
    for (int i = 0; i < 100; i++) {
        const char name[] = {(char)('a' + i / 10), (char)('a' + i % 10), '\0'};
        assert_ok(tkw_add_type(world, original, tkw_group(world, name)));
    }
    assert_int_equal(tkw_groups_of(world, tkw_clone(world, original), NULL, 0), 100);
}

TEST(cloning_a_dead_entity_is_refused)
{
    assert_same(tkw_clone(world, dead_entity()), NO_ENTITY);
    assert_logged_once(TKW_ERROR_HANDLE, "");
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(a_clone_is_whole_though_its_init_destroys_the_original)
{
    const tkw_entity original = spawn_with(Fatal, Health);
    assert_ok(tkw_set(world, original, Number, {6}));
    seen.entity = original;
    const tkw_entity clone = tkw_clone(world, original);
    assert_false(tkw_alive(world, original));
    assert_int_equal(value_of(clone, Number).value, 6);
    assert_int_equal(value_of(clone, Health).points, 100);
}

TEST(an_init_may_clone_its_own_entity)
{
    assert_ok(tkw_set(world, tkw_spawn(world), Budding, {5}));
    assert_count(6, .all = TKW_TYPES(Budding));
}

TEST(an_init_that_clones_for_ever_is_stopped)
{
    (void)tkw_set(world, tkw_spawn(world), Budding, {FUSE});
    assert_logged(TKW_ERROR_LIMIT, "");
    assert_in_range(tkw_count(world, NULL), 2, 1000);
}

TEST(a_move_sets_on_one_then_removes_from_the_other)
{
    const tkw_entity a = spawn_noted('A', 1), b = spawn_noted('B', 2);
    assert_ok(tkw_move(world, a, b, Noted));
    assert_trace("dispose:B2 init:B1 dispose:A1");
    assert_false(tkw_has(world, a, Noted));
}

TEST(a_tag_can_be_moved)
{
    const tkw_entity a = spawn_with(Enemy), b = tkw_spawn(world);
    assert_ok(tkw_move(world, a, b, Enemy));
    assert_true(tkw_has(world, b, Enemy) && !tkw_has(world, a, Enemy));
}

TEST(a_move_to_the_same_entity_keeps_the_value)
{
    const tkw_entity a = spawn_noted('A', 1);
    assert_ok(tkw_move(world, a, a, Noted));
    assert_int_equal(value_of(a, Noted).value, 1);
}

TEST(moving_what_is_absent_is_refused)
{
    const tkw_entity a = tkw_spawn(world), b = spawn_noted('B', 2);
    const uint64_t hash = tkw_hash(world);
    assert_refused(tkw_move(world, a, b, Noted), TKW_ERROR_MISSING, "Noted");
    assert_int_equal(tkw_hash(world), hash);
}

TEST(a_move_to_or_from_a_dead_entity_is_refused)
{
    const tkw_entity a = spawn_noted('A', 1), dead = dead_entity();
    assert_refused(tkw_move(world, a, dead, Noted), TKW_ERROR_HANDLE, "");
    assert_refused(tkw_move(world, dead, a, Noted), TKW_ERROR_HANDLE, "");
    assert_trace("");
}

TEST(a_move_survives_an_init_that_destroys_the_giver)
{
    const tkw_entity a = spawn_with(Fatal), b = tkw_spawn(world);
    seen.entity = a;
    assert_ok(tkw_move(world, a, b, Fatal));
    assert_true(tkw_has(world, b, Fatal));
}

TEST(a_disabled_entity_leaves_every_query)
{
    const tkw_entity e = spawn_with(Number, Enemy);
    assert_ok(tkw_enable(world, e, false));
    assert_int_equal(tkw_count(world, NULL), 0);
    assert_count(0, .all = TKW_TYPES(Number));
    assert_count(0, .any = TKW_TYPES(Enemy, Frozen));
    assert_count(0, .none = TKW_TYPES(Frozen));
    assert_count(1, .all = TKW_TYPES(Number), .disabled_too = true);
    assert_ok(tkw_enable(world, e, true));
    assert_count(1, .all = TKW_TYPES(Number));
}

TEST(a_disabled_entity_can_be_read_changed_and_destroyed)
{
    const tkw_entity e = spawn_noted('A', 1);
    assert_ok(tkw_enable(world, e, false));
    assert_ok(tkw_set(world, e, Health, {3}));
    assert_ok(tkw_settle(world));
    assert_false(tkw_enabled(world, e));
    assert_int_equal(value_of(e, Health).points, 3);
    assert_ok(tkw_destroy(world, e));
    assert_trace("dispose:A1");
    assert_true(tkw_enabled(world, tkw_spawn(world)));
}

TEST(freeing_the_world_disposes_of_disabled_entities)
{
    assert_ok(tkw_enable(world, spawn_noted('A', 1), false));
    close_world();
    assert_trace("dispose:A1");
}

TEST(a_loop_skips_the_first_entities_ever_disabled_while_it_runs)
{
    const tkw_entity *entities = spawn_numbered(10, TKW_TYPES(Enemy));
    for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Enemy))); tkw_next(&it);) {
        seen.calls++;
        for (int i = 0; i < 10; i++)
            assert_ok(tkw_enable(world, entities[i], false));
    }
    assert_int_equal(seen.calls, 1);
}

TEST(systems_hear_once_of_a_disabling_and_once_of_an_enabling)
{
    add_system(.query.all = TKW_TYPES(Number), .inserted = note_inserted, .removed = note_removed,
               .each = note_each);
    const tkw_entity a = named('A', spawn_with(Number));
    run_steps(1);
    assert_trace("+A :A");
    for (int twice = 0; twice < 2; twice++)
        assert_ok(tkw_enable(world, a, false));
    run_steps(1);
    assert_trace("-A");
    for (int twice = 0; twice < 2; twice++)
        assert_ok(tkw_enable(world, a, true));
    run_steps(1);
    assert_trace("+A :A");
}

TEST(a_system_added_late_is_not_told_of_a_disabled_entity)
{
    assert_ok(tkw_enable(world, named('A', tkw_spawn(world)), false));
    named('B', tkw_spawn(world));
    add_system(.inserted = note_inserted);
    run_steps(1);
    assert_trace("+B");
}

static void count_rows(tkw_batch *batch)
{
    seen.rows += batch->count;
}

TEST(batches_leave_out_disabled_entities)
{
    add_system(.reads = TKW_TYPES(Number), .batch = count_rows, .serial = true);
    const tkw_entity *entities = spawn_numbered(3000, TKW_TYPES(Enemy));
    run_steps(1);
    for (int i = 0; i < 3000; i += 3)
        assert_ok(tkw_enable(world, entities[i], false));
    run_steps(1);
    assert_int_equal(seen.rows, 5000);
}

TEST(disabling_is_hashed_and_leaves_children_enabled)
{
    const tkw_entity parent = tkw_spawn(world), child = tkw_spawn(world);
    assert_ok(tkw_attach(world, child, parent));
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_enable(world, parent, false));
    assert_int_not_equal(tkw_hash(world), hash);
    assert_true(tkw_enabled(world, child));
}

TEST(a_dead_entity_is_not_enabled_and_cannot_be)
{
    const tkw_entity dead = dead_entity();
    assert_false(tkw_enabled(world, dead));
    assert_refused(tkw_enable(world, dead, true), TKW_ERROR_HANDLE, "");
    assert_refused(tkw_enable(world, dead, false), TKW_ERROR_HANDLE, "");
}

TEST(a_system_cannot_ask_for_disabled_entities)
{
    assert_not_added(.name = "all", .query.disabled_too = true, .each = note_each);
    assert_logged_once(TKW_ERROR_ARGUMENT, "all", "disabled_too");
}

static void destroy_member(tkw_ctx *ctx, tkw_entity entity)
{
    seen.calls++;
    assert_ok(tkw_destroy(ctx->world, entity));
}

TEST(removed_may_destroy_the_entity_that_is_being_disabled)
{
    add_system(.query.all = TKW_TYPES(Number), .removed = destroy_member);
    const tkw_entity e = spawn_with(Number);
    run_steps(1);
    (void)tkw_enable(world, e, false);
    assert_false(tkw_alive(world, e));
    assert_int_equal(seen.calls, 1);
    assert_count(0, .disabled_too = true);
}

TEST(a_deadline_pauses_while_its_entity_is_disabled)
{
    const tkw_system system = add_delayed(.expired = note_expiry);
    const tkw_entity a = spawn_lasting('A', 100);
    step_to(60, 10);
    assert_ok(tkw_enable(world, a, false));
    value_of(a, Lifetime).span = MS(1);
    step_to(500, 10);
    assert_int_equal(tkw_deadline_left(world, system, a), MS(40));
    assert_int_equal(tkw_until_due(world), TKW_NEVER);
    assert_ok(tkw_enable(world, a, true));
    step_to(700, 10);
    assert_trace("A@540");
}

TEST(enabling_does_not_resume_a_deadline_that_is_paused_for_another_reason)
{
    const tkw_system system = add_delayed(.expired = note_expiry, .paused_by = TKW_TYPES(Frozen));
    const tkw_entity a = spawn_lasting('A', 100), b = spawn_lasting('B', 100);
    step_to(10, 10);
    assert_ok(tkw_deadline_pause(world, system, a, true));
    assert_ok(tkw_enable(world, a, false));
    assert_ok(tkw_enable(world, b, false));
    assert_ok(tkw_add(world, b, Frozen));
    assert_ok(tkw_enable(world, a, true));
    assert_ok(tkw_enable(world, b, true));
    step_to(500, 10);
    assert_trace("");
    assert_ok(tkw_deadline_pause(world, system, a, false));
    assert_ok(tkw_remove(world, b, Frozen));
    step_to(700, 10);
    assert_trace("A@590 B@590");
}

TEST(leaving_the_query_while_disabled_cancels_the_deadline)
{
    add_delayed(.expired = note_expiry);
    const tkw_entity a = spawn_lasting('A', 100);
    step_to(60, 10);
    assert_ok(tkw_enable(world, a, false));
    assert_ok(tkw_remove(world, a, Lifetime));
    assert_ok(tkw_set(world, a, Lifetime, {MS(200)}));
    assert_ok(tkw_enable(world, a, true));
    step_to(500, 10);
    assert_trace("A@260");
}

TEST(destroying_a_disabled_entity_ends_its_deadline)
{
    const tkw_system system = add_delayed(.expired = note_expiry);
    const tkw_entity a = spawn_lasting('A', 100);
    step_to(60, 10);
    assert_ok(tkw_enable(world, a, false));
    assert_ok(tkw_destroy(world, a));
    assert_int_equal(tkw_deadline_left(world, system, a), TKW_NEVER);
    step_to(70, 10);
    spawn_lasting('B', 100);
    step_to(500, 10);
    assert_trace("B@170");
}

static tkw_time doze_off(tkw_ctx *ctx, tkw_entity entity)
{
    note_expiry(ctx, entity);
    assert_ok(tkw_enable(ctx->world, entity, false));
    return MS(50);
}

TEST(an_entity_that_disables_itself_on_expiry_keeps_its_next_delay)
{
    add_delayed(.expired = doze_off);
    const tkw_entity a = spawn_lasting('A', 100);
    step_to(300, 10);
    assert_ok(tkw_enable(world, a, true));
    step_to(600, 10);
    assert_trace("A@100 A@350");
}

TEST(timers_pause_while_their_owner_is_disabled)
{
    add_callback(.name = "ring", .fire = note_ring);
    const tkw_entity a = named('A', tkw_spawn(world));
    start_timer(.callback = "ring", .delay = MS(100), .owner = a);
    step_to(60, 10);
    assert_ok(tkw_enable(world, a, false));
    start_timer(.callback = "ring", .delay = MS(10), .owner = a);
    step_to(500, 10);
    assert_ok(tkw_enable(world, a, true));
    step_to(700, 10);
    assert_trace("A@510 A@540");
}

TEST(a_timer_runs_only_while_it_is_not_paused_and_its_owner_is_enabled)
{
    add_callback(.name = "ring", .fire = note_ring);
    const tkw_entity a = named('A', tkw_spawn(world));
    const tkw_timer timer = start_timer(.callback = "ring", .delay = MS(10), .owner = a);
    assert_ok(tkw_timer_pause(world, timer, true));
    assert_ok(tkw_enable(world, a, false));
    assert_ok(tkw_enable(world, a, true));
    step_to(100, 10);
    assert_ok(tkw_enable(world, a, false));
    assert_ok(tkw_timer_pause(world, timer, false));
    step_to(200, 10);
    assert_ok(tkw_enable(world, a, true));
    step_to(300, 10);
    assert_trace("A@210");
}

static void doom(tkw_ctx *ctx, tkw_entity entity)
{
    assert_ok(tkw_destroy_later(ctx->world, entity));
}

TEST(an_entity_destroyed_later_lasts_through_the_steps_last_phase)
{
    spawn_noted('A', 1);
    add_system(.query.all = TKW_TYPES(Noted), .each = doom);
    add_system(.query.all = TKW_TYPES(Noted), .each = note_each, .phase = TKW_PHASE_RENDER);
    run_steps(1);
    assert_trace(":A dispose:A1");
}

TEST(between_steps_later_means_the_end_of_the_next)
{
    const tkw_entity a = spawn_noted('A', 1);
    add_system(.query.all = TKW_TYPES(Noted), .each = note_each);
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_destroy_later(world, a));
    assert_ok(tkw_destroy_later(world, a));
    assert_int_not_equal(tkw_hash(world), hash);
    run_steps(1);
    assert_trace(":A dispose:A1");
}

TEST(destroying_later_spares_the_next_holder_of_the_slot_and_a_clone)
{
    const tkw_entity doomed = spawn_with(Number);
    assert_ok(tkw_destroy_later(world, doomed));
    const tkw_entity clone = tkw_clone(world, doomed);
    assert_ok(tkw_destroy(world, doomed));
    const tkw_entity next = tkw_spawn(world);
    run_steps(1);
    assert_true(tkw_alive(world, next) && tkw_alive(world, clone));
    assert_refused(tkw_destroy_later(world, doomed), TKW_ERROR_HANDLE, "");
}

TEST(a_disabled_entity_can_be_destroyed_later)
{
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_enable(world, e, false));
    assert_ok(tkw_destroy_later(world, e));
    run_steps(1);
    assert_false(tkw_alive(world, e));
}

static void doom_target(tkw_ctx *ctx, tkw_entity entity)
{
    doom(ctx, value_of(entity, Target).entity);
}

TEST(what_a_late_destroy_dooms_goes_in_the_same_step)
{
    add_system(.query.all = TKW_TYPES(Target), .removed = doom_target);
    const tkw_entity second = tkw_spawn(world), first = tkw_spawn(world);
    assert_ok(tkw_set(world, first, Target, {second}));
    assert_ok(tkw_destroy_later(world, first));
    run_steps(1);
    assert_false(tkw_alive(world, second));
}

static void change_from_batch(tkw_batch *batch)
{
    (void)tkw_enable(batch->world, seen.entity, false);
    (void)tkw_destroy_later(batch->world, seen.other);
    seen.flag = tkw_enabled(batch->world, seen.entity);
}

TEST(a_batch_queues_disabling_and_destroying_later)
{
    seen.entity = spawn_with(Number);
    seen.other = spawn_noted('A', 1);
    add_system(.reads = TKW_TYPES(Number), .batch = change_from_batch);
    add_system(.query.all = TKW_TYPES(Noted), .each = note_each);
    run_steps(1);
    assert_true(seen.flag);
    assert_false(tkw_enabled(world, seen.entity));
    assert_trace(":A dispose:A1");
}

static void clone_and_move_from_batch(tkw_batch *batch)
{
    seen.other = tkw_clone(batch->world, tkw_batch_entity(batch, 0));
    seen.status = tkw_move(batch->world, tkw_batch_entity(batch, 0), seen.entity, Number);
}

TEST(a_batch_cannot_clone_or_move)
{
    spawn_with(Number);
    seen.entity = tkw_spawn(world);
    add_system(.name = "copier", .reads = TKW_TYPES(Number), .batch = clone_and_move_from_batch);
    (void)tkw_step(world, MS(1));
    assert_logged(TKW_ERROR_BUSY, "copier");
    assert_status(seen.status, TKW_ERROR_BUSY);
    assert_same(seen.other, NO_ENTITY);
    assert_count(1, .all = TKW_TYPES(Number));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
