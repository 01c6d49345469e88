/* Pairs, roles and paths in scenes and dumps. */
#include "scene/scenes.h"

typedef struct {
    int32_t amount, since;
} Likes;
TKW_RELATION(Likes, TKW_FIELDS(Likes, amount, since), TKW_DEFAULTS(Likes, {1, 2}));
TKW_RELATION_TAG(Allied, .symmetric = true);
TKW_RELATION_TAG(Married, .symmetric = true, .exclusive = true);
TKW_RELATION_TAG(Within, .acyclic = true);
TKW_RELATION_TAG(Aboard, .exclusive = true, .destroys_source = true);

#define TANK                                                               \
    "'prefabs': {'wheel': {}, 'gun': {}, 'turret': {'children': ['gun']}," \
    "'tank': {'children': ['wheel', 'turret', 'wheel']}}, "
#define TANKS(list) SCENE(TANK "'entities': [" list "]")

static void open_with_relations(void)
{
    fresh_world();
    const tkw_types types = TKW_TYPES(Likes, Allied, Married, Within, Aboard);
    for (int i = 0; types.items[i]; i++)
        assert_ok(tkw_register_type(world, types.items[i]));
}

static void begin(const char *scene)
{
    open_with_relations();
    load_more(scene);
}

static void load_own_dump(void)
{
    char *first = dumped(true);
    open_with_relations();
    if (try_load(.text = first)) fail_msg("%s", failure.message);
    char *second = dumped(true);
    assert_string_equal(first, second);
    free(first);
    free(second);
}

static tkw_entity at(const char *path)
{
    const tkw_entity entity = tkw_at_path(world, (tkw_entity){0, 0}, path);
    if (!entity.index) fail_msg("nothing is at %s", path);
    return entity;
}

static int amount(const char *source, const char *target)
{
    const Likes *likes = tkw_peek_pair(world, at(source), Likes, at(target));
    return likes ? likes->amount : -1;
}

TEST(each_form_gives_its_pairs)
{
    begin(SCENE(
        "'entities': [{'name': 'ada', 'pairs': {'Likes': {'ben': {'amount': 7}, 'cy': {}},"
        "'Allied': ['ben', 3], 'Married': 'cy'}}, {'name': 'ben', 'pairs': "
        "[{'relation': 'Likes', 'target': 'ada'}, {'source': 'cy', 'relation': 'Likes'}]},"
        "{'name': 'cy', 'id': 3, 'pairs': {'Married': 'ada'}}],"
        "'pairs': [{'source': 3, 'relation': 'Likes', 'target': 3, 'value': {'amount': 4}}]"));
    for (int round = 0; round < 2; round++, load_own_dump()) {
        assert_int_equal(amount("ada", "ben"), 7);
        assert_int_equal(tkw_peek_pair(world, at("ada"), Likes, at("ben"))->since, 2);
        assert_int_equal(amount("ada", "cy"), 1);
        assert_int_equal(amount("ben", "ada"), 1);
        assert_int_equal(amount("cy", "ben"), 1);
        assert_int_equal(amount("cy", "cy"), 4);
        assert_int_equal(amount("ben", "cy"), -1);
        assert_true(tkw_has_pair(world, at("cy"), Allied, at("ada")));
        assert_true(tkw_has_pair(world, at("cy"), Married, at("ada")));
    }
}

TEST(a_prefab_has_pairs_among_its_children_and_an_entity_can_change_them)
{
    begin(SCENE("'prefabs': {'truck': {}, 'escort': {'pairs': {'Allied': '../truck'}},"
                "'convoy': {'children': ['truck', 'escort'], 'pairs': [{'source': 'escort', "
                "'relation': 'Likes', 'target': 'truck', 'value': {'amount': 10}},"
                "{'source': 'truck', 'relation': 'Within'}]},"
                "'royal': {'inherits': 'convoy', 'pairs': {'Likes': {'/king': {'amount': 5}, "
                "'./truck': null}, 'Allied': 1}}},"
                "'entities': [{'name': 'a', 'prefab': 'royal'}, {'name': 'king'}, {'id': 1},"
                "{'name': 'b', 'prefab': 'convoy', 'pairs': [{'source': './escort', "
                "'relation': 'Likes', 'target': './truck', 'value': {'amount': 3}}]}]"));
    assert_int_equal(amount("a/escort", "a/truck"), 10);
    assert_int_equal(amount("b/escort", "b/truck"), 3);
    load_own_dump();
    load_more(ENTITIES("{'name': 'c', 'prefab': 'royal'}"));
    assert_int_equal(amount("c/escort", "c/truck"), 10);
    assert_int_equal(amount("c", "king"), 5);
    assert_int_equal(amount("c", "c/truck"), 1);
    assert_true(tkw_has_pair(world, at("c/truck"), Within, at("c")));
    assert_true(tkw_has_pair(world, at("c/truck"), Allied, at("c/escort")));
    assert_int_equal(tkw_pair_count(world, at("c"), Allied, (tkw_entity){0}), 1);
}

