/* Values that own outside memory, through `copy` and `drop`. */
#include "support/owning.h"
#include "support/trace.h"

typedef Boxed Traced, Preset, Pinned, Refusing, Lopsided, Resetting;

static int32_t seven = 7, eight = 8;

static tkw_status note_copy(void *to, const void *from, const tkw_allocator *allocator)
{
    note("copy%d", *((const Boxed *)from)->cell);
    return copy_box(to, from, allocator);
}

static void note_drop(void *value, const tkw_allocator *allocator)
{
    note("drop%d", *((Boxed *)value)->cell);
    drop_box(value, allocator);
}

static void note_init(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity;
    note("init%d", *((Boxed *)value)->cell);
}

static void note_dispose(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity;
    note("dispose%d", *((Boxed *)value)->cell);
}

static tkw_status refuse_eight(void *to, const void *from, const tkw_allocator *allocator)
{
    return *((const Boxed *)from)->cell == 8 ? TKW_ERROR_MEMORY : copy_box(to, from, allocator);
}

static void destroy_holder(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)value;
    assert_ok(tkw_destroy(ctx->world, entity));
}

#define OWNING(T) TKW_FIELDS(T, TKW_SKIP(cell)), .copy = copy_box, .drop = drop_box

TKW_COMPONENT(Traced, TKW_FIELDS(Traced, TKW_SKIP(cell)), .copy = note_copy, .drop = note_drop,
              .init = note_init, .dispose = note_dispose);
TKW_COMPONENT(Preset, OWNING(Preset), TKW_DEFAULTS(Preset, {&seven}));
TKW_COMPONENT(Pinned, OWNING(Pinned), .stable = true);
TKW_COMPONENT(Resetting, OWNING(Resetting), .dispose = destroy_holder);
TKW_COMPONENT(Refusing, TKW_FIELDS(Refusing, TKW_SKIP(cell)), .copy = refuse_eight,
              .drop = drop_box);
TKW_COMPONENT(Lopsided, TKW_FIELDS(Lopsided, TKW_SKIP(cell)), .copy = copy_box);

static int live_boxes(void)
{
    return box_copies - box_drops;
}

static tkw_entity spawn_boxed(int32_t number)
{
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set(world, entity, Boxed, {&number}));
    return entity;
}

TEST(the_world_keeps_its_own_copy_and_the_caller_keeps_the_original)
{
    int32_t mine = 1;
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Boxed, {&mine}));
    mine = 2;
    assert_int_equal(*value_of(e, Boxed).cell, 1);
}

TEST(copy_comes_before_init_and_drop_after_dispose)
{
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Traced, {&seven}));
    assert_trace("copy7 init7");
    assert_ok(tkw_remove(world, e, Traced));
    assert_trace("dispose7 drop7");
}

TEST(a_set_over_a_value_copies_the_new_before_it_drops_the_old)
{
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Traced, {&seven}));
    trace_take();
    assert_ok(tkw_set(world, e, Traced, {&eight}));
    assert_trace("copy8 dispose7 drop7 init8");
}

TEST(a_value_can_be_set_from_itself)
{
    const tkw_entity e = spawn_boxed(5);
    assert_ok(tkw_set_value(world, e, TKW_TYPE_OF(Boxed), tkw_get(world, e, Boxed)));
    assert_int_equal(*value_of(e, Boxed).cell, 5);
}

TEST(destroying_an_entity_and_freeing_the_world_drop_their_values)
{
    const int before = live_boxes();
    const tkw_entity e = spawn_boxed(1);
    spawn_boxed(2);
    assert_ok(tkw_destroy(world, e));
    assert_int_equal(live_boxes(), before + 1);
    close_world();
    assert_int_equal(live_boxes(), before);
}

TEST(each_add_gets_its_own_copy_of_the_defaults)
{
    const tkw_entity a = spawn_with(Preset), b = spawn_with(Preset);
    *value_of(a, Preset).cell = 1;
    assert_int_equal(*value_of(b, Preset).cell, 7);
    assert_int_equal(seven, 7);
}

