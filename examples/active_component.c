/* An active component. A Torch finds the lighting system's state by injection, joins the system's
 * list in `init` and leaves it in `dispose`. The system has no query: it walks its own list, in the
 * order in which the torches were lit. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    int brightness; /* of all torches together */
} Lighting;

TKW_DESCRIBE(Lighting, TKW_FIELDS(Lighting, brightness));

typedef struct {
    int brightness, fuel;
    TKW_REF(Lighting) lighting;
    tkw_node node;
} Torch;

TKW_EXTERN(Torch);

static tkw_list torches(void)
{
    return (tkw_list){.node = TKW_KEY(Torch, node)};
}

static void light(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    const Torch *torch = value;
    tkw_use(ctx->world, torch->lighting, Lighting)->brightness += torch->brightness;
    tkw_list_push_back(ctx->world, torches(), entity);
}

static void put_out(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    const Torch *torch = value;
    Lighting *lighting = tkw_use(ctx->world, torch->lighting, Lighting);
    if (lighting) lighting->brightness -= torch->brightness; /* the system may have gone first */
    tkw_list_unlink(ctx->world, torches().node, entity);
}

TKW_COMPONENT(Torch,
              TKW_FIELDS(Torch, brightness, fuel, TKW_NEEDS(lighting, Lighting, NULL),
                         TKW_NODE(node)),
              .init = light, .dispose = put_out);

static void burn(tkw_ctx *ctx)
{
    const Lighting *lighting = ctx->state;
    printf("brightness %d:", lighting->brightness);
    for (tkw_iter it = tkw_list_forward(ctx->world, torches()); tkw_next(&it);) {
        printf(" %s", tkw_name(ctx->world, it.entity));
        if (--tkw_get(ctx->world, it.entity, Torch)->fuel == 0)
            tkw_remove(ctx->world, it.entity, Torch);
    }
    printf("\n");
}

static void place_torch(tkw_world *world, const char *name, int brightness, int fuel)
{
    const tkw_entity entity = tkw_spawn(world);
    tkw_set_name(world, entity, name);
    tkw_set(world, entity, Torch, {.brightness = brightness, .fuel = fuel});
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    tkw_system_add(world, &(tkw_system_desc){
                              .name = "lighting", .state = TKW_TYPE_OF(Lighting), .update = burn});

    place_torch(world, "gate", 5, 3);
    place_torch(world, "hall", 2, 1);
    place_torch(world, "tower", 9, 2);
    for (int step = 0; step < 4; step++)
        tkw_step(world, TKW_SECOND);
    tkw_world_free(world);
    return 0;
}
