/* The quick ways to get a value, which must all agree with the function. */
#include <tickwork/module.h>
#include <tickwork/tools.h>

#include "support/fixture.h"

enum { CROWD = 3000, ODD_HANDLES = 4, HANDLES = CROWD + ODD_HANDLES };

static tkw_entity handles[HANDLES];

static void spawn_crowd(void)
{
    const tkw_entity *entities = spawn_numbered(CROWD, TKW_TYPES(Health));
    for (int i = 0; i < CROWD; i++)
        handles[i] = entities[i];
    handles[CROWD + 1] = (tkw_entity){entities[0].index, entities[0].generation + 1};
    handles[CROWD + 2] = (tkw_entity){CROWD + 1, 1};
    handles[CROWD + 3] = (tkw_entity){UINT32_MAX, UINT32_MAX};
}

/* Returns how many of the ways disagree. */
static int compare_ways(const tkw_lookup *lookup)
{
    static Health *values[HANDLES];
    static const Health *read[HANDLES];
    size_t found = tkw_get_many(world, Health, handles, HANDLES, values);
    int faults = tkw_peek_many(world, Health, handles, HANDLES, read) != found;
    for (int i = 0; i < HANDLES; i++) {
        const Health *right = tkw_get_value(world, handles[i], TKW_TYPE_OF(Health));
        faults += values[i] != right || read[i] != right;
        faults += tkw_get(world, handles[i], Health) != right;
        faults += tkw_peek(world, handles[i], Health) != right;
        faults += tkw_lookup_get(lookup, handles[i], Health) != right;
        faults += tkw_lookup_peek(lookup, handles[i], Health) != right;
        faults += !right == tkw_has(world, handles[i], Health);
        found -= right != NULL;
    }
    return faults + (found != 0);
}

TEST(they_agree_through_changes_settles_and_restores)
{
    const tkw_lookup early = tkw_lookup_of(world, Health);
    spawn_crowd();
    const tkw_lookup lookup = tkw_lookup_of(world, Health);
    tkw_snapshot *snapshot = NULL;
    for (uint32_t round = 0; round < 60; round++) {
        assert_int_equal(compare_ways(&lookup) + compare_ways(&early), 0);
        for (uint32_t i = 0; i < 20; i++) {
            const tkw_entity entity = handles[i ? scramble(round * 20 + i) % CROWD : 0];
            if (!tkw_alive(world, entity)) continue;
            if (round % 4 == 1) assert_ok(tkw_remove(world, entity, Health));
            if (round % 4 == 2) assert_ok(tkw_add(world, entity, Health));
            if (round % 4 == 3) assert_ok(tkw_destroy(world, entity));
        }
        assert_int_equal(compare_ways(&lookup), 0);
        if (round % 3 == 0) assert_ok(tkw_settle(world));
        if (round == 10) snapshot = tkw_snapshot_take(world, NULL);
        if (round == 40) assert_ok(tkw_snapshot_restore(world, snapshot));
    }
    tkw_snapshot_free(snapshot);
}

TEST(a_look_up_of_another_type_still_gives_the_right_value)
{
    spawn_crowd();
    assert_ok(tkw_settle(world));
    const tkw_lookup lookup = tkw_lookup_of(world, Health);
    assert_int_equal(tkw_lookup_peek(&lookup, handles[7], Number)->value, 7);
    assert_null(tkw_lookup_get(&lookup, handles[7], Position));
}

TEST(many_of_a_type_that_nothing_has_are_null_and_missing_arrays_are_refused)
{
    Grid unset, *grids[2] = {&unset, &unset};
    spawn_crowd();
    assert_int_equal(tkw_get_many(world, Grid, handles, 2, grids), 0);
    assert_true(!grids[0] && !grids[1]);
    assert_int_equal(tkw_get_many(world, Grid, NULL, 2, grids), 0);
    assert_logged_once(TKW_ERROR_ARGUMENT, "tkw_get_many(Grid)");
}

static tkw_lookup made_outside;

static void compare_in_batch(tkw_batch *batch)
{
    const tkw_lookup lookup = tkw_lookup_of(batch->world, Health);
    seen.faults += compare_ways(&lookup) + compare_ways(&made_outside);
    seen.flag = tkw_lookup_peek(&lookup, handles[1], Health) != NULL;
}

