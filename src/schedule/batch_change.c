/* One change to all of a batch's entities, or to those that the user picks. */
#include "fields/describe.h"
#include "fields/own.h"
#include "schedule/batch_loop.h"
#include "world/change.h"
#include "world/report.h"
#include "world/rows.h"
#include "world/series.h"
#include "world/store.h"

typedef struct change {
    tkw_batch *batch;
    const bool *which;
    const tkw_type *type;
    uint32_t next, end;  /* indices in the batch */
    tw_rows_change rows; /* the run that next_run has found */
} change;

static uint32_t row_of(tkw_batch *batch, uint32_t index)
{
    return batch->private_.in_loop ? tw_loop_of(batch)->private_.first + index
                                   : tw_batch_row((tw_batch *)batch, index);
}

/* Finds the next picked rows that lie side by side. */
static bool next_run(change *work)
{
    const bool *which = work->which;
    uint32_t at = work->next;
    while (which && at < work->end && !which[at])
        at++;
    if (at == work->end) return false;
    const uint32_t start = at, first = row_of(work->batch, at);
    const bool gathered = !work->batch->private_.in_loop && ((tw_batch *)work->batch)->mask;
    if (!which && !gathered) at = work->end;
    while (at < work->end && (!which || which[at]) &&
           (!gathered || row_of(work->batch, at) == first + at - start))
        at++;
    work->rows.first = first;
    work->rows.count = at - start;
    work->next = at;
    return true;
}

/* In a stage, each of these calls is queued. */
static tkw_status change_each(tkw_world *world, const change *work)
{
    const tw_rows_change *rows = &work->rows;
    for (uint32_t row = rows->first; row < rows->first + rows->count; row++) {
        if (!tw_test(rows->page->alive, row)) continue;
        const tkw_status status =
            tw_change(world, rows->operation, tw_handle(world, rows->page->entities[row]),
                      work->type, rows->values);
        if (status && status != TKW_ERROR_HANDLE) return status;
    }
    return TKW_OK;
}

static tkw_status queue_series(tw_queue *queue, change *work)
{
    const tw_rows_change *rows = &work->rows;
    if (!next_run(work)) return TKW_OK;
    bool room = tw_series_begin(queue, rows->operation, rows->store, false, rows->values);
    do
        room = room && tw_series_add(queue, rows->page->index << TW_ROW_BITS | rows->first,
                                     rows->count, NULL);
    while (room && next_run(work));
    return room ? TKW_OK : TKW_ERROR_MEMORY;
}

static tkw_status queue_all(tkw_world *world, const char *call, change *work)
{
    tw_queue *queue = tw_own_queue(world, call);
    if (!queue || queue->logging) return TKW_ERROR_BUSY;
    const tw_store *store = work->rows.store;
    const tw_queue_mark mark = tw_queue_position(queue);
    tkw_status status = TKW_OK;
    if ((!work->type || (store && store->is_set_up)) &&
        tw_suits_series(queue, store, work->rows.values))
        status = queue_series(queue, work);
    else
        while (!status && next_run(work))
            status = change_each(world, work);
    if (status) tw_queue_rewind(queue, mark);
    return status;
}

/* The value may be one that the change itself replaces, or that a hook does. */
static tkw_status change_now(tkw_world *world, const char *call, change *work)
{
    tw_rows_change *rows = &work->rows;
    void *copy = NULL;
    tkw_status status = TKW_OK;
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, call, work->type);
    if (rows->values) status = tw_need_store(world, call, work->type, &rows->store);
    if (rows->values && !status)
        status = tw_borrow_copy(world, call, rows->store, rows->values, &copy);
    if (status) return status;
    rows->values = copy;
    while (!status && next_run(work))
        if (!rows->store || !tw_change_rows(world, rows)) status = change_each(world, work);
    if (copy) tw_discard_copy(world, rows->store, copy);
    return status;
}

tkw_status tw_batch_change(tkw_batch *batch, const char *call, tw_operation operation,
                           const tkw_type *type, const bool *which, const void *value)
{
    tkw_world *world = batch->private_.world;
    change work = {batch, which, type, 0, tw_batch_count(batch), {.operation = operation}};
    work.rows.page =
        batch->private_.in_loop ? tw_looped_page(batch, call) : ((tw_batch *)batch)->page;
    if (!work.rows.page) return TKW_ERROR_ARGUMENT;
    const tkw_status status = operation == TW_DESTROY
                                  ? TKW_OK
                                  : tw_find_store_to_queue(world, call, type, &work.rows.store);
    if (status) return status;
    if (work.rows.store && !work.rows.store->is_set_up) work.rows.store = NULL;
    if (operation == TW_SET && !type->size) work.rows.operation = TW_ADD;
    if (work.rows.operation == TW_SET) work.rows.values = value;
    return world->guards & TW_IN_STAGE ? queue_all(world, call, &work)
                                       : change_now(world, call, &work);
}

tkw_status tkw_batch_add_type(tkw_batch *batch, const tkw_type *type, const bool *which)
{
    return tw_batch_change(batch, "tkw_batch_add", TW_ADD, type, which, NULL);
}

tkw_status tkw_batch_remove_type(tkw_batch *batch, const tkw_type *type, const bool *which)
{
    return tw_batch_change(batch, "tkw_batch_remove", TW_REMOVE, type, which, NULL);
}

tkw_status tkw_batch_set_value(tkw_batch *batch, const tkw_type *type, const bool *which,
                               const void *value)
{
    if (!value)
        return tw_fail(batch->private_.world, TKW_ERROR_ARGUMENT,
                       "tkw_batch_set(%s): the value is NULL; use tkw_batch_add for a tag or the "
                       "defaults",
                       tw_type_name(type));
    return tw_batch_change(batch, "tkw_batch_set", TW_SET, type, which, value);
}

tkw_status tkw_batch_destroy(tkw_batch *batch, const bool *which)
{
    return tw_batch_change(batch, "tkw_batch_destroy", TW_DESTROY, NULL, which, NULL);
}
