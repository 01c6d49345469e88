/* Replacing definitions in a running world. examples/hot_reload.c does so from a shared library. */
#include "support/owning.h"
#include "support/playground.h"
#include "support/saving.h"
#include "support/timeline.h"

typedef struct {
    int32_t hp;
    tkw_entity friend;
    void *cache;
    tkw_string title;
} Old;
TKW_COMPONENT(Old, TKW_FIELDS(Old, hp, TKW_LINK(friend, CLEAR), TKW_SKIP(cache), TKW_STRING(title)),
              .name = "Thing");

typedef struct {
    tkw_string title;
    void *cache;
    int64_t added, points;
    tkw_entity friend;
} New;
TKW_COMPONENT(New,
              TKW_FIELDS(New, TKW_STRING(title), TKW_SKIP(cache), added, points,
                         TKW_LINK(friend, CLEAR)),
              .name = "Thing", TKW_DEFAULTS(New, {.added = 7}),
              TKW_OLD_NAMES(TKW_WAS(points, "hp")));

static void register_type(tkw_world *own, void *type)
{
    (void)tkw_register_type(own, type);
}

static tkw_status reload_type(const tkw_type *type)
{
    return tkw_reload(world, register_type, (void *)(uintptr_t)type);
}

static void note_restore(tkw_ctx *ctx)
{
    (void)ctx;
    note("restored");
}

static void note_points(tkw_ctx *ctx, tkw_entity entity)
{
    if (!seen.calls++) note("first:%d", (int)tkw_get(ctx->world, entity, New)->points);
}

static void raise_points(tkw_batch *batch)
{
    New *things = tkw_write(batch, New);
    for (int i = 0; i < batch->count; i++)
        things[i].points += 1000;
}

static void stay_idle(tkw_batch *batch)
{
    (void)batch;
}

static const tkw_entity *populate(int count)
{
    add_system("raise", .writes = TKW_TYPES(Old), .batch = stay_idle);
    add_system("sorted", .order_by = TKW_KEY(Old, hp), .descending = true, .each = note_each);
    tkw_service_add(world, &(tkw_service_desc){TKW_TYPE_OF(Old), "bank", .value = &(Old){.hp = 5}});
    assert_ok(
        tkw_prefab_add(world, &(tkw_prefab_desc){"base", .values = {TKW_WITH(Old, {.hp = 6})}}));
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){"heir", .inherits = "base"}));
    const tkw_entity *all = spawn_numbered(count, TKW_TYPES(Position));
    for (int i = 0; i < count; i++)
        assert_ok(tkw_set(world, all[i], Old, {i, all[0], &seen, {.text = "old"}}));
    run_steps(1);
    trace_take();
    return all;
}

static void define_anew(tkw_world *own, void *user)
{
    (void)user;
    if (tkw_register(own, New)) return;
    add_system("raise", .writes = TKW_TYPES(New), .batch = raise_points);
    add_system("sorted", .order_by = TKW_KEY(New, points), .descending = true, .each = note_points);
}

TEST(a_reload_migrates_live_values_wherever_they_are_and_replaces_callbacks)
{
    const tkw_entity *all = populate(1100);
    tkw_observer_add(world, &(tkw_observer_desc){.restored = note_restore});
    assert_ok(tkw_history_keep(world, 3));
    run_steps(2);
    trace_take();
    assert_ok(tkw_reload(world, define_anew, NULL));
    assert_true(tkw_epoch(world) > 0 && !tkw_replaying(world));
    assert_true(tkw_history_get(world).kept == 3 && tkw_history_get(world).back == 0);
    run_steps(1);
    assert_trace("restored first:2099");

    const New *thing = &value_of(all[9], New);
    assert_true(thing->points == 1009 && thing->added == 7 && thing->cache == &seen);
    assert_string_equal(thing->title.text, "old");
    assert_int_equal(tkw_find(world, New, "bank")->points, 5);
    assert_int_equal(value_of(tkw_instantiate(world, "heir"), New).points, 6);
    assert_ok(tkw_destroy(world, all[0]));
    assert_same(thing->friend, NO_ENTITY);
    assert_ok(tkw_rewind(world, 1));
    assert_int_equal(value_of(all[9], New).points, 9);
    assert_refused(tkw_add(world, all[9], Old), TKW_ERROR_TYPE, "two different types");
}

