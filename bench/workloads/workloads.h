/* What each workload does, and the inputs that all subjects share. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include "workloads/components.h"

/* Unless it says otherwise, a workload starts with .entities entities that have .components, and
 * "a pass" is kernel_move over all of them. */
typedef enum bench_workload {
    /* Destroy the first .changes of the order. Each step is a pass. */
    WORK_ITERATE,
    /* Each entity has the tags in its mask. Each step is a pass that ignores them. */
    WORK_TAGS,
    /* The first .changes of the order have a tag. Each step is a pass over those. */
    WORK_TAGGED,
    /* A tenth of the entities have a tag. Each step moves .changes of those tags to other entities,
     * then makes a pass over the entities that lack it. */
    WORK_SKIP_TAG,
    /* Each step is a pass from outside any system, with a query that is made on the spot. */
    WORK_LOOP,
    /* Each entity is of the kind in its mask. Each step replaces, stuns and wakes .changes entities
     * each, then runs the systems of game.h. */
    WORK_GAME,
    /* Each entity has the parts in its mask, and nothing else. Each step is a pass over those with
     * MOVED_PART and MOVING_PART. */
    WORK_COMBINATIONS,
    /* Each step runs the seven kernels, each over all entities before the next, as systems. */
    WORK_SEVEN_SYSTEMS,
    /* Each step is DISPATCH_SYSTEMS passes, as systems. */
    WORK_DISPATCH,
    /* Each step is one system that runs kernel_orbit. */
    WORK_HEAVY,
    /* Each entity has the components in its mask. Each step replaces .changes entities one at a
     * time, then makes CHURN_PASSES passes. */
    WORK_CHURN,
    /* A tenth of the entities have Poison. Each step moves .changes of those to other entities,
     * then runs kernel_poison. */
    WORK_STATUS,
    /* A hundredth of the entities have each of EFFECT_TYPES effects. Each step moves .changes of
     * each type, oldest first, then runs kernel_effect for each type. */
    WORK_FLICKER,
    /* Each step is a pass. The first timed one begins by destroying .changes of the order. */
    WORK_MASS_CHANGE,
    /* The one step spawns the entities in a fresh world: one at a time, or from arrays. */
    WORK_SPAWN,
    WORK_SPAWN_BULK,
    /* The one step destroys the first .changes of the order. */
    WORK_DESTROY,
    /* Each step sets Poison on every entity in one order, then removes it in another. */
    WORK_ADD_REMOVE,
    /* In each step a system queues an add of Poison for every entity, and the queue is applied.
     * Removing it again is not timed. */
    WORK_DEFERRED,
    /* Each step reads every Position, through handles in shuffled order. */
    WORK_GET,
    /* Each entity waits out its first delay, and takes the next from a table each time it fires. */
    WORK_DEADLINES,
    /* Each entity has a Sprite, and nothing else. Each step gives .changes of them a new z, then
     * runs kernel_draw on all, by ascending z. */
    WORK_ORDERED,
    /* Each entity has a Transform, and nothing else, and all but the first have a tree_parent. Each
     * step runs kernel_drift on the root, then kernel_inherit on the rest, parents first. */
    WORK_HIERARCHY,
    /* Each step moves the sprites of sprites.h and draws them on the CPU. The rotated ones take the
     * nearest texel, or are smoothed. */
    WORK_SPRITES,
    WORK_SMOOTH_SPRITES,
    /* Each step moves the circles of circles.h, and gives each one's overlaps to kernel_contact:
     * from an array, or by an event for each. */
    WORK_CONTACTS,
    WORK_CONTACT_EVENTS,
    /* The circles are solid, and stand in that header's map. Each step gives each its heading, and
     * moves them. */
    WORK_CROWD,
    /* Each step takes a snapshot and restores it. Before each of those, kernel_nudge changes every
     * component of every entity, which is not timed. */
    WORK_SNAPSHOT,
    /* Each step hashes the world, after the same untimed change. */
    WORK_HASH,
    /* Each step saves the world to memory, or loads that. */
    WORK_SAVE,
    WORK_LOAD,
    /* Each step goes back REPLAYED_STEPS passes, and makes them again and one more, keeping a copy
     * after each. */
    WORK_REPLAY,
    /* A quiet world: the first .changes entities move, and the rest have a Position and wait as in
     * WORK_DEADLINES. Its set-up ends with one step, and it then keeps QUIET_HISTORY steps of
     * history. Each step is one of that world, or one and then a hash. Plain C's is one memcpy of
     * QUIET_BYTES for each entity. */
    WORK_QUIET_HISTORY,
    WORK_QUIET_HASH,
    /* Each step rewinds that world by REPLAYED_STEPS and replays them. A new step before it is not
     * timed. */
    WORK_QUIET_ROLLBACK,
    /* That world keeps all its steps. In plain C's place is the same world with no history. */
    WORK_QUIET_MEMORY,
    /* Each step is a guest's frame in a session on a quiet world, which rolls back REPLAYED_STEPS.
     * In plain C's place are as many steps as that runs, with no history, and one memcpy. */
    WORK_NET_FRAME,
    /* examples/mpi/epidemic.c on two ranks. In plain C's place is the same on one. */
    WORK_REGIONS,
    /* Each entity has an action list that waits for an hour or two. */
    WORK_ASLEEP,
    /* Each entity's Position.x follows its input_tween, with a quadratic ease out. With .changes,
     * another entity is spawned and destroyed before each step, so no address can be trusted. */
    WORK_TWEENS,
    /* Each entity is the source of an equal share of .changes pairs, whose targets are any of the
     * others. The one step adds the pairs, without values, in one order and removes them in
     * another. */
    WORK_PAIRS_CHANGE,
    /* The entities have those pairs, each with a Weight. Each step reads all, in shuffled order. */
    WORK_PAIRS_GET,
    /* Each step gives a new entity a pair to each of .entities new targets, then destroys the
     * targets in shuffled order. Spawning is not timed. */
    WORK_PAIRS_HUB,
    /* Each entity has PASS_PAIRS pairs, whose targets are among the first .changes entities. Each
     * step is a pass that ignores them. */
    WORK_PAIRS_PASS,
    /* The entities are FACTIONS factions, then .changes planets, then ships. A faction rules each
     * planet. Each ship is docked at a planet and allied with a faction. Each step lists the ship,
     * planet and faction wherever a ship's ally rules the planet at which it is docked. */
    WORK_SEARCH_JOIN,
    /* Make a world and count what it has allocated. */
    WORK_EMPTY_WORLD
} bench_workload;