TEST(a_path_serves_wherever_an_entity_is_named)
{
    begin(TANKS("{'name': 'it', 'owner': 't/wheel[2]', 'team': 't/[2]/..', 'components': "
                "{'Hunter': {'seen': 't/turret/gun', 'prey': 't/turret/flag'}}},"
                "{'role': 'flag', 'parent': 't/turret'}, {'name': 't', 'prefab': 'tank'},"
                "{'name': 'spare', 'role': 'wheel', 'parent': 't', 'owner': '../turret'},"
                "{'name': 'a/b'}, {'name': 'c', 'owner': 'a/b'}"));
    for (int round = 0; round < 2; round++, load_own_dump()) {
        assert_true(tkw_same(at("t/wheel"), named("spare")));
        assert_true(tkw_same(tkw_owner(world, at("it")), at("t/[3]")));
        assert_true(tkw_same(tkw_team(world, at("it")), at("t")));
        assert_true(tkw_same(its(Hunter).seen, at("t/turret/gun")));
        assert_true(tkw_same(its(Hunter).prey, at("t/turret/[1]")));
        assert_true(tkw_same(tkw_owner(world, at("spare")), at("t/turret")));
        assert_true(tkw_same(tkw_owner(world, at("c")), named("a/b")));
    }
    load_more(SCENE("'prefabs': {'p': {'components': {'Hunter': {'seen': 't/turret/new'}}}},"
                    "'entities': [{'role': 'new', 'parent': 't/turret/gun/..'}, {'name': 'u', "
                    "'prefab': 'tank'}, {'name': 'v', 'prefab': 'p', 'owner': 'u/wheel[1]'}]"));
    assert_true(tkw_same(value_of(at("v"), Hunter).seen, at("t/turret/[2]")));
    assert_true(tkw_same(tkw_owner(world, at("v")), at("u/[2]")));
    assert_ok(tkw_set_json(world, at("it"), TKW_TYPE_OF(Hunter), "seen", "\"u/turret\"", NULL));
    assert_true(tkw_same(its(Hunter).seen, at("u/turret")));
}

TEST(a_child_that_is_written_in_place_has_a_role)
{
    begin(SCENE("'prefabs': {'wheel': {}, 'car': {'children': ['wheel', {'role': 'roof'}, "
                "{'prefab': 'wheel', 'tags': ['Boss']}], 'pairs': {'Likes': 'wheel[1]'}}}"));
    load_own_dump();
    load_more(ENTITIES("{'name': 'c', 'prefab': 'car'}, {'name': 'it', 'owner': 'c/roof'}"));
    assert_true(tkw_has(world, at("c/wheel[1]"), Boss));
    assert_int_equal(amount("c", "c/[2]"), 1);
    assert_true(tkw_same(tkw_owner(world, at("it")), at("c/[1]")));
}

TEST(a_bad_path_is_refused_before_anything_changes)
{
    open_with_relations();
#define FROM_TANK(path) TANKS("{'name': 't', 'prefab': 'tank'}, {'owner': '" path "'}")
    assert_bad(FROM_TANK("t/turet"), NAME, "no child 'turet'; did you mean 'turret'?");
    assert_bad(FROM_TANK("T/turret"), NAME, "did you mean 't'?");
    assert_bad(FROM_TANK("t/wheel[2]"), NAME, "the last is 'wheel[1]'");
    assert_bad(FROM_TANK("t/wheel["), DATA, "not well formed");
    assert_bad(FROM_TANK("t/.."), NAME, "above the root");
    assert_bad(TANKS("{'name': 't', 'prefab': 'tank', 'owner': './turret'}"), DATA, "use a pair");
    assert_bad(TANKS("{'name': 't', 'prefab': 'tank', 'parent': 'u/turret'},"
                     "{'name': 'u', 'prefab': 'tank', 'parent': 't'}"),
               DATA, "cycle");
    assert_bad(TANKS("{'name': 't', 'prefab': 'tank', 'owner': 'u/turret'},"
                     "{'name': 'u', 'prefab': 'tank', 'owner': 't/turret'}"),
               DATA, "needs this entity first");
    assert_bad(SCENE("'prefabs': {'gun': {}, 'p': {'children': ['gun'], 'pairs': "
                     "{'Likes': 'gnu'}}}"),
               NAME, "did you mean 'gun'?");
    assert_bad(SCENE("'prefabs': {'p': {'pairs': {'Likes': 'it'}}}, 'entities': [{'name': 'it'}]"),
               NAME, "write '/it'");
    assert_bad(SCENE("'prefabs': {'p': {'pairs': {'Likes': '/kin'}}}, 'entities': "
                     "[{'name': 'king', 'prefab': 'p'}]"),
               NAME, "did you mean 'king'?");
    assert_bad(SCENE("'prefabs': {'a': {'pairs': {'Likes': '../b'}}, 'b': {}, 'p': "
                     "{'children': ['a', 'b']}}, 'entities': [{'prefab': 'p'}]"),
               NAME, "not there yet");
}

