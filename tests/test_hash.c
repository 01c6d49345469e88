/* What tkw_hash counts, and what it must not. */
#include <string.h>

#include "support/fixture.h"

typedef struct {
    uint8_t small;
    double real;
} Padded;
TKW_DESCRIBE(Padded, TKW_FIELDS(Padded, small, real));

typedef struct {
    bool flag;
    int64_t whole;
    float real;
    char title[10];
    void *cache;
    tkw_entity entity;
    Padded nested[2];
    int16_t last[3];
} Sample;
TKW_COMPONENT(Sample, TKW_FIELDS(Sample, flag, whole, real, title, TKW_SKIP(cache), entity,
                                 TKW_STRUCT(nested, Padded), last));

typedef Number Raw;
TKW_COMPONENT(Raw);

/* The same fields every time, over a background of `junk`. */
static void fill_sample(Sample *sample, int junk)
{
    memset(sample, junk, sizeof *sample);
    sample->flag = true;
    sample->whole = 1;
    sample->real = 2;
    memcpy(sample->title, "same", sizeof "same");
    memset(sample->title + sizeof "same", 0, sizeof sample->title - sizeof "same");
    sample->cache = NULL;
    sample->entity = NO_ENTITY;
    for (int i = 0; i < 2; i++) {
        sample->nested[i].small = 3;
        sample->nested[i].real = 4;
    }
    memset(sample->last, 0, sizeof sample->last);
}

static Sample *spawn_sample(void)
{
    Sample *sample = &value_of(spawn_with(Sample), Sample);
    fill_sample(sample, 0);
    return sample;
}

/* Whether the hash differs from the last time that this was asked. */
static bool hash_changed(void)
{
    static uint64_t last;
    const uint64_t before = last;
    last = tkw_hash(world);
    return last != before;
}

TEST(every_field_counts)
{
    Sample *sample = spawn_sample();
    (void)hash_changed();
    sample->flag = false;
    assert_true(hash_changed());
    sample->whole += INT64_C(1) << 60;
    assert_true(hash_changed());
    sample->real = 3;
    assert_true(hash_changed());
    sample->title[3] = 'x';
    assert_true(hash_changed());
    sample->entity.generation = 1;
    assert_true(hash_changed());
    sample->nested[1].real = 5;
    assert_true(hash_changed());
    sample->last[2] = 1;
    assert_true(hash_changed());
    assert_false(hash_changed());
}

TEST(padding_does_not_count)
{
    Sample *sample = spawn_sample();
    (void)hash_changed();
    fill_sample(sample, 0xFF);
    assert_false(hash_changed());
}

TEST(a_skipped_field_does_not_count)
{
    Sample *sample = spawn_sample();
    (void)hash_changed();
    sample->cache = &seen;
    assert_false(hash_changed());
}

TEST(bytes_after_the_end_of_a_string_do_not_count)
{
    Sample *sample = spawn_sample();
    (void)hash_changed();
    sample->title[7] = 'x';
    assert_false(hash_changed());
}

TEST(a_string_that_fills_its_array_counts_to_the_last_byte)
{
    Sample *sample = spawn_sample();
    memset(sample->title, 'a', sizeof sample->title);
    (void)hash_changed();
    sample->title[sizeof sample->title - 1] = 'b';
    assert_true(hash_changed());
}

static void set_real_bits(Sample *sample, uint32_t single, uint64_t twice)
{
    memcpy(&sample->real, &single, sizeof single);
    memcpy(&sample->nested[1].real, &twice, sizeof twice);
}

TEST(all_nans_hash_alike_but_not_like_infinity)
{
    Sample *sample = spawn_sample();
    set_real_bits(sample, 0x7FC00000, 0x7FF8000000000000);
    (void)hash_changed();
    set_real_bits(sample, 0xFF800123, 0xFFF0000000000123);
    assert_false(hash_changed());
    set_real_bits(sample, 0x7F800000, 0x7FF8000000000000);
    assert_true(hash_changed());
}

