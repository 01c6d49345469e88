/* Seeded random operations, from outside and from inside systems, checked against a model. */
#include <string.h>

#include "support/model.h"

typedef struct {
    int steps;
    size_t population; /* that spawns and destroys drift towards */
    int operations;    /* between two steps. None also keeps systems from changing any sets */
} phase;

/* The quiet phases are long enough for changed entities to move home. */
static const phase phases[] = {
    {25, 60, 25}, {15, 4000, 150}, {36, 4000, 0},   {12, 4000, 300}, {15, 150, 200},
    {36, 150, 0}, {15, 10, 30},    {10, 2500, 100}, {40, 0, 100},
};

static struct {
    uint32_t random;
    const phase *phase;
    bool model_behind; /* the world is making many changes that the model follows afterwards */
    bool stage_ran;    /* and the model has yet to follow it */
    int depth;         /* of changes made from inside `removed` */
    uint64_t loop_began, armings;
    tkw_time last_deadline;
    uint64_t last_arming;
    uint32_t digest;
} run;

static uint32_t roll(size_t sides)
{
    return (uint32_t)(scramble(run.random++) % sides);
}

static bool restless(void)
{
    return run.phase->operations > 0;
}

/* Mostly one of a few common sets, so that some have homes and many do not. */
static unsigned random_kinds(void)
{
    static const unsigned common[] = {
        KIND(SMALL) | KIND(PAIR),
        KIND(SMALL) | KIND(PAIR) | KIND(BLUE),
        KIND(SMALL) | KIND(LARGE),
        KIND(PINNED) | KIND(HOOKED),
    };
    return roll(3) ? common[roll(LENGTH(common))] : roll(KIND(KINDS));
}

static unsigned few_kinds(void)
{
    const unsigned half = roll(KIND(KINDS));
    const unsigned quarter = half & roll(KIND(KINDS));
    return quarter & roll(KIND(KINDS));
}

static model_query random_query(void)
{
    model_query query;
    query.all = few_kinds();
    query.any = few_kinds();
    query.none = few_kinds();
    return query;
}

static void spawn_one(void)
{
    const unsigned kinds = random_kinds();
    model_record *record = model_spawn();
    for (int kind = 0; kind < KINDS; kind++)
        if (kinds & KIND(kind)) model_add(record, kind);
}

static void change(model_record *record)
{
    if (record->busy) return;
    const int kind = (int)roll(KINDS);
    switch (roll(4)) {
    case 0: model_add(record, kind); break;
    case 1: model_remove(record, kind); break;
    case 2: model_set(record, kind % DATA_KINDS, roll(1000000)); break;
    default:
        if (model_population() > run.phase->population)
            model_destroy(record);
        else
            spawn_one();
    }
}

static void change_any(void)
{
    if (model_population() == 0 || roll(16) == 0) {
        spawn_one();
        return;
    }
    model_record *record = model_at(roll(model_population()));
    if (roll(16) == 0 && !record->busy)
        model_destroy(record);
    else
        change(record);
}

/* Loops, by iterator or by `each`. */

static void visit(tkw_entity entity, model_query query)
{
    model_record *record = model_find(entity);
    assert_true(model_matches(record, query));
    assert_true(record->born < run.loop_began);
    assert_true(record->visited < run.loop_began);
    record->visited = run.loop_began;
    run.digest = scramble(run.digest + entity.index);
    if (!restless()) return;
    if (roll(32) == 0) change(record);
    if (roll(32) == 0) change_any();
}

static void check_that_none_was_missed(model_query query)
{
    for (size_t place = 0; place < model_population(); place++) {
        const model_record *record = model_at(place);
        const bool steady = record->born < run.loop_began && record->changed < run.loop_began;
        if (steady && model_matches(record, query))
            assert_int_equal(record->visited, run.loop_began);
    }
}

static void loop_with_changes(model_query query)
{
    const tkw_query looped = model_to_query(query);
    run.loop_began = model_tick();
    for (tkw_iter it = tkw_iterate(world, &looped); tkw_next(&it);)
        visit(it.entity, query);
    check_that_none_was_missed(query);
}

static const model_query each_query = {.all = KIND(HOOKED), .none = KIND(BLUE)};

static void begin_each(tkw_ctx *ctx)
{
    (void)ctx;
    run.loop_began = model_tick();
}

static void visit_each(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx;
    visit(entity, each_query);
}

static void end_each(tkw_ctx *ctx)
{
    (void)ctx;
    check_that_none_was_missed(each_query);
}

/* The stage. What it does to a row depends only on that row, so the model can do the same. */

typedef enum { DIES, TURNS_RED, LOSES_PAIR, GETS_PAIR, BREEDS, FATES = 200 } fate;

static uint32_t stirred(uint32_t small, uint32_t large, bool red)
{
    for (int i = 0; i < 16; i++)
        small = scramble(small + large + red);
    return small;
}

static void stir(tkw_batch *batch)
{
    uint32_t *smalls = tkw_write_values(batch, model_type(SMALL));
    const uint32_t *larges = tkw_read_values(batch, model_type(LARGE));
    const size_t words = model_type(LARGE)->size / sizeof *larges;
    const bool red = tkw_batch_has_type(batch, model_type(RED));
    for (size_t i = 0; i < (size_t)batch->count; i++)
        smalls[i] = stirred(smalls[i], larges ? larges[i * words] : 0, red);
}

