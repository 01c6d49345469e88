#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    float distance, speed;
} Walker;

typedef struct {
    int points;
} Health, Hit;

typedef struct {
    float range;
    tkw_time reload;
} Tower;

TKW_COMPONENT(Walker, TKW_FIELDS(Walker, distance, speed));
TKW_COMPONENT(Health, TKW_FIELDS(Health, points));
TKW_COMPONENT(Tower, TKW_FIELDS(Tower, range, TKW_TIME(reload)));
TKW_DESCRIBE(Hit, TKW_FIELDS(Hit, points));
TKW_TAG(Inside);

static void walk(tkw_batch *batch)
{
    Walker *walker = tkw_write(batch, Walker);
    for (int i = 0; i < batch->count; i++) {
        walker[i].distance -= walker[i].speed * batch->dt;
        if (walker[i].distance <= 0) tkw_add(batch->world, tkw_batch_entity(batch, i), Inside);
    }
}

static tkw_time reload(tkw_ctx *ctx, tkw_entity tower)
{
    return tkw_get(ctx->world, tower, Tower)->reload;
}

static tkw_time shoot(tkw_ctx *ctx, tkw_entity tower)
{
    tkw_entity nearest = {0};
    float reach = tkw_get(ctx->world, tower, Tower)->range;
    const tkw_query raiders = {.all = TKW_TYPES(Walker, Health)};
    for (tkw_iter it = tkw_iterate(ctx->world, &raiders); tkw_next(&it);) {
        const float distance = tkw_get(ctx->world, it.entity, Walker)->distance;
        if (distance > reach) continue;
        reach = distance;
        nearest = it.entity;
    }
    if (tkw_alive(ctx->world, nearest)) tkw_send(ctx->world, nearest, Hit, {4});
    return reload(ctx, tower); /* the next wait */
}

static void take_hit(tkw_ctx *ctx, tkw_entity raider, const void *event)
{
    Health *health = tkw_get(ctx->world, raider, Health);
    health->points -= ((const Hit *)event)->points;
    if (health->points > 0) return;

    tkw_remove(ctx->world, raider, Health);
    tkw_act(ctx->world, raider,
            TKW_SERIAL(TKW_TWEEN_TO(Walker, speed, 0, TKW_SECOND / 4), TKW_WAIT(TKW_SECOND),
                       TKW_DESTROY()));
}

static void define(tkw_world *world)
{
    tkw_system_add(world,
                   &(tkw_system_desc){.name = "walk", .writes = TKW_TYPES(Walker), .batch = walk});
    tkw_system_add(world, &(tkw_system_desc){.name = "shoot",
                                             .query.all = TKW_TYPES(Tower),
                                             .delay = reload,
                                             .expired = shoot});
    tkw_observer_add(world, &(tkw_observer_desc){.type = TKW_TYPE_OF(Hit), .received = take_hit});
    tkw_prefab_add(
        world, &(tkw_prefab_desc){.name = "raider",
                                  .values = {TKW_WITH(Walker, {20, 4}), TKW_WITH(Health, {10})}});
}

static void build_tower(tkw_world *world)
{
    tkw_set(world, tkw_spawn(world), Tower, {.range = 12, .reload = TKW_SECOND / 2});
}

static bool hold_the_gate(tkw_world *world)
{
    const tkw_query inside = {.all = TKW_TYPES(Inside)};
    while (tkw_now(world) < 20 * TKW_SECOND && tkw_count(world, &inside) == 0)
        tkw_step(world, TKW_SECOND / 60);
    const bool held = tkw_count(world, &inside) == 0;
    printf("%.1f s: the gate %s\n", tkw_to_seconds(tkw_now(world)), held ? "holds" : "falls");
    return held;
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    define(world);
    build_tower(world);
    tkw_act(world, (tkw_entity){0}, TKW_REPEAT(10, TKW_SPAWN("raider"), TKW_WAIT(TKW_SECOND)));
    tkw_history_keep(world, 3 * 60);

    if (!hold_the_gate(world)) {
        tkw_rewind(world, 3 * 60);
        printf("back to %.1f s, for a second tower\n", tkw_to_seconds(tkw_now(world)));
        build_tower(world);
        hold_the_gate(world);
    }
    tkw_world_free(world);
}
