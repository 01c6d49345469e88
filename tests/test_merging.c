/* Saving some entities, and adding a save's entities to a world. */
#include "support/owning.h"
#include "support/playground.h"
#include "support/saving.h"
#include "support/timeline.h"
#include "support/walk.h"

typedef struct {
    tkw_entity quarry;
    TKW_ARRAY_OF(tkw_entity) friends;
    tkw_node node;
    TKW_REF(Health) health;
} Hunter;
TKW_COMPONENT(Hunter, TKW_FIELDS(Hunter, TKW_LINK(quarry, CLEAR), TKW_GROWABLE(friends),
                                 TKW_NODE(node), TKW_NEEDS(health, Health, NULL)));

#define PACK(owner) ((tkw_list){TKW_KEY(Hunter, node), owner})

static tkw_entity arrivals[8];

static void collect(tkw_ctx *ctx, tkw_entity entity)
{
    assert_ptr_equal(ctx->user, arrivals);
    arrivals[seen.calls++] = entity;
}

#define merge() load(.merge = true, .merged = collect, .user = arrivals)

static void reopen_with_types(void)
{
    reopen_world();
    const tkw_types types = TKW_TYPES(Hunter, Health, Target, Number, Enemy);
    for (int i = 0; types.items[i]; i++)
        assert_ok(tkw_register_type(world, types.items[i]));
}

/* A has the children C and B, which are in its pack with X between them. X is not saved. */
static void save_a_family(void)
{
    assert_ok(tkw_destroy(world, tkw_spawn(world)));
    cast("XABC");
    const tkw_entity a = the('A');
    for (const char *letter = "CXB"; *letter; letter++) {
        const tkw_entity e = the(*letter);
        assert_ok(tkw_set(world, e, Health, {*letter}));
        assert_ok(tkw_set(
            world, e, Hunter,
            {*letter == 'B' ? the('X') : a, .friends = {(tkw_entity[]){the('X'), a}, 2, 0}}));
        assert_ok(tkw_list_push_back(world, PACK(a), e));
        if (*letter != 'X') assert_ok(tkw_attach(world, e, a));
    }
    assert_ok(tkw_set(world, a, Target, {the('X')}));
    assert_ok(tkw_set(world, the('B'), Target, {the('C')}));
    assert_ok(tkw_set_name(world, a, "alpha"));
    assert_ok(tkw_add_type(world, a, tkw_group(world, "wolves")));
    assert_ok(tkw_set_owner(world, the('B'), a));
    assert_ok(tkw_set_owner(world, the('C'), the('X')));
    assert_ok(tkw_enable(world, the('C'), false));
    run_steps(1);
    save(.entities = &a, .count = 1);
}

static void assert_family(const tkw_entity *family)
{
    const tkw_entity a = named('A', family[0]), b = named('B', family[1]);
    const tkw_entity c = named('C', family[2]);
    assert_walk(tkw_children(world, a), "CB");
    assert_walk(tkw_list_forward(world, PACK(a)), "CB");
    assert_walk(tkw_referrers(world, TKW_KEY(Hunter, quarry), a), "C");
    assert_walk(tkw_owned_by(world, a), "B");
    assert_true(tkw_has_type(world, a, tkw_group(world, "wolves")));
    assert_true(tkw_enabled(world, b) && !tkw_enabled(world, c));
    assert_same(value_of(b, Target).entity, c);
    assert_same(value_of(c, Hunter).friends.items[1], a);
    assert_ptr_equal(tkw_use(world, value_of(b, Hunter).health, Health), &value_of(b, Health));

    assert_same(value_of(a, Target).entity, NO_ENTITY);
    assert_same(value_of(b, Hunter).quarry, NO_ENTITY);
    assert_same(value_of(c, Hunter).friends.items[0], NO_ENTITY);
    assert_same(tkw_owner(world, c), NO_ENTITY);
}