static void grow(tkw_batch *batch)
{
    const int kind = *(const int *)batch->user;
    uint32_t *value = tkw_write_values(batch, model_type(kind));
    for (int i = 0; i < batch->count; i++, value += model_type(kind)->size / sizeof *value)
        model_write_value(value, kind, *value + 1);
}

static void meet_fate(tkw_world *queue, tkw_entity entity, uint32_t small)
{
    _Alignas(8) const uint32_t pair[] = {small, small + 1};
    switch (small % FATES) {
    case DIES: (void)tkw_destroy(queue, entity); break;
    case TURNS_RED: (void)tkw_add_type(queue, entity, model_type(RED)); break;
    case LOSES_PAIR: (void)tkw_remove_type(queue, entity, model_type(PAIR)); break;
    case GETS_PAIR: (void)tkw_set_value(queue, entity, model_type(PAIR), pair); break;
    case BREEDS: {
        const tkw_entity child = tkw_spawn(queue);
        (void)tkw_set_value(queue, child, model_type(PAIR), pair);
        (void)tkw_set(queue, entity, Target, {child});
        break;
    }
    default: break;
    }
}

static void queue_fates(tkw_batch *batch)
{
    const uint32_t *smalls = tkw_read_values(batch, model_type(SMALL));
    for (int i = 0; i < batch->count && restless(); i++)
        meet_fate(batch->world, tkw_batch_entity(batch, i), smalls[i]);
}

static void follow_row(model_record *record)
{
    uint32_t *values = record->values;
    const uint32_t large = record->kinds & KIND(LARGE) ? values[LARGE] : 0;
    values[LARGE]++;
    values[PINNED]++;
    if (!model_matches(record, (model_query){.all = KIND(SMALL), .none = KIND(BLUE)})) return;
    values[SMALL] = stirred(values[SMALL], large, record->kinds & KIND(RED));
    switch (restless() ? values[SMALL] % FATES : FATES) {
    case DIES: model_forget(record); break;
    case TURNS_RED: record->kinds |= KIND(RED); break;
    case LOSES_PAIR: record->kinds &= ~KIND(PAIR); break;
    case GETS_PAIR:
        record->kinds |= KIND(PAIR);
        values[PAIR] = values[SMALL];
        break;
    default: break;
    }
}

static void begin_stage(tkw_ctx *ctx)
{
    (void)ctx;
    run.stage_ran = run.model_behind = true;
}

/* Called by whichever callback is the first to run once the stage's commands have applied. */
static void follow_stage(void)
{
    if (!run.stage_ran) return;
    run.stage_ran = run.model_behind = false;
    for (size_t place = model_population(); place-- > 0;)
        follow_row(model_at(place));
    for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Target))); tkw_next(&it);) {
        model_record *child = model_adopt(value_of(it.entity, Target).entity);
        child->kinds = KIND(PAIR);
        child->values[PAIR] = model_find(it.entity)->values[SMALL];
        assert_int_equal(child->values[PAIR] % FATES, BREEDS);
        assert_ok(tkw_remove(world, it.entity, Target));
    }
}

/* Membership and deadlines. */

enum { DELAYED_WATCHER = MODEL_WATCHERS - 1 };

static model_query watched[MODEL_WATCHERS] = {
    {.all = KIND(SMALL), .none = KIND(RED)},
    {.any = KIND(LARGE) | KIND(PINNED) | KIND(BLUE)},
    [DELAYED_WATCHER] = {.all = KIND(PAIR), .none = KIND(HOOKED)},
};

static ptrdiff_t watcher_of(const tkw_ctx *ctx)
{
    return (model_query *)ctx->user - watched;
}

static void announce(tkw_ctx *ctx, tkw_entity entity)
{
    follow_stage();
    model_record *record = model_find(entity);
    assert_true(model_matches(record, watched[watcher_of(ctx)]));
    assert_false(record->announced[watcher_of(ctx)]);
    record->announced[watcher_of(ctx)] = true;
    run.digest = scramble(run.digest + entity.index);
    if (restless() && roll(32) == 0) change(record);
}

static void dismiss(tkw_ctx *ctx, tkw_entity entity)
{
    model_record *record = model_find(entity);
    assert_true(record->announced[watcher_of(ctx)]);
    record->announced[watcher_of(ctx)] = false;
    if (watcher_of(ctx) == DELAYED_WATCHER) record->deadline = TKW_NEVER;
    if (run.model_behind || run.depth > 3 || roll(8) != 0) return;
    run.depth++;
    change_any();
    run.depth--;
}

static tkw_time arm(model_record *record, tkw_time from)
{
    const tkw_time delay = roll(8) ? MS(1 + roll(200)) : TKW_NEVER;
    record->deadline = delay == TKW_NEVER ? TKW_NEVER : from + delay;
    record->arming = ++run.armings;
    return delay;
}

