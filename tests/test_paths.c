/* Paths through the hierarchy, roles, and the pairs that a prefab gives by path. */
#include <string.h>

#include "support/pairing.h"
#include "support/saving.h"
#include "support/walk.h"

#define assert_leads(from, path, to) assert_same(tkw_at_path(world, from, path), to)

/* T is "tank". Its children are the wheels A and C, B with no role, and D, a turret with a gun. */
static void make_tank(void)
{
    cast("TABCDG");
    assert_ok(tkw_set_name(world, the('T'), "tank"));
    const char *const roles[] = {"wheel", NULL, "wheel", "turret", "gun"};
    for (int i = 0; i < 5; i++) {
        assert_ok(tkw_attach(world, the("ABCDG"[i]), the("TTTTD"[i])));
        assert_ok(tkw_set_role(world, the("ABCDG"[i]), roles[i]));
    }
}

TEST(each_kind_of_step_leads_where_it_says)
{
    make_tank();
    assert_leads(NO_ENTITY, "tank/turret/gun", the('G'));
    assert_leads(the('T'), "", the('T'));
    assert_leads(the('T'), "wheel", the('A'));
    assert_leads(the('T'), "wheel[1]", the('C'));
    assert_leads(the('T'), "[1]", the('B'));
    assert_leads(the('G'), "../../wheel", the('A'));
    assert_leads(the('G'), "/tank/turret", the('D'));
    assert_ok(tkw_set_name(world, the('B'), "wheel"));
    assert_leads(the('T'), "wheel", the('B'));
}

TEST(a_path_that_is_malformed_or_leads_nowhere_gives_no_entity)
{
    make_tank();
    char long_step[600] = "";
    memset(long_step, 'w', sizeof long_step - 1);
    const char *const paths[] = {"gun",     "wheel[2]", "[4]",         "..",
                                 "wheel[",  "wheel[]",  "wheel[-1]",   "wheel[0]x",
                                 "/",       "/turret",  "turret//gun", "[99999999999999999999]",
                                 "wheel\\", long_step,  NULL};
    for (size_t i = 0; i < LENGTH(paths); i++)
        assert_leads(the('T'), paths[i], NO_ENTITY);
    assert_ok(tkw_destroy(world, the('D')));
    assert_leads(the('D'), "", NO_ENTITY);
    assert_leads(the('T'), "turret", NO_ENTITY);
}

TEST(the_path_of_any_entity_leads_back_to_it_unless_it_is_anothers_name)
{
    static const char *const words[] = {"a",    "b",   "..", ".", "a/b",
                                        "a[1]", "[0]", "\\", "/", "a\\"};
    for (uint32_t seed = 0; seed < 200; seed++) {
        reopen_world();
        const tkw_entity *all = spawn_numbered(12, (tkw_types){0});
        for (uint32_t i = 0; i < 12; i++) {
            const uint32_t dice = scramble(12 * seed + i);
            const char *word = words[(dice >> 8) % LENGTH(words)];
            if (i) assert_ok(tkw_attach(world, all[i], all[dice % i]));
            if (i && (dice >> 16) % 4)
                assert_ok(tkw_set_role(world, all[i], word));
            else if (!tkw_named(world, word).index && (!i || dice >> 31))
                assert_ok(tkw_set_name(world, all[i], word));
        }
        for (int i = 0; i < 12; i++) {
            char path[128];
            const size_t length = tkw_path_of(world, all[i], path, sizeof path);
            assert_int_equal(length, strlen(path));
            const tkw_entity namesake = tkw_named(world, path);
            assert_leads(NO_ENTITY, path, namesake.index ? namesake : all[i]);
        }
    }
}

TEST(a_path_is_cut_to_fit_and_is_empty_with_no_named_ancestor)
{
    make_tank();
    char path[8];
    assert_int_equal(tkw_path_of(world, the('G'), NULL, 0), strlen("tank/turret/gun"));
    assert_int_equal(tkw_path_of(world, the('G'), path, sizeof path), strlen("tank/turret/gun"));
    assert_string_equal(path, "tank/tu");
    assert_ok(tkw_detach(world, the('D')));
    assert_int_equal(tkw_path_of(world, the('G'), path, sizeof path), 0);
    assert_string_equal(path, "");
}

