/* The small game with no ECS: a slot for each entity, and a test of its bits in every loop. */
#include "workloads/game.h"

#include "subjects/plain/arrays.h"

enum { CHASES = 1 << COMPONENT_COUNT, FIRST_TAG = COMPONENT_COUNT + 1 };

typedef struct slot {
    uint32_t generation, target, target_generation;
} slot;

typedef struct game_world {
    arrays values;
    unsigned *bits;
    slot *slots;
} game_world;

static unsigned tag_bit(game_tag tag)
{
    return tag == NO_TAG ? 0 : 1U << (FIRST_TAG + tag);
}

static inline void run_system(const game_world *game, game_kernel kernel, game_tag needed,
                              game_tag lacked)
{
    const int written = game_writes(kernel), read = game_reads(kernel);
    const unsigned wanted = 1U << written | (read < 0 ? 0 : 1U << read) | tag_bit(needed) |
                            (kernel == GAME_CHASE ? CHASES : 0);
    const arrays *a = &game->values;
    for (size_t i = 0; i < (size_t)a->count; i++) {
        if ((game->bits[i] & (wanted | tag_bit(lacked))) != wanted) continue;
        const slot *own = &game->slots[i];
        if (kernel != GAME_CHASE)
            game_run(kernel, arrays_at(a, written, i), read < 0 ? NULL : arrays_at(a, read, i), 1);
        else if (game->slots[own->target].generation == own->target_generation)
            kernel_chase(arrays_at(a, VELOCITY, i), arrays_at(a, POSITION, i),
                         arrays_at(a, POSITION, own->target));
    }
}

static void spawn(game_world *game, const bench_run *run, size_t at, uint32_t kind, size_t input)
{
    arrays_put(&game->values, at, game_components(kind), run, input);
    game->bits[at] =
        game_components(kind) | (game_chases(kind) ? CHASES : 0) | game_tags(kind) << FIRST_TAG;
    game->slots[at].target = (uint32_t)game_target(run, input);
    game->slots[at].target_generation = game->slots[game->slots[at].target].generation;
}

static void play(bench_run *run)
{
    const size_t count = (size_t)run->job.entities;
    game_world game = {arrays_of_all(run, SET_OF_SIX), plain_alloc(count, sizeof(unsigned)),
                       plain_alloc(count, sizeof(slot))};
    for (size_t i = 0; i < count; i++)
        spawn(&game, run, i, run->in.masks[i], i);
    while (run_step(run)) {
        for (int i = 0; i < run->job.changes; i++) {
            const bench_replacement next = run_replacements(run)[i];
            game.slots[next.entity].generation++;
            spawn(&game, run, next.entity, next.kind, game_input(run, i));
            game.bits[game_stunned(run, i)] |= tag_bit(STUNNED);
            game.bits[game_woken(run, i)] &= ~tag_bit(STUNNED);
        }
#define RUN(kernel, needed, lacked) run_system(&game, kernel, needed, lacked);
        GAME_SYSTEMS(RUN)
    }
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < COMPONENT_COUNT; c++)
            if (set_has(game.bits[i], c))
                run->checksum +=
                    checksum_values(arrays_at(&game.values, c, i), component_size(c), 1);
    arrays_free(&game.values);
    free(game.bits);
    free(game.slots);
}

const bench_way plain_game_ways[] = {
    {WORK_GAME, "a test of each slot's bits", play, 0, 0},
    {0},
};
