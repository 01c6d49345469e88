/* Sprite animation in which each frame has its own delay. A sprite is visited only when its frame
 * changes, and each delay counts from the last deadline, so no frame rate makes a clip drift. */
#include <stdio.h>
#include <tickwork/tickwork.h>

enum { WALK, ATTACK };

static const struct {
    const char *name;
    int frames;
    int milliseconds[4];
} clips[] = {
    [WALK] = {"walk", 4, {100, 150, 100, 150}},
    [ATTACK] = {"attack", 3, {300, 40, 160}},
};

typedef struct {
    int clip, frame;
} Sprite;
TKW_COMPONENT(Sprite, TKW_FIELDS(Sprite, clip, frame));

static tkw_time frame_delay(tkw_ctx *ctx, tkw_entity entity)
{
    const Sprite *sprite = tkw_peek(ctx->world, entity, Sprite);
    return clips[sprite->clip].milliseconds[sprite->frame] * TKW_MILLISECOND;
}

/* Every clip leads back into the walk. */
static tkw_time next_frame(tkw_ctx *ctx, tkw_entity entity)
{
    Sprite *sprite = tkw_get(ctx->world, entity, Sprite);
    if (++sprite->frame == clips[sprite->clip].frames) *sprite = (Sprite){WALK, 0};
    printf("%4d ms: %s %d, shown %d ms late\n", (int)(ctx->due / TKW_MILLISECOND),
           clips[sprite->clip].name, sprite->frame, (int)(ctx->late / TKW_MILLISECOND));
    return frame_delay(ctx, entity);
}

static void play_until(tkw_world *world, tkw_time end)
{
    while (tkw_now(world) < end)
        tkw_step(world, TKW_SECOND / 50);
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    const tkw_system_desc animate = {
        .name = "animate",
        .query.all = TKW_TYPES(Sprite),
        .delay = frame_delay,
        .expired = next_frame,
        .restarted_by = TKW_TYPES(Sprite), /* setting a new clip starts its first delay */
    };
    tkw_system_add(world, &animate);

    const tkw_entity knight = tkw_spawn(world);
    tkw_set(world, knight, Sprite, {WALK, 0});
    play_until(world, 640 * TKW_MILLISECOND);

    puts(" 640 ms: the knight attacks");
    tkw_set(world, knight, Sprite, {ATTACK, 0});
    play_until(world, 1400 * TKW_MILLISECOND);

    tkw_world_free(world);
    return 0;
}
