/* Ordered systems and views. */
#include <math.h>

#include "support/owning.h"
#include "support/timeline.h"

typedef struct {
    int8_t tiny;
    uint64_t huge;
    int64_t wide;
    double real;
    char word[12];
} Keys;

TKW_COMPONENT(Keys, TKW_FIELDS(Keys, tiny, huge, wide, real, word));

#define BY_NUMBER .order_by = TKW_KEY(Number, value)
#define spawn_as(letter, T, ...) \
    assert_ok(tkw_set(world, named(letter, tkw_spawn(world)), T, __VA_ARGS__))

static tkw_entity a, b, c;

static void spawn_three(int32_t first, int32_t second, int32_t third)
{
    assert_ok(tkw_set(world, a = named('A', tkw_spawn(world)), Number, {first}));
    assert_ok(tkw_set(world, b = named('B', tkw_spawn(world)), Number, {second}));
    assert_ok(tkw_set(world, c = named('C', tkw_spawn(world)), Number, {third}));
}

static const char *order_of(tkw_system view)
{
    static char letters[27];
    size_t count = 0;
    for (tkw_iter it = tkw_system_iterate(world, view); tkw_next(&it) && count < 26;)
        letters[count++] = name_of(it.entity);
    letters[count] = '\0';
    return letters;
}

#define assert_order(view, expected) assert_string_equal(order_of(view), expected)

TEST(each_goes_by_ascending_key_across_all_storage)
{
    add_system(BY_NUMBER, .each = note_each);
    spawn_three(3, -1, 2);
    assert_ok(tkw_add(world, c, Grid));
    spawn_with(Health);
    assert_ok(tkw_settle(world));
    run_steps(1);
    assert_trace(":B :C :A");
}

TEST(a_view_is_current_without_a_step)
{
    const tkw_system view = add_system(BY_NUMBER);
    assert_order(view, "");
    spawn_three(3, 1, 2);
    assert_order(view, "BCA");
    assert_ok(tkw_destroy(world, b));
    assert_order(view, "CA");
    assert_int_equal(tkw_system_count(world, view), 2);
}

TEST(several_views_of_one_component_keep_their_own_orders)
{
    const tkw_system up = add_system(BY_NUMBER), down = add_system(BY_NUMBER, .descending = true);
    spawn_three(3, 1, 2);
    assert_order(up, "BCA");
    assert_order(down, "ACB");
}

TEST(equal_keys_stay_in_the_order_of_joining_either_way_round)
{
    const tkw_system up = add_system(BY_NUMBER), down = add_system(BY_NUMBER, .descending = true);
    spawn_three(3, 2, 1);
    assert_order(up, "CBA");
    value_of(a, Number).value = value_of(b, Number).value = 1;
    assert_order(up, "ABC");
    assert_order(down, "ABC");
}

TEST(a_set_keeps_an_entitys_turn_and_rejoining_gives_it_the_last)
{
    const tkw_system view = add_system(BY_NUMBER);
    spawn_three(1, 1, 1);
    assert_ok(tkw_set(world, a, Number, {1}));
    assert_order(view, "ABC");
    assert_ok(tkw_remove(world, a, Number));
    assert_ok(tkw_set(world, a, Number, {1}));
    assert_order(view, "BCA");
}

TEST(a_view_follows_the_rest_of_its_query_and_leaves_out_the_disabled)
{
    const tkw_system view = add_system(BY_NUMBER, .query.none = TKW_TYPES(Frozen));
    spawn_three(1, 2, 3);
    assert_ok(tkw_add(world, a, Frozen));
    assert_ok(tkw_enable(world, b, false));
    assert_order(view, "C");
    assert_ok(tkw_remove(world, a, Frozen));
    assert_ok(tkw_enable(world, b, true));
    assert_order(view, "ABC");
}

TEST(an_entity_that_rejoins_between_two_looks_goes_last)
{
    const tkw_system view = add_system(BY_NUMBER);
    spawn_three(1, 1, 1);
    assert_ok(tkw_remove(world, a, Number));
    assert_ok(tkw_set(world, a, Number, {1}));
    assert_order(view, "BCA");
}

TEST(a_disabled_entity_keeps_its_turn_and_its_new_key_is_noticed)
{
    const tkw_system view = add_system(BY_NUMBER);
    spawn_three(5, 1, 1);
    assert_ok(tkw_enable(world, a, false));
    value_of(a, Number).value = 1;
    run_steps(1);
    assert_order(view, "BC");
    assert_ok(tkw_enable(world, a, true));
    assert_order(view, "ABC");
}

TEST(a_view_added_late_has_those_that_match_already)
{
    spawn_three(3, 1, 2);
    assert_order(add_system(BY_NUMBER), "BCA");
}

