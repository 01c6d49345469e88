/* Snapshots, the history and replays. test_replay_model.c shows that they hold all of the state. */
#include <limits.h>

#include "support/owning.h"
#include "support/playground.h"
#include "support/saving.h"
#include "support/timeline.h"

static void count_up(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_get(ctx->world, entity, Number)->value++;
}

/* Its Number is the count of steps. */
static tkw_entity start_counting(void)
{
    add_system(.name = "count", .query.all = TKW_TYPES(Number), .each = count_up);
    return spawn_with(Number);
}

#define assert_number(entity, expected) assert_int_equal(value_of(entity, Number).value, expected)

static void restore_and_free(tkw_snapshot *snapshot)
{
    assert_ok(tkw_snapshot_restore(world, snapshot));
    tkw_snapshot_free(snapshot);
}

TEST(a_restore_brings_back_the_dead_and_issues_the_same_handles_again)
{
    const tkw_entity *all = spawn_numbered(3, TKW_TYPES(Anchor));
    assert_ok(tkw_destroy(world, all[1]));
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    const tkw_entity later = tkw_spawn(world);
    assert_ok(tkw_destroy(world, all[2]));
    run_steps(1);

    restore_and_free(snapshot);
    assert_number(all[2], 2);
    assert_true(tkw_has(world, all[2], Anchor) && !tkw_alive(world, later));
    assert_same(tkw_spawn(world), later);
    assert_true(tkw_now(world) == 0 && tkw_steps(world) == 0);
}

TEST(a_snapshot_can_be_read_and_has_its_own_copy_of_what_values_own)
{
    const tkw_entity e = spawn_with(Frozen);
    assert_ok(tkw_set(world, e, Purse, {.title.text = "gold"}));
    assert_ok(tkw_set(world, e, Boxed, {&(int32_t){7}}));
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    *value_of(e, Boxed).cell = 8;
    assert_ok(tkw_string_set(world, &value_of(e, Purse).title, "lead"));

    assert_string_equal(tkw_snapshot_get(snapshot, e, Purse)->title.text, "gold");
    assert_null(tkw_snapshot_get(snapshot, e, Position));
    assert_null(tkw_snapshot_get(snapshot, tkw_spawn(world), Purse));
    assert_null(tkw_snapshot_get_value(snapshot, e, TKW_TYPE_OF(Frozen)));
    restore_and_free(snapshot);
    assert_string_equal(value_of(e, Purse).title.text, "gold");
    assert_int_equal(*value_of(e, Boxed).cell, 7);
}

static void note_restore(tkw_ctx *ctx)
{
    note("restored@%d", in_ms(tkw_now(ctx->world)));
}

static void note_notice(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx, (void)entity, (void)value;
    note("notice");
}

static void note_hook(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    note("hook");
}

typedef Number Hooked;
TKW_COMPONENT(Hooked, TKW_FIELDS(Hooked, value), .init = note_hook, .dispose = note_hook);

TEST(each_restore_rewind_and_load_raises_the_epoch_and_runs_only_restored)
{
    tkw_observer_add(world, &(tkw_observer_desc){TKW_TYPE_OF(Hooked), .added = note_notice,
                                                 .changed = note_notice, .removed = note_notice});
    tkw_observer_add(world, &(tkw_observer_desc){.restored = note_restore});
    add_system(.query.all = TKW_TYPES(Hooked), .inserted = note_inserted, .removed = note_removed);
    const tkw_entity first = spawn_with(Hooked);
    run_steps(1);
    save();
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    assert_ok(tkw_history_keep(world, 2));
    for (uint64_t way = 0; way < 3; way++) {
        assert_ok(tkw_destroy(world, first));
        spawn_with(Hooked);
        run_steps(1);
        trace_take();
        assert_int_equal(tkw_epoch(world), way);
        assert_ok(way == 0   ? tkw_rewind(world, 1)
                  : way == 1 ? tkw_snapshot_restore(world, snapshot)
                             : load());
        run_steps(1);
        assert_trace("restored@1");
        assert_ok(tkw_history_keep(world, 2));
    }
    tkw_snapshot_free(snapshot);
}

TEST(a_loop_ends_with_a_message_at_a_restore)
{
    spawn_numbered(5, TKW_TYPES(Position));
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    tkw_iter iter = tkw_iterate(world, NULL);
    assert_true(tkw_next(&iter));
    restore_and_free(snapshot);
    assert_false(tkw_next(&iter));
    assert_int_equal(log_count(), 1);
    log_clear();
}

