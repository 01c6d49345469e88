/* Effects under random rewinds, against a model that only counts them by step and kind. */
#include <string.h>

#include "support/fixture.h"

enum { SEEDS = 60, MOVES = 250, KINDS = 4, HISTORY = 6, MOST_IDS = MOVES * KINDS * 3 + 1 };

typedef struct {
    int32_t kind;
    float x;
} Sound;

TKW_DESCRIBE(Sound, TKW_FIELDS(Sound, kind, x));

typedef struct tally {
    int playing[MOVES][KINDS]; /* heard, and neither cancelled nor confirmed */
    int heard, cancelled, confirmed;
} tally;

static struct {
    tally model, told;
    int steps, promised, confirmed;
    int emits[KINDS];
    uint32_t random;
    int *places[MOST_IDS]; /* by id, its count in `told` while it plays */
    bool used[MOST_IDS];
} run;

static int below(int limit)
{
    return (int)(scramble(++run.random) % (uint32_t)limit);
}

static int *place_of(const tkw_effect *effect)
{
    assert_in_range(effect->id, 1, MOST_IDS - 1);
    return &run.told.playing[effect->step][((const Sound *)effect->value)->kind];
}

static void heard(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)ctx;
    ++*place_of(effect);
    assert_false(run.used[effect->id]);
    run.used[effect->id] = true;
    run.places[effect->id] = place_of(effect);
    run.told.heard++;
}

static void end_effect(const tkw_effect *effect, int *count)
{
    --*place_of(effect);
    assert_ptr_equal(run.places[effect->id], place_of(effect));
    run.places[effect->id] = NULL;
    ++*count;
}

static void cancelled(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)ctx;
    end_effect(effect, &run.told.cancelled);
}

static void confirmed(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)ctx;
    end_effect(effect, &run.told.confirmed);
}

static uint64_t by_kind(tkw_entity entity, const void *value)
{
    (void)entity;
    return (uint64_t)((const Sound *)value)->kind;
}

static void emit_sounds(tkw_ctx *ctx)
{
    for (int i = 0, first = below(KINDS); i < KINDS; i++) {
        const int kind = (first + i) % KINDS;
        for (int copy = 0; copy < run.emits[kind]; copy++)
            assert_ok(tkw_emit(ctx->world, NO_ENTITY, Sound, {kind, (float)below(3)}));
    }
}

static void model_set(int step, int kind, int count)
{
    const int more = count - run.model.playing[step][kind];
    *(more > 0 ? &run.model.heard : &run.model.cancelled) += more > 0 ? more : -more;
    run.model.playing[step][kind] = count;
}

static void model_confirm(void)
{
    for (; run.confirmed < run.promised && run.confirmed < run.steps; run.confirmed++) {
        for (int kind = 0; kind < KINDS; kind++) {
            run.model.confirmed += run.model.playing[run.confirmed][kind];
            run.model.playing[run.confirmed][kind] = 0;
        }
    }
}

static void step(void)
{
    for (int kind = 0; kind < KINDS; kind++) {
        run.emits[kind] = below(2) ? 0 : below(4);
        if (run.steps >= run.confirmed) model_set(run.steps, kind, run.emits[kind]);
    }
    if (!below(8)) assert_ok(tkw_history_skip(world));
    run_steps(1);
    run.steps++;
    model_confirm();
}

static void rewind_either_way(void)
{
    const tkw_history history = tkw_history_get(world);
    assert_ok(tkw_rewind(world, below(history.back + history.ahead + 1) - history.ahead));
    run.steps = (int)tkw_steps(world);
}

static void end_replay(void)
{
    tkw_end_replay(world);
    for (int step = run.steps; step < MOVES; step++)
        for (int kind = 0; kind < KINDS; kind++)
            model_set(step, kind, 0);
    if (run.promised > run.steps) run.promised = run.steps;
    if (run.confirmed > run.steps) run.confirmed = run.steps;
}

static void confirm(void)
{
    const int steps = run.steps + 2 - below(10);
    if (steps < 0) return;
    assert_ok(tkw_confirm_steps(world, (uint64_t)steps));
    if (steps > run.promised) run.promised = steps;
    model_confirm();
}

TEST(listeners_are_told_just_what_the_model_says)
{
    static void (*const moves[])(void) = {step,
                                          step,
                                          step,
                                          step,
                                          step,
                                          step,
                                          step,
                                          step,
                                          step,
                                          step,
                                          rewind_either_way,
                                          rewind_either_way,
                                          rewind_either_way,
                                          confirm,
                                          confirm,
                                          end_replay};
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        reopen_world();
        memset(&run, 0, sizeof run);
        run.random = seed << 20;
        add_system("emit", .update = emit_sounds);
        tkw_effect_listener_add(world,
                                &(tkw_effect_listener_desc){TKW_TYPE_OF(Sound), NULL, NULL, heard,
                                                            cancelled, confirmed, by_kind});
        assert_ok(tkw_history_keep(world, HISTORY));
        assert_ok(tkw_set_sync_test(world, seed % 4 == 0));
        for (int move = 0; move < MOVES; move++) {
            moves[below((int)LENGTH(moves))]();
            if (memcmp(&run.told, &run.model, sizeof run.told) != 0)
                fail_msg("seed %u differs from the model at move %d", (unsigned)seed, move);
        }
        assert_true(run.told.cancelled > 0 && run.told.confirmed > 0);
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