TEST(a_snapshot_from_before_a_reload_is_migrated_when_it_is_restored)
{
    const tkw_entity *all = populate(3);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    assert_ok(tkw_reload(world, define_anew, NULL));
    run_steps(1);
    assert_ok(tkw_snapshot_restore(world, snapshot));
    assert_int_equal(value_of(all[2], New).points, 2);
    assert_ptr_equal(tkw_snapshot_take(world, snapshot), snapshot);
    assert_int_equal(tkw_snapshot_get(snapshot, all[2], New)->added, 7);
    tkw_snapshot_free(snapshot);
}

typedef struct {
    tkw_entity friend;
    int8_t hp;
} Narrow, Unlinked, Keyless;
TKW_COMPONENT(Narrow, TKW_FIELDS(Narrow, TKW_LINK(friend, CLEAR), hp), .name = "Thing");
TKW_COMPONENT(Unlinked, TKW_FIELDS(Unlinked, friend, hp), .name = "Thing");
TKW_COMPONENT(Keyless, TKW_FIELDS(Keyless, TKW_LINK(friend, CLEAR), TKW_SKIP(hp)), .name = "Thing");
TKW_TAG(Mark, .name = "Thing");

typedef Number Renamed;
TKW_COMPONENT(Renamed, TKW_FIELDS(Renamed, value), TKW_OLD_NAMES("Number"));

TEST(a_type_that_cannot_be_migrated_stays_as_it_was)
{
    const tkw_entity *all = populate(200);
    const uint64_t hash = tkw_hash(world);
    assert_refused(reload_type(TKW_TYPE_OF(Narrow)), TKW_ERROR_TYPE, "Thing.hp", "no longer fits");
    assert_refused(reload_type(TKW_TYPE_OF(Unlinked)), TKW_ERROR_TYPE, "Thing.friend is a link");
    assert_refused(reload_type(TKW_TYPE_OF(Keyless)), TKW_ERROR_TYPE, "\"sorted\" is ordered by");
    assert_refused(reload_type(TKW_TYPE_OF(Mark)), TKW_ERROR_TYPE, "a tag and a component");
    assert_refused(reload_type(TKW_TYPE_OF(Renamed)), TKW_ERROR_TYPE, "rename Number");
    assert_refused(tkw_register(world, New), TKW_ERROR_TYPE, "two different types");
    assert_int_equal(tkw_hash(world), hash);
    run_steps(1);
    assert_int_equal(value_of(tkw_instantiate(world, "heir"), Old).hp, 6);
    assert_ok(tkw_destroy(world, all[0]));
    assert_same(value_of(all[199], Old).friend, NO_ENTITY);
}

static void drop_anew(void *value, const tkw_allocator *allocator)
{
    seen.disposes += ((Boxed *)value)->cell != NULL;
    drop_box(value, allocator);
}

typedef Boxed NewBox;
TKW_DESCRIBE(NewBox, TKW_FIELDS(NewBox, TKW_SKIP(cell)), .copy = copy_box, .drop = drop_anew);

typedef struct {
    Boxed box;
} Crate, NewCrate;
TKW_COMPONENT(Crate, TKW_FIELDS(Crate, TKW_STRUCT(box, Boxed)));
TKW_COMPONENT(NewCrate, TKW_FIELDS(NewCrate, TKW_STRUCT(box, NewBox)), .name = "Crate");

