/* Prefabs. */
#include <stdio.h>

#include "support/walk.h"

typedef Number Greeter, Fragile, Regicide, Breeder, Herald;

typedef struct {
    tkw_string text;
} Title;

typedef struct {
    TKW_REF(Health) health;
} Healer;

/* Notes its own value, its Health, its parent's Health, and how many children it has. */
static void greet(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    const Health *own = tkw_get(ctx->world, entity, Health);
    const Health *parents = tkw_get(ctx->world, tkw_parent(ctx->world, entity), Health);
    note("%d:%d/%d/%d", ((Greeter *)value)->value, own ? own->points : 0,
         parents ? parents->points : 0, (int)tkw_child_count(ctx->world, entity));
}

static void destroy_self(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)value;
    assert_ok(tkw_destroy(ctx->world, entity));
}

static void destroy_parent(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    destroy_self(ctx, tkw_parent(ctx->world, entity), value);
}

static void breed(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)entity, (void)value;
    for (int i = 0; i < 40; i++) {
        char name[16];
        snprintf(name, sizeof name, "bred%d", seen.calls++);
        assert_ok(tkw_prefab_add(ctx->world, &(tkw_prefab_desc){.name = name, .inherits = "orc"}));
        assert_true(tkw_alive(ctx->world, tkw_instantiate(ctx->world, name)));
    }
}

TKW_COMPONENT(Greeter, TKW_FIELDS(Greeter, value), .init = greet);
TKW_COMPONENT(Fragile, TKW_FIELDS(Fragile, value), .init = destroy_self);
TKW_COMPONENT(Regicide, TKW_FIELDS(Regicide, value), .init = destroy_parent);
TKW_COMPONENT(Breeder, TKW_FIELDS(Breeder, value), .init = breed);
TKW_COMPONENT(Title, TKW_FIELDS(Title, TKW_STRING(text)));
TKW_COMPONENT(Healer, TKW_FIELDS(Healer, TKW_NEEDS(health, Health, NULL)));

static void proclaim(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)value;
    const Title *title = tkw_get(ctx->world, entity, Title);
    note("%s", title ? title->text.text : "untitled");
}

TKW_COMPONENT(Herald, TKW_FIELDS(Herald, value), .init = proclaim);

#define try_prefab(...) tkw_prefab_add(world, &(tkw_prefab_desc){__VA_ARGS__})
#define add_prefab(...) assert_ok(try_prefab(__VA_ARGS__))
#define try_many(...) tkw_instantiate_many(world, &(tkw_instance_desc){__VA_ARGS__})

static void add_orc(void)
{
    add_prefab(.name = "orc", .values = {TKW_WITH(Position, {1, 2}),
                                         {.type = TKW_TYPE_OF(Health)},
                                         {.type = TKW_TYPE_OF(Enemy)}});
}

static void add_numbered(const char *name, int32_t number)
{
    add_prefab(.name = name, .values = {TKW_WITH(Number, {number})});
}

static const char *numbers_below(tkw_entity root)
{
    for (tkw_iter it = tkw_descendants(world, root); tkw_next(&it);)
        note("%d", value_of(it.entity, Number).value);
    return trace_take();
}

TEST(an_instance_has_the_prefabs_values_defaults_and_tags)
{
    add_orc();
    assert_int_equal(tkw_count(world, NULL), 0);
    const tkw_entity orc = tkw_instantiate(world, "orc");
    assert_exactly(value_of(orc, Position).y, 2);
    assert_int_equal(value_of(orc, Health).points, 100);
    assert_true(tkw_has(world, orc, Enemy));
}

TEST(an_empty_prefab_makes_a_bare_entity)
{
    add_prefab(.name = "nothing");
    assert_true(tkw_alive(world, tkw_instantiate(world, "nothing")));
}

TEST(a_prefab_is_not_simulation_state)
{
    const uint64_t before = tkw_hash(world);
    add_orc();
    assert_int_equal(tkw_hash(world), before);
}

TEST(a_prefab_copies_its_name_and_values_and_each_instance_has_its_own)
{
    char text[] = "duke";
    add_prefab(.name = text, .values = {TKW_WITH(Title, {.text.text = text})});
    text[0] = 'n';
    const tkw_entity first = tkw_instantiate(world, "duke");
    assert_ok(tkw_string_set(world, &value_of(first, Title).text, "king"));
    assert_string_equal(value_of(tkw_instantiate(world, "duke"), Title).text.text, "duke");
}

