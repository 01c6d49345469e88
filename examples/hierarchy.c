/* A ship carries its parts along, and takes them down with it. Its lifeboat gets away. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    int offset; /* from the parent */
    int x;      /* in the world */
} Place;

static void sink(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    printf("%s sinks at %d\n", tkw_name(ctx->world, entity), ((const Place *)value)->x);
}

TKW_COMPONENT(Place, TKW_FIELDS(Place, offset, x), .dispose = sink);

static void follow(const tkw_branch *branches, size_t count, void *user)
{
    (void)user;
    for (size_t i = 0; i < count; i++) {
        Place *place = branches[i].value;
        place->x = ((const Place *)branches[i].parent)->x + place->offset;
    }
}

static tkw_entity build(tkw_world *world, const char *name, int offset)
{
    const tkw_entity entity = tkw_spawn(world);
    tkw_set_name(world, entity, name);
    tkw_set(world, entity, Place, {.offset = offset});
    return entity;
}

static void sail(tkw_world *world, tkw_entity ship, int x)
{
    tkw_get(world, ship, Place)->x = x;
    tkw_propagate(world, Place, follow, NULL);
    printf("ship %d", x);
    for (tkw_iter it = tkw_descendants(world, ship); tkw_next(&it);)
        printf(", %s %d", tkw_name(world, it.entity), tkw_get(world, it.entity, Place)->x);
    printf("\n");
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    const tkw_entity ship = build(world, "ship", 0);
    const tkw_entity mast = build(world, "mast", 5);
    const tkw_entity lifeboat = build(world, "lifeboat", -10);
    tkw_attach(world, mast, ship);
    tkw_attach(world, build(world, "flag", 1), mast);
    tkw_attach(world, lifeboat, ship);
    sail(world, ship, 100);

    tkw_detach(world, lifeboat);
    sail(world, ship, 200);

    tkw_destroy(world, ship);
    printf("the lifeboat is afloat at %d, until the world ends\n",
           tkw_get(world, lifeboat, Place)->x);
    tkw_world_free(world);
    return 0;
}
