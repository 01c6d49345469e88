/* The world's random numbers, and the keyed ones of batches. */
#include "support/fixture.h"

enum { DRAWS = 60000 };

static uint64_t draw(void)
{
    return tkw_random(tkw_world_rng(world));
}

TEST(a_seed_restarts_the_stream_and_a_world_begins_with_zero)
{
    const uint64_t first = draw();
    assert_int_not_equal(draw(), first);
    assert_ok(tkw_seed(world, 1));
    assert_int_not_equal(draw(), first);
    assert_ok(tkw_seed(world, 0));
    assert_int_equal(draw(), first);
}

TEST(the_worlds_stream_keeps_its_address)
{
    const tkw_rng *rng = tkw_world_rng(world);
    assert_ok(tkw_seed(world, 5));
    run_steps(2);
    assert_ptr_equal(tkw_world_rng(world), rng);
}

TEST(seeding_and_drawing_change_the_hash_and_asking_for_the_stream_does_not)
{
    const uint64_t fresh = tkw_hash(world);
    tkw_world_rng(world);
    assert_int_equal(tkw_hash(world), fresh);
    assert_ok(tkw_seed(world, 5));
    const uint64_t seeded = tkw_hash(world);
    assert_int_not_equal(seeded, fresh);
    draw();
    assert_int_not_equal(tkw_hash(world), seeded);
}

TEST(every_bit_is_set_half_of_the_time_even_from_a_zero_state)
{
    tkw_rng rng = {0};
    int ones[64] = {0};
    for (int i = 0; i < 10000; i++) {
        const uint64_t bits = tkw_random(&rng);
        for (int bit = 0; bit < 64; bit++)
            ones[bit] += (int)(bits >> bit & 1);
    }
    for (int bit = 0; bit < 64; bit++)
        assert_in_range(ones[bit], 4750, 5250);
}

TEST(a_die_is_fair)
{
    tkw_rng rng = {1};
    int faces[6] = {0};
    for (int i = 0; i < DRAWS; i++) {
        const uint32_t face = tkw_random_below(&rng, 6);
        assert_in_range(face, 0, 5);
        faces[face]++;
    }
    for (int face = 0; face < 6; face++)
        assert_in_range(faces[face], 9550, 10450);
}

/* With this limit, a remainder favours the lowest third, and a bare multiply every third number. */
TEST(a_large_limit_has_no_bias)
{
    tkw_rng rng = {2};
    int low = 0, thirds = 0;
    for (int i = 0; i < DRAWS; i++) {
        const uint32_t number = tkw_random_below(&rng, UINT32_C(3) << 30);
        low += number < UINT32_C(1) << 30;
        thirds += number % 3 == 0;
    }
    assert_in_range(low, 19400, 20600);
    assert_in_range(thirds, 19400, 20600);
}

TEST(limits_of_zero_and_one_give_zero)
{
    tkw_rng rng = {3};
    assert_int_equal(tkw_random_below(&rng, 0), 0);
    assert_int_equal(tkw_random_below(&rng, 1), 0);
}

TEST(floats_spread_from_zero_to_below_one)
{
    tkw_rng rng = {4};
    int low = 0;
    for (int i = 0; i < DRAWS; i++) {
        const float number = tkw_random_float(&rng);
        assert_true(number >= 0 && number < 1);
        low += number < 0.25F;
    }
    assert_in_range(low, 14500, 15500);
}

static void roll(tkw_batch *batch)
{
    Number *numbers = tkw_write(batch, Number);
    for (int i = 0; i < batch->count; i++) {
        tkw_rng rng = tkw_batch_rng(batch, i);
        numbers[i].value = (int32_t)(tkw_random(&rng) >> 33);
    }
}

typedef struct {
    uint64_t seed;
    const char *system;
    int more_steps, entity;
    bool crowded; /* by another system, a draw from the world's stream, and a hole in the batch */
} circumstances;

