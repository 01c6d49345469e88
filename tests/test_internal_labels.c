/* Many actions of one owner that share labels. */
#include "action/actions.h"
#include "base/hash.h"
#include "support/acting.h"
#include "support/saving.h"

static const char *const labels[] = {"a", "b", "c"};

static uint32_t first_by_walking(const char *label)
{
    const tw_table *table = world->actions->table;
    for (uint32_t at = table->world_list; at; at = tw_walk_on(table, at, table->world_list))
        if (tw_see(table, at)->spec.label == tw_hash_name(label) && !tw_see(table, at)->dormant)
            return at;
    return 0;
}

static void assert_first_is_found(void)
{
    for (size_t i = 0; i < LENGTH(labels); i++)
        assert_int_equal(tkw_action_find(world, NO_ENTITY, labels[i]).index,
                         first_by_walking(labels[i]));
}

static tkw_action_desc any_action(uint32_t dice)
{
    static const tkw_action_desc pattern[] = {
        {.kind = TKW_ACTION_WAIT, .span = MS(3), .label = "a"}, {0}};
    const char *label = labels[dice / 8 % LENGTH(labels)];
    if (dice % 8 == 0) return TKW_ACTION_WITH(TKW_QUEUE(), .label = label);
    if (dice % 8 == 1)
        return (tkw_action_desc){.kind = TKW_ACTION_REPEAT, .count = 3, .actions = pattern};
    return TKW_WAIT(MS(dice % 50), .label = label);
}

static void change_something(uint32_t dice)
{
    const tw_table *table = world->actions->table;
    const uint32_t index = scramble(dice) % table->acts.count;
    const tw_act *other = tw_see(table, index);
    if (!other->list || other->dormant)
        (dice & 64 ? tkw_act : tkw_act_first)(world, NO_ENTITY, any_action(dice));
    else if (dice % 5 == 0)
        assert_ok(tkw_action_cancel(world, tw_action_at(table, index)));
    else if (tw_is_list(other->spec.kind))
        tkw_action_insert(world, dice & 64 ? TKW_AT_FRONT : TKW_AT_BACK, tw_action_at(table, index),
                          any_action(dice));
    else
        tkw_action_insert(world, dice & 64 ? TKW_BEFORE : TKW_AFTER, tw_action_at(table, index),
                          any_action(dice));
}

TEST(the_first_with_a_label_is_found_through_changes_rewinds_and_loads)
{
    act(NO_ENTITY, TKW_WAIT(TKW_HOUR));
    assert_ok(tkw_history_keep(world, 4));
    for (uint32_t i = 1; i < 20000; i++) {
        change_something(scramble(i));
        assert_first_is_found();
        if (i % 3000 == 0)
            assert_ok(tkw_lanes_cancel(world, tkw_actions_of(world, NO_ENTITY), TKW_ALL_LANES));
        if (i % 10 == 0) step_ms(2);
        if (i % 1000 == 500) {
            save();
            assert_ok(load());
        } else if (i % 100 == 70) {
            assert_ok(tkw_rewind(world, 2));
        }
        assert_first_is_found();
    }
}

TEST(the_order_holds_when_many_are_put_in_one_place)
{
    enum { COUNT = 3000 };
    const tkw_action_desc wait = TKW_WAIT(TKW_HOUR, .label = "a");
    tkw_action middle = act(NO_ENTITY, wait);
    for (int i = 1; i < COUNT; i++) {
        const tkw_action added =
            tkw_action_insert(world, i % 3 ? TKW_AFTER : TKW_BEFORE, middle, wait);
        if (i % 500 < 100) middle = added;
    }
    for (int i = 0; i < COUNT; i++) {
        const tkw_action first = tkw_action_find(world, NO_ENTITY, "a");
        assert_int_equal(first.index, first_by_walking("a"));
        assert_ok(tkw_action_cancel(world, first));
    }
    assert_int_equal(tkw_action_find(world, NO_ENTITY, "a").index, 0);
}

TEST(finding_a_shared_label_does_not_walk_the_list)
{
    const tkw_action other = act(NO_ENTITY, TKW_WAIT(TKW_HOUR));
    const tkw_action first = act(NO_ENTITY, TKW_WAIT(TKW_HOUR, .label = "a"));
    act(NO_ENTITY, TKW_WAIT(TKW_HOUR, .label = "a"));
    tw_act *cut = tw_at(world->actions->table, other.index);
    cut->next = 0; /* a walk would end here */
    const tkw_action found = tkw_action_find(world, NO_ENTITY, "a");
    cut->next = first.index;
    assert_int_equal(found.index, first.index);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
