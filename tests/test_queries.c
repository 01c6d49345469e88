/* Queries, iterators, and what a loop promises while the world changes under it. */
#include <string.h>

#include "support/fixture.h"

enum { CROWD = 2500 };

/* How often a loop has yielded each numbered entity. */
static int visits[CROWD];

static const tkw_entity *spawn_crowd(void)
{
    memset(visits, 0, sizeof visits);
    return spawn_numbered(CROWD, TKW_TYPES(Position));
}

static int visit(tkw_entity entity)
{
    const int number = value_of(entity, Number).value;
    assert_int_equal(visits[number]++, 0);
    seen.rows++;
    return number;
}

static size_t exhaust(tkw_iter it)
{
    size_t count = 0;
    while (tkw_next(&it))
        count++;
    return count;
}

#define assert_matches(expected, ...)                                                \
    do {                                                                             \
        assert_count(expected, __VA_ARGS__);                                         \
        assert_int_equal(exhaust(tkw_iterate(world, QUERY(__VA_ARGS__))), expected); \
    } while (0)

/* One entity for each of the eight sets of a component, a stable component and a tag. */
static void spawn_every_set(void)
{
    for (unsigned set = 0; set < 8; set++) {
        const tkw_entity e = tkw_spawn(world);
        if (set & 1U) assert_ok(tkw_add(world, e, Health));
        if (set & 2U) assert_ok(tkw_add(world, e, Anchor));
        if (set & 4U) assert_ok(tkw_add(world, e, Frozen));
    }
}

TEST(all_needs_each_type)
{
    spawn_every_set();
    assert_matches(4, .all = TKW_TYPES(Health));
    assert_matches(1, .all = TKW_TYPES(Health, Anchor, Frozen));
}

TEST(any_needs_at_least_one_type)
{
    spawn_every_set();
    assert_matches(6, .any = TKW_TYPES(Health, Frozen));
}

TEST(none_excludes_each_type)
{
    spawn_every_set();
    assert_matches(2, .none = TKW_TYPES(Anchor, Frozen));
}

TEST(all_any_and_none_combine)
{
    spawn_every_set();
    assert_matches(3, .all = TKW_TYPES(Health), .any = TKW_TYPES(Anchor, Frozen));
    assert_matches(1, .all = TKW_TYPES(Health), .any = TKW_TYPES(Anchor, Frozen),
                   .none = TKW_TYPES(Frozen));
    assert_matches(0, .all = TKW_TYPES(Health), .none = TKW_TYPES(Health));
}

TEST(an_empty_or_null_query_matches_every_entity)
{
    assert_int_equal(exhaust(tkw_iterate(world, NULL)), 0);
    spawn_every_set();
    assert_matches(8, .all = {{NULL}});
    assert_int_equal(tkw_count(world, NULL), 8);
    assert_int_equal(exhaust(tkw_iterate(world, NULL)), 8);
}

TEST(an_unregistered_type_is_one_that_no_entity_has)
{
    spawn_every_set();
    assert_matches(0, .all = TKW_TYPES(Health, Grid));
    assert_matches(0, .any = TKW_TYPES(Grid));
    assert_matches(4, .any = TKW_TYPES(Grid, Health));
    assert_matches(8, .none = TKW_TYPES(Grid));
}

TEST(every_list_of_a_query_may_be_full)
{
    tkw_query query = {0};
    for (int i = 0; i < TKW_MAX_TYPES; i++) {
        query.all.items[i] = i < TKW_MAX_TYPES - 1 ? TKW_TYPE_OF(Health) : TKW_TYPE_OF(Anchor);
        query.any.items[i] = i < TKW_MAX_TYPES - 1 ? TKW_TYPE_OF(Enemy) : TKW_TYPE_OF(Health);
        query.none.items[i] = i < TKW_MAX_TYPES - 1 ? TKW_TYPE_OF(Enemy) : TKW_TYPE_OF(Frozen);
    }
    spawn_every_set();
    spawn_with(Enemy);
    assert_int_equal(tkw_count(world, &query), 1);
    assert_int_equal(exhaust(tkw_iterate(world, &query)), 1);
}

TEST(a_loop_yields_each_match_once_across_pages)
{
    const tkw_entity *entities = spawn_crowd();
    assert_ok(tkw_settle(world));
    for (int i = 0; i < CROWD; i += 5)
        assert_ok(tkw_add(world, entities[i], Frozen));
    for (tkw_iter it = tkw_iterate(world, QUERY(.none = TKW_TYPES(Frozen))); tkw_next(&it);)
        assert_int_not_equal(visit(it.entity) % 5, 0);
    assert_int_equal(seen.rows, CROWD / 5 * 4);
}

