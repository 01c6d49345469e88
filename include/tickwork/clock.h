/* Clocks. Each step advances every clock that is not paused by its delta times the clock's scale.
 *
 * A clock is known by its name, and NULL means the main one. An unknown name is TKW_ERROR_NAME, and
 * a question about one is logged and answered with zero. Changes are refused in a batch, and made
 * during a step they count from the next.
 */
#ifndef TICKWORK_CLOCK_H
#define TICKWORK_CLOCK_H

#include <tickwork/base.h>

/* The name of the clock that is used where none is named. */
#define TKW_CLOCK_MAIN "main"

/* The name of the clock that is the sum of the steps' deltas. It cannot be paused or scaled. */
#define TKW_CLOCK_REAL "real"

/* Adds a clock, which starts at zero with a scale of one. A name that is taken is TKW_ERROR_NAME.
 * In a batch: refused. */
TKW_API tkw_status tkw_clock_add(tkw_world *world, const char *name);

/* A clock's time. Zero, with a message, for an unknown clock. In a batch: allowed. */
TKW_API tkw_time tkw_clock_now(tkw_world *world, const char *clock);

/* Sets how fast a clock runs, from 0 to 1e9. The scale is kept as a fraction and remainders carry
 * over, so three steps at 1.0/3 add up to exactly one. An unknown clock is TKW_ERROR_NAME.
 * In a batch: refused. */
TKW_API tkw_status tkw_clock_set_scale(tkw_world *world, const char *clock, double scale);

/* A clock's scale. Zero, with a message, for an unknown clock. In a batch: allowed. */
TKW_API double tkw_clock_scale(tkw_world *world, const char *clock);

/* Pauses a clock, or lets it go on. While a clock is paused, its systems do not run and its timers
 * do not fire. An unknown clock is TKW_ERROR_NAME. In a batch: refused. */
TKW_API tkw_status tkw_clock_pause(tkw_world *world, const char *clock, bool paused);

/* Whether a clock is paused. False, with a message, for an unknown clock. In a batch: allowed. */
TKW_API bool tkw_clock_paused(tkw_world *world, const char *clock);

#endif
