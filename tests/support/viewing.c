#include "support/viewing.h"

#include "support/fixture.h"

static void count_init(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    seen.inits++;
}

static void count_dispose(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    seen.disposes++;
}

TKW_COMPONENT(Look, TKW_FIELDS(Look, frame), .local = true);
TKW_COMPONENT(Widget, TKW_FIELDS(Widget, value), .local = true, .stable = true, .init = count_init,
              .dispose = count_dispose);
TKW_COMPONENT(Caption, TKW_FIELDS(Caption, TKW_STRING(text)), .local = true);
TKW_COMPONENT(Zoom, TKW_FIELDS(Zoom, level), .local = true, .saved = true);
TKW_COMPONENT(Bar, TKW_FIELDS(Bar, TKW_LINK(unit, DESTROY)), .local = true);
TKW_TAG(Selected, .local = true);