TEST(a_prefab_can_override_add_to_and_leave_out_what_it_inherits)
{
    add_orc();
    add_prefab(.name = "chief", .inherits = "orc",
               .values = {TKW_WITH(Health, {500}), TKW_WITH(Anchor, {3})});
    add_prefab(.name = "ally", .inherits = "chief", .values = {TKW_WITH(Aligned, {4})},
               .without = TKW_TYPES(Enemy));
    const tkw_entity ally = tkw_instantiate(world, "ally");
    assert_exactly(value_of(ally, Position).x, 1);
    assert_int_equal(value_of(ally, Health).points, 500);
    assert_int_equal(value_of(ally, Anchor).value, 3);
    assert_int_equal(value_of(ally, Aligned).value, 4);
    assert_false(tkw_has(world, ally, Enemy));
    assert_int_equal(value_of(tkw_instantiate(world, "orc"), Health).points, 100);
}

TEST(children_are_attached_in_order_after_inherited_ones)
{
    add_numbered("wheel", 1), add_numbered("gun", 2);
    add_prefab(.name = "turret", .values = {TKW_WITH(Number, {3})}, .children = {"gun", "gun"});
    add_prefab(.name = "cart", .children = {"wheel", "wheel"});
    add_prefab(.name = "tank", .inherits = "cart", .children = {"turret", "wheel"});
    const tkw_entity tank = tkw_instantiate(world, "tank");
    assert_int_equal(tkw_child_count(world, tank), 4);
    assert_string_equal(numbers_below(tank), "1 1 3 2 2 1");
    assert_string_equal(numbers_below(tkw_instantiate(world, "cart")), "1 1");
}

TEST(each_of_many_instances_has_the_overrides_and_children_of_its_own)
{
    enum { COUNT = 2500 };
    static tkw_entity made[COUNT];
    add_orc(), add_numbered("axe", 1), add_numbered("shield", 2);
    add_prefab(.name = "raider", .inherits = "orc", .children = {"axe", "shield"});
    assert_ok(
        try_many(.prefab = "raider", .count = COUNT, .entities = made,
                 .values = {TKW_WITH(Health, {7}), TKW_WITH(Title, {.text.text = "raider"})}));
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(value_of(made[i], Health).points, 7);
        assert_exactly(value_of(made[i], Position).y, 2);
        assert_string_equal(value_of(made[i], Title).text.text, "raider");
        assert_string_equal(numbers_below(made[i]), "1 2");
    }
    assert_count(COUNT, .all = TKW_TYPES(Health));
    assert_false(tkw_has(world, tkw_instantiate(world, "raider"), Title));
}

