/* Giving back a wheel's spare memory. */
#ifndef TW_TIME_WHEEL_TRIM_H
#define TW_TIME_WHEEL_TRIM_H

#include "time/wheel.h"

/* Builds the wheel anew, as a load does, if that takes less memory. It keeps room for its
 * deadlines, and for each id in `ids`, which may be NULL. It must not be running. */
void tw_wheel_trim(tw_wheel *wheel, const tkw_allocator *allocator, const tw_words *ids);

#endif
