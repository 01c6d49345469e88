/* Opening a save with .keep_unknown, in a world that has none of its program's code. */
#include <string.h>

#include "support/saving.h"

typedef struct {
    int32_t gold;
    tkw_string owner;
} Bank;
TKW_COMPONENT(Bank, TKW_FIELDS(Bank, gold, TKW_STRING(owner)),
              TKW_DEFAULTS(Bank, {7, {.text = "Ann"}}));

typedef struct {
    int32_t shade;
} Tint;
TKW_COMPONENT(Tint, TKW_FIELDS(Tint, shade), .local = true, .saved = true);

static tkw_entity hero;

static void ring(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
}

static void add_bell(void)
{
    assert_ok(tkw_timer_register(world, &(tkw_timer_callback){.name = "bell", .fire = ring}));
}

/* Leaves a new world. The timer and the wait are on `clock`, unless that is NULL. */
static void save_program(const char *clock)
{
    if (clock) assert_ok(tkw_clock_add(world, clock));
    char *weather = tkw_part_add(world, &(tkw_part_desc){.name = "weather", .size = 5});
    memcpy(weather, "rain", 5);
    tkw_system_add(
        world,
        &(tkw_system_desc){.name = "save up", .state = TKW_TYPE_OF(Bank), .update = note_update});
    hero = tkw_spawn(world);
    assert_ok(tkw_set(world, hero, Tint, {3}));
    add_bell();
    tkw_timer_start(world, &(tkw_timer_desc){"bell", TKW_SECOND, .clock = clock, .owner = hero});
    tkw_act(world, hero, TKW_WAIT(TKW_SECOND, .clock = clock));
    save();
    reopen_world();
}

static tkw_saved_part part_named(const char *name)
{
    tkw_saved_part parts[32];
    const size_t count = tkw_saved_parts(world, parts, LENGTH(parts));
    assert_in_range(count, 0, LENGTH(parts));
    for (size_t i = 0; i < count; i++)
        if (strcmp(parts[i].name, name) == 0) return parts[i];
    return (tkw_saved_part){0};
}

TEST(a_part_that_the_program_lacks_is_kept_as_bytes)
{
    save_program(NULL);
    assert_ok(load(.keep_unknown = true));
    memset(saved.bytes, 0, saved.size);
    const tkw_saved_part weather = part_named("weather");
    assert_int_equal(weather.size, 5);
    assert_string_equal(weather.bytes, "rain");
    assert_false(weather.loaded);
    assert_null(weather.type);
    assert_true(part_named("tkw.clock/main").loaded);
}

TEST(a_systems_state_is_kept_as_a_value_too)
{
    save_program(NULL);
    assert_ok(load(.keep_unknown = true));
    const tkw_saved_part state = part_named("tkw.state/save up");
    assert_ptr_equal(state.type, tkw_type_find(world, "Bank"));
    assert_ok(tkw_register(world, Bank));
    const Bank none = {0}, *bank = state.value ? state.value : &none;
    assert_int_equal(bank->gold, 7);
    assert_string_equal(bank->owner.text, "Ann");
}

TEST(a_part_is_loaded_only_if_the_world_has_all_of_it)
{
    save_program(NULL);
    assert_ok(load(.keep_unknown = true));
    assert_false(part_named("tkw.timers").loaded);
    assert_true(part_named("tkw.actions").loaded);
    add_bell();
    assert_ok(load(.keep_unknown = true));
    assert_true(part_named("tkw.timers").loaded);
}

TEST(what_waits_on_an_unknown_clock_is_not_loaded)
{
    save_program("slow");
    add_bell();
    assert_ok(load(.keep_unknown = true));
    assert_false(part_named("tkw.timers").loaded);
    assert_false(part_named("tkw.actions").loaded);
}

TEST(saved_local_values_are_adopted)
{
    save_program(NULL);
    assert_ok(load(.keep_unknown = true));
    const Tint *tint = tkw_peek_value(world, hero, tkw_type_find(world, "Tint"));
    assert_int_equal(tint ? tint->shade : 0, 3);
}

TEST(a_save_that_would_lose_a_part_is_refused_until_another_load)
{
    save_program(NULL);
    assert_ok(load(.keep_unknown = true));
    tkw_buffer buffer = {0};
    assert_refused(tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL), TKW_ERROR_NAME,
                   "would lose the part");
    assert_ok(load(.skip_unknown = true));
    assert_int_equal(tkw_saved_parts(world, NULL, 0), 0);
    save();
}

TEST(a_load_that_fails_leaves_the_parts_of_the_last_one)
{
    save_program(NULL);
    assert_ok(load(.keep_unknown = true));
    assert_refused(load(.keep_unknown = true, .merge = true), TKW_ERROR_ARGUMENT, "a merge");
    saved.bytes[saved.size / 2] ^= 1;
    assert_refused(load(.keep_unknown = true), TKW_ERROR_DATA, "damaged");
    assert_int_equal(part_named("weather").size, 5);
}

TEST(running_out_of_memory_keeps_no_part)
{
    save_program(NULL);
    for (size_t first = 0;; first++) {
        refuse_allocations(first, 1);
        if (!ran_out_of_memory(load(.keep_unknown = true))) break;
        assert_int_equal(tkw_saved_parts(world, NULL, 0), 0);
    }
    assert_non_null(part_named("tkw.state/save up").value);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
