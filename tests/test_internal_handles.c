/* Generations at the end of their range, which would take minutes to reach through the API. */
#include "world/world.h"

#include "support/saving.h"

TEST(a_slot_retires_when_its_generation_runs_out)
{
    const tkw_entity first = tkw_spawn(world);
    assert_ok(tkw_destroy(world, first));
    world->records.at[first.index].generation = UINT32_MAX - 2;

    tkw_entity old[8] = {first};
    for (int i = 1; i < 8; i++) {
        old[i] = spawn_with(Number);
        assert_int_equal(old[i].index == first.index, i <= 3);
        for (int earlier = 0; earlier < i; earlier++) {
            assert_false(tkw_alive(world, old[earlier]));
            assert_null(tkw_get(world, old[earlier], Number));
        }
        assert_ok(tkw_destroy(world, old[i]));
    }
    assert_int_equal(old[3].generation, UINT32_MAX);
    assert_false(tkw_alive(world, (tkw_entity){first.index, 0}));
    assert_refused(tkw_add(world, old[3], Number), TKW_ERROR_HANDLE, "dead");
}

TEST(a_bulk_spawn_skips_a_retired_slot)
{
    tkw_entity last = tkw_spawn(world);
    last.generation = world->records.at[last.index].generation = UINT32_MAX;
    assert_ok(tkw_destroy(world, last));

    tkw_entity spawned[4];
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = 4, .entities = spawned}));
    for (int i = 0; i < 4; i++)
        assert_int_not_equal(spawned[i].index, last.index);
    assert_false(tkw_alive(world, last));
}

TEST(a_slot_stays_retired_in_a_save)
{
    tkw_entity last = tkw_spawn(world);
    last.generation = world->records.at[last.index].generation = UINT32_MAX;
    assert_ok(tkw_destroy(world, last));
    const uint64_t hash = tkw_hash(world);
    save();
    reopen_world();
    assert_ok(load());
    assert_int_equal(tkw_hash(world), hash);
    assert_int_not_equal(tkw_spawn(world).index, last.index);
    assert_false(tkw_alive(world, last));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
