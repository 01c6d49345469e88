/* Names, groups, owners and teams. */
#include <stdio.h>
#include <string.h>

#include "support/walk.h"

static void note_relations(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)value;
    const char *name = tkw_name(ctx->world, entity);
    note("%s/%c", name ? name : "-", name_of(tkw_owner(ctx->world, entity)));
}

static void cling(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)value;
    tkw_set_name(ctx->world, entity, "ghost");
    tkw_set_owner(ctx->world, entity, the('B'));
    tkw_set_owner(ctx->world, the('B'), entity);
    log_clear();
}

typedef Number Witness, Clinger;
TKW_COMPONENT(Witness, TKW_FIELDS(Witness, value), .dispose = note_relations);
TKW_COMPONENT(Clinger, TKW_FIELDS(Clinger, value), .dispose = cling);

static void own(char owner, const char *letters)
{
    for (; *letters; letters++)
        assert_ok(tkw_set_owner(world, the(*letters), the(owner)));
}

TEST(a_name_is_found_both_ways)
{
    cast("AB");
    assert_ok(tkw_set_name(world, the('A'), "hero"));
    assert_string_equal(tkw_name(world, the('A')), "hero");
    assert_same(tkw_named(world, "hero"), the('A'));
    assert_null(tkw_name(world, the('B')));
    assert_same(tkw_named(world, "her"), NO_ENTITY);
}

TEST(a_world_without_names_or_owners_answers_with_nothing)
{
    cast("A");
    const size_t calls = world_heap.calls;
    assert_same(tkw_named(world, "hero"), NO_ENTITY);
    assert_same(tkw_named(world, NULL), NO_ENTITY);
    assert_null(tkw_name(world, the('A')));
    assert_same(tkw_owner(world, the('A')), NO_ENTITY);
    assert_same(tkw_team(world, the('A')), NO_ENTITY);
    assert_walk(tkw_owned_by(world, the('A')), "");
    assert_walk(tkw_team_members(world, the('A')), "");
    assert_int_equal(tkw_groups_of(world, the('A'), NULL, 0), 0);
    assert_int_equal(world_heap.calls, calls);
}

TEST(a_name_of_any_length_is_copied)
{
    char text[1000] = "";
    memset(text, 'x', sizeof text - 1);
    cast("A");
    assert_ok(tkw_set_name(world, the('A'), text));
    text[0] = 'y';
    assert_int_equal(tkw_name(world, the('A'))[0], 'x');
    assert_int_equal(strlen(tkw_name(world, the('A'))), sizeof text - 1);
}

TEST(a_taken_name_is_refused_and_both_keep_theirs)
{
    cast("AB");
    assert_ok(tkw_set_name(world, the('A'), "hero"));
    assert_ok(tkw_set_name(world, the('B'), "villain"));
    assert_rejected(tkw_set_name(world, the('B'), "hero"), TKW_ERROR_NAME, "hero");
    assert_same(tkw_named(world, "hero"), the('A'));
    assert_string_equal(tkw_name(world, the('B')), "villain");
}

TEST(an_entity_may_be_given_its_own_name_or_a_part_of_it)
{
    cast("A");
    assert_ok(tkw_set_name(world, the('A'), "superhero"));
    assert_ok(tkw_set_name(world, the('A'), tkw_name(world, the('A'))));
    assert_ok(tkw_set_name(world, the('A'), tkw_name(world, the('A')) + 5));
    assert_same(tkw_named(world, "hero"), the('A'));
    assert_same(tkw_named(world, "superhero"), NO_ENTITY);
}

TEST(null_or_an_empty_string_takes_a_name_away)
{
    cast("AB");
    assert_ok(tkw_set_name(world, the('A'), "a"));
    assert_ok(tkw_set_name(world, the('B'), "b"));
    assert_ok(tkw_set_name(world, the('A'), NULL));
    assert_ok(tkw_set_name(world, the('B'), ""));
    assert_null(tkw_name(world, the('A')));
    assert_null(tkw_name(world, the('B')));
    assert_same(tkw_named(world, "a"), NO_ENTITY);
    assert_same(tkw_named(world, ""), NO_ENTITY);
}

TEST(a_name_is_free_once_its_entity_dies)
{
    cast("A");
    assert_ok(tkw_set_name(world, the('A'), "hero"));
    assert_ok(tkw_destroy(world, the('A')));
    assert_same(tkw_named(world, "hero"), NO_ENTITY);
    run_steps(1);
    const tkw_entity heir = tkw_spawn(world);
    assert_null(tkw_name(world, heir));
    assert_ok(tkw_set_name(world, heir, "hero"));
    assert_null(tkw_name(world, the('A')));
}