TEST(an_iterator_keeps_its_own_copy_of_the_query)
{
    spawn_every_set();
    tkw_query query = {.all = TKW_TYPES(Health), .none = TKW_TYPES(Grid)};
    const tkw_iter it = tkw_iterate(world, &query);
    memset(&query, 0, sizeof query);
    assert_ok(tkw_register(world, Grid));
    assert_int_equal(exhaust(it), 4);
}

TEST(an_iterator_that_has_ended_stays_ended)
{
    spawn_with(Health);
    const tkw_entity later = tkw_spawn(world);
    tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Health)));
    assert_true(tkw_next(&it));
    assert_false(tkw_next(&it));
    assert_ok(tkw_add(world, later, Health));
    assert_false(tkw_next(&it));
}

TEST(a_loop_that_destroys_half_of_its_entities_sees_each_once)
{
    memset(visits, 0, sizeof visits);
    spawn_numbered(100, TKW_TYPES(Position));
    for (tkw_iter it = tkw_iterate(world, NULL); tkw_next(&it);)
        if (visit(it.entity) % 2) assert_ok(tkw_destroy(world, it.entity));
    assert_int_equal(seen.rows, 100);
    assert_int_equal(tkw_count(world, NULL), 50);
}

TEST(a_loop_never_yields_an_entity_that_has_stopped_matching)
{
    const tkw_entity *entities = spawn_crowd();
    assert_ok(tkw_register(world, Frozen));
    const tkw_query query = {.all = TKW_TYPES(Position), .none = TKW_TYPES(Frozen)};
    for (tkw_iter it = tkw_iterate(world, &query); tkw_next(&it);) {
        const int number = visit(it.entity);
        const tkw_entity partner = entities[number % 2 ? number - 1 : number + 1];
        if (number % 3 == 0) assert_ok(tkw_destroy(world, partner));
        if (number % 3 == 1) assert_ok(tkw_remove(world, partner, Position));
        if (number % 3 == 2) assert_ok(tkw_add(world, partner, Frozen));
    }
    assert_int_equal(seen.rows, CROWD / 2);
}

TEST(a_loop_heeds_a_none_type_that_is_first_registered_during_it)
{
    const tkw_entity *entities = spawn_crowd();
    tkw_iter it = tkw_iterate(world, QUERY(.none = TKW_TYPES(Frozen)));
    assert_true(tkw_next(&it));
    for (int i = 0; i < CROWD; i++)
        assert_ok(tkw_add(world, entities[i], Frozen));
    assert_false(tkw_next(&it));
}

TEST(a_loop_heeds_an_any_type_that_is_first_registered_during_it)
{
    const tkw_entity *entities = spawn_crowd();
    tkw_iter it = tkw_iterate(world, QUERY(.any = TKW_TYPES(Position, Frozen)));
    assert_true(tkw_next(&it));
    for (int i = 0; i < CROWD; i++) {
        assert_ok(tkw_add(world, entities[i], Frozen));
        assert_ok(tkw_remove(world, entities[i], Position));
    }
    assert_int_equal(exhaust(it), CROWD - 1);
}

TEST(a_loop_does_not_yield_an_entity_again_when_it_leaves_and_rejoins)
{
    spawn_crowd();
    for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Position))); tkw_next(&it);) {
        visit(it.entity);
        assert_ok(tkw_remove(world, it.entity, Position));
        assert_ok(tkw_add(world, it.entity, Health));
        assert_ok(tkw_add(world, it.entity, Position));
    }
    assert_int_equal(seen.rows, CROWD);
}

TEST(a_loop_never_yields_an_entity_spawned_since_it_began)
{
    for (int settled = 0; settled < 2; settled++) {
        reopen_world();
        const tkw_entity *entities = spawn_crowd();
        if (settled) assert_ok(tkw_settle(world));
        for (int i = 0; i < CROWD; i += 2)
            assert_ok(tkw_destroy(world, entities[i]));

        const tkw_spawn_desc bulk = {.count = 2, .types = TKW_TYPES(Position, Number, Enemy)};
        tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Position)));
        spawn_with(Position, Number, Enemy);
        while (tkw_next(&it)) {
            assert_false(tkw_has(world, it.entity, Enemy));
            visit(it.entity);
            spawn_with(Position, Number, Enemy);
            assert_ok(tkw_spawn_many(world, &bulk));
        }
        assert_int_equal(seen.rows, CROWD / 2);
    }
}

