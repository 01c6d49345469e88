#include "support/acting.h"

const char *label_of(tkw_action action)
{
    const char *text = tkw_action_get(world, action).desc.label;
    return text ? text : "";
}

static void say(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)entity;
    note("%s@%d", label_of(action), in_ms(ctx->due));
}

static void note_signal(tkw_ctx *ctx, tkw_action action, tkw_entity entity, tkw_signal signal)
{
    static const char *const names[] = {"started",   "paused",    "resumed",
                                        "completed", "cancelled", "finished"};
    (void)ctx, (void)entity;
    note("%s:%s", label_of(action), names[signal]);
}

tkw_entity set_stage(void)
{
    add_action_type(.name = "say", .start = say, .signal = note_signal);
    return spawn_with(Position);
}

tkw_action act(tkw_entity owner, tkw_action_desc action)
{
    const tkw_action made = tkw_act(world, owner, action);
    assert_int_not_equal(made.index, 0);
    return made;
}
