/* Each way of writing to a world, alone, in a world whose marks are all clear. A snapshot and the
 * hash must see the write, and a restore must undo it. */
#include "support/oracle.h"
#include "support/owning.h"
#include "support/saving.h"
#include "support/timeline.h"

#include <string.h>

enum { MANY = 2200 };

static const tkw_entity *all;
static tkw_entity one; /* in the middle of a full page */

static struct {
    tkw_snapshot *snapshot;
    uint64_t hash;
} before;

static void populate(tkw_types types)
{
    all = spawn_numbered(MANY, types);
    one = all[1300];
}

/* Takes the snapshot that the write is to differ from. That and the hash clear the marks. */
static void read_marks(void)
{
    before.snapshot = tkw_snapshot_take(world, before.snapshot);
    before.hash = tkw_hash(world);
}

/* Lets the world settle, and every pointer expire. */
static void calm_down(void)
{
    run_steps(40);
    read_marks();
    run_steps(1);
    read_marks();
}

static void assert_seen_and_undone(void)
{
    assert_hash_is_exact();
    const uint64_t hash = tkw_hash(world);
    assert_int_not_equal(hash, before.hash);
    tkw_snapshot *after = tkw_snapshot_take(world, NULL);
    assert_is_of_now(after);
    assert_ok(tkw_snapshot_restore(world, before.snapshot));
    assert_hash_is_exact();
    assert_int_equal(tkw_hash(world), before.hash);
    assert_ok(tkw_snapshot_restore(world, after));
    assert_hash_is_exact();
    assert_int_equal(tkw_hash(world), hash);
    tkw_snapshot_free(after);
    tkw_snapshot_free(before.snapshot);
    before.snapshot = NULL;
}

/* ---- Pointers ---- */

TEST(a_write_through_a_get_is_seen)
{
    populate(TKW_TYPES(Position));
    calm_down();
    tkw_get(world, one, Position)->x = 1;
    assert_seen_and_undone();
}

TEST(a_restore_undoes_a_write_that_no_snapshot_has_seen)
{
    populate(TKW_TYPES(Position));
    calm_down();
    tkw_get(world, one, Position)->x = 1;
    run_steps(2);
    assert_ok(tkw_snapshot_restore(world, before.snapshot));
    assert_exactly(tkw_peek(world, one, Position)->x, 0);
    tkw_get(world, one, Position)->x = 2;
    assert_seen_and_undone();
}

TEST(a_pointer_from_before_a_snapshot_can_be_written_through_after_it)
{
    /* One get lends a word, and many lend the column and open the inline path. */
    for (int gets = 1; gets <= 100; gets *= 100) {
        reopen_world();
        populate(TKW_TYPES(Position));
        calm_down();
        Position *position = NULL;
        for (int i = 0; i < gets; i++)
            position = tkw_get(world, all[1100 + 7 * i], Position);
        read_marks();
        position->x = 1;
        read_marks();
        position->x = 2;
        run_steps(1);
        assert_seen_and_undone();
    }
}

TEST(so_can_one_from_before_the_first_snapshot)
{
    populate(TKW_TYPES(Position));
    run_steps(40);
    Position *position = tkw_get(world, one, Position);
    read_marks();
    position->x = 1;
    assert_seen_and_undone();
}

TEST(a_pointer_holds_through_a_trim_and_the_end_of_the_last_snapshot)
{
    populate(TKW_TYPES(Position));
    calm_down();
    Position *position = tkw_get(world, one, Position);
    tkw_snapshot_free(before.snapshot);
    before.snapshot = NULL;
    tkw_trim(world);
    read_marks();
    tkw_trim(world);
    position->x = 1;
    assert_seen_and_undone();
}

TEST(a_stable_pointer_can_be_kept_for_many_steps_while_its_entity_moves)
{
    populate(TKW_TYPES(Anchor));
    Anchor *anchor = tkw_get(world, one, Anchor);
    calm_down();
    assert_ok(tkw_add(world, one, Velocity));
    calm_down();
    anchor->value = 1;
    assert_seen_and_undone();
}

TEST(the_items_of_a_growable_array_can_be_kept_for_many_steps)
{
    populate(TKW_TYPES(Purse));
    assert_ok(tkw_resize(world, &tkw_get(world, one, Purse)->coins, 9));
    int32_t *coins = tkw_peek(world, one, Purse)->coins.items;
    calm_down();
    coins[8] = 1;
    assert_seen_and_undone();
}