TEST(the_hooks_of_a_nested_struct_are_replaced_though_nothing_else_has_changed)
{
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Crate, {{&(int32_t){7}}}));
    assert_ok(reload_type(TKW_TYPE_OF(NewCrate)));
    assert_int_equal(*value_of(e, NewCrate).box.cell, 7);
    seen.disposes = 0;
    assert_ok(tkw_destroy(world, e));
    assert_int_equal(seen.disposes, 1);
}

typedef struct {
    tkw_string text;
    const char *art;
} Sign, Blank, Repainted, Aliased;
#define SIGN(T, ...) TKW_COMPONENT(T, TKW_FIELDS(T, TKW_STRING(text), TKW_SKIP(art)), __VA_ARGS__)
SIGN(Sign, TKW_DEFAULTS(Sign, {{.text = "stop"}, "old"}));
SIGN(Repainted, TKW_DEFAULTS(Sign, {{.text = "stop"}, "new"}), .name = "Sign");
SIGN(Blank, .name = "Sign");
SIGN(Aliased, TKW_OLD_NAMES("Notice"), .name = "Sign");

TEST(so_are_defaults_and_old_names)
{
    spawn_with(Sign);
    assert_ok(reload_type(TKW_TYPE_OF(Repainted)));
    assert_string_equal(value_of(spawn_with(Repainted), Repainted).art, "new");
    assert_ok(reload_type(TKW_TYPE_OF(Blank)));
    assert_string_equal(value_of(spawn_with(Blank), Blank).text.text, "");
    assert_ok(reload_type(TKW_TYPE_OF(Aliased)));
    assert_non_null(tkw_type_find(world, "Sign")->old_names);
}

static void release_old(void *resource)
{
    note("old:%s", *(const char **)resource);
}

static void release_new(void *resource)
{
    note("new:%s", *(const char **)resource);
}

static void add_service(tkw_world *own, void *desc)
{
    assert_ptr_equal(tkw_service_add(own, desc), ((tkw_service_desc *)desc)->resource);
}

TEST(a_resource_gets_the_new_release_and_one_that_is_replaced_is_released)
{
    tkw_service_desc desc = {TKW_TYPE_OF(Frozen), .resource = label("a"), .release = release_old};
    add_service(world, &desc);
    desc.release = release_new;
    assert_ok(tkw_reload(world, add_service, &desc));
    assert_trace("");
    desc.resource = label("b");
    desc.release = release_old;
    assert_ok(tkw_reload(world, add_service, &desc));
    assert_trace("new:a");
    close_world();
    assert_trace("old:b");
}

static void add_described(tkw_world *own, void *desc)
{
    tkw_system_add(own, desc);
}

#define reload_system(...) tkw_reload(world, add_described, &(tkw_system_desc){__VA_ARGS__})
#define FUSE_SYSTEM \
    .query.all = TKW_TYPES(Lifetime), .delay = lifetime_of, .inserted = note_inserted

static tkw_time expire_anew(tkw_ctx *ctx, tkw_entity entity)
{
    note("new%d", (int)((Health *)ctx->state)->points);
    return note_expiry(ctx, entity);
}

TEST(a_system_keeps_its_members_state_and_deadlines_and_may_change_nothing_else)
{
    add_system("fuse", FUSE_SYSTEM, .expired = note_expiry, .state = TKW_TYPE_OF(Health));
    tkw_find(world, Health, NULL)->points = 3;
    spawn_lasting('A', 10);
    run_steps(4);
    assert_ok(reload_system("fuse", FUSE_SYSTEM, .expired = expire_anew,
                            .state = TKW_TYPE_OF(Health), .init = note_update));
    assert_refused(reload_system("fuse", FUSE_SYSTEM, .expired = note_expiry), TKW_ERROR_ARGUMENT,
                   "\"fuse\"", "remove it first");
    assert_refused(
        reload_system("wick", FUSE_SYSTEM, .expired = note_expiry, .old_names = {"fuse"}),
        TKW_ERROR_NAME, "rename system \"fuse\"");
    step_to(20, 1);
    assert_trace("+A new3 A@10");
}

