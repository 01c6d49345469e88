#include "2d/space/blend.h"

#include <math.h>

#include "2d/common/resource.h"
#include "2d/space/particles.h"
#include "2d/space/place.h"
#include "2d/space/systems.h"

typedef struct pose {
    uint32_t generation;
    tkw_transform2d transform;
    uint64_t transform_round, emitter_round; /* in which each was remembered */
    tkw_time emitter_age;
} pose;

typedef struct past {
    TW2_TABLE(pose) poses;
    uint64_t round, epoch;
    float lag; /* in the picture that is being drawn */
} past;

/* A loop with fixed steps may have a fixed phase too. The two lags then add up. */
enum { BEFORE_STEP, BEFORE_RUN, PASTS };

struct tw2_poses {
    tw2_resource resource;
    past pasts[PASTS];
    const char *phase; /* the fixed one, or NULL */
};

static void release_poses(void *resource)
{
    tw2_poses *poses = resource;
    for (int i = 0; i < PASTS; i++)
        TW2_RELEASE_TABLE(poses->resource.allocator, poses->pasts[i].poses);
}

static const tw2_resource_kind poses_kind = {
    {.name = "tkw.Poses"}, sizeof(tw2_poses), release_poses};

/* With no memory for it, the entity is only drawn as it is. */
static pose *make_pose(const tw2_poses *poses, past *then, tkw_entity entity)
{
    pose *kept = TW2_NEED(poses->resource.allocator, then->poses, entity);
    if (kept) kept->generation = entity.generation;
    return kept;
}

static void remember_transforms(const tw2_poses *poses, past *then, bool local)
{
    const tkw_query placed = {.all = TKW_TYPES(tkw_transform2d), .local_only = local};
    for (tkw_batch_iter it = tkw_batches(poses->resource.world, &placed); tkw_next_batch(&it);) {
        const tkw_transform2d *transforms = tkw_read(&it.batch, tkw_transform2d);
        for (int i = 0; i < it.batch.count; i++) {
            pose *kept = make_pose(poses, then, tkw_batch_entity(&it.batch, i));
            if (!kept) return;
            kept->transform = transforms[i];
            kept->transform_round = then->round;
        }
    }
}

static void remember_emitters(const tw2_poses *poses, past *then, bool local_only)
{
    tkw_world *world = poses->resource.world;
    const tkw_query emitters = {.all = TKW_TYPES(tkw_emitter2d), .local_only = local_only};
    for (tkw_iter it = tkw_iterate(world, &emitters); tkw_next(&it);) {
        pose *kept = make_pose(poses, then, it.entity);
        if (!kept) return;
        kept->emitter_age = tkw_peek(world, it.entity, tkw_emitter2d)->age;
        kept->emitter_round = then->round;
    }
}

/* It begins a round. */
static void remember_shared(const tw2_poses *poses, past *then)
{
    tkw_world *world = poses->resource.world;
    then->round++;
    then->epoch = tkw_epoch(world);
    remember_transforms(poses, then, false);
    if (!tw2_has_local_emitters(world)) remember_emitters(poses, then, false);
}

static void remember_local(const tw2_poses *poses, past *then)
{
    remember_transforms(poses, then, true);
    remember_emitters(poses, then, !tw2_has_local_emitters(poses->resource.world));
}

void tkw_remember_poses(tkw_world *world)
{
    if (tkw_refuse_in_batch(world, "tkw_remember_poses")) return;
    tw2_poses *poses = tw2_resource_need(world, &poses_kind, NULL);
    if (!poses) return;
    remember_shared(poses, &poses->pasts[BEFORE_STEP]);
    if (tkw_may_read_local(world)) remember_local(poses, &poses->pasts[BEFORE_STEP]);
}

static void remember_run(tkw_ctx *ctx)
{
    tw2_poses *poses = ctx->user;
    remember_shared(poses, &poses->pasts[BEFORE_RUN]);
}

/* It runs after the phase's shared systems, but before those that move what is local. */
static void remember_local_run(tkw_ctx *ctx)
{
    tw2_poses *poses = ctx->user;
    remember_local(poses, &poses->pasts[BEFORE_RUN]);
}

bool tw2_add_blending(tw2_setup *setup)
{
    if (!setup->phase.fixed) return true;
    tw2_poses *poses = tw2_resource_need(setup->world, &poses_kind, NULL);
    const tkw_system_desc shared = {
        .name = "tkw.Blending2D", .user = poses, .update = remember_run};
    const tkw_system_desc local = {
        .name = "tkw.LocalBlending2D", .user = poses, .update = remember_local_run, .local = true};
    if (!poses || !tw2_add_system(setup, shared) || !tw2_add_system(setup, local)) return false;
    poses->phase = setup->phase.name;
    return true;
}

