/* Pairs at their limits: callbacks, long chains, the history's cost, and reloads. */
#include "support/pairing.h"
#include "support/saving.h"
#include "support/walk.h"

enum { LONG = 100000, MANY = 20000, STEPS = 32 };

static void destroy_a(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)entity, (void)value;
    if (!seen.calls++) assert_ok(tkw_destroy(ctx->world, the('A')));
}

TEST(a_source_that_is_destroyed_while_its_pairs_are_removed_leaves_none)
{
    cast("ABC");
    assert_ok(tkw_add_pair(world, the('A'), Likes, the('B')));
    assert_ok(tkw_add_pair(world, the('A'), Likes, the('C')));
    tkw_observer_add(world, &(tkw_observer_desc){TKW_TYPE_OF(Likes), .removed = destroy_a});
    assert_ok(tkw_remove(world, the('A'), Likes));
    assert_int_equal(seen.calls, 2);
    assert_int_equal(tkw_pair_count(world, NO_ENTITY, Likes, NO_ENTITY), 0);
}

TEST(a_changed_system_runs_on_the_sources_of_the_pairs_that_changed)
{
    cast("ABC");
    add_system(.changed = TKW_TYPES(Married), .each = note_each);
    assert_ok(tkw_add_pair(world, the('A'), Married, the('B')));
    run_steps(2);
    assert_trace(":A :B");
    assert_ok(tkw_touch_pair(world, the('B'), Married, the('A')));
    run_steps(2);
    assert_trace(":A :B");
    assert_ok(tkw_add_pair(world, the('C'), Married, the('B')));
    run_steps(2);
    assert_trace(":B :C");
}

/* ---- Long chains. Work that grew with the square of their length would not end. ---- */

static size_t count_solutions(const char *text)
{
    tkw_search *search = tkw_search_new(world, text, NULL);
    const size_t count = tkw_search_count(search);
    tkw_search_free(search);
    return count;
}

static const tkw_entity *spawn_long(void)
{
    static tkw_entity all[LONG];
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = LONG, .entities = all}));
    return all;
}

/* Each entity leads to the one before it. The stride is the order in which the pairs are added. */
static const tkw_entity *make_chain(const tkw_type *relation, int64_t stride)
{
    const tkw_entity *all = spawn_long();
    for (int64_t i = 0; i < LONG; i++) {
        const int64_t at = i * stride % LONG;
        if (at) assert_ok(tkw_add_pair_type(world, all[at], relation, all[at - 1]));
    }
    assert_ok(tkw_set_name(world, all[0], "root"));
    assert_ok(tkw_set_name(world, all[LONG - 1], "leaf"));
    return all;
}

TEST(a_long_chain_is_checked_for_cycles_in_whichever_order_it_grows)
{
    const int strides[] = {LONG - 1, 7};
    for (size_t i = 0; i < LENGTH(strides); i++) {
        reopen_world();
        const tkw_entity *all = make_chain(TKW_TYPE_OF(Needs), strides[i]);
        assert_refused(tkw_add_pair(world, all[0], Needs, all[LONG - 1]), TKW_ERROR_ARGUMENT,
                       "cycle");
    }
}

TEST(a_long_chain_is_searched_from_either_end_and_in_a_loop_that_changes_the_world)
{
    make_chain(TKW_TYPE_OF(Within), 1);
    assert_int_equal(count_solutions("!Within($this, root)"), 1);
    assert_int_equal(count_solutions("!Within(leaf, $this)"), 1);
    assert_int_equal(count_solutions("Within(leaf, $this)"), LONG - 1);

    tkw_search *search = tkw_search_new(world, "Within($this, root)", NULL);
    for (tkw_iter iter = tkw_search_iterate(search); tkw_next(&iter);)
        assert_ok(tkw_add(world, iter.entity, Frozen));
    tkw_search_free(search);
    assert_count(LONG - 1, .all = TKW_TYPES(Frozen));
    assert_int_equal(count_solutions("Frozen(cascade Within)"), LONG - 2);
}