TEST(thousands_of_names_survive_removals_and_settling)
{
    enum { COUNT = 3000 };
    char name[16];
    const tkw_entity *entities = spawn_numbered(COUNT, TKW_TYPES(Position));
    assert_ok(tkw_set_name(world, entities[1], "n1"));
    const char *held = tkw_name(world, entities[1]);
    for (int i = 2; i < COUNT; i++) {
        snprintf(name, sizeof name, "n%d", i);
        assert_ok(tkw_set_name(world, entities[i], name));
    }
    for (int i = 0; i < COUNT; i += 3)
        assert_ok(tkw_destroy(world, entities[i]));
    assert_ok(tkw_settle(world));
    for (int i = 0; i < COUNT; i++) {
        snprintf(name, sizeof name, "n%d", i);
        assert_same(tkw_named(world, name), i % 3 ? entities[i] : NO_ENTITY);
    }
    assert_string_equal(held, "n1");
}

TEST(dispose_can_still_read_the_name_and_the_owner)
{
    cast("AB");
    own('B', "A");
    assert_ok(tkw_set_name(world, the('A'), "hero"));
    assert_ok(tkw_add(world, the('A'), Witness));
    assert_ok(tkw_destroy(world, the('A')));
    assert_trace("hero/B");
}

TEST(nothing_that_a_dying_entity_takes_on_outlives_it)
{
    cast("AB");
    assert_ok(tkw_add(world, the('A'), Clinger));
    assert_ok(tkw_destroy(world, the('A')));
    assert_same(tkw_named(world, "ghost"), NO_ENTITY);
    assert_walk(tkw_owned_by(world, the('B')), "");
    assert_same(tkw_owner(world, the('B')), NO_ENTITY);
}

TEST(a_dead_entity_gets_no_name_owner_or_team_and_is_none)
{
    cast("AB");
    assert_ok(tkw_destroy(world, the('A')));
    assert_rejected(tkw_set_name(world, the('A'), "late"), TKW_ERROR_HANDLE, "");
    assert_rejected(tkw_set_owner(world, the('A'), the('B')), TKW_ERROR_HANDLE, "");
    assert_rejected(tkw_set_owner(world, the('B'), the('A')), TKW_ERROR_HANDLE, "");
    assert_rejected(tkw_set_team(world, the('A'), the('B')), TKW_ERROR_HANDLE, "");
    assert_rejected(tkw_set_team(world, the('B'), the('A')), TKW_ERROR_HANDLE, "");
}

static uint64_t hash_with(const char *name, const char *owned, const char *group)
{
    reopen_world();
    cast("ABC");
    assert_ok(tkw_set_name(world, the('A'), name));
    own('A', owned);
    assert_ok(tkw_add_type(world, the('A'), tkw_group(world, group)));
    return tkw_hash(world);
}

TEST(names_owners_and_groups_are_in_the_hash)
{
    const uint64_t usual = hash_with("a", "BC", "g");
    assert_int_equal(hash_with("a", "BC", "g"), usual);
    assert_int_not_equal(hash_with("b", "BC", "g"), usual);
    assert_int_not_equal(hash_with("a", "CB", "g"), usual);
    assert_int_not_equal(hash_with("a", "BC", "h"), usual);
}

TEST(a_group_is_a_tag_that_its_name_finds_again)
{
    cast("AB");
    const tkw_type *bats = tkw_group(world, "bats");
    assert_ptr_equal(tkw_group(world, "bats"), bats);
    assert_ptr_not_equal(tkw_group(world, "rats"), bats);
    assert_ok(tkw_add_type(world, the('B'), bats));
    assert_walk(tkw_iterate(world, QUERY(.all = {{bats}})), "B");
    assert_ok(tkw_remove_type(world, the('B'), bats));
    assert_count(0, .all = {{bats}});
}

TEST(a_group_may_share_its_name_with_a_component)
{
    const tkw_entity entity = spawn_with(Position, Enemy);
    assert_false(tkw_has_type(world, entity, tkw_group(world, "Position")));
    assert_false(tkw_has_type(world, entity, tkw_group(world, "Enemy")));
    assert_int_equal(tkw_groups_of(world, entity, NULL, 0), 0);
}

