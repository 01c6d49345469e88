/* Every part that a busy world has, copied, written and read through the part interface alone. */
#include "state/refill.h"
#include "state/stored.h"

#include "support/fixture.h"

#include <stdlib.h>

typedef struct {
    uint64_t count;
    uint64_t *items;
} ledger;

static bool resize_ledger(ledger *state, size_t count, const tkw_allocator *allocator)
{
    if (state->items) allocator->free(state->items, state->count * 8, allocator->user);
    state->items = count ? allocator->alloc(count * 8, 8, allocator->user) : NULL;
    state->count = state->items ? count : 0;
    return state->count == count;
}

static tkw_status copy_ledger(void *to, const void *from, const tkw_allocator *allocator)
{
    const ledger *source = from;
    if (!resize_ledger(to, source->count, allocator)) return TKW_ERROR_MEMORY;
    for (size_t i = 0; i < source->count; i++)
        ((ledger *)to)->items[i] = source->items[i];
    return TKW_OK;
}

static void write_ledger(const void *state, tkw_writer *out)
{
    const ledger *source = state;
    tkw_put_u64(out, source->count);
    tkw_put_bytes(out, source->items, source->count * 8);
}

static tkw_status read_ledger(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    ledger *target = state;
    if (!resize_ledger(target, tkw_take_count(in, 8), allocator)) return TKW_ERROR_MEMORY;
    for (size_t i = 0; i < target->count; i += 2) {
        target->items[i] = tkw_take_u64(in);
        if (i + 1 < target->count) tkw_take_bytes(in, &target->items[i + 1], 8);
    }
    return TKW_OK;
}

static void drop_ledger(void *state, const tkw_allocator *allocator)
{
    resize_ledger(state, 0, allocator);
}

static tkw_time by_index(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx;
    return MS(10 + entity.index % 50);
}

static void charge(tkw_ctx *ctx, tkw_entity entity, tkw_time elapsed)
{
    (void)ctx, (void)entity;
    seen.sum += elapsed;
}

static void fire(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
    seen.calls++;
}

static void make_busy_world(void)
{
    ledger *own = tkw_part_add(world, &(tkw_part_desc){.name = "ledger",
                                                       .size = sizeof(ledger),
                                                       .copy = copy_ledger,
                                                       .write = write_ledger,
                                                       .read = read_ledger,
                                                       .drop = drop_ledger});
    assert_true(own && resize_ledger(own, 3, tkw_world_allocator(world)));
    memcpy(own->items, (uint64_t[]){4, 5, 6}, 24);
    add_system(.name = "plain", .delay = by_index, .expired = by_index,
               .state = TKW_TYPE_OF(Number));
    add_system(.name = "charged", .delay = by_index, .expired = by_index, .charge = charge);
    assert_ok(
        tkw_phase_add(world, &(tkw_phase_desc){.name = "fixed", .fixed = true, .period = MS(7)}));
    assert_ok(tkw_clock_set_scale(world, NULL, 2.0 / 3));
    assert_ok(tkw_timer_register(world, &(tkw_timer_callback){.name = "fire", .fire = fire}));
    for (int i = 0; i < 40; i++) {
        tkw_timer_start(world, &(tkw_timer_desc){
                                   .callback = "fire", .delay = MS(i), .owner = tkw_spawn(world)});
        if (i % 2) run_steps(1);
    }
    tkw_spawn(world); /* stays pending */
}

static void *blank_state(const tw_part *part)
{
    return memset(tw_system_allocator.alloc(part->desc.size, 64, NULL), 0, part->desc.size);
}

static void discard(const tw_part *part, void *state)
{
    tw_part_drop(part, state, &world->allocator);
    tw_system_allocator.free(state, part->desc.size, NULL);
}

/* What a save's reader would know of this world. */
static tw_loading *begin_loading(void)
{
    static tw_stored_type types[16];
    static tw_loading loading;
    assert_in_range(world->stores.count, 1, LENGTH(types));
    for (uint32_t i = 0; i < world->stores.count; i++)
        types[i] = (tw_stored_type){
            .type = world->stores.at[i]->type, .store = world->stores.at[i], .same = true};
    loading = (tw_loading){.world = world,
                           .image = tkw_snapshot_take(world, NULL),
                           .types = types,
                           .type_count = world->stores.count,
                           .file_size = 1000};
    return &loading;
}

static tkw_writer written(const tw_part *part, const tw_loading *loading)
{
    tkw_writer out = {.allocator = &world->allocator, .image = loading->image};
    tw_part_write(part, part->state, &out);
    assert_false(out.failed);
    return out;
}

/* Into a state of the part's kind. */
static void copy(const tw_part *part, void *to, const void *from)
{
    assert_ok(
        part->sharing
            ? tw_refill_now(&(tw_part){.desc = part->desc, .sharing = part->sharing, .state = to},
                            (tw_refill_source){.state = from},
                            (tw_restoring){.allocator = &world->allocator})
            : tw_part_copy(part, to, from, &world->allocator));
}

TEST(copying_every_part_back_restores_the_hash)
{
    make_busy_world();
    void *copies[32];
    const uint32_t count = world->state->parts.count;
    assert_in_range(count, 10, LENGTH(copies));
    for (uint32_t i = 0; i < count; i++) {
        const tw_part *part = world->state->parts.at[i];
        copy(part, copies[i] = blank_state(part), part->state);
    }
    const uint64_t before = tkw_hash(world);

    /* Running by hand settles nothing, so only the parts change. */
    assert_ok(tkw_clock_set_scale(world, NULL, 5));
    assert_ok(tkw_phase_run(world, NULL, MS(1), NULL));
    assert_ok(tkw_countdown_offer(world, tkw_system_find(world, "plain"), MS(5)));
    ((ledger *)tkw_part_find(world, "ledger"))->items[1]++;
    assert_int_not_equal(tkw_hash(world), before);

    for (uint32_t i = 0; i < count; i++) {
        const tw_part *part = world->state->parts.at[i];
        copy(part, part->state, copies[i]);
        discard(part, copies[i]);
    }
    assert_int_equal(tkw_hash(world), before);
}

TEST(every_part_reads_back_what_it_wrote)
{
    make_busy_world();
    tw_loading *loading = begin_loading();
    for (uint32_t i = 0; i < world->state->parts.count; i++) {
        const tw_part *part = world->state->parts.at[i];
        tkw_writer out = written(part, loading);
        tkw_reader in = {.at = out.bytes.at, .left = out.bytes.count, .loading = loading};
        void *state = blank_state(part);
        assert_ok(tw_part_read(part, state, &in, &world->allocator));
        assert_int_equal(in.left, 0);
        assert_int_equal(tw_part_hash(part, state), tw_part_hash(part, part->state));
        discard(part, state);
        TW_RELEASE(&world->allocator, out.bytes);
    }
    tkw_snapshot_free(loading->image);
}

TEST(every_part_refuses_data_that_is_cut_short_anywhere)
{
    make_busy_world();
    tw_loading *loading = begin_loading();
    for (uint32_t i = 0; i < world->state->parts.count; i++) {
        const tw_part *part = world->state->parts.at[i];
        tkw_writer out = written(part, loading);
        for (uint32_t length = 0; length < out.bytes.count; length += 7) {
            void *state = blank_state(part);
            tkw_reader in = {.at = out.bytes.at, .left = length, .loading = loading};
            assert_status(tw_part_read(part, state, &in, &world->allocator), TKW_ERROR_DATA);
            discard(part, state);
        }
        TW_RELEASE(&world->allocator, out.bytes);
    }
    tkw_snapshot_free(loading->image);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
