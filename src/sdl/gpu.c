/* The GPU back end: one SDL_RenderGeometry for each run of quads with the same texture. */
#include <stdlib.h>

#include "sdl/window.h"

enum { QUAD_VERTICES = 6, MOST_VERTICES = QUAD_VERTICES * 8192 };

bool tw2_gpu_start(tkw_window *window)
{
    window->blending = SDL_ComposeCustomBlendMode(
        SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD,
        SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
    return SDL_SetRenderDrawBlendMode(window->renderer, window->blending) == 0;
}

void tw2_gpu_forget(tkw_window *window, uint64_t pictures)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < window->uploads.count; i++) {
        const tw2_upload upload = window->uploads.at[i];
        if (window->pictures - upload.used < pictures)
            window->uploads.at[kept++] = upload;
        else
            SDL_DestroyTexture(upload.texture);
    }
    window->uploads.count = kept;
}

static int by_key(const void *a, const void *b)
{
    const uint64_t x = ((const tw2_upload *)a)->key, y = ((const tw2_upload *)b)->key;
    return (x > y) - (x < y);
}

/* Binds those of the list's textures that earlier pictures have uploaded. */
static void bind_uploaded(tkw_window *window, const tkw_draw_list *list)
{
    for (size_t i = 0; window->uploads.count && i < list->texture_count; i++)
        window->bound.at[i] =
            bsearch(&(tw2_upload){.key = list->textures[i].key}, window->uploads.at,
                    window->uploads.count, sizeof(tw2_upload), by_key);
}

/* There must be room for another upload. NULL on failure. */
static tw2_upload *upload(tkw_window *window, const tkw_texture *texture)
{
    SDL_Texture *made =
        SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC,
                          texture->width, texture->height);
    if (!made) return NULL;
    if (SDL_SetTextureBlendMode(made, window->blending) ||
        SDL_SetTextureScaleMode(made,
                                texture->smooth ? SDL_ScaleModeLinear : SDL_ScaleModeNearest) ||
        SDL_UpdateTexture(made, NULL, texture->pixels, 4 * texture->width)) {
        SDL_DestroyTexture(made);
        return NULL;
    }
    TW_PUSH(window->uploads, ((tw2_upload){texture->key, made, window->pictures}));
    return &window->uploads.at[window->uploads.count - 1];
}

static SDL_Color colour_of(uint32_t argb)
{
    return (SDL_Color){(Uint8)(argb >> 16), (Uint8)(argb >> 8), (Uint8)argb, (Uint8)(argb >> 24)};
}

static void put_corners(SDL_Vertex *vertices, const tkw_quad *quad, SDL_FPoint texel)
{
    static const int corners[QUAD_VERTICES] = {0, 1, 2, 2, 1, 3};
    const tkw_matrix m = quad->matrix;
    for (int i = 0; i < QUAD_VERTICES; i++) {
        const float x = corners[i] & 1 ? (float)quad->source.width : 0;
        const float y = corners[i] & 2 ? (float)quad->source.height : 0;
        vertices[i] = (SDL_Vertex){
            {m.xx * x + m.xy * y + m.x, m.yx * x + m.yy * y + m.y},
            colour_of(quad->colour),
            {((float)quad->source.x + x) * texel.x, ((float)quad->source.y + y) * texel.y}};
    }
}

/* Draws the run that begins at *at, and moves that past it. */
static bool draw_run(tkw_window *window, const tkw_draw_list *list, size_t *at)
{
    const int index = list->quads[*at].texture;
    SDL_Texture *texture = NULL;
    SDL_FPoint texel = {0, 0};
    if (index >= 0) {
        const tkw_texture *from = &list->textures[index];
        if (!window->bound.at[index]) window->bound.at[index] = upload(window, from);
        tw2_upload *bound = window->bound.at[index];
        if (!bound) return false;
        bound->used = window->pictures;
        texture = bound->texture;
        texel = (SDL_FPoint){1 / (float)from->width, 1 / (float)from->height};
    }
    int count = 0;
    for (; *at < list->quad_count && list->quads[*at].texture == index && count < MOST_VERTICES;
         count += QUAD_VERTICES)
        put_corners(window->vertices.at + count, &list->quads[(*at)++], texel);
    return SDL_RenderGeometry(window->renderer, texture, window->vertices.at, count, NULL, 0) == 0;
}

static bool begin_picture(SDL_Renderer *renderer, const tkw_draw_list *list)
{
    const SDL_Rect view = {list->view.x, list->view.y, list->view.width, list->view.height};
    const SDL_Color back = colour_of(list->background);
    if (list->clears &&
        (SDL_RenderSetClipRect(renderer, NULL) || SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255) ||
         SDL_RenderClear(renderer) ||
         SDL_SetRenderDrawColor(renderer, back.r, back.g, back.b, 255) ||
         SDL_RenderFillRect(renderer, &view)))
        return false;
    return SDL_RenderSetClipRect(renderer, &view) == 0;
}

tkw_status tw2_gpu_draw(tkw_window *window, const tkw_draw_list *list)
{
    const tkw_allocator *allocator = window->allocator;
    window->bound.count = 0;
    if (!TW_EXTEND(allocator, window->bound, list->texture_count) ||
        !TW_RESERVE(allocator, window->uploads, window->uploads.count + list->texture_count) ||
        !TW_RESERVE(allocator, window->vertices,
                    TW_MIN(list->quad_count * QUAD_VERTICES, MOST_VERTICES)))
        return tw2_fail_memory(window->world, NULL, "tkw_window_draw");
    bind_uploaded(window, list);
    const uint32_t uploaded = window->uploads.count;
    bool drawn = begin_picture(window->renderer, list);
    for (size_t at = 0; at < list->quad_count && drawn;)
        drawn = draw_run(window, list, &at);
    if (window->uploads.count > uploaded)
        qsort(window->uploads.at, window->uploads.count, sizeof(tw2_upload), by_key);
    return drawn ? TKW_OK : tw2_sdl_fail(window, NULL, "draw");
}
