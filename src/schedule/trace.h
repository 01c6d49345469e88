/* Recording a trace. Only the thread that steps writes to it. */
#ifndef TW_SCHEDULE_TRACE_H
#define TW_SCHEDULE_TRACE_H

#include "schedule/schedule.h"

typedef enum tw_topic {
    TW_TRACE_STEP,
    TW_TRACE_WORLD, /* the library's own work */
    TW_TRACE_PHASE,
    TW_TRACE_SYSTEM,
    TW_TRACE_PASS,
    TW_TRACE_COUNT, /* these two are samples, and not spans */
    TW_TRACE_TIME
} tw_topic;

typedef struct tw_trace_event {
    uint64_t start; /* in nanoseconds */
    uint64_t value; /* a span's length, or a sample */
    uint64_t name;  /* its hash */
    uint32_t thread, topic;
} tw_trace_event;

typedef struct tw_trace {
    tw_trace_event *ring;
    size_t room;
    uint64_t count; /* of all that have been put in it */
    uint64_t began;
    tw_glossary names;
    uint32_t names_kept; /* how many were left when old ones were last dropped */
} tw_trace;

/* Zero unless there is a trace. */
static inline uint64_t tw_trace_start(const tkw_world *world)
{
    return TW_UNLIKELY(world->schedule->trace != NULL) ? tw_nanoseconds() : 0;
}

TW_COLD void tw_trace_put(tkw_world *world, const char *name, tw_trace_event event);

/* Ends a span on the thread that steps. */
static inline void tw_trace_stop(tkw_world *world, uint64_t start, tw_topic topic, const char *name)
{
    if (TW_UNLIKELY(start))
        tw_trace_put(world, name, (tw_trace_event){start, tw_nanoseconds() - start, 0, 0, topic});
}

/* Ends a system's run or its announcements, which began at a tw_profile_start that was not zero. */
TW_COLD void tw_timed_turn(tkw_world *world, tw_system *system, uint64_t start, bool ran);

/* Ends a pass, with a span for each other thread that has shared it since `start`. */
TW_COLD void tw_trace_pass(tkw_world *world, uint64_t start, tw_system *const *systems,
                           uint32_t count);

/* Ends a step, with samples of the number of entities and of each system's time. */
TW_COLD void tw_trace_step(tkw_world *world, uint64_t start);

void tw_trace_release(tkw_world *world);

#endif
