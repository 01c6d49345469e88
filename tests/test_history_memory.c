/* What the history costs in bytes, its limit, and what happens when memory runs out. */
#include "support/acting.h"
#include "support/oracle.h"
#include "support/playground.h"
#include "support/saving.h"

#include <stdio.h>

enum { MANY = 20000, STEPS = 32 };

static const tkw_entity *all;

/* ---- The cost of a step in which one of many things changes ---- */

static size_t cost_of_a_step(void (*change)(tkw_entity entity, int step))
{
    run_steps(40);
    assert_ok(tkw_history_keep(world, STEPS));
    const size_t before = tkw_history_get(world).bytes;
    for (int step = 0; step < STEPS; step++) {
        if (change) change(all[scramble((uint32_t)step) % MANY], step);
        run_steps(1);
    }
    assert_is_of_now(tkw_history_snapshot(world, 0));
    return (tkw_history_get(world).bytes - before) / STEPS;
}

/* The smallest of these worlds takes 500 KB. */
static void assert_cheap(void (*change)(tkw_entity entity, int step))
{
    assert_in_range(cost_of_a_step(NULL), 1, 3 << 10);
    assert_in_range(cost_of_a_step(change), 1, 20 << 10);
}

static void populate(void)
{
    all = spawn_numbered(MANY, TKW_TYPES(Position));
}

static void write_one(tkw_entity entity, int step)
{
    tkw_get(world, entity, Position)->x = (float)step + 1;
}

static void get_all_and_write_one(tkw_entity entity, int step)
{
    for (int i = 0; i < MANY; i++)
        (void)tkw_get(world, all[i], Number);
    write_one(entity, step);
}

static void replace_one(tkw_entity entity, int step)
{
    (void)step, (void)tkw_destroy(world, entity);
    spawn_with(Position, Number);
}

TEST(components_cost_what_changed_and_not_what_was_asked_for)
{
    populate();
    assert_cheap(get_all_and_write_one);
    assert_cheap(replace_one);
}

static void write_anchor(tkw_entity entity, int step)
{
    tkw_get(world, entity, Anchor)->value = step + 1;
}

TEST(stable_values_cost_what_changed)
{
    all = spawn_numbered(MANY, TKW_TYPES(Anchor));
    assert_cheap(write_anchor);
}

static tkw_time an_hour(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx;
    return TKW_HOUR + entity.index;
}

static void charge_nothing(tkw_ctx *ctx, tkw_entity entity, tkw_time elapsed)
{
    (void)ctx, (void)entity, (void)elapsed;
}

TEST(deadlines_cost_what_changed)
{
    populate();
    add_system(.query.all = TKW_TYPES(Position), .delay = an_hour, .expired = an_hour,
               .charge = charge_nothing);
    assert_cheap(replace_one);
}

static void visit_nothing(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
}

static void renumber(tkw_entity entity, int step)
{
    tkw_get(world, entity, Number)->value = -step;
}

TEST(an_ordered_system_costs_what_changed)
{
    populate();
    add_system(.order_by = TKW_KEY(Number, value), .each = visit_nothing);
    assert_cheap(renumber);
}

static void ring(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
}

static void start_one(tkw_entity entity, int step)
{
    start_timer(.callback = "ring", .delay = step < 0 ? TKW_HOUR : MS(2), .owner = entity);
}

static void for_all(void (*change)(tkw_entity entity, int step))
{
    for (int i = 0; i < MANY; i++)
        change(all[i], -1 - i);
}

TEST(timers_cost_what_changed)
{
    populate();
    add_callback(.name = "ring", .fire = ring);
    for_all(start_one);
    assert_cheap(start_one);
}

static void act_once(tkw_entity entity, int step)
{
    act(entity, step < 0 ? TKW_WAIT(TKW_HOUR) : TKW_TWEEN_BY(Position, x, 1, MS(1)));
}

TEST(actions_cost_what_changed)
{
    populate();
    for_all(act_once);
    assert_cheap(act_once);
}

static void act_with_a_new_label(tkw_entity entity, int step)
{
    char text[32];
    (void)snprintf(text, sizeof text, "label %d", step);
    act(entity, TKW_WAIT(TKW_HOUR, .label = text));
}

