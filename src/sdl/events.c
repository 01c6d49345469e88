/* From SDL's events to a world's input. */
#include "sdl/window.h"

_Static_assert((int)SDL_SCANCODE_A == TKW_KEY_A && (int)SDL_SCANCODE_UP == TKW_KEY_UP &&
                   (int)SDL_SCANCODE_RGUI == TKW_KEY_RIGHT_SUPER,
               "both number keys as USB does");
_Static_assert((int)SDL_CONTROLLER_BUTTON_DPAD_RIGHT == TKW_PAD_RIGHT - TKW_PAD_SOUTH,
               "both have a pad's buttons in one order");

/* The inverse of how tkw_render fits the view into the picture. */
static void feed_mouse(tkw_window *window, int x, int y)
{
    const tkw_render_desc *view = &window->desc.view;
    int width, height;
    SDL_GetWindowSize(window->window, &width, &height);
    if (width <= 0 || height <= 0) return;
    const float unit =
        TW_MAX((float)view->width / (float)width, (float)view->height / (float)height);
    tkw_feed_mouse(window->world, ((float)x - (float)width / 2) * unit + (float)view->width / 2,
                   ((float)y - (float)height / 2) * unit + (float)view->height / 2);
}

/* With NULL, the first free place. -1 if there is none. */
static int place_of(const tkw_window *window, const SDL_GameController *pad)
{
    for (int i = 0; i < TKW_MAX_PADS; i++)
        if (window->pads[i] == pad) return i;
    return -1;
}

static int pad_of(const tkw_window *window, SDL_JoystickID id)
{
    const SDL_GameController *pad = SDL_GameControllerFromInstanceID(id);
    return pad ? place_of(window, pad) : -1;
}

static void plug_in(tkw_window *window, int device)
{
    const int place = place_of(window, NULL);
    if (place >= 0 && pad_of(window, SDL_JoystickGetDeviceInstanceID(device)) < 0)
        window->pads[place] = SDL_GameControllerOpen(device);
}

static void unplug(tkw_window *window, int pad)
{
    if (pad < 0) return;
    SDL_GameControllerClose(window->pads[pad]);
    window->pads[pad] = NULL;
    tkw_feed_pad(window->world, pad, &(tkw_pad){0});
    for (int button = 0; button < TKW_NEXT_PAD; button++)
        tkw_feed_button(window->world, TKW_PAD_SOUTH + pad * TKW_NEXT_PAD + button, false);
}

void tw2_close_pads(tkw_window *window)
{
    for (int i = 0; i < TKW_MAX_PADS; i++)
        if (window->pads[i]) SDL_GameControllerClose(window->pads[i]);
}

static void feed_axis(tkw_window *window, const SDL_ControllerAxisEvent *event)
{
    const int pad = pad_of(window, event->which);
    if (pad < 0) return;
    tkw_pad axes = tkw_pending_input(window->world)->pads[pad];
    float *const each[] = {&axes.left_x,  &axes.left_y,       &axes.right_x,
                           &axes.right_y, &axes.left_trigger, &axes.right_trigger};
    if (event->axis >= TW_LENGTH(each)) return;
    *each[event->axis] = (float)TW_MAX(event->value, -INT16_MAX) / INT16_MAX;
    tkw_feed_pad(window->world, pad, &axes);
}

static void feed_pad_button(tkw_window *window, const SDL_ControllerButtonEvent *event)
{
    const int pad = pad_of(window, event->which);
    if (pad >= 0 && event->button < TKW_NEXT_PAD)
        tkw_feed_button(window->world, TKW_PAD_SOUTH + pad * TKW_NEXT_PAD + event->button,
                        event->state == SDL_PRESSED);
}

/* SDL itself releases the keys when the window loses the focus. */
static void feed(tkw_window *window, const SDL_Event *event)
{
    tkw_world *world = window->world;
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if ((int)event->key.keysym.scancode < TKW_MOUSE_LEFT)
            tkw_feed_button(world, (int)event->key.keysym.scancode, event->type == SDL_KEYDOWN);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        feed_mouse(window, event->button.x, event->button.y);
        if (event->button.button >= SDL_BUTTON_LEFT && event->button.button <= SDL_BUTTON_X2)
            tkw_feed_button(world, TKW_MOUSE_LEFT + event->button.button - SDL_BUTTON_LEFT,
                            event->type == SDL_MOUSEBUTTONDOWN);
        break;
    case SDL_MOUSEMOTION: feed_mouse(window, event->motion.x, event->motion.y); break;
    case SDL_MOUSEWHEEL: tkw_feed_wheel(world, event->wheel.preciseX, event->wheel.preciseY); break;
    case SDL_CONTROLLERDEVICEADDED: plug_in(window, event->cdevice.which); break;
    case SDL_CONTROLLERDEVICEREMOVED: unplug(window, pad_of(window, event->cdevice.which)); break;
    case SDL_CONTROLLERAXISMOTION: feed_axis(window, &event->caxis); break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP: feed_pad_button(window, &event->cbutton); break;
    default: break;
    }
}

bool tkw_window_poll(tkw_window *window)
{
    if (tkw_refuse_in_batch(window->world, "tkw_window_poll")) return !window->closed;
    const bool feeds = !window->desc.no_input && tkw_pending_input(window->world);
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) window->closed = true;
        if (event.type == SDL_RENDER_DEVICE_RESET) tw2_gpu_forget(window, 0);
        if (feeds) feed(window, &event);
    }
    return !window->closed;
}