static void fill_purses(tkw_batch *batch)
{
    if (!seen.flag) return;
    Purse *purses = tkw_write(batch, Purse);
    for (int i = 0; i < batch->count; i++)
        tkw_resize(batch->world, &purses[i].coins, 1);
}

TEST(so_can_those_of_an_array_that_was_empty_however_it_got_them_and_wherever_it_moves)
{
    for (int way = 0; way < 4; way++) {
        reopen_world();
        populate(TKW_TYPES(Purse));
        add_system(.writes = TKW_TYPES(Purse), .batch = fill_purses);
        calm_down();
        const tkw_entity holder = way == 3 ? all[MANY - 1] : one;
        if (way == 0) assert_ok(tkw_resize(world, &tkw_get(world, one, Purse)->coins, 1));
        if (way % 2) assert_ok(tkw_set(world, holder, Purse, {.coins = {(int32_t[]){5}, 1, 0}}));
        seen.flag = way == 2;
        run_steps(1);
        seen.flag = false;
        int32_t *coins = tkw_peek(world, holder, Purse)->coins.items;
        calm_down();
        if (way == 3) assert_ok(tkw_destroy(world, one)); /* the last row fills its hole */
        calm_down();
        coins[0]++;
        assert_seen_and_undone();
    }
}

TEST(a_string_that_is_set_in_place_is_seen)
{
    populate(TKW_TYPES(Purse));
    assert_ok(tkw_string_set(world, &tkw_get(world, one, Purse)->title, "old"));
    calm_down();
    assert_ok(tkw_string_set(world, &tkw_get(world, one, Purse)->title, "new"));
    assert_seen_and_undone();
}

TEST(what_a_copy_hook_owns_is_copied_each_time)
{
    int32_t number = 1;
    populate(TKW_TYPES(Position));
    assert_ok(tkw_set(world, one, Boxed, {&number}));
    int32_t *cell = tkw_peek(world, one, Boxed)->cell;
    calm_down();
    *cell = 2;
    read_marks();
    *cell = 3;
    assert_ok(tkw_snapshot_restore(world, before.snapshot));
    assert_int_equal(*tkw_peek(world, one, Boxed)->cell, 2);
    value_of(one, Position).x = 1;
    assert_seen_and_undone();
}

TEST(a_service_and_its_items_can_be_kept_for_many_steps)
{
    Health *health = tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Health)});
    Purse *purse = tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Purse)});
    assert_ok(tkw_resize(world, &purse->coins, 9));
    calm_down();
    health->points = 1;
    assert_seen_and_undone();
    calm_down();
    purse->coins.items[8] = 1;
    assert_seen_and_undone();
}

TEST(writes_through_a_look_up_a_get_of_many_and_a_find_are_seen)
{
    populate(TKW_TYPES(Position));
    assert_ok(tkw_set_name(world, one, "one"));
    const tkw_lookup positions = tkw_lookup_of(world, Position);
    calm_down();
    tkw_lookup_get(&positions, one, Position)->x = 1;
    assert_seen_and_undone();

    calm_down();
    Position *found[300];
    assert_int_equal(tkw_get_many(world, Position, all + 1100, 300, found), 300);
    read_marks();
    found[299]->x = 2;
    assert_seen_and_undone();

    calm_down();
    tkw_find(world, Position, "one")->x = 3;
    assert_seen_and_undone();
}

TEST(a_loop_over_batches_can_take_a_snapshot_before_it_writes_and_leave_early)
{
    populate(TKW_TYPES(Position));
    calm_down();
    tkw_batch_iter it = tkw_batches(world, QUERY(.all = TKW_TYPES(Position)));
    assert_true(tkw_next_batch(&it));
    Position *positions = tkw_write(&it.batch, Position);
    read_marks();
    positions[it.batch.count - 1].x = 1;
    assert_seen_and_undone();
}

/* ---- Systems ---- */

static void shift(tkw_batch *batch)
{
    if (!seen.flag) return;
    Position *positions = tkw_write(batch, Position);
    for (int i = 0; i < batch->count; i++)
        positions[i].x++;
}

static void step_with_flag(void)
{
    calm_down();
    seen.flag = true;
    run_steps(1);
    seen.flag = false;
}