TEST(a_change_to_a_systems_events_key_or_place_is_refused_and_not_ignored)
{
    const tkw_system_desc first = {"ear",
                                   .query.all = TKW_TYPES(Position),
                                   .each = note_each,
                                   .events = TKW_TYPES(Health),
                                   .order_by = TKW_KEY(Position, x),
                                   .after = {"eye"}};
    add_described_system(&first);
    tkw_system_desc changed[] = {first, first, first, first, first, first};
    changed[1].events = TKW_TYPES(Number);
    changed[2].order_by = TKW_KEY(Position, y);
    changed[3].descending = true;
    changed[4].after[0] = "nose";
    changed[5].before[0] = "nose";
    assert_ok(tkw_reload(world, add_described, changed));
    for (size_t i = 1; i < LENGTH(changed); i++)
        assert_refused(tkw_reload(world, add_described, changed + i), TKW_ERROR_ARGUMENT,
                       "remove it first");
}

static void misbehave(tkw_world *own, void *user)
{
    assert_refused(tkw_step(own, MS(1)), TKW_ERROR_BUSY, "tkw_step");
    assert_refused(tkw_reload(own, misbehave, user), TKW_ERROR_ARGUMENT, "does not nest");
}

TEST(a_reload_cannot_step_or_nest_and_returns_its_first_failure)
{
    assert_status(tkw_reload(world, misbehave, NULL), TKW_ERROR_BUSY);
    assert_refused(tkw_reload(world, NULL, NULL), TKW_ERROR_ARGUMENT, "needs a function");
}

/* A new old name is enough to send every value of a type through a migration. */
static void change_every_type(tkw_world *own, void *user)
{
    (void)user;
    for (const char *const *name = WORDS("Spot", "Sheet", "Route", "Handle", "Peg", "Pulse",
                                         "Tally", "Depth", "Fuse", "Ties", "Director", "Elite");
         *name; name++) {
        tkw_type type = *tkw_type_find(own, *name);
        type.old_names = (const tkw_old_name[]){{"Bygone", NULL}, {0}};
        assert_ok(tkw_register_type(own, &type));
        assert_non_null(tkw_type_find(own, *name)->old_names);
    }
}

