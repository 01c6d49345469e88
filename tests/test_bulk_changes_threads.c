/* One change to many of a batch's entities, and prefabs in batches. */
#include "support/fixture.h"

enum { CROWD = 5000 };

typedef enum operation { ADD, REMOVE, SET, DESTROY, OPERATIONS } operation;

static struct {
    operation operation;
    const tkw_type *type;
    uint32_t one_in; /* zero: no mask */
    bool bulk;
} plan;

static void count_init(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)value;
    seen.sum = seen.sum % 1000003 * 31 + entity.index;
}

typedef Number Hooked;
TKW_COMPONENT(Hooked, TKW_FIELDS(Hooked, value), .init = count_init, .dispose = count_init);

static tkw_status change_all(tkw_batch *batch, const bool *which, const void *value)
{
    switch (plan.operation) {
    case ADD: return tkw_batch_add_type(batch, plan.type, which);
    case REMOVE: return tkw_batch_remove_type(batch, plan.type, which);
    case SET: return tkw_batch_set_value(batch, plan.type, which, value);
    default: return tkw_batch_destroy(batch, which);
    }
}

static void change_one(tkw_entity entity, const void *value)
{
    switch (plan.operation) {
    case ADD: tkw_add_type(world, entity, plan.type); break;
    case REMOVE: tkw_remove_type(world, entity, plan.type); break;
    case SET: tkw_set_value(world, entity, plan.type, value); break;
    default: tkw_destroy(world, entity); break;
    }
}

static void change(tkw_batch *batch)
{
    static const Grid value = {{7, 8, 9}}; /* large enough for any of the types */
    const Number *number = tkw_read(batch, Number);
    bool which[TKW_MAX_BATCH] = {0};
    for (int i = 0; i < batch->count; i++)
        which[i] = !plan.one_in || scramble((uint32_t)number[i].value) % plan.one_in == 0;
    if (plan.bulk) change_all(batch, plan.one_in ? which : NULL, &value);
    for (int i = 0; !plan.bulk && i < batch->count; i++)
        if (which[i]) change_one(tkw_batch_entity(batch, i), &value);
}

/* The hash some steps later, so that what settling was told counts too, with the hooks' order. */
static uint64_t outcome(bool bulk, bool in_loop, int threads)
{
    const tkw_query query = {.all = TKW_TYPES(Number), .none = TKW_TYPES(Enemy)};
    open_world((tkw_world_desc){.threads = threads});
    plan.bulk = bulk;
    const tkw_entity *entities = spawn_numbered(CROWD, TKW_TYPES(Position));
    assert_ok(tkw_settle(world));
    for (int i = 0; i < CROWD; i++) {
        if (i % 3 == 0 && i > 1000) assert_ok(tkw_add_type(world, entities[i], plan.type));
        if (i % 7 == 0 && i > 3000) assert_ok(tkw_add(world, entities[i], Enemy));
    }
    const tkw_system system =
        add_system(.query = query, .reads = TKW_TYPES(Number), .passive = true, .batch = change);
    if (!in_loop) assert_ok(tkw_system_run(world, system, 0, NULL));
    for (tkw_batch_iter it = tkw_batches(world, &query); in_loop && tkw_next_batch(&it);)
        change(&it.batch);
    run_steps(40);
    return tkw_hash(world) + (uint64_t)seen.sum;
}

TEST(a_bulk_change_is_the_same_as_a_call_for_each_entity)
{
    const tkw_type *const types[] = {TKW_TYPE_OF(Frozen), TKW_TYPE_OF(Health), TKW_TYPE_OF(Anchor),
                                     TKW_TYPE_OF(Hooked)};
    for (uint32_t round = 0; round < OPERATIONS * LENGTH(types) * 2; round++) {
        plan.operation = (operation)(round % OPERATIONS);
        plan.type = types[round / OPERATIONS % LENGTH(types)];
        plan.one_in = round < OPERATIONS * LENGTH(types) ? 0 : 3;
        const uint64_t expected = outcome(false, false, 1);
        assert_int_equal(outcome(true, false, 3), expected);
        assert_int_equal(outcome(true, true, 1), expected);
    }
}

static void mark_and_unmark(tkw_batch *batch)
{
    const Number *number = tkw_read(batch, Number);
    bool odd[TKW_MAX_BATCH];
    for (int i = 0; i < batch->count; i++)
        odd[i] = number[i].value % 2;
    tkw_batch_set(batch, Health, NULL, {5});
    tkw_batch_add(batch, Frozen, NULL);
    tkw_batch_remove(batch, Frozen, odd);
    seen.flag |= tkw_has(batch->world, tkw_batch_entity(batch, 0), Frozen);
    tkw_set(batch->world, tkw_batch_entity(batch, 0), Health, {6});
}

TEST(they_are_queued_in_the_order_of_calls_and_register_their_types)
{
    const tkw_entity *entities = spawn_numbered(100, TKW_TYPES(Position));
    add_system(.reads = TKW_TYPES(Number), .batch = mark_and_unmark);
    run_steps(1);
    assert_false(seen.flag);
    for (int i = 0; i < 100; i++) {
        assert_int_equal(tkw_has(world, entities[i], Frozen), i % 2 == 0);
        assert_int_equal(value_of(entities[i], Health).points, i ? 5 : 6);
    }
}

