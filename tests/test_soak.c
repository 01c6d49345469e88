/* Random play with rewinds, and things that come and go, for TICKWORK_SOAK_STEPS steps. Memory must
 * level off. */
#include "support/fixture.h"
#include "support/playground.h"

#include <stdio.h>
#include <stdlib.h>

enum { HISTORY = 4, POPULATION = 40, SHORT_RUN = 6000, QUARTERS = 4 };

static uint64_t steps_wanted(void)
{
    const char *text = getenv("TICKWORK_SOAK_STEPS"); /* NOLINT(concurrency-mt-unsafe) */
    return text ? strtoull(text, NULL, 10) : SHORT_RUN;
}

/* Goes back a few steps and plays them again, which must end where it began. */
static void replay(int steps)
{
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_rewind(world, steps));
    assert_ok(playground_play(world, steps));
    assert_int_equal(tkw_hash(world), hash);
}

TEST(memory_stays_flat_over_a_long_run_with_rewinds)
{
    const uint64_t quarter = steps_wanted() / QUARTERS;
    size_t peaks[QUARTERS] = {0};
    playground_define(world, POPULATION);
    assert_ok(tkw_history_keep(world, HISTORY));
    for (uint64_t step = 0; step < quarter * QUARTERS; step++) {
        assert_ok(playground_play(world, 1));
        const uint32_t luck = scramble((uint32_t)step);
        if (step > HISTORY && luck % 16 == 0) replay(1 + (int)(luck / 16 % HISTORY));
        if (world_heap.bytes > peaks[step / quarter]) peaks[step / quarter] = world_heap.bytes;
    }
    print_message("the most bytes in each quarter: %zu, %zu, %zu, %zu\n", peaks[0], peaks[1],
                  peaks[2], peaks[3]);

    /* Pools keep their high-water marks, which a rare crowd still raises a little. */
    assert_true(peaks[3] <= peaks[1] + peaks[1] / 8);
}

static size_t save_size(void)
{
    tkw_buffer save = {0};
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL));
    const size_t size = save.size;
    tkw_buffer_free(&save);
    return size;
}

/* `turn` adds something under a name that is new each time, and ends it. */
static void assert_level(void (*turn)(const char *name), bool steps)
{
    const uint64_t half = steps_wanted() / 2;
    size_t peaks[2] = {0}, saves[2] = {0}, calls[2] = {0};
    if (steps) run_steps(1);
    (void)save_size(); /* the world keeps a save's scratch memory, so both halves must follow one */
    for (int part = 0; part < 2; part++) {
        const size_t calls_before = world_heap.calls;
        for (uint64_t i = 0; i < half; i++) {
            char name[16];
            (void)snprintf(name, sizeof name, "%08x", (unsigned)((uint64_t)part * half + i));
            turn(name);
            if (steps) run_steps(1);
            if (world_heap.bytes > peaks[part]) peaks[part] = world_heap.bytes;
        }
        calls[part] = world_heap.calls - calls_before;
        saves[part] = save_size();
    }
    assert_in_range(peaks[1], 0, peaks[0] + 4096);
    assert_in_range(saves[1], 0, saves[0] + 64);
    assert_in_range(calls[1], 0, calls[0] + calls[0] / 8 + 16);
}

static void wait_with_label(const char *name)
{
    assert_true(tkw_act(world, NO_ENTITY, TKW_WAIT(1, .label = name)).index);
}

static void cancel_with_label(const char *name)
{
    wait_with_label(name);
    assert_ok(tkw_action_cancel(world, tkw_action_find(world, NO_ENTITY, name)));
}

TEST(labels_of_ended_actions_leave_nothing)
{
    assert_level(wait_with_label, true);
}

TEST(labels_leave_nothing_in_a_world_that_never_steps)
{
    assert_level(cancel_with_label, false);
}

/* Each inherits from the one before, and has a value, a child and a script of its own. */
static void replace_prefabs(const char *name)
{
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "child", .replace = true}));
    assert_ok(tkw_prefab_add(
        world, &(tkw_prefab_desc){.name = "parent", .replace = true, .children = {"child"}}));
    assert_ok(tkw_prefab_add(
        world, &(tkw_prefab_desc){.name = "a",
                                  .inherits = "b",
                                  .replace = true,
                                  .values = {TKW_WITH(Number, {1})},
                                  .actions = TKW_ACTIONS(TKW_WAIT(1, .label = name))}));
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "b",
                                                       .inherits = "a",
                                                       .replace = true,
                                                       .values = {TKW_WITH(Health, {2})}}));
    const char *names[4];
    tkw_value values[2];
    assert_int_equal(tkw_world_prefabs(world, names, LENGTH(names)), 4);
    assert_int_equal(tkw_prefab_peek(world, "b", values, LENGTH(values)), 2);
}

static void load_prefabs_and_fail(const char *name)
{
    (void)tkw_prefabs_mark(world);
    replace_prefabs(name);
    tkw_prefabs_keep(world);
    const size_t mark = tkw_prefabs_mark(world);
    replace_prefabs(name);
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = name, .inherits = "b"}));
    tkw_prefabs_revert(world, mark);
}

TEST(replaced_prefabs_leave_nothing)
{
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "b"}));
    assert_level(replace_prefabs, false);
    assert_level(load_prefabs_and_fail, false);
}

static void visit(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
}

static void run_a_system_once(const char *name)
{
    const tkw_system system =
        add_system(.name = name, .changed = TKW_TYPES(Number), .events = TKW_TYPES(Health),
                   .state = TKW_TYPE_OF(Lifetime), .after = {name + 1}, .each = visit,
                   .inserted = visit);
    run_steps(1);
    assert_ok(tkw_system_remove(world, system));
}

TEST(removed_systems_leave_nothing)
{
    spawn_with(Number);
    assert_level(run_a_system_once, true);
}

static void notice(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx, (void)entity, (void)value;
}

static void add_and_remove_the_rest(const char *name)
{
    const tkw_type *type = TKW_TYPE_OF(Health);
    assert_non_null(tkw_service_add(world, &(tkw_service_desc){.type = type, .name = name}));
    assert_ok(tkw_service_remove(world, type, name));
    assert_ok(tkw_observer_remove(
        world, tkw_observer_add(world, &(tkw_observer_desc){
                                           .type = type, .added = notice, .received = notice})));
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set_name(world, entity, name));
    assert_ok(tkw_destroy(world, entity));
}

TEST(removed_services_observers_and_names_leave_nothing)
{
    assert_level(add_and_remove_the_rest, true);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