TEST(a_long_chain_dies_with_its_root_and_needs_no_memory_for_that)
{
    const tkw_entity *all = make_chain(TKW_TYPE_OF(PartOf), 1);
    heap_refuse_all(&world_heap);
    assert_ok(tkw_destroy(world, all[0]));
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(a_long_chain_of_pairs_and_parents_by_turns_dies_with_its_root)
{
    const tkw_entity *all = spawn_long();
    for (int i = 1; i < LONG; i++)
        assert_ok(i % 2 ? tkw_add_pair(world, all[i], PartOf, all[i - 1])
                        : tkw_attach(world, all[i], all[i - 1]));
    assert_ok(tkw_destroy(world, all[0]));
    assert_int_equal(tkw_count(world, NULL), 0);
}

/* ---- The history ---- */

static const tkw_entity *crowd;
static const tkw_type *kind;

static void leave_alone(tkw_entity entity)
{
    (void)entity;
}

static void write_one(tkw_entity entity)
{
    ++*(int32_t *)tkw_get_pair_value(world, crowd[0], kind, entity);
}

static void replace_one(tkw_entity entity)
{
    assert_ok(tkw_remove_pair_type(world, crowd[0], kind, entity));
    assert_ok(put_amount(world, crowd[0], kind, entity, 2));
}

static size_t bytes_for_a_step(void (*change)(tkw_entity entity))
{
    assert_ok(tkw_history_keep(world, 0));
    assert_ok(tkw_history_keep(world, STEPS));
    const size_t before = tkw_history_get(world).bytes;
    for (uint32_t step = 0; step < STEPS; step++) {
        change(crowd[scramble(step) % MANY]);
        run_steps(1);
    }
    return (tkw_history_get(world).bytes - before) / STEPS;
}

/* The pairs take 800 KB or more. */
TEST(the_history_keeps_only_the_pairs_near_a_change)
{
    const tkw_type *const kinds[] = {TKW_TYPE_OF(Likes), TKW_TYPE_OF(Owes)};
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        reopen_world();
        kind = kinds[i];
        crowd = spawn_numbered(MANY, (tkw_types){0});
        for (int at = 0; at < MANY; at++)
            assert_ok(put_amount(world, crowd[0], kind, crowd[at], 1));
        run_steps(40);
        assert_in_range(bytes_for_a_step(leave_alone), 1, 3 << 10);
        assert_in_range(bytes_for_a_step(write_one), 1, 10 << 10);
        assert_in_range(bytes_for_a_step(replace_one), 1, 20 << 10);
    }
}

/* ---- A relation that gains a promise ---- */

static tkw_type changing;

static void register_changing(tkw_world *own, void *user)
{
    (void)user;
    (void)tkw_register_type(own, &changing);
}

static void make_triangle(void)
{
    reopen_world();
    changing = (tkw_type){.name = "Changing", .relation = true};
    cast("ABC");
    for (const char *ends = "ABACBA"; *ends; ends += 2)
        assert_ok(tkw_add_pair_type(world, the(ends[0]), &changing, the(ends[1])));
}

TEST(a_reload_or_a_load_that_would_break_a_new_promise_is_refused)
{
    for (int cycles = 0; cycles < 2; cycles++) {
        const char *trait = cycles ? ".acyclic" : ".exclusive";
        make_triangle();
        save();
        changing.acyclic = cycles;
        changing.exclusive = !cycles;
        assert_status(tkw_reload(world, register_changing, NULL), TKW_ERROR_TYPE);
        assert_logged(TKW_ERROR_TYPE, trait);

        reopen_world();
        register_changing(world, NULL);
        assert_refused(load(), TKW_ERROR_TYPE, trait);
    }
}

TEST(a_reload_may_add_a_promise_that_the_pairs_keep)
{
    make_triangle();
    assert_ok(tkw_remove_pair_type(world, the('A'), &changing, the('B')));
    changing.acyclic = changing.exclusive = changing.destroys_source = true;
    assert_ok(tkw_reload(world, register_changing, NULL));
    heap_refuse_all(&world_heap);
    assert_ok(tkw_destroy(world, the('C')));
    assert_string_equal(survivors(), "");
}

TEST(a_search_follows_a_relation_that_a_reload_makes_transitive_or_not)
{
    make_triangle();
    tkw_search *search = tkw_search_new(world, "Changing($this, $other)", NULL);
    assert_ok(tkw_search_bind(search, "this", the('B')));
    for (int turn = 0; turn < 3; turn++) {
        assert_int_equal(tkw_search_count(search), changing.transitive ? 3 : 1);
        changing.transitive = !changing.transitive;
        assert_ok(tkw_reload(world, register_changing, NULL));
    }
    tkw_search_free(search);
}

/* Two relations at one address, as when a second plugin is loaded in the first one's place. */
static tkw_type one_address;
#define tkw_type_of_First one_address
#define tkw_type_of_Second one_address

TEST(the_macros_tell_two_relations_at_one_address_apart)
{
    cast("AB");
    one_address = (tkw_type){.c_name = "First", .relation = true};
    assert_ok(tkw_add_pair(world, the('A'), First, the('B')));
    assert_true(tkw_has_pair(world, the('A'), First, the('B')));

    one_address.c_name = "Second";
    assert_false(tkw_has_pair(world, the('A'), Second, the('B')));
    assert_ok(tkw_add_pair(world, the('B'), Second, the('A')));
    assert_ok(tkw_remove_pair(world, the('A'), Second, the('B')));
    assert_walk(tkw_targets(world, the('A'), Second), "");

    one_address.c_name = "First";
    assert_walk(tkw_sources(world, First, the('B')), "A");
    assert_int_equal(tkw_pair_count(world, the('B'), First, the('A')), 0);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
