/* Plain arrays whose members come and go: dense values, and an index each way between a member's
 * number and its row. */
#include "subjects/plain/arrays.h"

typedef struct dense_set {
    uint32_t *row_of, *member_at;
    uint32_t count;
} dense_set;

static dense_set roster_new(const bench_run *run, int capacity)
{
    return (dense_set){plain_alloc((size_t)run->job.entities, sizeof(uint32_t)),
                       plain_alloc((size_t)capacity, sizeof(uint32_t)), 0};
}

static void roster_free(dense_set *roster)
{
    free(roster->row_of);
    free(roster->member_at);
}

static uint32_t roster_add(dense_set *roster, uint32_t member)
{
    roster->member_at[roster->count] = member;
    return roster->row_of[member] = roster->count++;
}

/* Returns the member's row, into which the caller moves the values from row `roster->count`. */
static uint32_t roster_remove(dense_set *roster, uint32_t member)
{
    const uint32_t row = roster->row_of[member];
    const uint32_t last = roster->member_at[--roster->count];
    roster->member_at[row] = last;
    return roster->row_of[last] = row;
}

/* Hands a member's row to another. */
static uint32_t roster_move(dense_set *roster, bench_move move)
{
    const uint32_t row = roster->row_of[move.from];
    roster->member_at[row] = move.to;
    return roster->row_of[move.to] = row;
}

static void spawn(bench_run *run)
{
    const Position *positions = run->in.values[POSITION];
    const Velocity *velocities = run->in.values[VELOCITY];
    arrays a = arrays_new(run, SET_MOVING);
    dense_set roster = roster_new(run, run->job.entities);
    while (run_step(run)) {
        for (uint32_t i = 0; i < (uint32_t)run->job.entities; i++) {
            const uint32_t row = roster_add(&roster, i);
            ((Position *)a.values[POSITION])[row] = positions[i];
            ((Velocity *)a.values[VELOCITY])[row] = velocities[i];
        }
    }
    a.count = (int)roster.count;
    run->checksum += arrays_checksum(&a, SET_MOVING);
    roster_free(&roster);
    arrays_free(&a);
}

static dense_set roster_of_all(const bench_run *run)
{
    dense_set roster = roster_new(run, run->job.entities);
    for (uint32_t i = 0; i < (uint32_t)run->job.entities; i++)
        roster_add(&roster, i);
    return roster;
}

static void spawn_bulk(bench_run *run)
{
    run_step(run);
    arrays a = arrays_of_all(run, SET_MOVING);
    dense_set roster = roster_of_all(run);
    run_step(run);
    run->checksum += arrays_checksum(&a, SET_MOVING);
    roster_free(&roster);
    arrays_free(&a);
}

/* Also serves mass_change, which adds a pass to each step. */
static void destroy(bench_run *run)
{
    arrays a = arrays_of_all(run, SET_MOVING);
    dense_set roster = roster_of_all(run);
    Position *positions = a.values[POSITION];
    Velocity *velocities = a.values[VELOCITY];
    while (run_step(run)) {
        const int doomed = run_at_first_timed_step(run) ? run->job.changes : 0;
        for (int i = 0; i < doomed; i++) {
            const uint32_t row = roster_remove(&roster, run->in.order[i]);
            positions[row] = positions[roster.count];
            velocities[row] = velocities[roster.count];
        }
        a.count = (int)roster.count;
        if (run->job.workload == WORK_MASS_CHANGE) arrays_move(&a);
    }
    run->checksum += arrays_checksum(&a, 1 << POSITION);
    roster_free(&roster);
    arrays_free(&a);
}

static void swap_rows(const arrays *a, dense_set *roster, bench_move move)
{
    const uint32_t from = roster->row_of[move.from], to = roster->row_of[move.to];
    for (int c = POSITION; c <= VELOCITY; c++) {
        Position *values = a->values[c];
        const Position held = values[from];
        values[from] = values[to];
        values[to] = held;
    }
    roster->member_at[from] = move.to;
    roster->member_at[to] = move.from;
    roster->row_of[move.from] = to;
    roster->row_of[move.to] = from;
}

