/* Typed events: sent, posted and delayed, to observers and to inboxes. */
#include "support/owning.h"
#include "support/timeline.h"

typedef Number Hit;

TKW_DESCRIBE(Hit, TKW_FIELDS(Hit, value), TKW_DEFAULTS(Hit, {1}));
TKW_TAG(Bell);

static void listen_for(const tkw_type *type, tkw_notice *received)
{
    const tkw_observer_desc desc = {.type = type, .received = received};
    assert_int_not_equal(tkw_observer_add(world, &desc).id, 0);
}

#define on(T, received) listen_for(TKW_TYPE_OF(T), received)
#define add_reader(...) add_system(.events = TKW_TYPES(Hit), .update = read_hits, __VA_ARGS__)

static void note_hit(tkw_ctx *ctx, tkw_entity target, const void *value)
{
    (void)ctx;
    note("%c%d", target.index ? name_of(target) : '*', ((const Hit *)value)->value);
}

static void read_hits(tkw_ctx *ctx)
{
    tkw_entity target;
    for (Hit hit; tkw_receive(ctx, Hit, &hit, &target);)
        note_hit(ctx, target, &hit);
}

TEST(a_sent_event_reaches_observers_at_once)
{
    on(Hit, note_hit);
    const tkw_entity a = named('A', tkw_spawn(world));
    assert_ok(tkw_send(world, a, Hit, {5}));
    assert_ok(tkw_send(world, NO_ENTITY, Hit, {6}));
    assert_ok(tkw_send_value(world, a, TKW_TYPE_OF(Hit), NULL));
    assert_trace("A5 *6 A1");
    assert_false(tkw_has(world, a, Hit));
}

TEST(an_event_that_nobody_wants_leaves_nothing_behind)
{
    assert_ok(tkw_send(world, NO_ENTITY, Hit, {5}));
    add_reader(.name = "late");
    run_steps(1);
    assert_trace("");
}

static void note_bell(tkw_ctx *ctx, tkw_entity target, const void *value)
{
    (void)target;
    assert_null(value);
    note("bell@%d", in_ms(tkw_now(ctx->world)));
}

static void count_bells(tkw_ctx *ctx)
{
    while (tkw_receive_value(ctx, TKW_TYPE_OF(Bell), NULL, NULL))
        seen.calls++;
}

TEST(a_tag_serves_as_an_event)
{
    on(Bell, note_bell);
    add_system(.events = TKW_TYPES(Hit, Bell), .update = count_bells);
    assert_ok(tkw_send_value(world, NO_ENTITY, TKW_TYPE_OF(Bell), NULL));
    assert_ok(tkw_send(world, NO_ENTITY, Hit, {5}));
    assert_ok(tkw_post_value(world, NO_ENTITY, TKW_TYPE_OF(Bell), NULL));
    assert_ok(tkw_post_value_after(world, MS(2), NO_ENTITY, TKW_TYPE_OF(Bell), NULL));
    run_steps(3);
    assert_trace("bell@0 bell@0 bell@2");
    assert_int_equal(seen.calls, 3);
}

static void post_hit(tkw_ctx *ctx)
{
    assert_ok(tkw_post(ctx->world, NO_ENTITY, Hit, {3}));
    note("posted");
}

TEST(posted_events_arrive_in_order_at_the_next_boundary)
{
    on(Hit, note_hit);
    add_system(.update = post_hit);
    add_system(.update = note_update, .user = label("next"));
    assert_ok(tkw_post(world, NO_ENTITY, Hit, {1}));
    assert_ok(tkw_post(world, NO_ENTITY, Hit, {2}));
    assert_trace("");
    run_steps(1);
    assert_trace("*1 *2 posted *3 next");
}

TEST(a_posted_event_is_the_next_thing_due)
{
    on(Hit, note_hit);
    assert_ok(tkw_post(world, NO_ENTITY, Hit, {1}));
    assert_int_equal(tkw_until_due(world), 0);
    assert_ok(tkw_post_after(world, MS(70), NO_ENTITY, Hit, {2}));
    assert_ok(tkw_fast_forward(world, TKW_NEVER));
    assert_trace("*1 *2");
    assert_int_equal(tkw_now(world), MS(70));
}

