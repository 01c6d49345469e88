/* The small game of WORK_GAME: its kinds of entity, its systems and its changes. */
#ifndef BENCH_GAME_H
#define BENCH_GAME_H

#include "harness/run.h"
#include "workloads/kernels.h"

typedef enum game_tag {
    NO_TAG = -1,
    ENEMY,
    ALLY,
    SHOT,
    FLYING,
    ARMOURED,
    STUNNED, /* no kind begins with it */
    GAME_TAGS
} game_tag;

/* What a system writes, and what it reads. */
typedef enum game_kernel {
    GAME_ACCELERATE, /* Velocity; Acceleration */
    GAME_DRAG,       /* Velocity */
    GAME_CHASE, /* Velocity; Position, a target's handle, and that one's Position if it lives */
    GAME_MOVE,  /* Position; Velocity */
    GAME_BOUND, /* Bounds; Position */
    GAME_HEAL,  /* Health */
    GAME_TINT,  /* Colour; Health */
    GAME_FADE   /* Colour */
} game_kernel;

/* In order of running: X(kernel, a tag that an entity needs, one that it must lack). */
#define GAME_SYSTEMS(X)                 \
    X(GAME_CHASE, ENEMY, STUNNED)       \
    X(GAME_CHASE, ALLY, STUNNED)        \
    X(GAME_ACCELERATE, NO_TAG, FLYING)  \
    X(GAME_ACCELERATE, FLYING, STUNNED) \
    X(GAME_DRAG, NO_TAG, SHOT)          \
    X(GAME_DRAG, STUNNED, NO_TAG)       \
    X(GAME_DRAG, ARMOURED, NO_TAG)      \
    X(GAME_MOVE, NO_TAG, STUNNED)       \
    X(GAME_MOVE, SHOT, NO_TAG)          \
    X(GAME_MOVE, FLYING, NO_TAG)        \
    X(GAME_BOUND, NO_TAG, NO_TAG)       \
    X(GAME_BOUND, ENEMY, FLYING)        \
    X(GAME_HEAL, NO_TAG, NO_TAG)        \
    X(GAME_HEAL, ALLY, NO_TAG)          \
    X(GAME_HEAL, ARMOURED, STUNNED)     \
    X(GAME_TINT, NO_TAG, NO_TAG)        \
    X(GAME_TINT, ENEMY, NO_TAG)         \
    X(GAME_TINT, STUNNED, NO_TAG)       \
    X(GAME_FADE, NO_TAG, NO_TAG)        \
    X(GAME_FADE, SHOT, NO_TAG)

enum { GAME_SYSTEM_COUNT = 20, STUNNED_STEPS = 32 };

static inline unsigned game_components(uint32_t kind)
{
    return churn_kind(kind % CHURN_KINDS);
}

static inline unsigned game_tags(uint32_t kind)
{
    static const unsigned tags[] = {1 << ENEMY, 1 << ALLY, 1 << SHOT | 1 << FLYING,
                                    1 << ENEMY | 1 << FLYING};
    return tags[kind / CHURN_KINDS] | (kind % 4 == 1 ? 1U << ARMOURED : 0);
}

static inline bool game_chases(uint32_t kind)
{
    return kind % 5 == 0;
}

/* Whom the entity that is made from an input chases. Only the upper half of the entities are ever
 * replaced, so about a ninth of the targets can die. The first chasers get theirs once all exist.
 */
static inline size_t game_target(const bench_run *run, size_t input)
{
    return (size_t)run->in.order[input] * 9 / 16;
}

/* The input that this step's i-th replacement takes its values from. */
static inline size_t game_input(const bench_run *run, int i)
{
    return (size_t)(run->step * run->job.changes + i) % (size_t)run->job.entities;
}

/* A step stuns .changes entities, and wakes those that it stunned STUNNED_STEPS before. */
static inline size_t game_stunned(const bench_run *run, int i)
{
    return run->in.order[game_input(run, i)];
}

static inline size_t game_woken(const bench_run *run, int i)
{
    const size_t entities = (size_t)run->job.entities;
    const size_t back = (size_t)(STUNNED_STEPS * run->job.changes) % entities;
    return run->in.order[(game_input(run, i) + entities - back) % entities];
}

static inline void kernel_chase(Velocity *v, const Position *p, const Position *goal)
{
    v->x += (goal->x - p->x - v->x) * STEP_SECONDS;
    v->y += (goal->y - p->y - v->y) * STEP_SECONDS;
}

/* The component that a kernel writes, and the one that it reads beside it, or -1. */
static inline int game_writes(game_kernel kernel)
{
    static const int written[] = {VELOCITY, VELOCITY, VELOCITY, POSITION,
                                  BOUNDS,   HEALTH,   COLOUR,   COLOUR};
    return written[kernel];
}

static inline int game_reads(game_kernel kernel)
{
    static const int read[] = {ACCELERATION, -1, POSITION, VELOCITY, POSITION, -1, HEALTH, -1};
    return read[kernel];
}

/* Any kernel but GAME_CHASE, which each subject does with its own handles. */
static inline void game_run(game_kernel kernel, void *written, const void *read, int count)
{
    const float dt = STEP_SECONDS;
    if (!read) read = written; /* it is not used */
    switch (kernel) {
    case GAME_ACCELERATE:
        kernel_accelerate((Velocity *)written, (const Acceleration *)read, count, dt);
        break;
    case GAME_DRAG: kernel_drag((Velocity *)written, count, dt); break;
    case GAME_MOVE: kernel_move((Position *)written, (const Velocity *)read, count, dt); break;
    case GAME_BOUND: kernel_bound((Bounds *)written, (const Position *)read, count); break;
    case GAME_HEAL: kernel_heal((Health *)written, count, dt); break;
    case GAME_TINT: kernel_tint((Colour *)written, (const Health *)read, count, dt); break;
    case GAME_FADE: kernel_fade((Colour *)written, count, dt); break;
    case GAME_CHASE: break;
    }
}

#endif