TEST(no_instances_is_not_an_error)
{
    add_orc();
    assert_ok(try_many(.prefab = "orc"));
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(settling_does_not_move_a_crowd_of_instances)
{
    static tkw_entity made[2048];
    add_orc();
    assert_ok(try_many(.prefab = "orc", .count = LENGTH(made), .entities = made));
    const void *health = tkw_get(world, made[1500], Health);
    assert_ok(tkw_settle(world));
    assert_ptr_equal(tkw_get(world, made[1500], Health), health);
}

TEST(a_single_instance_is_born_in_its_home)
{
    add_orc();
    assert_ok(try_many(.prefab = "orc", .count = 600));
    assert_ok(tkw_settle(world));
    const tkw_entity orc = tkw_instantiate(world, "orc");
    const void *health = tkw_get(world, orc, Health);
    assert_ok(tkw_settle(world));
    assert_ptr_equal(tkw_get(world, orc, Health), health);
}

TEST(a_hook_sees_an_override_that_owns_memory)
{
    add_prefab(.name = "herald", .values = {TKW_WITH(Herald, {0})});
    assert_ok(try_many(.prefab = "herald", .count = 1,
                       .values = {TKW_WITH(Title, {.text.text = "duke"})}));
    assert_trace("duke");
}

TEST(hooks_see_overrides_and_a_whole_parent_and_run_for_instances_alone)
{
    add_prefab(.name = "cub", .values = {TKW_WITH(Greeter, {2})});
    add_prefab(.name = "bear", .values = {TKW_WITH(Greeter, {1}), TKW_WITH(Health, {5})},
               .children = {"cub"});
    assert_trace("");
    assert_ok(try_many(.prefab = "bear", .count = 1, .values = {TKW_WITH(Health, {9})}));
    assert_trace("1:9/0/0 2:0/9/0");
}

TEST(systems_hear_of_instances)
{
    add_orc();
    add_system(.query.all = TKW_TYPES(Health, Enemy), .inserted = note_inserted);
    named('A', tkw_instantiate(world, "orc"));
    run_steps(1);
    assert_trace("+A");
}

TEST(a_parent_that_a_hook_destroys_leaves_no_orphans)
{
    add_numbered("axe", 1);
    add_prefab(.name = "glass", .values = {TKW_WITH(Fragile, {0})}, .children = {"axe"});
    add_prefab(.name = "heir", .values = {TKW_WITH(Regicide, {0})}, .children = {"axe"});
    add_prefab(.name = "king", .children = {"axe", "heir", "axe"});
    try_many(.prefab = "glass", .count = 3);
    try_many(.prefab = "king", .count = 3);
    log_clear();
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(a_hook_may_add_and_instantiate_prefabs)
{
    add_orc(), add_numbered("axe", 1);
    add_prefab(.name = "nest", .values = {TKW_WITH(Breeder, {0})}, .children = {"axe"});
    assert_ok(try_many(.prefab = "nest", .count = 2));
    assert_count(80, .all = TKW_TYPES(Enemy));
    assert_count(2, .all = TKW_TYPES(Number));
}

TEST(a_dependency_is_found_among_the_prefabs_own_components)
{
    add_prefab(.name = "medic", .values = {{.type = TKW_TYPE_OF(Healer)}, TKW_WITH(Health, {5})});
    const tkw_entity medic = tkw_instantiate(world, "medic");
    assert_ptr_equal(tkw_use(world, value_of(medic, Healer).health, Health),
                     tkw_get(world, medic, Health));
}

TEST(a_child_that_lacks_a_dependency_leaves_none_of_the_instance)
{
    add_orc();
    add_prefab(.name = "quack", .values = {{.type = TKW_TYPE_OF(Healer)}});
    add_prefab(.name = "camp", .children = {"orc", "quack"});
    assert_refused(try_many(.prefab = "camp", .count = 3), TKW_ERROR_MISSING, "Healer", "Health");
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(a_prefab_needs_a_name_that_is_not_taken)
{
    add_numbered("axe", 1);
    assert_rejected(try_prefab(.name = "axe"), TKW_ERROR_NAME, "axe");
    assert_rejected(try_prefab(.name = NULL), TKW_ERROR_ARGUMENT, "name");
    assert_rejected(tkw_prefab_add(world, NULL), TKW_ERROR_ARGUMENT, "");
    assert_int_equal(value_of(tkw_instantiate(world, "axe"), Number).value, 1);
}

TEST(a_cycle_of_prefabs_is_refused_and_leaves_the_name_free)
{
    assert_rejected(try_prefab(.name = "egg", .inherits = "egg"), TKW_ERROR_ARGUMENT, "egg",
                    "cycle");
    assert_rejected(try_prefab(.name = "egg", .children = {"egg"}), TKW_ERROR_ARGUMENT, "egg",
                    "cycle");
    assert_rejected(try_prefab(.name = "egg", .children = {"hen"}), TKW_ERROR_NAME, "hen");
    add_prefab(.name = "egg");
}

TEST(an_unknown_prefab_makes_nothing)
{
    assert_same(tkw_instantiate(world, "dodo"), NO_ENTITY);
    assert_logged_once(TKW_ERROR_NAME, "dodo");
    assert_rejected(try_many(.prefab = "dodo", .count = 1), TKW_ERROR_NAME, "dodo");
    assert_rejected(tkw_instantiate_many(world, NULL), TKW_ERROR_ARGUMENT, "");
}

/* Nests prefabs that each have `width` of the one before, and gives how many are accepted. */
static int nest_until_refused(int width)
{
    char names[100][16] = {"p0"};
    add_prefab(.name = names[0]);
    for (int level = 1; level < 100; level++) {
        snprintf(names[level], sizeof names[level], "p%d", level);
        tkw_prefab_desc desc = {.name = names[level]};
        for (int i = 0; i < width; i++)
            desc.children[i] = names[level - 1];
        if (tkw_prefab_add(world, &desc) == TKW_OK) continue;
        assert_logged_once(TKW_ERROR_LIMIT, names[level]);
        return level;
    }
    return -1;
}

TEST(a_prefab_can_be_64_levels_deep)
{
    assert_int_equal(nest_until_refused(1), 64);
    tkw_instantiate(world, "p63");
    assert_int_equal(tkw_count(world, NULL), 64);
}

TEST(a_prefab_of_more_than_a_million_entities_is_refused)
{
    assert_int_equal(nest_until_refused(TKW_MAX_CHILDREN), 5);
}

TEST(a_prefab_can_have_1024_components)
{
    static tkw_value values[1025];
    for (int i = 0; i < 1024; i++) {
        char name[16];
        snprintf(name, sizeof name, "g%d", i);
        values[i].type = tkw_group(world, name);
    }
    assert_ok(try_prefab(.name = "full", .more_values = values));
    assert_refused(
        try_prefab(.name = "over", .inherits = "full", .values = {TKW_WITH(Number, {1})}),
        TKW_ERROR_LIMIT, "over");
    assert_refused(try_prefab(.name = "twice", .values = {values[9]}, .more_values = values),
                   TKW_ERROR_ARGUMENT, "g9", "twice");
    assert_int_equal(tkw_groups_of(world, tkw_instantiate(world, "full"), NULL, 0), 1024);
    assert_ok(try_many(.prefab = "full", .count = 1, .values = {TKW_WITH(Number, {1})}));
    assert_count(1, .all = TKW_TYPES(Number));
}

TEST(a_prefab_can_have_more_children_than_its_array_holds)
{
    const char *children[41] = {0};
    for (int i = 0; i < 40; i++)
        children[i] = "leaf";
    assert_ok(try_prefab(.name = "leaf"));
    assert_ok(try_prefab(.name = "tree", .children = {"leaf"}, .more_children = children));
    assert_int_equal(tkw_child_count(world, tkw_instantiate(world, "tree")), 41);
}

TEST(a_replaced_prefab_lives_on_in_those_built_on_it)
{
    assert_ok(try_prefab(.name = "base", .values = {TKW_WITH(Number, {1})}));
    assert_ok(try_prefab(.name = "heir", .inherits = "base"));
    assert_ok(try_prefab(.name = "base", .values = {TKW_WITH(Number, {2})}, .replace = true));
    assert_memory_equal(&value_of(tkw_instantiate(world, "base"), Number), &(Number){2},
                        sizeof(Number));
    assert_memory_equal(&value_of(tkw_instantiate(world, "heir"), Number), &(Number){1},
                        sizeof(Number));
    assert_int_equal(tkw_world_prefabs(world, NULL, 0), 2);
}

static void try_to_instantiate(tkw_world *batch_world)
{
    seen.entity = tkw_instantiate(batch_world, "orc");
    seen.flag = tkw_alive(batch_world, seen.entity);
    seen.status = tkw_prefab_add(batch_world, &(tkw_prefab_desc){.name = "new"});
}

TEST(a_batch_queues_an_instance_but_cannot_add_a_prefab)
{
    add_orc();
    in_a_batch(try_to_instantiate);
    assert_logged_once(TKW_ERROR_BUSY, "tkw_prefab_add", "batch");
    assert_false(seen.flag);
    assert_count(1, .all = TKW_TYPES(Health));
    assert_status(seen.status, TKW_ERROR_BUSY);
}

static const tkw_entity *rivals;

static void destroy_rival(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)entity, (void)value;
    if (!seen.calls++) assert_ok(tkw_destroy(ctx->world, rivals[1]));
}

typedef Number Usurper;
TKW_COMPONENT(Usurper, TKW_FIELDS(Usurper, value), .init = destroy_rival);

TEST(a_child_whose_parent_an_earlier_instances_hook_destroyed_is_not_left_behind)
{
    static tkw_entity parents[3];
    add_prefab("child", .values = {{.type = TKW_TYPE_OF(Usurper)}});
    add_prefab("parent", .children = {"child"});
    rivals = parents;
    assert_ok(try_many("parent", .count = 3, .entities = parents));
    assert_int_equal(tkw_count(world, NULL), 4);
    assert_true(tkw_child_count(world, parents[0]) == 1 && tkw_child_count(world, parents[2]) == 1);
}

TEST(a_value_for_a_tag_and_more_instances_than_a_world_holds_are_refused)
{
    assert_refused(try_prefab("a", .values = {{TKW_TYPE_OF(Enemy), &seen}}), TKW_ERROR_ARGUMENT,
                   "Enemy is a tag");
    add_prefab(.name = "a");
    assert_refused(try_many("a", .count = SIZE_MAX), TKW_ERROR_LIMIT, "too many");
    assert_int_equal(tkw_count(world, NULL), 0);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