TEST(delayed_events_arrive_in_order_of_time)
{
    add_reader(.name = "reader");
    assert_ok(tkw_post_after(world, MS(30), NO_ENTITY, Hit, {3}));
    assert_ok(tkw_post_after(world, MS(20), NO_ENTITY, Hit, {2}));
    step_to(10, 10);
    assert_trace("");
    step_to(60, 50);
    assert_trace("*2 *3");
}

TEST(a_delayed_event_waits_while_its_target_is_disabled)
{
    on(Hit, note_hit);
    const tkw_entity a = named('A', tkw_spawn(world));
    assert_ok(tkw_post_after(world, MS(20), a, Hit, {2}));
    assert_ok(tkw_enable(world, a, false));
    step_to(100, 10);
    assert_trace("");
    assert_ok(tkw_enable(world, a, true));
    step_to(120, 10);
    assert_trace("A2");
}

TEST(an_event_whose_target_dies_first_is_dropped)
{
    on(Hit, note_hit);
    add_reader(.name = "reader");
    const tkw_entity a = tkw_spawn(world);
    assert_ok(tkw_post(world, a, Hit, {1}));
    assert_ok(tkw_post_after(world, MS(2), a, Hit, {2}));
    assert_ok(tkw_destroy(world, a));
    run_steps(5);
    assert_trace("");
}

TEST(an_event_for_a_dead_target_is_refused)
{
    const tkw_entity a = tkw_spawn(world);
    assert_ok(tkw_destroy(world, a));
    assert_refused(tkw_send(world, a, Hit, {1}), TKW_ERROR_HANDLE, "");
    assert_refused(tkw_post(world, a, Hit, {1}), TKW_ERROR_HANDLE, "");
    assert_refused(tkw_post_after(world, MS(1), a, Hit, {1}), TKW_ERROR_HANDLE, "");
}

TEST(an_event_must_be_plain_data)
{
    assert_refused(tkw_send_value(world, NO_ENTITY, TKW_TYPE_OF(Purse), NULL), TKW_ERROR_TYPE,
                   "Purse");
    assert_refused(tkw_post(world, NO_ENTITY, Boxed, {NULL}), TKW_ERROR_TYPE, "Boxed");
    assert_refused(tkw_send_value(world, NO_ENTITY, NULL, NULL), TKW_ERROR_ARGUMENT, "");
}

TEST(a_delayed_event_must_fit_a_timers_payload)
{
    assert_int_not_equal(tkw_post_value_after(world, 1, NO_ENTITY, TKW_TYPE_OF(Grid), NULL),
                         TKW_OK);
    assert_logged_once(TKW_ERROR_ARGUMENT, "Grid");
    assert_int_equal(tkw_until_due(world), TKW_NEVER);
}

static void check_alignment(tkw_ctx *ctx, tkw_entity target, const void *value)
{
    (void)ctx, (void)target;
    assert_true(is_aligned(value, _Alignof(Aligned)));
    seen.sum += ((const Aligned *)value)->value;
}

TEST(a_posted_event_has_its_types_alignment)
{
    on(Aligned, check_alignment);
    for (int32_t i = 1; i <= 10; i++) {
        assert_ok(tkw_post(world, NO_ENTITY, Hit, {i}));
        assert_ok(tkw_post(world, NO_ENTITY, Aligned, {i}));
    }
    run_steps(1);
    assert_int_equal(seen.sum, 55);
}

TEST(every_reader_gets_every_event_once)
{
    add_reader(.name = "first");
    add_reader(.name = "second");
    assert_ok(tkw_send(world, NO_ENTITY, Hit, {1}));
    assert_ok(tkw_send(world, NO_ENTITY, Hit, {2}));
    run_steps(2);
    assert_trace("*1 *2 *1 *2");
}

TEST(a_slow_reader_misses_nothing_even_of_a_target_that_has_died_since)
{
    add_reader(.interval = MS(5));
    const tkw_entity a = named('A', tkw_spawn(world));
    for (int32_t i = 1; i <= 4; i++) {
        assert_ok(tkw_send(world, a, Hit, {i}));
        run_steps(1);
    }
    assert_ok(tkw_destroy(world, a));
    assert_trace("");
    run_steps(10);
    assert_trace("A1 A2 A3 A4");
}

