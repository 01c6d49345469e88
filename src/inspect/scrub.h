/* Going through the history.
 *
 * Scrubbing rewinds the world itself, so every answer, and the program's own window, shows the past
 * with no code of its own. A snapshot of the present is kept to come back to. */
#ifndef TW_INSPECT_SCRUB_H
#define TW_INSPECT_SCRUB_H

#include "inspect/inspector.h"

/* Has the inspector keep a history for a while, unless the program does. */
void twi_want_history(twi_inspector *inspector);

uint64_t twi_present_step(const twi_inspector *inspector);

/* The step that tkw_rewind would go to. A history may skip steps, so they cannot be counted. */
uint64_t twi_step_at(const tkw_world *world, int back);

/* The history's snapshot of the step before the one that is shown, or NULL. */
const tkw_snapshot *twi_step_before(const tkw_world *world);

/* Goes to that step, or if the history skipped it to the nearest one in the given direction. */
tkw_status twi_scrub_to(twi_inspector *inspector, uint64_t step, bool or_later);
tkw_status twi_return_to_present(twi_inspector *inspector);

/* Keeps the world as it is. */
void twi_forget_present(twi_inspector *inspector);

/* One of the moments that can be gone to. With no snapshot, it is the world as it is. */
typedef struct twi_moment {
    const tkw_snapshot *snapshot;
    uint64_t step;
} twi_moment;

/* They go from the oldest to the present, and there is always one. */
int twi_moment_count(const twi_inspector *inspector);
twi_moment twi_moment_at(const twi_inspector *inspector, int index);

#endif
