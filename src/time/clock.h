/* Clocks, and sums of times that cannot overflow. */
#ifndef TW_TIME_CLOCK_H
#define TW_TIME_CLOCK_H

#include "world/world.h"

/* A clock's simulation state, which is a part. */
typedef struct tw_clock_state {
    tkw_time now;
    int64_t numerator, denominator; /* of the scale, each below 2^31 */
    int64_t remainder;              /* of time that is not yet a whole unit, over the denominator */
    int64_t paused;
} tw_clock_state;

typedef struct tw_clock {
    tw_clock_state *state;
    tkw_time delta; /* in the current step */
    float dt;
    bool ticked;      /* it was not paused when the current step began */
    const char *name; /* the end of its part's */
    uint64_t name_hash;
    struct tw_wheel *timers; /* NULL until it has had one */
    struct tw_part *timer_part;
} tw_clock;

typedef struct tw_clocks {
    TW_ARRAY(tw_clock *) all; /* the main one, the real one, then the user's */
    tw_map names;             /* name hash to clock */
    struct tw_timers *timers; /* NULL until a callback is registered */
    tw_store *timer_owners;   /* NULL until an entity has owned a timer */
} tw_clocks;

extern const struct tw_module tw_clock_module;

/* NULL if there is none. */
tw_clock *tw_find_clock(const tkw_world *world, const char *name);

static inline tw_clock *tw_clock_by_hash(const tkw_world *world, uint64_t name_hash)
{
    tw_clock *usual = world->clocks->all.at[0];
    return TW_LIKELY(usual->name_hash == name_hash) ? usual
                                                    : tw_map_get(&world->clocks->names, name_hash);
}

/* Logs an unknown name. */
tw_clock *tw_clock_named(tkw_world *world, const char *call, const char *name);

/* Logs why a step of `delta` cannot be taken, if it cannot. */
tkw_status tw_clocks_check(tkw_world *world, const char *call, tkw_time delta);
void tw_clocks_advance(tkw_world *world, tkw_time delta);

/* The smallest step that moves a clock on by `span`. TKW_NEVER if none does. */
tkw_time tw_clock_step_for(const tw_clock *clock, tkw_time span);

static inline float tw_to_dt(tkw_time delta)
{
    return (float)((double)delta / (double)TKW_SECOND);
}

/* A sum that stops at plus or minus TKW_NEVER. */
static inline tkw_time tw_later(tkw_time time, tkw_time span)
{
    if (span >= 0) return time >= TKW_NEVER - span ? TKW_NEVER : time + span;
    return time <= -TKW_NEVER - span ? -TKW_NEVER : time + span;
}

/* The time from `now` until `due`: never negative, and TKW_NEVER if that is. */
static inline tkw_time tw_time_left(tkw_time now, tkw_time due)
{
    if (due == TKW_NEVER) return TKW_NEVER;
    return due > now ? due - now : 0;
}

/* A logged TKW_ERROR_LIMIT if `span` is finite but takes `time` out of range. */
tkw_status tw_check_overflow(tkw_world *world, const char *call, tkw_time time, tkw_time span);

#endif
