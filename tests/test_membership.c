/* When a system hears that an entity has joined or left its query. */
#include "support/trace.h"

#define watch(...) add_system(__VA_ARGS__, .inserted = note_inserted, .removed = note_removed)

static void watch_health(void)
{
    watch(.query.all = TKW_TYPES(Health));
}

/* Steps, and discards what that announces. */
static void announce(void)
{
    run_steps(1);
    trace_take();
}

TEST(inserted_waits_for_the_next_step_and_comes_once)
{
    watch_health();
    named('A', spawn_with(Health));
    assert_trace("");
    run_steps(3);
    assert_trace("+A");
}

static void keep_time_and_health(tkw_ctx *ctx, tkw_entity entity)
{
    seen.ctx = *ctx;
    seen.sum = tkw_now(ctx->world);
    seen.rows = value_of(entity, Health).points;
}

TEST(inserted_sees_the_finished_entity_before_time_advances)
{
    add_system(.query.all = TKW_TYPES(Position), .inserted = keep_time_and_health);
    run_steps(1);
    assert_ok(tkw_set(world, spawn_with(Position), Health, {7}));
    run_steps(1);
    assert_int_equal(seen.rows, 7);
    assert_int_equal(seen.sum, MS(1));
    assert_int_equal(seen.ctx.delta, 0);
}

TEST(entities_are_announced_in_the_order_in_which_they_joined)
{
    watch_health();
    const tkw_entity a = named('A', tkw_spawn(world));
    const tkw_entity b = named('B', tkw_spawn(world));
    named('C', spawn_with(Health));
    assert_ok(tkw_add(world, a, Health));
    named('D', spawn_with(Health));
    assert_ok(tkw_add(world, b, Health));
    run_steps(1);
    assert_trace("+C +A +D +B");
}

TEST(an_entity_that_came_and_went_is_never_announced)
{
    watch_health();
    assert_ok(tkw_remove(world, named('A', spawn_with(Health)), Health));
    assert_ok(tkw_destroy(world, named('B', spawn_with(Health))));
    named('C', tkw_spawn(world));
    run_steps(1);
    assert_trace("");
}

TEST(an_entity_that_came_went_and_came_is_announced_once)
{
    watch_health();
    const tkw_entity a = named('A', spawn_with(Health));
    for (int i = 0; i < 1000; i++) {
        assert_ok(tkw_remove(world, a, Health));
        assert_ok(tkw_add(world, a, Health));
    }
    run_steps(2);
    assert_trace("+A");
}

TEST(the_heir_of_an_unannounced_slot_is_announced_once)
{
    watch_health();
    assert_ok(tkw_destroy(world, named('A', spawn_with(Health))));
    named('B', spawn_with(Health));
    run_steps(2);
    assert_trace("+B");
}

TEST(removed_runs_at_once_while_the_values_can_be_read)
{
    add_system(.query.all = TKW_TYPES(Health), .removed = keep_time_and_health);
    const tkw_entity *entities = spawn_numbered(2, TKW_TYPES(Health));
    value_of(entities[1], Health).points = 7;
    run_steps(1);
    assert_ok(tkw_remove(world, entities[0], Health));
    assert_int_equal(seen.rows, 100);
    assert_ok(tkw_destroy(world, entities[1]));
    assert_int_equal(seen.rows, 7);
}

TEST(inserted_and_removed_alternate)
{
    watch_health();
    const tkw_entity a = named('A', spawn_with(Health));
    run_steps(1);
    for (int i = 0; i < 2; i++) {
        assert_ok(tkw_remove(world, a, Health));
        assert_ok(tkw_add(world, a, Health));
    }
    run_steps(1);
    assert_ok(tkw_destroy(world, a));
    assert_trace("+A -A +A -A");
}

TEST(changes_that_keep_an_entity_in_the_query_are_not_announced)
{
    watch_health();
    const tkw_entity a = named('A', spawn_with(Health, Position));
    announce();
    assert_ok(tkw_set(world, a, Health, {1}));
    assert_ok(tkw_remove(world, a, Position));
    assert_ok(tkw_add(world, a, Frozen));
    run_steps(40);
    assert_ok(tkw_settle(world));
    assert_trace("");
}

TEST(an_excluded_type_removes_when_added_and_inserts_when_removed)
{
    watch(.user = label("picky"), .query = {.all = TKW_TYPES(Health), .none = TKW_TYPES(Frozen)});
    watch(.user = label("other"), .query.all = TKW_TYPES(Health));
    const tkw_entity a = named('A', spawn_with(Health));
    announce();
    assert_ok(tkw_add(world, a, Frozen));
    assert_trace("picky-A");
    assert_ok(tkw_remove(world, a, Frozen));
    run_steps(1);
    assert_trace("picky+A");
}