static void forward_removal(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    assert_ok(tkw_send(ctx->world, entity, Hit, {((const Health *)value)->points}));
}

TEST(a_slow_system_learns_of_a_removal_once)
{
    const tkw_observer_desc desc = {.type = TKW_TYPE_OF(Health), .removed = forward_removal};
    assert_int_not_equal(tkw_observer_add(world, &desc).id, 0);
    add_reader(.interval = MS(5));
    const tkw_entity a = named('A', spawn_with(Health)), b = named('B', spawn_with(Health));
    assert_ok(tkw_remove(world, a, Health));
    assert_ok(tkw_destroy(world, b));
    run_steps(4);
    assert_trace("");
    run_steps(1);
    assert_trace("A100 B100");
    run_steps(10);
    assert_trace("");
}

static void read_one_hit(tkw_ctx *ctx)
{
    Hit hit;
    if (tkw_receive(ctx, Hit, &hit, NULL)) assert_int_equal(hit.value, seen.calls++);
}

TEST(an_inbox_keeps_its_order_as_it_fills_and_drains)
{
    add_system(.events = TKW_TYPES(Hit), .update = read_one_hit);
    for (int32_t i = 0; i < 600; i++) {
        assert_ok(tkw_send(world, NO_ENTITY, Hit, {i}));
        run_steps(i % 3 != 0);
    }
    run_steps(300);
    assert_int_equal(seen.calls, 600);
}

TEST(an_inbox_that_never_quite_empties_does_not_grow)
{
    add_system(.events = TKW_TYPES(Hit), .update = read_one_hit);
    assert_ok(tkw_send(world, NO_ENTITY, Hit, {0}));
    size_t bytes = 0;
    for (int32_t i = 1; i < 5000; i++) {
        assert_ok(tkw_post(world, NO_ENTITY, Hit, {i}));
        run_steps(1);
        if (i == 1000) bytes = world_heap.bytes;
    }
    assert_int_equal(world_heap.bytes, bytes);
}

TEST(a_removed_systems_inbox_goes_with_it)
{
    const tkw_system reader = add_reader(.name = "reader");
    assert_ok(tkw_send(world, NO_ENTITY, Hit, {1}));
    assert_ok(tkw_system_remove(world, reader));
    assert_ok(tkw_send(world, NO_ENTITY, Hit, {2}));
    add_reader(.name = "reader");
    run_steps(1);
    assert_trace("");
}

TEST(receiving_a_type_that_the_system_does_not_list_is_refused)
{
    add_system(.name = "deaf", .update = read_hits);
    (void)tkw_step(world, MS(1));
    assert_logged_once(TKW_ERROR_ACCESS, "deaf", "Hit", ".events");
}

static uint64_t hash_after(tkw_status (*deliver)(tkw_world *, tkw_entity, const tkw_type *,
                                                 const void *),
                           int32_t value)
{
    reopen_world();
    add_reader(.name = "reader");
    assert_ok(deliver(world, NO_ENTITY, TKW_TYPE_OF(Hit), &(Hit){value}));
    return tkw_hash(world);
}

TEST(events_that_wait_are_hashed)
{
    assert_int_equal(hash_after(tkw_send_value, 1), hash_after(tkw_send_value, 1));
    assert_int_not_equal(hash_after(tkw_send_value, 1), hash_after(tkw_send_value, 2));
    assert_int_not_equal(hash_after(tkw_post_value, 1), hash_after(tkw_post_value, 2));
}

static void destroy_target(tkw_ctx *ctx, tkw_entity target, const void *value)
{
    (void)value;
    assert_ok(tkw_destroy(ctx->world, target));
}

TEST(once_an_observer_destroys_the_target_only_inboxes_have_the_event)
{
    on(Hit, destroy_target);
    on(Hit, note_hit);
    add_reader(.name = "reader");
    assert_ok(tkw_send(world, named('A', tkw_spawn(world)), Hit, {4}));
    assert_trace("");
    run_steps(1);
    assert_trace("A4");
}

static void remove_source(tkw_ctx *ctx, tkw_entity target, const void *value)
{
    (void)target, (void)value;
    assert_ok(tkw_set(ctx->world, seen.entity, Hit, {0}));
    assert_ok(tkw_destroy(ctx->world, seen.entity));
}

