/* Going to the next level, and starting a level again. See docs/recipes.md. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    int32_t level, coins;
} Hero;

TKW_COMPONENT(Hero, TKW_FIELDS(Hero, level, coins));
TKW_TAG(Coin);

static void build_level(tkw_world *world)
{
    const int32_t level = ++tkw_find(world, Hero, "hero")->level;
    tkw_spawn_many(world, &(tkw_spawn_desc){.count = (size_t)level * 2, .types = TKW_TYPES(Coin)});
}

TKW_TAG(Lasting);

/* `user` points to the game's checkpoint, which is NULL at first. */
static void next_level(tkw_world *world, void *user)
{
    tkw_snapshot **checkpoint = (tkw_snapshot **)user;
    tkw_destroy_all(world, &(tkw_query){.none = TKW_TYPES(Lasting), .disabled_too = true});
    build_level(world);
    tkw_settle(world);
    tkw_snapshot *taken = tkw_snapshot_take(world, *checkpoint);
    if (taken) *checkpoint = taken;
}

static void restart_level(tkw_world *world, void *user)
{
    tkw_snapshot **checkpoint = (tkw_snapshot **)user;
    if (tkw_snapshot_restore(world, *checkpoint) == TKW_OK) tkw_end_replay(world);
}

/* The hero takes a coin in each step, and goes on when none is left. */
static void collect(tkw_ctx *ctx, tkw_entity hero)
{
    const tkw_query coins = {.all = TKW_TYPES(Coin)};
    tkw_destroy(ctx->world, tkw_first(tkw_iterate(ctx->world, &coins)));
    tkw_get(ctx->world, hero, Hero)->coins++;
    if (tkw_count(ctx->world, &coins) == 0) tkw_after_step(ctx->world, next_level, ctx->user);
}

static void report(tkw_world *world)
{
    const Hero *hero = tkw_find(world, Hero, "hero");
    printf("level %d: %d taken, %zu to go\n", hero->level, hero->coins,
           tkw_count(world, &(tkw_query){.all = TKW_TYPES(Coin)}));
}

int main(void)
{
    tkw_snapshot *checkpoint = NULL;
    tkw_world *world = tkw_world_new(NULL);
    tkw_system_add(world, &(tkw_system_desc){.name = "collect",
                                             .query.all = TKW_TYPES(Hero),
                                             .user = (void *)&checkpoint,
                                             .each = collect});
    const tkw_entity hero = tkw_spawn(world);
    tkw_add(world, hero, Hero);
    tkw_add(world, hero, Lasting);
    tkw_set_name(world, hero, "hero");
    next_level(world, (void *)&checkpoint);

    for (int i = 0; i < 4; i++) {
        tkw_step(world, TKW_SECOND);
        report(world);
    }
    printf("the hero falls into a pit\n");
    restart_level(world, (void *)&checkpoint);
    report(world);

    tkw_snapshot_free(checkpoint);
    tkw_world_free(world);
    return 0;
}