TEST(labels_cost_what_changed)
{
    populate();
    for_all(act_with_a_new_label);
    assert_cheap(act_with_a_new_label);
}

static void rename_one(tkw_entity entity, int step)
{
    char name[32];
    (void)snprintf(name, sizeof name, "name %d", step);
    assert_ok(tkw_set_name(world, entity, name));
}

TEST(names_cost_what_changed)
{
    populate();
    for_all(rename_one);
    assert_cheap(rename_one);
}

static void attach_one(tkw_entity entity, int step)
{
    assert_ok(tkw_attach(world, entity, all[MANY + (step & 63)]));
}

TEST(relations_cost_what_changed)
{
    all = spawn_numbered(MANY + 64, TKW_TYPES(Position));
    for_all(attach_one);
    assert_cheap(attach_one);
}

static void write_part(tkw_entity entity, int step)
{
    uint32_t *cell = (uint32_t *)tkw_part_find(world, "cells") + entity.index;
    *cell = (uint32_t)step;
    assert_ok(tkw_part_touch(world, "cells", cell, sizeof *cell));
}

TEST(a_plain_part_costs_what_changed_whether_or_not_it_is_touched)
{
    for (int touched = 0; touched < 2; touched++) {
        reopen_world();
        populate();
        tkw_part_add(world, &(tkw_part_desc){.name = "cells", .size = 1 << 17, .touched = touched});
        for_all(write_part);
        assert_cheap(write_part);
    }
}

typedef struct {
    TKW_ARRAY_OF(Position) points;
} Trail;
TKW_DESCRIBE(Trail, TKW_FIELDS(Trail, TKW_GROWABLE_STRUCT(points, Position)));

static void write_trail(tkw_entity entity, int step)
{
    tkw_find(world, Trail, NULL)->points.items[entity.index].x = (float)step;
}

TEST(so_does_a_service_that_is_one_growable_array)
{
    populate();
    Trail *trail = tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Trail)});
    assert_ok(tkw_resize(world, &trail->points, MANY + 1));
    for_all(write_trail);
    assert_cheap(write_trail);
}

/* ---- Peaks ---- */

TEST(a_snapshot_and_a_save_do_not_stay_at_the_worlds_peak)
{
    populate();
    for_all(act_once);
    run_steps(1);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    for (int i = 100; i < MANY; i++)
        assert_ok(tkw_destroy(world, all[i]));
    run_steps(40);
    snapshot = tkw_snapshot_take(world, snapshot);

    /* Each entity and action that there has been leaves its generation. */
    tkw_buffer copy = full_copy();
    assert_in_range(copy.size, 1, MANY * 32);
    tkw_buffer_free(&copy);
    tkw_snapshot_free(snapshot);
    assert_ok(tkw_history_keep(world, 1));
    assert_in_range(tkw_history_get(world).bytes, 1, MANY * 96);
}

/* ---- The limit ---- */

static void step_and_write(int count)
{
    for (int i = 0; i < count; i++)
        tkw_get(world, all[i], Position)->x++;
    run_steps(1);
}

static void assert_has_the_newest_steps(void)
{
    for (int back = 0; back <= tkw_history_get(world).back; back++)
        assert_int_equal(tkw_snapshot_steps(tkw_history_snapshot(world, back)),
                         tkw_steps(world) - (uint64_t)back);
}

TEST(a_limit_drops_only_the_oldest_steps_and_more_fit_when_less_changes)
{
    populate();
    run_steps(40);
    assert_ok(tkw_history_keep(world, 1000));
    const size_t limit = 2 * tkw_history_get(world).bytes;
    assert_ok(tkw_history_limit(world, limit));
    int reach[2];
    for (int busy = 0; busy < 2; busy++) {
        for (int step = 0; step < (busy ? 10 : 200); step++) {
            step_and_write(busy ? MANY : 1000);
            assert_in_range(tkw_history_get(world).bytes, 1, limit);
            assert_has_the_newest_steps();
        }
        reach[busy] = tkw_history_get(world).back;
    }
    assert_in_range(reach[0], 20, 199);
    assert_in_range(reach[1], 1, 9);
    const float x = tkw_peek(world, all[0], Position)->x;
    assert_ok(tkw_rewind(world, reach[1]));
    assert_exactly(tkw_peek(world, all[0], Position)->x, x - (float)reach[1]);
}

