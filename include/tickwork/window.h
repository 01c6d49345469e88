/* tickwork-sdl: a window, the GPU back end, and input from real devices.
 *
 * Use a window from the program's main thread, and outside any callback of its world. It takes all
 * of SDL's events, so keep one open at a time.
 */
#ifndef TICKWORK_WINDOW_H
#define TICKWORK_WINDOW_H

#include <tickwork/2d.h>

/* An open window. tkw_window_open makes one. */
typedef struct tkw_window tkw_window;

/* How a window opens, and how tkw_window_run steps its world. */
typedef struct tkw_window_desc {
    const char *title;
    tkw_render_desc
        view; /* the window opens at this size, and the view is scaled as it is resized */
    bool fullscreen;
    bool offscreen; /* on SDL's offscreen driver, which needs no display */
    bool cpu;       /* draw on the CPU, as happens anyway where there is no GPU driver */
    bool no_input;  /* do not feed the world. Nor is one fed that lacks TKW_2D_INPUT */

    /* For tkw_window_run. Every step has the same delta, so that the result does not depend on the
     * display, and pictures blend between steps. Zero: a sixtieth of a second. */
    tkw_time delta;

    /* Called in place of tkw_step, to take the step, rewind, replay or count. False ends the run.
     */
    bool (*step)(tkw_world *world, tkw_time delta, void *user);

    /* Called once for each picture, after the world has been drawn and before that is shown. */
    void (*frame)(tkw_window *window, void *user);
    void *user;
} tkw_window_desc;

/* Opens a window, and steps and draws the world in real time, until the window is closed, tkw_stop
 * is called, or a step or a picture fails. With no display it is TKW_ERROR_MISSING. `desc` and
 * `error` may be NULL. In a batch: refused. */
TKW_API tkw_status tkw_window_run(tkw_world *world, const tkw_window_desc *desc, tkw_error *error);

/* Opens a window for a loop of your own. Returns NULL on failure. Close it before its world is
 * freed. `desc` and `error` may be NULL. In a batch: refused. */
TKW_API tkw_window *tkw_window_open(tkw_world *world, const tkw_window_desc *desc,
                                    tkw_error *error);

/* Closes a window and frees it. NULL is ignored. In a batch: refused. */
TKW_API void tkw_window_close(tkw_window *window);

/* Feeds the world what the devices have done. False once the user has asked to close the window.
 * In a batch: refused. */
TKW_API bool tkw_window_poll(tkw_window *window);

/* The descriptor's .view with the window's present size in pixels, for tkw_render.
 * In a batch: refused. */
TKW_API tkw_render_desc tkw_window_view(tkw_window *window);

/* Draws a list, of any world. A NULL one is TKW_ERROR_ARGUMENT with no further message.
 * In a batch: refused. */
TKW_API tkw_status tkw_window_draw(tkw_window *window, const tkw_draw_list *list);

/* Shows what has been drawn, and waits until the display is ready for another picture.
 * In a batch: refused. */
TKW_API void tkw_window_show(tkw_window *window);

/* Copies what has been drawn and not yet shown. Free the result with tkw_canvas_free. NULL on
 * failure. In a batch: refused. */
TKW_API tkw_canvas *tkw_window_read(tkw_window *window);

/* What draws: SDL's name for its GPU driver, such as "opengl", or "cpu". The string holds while the
 * window is open. In a batch: allowed. */
TKW_API const char *tkw_window_driver(const tkw_window *window);

#endif
