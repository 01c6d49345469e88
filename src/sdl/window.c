/* Opening a window, and showing pictures in it. */
#include "sdl/window.h"

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720, DEFAULT_RATE = 60, TEXTURE_PICTURES = 8 };

static bool start_gpu(tkw_window *window)
{
    SDL_RendererInfo info;
    window->renderer = SDL_CreateRenderer(window->window, -1,
                                          SDL_RENDERER_ACCELERATED | SDL_RENDERER_PRESENTVSYNC);
    if (!window->renderer || SDL_GetRendererInfo(window->renderer, &info) ||
        info.flags & SDL_RENDERER_SOFTWARE || !tw2_gpu_start(window))
        return false;
    window->driver = info.name;
    return true;
}

static tkw_status start_cpu(tkw_window *window, tkw_error *error)
{
    window->driver = "cpu";
    if (!window->renderer)
        window->renderer = SDL_CreateRenderer(window->window, -1, SDL_RENDERER_SOFTWARE);
    if (!window->renderer) return tw2_sdl_fail(window, error, "draw in the window");
    window->canvas = tkw_canvas_new(window->world, 1, 1);
    return window->canvas ? TKW_OK : tw2_fail_memory(window->world, error, "tkw_window_open");
}

static tkw_status start(tkw_window *window, tkw_error *error)
{
    tkw_window_desc *desc = &window->desc;
    if (!desc->view.width) desc->view.width = DEFAULT_WIDTH;
    if (!desc->view.height) desc->view.height = DEFAULT_HEIGHT;
    const int width = desc->view.pixel_width ? desc->view.pixel_width : desc->view.width;
    const int height = desc->view.pixel_height ? desc->view.pixel_height : desc->view.height;
    if (TW_MIN(desc->view.width, desc->view.height) < 0 || TW_MIN(width, height) < 0 ||
        TW_MAX(width, height) > TKW_MAX_IMAGE_SIDE || desc->delta < 0)
        return tw2_fail(window->world, error, TKW_ERROR_ARGUMENT,
                        "tkw_window_open: a size or the .delta is negative, or a size is over "
                        "%d; use zero for the default",
                        TKW_MAX_IMAGE_SIDE);
    const tkw_status status = tw2_start_video(window, error);
    if (status) return status;

    window->window = SDL_CreateWindow(desc->title ? desc->title : "Tickwork",
                                      SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                                      SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                                          (desc->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0));
    desc->title = NULL; /* it is the caller's */
    if (!window->window) return tw2_sdl_fail(window, error, "open a window");
    tw2_open_devices(window);
    return !desc->cpu && start_gpu(window) ? TKW_OK : start_cpu(window, error);
}

tkw_window *tkw_window_open(tkw_world *world, const tkw_window_desc *desc, tkw_error *error)
{
    tw2_succeed(error);
    if (tw2_refuse_in_batch(world, "tkw_window_open", error)) return NULL;
    const tkw_allocator *allocator = tkw_world_allocator(world);
    tkw_window *window = tw_alloc(allocator, sizeof *window);
    if (!window) {
        tw2_fail_memory(world, error, "tkw_window_open");
        return NULL;
    }
    *window = (tkw_window){world, allocator, .desc = desc ? *desc : (tkw_window_desc){0}};
    if (!start(window, error)) return window;
    tkw_window_close(window);
    return NULL;
}

void tkw_window_close(tkw_window *window)
{
    if (!window) return;
    if (tkw_refuse_in_batch(window->world, "tkw_window_close")) return;
    tw2_close_devices(window);
    if (window->renderer) SDL_DestroyRenderer(window->renderer); /* and its textures */
    if (window->window) SDL_DestroyWindow(window->window);
    SDL_QuitSubSystem(window->subsystems);
    if (!SDL_WasInit(SDL_INIT_EVERYTHING)) SDL_Quit();
    tkw_canvas_free(window->canvas);
    TW_RELEASE(window->allocator, window->uploads);
    TW_RELEASE(window->allocator, window->bound);
    TW_RELEASE(window->allocator, window->vertices);
    tw_free(window->allocator, window, sizeof *window);
}