TEST(a_loop_does_not_yield_newcomers_that_replace_all_it_had_left)
{
    spawn_crowd();
    tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Position)));
    assert_true(tkw_next(&it));
    assert_ok(tkw_destroy_all(world, NULL));
    spawn_crowd();
    assert_false(tkw_next(&it));
}

TEST(loops_nest)
{
    spawn_every_set();
    for (tkw_iter outer = tkw_iterate(world, NULL); tkw_next(&outer);)
        seen.rows += (int)exhaust(tkw_iterate(world, QUERY(.all = TKW_TYPES(Frozen))));
    assert_int_equal(seen.rows, 8 * 4);
}

TEST(an_inner_loop_sees_what_the_outer_one_spawned)
{
    spawn_numbered(3, TKW_TYPES(Position));
    for (tkw_iter outer = tkw_iterate(world, NULL); tkw_next(&outer);) {
        spawn_with(Position);
        seen.calls++;
        assert_int_equal(exhaust(tkw_iterate(world, NULL)), 3 + seen.calls);
    }
    assert_int_equal(seen.calls, 3);
}

TEST(an_abandoned_loop_needs_no_clean_up)
{
    spawn_crowd();
    tkw_iter it = tkw_iterate(world, NULL);
    assert_true(tkw_next(&it));
    run_steps(1);
    assert_ok(tkw_settle(world));
}

TEST(an_iterator_used_across_a_step_ends_with_a_message)
{
    spawn_crowd();
    assert_ok(tkw_settle(world));
    tkw_iter it = tkw_iterate(world, NULL);
    assert_true(tkw_next(&it));
    run_steps(1);
    assert_false(tkw_next(&it));
    assert_logged_once(TKW_ERROR_ARGUMENT, "iterator");
}

TEST(an_iterator_used_across_a_settle_ends_with_a_message)
{
    spawn_crowd();
    tkw_iter it = tkw_iterate(world, NULL);
    assert_ok(tkw_settle(world));
    assert_false(tkw_next(&it));
    assert_logged_once(TKW_ERROR_ARGUMENT, "iterator");
}

static uint32_t digest_of_the_order(void)
{
    const tkw_entity *entities = spawn_crowd();
    for (int i = 0; i < CROWD; i += 3)
        assert_ok(i % 2 ? tkw_add(world, entities[i], Health) : tkw_destroy(world, entities[i]));
    run_steps(40);
    uint32_t digest = 0;
    for (tkw_iter it = tkw_iterate(world, NULL); tkw_next(&it);)
        digest = scramble(digest + it.entity.index);
    return digest;
}

TEST(the_order_of_a_loop_is_repeatable)
{
    const uint32_t expected = digest_of_the_order();
    reopen_world();
    assert_ok(tkw_register(world, Health));
    assert_int_equal(digest_of_the_order(), expected);
}

TEST(destroy_all_destroys_the_matches_and_no_others)
{
    spawn_every_set();
    assert_ok(tkw_destroy_all(world, QUERY(.all = TKW_TYPES(Health), .none = TKW_TYPES(Frozen))));
    assert_int_equal(tkw_count(world, NULL), 6);
    assert_count(0, .all = TKW_TYPES(Health), .none = TKW_TYPES(Frozen));
}

TEST(destroy_all_with_a_null_query_empties_the_world)
{
    const tkw_entity *entities = spawn_crowd();
    assert_ok(tkw_destroy_all(world, NULL));
    assert_int_equal(tkw_count(world, NULL), 0);
    assert_false(tkw_alive(world, entities[CROWD - 1]));
}

TEST(destroy_all_of_an_unregistered_type_destroys_nothing)
{
    spawn_every_set();
    assert_ok(tkw_destroy_all(world, QUERY(.all = TKW_TYPES(Grid))));
    assert_int_equal(tkw_count(world, NULL), 8);
}

static void leave_remains(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    spawn_with(Position);
}

typedef Number Mortal;
TKW_COMPONENT(Mortal, .dispose = leave_remains);

TEST(destroy_all_spares_what_its_hooks_spawn)
{
    spawn_numbered(100, TKW_TYPES(Position, Mortal));
    assert_ok(tkw_destroy_all(world, QUERY(.all = TKW_TYPES(Position))));
    assert_count(0, .all = TKW_TYPES(Mortal));
    assert_count(100, .all = TKW_TYPES(Position));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
