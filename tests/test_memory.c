/* Running out of memory, at every allocation of a scenario that uses every feature. */
#include <string.h>

#include "support/fixture.h"

enum { BULK = 1100, SINGLES = 40, MAX_SLOTS = 1 << 12 };

/* What the systems have been told of each entity that has a Lifetime. */
static struct {
    uint32_t generation;
    bool announced;
    int firings;
} told[MAX_SLOTS];

static tkw_entity singles[SINGLES];

static void count_init(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    seen.inits++;
}

static void count_dispose(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    seen.disposes++;
}

typedef Grid Hooked;
TKW_COMPONENT(Hooked, TKW_FIELDS(Hooked, cells), .init = count_init, .dispose = count_dispose);

typedef struct {
    Target targets[2];
} Nested;
TKW_COMPONENT(Nested, TKW_FIELDS(Nested, TKW_STRUCT(targets, Target)));

static void record_insertion(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx;
    assert_in_range(entity.index, 0, MAX_SLOTS - 1);
    assert_false(told[entity.index].announced);
    told[entity.index].generation = entity.generation;
    told[entity.index].announced = true;
    told[entity.index].firings = 0;
}

static void record_removal(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx;
    assert_true(told[entity.index].announced);
    told[entity.index].announced = false;
}

static tkw_time short_delay(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx;
    return MS(1 + entity.index % 3);
}

static tkw_time fire_twice(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx;
    assert_true(told[entity.index].announced);
    return ++told[entity.index].firings < 2 ? MS(1) : TKW_NEVER;
}

static void queue_changes(tkw_batch *batch)
{
    Position *positions = tkw_write(batch, Position);
    for (int i = 0; i < batch->count; i++) {
        const tkw_entity e = tkw_batch_entity(batch, i);
        positions[i].x++;
        if (e.index % 50 != 1) continue;
        const tkw_entity child = tkw_spawn(batch->world);
        if (tkw_same(child, NO_ENTITY)) continue;
        (void)tkw_add(batch->world, child, Lifetime);
        (void)tkw_set(batch->world, e, Nested, {{{child}, {e}}});
        (void)tkw_add(batch->world, e, Frozen);
    }
    *(int *)batch->scratch = batch->count;
}

static void add_up(tkw_ctx *ctx, const void *scratch)
{
    ((Number *)ctx->state)->value += *(const int *)scratch;
}

static void change_at_once(tkw_ctx *ctx, tkw_entity entity)
{
    (void)tkw_add(ctx->world, entity, Anchor);
}

static tkw_status status_of(bool succeeded)
{
    return succeeded ? TKW_OK : TKW_ERROR_MEMORY;
}

#define try_system(...) status_of(tkw_system_add(world, &(tkw_system_desc){__VA_ARGS__}).id != 0)

/* The acts of the scenario. Each makes one call, and one that repeats is told which turn it is. */

static tkw_status register_nested(int turn)
{
    (void)turn;
    return tkw_register(world, Nested);
}

static tkw_status add_part(int turn)
{
    (void)turn;
    return status_of(tkw_part_add(world, &(tkw_part_desc){.name = "part", .size = 100}) != NULL);
}

static tkw_status add_early_system(int turn)
{
    if (turn == 0)
        return try_system(.name = "each", .query.all = TKW_TYPES(Frozen), .each = change_at_once);
    return try_system(.name = "batch", .writes = TKW_TYPES(Position),
                      .query.none = TKW_TYPES(Frozen), .optional = TKW_TYPES(Health),
                      .state = TKW_TYPE_OF(Number), .batch = queue_changes,
                      .scratch_size = sizeof(int), .reduce = add_up);
}

static tkw_status add_delayed_system(int turn)
{
    (void)turn;
    const tkw_status status =
        try_system(.name = "delayed", .query.all = TKW_TYPES(Lifetime), .delay = short_delay,
                   .expired = fire_twice, .inserted = record_insertion, .removed = record_removal);
    seen.flag = status == TKW_OK;
    return status;
}