TEST(removing_an_excluded_type_from_an_entity_that_lacks_the_rest_calls_nothing)
{
    watch(.query = {.all = TKW_TYPES(Health), .none = TKW_TYPES(Frozen)});
    const tkw_entity a = named('A', spawn_with(Frozen));
    run_steps(1);
    assert_ok(tkw_remove(world, a, Frozen));
    run_steps(1);
    assert_trace("");
}

TEST(destroying_an_excluded_entity_calls_nothing)
{
    watch(.query.none = TKW_TYPES(Frozen));
    const tkw_entity a = named('A', spawn_with(Frozen, Health));
    run_steps(1);
    assert_ok(tkw_destroy(world, a));
    run_steps(1);
    assert_trace("");
}

TEST(a_member_by_any_leaves_with_the_last_of_them)
{
    watch(.query.any = TKW_TYPES(Health, Enemy));
    const tkw_entity a = named('A', spawn_with(Health));
    run_steps(1);
    assert_ok(tkw_add(world, a, Enemy));
    assert_ok(tkw_remove(world, a, Health));
    run_steps(1);
    assert_trace("+A");
    assert_ok(tkw_remove(world, a, Enemy));
    assert_trace("-A");
}

TEST(an_empty_query_or_one_of_only_none_announces_bare_entities)
{
    watch(.user = label("empty"));
    watch(.user = label("none"), .query.none = TKW_TYPES(Frozen));
    named('A', tkw_spawn(world));
    run_steps(1);
    assert_trace("empty+A none+A");
}

TEST(a_bulk_spawn_is_announced_in_order)
{
    tkw_entity entities[3];
    watch_health();
    watch(.query.none = TKW_TYPES(Health));
    const tkw_spawn_desc desc = {.count = 3, .types = TKW_TYPES(Health), .entities = entities};
    assert_ok(tkw_spawn_many(world, &desc));
    for (int i = 0; i < 3; i++)
        named((char)('A' + i), entities[i]);
    run_steps(1);
    assert_trace("+A +B +C");
}

TEST(a_system_added_late_is_told_of_the_entities_that_match)
{
    named('A', spawn_with(Health));
    named('B', spawn_with(Position));
    const tkw_entity c = named('C', spawn_with(Health));
    run_steps(1);
    watch_health();
    assert_ok(tkw_destroy(world, c));
    assert_trace("");
    run_steps(1);
    assert_trace("+A");
}

static void spawn_a_once(tkw_ctx *ctx)
{
    (void)ctx;
    if (seen.calls++ == 0) named('A', spawn_with(Health));
    note("spawner");
}

TEST(the_end_of_a_system_is_a_boundary_for_earlier_systems_too)
{
    watch_health();
    add_system(.update = spawn_a_once);
    add_system(.user = label("next"), .update = note_update);
    run_steps(1);
    assert_trace("spawner +A next");
}

static void give_health(tkw_ctx *ctx, tkw_entity entity)
{
    assert_ok(tkw_add(ctx->world, entity, Health));
}

TEST(an_entity_that_joins_during_inserted_is_announced_at_the_same_boundary)
{
    watch_health();
    add_system(.query.all = TKW_TYPES(Enemy), .inserted = give_health);
    named('A', spawn_with(Enemy));
    run_steps(1);
    assert_trace("+A");
}

static void destroy_other(tkw_ctx *ctx, tkw_entity entity)
{
    note_inserted(ctx, entity);
    if (tkw_alive(ctx->world, seen.other)) assert_ok(tkw_destroy(ctx->world, seen.other));
}

TEST(inserted_may_destroy_its_own_entity)
{
    add_system(.inserted = destroy_other, .removed = note_removed);
    seen.other = named('A', tkw_spawn(world));
    named('B', tkw_spawn(world));
    run_steps(1);
    assert_trace("+A -A +B");
}

TEST(an_entity_destroyed_by_an_earlier_inserted_is_never_announced)
{
    add_system(.inserted = destroy_other, .removed = note_removed);
    named('A', tkw_spawn(world));
    seen.other = named('B', tkw_spawn(world));
    named('C', tkw_spawn(world));
    run_steps(1);
    assert_trace("+A +C");
}

static void destroy_on_removal(tkw_ctx *ctx, tkw_entity entity)
{
    note_removed(ctx, entity);
    assert_ok(tkw_destroy(ctx->world, entity));
}