static void destroy_then_replace(tkw_batch *batch)
{
    tkw_batch_destroy(batch, NULL);
    for (int i = 0; i < batch->count; i++)
        tkw_spawn(batch->world);
    tkw_batch_add(batch, Frozen, NULL);
}

TEST(an_entity_that_has_died_is_passed_over_and_so_is_its_heir)
{
    assert_ok(tkw_register(world, Frozen));
    spawn_numbered(100, TKW_TYPES(Position));
    add_system(.reads = TKW_TYPES(Number), .batch = destroy_then_replace);
    run_steps(1);
    assert_int_equal(tkw_count(world, NULL), 100);
    assert_count(0, .any = TKW_TYPES(Frozen, Number));
}

static void set_nothing(tkw_batch *batch)
{
    seen.status = tkw_batch_set_value(batch, TKW_TYPE_OF(Health), NULL, NULL);
}

static void align_all(tkw_batch *batch)
{
    tkw_batch_add(batch, Aligned, NULL);
}

static void count_batch(tkw_batch *batch)
{
    (void)batch;
    seen.calls++;
}

static void ignore(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
}

TEST(a_system_that_only_listens_does_not_change_where_batches_begin)
{
    int batches[2];
    for (int listens = 0; listens < 2; listens++) {
        reopen_world();
        spawn_numbered(CROWD, TKW_TYPES(Position));
        add_system(.reads = TKW_TYPES(Number), .batch = align_all, .ends_stage = true);
        add_system(.reads = TKW_TYPES(Aligned), .batch = count_batch);
        if (listens) add_system(.query.all = TKW_TYPES(Aligned), .inserted = ignore);
        run_steps(1);
        batches[listens] = seen.calls;
    }
    assert_int_equal(batches[0], batches[1]);
}

TEST(a_set_with_no_value_is_refused)
{
    spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = set_nothing);
    run_steps(1);
    assert_refused(seen.status, TKW_ERROR_ARGUMENT, "tkw_batch_set(Health)", "tkw_batch_add");
}

static void fire(tkw_batch *batch)
{
    const Number *number = tkw_read(batch, Number);
    for (int i = 0; i < batch->count; i++) {
        char name[] = "shot";
        tkw_entity pair[2];
        const tkw_entity lead = tkw_instantiate(batch->world, name);
        tkw_instantiate_many(batch->world,
                             &(tkw_instance_desc){.prefab = name,
                                                  .count = 2,
                                                  .values = {TKW_WITH(Target, {lead})},
                                                  .entities = pair});
        name[0] = 0;
        tkw_set(batch->world, lead, Health, {number[i].value});
        tkw_add(batch->world, pair[1], Frozen);
    }
}

static uint64_t fire_on(int threads)
{
    open_world((tkw_world_desc){.threads = threads});
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "trail"}));
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "shot",
                                                       .values = {TKW_WITH(Velocity, {1, 2})},
                                                       .children = {"trail"}}));
    spawn_numbered(CROWD, TKW_TYPES(Position));
    add_system(.reads = TKW_TYPES(Number), .batch = fire);
    run_steps(1);
    return tkw_hash(world);
}

TEST(a_batch_instantiates_prefabs_and_can_use_their_handles)
{
    assert_int_equal(fire_on(1), fire_on(4));
    assert_count(3 * CROWD, .all = TKW_TYPES(Velocity));
    assert_count(CROWD, .all = TKW_TYPES(Target, Frozen));
    for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Target))); tkw_next(&it);) {
        assert_int_equal(tkw_child_count(world, it.entity), 1);
        seen.sum += value_of(value_of(it.entity, Target).entity, Health).points;
    }
    assert_int_equal(seen.sum, CROWD * (CROWD - 1));
}

static void instantiate_nothing(tkw_batch *batch)
{
    seen.entity = tkw_instantiate(batch->world, "ghost");
}

TEST(an_unknown_prefab_is_refused_in_the_batch)
{
    spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = instantiate_nothing);
    run_steps(1);
    assert_same(seen.entity, NO_ENTITY);
    assert_logged_once(TKW_ERROR_NAME, "ghost");
}

static bool queue_short_of_memory(size_t first, size_t count)
{
    reopen_world();
    assert_ok(tkw_register(world, Health));
    spawn_numbered(CROWD, TKW_TYPES(Position));
    add_system(.reads = TKW_TYPES(Number), .batch = mark_and_unmark);
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    const tkw_status status = tkw_step(world, MS(1));
    heap_refuse_none(&world_heap);
    if (status) assert_logged(TKW_ERROR_MEMORY, "");
    if (!status) assert_count(CROWD / 2, .all = TKW_TYPES(Frozen, Health));
    run_steps(1);
    assert_count(CROWD / 2, .all = TKW_TYPES(Frozen, Health));
    return world_heap.refusals > 0;
}

TEST(a_step_says_so_if_a_bulk_change_found_no_memory)
{
    assert_true(refuse_from_each_allocation(queue_short_of_memory, 1) > 5);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
