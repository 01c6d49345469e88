/* An array for each component, with the same index in all. */
#ifndef BENCH_PLAIN_ARRAYS_H
#define BENCH_PLAIN_ARRAYS_H

#include <stdlib.h>

#include "harness/host.h"
#include "subjects/subjects.h"
#include "workloads/kernels.h"

typedef struct arrays {
    unsigned components;
    int count;
    void *values[COMPONENT_COUNT];
} arrays;

extern const bench_way plain_sparse_ways[], plain_wheel_ways[], plain_order_ways[],
    plain_copy_ways[], plain_tween_ways[], plain_game_ways[], plain_circle_ways[];

static inline void *plain_alloc(size_t count, size_t size)
{
    void *block = calloc(count, size);
    if (!block) host_fail("out of memory");
    return block;
}

/* Empty, with room for all the job's entities. Each starts a cache line, as wide loads prefer. */
static inline arrays arrays_new(const bench_run *run, unsigned components)
{
    arrays a = {.components = components};
    for (int c = 0; c < COMPONENT_COUNT; c++) {
        if (!set_has(components, c)) continue;
        const size_t lines = (size_t)run->job.entities * component_size(c) / 64 + 1;
        a.values[c] = aligned_alloc(64, lines * 64);
        if (!a.values[c]) host_fail("out of memory");
    }
    return a;
}

static inline arrays arrays_of_all(const bench_run *run, unsigned components)
{
    arrays a = arrays_new(run, components);
    a.count = run->job.entities;
    for (int c = 0; c < COMPONENT_COUNT; c++)
        if (a.values[c])
            memcpy(a.values[c], run->in.values[c], (size_t)a.count * component_size(c));
    return a;
}

static inline void arrays_free(arrays *a)
{
    for (int c = 0; c < COMPONENT_COUNT; c++)
        free(a->values[c]);
}

static inline void *arrays_at(const arrays *a, int component, size_t index)
{
    return (char *)a->values[component] + index * component_size(component);
}

static inline void arrays_put(arrays *a, size_t index, unsigned components, const bench_run *run,
                              size_t input)
{
    for (int c = 0; c < COMPONENT_COUNT; c++)
        if (set_has(components, c) && a->values[c])
            memcpy(arrays_at(a, c, index), input_value(&run->in, c, input), component_size(c));
}

static inline void arrays_append(arrays *a, const bench_run *run, uint32_t entity)
{
    arrays_put(a, (size_t)a->count++, a->components, run, entity);
}

static inline void arrays_move(const arrays *a)
{
    kernel_move(a->values[POSITION], a->values[VELOCITY], a->count, STEP_SECONDS);
}

static inline uint64_t arrays_checksum(const arrays *a, unsigned components)
{
    uint64_t sum = 0;
    for (int c = 0; c < COMPONENT_COUNT; c++)
        if (set_has(components, c))
            sum += checksum_values(a->values[c], component_size(c), (size_t)a->count);
    return sum;
}

#endif
