/* The changes that a batch queues, and its provisional handles.
 *
 * These worlds have one thread, which is why their batches may write to `seen`.
 */
#include <string.h>

#include "support/trace.h"

enum { CROWD = 2500 };

static void note_init(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity;
    note("init%d", ((Number *)value)->value);
}

static void note_dispose(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity;
    note("dispose%d", ((Number *)value)->value);
}

typedef Number Noted;
TKW_COMPONENT(Noted, TKW_FIELDS(Noted, value), .init = note_init, .dispose = note_dispose);

/* Makes `seen.entity`, which alone is an Enemy, so that a system of enemies gets one batch. */
static tkw_entity spawn_subject(void)
{
    seen.entity = named('A', spawn_with(Enemy, Health));
    return seen.entity;
}

#define add_enemy_system(...) add_system(.query.all = TKW_TYPES(Enemy), __VA_ARGS__)

static void run_on_subject(void (*batch)(tkw_batch *))
{
    add_enemy_system(.name = "subject", .batch = batch);
    spawn_subject();
    run_steps(1);
    assert_int_equal(seen.faults, 0);
}

static void queued(tkw_status status)
{
    seen.faults += status != TKW_OK;
}

static tkw_entity the_one_with(const tkw_type *type)
{
    tkw_iter it = tkw_iterate(world, QUERY(.all = {{type}}));
    assert_count(1, .all = {{type}});
    assert_true(tkw_next(&it));
    return it.entity;
}

static void change_and_look(tkw_batch *batch)
{
    queued(tkw_set(batch->world, seen.entity, Position, {1, 2}));
    queued(tkw_add(batch->world, seen.entity, Frozen));
    queued(tkw_remove(batch->world, seen.entity, Health));
    tkw_spawn(batch->world);
    seen.flag = tkw_has(batch->world, seen.entity, Health) &&
                !tkw_has(batch->world, seen.entity, Frozen) && tkw_count(batch->world, NULL) == 1;
}

TEST(changes_wait_for_the_end_of_the_stage_and_register_their_types)
{
    run_on_subject(change_and_look);
    assert_true(seen.flag);
    assert_exactly(value_of(seen.entity, Position).y, 2);
    assert_true(tkw_has(world, seen.entity, Frozen));
    assert_false(tkw_has(world, seen.entity, Health));
    assert_int_equal(tkw_count(world, NULL), 2);
}

static void add_frozen(tkw_batch *batch)
{
    queued(tkw_add(batch->world, seen.entity, Frozen));
}

static void remove_health(tkw_batch *batch)
{
    queued(tkw_remove(batch->world, seen.entity, Health));
}

TEST(an_add_and_a_remove_both_happen_in_either_order)
{
    for (int order = 0; order < 2; order++) {
        reopen_world();
        add_enemy_system(.batch = order ? add_frozen : remove_health);
        run_on_subject(order ? remove_health : add_frozen);
        assert_count(1, .all = TKW_TYPES(Frozen), .none = TKW_TYPES(Health));
    }
}

static void see_if_frozen(tkw_batch *batch)
{
    seen.flag = tkw_has(batch->world, seen.entity, Frozen);
}

TEST(a_later_system_of_the_stage_does_not_see_the_changes)
{
    add_enemy_system(.batch = add_frozen);
    run_on_subject(see_if_frozen);
    assert_false(seen.flag);
}

TEST(a_look_up_that_splits_the_pass_does_not_end_the_stage)
{
    add_enemy_system(.writes = TKW_TYPES(Health), .batch = add_frozen);
    add_enemy_system(.looks_up = TKW_TYPES(Health), .batch = see_if_frozen);
    spawn_subject();
    run_steps(1);
    assert_false(seen.flag);
}

TEST(ends_stage_applies_and_announces_before_the_next_system)
{
    add_system(.query.all = TKW_TYPES(Frozen), .inserted = note_inserted);
    add_enemy_system(.batch = add_frozen, .ends_stage = true);
    run_on_subject(see_if_frozen);
    assert_true(seen.flag);
    assert_trace("+A");
}

