/* Adding systems, their kinds and options, and the order in which they run. */
#include <string.h>

#include "support/trace.h"

static void keep_context(tkw_ctx *ctx)
{
    seen.calls++;
    seen.ctx = *ctx;
}

static void count_entity(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    keep_context(ctx);
}

static void note_batch(tkw_batch *batch)
{
    note_update(&(tkw_ctx){.user = batch->user});
}

static tkw_time at_once(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return 0;
}

static tkw_time note_expired(tkw_ctx *ctx, tkw_entity entity)
{
    note_each(ctx, entity);
    return TKW_NEVER;
}

static void ignore_scratch(tkw_ctx *ctx, const void *scratch)
{
    (void)ctx, (void)scratch;
}

TEST(update_runs_once_a_step_however_many_entities_there_are)
{
    add_system(.update = keep_context);
    run_steps(2);
    spawn_numbered(10, TKW_TYPES(Health));
    run_steps(1);
    assert_int_equal(seen.calls, 3);
}

TEST(each_runs_once_a_step_for_each_member)
{
    add_system(.query.all = TKW_TYPES(Health), .each = note_each);
    named('A', spawn_with(Health));
    named('B', spawn_with(Position));
    run_steps(2);
    assert_trace(":A :A");
}

TEST(a_callback_is_given_its_world_system_and_user)
{
    const tkw_system added = add_system(.user = &world_heap, .each = count_entity);
    tkw_spawn(world);
    assert_ok(tkw_step(world, MS(500)));
    assert_ptr_equal(seen.ctx.world, world);
    assert_ptr_equal(seen.ctx.user, &world_heap);
    assert_int_equal(seen.ctx.system.id, added.id);
    assert_int_equal(seen.ctx.delta, MS(500));
    assert_exactly(seen.ctx.dt, 0.5);
    assert_null(seen.ctx.state);
}

TEST(systems_of_every_kind_run_in_the_order_in_which_they_were_added)
{
    add_system(.user = label("each"), .each = note_each);
    add_system(.user = label("batch"), .batch = note_batch);
    add_system(.user = label("delayed"), .delay = at_once, .expired = note_expired);
    add_system(.user = label("update"), .update = note_update);
    add_system(.user = label("last"), .batch = note_batch);
    named('A', tkw_spawn(world));
    run_steps(1);
    assert_trace("each:A batch delayed:A update last");
}

TEST(reads_and_writes_add_to_the_query)
{
    add_system(.reads = TKW_TYPES(Health), .writes = TKW_TYPES(Position), .each = note_each);
    named('A', spawn_with(Health));
    named('B', spawn_with(Health, Position));
    named('C', spawn_with(Position));
    run_steps(1);
    assert_trace(":B");
}

static void add_a_system_once(tkw_ctx *ctx)
{
    (void)ctx;
    note("adder");
    if (seen.calls++ == 0) add_system(.user = label("late"), .update = note_update);
}

TEST(a_system_added_during_a_step_first_runs_in_the_next)
{
    add_system(.update = add_a_system_once);
    run_steps(2);
    assert_trace("adder adder late");
}

static void add_many_systems(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    for (int i = 0; i < 100; i++)
        add_system(.query.all = TKW_TYPES(Health), .inserted = count_entity);
    assert_ptr_equal(ctx->world, world);
    seen.rows++;
}

TEST(a_running_system_may_add_many_others)
{
    add_system(.each = add_many_systems);
    spawn_numbered(2, TKW_TYPES(Health));
    run_steps(1);
    assert_int_equal(seen.rows, 2);
    assert_int_equal(seen.calls, 2 * 200);
}

static void replace_and_cull(tkw_ctx *ctx, tkw_entity entity)
{
    seen.calls++;
    assert_ok(tkw_destroy(ctx->world, value_of(entity, Target).entity));
    spawn_with(Target);
}

TEST(each_skips_entities_that_die_or_are_born_during_its_run)
{
    add_system(.query.all = TKW_TYPES(Target), .each = replace_and_cull);
    const tkw_entity *entities = spawn_numbered(100, TKW_TYPES(Target));
    for (int i = 0; i < 100; i++)
        value_of(entities[i], Target).entity = entities[i ^ 1];
    run_steps(1);
    assert_int_equal(seen.calls, 50);
}

static void spawn_a(tkw_ctx *ctx)
{
    named('A', tkw_spawn(ctx->world));
}

TEST(a_later_system_sees_an_entity_in_the_step_of_its_birth)
{
    add_system(.update = spawn_a);
    add_system(.inserted = note_inserted, .each = note_each);
    run_steps(1);
    assert_trace("+A :A");
}

static void count_down(tkw_ctx *ctx)
{
    Health *state = ctx->state;
    note("%d", state->points--);
}

