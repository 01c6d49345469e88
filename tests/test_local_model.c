/* A server and a client play the same random simulation. The client also has a view, which uses
 * every kind of local state at random, and it rolls back. The two must keep one hash.
 * LOCAL_MODEL_SEEDS in the environment asks for more games. */
#include <stdlib.h>

#include "support/fixture.h"
#include "support/playground.h"
#include "support/saving.h"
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

/* Only the client hears of a Beep. */
TKW_TAG(Beep);

static void beep(tkw_ctx *ctx)
{
    Cuts *cuts = tkw_find(ctx->world, Cuts, NULL);
    tkw_post_value(ctx->world, NO_ENTITY, TKW_TYPE_OF(Beep), NULL);
    cuts->digest = cuts->digest * 31 + tkw_named(ctx->world, "hud").index;
}

typedef struct {
    tkw_entity other;
    tkw_node node;
} Gaze;
TKW_COMPONENT(Gaze, TKW_FIELDS(Gaze, TKW_LINK(other, REMOVE), TKW_NODE(node)), .local = true);

/* The client's prefabs have local values among the shared ones. */
static void define_prefabs(tkw_world *any)
{
    const tkw_type *spot = tkw_type_find(any, "Spot"), *peg = tkw_type_find(any, "Peg");
    const tkw_prefab_desc bare = {
        .name = "leaf", .values = {{spot, NULL}, {peg, NULL}}, .replace = true};
    const tkw_prefab_desc dressed = {.name = "leaf",
                                     .values = {TKW_WITH(Caption, {.text.text = "leaf"}),
                                                {spot, NULL},
                                                {TKW_TYPE_OF(Selected), NULL},
                                                {peg, NULL},
                                                TKW_WITH(Zoom, {3})},
                                     .replace = true};
    assert_ok(tkw_prefab_add(any, any == world ? &dressed : &bare));
    tkw_prefab_desc pair = {.name = "pair",
                            .values = {{spot, NULL}, {tkw_type_find(any, "Drift"), NULL}},
                            .children = {"leaf"},
                            .replace = true};
    if (any == world) pair.values[2] = (tkw_value){TKW_TYPE_OF(Gaze), NULL};
    assert_ok(tkw_prefab_add(any, &pair));
}

static void define(tkw_world *any, int population)
{
    playground_define(any, population);
    tkw_system_add(any, &(tkw_system_desc){.reads = {{tkw_type_find(any, "Spot")}},
                                           .state = TKW_TYPE_OF(Cuts),
                                           .serial = true,
                                           .batch = note_cut});
    tkw_system_add(any, &(tkw_system_desc){.update = write_in_a_loop});
    tkw_system_add(any, &(tkw_system_desc){.update = beep});
    define_prefabs(any);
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

static void ignore(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx, (void)entity, (void)value;
}

static void notice(tkw_ctx *ctx, tkw_entity entity)
{
    seen.faults += !tkw_alive(ctx->world, entity);
}

static void toggle_system(tkw_world *w, const tkw_type *spot)
{
    const tkw_system old = tkw_system_find(w, "visitor");
    if (old.id)
        tkw_system_remove(w, old);
    else
        tkw_system_add(w, &(tkw_system_desc){.name = "visitor",
                                             .local = true,
                                             .order_by = TKW_KEY(Look, frame),
                                             .changed = {{spot}},
                                             .each = notice,
                                             .removed = notice});
}

static void toggle_observer(tkw_world *w, const tkw_type *spot)
{
    if (seen.rows % 2) return;
    tkw_observer_remove(
        w,
        tkw_observer_add(w, &(tkw_observer_desc){.type = spot, .local = true, .removed = ignore}));
}

static void toggle_service(tkw_world *w)
{
    if (tkw_find(w, Zoom, "camera"))
        tkw_service_remove(w, TKW_TYPE_OF(Zoom), "camera");
    else
        tkw_service_add(w, &(tkw_service_desc){.type = TKW_TYPE_OF(Zoom), .name = "camera"});
}

/* A shared type with a node brings hidden types and a part with it. */
static void register_another(tkw_world *w, uint32_t number)
{
    const char name[] = {'T', (char)('a' + number % 16), 0};
    tkw_type type = *TKW_TYPE_OF(Gaze);
    type.name = name;
    type.local = number % 2;
    tkw_register_type(w, &type);
    tkw_forget_descriptors(w);
}

/* Whatever a local callback may do. It also runs in the middle of destroys, rewinds and loads. */
static void meddle(tkw_world *w, tkw_entity entity, const tkw_type *spot)
{
    const uint32_t number = tkw_random_below(tkw_world_rng(w), 1U << 20);
    const tkw_entity other = tkw_entity_at(w, number / 64 % tkw_index_end(w));
    if (!other.index || tkw_same(other, entity)) return;
    switch (number % 64) {
    case 0: toggle_system(w, spot); break;
    case 1: toggle_observer(w, spot); break;
    case 2: toggle_service(w); break;
    case 3: register_another(w, number / 64); break;
    case 4: tkw_post(w, other, Look, {1}); break;
    case 5:
    case 6: tkw_set(w, other, Gaze, {.other = entity}); break;
    case 7:
        if (!tkw_set(w, other, Gaze, {.other = {0, 0}}))
            tkw_list_push_back(w, (tkw_list){TKW_KEY(Gaze, node), entity}, other);
        break;
    case 8: tkw_set(w, tkw_spawn(w), Bar, {other}); break;
    case 9: tkw_set(w, other, Caption, {.text.text = "meddled"}); break;
    case 10: tkw_add(w, other, Widget); break;
    case 11:
        if (!tkw_named(w, "hud").index) tkw_set_name(w, tkw_spawn(w), "hud");
        break;
    case 12:
        if (number % 7 == 0) tkw_instantiate(w, "pair");
        break;
    default: break;
    }
}

static void undress(tkw_ctx *ctx, tkw_entity entity)
{
    seen.rows--;
    seen.faults += !tkw_peek_value(ctx->world, entity, ctx->user);
    if (!seen.flag) meddle(ctx->world, entity, ctx->user);
}

static tkw_time a_moment(tkw_ctx *ctx, tkw_entity entity)
{
    notice(ctx, entity);
    return MS(1 + entity.index % 200);
}

static void read_inbox(tkw_ctx *ctx)
{
    while (tkw_receive_value(ctx, TKW_TYPE_OF(Beep), NULL, NULL))
        seen.calls++;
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
    if (roll == 22) meddle(w, entity, ctx->user);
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
    add_system(.name = "fade", .local = true, .query.all = {{spot}},
               .paused_by = {{tkw_type_find(world, "Stunned")}}, .delay = a_moment,
               .expired = a_moment, .phase = "physics");
    add_system(.local = true, .events = TKW_TYPES(Beep), .update = read_inbox);
    tkw_observer_add(world, &(tkw_observer_desc){.type = TKW_TYPE_OF(Look), .received = ignore});
}

static void check_view(void)
{
    const tkw_type *spot = tkw_type_find(world, "Spot");
    assert_int_equal(seen.faults, 0);
    assert_ok(tkw_phase_run(world, TKW_PHASE_RENDER, 0, NULL));
    assert_count(0, .all = {{spot}}, .none = TKW_TYPES(Look));
    assert_count(seen.rows, .all = {{spot}}, .local_too = true);
    assert_count(seen.inits - seen.disposes, .all = TKW_TYPES(Widget), .disabled_too = true);
    for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Bar))); tkw_next(&it);) {
        const tkw_entity unit = value_of(it.entity, Bar).unit;
        assert_true(!unit.index || tkw_alive(world, unit));
    }
}

