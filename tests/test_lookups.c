/* The quick ways to get a value, which must all agree with the function. */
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

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
