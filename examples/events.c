/* Archers in a batch send damage to one troll. An observer applies each hit, a health bar is drawn
 * only when health has changed, and a chronicle that runs every four seconds misses nothing. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    int32_t points;
} Health, Damage;

typedef struct {
    tkw_entity target;
} Bow;

TKW_COMPONENT(Health, TKW_FIELDS(Health, points));
TKW_COMPONENT(Bow, TKW_FIELDS(Bow, target));
TKW_DESCRIBE(Damage, TKW_FIELDS(Damage, points));

static void shoot(tkw_batch *batch)
{
    const Bow *bows = tkw_read(batch, Bow);
    for (int i = 0; i < batch->count; i++)
        tkw_send(batch->world, bows[i].target, Damage, {10});
    tkw_batch_destroy(batch, NULL);
}

static void suffer(tkw_ctx *ctx, tkw_entity target, const void *value)
{
    Health *health = tkw_get(ctx->world, target, Health);
    health->points -= ((const Damage *)value)->points;
    tkw_touch(ctx->world, target, Health);
    if (health->points <= 0) tkw_destroy(ctx->world, target);
}

static void mourn(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)value;
    printf("%.0f s: the %s falls\n", tkw_to_seconds(tkw_now(ctx->world)),
           tkw_name(ctx->world, entity));
}

static void draw_bar(tkw_ctx *ctx, tkw_entity entity)
{
    printf("%.0f s: health %d\n", tkw_to_seconds(ctx->now),
           tkw_get(ctx->world, entity, Health)->points);
}

static void chronicle(tkw_ctx *ctx)
{
    printf("%.0f s: the chronicle records hits of", tkw_to_seconds(ctx->now));
    for (Damage damage; tkw_receive(ctx, Damage, &damage, NULL);)
        printf(" %d", damage.points);
    printf("\n");
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    tkw_observer_add(world, &(tkw_observer_desc){.type = TKW_TYPE_OF(Damage), .received = suffer});
    tkw_observer_add(world, &(tkw_observer_desc){.type = TKW_TYPE_OF(Health), .removed = mourn});

    const tkw_system_desc systems[] = {
        {.name = "shoot", .reads = TKW_TYPES(Bow), .batch = shoot},
        {.name = "bar",
         .query.all = TKW_TYPES(Health),
         .changed = TKW_TYPES(Health),
         .each = draw_bar},
        {.name = "chronicle",
         .interval = 4 * TKW_SECOND,
         .events = TKW_TYPES(Damage),
         .update = chronicle},
    };
    for (int i = 0; i < 3; i++)
        tkw_system_add(world, &systems[i]);

    const tkw_entity troll = tkw_spawn(world);
    tkw_set_name(world, troll, "troll");
    tkw_set(world, troll, Health, {100});
    for (int i = 0; i < 3; i++)
        tkw_set(world, tkw_spawn(world), Bow, {troll});
    tkw_post_after(world, 3 * TKW_SECOND, troll, Damage, {75}); /* a slow poison */

    for (int second = 0; second < 4; second++)
        tkw_step(world, TKW_SECOND);
    tkw_world_free(world);
    return 0;
}