TEST(a_busy_world_goes_on_alike_after_every_type_has_been_replaced)
{
    uint64_t hashes[2];
    for (int reloads = 0; reloads < 2; reloads++) {
        reopen_world();
        playground_define(world, 300);
        assert_ok(playground_play(world, 45));
        if (reloads) assert_ok(tkw_reload(world, change_every_type, NULL));
        assert_ok(playground_play(world, 45));
        hashes[reloads] = tkw_hash(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static bool reload_with_little_memory(size_t first, size_t count)
{
    reopen_world();
    const tkw_entity *all = populate(3);
    assert_ok(tkw_history_keep(world, 2));
    refuse_allocations(first, count);
    const bool failed = ran_out_of_memory(tkw_reload(world, define_anew, NULL));
    assert_int_equal(tkw_history_get(world).kept, 2);
    if (failed) assert_ok(tkw_reload(world, define_anew, NULL));
    run_steps(1);
    assert_true(value_of(all[2], New).points == 1002 && tkw_find(world, New, "bank")->points == 5);
    assert_int_equal(value_of(tkw_instantiate(world, "heir"), New).points, 6);
    return world_heap.refusals > 0;
}

TEST(a_reload_that_runs_out_of_memory_can_be_tried_again)
{
    assert_in_range(refuse_from_each_allocation(reload_with_little_memory, 1), 20, 1000);
}

static void ring_old(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
    note("old");
}

static void ring_new(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer, (void)owner;
    note("new%d@%d", (int)((const Number *)payload)->value, in_ms(ctx->due));
}

static void define_time(tkw_world *own, void *callback)
{
    (void)tkw_clock_add(own, "moon");
    (void)tkw_phase_add(own, &(tkw_phase_desc){.name = "tide", .clock = "moon"});
    (void)tkw_timer_register(own, callback);
}

TEST(a_running_timer_gets_the_new_callback_and_clocks_and_phases_are_kept)
{
    define_time(world, &(tkw_timer_callback){"ring", ring_old, NULL, TKW_TYPE_OF(Number)});
    start_timer("ring", MS(10), .clock = "moon", .payload = &(Number){3});
    run_steps(4);
    assert_ok(tkw_reload(world, define_time,
                         &(tkw_timer_callback){"ring", ring_new, NULL, TKW_TYPE_OF(Number)}));
    assert_refused(tkw_reload(world, define_time,
                              &(tkw_timer_callback){"ring", ring_old, NULL, TKW_TYPE_OF(Health)}),
                   TKW_ERROR_TYPE, "\"ring\"", "another type of payload");
    run_steps(6);
    assert_trace("new3@10");
    assert_string_equal(tkw_phase_get(world, "tide").clock, "moon");
}

static tkw_status copy_old(void *to, const void *from, const tkw_allocator *allocator)
{
    (void)allocator;
    seen.faults += seen.flag;
    *(int32_t *)to = *(const int32_t *)from;
    return TKW_OK;
}

static tkw_status copy_new(void *to, const void *from, const tkw_allocator *allocator)
{
    (void)allocator;
    seen.calls++;
    *(int32_t *)to = *(const int32_t *)from;
    return TKW_OK;
}

static void add_part(tkw_world *own, void *desc)
{
    tkw_part_add(own, desc);
}

#define reload_part(...) tkw_reload(world, add_part, &(tkw_part_desc){__VA_ARGS__})

TEST(a_part_keeps_its_state_and_its_old_callbacks_are_never_called_again)
{
    int32_t *state = tkw_part_add(world, &(tkw_part_desc){"weather", 4, .copy = copy_old});
    assert_ok(tkw_history_keep(world, 2));
    run_steps(2);
    assert_ok(tkw_rewind(world, 1));
    *state = 5;
    seen.flag = true;
    assert_ok(reload_part("weather", 4, .copy = copy_new));
    assert_refused(reload_part("weather", 8, .copy = copy_old), TKW_ERROR_ARGUMENT, "\"weather\"",
                   ".size");
    assert_refused(reload_part("weather", 4, .drop = drop_box), TKW_ERROR_ARGUMENT, ".copy");
    *state = 6;
    run_steps(1);
    assert_ok(tkw_rewind(world, 1));
    assert_true(*state == 5 && seen.calls && !seen.faults);
}

typedef struct {
    int32_t other;
    tkw_entity friend;
} Bereft;
TKW_COMPONENT(Bereft, TKW_FIELDS(Bereft, other, TKW_LINK(friend, CLEAR)), .name = "Thing");

typedef Purse Wordy;
TKW_COMPONENT(Wordy, TKW_FIELDS(Wordy, TKW_STRING(title), TKW_GROWABLE(coins)), .name = "Health");

TEST(a_views_key_cannot_go_and_an_event_cannot_come_to_own_memory)
{
    populate(3);
    add_system("ear", .events = TKW_TYPES(Health), .update = note_update);
    assert_ok(tkw_send(world, NO_ENTITY, Health, {1}));
    const uint64_t hash = tkw_hash(world);
    assert_refused(reload_type(TKW_TYPE_OF(Bereft)), TKW_ERROR_TYPE, "Thing.hp, which is gone");
    assert_refused(reload_type(TKW_TYPE_OF(Wordy)), TKW_ERROR_TYPE, "Health is an event");
    assert_int_equal(tkw_hash(world), hash);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