TEST(an_event_is_copied_before_any_observer_runs)
{
    on(Hit, remove_source);
    on(Hit, note_hit);
    seen.entity = spawn_with(Hit);
    assert_ok(tkw_send_value(world, NO_ENTITY, TKW_TYPE_OF(Hit), &value_of(seen.entity, Hit)));
    assert_trace("*1");
}

static void post_many(tkw_ctx *ctx, tkw_entity target, const void *value)
{
    const int32_t before = ((const Hit *)value)->value;
    for (int i = 0; i < before; i++)
        assert_ok(tkw_post(ctx->world, target, Hit, {0}));
    assert_int_equal(((const Hit *)value)->value, before);
    seen.calls++;
}

TEST(an_observer_may_post_more_while_its_own_value_holds)
{
    on(Hit, post_many);
    assert_ok(tkw_post(world, NO_ENTITY, Hit, {5000}));
    run_steps(2);
    assert_int_equal(seen.calls, 5001);
}

static void send_again(tkw_ctx *ctx, tkw_entity target, const void *value)
{
    if (++seen.calls < 5000) (void)tkw_send_value(ctx->world, target, TKW_TYPE_OF(Hit), value);
}

TEST(sending_for_ever_is_stopped)
{
    on(Hit, send_again);
    (void)tkw_send(world, NO_ENTITY, Hit, {1});
    assert_logged(TKW_ERROR_LIMIT, "");
    assert_in_range(seen.calls, 2, 1000);
}

static void post_again(tkw_ctx *ctx, tkw_entity target, const void *value)
{
    if (++seen.calls < FUSE) (void)tkw_post_value(ctx->world, target, TKW_TYPE_OF(Hit), value);
}

static void post_twice(tkw_ctx *ctx, tkw_entity target, const void *value)
{
    post_again(ctx, target, value);
    post_again(ctx, target, value);
}

static void assert_step_ends(tkw_notice *received)
{
    on(Hit, received);
    assert_ok(tkw_post(world, NO_ENTITY, Hit, {1}));
    if (tkw_step(world, MS(1)) != TKW_OK) assert_logged(TKW_ERROR_LIMIT, "");
    assert_true(seen.calls < FUSE);
}

TEST(posting_for_ever_does_not_hang_the_step)
{
    assert_step_ends(post_again);
}

TEST(posting_ever_more_does_not_hang_the_step)
{
    assert_step_ends(post_twice);
}

static void take_damage(tkw_ctx *ctx, tkw_entity target, const void *value)
{
    (void)ctx;
    value_of(target, Health).points -= ((const Hit *)value)->value;
}

static void attack(tkw_batch *batch)
{
    for (int i = 0; i < batch->count; i++)
        (void)tkw_send(batch->world, seen.entity, Hit, {10});
}

TEST(three_rows_each_send_ten_damage_to_one_target)
{
    open_world((tkw_world_desc){.threads = 2});
    on(Hit, take_damage);
    seen.entity = spawn_with(Health);
    spawn_numbered(3, TKW_TYPES(Enemy));
    add_system(.reads = TKW_TYPES(Number), .batch = attack);
    run_steps(1);
    assert_int_equal(value_of(seen.entity, Health).points, 70);
}

static void send_in_each_way(tkw_batch *batch)
{
    const tkw_entity self = tkw_batch_entity(batch, 0);
    (void)tkw_post_after(batch->world, MS(2), NO_ENTITY, Hit, {3});
    (void)tkw_send(batch->world, self, Hit, {1});
    (void)tkw_post(batch->world, NO_ENTITY, Hit, {2});
    (void)tkw_destroy(batch->world, self);
    (void)tkw_send(batch->world, self, Hit, {9});
    note("batch");
}

TEST(a_batchs_events_are_queued_among_its_other_changes)
{
    on(Hit, note_hit);
    named('A', spawn_with(Number));
    add_system(.reads = TKW_TYPES(Number), .batch = send_in_each_way);
    run_steps(2);
    assert_trace("batch A1 *2");
    run_steps(1);
    assert_trace("*3");
}

