/* Tickwork on the workloads that visit entities in an order: by a key, and parents first. */
#include "subjects/tickwork/world.h"

TKW_COMPONENT(Sprite, TKW_FIELDS(Sprite, z, image));
TKW_COMPONENT(Transform, TKW_FIELDS(Transform, x, y, world_x, world_y));

static void draw(tkw_ctx *ctx, tkw_entity entity)
{
    kernel_draw(ctx->user, tkw_get(ctx->world, entity, Sprite), 1);
}

static void ordered(bench_run *run)
{
    tkw_world *world = world_new(run);
    tkw_entity *entities = run->handles;
    bench_canvas canvas = {0};
    tkw_spawn_many(world, &(tkw_spawn_desc){.count = (size_t)run->job.entities,
                                            .types = TKW_TYPES(Sprite),
                                            .values = {run->in.sprites},
                                            .entities = entities});
    tkw_system_add(
        world, &(tkw_system_desc){.order_by = TKW_KEY(Sprite, z), .user = &canvas, .each = draw});
    tkw_settle(world);
    while (run_step(run)) {
        const Sprite *redraws = run_redraws(run);
        for (int i = 0; i < run->job.changes; i++)
            tkw_get(world, entities[redraws[i].image], Sprite)->z = redraws[i].z;
        world_step(world);
    }
    run->checksum += canvas.sum;
    tkw_world_free(world);
}

static void inherit(const tkw_branch *branches, size_t count, void *user)
{
    (void)user;
    for (size_t i = 0; i < count; i++) {
        kernel_inherit(branches[i].value, branches[i].parent, 1);
    }
}

static void place(tkw_ctx *ctx)
{
    const tkw_entity *root = ctx->user;
    kernel_drift(tkw_get(ctx->world, *root, Transform));
    tkw_propagate(ctx->world, Transform, inherit, NULL);
}

static void hierarchy(bench_run *run)
{
    tkw_world *world = world_new(run);
    tkw_entity *entities = run->handles;
    for (int i = 0; i < run->job.entities; i++) {
        entities[i] = tkw_spawn(world);
        tkw_set(world, entities[i], Transform, input_transform(&run->in, i));
        if (i > 0) tkw_attach(world, entities[i], entities[tree_parent(i)]);
    }
    tkw_system_add(world, &(tkw_system_desc){.user = entities, .update = place});
    tkw_settle(world);
    while (run_step(run))
        world_step(world);
    run->checksum += world_checksum(world, TKW_TYPE_OF(Transform));
    tkw_world_free(world);
}

const bench_way tickwork_order_ways[] = {
    {WORK_ORDERED, "a system with .order_by", ordered, 0, 0},
    {WORK_HIERARCHY, "tkw_propagate", hierarchy, 0, 0},
    {0},
};