static tkw_status spawn_single(int turn)
{
    singles[turn] = tkw_spawn(world);
    return status_of(!tkw_same(singles[turn], NO_ENTITY));
}

static tkw_status furnish_single(int turn)
{
    const tkw_entity e = singles[turn % SINGLES];
    if (!tkw_alive(world, e)) return TKW_OK;
    switch (turn / SINGLES) {
    case 0: return tkw_add(world, e, Lifetime);
    case 1: return tkw_set(world, e, Hooked, {{turn}});
    case 2: return turn % 2 ? tkw_add(world, e, Anchor) : tkw_add(world, e, Enemy);
    default: return tkw_set(world, e, Hooked, {{-turn}});
    }
}

static tkw_status spawn_bulk(int turn)
{
    const tkw_spawn_desc descs[] = {
        {.count = BULK, .types = TKW_TYPES(Position, Health)},
        {.count = 100, .types = TKW_TYPES(Lifetime, Anchor, Hooked, Position)},
        {.count = 50, .types = TKW_TYPES(Lifetime, Enemy)},
    };
    return tkw_spawn_many(world, &descs[turn]);
}

static tkw_status keep_enemies_together(int turn)
{
    (void)turn;
    return tkw_keep_together(world, TKW_TYPES(Lifetime, Enemy));
}

static tkw_status start_profiling(int turn)
{
    (void)turn;
    return tkw_set_profiling(world, true);
}

/* A step also answers for what was refused since the one before. */
static size_t refusals_at_last_step;

static tkw_status step(int turn)
{
    (void)turn;
    const tkw_status status = tkw_step(world, MS(1));
    if (status) assert_int_not_equal(world_heap.refusals, refusals_at_last_step);
    refusals_at_last_step = world_heap.refusals;
    return status;
}

static tkw_status settle(int turn)
{
    (void)turn;
    return tkw_settle(world);
}

static tkw_status add_thawed_system(int turn)
{
    (void)turn;
    return try_system(.query = {.all = TKW_TYPES(Lifetime), .none = TKW_TYPES(Enemy)},
                      .inserted = change_at_once);
}

/* Removing Enemy makes an entity join a query, which must not need memory either. */
static tkw_status take_from_single(int turn)
{
    const tkw_entity e = singles[turn];
    if (!tkw_alive(world, e)) return TKW_OK;
    switch (turn % 4) {
    case 0: return tkw_remove(world, e, Enemy);
    case 1: return tkw_remove(world, e, Anchor);
    case 2: return tkw_remove(world, e, Lifetime);
    default: return tkw_destroy(world, e);
    }
}

static tkw_status destroy_the_healthy(int turn)
{
    (void)turn;
    return tkw_destroy_all(world, QUERY(.all = TKW_TYPES(Health), .none = TKW_TYPES(Frozen)));
}

typedef enum { ALL_OR_NOTHING, MAY_DO_PART, NEVER_FAILS } promise;

static const struct act {
    tkw_status (*call)(int turn);
    int turns;
    promise promise;
} scenario[] = {
    {register_nested, 1, ALL_OR_NOTHING},
    {add_part, 1, ALL_OR_NOTHING},
    {add_early_system, 2, ALL_OR_NOTHING},
    {spawn_single, SINGLES, ALL_OR_NOTHING},
    {furnish_single, SINGLES, ALL_OR_NOTHING},
    {add_delayed_system, 1, ALL_OR_NOTHING},
    {furnish_single, 4 * SINGLES, ALL_OR_NOTHING},
    {add_thawed_system, 1, ALL_OR_NOTHING},
    {spawn_bulk, 3, ALL_OR_NOTHING},
    {start_profiling, 1, ALL_OR_NOTHING},
    {step, 2, MAY_DO_PART},
    {keep_enemies_together, 1, ALL_OR_NOTHING},
    {take_from_single, SINGLES, NEVER_FAILS},
    {step, 1, MAY_DO_PART},
    {settle, 1, MAY_DO_PART},
    {destroy_the_healthy, 1, NEVER_FAILS},
    {step, 2, MAY_DO_PART},
    {settle, 1, MAY_DO_PART},
};

