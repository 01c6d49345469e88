/* Tweens of one field and one curve, as arrays of floats in a loop that vectorises. */
#include "subjects/plain/arrays.h"

static void advance(Position *restrict positions, const float *restrict from,
                    const float *restrict change, const float *restrict began,
                    const float *restrict rate, int count, float now)
{
    for (int i = 0; i < count; i++) {
        const float passed = (now - began[i]) * rate[i], rest = passed < 1 ? 1 - passed : 0;
        positions[i].x = from[i] + change[i] * (1 - rest * rest);
    }
}

static void tweens(bench_run *run)
{
    arrays a = arrays_of_all(run, 1 << POSITION);
    Position *positions = a.values[POSITION];
    float *from = plain_alloc((size_t)a.count * 4, sizeof *from);
    float *change = from + a.count, *began = change + a.count, *rate = began + a.count;
    for (int i = 0; i < a.count; i++) {
        const bench_tween tween = input_tween(&run->in, i);
        from[i] = positions[i].x;
        change[i] = tween.change;
        began[i] = -tween.elapsed;
        rate[i] = 1 / tween.span;
    }
    while (run_step(run))
        advance(positions, from, change, began, rate, a.count,
                (float)(run->step + 1) * STEP_SECONDS);
    for (int i = 0; i < a.count; i++)
        run->checksum += tween_is_right(&run->job, &run->in, i, positions[i].x);
    free(from);
    arrays_free(&a);
}

const bench_way plain_tween_ways[] = {
    {WORK_TWEENS, "arrays", tweens, 0, 0},
    {0},
};
