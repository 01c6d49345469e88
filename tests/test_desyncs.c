/* Finding where two worlds differ, and which system made them. */
#include <math.h>
#include <string.h>

#include "support/acting.h"
#include "support/saving.h"

typedef struct {
    bool open;
    int64_t depth;
    char code[4];
    tkw_string title;
    Position corners[2];
    TKW_ARRAY_OF(Position) path;
    tkw_entity keeper;
    void *cache;
} Vault;
TKW_COMPONENT(Vault,
              TKW_FIELDS(Vault, open, depth, code, TKW_STRING(title), TKW_STRUCT(corners, Position),
                         TKW_GROWABLE_STRUCT(path, Position), keeper, TKW_SKIP(cache)));

typedef Number Raw;
TKW_COMPONENT(Raw);

static tkw_snapshot *before;
static tkw_difference found;

static void remember(void)
{
    before = tkw_snapshot_take(world, NULL);
}

/* How the world differs from what was remembered, which it then is again. */
static const char *difference(void)
{
    const uint64_t hash = tkw_hash(world);
    tkw_snapshot *after = tkw_snapshot_take(world, NULL);
    assert_ok(tkw_snapshot_diff(before, after, &found));
    assert_ok(tkw_snapshot_restore(world, before));
    assert_int_equal(found.found, tkw_hash(world) != hash);
    tkw_snapshot_free(after);
    return found.message;
}

#define assert_differs(change, expected) \
    assert_string_equal(((void)(change), difference()), expected)

TEST(a_diff_names_the_entity_the_component_and_the_path_of_the_field)
{
    tkw_spawn(world);
    const tkw_entity e = spawn_with(Raw);
    assert_ok(tkw_set(world, e, Vault,
                      {.code = "ab", .title.text = "x", .path = {(Position[3]){{0, NAN}}, 3, 0}}));
    remember();
#define VAULT value_of(e, Vault)
#define SAYS(field, a, b) "entity 2v1's " field " is " a " in the first and " b " in the second"
    assert_differs(VAULT.path.items[2].x = 1.75F, SAYS("Vault.path[2].x", "0", "1.75"));
    assert_same(found.entity, e);
    assert_string_equal(found.component, "Vault");
    assert_string_equal(found.field, "path[2].x");

    assert_differs(VAULT.open = true, SAYS("Vault.open", "0", "1"));
    assert_differs(VAULT.depth = INT64_MIN, SAYS("Vault.depth", "0", "-9223372036854775808"));
    assert_differs(memcpy(VAULT.code, "abcd", 4), SAYS("Vault.code", "\"ab\"", "\"abcd\""));
    assert_differs(tkw_string_set(world, &VAULT.title, ""), SAYS("Vault.title", "\"x\"", "\"\""));
    assert_differs(VAULT.corners[1].y = -0.0F, SAYS("Vault.corners[1].y", "0", "-0"));
    assert_differs(tkw_resize(world, &VAULT.path, 0), SAYS("Vault.path", "3 long", "0 long"));
    assert_differs(VAULT.keeper = e, SAYS("Vault.keeper", "0v0", "2v1"));
    assert_differs(value_of(e, Raw).value = 256, SAYS("Raw[1]", "0", "1"));

    assert_differs(VAULT.cache = &found, "");
    assert_differs(VAULT.code[3] = 'z', "");
    assert_differs(VAULT.path.items[0].y = -NAN, "");
    tkw_snapshot_free(before);
}

TEST(a_diff_goes_by_entity_then_by_name_then_to_the_parts_and_the_order)
{
    const tkw_entity *all = spawn_numbered(3, TKW_TYPES(Position));
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Health)});
    assert_ok(tkw_destroy(world, all[0]));
    remember();
    assert_differs(tkw_destroy(world, all[2]), "entity 3v1 is alive only in the first");
    assert_differs(tkw_spawn(world), "entity 1v2 is alive only in the second");
    value_of(all[2], Number).value = 9;
    value_of(all[1], Position).x = 9;
    assert_differs(tkw_add(world, all[1], Enemy), "entity 2v1's Enemy is only in the second");
    assert_differs(tkw_find(world, Health, NULL)->points = 1,
                   "the part \"tkw.service/Health\": Health.points is 100 in the first and 1 in "
                   "the second");
    assert_differs(tkw_seed(world, 5), "the part \"tkw.random\" differs");
    assert_string_equal(found.part, "tkw.random");
    assert_differs(tkw_destroy(world, tkw_spawn(world)),
                   "the handles that will be issued next differ");
    assert_differs(tkw_settle(world),
                   "entity 2v1 is stored in another place, so loops differ in order");
    assert_status(tkw_snapshot_diff(before, NULL, &found), TKW_ERROR_ARGUMENT);
    tkw_snapshot_free(before);
}

TEST(two_worlds_are_compared_by_name_whatever_else_they_have_registered)
{
    tkw_world *other = tkw_world_new(NULL);
    assert_ok(tkw_register(other, Grid));
    assert_ok(tkw_add(other, tkw_spawn(other), Health));
    const tkw_entity e = spawn_with(Health);
    assert_ok(tkw_diff(world, other, &found));
    assert_false(found.found);
    value_of(e, Health).points = 99;
    assert_ok(tkw_diff(world, other, &found));
    assert_string_equal(found.field, "points");
    assert_refused(tkw_diff(world, NULL, &found), TKW_ERROR_ARGUMENT, "two worlds");
    tkw_world_free(other);
}

/* These depend on `seen`, which is not in the world. */
static void stray(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_get(ctx->world, entity, Number)->value = ++seen.calls;
}

