/* The easing curves, inline so that a loop over tweens of one curve has no call in it. */
#ifndef TW_ACTION_EASE_H
#define TW_ACTION_EASE_H

#include <tickwork/ease.h>

#include "base/compiler.h"

enum { TW_EASES = TKW_EASE_IN_OUT_BOUNCE + 1 };

/* The IN form of a curve that is not a power. */
double tw_ease_in_other(tkw_ease in, double t);

TW_INLINE double tw_ease_in(tkw_ease in, double t)
{
    switch (in) {
    case TKW_EASE_IN_QUAD: return t * t;
    case TKW_EASE_IN_CUBIC: return t * t * t;
    case TKW_EASE_IN_QUART: return t * t * (t * t);
    case TKW_EASE_IN_QUINT: return t * t * (t * t) * t;
    default: return tw_ease_in_other(in, t);
    }
}

/* OUT is IN turned half round, and IN_OUT is one and then the other. */
TW_INLINE double tw_ease(tkw_ease ease, double t)
{
    if (ease == TKW_EASE_LINEAR) return t;
    const unsigned form = ((unsigned)ease - 1) % 3;
    const tkw_ease in = (tkw_ease)((unsigned)ease - form);
    if (form == 0) return tw_ease_in(in, t);
    if (form == 1) return 1 - tw_ease_in(in, 1 - t);

    /* A table and not a branch, which tweens that began at different times would mispredict. */
    static const double start[] = {0, 1}, slope[] = {0.5, -0.5};
    const double rest = 1 - t;
    const int half = t > rest;
    return start[half] + slope[half] * tw_ease_in(in, 2 * (t < rest ? t : rest));
}

#endif
