/* Pairs: making them, finding them from either end, and what becomes of them. */
#include "support/saving.h"
#include "support/walk.h"

typedef struct {
    int32_t amount;
} Likes;

TKW_RELATION(Likes, TKW_FIELDS(Likes, amount));
TKW_RELATION_TAG(Allied, .symmetric = true);
TKW_RELATION_TAG(Docked, .exclusive = true);
TKW_RELATION_TAG(Needs, .acyclic = true);
TKW_RELATION_TAG(PartOf, .destroys_source = true);

#define like(a, b, n) assert_ok(tkw_set_pair(world, the(a), Likes, the(b), {n}))
#define join(a, T, b) assert_ok(tkw_add_pair(world, the(a), T, the(b)))
#define joined(a, T, b) tkw_has_pair(world, the(a), T, the(b))
#define amount_of(a, b) tkw_peek_pair(world, the(a), Likes, the(b))->amount

TEST(a_pair_is_found_from_either_end_oldest_first)
{
    cast("ABCD");
    like('A', 'C', 1);
    like('A', 'B', 2);
    like('D', 'B', 3);
    like('A', 'C', 4);
    assert_int_equal(amount_of('A', 'C'), 4);
    assert_false(joined('C', Likes, 'A'));
    assert_walk(tkw_targets(world, the('A'), Likes), "CB");
    assert_walk(tkw_sources(world, Likes, the('B')), "AD");
    assert_int_equal(tkw_pair_count(world, NO_ENTITY, Likes, NO_ENTITY), 3);
    assert_count(2, .all = TKW_TYPES(Likes));

    assert_ok(tkw_remove_pair(world, the('D'), Likes, the('B')));
    assert_false(tkw_has(world, the('D'), Likes));
    assert_ok(tkw_remove(world, the('A'), Likes));
    assert_int_equal(tkw_pair_count(world, NO_ENTITY, Likes, NO_ENTITY), 0);
}

TEST(the_traits_of_a_relation_hold)
{
    cast("ABC");
    join('B', Allied, 'A');
    assert_true(joined('A', Allied, 'B'));
    assert_walk(tkw_targets(world, the('A'), Allied), "B");

    join('A', Docked, 'B');
    join('A', Docked, 'C');
    assert_walk(tkw_targets(world, the('A'), Docked), "C");

    join('A', Needs, 'B');
    join('B', Needs, 'C');
    assert_rejected(tkw_add_pair(world, the('C'), Needs, the('A')), TKW_ERROR_ARGUMENT, "cycle");
}

TEST(a_targets_death_takes_the_pair_or_the_source)
{
    cast("ABCD");
    like('A', 'B', 1);
    join('C', PartOf, 'B');
    join('D', PartOf, 'C');
    assert_ok(tkw_destroy(world, the('B')));
    assert_string_equal(survivors(), "A");
    assert_false(tkw_has(world, the('A'), Likes));
}

static void drop_b_and_c(void)
{
    assert_ok(tkw_remove_pair(world, the('A'), Likes, the('B')));
    assert_ok(tkw_destroy(world, the('C')));
    like('A', 'E', 0);
}

TEST(a_loop_over_pairs_may_change_them)
{
    cast("ABCDE");
    like('A', 'B', 1);
    like('A', 'C', 1);
    like('A', 'D', 1);
    assert_string_equal(walk(tkw_targets(world, the('A'), Likes), 'B', drop_b_and_c), "BD");
}

#define NOTICE(name, sign)                                               \
    static void name(tkw_ctx *ctx, tkw_entity entity, const void *value) \
    {                                                                    \
        note(sign "%c%c%d", name_of(entity), name_of(ctx->target),       \
             (int)((const Likes *)value)->amount);                       \
    }
NOTICE(on_added, "+")
NOTICE(on_changed, "=")
NOTICE(on_removed, "-")

