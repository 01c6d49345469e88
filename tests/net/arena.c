#include "net/arena.h"

TKW_COMPONENT(Pad, TKW_FIELDS(Pad, x, y, fire, noise));
TKW_COMPONENT(Place, TKW_FIELDS(Place, x, y));
TKW_DESCRIBE(Tallies, TKW_FIELDS(Tallies, joins, leaves, returns, shots, moments, moved));
TKW_COMPONENT(Costume, TKW_FIELDS(Costume, since), .local = true);
TKW_DESCRIBE(Bang, TKW_FIELDS(Bang, number));
TKW_TAG(Follower);
TKW_TAG(Bullet);

static const tkw_player *note_moment(tkw_ctx *ctx, tkw_entity entity)
{
    const tkw_player *player = tkw_peek(ctx->world, entity, tkw_player);
    Tallies *tally = tkw_find(ctx->world, Tallies, NULL);
    tally->moments =
        tally->moments * 1000003 + tkw_steps(ctx->world) * 16 + (uint64_t)player->number;
    return player;
}

static void join(tkw_ctx *ctx, tkw_entity entity)
{
    Tallies *tally = tkw_find(ctx->world, Tallies, NULL);
    tally->joins++;
    tally->returns += note_moment(ctx, entity)->returning;
    tkw_add(ctx->world, entity, Place);
}

static void leave(tkw_ctx *ctx, tkw_entity entity)
{
    Tallies *tally = tkw_find(ctx->world, Tallies, NULL);
    if (!tally) return;
    tally->leaves++;
    note_moment(ctx, entity);
}

static void walk(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_world *world = ctx->world;
    const int number = tkw_peek(world, entity, tkw_player)->number;
    const Pad pad = *tkw_player_input(world, number, Pad);
    Tallies *tally = tkw_find(world, Tallies, NULL);
    Place *place = tkw_get(world, entity, Place);
    place->x += pad.x + pad.noise[4] % 2;
    place->y += pad.y;
    tally->moved[number] += pad.x || pad.y;
    if (!pad.fire) return;
    tally->shots++;
    tkw_emit(world, (tkw_entity){0}, Bang, {number});
    const tkw_entity bullet = tkw_spawn(world);
    tkw_set(world, bullet, Place, {place->x, (int32_t)tkw_random_below(tkw_world_rng(world), 100)});
    tkw_add(world, bullet, Bullet);
}

static void follow(tkw_batch *batch)
{
    const Pad *pad = tkw_player_input(batch->world, 1, Pad);
    Place *places = tkw_write(batch, Place);
    for (int i = 0; i < batch->count; i++)
        places[i].x += pad ? pad->x : 1;
}

static tkw_time range(tkw_ctx *ctx, tkw_entity bullet)
{
    return 5 * TKW_MILLISECOND * tkw_peek(ctx->world, bullet, Place)->y;
}

static tkw_time fall(tkw_ctx *ctx, tkw_entity bullet)
{
    tkw_destroy(ctx->world, bullet);
    return TKW_NEVER;
}

static void slip(tkw_ctx *ctx)
{
    const arena_quirks *quirks = ctx->user;
    if (quirks->always_slips || quirks->slips_at == tkw_steps(ctx->world) + 1)
        tkw_find(ctx->world, Place, "mascot")->y += 5;
}

void add_arena(tkw_world *world, arena_quirks *quirks)
{
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Tallies)});
    tkw_system_add(world, &(tkw_system_desc){.name = "players",
                                             .query.all = TKW_TYPES(tkw_player),
                                             .inserted = join,
                                             .removed = leave,
                                             .each = walk});
    tkw_system_add(world, &(tkw_system_desc){.name = "follow",
                                             .query.all = TKW_TYPES(Follower),
                                             .writes = TKW_TYPES(Place),
                                             .looks_up = TKW_TYPES(Pad),
                                             .batch = follow});
    tkw_system_add(world, &(tkw_system_desc){.name = "bullets",
                                             .query.all = TKW_TYPES(Bullet, Place),
                                             .delay = range,
                                             .expired = fall});
    tkw_system_add(world, &(tkw_system_desc){.name = "slip", .user = quirks, .update = slip});
}

void add_crowd(tkw_world *world, int count)
{
    for (int i = 0; i < count; i++) {
        const tkw_entity entity = tkw_spawn(world);
        tkw_set(world, entity, Place, {i, 0});
        if (tkw_named(world, "mascot").index)
            tkw_add(world, entity, Follower);
        else
            tkw_set_name(world, entity, "mascot");
    }
}

static void dress(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_set(ctx->world, entity, Costume, {tkw_steps(ctx->world)});
}

void add_costumes(tkw_world *world)
{
    tkw_system_add(world, &(tkw_system_desc){.name = "dress",
                                             .local = true,
                                             .query.all = TKW_TYPES(Place),
                                             .inserted = dress});
}