TEST(the_limit_bounds_what_the_allocator_gives)
{
    enum { LIMIT = 4 << 20 };
    populate();
    run_steps(40);
    const size_t before = world_heap.bytes;
    assert_ok(tkw_history_limit(world, LIMIT));
    assert_ok(tkw_history_keep(world, 1000));
    for (int step = 0; step < 100; step++)
        step_and_write(MANY / (1 + step % 3));
    assert_in_range(world_heap.bytes - before, LIMIT / 2, LIMIT * 3 / 2);

    assert_ok(tkw_history_limit(world, 1));
    assert_int_equal(tkw_history_get(world).back, 0);
    assert_in_range(world_heap.bytes - before, 1, LIMIT / 2);
}

TEST(the_newest_step_is_kept_under_any_limit_and_zero_lifts_it)
{
    populate();
    assert_ok(tkw_history_keep(world, 8));
    assert_ok(tkw_history_limit(world, 1));
    step_and_write(1);
    assert_int_equal(tkw_history_get(world).back, 0);
    assert_is_of_now(tkw_history_snapshot(world, 0));
    assert_ok(tkw_history_limit(world, 0));
    run_steps(20);
    assert_int_equal(tkw_history_get(world).back, 8);
}

TEST(a_limit_that_comes_during_a_rewind_keeps_the_way_forward)
{
    populate();
    assert_ok(tkw_history_keep(world, 8));
    for (int step = 0; step < 8; step++)
        step_and_write(100);
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_rewind(world, 3));
    assert_ok(tkw_history_limit(world, 1));
    assert_int_equal(tkw_history_get(world).back, 0);
    assert_ok(tkw_rewind(world, -3));
    assert_int_equal(tkw_hash(world), hash);
}

TEST(a_programs_own_snapshot_is_not_counted_and_outlasts_the_steps_that_are_dropped)
{
    populate();
    run_steps(40);
    assert_ok(tkw_history_keep(world, 2));
    for (int step = 0; step < 3; step++)
        step_and_write(MANY);
    const size_t bytes = tkw_history_get(world).bytes;
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    tkw_buffer copy = full_copy();
    for (int step = 0; step < 9; step++)
        step_and_write(MANY);
    assert_int_equal(tkw_history_get(world).bytes, bytes);
    assert_snapshot_saves(snapshot, &copy);
    tkw_buffer_free(&copy);
    tkw_snapshot_free(snapshot);
}

/* ---- Each allocation fails in turn ---- */

static void open_playground(void)
{
    reopen_world();
    playground_define(world, 40);
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Trail)});
    assert_ok(playground_play(world, 4));
}

static void play_on(int steps)
{
    Trail *trail = tkw_find(world, Trail, NULL);
    assert_ok(tkw_resize(world, &trail->points, trail->points.count + 100));
    trail->points.items[0].x++;
    assert_ok(playground_play(world, steps));
}

/* Whatever has failed, the old snapshot is whole, and the marks are still right. */
static bool check_and_free(tkw_snapshot *old, tkw_buffer *copy)
{
    assert_snapshot_saves(old, copy);
    tkw_buffer_free(copy);
    play_on(1);
    assert_hash_is_exact();
    tkw_snapshot *next = tkw_snapshot_take(world, NULL);
    assert_is_of_now(next);
    assert_ok(tkw_snapshot_restore(world, old));
    assert_int_equal(full_hash(world), tkw_snapshot_hash(old));
    tkw_snapshot_free(next);
    tkw_snapshot_free(old);
    return world_heap.refusals > 0;
}

static bool fail_a_take(size_t first, size_t count)
{
    open_playground();
    tkw_snapshot *old = tkw_snapshot_take(world, NULL);
    tkw_buffer copy = full_copy();
    play_on(4);
    const uint64_t hash = full_hash(world);
    refuse_allocations(first, count);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    if (!ran_out_of_memory(snapshot ? TKW_OK : TKW_ERROR_MEMORY)) assert_is_of_now(snapshot);
    assert_int_equal(tkw_hash(world), hash);
    tkw_snapshot_free(snapshot);
    return check_and_free(old, &copy);
}

