/* Local values on shared entities, through rewinds, saves, loads and reloads. */
#include <string.h>

#include "base/bulk_hash.h"
#include "support/fixture.h"
#include "support/saving.h"
#include "support/trace.h"
#include "support/viewing.h"

TEST(a_local_value_changes_no_hash_and_is_in_no_snapshot)
{
    const tkw_entity entity = spawn_with(Position);
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_set(world, entity, Look, {3}));
    assert_ok(tkw_add(world, entity, Selected));
    assert_int_equal(tkw_hash(world), hash);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    assert_null(tkw_snapshot_get(snapshot, entity, Look));

    value_of(entity, Look).frame = 4;
    value_of(entity, Position).x = 1;
    assert_ok(tkw_remove(world, entity, Selected));
    assert_ok(tkw_snapshot_restore(world, snapshot));
    assert_exactly(value_of(entity, Position).x, 0);
    assert_int_equal(value_of(entity, Look).frame, 4);
    assert_false(tkw_has(world, entity, Selected));
    tkw_snapshot_free(snapshot);
}

TEST(a_load_as_a_restore_keeps_local_values_and_replays)
{
    const tkw_entity entity = spawn_with(Position);
    assert_ok(tkw_set(world, entity, Zoom, {1}));
    save();
    run_steps(2);
    value_of(entity, Zoom).level = 2;
    assert_ok(tkw_set(world, entity, Look, {3}));
    spawn_with(Widget);
    assert_ok(load(.as_restore = true));
    assert_int_equal(value_of(entity, Zoom).level, 2);
    assert_int_equal(value_of(entity, Look).frame, 3);
    assert_count(0, .all = TKW_TYPES(Widget));
    assert_true(tkw_replaying(world));
    assert_refused(load(.as_restore = true, .merge = true), TKW_ERROR_ARGUMENT, ".as_restore");
}

TEST(a_world_can_make_a_type_local_until_something_uses_it)
{
    assert_ok(tkw_register(world, Health));
    assert_ok(tkw_make_local(world, Health));
    assert_ok(tkw_make_local(world, Frozen));
    assert_true(tkw_type_is_local(world, TKW_TYPE_OF(Health)));
    assert_false(tkw_type_is_local(world, TKW_TYPE_OF(Position)));
    const tkw_entity entity = spawn_with(Position);
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_add(world, entity, Health));
    assert_ok(tkw_add(world, entity, Frozen));
    assert_int_equal(tkw_hash(world), hash);

    assert_refused(tkw_make_local(world, Position), TKW_ERROR_TYPE, "Position", "in use");
    add_system(.name = "move", .query.all = TKW_TYPES(Velocity), .each = note_each);
    assert_refused(tkw_make_local(world, Velocity), TKW_ERROR_TYPE, "Velocity");
    assert_refused(tkw_keep_together(world, TKW_TYPES(Position, Frozen)), TKW_ERROR_ARGUMENT,
                   "local type");
}

static void give_views(const tkw_entity *all, int count, const Widget **widgets)
{
    for (int i = 0; i < count; i++) {
        assert_ok(tkw_set(world, all[i], Look, {i}));
        if (i % 3 == 0) assert_ok(tkw_add(world, all[i], Selected));
        if (i % 7 == 0) assert_ok(tkw_set(world, all[i], Caption, {.text.text = "seven"}));
        if (i % 5 == 0) assert_ok(tkw_set(world, all[i], Widget, {i}));
        widgets[i] = tkw_peek(world, all[i], Widget);
    }
}

static void check_views(const tkw_entity *all, int count, const Widget **widgets)
{
    for (int i = 0; i < count; i++) {
        assert_int_equal(value_of(all[i], Look).frame, i);
        assert_int_equal(tkw_has(world, all[i], Selected), i % 3 == 0);
        assert_int_equal(tkw_has(world, all[i], Caption), i % 7 == 0);
        if (i % 7 == 0) assert_string_equal(value_of(all[i], Caption).text.text, "seven");
        assert_ptr_equal(tkw_peek(world, all[i], Widget), widgets[i]);
    }
}

enum { MANY = 2500 };

/* The snapshot is of newborns, which have all gone to other pages since. */
static tkw_snapshot *take_and_move_on(const tkw_entity *all, const Widget **widgets)
{
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    give_views(all, MANY, widgets);
    for (int i = 0; i < MANY; i += 2)
        assert_ok(tkw_add(world, all[i], Velocity));
    assert_ok(tkw_settle(world));
    return snapshot;
}

