/* Snapshots, restores and the hash go by what changed. Here they come at random moments, and are
 * checked against full copies, and against a twin world that is never copied or hashed. */
#include "support/model.h"
#include "support/oracle.h"
#include "support/playground.h"

enum { STEPS = 125, HISTORY = 5, KEPT = 4 };

/* A snapshot, and a full copy of the same moment. */
typedef struct {
    tkw_snapshot *snapshot;
    tkw_buffer copy;
    uint64_t hash;
    tkw_time delta; /* of the step that was about to be taken */
} moment;

static struct {
    uint32_t random;
    uint64_t hashes[STEPS + 1];
    moment kept[KEPT];
} run;

static uint32_t roll(uint32_t limit)
{
    return (run.random = scramble(run.random + 1)) % limit;
}

static void check_kept(const moment *kept)
{
    if (!kept->snapshot) return;
    assert_int_equal(tkw_snapshot_hash(kept->snapshot), kept->hash);
    assert_snapshot_saves(kept->snapshot, &kept->copy);
}

static void forget(moment *kept)
{
    check_kept(kept);
    tkw_snapshot_free(kept->snapshot);
    tkw_buffer_free(&kept->copy);
    *kept = (moment){0};
}

static void keep(moment *kept, tkw_time delta)
{
    check_kept(kept);
    tkw_buffer_free(&kept->copy);
    *kept =
        (moment){tkw_snapshot_take(world, kept->snapshot), full_copy(), full_hash(world), delta};
    assert_non_null(kept->snapshot);
    if (roll(2)) check_kept(kept);
}

/* The snapshots outlive the world, and are still whole. */
static void end_run(void)
{
    tkw_world_free(world);
    world = tkw_world_new(NULL);
    for (int i = 0; i < KEPT; i++)
        forget(&run.kept[i]);
}

/* ---- Every kind of state ---- */

static void open_playground(uint32_t seed, int population, int threads)
{
    open_world((tkw_world_desc){.threads = threads});
    playground_define(world, population);
    assert_ok(tkw_seed(world, seed));
}

static void hash_in_a_callback(tkw_world *own)
{
    if (roll(100) == 0) seen.faults += tkw_hash(own) != full_hash(own);
}

static void rewind_some(void)
{
    const tkw_history history = tkw_history_get(world);
    const int steps = (int)roll(1 + (uint32_t)(history.back + history.ahead)) - history.ahead;
    assert_ok(tkw_rewind(world, steps));
    assert_int_equal(tkw_snapshot_hash(tkw_history_snapshot(world, 0)), full_hash(world));
}

/* A kept moment has changes that are still to be announced and settled. */
static void go_back_to(const moment *kept)
{
    if (!kept->snapshot) return;
    assert_ok(tkw_snapshot_restore(world, kept->snapshot));
    assert_int_equal(full_hash(world), kept->hash);
    if (roll(2)) assert_hash_is_exact();
    assert_ok(tkw_step(world, kept->delta));
    assert_ok(tkw_history_keep(world, tkw_history_get(world).kept));
}

static void step_and_check(void)
{
    const tkw_time delta = playground_meddle(world);
    if (roll(4) == 0) assert_hash_is_exact();
    if (roll(3) == 0) keep(&run.kept[roll(KEPT)], delta);
    if (roll(20) == 0) tkw_trim(world);
    assert_ok(tkw_step(world, delta));
    if (tkw_history_get(world).kept) assert_is_of_now(tkw_history_snapshot(world, 0));
}

static void play(uint32_t seed, int population, int threads)
{
    open_playground(seed, population, 1);
    for (int step = 0; step <= STEPS; step++) {
        run.hashes[step] = full_hash(world);
        assert_ok(playground_play(world, 1));
    }
    run.random = seed;
    open_playground(seed, population, threads);
    playground_spy = seed % 2 ? hash_in_a_callback : NULL;
    while (tkw_steps(world) < STEPS) {
        switch (roll(24)) {
        case 0: assert_ok(tkw_history_keep(world, roll(4) ? HISTORY : 0)); break;
        case 1:
        case 2:
            if (tkw_history_get(world).kept) rewind_some();
            break;
        case 3: go_back_to(&run.kept[roll(KEPT)]); break;
        case 4: forget(&run.kept[roll(KEPT)]); break;
        default: step_and_check();
        }
        assert_int_equal(roll(2) ? tkw_hash(world) : full_hash(world),
                         run.hashes[tkw_steps(world)]);
    }
    playground_spy = NULL;
    assert_int_equal(seen.faults, 0);
    end_run();
}

TEST(a_busy_world_is_kept_restored_and_hashed_exactly)
{
    play(2, 2500, 2);
}

TEST(so_are_small_worlds_from_other_seeds)
{
    for (uint32_t seed = 3; seed < 7; seed++)
        play(seed, 10 << seed % 6, 1);
}

/* ---- Storage, with so few changes that most of it is unmarked ---- */

static void change_one(void)
{
    model_record *record = model_at(roll((uint32_t)model_population()));
    const int kind = (int)roll(KINDS), data = (int)roll(DATA_KINDS);
    switch (roll(7)) {
    case 0: model_add(record, kind); break;
    case 1: model_remove(record, kind); break;
    case 2: model_set(record, data, roll(1000)); break;
    case 3: model_destroy(record); break;
    case 4: model_set(model_spawn(), data, roll(1000)); break;
    default:
        if (!(record->kinds & KIND(data))) break;
        record->values[data] = roll(1000);
        model_write_value(tkw_get_value(world, record->entity, model_type(data)), data,
                          record->values[data]);
    }
}

/* The model has no way back, so the world returns to the present. It has new stable addresses. */
static void visit_the_past(const moment *past)
{
    if (!past->snapshot) return;
    tkw_snapshot *present = tkw_snapshot_take(world, NULL);
    tkw_buffer copy = full_copy();
    assert_ok(tkw_snapshot_restore(world, past->snapshot));
    assert_int_equal(tkw_hash(world), past->hash);
    assert_ok(tkw_snapshot_restore(world, present));
    assert_world_saves(&copy);
    tkw_buffer_free(&copy);
    tkw_snapshot_free(present);
    for (size_t i = 0; i < model_population(); i++)
        model_at(i)->pinned = NULL;
}

static void play_quietly(uint32_t seed)
{
    reopen_world();
    model_reset();
    run.random = seed;
    for (int kind = 0; kind < KINDS; kind++)
        assert_ok(tkw_register_type(world, model_type(kind)));
    model_spawn_many(1500, KIND(SMALL) | KIND(PAIR), 0);
    for (int turn = 0; turn < 400; turn++) {
        switch (roll(16)) {
        case 0: model_spawn_many(1 + roll(100), roll(KIND(KINDS)) & ~KIND(LARGE), roll(99)); break;
        case 1: model_destroy_all((model_query){.all = KIND(roll(KINDS)) | KIND(RED)}); break;
        case 2: visit_the_past(&run.kept[roll(KEPT)]); break;
        case 3:
        case 4:
        case 5: run_steps(1 + (int)roll(8)); break;
        default:
            for (uint32_t left = 1U << roll(6); left; left--)
                change_one();
        }
        if (roll(3) == 0) assert_hash_is_exact();
        if (roll(3) == 0) keep(&run.kept[roll(KEPT)], 0);
    }
    model_check_all();
    for (int i = 0; i < KEPT; i++)
        forget(&run.kept[i]);
}

TEST(a_quiet_world_is_kept_restored_and_hashed_exactly)
{
    for (uint32_t seed = 1; seed < 3; seed++)
        play_quietly(seed);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
