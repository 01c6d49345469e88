/* The main loop's state, none of which is simulation state. */
#ifndef TW_ASSEMBLY_LOOP_H
#define TW_ASSEMBLY_LOOP_H

#include "schedule/schedule.h"

#define TW_FRAME_RATE_SYSTEM "tkw.frame_rate"

/* One that tkw_after_step was given. */
typedef struct tw_waiting_call {
    void (*call)(tkw_world *world, void *user);
    void *user;
} tw_waiting_call;

typedef struct tw_loop {
    TW_ARRAY(tw_waiting_call) waiting_calls;
    tw_mutex lock;
    tw_signal signal;
    _Atomic bool woken, stopped, called; /* the last is by tkw_ask_attention */
    tkw_supervisor supervisor;
    bool self_paced;        /* the program calls tkw_attend */
    bool cleared;           /* the supervisor has been asked about the next step */
    bool stepping;          /* and that is a single step */
    tkw_time_source source; /* while a loop runs on the user's; under the lock */
    tkw_frame last, total;

    tkw_turn_visit *visit_turn; /* during tkw_replay_step */
    void *turn_user;

    /* The frame-rate system's. */
    tkw_frame reported;
    tkw_time report_every;
    void (*report)(tkw_frame frames, void *user);
} tw_loop;

/* The second is on only during tkw_replay_step. */
extern const tw_module tw_loop_module, tw_replay_module;

#endif