TEST(local_values_follow_their_entities_through_settling_and_restores)
{
    static const Widget *widgets[MANY];
    const tkw_entity *all = spawn_numbered(MANY, TKW_TYPES(Position));
    tkw_snapshot *early = take_and_move_on(all, widgets), *late = tkw_snapshot_take(world, NULL);
    for (int round = 0; round < 4; round++) {
        check_views(all, MANY, widgets);
        assert_ok(tkw_snapshot_restore(world, round % 2 ? late : early));
    }
    check_views(all, MANY, widgets);
    assert_count(MANY, .all = TKW_TYPES(Position, Look));
    assert_int_equal(seen.disposes, 0);
    tkw_snapshot_free(early);
    tkw_snapshot_free(late);
}

TEST(a_restore_that_runs_out_of_memory_keeps_the_local_values)
{
    static const Widget *widgets[MANY];
    int failures = 0;
    for (size_t first = 0; first < 40; first++) {
        reopen_world();
        const tkw_entity *all = spawn_numbered(MANY, TKW_TYPES(Position));
        tkw_snapshot *early = take_and_move_on(all, widgets);
        (void)tkw_trim(world);
        refuse_allocations(first, 1);
        failures += ran_out_of_memory(tkw_snapshot_restore(world, early));
        check_views(all, MANY, widgets);
        tkw_snapshot_free(early);
    }
    assert_in_range(failures, 5, 39);
}

static void note_leaving(tkw_ctx *ctx, tkw_entity entity)
{
    note("-%c%d", name_of(entity), tkw_peek(ctx->world, entity, Health)->points);
}

static void give_look(tkw_ctx *ctx, tkw_entity entity)
{
    note_inserted(ctx, entity);
    tkw_set(ctx->world, entity, Widget, {1});
}

TEST(a_rewind_ends_local_values_and_local_systems_hear_of_what_it_takes_and_brings)
{
    add_system(.name = "dress", .local = true, .query.all = TKW_TYPES(Health),
               .inserted = give_look, .removed = note_leaving);
    const tkw_entity a = named('A', spawn_with(Health)), b = named('B', spawn_with(Position));
    named('K', spawn_with(Health));
    assert_ok(tkw_history_keep(world, 8));
    run_steps(1);
    assert_trace("+A +K");
    const tkw_entity c = named('C', spawn_with(Health));
    assert_ok(tkw_set(world, b, Health, {7}));
    assert_ok(tkw_destroy(world, a));
    run_steps(2);
    assert_trace("-A100 +C +B");

    seen.disposes = 0;
    assert_ok(tkw_rewind(world, 2));
    assert_trace("-C100 -B7");
    assert_int_equal(seen.disposes, 1);
    assert_false(tkw_alive(world, c));
    assert_true(tkw_has(world, b, Widget));
    assert_false(tkw_has(world, a, Widget));

    run_steps(2);
    assert_trace("");
    run_steps(1);
    assert_trace("+A");
    assert_true(tkw_has(world, a, Widget));
    assert_false(tkw_has(world, spawn_with(Position), Widget));
    close_world();
    (void)trace_take();
}

TEST(a_local_entity_that_is_linked_to_a_shared_one_ends_with_it_by_a_rewind_too)
{
    assert_ok(tkw_history_keep(world, 4));
    const tkw_entity units[] = {spawn_with(Position), spawn_with(Position)};
    const tkw_entity bars[] = {tkw_spawn_local(world), tkw_spawn_local(world)};
    const uint64_t hash = tkw_hash(world);
    for (int i = 0; i < 2; i++)
        assert_ok(tkw_set(world, bars[i], Bar, {units[i]}));
    assert_int_equal(tkw_hash(world), hash);
    assert_refused(tkw_set(world, units[0], Bar, {units[1]}), TKW_ERROR_ACCESS, "cannot destroy");
    run_steps(1);
    assert_ok(tkw_destroy(world, units[0]));
    assert_false(tkw_alive(world, bars[0]));
    assert_true(tkw_alive(world, bars[1]));
    assert_ok(tkw_rewind(world, 1));
    assert_false(tkw_alive(world, bars[1]));
}

