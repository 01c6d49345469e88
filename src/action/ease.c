#include "action/ease.h"

#include <tickwork/maths.h>

/* A ball that is dropped at 0 and lands at 4/11. Each of its three bounces takes half as long as
 * the flight before, counting the drop as half of one. */
static double height_of_ball(double t)
{
    double at = t * 2.75, reach = 1;
    for (int bounce = 0; bounce < 3 && at > reach; bounce++) {
        at -= 1.5 * reach;
        reach /= 2;
    }
    return reach * reach - at * at;
}

/* Ten doublings, lowered to begin at zero. */
static double growth(double t)
{
    return (tkw_exp2(10 * t) - 1) / 1023;
}

double tw_ease_in_other(tkw_ease in, double t)
{
    const double overshoot = 1.70158; /* which draws back by a tenth */
    switch (in) {
    case TKW_EASE_IN_SINE: return 1 - tkw_sin((1 - t) * (TKW_PI / 2));
    case TKW_EASE_IN_EXPO: return growth(t);
    case TKW_EASE_IN_CIRC: return 1 - tkw_sqrt(1 - t * t);
    case TKW_EASE_IN_BACK: return t * t * (t + overshoot * (t - 1));
    case TKW_EASE_IN_ELASTIC: return growth(t) * tkw_cos((1 - t) * (2 * TKW_PI / 0.3));
    default: return height_of_ball(1 - t);
    }
}

double tkw_ease_at(tkw_ease ease, double fraction)
{
    if (!(fraction > 0)) return 0;
    if (fraction >= 1) return 1;
    return (unsigned)ease < TW_EASES ? tw_ease(ease, fraction) : fraction;
}

#define FORMS(curve) "in_" curve, "out_" curve, "in_out_" curve

const char *tkw_ease_name(tkw_ease ease)
{
    static const char *const names[TW_EASES] = {"linear",         FORMS("quad"),  FORMS("cubic"),
                                                FORMS("quart"),   FORMS("quint"), FORMS("sine"),
                                                FORMS("expo"),    FORMS("circ"),  FORMS("back"),
                                                FORMS("elastic"), FORMS("bounce")};
    return (unsigned)ease < TW_EASES ? names[ease] : NULL;
}
