/* What the files of tickwork-sdl share. */
#ifndef TW_SDL_WINDOW_H
#define TW_SDL_WINDOW_H

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <tickwork/window.h>

#include "2d/common/fail.h"
#include "base/memory.h"

#if !SDL_VERSION_ATLEAST(2, 0, 18)
#error "tickwork-sdl needs SDL 2.0.18 or later, for SDL_RenderGeometry"
#endif

typedef struct tw2_upload {
    uint64_t key;
    SDL_Texture *texture;
    uint64_t used; /* the last picture that needed it */
} tw2_upload;

struct tkw_window {
    tkw_world *world;
    const tkw_allocator *allocator;
    tkw_window_desc desc;
    Uint32 subsystems; /* that it has started */
    SDL_Window *window;
    SDL_Renderer *renderer;
    const char *driver;
    uint64_t pictures; /* that have been shown */
    Uint64 next_due;   /* the earliest time to end the next show, by SDL's counter */

    /* On the GPU. */
    SDL_BlendMode blending;
    TW_ARRAY(tw2_upload) uploads; /* between draws, in the order of their keys */
    TW_ARRAY(tw2_upload *) bound; /* during a draw: for each of the list's textures, or NULL */
    TW_ARRAY(SDL_Vertex) vertices;

    /* Or on the CPU. */
    tkw_canvas *canvas;
    SDL_Texture *screen;

    SDL_GameController *pads[TKW_MAX_PADS];
    bool held[TKW_MAX_BUTTONS]; /* what it has fed as down */
    bool closed;
};

#define tw2_sdl_fail(window, error, what)                                             \
    tw2_fail((window)->world, error, TKW_ERROR_MISSING, "SDL could not %s: %s", what, \
             SDL_GetError())

/* False if the renderer cannot blend as draw lists need. */
bool tw2_gpu_start(tkw_window *window);
tkw_status tw2_gpu_draw(tkw_window *window, const tkw_draw_list *list);

/* Frees the textures that the last `pictures` did not need. Zero frees all. */
void tw2_gpu_forget(tkw_window *window, uint64_t pictures);

/* Starts the parts of SDL that the window needs. */
tkw_status tw2_start_video(tkw_window *window, tkw_error *error);

void tw2_open_devices(tkw_window *window);
void tw2_close_devices(tkw_window *window);

#endif
