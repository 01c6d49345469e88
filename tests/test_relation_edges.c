/* Links, hierarchy, injection, views and change queries where they meet callbacks and batches. */

#include "support/fixture.h"

typedef struct {
    tkw_entity target;
    int32_t speed;
} Chase;
TKW_COMPONENT(Chase, TKW_FIELDS(Chase, TKW_LINK(target, CLEAR), speed));

TEST(a_loop_over_referrers_that_sets_each_of_them_ends)
{
    const tkw_entity target = tkw_spawn(world);
    for (int i = 0; i < 3; i++)
        assert_ok(tkw_set(world, tkw_spawn(world), Chase, {target, 1}));
    for (tkw_iter iter = tkw_referrers(world, TKW_KEY(Chase, target), target);
         seen.calls < 100 && tkw_next(&iter); seen.calls++)
        assert_ok(tkw_set(world, iter.entity, Chase, {target, 2}));
    assert_int_equal(seen.calls, 3);
}

typedef struct {
    Number *player;
} Camera;
TKW_COMPONENT(Camera, TKW_FIELDS(Camera, TKW_WANTS(player, Number, "player")));

static tkw_entity spawn_player(void)
{
    const tkw_entity player = spawn_with(Number);
    assert_ok(tkw_set_name(world, player, "player"));
    return player;
}

static void destroy_player(tkw_batch *batch)
{
    (void)tkw_destroy(batch->world, tkw_named(batch->world, "player"));
}

static void note_player(tkw_ctx *ctx, const void *scratch)
{
    (void)scratch;
    seen.calls++;
    seen.flag = ((Camera *)ctx->state)->player != NULL;
}

TEST(reduce_has_no_pointer_to_what_its_batch_destroyed)
{
    spawn_player();
    spawn_with(Position);
    add_system(.state = TKW_TYPE_OF(Camera), .reads = TKW_TYPES(Position),
               .looks_up = TKW_TYPES(Number), .batch = destroy_player, .scratch_size = 1,
               .reduce = note_player);
    run_steps(1);
    assert_int_equal(seen.calls, 1);
    assert_false(seen.flag);
}

static void idle(tkw_ctx *ctx)
{
    (void)ctx;
}

TEST(a_state_that_is_found_from_outside_has_fresh_pointers)
{
    const tkw_entity player = spawn_player();
    add_system(.state = TKW_TYPE_OF(Camera), .update = idle);
    run_steps(1);
    assert_ok(tkw_destroy(world, player));
    assert_null(tkw_find(world, Camera, NULL)->player);
}

static void see_player(tkw_batch *batch)
{
    seen.flag = ((const Camera *)batch->state)->player != NULL;
}

TEST(a_batch_is_injected_with_a_component_only_if_it_looks_it_up)
{
    spawn_with(Position);
    const tkw_system spy = add_system(.name = "spy", .state = TKW_TYPE_OF(Camera),
                                      .reads = TKW_TYPES(Position), .batch = see_player);
    spawn_player();
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_ACCESS);
    assert_logged(TKW_ERROR_ACCESS, "spy", "Number", ".looks_up");
    assert_false(seen.flag);

    assert_ok(tkw_system_remove(world, spy));
    add_system(.state = TKW_TYPE_OF(Camera), .reads = TKW_TYPES(Position),
               .looks_up = TKW_TYPES(Number), .batch = see_player);
    run_steps(1);
    assert_true(seen.flag);
}

static void set_other(tkw_batch *batch)
{
    if (!seen.calls++) (void)tkw_set(batch->world, seen.other, Number, {7});
    seen.rows += batch->count;
}

TEST(a_batchs_change_to_an_entity_that_it_did_not_run_on_counts)
{
    const tkw_entity first = spawn_with(Number);
    seen.other = spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .changed = TKW_TYPES(Number), .batch = set_other,
               .serial = true);
    run_steps(1);
    seen.calls = seen.rows = 0;
    assert_ok(tkw_touch(world, first, Number));
    run_steps(3);
    assert_int_equal(seen.rows, 2);
}

static void spawn_once(tkw_batch *batch)
{
    if (!seen.calls++) (void)tkw_add(batch->world, tkw_spawn(batch->world), Number);
    seen.rows += batch->count;
}

