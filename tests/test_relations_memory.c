/* Running out of memory, at every allocation of a scenario that uses relations and prefabs. */
#include <stdio.h>

#include "support/retry.h"

enum { COUNT = 16, SQUADS = 3 };

typedef struct {
    tkw_entity aim, bond;
    tkw_node node;
} Unit;

typedef struct {
    tkw_string text;
} Title;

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

TKW_COMPONENT(Unit,
              TKW_FIELDS(Unit, TKW_LINK(aim, CLEAR), TKW_LINK(bond, DESTROY), TKW_NODE(node)));
TKW_COMPONENT(Title, TKW_FIELDS(Title, TKW_STRING(text)), .init = count_init,
              .dispose = count_dispose);

static tkw_entity units[COUNT];

static uint64_t population(tkw_world *counted)
{
    return tkw_count(counted, NULL);
}

static size_t length_of(tkw_iter iter)
{
    size_t length = 0;
    while (tkw_next(&iter))
        length++;
    return length;
}

static void add_unit(int i)
{
    char name[16];
    snprintf(name, sizeof name, "unit%d", i);
    insist((units[i] = tkw_spawn(world)).index != 0);
    const tkw_entity unit = units[i];
    const tkw_type *group;
    insist_ok(tkw_set_name(world, unit, "unnamed"));
    insist_ok(tkw_set_name(world, unit, name));
    insist((group = tkw_group(world, i % 2 ? "odd" : "even")) != NULL);
    insist_ok(tkw_add_type(world, unit, group));
    insist_ok(tkw_set(world, unit, Number, {1}));
    if (i == 0) return;
    insist_ok(i % 2 ? tkw_attach(world, unit, units[i / 2])
                    : tkw_attach_before(world, unit, units[i - 1]));
    insist_ok(tkw_set_owner(world, unit, units[i - 1]));
    insist_ok(tkw_set_owner(world, unit, units[0]));
    insist_ok(tkw_set_team(world, unit, units[i % 2]));
    insist_ok(tkw_set(world, unit, Unit, {.aim = units[i - 1]}));
    insist_ok(tkw_set(world, unit, Unit, {.aim = units[0], .bond = units[i - 1]}));
    insist_ok(tkw_list_push_back(world, (tkw_list){TKW_KEY(Unit, node), units[i % 2]}, unit));
}

static void count_visit(const tkw_branch *branches, size_t count, void *user)
{
    (void)branches;
    *(int *)user += (int)count;
}

static void relate(void)
{
    for (int i = 0; i < COUNT; i++)
        add_unit(i);
    insist_ok(tkw_propagate(world, Number, count_visit, &seen.calls));
    assert_int_equal(seen.calls, COUNT - 1);
    assert_same(tkw_named(world, "unit7"), units[7]);
    assert_int_equal(length_of(tkw_descendants(world, units[0])), COUNT - 1);
    assert_int_equal(length_of(tkw_owned_by(world, units[0])), COUNT - 1);
    assert_int_equal(length_of(tkw_referrers(world, (tkw_key){0}, units[0])), COUNT);
    assert_int_equal(tkw_list_count(world, (tkw_list){TKW_KEY(Unit, node), units[1]}), COUNT / 2);
}

static void instantiate(void)
{
    const tkw_prefab_desc prefabs[] = {
        {.name = "soldier",
         .values = {TKW_WITH(Title, {.text.text = "private"}), TKW_WITH(Unit, {.bond = units[0]})}},
        {.name = "sergeant",
         .inherits = "soldier",
         .values = {TKW_WITH(Anchor, {1})},
         .children = {"soldier", "soldier"}},
        {.name = "flag", .values = {TKW_WITH(Position, {1, 2}), TKW_WITH(Anchor, {1})}},
        {.name = "squad", .children = {"sergeant", "soldier"}},
    };
    const tkw_instance_desc squads = {
        .prefab = "squad",
        .count = SQUADS,
        .values = {TKW_WITH(Title, {.text.text = "squad"}), TKW_WITH(Unit, {.bond = units[0]})}};
    for (size_t i = 0; i < LENGTH(prefabs); i++)
        insist_ok(tkw_prefab_add(world, &prefabs[i]));
    insist(tkw_instantiate(world, "flag").index != 0);

    /* Once a hook has run, a failure destroys what was made, and the hash shows the used handles.
     */
    insist_by(population, tkw_instantiate(world, "soldier").index != 0);
    insist_by(population, tkw_instantiate_many(world, &squads) == TKW_OK);
    assert_int_equal(population(world), COUNT + 2 + 5 * SQUADS);
}

/* Refuses `count` allocations from the `first`, and says whether the scenario got that far. */
static bool run_scenario(size_t first, size_t count)
{
    reopen_world();
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    relate();
    instantiate();
    const bool refused = world_heap.refusals > 0;

    heap_refuse_all(&world_heap);
    assert_ok(tkw_destroy(world, units[0]));
    assert_int_equal(population(world), 1);
    assert_int_equal(seen.inits, seen.disposes);
    return refused;
}

TEST(any_one_allocation_may_fail_and_nothing_is_left_half_done)
{
    assert_true(refuse_from_each_allocation(run_scenario, 1) > 50);
}

TEST(memory_may_run_out_at_any_allocation_and_nothing_is_left_half_done)
{
    assert_true(refuse_from_each_allocation(run_scenario, SIZE_MAX / 2) > 50);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
