/* Enabling, conditions, runs by hand, and adding and removing systems while the world runs. */
#include <string.h>

#include "support/timeline.h"

static void note_begin(tkw_ctx *ctx)
{
    (void)ctx;
    note("(");
}

static void note_end(tkw_ctx *ctx)
{
    (void)ctx;
    note(")");
}

static void note_batch(tkw_batch *batch)
{
    note("%s", *(const char **)batch->user);
}

TEST(a_disabled_system_hears_of_its_members_but_does_not_run)
{
    const tkw_system system =
        add_system(.disabled = true, .each = note_each, .inserted = note_inserted);
    spawn_lasting('A', 0);
    run_steps(2);
    assert_false(tkw_system_enabled(world, system));
    assert_ok(tkw_system_enable(world, system, true));
    run_steps(1);
    assert_trace("+A :A");
}

TEST(deadlines_fall_due_while_a_system_cannot_run_and_fire_late)
{
    const tkw_system system =
        add_delayed(.expired = note_expiry, .disabled = true, .condition = flag_is_set);
    spawn_lasting('A', 200);
    spawn_lasting('B', 100);
    step_to(300, 100);
    assert_ok(tkw_system_enable(world, system, true));
    step_to(500, 100);
    seen.flag = true;
    step_to(600, 100);
    assert_trace("B@600 A@600");
    assert_int_equal(seen.ctx.late, MS(400));
}

static void swap_others(tkw_ctx *ctx)
{
    assert_ok(tkw_system_enable(ctx->world, tkw_system_find(ctx->world, "on"), false));
    assert_ok(tkw_system_enable(ctx->world, tkw_system_find(ctx->world, "off"), true));
}

TEST(enabling_takes_effect_within_the_step)
{
    add_system(.update = swap_others);
    add_system(.name = "on", .user = label("on"), .update = note_update);
    add_system(.name = "off", .user = label("off"), .update = note_update, .disabled = true);
    run_steps(1);
    assert_trace("off");
}

TEST(begin_and_end_surround_the_members_unless_the_condition_is_false)
{
    add_system(.condition = flag_is_set, .begin = note_begin, .each = note_each, .end = note_end);
    run_steps(1);
    seen.flag = true;
    run_steps(1);
    spawn_lasting('A', 0);
    run_steps(1);
    assert_trace("( ) ( :A )");
}

TEST(in_a_stage_every_begin_comes_first_and_every_end_last)
{
    add_system(.user = label("a"), .begin = note_begin, .batch = note_batch, .end = note_end);
    add_system(.user = label("b"), .condition = flag_is_set, .batch = note_batch, .end = note_end);
    add_system(.user = label("c"), .begin = note_begin, .batch = note_batch, .end = note_end);
    tkw_spawn(world);
    run_steps(1);
    assert_trace("( ( a c ) )");
}

TEST(a_delayed_system_begins_only_when_something_is_due)
{
    add_delayed(.begin = note_begin, .expired = note_expiry, .end = note_end);
    spawn_lasting('A', 300);
    step_to(1000, 100);
    assert_trace("( A@300 )");
}

static void spawn_a(tkw_ctx *ctx)
{
    (void)ctx;
    spawn_lasting('A', 0);
}

TEST(an_entity_spawned_by_begin_is_announced_and_then_visited)
{
    add_system(.begin = spawn_a, .inserted = note_inserted, .each = note_each);
    run_steps(1);
    assert_trace("+A :A");
}

static void note_arguments(tkw_ctx *ctx)
{
    note("%s/%d", ctx->arguments ? (const char *)ctx->arguments : "none", in_ms(ctx->delta));
}

static void note_batch_arguments(tkw_batch *batch)
{
    note_arguments(&(tkw_ctx){.arguments = batch->arguments, .delta = batch->delta});
}

static char camera[] = "camera";

TEST(a_passive_system_runs_only_by_hand_and_no_clock_moves)
{
    const tkw_system system = add_system(.passive = true, .update = note_arguments);
    run_steps(1);
    assert_ok(tkw_phase_run(world, NULL, 0, NULL));
    assert_ok(tkw_system_run(world, system, MS(5), camera));
    assert_trace("camera/5");
    assert_int_equal(tkw_now(world), MS(1));
}

TEST(a_passive_phase_runs_only_by_hand_with_arguments_for_every_kind)
{
    add_phase(.name = "draw", .passive = true);
    add_system(.phase = "draw", .update = note_arguments);
    add_system(.phase = "draw", .batch = note_batch_arguments);
    tkw_spawn(world);
    run_steps(1);
    assert_ok(tkw_phase_run(world, "draw", MS(5), camera));
    assert_trace("camera/5 camera/5");
}

TEST(one_system_of_a_stage_can_be_run_by_hand_between_steps)
{
    const tkw_system a = add_system(.user = label("a"), .batch = note_batch);
    const tkw_system b = add_system(.user = label("b"), .batch = note_batch);
    tkw_spawn(world);
    run_steps(1);
    assert_ok(tkw_system_run(world, a, 0, NULL));
    assert_ok(tkw_system_run(world, b, 0, NULL));
    run_steps(1);
    assert_trace("a b a b a b");
}

