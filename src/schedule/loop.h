/* The main loop's state, none of which is simulation state. */
#ifndef TW_SCHEDULE_LOOP_H
#define TW_SCHEDULE_LOOP_H

#include "schedule/schedule.h"

typedef struct tw_loop {
    tw_mutex lock;
    tw_signal signal;
    _Atomic bool woken, stopped;
    tkw_time_source source; /* while a loop runs on the user's; under the lock */
    tkw_frame last, total;

    /* The frame-rate system's. */
    tkw_frame reported;
    tkw_time report_every;
    void (*report)(tkw_frame frames, void *user);
} tw_loop;

bool tw_loop_create(tkw_world *world);
void tw_loop_release(tkw_world *world);

#endif