TEST(state_starts_at_its_defaults_and_lasts_from_init_to_dispose)
{
    add_system(.state = TKW_TYPE_OF(Health), .init = count_down, .update = count_down,
               .dispose = count_down);
    assert_trace("100");
    run_steps(2);
    close_world();
    assert_trace("99 98 97");
}

typedef Health Stamina;
TKW_DESCRIBE(Stamina, TKW_FIELDS(Stamina, points), TKW_DEFAULTS(Stamina, {100}));

TEST(each_system_has_its_own_state)
{
    add_system(.state = TKW_TYPE_OF(Health), .update = count_down);
    add_system(.state = TKW_TYPE_OF(Stamina), .update = count_down);
    run_steps(2);
    assert_trace("100 100 99 99");
}

TEST(state_has_the_alignment_of_its_type)
{
    add_system(.state = TKW_TYPE_OF(Aligned), .update = keep_context);
    run_steps(1);
    assert_true(is_aligned(seen.ctx.state, _Alignof(Aligned)));
}

TEST(init_comes_before_and_dispose_after_every_other_callback)
{
    named('A', tkw_spawn(world));
    add_system(.user = label("s"), .init = note_update, .inserted = note_inserted,
               .each = note_each, .removed = note_removed, .dispose = note_update);
    run_steps(1);
    close_world();
    assert_trace("s s+A s:A s-A s");
}

TEST(an_entity_spawned_by_init_is_announced_once)
{
    add_system(.init = spawn_a, .inserted = note_inserted);
    run_steps(2);
    assert_trace("+A");
}

TEST(a_system_counts_and_iterates_matches_that_are_not_yet_announced)
{
    const tkw_system added = add_system(.reads = TKW_TYPES(Health), .query.none = TKW_TYPES(Frozen),
                                        .inserted = note_inserted);
    const tkw_entity member = spawn_with(Health);
    spawn_with(Health, Frozen);
    assert_int_equal(tkw_system_count(world, added), 1);
    tkw_iter it = tkw_system_iterate(world, added);
    assert_true(tkw_next(&it));
    assert_same(it.entity, member);
    assert_false(tkw_next(&it));
}

TEST(a_system_handle_that_was_never_issued_is_refused)
{
    const tkw_system forged[] = {{0}, {add_system(.each = count_entity).id + 1}, {UINT32_MAX}};
    tkw_spawn(world);
    for (size_t i = 0; i < LENGTH(forged); i++) {
        assert_int_equal(tkw_system_count(world, forged[i]), 0);
        assert_logged_once(TKW_ERROR_HANDLE, "system");
        tkw_iter it = tkw_system_iterate(world, forged[i]);
        assert_false(tkw_next(&it));
        assert_logged_once(TKW_ERROR_HANDLE, "system");
        assert_int_equal(tkw_system_profile(world, forged[i]).runs, 0);
        assert_logged_once(TKW_ERROR_HANDLE, "system");
    }
}

TEST(a_name_that_is_taken_is_refused)
{
    char name[] = "twin";
    add_system(.name = name, .update = keep_context);
    memset(name, 0, sizeof name);
    const tkw_system_desc twin = {.name = "twin", .update = keep_context};
    assert_int_equal(tkw_system_add(world, &twin).id, 0);
    assert_logged_once(TKW_ERROR_NAME, "twin");
    run_steps(1);
    assert_int_equal(seen.calls, 1);
}

TEST(a_missing_description_is_refused)
{
    assert_int_equal(tkw_system_add(world, NULL).id, 0);
    assert_logged_once(TKW_ERROR_ARGUMENT, "");
}

/* The system must leave no trace, and the message must have its name and both of the words. */
static void check_contradiction(tkw_system_desc desc, const char *word, const char *other_word)
{
    const uint64_t before = tkw_hash(world);
    desc.name = "muddle";
    assert_int_equal(tkw_system_add(world, &desc).id, 0);
    assert_logged_once(TKW_ERROR_ARGUMENT, "muddle", word, other_word);
    assert_int_equal(tkw_hash(world), before);
}

#define assert_contradictory(word, other_word, ...) \
    check_contradiction((tkw_system_desc){__VA_ARGS__}, word, other_word)

TEST(a_system_of_two_kinds_is_refused)
{
    assert_contradictory("update", "each", .update = keep_context, .each = note_each);
    assert_contradictory("update", "batch", .update = keep_context, .batch = note_batch);
    assert_contradictory("each", "batch", .each = note_each, .batch = note_batch);
    assert_contradictory("each", "delay", .each = note_each, .delay = at_once, .expired = at_once);
}

TEST(delay_and_expired_need_each_other)
{
    assert_contradictory("delay", "expired", .delay = at_once);
    assert_contradictory("delay", "expired", .expired = at_once);
}

