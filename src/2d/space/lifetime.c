#include "2d/space/systems.h"

TKW_COMPONENT(tkw_lifetime, .name = "tkw.Lifetime", TKW_FIELDS(tkw_lifetime, TKW_TIME(span)));

static tkw_time span_of(tkw_ctx *ctx, tkw_entity entity)
{
    return tkw_peek(ctx->world, entity, tkw_lifetime)->span;
}

static tkw_time expire(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_destroy(ctx->world, entity);
    return TKW_NEVER;
}

bool tw2_add_lifetime(tw2_setup *setup)
{
    return tw2_add_twins(setup,
                         (tkw_system_desc){.name = "tkw.Expiry",
                                           .query.all = TKW_TYPES(tkw_lifetime),
                                           .restarted_by = TKW_TYPES(tkw_lifetime),
                                           .delay = span_of,
                                           .expired = expire},
                         "tkw.LocalExpiry");
}
