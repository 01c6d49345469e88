#include "support/viewing.h"
#include "whole/fair.h"

static void dress(tkw_ctx *ctx, tkw_entity unit)
{
    tkw_world *world = ctx->world;
    if (tkw_is_local(unit)) return;
    tkw_set(world, unit, tkw_render_target2d, tkw_sprite("sheet", NULL));
    tkw_set(world, unit, Caption, {.text.text = "a visitor"});
    if (unit.index % 4 == 0 && !tkw_add(world, unit, tkw_emitter2d))
        tkw_get(world, unit, tkw_emitter2d)->rate = 40;
    if (unit.index % 3) return;

    const tkw_entity bar = tkw_spawn(world);
    tkw_set(world, bar, Bar, {unit});
    tkw_set(world, bar, tkw_transform2d, tkw_at(9, 9));
    tkw_set(world, bar, tkw_render_target2d, tkw_sprite("sheet", NULL));
    tkw_add(world, bar, tkw_animation2d);
    tkw_set(world, bar, tkw_lifetime, {TKW_SECOND});
}

static void undress(tkw_ctx *ctx, tkw_entity unit)
{
    if (!tkw_is_local(unit)) tkw_remove(ctx->world, unit, tkw_render_target2d);
}

void fair_add_view(tkw_world *world)
{
    tkw_system_add(world, &(tkw_system_desc){.name = "dress",
                                             .local = true,
                                             .query.all = TKW_TYPES(tkw_clip2d),
                                             .inserted = dress,
                                             .removed = undress});
}

bool fair_view_is_sound(tkw_world *world)
{
    for (tkw_iter it = tkw_iterate(world, &(tkw_query){.all = TKW_TYPES(Bar)}); tkw_next(&it);)
        if (!tkw_alive(world, tkw_peek(world, it.entity, Bar)->unit)) return false;
    return tkw_render(world, NULL) != NULL;
}
