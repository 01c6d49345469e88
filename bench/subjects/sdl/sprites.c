/* SDL2's software renderer on the sprites workload. It is given the poses, and keeps no entities.
 */
#define SDL_MAIN_HANDLED
#include <SDL.h>

#include "harness/host.h"
#include "subjects/subjects.h"
#include "workloads/sprites.h"

enum { BY_COPY, BY_GEOMETRY };

static SDL_Texture *make_texture(SDL_Renderer *renderer, int image, bool smooth)
{
    uint8_t rgba[SPRITE_SIDE * SPRITE_SIDE * 4], argb[sizeof rgba];
    sprite_pixels(image, rgba);
    SDL_ConvertPixels(SPRITE_SIDE, SPRITE_SIDE, SDL_PIXELFORMAT_RGBA32, rgba, 4 * SPRITE_SIDE,
                      SDL_PIXELFORMAT_ARGB8888, argb, 4 * SPRITE_SIDE);
    SDL_Texture *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888,
                                             SDL_TEXTUREACCESS_STATIC, SPRITE_SIDE, SPRITE_SIDE);
    if (!texture || SDL_UpdateTexture(texture, NULL, argb, 4 * SPRITE_SIDE))
        host_fail(SDL_GetError());
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(texture, smooth ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
    return texture;
}

static void draw_triangles(SDL_Renderer *renderer, SDL_Texture *texture, bench_pose pose)
{
    const float angle = (float)pose.degrees * 3.14159265F / 180;
    const float across = SDL_cosf(angle) * SPRITE_SIDE, down = SDL_sinf(angle) * SPRITE_SIDE;
    SDL_Vertex corners[4];
    for (int i = 0; i < 4; i++) {
        const float u = i & 1 ? 0.5F : -0.5F, v = i & 2 ? 0.5F : -0.5F;
        corners[i] = (SDL_Vertex){
            {(float)pose.x + u * across - v * down, (float)pose.y + u * down + v * across},
            {255, 255, 255, 255},
            {u + 0.5F, v + 0.5F}};
    }
    SDL_RenderGeometry(renderer, texture, corners, 4, (const int[]){0, 1, 2, 2, 1, 3}, 6);
}

static void draw(const bench_run *run, SDL_Renderer *renderer, SDL_Texture *const *textures)
{
    SDL_RenderClear(renderer);
    for (int i = 0; i < run->job.entities; i++) {
        const bench_pose pose = sprite_pose(i, run->step);
        const SDL_Rect to = {pose.x - SPRITE_SIDE / 2, pose.y - SPRITE_SIDE / 2, SPRITE_SIDE,
                             SPRITE_SIDE};
        SDL_Texture *texture = textures[i % SPRITE_IMAGES];
        if (!pose.degrees)
            SDL_RenderCopy(renderer, texture, NULL, &to);
        else if (run->variant == BY_GEOMETRY)
            draw_triangles(renderer, texture, pose);
        else
            SDL_RenderCopyEx(renderer, texture, NULL, &to, pose.degrees, NULL, SDL_FLIP_NONE);
    }
    SDL_RenderFlush(renderer);
}

static void sprites(bench_run *run)
{
    SDL_Surface *screen =
        SDL_CreateRGBSurfaceWithFormat(0, SCREEN_WIDTH, SCREEN_HEIGHT, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer *renderer = screen ? SDL_CreateSoftwareRenderer(screen) : NULL;
    if (!renderer) host_fail(SDL_GetError());
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    SDL_Texture *textures[SPRITE_IMAGES];
    for (int image = 0; image < SPRITE_IMAGES; image++)
        textures[image] = make_texture(renderer, image, run->job.workload == WORK_SMOOTH_SPRITES);
    while (run_step(run))
        draw(run, renderer, textures);
    run->checksum += sprite_checksum(run, screen->pixels);
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(screen);
}

/* Its triangles cannot be smoothed. */
static const bench_way ways[] = {
    {WORK_SPRITES, "SDL_RenderCopyEx", sprites, BY_COPY, 0},
    {WORK_SPRITES, "SDL_RenderGeometry", sprites, BY_GEOMETRY, 0},
    {WORK_SMOOTH_SPRITES, "SDL_RenderCopyEx", sprites, BY_COPY, 0},
    {0},
};

const bench_way *const sdl_ways[] = {ways, NULL};
const char sdl_version[] = BENCH_VERSION(SDL_MAJOR_VERSION, SDL_MINOR_VERSION, SDL_PATCHLEVEL);