TEST(a_run_by_hand_leaves_the_interval_and_the_next_arguments_alone)
{
    const tkw_system system = add_system(.interval = MS(100), .update = note_arguments);
    step_to(50, 50);
    assert_ok(tkw_system_run(world, system, MS(1), camera));
    step_to(100, 50);
    assert_trace("camera/1 none/100");
}

TEST(a_run_by_hand_ignores_a_paused_clock_but_not_a_condition_or_disabling)
{
    const tkw_system system = add_system(.condition = flag_is_set, .update = note_arguments);
    assert_ok(tkw_clock_pause(world, NULL, true));
    assert_ok(tkw_system_run(world, system, MS(1), NULL));
    seen.flag = true;
    assert_ok(tkw_system_run(world, system, MS(2), NULL));
    assert_ok(tkw_system_enable(world, system, false));
    assert_ok(tkw_system_run(world, system, MS(3), NULL));
    assert_trace("none/2");
}

TEST(a_passive_delayed_system_fires_what_is_due_when_it_is_run)
{
    const tkw_system system = add_delayed(.passive = true, .expired = note_expiry);
    spawn_lasting('A', 100);
    spawn_lasting('B', 900);
    step_to(500, 100);
    assert_ok(tkw_system_run(world, system, TKW_HOUR, NULL));
    assert_trace("A@500");
}

static void run_from_inside(tkw_ctx *ctx)
{
    assert_refused(tkw_system_run(world, ctx->system, 0, NULL), TKW_ERROR_BUSY, "callback");
    assert_refused(tkw_phase_run(world, NULL, 0, NULL), TKW_ERROR_BUSY, "callback");
    assert_refused(tkw_fast_forward(world, 1), TKW_ERROR_BUSY, "callback");
    assert_refused(tkw_run(world, NULL), TKW_ERROR_BUSY, "callback");
}

TEST(running_is_refused_inside_a_callback_or_with_a_negative_delta)
{
    const tkw_system system = add_system(.update = run_from_inside);
    run_steps(1);
    assert_refused(tkw_system_run(world, system, -1, NULL), TKW_ERROR_ARGUMENT, "negative");
}

TEST(removal_dismisses_the_members_then_disposes_and_frees_the_name)
{
    const tkw_system system = add_delayed(.name = "fuse", .expired = note_expiry,
                                          .paused_by = TKW_TYPES(Frozen), .removed = note_removed,
                                          .restarted_by = TKW_TYPES(Lifetime), .dispose = note_end);
    const tkw_entity a = spawn_lasting('A', 200);
    step_to(100, 100);
    spawn_lasting('B', 200);
    assert_int_equal(tkw_system_find(world, "fuse").id, system.id);
    assert_ok(tkw_system_remove(world, system));
    assert_ok(tkw_add(world, a, Frozen));
    assert_ok(tkw_set(world, a, Lifetime, {0}));
    step_to(500, 100);
    assert_trace("-A )");
    assert_int_equal(tkw_system_find(world, "fuse").id, 0);
    assert_refused(tkw_system_remove(world, system), TKW_ERROR_HANDLE, "has been removed");
}

TEST(a_removed_system_leaves_nothing_in_the_hash)
{
    spawn_lasting('A', 200);
    const uint64_t before = tkw_hash(world);
    const tkw_system system = add_delayed(.expired = note_expiry, .state = TKW_TYPE_OF(Health));
    assert_ok(tkw_system_run(world, system, 0, NULL));
    assert_ok(tkw_system_remove(world, system));
    assert_int_equal(tkw_hash(world), before);
}

static void remove_next(tkw_ctx *ctx)
{
    const tkw_system next = tkw_system_find(ctx->world, "next");
    if (next.id) assert_ok(tkw_system_remove(ctx->world, next));
}

TEST(a_system_removed_earlier_in_the_step_does_not_run_and_is_disposed_at_its_end)
{
    add_system(.update = remove_next);
    add_system(.name = "next", .update = note_begin, .dispose = note_end);
    add_system(.user = label("last"), .update = note_update);
    run_steps(1);
    assert_trace("last )");
}

TEST(a_batch_system_removed_by_a_later_begin_of_its_stage_gets_no_batch)
{
    add_system(.name = "next", .user = label("a"), .batch = note_batch);
    add_system(.user = label("b"), .begin = remove_next, .batch = note_batch);
    tkw_spawn(world);
    run_steps(2);
    assert_trace("b b");
}

/* The system "old" replaces itself with a new one of that name, from one kind of callback. */
static struct {
    const char *where;
    bool done;
    int open_runs, members, stray_calls, disposals, new_runs;
} swap;

static void count_new_run(tkw_ctx *ctx)
{
    (void)ctx;
    swap.new_runs++;
}

static void reach(const char *callback)
{
    if (swap.done || strcmp(callback, swap.where) != 0) return;
    swap.done = true;
    assert_ok(tkw_system_remove(world, tkw_system_find(world, "old")));
    for (int i = 0; i < 20; i++) /* enough to move the schedule's arrays */
        add_system(.before = {"old"}, .inserted = note_inserted);
    add_system(.name = "old", .state = TKW_TYPE_OF(Number), .update = count_new_run);
}