static void stray_in_place(tkw_batch *batch)
{
    tkw_write(batch, Number)->value = ++seen.calls;
}

static void stray_by_command(tkw_batch *batch)
{
    tkw_set(batch->world, tkw_batch_entity(batch, 0), Number, {++seen.calls});
}

static tkw_time stray_when_due(tkw_ctx *ctx, tkw_entity entity)
{
    stray(ctx, entity);
    return TKW_NEVER;
}

static void stray_by_timer(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer, (void)payload;
    stray(ctx, owner);
}

static void stray_by_action(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action;
    stray(ctx, entity);
}

static void move(tkw_batch *batch)
{
    tkw_write(batch, Position)->x++;
}

static void assert_blamed(const char *culprit)
{
    assert_ok(tkw_set_sync_test(world, true));
    assert_refused(tkw_step(world, MS(1)), TKW_ERROR_DESYNC, culprit,
                   "entity 1v1's Number.value is 1 in the first and 2 in the second");
    assert_int_equal(tkw_steps(world), 1);
}

TEST(the_sync_test_names_the_system_that_is_not_deterministic_and_not_its_neighbours)
{
    const tkw_system_desc culprits[] = {
        {.each = stray},
        {.inserted = stray},
        {.writes = TKW_TYPES(Number), .batch = stray_in_place},
        {.batch = stray_by_command},
        {.delay = lifetime_of, .expired = stray_when_due},
    };
    for (size_t i = 0; i < LENGTH(culprits); i++) {
        reopen_world();
        spawn_with(Position, Number, Lifetime);
        tkw_system_desc culprit = culprits[i];
        culprit.name = "culprit";
        add_system(.name = "before", .writes = TKW_TYPES(Position), .batch = move);
        add_described_system(&culprit);
        add_system(.name = "after", .writes = TKW_TYPES(Position), .batch = move);
        assert_blamed("system \"culprit\" is not deterministic");
    }
}

TEST(the_sync_test_blames_no_system_for_a_timer_or_an_action)
{
    add_system(.name = "innocent", .writes = TKW_TYPES(Position), .batch = move);
    add_callback("stray", .fire = stray_by_timer);
    start_timer("stray", .owner = spawn_with(Position, Number));
    assert_blamed("a timer");

    reopen_world();
    add_system(.name = "innocent", .writes = TKW_TYPES(Position), .batch = move);
    add_action_type("stray", .start = stray_by_action);
    act(spawn_with(Position, Number), TKW_SERIAL(TKW_WAIT(MS(1)), TKW_CALL("stray")));
    assert_blamed("an action");
}

static void note_errand(tkw_world *own, void *user)
{
    (void)own, (void)user;
    note("errand");
}

static void play_sound(tkw_ctx *ctx)
{
    if (!tkw_replaying(ctx->world)) note("sound");
    assert_ok(tkw_after_step(ctx->world, note_errand, NULL));
}

TEST(under_the_sync_test_sounds_errands_and_the_history_happen_once)
{
    add_system(.update = play_sound);
    assert_ok(tkw_history_keep(world, 8));
    assert_ok(tkw_set_sync_test(world, true));
    run_steps(2);
    assert_trace("sound errand sound errand");
    assert_int_equal(tkw_history_get(world).back, 2);
    assert_ok(tkw_rewind(world, 1));
    run_steps(2);
    assert_trace("errand sound errand");
}

static void add_a_system(tkw_ctx *ctx)
{
    if (!tkw_steps(ctx->world)) add_system(.name = "added", .update = note_update);
}

TEST(the_sync_test_skips_a_step_that_adds_a_system_and_can_be_turned_off)
{
    add_system(.update = add_a_system);
    add_system(.name = "culprit", .each = stray);
    spawn_with(Number);
    assert_ok(tkw_set_sync_test(world, true));
    run_steps(1);
    assert_refused(tkw_step(world, MS(1)), TKW_ERROR_DESYNC, "culprit");
    assert_ok(tkw_set_sync_test(world, false));
    run_steps(1);
    assert_int_equal(seen.calls, 4);
}

static bool test_with_little_memory(size_t first, size_t count)
{
    reopen_world();
    add_system(.writes = TKW_TYPES(Position), .batch = move);
    const tkw_entity e = spawn_with(Position);
    run_steps(2);
    assert_ok(tkw_set_sync_test(world, true));
    refuse_allocations(first, count);
    ran_out_of_memory(tkw_step(world, MS(1)));
    assert_x(e, 3);
    return world_heap.refusals > 0;
}

TEST(a_sync_test_that_runs_out_of_memory_still_makes_its_step_once)
{
    assert_in_range(refuse_from_each_allocation(test_with_little_memory, 1), 10, 1000);
}

typedef Position Other;
TKW_COMPONENT(Other, TKW_FIELDS(Other, x, y), .name = "Number");

TEST(worlds_of_two_programs_differ_in_a_types_layout_or_in_a_part_that_only_one_has)
{
    tkw_world *other = tkw_world_new(NULL);
    tkw_part_add(other, &(tkw_part_desc){.name = "weather", .size = 4});
    assert_ok(tkw_diff(world, other, &found));
    assert_string_equal(found.message, "the part \"weather\" is only in the second");
    assert_ok(tkw_diff(other, world, &found));
    assert_string_equal(found.message, "the part \"weather\" is only in the first");
    spawn_with(Number);
    assert_ok(tkw_add(other, tkw_spawn(other), Other));
    assert_ok(tkw_diff(world, other, &found));
    assert_string_equal(found.message, "entity 1v1's Number is of two different types");
    tkw_world_free(other);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
