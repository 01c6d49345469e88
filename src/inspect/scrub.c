#include "inspect/scrub.h"

#include "inspect/edit.h"

void twi_want_history(twi_inspector *inspector)
{
    const tkw_inspect_desc *desc = &inspector->desc;
    if (twi_in_session(inspector)) return; /* which owns the history */
    if (desc->history_steps > 0 && !tkw_history_get(inspector->world).kept)
        (void)tkw_history_lend(inspector->world, desc->history_steps, desc->history_bytes);
    inspector->history_wanted = tw_nanoseconds();
}

void twi_forget_present(twi_inspector *inspector)
{
    tkw_snapshot_free(inspector->present);
    inspector->present = NULL;
}

tkw_status twi_return_to_present(twi_inspector *inspector)
{
    if (!inspector->present) return TKW_OK;
    tkw_world *world = inspector->world;
    tkw_status status = TKW_OK;
    if (inspector->epoch == tkw_epoch(world)) { /* or the program has restored it since */
        status = tkw_rewind_to(world, inspector->present, inspector->present_back);
        inspector->epoch = tkw_epoch(world);
    }
    if (!status) twi_forget_present(inspector);
    return status;
}

uint64_t twi_present_step(const twi_inspector *inspector)
{
    return inspector->present ? inspector->present_step : tkw_steps(inspector->world);
}

uint64_t twi_step_at(const tkw_world *world, int back)
{
    const tkw_snapshot *snapshot = tkw_history_snapshot(world, back);
    return snapshot ? tkw_snapshot_steps(snapshot) : tkw_steps(world);
}

const tkw_snapshot *twi_step_before(const tkw_world *world)
{
    const bool kept = tkw_snapshot_steps(tkw_history_snapshot(world, 0)) == tkw_steps(world);
    return tkw_history_snapshot(world, kept);
}

/* How far back from the moment that is shown the history's newest step is. It is never above zero.
 */
static int newest_back(const twi_inspector *inspector)
{
    return inspector->present ? tkw_history_get(inspector->world).back - inspector->present_back
                              : 0;
}

tkw_status twi_scrub_to(twi_inspector *inspector, uint64_t step, bool or_later)
{
    tkw_world *world = inspector->world;
    const int oldest = tkw_history_get(world).back, newest = newest_back(inspector);
    int back = oldest;
    while (back > newest && twi_step_at(world, back - 1) <= step)
        back--;
    if (or_later && twi_step_at(world, back) < step) back--;
    if (step >= twi_present_step(inspector) || back < newest ||
        twi_step_at(world, back) == twi_present_step(inspector))
        return twi_return_to_present(inspector);

    const bool leaving = !inspector->present;
    if (leaving) {
        inspector->present_step = tkw_steps(world);
        inspector->present_back = oldest;
        if (!(inspector->present = tkw_snapshot_take(world, NULL))) return TKW_ERROR_MEMORY;
    }
    const tkw_status status = tkw_rewind(world, back);
    inspector->epoch = tkw_epoch(world);
    if (status && leaving) twi_forget_present(inspector);
    return status;
}

/* The present takes the place of the history's snapshot of its step, if there is one. */
int twi_moment_count(const twi_inspector *inspector)
{
    const int newest = newest_back(inspector);
    const bool skipped = twi_step_at(inspector->world, newest) != twi_present_step(inspector);
    return tkw_history_get(inspector->world).back - newest + 1 + skipped;
}

twi_moment twi_moment_at(const twi_inspector *inspector, int index)
{
    const int back = tkw_history_get(inspector->world).back - index;
    const tkw_snapshot *snapshot =
        back >= newest_back(inspector) ? tkw_history_snapshot(inspector->world, back) : NULL;
    const uint64_t present = twi_present_step(inspector);
    return snapshot && tkw_snapshot_steps(snapshot) != present
               ? (twi_moment){snapshot, tkw_snapshot_steps(snapshot)}
               : (twi_moment){inspector->present, present};
}
