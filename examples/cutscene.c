/* A cutscene as one expression. It is played at two frame rates, and every line comes at the same
 * moment in both. The third time, the player skips it. */
#include <stdio.h>
#include <tickwork/tickwork.h>

#define SECOND TKW_SECOND

typedef struct {
    float x, opacity;
} Actor;

typedef struct {
    char text[32];
} Line;

TKW_COMPONENT(Actor, TKW_FIELDS(Actor, x, opacity), TKW_DEFAULTS(Actor, {.opacity = 1}));
TKW_DESCRIBE(Line, TKW_FIELDS(Line, text));
TKW_TAG(Skip);

static void say(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action, (void)entity;
    printf("  %.2f s: %s\n", tkw_to_seconds(ctx->due), ((const Line *)ctx->state)->text);
}

#define SAY(words) TKW_CALL_WITH("say", Line, {words})

static tkw_action begin_cutscene(tkw_world *world, tkw_entity hero, tkw_entity ghost)
{
    /* clang-format off */
    const tkw_action_desc scene = TKW_SERIAL(
        TKW_WAIT(SECOND / 2),
        SAY("Who goes there?"),
        TKW_PARALLEL(
            TKW_TWEEN_TO(Actor, x, 80, 2 * SECOND, .ease = TKW_EASE_OUT_QUAD, .target = hero),
            TKW_REPEAT(2, TKW_WAIT(SECOND / 4), SAY("Boo!"))),
        SAY("Begone!"),
        TKW_TWEEN_TO(Actor, opacity, 0, SECOND, .target = ghost));

    /* Whether it is watched or skipped, it leaves the world the same. */
    const tkw_action_desc ending = TKW_SERIAL(
        TKW_TWEEN_TO(Actor, x, 80, 0, .target = hero),
        TKW_DESTROY(.target = ghost),
        SAY("The end"));
    /* clang-format on */

    const tkw_entity nobody = {0, 0}; /* so it goes in the world's own list */
    return tkw_act(world, nobody, TKW_SERIAL(TKW_RACE(scene, TKW_WAIT_EVENT(Skip)), ending));
}

static void play(int frame_rate, int skip_at_frame)
{
    printf("at %d frames a second%s\n", frame_rate, skip_at_frame ? ", skipping" : "");
    tkw_world *world = tkw_world_new(NULL);
    tkw_action_register(
        world, &(tkw_action_type){.name = "say", .state = TKW_TYPE_OF(Line), .start = say});
    const tkw_entity hero = tkw_spawn(world), ghost = tkw_spawn(world);
    tkw_add(world, hero, Actor);
    tkw_add(world, ghost, Actor);

    const tkw_action cutscene = begin_cutscene(world, hero, ghost);
    for (int frame = 1; tkw_action_get(world, cutscene).state != TKW_ACTION_ENDED; frame++) {
        tkw_step(world, SECOND / frame_rate);
        if (frame == skip_at_frame) tkw_send_value(world, hero, TKW_TYPE_OF(Skip), NULL);
    }
    printf("  the hero is at %g, and the ghost %s\n", (double)tkw_get(world, hero, Actor)->x,
           tkw_alive(world, ghost) ? "remains" : "is gone");
    tkw_world_free(world);
}

int main(void)
{
    play(60, 0);
    play(3, 0);
    play(60, 36);
    return 0;
}
