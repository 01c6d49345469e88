/* Having many of a thing, and ending them in any order, changes neither results nor their order. */
#include "support/fixture.h"

#include <stdio.h>
#include <string.h>

enum { MANY = 200 };

static int heard[2 * MANY];
static int numbers[MANY];

static const char *numbered(int number)
{
    static char names[4][16];
    static unsigned turn;
    char *name = names[turn++ % LENGTH(names)];
    (void)snprintf(name, sizeof names[0], "n%04d", number);
    return name;
}

static void *tagged(int number)
{
    numbers[number] = number;
    return &numbers[number];
}

static int scattered(int index)
{
    return index * 77 % MANY;
}

static void note_member(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    heard[seen.calls++] = *(const int *)ctx->user;
}

static void note_value(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)value;
    note_member(ctx, entity);
}

static void idle(tkw_ctx *ctx)
{
    (void)ctx;
}

static void assert_heard_every(int stride)
{
    assert_int_equal(seen.calls, MANY / stride);
    for (int i = 0; i < seen.calls; i++)
        assert_int_equal(heard[i], i * stride);
    seen.calls = 0;
}

TEST(observers_keep_their_order_when_others_are_removed)
{
    tkw_observer observers[MANY];
    for (int i = 0; i < MANY; i++)
        observers[i] = tkw_observer_add(world, &(tkw_observer_desc){.type = TKW_TYPE_OF(Number),
                                                                    .user = tagged(i),
                                                                    .added = note_value});
    for (int i = 0; i < MANY; i++)
        if (scattered(i) % 4) assert_ok(tkw_observer_remove(world, observers[scattered(i)]));
    spawn_with(Number);
    assert_heard_every(4);
}

TEST(systems_hear_of_members_in_order_whichever_types_they_watch)
{
    const tkw_types lists[] = {TKW_TYPES(Number), TKW_TYPES(Health), {{NULL}}};
    tkw_system systems[MANY];
    for (int i = 0; i < MANY; i++)
        systems[i] = add_system(.query.all = lists[i % 3], .user = tagged(i),
                                .inserted = note_member, .removed = note_member);
    for (int i = 0; i < MANY; i++)
        if (scattered(i) % 2) assert_ok(tkw_system_remove(world, systems[scattered(i)]));
    const tkw_entity entity = spawn_with(Number, Health);
    run_steps(1);
    assert_heard_every(2);
    assert_ok(tkw_destroy(world, entity));
    assert_heard_every(2);
}

static void take_health(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_remove(ctx->world, entity, Health);
    note_member(ctx, entity);
}

static void note_number_is_readable(tkw_ctx *ctx, tkw_entity entity)
{
    seen.flag = tkw_has(ctx->world, entity, Number);
    note_member(ctx, entity);
}

TEST(a_system_that_was_passed_still_hears_before_the_value_goes)
{
    add_system(.query.any = TKW_TYPES(Number, Health), .user = tagged(0),
               .removed = note_number_is_readable);
    add_system(.query.all = TKW_TYPES(Number), .user = tagged(1), .removed = take_health);
    add_system(.query.all = TKW_TYPES(Number), .user = tagged(2), .removed = note_member);
    const tkw_entity entity = spawn_with(Number, Health);
    run_steps(1);
    assert_ok(tkw_remove(world, entity, Number));
    assert_true(seen.flag);
    assert_int_equal(seen.calls, 3);
    assert_memory_equal(heard, ((int[]){1, 0, 2}), 3 * sizeof(int));
}

TEST(a_long_cycle_is_refused_in_whatever_order_it_is_added)
{
    for (int i = 1; i < MANY; i++)
        add_system(.name = numbered(scattered(i)), .after = {numbered(scattered(i) - 1)},
                   .update = idle);
    tkw_system_desc first = {.name = numbered(0), .after = {numbered(MANY - 1)}, .update = idle};
    assert_int_equal(tkw_system_add(world, &first).id, 0);
    assert_logged_once(TKW_ERROR_ARGUMENT, "cycle");
    assert_ok(tkw_system_remove(world, tkw_system_find(world, numbered(MANY / 2))));
    add_described_system(&first);
    run_steps(1);
}

TEST(a_short_list_gets_the_first_names)
{
    for (int i = 0; i < MANY; i++)
        assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = numbered(scattered(i))}));
    const char *names[7];
    assert_int_equal(tkw_world_prefabs(world, names, LENGTH(names)), MANY);
    for (int i = 0; i < (int)LENGTH(names); i++)
        assert_string_equal(names[i], numbered(i));
}

