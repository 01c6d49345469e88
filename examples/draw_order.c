/* Three orders over the same sprites: back to front for drawing, front to back for picking, and by
 * size for a menu. Moving a sprite is a plain write, and each order follows by itself. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    char image[8];
    float depth;
    int32_t width, height;
} Sprite;

TKW_COMPONENT(Sprite, TKW_FIELDS(Sprite, image, depth, width, height));

static void draw(tkw_ctx *ctx, tkw_entity entity)
{
    printf(" %s", tkw_get(ctx->world, entity, Sprite)->image);
}

static int compare_areas(const void *first, const void *second, void *user)
{
    const Sprite *a = first, *b = second;
    (void)user;
    return a->width * a->height - b->width * b->height;
}

static void list(tkw_world *world, const char *view)
{
    printf("%s:", view);
    for (tkw_iter it = tkw_system_iterate(world, tkw_system_find(world, view)); tkw_next(&it);)
        printf(" %s", tkw_get(world, it.entity, Sprite)->image);
    printf("\n");
}

static void frame(tkw_world *world)
{
    printf("draw:");
    tkw_step(world, TKW_SECOND / 60);
    printf("\n");
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    const tkw_key depth = TKW_KEY(Sprite, depth);
    const tkw_system_desc orders[] = {
        {.name = "draw", .order_by = depth, .each = draw},
        {.name = "pick", .order_by = depth, .descending = true},
        {.name = "menu", .order_by = TKW_KEY(Sprite, width), .compare = compare_areas},
    };
    for (int i = 0; i < 3; i++)
        tkw_system_add(world, &orders[i]);

    const tkw_entity hero = tkw_spawn(world);
    tkw_set(world, hero, Sprite, {"hero", 1, 2, 3});
    tkw_set(world, tkw_spawn(world), Sprite, {"tree", 2, 3, 9});
    tkw_set(world, tkw_spawn(world), Sprite, {"sky", 0, 80, 45});
    tkw_set(world, tkw_spawn(world), Sprite, {"rock", 2, 4, 1}); /* ties with the tree */
    frame(world);

    tkw_get(world, hero, Sprite)->depth = 3;
    frame(world);
    list(world, "pick");
    list(world, "menu");

    tkw_world_free(world);
    return 0;
}
