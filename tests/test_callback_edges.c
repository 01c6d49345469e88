/* Callbacks that get in the way of the call that runs them. */
#include "support/fixture.h"

static void count_call(tkw_ctx *ctx, tkw_entity e)
{
    (void)ctx, (void)e;
    seen.calls++;
}

typedef struct {
    int32_t v[8];
} Owner;
TKW_EXTERN(Owner);
static void owner_init(tkw_ctx *ctx, tkw_entity e, void *value)
{
    (void)e, (void)value;
    if (seen.flag) return;
    seen.flag = true;
    for (int i = 0; i < 15; i++)
        tkw_add(ctx->world, tkw_spawn(ctx->world), Owner);
    heap_refuse_all(&world_heap);
}
TKW_COMPONENT(Owner, .stable = true, .init = owner_init);

TEST(a_bulk_spawn_whose_hook_uses_up_its_memory_leaves_no_entity)
{
    add_system(.query.all = TKW_TYPES(Number), .inserted = count_call);
    const tkw_status status =
        tkw_spawn_many(world, &(tkw_spawn_desc){.count = 4, .types = TKW_TYPES(Owner, Number)});
    heap_refuse_none(&world_heap);
    log_clear();
    assert_refused(tkw_step(world, MS(1)), TKW_ERROR_MEMORY, "another order");
    run_steps(1);
    assert_status(status, TKW_ERROR_MEMORY);
    assert_count(0, .all = TKW_TYPES(Number));
}

typedef struct {
    int32_t v;
} Seed;
TKW_EXTERN(Seed);
static void seed_init(tkw_ctx *ctx, tkw_entity e, void *value)
{
    (void)e, (void)value;
    tkw_spawn_many(ctx->world, &(tkw_spawn_desc){.count = 2, .types = TKW_TYPES(Seed, Number)});
}
TKW_COMPONENT(Seed, .init = seed_init);

TEST(a_runaway_chain_of_bulk_spawns_loses_no_announcement)
{
    add_system(.query.all = TKW_TYPES(Number), .inserted = count_call);
    tkw_add(world, tkw_spawn(world), Seed);
    log_clear();
    run_steps(2);
    assert_count(seen.calls, .all = TKW_TYPES(Number));
}

static tkw_world *logged;
static void spawning_log(tkw_status s, const char *m, void *u)
{
    (void)s, (void)m, (void)u;
    tkw_add(logged, tkw_spawn(logged), Enemy);
}

static void faulty(tkw_batch *b)
{
    tkw_spawn(b->world);
    tkw_destroy(b->world, NO_ENTITY);
}

static void *run_at_once(void (*task)(void *), void *data, void *user)
{
    (void)user;
    task(data);
    return NULL;
}

static void no_wait(void *job, void *user)
{
    (void)job, (void)user;
}

static uint64_t logged_hash(int threads)
{
    logged = tkw_world_new(&(tkw_world_desc){
        .threads = threads, .jobs = {run_at_once, no_wait, NULL}, .log = spawning_log});
    tkw_spawn_many(logged, &(tkw_spawn_desc){.count = 8192, .types = TKW_TYPES(Number)});
    tkw_system_add(logged, &(tkw_system_desc){.reads = TKW_TYPES(Number), .batch = faulty});
    tkw_step(logged, 1);
    const uint64_t hash = tkw_hash(logged);
    tkw_world_free(logged);
    return hash;
}

TEST(the_log_callback_cannot_change_the_world_from_a_batch)
{
    assert_int_equal(logged_hash(1), logged_hash(2));
}

static void two_more(tkw_ctx *ctx)
{
    for (int i = 0; i < 2 && seen.calls < 20000; i++) {
        const tkw_system s = tkw_system_add(ctx->world, &(tkw_system_desc){.dispose = two_more});
        if (s.id) seen.calls++, tkw_system_remove(ctx->world, s);
    }
}

TEST(a_branching_chain_of_added_systems_is_stopped)
{
    tkw_system_remove(world, add_system(.dispose = two_more));
    log_clear();
    assert_true(seen.calls < 20000);
}

static void keep_provisional(tkw_batch *b)
{
    if (!seen.calls++)
        seen.other = tkw_spawn(b->world);
    else
        tkw_set(b->world, tkw_batch_entity(b, 0), Target, {seen.other});
}

TEST(a_stale_provisional_handle_in_a_value_becomes_no_entity)
{
    const tkw_entity e = spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = keep_provisional, .serial = true);
    run_steps(2);
    assert_int_equal(value_of(e, Target).entity.index, 0);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