TEST(a_system_of_another_kind_ends_the_stage)
{
    add_enemy_system(.batch = add_frozen);
    add_system(.query.all = TKW_TYPES(Frozen), .each = note_each);
    run_on_subject(see_if_frozen);
    assert_trace(":A");
}

static void expect_next_ticket(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity;
    assert_int_equal(((Number *)value)->value, seen.calls++);
}

typedef Number Ticket;
TKW_COMPONENT(Ticket, TKW_FIELDS(Ticket, value), .init = expect_next_ticket);

static void hand_out_tickets(tkw_batch *batch)
{
    int *next = batch->user;
    for (int i = 0; i < batch->count; i++)
        queued(tkw_set(batch->world, seen.entity, Ticket, {(*next)++}));
}

TEST(commands_apply_by_system_then_batch_then_call)
{
    int first = 0, second = CROWD;
    add_system(.user = &first, .batch = hand_out_tickets);
    add_system(.user = &second, .batch = hand_out_tickets);
    seen.entity = spawn_numbered(CROWD, TKW_TYPES(Position))[0];
    run_steps(1);
    assert_int_equal(seen.calls, 2 * CROWD);
}

static void set_from_a_variable(tkw_batch *batch)
{
    static Grid grid;
    for (int i = 1; i <= 300; i++) {
        grid.cells[255] = i;
        queued(tkw_set(batch->world, seen.entity, Aligned, {i}));
        queued(tkw_set_value(batch->world, seen.entity, TKW_TYPE_OF(Grid), &grid));
    }
    memset(&grid, 0, sizeof grid);
}

TEST(a_queued_value_is_copied_at_the_call_and_the_last_wins)
{
    run_on_subject(set_from_a_variable);
    assert_int_equal(value_of(seen.entity, Grid).cells[255], 300);
    assert_int_equal(value_of(seen.entity, Aligned).value, 300);
}

static void change_around_a_destroy(tkw_batch *batch)
{
    queued(tkw_set(batch->world, seen.entity, Noted, {1}));
    queued(tkw_destroy(batch->world, seen.entity));
    queued(tkw_set(batch->world, seen.entity, Noted, {2}));
    queued(tkw_add(batch->world, seen.entity, Frozen));
    queued(tkw_remove(batch->world, seen.entity, Health));
    queued(tkw_destroy(batch->world, seen.entity));
    tkw_spawn(batch->world);
}

TEST(commands_for_an_entity_that_has_died_are_dropped_quietly)
{
    run_on_subject(change_around_a_destroy);
    assert_trace("init1 dispose1");
    assert_int_equal(tkw_count(world, NULL), 1);
    assert_count(0, .any = TKW_TYPES(Noted, Frozen));
}

static void change_no_entity(tkw_batch *batch)
{
    seen.status = tkw_add(batch->world, NO_ENTITY, Frozen);
}

TEST(a_handle_that_was_never_alive_is_refused_at_the_call)
{
    add_system(.name = "careless", .batch = change_no_entity);
    spawn_subject();
    (void)tkw_step(world, MS(1));
    assert_refused(seen.status, TKW_ERROR_HANDLE, "careless");
}

static void spawn_child(tkw_batch *batch)
{
    const tkw_entity child = tkw_spawn(batch->world);
    queued(tkw_set(batch->world, child, Number, {7}));
    queued(tkw_add(batch->world, child, Frozen));
    queued(tkw_set(batch->world, seen.entity, Target, {child}));
    seen.other = child;
}

TEST(a_provisional_handle_serves_in_queued_calls_and_their_values)
{
    run_on_subject(spawn_child);
    const tkw_entity child = value_of(seen.entity, Target).entity;
    assert_int_equal(value_of(child, Number).value, 7);
    assert_true(tkw_has(world, child, Frozen));
}