enum {
    TAG_TYPES = 10,
    PART_TYPES = 16, /* components laid out like Position */
    MOVED_PART = 5,  /* takes its values from POSITION; every other part, from VELOCITY */
    MOVING_PART = 11,
    DISPATCH_SYSTEMS = 100,
    CHURN_KINDS = 6,
    CHURN_PASSES = 10,
    GAME_KINDS = 20,
    EFFECT_TYPES = 100,
    FAN_OUT = 4,
    PASS_PAIRS = 3,
    FACTIONS = 8,
    REPLAYED_STEPS = 8,
    QUIET_HISTORY = 30,
    QUIET_BYTES = 32,
    STEPS_PER_SECOND = 60,
    /* Delays are whole ticks, so that every subject fires in exactly the same step. */
    TICKS_PER_STEP = 100,
    TICKS_PER_SECOND = STEPS_PER_SECOND * TICKS_PER_STEP,
    LONGEST_DELAY = 600 * TICKS_PER_SECOND,
    DELAY_TABLE = 4096
};

#define STEP_SECONDS (1 / (float)STEPS_PER_SECOND)

/* Which of its calls Tickwork uses, where it has several. The others use their fastest anyway. */
typedef enum bench_calls { CALLS_PLAIN, CALLS_LOOKUP, CALLS_BULK } bench_calls;

/* A workload at one size. */
typedef struct bench_job {
    bench_workload workload;
    int entities;
    unsigned components;
    int changes;
    int warm_up, steps; /* untimed, then timed */
    int threads;        /* zero: one */
    int few;            /* METRIC_SCALING compares with this many entities, if it is not zero */
    bench_calls calls;
    bool untuned; /* no subject may shape its storage or its loop for this workload */
    bool floor; /* plain C does the least that Tickwork's interface promises, which bounds its time
                 */
    bool counts_allocations;
} bench_job;

/* Entities are numbered from zero in order of spawning. */
typedef struct bench_move {
    uint32_t from, to;
} bench_move;

