/* Particles' births and deaths. draw_particles.c works out the rest. */
#include "2d/space/particles.h"

#include "2d/common/resource.h"
#include "2d/space/place.h"
#include "2d/space/systems.h"
#include "base/hash.h"

enum { DEFAULT_LIMIT = 10000, HIGHEST_LIMIT = 1000000 };

TKW_DESCRIBE(tkw_particle, .name = "tkw.Particle",
             TKW_FIELDS(tkw_particle, x, y, TKW_ANGLE(rotation), vx, vy, TKW_ANGLE(spin), age,
                        life));

TKW_COMPONENT(tkw_emitter2d, .name = "tkw.Emitter2D",
              TKW_FIELDS(tkw_emitter2d, rate, burst, limit, destroys, TKW_TIME(life),
                         TKW_TIME(life_max), speed, speed_max, TKW_ANGLE(direction),
                         TKW_ANGLE(spread), radius, TKW_ANGLE(spin), gravity_x, gravity_y, drag,
                         size, size_end, TKW_STRUCT(colour, tkw_colour),
                         TKW_STRUCT(colour_end, tkw_colour), aligned, seed, owed, TKW_TIME(age),
                         streaming, TKW_STRUCT(from, tkw_point),
                         TKW_GROWABLE_STRUCT(particles, tkw_particle)),
              TKW_DEFAULTS(tkw_emitter2d, {.life = TKW_SECOND,
                                           .spread = (float)(2 * TKW_PI),
                                           .size = 1,
                                           .size_end = 1,
                                           .colour = {1, 1, 1, 1},
                                           .colour_end = {1, 1, 1, 0}}));

static float between(tkw_rng *rng, float least, float most)
{
    const float share = tkw_random_float(rng);
    return most > least ? least + (most - least) * share : least;
}

static tkw_particle bear(const tkw_emitter2d *emitter, tkw_rng *rng, tkw_point at, float turned)
{
    const float angle = turned + emitter->direction + emitter->spread * between(rng, -0.5F, 0.5F);
    const float speed = between(rng, emitter->speed, emitter->speed_max);
    const float spin = emitter->spin * between(rng, -1, 1);
    const float life = between(rng, (float)tkw_to_seconds(emitter->life),
                               (float)tkw_to_seconds(emitter->life_max));
    if (emitter->radius > 0) {
        const float distance = emitter->radius * (float)tkw_sqrt(tkw_random_float(rng));
        const tkw_point way = tw2_heading(between(rng, 0, (float)(2 * TKW_PI)));
        at = (tkw_point){at.x + way.x * distance, at.y + way.y * distance};
    }
    const float rotation = emitter->spin != 0 ? between(rng, 0, (float)(2 * TKW_PI)) : 0;
    const tkw_point way = tw2_heading(angle);
    return (tkw_particle){at.x, at.y, rotation, way.x * speed, way.y * speed, spin, 0, life};
}

static void grow_older(tkw_world *world, tkw_emitter2d *emitter, float dt)
{
    tkw_particle *particles = emitter->particles.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < emitter->particles.count; i++) {
        particles[kept] = particles[i];
        particles[kept].age += dt;
        kept += particles[kept].age < particles[kept].life;
    }
    tkw_resize(world, &emitter->particles, kept);
}

/* How many the rate has earned. It leaves the rest of one in .owed. */
static uint32_t earn(tkw_emitter2d *emitter, float dt)
{
    const float owed = emitter->owed + emitter->rate * dt;
    emitter->owed = 0;
    if (!(emitter->rate > 0 && owed > 0)) return 0;
    if (owed >= HIGHEST_LIMIT) return HIGHEST_LIMIT;
    emitter->owed = owed - (float)(uint32_t)owed;
    return (uint32_t)owed;
}

/* Takes a particle back to its own moment in the step, and to where its emitter was then, so that
 * a stream does not bunch. `moved` is how far that has come in `dt`. */
static void backdate(tkw_particle *born, float age, tkw_point moved, float dt)
{
    const float share = age < dt ? age / dt : 1;
    born->age = age;
    born->x -= moved.x * share;
    born->y -= moved.y * share;
}

/* How far a stream's source has come since the last run. */
static tkw_point follow(tkw_emitter2d *emitter, tkw_point at)
{
    const tkw_point moved = {at.x - emitter->from.x, at.y - emitter->from.y};
    const bool known = emitter->streaming && tw2_is_finite(moved.x + moved.y);
    emitter->streaming = emitter->rate > 0;
    emitter->from = at;
    return known ? moved : (tkw_point){0, 0};
}

typedef struct emitter_cache {
    tw2_resource resource;

    /* A batch places an emitter by going through all its ancestors, which for a long chain of
     * emitters is quadratic. So those that lie deep are placed together, before the batches. */
    tw2_placer placer;

    /* A shared callback that teleports an entity cannot look at its local emitter. So the jump is
     * noted here, as the number of the run that is to see it. */
    TW2_TABLE(uint64_t) jumps;
    uint64_t runs; /* that have begun */
} emitter_cache;

static void release_cache(void *resource)
{
    emitter_cache *cache = resource;
    tw2_placer_release(&cache->placer);
    TW2_RELEASE_TABLE(cache->resource.allocator, cache->jumps);
}

static const tw2_resource_kind cache_kind = {
    {.name = "tkw.DeepEmitters"}, sizeof(emitter_cache), release_cache};