TEST(a_save_has_only_the_local_values_whose_types_ask_and_one_for_a_peer_has_none)
{
    const tkw_entity entity = spawn_with(Position, Widget), hud = tkw_spawn_local(world);
    assert_ok(tkw_set(world, entity, Zoom, {2}));
    assert_ok(tkw_set(world, hud, Zoom, {9}));
    Zoom *zoom = tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Zoom)});
    Look *look = tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Look)});
    zoom->level = 5;
    const uint64_t hash = tkw_hash(world);
    save();
    value_of(entity, Zoom).level = zoom->level = look->frame = 6;
    assert_ok(load());
    assert_int_equal(value_of(entity, Zoom).level, 2);
    assert_false(tkw_has(world, entity, Widget));
    assert_int_equal(seen.disposes, 1);
    assert_int_equal(value_of(hud, Zoom).level, 9);
    assert_int_equal(zoom->level, 5);
    assert_int_equal(look->frame, 6);

    const test_save with_zoom = saved;
    save(.shared_only = true);
    zoom->level = 8;
    assert_ok(load());
    assert_false(tkw_has(world, entity, Zoom));
    assert_int_equal(zoom->level, 8);

    reopen_world();
    saved = with_zoom;
    assert_ok(tkw_register(world, Position));
    assert_ok(load(.adopt_unknown = true));
    assert_int_equal(tkw_hash(world), hash);
}

TEST(a_save_from_before_a_type_was_local_opens_whole)
{
    const tkw_entity *all = spawn_numbered(100, TKW_TYPES(Position, Frozen));
    add_system(.name = "draw", .query.all = TKW_TYPES(Frozen), .inserted = note_inserted);
    run_steps(1);
    (void)trace_take();
    save();
    reopen_world();
    assert_ok(tkw_register(world, Position));
    assert_ok(tkw_make_local(world, Number));
    assert_ok(tkw_make_local(world, Frozen));
    add_system(.name = "draw", .local = true, .query.all = TKW_TYPES(Frozen),
               .inserted = give_look);
    assert_ok(load());
    run_steps(40);
    (void)trace_take();
    assert_int_equal(seen.inits, 100);
    for (int i = 0; i < 100; i++)
        assert_int_equal(value_of(all[i], Number).value, i);
}

TEST(a_save_of_some_entities_and_a_merge_take_saved_local_values_along)
{
    const tkw_entity entity = spawn_with(Position, Look);
    assert_ok(tkw_set(world, entity, Zoom, {2}));
    assert_ok(tkw_set(world, tkw_spawn_local(world), Bar, {entity}));
    save(.query = QUERY(.local_too = true));
    assert_ok(load(.merge = true));
    assert_count(2, .all = TKW_TYPES(Position, Zoom));
    assert_count(1, .all = TKW_TYPES(Look));
    assert_count(1, .all = TKW_TYPES(Bar));
}

typedef struct {
    int64_t extra;
    int32_t frame, points;
} Wider;

static const tkw_type wider_look = {.name = "Look",
                                    .size = sizeof(Wider),
                                    .align = _Alignof(Wider),
                                    TKW_FIELDS(Wider, extra, frame, points),
                                    .local = true},
                      wider_health = {.name = "Health",
                                      .size = sizeof(Wider),
                                      .align = _Alignof(Wider),
                                      TKW_FIELDS(Wider, extra, frame, points)};

static void widen(tkw_world *reloaded, void *user)
{
    (void)user;
    tkw_register_type(reloaded, &wider_look);
    tkw_register_type(reloaded, &wider_health);
}

TEST(a_reload_migrates_local_values_and_keeps_the_others)
{
    const tkw_entity *all = spawn_numbered(300, TKW_TYPES(Health, Widget));
    const tkw_entity hud = tkw_spawn_local(world);
    for (int i = 0; i < 300; i++)
        assert_ok(tkw_set(world, all[i], Look, {i}));
    assert_ok(tkw_set(world, hud, Health, {12}));
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Look), .value = &(Look){8}});
    run_steps(1);
    assert_ok(tkw_reload(world, widen, NULL));
    run_steps(1);
    for (int i = 0; i < 300; i++)
        assert_int_equal(((Wider *)existing_value(all[i], &wider_look))->frame, i);
    assert_int_equal(((Wider *)existing_value(hud, &wider_health))->points, 12);
    assert_int_equal(((Wider *)tkw_find_value(world, NO_ENTITY, &wider_look, NULL))->frame, 8);
    assert_count(300, .all = TKW_TYPES(Widget));
    assert_int_equal(seen.disposes, 0);
}