TEST(a_part_of_a_world_loads_with_no_entity_for_what_was_left_out)
{
    save_a_family();
    assert_walk(tkw_list_forward(world, PACK(the('A'))), "CXB");
    reopen_with_types();
    assert_ok(load());
    run_steps(1);
    assert_count(3, .disabled_too = true);
    assert_family((tkw_entity[]){tkw_named(world, "alpha"), {2, 1}, {3, 1}});
}

TEST(merged_twice_it_leaves_two_copies_each_with_its_own_references)
{
    save_a_family();
    reopen_with_types();
    assert_ok(tkw_destroy(world, spawn_numbered(5, TKW_TYPES(Enemy))[2]));
    assert_ok(merge());
    assert_ok(merge());
    assert_int_equal(seen.calls, 6);
    run_steps(1);
    assert_count(10, .disabled_too = true);
    assert_family(arrivals);
    assert_string_equal(tkw_name(world, arrivals[0]), "alpha");
    assert_ok(tkw_destroy(world, arrivals[0]));
    assert_family(arrivals + 3);
    assert_null(tkw_name(world, arrivals[3]));
    assert_int_equal(tkw_epoch(world), 0);
}

TEST(a_query_and_a_list_choose_together_and_a_dead_entity_is_refused)
{
    const tkw_entity *all = spawn_numbered(3000, TKW_TYPES(Health));
    for (int i = 0; i < 3000; i += 1000)
        assert_ok(tkw_add(world, all[i], Enemy));
    assert_ok(tkw_settle(world));
    assert_ok(tkw_destroy(world, all[9]));
    tkw_buffer buffer = {0};
    assert_refused(
        tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer, .entities = all + 9, .count = 1},
                      NULL),
        TKW_ERROR_HANDLE, "dead");
    save(.query = QUERY(.all = TKW_TYPES(Enemy)), .entities = all + 1999, .count = 2);
    assert_ok(merge());
    assert_int_equal(seen.calls, 4);
    for (int i = 0; i < 4; i++)
        note("%d", (int)value_of(arrivals[i], Number).value);
    assert_trace("0 1000 1999 2000");

    save(.query = QUERY(.all = TKW_TYPES(Frozen)));
    assert_ok(load());
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(an_empty_list_of_entities_saves_none)
{
    const tkw_entity e = spawn_with(Health);
    save(.entities = &e, .count = 0);
    assert_ok(merge());
    assert_int_equal(seen.calls, 0);
}

static void greet(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    const tkw_entity other = ((const Target *)value)->entity;
    note("%s:%d", tkw_name(ctx->world, entity), tkw_has(ctx->world, other, Health));
    if (seen.flag && tkw_alive(ctx->world, other)) tkw_destroy(ctx->world, other);
}

typedef Target Greeter;
TKW_COMPONENT(Greeter, TKW_FIELDS(Greeter, entity), .init = greet);

static void save_two_greeters(void)
{
    const tkw_entity *both = spawn_numbered(2, TKW_TYPES(Health, Lifetime));
    for (int i = 0; i < 2; i++) {
        assert_ok(tkw_set_name(world, both[i], i ? "b" : "a"));
        assert_ok(tkw_set(world, both[i], Greeter, {both[!i]}));
        value_of(both[i], Lifetime).span = MS(10);
    }
    add_delayed(.name = "fuse", .expired = note_expiry);
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Grid)});
    run_steps(6);
    save();
    reopen_with_types();
    assert_ok(tkw_register(world, Greeter));
}

TEST(merged_entities_are_new_to_hooks_and_systems_and_the_rest_of_a_save_stays_out)
{
    save_two_greeters();
    add_delayed(.name = "other", .expired = note_expiry, .inserted = note_inserted);
    run_steps(2);
    assert_ok(merge());
    assert_trace("a:1 b:1");
    named('A', arrivals[0]);
    named('B', arrivals[1]);
    step_to(20, 1);
    assert_trace("+A +B A@12 B@12");
}

