#include "schedule/random.h"

#include "base/hash.h"
#include "schedule/batch.h"
#include "world/report.h"

bool tw_random_create(tkw_world *world)
{
    static const tkw_part_desc desc = {.name = "tkw.random", .size = sizeof(tw_random)};
    tw_part *part = tw_part_create(world, &desc, NULL, NULL);
    if (!part) return false;
    part->lasting = true;
    world->schedule->random = part->state;
    return !tkw_seed(world, 0);
}

tkw_status tkw_seed(tkw_world *world, uint64_t seed)
{
    tkw_status status = tkw_refuse_in_batch(world, "tkw_seed");
    if (!status) status = tkw_refuse_if_local(world, "tkw_seed");
    if (status) return status;
    world->schedule->random->seed = seed;
    world->schedule->random->stream.state = tw_hash_word(0, seed);
    world->schedule->local_stream.state = tw_hash_word(1, seed);
    return TKW_OK;
}

tkw_rng *tkw_world_rng(tkw_world *world)
{
    static _Thread_local tkw_rng throwaway;
    const tw_queue *queue = world->guards & TW_IN_STAGE ? tw_current_queue(world) : NULL;
    if (!(world->guards & TW_IN_STAGE) || (queue && queue->serial))
        return tw_on_local_side(world) ? &world->schedule->local_stream
                                       : &world->schedule->random->stream;
    tw_fail_step(world, TKW_ERROR_ACCESS,
                 "tkw_world_rng in a batch; use tkw_batch_rng, or set .serial");
    throwaway.state = 0;
    return &throwaway;
}

/* The system's own time tells apart the runs of a fixed phase within one step. */
tkw_rng tkw_batch_rng(tkw_batch *batch, int index)
{
    const tw_random *random = batch->private_.world->schedule->random;
    const tkw_entity entity = tkw_batch_entity(batch, index);
    uint64_t key = tw_hash_word(random->seed, random->steps);
    if (!batch->private_.in_loop) {
        const tw_system *system = ((const tw_batch *)batch)->system;
        key = tw_hash_word(tw_hash_word(key, system->parts[TW_TIMING_PART]->name_hash),
                           (uint64_t)system->ctx.now);
    }
    return (tkw_rng){tw_hash_word(key, (uint64_t)entity.generation << 32 | entity.index)};
}

/* SplitMix64. */
uint64_t tkw_random(tkw_rng *rng)
{
    uint64_t mixed = rng->state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31);
}

/* The few draws that would favour some results are made again. */
uint32_t tkw_random_below(tkw_rng *rng, uint32_t limit)
{
    for (;;) {
        const uint64_t scaled = (tkw_random(rng) >> 32) * limit;
        if ((uint32_t)scaled >= limit || (uint32_t)scaled >= (0 - limit) % limit)
            return (uint32_t)(scaled >> 32);
    }
}

float tkw_random_float(tkw_rng *rng)
{
    return (float)(tkw_random(rng) >> 40) / (float)(1 << 24);
}