TEST(adding_what_is_there_copies_nothing)
{
    const tkw_entity e = spawn_with(Preset);
    const int before = box_copies;
    assert_ok(tkw_add(world, e, Preset));
    assert_int_equal(box_copies, before);
}

TEST(a_stable_value_is_copied_and_dropped_too)
{
    const int before = live_boxes();
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Pinned, {&seven}));
    assert_ok(tkw_set(world, e, Pinned, {&eight}));
    assert_int_equal(live_boxes(), before + 1);
    assert_ok(tkw_destroy(world, e));
    assert_int_equal(live_boxes(), before);
}

TEST(settling_moves_a_value_without_copying_or_dropping_it)
{
    const tkw_entity *entities = spawn_numbered(3000, TKW_TYPES(Preset));
    for (int i = 0; i < 3000; i += 2)
        assert_ok(tkw_destroy(world, entities[i]));
    const int32_t *cell = value_of(entities[2999], Preset).cell;
    const int copies = box_copies, drops = box_drops;
    assert_ok(tkw_settle(world));
    assert_int_equal(box_copies, copies);
    assert_int_equal(box_drops, drops);
    assert_ptr_equal(value_of(entities[2999], Preset).cell, cell);
}

TEST(a_bulk_spawn_copies_each_value_and_each_default)
{
    tkw_entity made[2];
    const Boxed values[2] = {{&seven}, {&eight}};
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = 2,
                                                      .types = TKW_TYPES(Boxed, Preset),
                                                      .values = {values},
                                                      .entities = made}));
    assert_int_equal(*value_of(made[1], Boxed).cell, 8);
    assert_ptr_not_equal(value_of(made[1], Boxed).cell, &eight);
    assert_ptr_not_equal(value_of(made[0], Preset).cell, value_of(made[1], Preset).cell);
}

TEST(a_copy_that_fails_leaves_the_old_value)
{
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Refusing, {&seven}));
    const uint64_t hash = tkw_hash(world);
    assert_refused(tkw_set(world, e, Refusing, {&eight}), TKW_ERROR_MEMORY, "Refusing");
    assert_int_equal(*value_of(e, Refusing).cell, 7);
    assert_int_equal(tkw_hash(world), hash);
}

TEST(a_copy_that_fails_in_a_bulk_spawn_leaves_no_entity)
{
    const Refusing values[3] = {{&seven}, {&seven}, {&eight}};
    const tkw_spawn_desc desc = {.count = 3, .types = TKW_TYPES(Refusing), .values = {values}};
    assert_refused(tkw_spawn_many(world, &desc), TKW_ERROR_MEMORY, "");
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(copy_without_drop_is_refused)
{
    assert_refused(tkw_register(world, Lopsided), TKW_ERROR_TYPE, "Lopsided", "drop");
    assert_null(tkw_type_find(world, "Lopsided"));
}

TEST(a_set_whose_dispose_destroys_the_entity_drops_both_values)
{
    const int before = live_boxes();
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Resetting, {&seven}));
    (void)tkw_set(world, e, Resetting, {&eight});
    assert_false(tkw_alive(world, e));
    assert_int_equal(live_boxes(), before);
}

TEST(a_clone_has_its_own_copy)
{
    const tkw_entity original = spawn_boxed(3);
    const tkw_entity clone = tkw_clone(world, original);
    assert_ok(tkw_destroy(world, original));
    assert_int_equal(*value_of(clone, Boxed).cell, 3);
}

TEST(a_move_leaves_one_value)
{
    const int before = live_boxes();
    const tkw_entity from = spawn_boxed(3), to = spawn_boxed(4);
    assert_ok(tkw_move(world, from, to, Boxed));
    assert_int_equal(*value_of(to, Boxed).cell, 3);
    assert_int_equal(live_boxes(), before + 1);
}

static void queue_box(tkw_batch *batch)
{
    int32_t local = 9;
    if (seen.flag) (void)tkw_destroy(batch->world, seen.entity);
    seen.status = tkw_set(batch->world, seen.entity, Boxed, {&local});
    local = 0;
}