TEST(every_system_hears_once_when_the_first_to_hear_destroys_the_entity)
{
    add_system(.user = label("first"), .query.all = TKW_TYPES(Health),
               .removed = destroy_on_removal);
    watch(.user = label("second"), .query.all = TKW_TYPES(Health));
    const tkw_entity a = named('A', spawn_with(Health));
    announce();
    assert_ok(tkw_remove(world, a, Health));
    assert_trace("first-A second-A");
    assert_false(tkw_alive(world, a));
}

static void thaw(tkw_ctx *ctx, tkw_entity entity)
{
    note_removed(ctx, entity);
    assert_ok(tkw_remove(ctx->world, entity, Frozen));
}

TEST(membership_stays_true_when_removed_undoes_its_cause)
{
    add_system(.query.none = TKW_TYPES(Frozen), .inserted = note_inserted, .removed = thaw);
    const tkw_entity a = named('A', tkw_spawn(world));
    announce();
    assert_ok(tkw_add(world, a, Frozen));
    run_steps(1);
    assert_trace(tkw_has(world, a, Frozen) ? "-A" : "-A +A");
}

static void change_another_term(tkw_ctx *ctx, tkw_entity entity)
{
    note_removed(ctx, entity);
    (void)tkw_add(ctx->world, entity, Enemy);
}

TEST(an_entity_that_rejoins_during_removed_is_announced_again)
{
    add_system(.query.any = TKW_TYPES(Health, Enemy), .inserted = note_inserted,
               .removed = change_another_term);
    const tkw_entity a = named('A', spawn_with(Health));
    announce();
    assert_ok(tkw_remove(world, a, Health));
    run_steps(1);
    assert_trace("-A +A");
}

static void rejoin_once(tkw_ctx *ctx, tkw_entity entity)
{
    note_inserted(ctx, entity);
    if (seen.calls++ > 0) return;
    assert_ok(tkw_remove(ctx->world, entity, Health));
    assert_ok(tkw_add(ctx->world, entity, Health));
}

TEST(an_entity_that_rejoins_during_its_own_inserted_is_announced_again)
{
    add_system(.query.all = TKW_TYPES(Health), .inserted = rejoin_once, .removed = note_removed);
    named('A', spawn_with(Health));
    run_steps(2);
    assert_trace("+A -A +A");
}

static void count_removal(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    ((Number *)ctx->state)->value++;
}

static void report_every_fifth_step(tkw_ctx *ctx)
{
    Number *removals = ctx->state;
    if (tkw_now(ctx->world) % MS(5) != 0) return;
    note("%d", removals->value);
    removals->value = 0;
}

TEST(a_slow_system_learns_of_a_removal_once)
{
    add_system(.query.all = TKW_TYPES(Health), .state = TKW_TYPE_OF(Number),
               .removed = count_removal, .update = report_every_fifth_step);
    const tkw_entity a = spawn_with(Health);
    run_steps(5);
    assert_ok(tkw_remove(world, a, Health));
    run_steps(10);
    assert_trace("0 1 0");
}

static void spawn_heirs(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    seen.calls++;
    for (int i = 0; i < seen.rows && seen.inits <= FUSE; i++)
        seen.inits += tkw_alive(ctx->world, tkw_spawn(ctx->world));
}

static void check_that_the_chain_is_stopped(int heirs)
{
    add_system(.name = "breeder", .inserted = spawn_heirs);
    seen.rows = heirs;
    tkw_spawn(world);
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_LIMIT);
    assert_logged(TKW_ERROR_LIMIT, "breeder");
    assert_in_range(seen.inits, 2, FUSE);
    assert_int_equal(tkw_now(world), MS(1));

    seen.rows = 0;
    run_steps(1);
    assert_int_equal(seen.calls, tkw_count(world, NULL));
}

TEST(an_endless_chain_of_inserted_is_stopped_and_loses_no_announcement)
{
    check_that_the_chain_is_stopped(1);
}

TEST(a_branching_chain_of_inserted_is_stopped_and_loses_no_announcement)
{
    check_that_the_chain_is_stopped(2);
}

TEST(a_widely_branching_chain_of_inserted_is_stopped_and_loses_no_announcement)
{
    check_that_the_chain_is_stopped(100);
}

static void leave_and_rejoin(tkw_ctx *ctx, tkw_entity entity)
{
    if (++seen.calls > FUSE) return;
    (void)tkw_remove(ctx->world, entity, Health);
    (void)tkw_add(ctx->world, entity, Health);
}

TEST(an_entity_that_rejoins_whenever_it_is_announced_is_stopped)
{
    add_system(.name = "door", .query.all = TKW_TYPES(Health), .inserted = leave_and_rejoin);
    spawn_with(Health);
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_LIMIT);
    assert_logged(TKW_ERROR_LIMIT, "door");
    assert_in_range(seen.calls, 2, FUSE);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