/* With no memory for the note, one step's particles lie along the jump. */
void tw2_break_stream(tkw_world *world, tkw_entity entity)
{
    if (tw2_has_local_emitters(world)) {
        emitter_cache *cache = tw2_resource_find(world, &cache_kind);
        uint64_t *jump = cache ? TW2_NEED(cache->resource.allocator, cache->jumps, entity) : NULL;
        if (jump) *jump = cache->runs + 1;
    } else {
        tkw_emitter2d *emitter = tkw_get(world, entity, tkw_emitter2d);
        if (emitter) emitter->streaming = false;
    }
}

static bool has_jumped(const emitter_cache *cache, tkw_entity entity)
{
    const uint64_t *jump = TW2_FIND(cache->jumps, entity);
    return jump && *jump == cache->runs;
}

static bool lies_deep(const tkw_world *world, tkw_entity entity)
{
    enum { DEEP = 32 };
    for (int level = 0; level < DEEP && entity.index; level++)
        entity = tkw_parent(world, entity);
    return entity.index != 0;
}

static void begin_run(tkw_ctx *ctx)
{
    emitter_cache *cache = ctx->user;
    cache->runs++;
    tw2_placer_begin(&cache->placer);
    for (tkw_iter it = tkw_system_iterate(ctx->world, ctx->system); tkw_next(&it);)
        if (lies_deep(ctx->world, it.entity)) tw2_place(&cache->placer, it.entity);
}

static tkw_matrix place_emitter(const tkw_batch *batch, tkw_entity entity)
{
    const tw2_placed *known = tw2_recall(&((const emitter_cache *)batch->user)->placer, entity);
    return known ? known->matrix : tkw_world_matrix(batch->world, entity);
}

static void give_birth(tkw_batch *batch, int row, tkw_emitter2d *emitter)
{
    const uint32_t limit = emitter->limit ? TW_MIN(emitter->limit, HIGHEST_LIMIT) : DEFAULT_LIMIT;
    const uint32_t first = emitter->particles.count, room = limit - TW_MIN(first, limit);
    const uint32_t earned = earn(emitter, batch->dt), burst = TW_MIN(emitter->burst, room);
    const uint32_t count = burst + TW_MIN(earned, room - burst);
    emitter->burst = 0;
    if (!count && !emitter->streaming && !(emitter->rate > 0)) return;

    const tkw_entity entity = tkw_batch_entity(batch, row);
    if (has_jumped(batch->user, entity)) emitter->streaming = false;
    const tkw_matrix matrix = place_emitter(batch, entity);
    const tkw_point at = {matrix.x, matrix.y}, moved = follow(emitter, at);
    if (!count || !tw2_is_sound(matrix) ||
        tkw_resize(batch->world, &emitter->particles, first + count))
        return;
    const float turned = (float)tkw_atan2(matrix.yx, matrix.xx);
    tkw_rng rng = {emitter->seed ? emitter->seed : tw_hash_word(entity.index, entity.generation)};
    uint32_t kept = first;
    for (uint32_t left = count; left--;) {
        tkw_particle born = bear(emitter, &rng, at, turned);
        if (left >= burst)
            backdate(&born, (emitter->owed + (float)(left - burst)) / emitter->rate, moved,
                     batch->dt);
        if (born.age < born.life) emitter->particles.items[kept++] = born;
    }
    emitter->seed = rng.state;
    tkw_resize(batch->world, &emitter->particles, kept);
}

/* A local emitter cannot destroy a shared entity. */
static void end_emitter(const tkw_batch *batch, tkw_entity entity)
{
    if (tkw_is_local(entity) || !tw2_has_local_emitters(batch->world))
        tkw_destroy(batch->world, entity);
}

static void emit(tkw_batch *batch)
{
    tkw_emitter2d *emitters = tkw_write(batch, tkw_emitter2d);
    for (int i = 0; i < batch->count; i++) {
        tkw_emitter2d *emitter = &emitters[i];
        emitter->age = (tkw_time)((uint64_t)emitter->age + (uint64_t)batch->delta);
        grow_older(batch->world, emitter, batch->dt);
        give_birth(batch, i, emitter);
        if (emitter->destroys && !emitter->particles.count && !(emitter->rate > 0))
            end_emitter(batch, tkw_batch_entity(batch, i));
    }
}

/* A system with a `begin` would otherwise run, and keep a loop awake, with no members. */
static bool has_members(tkw_ctx *ctx)
{
    return tkw_system_count(ctx->world, ctx->system) > 0;
}

bool tw2_add_particles(tw2_setup *setup)
{
    emitter_cache *cache = tw2_resource_need(setup->world, &cache_kind, NULL);
    if (!cache) return false;
    cache->placer.world = setup->world;
    const tkw_system_desc desc = {.name = "tkw.Particles2D",
                                  .user = cache,
                                  .begin = begin_run,
                                  .writes = TKW_TYPES(tkw_emitter2d),
                                  .looks_up = TKW_TYPES(tkw_transform2d),
                                  .batch = emit,
                                  .local = tw2_has_local_emitters(setup->world)};
    tkw_system_desc twin = tw2_twin_of(desc, "tkw.LocalParticles2D");
    twin.condition = has_members;
    return tw2_add_system(setup, desc) && (desc.local || tw2_add_system(setup, twin));
}