TEST(a_bad_pair_is_refused_before_anything_changes)
{
    begin(ENTITIES("{'name': 'x', 'pairs': {'Within': 'y', 'Married': 'y'}}, {'name': 'y'}"));
#define ADA(pairs) ENTITIES("{'name': 'ada', 'pairs': " pairs "}, {'name': 'ben'}")
    assert_bad(ADA("{'Like': 'ben'}"), NAME, "did you mean 'Likes'?");
    assert_bad(ADA("{'Likes': {'bem': {}}}"), NAME, "a.json:1:66: entities[0].pairs.Likes: no");
    assert_bad(ADA("{'Likes': {'ben': {'amont': 1}}}"), NAME, "did you mean 'amount'?");
    assert_bad(ADA("{'Boss': 'ben'}"), DATA, "not a relation");
    assert_bad(ADA("[{'relation': 'Likes'}]"), DATA, "'target' is missing");
    assert_bad(ADA("{'Aboard': ['ben', 'x']}"), DATA, "second pair");
    assert_bad(ADA("{'Married': 'y'}"), DATA, "a pair that the world has");
    assert_bad(ADA("{'Within': 'ada'}"), DATA, "cycle");
    assert_bad(
        ADA("[{'relation': 'Within', 'target': 'x'}, {'relation': 'Within', 'source': 'y'}]"), DATA,
        "cycle");
    assert_bad(ADA("[{'source': 'x', 'relation': 'Likes', 'target': 'y'}]"), DATA, "neither end");
    assert_bad(ONE("'Likes': {}"), DATA, "give it a target in 'pairs'");
}

TEST(a_load_that_fails_late_does_not_destroy_the_worlds_sources)
{
    begin(ENTITIES("{'name': 'pilot'}"));
    const tkw_pair_desc pairs[] = {{TKW_TYPE_OF(Aboard), .source = "/pilot"}, {0}};
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "ship", .pairs = pairs}));
    assert_ok(
        tkw_prefab_add(world, &(tkw_prefab_desc){.name = "mute", .values = {TKW_JUST(Voice)}}));
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "broken", .children = {"mute"}}));
    assert_status(try_load(.text = quoted(ENTITIES("{'prefab': 'ship'}, {'prefab': 'broken'}"))),
                  TKW_ERROR_MISSING);
    assert_false(tkw_has(world, named("pilot"), Aboard));
}

enum { CROWD = 12 };

static void list_all_ends(char *text, size_t size, const tkw_type *relation)
{
    size_t length = 0;
    for (int i = 0; i < 2 * CROWD; i++) {
        const tkw_entity entity = named((const char[]){(char)('a' + i / 2), 0});
        tkw_iter it = i % 2 ? tkw_sources_type(world, relation, entity)
                            : tkw_targets_type(world, entity, relation);
        while (tkw_next(&it) && length + 3 < size)
            text[length++] = *tkw_name(world, it.entity);
        text[length++] = ' ';
    }
    text[length] = 0;
}

TEST(a_dump_keeps_the_order_of_pairs_at_both_ends)
{
    uint32_t seed = 1;
    for (int round = 0; round < 40; round++) {
        open_with_relations();
        const tkw_type *relation = round % 2 ? TKW_TYPE_OF(Likes) : TKW_TYPE_OF(Allied);
        tkw_entity all[CROWD];
        for (int i = 0; i < CROWD; i++)
            assert_ok(
                tkw_set_name(world, all[i] = tkw_spawn(world), (const char[]){(char)('a' + i), 0}));
        for (int i = 0; i < 5 * round; i++) {
            seed = seed * 1664525U + 1013904223U;
            assert_ok((seed >> 30 ? tkw_add_pair_type : tkw_remove_pair_type)(
                world, all[(seed >> 8) % CROWD], relation, all[(seed >> 18) % CROWD]));
        }
        char before[1024], after[1024];
        list_all_ends(before, sizeof before, relation);
        load_own_dump();
        list_all_ends(after, sizeof after, relation);
        assert_string_equal(before, after);
    }
}

TEST(too_many_pairs_are_refused_without_making_them)
{
    open_with_relations();
#define TEN(x) x "," x "," x "," x "," x "," x "," x "," x "," x "," x
#define LEVEL(name, child) "'" name "': {'children': [" TEN("'" child "'") "]},"
    assert_bad(SCENE("'prefabs': {" LEVEL("e", "d") LEVEL("d", "c") LEVEL("c", "b") LEVEL("b", "a")
                         LEVEL("a", "z") "'z': {'pairs': {'Allied': [" TEN("'.'") "," TEN(
                             "'.'") "]}}},"
                                    "'entities': [" TEN("{'prefab': 'e'}") "]"),
               LIMIT, "more than 10000000 pairs");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