TEST(a_batch_gets_just_what_it_looks_up)
{
    for (int declared = 0; declared < 2; declared++) {
        reopen_world();
        spawn_crowd();
        spawn_with(Position);
        made_outside = tkw_lookup_of(world, Health);
        add_system(.reads = TKW_TYPES(Position), .batch = compare_in_batch,
                   .looks_up = {{declared ? TKW_TYPE_OF(Health) : NULL}});
        assert_status(tkw_step(world, MS(1)), declared ? TKW_OK : TKW_ERROR_ACCESS);
        if (!declared) assert_logged(TKW_ERROR_ACCESS, "Health", ".looks_up");
        assert_int_equal(seen.flag, declared);
        assert_int_equal(seen.faults, declared ? 0 : 2 * CROWD); /* tkw_has needs no declaring */
    }
}

static void look_up_health(tkw_batch *batch)
{
    *(int *)batch->scratch = tkw_get(batch->world, handles[1], Health) != NULL;
}

static void count_found(tkw_ctx *ctx, const void *scratch)
{
    *(int *)ctx->user += *(const int *)scratch;
}

TEST(one_systems_look_ups_do_not_serve_another_in_its_pass)
{
    enum { PAGES = (CROWD + TKW_MAX_BATCH - 1) / TKW_MAX_BATCH };
    for (int round = 0; round < 8; round++) {
        int found[2] = {0};
        open_world((tkw_world_desc){.threads = 1 + round / 4});
        spawn_crowd();
        for (int i = 0; i < 2; i++)
            add_system(.reads = TKW_TYPES(Number), .batch = look_up_health, .user = &found[i],
                       .scratch_size = sizeof(int), .reduce = count_found,
                       .looks_up = {{round >> i & 1 ? TKW_TYPE_OF(Health) : NULL}});
        assert_status(tkw_step(world, MS(1)), round % 4 == 3 ? TKW_OK : TKW_ERROR_ACCESS);
        if (round % 4 != 3) assert_logged(TKW_ERROR_ACCESS, "Health", ".looks_up");
        for (int i = 0; i < 2; i++)
            assert_int_equal(found[i], round >> i & 1 ? PAGES : 0);
    }
}

/* How many of the macros' answers for an entity are not the function's. */
static int compare_gets(tkw_entity entity)
{
    const void *health = tkw_peek_value(world, entity, TKW_TYPE_OF(Health)),
               *number = tkw_peek_value(world, entity, TKW_TYPE_OF(Number));
    return (tkw_peek(world, entity, Health) != health) +
           (tkw_get(world, entity, Health) != health) +
           (tkw_peek(world, entity, Number) != number) +
           (tkw_get(world, entity, Number) != number) + (tkw_get(world, entity, Position) != NULL);
}

/* Does one thing that a loop's body may do. Returns how many gets went wrong meanwhile. */
static int meddle(const tkw_iter *loop, uint32_t choice)
{
    const tkw_entity other = handles[choice / 64 % CROWD];
    int faults = 0;
    tkw_iter inner =
        choice % 64 ? *loop : tkw_iterate(world, &(tkw_query){.all = TKW_TYPES(Number)});
    if (choice % 64 < 2)
        for (uint32_t left = choice / 64 % 150; left && tkw_next(&inner); left--)
            faults += compare_gets(inner.entity) + compare_gets(loop->entity);
    if (choice % 64 == 2) assert_ok(tkw_remove(world, loop->entity, Health));
    if (choice % 64 == 3) assert_ok(tkw_destroy(world, loop->entity));
    if (choice % 64 == 4 && tkw_alive(world, other)) assert_ok(tkw_remove(world, other, Health));
    if (choice % 64 == 5 && tkw_alive(world, other)) assert_ok(tkw_add(world, other, Health));
    if (choice % 64 == 6) spawn_with(Health);
    return faults + compare_gets(other) + compare_gets(handles[CROWD + choice % ODD_HANDLES]);
}

