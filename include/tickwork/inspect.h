/* tickwork-inspect: a page in the browser, and a JSON API, that show a running world, change it,
 * and scrub through its history. See docs/inspector.md.
 *
 * It listens on 127.0.0.1, and answers between steps, on the thread that steps. While it has paused
 * the world, tkw_step and tkw_run wait; a loop that must not, calls tkw_attend.
 */
#ifndef TICKWORK_INSPECT_H
#define TICKWORK_INSPECT_H

#include <tickwork/loop.h>

/* A picture of the world, for the inspector to show. */
typedef struct tkw_picture {
    const uint32_t *pixels; /* 0xffRRGGBB, in rows from the top. NULL: there is none */
    int width, height;
} tkw_picture;

/* The inspector's settings, for tkw_inspect. */
typedef struct tkw_inspect_desc {
    int port;    /* zero: any that is free. With a fixed one, an open page outlasts a restart */
    bool paused; /* wait before the next step */
    bool quiet;  /* do not print the URL to stderr */

    /* Unless the program keeps a history of its own, the inspector keeps one while it is in use. */
    int history_steps;    /* zero: 3600. Negative: none */
    size_t history_bytes; /* it keeps fewer steps to stay near this. Zero: 256 MiB */

    /* A world that has TKW_2D_RENDERER is drawn in a view of this size. Zero: 1280, 720. */
    int width, height;

    /* Or, draws the world as it is, and only looks. The pixels are copied at once. */
    tkw_picture (*draw)(tkw_world *world, void *user);
    void *user;

    /* With .draw: the entity at a point of that picture, in pixels, or no entity. It only looks. */
    tkw_entity (*pick)(tkw_world *world, float x, float y, void *user);

    bool read_only; /* refuse every edit, and every change of pace */
} tkw_inspect_desc;

/* Starts the inspector, and prints its URL. Returns that URL, which holds until it stops, or NULL
 * on failure. A port that cannot be had is TKW_ERROR_FILE, and a second inspector for one world is
 * TKW_ERROR_LIMIT. `desc` and `error` may be NULL. Inside any callback, and in a batch: refused. */
TKW_API const char *tkw_inspect(tkw_world *world, const tkw_inspect_desc *desc, tkw_error *error);

/* For a loop with no window, whose steps are all `delta` long: true if one is due, in real time and
 * at the inspector's pace. Otherwise it answers requests for up to a twentieth of a second, so the
 * loop can look for a signal. With a delta of zero, a step is due unless the world is paused; with
 * no inspector, always. It calls tkw_attend. Inside any callback, and in a batch: refused, as
 * tkw_attend is, if there is an inspector. */
TKW_API bool tkw_inspect_due(tkw_world *world, tkw_time delta);

/* Stops the inspector, if there is one, as tkw_world_free does. A world that had been scrubbed back
 * returns to the present. Inside any callback, and in a batch: refused. */
TKW_API void tkw_inspect_stop(tkw_world *world);

#endif