TEST(once_warm_a_take_a_restore_and_a_rewind_allocate_nothing)
{
    playground_define(world, 600);
    assert_ok(playground_play(world, 50));
    tkw_snapshot *early = tkw_snapshot_take(world, NULL), *spare = tkw_snapshot_take(world, NULL);
    assert_ok(playground_play(world, 5));
    tkw_snapshot *late = tkw_snapshot_take(world, NULL);
    size_t calls = 0;
    for (int round = 0; round < 8; round++) {
        if (round == 4) calls = world_heap.calls;
        assert_ok(tkw_snapshot_restore(world, round % 2 ? late : early));
        assert_ptr_equal(tkw_snapshot_take(world, spare), spare);
    }
    assert_int_equal(world_heap.calls, calls);
    tkw_snapshot_free(early);
    tkw_snapshot_free(late);
    tkw_snapshot_free(spare);

    reopen_world();
    start_counting();
    assert_ok(tkw_set(world, *spawn_numbered(2000, TKW_TYPES(Anchor)), Purse, {.title.text = "a"}));
    assert_ok(tkw_settle(world));
    assert_ok(tkw_history_keep(world, 4));
    for (int round = 0; round < 16; round++) {
        if (round == 8) calls = world_heap.calls;
        run_steps(4);
        assert_ok(tkw_rewind(world, 3));
    }
    assert_int_equal(world_heap.calls, calls);
}

static void do_nothing(tkw_ctx *ctx)
{
    (void)ctx;
}

TEST(a_system_added_since_keeps_its_state_and_is_told_of_the_entities)
{
    spawn_lasting('A', 2);
    const tkw_system gone = add_delayed(.name = "gone", .expired = note_expiry);
    run_steps(1);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    assert_ok(tkw_system_remove(world, gone));
    add_system(.name = "late", .query.all = TKW_TYPES(Lifetime), .state = TKW_TYPE_OF(Health),
               .inserted = note_inserted, .update = do_nothing);
    run_steps(1);
    tkw_find(world, Health, NULL)->points = 3;
    restore_and_free(snapshot);
    run_steps(5);
    assert_trace("+A +A");
    assert_int_equal(tkw_find(world, Health, NULL)->points, 3);
}

TEST(services_come_and_go_with_a_restore_and_a_later_part_is_zeroed)
{
    tkw_service_add(world, &(tkw_service_desc){TKW_TYPE_OF(Number), "old", .value = &(Number){4}});
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    assert_ok(tkw_service_remove(world, TKW_TYPE_OF(Number), "old"));
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Number), .name = "new"});
    int *part = tkw_part_add(world, &(tkw_part_desc){.name = "later", .size = sizeof(int)});
    *part = 9;
    run_steps(1);
    restore_and_free(snapshot);
    assert_int_equal(tkw_find(world, Number, "old")->value, 4);
    assert_null(tkw_find(world, Number, "new"));
    assert_int_equal(*part, 0);
}

TEST(a_snapshot_can_be_filled_by_another_world_and_restored_in_a_third)
{
    spawn_with(Position);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    tkw_world *other = tkw_world_new(NULL);
    const tkw_entity e = tkw_spawn(other);
    assert_ok(tkw_set(other, e, Boxed, {&(int32_t){7}}));
    assert_ok(tkw_set_name(other, e, "crate"));
    assert_ptr_equal(tkw_snapshot_take(other, snapshot), snapshot);
    tkw_world_free(other);
    restore_and_free(snapshot);
    assert_int_equal(*value_of(tkw_named(world, "crate"), Boxed).cell, 7);
    assert_count(0, .all = TKW_TYPES(Position));
}

#define assert_reach(behind, before) \
    assert_true(tkw_history_get(world).back == (behind) && tkw_history_get(world).ahead == (before))

TEST(the_history_reaches_as_far_as_it_was_told_and_forward_again_until_the_next_step)
{
    const tkw_entity e = start_counting();
    assert_refused(tkw_rewind(world, 0), TKW_ERROR_LIMIT, "tkw_history_keep first");
    assert_ok(tkw_history_keep(world, 4));
    run_steps(2);
    assert_reach(2, 0);
    run_steps(8);
    assert_reach(4, 0);
    assert_int_equal(tkw_snapshot_get(tkw_history_snapshot(world, 4), e, Number)->value, 6);
    assert_null(tkw_history_snapshot(world, 5));
    assert_refused(tkw_rewind(world, 5), TKW_ERROR_LIMIT, "4 back and 0 ahead");
    assert_refused(tkw_rewind(world, INT_MIN), TKW_ERROR_LIMIT, "4 back and 0 ahead");

    assert_ok(tkw_rewind(world, 3));
    assert_number(e, 7);
    assert_ok(tkw_rewind(world, -2));
    assert_number(e, 9);
    assert_reach(3, 1);
    value_of(e, Number).value = 50;
    assert_ok(tkw_rewind(world, 0));
    assert_number(e, 9);
    assert_ok(tkw_rewind(world, 2));
    run_steps(1);
    assert_reach(2, 0);
}

