/* The main loop of a game in a window. */
#include "sdl/window.h"

/* A longer frame, as under a debugger, counts for only this much. */
#define LONGEST_FRAME (TKW_SECOND / 4)

typedef struct runner {
    tkw_window *window;
    tkw_time delta, owed;
    Uint64 then;
    bool paused; /* by the inspector */
    tkw_status status;
} runner;

/* These return false to end the run. */
static bool step(runner *run)
{
    const tkw_window_desc *desc = &run->window->desc;
    tkw_world *world = run->window->world;
    run->owed -= run->delta;
    if (run->owed < run->delta) tkw_remember_poses(world);
    if (desc->step) return desc->step(world, run->delta, desc->user) && !tkw_take_stop(world);
    const tkw_status status = tkw_step(world, run->delta);
    if (status != TKW_ERROR_BEHIND) run->status = status;
    return !tkw_take_stop(world) && !run->status;
}

static bool catch_up(runner *run)
{
    const Uint64 now = SDL_GetPerformanceCounter();
    const tkw_time passed =
        tkw_seconds((double)(now - run->then) / (double)SDL_GetPerformanceFrequency());
    run->then = now;
    const tkw_pace pace = tkw_attend(run->window->world);
    run->owed += (tkw_time)((double)TW_MIN(passed, LONGEST_FRAME) * pace.speed);
    if (pace.step) run->owed += run->delta;
    run->paused = !(pace.speed > 0);

    /* Where steps are too slow to keep up, the game slows down, and the window still answers. */
    while (run->owed >= run->delta) {
        const bool late = SDL_GetPerformanceCounter() - now > SDL_GetPerformanceFrequency() / 10;
        if (late) run->owed = run->delta;
        if (!step(run)) return false;
    }
    return true;
}

static bool draw(runner *run)
{
    tkw_window *window = run->window;
    tkw_render_desc view = tkw_window_view(window);
    view.lag = run->paused ? 0 : 1 - (float)((double)run->owed / (double)run->delta);
    run->status = tkw_window_draw(window, tkw_render(window->world, &view));
    if (run->status) return false;
    if (window->desc.frame) window->desc.frame(window, window->desc.user);
    tkw_window_show(window);
    return !tkw_take_stop(window->world);
}

tkw_status tkw_window_run(tkw_world *world, const tkw_window_desc *desc, tkw_error *error)
{
    if (tw2_refuse_in_batch(world, "tkw_window_run", error)) return TKW_ERROR_BUSY;
    if (!tkw_system_find(world, "tkw.Renderer2D").id)
        return tw2_fail(
            world, error, TKW_ERROR_MISSING,
            "tkw_window_run: the world has no renderer; give tkw_2d_add TKW_2D_RENDERER");
    tkw_error failure;
    runner run = {.window = tkw_window_open(world, desc, &failure)};
    if (tw2_pass_on(world, error, &failure) || !run.window) return failure.status;
    run.delta = run.window->desc.delta ? run.window->desc.delta : TKW_SECOND / 60;
    run.then = SDL_GetPerformanceCounter();
    for (bool going = !tkw_take_stop(world); going;)
        going = tkw_window_poll(run.window) && catch_up(&run) && draw(&run);
    tkw_window_close(run.window);
    if (run.status && error)
        tw2_say(world, error, run.status, "a step or a picture failed with %s; see the log",
                tkw_status_name(run.status));
    return run.status;
}
