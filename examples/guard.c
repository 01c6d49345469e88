/* A guard who patrols, chases and is stunned. Each state is an action that puts its successor after
 * itself. Being stunned blocks the movement lane, so the guard stops but goes on talking, and then
 * takes up whatever it was doing. */
#include <stdio.h>
#include <tickwork/tickwork.h>

enum { MOVEMENT = 1, SPEECH = 2 };

typedef struct {
    float x;
} Position;

typedef struct {
    TKW_REF(Position) thief; /* NULL once the thief has gone */
} Watch;

TKW_COMPONENT(Position, TKW_FIELDS(Position, x));
TKW_DESCRIBE(Watch, TKW_FIELDS(Watch, TKW_WANTS(thief, Position, "thief")));

static void tell(const tkw_ctx *ctx, tkw_entity guard, const char *news)
{
    printf("%.1f s, at x = %2.0f: %s\n", tkw_to_seconds(ctx->due),
           (double)tkw_get(ctx->world, guard, Position)->x, news);
}

/* How far ahead the thief is, or a long way if there is none. */
static float gap(const tkw_ctx *ctx, tkw_entity guard)
{
    const Position *thief = tkw_use(ctx->world, ((Watch *)ctx->state)->thief, Position);
    return thief ? thief->x - tkw_get(ctx->world, guard, Position)->x : 1000;
}

static bool sees_thief(tkw_ctx *ctx, tkw_action action, tkw_entity guard)
{
    (void)action;
    return gap(ctx, guard) <= 20;
}

/* A state can be made of built-in actions. */
static void patrol(tkw_ctx *ctx, tkw_action action, tkw_entity guard)
{
    tell(ctx, guard, "patrols");
    const tkw_action_desc rounds =
        TKW_REPEAT(TKW_FOREVER, TKW_TWEEN_TO(Position, x, 20, 2 * TKW_SECOND),
                   TKW_TWEEN_TO(Position, x, 0, 2 * TKW_SECOND));
    tkw_action_insert(
        ctx->world, TKW_AFTER, action,
        TKW_SERIAL(TKW_RACE(rounds, TKW_WAIT_UNTIL("sees thief")), TKW_CALL("chase")));
}

static void begin_chase(tkw_ctx *ctx, tkw_action action, tkw_entity guard)
{
    (void)action;
    tell(ctx, guard, "gives chase");
}

/* Or it can run at every step. Its delta leaves out the time for which it was blocked. */
static tkw_time chase(tkw_ctx *ctx, tkw_action action, tkw_entity guard)
{
    tkw_get(ctx->world, guard, Position)->x += 10 * ctx->dt;
    const float ahead = gap(ctx, guard);
    if (ahead > 0 && ahead <= 20) return 0;
    if (ahead <= 0) {
        tell(ctx, guard, "catches the thief");
        tkw_destroy(ctx->world, tkw_named(ctx->world, "thief"));
    }
    tkw_action_insert(ctx->world, TKW_AFTER, action, TKW_CALL("patrol"));
    return TKW_DONE;
}

static void hear_of_stun(tkw_ctx *ctx, tkw_action action, tkw_entity guard, tkw_signal signal)
{
    (void)action;
    if (signal == TKW_SIGNAL_STARTED) tell(ctx, guard, "is stunned");
    if (signal == TKW_SIGNAL_COMPLETED) tell(ctx, guard, "recovers");
}

static void mutter(tkw_ctx *ctx, tkw_action action, tkw_entity guard)
{
    (void)action;
    tell(ctx, guard, "\"Nobody gets past me.\"");
}

static void play(tkw_world *world, int half_seconds)
{
    while (half_seconds--)
        tkw_step(world, TKW_SECOND / 2);
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    const tkw_action_type types[] = {
        {.name = "patrol", .start = patrol},
        {.name = "sees thief", .state = TKW_TYPE_OF(Watch), .condition = sees_thief},
        {.name = "chase", .state = TKW_TYPE_OF(Watch), .start = begin_chase, .update = chase},
        {.name = "stun", .signal = hear_of_stun},
        {.name = "mutter", .start = mutter},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        tkw_action_register(world, &types[i]);

    const tkw_entity guard = tkw_spawn(world), thief = tkw_spawn(world);
    tkw_add(world, guard, Position);
    tkw_set(world, thief, Position, {30});
    tkw_set_name(world, thief, "thief");

    tkw_act(world, guard, TKW_CALL("patrol", .lanes = MOVEMENT));
    const tkw_action_desc talk = TKW_REPEAT(2, TKW_WAIT(3 * TKW_SECOND), TKW_CALL("mutter"));
    tkw_act(world, guard, TKW_ACTION_WITH(talk, .lanes = SPEECH));
    play(world, 4);

    tkw_act_first(
        world, guard,
        TKW_WAIT(2 * TKW_SECOND, .lanes = MOVEMENT, .blocking = true, .listener = "stun"));
    play(world, 8);
    tkw_world_free(world);
    return 0;
}