/* It goes forward, to a larger world than the one that is there. */
static bool fail_a_restore(size_t first, size_t count)
{
    open_playground();
    tkw_snapshot *early = tkw_snapshot_take(world, NULL);
    play_on(6);
    tkw_snapshot *late = tkw_snapshot_take(world, NULL);
    tkw_buffer copy = full_copy();
    assert_ok(tkw_snapshot_restore(world, early));
    tkw_snapshot_free(early);
    tkw_trim(world);
    const uint64_t hash = tkw_hash(world);
    refuse_allocations(first, count);
    const bool failed = ran_out_of_memory(tkw_snapshot_restore(world, late));
    assert_int_equal(full_hash(world), failed ? hash : tkw_snapshot_hash(late));
    return check_and_free(late, &copy);
}

static bool fail_the_history(size_t first, size_t count)
{
    open_playground();
    tkw_snapshot *old = tkw_snapshot_take(world, NULL);
    tkw_buffer copy = full_copy();
    play_on(2);
    refuse_allocations(first, count);
    tkw_status status = tkw_history_keep(world, 2);
    for (int step = 0; step < 2 && !status; step++)
        status = tkw_step(world, MS(30));
    if (!status && tkw_history_get(world).back) status = tkw_rewind(world, 1);
    if (!ran_out_of_memory(status))
        assert_int_equal(tkw_snapshot_hash(tkw_history_snapshot(world, 0)), full_hash(world));
    if (tkw_history_snapshot(world, 0)) assert_has_the_newest_steps();
    return check_and_free(old, &copy);
}

TEST(a_take_that_fails_leaves_the_world_and_its_other_snapshots_whole)
{
    assert_true(refuse_from_each_allocation(fail_a_take, 1) > 5);
}

TEST(a_restore_that_fails_changes_nothing_and_loses_no_mark)
{
    assert_true(refuse_from_each_allocation(fail_a_restore, 1) > 5);
}

TEST(a_history_that_runs_out_of_memory_has_no_gap)
{
    assert_true(refuse_from_each_allocation(fail_the_history, 1) > 5);
}

TEST(saving_a_snapshot_uses_only_the_callers_allocator_and_can_fail_at_each_call)
{
    open_playground();
    play_on(20);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    tkw_buffer copy = full_copy();
    const size_t calls = world_heap.calls;
    test_heap heap = {.refusals = 1};
    for (size_t first = 1; heap.refusals; first++) {
        heap = (test_heap){.refuse_from = first, .refuse_to = first};
        tkw_buffer buffer = {0};
        tkw_error error;
        const tkw_status status = tkw_snapshot_save(
            snapshot,
            &(tkw_snapshot_save_desc){.buffer = &buffer, .allocator = heap_allocator(&heap)},
            &error);
        assert_status(error.status, status);
        if (status) assert_status(status, TKW_ERROR_MEMORY);
        assert_int_equal(buffer.size, status ? 0 : copy.size);
        if (!status) assert_memory_equal(buffer.bytes, copy.bytes, copy.size);
        tkw_buffer_free(&buffer);
        assert_int_equal(heap.blocks, 0);
        assert_null(heap.fault);
    }
    (void)tkw_snapshot_hash(snapshot);
    assert_int_equal(world_heap.calls, calls);
    tkw_buffer_free(&copy);
    tkw_snapshot_free(snapshot);
}

TEST(saving_a_snapshot_needs_a_snapshot_one_place_and_a_whole_allocator)
{
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    tkw_buffer buffer = {0};
    const tkw_snapshot_save_desc bad[] = {
        {.path = NULL},
        {.path = "unused", .buffer = &buffer},
        {.buffer = &buffer, .allocator.alloc = heap_allocator(&world_heap).alloc}};
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_status(tkw_snapshot_save(snapshot, &bad[i], NULL), TKW_ERROR_ARGUMENT);
    assert_status(tkw_snapshot_save(snapshot, NULL, NULL), TKW_ERROR_ARGUMENT);
    assert_status(tkw_snapshot_save(NULL, &(tkw_snapshot_save_desc){.buffer = &buffer}, NULL),
                  TKW_ERROR_ARGUMENT);
    assert_int_equal(tkw_snapshot_hash(NULL), 0);
    tkw_snapshot_free(snapshot);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
