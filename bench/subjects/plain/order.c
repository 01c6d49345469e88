/* Plain C arrays on the workloads that visit entities in an order: by a key, and parents first. */
#include "subjects/plain/arrays.h"

static int by_z(const void *a, const void *b)
{
    const float first = ((const Sprite *)a)->z;
    const float second = ((const Sprite *)b)->z;
    return (first > second) - (first < second);
}

static void sort_copy(Sprite *to, const Sprite *from, size_t count)
{
    qsort(memcpy(to, from, count * sizeof *to), count, sizeof *to, by_z);
}

/* Only the redrawn sprites are sorted. They are merged with the rest, from the back. */
static void ordered(bench_run *run)
{
    const size_t count = (size_t)run->job.entities;
    const size_t changes = (size_t)run->job.changes;
    Sprite *sprites = plain_alloc(count, sizeof *sprites);
    Sprite *fresh = plain_alloc(changes, sizeof *fresh);
    bool *stale = plain_alloc(count, sizeof *stale);
    bench_canvas canvas = {0};
    sort_copy(sprites, run->in.sprites, count);
    while (run_step(run)) {
        sort_copy(fresh, run_redraws(run), changes);
        for (size_t i = 0; i < changes; i++)
            stale[fresh[i].image] = true;
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            const Sprite sprite = sprites[i];
            sprites[kept] = sprite;
            kept += !stale[sprite.image];
        }
        for (size_t left = changes; left > 0; left--) {
            const Sprite sprite = fresh[left - 1];
            for (; kept > 0 && sprites[kept - 1].z > sprite.z; kept--)
                sprites[kept + left - 1] = sprites[kept - 1];
            sprites[kept + left - 1] = sprite;
            stale[sprite.image] = false;
        }
        kernel_draw(&canvas, sprites, run->job.entities);
    }
    run->checksum += canvas.sum;
    free(sprites);
    free(fresh);
    free(stale);
}

static void hierarchy(bench_run *run)
{
    const int count = run->job.entities;
    Transform *transforms = plain_alloc((size_t)count, sizeof *transforms);
    int *parents = plain_alloc((size_t)count, sizeof *parents);
    for (int i = 0; i < count; i++) {
        transforms[i] = input_transform(&run->in, i);
        parents[i] = tree_parent(i);
    }
    while (run_step(run)) {
        kernel_drift(transforms);
        for (int i = 1; i < count; i++)
            kernel_inherit(&transforms[i], &transforms[parents[i]], 1);
    }
    run->checksum += checksum_values(transforms, sizeof *transforms, (size_t)count);
    free(transforms);
    free(parents);
}

const bench_way plain_order_ways[] = {
    {WORK_ORDERED, "a merge of the changes", ordered, 0, 0},
    {WORK_HIERARCHY, "parents' indices", hierarchy, 0, 0},
    {0},
};