TEST(integers_sort_by_their_whole_range)
{
    spawn_as('A', Keys, {.tiny = 127, .huge = UINT64_MAX - 1, .wide = INT64_MAX});
    spawn_as('B', Keys, {.tiny = -128, .huge = UINT64_MAX, .wide = INT64_MAX - 1});
    spawn_as('C', Keys, {.tiny = 0, .huge = 1, .wide = INT64_MIN});
    assert_order(add_system(.order_by = TKW_KEY(Keys, tiny)), "BCA");
    assert_order(add_system(.order_by = TKW_KEY(Keys, huge)), "CAB");
    assert_order(add_system(.order_by = TKW_KEY(Keys, wide)), "CBA");
}

TEST(every_nan_is_highest_and_the_two_zeros_are_equal)
{
    const tkw_system floats = add_system(.order_by = TKW_KEY(Position, y));
    const tkw_system doubles = add_system(.order_by = TKW_KEY(Keys, real));
    const float keys[] = {NAN, -NAN, INFINITY, 0.0F, -0.0F, -1.5F, -INFINITY};
    for (size_t i = 0; i < LENGTH(keys); i++) {
        const tkw_entity e = named((char)('A' + i), tkw_spawn(world));
        assert_ok(tkw_set(world, e, Position, {0, keys[i]}));
        assert_ok(tkw_set(world, e, Keys, {.real = keys[i]}));
    }
    assert_order(floats, "GFDECAB");
    assert_order(doubles, "GFDECAB");
}

TEST(fixed_strings_sort_by_all_their_letters)
{
    spawn_as('A', Keys, {.word = "longwordzz"});
    spawn_as('B', Keys, {.word = "longwordza"});
    spawn_as('C', Keys, {.word = "long"});
    assert_order(add_system(.order_by = TKW_KEY(Keys, word)), "CBA");
}

TEST(a_growable_string_that_changes_in_place_is_noticed)
{
    const tkw_system view = add_system(.order_by = TKW_KEY(Purse, title));
    assert_ok(
        tkw_set(world, a = named('A', tkw_spawn(world)), Purse, {.title.text = "purse no 1"}));
    spawn_as('B', Purse, {.title.text = "purse no 2"});
    spawn_as('C', Purse, {.title.text = NULL});
    assert_order(view, "CAB");
    assert_ok(tkw_string_set(world, &value_of(a, Purse).title, "purse no 3"));
    assert_order(view, "CBA");
}

static int by_last_digit(const void *first, const void *second, void *user)
{
    ++*(int *)user;
    return ((const Number *)first)->value % 10 - ((const Number *)second)->value % 10;
}

#define BY_LAST_DIGIT BY_NUMBER, .compare = by_last_digit, .user = &seen.calls

TEST(a_comparison_takes_the_place_of_the_field)
{
    const tkw_system up = add_system(BY_LAST_DIGIT);
    const tkw_system down = add_system(BY_LAST_DIGIT, .descending = true);
    spawn_three(19, 31, 21);
    assert_order(up, "BCA");
    assert_order(down, "ABC");
    value_of(a, Number).value = 50;
    assert_order(up, "ABC");
}

TEST(only_what_has_changed_is_sorted_again)
{
    const tkw_system view = add_system(BY_LAST_DIGIT);
    const tkw_entity *entities = spawn_numbered(2000, TKW_TYPES(Enemy));
    order_of(view);
    seen.calls = 0;
    order_of(view);
    assert_int_equal(seen.calls, 0);
    value_of(entities[77], Number).value = 3;
    order_of(view);
    assert_in_range(seen.calls, 1, 2000);
}

static int by_coins(const void *first, const void *second, void *user)
{
    (void)user;
    return ((const Purse *)first)->coins.items[0] - ((const Purse *)second)->coins.items[0];
}

TEST(a_comparison_notices_a_change_to_a_growable_item)
{
    const tkw_system view = add_system(.order_by = TKW_KEY(Purse, coins), .compare = by_coins);
    int32_t coins[] = {1, 2};
    assert_ok(tkw_set(world, a = named('A', tkw_spawn(world)), Purse, {.coins = {coins, 1, 0}}));
    spawn_as('B', Purse, {.coins = {coins + 1, 1, 0}});
    assert_order(view, "AB");
    value_of(a, Purse).coins.items[0] = 3;
    assert_order(view, "BA");
}

static int meddle(const void *first, const void *second, void *user)
{
    seen.status = tkw_destroy(world, a);
    return by_last_digit(first, second, user);
}

TEST(a_comparison_cannot_change_the_world)
{
    const tkw_system view = add_system(BY_NUMBER, .compare = meddle, .user = &seen.calls);
    spawn_three(3, 1, 2);
    assert_order(view, "BCA");
    assert_logged(TKW_ERROR_BUSY, "");
    assert_status(seen.status, TKW_ERROR_BUSY);
}

static int at_random(const void *first, const void *second, void *user)
{
    (void)first, (void)second, (void)user;
    return (int)(scramble((uint32_t)seen.calls++) % 3) - 1;
}

