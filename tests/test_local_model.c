/* A server and a client play the same random simulation. The client also has a view, which uses
 * every kind of local state at random, and it rolls back. The two must keep one hash. */
#include "support/fixture.h"
#include "support/playground.h"
#include "support/viewing.h"

/* Where batches begin shows in this, and so in the hash. */
typedef struct {
    uint64_t digest;
} Cuts;
TKW_DESCRIBE(Cuts, TKW_FIELDS(Cuts, digest));

static void note_cut(tkw_batch *batch)
{
    Cuts *cuts = batch->state;
    cuts->digest = cuts->digest * 31 + (uint64_t)batch->count;
}

/* Its writes are heard of only by the client's observers. */
static void write_in_a_loop(tkw_ctx *ctx)
{
    const tkw_type *drift = tkw_type_find(ctx->world, "Drift");
    for (tkw_batch_iter it = tkw_batches(ctx->world, QUERY(.all = {{drift}})); tkw_next_batch(&it);)
        if (tkw_write_values(&it.batch, drift) && tkw_steps(ctx->world) % 3 == 0) break;
}

static void define(tkw_world *any, int population)
{
    playground_define(any, population);
    tkw_system_add(any, &(tkw_system_desc){.reads = {{tkw_type_find(any, "Spot")}},
                                           .state = TKW_TYPE_OF(Cuts),
                                           .serial = true,
                                           .batch = note_cut});
    tkw_system_add(any, &(tkw_system_desc){.update = write_in_a_loop});
}

static int32_t mark_of(tkw_entity entity)
{
    return (int32_t)(scramble(entity.index * 64 + entity.generation) >> 1);
}

static void dress(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_world *w = ctx->world;
    const int32_t mark = mark_of(entity);
    seen.rows++;
    tkw_set(w, entity, Look, {mark});
    if (mark % 3 == 0) tkw_set(w, entity, Widget, {mark});
    if (mark % 4 == 0) tkw_set(w, entity, Caption, {.text.text = "dressed"});
    if (mark % 5 == 0 && !tkw_is_local(entity)) tkw_set(w, tkw_spawn(w), Bar, {entity});
}

static void undress(tkw_ctx *ctx, tkw_entity entity)
{
    seen.rows--;
    seen.faults += !tkw_peek_value(ctx->world, entity, ctx->user);
}

static void fidget(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_world *w = ctx->world;
    const Widget *widget = tkw_peek(w, entity, Widget);
    seen.faults += tkw_peek(w, entity, Look)->frame != mark_of(entity) ||
                   (widget && widget->value != mark_of(entity));
    const uint32_t roll = tkw_random_below(tkw_world_rng(w), 100);
    if (roll < 10) tkw_add(w, entity, Selected);
    if (roll > 80) tkw_remove(w, entity, Selected);
    if (roll == 20) tkw_remove(w, entity, Caption);
    if (roll == 21 && tkw_count(w, QUERY(.local_only = true)) < 1500)
        tkw_add_type(w, tkw_spawn(w), ctx->user);
    if (roll > 95 && tkw_is_local(entity)) tkw_destroy(w, entity);
}

static void ignore(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx, (void)entity, (void)value;
}

/* A clone gets its original's marks. */
static void mark_afresh(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)value;
    *(int32_t *)tkw_get_value(ctx->world, entity, ctx->user) = mark_of(entity);
}

static void toggle(tkw_batch *batch)
{
    if (batch->count % 2) tkw_batch_add(batch, Zoom, NULL);
    if (batch->count % 3 == 0) tkw_batch_remove(batch, Zoom, NULL);
}

static void add_view(void)
{
    const tkw_type *types[64], *spot = tkw_type_find(world, "Spot");
    void *user = (void *)(uintptr_t)spot;
    const size_t count = tkw_world_types(world, types, LENGTH(types));
    for (size_t i = 0; i < count; i++)
        tkw_observer_add(world, &(tkw_observer_desc){.type = types[i],
                                                     .local = true,
                                                     .added = ignore,
                                                     .changed = ignore,
                                                     .removed = ignore});
    const tkw_type *const marked[] = {TKW_TYPE_OF(Look), TKW_TYPE_OF(Widget)};
    for (size_t i = 0; i < LENGTH(marked); i++)
        tkw_observer_add(world, &(tkw_observer_desc){.type = marked[i],
                                                     .user = (void *)(uintptr_t)marked[i],
                                                     .added = mark_afresh});
    add_system(.local = true, .query.all = {{spot}}, .user = user, .inserted = dress,
               .removed = undress);
    add_system(.local = true, .query.all = TKW_TYPES(Look), .user = user, .each = fidget,
               .phase = TKW_PHASE_INPUT);
    add_system(.local = true, .changed = {{spot, tkw_type_find(world, "Drift")}}, .batch = toggle);
}

static void check_view(void)
{
    const tkw_type *spot = tkw_type_find(world, "Spot");
    assert_int_equal(seen.faults, 0);
    assert_ok(tkw_phase_run(world, TKW_PHASE_RENDER, 0, NULL));
    assert_count(0, .all = {{spot}}, .none = TKW_TYPES(Look));
    assert_count(seen.rows, .all = {{spot}}, .local_too = true);
    assert_count(seen.inits - seen.disposes, .all = TKW_TYPES(Widget), .disabled_too = true);
}

static void play_both(uint32_t seed, int population, int steps)
{
    tkw_world *server = tkw_world_new(NULL);
    open_world((tkw_world_desc){.threads = 2});
    define(server, population);
    define(world, population);
    add_view();
    assert_ok(tkw_seed(server, seed));
    assert_ok(tkw_seed(world, seed));
    assert_ok(tkw_history_keep(world, 40));
    tkw_buffer buffer = {0};
    for (int step = 0; step < steps; step++) {
        const uint32_t roll = scramble(seed * 1000 + (uint32_t)step);
        const int back = (int)(roll / 16 % (uint32_t)(tkw_history_get(world).back + 1));
        if (roll % 8 == 0) {
            assert_ok(tkw_rewind(world, back));
            assert_ok(playground_play(world, back));
        } else if (roll % 64 == 1) {
            assert_ok(tkw_save_with(server, &(tkw_save_desc){.buffer = &buffer}, NULL));
            assert_ok(tkw_load_with(
                world, &(tkw_load_desc){.bytes = buffer.bytes, .size = buffer.size}, NULL));
        } else if (roll % 64 == 2) {
            assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL));
            assert_ok(tkw_load_with(
                server, &(tkw_load_desc){.bytes = buffer.bytes, .size = buffer.size}, NULL));
        }
        assert_ok(playground_play(server, 1));
        assert_ok(playground_play(world, 1));
        tkw_difference difference;
        if (tkw_hash(world) != tkw_hash(server) && tkw_diff(server, world, &difference))
            fail_msg("at step %d, %s", step, difference.message);
        assert_int_equal(tkw_hash(world), tkw_hash(server));
    }
    check_view();
    assert_true(seen.inits > population / 10);
    tkw_buffer_free(&buffer);
    tkw_world_free(server);
}

TEST(a_client_with_a_view_keeps_the_hash_of_a_server_with_none)
{
    for (uint32_t seed = 1; seed <= 4; seed++)
        play_both(seed, 200, 120);
    play_both(5, 3000, 80);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
