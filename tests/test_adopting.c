/* Loading types that the program has not named yet. */
#include <stdio.h>

#include "support/acting.h"
#include "support/saving.h"

static void count_dispose(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    seen.disposes++;
}

typedef struct {
    int32_t gold, cache;
    tkw_string owner;
} Loot;
TKW_COMPONENT(Loot, TKW_FIELDS(Loot, gold, TKW_SKIP(cache), TKW_STRING(owner)),
              TKW_DEFAULTS(Loot, {.cache = 5}), .dispose = count_dispose);

/* Later versions of it. */
typedef struct {
    tkw_string owner;
    double weight;
    int64_t gold;
} Richer;
TKW_COMPONENT(Richer, TKW_FIELDS(Richer, TKW_STRING(owner), weight, gold),
              TKW_DEFAULTS(Richer, {.weight = 2}), .name = "Loot");

typedef struct {
    int8_t gold;
} Poorer, Renamed;
TKW_COMPONENT(Poorer, TKW_FIELDS(Poorer, gold), .name = "Loot");
TKW_COMPONENT(Renamed, TKW_FIELDS(Renamed, gold), TKW_OLD_NAMES("Loot"));

TKW_TAG(Cursed);

enum { CHESTS = 200 };
static tkw_entity chests[CHESTS];

/* Chest i has i gold. The first is cursed, and the last is dead. */
static void save_chests(void)
{
    for (int32_t i = 0; i < CHESTS; i++) {
        chests[i] = tkw_spawn(world);
        assert_ok(tkw_set(world, chests[i], Loot, {.gold = i, .owner = {.text = "Ann"}}));
    }
    assert_ok(tkw_add(world, chests[0], Cursed));
    run_steps(1);
    assert_ok(tkw_destroy(world, chests[CHESTS - 1]));
    save();
}

static void adopt_chests(void)
{
    save_chests();
    reopen_world();
    assert_ok(load(.adopt_unknown = true));
}

static void assert_richer(void)
{
    for (int i = 0; i < CHESTS - 1; i++) {
        const Richer loot = value_of(chests[i], Richer);
        assert_int_equal(loot.gold, i);
        assert_exactly(loot.weight, 2);
        assert_string_equal(loot.owner.text, "Ann");
    }
}

TEST(the_error_lists_all_that_is_missing)
{
    act(set_stage(), TKW_SERIAL(TKW_WAIT(TKW_SECOND), SAY("a")));
    save_chests();
    reopen_world();
    assert_refused(load(), TKW_ERROR_NAME, "\"Loot\"", "\"Position\"", "tag \"Cursed\"",
                   "action type \"say\"", ".adopt_unknown");
    assert_refused(load(.adopt_unknown = true), TKW_ERROR_NAME, "has the action type \"say\",");
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(names_that_do_not_fit_are_counted)
{
    const tkw_entity entity = tkw_spawn(world);
    for (int i = 0; i < 100; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "Kind%d", i);
        assert_ok(tkw_add_type(world, entity, &(tkw_type){.name = name}));
    }
    save();
    reopen_world();
    assert_refused(load(), TKW_ERROR_NAME, "Kind0", "Kind30", " more,", ".skip_unknown");
}

TEST(the_same_program_goes_on_as_the_saved_one_did)
{
    save_chests();
    run_steps(40);
    const uint64_t expected = tkw_hash(world);
    reopen_world();
    assert_ok(load(.adopt_unknown = true));
    run_steps(20);
    assert_true(tkw_has(world, chests[0], Cursed));
    assert_int_equal(value_of(chests[7], Loot).gold, 7);
    assert_int_equal(value_of(chests[7], Loot).cache, 5);
    run_steps(20);
    assert_int_equal(tkw_hash(world), expected);
    assert_ok(tkw_destroy(world, chests[7]));
    assert_int_equal(seen.disposes, 1);
}

TEST(values_that_are_never_named_are_saved_again)
{
    adopt_chests();
    save();
    reopen_world();
    assert_ok(tkw_register(world, Richer));
    assert_ok(load(.adopt_unknown = true));
    assert_richer();
}

static void read_richer(tkw_ctx *ctx)
{
    const Richer *loot = tkw_get(ctx->world, chests[9], Richer);
    seen.sum = loot ? loot->gold : -1;
}

TEST(a_changed_type_is_migrated_when_a_system_first_names_it)
{
    adopt_chests();
    assert_ok(tkw_history_keep(world, 4));
    add_system(.update = read_richer);
    run_steps(1);
    assert_int_equal(seen.sum, 9);
    assert_richer();
    assert_ok(tkw_rewind(world, 1));
    assert_richer();
    run_steps(40);
    assert_richer();
}

