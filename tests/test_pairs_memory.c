/* Running out of memory, at every allocation of a scenario that uses pairs. */
#include "support/pairing.h"
#include "support/retry.h"
#include "support/saving.h"

static uint64_t population(tkw_world *counted)
{
    return tkw_count(counted, NULL);
}

static tkw_entity few[4];

static void join_few(void)
{
    for (size_t i = 0; i < LENGTH(few); i++)
        insist((few[i] = tkw_spawn(world)).index != 0);
    const tkw_type *const kinds[] = {TKW_TYPE_OF(Married), TKW_TYPE_OF(Needs), TKW_TYPE_OF(PartOf),
                                     TKW_TYPE_OF(Owes)};
    for (int i = 0; i < (int)LENGTH(kinds); i++) {
        insist_ok(tkw_register_type(world, kinds[i]));
        for (const char *ends = "10213210"; *ends; ends += 2)
            insist_ok(put_amount(world, few[ends[0] - '0'], kinds[i], few[ends[1] - '0'], i));
    }
    insist_ok(tkw_add_pair(world, few[2], Needs, few[0]));
}

static void copy_few(void)
{
    const tkw_pair_desc pairs[] = {
        {TKW_TYPE_OF(Owes), .source = "part"}, {TKW_TYPE_OF(PartOf), .entity = few[0]}, {0}};
    const tkw_prefab_desc prefabs[] = {{.name = "part"},
                                       {"whole", .children = {"part"}, .pairs = pairs}};
    for (size_t i = 0; i < LENGTH(prefabs); i++)
        insist_ok(tkw_prefab_add(world, &prefabs[i]));
    insist_by(population, tkw_instantiate(world, "whole").index != 0);
    insist_by(population, tkw_clone(world, few[2]).index != 0);
}

static void go_back(void)
{
    static tkw_buffer file;
    const uint64_t hash = tkw_hash(world);
    tkw_snapshot *snapshot;
    insist((snapshot = tkw_snapshot_take(world, NULL)) != NULL);
    insist_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &file}, NULL));
    assert_ok(tkw_destroy(world, few[1]));
    insist_ok(tkw_snapshot_restore(world, snapshot));
    tkw_snapshot_free(snapshot);
    assert_int_equal(tkw_hash(world), hash);
    tkw_load_desc desc = {.bytes = file.bytes, .size = file.size};
    insist_ok(tkw_load_with(world, &desc, NULL));
    assert_int_equal(tkw_hash(world), hash);
    desc.merge = true;
    insist_by(population, tkw_load_with(world, &desc, NULL) == TKW_OK);
    tkw_buffer_free(&file);
}

static bool run_scenario(size_t first, size_t count)
{
    reopen_world();
    refuse_allocations(first, count);
    join_few();
    copy_few();
    go_back();
    const bool refused = world_heap.refusals > 0;
    assert_int_equal(tkw_pair_count(world, NO_ENTITY, Owes, NO_ENTITY), 10);
    heap_refuse_all(&world_heap);
    assert_ok(tkw_destroy(world, few[0]));
    assert_int_equal(population(world), 7);
    return refused;
}

TEST(any_one_allocation_may_fail_and_no_pair_is_left_half_made)
{
    assert_true(refuse_from_each_allocation(run_scenario, 1) > 50);
}

TEST(memory_may_run_out_at_any_allocation_and_no_pair_is_left_half_made)
{
    assert_true(refuse_from_each_allocation(run_scenario, SIZE_MAX / 2) > 50);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