TEST(a_batch_is_seen_whether_it_is_a_page_a_run_or_gathered)
{
    static const int spacings[] = {1, 3, 500};
    for (size_t way = 0; way < 2 * LENGTH(spacings); way++) {
        reopen_world();
        populate(TKW_TYPES(Position));
        add_system(.writes = TKW_TYPES(Position), .query.all = TKW_TYPES(Enemy), .batch = shift,
                   .serial = way % 2);
        calm_down();
        for (int i = 0; i < MANY; i += spacings[way / 2])
            assert_ok(tkw_add(world, all[i], Enemy));
        run_steps(1);
        read_marks();
        seen.flag = true;
        run_steps(1);
        assert_seen_and_undone();
    }
}

static void shift_through_a_get(tkw_batch *batch)
{
    if (seen.flag) tkw_get(batch->world, one, Position)->x++;
}

TEST(a_serial_system_that_writes_through_a_get_is_seen)
{
    populate(TKW_TYPES(Position));
    spawn_with(Position, Enemy);
    add_system(.writes = TKW_TYPES(Position), .looks_up = TKW_TYPES(Position), .serial = true,
               .query.all = TKW_TYPES(Enemy), .batch = shift_through_a_get);
    step_with_flag();
    assert_seen_and_undone();
}

static void queue_changes(tkw_batch *batch)
{
    if (seen.flag) tkw_batch_set(batch, Position, NULL, {1, 2});
}

TEST(a_series_of_queued_changes_is_seen)
{
    populate(TKW_TYPES(Position));
    add_system(.reads = TKW_TYPES(Number), .batch = queue_changes);
    step_with_flag();
    assert_seen_and_undone();
}

typedef struct {
    Position *place;
} Follower;
TKW_DESCRIBE(Follower, TKW_FIELDS(Follower, TKW_WANTS(place, Position, "one")));

static void shift_the_injected(tkw_ctx *ctx)
{
    if (seen.flag) ((Follower *)ctx->state)->place->x++;
}

TEST(a_write_through_an_injected_pointer_is_seen)
{
    populate(TKW_TYPES(Position));
    assert_ok(tkw_set_name(world, one, "one"));
    add_system(.state = TKW_TYPE_OF(Follower), .update = shift_the_injected);
    step_with_flag();
    assert_seen_and_undone();
}

static void hash_between_two_writes(tkw_ctx *ctx)
{
    if (!seen.flag) return;
    Position *position = tkw_get(ctx->world, one, Position);
    position->x++;
    (void)tkw_hash(ctx->world);
    position->y++;
}

TEST(a_hash_inside_a_system_hides_no_later_write)
{
    populate(TKW_TYPES(Position));
    add_system(.update = hash_between_two_writes);
    step_with_flag();
    assert_seen_and_undone();
}

/* ---- What the library writes ---- */

TEST(sets_adds_and_removes_are_seen_after_their_quick_paths_have_opened)
{
    populate(TKW_TYPES(Position));
    calm_down();
    for (int way = 0; way < 3; way++) {
        for (int i = 1100; i < 1200; i++) {
            if (i == 1199) read_marks();
            if (way == 0) assert_ok(tkw_set(world, all[i], Position, {1, 1}));
            if (way == 1) assert_ok(tkw_add(world, all[i], Frozen));
            if (way == 2) assert_ok(tkw_remove(world, all[i], Position));
        }
        assert_seen_and_undone();
    }
}

TEST(a_running_tween_is_seen_at_each_step)
{
    populate(TKW_TYPES(Position));
    tkw_act(world, one, TKW_TWEEN_TO(Position, x, 100, MS(43)));
    calm_down();
    for (int step = 0; step < 2; step++) {
        read_marks();
        run_steps(1);
        assert_seen_and_undone();
    }
}

static void inherit(const tkw_branch *branches, size_t count, void *user)
{
    (void)user;
    for (size_t i = 0; i < count; i++)
        ((Position *)branches[i].value)->x += ((const Position *)branches[i].parent)->x + 1;
}

TEST(a_propagation_is_seen_when_it_uses_the_addresses_that_it_kept)
{
    populate(TKW_TYPES(Position));
    assert_ok(tkw_attach(world, one, all[0]));
    calm_down();
    assert_ok(tkw_propagate(world, Position, inherit, NULL));
    read_marks();
    assert_ok(tkw_propagate(world, Position, inherit, NULL));
    assert_seen_and_undone();
}

typedef struct {
    tkw_entity prey;
    int32_t hooked;
} Hunter;

static void count_hook(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)entity, (void)tkw_hash(ctx->world);
    ((Hunter *)value)->hooked++;
}