tw2_poses *tw2_blend_begin(tkw_world *world, float lag)
{
    tw2_poses *poses = tw2_resource_find(world, &poses_kind);
    if (!poses) return NULL;
    const bool fixed = poses->phase && tkw_system_find(world, "tkw.Blending2D").id;
    poses->pasts[BEFORE_STEP].lag = lag > 0 ? TW_MIN(lag, 1) : 0;
    poses->pasts[BEFORE_RUN].lag = fixed ? 1 - tkw_phase_progress(world, poses->phase).fraction : 0;
    bool blends = false;
    for (past *then = poses->pasts; then < poses->pasts + PASTS; then++) {
        if (!then->round || then->epoch != tkw_epoch(world)) then->lag = 0;
        blends |= then->lag > 0;
    }
    return blends ? poses : NULL;
}

static pose *pose_of(const past *then, tkw_entity entity)
{
    pose *kept = TW2_FIND(then->poses, entity);
    return kept && kept->generation == entity.generation ? kept : NULL;
}

/* A change that is not finite is a jump. */
static void take_back(float *value, float change, float lag)
{
    if (tw2_is_finite(change)) *value -= change * lag;
}

/* A turn goes the shorter way, and a mirroring is a jump. */
void tw2_blend_pose(tkw_entity entity, tkw_transform2d *transform, void *poses)
{
    const tkw_transform2d now = *transform;
    const past *pasts = ((const tw2_poses *)poses)->pasts;
    for (const past *then = pasts; then < pasts + PASTS; then++) {
        const pose *kept = then->lag > 0 ? pose_of(then, entity) : NULL;
        if (!kept || kept->transform_round != then->round) continue;
        const tkw_transform2d was = kept->transform;
        take_back(&transform->x, now.x - was.x, then->lag);
        take_back(&transform->y, now.y - was.y, then->lag);
        if (now.rotation != was.rotation)
            take_back(&transform->rotation,
                      remainderf(now.rotation - was.rotation, (float)(2 * TKW_PI)), then->lag);
        if (now.scale_x * was.scale_x > 0)
            take_back(&transform->scale_x, now.scale_x - was.scale_x, then->lag);
        if (now.scale_y * was.scale_y > 0)
            take_back(&transform->scale_y, now.scale_y - was.scale_y, then->lag);
    }
}

float tw2_blend_emitter(const tw2_poses *poses, tkw_entity entity, const tkw_emitter2d *emitter)
{
    double seconds = 0;
    for (int i = 0; poses && i < PASTS; i++) {
        const past *then = &poses->pasts[i];
        const pose *kept = pose_of(then, entity);
        if (kept && kept->emitter_round == then->round && emitter->age > kept->emitter_age)
            seconds +=
                then->lag * (tkw_to_seconds(emitter->age) - tkw_to_seconds(kept->emitter_age));
    }
    return (float)seconds;
}

/* Neither a stream of particles nor a solid passes through what lies between. */
static void note_jump(tkw_world *world, tkw_entity entity)
{
    tw2_break_stream(world, entity);
    if (!tkw_has(world, entity, tkw_solid_body2d)) return;
    tkw_solid_body2d *solid = tkw_get(world, entity, tkw_solid_body2d);
    const tkw_matrix place = tkw_world_matrix(world, entity);
    solid->last = (tkw_point){place.x, place.y};
    solid->last_of = entity;
    solid->on_ground = false;
    solid->ground = (tkw_entity){0, 0};
}

tkw_status tkw_teleport(tkw_world *world, tkw_entity entity, float x, float y)
{
    if (tkw_refuse_in_batch(world, "tkw_teleport")) return TKW_ERROR_BUSY;
    if (!tkw_is_local(entity) && tkw_refuse_if_local(world, "tkw_teleport"))
        return TKW_ERROR_ACCESS;
    if (tkw_is_local(entity) && tw2_refuse_if_shared(world, "tkw_teleport", NULL))
        return TKW_ERROR_ACCESS;
    tkw_transform2d *transform = tkw_get(world, entity, tkw_transform2d);
    if (!transform)
        return tw2_fail(world, NULL, TKW_ERROR_MISSING,
                        "tkw_teleport: entity %uv%u has no Transform2D; add one first",
                        (unsigned)entity.index, (unsigned)entity.generation);
    transform->x = x;
    transform->y = y;
    note_jump(world, entity);
    for (tkw_iter it = tkw_descendants(world, entity); tkw_next(&it);)
        note_jump(world, it.entity);
    const tw2_poses *poses = tw2_resource_find(world, &poses_kind);
    for (int i = 0; poses && i < PASTS; i++) {
        pose *kept = pose_of(&poses->pasts[i], entity);
        if (kept) kept->transform_round = 0;
    }
    return tkw_touch(world, entity, tkw_transform2d);
}