TEST(a_queued_value_is_copied_when_it_is_queued)
{
    const int before = live_boxes();
    seen.entity = spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = queue_box);
    run_steps(1);
    assert_int_equal(*value_of(seen.entity, Boxed).cell, 9);
    assert_int_equal(live_boxes(), before + 1);
}

TEST(a_queued_value_whose_entity_has_died_is_dropped_exactly_once)
{
    seen.entity = spawn_with(Number);
    seen.flag = true;
    add_system(.reads = TKW_TYPES(Number), .batch = queue_box);
    box_copies = box_drops = 0;
    run_steps(2);
    assert_ok(seen.status);
    assert_int_equal(box_copies, 1);
    assert_int_equal(box_drops, 1);
}

TEST(a_systems_state_is_copied_from_its_defaults_and_dropped_with_it)
{
    assert_ok(tkw_register(world, Preset));
    const int before = live_boxes();
    const tkw_system system = add_system(.state = TKW_TYPE_OF(Preset), .update = note_update);
    assert_ptr_not_equal(tkw_find(world, Preset, NULL)->cell, &seven);
    assert_ok(tkw_system_remove(world, system));
    run_steps(1);
    assert_int_equal(live_boxes(), before);
}

TEST(a_service_is_copied_and_dropped)
{
    const int before = live_boxes();
    const tkw_service_desc desc = {.type = TKW_TYPE_OF(Boxed), .value = &(Boxed){&seven}};
    const Boxed *service = tkw_service_add(world, &desc);
    assert_ptr_not_equal(service->cell, &seven);
    assert_ok(tkw_service_remove(world, TKW_TYPE_OF(Boxed), NULL));
    run_steps(1);
    assert_int_equal(live_boxes(), before);
}

static void spawn_purses_late(tkw_batch *batch)
{
    Purse purses[40];
    for (size_t i = 0; i < LENGTH(purses); i++)
        purses[i] = (Purse){.title.text = "gold"};
    const tkw_entity entity = tkw_batch_entity(batch, 0);
    seen.faults += tkw_set(batch->world, entity, Purse, {.title.text = "kept"}) != TKW_OK;
    world_heap.refuse_from = world_heap.refuse_to = world_heap.calls + (size_t)seen.sum;
    seen.status = tkw_spawn_many(
        batch->world,
        &(tkw_spawn_desc){.count = LENGTH(purses), .types = TKW_TYPES(Purse), .values = {purses}});
    heap_refuse_none(&world_heap);
    seen.faults += tkw_add(batch->world, entity, Enemy) != TKW_OK;
}

static bool spawn_in_a_batch_with_little_memory(size_t first, size_t count)
{
    (void)count;
    reopen_world();
    seen.sum = (int64_t)first;
    const tkw_entity entity = spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = spawn_purses_late, .serial = true);
    if (tkw_step(world, MS(1)) || seen.status) assert_logged(TKW_ERROR_MEMORY, "memory");
    assert_int_equal(tkw_count(world, NULL), seen.status ? 1 : 41);
    assert_true(!seen.faults && tkw_has(world, entity, Enemy));
    assert_string_equal(value_of(entity, Purse).title.text, "kept");
    return world_heap.refusals > 0;
}

TEST(a_batchs_bulk_spawn_that_runs_out_of_memory_is_undone_and_its_other_commands_stand)
{
    assert_in_range(refuse_from_each_allocation(spawn_in_a_batch_with_little_memory, 1), 40, 500);
}

static void fill_undeclared_purse(tkw_batch *batch)
{
    Purse *purses = tkw_write(batch, Purse);
    seen.status = tkw_push(batch->world, &purses[0].coins, int32_t, 5);
    seen.flag = tkw_write(batch, Purse) == purses;
}

TEST(what_a_batch_adds_to_a_value_that_it_may_only_read_is_freed_and_changes_nothing)
{
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set(world, entity, Purse, {.coins = {(int32_t[]){1}, 1, 0}}));
    add_system(.reads = TKW_TYPES(Purse), .batch = fill_undeclared_purse);
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_ACCESS);
    assert_logged(TKW_ERROR_ACCESS, "Purse", ".writes");
    assert_true(seen.flag && !seen.status && value_of(entity, Purse).coins.count == 1);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