TKW_COMPONENT(Hunter, TKW_FIELDS(Hunter, TKW_LINK(prey, CLEAR), hooked), .init = count_hook);

TEST(what_a_hook_writes_is_seen_and_so_is_a_link_that_is_cleared)
{
    populate(TKW_TYPES(Hunter));
    calm_down();
    assert_ok(tkw_set(world, one, Hunter, {.prey = all[0]}));
    assert_seen_and_undone();
    calm_down();
    assert_ok(tkw_destroy(world, all[0]));
    assert_seen_and_undone();
}

TEST(a_restore_brings_back_the_index_of_names)
{
    populate(TKW_TYPES(Position));
    assert_ok(tkw_set_name(world, all[0], "first"));
    assert_ok(tkw_set_name(world, one, "second"));
    calm_down();
    assert_ok(tkw_set_name(world, all[0], "third"));
    assert_ok(tkw_set_name(world, one, "first"));
    assert_ok(tkw_snapshot_restore(world, before.snapshot));
    assert_same(tkw_named(world, "first"), all[0]);
    assert_same(tkw_named(world, "second"), one);
    assert_same(tkw_named(world, "third"), NO_ENTITY);
    assert_ok(tkw_set_name(world, one, "fourth"));
    assert_seen_and_undone();
}

TEST(a_merge_and_a_load_are_seen)
{
    spawn_numbered(100, TKW_TYPES(Position));
    save();
    populate(TKW_TYPES(Position));
    calm_down();
    assert_ok(load(.merge = true));
    assert_seen_and_undone();
    calm_down();
    assert_ok(load());
    assert_seen_and_undone();
}

typedef struct {
    int32_t value, added;
} Wider;
TKW_COMPONENT(Wider, TKW_FIELDS(Wider, value, added), .name = "Number",
              TKW_DEFAULTS(Wider, {.added = 7}));

static void register_wider(tkw_world *own, void *user)
{
    (void)user, (void)tkw_register(own, Wider);
}

static void assert_widening_is_seen(void)
{
    assert_hash_is_exact();
    assert_int_equal(tkw_snapshot_hash(before.snapshot), before.hash);
    read_marks();
    assert_is_of_now(before.snapshot);
    calm_down();
    tkw_get(world, one, Wider)->added++;
    assert_seen_and_undone();
}

TEST(a_reload_that_changes_a_type_is_seen)
{
    populate(TKW_TYPES(Position));
    calm_down();
    assert_ok(tkw_reload(world, register_wider, NULL));
    assert_widening_is_seen();
}

TEST(so_is_the_migration_of_a_type_that_was_adopted)
{
    populate(TKW_TYPES(Position));
    save();
    reopen_world();
    assert_ok(load(.adopt_unknown = true));
    calm_down();
    register_wider(world, NULL);
    assert_widening_is_seen();
}

/* ---- Parts ---- */

typedef struct {
    uint32_t heights[5000];
} Terrain;

static tkw_status copy_terrain(void *to, const void *from, const tkw_allocator *allocator)
{
    (void)allocator;
    seen.calls++;
    memcpy(to, from, sizeof(Terrain));
    return TKW_OK;
}

static void hash_terrain(const void *state, tkw_writer *out)
{
    tkw_put_bytes(out, state, sizeof(Terrain));
}

static Terrain *add_terrain(tkw_part_desc desc)
{
    desc.name = "terrain";
    desc.size = sizeof(Terrain);
    Terrain *terrain = tkw_part_add(world, &desc);
    for (uint32_t i = 0; i < LENGTH(terrain->heights); i++)
        terrain->heights[i] = scramble(i);
    return terrain;
}

static void raise_height(Terrain *terrain, size_t at)
{
    terrain->heights[at]++;
    assert_ok(tkw_part_touch(world, "terrain", &terrain->heights[at], sizeof(uint32_t)));
}

TEST(a_part_is_seen_with_any_callbacks_and_needs_touching_only_if_it_says_so)
{
    for (int way = 0; way < 8; way++) {
        reopen_world();
        Terrain *terrain = add_terrain((tkw_part_desc){.touched = way & 1,
                                                       .copy = way & 2 ? copy_terrain : NULL,
                                                       .hash = way & 4 ? hash_terrain : NULL});
        for (size_t at = 0; at < LENGTH(terrain->heights); at += 4999) {
            calm_down();
            if (way & 1) raise_height(terrain, at);
            if (!(way & 1)) terrain->heights[at]++;
            assert_seen_and_undone();
        }
    }
}

