/* From SDL's events to a world's input. */
#include "sdl/window.h"

_Static_assert((int)SDL_SCANCODE_A == TKW_KEY_A && (int)SDL_SCANCODE_UP == TKW_KEY_UP &&
                   (int)SDL_SCANCODE_RGUI == TKW_KEY_RIGHT_SUPER,
               "both number keys as USB does");
_Static_assert((int)SDL_CONTROLLER_BUTTON_DPAD_RIGHT == TKW_PAD_RIGHT - TKW_PAD_SOUTH,
               "both have a pad's buttons in one order");

static bool feeds(const tkw_window *window)
{
    return !window->desc.no_input && tkw_pending_input(window->world);
}

static void feed_button(tkw_window *window, int button, bool down)
{
    window->held[button] = down;
    tkw_feed_button(window->world, button, down);
}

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

static float axis_share(Sint16 value)
{
    return (float)TW_MAX(value, -INT16_MAX) / INT16_MAX;
}

/* SDL has no events for what was held already. A pad that is gone holds nothing. */
static void feed_whole_pad(tkw_window *window, int place)
{
    SDL_GameController *pad = window->pads[place];
    if (!feeds(window)) return;
    float axes[SDL_CONTROLLER_AXIS_MAX] = {0};
    for (int axis = 0; pad && axis < SDL_CONTROLLER_AXIS_MAX; axis++)
        axes[axis] = axis_share(SDL_GameControllerGetAxis(pad, (SDL_GameControllerAxis)axis));
    tkw_feed_pad(window->world, place,
                 &(tkw_pad){axes[0], axes[1], axes[2], axes[3], axes[4], axes[5]});
    for (int button = 0; button < TW_MIN(SDL_CONTROLLER_BUTTON_MAX, (int)TKW_NEXT_PAD); button++)
        feed_button(window, TKW_PAD_SOUTH + place * TKW_NEXT_PAD + button,
                    pad && SDL_GameControllerGetButton(pad, (SDL_GameControllerButton)button));
}

/* SDL tells of each pad only once, which may have been to an earlier window, or when there was no
 * free place for it. */
void tw2_open_devices(tkw_window *window)
{
    if (!(window->subsystems & SDL_INIT_GAMECONTROLLER)) return;
    for (int device = 0; device < SDL_NumJoysticks(); device++) {
        const int place = place_of(window, NULL);
        if (place < 0 || !SDL_IsGameController(device) ||
            pad_of(window, SDL_JoystickGetDeviceInstanceID(device)) >= 0)
            continue;
        window->pads[place] = SDL_GameControllerOpen(device);
        if (window->pads[place]) feed_whole_pad(window, place);
    }
}

static void unplug(tkw_window *window, int place)
{
    if (place < 0 || !window->pads[place]) return;
    SDL_GameControllerClose(window->pads[place]);
    window->pads[place] = NULL;
    feed_whole_pad(window, place);
}

void tw2_close_devices(tkw_window *window)
{
    for (int place = 0; place < TKW_MAX_PADS; place++)
        unplug(window, place);
    for (int button = 0; button < TKW_MAX_BUTTONS; button++)
        if (window->held[button] && feeds(window)) feed_button(window, button, false);
}

static void feed_axis(tkw_window *window, const SDL_ControllerAxisEvent *event)
{
    const int pad = pad_of(window, event->which);
    if (pad < 0) return;
    tkw_pad axes = tkw_pending_input(window->world)->pads[pad];
    float *const each[] = {&axes.left_x,  &axes.left_y,       &axes.right_x,
                           &axes.right_y, &axes.left_trigger, &axes.right_trigger};
    if (event->axis >= TW_LENGTH(each)) return;
    *each[event->axis] = axis_share(event->value);
    tkw_feed_pad(window->world, pad, &axes);
}

static void feed_pad_button(tkw_window *window, const SDL_ControllerButtonEvent *event)
{
    const int pad = pad_of(window, event->which);
    if (pad >= 0 && event->button < TKW_NEXT_PAD)
        feed_button(window, TKW_PAD_SOUTH + pad * TKW_NEXT_PAD + event->button,
                    event->state == SDL_PRESSED);
}

static void feed_wheel(tkw_window *window, const SDL_MouseWheelEvent *event)
{
    const float way = event->direction == SDL_MOUSEWHEEL_FLIPPED ? -1 : 1;
    tkw_feed_wheel(window->world, way * event->preciseX, way * event->preciseY);
}

/* SDL itself releases the keys when the window loses the focus. */
static void feed(tkw_window *window, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if ((int)event->key.keysym.scancode < TKW_MOUSE_LEFT)
            feed_button(window, (int)event->key.keysym.scancode, event->type == SDL_KEYDOWN);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        feed_mouse(window, event->button.x, event->button.y);
        if (event->button.button >= SDL_BUTTON_LEFT && event->button.button <= SDL_BUTTON_X2)
            feed_button(window, TKW_MOUSE_LEFT + event->button.button - SDL_BUTTON_LEFT,
                        event->type == SDL_MOUSEBUTTONDOWN);
        break;
    case SDL_MOUSEMOTION: feed_mouse(window, event->motion.x, event->motion.y); break;
    case SDL_MOUSEWHEEL: feed_wheel(window, &event->wheel); break;
    case SDL_CONTROLLERDEVICEADDED: tw2_open_devices(window); break;
    case SDL_CONTROLLERDEVICEREMOVED:
        unplug(window, pad_of(window, event->cdevice.which));
        tw2_open_devices(window);
        break;
    case SDL_CONTROLLERAXISMOTION: feed_axis(window, &event->caxis); break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP: feed_pad_button(window, &event->cbutton); break;
    default: break;
    }
}

bool tkw_window_poll(tkw_window *window)
{
    if (tkw_refuse_in_batch(window->world, "tkw_window_poll")) return !window->closed;
    const bool feeding = feeds(window);
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) window->closed = true;
        if (event.type == SDL_RENDER_DEVICE_RESET) tw2_gpu_forget(window, 0);
        if (feeding) feed(window, &event);
    }
    return !window->closed;
}
