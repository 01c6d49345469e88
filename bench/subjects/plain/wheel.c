/* A timing wheel made for this one workload: a slot for each step, and more slots than the longest
 * delay has steps. */
#include "subjects/plain/arrays.h"

enum { SLOTS = 1 << 16 };
_Static_assert(SLOTS > LONGEST_DELAY / TICKS_PER_STEP + 1, "a delay must not lap the wheel");

/* Node zero ends a list. */
typedef struct node {
    uint32_t next;
    int32_t due;
    Timer timer;
} node;

static void arm(uint32_t *slots, node *nodes, uint32_t index)
{
    uint32_t *slot = &slots[(nodes[index].due + TICKS_PER_STEP - 1) / TICKS_PER_STEP % SLOTS];
    nodes[index].next = *slot;
    *slot = index;
}

static void deadlines(bench_run *run)
{
    const uint32_t count = (uint32_t)run->job.entities;
    uint32_t *slots = plain_alloc(SLOTS, sizeof *slots);
    node *nodes = plain_alloc((size_t)count + 1, sizeof *nodes);
    for (uint32_t i = 0; i < count; i++) {
        nodes[i + 1] = (node){.due = run->in.first_delays[i], .timer = {i}};
        arm(slots, nodes, i + 1);
    }

    bench_alarms alarms = {.delays = run->in.delays};
    while (run_step(run)) {
        alarms.now += TICKS_PER_STEP;
        uint32_t *slot = &slots[alarms.now / TICKS_PER_STEP % SLOTS];
        while (*slot) {
            const uint32_t index = *slot;
            *slot = nodes[index].next;
            nodes[index].due += alarm_fire(&alarms, &nodes[index].timer);
            arm(slots, nodes, index);
        }
    }
    run->checksum += alarms.checksum;
    free(slots);
    free(nodes);
}

const bench_way plain_wheel_ways[] = {
    {WORK_DEADLINES, "a wheel", deadlines, 0, 0},
    {0},
};
