/* A stun that wears off, and a poison that hurts once a second. See docs/recipes.md. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    int32_t points, paces;
} Fighter;

typedef struct {
    tkw_time duration;
} Stunned;

typedef struct {
    int32_t damage, doses;
} Poisoned;

TKW_COMPONENT(Fighter, TKW_FIELDS(Fighter, points, paces));
TKW_COMPONENT(Stunned, TKW_FIELDS(Stunned, TKW_TIME(duration)));
TKW_COMPONENT(Poisoned, TKW_FIELDS(Poisoned, damage, doses));

static tkw_time stun_duration(tkw_ctx *ctx, tkw_entity entity)
{
    return tkw_peek(ctx->world, entity, Stunned)->duration;
}

static tkw_time end_stun(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_remove(ctx->world, entity, Stunned);
    return TKW_NEVER;
}

static tkw_time first_dose(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return TKW_SECOND;
}

static tkw_time take_dose(tkw_ctx *ctx, tkw_entity entity)
{
    Poisoned *poison = tkw_get(ctx->world, entity, Poisoned);
    tkw_get(ctx->world, entity, Fighter)->points -= poison->damage;
    if (--poison->doses > 0) return TKW_SECOND;
    tkw_remove(ctx->world, entity, Poisoned);
    return TKW_NEVER;
}

static void add_status_effects(tkw_world *world)
{
    tkw_system_add(world, &(tkw_system_desc){.name = "stun",
                                             .query.all = TKW_TYPES(Stunned),
                                             .delay = stun_duration,
                                             .expired = end_stun,
                                             .restarted_by = TKW_TYPES(Stunned)});
    tkw_system_add(world, &(tkw_system_desc){.name = "poison",
                                             .query.all = TKW_TYPES(Poisoned, Fighter),
                                             .delay = first_dose,
                                             .expired = take_dose});
}

static void walk(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_get(ctx->world, entity, Fighter)->paces++;
}

static void play_a_second(tkw_world *world, tkw_entity knight)
{
    for (int i = 0; i < 10; i++)
        tkw_step(world, TKW_SECOND / 10);
    const Fighter *fighter = tkw_peek(world, knight, Fighter);
    printf("%.0f s: %d points, %d paces", tkw_to_seconds(tkw_now(world)), fighter->points,
           fighter->paces);
    if (tkw_has(world, knight, Poisoned)) printf(", poisoned");
    if (tkw_has(world, knight, Stunned)) {
        const tkw_time left = tkw_deadline_left(world, tkw_system_find(world, "stun"), knight);
        printf(", stunned for %.0f s more", tkw_to_seconds(left));
    }
    printf("\n");
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    tkw_system_add(
        world, &(tkw_system_desc){.name = "walk",
                                  .query = {.all = TKW_TYPES(Fighter), .none = TKW_TYPES(Stunned)},
                                  .each = walk});
    add_status_effects(world);

    const tkw_entity knight = tkw_spawn(world);
    tkw_set(world, knight, Fighter, {.points = 100});
    tkw_set(world, knight, Stunned, {2 * TKW_SECOND});
    tkw_set(world, knight, Poisoned, {.damage = 5, .doses = 4});
    play_a_second(world, knight);

    printf("stunned again\n");
    tkw_set(world, knight, Stunned, {2 * TKW_SECOND});
    for (int i = 0; i < 4; i++)
        play_a_second(world, knight);
    tkw_world_free(world);
    return 0;
}