static void enrich(tkw_batch *batch)
{
    if (tkw_has(batch->world, tkw_batch_entity(batch, 0), Cursed)) seen.flag = true;
    tkw_batch_set(batch, Richer, NULL, {.gold = 1000});
}

TEST(a_batch_can_be_the_first_to_write_it)
{
    adopt_chests();
    const tkw_entity other = spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = enrich);
    run_steps(1);
    assert_false(seen.flag);
    assert_int_equal(value_of(other, Richer).gold, 1000);
    assert_richer();
}

TEST(a_stable_type_keeps_its_addresses_from_then_on)
{
    adopt_chests();
    tkw_type stable = *TKW_TYPE_OF(Loot);
    stable.stable = true;
    const Loot *loot = tkw_get_value(world, chests[150], &stable);
    for (int i = 0; i < 100; i++)
        assert_ok(tkw_destroy(world, chests[i]));
    assert_ok(tkw_settle(world));
    assert_ptr_equal(tkw_get_value(world, chests[150], &stable), loot);
    assert_int_equal(loot->gold, 150);
}

TEST(what_cannot_be_migrated_is_refused_and_kept)
{
    adopt_chests();
    assert_refused(tkw_register(world, Poorer), TKW_ERROR_TYPE, "Loot.gold", "no longer fits");
    assert_refused(tkw_register(world, Renamed), TKW_ERROR_TYPE, "old name", "before loading");
    assert_richer();
}

TEST(a_save_is_never_cut_down_to_another_saves_description)
{
    assert_ok(tkw_set(world, tkw_spawn(world), Richer, {.weight = 9}));
    save();
    static test_save newer;
    newer = saved;
    reopen_world();
    adopt_chests();
    saved = newer;
    assert_refused(load(), TKW_ERROR_TYPE, "Loot", "before loading");
    assert_richer();
}

TEST(a_changed_service_is_migrated_by_registering_it)
{
    tkw_service_add(world,
                    &(tkw_service_desc){.type = TKW_TYPE_OF(Loot), .value = &(Loot){.gold = 3}});
    adopt_chests();
    assert_null(tkw_find_value(world, NO_ENTITY, TKW_TYPE_OF(Richer), NULL));
    assert_logged_once(TKW_ERROR_TYPE, "tkw_register", "between steps");
    assert_ok(tkw_register(world, Richer));
    const Richer *service = tkw_find_value(world, NO_ENTITY, TKW_TYPE_OF(Richer), NULL);
    assert_int_equal(service->gold, 3);
    assert_richer();
}

TEST(services_and_actions_of_a_type_that_has_not_changed_need_nothing)
{
    tkw_service_add(world,
                    &(tkw_service_desc){.type = TKW_TYPE_OF(Loot), .value = &(Loot){.gold = 3}});
    const tkw_entity entity = tkw_spawn(world);
    act(entity, TKW_SERIAL(TKW_WAIT(MS(5)), TKW_SET(Loot, {.gold = 4})));
    adopt_chests();
    assert_int_equal(((Loot *)tkw_find_value(world, NO_ENTITY, TKW_TYPE_OF(Loot), NULL))->gold, 3);
    save();
    assert_ok(load());
    run_steps(5);
    assert_int_equal(value_of(entity, Loot).gold, 4);
}

TEST(an_adopted_service_is_found_after_another_has_been_removed)
{
    tkw_service_add(world,
                    &(tkw_service_desc){.type = TKW_TYPE_OF(Loot), .value = &(Loot){.gold = 3}});
    adopt_chests();
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Number), .name = "old"});
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Number), .name = "new"});
    assert_ok(tkw_service_remove(world, TKW_TYPE_OF(Number), "old"));
    assert_int_equal(((Loot *)tkw_find_value(world, NO_ENTITY, TKW_TYPE_OF(Loot), NULL))->gold, 3);
}

typedef struct {
    Loot *loot;
} Thief;
TKW_DESCRIBE(Thief, TKW_FIELDS(Thief, TKW_WANTS(loot, Loot, NULL)));

TEST(a_type_that_is_injected_by_pointer_is_not_adopted)
{
    save_chests();
    reopen_world();
    assert_ok(tkw_register(world, Thief));
    assert_refused(load(.adopt_unknown = true), TKW_ERROR_NAME, "\"Loot\"");
}

TEST(running_out_of_memory_in_a_migration_loses_nothing)
{
    adopt_chests();
    for (size_t first = 0;; first++) {
        refuse_allocations(first, 1);
        if (!ran_out_of_memory(tkw_register(world, Richer))) break;
    }
    assert_richer();
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