TEST(roles_are_replaced_rewound_saved_and_merged)
{
    make_tank();
    assert_ok(tkw_history_keep(world, 2));
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_set_role(world, the('A'), "spare"));
    assert_ok(tkw_set_role(world, the('C'), ""));
    assert_string_equal(tkw_role(world, the('A')), "spare");
    assert_null(tkw_role(world, the('C')));
    assert_int_not_equal(tkw_hash(world), hash);
    run_steps(1);
    assert_ok(tkw_rewind(world, 1));
    assert_leads(the('T'), "wheel[1]", the('C'));

    save();
    reopen_world();
    assert_ok(load());
    assert_int_equal(tkw_hash(world), hash);
    reopen_world();
    assert_ok(load(.merge = true));
    const tkw_entity tank = tkw_named(world, "tank");
    assert_true(tkw_at_path(world, tank, "turret/gun").index);

    save(.entities = &tank, .count = 1);
    reopen_world();
    assert_ok(load());
    assert_true(tkw_at_path(world, NO_ENTITY, "tank/wheel[1]").index);
}

#define add_prefab(...) assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){__VA_ARGS__}))
#define PAIRS(...) ((const tkw_pair_desc[]){__VA_ARGS__, {0}})

static void add_convoy(void)
{
    add_prefab(.name = "truck");
    add_prefab(.name = "escort");
    add_prefab("convoy", .children = {"truck", "escort"},
               .pairs =
                   PAIRS({TKW_TYPE_OF(Likes), &(Likes){10}, .source = "escort", .target = "truck"},
                         {TKW_TYPE_OF(Allied), .target = "/player"}));
}

TEST(each_instance_gets_pairs_of_its_own_and_those_that_it_inherits)
{
    add_convoy();
    add_prefab(
        "rich", .inherits = "convoy",
        .pairs = PAIRS({TKW_TYPE_OF(Likes), &(Likes){20}, .source = "escort", .target = "truck"}));
    add_prefab("army", .children = {"convoy", "rich"});
    const tkw_entity player = tkw_spawn(world);
    assert_ok(tkw_set_name(world, player, "player"));
    tkw_entity armies[3];
    assert_ok(tkw_instantiate_many(
        world,
        &(tkw_instance_desc){.prefab = "army", .count = LENGTH(armies), .entities = armies}));
    assert_int_equal(tkw_pair_count(world, player, Allied, NO_ENTITY), 6);
    assert_int_equal(tkw_pair_count(world, NO_ENTITY, Likes, NO_ENTITY), 6);
    for (size_t i = 0; i < 2 * LENGTH(armies); i++) {
        const tkw_entity convoy = tkw_at_path(world, armies[i / 2], i % 2 ? "rich" : "convoy");
        assert_int_equal(amount_between(world, tkw_at_path(world, convoy, "escort"),
                                        TKW_TYPE_OF(Likes), tkw_at_path(world, convoy, "truck")),
                         i % 2 ? 20 : 10);
    }
}

TEST(a_childs_prefab_can_join_it_to_its_parent)
{
    add_prefab("crew", .pairs = PAIRS({TKW_TYPE_OF(Docked), .target = ".."}));
    add_prefab("ship", .children = {"crew", "crew"});
    const tkw_entity ship = tkw_instantiate(world, "ship");
    assert_int_equal(tkw_pair_count(world, NO_ENTITY, Docked, ship), 2);
}

TEST(an_instance_whose_pair_leads_nowhere_is_not_made)
{
    add_convoy();
    assert_int_equal(tkw_instantiate(world, "convoy").index, 0);
    assert_logged_once(TKW_ERROR_NAME, "convoy", "Allied", "/player");
    assert_int_equal(tkw_count(world, NULL), 0);
    assert_int_equal(tkw_pair_count(world, NO_ENTITY, Likes, NO_ENTITY), 0);
}

TEST(a_prefabs_pair_needs_a_relation_and_no_value_for_a_tag)
{
    tkw_prefab_desc desc = {"wrong", .pairs = PAIRS({.relation = TKW_TYPE_OF(Health)})};
    assert_refused(tkw_prefab_add(world, &desc), TKW_ERROR_TYPE, "not a relation");
    desc.pairs = PAIRS({TKW_TYPE_OF(Allied), .value = &(Likes){1}});
    assert_refused(tkw_prefab_add(world, &desc), TKW_ERROR_ARGUMENT, "no values");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
