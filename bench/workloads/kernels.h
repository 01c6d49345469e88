/* The loops that every subject runs, and the checksum that shows that they agree. A subject that
 * yields one entity at a time calls a kernel with a count of one, and inlining removes the loop. */
#ifndef BENCH_KERNELS_H
#define BENCH_KERNELS_H

#include <string.h>

#include "workloads/workloads.h"

static inline void kernel_move(Position *p, const Velocity *v, int count, float dt)
{
    for (int i = 0; i < count; i++) {
        p[i].x += v[i].x * dt;
        p[i].y += v[i].y * dt;
    }
}

static inline void kernel_accelerate(Velocity *v, const Acceleration *a, int count, float dt)
{
    for (int i = 0; i < count; i++) {
        v[i].x += a[i].x * dt;
        v[i].y += a[i].y * dt;
    }
}

static inline void kernel_drag(Velocity *v, int count, float dt)
{
    const float kept = 1 - dt / 4;
    for (int i = 0; i < count; i++) {
        v[i].x *= kept;
        v[i].y *= kept;
    }
}

static inline void kernel_bound(Bounds *b, const Position *p, int count)
{
    for (int i = 0; i < count; i++) {
        const float x = p[i].x;
        const float y = p[i].y;
        b[i].left = x - 1;
        b[i].top = y - 1;
        b[i].right = x + 1;
        b[i].bottom = y + 1;
    }
}

static inline void kernel_heal(Health *h, int count, float dt)
{
    for (int i = 0; i < count; i++) {
        const float healed = h[i].current + h[i].regrowth * dt;
        h[i].current = healed < h[i].maximum ? healed : h[i].maximum;
    }
}

static inline void kernel_tint(Colour *c, const Health *h, int count, float dt)
{
    for (int i = 0; i < count; i++) {
        const float glow = h[i].current * dt;
        c[i].r += glow;
        c[i].g += glow;
        c[i].b += glow;
        c[i].a += glow;
    }
}

static inline void kernel_fade(Colour *c, int count, float dt)
{
    const float kept = 1 - dt;
    for (int i = 0; i < count; i++) {
        c[i].r *= kept;
        c[i].g *= kept;
        c[i].b *= kept;
        c[i].a *= kept;
    }
}

static inline float orbit_four_times(float x, float pull)
{
    x = pull + 1 / (1 + x * x);
    x = pull - 1 / (2 + x * x);
    x = pull + 1 / (3 + x * x);
    return pull - 1 / (4 + x * x);
}

static inline float orbit(float x, float pull)
{
    for (int turn = 0; turn < 4; turn++)
        x = orbit_four_times(x, pull);
    return x;
}

/* Bound by arithmetic rather than memory, so that it can scale with threads. */
static inline void kernel_orbit(Position *p, const Velocity *v, int count, float dt)
{
    for (int i = 0; i < count; i++) {
        p[i].x += orbit(p[i].x, v[i].x) * dt;
        p[i].y += orbit(p[i].y, v[i].y) * dt;
    }
}

static inline void kernel_poison(Health *h, const Poison *poison, int count, float dt)
{
    for (int i = 0; i < count; i++)
        h[i].current -= poison[i].rate * dt;
}

static inline void kernel_effect(Health *h, Effect *effect, int count, float dt)
{
    for (int i = 0; i < count; i++) {
        h[i].current -= effect[i].rate * dt;
        effect[i].age += dt;
    }
}

/* Changes every field of `count` values of any component, as they are all made of floats. */
static inline void kernel_nudge(void *values, size_t size, int count)
{
    float *fields = (float *)values;
    for (size_t i = 0; i < (size_t)count * size / sizeof(float); i++)
        fields[i] += 1;
}

/* Stands in for drawing. Any other order gives another sum. */
typedef struct bench_canvas {
    uint64_t drawn, sum;
} bench_canvas;

static inline void kernel_draw(bench_canvas *canvas, const Sprite *sprites, int count)
{
    uint64_t drawn = canvas->drawn;
    uint64_t sum = canvas->sum;
    for (int i = 0; i < count; i++)
        sum += ++drawn * sprites[i].image;
    canvas->drawn = drawn;
    canvas->sum = sum;
}

static inline void kernel_drift(Transform *root)
{
    root->world_x += root->x;
    root->world_y += root->y;
}

static inline void kernel_inherit(Transform *t, const Transform *parent, int count)
{
    const float x = parent->world_x;
    const float y = parent->world_y;
    for (int i = 0; i < count; i++) {
        t[i].world_x = x + t[i].x;
        t[i].world_y = y + t[i].y;
    }
}

static inline uint64_t checksum_mix(uint64_t x)
{
    x = (x ^ x >> 31) * UINT64_C(0x9E3779B97F4A7C15);
    return x ^ x >> 29;
}

static inline uint32_t first_word(const void *value)
{
    uint32_t word;
    memcpy(&word, value, sizeof word);
    return word;
}

/* A sum of one hash for each value, so their order does not matter. */
static inline uint64_t checksum_values(const void *values, size_t size, size_t count)
{
    const char *next = (const char *)values;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = size;
        for (size_t done = 0; done < size; done += 4, next += 4)
            hash = checksum_mix(hash + first_word(next));
        sum += hash;
    }
    return sum;
}

/* Which pairs a subject has is checked by asking for one in this many. */
enum { PAIR_SAMPLE_STRIDE = 16 };

static inline uint64_t checksum_pair(bench_pair pair)
{
    return checksum_mix((uint64_t)pair.source << 32 | pair.target);
}

/* Handles differ between subjects, so a solution's entities are known by their positions. */
static inline uint64_t checksum_solution(const void *ship, const void *planet, const void *faction)
{
    return checksum_mix(checksum_mix(checksum_mix(first_word(ship)) + first_word(planet)) +
                        first_word(faction));
}

/* What every subject knows about time in `deadlines`. */
typedef struct bench_alarms {
    const int32_t *delays;
    int32_t now; /* in ticks, at the end of this step */
    uint64_t checksum;
} bench_alarms;

/* Records that a timer fired in this step, and returns its next delay. */
static inline int32_t alarm_fire(bench_alarms *alarms, Timer *timer)
{
    alarms->checksum += checksum_mix((uint64_t)alarms->now << 32 | timer->next_delay);
    return alarms->delays[timer->next_delay++ % DELAY_TABLE];
}

/* The usual way to wait in an ECS that has no deadlines. */
static inline void kernel_countdown(int32_t *left, Timer *timers, int count, bench_alarms *alarms)
{
    for (int i = 0; i < count; i++) {
        left[i] -= TICKS_PER_STEP;
        if (left[i] <= 0) left[i] += alarm_fire(alarms, &timers[i]);
    }
}

/* The fastest pass that does the same. It keeps absolute times, so it only reads, and it rules out
 * a block at a time with a loop that vectorises. */
static inline void kernel_scan(int32_t *due, Timer *timers, int count, bench_alarms *alarms)
{
    enum { BLOCK = 256 };
    const int32_t now = alarms->now;
    for (int start = 0; start < count; start += BLOCK) {
        const int end = count - start < BLOCK ? count : start + BLOCK;
        int32_t earliest = INT32_MAX;
        for (int i = start; i < end; i++)
            earliest = due[i] < earliest ? due[i] : earliest;
        if (earliest > now) continue;
        for (int i = start; i < end; i++)
            if (due[i] <= now) due[i] += alarm_fire(alarms, &timers[i]);
    }
}

#endif