TEST(a_restore_begins_the_history_afresh_even_from_one_of_its_own_snapshots)
{
    const tkw_entity e = start_counting();
    assert_ok(tkw_history_keep(world, 3));
    run_steps(5);
    assert_ok(tkw_snapshot_restore(world, tkw_history_snapshot(world, 3)));
    assert_number(e, 2);
    assert_reach(0, 0);
    run_steps(1);
    assert_ok(tkw_rewind(world, 1));
    assert_number(e, 2);

    assert_refused(tkw_history_keep(world, -1), TKW_ERROR_ARGUMENT, "not -1");
    assert_int_equal(tkw_history_get(world).kept, 3);
    assert_ok(tkw_history_keep(world, 0));
    assert_null(tkw_history_snapshot(world, 0));
}

static void note_replay(tkw_ctx *ctx)
{
    note("%d%s", (int)tkw_steps(ctx->world), tkw_replaying(ctx->world) ? "r" : "");
}

TEST(a_step_is_a_replay_if_it_has_run_before_unless_that_was_before_a_load)
{
    add_system(.update = note_replay);
    assert_ok(tkw_history_keep(world, 8));
    save();
    run_steps(3);
    assert_ok(tkw_rewind(world, 2));
    run_steps(1);
    assert_ok(tkw_rewind(world, 2));
    run_steps(4);
    assert_trace("0 1 2 1r 0r 1r 2r 3");

    assert_ok(tkw_rewind(world, 2));
    assert_true(tkw_replaying(world));
    tkw_end_replay(world);
    run_steps(1);
    assert_ok(tkw_rewind(world, 1));
    assert_ok(load());
    run_steps(1);
    assert_trace("2 0");
}

static void turn_back(tkw_world *own, void *user)
{
    assert_ok(tkw_rewind(own, 2));
    assert_refused(tkw_step(own, MS(1)), TKW_ERROR_BUSY, "tkw_step");
    note("back");
    if (user) assert_ok(tkw_after_step(own, turn_back, NULL));
}

static void try_everything(tkw_ctx *ctx)
{
    if (tkw_steps(world) != 3 || seen.calls++) return;
    tkw_error error;
    assert_null(tkw_snapshot_take(world, NULL));
    assert_status(tkw_snapshot_restore(world, tkw_history_snapshot(world, 0)), TKW_ERROR_BUSY);
    assert_status(tkw_rewind(world, 1), TKW_ERROR_BUSY);
    assert_status(tkw_history_keep(world, 0), TKW_ERROR_BUSY);
    assert_status(tkw_set_sync_test(world, true), TKW_ERROR_BUSY);
    assert_status(load(), TKW_ERROR_BUSY);
    assert_status(tkw_save(world, "unwritten.tkw", &error), TKW_ERROR_BUSY);
    assert_status(error.status, TKW_ERROR_BUSY);
    assert_logged(TKW_ERROR_BUSY, "tkw_after_step");
    assert_ok(tkw_after_step(world, turn_back, ctx));
}

TEST(a_callback_cannot_rewind_but_can_ask_for_that_at_the_end_of_the_step)
{
    add_system(.update = try_everything);
    const tkw_entity e = start_counting();
    assert_ok(tkw_history_keep(world, 8));
    run_steps(4);
    assert_trace("back");
    assert_number(e, 2);
    run_steps(1);
    assert_trace("back");
    assert_number(e, 1);
    assert_refused(tkw_after_step(world, NULL, NULL), TKW_ERROR_ARGUMENT, "NULL");
}

static void open_playground(int steps)
{
    reopen_world();
    playground_define(world, 30);
    assert_ok(playground_play(world, steps));
}

static bool take_with_little_memory(size_t first, size_t count)
{
    const size_t refusals = world_heap.refusals;
    const uint64_t hash = tkw_hash(world);
    refuse_allocations(first, count);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    if (!ran_out_of_memory(snapshot ? TKW_OK : TKW_ERROR_MEMORY)) restore_and_free(snapshot);
    assert_int_equal(tkw_hash(world), hash);
    return world_heap.refusals > refusals;
}

