/* Regions on one rank, with MPI not started. launches.sh has those on several. */
#include <stdio.h>
#include <string.h>

#include "mpi/ring.h"
#include "mpi/scratch.h"
#include "support/fixture.h"

static ring_rules rules;

static tkw_regions *open_ring(const char *restart, tkw_error *error)
{
    rules = (ring_rules){0};
    tkw_regions_desc desc = ring_desc(&rules);
    desc.restart = restart;
    desc.world.log = log_capture;
    return tkw_regions_new(&desc, error);
}

/* It lets the events that are under way arrive first. */
static void assert_nothing_lost_or_doubled(tkw_regions *regions)
{
    double sums[RING_SUMS];
    rules.resting = true;
    ring_play(regions, 2);
    ring_sum(regions, sums);
    assert_exactly(sums[RING_RUNNERS], RUNNERS);
    assert_exactly(sums[RING_CHILDREN], RUNNERS);
    assert_exactly(sums[RING_TICKS], RUNNERS * tkw_regions_get(regions).steps);
    assert_true(sums[RING_SENT] > 100);
    assert_exactly(sums[RING_HEARD], sums[RING_SENT]);
    assert_exactly(sums[RING_UNEVEN], 2);
}

TEST(no_entity_and_no_event_is_lost_or_doubled)
{
    tkw_regions *regions = open_ring(NULL, NULL);
    ring_play(regions, 60);
    assert_nothing_lost_or_doubled(regions);
    const tkw_regions_info info = tkw_regions_get(regions);
    assert_true(info.handed_over > 1000 && info.region_bytes > 0 && info.messages == 0);
    tkw_regions_free(regions);
}

TEST(a_mirror_follows_its_original_and_no_system_runs_on_it)
{
    tkw_regions *regions = open_ring(NULL, NULL);
    rules.resting = true;
    tkw_world *home = tkw_regions_world(regions, 1), *viewer = tkw_regions_world(regions, 2);
    const tkw_query mirrors = {.all = TKW_TYPES(tkw_mirror, Runner), .disabled_too = true};
    assert_int_equal(tkw_count(viewer, &mirrors), 2 * RUNNERS_EACH);
    assert_int_equal(tkw_count(viewer, QUERY(.all = TKW_TYPES(Runner))), RUNNERS_EACH);

    const tkw_entity mirror = tkw_first(tkw_iterate(viewer, &mirrors));
    const uint64_t identity = tkw_peek(viewer, mirror, tkw_mirror)->identity;
    const tkw_entity original = tkw_identified(home, identity);
    tkw_get(home, original, Runner)->pings = 77;
    tkw_get(viewer, mirror, Runner)->cell = 0;
    ring_play(regions, 1);
    assert_memory_equal(tkw_peek(viewer, mirror, Runner), tkw_peek(home, original, Runner),
                        sizeof(Runner));
    assert_int_equal(tkw_peek(viewer, mirror, tkw_mirror)->region, 1);

    tkw_get(home, original, Runner)->cell = 2 * RING_CELLS;
    ring_play(regions, 1);
    assert_false(tkw_alive(viewer, mirror) || tkw_alive(home, original));
    assert_int_equal(tkw_peek(viewer, tkw_identified(viewer, identity), Runner)->pings, 77);
    tkw_regions_free(regions);
}

static void add_weight(tkw_ctx *ctx, tkw_entity entity, const void *ping)
{
    (void)ctx, (void)entity;
    seen.sum = seen.sum * 10 + ((const Ping *)ping)->weight;
}