typedef struct {
    int32_t before;
    tkw_entity kin[3];
    Target nested[2];
    tkw_entity skipped;
} Family;
TKW_COMPONENT(Family,
              TKW_FIELDS(Family, before, kin, TKW_STRUCT(nested, Target), TKW_SKIP(skipped)));

static void spawn_family(tkw_batch *batch)
{
    const tkw_entity head = tkw_spawn(batch->world);
    const tkw_entity heir = tkw_spawn(batch->world);
    queued(tkw_set(batch->world, head, Family,
                   {1, {seen.entity, {0, 0}, heir}, {{head}, {heir}}, heir}));
    queued(tkw_add(batch->world, heir, Frozen));
    seen.other = heir;
}

TEST(provisional_handles_are_resolved_in_arrays_and_nested_structs)
{
    run_on_subject(spawn_family);
    const tkw_entity head = the_one_with(TKW_TYPE_OF(Family));
    const tkw_entity heir = the_one_with(TKW_TYPE_OF(Frozen));
    const Family family = value_of(head, Family);
    assert_same(family.kin[0], seen.entity);
    assert_same(family.kin[1], NO_ENTITY);
    assert_same(family.kin[2], heir);
    assert_same(family.nested[0].entity, head);
    assert_same(family.nested[1].entity, heir);
    assert_same(family.skipped, seen.other);
}

static void spawn_a_child_each(tkw_batch *batch)
{
    const Number *numbers = tkw_read(batch, Number);
    for (int i = 0; i < batch->count; i++) {
        const tkw_entity child = tkw_spawn(batch->world);
        queued(tkw_set(batch->world, child, Health, {numbers[i].value}));
        queued(tkw_set(batch->world, tkw_batch_entity(batch, i), Target, {child}));
    }
}

TEST(each_batch_has_provisional_handles_of_its_own)
{
    add_system(.reads = TKW_TYPES(Number), .batch = spawn_a_child_each);
    const tkw_entity *parents = spawn_numbered(CROWD, TKW_TYPES(Position));
    run_steps(2);
    assert_count(2 * CROWD, .all = TKW_TYPES(Health));
    for (int i = 0; i < CROWD; i++)
        assert_int_equal(value_of(value_of(parents[i], Target).entity, Health).points, i);
}

static void spawn_and_destroy(tkw_batch *batch)
{
    const tkw_entity brief = tkw_spawn(batch->world);
    queued(tkw_destroy(batch->world, brief));
    queued(tkw_add(batch->world, brief, Frozen));
    queued(tkw_set(batch->world, seen.entity, Target, {brief}));
}

TEST(a_provisional_entity_can_be_destroyed_before_it_is_announced)
{
    add_system(.inserted = note_inserted);
    run_on_subject(spawn_and_destroy);
    assert_trace("+A");
    assert_int_equal(tkw_count(world, NULL), 1);
    assert_false(tkw_alive(world, value_of(seen.entity, Target).entity));
}

TEST(a_provisional_handle_is_refused_after_its_stage)
{
    run_on_subject(spawn_child);
    assert_false(tkw_alive(world, seen.other));
    assert_refused(tkw_add(world, seen.other, Position), TKW_ERROR_HANDLE, "");
}

/* Spawns first, so that the stale handle has a new entity to be mistaken for. */
static void use_stale_handle(tkw_batch *batch)
{
    const tkw_entity stale = seen.other;
    seen.other = tkw_spawn(batch->world);
    if (!tkw_same(stale, NO_ENTITY)) seen.status = tkw_add(batch->world, stale, Position);
}

static void check_that_the_stale_handle_is_refused(void)
{
    (void)tkw_step(world, MS(1));
    assert_refused(seen.status, TKW_ERROR_HANDLE, "subject");
    assert_count(0, .all = TKW_TYPES(Position));
}

TEST(a_provisional_handle_is_refused_in_the_next_step)
{
    run_on_subject(use_stale_handle);
    check_that_the_stale_handle_is_refused();
}

