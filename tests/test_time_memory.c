/* Running out of memory, at every allocation of a scenario that uses time and scheduling. */
#include <string.h>

#include "support/retry.h"
#include "support/timeline.h"

enum { COUNT = 40 };

static struct {
    tkw_system delayed, charging;
    tkw_entity entities[COUNT];
    int expiries[COUNT], charged_expiries[COUNT], rings[COUNT];
} scene;

static tkw_time count_expiry(tkw_ctx *ctx, tkw_entity entity)
{
    ((int *)ctx->user)[value_of(entity, Number).value]++;
    return TKW_NEVER;
}

static tkw_time health_as_delay(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx;
    return MS(value_of(entity, Health).points);
}

static void charge_health(tkw_ctx *ctx, tkw_entity entity, tkw_time elapsed)
{
    (void)ctx;
    value_of(entity, Health).points -= in_ms(elapsed);
}

static tkw_time lose_health(tkw_ctx *ctx, tkw_entity entity)
{
    assert_ok(tkw_remove(ctx->world, entity, Health));
    return count_expiry(ctx, entity);
}

static void count_ring(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner;
    scene.rings[((const Number *)payload)->value]++;
}

#define insist_on_system(handle, ...) \
    insist(((handle) = tkw_system_add(world, &(tkw_system_desc){__VA_ARGS__})).id != 0)

/* A step that had to put work off says so. */
static void survive(tkw_status status)
{
    if (status) assert_status(status, TKW_ERROR_MEMORY);
    if (status) assert_logged(TKW_ERROR_MEMORY, "out of memory");
}

static void build_schedule(void)
{
    insist_ok(tkw_clock_add(world, "menu"));
    insist_ok(tkw_phase_add(
        world,
        &(tkw_phase_desc){.name = "fixed", .fixed = true, .period = MS(5), .clock = "menu"}));
    insist_ok(tkw_timer_register(
        world,
        &(tkw_timer_callback){.name = "ring", .fire = count_ring, .payload = TKW_TYPE_OF(Number)}));
    insist_on_system(scene.delayed, .name = "delayed", .phase = "fixed", .user = scene.expiries,
                     .query.all = TKW_TYPES(Lifetime), .after = {"charging", "absent"},
                     .paused_by = TKW_TYPES(Frozen), .restarted_by = TKW_TYPES(Lifetime),
                     .delay = lifetime_of, .expired = count_expiry);
    insist_on_system(scene.charging, .name = "charging", .user = scene.charged_expiries,
                     .query.all = TKW_TYPES(Health), .before = {"delayed"},
                     .delay = health_as_delay, .expired = lose_health, .charge = charge_health);
    insist(tkw_report_frame_rate(world, TKW_SECOND, NULL, NULL).id != 0);
}

static void populate(int i)
{
    tkw_entity e;
    insist((e = tkw_spawn(world)).index != 0);
    scene.entities[i] = e;
    insist_ok(tkw_set(world, e, Number, {i}));
    insist_ok(tkw_set(world, e, Lifetime, {MS(3) * i}));
    insist_ok(tkw_add(world, e, Health));
    if (i % 4 == 0) insist_ok(tkw_deadline_set(world, scene.delayed, e, MS(20)));
    if (i % 4 == 1) insist_ok(tkw_deadline_extend(world, scene.charging, e, MS(20)));
    if (i % 4 == 2) insist_ok(tkw_deadline_pause(world, scene.delayed, e, true));
    insist(start_timer(.callback = "ring", .delay = MS(i), .payload = &(Number){i},
                       .clock = i % 2 ? "menu" : NULL, .owner = i % 3 ? e : NO_ENTITY)
               .index != 0);
}

/* Refuses `count` allocations from the `first`, and says whether the scenario got that far. */
static bool run_scenario(size_t first, size_t count)
{
    reopen_world();
    memset(&scene, 0, sizeof scene);
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;

    build_schedule();
    for (int i = 0; i < COUNT; i++)
        populate(i);
    survive(tkw_step(world, MS(30)));
    for (int i = 2; i < COUNT; i += 4)
        assert_ok(tkw_deadline_pause(world, scene.delayed, scene.entities[i], false));
    survive(tkw_phase_run(world, "fixed", 0, NULL));
    survive(tkw_fast_forward(world, MS(50)));
    survive(tkw_step(world, MS(80)));

    const bool refused = world_heap.refusals > 0;
    heap_refuse_none(&world_heap);
    assert_ok(tkw_fast_forward(world, TKW_NEVER));
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(scene.expiries[i], 1);
        assert_int_equal(scene.charged_expiries[i], 1);
        assert_int_equal(scene.rings[i], 1);
    }

    heap_refuse_all(&world_heap);
    assert_ok(tkw_system_remove(world, scene.charging));
    assert_ok(tkw_destroy(world, scene.entities[1]));
    return refused;
}

TEST(any_one_allocation_may_fail_and_everything_still_fires_once)
{
    assert_true(refuse_from_each_allocation(run_scenario, 1) > 50);
}

TEST(memory_may_run_out_at_any_allocation_and_everything_still_fires_once)
{
    assert_true(refuse_from_each_allocation(run_scenario, SIZE_MAX / 2) > 50);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