/* For the callbacks that a removed system must not get. */
static void reach_alive(const tkw_ctx *ctx, const char *callback)
{
    swap.stray_calls += swap.done;
    reach(callback);
    ((Number *)ctx->state)->value++;
}

static void old_init(tkw_ctx *ctx)
{
    reach_alive(ctx, "init");
}

static bool old_condition(tkw_ctx *ctx)
{
    reach_alive(ctx, "condition");
    return true;
}

static void old_begin(tkw_ctx *ctx)
{
    swap.open_runs++;
    reach_alive(ctx, "begin");
}

static void old_end(tkw_ctx *ctx)
{
    (void)ctx;
    swap.open_runs--;
    reach("end");
}

static void old_update(tkw_ctx *ctx)
{
    reach_alive(ctx, "update");
}

static void old_each(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    reach_alive(ctx, "each");
}

static void old_batch(tkw_batch *batch)
{
    (void)batch;
    swap.stray_calls += swap.done;
}

static void old_reduce(tkw_ctx *ctx, const void *scratch)
{
    (void)scratch;
    reach_alive(ctx, "reduce");
}

static void old_inserted(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    swap.members++;
    reach_alive(ctx, "inserted");
}

static void old_removed(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    swap.members--;
    reach("removed");
}

static tkw_time old_delay(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    reach_alive(ctx, "delay");
    return 0;
}

static tkw_time old_expired(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    reach_alive(ctx, "expired");
    return 1;
}

static void old_charge(tkw_ctx *ctx, tkw_entity entity, tkw_time elapsed)
{
    (void)entity, (void)elapsed;
    reach_alive(ctx, "charge");
}

static void old_dispose(tkw_ctx *ctx)
{
    (void)ctx;
    swap.disposals++;
}

static void reach_from_hook(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    reach("hook");
}

typedef Number Hooked;
TKW_COMPONENT(Hooked, TKW_FIELDS(Hooked, value), .dispose = reach_from_hook);

static void reach_from_timer(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
    reach("timer");
}

static void reach_from_dispose(tkw_ctx *ctx)
{
    (void)ctx;
    reach("dispose");
}

static void swap_from(const char *where, tkw_system_desc desc)
{
    reopen_world();
    memset(&swap, 0, sizeof swap);
    swap.where = where;
    desc.name = "old";
    desc.state = TKW_TYPE_OF(Number);
    desc.init = old_init;
    desc.condition = old_condition;
    desc.begin = old_begin;
    desc.end = old_end;
    desc.inserted = old_inserted;
    desc.removed = old_removed;
    desc.dispose = old_dispose;
    add_described_system(&desc);
    add_callback(.name = "timer", .fire = reach_from_timer);
    start_timer(.callback = "timer", .delay = MS(2));

    const tkw_entity *entities = spawn_numbered(3, TKW_TYPES(Hooked));
    run_steps(2);
    assert_ok(tkw_destroy(world, entities[0]));
    assert_ok(tkw_system_remove(world, add_system(.dispose = reach_from_dispose)));
    run_steps(2);
    if (!swap.done || swap.open_runs || swap.members || swap.stray_calls || swap.disposals != 1 ||
        swap.new_runs < 2)
        fail_msg("the swap from %s went wrong", where);
}

TEST(a_system_can_be_replaced_from_every_kind_of_callback)
{
    static const struct {
        const char *where;
        tkw_system_desc desc;
    } kinds[] = {
        {"update", {.update = old_update}},
        {"each", {.each = old_each}},
        {"reduce", {.batch = old_batch, .scratch_size = 1, .reduce = old_reduce}},
        {"delay", {.delay = old_delay, .expired = old_expired}},
        {"expired", {.delay = old_delay, .expired = old_expired}},
        {"charge", {.delay = old_delay, .expired = old_expired, .charge = old_charge}},
    };
    static const char *const common[] = {"init",    "condition", "begin", "end",    "inserted",
                                         "removed", "hook",      "timer", "dispose"};
    for (size_t kind = 0; kind < LENGTH(kinds); kind++) {
        swap_from(kinds[kind].where, kinds[kind].desc);
        for (size_t i = 0; i < LENGTH(common); i++)
            swap_from(common[i], kinds[kind].desc);
    }
}

static void remove_itself(tkw_ctx *ctx)
{
    assert_ok(tkw_system_remove(ctx->world, ctx->system));
}

static void add_successor(tkw_ctx *ctx)
{
    assert_true(++seen.calls < FUSE);
    tkw_system_add(ctx->world, &(tkw_system_desc){.init = remove_itself, .dispose = add_successor});
}

TEST(systems_that_replace_each_other_for_ever_are_stopped)
{
    add_system(.update = remove_itself, .dispose = add_successor);
    assert_refused(tkw_step(world, 0), TKW_ERROR_LIMIT, "tkw_system_add");
    run_steps(1);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