TEST(a_provisional_handle_is_refused_in_another_batch)
{
    add_enemy_system(.batch = spawn_child);
    add_enemy_system(.name = "subject", .batch = use_stale_handle);
    spawn_subject();
    check_that_the_stale_handle_is_refused();
}

static void store_stale_handle(tkw_batch *batch)
{
    tkw_spawn(batch->world);
    (void)tkw_set(batch->world, seen.entity, Family, {.kin[0] = seen.other});
}

TEST(a_stale_provisional_handle_in_a_value_reaches_no_entity)
{
    add_enemy_system(.batch = spawn_child);
    add_enemy_system(.batch = store_stale_handle);
    spawn_subject();
    (void)tkw_step(world, MS(1));
    log_clear();
    const Family *family = tkw_get(world, seen.entity, Family);
    assert_true(!family || !tkw_alive(world, family->kin[0]));
}

static void spawn_a_litter(tkw_batch *batch)
{
    const tkw_entity mother = tkw_spawn(batch->world);
    Number numbers[] = {{1}, {2}, {3}};
    const Target targets[] = {{mother}, {mother}, {mother}};
    tkw_entity litter[3];
    queued(tkw_spawn_many(batch->world, &(tkw_spawn_desc){
                                            .count = 3,
                                            .types = TKW_TYPES(Number, Health, Target),
                                            .values = {numbers, NULL, targets},
                                            .entities = litter,
                                        }));
    memset(numbers, 0, sizeof numbers);
    queued(tkw_set(batch->world, mother, Family, {.kin = {litter[0], litter[1], litter[2]}}));
}

TEST(bulk_spawn_in_a_batch_gives_and_takes_provisional_handles)
{
    run_on_subject(spawn_a_litter);
    const tkw_entity mother = the_one_with(TKW_TYPE_OF(Family));
    for (int i = 0; i < 3; i++) {
        const tkw_entity pup = value_of(mother, Family).kin[i];
        assert_int_equal(value_of(pup, Number).value, i + 1);
        assert_int_equal(value_of(pup, Health).points, 100);
        assert_same(value_of(pup, Target).entity, mother);
    }
}

static void destroy_the_numbered(tkw_batch *batch)
{
    queued(tkw_destroy_all(batch->world, QUERY(.all = TKW_TYPES(Number))));
    seen.rows = (int)tkw_count(batch->world, QUERY(.all = TKW_TYPES(Number)));
    queued(tkw_set(batch->world, tkw_spawn(batch->world), Number, {-1}));
}

TEST(destroy_all_in_a_batch_is_queued_in_its_turn)
{
    spawn_numbered(CROWD, TKW_TYPES(Position));
    run_on_subject(destroy_the_numbered);
    assert_int_equal(seen.rows, CROWD);
    assert_int_equal(value_of(the_one_with(TKW_TYPE_OF(Number)), Number).value, -1);
}

static void change_at_once(tkw_ctx *ctx, tkw_entity entity)
{
    assert_ok(tkw_set(ctx->world, entity, Number, {value_of(entity, Health).points}));
    seen.rows = value_of(entity, Number).value;
}

TEST(a_callback_that_a_command_causes_changes_the_world_at_once)
{
    add_system(.query.all = TKW_TYPES(Health), .removed = change_at_once);
    run_on_subject(remove_health);
    assert_int_equal(seen.rows, 100);
}

static void add_faulty_type(tkw_batch *batch)
{
    static const tkw_type faulty = {.name = "Faulty", .size = 6, .align = 4};
    seen.status = tkw_add_type(batch->world, seen.entity, &faulty);
    add_frozen(batch);
}

TEST(a_faulty_command_is_refused_at_the_call_and_loses_none_of_the_others)
{
    add_system(.batch = add_faulty_type);
    spawn_subject();
    assert_ok(tkw_step(world, MS(1)));
    assert_refused(seen.status, TKW_ERROR_TYPE, "Faulty");
    assert_true(tkw_has(world, seen.entity, Frozen));
}