enum { MAX_CALLS = 512 };

/* The hash before each call of a run in which nothing is refused. Until its first refusal, any
 * other run is the same. */
static uint64_t hashes[MAX_CALLS];

static uint64_t hash_without_allocating(void)
{
    const size_t calls = world_heap.calls;
    const uint64_t hash = tkw_hash(world);
    assert_int_equal(world_heap.calls, calls);
    return hash;
}

static void perform(const struct act *act, int turn, uint64_t *hash_before)
{
    const size_t refusals = world_heap.refusals;
    if (world_heap.refuse_from == 0) *hash_before = hash_without_allocating();

    const tkw_status status = act->call(turn);
    if (status == TKW_OK) {
        /* A callback's own calls fail one by one, without failing the step. */
        if (act->promise == MAY_DO_PART && log_count() > 0) assert_logged(TKW_ERROR_MEMORY, "");
        assert_true(log_claim_none());
        return;
    }
    assert_status(status, TKW_ERROR_MEMORY);
    if (act->call != step) assert_int_not_equal(world_heap.refusals, refusals);
    assert_int_not_equal(act->promise, NEVER_FAILS);
    if (act->promise == MAY_DO_PART) {
        assert_logged(TKW_ERROR_MEMORY, "");
        return;
    }
    assert_logged_once(TKW_ERROR_MEMORY, "");
    if (refusals == 0) assert_int_equal(hash_without_allocating(), *hash_before);
}

static void check_that_nothing_was_lost(void)
{
    heap_refuse_none(&world_heap);
    if (!seen.flag) assert_ok(add_delayed_system(0));
    if (step(0)) assert_logged_once(TKW_ERROR_MEMORY, "another order");
    run_steps(7);
    assert_ok(tkw_settle(world));

    size_t announced = 0;
    for (size_t i = 0; i < MAX_SLOTS; i++)
        announced += told[i].announced;
    assert_count(announced, .all = TKW_TYPES(Lifetime));
    for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Lifetime))); tkw_next(&it);) {
        assert_int_equal(told[it.entity.index].generation, it.entity.generation);
        assert_int_equal(told[it.entity.index].firings, 2);
    }
    assert_count(seen.inits - seen.disposes, .all = TKW_TYPES(Hooked));

    heap_refuse_all(&world_heap);
    close_world();
    assert_int_equal(seen.inits, seen.disposes);
}

/* Refuses `count` allocations from the scenario's `first`, and says whether it had that many. */
static bool run_scenario(size_t first, size_t count)
{
    reopen_world();
    memset(told, 0, sizeof told);
    refusals_at_last_step = 0;
    if (count > 0) {
        world_heap.refuse_from = world_heap.calls + first;
        world_heap.refuse_to = world_heap.refuse_from + count - 1;
    }
    size_t calls = 0;
    for (size_t i = 0; i < LENGTH(scenario); i++)
        for (int turn = 0; turn < scenario[i].turns && calls < MAX_CALLS; turn++)
            perform(&scenario[i], turn, &hashes[calls++]);
    assert_in_range(calls, 1, MAX_CALLS - 1);

    const bool refused = world_heap.refusals > 0;
    check_that_nothing_was_lost();
    return refused;
}

TEST(any_one_allocation_may_fail)
{
    run_scenario(0, 0);
    assert_true(refuse_from_each_allocation(run_scenario, 1) > 20);
}

TEST(memory_may_run_out_at_any_allocation_and_come_back_later)
{
    run_scenario(0, 0);
    assert_true(refuse_from_each_allocation(run_scenario, SIZE_MAX / 2) > 20);
}

TEST(making_a_world_may_fail_at_any_allocation)
{
    for (size_t refused = 1;; refused++) {
        test_heap heap = {.refuse_from = refused, .refuse_to = refused};
        tkw_world *made = tkw_world_new(&(tkw_world_desc){
            .threads = 3, .allocator = heap_allocator(&heap), .log = log_capture});
        if (!made) assert_logged_once(TKW_ERROR_MEMORY, "");
        tkw_world_free(made);
        assert_null(heap.fault);
        assert_int_equal(heap.blocks, 0);
        if (heap.refusals == 0) break;
    }
}

