/* Owning values, events, changes and random numbers give one world on any number of threads. */
#include "support/fixture.h"
#include "support/owning.h"

enum { CROWD = 5000, STEPS = 6 };

typedef Number Hit, Ledger;
TKW_DESCRIBE(Hit, TKW_FIELDS(Hit, value));
TKW_DESCRIBE(Ledger, TKW_FIELDS(Ledger, value));

/* Costs enough that the world finds a pass worth sharing. */
static uint32_t toil(tkw_rng *rng)
{
    uint32_t value = tkw_random_below(rng, UINT32_MAX);
    for (int i = 0; i < 32; i++)
        value = scramble(value);
    return value;
}

static void act(tkw_world *in, tkw_entity e, Purse *purse, int32_t luck)
{
    switch (luck % 32) {
    case 0: (void)tkw_destroy(in, e); break;
    case 1: (void)tkw_destroy_later(in, e); break;
    case 2: (void)tkw_enable(in, e, false); break;
    case 3: (void)tkw_touch(in, e, Number); break;
    case 4: (void)tkw_send(in, seen.entity, Hit, {luck}); break;
    case 5: (void)tkw_post(in, e, Hit, {luck}); break;
    case 6: (void)tkw_post_after(in, MS(luck % 3), e, Hit, {luck}); break;
    case 7: (void)tkw_set(in, e, Boxed, {&luck}); break;
    case 8: (void)tkw_set(in, tkw_spawn(in), Purse, *purse); break;
    case 9: (void)tkw_string_set(in, &purse->title, luck & 32 ? "heavy" : "rather light"); break;
    default: (void)tkw_push(in, &purse->coins, int32_t, luck);
    }
}

static void gamble(tkw_batch *batch)
{
    Purse *purses = tkw_write(batch, Purse);
    const Ledger *ledger = tkw_find(batch->world, Ledger, NULL);
    for (int i = 0; i < batch->count; i++) {
        tkw_rng rng = tkw_batch_rng(batch, i);
        act(batch->world, tkw_batch_entity(batch, i), &purses[i],
            (int32_t)(toil(&rng) >> 8) ^ ledger->value);
    }
}

static void stir(tkw_batch *batch)
{
    Number *numbers = tkw_write(batch, Number);
    for (int i = 0; i < batch->count; i++) {
        tkw_rng rng = tkw_batch_rng(batch, i);
        numbers[i].value = (int32_t)(toil(&rng) >> 8);
    }
}

/* The result depends on the order of the calls. */
static void record(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    Ledger *ledger = tkw_find(ctx->world, Ledger, NULL);
    const int32_t sum = ledger->value + ((const Number *)value)->value;
    ledger->value = (int32_t)(scramble((uint32_t)sum + entity.index) >> 8);
    seen.calls++;
}

static void read_hits(tkw_ctx *ctx)
{
    tkw_entity target;
    for (Hit hit; tkw_receive(ctx, Hit, &hit, &target);)
        record(ctx, target, &hit);
}

static void record_member(tkw_ctx *ctx, tkw_entity entity)
{
    record(ctx, entity, tkw_get(ctx->world, entity, Number));
}

static uint64_t play(int threads)
{
    open_world((tkw_world_desc){.threads = threads});
    assert_ok(tkw_seed(world, 99));
    assert_non_null(tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Ledger)}));
    tkw_observer_add(world, &(tkw_observer_desc){.type = TKW_TYPE_OF(Hit), .received = record});
    tkw_observer_add(world, &(tkw_observer_desc){.type = TKW_TYPE_OF(Number), .changed = record});
    seen.entity = tkw_spawn(world);
    const tkw_entity *entities = spawn_numbered(CROWD, TKW_TYPES(Purse));
    for (int i = 0; i < CROWD; i += 3)
        assert_ok(tkw_add(world, entities[i], Enemy));

    add_system(.name = "gamble", .writes = TKW_TYPES(Purse), .batch = gamble);
    add_system(.name = "stir", .query.all = TKW_TYPES(Enemy), .writes = TKW_TYPES(Number),
               .batch = stir);
    add_system(.name = "react", .changed = TKW_TYPES(Number), .writes = TKW_TYPES(Number),
               .batch = stir);
    add_system(.name = "read", .events = TKW_TYPES(Hit), .interval = MS(4), .update = read_hits);
    add_system(.name = "rank", .order_by = TKW_KEY(Number, value), .each = record_member);
    run_steps(STEPS);
    assert_true(seen.calls > CROWD * STEPS);
    return tkw_hash(world);
}

TEST(the_hash_is_the_same_on_one_two_and_eight_threads)
{
    const uint64_t alone = play(1);
    assert_int_equal(play(2), alone);
    assert_int_equal(play(8), alone);
    close_world();
    assert_true(box_copies > 0);
    assert_int_equal(box_copies, box_drops);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