TEST(an_entity_that_a_batch_spawns_is_new_to_its_system)
{
    spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .changed = TKW_TYPES(Number), .batch = spawn_once,
               .serial = true);
    run_steps(3);
    assert_int_equal(seen.rows, 2);
}

static void look_at_view(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)entity, (void)value;
    if (!seen.flag) return;
    for (tkw_iter iter = tkw_system_iterate(ctx->world, tkw_system_find(ctx->world, "view"));
         tkw_next(&iter);)
        seen.rows++;
}

static uint64_t hash_after_removal(bool looks)
{
    reopen_world();
    seen.flag = looks;
    add_system(.name = "view", .order_by = TKW_KEY(Number, value));
    tkw_observer_add(world,
                     &(tkw_observer_desc){.type = TKW_TYPE_OF(Number), .removed = look_at_view});
    assert_ok(tkw_remove(world, spawn_with(Number), Number));
    run_steps(1);
    return tkw_hash(world);
}

TEST(looking_at_a_view_during_a_removal_leaves_the_hash_alone)
{
    const uint64_t unseen = hash_after_removal(false);
    assert_int_equal(hash_after_removal(true), unseen);
}

TEST(a_cycle_is_still_refused_at_the_end_of_a_long_chain_of_small_trees)
{
    const tkw_entity root = tkw_spawn(world);
    tkw_entity tip = root;
    for (int i = 0; i < 20000; i++) {
        const tkw_entity upper = tkw_spawn(world), lower = tkw_spawn(world);
        assert_ok(tkw_attach(world, lower, upper));
        assert_ok(tkw_attach(world, upper, tip));
        tip = lower;
    }
    assert_refused(tkw_attach(world, root, tip), TKW_ERROR_ARGUMENT, "cycle");
}

/* More than the world remembers. */
static void unlink_many_others(void)
{
    const tkw_entity parent = tkw_spawn(world), child = tkw_spawn(world);
    for (int i = 0; i < 300; i++) {
        assert_ok(tkw_attach(world, child, parent));
        assert_ok(tkw_detach(world, child));
    }
}

/* How many of four children a loop sees, if each turn detaches `count` from the current one on. */
static int children_seen(int count)
{
    const tkw_entity parent = tkw_spawn(world), *children = spawn_numbered(4, TKW_TYPES(Enemy));
    for (int i = 0; i < 4; i++)
        assert_ok(tkw_attach(world, children[i], parent));
    int turns = 0;
    for (tkw_iter iter = tkw_children(world, parent); tkw_next(&iter); turns++) {
        const int at = value_of(iter.entity, Number).value;
        for (int i = at; i < at + count && i < 4; i++)
            assert_ok(tkw_detach(world, children[i]));
        unlink_many_others();
    }
    return turns;
}

TEST(after_a_flood_of_unlinkings_a_loop_goes_on_from_the_current_or_the_next_or_says_it_cannot)
{
    assert_int_equal(children_seen(0), 4);
    assert_int_equal(children_seen(1), 4);
    assert_int_equal(children_seen(4), 1);
    assert_int_equal(children_seen(2), 1);
    assert_logged_once(TKW_ERROR_LIMIT, "tkw_next", "tkw_destroy_later");
}

static void attach_badly(tkw_batch *batch)
{
    const tkw_entity child = tkw_batch_entity(batch, 0), parent = tkw_spawn(batch->world);
    seen.status = tkw_attach(batch->world, child, seen.other);
    seen.flag = !tkw_destroy(batch->world, parent) && !tkw_attach(batch->world, child, parent);
}

TEST(a_batchs_attach_is_refused_if_the_parent_is_dead_and_dropped_if_it_dies_first)
{
    const tkw_entity child = spawn_with(Number);
    assert_ok(tkw_destroy(world, seen.other = tkw_spawn(world)));
    add_system(.reads = TKW_TYPES(Number), .batch = attach_badly);
    run_steps(1);
    assert_logged_once(TKW_ERROR_HANDLE, "tkw_attach");
    assert_true(seen.status == TKW_ERROR_HANDLE && seen.flag && tkw_alive(world, child));
    assert_same(tkw_parent(world, child), NO_ENTITY);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