TEST(raw_and_stable_values_count)
{
    const tkw_entity e = spawn_with(Raw, Anchor);
    (void)hash_changed();
    value_of(e, Raw).value = 1;
    assert_true(hash_changed());
    value_of(e, Anchor).value = 1;
    assert_true(hash_changed());
}

TEST(entities_tags_and_time_count)
{
    (void)hash_changed();
    const tkw_entity e = tkw_spawn(world);
    assert_true(hash_changed());
    assert_ok(tkw_add(world, e, Frozen));
    assert_true(hash_changed());
    assert_ok(tkw_destroy(world, e));
    assert_true(hash_changed());
    run_steps(2);
    (void)hash_changed();
    run_steps(1);
    assert_true(hash_changed());
}

TEST(it_counts_which_component_holds_a_value)
{
    spawn_with(Position);
    (void)hash_changed();
    reopen_world();
    spawn_with(Velocity);
    assert_true(hash_changed());
}

TEST(it_counts_which_entity_holds_a_value)
{
    const tkw_entity *entities = spawn_numbered(2, TKW_TYPES(Position));
    (void)hash_changed();
    value_of(entities[0], Number).value = 1;
    value_of(entities[1], Number).value = 0;
    assert_true(hash_changed());
}

static void keep_state(tkw_ctx *ctx)
{
    seen.ctx = *ctx;
}

static void set_state(tkw_ctx *ctx)
{
    *(Number *)ctx->state = (Number){seen.calls};
}

TEST(the_state_of_a_system_counts)
{
    for (int value = 0; value < 2; value++) {
        reopen_world();
        seen.calls = value;
        add_system(.state = TKW_TYPE_OF(Number), .init = set_state, .update = keep_state);
        assert_true(hash_changed());
    }
}

static tkw_time chosen_delay(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return seen.sum;
}

TEST(deadlines_count)
{
    for (int extra = 0; extra < 2; extra++) {
        reopen_world();
        seen.sum = TKW_HOUR + extra;
        add_system(.delay = chosen_delay, .expired = chosen_delay);
        tkw_spawn(world);
        run_steps(1);
        assert_true(hash_changed());
    }
}

/* Enough variety and change to found homes, fill holes and move entities. */
static uint64_t hash_of_a_busy_world(bool watched)
{
    enum { COUNT = 1500 };
    const tkw_entity *entities = spawn_numbered(COUNT, TKW_TYPES(Position));
    for (uint32_t step = 0; step < 50; step++) {
        for (uint32_t i = 0; i < 40; i++) {
            const tkw_entity e = entities[scramble(step * 40 + i) % COUNT];
            if (!tkw_alive(world, e)) continue;
            if (i % 2 == 0) assert_ok(tkw_add(world, e, Health));
            if (i % 3 == 0) assert_ok(tkw_add(world, e, Velocity));
            if (i % 5 == 0) assert_ok(tkw_add(world, e, Frozen));
            if (i % 7 == 0) assert_ok(tkw_destroy(world, e));
        }
        if (watched) {
            (void)tkw_hash(world);
            (void)tkw_count(world, QUERY(.all = TKW_TYPES(Health), .none = TKW_TYPES(Grid)));
            for (tkw_iter it = tkw_iterate(world, NULL); tkw_next(&it);)
                (void)tkw_get(world, it.entity, Velocity);
        }
        run_steps(1);
    }
    return tkw_hash(world);
}

TEST(the_order_of_registration_does_not_count)
{
    const uint64_t expected = hash_of_a_busy_world(false);
    reopen_world();
    assert_ok(tkw_register(world, Frozen));
    assert_ok(tkw_register(world, Velocity));
    assert_ok(tkw_register(world, Health));
    assert_ok(tkw_register(world, Number));
    assert_int_equal(hash_of_a_busy_world(false), expected);
}

TEST(a_type_that_no_entity_has_does_not_count)
{
    spawn_with(Position);
    (void)hash_changed();
    assert_ok(tkw_register(world, Grid));
    assert_false(hash_changed());
}

TEST(looking_at_a_world_does_not_change_its_course)
{
    const uint64_t expected = hash_of_a_busy_world(false);
    reopen_world();
    assert_int_equal(hash_of_a_busy_world(true), expected);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