typedef struct bench_replacement {
    uint32_t entity, kind;
} bench_replacement;

typedef struct bench_pair {
    uint32_t source, target;
} bench_pair;

/* The faction that rules a planet; or a ship's ally, and the planet at which it is docked. */
typedef struct bench_allegiance {
    uint32_t faction, planet;
} bench_allegiance;

/* Drawn once for a job, before any subject runs. What the workload does not use is NULL. */
typedef struct bench_inputs {
    const void *values[COMPONENT_COUNT]; /* one for each entity */
    const uint32_t *order, *other_order; /* the entities' numbers, shuffled */
    const uint16_t *masks;
    const bench_replacement *replacements; /* .changes a step; the i-th of a step takes values i */
    const uint32_t *holders;               /* for each type of effect, who has it at the start */
    int holder_count;                      /* of one type */
    const bench_move *moves;               /* by step, then type, .changes of each */
    const int32_t *first_delays, *delays;  /* one for each entity; DELAY_TABLE */
    const Sprite *sprites, *redraws;       /* one for each entity; .changes a step, all distinct */
    const bench_pair *pairs;               /* all distinct; by source, then by target */
    const bench_pair *shuffled_pairs, *reshuffled_pairs; /* the same, in two random orders */
    int pair_count;
    const bench_allegiance *allegiances; /* one for each entity */
} bench_inputs;

bench_inputs inputs_draw(const bench_job *job);

/* The components of one of churn's kinds. */
static inline unsigned churn_kind(uint32_t kind)
{
    static const unsigned kinds[CHURN_KINDS] = {
        SET_MOVING,
        SET_MOVING | 1 << ACCELERATION,
        SET_LIVING,
        SET_LIVING | 1 << COLOUR,
        SET_MOVING | 1 << ACCELERATION | 1 << BOUNDS,
        SET_OF_SIX,
    };
    return kinds[kind];
}

static inline const void *input_value(const bench_inputs *in, int component, size_t entity)
{
    return (const char *)in->values[component] + entity * component_size(component);
}

static inline const void *input_part(const bench_inputs *in, int part, size_t entity)
{
    return input_value(in, part == MOVED_PART ? POSITION : VELOCITY, entity);
}

static inline int tree_parent(int entity)
{
    return (entity - 1) / FAN_OUT;
}

static inline Transform input_transform(const bench_inputs *in, int entity)
{
    const Position offset = ((const Position *)in->values[POSITION])[entity];
    const Transform transform = {offset.x, offset.y, 0, 0};
    return transform;
}

/* Times are in seconds. None ends within a run. */
typedef struct bench_tween {
    float change, elapsed, span;
} bench_tween;

static inline bench_tween input_tween(const bench_inputs *in, int entity)
{
    const Velocity drawn = ((const Velocity *)in->values[VELOCITY])[entity];
    const bench_tween tween = {drawn.x, 4 * (drawn.x - 1), 16 * drawn.y};
    return tween;
}

/* Subjects reckon in floats or in doubles, so the checksum counts the values that are near enough.
 */
static inline bool tween_is_right(const bench_job *job, const bench_inputs *in, int entity, float x)
{
    const bench_tween tween = input_tween(in, entity);
    const float now = (float)(job->warm_up + job->steps) * STEP_SECONDS;
    const float rest = 1 - (now + tween.elapsed) / tween.span;
    const float from = ((const Position *)in->values[POSITION])[entity].x;
    const float miss = x - (from + tween.change * (1 - rest * rest));
    return miss < 1e-5F && miss > -1e-5F;
}

/* The values that an entity gets when it gains Poison or an effect. They are computed, because
 * looking them up would add a cache miss to every subject's time. */
static inline Poison poison_for(uint32_t entity)
{
    const Poison poison = {(float)(entity % 1024 + 1) / 1024};
    return poison;
}

static inline Effect effect_for(uint32_t entity)
{
    const Effect effect = {poison_for(entity).rate, 0, {0}};
    return effect;
}

static inline Weight weight_for(bench_pair pair)
{
    const Weight weight = {(float)((pair.source + 3 * pair.target) % 4096)};
    return weight;
}

static inline int first_ship(const bench_job *job)
{
    return FACTIONS + job->changes;
}

#endif