TEST(a_hook_may_destroy_an_entity_that_is_still_being_merged)
{
    save_two_greeters();
    assert_refused(merge(), TKW_ERROR_NAME, "Lifetime");
    assert_int_equal(tkw_count(world, NULL), 0);
    seen.flag = true;
    assert_ok(load(.merge = true, .merged = collect, .user = arrivals, .skip_unknown = true));
    assert_trace("a:1");
    assert_int_equal(seen.calls, 1);
    assert_int_equal(tkw_count(world, NULL), 1);
}

typedef struct {
    TKW_REF(Grid) grid;
} Needy;
TKW_COMPONENT(Needy, TKW_FIELDS(Needy, TKW_NEEDS(grid, Grid, NULL)));

TEST(a_merge_that_lacks_a_needed_service_leaves_no_entity)
{
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Grid)});
    spawn_with(Health);
    spawn_with(Needy);
    save();
    reopen_with_types();
    assert_ok(tkw_register(world, Needy));
    assert_refused(merge(), TKW_ERROR_MISSING, "Needy", "Grid");
    assert_true(tkw_count(world, NULL) == 0 && seen.calls == 0);
    assert_refused(load(.merged = collect), TKW_ERROR_ARGUMENT, ".merge");
}

static size_t population(void)
{
    return tkw_count(world, QUERY(.disabled_too = true));
}

TEST(any_part_of_a_busy_world_loads_merges_and_plays_on)
{
    for (uint32_t seed = 0; seed < 24; seed++) {
        reopen_world();
        playground_define(world, 60);
        assert_ok(tkw_seed(world, seed));
        assert_ok(playground_play(world, 10 + 3 * (int)seed));
        playground_meddle(world);
        tkw_entity some[64];
        size_t count = 0;
        for (tkw_iter it = tkw_iterate(world, NULL); count < LENGTH(some) && tkw_next(&it);)
            if (scramble(seed + it.entity.index) % 2) some[count++] = it.entity;
        save(.entities = seed % 4 ? some : NULL, .count = seed % 4 ? count : 0);

        const size_t before = population();
        assert_ok(load(.merge = true));
        const size_t added = population() - before;
        assert_in_range(added, count, before);
        assert_ok(playground_play(world, 5));
        reopen_world();
        playground_define(world, 60);
        assert_ok(load());
        assert_int_equal(population(), added);
        assert_ok(playground_play(world, 5));
        save();
        assert_ok(load());
    }
}

static bool save_some_with_little_memory(size_t first, size_t count)
{
    const size_t refusals = world_heap.refusals;
    const tkw_entity a = the('A');
    tkw_buffer buffer = {0};
    tkw_trim(world); /* or it would use the last one's memory */
    refuse_allocations(first, count);
    const bool failed = ran_out_of_memory(tkw_save_with(
        world, &(tkw_save_desc){.buffer = &buffer, .entities = &a, .count = 1}, NULL));
    assert_int_equal(buffer.size, failed ? 0 : saved.size);
    tkw_buffer_free(&buffer);
    return world_heap.refusals > refusals;
}

static bool merge_with_little_memory(size_t first, size_t count)
{
    reopen_with_types();
    refuse_allocations(first, count);
    if (ran_out_of_memory(merge())) {
        assert_true(population() == 0 && seen.calls == 0);
        assert_ok(merge());
    }
    assert_family(arrivals);
    return world_heap.refusals > 0;
}

TEST(a_merge_that_runs_out_of_memory_leaves_no_entity)
{
    save_a_family();
    assert_in_range(refuse_from_each_allocation(save_some_with_little_memory, 1), 20, 1000);
    assert_in_range(refuse_from_each_allocation(merge_with_little_memory, 1), 20, 1000);
    assert_in_range(refuse_from_each_allocation(merge_with_little_memory, 9999), 20, 1000);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