static void mark_another(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    if (tkw_alive(ctx->world, seen.other)) tkw_set(ctx->world, seen.other, Widget, {1});
}

TEST(a_value_that_a_restores_callback_gives_to_an_ending_entity_ends_too)
{
    for (int which = 0; which < MANY; which += MANY / 4) {
        reopen_world();
        tkw_snapshot *empty = tkw_snapshot_take(world, NULL);
        add_system(.local = true, .query.all = TKW_TYPES(Health), .removed = mark_another);
        const tkw_entity *all = spawn_numbered(MANY, TKW_TYPES(Position));
        seen.other = all[which];
        assert_ok(tkw_add(world, all[MANY / 2], Health));
        assert_ok(tkw_phase_run(world, TKW_PHASE_UPDATE, 0, NULL));
        assert_ok(tkw_snapshot_restore(world, empty));
        assert_int_equal(seen.inits, 1);
        assert_int_equal(seen.disposes, 1);
        tkw_snapshot_free(empty);
    }
}

typedef struct {
    tkw_entity aim;
    tkw_node node;
} Tied;
TKW_COMPONENT(Tied, TKW_FIELDS(Tied, TKW_LINK(aim, CLEAR), TKW_NODE(node)));

static tkw_list the_list(void)
{
    return (tkw_list){.node = TKW_KEY(Tied, node)};
}

static tkw_entity tie(tkw_entity entity, tkw_entity aim)
{
    assert_ok(tkw_set(world, entity, Tied, {.aim = aim}));
    assert_ok(tkw_list_push_back(world, the_list(), entity));
    return entity;
}

/* Ties are shared in the save, and local in the world that is left. */
static void save_shared_ties(void)
{
    tie(spawn_with(Zoom), tie(spawn_with(Position), NO_ENTITY));
    assert_non_null(tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Zoom)}));
    save();
    reopen_world();
    assert_ok(tkw_make_local(world, Tied));
    assert_ok(tkw_register(world, Position));
    assert_ok(tkw_register(world, Zoom));
}

static size_t length_of_list(void)
{
    size_t length = 0;
    for (tkw_iter it = tkw_list_forward(world, the_list()); tkw_next(&it);)
        assert_in_range(++length, 1, 100);
    return length;
}

TEST(local_entities_stay_in_a_list_when_a_save_from_before_it_was_local_is_loaded)
{
    save_shared_ties();
    tie(tkw_spawn_local(world), NO_ENTITY);
    const tkw_entity hud = tie(tkw_spawn_local(world), NO_ENTITY);
    assert_ok(load());
    assert_int_equal(length_of_list(), 4);
    assert_int_equal(tkw_list_count(world, the_list()), 4);
    assert_ok(tkw_destroy(world, hud));
    assert_int_equal(length_of_list(), 3);
}

/* Flipping bit 2 makes each type local or shared in its turn. */
TEST(a_forged_save_is_refused_or_gives_a_usable_world_that_has_local_state)
{
    save_shared_ties();
    for (size_t i = 48; i < 2 * (saved.size - 8); i++) {
        const unsigned char bit = i % 2 ? 4 : 1;
        saved.bytes[i / 2] ^= bit;
        const uint64_t checksum = tw_bulk_hash(0, saved.bytes, saved.size - sizeof checksum);
        memcpy(saved.bytes + saved.size - sizeof checksum, &checksum, sizeof checksum);
        const tkw_entity unit = spawn_with(Widget), hud = tie(tkw_spawn_local(world), unit);
        const uint64_t hash = tkw_hash(world);
        if (load(.skip_unknown = true)) assert_int_equal(tkw_hash(world), hash);
        log_clear();
        assert_true(tkw_alive(world, hud));
        assert_int_equal(length_of_list(), tkw_list_count(world, the_list()));
        assert_ok(tkw_destroy_all(world, QUERY(.local_too = true, .disabled_too = true)));
        assert_int_equal(length_of_list(), 0);
        assert_ok(tkw_settle(world));
        saved.bytes[i / 2] ^= bit;
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
