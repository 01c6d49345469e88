/* An optional main loop, which steps a world in real time and sleeps when it can. */
#ifndef TICKWORK_LOOP_H
#define TICKWORK_LOOP_H

#include <tickwork/time.h>

/* Where a loop gets its time. `sleep` may return early, and may be given TKW_NEVER. `wake` is
 * optional: tkw_wake and tkw_stop call it on their own thread, to end this sleep or the next. It
 * must not call the world. */
typedef struct tkw_time_source {
    tkw_time (*now)(void *user);
    void (*sleep)(tkw_time span, void *user);
    void (*wake)(void *user);
    void *user;
} tkw_time_source;

/* How tkw_run keeps time. */
typedef struct tkw_loop_desc {
    double frame_rate;      /* the most steps in a second, on average. Zero: 60. Or INFINITY */
    tkw_time longest_frame; /* a longer frame steps by only this much, not counting the sleep that
                               the loop chose. Zero: a quarter of a second. Or TKW_NEVER */
    bool until_idle;        /* return once nothing is left to run, rather than wait for tkw_wake */
    tkw_time_source source; /* zero: the system's clock */
} tkw_loop_desc;

/* Steps until tkw_stop. While any system wants every step, it keeps to the frame rate. Otherwise it
 * sleeps until the next thing is due; a system with no members or a false .condition does not keep
 * it awake. A step that fails ends it with that status, unless that is TKW_ERROR_BEHIND. `desc` may
 * be NULL. Inside any callback, and in a batch: refused. */
TKW_API tkw_status tkw_run(tkw_world *world, const tkw_loop_desc *desc);

/* Cuts short the loop's wait for the next thing due, or its next such wait. Any thread and any
 * callback may call it. In a batch: allowed. */
TKW_API void tkw_wake(tkw_world *world);

/* Ends tkw_run or tkw_fast_forward after the current step. If neither is running, it ends the next
 * before it steps. Any thread and any callback may call it. In a batch: allowed. */
TKW_API void tkw_stop(tkw_world *world);

/* For a loop of your own: true once for each time that tkw_stop has asked it to end.
 * In a batch: allowed. */
TKW_API bool tkw_take_stop(tkw_world *world);

/* How fast a loop is to go. */
typedef struct tkw_pace {
    double speed; /* the loop's time for each second of wall time. Zero: it is paused */
    bool step;    /* it is paused, but is to take one step now */
} tkw_pace;

/* For a loop of your own that must not block, or whose delta must not change, while the inspector
 * is attached. Call it once a frame, and keep to the pace; from then on tkw_step neither waits nor
 * scales. It answers the inspector's requests, so pointers to values end as they do in a step. With
 * no inspector the speed is one. Inside any callback, and in a batch: refused. */
TKW_API tkw_pace tkw_attend(tkw_world *world);

/* One frame of the loop, or the sum of several. It is wall time, which is not simulation state. */
typedef struct tkw_frame {
    uint64_t count;    /* of frames */
    tkw_time measured; /* their length, before any clamp */
    tkw_time idle;     /* how much of that the loop slept */
} tkw_frame;

/* The frame that led up to the loop's current or latest step. A loop's first step has a delta of
 * zero, and its frame is all zeros. In a batch: allowed. */
TKW_API tkw_frame tkw_last_frame(const tkw_world *world);

/* Adds the system "tkw.frame_rate", which gives `report` the sum of the frames since its last call,
 * whenever they add up to `every`. A NULL `report` prints the rate and the idle share to stdout. It
 * runs in TKW_PHASE_RENDER, whatever is paused, and never keeps the loop awake. Returns a zero
 * handle on failure. In a batch: refused. */
TKW_API tkw_system tkw_report_frame_rate(tkw_world *world, tkw_time every,
                                         void (*report)(tkw_frame frames, void *user), void *user);
#define tkw_report_frame_rate(world, every, ...) \
    tkw_report_frame_rate(world, TKW_WHOLE_TIME_(every), __VA_ARGS__)

#endif