TEST(events_for_a_region_come_in_order_of_sender)
{
    tkw_regions *regions = open_ring(NULL, NULL);
    rules.resting = true;
    const tkw_type *type = TKW_TYPE_OF(Ping);
    tkw_world *middle = tkw_regions_world(regions, 3);
    tkw_observer_add(middle, &(tkw_observer_desc){.type = type, .received = add_weight});
    for (int from = 4; from >= 2; from--)
        assert_ok(tkw_region_tell_value(tkw_regions_world(regions, from), 3, type, &(Ping){from}));
    assert_int_equal(seen.sum, 0);
    ring_play(regions, 2);
    assert_int_equal(seen.sum, 234);

    assert_refused(tkw_region_tell_value(middle, 6, type, NULL), TKW_ERROR_ARGUMENT,
                   "not a neighbour");
    assert_refused(tkw_region_tell_value(middle, 2, TKW_TYPE_OF(Health), NULL), TKW_ERROR_TYPE,
                   ".events");
    assert_refused(tkw_region_send_value(middle, NO_ENTITY, type, NULL), TKW_ERROR_HANDLE, "dead");
    assert_refused(tkw_region_tell_value(world, 0, type, NULL), TKW_ERROR_MISSING, "not a region");
    assert_true(tkw_region_of(middle) == 3 && tkw_region_of(world) == -1);
    assert_null(tkw_regions_world(regions, RING_REGIONS));
    tkw_regions_free(regions);
}

/* Region 0 sees the child in region 1, and cannot reach region 2. */
TEST(an_event_follows_a_child_whose_parent_moves_out_of_reach)
{
    tkw_regions *regions = open_ring(NULL, NULL);
    rules.resting = true;
    tkw_world *sender = tkw_regions_world(regions, 0), *home = tkw_regions_world(regions, 1);
    const tkw_entity parent = tkw_first(tkw_iterate(home, QUERY(.all = TKW_TYPES(Runner))));
    const tkw_entity child = tkw_first(tkw_children(home, parent));
    assert_ok(tkw_set(home, child, Runner, {.cell = RING_CELLS}));
    const uint64_t identity = tkw_identify(home, child);
    ring_play(regions, 1);
    for (tkw_iter iter =
             tkw_iterate(sender, QUERY(.all = TKW_TYPES(tkw_mirror), .disabled_too = true));
         tkw_next(&iter);)
        if (tkw_peek(sender, iter.entity, tkw_mirror)->identity == identity)
            assert_ok(tkw_region_send_value(sender, iter.entity, TKW_TYPE_OF(Ping), &(Ping){5}));
    tkw_get(home, parent, Runner)->cell = tkw_get(home, child, Runner)->cell = 2 * RING_CELLS;
    ring_play(regions, 2);
    tkw_world *next = tkw_regions_world(regions, 2);
    assert_int_equal(tkw_peek(next, tkw_identified(next, identity), Runner)->pings, 5);
    tkw_regions_free(regions);
}

/* It runs in an exchange, when some of the mirrors are out of date or about to end. */
static void ping_in_an_exchange(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)entity, (void)value;
    const tkw_query mirrors = {.all = TKW_TYPES(tkw_mirror), .disabled_too = true};
    for (tkw_iter iter = tkw_iterate(ctx->world, &mirrors); !rules.resting && tkw_next(&iter);) {
        assert_ok(tkw_region_send_value(ctx->world, iter.entity, TKW_TYPE_OF(Ping), &(Ping){1}));
        seen.sum++;
    }
}

TEST(an_event_from_a_callback_in_an_exchange_is_delivered_once_even_after_a_restart)
{
    tkw_regions *regions = open_ring(NULL, NULL);
    const tkw_observer_desc arrivals = {.type = TKW_TYPE_OF(Runner), .added = ping_in_an_exchange};
    for (int i = 0; i < RING_REGIONS; i++)
        tkw_observer_add(tkw_regions_world(regions, i), &arrivals);
    ring_play(regions, 12);
    assert_ok(tkw_regions_checkpoint(regions, "trailing", NULL));
    tkw_regions_free(regions);

    regions = open_ring("trailing", NULL);
    ring_play(regions, 2);
    rules.resting = true;
    ring_play(regions, 3);
    double sums[RING_SUMS];
    ring_sum(regions, sums);
    assert_true(seen.sum > 100);
    assert_exactly(sums[RING_HEARD], sums[RING_SENT] + (double)seen.sum);
    tkw_regions_free(regions);
}

