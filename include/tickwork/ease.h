/* Easing curves. They give the same bits on every platform. */
#ifndef TICKWORK_EASE_H
#define TICKWORK_EASE_H

#include <tickwork/base.h>

/* clang-format off */
/* An easing curve. IN starts slowly, OUT ends slowly, and IN_OUT starts and ends slowly. BACK and
 * ELASTIC overshoot. */
typedef enum tkw_ease {
    TKW_EASE_LINEAR,
    TKW_EASE_IN_QUAD,    TKW_EASE_OUT_QUAD,    TKW_EASE_IN_OUT_QUAD,
    TKW_EASE_IN_CUBIC,   TKW_EASE_OUT_CUBIC,   TKW_EASE_IN_OUT_CUBIC,
    TKW_EASE_IN_QUART,   TKW_EASE_OUT_QUART,   TKW_EASE_IN_OUT_QUART,
    TKW_EASE_IN_QUINT,   TKW_EASE_OUT_QUINT,   TKW_EASE_IN_OUT_QUINT,
    TKW_EASE_IN_SINE,    TKW_EASE_OUT_SINE,    TKW_EASE_IN_OUT_SINE,
    TKW_EASE_IN_EXPO,    TKW_EASE_OUT_EXPO,    TKW_EASE_IN_OUT_EXPO,
    TKW_EASE_IN_CIRC,    TKW_EASE_OUT_CIRC,    TKW_EASE_IN_OUT_CIRC,
    TKW_EASE_IN_BACK,    TKW_EASE_OUT_BACK,    TKW_EASE_IN_OUT_BACK,
    TKW_EASE_IN_ELASTIC, TKW_EASE_OUT_ELASTIC, TKW_EASE_IN_OUT_ELASTIC,
    TKW_EASE_IN_BOUNCE,  TKW_EASE_OUT_BOUNCE,  TKW_EASE_IN_OUT_BOUNCE
} tkw_ease;
/* clang-format on */

/* How far a curve has come when `fraction` of its time has passed. It is exactly 0 up to 0, and
 * exactly 1 from 1 on. An unknown curve is linear. In a batch: allowed. */
TKW_API double tkw_ease_at(tkw_ease ease, double fraction);

/* The name of a curve as a scene writes it, such as "in_out_quad". NULL past the last curve. The
 * string is static. In a batch: allowed. */
TKW_API const char *tkw_ease_name(tkw_ease ease);

#endif
