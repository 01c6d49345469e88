/* Power-ups that wear off. Picking one up again restarts it, and it keeps while its bearer is in
 * stasis. Nothing counts down: between deadlines, the system costs nothing. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    char text[8];
} Name;

typedef struct {
    tkw_time span;
} Shield;

TKW_COMPONENT(Name, TKW_FIELDS(Name, text));
TKW_COMPONENT(Shield, TKW_FIELDS(Shield, TKW_TIME(span)));
TKW_TAG(Stasis);

static tkw_time shield_span(tkw_ctx *ctx, tkw_entity ship)
{
    return tkw_get(ctx->world, ship, Shield)->span;
}

static tkw_time wear_off(tkw_ctx *ctx, tkw_entity ship)
{
    printf("%.2f s: %s loses its shield\n", tkw_to_seconds(ctx->due),
           tkw_get(ctx->world, ship, Name)->text);
    tkw_remove(ctx->world, ship, Shield);
    return TKW_NEVER;
}

static tkw_entity launch(tkw_world *world, Name name)
{
    const tkw_entity ship = tkw_spawn(world);
    tkw_set(world, ship, Name, name);
    tkw_set(world, ship, Shield, {2 * TKW_SECOND});
    return ship;
}

static void play(tkw_world *world, int seconds)
{
    for (int frame = 0; frame < seconds * 60; frame++)
        tkw_step(world, TKW_SECOND / 60);
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    const tkw_system_desc desc = {
        .name = "shields",
        .query.all = TKW_TYPES(Name, Shield),
        .delay = shield_span,
        .expired = wear_off,
        .restarted_by = TKW_TYPES(Shield),
        .paused_by = TKW_TYPES(Stasis),
    };
    const tkw_system shields = tkw_system_add(world, &desc);

    launch(world, (Name){"Wren"});
    const tkw_entity kite = launch(world, (Name){"Kite"});
    const tkw_entity lark = launch(world, (Name){"Lark"});
    const tkw_entity tern = launch(world, (Name){"Tern"});

    play(world, 1);
    tkw_set(world, kite, Shield, {2 * TKW_SECOND});
    tkw_deadline_extend(world, shields, lark, 250 * TKW_MILLISECOND);
    tkw_add(world, tern, Stasis);

    play(world, 3);
    printf("%.2f s: Tern leaves stasis with %.2f s left\n", tkw_to_seconds(tkw_now(world)),
           tkw_to_seconds(tkw_deadline_left(world, shields, tern)));
    tkw_remove(world, tern, Stasis);

    play(world, 2);
    tkw_world_free(world);
    return 0;
}