static void freeze_own_entity(tkw_batch *batch)
{
    queued(tkw_add(batch->world, tkw_batch_entity(batch, 0), Frozen));
}

static void step_the_other_world(tkw_batch *batch)
{
    tkw_world *other = batch->user;
    const tkw_entity e = tkw_spawn(other);
    queued(tkw_set(other, e, Health, {7}));
    seen.faults += tkw_get(other, e, Health) == NULL;
    queued(tkw_step(other, MS(1)));
    seen.faults += !tkw_has(other, e, Frozen);

    queued(tkw_add(batch->world, seen.entity, Position));
    seen.faults += tkw_has(batch->world, seen.entity, Position);
}

TEST(a_batch_may_change_and_step_a_second_world)
{
    tkw_world *other = tkw_world_new(NULL);
    tkw_system_add(other, &(tkw_system_desc){.batch = freeze_own_entity});
    add_system(.user = other, .serial = true, .batch = step_the_other_world);
    spawn_subject();
    run_steps(1);
    assert_int_equal(tkw_now(other), MS(1));
    tkw_world_free(other);
    assert_int_equal(seen.faults, 0);
    assert_count(1, .all = TKW_TYPES(Position), .none = TKW_TYPES(Frozen));
}

static const tkw_entity *crowd;

/* Runs of one kind of change, of every length, in which entities come twice and die. */
static void change_in_runs(tkw_world *changed)
{
    const tkw_type *const types[] = {TKW_TYPE_OF(Position), TKW_TYPE_OF(Health),
                                     TKW_TYPE_OF(Frozen),   TKW_TYPE_OF(Target),
                                     TKW_TYPE_OF(Anchor),   TKW_TYPE_OF(Grid)};
    static Grid value;
    for (uint32_t run = 0, draws = 0; run < 300; run++) {
        const uint32_t kind = scramble(run) % 20;
        const tkw_type *type = types[scramble(~run) % LENGTH(types)];
        for (uint32_t left = 1 + run % 9; left; left--) {
            const tkw_entity entity = crowd[scramble(++draws) % 200];
            value.cells[0] = value.cells[255] = (int32_t)draws;
            if (!tkw_alive(changed, entity)) continue;
            if (kind == 0)
                queued(tkw_destroy(changed, entity));
            else if (kind < 5)
                queued(tkw_remove_type(changed, entity, type));
            else if (kind < 10)
                queued(tkw_add_type(changed, entity, type));
            else
                queued(tkw_set_value(changed, entity, type, &value));
        }
    }
}

static void queue_runs(tkw_batch *batch)
{
    change_in_runs(batch->world);
}

static void make_runs(tkw_ctx *ctx)
{
    change_in_runs(ctx->world);
}

static tkw_snapshot *after_runs(tkw_system_desc desc)
{
    crowd = spawn_numbered(200, TKW_TYPES(Position, Health, Target, Anchor, Grid));
    spawn_subject();
    desc.query.all = TKW_TYPES(Enemy);
    const tkw_system system = add_described_system(&desc);
    run_steps(1);
    assert_int_equal(seen.faults, 0);
    assert_ok(tkw_system_remove(world, system));
    return tkw_snapshot_take(world, NULL);
}

TEST(runs_of_like_changes_end_as_if_each_had_been_made_at_once)
{
    tkw_snapshot *empty = tkw_snapshot_take(world, NULL);
    tkw_snapshot *queued_up = after_runs((tkw_system_desc){.batch = queue_runs});
    assert_ok(tkw_snapshot_restore(world, empty));
    tkw_snapshot *direct = after_runs((tkw_system_desc){.update = make_runs});
    assert_in_range(tkw_count(world, NULL), 50, 190);

    tkw_difference difference;
    assert_ok(tkw_snapshot_diff(queued_up, direct, &difference));
    assert_string_equal(difference.message, "");
    tkw_snapshot_free(empty);
    tkw_snapshot_free(queued_up);
    tkw_snapshot_free(direct);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
