/* Draws a job's random inputs. The seed is fixed, so every run of a row sees the same ones. */
#include "harness/host.h"
#include "workloads/kernels.h"

typedef struct bench_dice {
    uint64_t rolls;
} bench_dice;

static uint32_t roll(bench_dice *dice, uint32_t sides)
{
    const uint64_t bits = checksum_mix(checksum_mix(checksum_mix(++dice->rolls))) >> 32;
    return (uint32_t)(bits * sides >> 32);
}

/* Floats from 1 to 2, which no kernel drives to a denormal or an infinity. */
static const void *draw_values(bench_dice *dice, size_t bytes)
{
    float *values = host_reserve(bytes, 1);
    for (size_t i = 0; i < bytes / sizeof(float); i++)
        values[i] = 1 + (float)roll(dice, 1U << 23) / (float)(1U << 23);
    return values;
}

static const uint32_t *draw_order(bench_dice *dice, uint32_t count)
{
    uint32_t *order = host_reserve(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = roll(dice, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

static const uint16_t *draw_masks(bench_dice *dice, const bench_job *job, const uint32_t *order)
{
    uint16_t *masks = host_reserve((size_t)job->entities, sizeof *masks);
    for (int i = 0; i < job->entities; i++) {
        unsigned mask;
        switch (job->workload) {
        case WORK_TAGS: mask = (unsigned)i % (1U << TAG_TYPES); break;
        case WORK_TAGGED: mask = i < job->changes; break;
        case WORK_CHURN: mask = churn_kind(roll(dice, CHURN_KINDS)); break;
        case WORK_GAME: mask = roll(dice, GAME_KINDS); break;
        default: mask = roll(dice, 1U << PART_TYPES); break;
        }
        masks[order[i]] = (uint16_t)mask;
    }
    return masks;
}

static size_t changes_in_all_steps(const bench_job *job)
{
    return (size_t)(job->warm_up + job->steps) * (size_t)job->changes;
}

static const bench_replacement *draw_replacements(bench_dice *dice, const bench_job *job)
{
    const size_t count = changes_in_all_steps(job);
    bench_replacement *replacements = host_reserve(count, sizeof *replacements);
    const bool game = job->workload == WORK_GAME;
    const uint32_t lasting = game ? (uint32_t)job->entities / 2 : 0;
    for (size_t i = 0; i < count; i++) {
        replacements[i].entity = lasting + roll(dice, (uint32_t)job->entities - lasting);
        replacements[i].kind = roll(dice, game ? GAME_KINDS : CHURN_KINDS);
    }
    return replacements;
}

static uint32_t draw_new_holder(bench_dice *dice, bool *holds, size_t entities)
{
    uint32_t entity = roll(dice, (uint32_t)entities);
    while (holds[entity])
        entity = roll(dice, (uint32_t)entities);
    holds[entity] = true;
    return entity;
}

/* Plays the moves out, so that each takes an effect from an entity that has it to one that does
 * not. `status` moves any effect; `flicker` moves the oldest, so that none stays for long. */
static void draw_moves(bench_dice *dice, const bench_job *job, bench_inputs *in)
{
    const bool flicker = job->workload == WORK_FLICKER;
    const size_t types = flicker ? EFFECT_TYPES : 1;
    const size_t entities = (size_t)job->entities;
    const size_t held = entities / (flicker ? 100 : 10);
    const size_t changes = (size_t)job->changes;
    if (held == 0) host_fail("too few entities for any to hold an effect");
    uint32_t *first = host_reserve(types * held, sizeof *first);
    uint32_t *current = host_reserve(held, sizeof *current);
    bool *holds = host_reserve(entities, sizeof *holds);
    bench_move *moves = host_reserve(types * changes_in_all_steps(job), sizeof *moves);

    for (size_t type = 0; type < types; type++) {
        memset(holds, 0, entities * sizeof *holds);
        for (size_t i = 0; i < held; i++)
            first[type * held + i] = current[i] = draw_new_holder(dice, holds, entities);
        for (size_t i = 0; i < changes_in_all_steps(job); i++) {
            uint32_t *holder = &current[flicker ? i % held : roll(dice, (uint32_t)held)];
            const bench_move move = {*holder, draw_new_holder(dice, holds, entities)};
            moves[(i / changes * types + type) * changes + i % changes] = move;
            holds[move.from] = false;
            *holder = move.to;
        }
    }
    in->holders = first;
    in->holder_count = (int)held;
    in->moves = moves;
}

static uint32_t draw_delay(bench_dice *dice)
{
    return TICKS_PER_SECOND + roll(dice, LONGEST_DELAY - TICKS_PER_SECOND + 1);
}

/* What is left of a delay at a random moment of a long run: long delays are caught more often.
 * Starting from these, deadlines fall due at their steady rate from the first step. */
static uint32_t draw_remainder(bench_dice *dice)
{
    for (;;) {
        const uint32_t left = 1 + roll(dice, LONGEST_DELAY);
        if (left <= draw_delay(dice)) return left;
    }
}

static const int32_t *draw_ticks(bench_dice *dice, size_t count, uint32_t (*draw)(bench_dice *))
{
    int32_t *ticks = host_reserve(count, sizeof *ticks);
    for (size_t i = 0; i < count; i++)
        ticks[i] = (int32_t)draw(dice);
    return ticks;
}

/* No two keys are ever equal, so a sort that is not stable gives the same order as one that is. */
static void draw_sprites(bench_dice *dice, const bench_job *job, bench_inputs *in)
{
    const uint32_t entities = (uint32_t)job->entities;
    const uint32_t changes = (uint32_t)job->changes;
    const uint32_t count = entities + (uint32_t)changes_in_all_steps(job);
    const uint32_t *ranks = draw_order(dice, count);
    Sprite *sprites = host_reserve(count, sizeof *sprites);
    bool *redrawn = host_reserve(entities, sizeof *redrawn);
    for (uint32_t i = 0; i < count; i++) {
        if (i >= entities && (i - entities) % changes == 0)
            memset(redrawn, 0, entities * sizeof *redrawn);
        sprites[i].z = (float)ranks[i] / (float)count;
        sprites[i].image = i < entities ? i : draw_new_holder(dice, redrawn, entities);
    }
    in->sprites = sprites;
    in->redraws = sprites + entities;
}

/* Adds a pair to the `count` that a source has, in order of target. False if it is there already.
 */
static bool insert_pair(bench_pair *pairs, size_t count, bench_pair pair)
{
    size_t place = 0;
    while (place < count && pairs[place].target < pair.target)
        place++;
    if (place < count && pairs[place].target == pair.target) return false;
    memmove(&pairs[place + 1], &pairs[place], (count - place) * sizeof *pairs);
    pairs[place] = pair;
    return true;
}

static const bench_pair *shuffle_pairs(bench_dice *dice, const bench_inputs *in)
{
    bench_pair *shuffled = host_reserve((size_t)in->pair_count, sizeof *shuffled);
    for (uint32_t i = 0; i < (uint32_t)in->pair_count; i++) {
        const uint32_t other = roll(dice, i + 1);
        shuffled[i] = shuffled[other];
        shuffled[other] = in->pairs[i];
    }
    return shuffled;
}

/* Gives every entity `each` pairs to others among the first `targets` entities. */
static void draw_pairs(bench_dice *dice, const bench_job *job, int each, int targets,
                       bench_inputs *in)
{
    if (targets <= each) host_fail("too few targets for an entity's pairs");
    in->pair_count = job->entities * each;
    bench_pair *pairs = host_reserve((size_t)in->pair_count, sizeof *pairs);
    for (uint32_t source = 0; source < (uint32_t)job->entities; source++) {
        bench_pair *own = pairs + (size_t)source * (size_t)each;
        for (size_t count = 0; count < (size_t)each;) {
            const bench_pair pair = {source, roll(dice, (uint32_t)targets)};
            if (pair.target != source && insert_pair(own, count, pair)) count++;
        }
    }
    in->pairs = pairs;
    in->shuffled_pairs = shuffle_pairs(dice, in);
    in->reshuffled_pairs = shuffle_pairs(dice, in);
}

static const bench_allegiance *draw_allegiances(bench_dice *dice, const bench_job *job)
{
    bench_allegiance *allegiances = host_reserve((size_t)job->entities, sizeof *allegiances);
    for (int i = FACTIONS; i < job->entities; i++) {
        allegiances[i].faction = roll(dice, FACTIONS);
        allegiances[i].planet = FACTIONS + roll(dice, (uint32_t)job->changes);
    }
    return allegiances;
}

bench_inputs inputs_draw(const bench_job *job)
{
    bench_dice dice = {0};
    const size_t entities = (size_t)job->entities;
    bench_inputs in = {.order = draw_order(&dice, (uint32_t)entities)};
    for (int c = 0; c < COMPONENT_COUNT; c++)
        if (set_has(job->components, c))
            in.values[c] = draw_values(&dice, entities * component_size(c));

    switch (job->workload) {
    case WORK_TAGS:
    case WORK_TAGGED:
    case WORK_COMBINATIONS: in.masks = draw_masks(&dice, job, in.order); break;
    case WORK_GAME:
    case WORK_CHURN:
        in.masks = draw_masks(&dice, job, in.order);
        in.replacements = draw_replacements(&dice, job);
        break;
    case WORK_SKIP_TAG:
    case WORK_STATUS:
    case WORK_FLICKER: draw_moves(&dice, job, &in); break;
    case WORK_ADD_REMOVE: in.other_order = draw_order(&dice, (uint32_t)entities); break;
    case WORK_QUIET_HISTORY:
    case WORK_QUIET_HASH:
    case WORK_QUIET_ROLLBACK:
    case WORK_QUIET_MEMORY:
    case WORK_NET_FRAME:
    case WORK_DEADLINES:
        in.first_delays = draw_ticks(&dice, entities, draw_remainder);
        in.delays = draw_ticks(&dice, DELAY_TABLE, draw_delay);
        break;
    case WORK_ORDERED: draw_sprites(&dice, job, &in); break;
    case WORK_PAIRS_CHANGE:
    case WORK_PAIRS_GET:
        draw_pairs(&dice, job, job->changes / job->entities, job->entities, &in);
        break;
    case WORK_PAIRS_PASS: draw_pairs(&dice, job, PASS_PAIRS, job->changes, &in); break;
    case WORK_SEARCH_JOIN: in.allegiances = draw_allegiances(&dice, job); break;
    default: break;
    }
    return in;
}