TEST(a_local_entity_stays_in_its_region)
{
    rules = (ring_rules){.resting = true};
    tkw_regions_desc desc = ring_desc(&rules);
    desc.located.local_too = true;
    tkw_regions *regions = tkw_regions_new(&desc, NULL);
    tkw_world *home = tkw_regions_world(regions, 1);
    const tkw_entity spark = tkw_spawn_local(home);
    assert_ok(tkw_set(home, spark, Runner, {.cell = 2 * RING_CELLS}));
    ring_play(regions, 1);
    assert_true(tkw_alive(home, spark));
    tkw_regions_free(regions);
}

static uint64_t hash_after(tkw_regions *regions, int steps)
{
    assert_non_null(regions);
    ring_play(regions, steps);
    const uint64_t hash = tkw_regions_hash(regions);
    tkw_regions_free(regions);
    return hash;
}

TEST(a_restart_goes_on_as_if_nothing_had_happened)
{
    tkw_regions *regions = open_ring(NULL, NULL);
    for (int i = 0; i < 2; i++) {
        ring_play(regions, 10);
        assert_ok(tkw_regions_checkpoint(regions, "twice", NULL));
    }
    assert_null(fopen("twice.a0.tkw", "rb"));
    const uint64_t hash = hash_after(regions, 20);
    assert_int_equal(hash_after(open_ring("twice", NULL), 20), hash);
}

TEST(a_checkpoint_of_version_1_still_restarts)
{
    tkw_regions *regions = open_ring(TESTS_DIR "/formats/checkpoint_v1/ring", NULL);
    assert_non_null(regions);
    assert_int_equal(tkw_regions_get(regions).steps, 10);
    static const Runner saved[] = {{26, 15, 10}, {25, 16, 10}, {26, 15, 10},
                                   {24, 12, 10}, {25, 15, 10}, {26, 15, 10},
                                   {24, 15, 10}, {27, 18, 10}, {26, 16, 10}};
    static const tkw_entity handles[] = {{6, 8}, {10, 5}, {27, 5}, {1, 8}, {18, 6},
                                         {8, 4}, {9, 5},  {12, 5}, {3, 7}};
    tkw_world *last = tkw_regions_world(regions, RING_REGIONS - 1);
    assert_int_equal(tkw_count(last, QUERY(.all = TKW_TYPES(Runner))), LENGTH(saved));
    for (size_t i = 0; i < LENGTH(saved); i++) {
        assert_memory_equal(tkw_peek(last, handles[i], Runner), &saved[i], sizeof(Runner));
        assert_int_equal(tkw_child_count(last, handles[i]), 1);
    }
    ring_play(regions, 5);
    assert_nothing_lost_or_doubled(regions);
    tkw_regions_free(regions);
}

TEST(a_checkpoint_of_version_1_keeps_the_events_that_trail_their_targets)
{
    enum { SENT_IN_EXCHANGES = 7364 };
    tkw_regions *regions = open_ring(TESTS_DIR "/formats/checkpoint_v1_trailing/ring", NULL);
    assert_non_null(regions);
    rules.resting = true;
    ring_play(regions, 3);
    double sums[RING_SUMS];
    ring_sum(regions, sums);
    assert_exactly(sums[RING_HEARD], sums[RING_SENT] + SENT_IN_EXCHANGES);
    tkw_regions_free(regions);
}

static void assert_failure(const tkw_error *error, tkw_status status, const char *words)
{
    assert_status(error->status, status);
    assert_non_null(strstr(error->message, words));
}

TEST(a_checkpoint_that_fails_half_way_leaves_the_old_one_whole)
{
    tkw_error error;
    tkw_regions *regions = open_ring(NULL, NULL);
    assert_ok(tkw_regions_checkpoint(regions, "whole", NULL));
    const uint64_t hash = tkw_regions_hash(regions);
    ring_play(regions, 3);
    assert_true(make_folder("whole.b4.tkw"));
    tkw_regions_checkpoint(regions, "whole", &error);
    assert_failure(&error, TKW_ERROR_FILE, "whole.b4.tkw: cannot write it");

    assert_int_equal(tkw_file_replace("notes", "mine", 4), 0);
    tkw_regions_checkpoint(regions, "notes", &error);
    assert_failure(&error, TKW_ERROR_DATA, "not a checkpoint");
    assert_string_equal(contents_of("notes", NULL), "mine");
    tkw_regions_free(regions);
    assert_int_equal(hash_after(open_ring("whole", NULL), 0), hash);
}

