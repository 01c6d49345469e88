/* Effects from batches come in one order on any number of threads, and change no hash. */
#include "support/fixture.h"
#include "support/owning.h"

enum { CROWD = 6000, STEPS = 40 };

/* Costs enough that the world finds a pass worth sharing. */
static uint32_t toil(uint32_t value)
{
    for (int i = 0; i < 32; i++)
        value = scramble(value);
    return value;
}

/* The effects come between changes that would otherwise be queued as one series. */
static void act(tkw_batch *batch)
{
    tkw_world *own = batch->world;
    const uint32_t step = (uint32_t)tkw_steps(own);
    for (int i = 0; i < batch->count; i++) {
        const tkw_entity entity = tkw_batch_entity(batch, i);
        const uint32_t luck = toil(entity.index + step * CROWD) % 128;
        if (step % 20 == 1) (void)tkw_set(own, entity, Velocity, {(float)luck, 0});
        if (step % 20 == 2 && entity.index % 64 < 40) (void)tkw_add(own, entity, Health);
        if (step % 20 == 3 && entity.index % 512 < 300) (void)tkw_remove(own, entity, Velocity);
        if (luck < 16)
            (void)tkw_emit(own, entity, Purse, {.title.text = luck & 1 ? "odd" : "even"});
        if (luck == 16) (void)tkw_destroy(own, entity);
        if (luck == 17) (void)tkw_emit(own, entity, Target, {tkw_spawn(own)});
    }
}

static void mix(uint32_t value)
{
    seen.sum = scramble((uint32_t)seen.sum ^ value);
}

static void hear_purse(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)ctx;
    mix(effect->entity.index);
    mix(((const Purse *)effect->value)->title.length);
    seen.calls++;
}

static void hear_target(tkw_ctx *ctx, const tkw_effect *effect)
{
    const tkw_entity target = ((const Target *)effect->value)->entity;
    assert_true(tkw_alive(ctx->world, target));
    mix(target.index);
}

/* Each fifth step is replayed. Returns the world's hash. */
static uint64_t play(int threads, bool listens)
{
    open_world((tkw_world_desc){.threads = threads});
    spawn_numbered(CROWD, TKW_TYPES(Position));
    add_system("act", .reads = TKW_TYPES(Number), .batch = act);
    if (listens) {
        tkw_effect_listener_add(
            world, &(tkw_effect_listener_desc){TKW_TYPE_OF(Purse), .heard = hear_purse});
        tkw_effect_listener_add(
            world, &(tkw_effect_listener_desc){TKW_TYPE_OF(Target), .heard = hear_target});
    }
    assert_ok(tkw_history_keep(world, 1));
    for (int step = 0; step < STEPS; step++) {
        run_steps(1);
        if (step % 5) continue;
        const int calls = seen.calls;
        assert_ok(tkw_rewind(world, 1));
        run_steps(1);
        assert_int_equal(seen.calls, calls);
    }
    return tkw_hash(world);
}

TEST(threads_change_no_order_and_listeners_change_no_hash)
{
    const uint64_t hash = play(1, false);
    assert_int_equal(play(1, true), hash);
    const int64_t order = seen.sum;
    assert_true(seen.calls > CROWD);
    for (int threads = 2; threads <= 4; threads += 2) {
        assert_int_equal(play(threads, true), hash);
        assert_int_equal(seen.sum, order);
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
