/* Running out of memory, at every allocation of a scenario with owning values, services, events
 * and ordered views. The fixture finds any leak. */
#include <string.h>

#include "support/owning.h"
#include "support/retry.h"
#include "support/timeline.h"

enum { COUNT = 12 };

typedef Number Hit, Score;

typedef struct {
    TKW_REF(Score) score;
} Scorer;

TKW_DESCRIBE(Hit, TKW_FIELDS(Hit, value));
TKW_DESCRIBE(Score, TKW_FIELDS(Score, value));
TKW_COMPONENT(Scorer, TKW_FIELDS(Scorer, TKW_NEEDS(score, Score, "home")));

static struct {
    tkw_system view;
    tkw_entity entities[COUNT];
    int observed[3 * COUNT], read[3 * COUNT];
} scene;

#define insist_on_system(...) insist(tkw_system_add(world, &(tkw_system_desc){__VA_ARGS__}).id != 0)

static void observe_hit(tkw_ctx *ctx, tkw_entity target, const void *value)
{
    (void)ctx, (void)target;
    scene.observed[((const Hit *)value)->value]++;
}

static void read_hits(tkw_ctx *ctx)
{
    for (Hit hit; tkw_receive(ctx, Hit, &hit, NULL);)
        scene.read[hit.value]++;
}

static void ignore_change(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx, (void)entity, (void)value;
}

static void spend(tkw_batch *batch)
{
    Purse *purses = tkw_write(batch, Purse);
    for (int32_t i = 0; i < batch->count; i++) {
        (void)tkw_push(batch->world, &purses[i].coins, int32_t, i);
        (void)tkw_set(batch->world, tkw_batch_entity(batch, i), Boxed, {&i});
        (void)tkw_set(batch->world, tkw_batch_entity(batch, i), Purse, purses[i]);
        (void)tkw_post(batch->world, NO_ENTITY, Score, {i});
    }
}

static void wire_up(void)
{
    const tkw_service_desc score = {.type = TKW_TYPE_OF(Score), .name = "home"};
    const tkw_service_desc bank = {.type = TKW_TYPE_OF(Purse),
                                   .value = &(Purse){.title.text = "bank"}};
    const tkw_observer_desc hits = {.type = TKW_TYPE_OF(Hit), .received = observe_hit};
    const tkw_observer_desc purses = {.type = TKW_TYPE_OF(Purse), .changed = ignore_change};
    insist_ok(tkw_seed(world, 3));
    insist(tkw_service_add(world, &score) != NULL);
    insist(tkw_service_add(world, &bank) != NULL);
    insist(tkw_observer_add(world, &hits).id != 0);
    insist(tkw_observer_add(world, &purses).id != 0);
    insist_on_system(.name = "read", .events = TKW_TYPES(Hit, Score), .update = read_hits);
    insist_on_system(.name = "view", .order_by = TKW_KEY(Number, value), .descending = true);
    insist_on_system(.name = "titles", .order_by = TKW_KEY(Purse, title), .each = note_each);
    insist_on_system(.name = "spend", .writes = TKW_TYPES(Purse), .batch = spend);
    insist_on_system(.name = "watch", .query.all = TKW_TYPES(Purse), .changed = TKW_TYPES(Purse),
                     .each = note_each);
    scene.view = tkw_system_find(world, "view");
}

static void populate(int32_t i)
{
    tkw_entity e, clone;
    insist((e = tkw_spawn(world)).index != 0);
    scene.entities[i] = e;
    insist_ok(tkw_set(world, e, Number, {i}));
    insist_ok(tkw_set(world, e, Boxed, {&i}));
    insist_ok(tkw_set(world, e, Purse, {.title.text = "purse", .coins = {&i, 1, 0}}));
    insist_ok(tkw_add(world, e, Scorer));
    insist_ok(tkw_resize(world, &value_of(e, Purse).coins, 100));
    insist_ok(tkw_string_set(world, &value_of(e, Purse).title, "a purse with a longer title"));
    insist_ok(tkw_touch(world, e, Purse));
    insist((clone = tkw_clone(world, e)).index != 0);
    insist_ok(tkw_enable(world, clone, false));
    insist_ok(tkw_move(world, clone, e, Purse));
    insist_ok(tkw_destroy_later(world, clone));
    insist_ok(tkw_send(world, e, Hit, {3 * i}));
    insist_ok(tkw_post(world, e, Hit, {3 * i + 1}));
    insist_ok(tkw_post_after(world, MS(2), e, Hit, {3 * i + 2}));
}

static void check_outcome(bool steps_had_memory)
{
    assert_count(COUNT, .all = TKW_TYPES(Number), .disabled_too = true);
    tkw_iter it = tkw_system_iterate(world, scene.view);
    for (int i = COUNT - 1; i >= 0; i--) {
        assert_true(tkw_next(&it));
        assert_same(it.entity, scene.entities[i]);
    }
    for (int i = 0; i < 3 * COUNT; i++) {
        assert_in_range(scene.observed[i], steps_had_memory, 1);
        assert_int_equal(scene.read[i], scene.observed[i]);
    }
}

/* Refuses `count` allocations from the `first`, and says whether the scenario got that far. */
static bool run_scenario(size_t first, size_t count)
{
    reopen_world();
    memset(&scene, 0, sizeof scene);
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;

    wire_up();
    for (int32_t i = 0; i < COUNT; i++)
        populate(i);
    const Purse purses[2] = {{.title.text = "one"}, {.title.text = "two"}};
    insist_ok(tkw_spawn_many(
        world, &(tkw_spawn_desc){.count = 2, .types = TKW_TYPES(Purse), .values = {purses}}));

    bool steps_had_memory = true;
    for (int step = 0; step < 2; step++) {
        if (tkw_step(world, MS(1)) == TKW_OK && log_count() == 0) continue;
        assert_logged(TKW_ERROR_MEMORY, "");
        steps_had_memory = false;
    }

    const bool refused = world_heap.refusals > 0;
    heap_refuse_none(&world_heap);
    run_steps(1);
    check_outcome(steps_had_memory);

    heap_refuse_all(&world_heap);
    assert_ok(tkw_remove(world, scene.entities[0], Purse));
    assert_ok(tkw_destroy(world, scene.entities[1]));
    assert_ok(tkw_service_remove(world, TKW_TYPE_OF(Purse), NULL));
    assert_ok(tkw_system_remove(world, scene.view));
    return refused;
}

TEST(any_one_allocation_may_fail_and_nothing_leaks)
{
    assert_true(refuse_from_each_allocation(run_scenario, 1) > 50);
}

TEST(memory_may_run_out_at_any_allocation_and_nothing_leaks)
{
    assert_true(refuse_from_each_allocation(run_scenario, SIZE_MAX / 2) > 50);
}

int main(int argc, char **argv)
{
    refusal_words = ""; /* a value that cannot be copied is reported in words of its own */
    return run_suite(argc, argv);
}