TEST(batch_options_on_another_kind_are_refused)
{
    assert_contradictory("optional", "batch", .each = note_each, .optional = TKW_TYPES(Health));
    assert_contradictory("looks_up", "batch", .each = note_each, .looks_up = TKW_TYPES(Health));
    assert_contradictory("serial", "batch", .update = keep_context, .serial = true);
    assert_contradictory("ends_stage", "batch", .inserted = note_each, .ends_stage = true);
    assert_contradictory("", "batch", .each = note_each, .scratch_size = 4,
                         .reduce = ignore_scratch);
}

TEST(a_type_that_is_both_required_and_excluded_is_refused)
{
    const tkw_types health = TKW_TYPES(Health);
    assert_contradictory("Health", "none", .each = note_each, .query.all = health,
                         .query.none = health);
    assert_contradictory("Health", "none", .batch = note_batch, .reads = health,
                         .query.none = health);
    assert_contradictory("Health", "none", .batch = note_batch, .writes = health,
                         .query.none = health);
}

TEST(writing_a_tag_is_refused)
{
    assert_contradictory("Frozen", "writes", .batch = note_batch, .writes = TKW_TYPES(Frozen));
}

TEST(looking_up_what_a_system_writes_needs_serial)
{
    const tkw_types health = TKW_TYPES(Health);
    assert_contradictory("Health", "serial", .batch = note_batch, .writes = health,
                         .looks_up = health);
    add_system(.name = "muddle", .batch = note_batch, .writes = health, .looks_up = health,
               .serial = true);
}

TEST(reduce_and_scratch_size_need_each_other)
{
    assert_contradictory("reduce", "scratch_size", .batch = note_batch, .reduce = ignore_scratch);
    assert_contradictory("reduce", "scratch_size", .batch = note_batch, .scratch_size = 4);
}

TEST(a_system_with_no_callbacks_is_refused)
{
    assert_contradictory("", "", .query.all = TKW_TYPES(Health));
}

TEST(a_refused_system_gets_no_init_and_no_dispose)
{
    assert_contradictory("", "", .init = keep_context, .dispose = keep_context, .delay = at_once);
    close_world();
    assert_int_equal(seen.calls, 0);
}

TEST(profiling_counts_runs_only_while_it_is_on)
{
    const tkw_system systems[] = {
        add_system(.update = note_update),
        add_system(.each = count_entity),
        add_system(.batch = note_batch),
        add_system(.delay = at_once, .expired = at_once),
    };
    spawn_numbered(2500, TKW_TYPES(Health));
    run_steps(2);
    for (size_t i = 0; i < LENGTH(systems); i++)
        assert_int_equal(tkw_system_profile(world, systems[i]).nanoseconds, 0);

    assert_ok(tkw_set_profiling(world, true));
    run_steps(3);
    assert_ok(tkw_set_profiling(world, false));
    run_steps(2);
    for (size_t i = 0; i < LENGTH(systems); i++)
        assert_int_equal(tkw_system_profile(world, systems[i]).runs, 3);
    assert_int_not_equal(tkw_system_profile(world, systems[1]).nanoseconds, 0);
}

TEST(profiling_is_not_simulation_state)
{
    uint64_t hashes[2];
    for (int on = 0; on < 2; on++) {
        reopen_world();
        assert_ok(tkw_set_profiling(world, on));
        add_system(.each = count_entity);
        tkw_spawn(world);
        run_steps(3);
        hashes[on] = tkw_hash(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void do_no_work(tkw_batch *batch)
{
    (void)batch;
}

TEST(a_system_that_contradicts_itself_is_refused)
{
    const struct {
        tkw_system_desc desc;
        const char *words;
    } cases[] = {
        {{.state = TKW_TYPE_OF(Enemy)}, "a tag as its .state"},
        {{.query.all = TKW_TYPES(Number), .optional = TKW_TYPES(Number)}, "list it in one"},
        {{.query.none = TKW_TYPES(Number), .optional = TKW_TYPES(Number)}, "list it in one"},
        {{.query = {.any = TKW_TYPES(Enemy, Number), .none = TKW_TYPES(Number, Enemy)}},
         "nothing can match"},
        {{.interval = TKW_NEVER}, "endless"},
        {{.passive = true, .countdown = true}, ".passive"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        tkw_system_desc desc = cases[i].desc;
        desc.batch = do_no_work;
        assert_int_equal(tkw_system_add(world, &desc).id, 0);
        assert_logged_once(TKW_ERROR_ARGUMENT, cases[i].words);
    }
}

static void add_a_successor(tkw_ctx *ctx)
{
    seen.flag = !tkw_system_add(ctx->world, &(tkw_system_desc){.update = note_update}).id;
}

TEST(no_system_can_be_added_while_the_world_is_being_freed)
{
    add_system(.dispose = add_a_successor);
    tkw_world_free(world);
    world = NULL;
    assert_logged_once(TKW_ERROR_BUSY, "tkw_system_add");
    assert_true(seen.flag);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
