/* Starting SDL, and choosing its video driver. */
#include "sdl/window.h"

static const char driver_hint[] = "SDL_VIDEODRIVER";

/* Leaves the program's and the user's choice of driver as it was. Before 2.24 SDL cannot take back
 * a hint, and before 2.0.22 it reads only the environment. */
static bool start_driver(const char *value)
{
    const char *asked = SDL_GetHint(driver_hint);
    char before[256];
    (void)snprintf(before, sizeof before, "%s", asked ? asked : "");
#if SDL_VERSION_ATLEAST(2, 24, 0)
    SDL_SetHintWithPriority(driver_hint, value, SDL_HINT_OVERRIDE);
    const bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    SDL_ResetHint(driver_hint);
    if (*before) SDL_SetHint(driver_hint, before);
#else
    SDL_setenv(driver_hint, value, 1);
    const bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    SDL_setenv(driver_hint, before, 1);
#endif
    return started;
}

static bool shows_nothing(const char *driver)
{
    return !strcmp(driver, "offscreen") || !strcmp(driver, "dummy") || !strcmp(driver, "evdev");
}

static bool is_absolute(const char *path)
{
    return path && *path == '/';
}

/* Wayland's library prints an error of its own if it is tried with nowhere to look for a socket. */
static bool is_hopeless(const char *driver)
{
    return !strcmp(driver, "wayland") && !is_absolute(SDL_getenv("XDG_RUNTIME_DIR")) &&
           !is_absolute(SDL_getenv("WAYLAND_DISPLAY")) && !SDL_getenv("WAYLAND_SOCKET");
}

/* Left to itself, SDL settles for a driver that shows nothing. */
static bool start_any_driver(void)
{
    if (SDL_WasInit(SDL_INIT_VIDEO))
        return !shows_nothing(SDL_GetCurrentVideoDriver()) && !SDL_InitSubSystem(SDL_INIT_VIDEO);
    for (int i = 0; i < SDL_GetNumVideoDrivers(); i++) {
        const char *driver = SDL_GetVideoDriver(i);
        if (!shows_nothing(driver) && !is_hopeless(driver) && start_driver(driver)) return true;
    }
    return false;
}

/* The program or the environment can say otherwise. An SDL that is too old for one ignores it. */
static void set_hints(void)
{
    /* Windows then gives the window all of its pixels, in place of stretching a picture. */
    SDL_SetHintWithPriority("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2", SDL_HINT_DEFAULT);
    SDL_SetHintWithPriority("SDL_WINDOWS_DPI_SCALING", "1", SDL_HINT_DEFAULT);

    /* A pad's buttons go by their place, and not by their letters. */
    SDL_SetHintWithPriority("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0", SDL_HINT_DEFAULT);
}

tkw_status tw2_start_video(tkw_window *window, tkw_error *error)
{
    const char *asked = SDL_GetHint(driver_hint);
    const bool chosen = window->desc.offscreen || (asked && *asked);
    const bool is_first = !SDL_WasInit(SDL_INIT_VIDEO);
    SDL_SetMainReady();
    set_hints();
    const bool started = window->desc.offscreen ? start_driver("offscreen")
                         : chosen               ? SDL_InitSubSystem(SDL_INIT_VIDEO) == 0
                                                : start_any_driver();
    if (!started)
        return tw2_fail(window->world, error, TKW_ERROR_MISSING,
                        "there is no display to open a window on (%s)",
                        chosen ? SDL_GetError() : "check DISPLAY or WAYLAND_DISPLAY");
    window->subsystems = SDL_INIT_VIDEO;

    /* SDL begins with it on, and then an input method takes the game's keys. */
    if (is_first) SDL_StopTextInput();

    /* A machine that has no pads can still be played on. */
    if (!window->desc.no_input && SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0)
        window->subsystems |= SDL_INIT_GAMECONTROLLER;
    return TKW_OK;
}