const char *tkw_window_driver(const tkw_window *window)
{
    return window->driver;
}

tkw_render_desc tkw_window_view(tkw_window *window)
{
    if (tkw_refuse_in_batch(window->world, "tkw_window_view")) return window->desc.view;
    tkw_render_desc view = window->desc.view;
    int width = 0, height = 0;
    SDL_GetRendererOutputSize(window->renderer, &width, &height);
    view.pixel_width = TW_MAX(width, 1);
    view.pixel_height = TW_MAX(height, 1);
    return view;
}

static tkw_status draw_on_cpu(tkw_window *window, const tkw_draw_list *list)
{
    const tkw_status status = tkw_canvas_draw(window->canvas, list);
    if (status) return status;
    int width = 0, height = 0;
    if (window->screen) SDL_QueryTexture(window->screen, NULL, NULL, &width, &height);
    if (width != list->width || height != list->height) {
        if (window->screen) SDL_DestroyTexture(window->screen);
        window->screen = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888,
                                           SDL_TEXTUREACCESS_STREAMING, list->width, list->height);
    }
    const SDL_Rect whole = {0, 0, list->width, list->height};
    if (!window->screen ||
        SDL_UpdateTexture(window->screen, NULL, window->canvas->pixels, 4 * list->width) ||
        SDL_RenderCopy(window->renderer, window->screen, NULL, &whole))
        return tw2_sdl_fail(window, NULL, "draw");
    return TKW_OK;
}

tkw_status tkw_window_draw(tkw_window *window, const tkw_draw_list *list)
{
    if (tkw_refuse_in_batch(window->world, "tkw_window_draw")) return TKW_ERROR_BUSY;
    if (!list) return TKW_ERROR_ARGUMENT;
    return window->canvas ? draw_on_cpu(window, list) : tw2_gpu_draw(window, list);
}

/* Where the display does not hold it back, as in a hidden window, it keeps near that one's rate. */
static void keep_pace(tkw_window *window)
{
    SDL_DisplayMode mode;
    const bool known =
        !SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window->window), &mode) &&
        mode.refresh_rate > 0;
    const Uint64 second = SDL_GetPerformanceFrequency(), now = SDL_GetPerformanceCounter();
    const Uint64 period = second / (Uint64)(known ? mode.refresh_rate : DEFAULT_RATE) * 9 / 10;
    if (now < window->next_due) SDL_Delay((Uint32)((window->next_due - now) * 1000 / second));
    window->next_due = TW_MAX(now, window->next_due) + period;
}

void tkw_window_show(tkw_window *window)
{
    if (tkw_refuse_in_batch(window->world, "tkw_window_show")) return;
    SDL_RenderPresent(window->renderer);
    window->pictures++;
    tw2_gpu_forget(window, TEXTURE_PICTURES);
    keep_pace(window);
}

tkw_canvas *tkw_window_read(tkw_window *window)
{
    if (tkw_refuse_in_batch(window->world, "tkw_window_read")) return NULL;
    const tkw_render_desc view = tkw_window_view(window);
    tkw_canvas *canvas = tkw_canvas_new(window->world, view.pixel_width, view.pixel_height);
    if (!canvas) return NULL;
    if (SDL_RenderReadPixels(window->renderer, &(SDL_Rect){0, 0, canvas->width, canvas->height},
                             SDL_PIXELFORMAT_ARGB8888, canvas->pixels, 4 * canvas->width)) {
        tw2_sdl_fail(window, NULL, "read the picture");
        tkw_canvas_free(canvas);
        return NULL;
    }
    for (size_t i = 0; i < (size_t)canvas->width * (size_t)canvas->height; i++)
        canvas->pixels[i] |= 0xff000000U;
    return canvas;
}