TEST(an_entitys_groups_come_in_order_of_name_as_far_as_there_is_room)
{
    const char *names[3] = {NULL};
    cast("A");
    assert_ok(tkw_add_type(world, the('A'), tkw_group(world, "rats")));
    assert_ok(tkw_add_type(world, the('A'), tkw_group(world, "cats")));
    assert_non_null(tkw_group(world, "ants"));
    assert_ok(tkw_add_type(world, the('A'), tkw_group(world, "bats")));
    assert_int_equal(tkw_groups_of(world, the('A'), names, 2), 3);
    assert_string_equal(names[0], "bats");
    assert_string_equal(names[1], "cats");
    assert_null(names[2]);
    assert_ok(tkw_destroy(world, the('A')));
    assert_int_equal(tkw_groups_of(world, the('A'), names, 2), 0);
}

TEST(a_group_needs_a_name)
{
    assert_null(tkw_group(world, NULL));
    assert_logged_once(TKW_ERROR_ARGUMENT, "name");
    assert_null(tkw_group(world, ""));
    assert_logged_once(TKW_ERROR_ARGUMENT, "name");
}

TEST(an_owner_lists_what_it_has_in_order_of_joining)
{
    cast("ABCP");
    own('P', "CAB");
    assert_walk(tkw_owned_by(world, the('P')), "CAB");
    assert_same(tkw_owner(world, the('A')), the('P'));
}

TEST(an_entity_moved_to_a_new_owner_is_no_longer_listed_under_the_old_one)
{
    cast("ABCPQ");
    own('P', "ABC");
    own('Q', "B");
    assert_ok(tkw_set_owner(world, the('C'), NO_ENTITY));
    assert_walk(tkw_owned_by(world, the('P')), "A");
    assert_walk(tkw_owned_by(world, the('Q')), "B");
    assert_same(tkw_owner(world, the('C')), NO_ENTITY);
}

TEST(what_a_dead_owner_had_lives_on_without_one)
{
    cast("ABP");
    own('P', "AB");
    assert_ok(tkw_destroy(world, the('A')));
    assert_walk(tkw_owned_by(world, the('P')), "B");
    assert_ok(tkw_destroy(world, the('P')));
    assert_string_equal(survivors(), "B");
    assert_same(tkw_owner(world, the('B')), NO_ENTITY);
    assert_walk(tkw_owned_by(world, the('P')), "");
}

TEST(a_team_is_found_both_ways_and_its_members_outlive_it)
{
    cast("APQT");
    own('P', "A");
    assert_ok(tkw_set_team(world, the('Q'), the('T')));
    assert_ok(tkw_set_team(world, the('P'), the('T')));
    assert_walk(tkw_team_members(world, the('T')), "QP");
    assert_walk(tkw_owned_by(world, the('T')), "");
    assert_same(tkw_team(world, tkw_owner(world, the('A'))), the('T'));
    assert_ok(tkw_destroy(world, the('T')));
    assert_same(tkw_team(world, the('P')), NO_ENTITY);
    assert_walk(tkw_owned_by(world, the('P')), "A");
}

TEST(a_loop_can_hand_everything_to_another_owner)
{
    cast("ABCPQ");
    own('P', "ABC");
    own('Q', "P");
    for (tkw_iter it = tkw_owned_by(world, the('P')); tkw_next(&it);)
        assert_ok(tkw_set_owner(world, it.entity, the('Q')));
    assert_walk(tkw_owned_by(world, the('Q')), "PABC");
}

static void read_and_try_changes(tkw_world *batch_world)
{
    seen.entity = tkw_owner(batch_world, tkw_named(batch_world, "hero"));
    for (tkw_iter it = tkw_owned_by(batch_world, the('B')); tkw_next(&it);)
        seen.rows++;
    seen.flag = tkw_group(batch_world, "old") && !tkw_group(batch_world, "new");
    seen.faults += tkw_set_name(batch_world, the('A'), "other") == TKW_ERROR_BUSY;
    seen.faults += tkw_set_owner(batch_world, the('A'), NO_ENTITY) == TKW_ERROR_BUSY;
    seen.faults += tkw_set_team(batch_world, the('A'), the('B')) == TKW_ERROR_BUSY;
}

TEST(a_batch_can_look_up_names_and_owners_but_not_change_them)
{
    cast("AB");
    own('B', "A");
    assert_ok(tkw_set_name(world, the('A'), "hero"));
    assert_non_null(tkw_group(world, "old"));
    in_a_batch(read_and_try_changes);
    assert_logged(TKW_ERROR_BUSY, "batch");
    assert_same(seen.entity, the('B'));
    assert_int_equal(seen.rows, 1);
    assert_true(seen.flag);
    assert_int_equal(seen.faults, 3);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
