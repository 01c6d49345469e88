/* A mod that is really unloaded, so that a call into it afterwards would crash. */
#define _GNU_SOURCE /* NOLINT: for dladdr */
#include "loader.h"
#include "plugin.h"
#include "support/timeline.h"

mod_counts mod_calls;

static bool lies_in(const void *address, void *symbol)
{
    Dl_info found, plugin;
    return dladdr(address, &found) && dladdr(symbol, &plugin) &&
           found.dli_fbase == plugin.dli_fbase;
}

static tkw_status unload(const char *symbol)
{
    return tkw_unload(world, lies_in, dlsym(library, symbol));
}

static void load_mod(int level)
{
    mod_calls = (mod_counts){0};
    open_plugin("mod", level);
    assert_ok(tkw_reload(world, IN_PLUGIN(define_mod), NULL));
}

static void close_plugin(const char *function)
{
    const void *symbol = dlsym(library, function);
    assert_ok(unload(function));
    assert_int_equal(dlclose(library), 0);
    assert_false(dladdr(symbol, &(Dl_info){0}));
}

static void close_mod(void)
{
    close_plugin("define_mod");
}

static void close_typed(void)
{
    close_plugin("define_typed");
}

static int32_t mana_of(tkw_entity entity)
{
    return *(int32_t *)existing_value(entity, tkw_type_find(world, "Mana"));
}

static void count_step(tkw_ctx *ctx)
{
    (void)ctx;
    seen.calls++;
}

TEST(the_world_goes_on_rewinds_and_saves_after_a_mod_has_been_unloaded)
{
    for (int level = 0; level <= 2; level += 2) {
        reopen_world();
        add_system(.update = count_step);
        assert_ok(tkw_history_keep(world, 4));
        load_mod(level);
        const tkw_entity wizard = IN_PLUGIN(spawn_wizard)(world);
        run_steps(3);
        assert_true(mod_calls.hooks == 1 && mod_calls.fired == 3 && mod_calls.others > 0);

        close_mod();
        assert_true(mod_calls.disposed == 1 && mod_calls.released == 1);
        assert_null(tkw_part_find(world, "ley"));
        run_steps(3);
        assert_int_equal(seen.calls, 6);
        assert_int_equal(mana_of(wizard), 103);
        assert_int_equal(tkw_action_get(world, tkw_actions_of(world, wizard)).first.index, 0);

        assert_ok(tkw_rewind(world, 2));
        tkw_buffer save = {0};
        assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL));
        assert_ok(tkw_destroy(world, wizard));
        assert_ok(
            tkw_load_with(world, &(tkw_load_desc){.bytes = save.bytes, .size = save.size}, NULL));
        tkw_buffer_free(&save);
        assert_int_equal(mana_of(wizard), 103);
    }
}

TEST(a_mod_that_is_loaded_again_finds_its_values_and_its_timers)
{
    load_mod(0);
    const tkw_entity wizard = IN_PLUGIN(spawn_wizard)(world);
    for (int round = 1; round <= 4; round++) {
        run_steps(2);
        assert_int_equal(mana_of(wizard), 100 + 2 * round);
        assert_int_equal(mod_calls.fired, 2);
        close_mod();
        run_steps(5);
        load_mod(round % 2 * 2);
    }
    assert_ok(tkw_destroy(world, wizard));
    assert_int_equal(mod_calls.hooks, 1);
    close_mod();
}

TEST(a_snapshot_that_needs_the_mod_keeps_it_loaded)
{
    load_mod(0);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    assert_refused(unload("define_mod"), TKW_ERROR_BUSY, "snapshot", "ley");
    assert_int_not_equal(tkw_system_find(world, "regain").id, 0);
    tkw_snapshot_free(snapshot);
    close_mod();
}

TEST(a_mod_that_frees_its_own_values_is_refused_and_left_whole)
{
    load_mod(0);
    IN_PLUGIN(add_owning_type)(world);
    assert_refused(unload("define_mod"), TKW_ERROR_BUSY, "Scroll", ".drop");
    assert_refused(tkw_unload(world, NULL, NULL), TKW_ERROR_ARGUMENT, "function");
    assert_ok(tkw_system_remove(world, tkw_system_find(world, "regain")));
    close_world();
    dlclose(library);
}

TEST(a_plugin_whose_own_copy_of_the_library_is_in_use_is_refused)
{
    open_plugin("loner", 0);
    IN_PLUGIN(destroy_by_action)(world, tkw_spawn(world));
    assert_refused(unload("add_breeder"), TKW_ERROR_BUSY, "its own copy");
    close_world();
    dlclose(library);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}

const char *host_typed_plugin(tkw_world *host, void *plugin, bool host_first, void (*close)(void));

TEST(a_plugin_in_cpp_takes_its_own_lambdas_with_it_and_leaves_the_hosts)
{
    for (int host_first = 0; host_first < 2; host_first++) {
        reopen_world();
        open_plugin("typed", 0);
        assert_string_equal(host_typed_plugin(world, library, host_first, close_typed), "");
    }
}