static void introduce(tkw_batch *batch)
{
    const tkw_entity child = tkw_spawn(batch->world);
    (void)tkw_add(batch->world, child, Health);
    (void)tkw_post(batch->world, child, Target, {child});
}

static void keep_handles(tkw_ctx *ctx, tkw_entity target, const void *value)
{
    (void)ctx;
    seen.entity = target;
    seen.other = ((const Target *)value)->entity;
}

TEST(provisional_handles_in_an_event_become_real)
{
    on(Target, keep_handles);
    spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = introduce);
    run_steps(1);
    assert_true(tkw_has(world, seen.entity, Health));
    assert_same(seen.other, seen.entity);
}

TEST(an_event_cannot_be_posted_into_the_past_or_for_ever)
{
    assert_refused(tkw_post_after(world, -1, NO_ENTITY, Number, {1}), TKW_ERROR_ARGUMENT,
                   "negative");
    assert_refused(tkw_post_after(world, TKW_NEVER, NO_ENTITY, Number, {1}), TKW_ERROR_ARGUMENT,
                   "endless");
}

static void count_call(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx;
    (void)value;
    seen.calls++;
    seen.entity = entity;
}

TEST(an_observer_with_a_query_hears_only_of_entities_that_match_it)
{
    const tkw_query query = {.all = TKW_TYPES(Enemy), .none = TKW_TYPES(Frozen)};
    assert_true(tkw_observer_add(world, &(tkw_observer_desc){.type = TKW_TYPE_OF(Hit),
                                                             .received = count_call,
                                                             .query = query})
                    .id);
    const tkw_entity match = spawn_with(Enemy), disabled = spawn_with(Enemy);
    assert_ok(tkw_enable(world, disabled, false));
    const tkw_entity targets[] = {spawn_with(Enemy, Frozen), match, tkw_spawn(world), disabled,
                                  NO_ENTITY};
    for (size_t i = 0; i < LENGTH(targets); i++)
        assert_ok(tkw_send(world, targets[i], Hit, {1}));
    assert_int_equal(seen.calls, 1);
    assert_same(seen.entity, match);

    assert_true(tkw_observer_add(world, &(tkw_observer_desc){.type = TKW_TYPE_OF(Health),
                                                             .removed = count_call,
                                                             .query = query})
                    .id);
    assert_ok(tkw_destroy(world, spawn_with(Health)));
    assert_int_equal(seen.calls, 1);
    assert_ok(tkw_destroy(world, spawn_with(Health, Enemy)));
    assert_int_equal(seen.calls, 2);
}

TEST(a_shared_observer_cannot_filter_by_a_local_type)
{
    assert_ok(tkw_make_local(world, Bell));
    tkw_observer_desc desc = {
        .type = TKW_TYPE_OF(Hit), .received = count_call, .query.all = TKW_TYPES(Bell)};
    assert_false(tkw_observer_add(world, &desc).id);
    assert_logged_once(TKW_ERROR_ACCESS, ".local");
    desc.local = true;
    assert_true(tkw_observer_add(world, &desc).id);
    assert_ok(tkw_send(world, spawn_with(Bell), Hit, {1}));
    assert_int_equal(seen.calls, 1);
}

TEST(an_event_is_heard_while_it_has_an_observer_an_inbox_or_a_waiting_action)
{
    assert_false(tkw_event_is_heard(world, TKW_TYPE_OF(Hit)));
    const tkw_observer observer = tkw_observer_add(
        world, &(tkw_observer_desc){.type = TKW_TYPE_OF(Hit), .received = count_call});
    assert_true(tkw_event_is_heard(world, TKW_TYPE_OF(Hit)));
    assert_ok(tkw_observer_remove(world, observer));
    assert_false(tkw_event_is_heard(world, TKW_TYPE_OF(Hit)));
    add_reader(.name = "reader");
    assert_true(tkw_event_is_heard(world, TKW_TYPE_OF(Hit)));

    assert_false(tkw_event_is_heard(world, TKW_TYPE_OF(Bell)));
    assert_true(tkw_act(world, NO_ENTITY, TKW_WAIT_EVENT(Bell)).index);
    run_steps(1);
    assert_true(tkw_event_is_heard(world, TKW_TYPE_OF(Bell)));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