/* The snapshot is of a fuller world, so that the restore has to allocate. */
static bool restore_with_little_memory(size_t first, size_t count)
{
    tkw_world *other = tkw_world_new(NULL);
    playground_define(other, 30);
    assert_ok(playground_play(other, 14));
    const uint64_t there = tkw_hash(other);
    tkw_snapshot *snapshot = tkw_snapshot_take(other, NULL);
    tkw_world_free(other);

    open_playground(1);
    const uint64_t here = tkw_hash(world);
    refuse_allocations(first, count);
    const bool failed = ran_out_of_memory(tkw_snapshot_restore(world, snapshot));
    tkw_snapshot_free(snapshot);
    assert_int_equal(tkw_hash(world), failed ? here : there);
    assert_int_equal(tkw_epoch(world), !failed);
    assert_ok(playground_play(world, 1));
    return world_heap.refusals > 0;
}

static bool rewind_with_little_memory(size_t first, size_t count)
{
    open_playground(14);
    const uint64_t full = tkw_hash(world);
    assert_ok(tkw_history_keep(world, 1));
    assert_ok(tkw_destroy_all(world, NULL));
    run_steps(1);
    const uint64_t empty = tkw_hash(world);
    refuse_allocations(first, count);
    const bool failed = ran_out_of_memory(tkw_rewind(world, 1));
    assert_int_equal(tkw_hash(world), failed ? empty : full);
    assert_reach(failed, !failed);
    return world_heap.refusals > 0;
}

TEST(a_take_a_restore_or_a_rewind_that_runs_out_of_memory_changes_nothing)
{
    open_playground(14);
    assert_in_range(refuse_from_each_allocation(take_with_little_memory, 1), 10, 2000);
    assert_in_range(refuse_from_each_allocation(restore_with_little_memory, 1), 20, 2000);
    assert_in_range(refuse_from_each_allocation(rewind_with_little_memory, 1), 5, 2000);
}

TEST(a_snapshot_that_could_not_be_filled_is_empty_and_so_is_a_history_with_a_gap)
{
    const tkw_entity e = start_counting();
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    assert_ok(tkw_history_keep(world, 3));
    spawn_numbered(3000, TKW_TYPES(Position));
    assert_ok(tkw_settle(world));
    heap_refuse_all(&world_heap);
    assert_null(tkw_snapshot_take(world, snapshot));
    assert_true(ran_out_of_memory(tkw_step(world, MS(1))));
    assert_refused(tkw_snapshot_restore(world, snapshot), TKW_ERROR_ARGUMENT, "empty");
    assert_null(tkw_snapshot_get(snapshot, e, Number));
    assert_null(tkw_history_snapshot(world, 0));

    run_steps(2);
    assert_ok(tkw_rewind(world, 1));
    assert_number(e, 2);
    assert_ptr_equal(tkw_snapshot_take(world, snapshot), snapshot);
    tkw_snapshot_free(snapshot);
}

static void skip_if_flagged(tkw_ctx *ctx)
{
    if (seen.flag) assert_ok(tkw_history_skip(ctx->world));
}

TEST(a_rewind_passes_over_skipped_steps_which_still_end_the_way_forward)
{
    add_system(.update = skip_if_flagged);
    assert_ok(tkw_history_keep(world, 5));
    run_steps(1);
    seen.flag = true;
    run_steps(10);
    seen.flag = false;
    run_steps(1);
    assert_reach(2, 0);
    assert_int_equal(tkw_snapshot_steps(tkw_history_snapshot(world, 0)), 12);
    assert_ok(tkw_rewind(world, 1));
    assert_int_equal(tkw_steps(world), 1);
    assert_ok(tkw_history_skip(world));
    run_steps(1);
    assert_reach(1, 0);
    run_steps(1);
    assert_reach(2, 0);
}

#define assert_part_refused(word, ...)                               \
    assert_null(tkw_part_add(world, &(tkw_part_desc){__VA_ARGS__})); \
    assert_logged_once(TKW_ERROR_ARGUMENT, "tkw_part_add", word)

TEST(a_part_that_could_not_be_copied_is_refused)
{
    assert_part_refused(".name", .size = 4);
    assert_part_refused(".size", .name = "a");
    assert_part_refused(".copy", .name = "a", .size = 8, .drop = drop_box);
    assert_null(tkw_part_find(world, "a"));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
