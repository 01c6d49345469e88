/* A torch holds a light that the game's engine must know of. Its hooks keep the engine in step as
 * the torch is cloned, handed over and destroyed, and its own buffer is copied and dropped. */
#include <stdio.h>
#include <string.h>
#include <tickwork/tickwork.h>

enum { PIXELS = 64 };

typedef struct {
    int32_t brightness;
    unsigned char *glow; /* outside memory, of PIXELS bytes */
} Torch;

static const char *who(tkw_world *world, tkw_entity entity)
{
    const char *name = tkw_name(world, entity);
    return name ? name : "a stranger";
}

static void light(tkw_ctx *ctx, tkw_entity bearer, void *value)
{
    printf("%s lights a torch of %d\n", who(ctx->world, bearer), ((Torch *)value)->brightness);
}

static void douse(tkw_ctx *ctx, tkw_entity bearer, void *value)
{
    (void)value;
    printf("%s has no torch now\n", who(ctx->world, bearer));
}

static tkw_status copy_glow(void *to, const void *from, const tkw_allocator *allocator)
{
    Torch *copy = to;
    const Torch *original = from;
    if (!original->glow) return TKW_OK;
    copy->glow = allocator->alloc(PIXELS, 1, allocator->user);
    if (!copy->glow) return TKW_ERROR_MEMORY;
    memcpy(copy->glow, original->glow, PIXELS);
    return TKW_OK;
}

static void drop_glow(void *value, const tkw_allocator *allocator)
{
    Torch *torch = value;
    if (torch->glow) allocator->free(torch->glow, PIXELS, allocator->user);
}

TKW_COMPONENT(Torch, TKW_FIELDS(Torch, brightness, TKW_SKIP(glow)), .init = light, .dispose = douse,
              .copy = copy_glow, .drop = drop_glow);

static void count_torches(tkw_world *world)
{
    printf("in play: %d\n", (int)tkw_count(world, &(tkw_query){.all = TKW_TYPES(Torch)}));
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    const tkw_entity guard = tkw_spawn(world), thief = tkw_spawn(world);
    tkw_set_name(world, guard, "the guard");
    tkw_set_name(world, thief, "the thief");

    unsigned char glow[PIXELS] = {0};
    tkw_set(world, guard, Torch, {7, glow});
    const tkw_entity twin = tkw_clone(world, guard);
    tkw_set_name(world, twin, "the twin");
    tkw_move(world, guard, thief, Torch);
    count_torches(world);

    /* Hiding runs no hook: the thief keeps the torch, and queries pass over both. */
    tkw_enable(world, thief, false);
    count_torches(world);

    tkw_destroy_later(world, twin);
    printf("the twin lasts until the step ends\n");
    tkw_step(world, TKW_SECOND / 60);

    tkw_world_free(world);
    return 0;
}