TEST(a_touched_part_with_a_copy_callback_is_copied_only_after_a_touch)
{
    Terrain *terrain = add_terrain((tkw_part_desc){.touched = true, .copy = copy_terrain});
    assert_ok(tkw_history_keep(world, 9));
    run_steps(5);
    assert_ok(tkw_rewind(world, 3));
    assert_int_equal(seen.calls, 1);
    raise_height(terrain, 0);
    run_steps(5);
    assert_int_equal(seen.calls, 2);
}

TEST(a_touch_must_name_a_part_and_bytes_in_it)
{
    Terrain *terrain = add_terrain((tkw_part_desc){.touched = true});
    calm_down();
    assert_refused(tkw_part_touch(world, "sea", NULL, 0), TKW_ERROR_NAME, "sea");
    assert_refused(tkw_part_touch(world, NULL, NULL, 0), TKW_ERROR_NAME, "no part");
    terrain->heights[4999]++;
    assert_refused(tkw_part_touch(world, "terrain", &terrain->heights[4999], 5), TKW_ERROR_ARGUMENT,
                   "not in the state");
    assert_seen_and_undone();
}

static void touch_in_a_batch(tkw_batch *batch)
{
    seen.status = tkw_part_touch(batch->world, "terrain", NULL, 0);
}

TEST(only_a_serial_batch_may_touch_a_part)
{
    add_terrain((tkw_part_desc){.touched = true});
    spawn_with(Position);
    add_system(.reads = TKW_TYPES(Position), .batch = touch_in_a_batch, .serial = true);
    run_steps(1);
    assert_ok(seen.status);
    add_system(.name = "parallel", .reads = TKW_TYPES(Position), .batch = touch_in_a_batch);
    assert_refused(tkw_step(world, 1), TKW_ERROR_ACCESS, "tkw_part_touch", ".serial");
}

static void forget_to_touch(tkw_ctx *ctx)
{
    ((Terrain *)ctx->user)->heights[7]++;
}

TEST(the_sync_test_names_a_system_that_forgets_to_touch)
{
    Terrain *terrain = add_terrain((tkw_part_desc){.touched = true});
    add_system(.name = "erosion", .user = terrain, .update = forget_to_touch);
    assert_ok(tkw_set_sync_test(world, true));
    assert_refused(tkw_step(world, 1), TKW_ERROR_DESYNC, "erosion", "cannot see", "terrain");
}

/* ---- A service that is one growable array, which goes by groups of items ---- */

typedef struct {
    TKW_ARRAY_OF(Position) points;
} Trail;
TKW_DESCRIBE(Trail, TKW_FIELDS(Trail, TKW_GROWABLE_STRUCT(points, Position)));

TEST(a_service_that_is_one_array_is_seen_as_it_changes_grows_and_shrinks)
{
    static const size_t counts[] = {1000, 1001, 5000, 64, 63, 0, 1};
    Trail *trail = tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Trail)});
    for (size_t i = 0; i < LENGTH(counts); i++) {
        calm_down();
        assert_ok(tkw_resize(world, &trail->points, counts[i]));
        assert_seen_and_undone();
        if (!counts[i]) continue;
        calm_down();
        trail->points.items[counts[i] / 2].x++;
        trail->points.items[counts[i] - 1].y++;
        assert_seen_and_undone();
    }
}

TEST(a_restore_that_fails_leaves_its_items_where_they_were)
{
    Trail *trail = tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Trail)});
    add_terrain((tkw_part_desc){.copy = copy_terrain});
    assert_ok(tkw_resize(world, &trail->points, 5000));
    tkw_snapshot *large = tkw_snapshot_take(world, NULL);
    assert_ok(tkw_service_remove(world, TKW_TYPE_OF(Trail), NULL));
    run_steps(1);
    trail = tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Trail)});
    add_described_system(&(tkw_system_desc){.update = note_time});
    assert_ok(tkw_resize(world, &trail->points, 1));
    const Position *items = trail->points.items;
    for (size_t first = 1;; first++) {
        refuse_allocations(first, 1);
        if (!ran_out_of_memory(tkw_snapshot_restore(world, large))) break;
        assert_ptr_equal(trail->points.items, items);
    }
    assert_int_equal(tkw_hash(world), tkw_snapshot_hash(large));
    tkw_snapshot_free(large);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