TEST(observers_and_systems_hear_of_pairs)
{
    cast("ABC");
    tkw_observer_add(world, &(tkw_observer_desc){.type = TKW_TYPE_OF(Likes),
                                                 .added = on_added,
                                                 .changed = on_changed,
                                                 .removed = on_removed});
    add_system(.query.all = TKW_TYPES(Likes), .inserted = note_inserted, .removed = note_removed);
    run_steps(1);
    like('A', 'B', 1);
    like('A', 'C', 2);
    run_steps(1);
    assert_trace("+AB1 =AB1 +AC2 =AC2 +A");
    assert_ok(tkw_destroy(world, the('B')));
    assert_ok(tkw_remove_pair(world, the('A'), Likes, the('C')));
    assert_trace("-AB1 -A -AC2");
}

static void change_in_batch(tkw_world *batch_world)
{
    seen.sum = tkw_peek_pair(batch_world, the('A'), Likes, the('B'))->amount;
    seen.status = tkw_set_pair(batch_world, the('B'), Likes, the('A'), {9});
    seen.flag = tkw_has_pair(batch_world, the('B'), Likes, the('A'));
}

TEST(a_batch_reads_pairs_and_queues_changes)
{
    cast("AB");
    like('A', 'B', 5);
    assert_ok(in_a_batch(change_in_batch));
    assert_int_equal(seen.sum, 5);
    assert_false(seen.flag);
    assert_int_equal(amount_of('B', 'A'), 9);
}

TEST(pairs_are_hashed_rewound_and_saved)
{
    cast("ABC");
    like('A', 'B', 1);
    join('A', Allied, 'C');
    assert_ok(tkw_history_keep(world, 4));
    const uint64_t hash = tkw_hash(world);
    save();
    tkw_get_pair(world, the('A'), Likes, the('B'))->amount = 2;
    assert_int_not_equal(tkw_hash(world), hash);
    assert_ok(tkw_destroy(world, the('C')));
    like('B', 'A', 3);
    run_steps(1);
    assert_ok(tkw_rewind(world, 1));
    assert_int_equal(tkw_hash(world), hash);
    assert_int_equal(amount_of('A', 'B'), 1);
    assert_walk(tkw_sources(world, Allied, the('A')), "C");

    const tkw_entity a = the('A'), b = the('B');
    reopen_world();
    assert_ok(tkw_register(world, Allied));
    assert_ok(tkw_register(world, Likes));
    assert_ok(load());
    assert_int_equal(tkw_hash(world), hash);
    assert_int_equal(tkw_peek_pair(world, a, Likes, b)->amount, 1);
    assert_ok(load(.merge = true));
    assert_int_equal(tkw_pair_count(world, NO_ENTITY, Likes, NO_ENTITY), 2);
}

TEST(a_clone_has_its_originals_pairs)
{
    cast("AB");
    like('A', 'B', 7);
    const tkw_entity clone = tkw_clone(world, the('A'));
    assert_int_equal(tkw_peek_pair(world, clone, Likes, the('B'))->amount, 7);
}

TEST(a_prefab_joins_its_own_children)
{
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "turret"}));
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "wheel"}));
    const tkw_pair_desc pairs[] = {
        {TKW_TYPE_OF(Likes), &(Likes){3}, .source = "turret", .target = "wheel[1]"}, {0}};
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "tank",
                                                       .children = {"wheel", "turret", "wheel"},
                                                       .pairs = pairs}));
    const tkw_entity tank = tkw_instantiate(world, "tank");
    assert_ok(tkw_set_name(world, tank, "tank"));
    const tkw_entity gun = tkw_at_path(world, NO_ENTITY, "tank/turret"),
                     wheel = tkw_at_path(world, gun, "../wheel[1]");
    assert_int_equal(tkw_peek_pair(world, gun, Likes, wheel)->amount, 3);
    char path[32];
    tkw_path_of(world, wheel, path, sizeof path);
    assert_string_equal(path, "tank/wheel[1]");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
