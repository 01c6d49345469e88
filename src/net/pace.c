#include "net/pace.h"

#include "base/compiler.h"

/* A clock runs a fiftieth fast or slow, or a tenth if it is off by more than NEAR_STEPS. */
enum { GENTLY = 50, BRISKLY = 10, NEAR_STEPS = 3, SMOOTHING = 32, STRAYS_TO_BELIEVE = 12 };
#define FAR (TKW_SECOND / 5)

static tkw_time magnitude(tkw_time time)
{
    return time < 0 ? -time : time;
}

static tkw_time clamp(tkw_time time, tkw_time limit)
{
    return TW_MAX(-limit, TW_MIN(time, limit));
}

static void blend(tkw_time *mean, tkw_time *spread, tkw_time sample)
{
    const tkw_time error = clamp(sample - *mean, FAR);
    *mean += error / SMOOTHING;
    *spread += (magnitude(error) - *spread) / SMOOTHING;
}

/* A few samples that are far off come from a hiccup, and are left out. A row of them means that one
 * side has lost time, or that the route has changed. */
void twn_pace_sample(twn_pace *pace, const twn_pace_rules *rules, tkw_time sent, tkw_time arrived,
                     tkw_time ping)
{
    const tkw_time offset = arrived - sent;
    const bool strays = magnitude(offset - pace->offset) > FAR + 3 * pace->offset_spread;
    pace->strays = strays ? pace->strays + 1 : 0;
    if (!pace->known || pace->strays >= STRAYS_TO_BELIEVE) {
        pace->offset = offset;
        pace->ping = ping;
        pace->offset_spread = pace->ping_spread = rules->delta / 4;
        pace->strays = 0;
        pace->known = true;
    } else if (!strays) {
        blend(&pace->offset, &pace->offset_spread, offset);
        blend(&pace->ping, &pace->ping_spread, ping);
    }
}

/* A clock that is far off jumps. If that is backwards, the guest waits until it is at a new step.
 * Within half a step it is left alone, so that a steady link gives exactly one step for each delta.
 */
static void steer(tkw_time *clock, tkw_time target, tkw_time elapsed, tkw_time delta)
{
    const tkw_time error = target - (*clock + elapsed);
    if (magnitude(error) > FAR)
        *clock = target;
    else if (magnitude(error) < delta / 2)
        *clock += elapsed;
    else
        *clock +=
            elapsed +
            clamp(error, elapsed / (magnitude(error) > NEAR_STEPS * delta ? BRISKLY : GENTLY));
}

/* An input is read up to a frame after its step is due. One more step of margin lets the next
 * message make up for a lost one. */
void twn_pace_advance(twn_pace *pace, const twn_pace_rules *rules, tkw_time now, tkw_time elapsed)
{
    pace->updates += pace->updates < SMOOTHING;
    pace->frame += (TW_MIN(elapsed, FAR) - pace->frame) / pace->updates;
    if (!pace->known) return;
    const tkw_time delta = rules->delta, arrival = now + pace->offset;
    const tkw_time input = arrival + TW_MAX(delta, pace->frame) + delta + 3 * pace->offset_spread;
    const tkw_time confirmed = arrival - pace->ping - delta - 3 * pace->ping_spread;
    const tkw_time play =
        TW_MIN(input - rules->input_delay * delta, confirmed + rules->max_predicted * delta);
    pace->lead = input - confirmed;
    steer(&pace->input, input, elapsed, delta);
    steer(&pace->play, play, elapsed, delta);

    /* Nobody sees the input clock, and a late input is lost, so it is never left a step behind. */
    if (!pace->set || input - pace->input > delta) pace->input = input;
    if (!pace->set) pace->play = play;
    pace->set = true;
}
