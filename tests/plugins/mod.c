/* A plugin that hands the world a callback of every kind. It links no library of its own. Each
 * callback counts its calls in the host's mod_calls. */
#include "plugin.h"

static void on_value(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    mod_calls.hooks++;
}

static tkw_status migrate(void *value, const tkw_old_value *old)
{
    (void)value, (void)old;
    return TKW_OK;
}

typedef struct {
    int32_t value;
} Mana;
TKW_COMPONENT(Mana, TKW_FIELDS(Mana, value), .init = on_value, .dispose = on_value, .version = 1,
              .migrate = migrate);
TKW_TAG(Spark);
TKW_TAG(Grimoire);

static void regain(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_get(ctx->world, entity, Mana)->value++;
    tkw_emit_value(ctx->world, entity, TKW_TYPE_OF(Spark), NULL);
    tkw_touch(ctx->world, entity, Mana);
}

static void run(tkw_ctx *ctx)
{
    (void)ctx;
    mod_calls.others++;
}

/* So that one pass over the systems is not enough. */
static void leave_a_system(tkw_ctx *ctx)
{
    mod_calls.disposed++;
    tkw_system_add(ctx->world, &(tkw_system_desc){.update = run});
}

static void notice(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)entity, (void)value;
    run(ctx);
}

static void hear(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)effect;
    run(ctx);
}

static void fire(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
    mod_calls.fired++;
}

static tkw_time chant(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action, (void)entity;
    run(ctx);
    return 0;
}

static bool never(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    return chant(ctx, action, entity) != 0;
}

static void release(void *resource)
{
    (void)resource;
    mod_calls.released++;
}

static tkw_status copy_part(void *to, const void *from, const tkw_allocator *allocator)
{
    (void)allocator;
    *(int64_t *)to = *(const int64_t *)from;
    return TKW_OK;
}

static void write_part(const void *state, tkw_writer *out)
{
    tkw_put_bytes(out, state, sizeof(int64_t));
}

static tkw_status read_part(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    (void)allocator;
    tkw_take_bytes(in, state, sizeof(int64_t));
    return TKW_OK;
}

static void drop(void *state, const tkw_allocator *allocator)
{
    (void)state, (void)allocator;
}

static tkw_pace attend(void *user, tkw_turn turn)
{
    (void)user, (void)turn;
    return (tkw_pace){.speed = 1};
}

static void report(tkw_frame frames, void *user)
{
    (void)frames, (void)user;
}

void define_mod(tkw_world *world, void *user)
{
    static int grimoire;
    (void)user;
    tkw_register(world, Mana);
    tkw_system_add(world, &(tkw_system_desc){.name = "regain",
                                             .writes = TKW_TYPES(Mana),
                                             .each = regain,
                                             .dispose = leave_a_system});
    tkw_observer_add(world, &(tkw_observer_desc){TKW_TYPE_OF(Mana), .changed = notice,
                                                 .removed = notice, .restored = run});
    tkw_effect_listener_add(
        world, &(tkw_effect_listener_desc){TKW_TYPE_OF(Spark), .heard = hear, .confirmed = hear});
    tkw_timer_register(world, &(tkw_timer_callback){.name = "toll", .fire = fire});
    tkw_action_register(world, &(tkw_action_type){.name = "chant", .update = chant});
    tkw_action_register(world, &(tkw_action_type){.name = "never", .condition = never});
    tkw_service_add(world, &(tkw_service_desc){TKW_TYPE_OF(Grimoire), .resource = &grimoire,
                                               .release = release});
    tkw_part_add(world, &(tkw_part_desc){"ley", sizeof(int64_t), copy_part, write_part, read_part,
                                         .drop = drop});
    tkw_report_frame_rate(world, TKW_SECOND, report, NULL);
}

tkw_entity spawn_wizard(tkw_world *world)
{
    const tkw_entity wizard = tkw_spawn(world);
    tkw_set(world, wizard, Mana, {100});
    tkw_timer_start(
        world, &(tkw_timer_desc){.callback = "toll", .delay = TKW_MILLISECOND, .repeat = true});
    tkw_act(world, wizard, TKW_PARALLEL(TKW_CALL("chant"), TKW_WAIT_UNTIL("never")));
    tkw_supervise(world, "spawn_wizard", &(tkw_supervisor){.attend = attend});
    return wizard;
}

typedef int64_t Scroll;
TKW_COMPONENT(Scroll, .copy = copy_part, .drop = drop);

void add_owning_type(tkw_world *world)
{
    tkw_register(world, Scroll);
}
