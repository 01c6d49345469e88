/* Plugins that are loaded with dlopen, and that have their own copy of the library. */
#include "loader.h"
#include "plugin.h"
#include "support/timeline.h"

typedef Number Seed, Made;
TKW_COMPONENT(Seed, TKW_FIELDS(Seed, value));
TKW_COMPONENT(Made, TKW_FIELDS(Made, value));

/* The world goes before the plugin does. */
static void with_each_guest(int threads, void (*body)(void))
{
    for (int level = 0; level <= 2; level += 2) {
        open_world((tkw_world_desc){.threads = threads});
        open_plugin("guest", level);
        assert_true(IN_PLUGIN(tkw_spawn) != tkw_spawn);
        body();
        close_world();
        dlclose(library);
    }
}

enum { SEEDS = 2500 };

static void plant_seeds(void)
{
    for (int32_t i = 0; i < SEEDS; i++)
        assert_ok(tkw_set(world, tkw_spawn(world), Seed, {i}));
}

static void breed_in_the_hosts_step(void)
{
    plant_seeds();
    IN_PLUGIN(add_breeder)(world);
    run_steps(1);
    assert_count(SEEDS, .all = TKW_TYPES(Made));
    for (tkw_iter iter = tkw_iterate(world, QUERY(.all = TKW_TYPES(Made))); tkw_next(&iter);)
        assert_int_equal(value_of(iter.entity, Made).value,
                         value_of(tkw_parent(world, iter.entity), Seed).value + 10);
}

TEST(a_plugins_batch_can_look_up_and_queue_in_the_hosts_step)
{
    with_each_guest(1, breed_in_the_hosts_step);
    with_each_guest(3, breed_in_the_hosts_step);
}

static void destroy_all(tkw_batch *batch)
{
    for (int i = 0; i < batch->count; i++)
        tkw_destroy(batch->world, tkw_batch_entity(batch, i));
}

static void destroy_in_the_plugins_step(void)
{
    plant_seeds();
    add_system(.reads = TKW_TYPES(Seed), .batch = destroy_all);
    assert_ok(IN_PLUGIN(step_once)(world));
    assert_count(0, .all = TKW_TYPES(Seed));
}

TEST(the_hosts_batch_can_queue_in_a_plugins_step)
{
    with_each_guest(3, destroy_in_the_plugins_step);
}

static void act_first(void)
{
    const tkw_entity entity = tkw_spawn(world);
    IN_PLUGIN(destroy_by_action)(world, entity);
    run_steps(2);
    assert_false(tkw_alive(world, entity));
}

TEST(a_plugin_can_be_the_first_to_use_actions)
{
    with_each_guest(1, act_first);
}

static void ring(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
    seen.calls++;
}

static void share_timers(void)
{
    add_callback(.name = "ring", .fire = ring);
    const tkw_entity doomed = tkw_spawn(world), survivor = tkw_spawn(world);
    start_timer(.callback = "ring", .delay = TKW_SECOND, .owner = survivor);
    IN_PLUGIN(start_owned_timer)(world, survivor);
    IN_PLUGIN(start_owned_timer)(world, doomed);
    assert_ok(tkw_destroy(world, doomed));
    assert_ok(IN_PLUGIN(tkw_step)(world, TKW_SECOND));
    assert_int_equal(seen.calls, 2);
}

TEST(both_copies_can_give_timers_owners)
{
    with_each_guest(1, share_timers);
}

TEST(a_plugin_that_replaces_another_gets_its_own_component)
{
    static const char *const names[] = {"Fire", "Wind", "Cold"};
    for (int level = 0; level <= 2; level += 2) {
        reopen_world();
        const tkw_entity entity = tkw_spawn(world);
        for (size_t i = 0; i < LENGTH(names); i++) {
            open_plugin(names[i], level);
            assert_int_equal(IN_PLUGIN(give_element)(world, entity), i == 2 ? 10 : 1);
            dlclose(library);
        }
        for (size_t i = 0; i < LENGTH(names); i++)
            assert_int_equal(*(int32_t *)existing_value(entity, tkw_type_find(world, names[i])), 1);
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