static int32_t rolled(circumstances given)
{
    reopen_world();
    assert_ok(tkw_seed(world, given.seed));
    const tkw_entity *entities = spawn_numbered(10, TKW_TYPES(Enemy));
    if (given.crowded) {
        add_system(.name = "earlier", .writes = TKW_TYPES(Number), .batch = roll);
        assert_ok(tkw_destroy(world, entities[0]));
        draw();
    }
    add_system(.name = given.system ? given.system : "roll", .writes = TKW_TYPES(Number),
               .batch = roll);
    for (int i = 0; i <= given.more_steps; i++)
        assert_ok(tkw_step(world, 0));
    return value_of(entities[5 + given.entity], Number).value;
}

TEST(a_batchs_numbers_depend_on_the_seed_the_step_the_system_and_the_entity)
{
    const int32_t plain = rolled((circumstances){0});
    assert_int_not_equal(rolled((circumstances){.seed = 1}), plain);
    assert_int_not_equal(rolled((circumstances){.more_steps = 1}), plain);
    assert_int_not_equal(rolled((circumstances){.system = "other"}), plain);
    assert_int_not_equal(rolled((circumstances){.entity = 1}), plain);
}

TEST(a_batchs_numbers_depend_on_nothing_else)
{
    assert_int_equal(rolled((circumstances){.crowded = true}), rolled((circumstances){0}));
}

static void roll_and_compare(tkw_batch *batch)
{
    const int32_t before = tkw_read(batch, Number)->value;
    roll(batch);
    seen.calls++;
    seen.faults += tkw_read(batch, Number)->value == before;
}

TEST(each_run_of_a_fixed_phase_in_one_step_gets_new_numbers)
{
    assert_ok(
        tkw_phase_add(world, &(tkw_phase_desc){.name = "fixed", .fixed = true, .period = MS(1)}));
    add_system(.phase = "fixed", .writes = TKW_TYPES(Number), .batch = roll_and_compare);
    spawn_with(Number);
    assert_ok(tkw_step(world, MS(4)));
    assert_int_equal(seen.calls, 4);
    assert_int_equal(seen.faults, 0);
}

static void draw_in_batch(tkw_batch *batch)
{
    (void)tkw_random(tkw_world_rng(batch->world));
}

TEST(only_a_serial_batch_draws_from_the_worlds_stream)
{
    spawn_with(Number);
    const uint64_t state = tkw_world_rng(world)->state;
    const tkw_system parallel =
        add_system(.name = "gambler", .reads = TKW_TYPES(Number), .batch = draw_in_batch);
    (void)tkw_step(world, MS(1));
    assert_logged(TKW_ERROR_ACCESS, "gambler", "tkw_batch_rng");
    assert_int_equal(tkw_world_rng(world)->state, state);

    assert_ok(tkw_system_remove(world, parallel));
    add_system(.reads = TKW_TYPES(Number), .batch = draw_in_batch, .serial = true);
    run_steps(1);
    assert_int_not_equal(tkw_world_rng(world)->state, state);
}

TEST(a_loops_batch_gives_each_entity_a_stream_that_changes_with_the_step)
{
    const tkw_entity *entities = spawn_numbered(2, TKW_TYPES(Enemy));
    int32_t rolls[3][2];
    for (int round = 0; round < 3; round++) {
        if (round == 2) run_steps(1);
        for (tkw_batch_iter it = tkw_batches(world, QUERY(.all = TKW_TYPES(Number)));
             tkw_next_batch(&it);)
            roll(&it.batch);
        for (int i = 0; i < 2; i++)
            rolls[round][i] = value_of(entities[i], Number).value;
    }
    assert_int_not_equal(rolls[0][0], rolls[0][1]);
    assert_int_equal(rolls[0][0], rolls[1][0]);
    assert_int_not_equal(rolls[0][0], rolls[2][0]);
}

static void seed_in_batch(tkw_batch *batch)
{
    seen.status = tkw_seed(batch->world, 1);
}

TEST(a_batch_cannot_seed)
{
    spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = seed_in_batch);
    (void)tkw_step(world, MS(1));
    assert_refused(seen.status, TKW_ERROR_BUSY, "");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