static void check_pauses(void)
{
    const tkw_type *spot = tkw_type_find(world, "Spot"), *stunned = tkw_type_find(world, "Stunned");
    const tkw_system fade = tkw_system_find(world, "fade");
    for (tkw_iter it = tkw_iterate(world, QUERY(.all = {{spot}})); tkw_next(&it);)
        if (tkw_deadline_left(world, fade, it.entity) != TKW_NEVER)
            assert_int_equal(tkw_deadline_paused(world, fade, it.entity),
                             tkw_has_type(world, it.entity, stunned));
}

/* The first try runs out of memory somewhere. Its callbacks keep still, as they would too. */
static void rewind_short_of_memory(int back, size_t first_refusal)
{
    const uint64_t hash = tkw_hash(world);
    seen.flag = true;
    refuse_allocations(first_refusal, 1);
    const tkw_status status = tkw_rewind(world, back);
    heap_refuse_none(&world_heap);
    log_clear();
    seen.flag = false;
    if (!status) return;
    assert_int_equal(tkw_hash(world), hash);
    assert_ok(tkw_rewind(world, back));
}

typedef struct {
    int32_t tint, frame;
} WideLook;
TKW_COMPONENT(WideLook, TKW_FIELDS(WideLook, tint, frame), .name = "Look", .local = true);

static void define_look(tkw_world *w, void *type)
{
    seen.faults += tkw_register_type(w, type) != TKW_OK;
}

/* It migrates a local type to another layout, and back. */
static void reload_twice(void)
{
    assert_ok(tkw_reload(world, define_look, (void *)(uintptr_t)TKW_TYPE_OF(WideLook)));
    assert_ok(tkw_reload(world, define_look, (void *)(uintptr_t)TKW_TYPE_OF(Look)));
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
            check_pauses();
            assert_ok(playground_play(world, back));
        } else if (roll % 32 == 3) {
            (void)tkw_trim(world);
            rewind_short_of_memory(back, roll / 1024 % 24);
            assert_ok(playground_play(world, back));
        } else if (roll % 64 == 5) {
            reload_twice();
        } else if (roll % 64 == 4) {
            assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL));
            assert_ok(tkw_load_with(
                world, &(tkw_load_desc){.bytes = buffer.bytes, .size = buffer.size}, NULL));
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
        write_in_a_loop(&(tkw_ctx){.world = server});
        write_in_a_loop(&(tkw_ctx){.world = world});
        tkw_difference difference;
        if (tkw_hash(world) != tkw_hash(server) && !tkw_diff(server, world, &difference))
            fail_msg("with seed %u, at step %d, %s", (unsigned)seed, step, difference.message);
        assert_int_equal(tkw_hash(world), tkw_hash(server));
    }
    check_view();
    assert_true(seen.inits > population / 10);
    seen.flag = true;
    tkw_buffer_free(&buffer);
    tkw_world_free(server);
}

TEST(a_client_with_a_view_keeps_the_hash_of_a_server_with_none)
{
    const char *asked = getenv("LOCAL_MODEL_SEEDS");
    const unsigned long seeds = asked ? strtoul(asked, NULL, 10) : 5;
    for (uint32_t seed = 1; seed <= seeds; seed++)
        play_both(seed, 200, 120);
    play_both(6, 3000, 80);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