TEST(a_comparison_that_contradicts_itself_loses_no_member)
{
    const tkw_system view = add_system(BY_NUMBER, .compare = at_random);
    spawn_numbered(500, TKW_TYPES(Enemy));
    for (tkw_iter it = tkw_system_iterate(world, view); tkw_next(&it);)
        seen.sum += value_of(it.entity, Number).value;
    assert_int_equal(seen.sum, 499 * 500 / 2);
}

static void shake_up(tkw_ctx *ctx, tkw_entity entity)
{
    note_each(ctx, entity);
    if (seen.calls++) return;
    assert_ok(tkw_set(ctx->world, a, Number, {9}));
    assert_ok(tkw_destroy(ctx->world, b));
    spawn_as('D', Number, {5});
}

TEST(a_run_skips_the_dead_and_the_newborn_and_repeats_nobody)
{
    add_system(BY_NUMBER, .each = shake_up);
    spawn_three(1, 2, 3);
    run_steps(1);
    assert_trace(":A :C");
    run_steps(1);
    assert_trace(":C :D :A");
}

TEST(loops_over_one_view_nest)
{
    const tkw_system view = add_system(BY_NUMBER);
    spawn_three(3, 1, 2);
    for (tkw_iter it = tkw_system_iterate(world, view); tkw_next(&it);)
        note("%c%s", name_of(it.entity), order_of(view));
    assert_trace("BBCA CBCA ABCA");
}

TEST(a_loop_ends_with_a_message_if_an_inner_one_sorts_again)
{
    const tkw_system view = add_system(BY_NUMBER);
    spawn_three(1, 2, 3);
    tkw_iter outer = tkw_system_iterate(world, view);
    assert_true(tkw_next(&outer));
    value_of(a, Number).value = 9;
    assert_order(view, "BCA");
    assert_false(tkw_next(&outer));
    assert_int_equal(log_count(), 1);
    log_clear();
}

TEST(a_loop_over_a_view_that_is_removed_ends)
{
    const tkw_system view = add_system(BY_NUMBER);
    spawn_three(1, 2, 3);
    tkw_iter it = tkw_system_iterate(world, view);
    assert_true(tkw_next(&it));
    assert_ok(tkw_system_remove(world, view));
    assert_false(tkw_next(&it));
    log_clear();
}

static uint64_t hash_after_looking(bool looks)
{
    reopen_world();
    const tkw_system view = add_system(BY_NUMBER);
    spawn_three(3, 1, 2);
    if (looks) order_of(view);
    assert_ok(tkw_remove(world, b, Number));
    value_of(a, Number).value = 0;
    if (looks) order_of(view);
    return tkw_hash(world);
}

TEST(looking_at_a_view_does_not_change_the_hash)
{
    assert_int_equal(hash_after_looking(true), hash_after_looking(false));
}

static uint64_t hash_after_joining(bool in_order)
{
    reopen_world();
    add_system(BY_NUMBER, .query.all = TKW_TYPES(Enemy));
    spawn_three(1, 1, 1);
    assert_ok(tkw_add(world, in_order ? a : b, Enemy));
    assert_ok(tkw_add(world, in_order ? b : a, Enemy));
    run_steps(1);
    return tkw_hash(world);
}

TEST(the_order_of_joining_is_hashed)
{
    assert_int_not_equal(hash_after_joining(true), hash_after_joining(false));
}

static void iterate_from_batch(tkw_batch *batch)
{
    tkw_iter it = tkw_system_iterate(batch->world, tkw_system_find(batch->world, "view"));
    seen.flag = tkw_next(&it);
}

TEST(a_batch_cannot_loop_over_a_view)
{
    add_system(BY_NUMBER, .name = "view");
    add_system(.reads = TKW_TYPES(Number), .batch = iterate_from_batch);
    spawn_three(1, 2, 3);
    (void)tkw_step(world, MS(1));
    assert_logged(TKW_ERROR_BUSY, "");
    assert_false(seen.flag);
}

TEST(an_order_that_cannot_be_kept_is_refused)
{
    assert_not_added(.name = "batched", BY_NUMBER, .batch = iterate_from_batch);
    assert_logged_once(TKW_ERROR_ARGUMENT, "batched", "order_by");
    assert_not_added(.name = "delayed", BY_NUMBER, .delay = lifetime_of, .expired = note_expiry);
    assert_logged_once(TKW_ERROR_ARGUMENT, "delayed", "order_by");
    assert_not_added(.name = "keyless", .compare = by_last_digit, .each = note_each);
    assert_logged_once(TKW_ERROR_ARGUMENT, "keyless", "order_by");
    assert_not_added(.name = "handle", .order_by = TKW_KEY(Target, entity));
    assert_logged_once(TKW_ERROR_ARGUMENT, "handle", "Target");
    assert_not_added(.name = "outside", .order_by = {TKW_TYPE_OF(Number), 64});
    assert_logged_once(TKW_ERROR_ARGUMENT, "outside", "Number");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
