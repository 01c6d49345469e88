/* Drawing a world with your own code, smoothly and from back to front. See docs/recipes.md. */
#include <stdio.h>
#include <string.h>
#include <tickwork/tickwork.h>

/* The renderer. Its screen is one line of text, and its images are letters. */
static char screen[22];

static void draw_image(int32_t image, float x)
{
    const int column = (int)(x + 0.5f);
    if (column >= 0 && column < (int)sizeof screen - 1) screen[column] = (char)image;
}

typedef struct {
    float x, previous_x, speed;
} Body;

typedef struct {
    int32_t image, depth;
} Sprite;

TKW_COMPONENT(Body, TKW_FIELDS(Body, x, previous_x, speed));
TKW_COMPONENT(Sprite, TKW_FIELDS(Sprite, image, depth));

static void move_bodies(tkw_batch *batch)
{
    Body *body = tkw_write(batch, Body);
    for (int i = 0; i < batch->count; i++) {
        body[i].previous_x = body[i].x;
        body[i].x += body[i].speed * batch->dt;
    }
}

static void add_motion_and_view(tkw_world *world)
{
    tkw_phase_add(world,
                  &(tkw_phase_desc){.name = "physics", .fixed = true, .period = TKW_SECOND / 30});
    tkw_system_add(world, &(tkw_system_desc){.name = "move",
                                             .phase = "physics",
                                             .writes = TKW_TYPES(Body),
                                             .batch = move_bodies});
    tkw_system_add(world, &(tkw_system_desc){.name = "back to front",
                                             .query.all = TKW_TYPES(Body),
                                             .order_by = TKW_KEY(Sprite, depth),
                                             .descending = true});
}

static void draw_world(tkw_world *world)
{
    const float blend = tkw_phase_progress(world, "physics").fraction;
    const tkw_system view = tkw_system_find(world, "back to front");
    for (tkw_iter it = tkw_system_iterate(world, view); tkw_next(&it);) {
        const Body *body = tkw_peek(world, it.entity, Body);
        const Sprite *sprite = tkw_peek(world, it.entity, Sprite);
        draw_image(sprite->image, body->previous_x + (body->x - body->previous_x) * blend);
    }
}

static void spawn(tkw_world *world, Sprite sprite, float x, float speed)
{
    const tkw_entity entity = tkw_spawn(world);
    tkw_set(world, entity, Body, {.x = x, .previous_x = x, .speed = speed});
    tkw_set(world, entity, Sprite, sprite);
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    add_motion_and_view(world);
    spawn(world, (Sprite){.image = 'T', .depth = 1}, 4, 0);   /* a tree, in front */
    spawn(world, (Sprite){.image = 'o', .depth = 2}, 0, 120); /* a ball */
    spawn(world, (Sprite){.image = '^', .depth = 3}, 10, 0);  /* a hill, behind */

    for (int frame = 0; frame < 8; frame++) { /* two frames for each run of the physics */
        tkw_step(world, TKW_SECOND / 60);
        memset(screen, '.', sizeof screen - 1);
        draw_world(world);
        puts(screen);
    }
    tkw_world_free(world);
    return 0;
}
