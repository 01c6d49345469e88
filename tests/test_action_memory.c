/* What tkw_trim gives back after many actions or timers have ended. */
#include "support/acting.h"

/* Just past a power of two, where a table has the most room to spare. */
enum { PEAK = (1 << 14) + 100 };

enum { ACTION_BYTES = 224, TIMER_BYTES = 104, OTHER_BYTES = 16 };

static void add_peak_of_actions(tkw_entity e)
{
    for (int i = 0; i < PEAK / 4; i++)
        act(e, TKW_SERIAL(TKW_WAIT(i + 1), TKW_TWEEN_TO(Position, y, i, MS(10), .label = "y"),
                          TKW_SET(Health, {1})));
}

static void assert_trim_leaves(size_t most)
{
    const uint64_t hash = tkw_hash(world);
    const size_t before = world_heap.bytes, freed = tkw_trim(world);
    assert_int_equal(freed, before - world_heap.bytes);
    assert_in_range(world_heap.bytes, 0, most);
    assert_int_equal(tkw_hash(world), hash);
}

TEST(a_trim_leaves_only_the_slots_of_actions_that_have_ended)
{
    const tkw_entity e = set_stage();
    act(e, TKW_SERIAL(TKW_SET(Health, {1}), TKW_TWEEN_TO(Position, x, 100, MS(100))));
    step_ms(0);
    const size_t before = world_heap.bytes;
    add_peak_of_actions(e);
    step_ms(25);
    assert_trim_leaves(before + (size_t)PEAK * (ACTION_BYTES + OTHER_BYTES));
    step_ms(25);
    assert_x(e, 50);
}

static void do_nothing(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
}

TEST(a_trim_leaves_only_the_slots_of_timers_that_have_ended)
{
    assert_ok(tkw_timer_register(world, &(tkw_timer_callback){.name = "t", .fire = do_nothing}));
    const tkw_timer last =
        tkw_timer_start(world, &(tkw_timer_desc){.callback = "t", .delay = MS(100)});
    step_ms(0);
    const size_t before = world_heap.bytes;
    for (int i = 0; i < PEAK; i++)
        tkw_timer_start(world, &(tkw_timer_desc){.callback = "t", .delay = MS(10)});
    step_ms(25);
    assert_trim_leaves(before + (size_t)PEAK * (TIMER_BYTES + OTHER_BYTES));
    assert_int_equal(tkw_timer_left(world, last), MS(75));
}

static uint64_t hash_after_a_rewind_into_the_peak(bool trims)
{
    reopen_world();
    assert_ok(tkw_history_keep(world, 8));
    add_peak_of_actions(set_stage());
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 4; i++) {
            step_ms(4);
            if (trims) tkw_trim(world);
        }
        assert_ok(tkw_rewind(world, 3));
    }
    step_ms(4);
    return tkw_hash(world);
}

TEST(actions_go_on_and_are_restored_alike_after_a_trim)
{
    assert_int_equal(hash_after_a_rewind_into_the_peak(true),
                     hash_after_a_rewind_into_the_peak(false));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
