/* The main loop's state, none of which is simulation state. */
#ifndef TW_SCHEDULE_LOOP_H
#define TW_SCHEDULE_LOOP_H

#include "schedule/schedule.h"
#include "world/tools.h"

typedef struct tw_loop {
    tw_mutex lock;
    tw_signal signal;
    _Atomic bool woken, stopped, called; /* the last is by tkw_ask_attention_ */
    tw_supervisor supervisor;
    tkw_status (*stepper)(tkw_world *, tkw_time); /* the world's, from before it was supervised */
    bool supervising;                             /* one of its callbacks is running */
    bool self_paced;                              /* the program calls tkw_attend */
    bool cleared;           /* the supervisor has been asked about the next step */
    bool stepping;          /* and that is a single step */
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