TEST(a_damaged_or_mixed_checkpoint_is_refused)
{
    tkw_error error;
    tkw_regions *regions = open_ring(NULL, NULL);
    assert_ok(tkw_regions_checkpoint(regions, "mixed", NULL));
    tkw_regions_free(regions);
    tkw_regions_desc desc = ring_desc(&rules);
    desc.restart = "mixed";
    desc.neighbours = NULL;
    desc.count++;
    assert_null(tkw_regions_new(&desc, &error));
    assert_failure(&error, TKW_ERROR_ARGUMENT, "has 7 regions");

    assert_int_equal(rename("mixed.a6.tkw", "mixed.a5.tkw"), 0);
    assert_null(open_ring("mixed", &error));
    assert_failure(&error, TKW_ERROR_DATA, "mixed.a5.tkw");
    size_t size;
    const char *manifest = contents_of("mixed", &size);
    assert_int_equal(tkw_file_replace("mixed", manifest, size - 1), 0);
    assert_null(open_ring("mixed", &error));
    assert_failure(&error, TKW_ERROR_DATA, "damaged");
    assert_null(open_ring("absent", &error));
    assert_failure(&error, TKW_ERROR_FILE, "absent");
}

static int only_the_next(int region, int neighbours[TKW_MAX_NEIGHBOURS], void *user)
{
    (void)user;
    neighbours[0] = (region + 1) % RING_REGIONS;
    return 1;
}

static tkw_status fail_in_region_2(tkw_world *own, int region, void *user)
{
    (void)user;
    return region == 2 ? tkw_report(own, TKW_ERROR_MISSING, "no map") : TKW_OK;
}

TEST(a_faulty_descriptor_is_refused_with_its_cause)
{
    tkw_error error;
    assert_null(tkw_regions_new(NULL, &error));
    assert_failure(&error, TKW_ERROR_ARGUMENT, ".set_up");
    tkw_regions_desc desc = ring_desc(&rules);
    desc.world.log = log_capture;
    desc.populate = fail_in_region_2;
    assert_null(tkw_regions_new(&desc, &error));
    assert_failure(&error, TKW_ERROR_MISSING, "region 2: no map");
    assert_logged_once(TKW_ERROR_MISSING, "no map");
    desc.neighbours = only_the_next;
    assert_null(tkw_regions_new(&desc, &error));
    assert_failure(&error, TKW_ERROR_ARGUMENT, "does not list it in turn");
    desc.mirrored = TKW_TYPES(Target);
    assert_null(tkw_regions_new(&desc, &error));
    assert_failure(&error, TKW_ERROR_TYPE, "Target.entity");
}

static void leap_too_far(void)
{
    tkw_regions *regions = open_ring(NULL, NULL);
    rules.leap = 3 * RING_CELLS;
    ring_play(regions, 1);
}

TEST(an_entity_that_belongs_beyond_the_neighbours_ends_the_job)
{
    assert_int_equal(in_a_child(leap_too_far), 1);
    assert_non_null(strstr(contents_of("stderr", NULL), "which is not a neighbour of 0"));
}

static void free_the_regions(tkw_ctx *ctx)
{
    tkw_regions_free(ctx->user);
}

static void free_in_a_system(void)
{
    tkw_regions *regions = open_ring(NULL, NULL);
    tkw_system_add(tkw_regions_world(regions, 3),
                   &(tkw_system_desc){.name = "free", .update = free_the_regions, .user = regions});
    ring_play(regions, 1);
}

TEST(a_callback_cannot_pull_the_regions_from_under_a_step)
{
    assert_int_equal(in_a_child(free_in_a_system), 1);
    assert_non_null(strstr(contents_of("stderr", NULL), "tkw_regions_free: refused inside"));
}

int main(int argc, char **argv)
{
    return run_suite_in_scratch(argc, argv);
}
