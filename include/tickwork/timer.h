/* Timers: calls in the future that belong to no system.
 *
 * They fire after a step has advanced the clocks and before its first phase: clock by clock, in
 * order of due time and then of arming. Changes are refused in a batch.
 */
#ifndef TICKWORK_TIMER_H
#define TICKWORK_TIMER_H

#include <tickwork/type.h>

/* The most bytes in a timer's payload. */
#define TKW_MAX_PAYLOAD 48

/* The handle of a timer. All zero means none. That of one that has ended stays dead, unless a
 * restore, a load or a rewind goes back to before its end. */
typedef struct tkw_timer {
    uint32_t index, generation;
} tkw_timer;

/* What a timer calls. A timer holds its callback's name and not its address, so that it can be
 * saved. */
typedef struct tkw_timer_callback {
    const char *name;
    /* `payload` holds for the call, and is NULL if there is none. */
    void (*fire)(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload);
    void *user;
    const tkw_type *payload; /* of up to TKW_MAX_PAYLOAD bytes, aligned to at most 16. Its padding
                                and skipped fields arrive as zeros */
} tkw_timer_callback;

/* Adds a callback, so that timers can name it. It needs a .name and .fire. A name that is taken is
 * TKW_ERROR_NAME. In a batch: refused. */
TKW_API tkw_status tkw_timer_register(tkw_world *world, const tkw_timer_callback *callback);

/* When a timer fires, and what it calls. */
typedef struct tkw_timer_desc {
    const char *callback; /* a registered name */
    tkw_time delay;       /* until it first fires. Zero: the next step */
    bool repeat;          /* a long step fires it as often as it fell due, up to TKW_MAX_REPEATS */
    tkw_time period;      /* between repeats. Zero: .delay, which must then be above zero */
    const char *clock;    /* NULL: the main one */
    tkw_entity owner;     /* if there is one, the timer ends with it */
    const void *payload;  /* a value of the callback's .payload type. NULL: its defaults */
} tkw_timer_desc;

/* Starts a timer. Returns no timer on failure; tkw_last_failure has the status.
 * In a batch: refused. */
TKW_API tkw_timer tkw_timer_start(tkw_world *world, const tkw_timer_desc *desc);

/* Ends a timer. With no timer, or one that has ended, it does nothing. In a batch: refused. */
TKW_API tkw_status tkw_timer_cancel(tkw_world *world, tkw_timer timer);

/* Pauses a timer, or lets it go on. No timer, or one that has ended, is TKW_ERROR_HANDLE.
 * In a batch: refused. */
TKW_API tkw_status tkw_timer_pause(tkw_world *world, tkw_timer timer, bool paused);

/* The time until a timer next fires: zero if it is overdue, and TKW_NEVER if it never will.
 * In a batch: allowed. */
TKW_API tkw_time tkw_timer_left(const tkw_world *world, tkw_timer timer);

/* Whether a timer is paused. False if it has ended. In a batch: allowed. */
TKW_API bool tkw_timer_paused(const tkw_world *world, tkw_timer timer);

#endif
