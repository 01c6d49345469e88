/* A guest's clocks.
 *
 * A clock is a time since the session began, so step n is due at n times the delta. The host's
 * clock says when it confirms each step. A guest has two. Its *input clock* runs ahead of the
 * host's by just enough that its inputs arrive in time. Its *play clock* says which step to show.
 */
#ifndef TWN_PACE_H
#define TWN_PACE_H

#include <tickwork/time.h>

typedef struct twn_pace {
    tkw_time input, play;
    bool known, set; /* there has been a sample, and the clocks have been set by it */

    /* A message that is sent at the guest's time t arrives at the host's clock t + .offset. */
    tkw_time offset, ping;
    tkw_time offset_spread, ping_spread; /* how far a sample strays, on average */
    tkw_time frame;                      /* between updates, on average */
    tkw_time lead; /* of the input clock over the newest frame, when all is well */
    int updates;   /* that .frame is the average of */
    int strays;    /* samples in a row that were far off */
} twn_pace;

typedef struct twn_pace_rules {
    tkw_time delta;
    int input_delay, max_predicted;
} twn_pace_rules;

/* A message that was sent at `sent` arrived at the host's clock `arrived`. */
void twn_pace_sample(twn_pace *pace, const twn_pace_rules *rules, tkw_time sent, tkw_time arrived,
                     tkw_time ping);

/* Moves the clocks on by `elapsed`, give or take a little. */
void twn_pace_advance(twn_pace *pace, const twn_pace_rules *rules, tkw_time now, tkw_time elapsed);

#endif