TEST(gets_on_a_loops_entity_stay_right_whatever_its_body_does)
{
    spawn_crowd();
    uint32_t turns = 0;
    for (int round = 0; round < 4; round++) {
        if (round == 2) tkw_hash(world);
        if (round) assert_ok(tkw_settle(world));
        int faults = 0;
        for (tkw_iter it = tkw_iterate(world, &(tkw_query){.all = TKW_TYPES(Health, Number)});
             tkw_next(&it);) {
            faults += compare_gets(it.entity);
            faults += meddle(&it, scramble(turns++));
            faults += compare_gets(it.entity);
        }
        assert_int_equal(faults, 0);
    }
    assert_true(turns > 3 * CROWD);
}

static tkw_entity leave_a_loop_at(int turn)
{
    tkw_iter it = tkw_iterate(world, &(tkw_query){.all = TKW_TYPES(Number)});
    for (int i = 0; i <= turn; i++)
        assert_true(tkw_next(&it) && tkw_peek(world, it.entity, Number));
    return it.entity;
}

TEST(a_write_to_a_loops_entity_is_hashed_and_rewound)
{
    spawn_crowd();
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    for (int turn = 0; turn < CROWD; turn += 333) {
        assert_ok(tkw_settle(world));
        const uint64_t before = tkw_hash(world);
        tkw_get(world, leave_a_loop_at(turn), Number)->value = -1;
        assert_int_not_equal(tkw_hash(world), before);
        assert_ok(tkw_snapshot_restore(world, snapshot));
        assert_int_equal(tkw_peek(world, handles[turn], Number)->value, turn);
    }
    tkw_snapshot_free(snapshot);
}

static void get_undeclared(tkw_batch *batch)
{
    seen.faults += tkw_get(batch->world, *(tkw_entity *)batch->user, Number) != NULL;
    tkw_iter it = tkw_iterate(batch->world, &(tkw_query){.all = TKW_TYPES(Number)});
    for (int i = 0; i < 3 && tkw_next(&it); i++)
        seen.faults += tkw_get(batch->world, it.entity, Number) != NULL;
}

static void leave_a_loop(tkw_ctx *ctx)
{
    *(tkw_entity *)ctx->user = leave_a_loop_at(5);
    assert_non_null(tkw_get(ctx->world, handles[CROWD - 1], Number));
}

TEST(earlier_gets_and_loops_open_nothing_to_a_batch)
{
    tkw_entity last = {0};
    spawn_crowd();
    spawn_with(Position);
    add_system(.update = leave_a_loop, .user = &last);
    add_system(.reads = TKW_TYPES(Position), .batch = get_undeclared, .user = &last);
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_ACCESS);
    assert_logged(TKW_ERROR_ACCESS, "Number", ".looks_up");
    assert_int_equal(seen.faults, 0);
}

static void do_nothing(size_t index, void *user)
{
    (void)index, (void)user;
}

static void work_in_parallel(const char *system, void *user)
{
    (void)system;
    tkw_parallel(world, 1, do_nothing, NULL);
    *(tkw_entity *)user = leave_a_loop_at(5);
}

TEST(a_visit_between_two_passes_opens_nothing_to_the_second)
{
    tkw_entity last = {0};
    spawn_crowd();
    spawn_with(Position);
    for (int i = 0; i < 2; i++)
        add_system(.reads = TKW_TYPES(Position), .batch = get_undeclared, .user = &last);
    assert_status(tkw_replay_step(world, MS(1), work_in_parallel, &last), TKW_ERROR_ACCESS);
    assert_logged(TKW_ERROR_ACCESS, "Number", ".looks_up");
    assert_int_equal(seen.faults, 0);
}

TEST(gets_outlive_a_trim_and_a_growing_world)
{
    spawn_crowd();
    const tkw_lookup lookup = tkw_lookup_of(world, Health);
    for (int round = 0; round < 3; round++) {
        assert_ok(tkw_settle(world));
        assert_int_equal(compare_ways(&lookup), 0);
        tkw_trim(world);
        assert_int_equal(compare_ways(&lookup), 0);
        handles[round] = spawn_numbered(20000, TKW_TYPES(Health))[19999];
        assert_int_equal(compare_ways(&lookup), 0);
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
