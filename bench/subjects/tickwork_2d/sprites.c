/* Tickwork on the sprites workload: a step, the draw list, and the CPU back end. */
#include <tickwork/2d.h>

#include "subjects/tickwork/world.h"
#include "workloads/sprites.h"

static void populate(tkw_world *world, const bench_run *run)
{
    uint8_t pixels[SPRITE_IMAGES][SPRITE_SIDE * SPRITE_SIDE * 4];
    for (int image = 0; image < SPRITE_IMAGES; image++)
        sprite_pixels(image, pixels[image]);
    tkw_image_add(world,
                  &(tkw_image_desc){.name = "discs.png",
                                    .pixels = (const uint8_t *)pixels,
                                    .width = SPRITE_SIDE,
                                    .height = SPRITE_SIDE * SPRITE_IMAGES,
                                    .frame_height = SPRITE_SIDE},
                  NULL);
    tkw_entity *entities = run->handles;
    tkw_render_target2d look = tkw_sprite("discs.png", NULL);
    look.pixelated = run->job.workload == WORK_SPRITES;
    for (int i = 0; i < run->job.entities; i++) {
        look.frame = i % SPRITE_IMAGES;
        entities[i] = tkw_spawn(world);
        tkw_add(world, entities[i], tkw_transform2d);
        tkw_set(world, entities[i], tkw_render_target2d, look);
    }
    tkw_settle(world);
}

static void sprites(bench_run *run)
{
    tkw_world *world = world_new(run);
    tkw_2d_add(world, NULL);
    populate(world, run);
    const tkw_entity *entities = run->handles;
    tkw_canvas *canvas = tkw_canvas_new(world, SCREEN_WIDTH, SCREEN_HEIGHT);
    while (run_step(run)) {
        for (int i = 0; i < run->job.entities; i++) {
            const bench_pose pose = sprite_pose(i, run->step);
            tkw_transform2d *transform = tkw_get(world, entities[i], tkw_transform2d);
            transform->x = (float)pose.x;
            transform->y = (float)pose.y;
            transform->rotation = (float)(pose.degrees * TKW_PI / 180);
        }
        world_step(world);
        tkw_canvas_draw(canvas, tkw_render(world, &(tkw_render_desc){.width = SCREEN_WIDTH,
                                                                     .height = SCREEN_HEIGHT}));
    }
    run->checksum += sprite_checksum(run, canvas->pixels);
    tkw_canvas_free(canvas);
    tkw_world_free(world);
}

const bench_way tickwork_sprite_ways[] = {
    {WORK_SPRITES, "tkw_render and a canvas", sprites, 0, 0},
    {WORK_SMOOTH_SPRITES, "tkw_render and a canvas", sprites, 0, 0},
    {0},
};