static tkw_time first_delay(tkw_ctx *ctx, tkw_entity entity)
{
    model_record *record = model_find(entity);
    assert_true(record->announced[DELAYED_WATCHER]);
    return arm(record, tkw_now(ctx->world));
}

static tkw_time expire(tkw_ctx *ctx, tkw_entity entity)
{
    model_record *record = model_find(entity);
    assert_in_range(record->deadline, run.last_deadline, tkw_now(ctx->world));
    assert_true(record->deadline > run.last_deadline || record->arming > run.last_arming);
    run.last_deadline = record->deadline;
    run.last_arming = record->arming;

    const tkw_time delay = arm(record, record->deadline);
    if (restless() && roll(16) == 0) change(record);
    if (restless() && roll(16) == 0) change_any();
    return delay;
}

static void check_membership(tkw_ctx *ctx)
{
    (void)ctx;
    follow_stage();
    for (size_t place = 0; place < model_population(); place++) {
        const model_record *record = model_at(place);
        for (int i = 0; i < MODEL_WATCHERS; i++)
            if (record->announced[i] != model_matches(record, watched[i]))
                fail_msg("watcher %d is wrong about entity %u", i, (unsigned)record->entity.index);
    }
}

static void check_deadlines(void)
{
    for (size_t place = 0; place < model_population(); place++)
        if (model_at(place)->deadline <= tkw_now(world))
            fail_msg("entity %u is overdue", (unsigned)model_at(place)->entity.index);
}

static void add_systems(void)
{
    static int grown[] = {LARGE, PINNED};
    const tkw_types small = {{model_type(SMALL)}};
    const tkw_types blue = {{model_type(BLUE)}};

    add_system(.update = begin_each);
    add_system(.query = model_to_query(each_query), .each = visit_each);
    add_system(.update = end_each);

    add_system(.update = begin_stage);
    add_system(.writes = small, .optional = {{model_type(LARGE), model_type(RED)}},
               .query.none = blue, .batch = stir);
    for (size_t i = 0; i < LENGTH(grown); i++)
        add_system(.writes = {{model_type(grown[i])}}, .user = &grown[i], .batch = grow);
    add_system(.reads = small, .query.none = blue, .batch = queue_fates);
    add_system(.update = check_membership);

    for (int i = 0; i < MODEL_WATCHERS; i++)
        add_system(.query = model_to_query(watched[i]), .user = &watched[i], .inserted = announce,
                   .removed = dismiss, .delay = i == DELAYED_WATCHER ? first_delay : NULL,
                   .expired = i == DELAYED_WATCHER ? expire : NULL);
}

/* What happens between steps. */

static void approach_the_population(void)
{
    if (model_population() < run.phase->population) {
        const size_t missing = run.phase->population - model_population();
        const size_t count = 1 + roll(missing < 1500 ? missing : 1500);
        const unsigned kinds = random_kinds();
        model_spawn_many(count, kinds, roll(1000000));
    } else if (model_population() > 2 * run.phase->population) {
        model_query query = random_query();
        query.all |= KIND(roll(KINDS));
        run.model_behind = true;
        model_destroy_all(query);
        run.model_behind = false;
    }
}

static void operate(void)
{
    for (int i = 0; i < run.phase->operations; i++)
        change_any();
    approach_the_population();
    if (roll(3) == 0) loop_with_changes(random_query());
    if (roll(12) == 0) assert_ok(tkw_settle(world));
    if (roll(40) == 0) {
        const model_query together = {.all = few_kinds() | KIND(RED)};
        assert_ok(tkw_keep_together(world, model_to_query(together).all));
    }
}

static void run_phase(void)
{
    for (int step = 0; step < run.phase->steps; step++) {
        if (restless()) operate();
        assert_ok(tkw_step(world, MS(roll(30))));
        check_membership(NULL);
        check_deadlines();
        model_check_count(random_query());
        if (step % 8 == 0) model_check_all();
    }
    model_check_all();
    run.digest = scramble(run.digest + (uint32_t)tkw_hash(world));
}

/* Returns a digest of the world's hashes and of the order of its callbacks. */
static uint32_t run_model(uint32_t seed, int threads)
{
    open_world((tkw_world_desc){.threads = threads});
    model_reset();
    memset(&run, 0, sizeof run);
    run.random = scramble(seed);
    add_systems();

    size_t most = 0;
    for (size_t i = 0; i < LENGTH(phases); i++) {
        run.phase = &phases[i];
        run_phase();
        if (model_population() > most) most = model_population();
    }
    assert_in_range(most, 3000, MODEL_SLOTS);
    assert_in_range(model_population(), 0, most / 4);

    run.model_behind = true;
    close_world();
    assert_int_equal(seen.inits, seen.disposes);
    return run.digest;
}

TEST(random_operations_agree_with_the_model_alike_on_one_two_and_eight_threads)
{
    const uint32_t expected = run_model(1, 1);
    assert_int_equal(run_model(1, 2), expected);
    assert_int_equal(run_model(1, 8), expected);
}

TEST(random_operations_agree_with_the_model_from_other_seeds)
{
    for (uint32_t seed = 2; seed <= 4; seed++)
        run_model(seed, 1);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