static void count_entity(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    seen.calls++;
}

TEST(entities_that_join_by_a_remove_without_memory_are_all_announced_by_a_step_that_says_so)
{
    enum { COUNT = 5000 };
    add_system(.query.none = TKW_TYPES(Frozen), .inserted = count_entity);
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = COUNT, .types = TKW_TYPES(Frozen)}));
    run_steps(1);
    tkw_trim(world);
    heap_refuse_all(&world_heap);
    for (tkw_iter it = tkw_iterate(world, NULL); tkw_next(&it);)
        assert_ok(tkw_remove(world, it.entity, Frozen));
    heap_refuse_none(&world_heap);
    assert_refused(tkw_step(world, MS(1)), TKW_ERROR_MEMORY, "another order");
    assert_int_equal(seen.calls, COUNT);
    run_steps(1);
}

static void thaw_without_memory(tkw_ctx *ctx)
{
    heap_refuse_all(&world_heap);
    for (tkw_iter it = tkw_iterate(ctx->world, NULL); tkw_next(&it);)
        seen.faults += tkw_remove(ctx->world, it.entity, Frozen) != TKW_OK;
    heap_refuse_none(&world_heap);
}

TEST(a_step_says_so_if_want_of_memory_may_have_changed_the_order_of_announcements)
{
    enum { COUNT = 100 };
    add_system(.query.none = TKW_TYPES(Frozen), .inserted = count_entity);
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = COUNT, .types = TKW_TYPES(Frozen)}));
    run_steps(1);
    tkw_trim(world);
    add_system(.update = thaw_without_memory);
    assert_refused(tkw_step(world, MS(1)), TKW_ERROR_MEMORY, "another order");
    assert_int_equal(seen.faults, 0);
    assert_int_equal(seen.calls, COUNT);
}

static void note_order(tkw_ctx *ctx, tkw_entity entity, const void *event)
{
    (void)ctx, (void)entity;
    seen.sum = 10 * seen.sum + (event ? 1 : 2);
}

/* The first event needs memory for its value, and the second needs none. */
static bool deliver_two_delayed_events(size_t first, size_t count)
{
    reopen_world();
    tkw_observer_add(world, &(tkw_observer_desc){TKW_TYPE_OF(Number), .received = note_order});
    tkw_observer_add(world, &(tkw_observer_desc){TKW_TYPE_OF(Frozen), .received = note_order});
    assert_ok(tkw_post_after(world, 1, NO_ENTITY, Number, {1}));
    assert_ok(tkw_post_value_after(world, 2, NO_ENTITY, TKW_TYPE_OF(Frozen), NULL));
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    if (tkw_step(world, MS(1)))
        assert_logged(TKW_ERROR_MEMORY, "");
    else
        assert_int_equal(seen.sum, 12);
    return world_heap.refusals > 0;
}

TEST(a_step_says_so_if_want_of_memory_has_put_a_delayed_event_off)
{
    assert_true(refuse_from_each_allocation(deliver_two_delayed_events, 1) > 1);
}

static void freeze_all(tkw_batch *batch)
{
    for (int i = 0; i < batch->count; i++)
        seen.faults += tkw_add(batch->world, tkw_batch_entity(batch, i), Frozen) != TKW_OK;
}

TEST(a_step_that_drops_commands_says_so_and_still_ends)
{
    add_system(.name = "freezer", .query.none = TKW_TYPES(Frozen), .batch = freeze_all);
    spawn_numbered(3000, TKW_TYPES(Position));
    assert_ok(tkw_settle(world));
    heap_refuse_all(&world_heap);
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_MEMORY);
    assert_logged(TKW_ERROR_MEMORY, "");
    assert_int_equal(tkw_now(world), MS(1));

    heap_refuse_none(&world_heap);
    run_steps(1);
    assert_count(3000, .all = TKW_TYPES(Frozen));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