/* The entities that have the tag are kept at the end. */
static void skip_tag(bench_run *run)
{
    arrays a = arrays_of_all(run, SET_MOVING);
    dense_set roster = roster_of_all(run);
    for (int i = 0; i < run->in.holder_count; i++)
        swap_rows(&a, &roster, (bench_move){roster.member_at[--a.count], run->in.holders[i]});
    while (run_step(run)) {
        for (int i = 0; i < run->job.changes; i++)
            swap_rows(&a, &roster, run_moves(run, 0, 1)[i]);
        arrays_move(&a);
    }
    a.count = run->job.entities;
    run->checksum += arrays_checksum(&a, 1 << POSITION);
    roster_free(&roster);
    arrays_free(&a);
}

/* The holders' Poison is packed already, so only Health has to be gathered. */
static void poison_in_batches(Health *health, const Poison *poisons, const dense_set *roster)
{
    enum { BATCH = 256 };
    Health gathered[BATCH];
    for (uint32_t first = 0; first < roster->count; first += BATCH) {
        const uint32_t *members = roster->member_at + first;
        const uint32_t count = roster->count - first < BATCH ? roster->count - first : BATCH;
        for (uint32_t i = 0; i < count; i++)
            gathered[i] = health[members[i]];
        kernel_poison(gathered, poisons + first, (int)count, STEP_SECONDS);
        for (uint32_t i = 0; i < count; i++)
            health[members[i]] = gathered[i];
    }
}

static void status(bench_run *run)
{
    arrays a = arrays_of_all(run, SET_LIVING);
    Health *health = a.values[HEALTH];
    dense_set roster = roster_new(run, run->in.holder_count);
    Poison *poisons = plain_alloc((size_t)run->in.holder_count, sizeof *poisons);
    for (int i = 0; i < run->in.holder_count; i++)
        poisons[roster_add(&roster, run->in.holders[i])] = poison_for(run->in.holders[i]);

    while (run_step(run)) {
        const bench_move *moves = run_moves(run, 0, 1);
        for (int i = 0; i < run->job.changes; i++)
            poisons[roster_move(&roster, moves[i])] = poison_for(moves[i].to);
        if (run->job.floor)
            poison_in_batches(health, poisons, &roster);
        else
            for (uint32_t row = 0; row < roster.count; row++)
                kernel_poison(&health[roster.member_at[row]], &poisons[row], 1, STEP_SECONDS);
    }
    run->checksum += arrays_checksum(&a, 1 << HEALTH);
    free(poisons);
    roster_free(&roster);
    arrays_free(&a);
}

static void flicker(bench_run *run)
{
    arrays a = arrays_of_all(run, SET_LIVING);
    Health *health = a.values[HEALTH];
    dense_set rosters[EFFECT_TYPES];
    Effect *effects[EFFECT_TYPES];
    for (int type = 0; type < EFFECT_TYPES; type++) {
        const uint32_t *holders = run_holders(run, type);
        rosters[type] = roster_new(run, run->in.holder_count);
        effects[type] = plain_alloc((size_t)run->in.holder_count, sizeof(Effect));
        for (int i = 0; i < run->in.holder_count; i++)
            effects[type][roster_add(&rosters[type], holders[i])] = effect_for(holders[i]);
    }

    while (run_step(run)) {
        for (int type = 0; type < EFFECT_TYPES; type++) {
            const bench_move *moves = run_moves(run, type, EFFECT_TYPES);
            for (int i = 0; i < run->job.changes; i++)
                effects[type][roster_move(&rosters[type], moves[i])] = effect_for(moves[i].to);
        }
        for (int type = 0; type < EFFECT_TYPES; type++)
            for (uint32_t row = 0; row < rosters[type].count; row++)
                kernel_effect(&health[rosters[type].member_at[row]], &effects[type][row], 1,
                              STEP_SECONDS);
    }
    run->checksum += arrays_checksum(&a, 1 << HEALTH);
    for (int type = 0; type < EFFECT_TYPES; type++) {
        run->checksum += checksum_values(effects[type], sizeof(Effect), rosters[type].count);
        free(effects[type]);
        roster_free(&rosters[type]);
    }
    arrays_free(&a);
}

const bench_way plain_sparse_ways[] = {
    {WORK_SPAWN, "append", spawn, 0, 0},
    {WORK_SPAWN_BULK, "memcpy", spawn_bulk, 0, 0},
    {WORK_DESTROY, "swap with the last", destroy, 0, 0},
    {WORK_MASS_CHANGE, "swap with the last", destroy, 0, 0},
    {WORK_SKIP_TAG, "the tagged ones kept last", skip_tag, 0, 0},
    {WORK_STATUS, "a list of holders", status, 0, 0},
    {WORK_FLICKER, "a list of holders for each type", flicker, 0, 0},
    {0},
};
