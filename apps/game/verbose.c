/* What --verbose prints. In co-op a step may run again and go another way, so there an event is an
 * effect, and is printed when its step is final. */
#include "game.h"

#include <stdio.h>

typedef struct Event {
    char text[32];
} Event;

TKW_DESCRIBE(Event, TKW_FIELDS(Event, text));

void tell_now(tkw_world *world, const char *event)
{
    if (!tkw_find(world, Host, NULL)->verbose) return;
    puts(event);
    fflush(stdout);
}

void tell(tkw_world *world, const char *event)
{
    if (!is_coop(world)) {
        tell_now(world, event);
        return;
    }
    Event effect = {{0}};
    snprintf(effect.text, sizeof effect.text, "%s", event);
    tkw_emit_value(world, (tkw_entity){0}, TKW_TYPE_OF(Event), &effect);
}

static void print_event(tkw_ctx *ctx, const tkw_effect *effect)
{
    tell_now(ctx->world, ((const Event *)effect->value)->text);
}

void add_telling(tkw_world *world)
{
    tkw_effect_listener_add(
        world, &(tkw_effect_listener_desc){.type = TKW_TYPE_OF(Event), .confirmed = print_event});
}
