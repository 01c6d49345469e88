/* Prefabs go straight into their home, where loops must still tell them from older entities. */
#include "world/world.h"

#include "support/fixture.h"

static void add_prefab(void)
{
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "mover",
                                                       .values = {TKW_WITH(Number, {7}),
                                                                  {TKW_TYPE_OF(Grid), NULL},
                                                                  {TKW_TYPE_OF(Anchor), NULL}}}));
}

static void instantiate(size_t count, tkw_entity *entities)
{
    assert_ok(tkw_instantiate_many(
        world, &(tkw_instance_desc){.prefab = "mover", .count = count, .entities = entities}));
}

TEST(a_prefab_is_spawned_where_it_will_stay)
{
    static tkw_entity entities[1500];
    add_prefab();
    instantiate(1400, entities);
    run_steps(1);
    for (int i = 1400; i < 1500; i++)
        entities[i] = tkw_instantiate(world, "mover");
    uint32_t places[1500];
    for (int i = 0; i < 1500; i++) {
        assert_non_null(tw_page_of(world, entities[i].index)->home);
        places[i] = world->records.at[entities[i].index].place;
    }
    assert_ok(tkw_settle(world));
    for (int i = 0; i < 1500; i++) {
        assert_int_equal(world->records.at[entities[i].index].place, places[i]);
        assert_int_equal(value_of(entities[i], Number).value, 7);
    }
}

TEST(a_loop_yields_the_instances_made_before_it_began_and_no_later_one)
{
    add_prefab();
    int alive = 40;
    instantiate(40, NULL);
    for (int round = 0; round < 12; round++) {
        if (round % 3 == 0) run_steps(1);
        instantiate(5, NULL);
        tkw_spawn(world);
        alive += 5;
        const int expected = alive;
        int yielded = 0;
        for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Number))); tkw_next(&it);) {
            if (++yielded % 2) alive += tkw_alive(world, tkw_instantiate(world, "mover"));
            if (yielded % 7 == 0) alive -= !tkw_destroy(world, it.entity);
        }
        assert_int_equal(yielded, expected);
        assert_count(alive, .all = TKW_TYPES(Number, Grid, Anchor));
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