TEST(a_restore_brings_back_labels_that_were_dropped)
{
    const tkw_action action = tkw_act(world, NO_ENTITY, TKW_WAIT(MS(5), .label = "first"));
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    for (int i = 0; i < MANY; i++) {
        const char *label = numbered(i);
        tkw_act(world, NO_ENTITY, TKW_WAIT(1, .label = label));
        run_steps(1);
    }
    assert_ok(tkw_snapshot_restore(world, snapshot));
    tkw_snapshot_free(snapshot);
    assert_string_equal(tkw_action_get(world, action).desc.label, "first");

    tkw_buffer save = {0};
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL));
    assert_ok(tkw_load_with(world, &(tkw_load_desc){.bytes = save.bytes, .size = save.size}, NULL));
    tkw_buffer_free(&save);
    assert_int_equal(tkw_action_find(world, NO_ENTITY, "first").index, action.index);
}

TEST(a_snapshot_is_restored_after_many_changed_systems_have_come_and_gone)
{
    spawn_numbered(3, TKW_TYPES(Health));
    add_system(.changed = TKW_TYPES(Number), .user = tagged(0), .each = note_member);
    tkw_snapshot *snapshot = NULL;
    uint64_t hash = 0;
    for (int i = 0; i < MANY; i++) {
        assert_ok(tkw_system_remove(world,
                                    add_system(.changed = TKW_TYPES(Health), .each = note_member)));
        if (i != MANY / 2) continue;
        snapshot = tkw_snapshot_take(world, NULL);
        hash = tkw_hash(world);
    }
    run_steps(1);
    assert_ok(tkw_snapshot_restore(world, snapshot));
    tkw_snapshot_free(snapshot);
    assert_int_equal(tkw_hash(world), hash);
    run_steps(1);
    assert_int_equal(seen.calls, 6);
}

static void define_number(const char *name, int value)
{
    assert_ok(tkw_prefab_add(
        world,
        &(tkw_prefab_desc){.name = name, .replace = true, .values = {TKW_WITH(Number, {value})}}));
}

static int number_from(const char *prefab)
{
    return value_of(tkw_instantiate(world, prefab), Number).value;
}

TEST(what_was_listed_of_a_prefab_outlasts_its_replacement)
{
    define_number("a", 1);
    const char *name;
    tkw_value value;
    tkw_world_prefabs(world, &name, 1);
    tkw_prefab_values(world, "a", &value, 1);
    for (int i = 0; i < MANY; i++)
        define_number("a", 2);
    assert_string_equal(name, "a");
    assert_int_equal(((const Number *)value.value)->value, 1);
}

TEST(an_inherited_value_outlasts_every_prefab_between)
{
    define_number("a", 1);
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "b", .inherits = "a"}));
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "c", .inherits = "b"}));
    for (int i = 0; i < 3; i++) {
        define_number("a", 2);
        define_number("b", 3);
    }
    assert_int_equal(number_from("c"), 1);
}

TEST(a_revert_gives_names_back_through_a_mark_that_was_kept)
{
    define_number("a", 1);
    const size_t mark = tkw_prefabs_mark(world);
    define_number("a", 2);
    (void)tkw_prefabs_mark(world);
    define_number("a", 3);
    define_number("b", 4);
    tkw_prefabs_keep(world);
    tkw_prefabs_revert(world, mark);
    assert_int_equal(number_from("a"), 1);
    assert_int_equal(tkw_world_prefabs(world, NULL, 0), 1);
    tkw_prefabs_keep(world);
    assert_logged_once(TKW_ERROR_ARGUMENT, "no mark is open");
}

static void revert_or_replace(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)entity, (void)value;
    if (seen.flag) tkw_prefabs_revert(ctx->world, 0);
    seen.flag = false;
    for (int i = 0; i < 3; i++) {
        define_number("parent", -1);
        define_number("child", -1);
    }
}

TEST(a_hook_may_replace_or_revert_the_prefab_that_is_being_instantiated)
{
    tkw_observer_add(world,
                     &(tkw_observer_desc){.type = TKW_TYPE_OF(Health), .added = revert_or_replace});
    for (int way = 0; way < 4; way++) {
        seen.flag = way % 2;
        if (seen.flag) assert_int_equal(tkw_prefabs_mark(world), 0);
        define_number("child", 100 + way);
        assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "parent",
                                                           .replace = true,
                                                           .values = {TKW_JUST(Health)},
                                                           .children = {"child"}}));
        if (way < 2)
            assert_true(tkw_instantiate(world, "parent").index);
        else
            assert_ok(tkw_prefab_apply(world, tkw_spawn(world),
                                       &(tkw_prefab_desc){.inherits = "parent"}));
        for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Number))); tkw_next(&it);)
            assert_int_equal(value_of(it.entity, Number).value, 100 + way);
        assert_count(1, .all = TKW_TYPES(Number));
        assert_ok(tkw_destroy_all(world, NULL));
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
