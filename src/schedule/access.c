/* What a batch is asked: its arrays, its optional types and its entities. */
#include "fields/describe.h"
#include "schedule/batch.h"
#include "schedule/batch_loop.h"
#include "world/filter.h"
#include "world/report.h"
#include "world/store.h"

/* The system's number of accesses if the store is not one of them. */
static uint32_t find_access(const tw_batch *batch, const tw_store *store)
{
    uint32_t access = 0;
    while (access < batch->system->access_count && batch->system->accesses[access] != store)
        access++;
    return access;
}

void tw_queue_touches(tw_batch *batch)
{
    for (uint64_t left = batch->seen.private_.written & ~batch->absent; left; left &= left - 1) {
        const tw_store *store = batch->system->accesses[tw_lowest(left)];
        if (store->hears_changes &&
            tw_batch_change(&batch->seen, "tkw_write", TW_TOUCH, store->type, NULL, NULL))
            return;
    }
}

static TW_COLD void *refuse_access(tw_batch *batch, const tkw_type *type, uint32_t access,
                                   bool writes)
{
    const tw_system *system = batch->system;
    tkw_world *world = system->ctx.world;
    if (access == system->access_count) {
        tw_fail_step(world, TKW_ERROR_ACCESS, "%s %s but does not declare it; add it to %s",
                     writes ? "writes" : "reads", tw_type_name(type),
                     writes ? ".writes" : ".reads");
        return tw_throwaway_for(world, &batch->worker->queue.throwaways, type, batch->count, NULL);
    }
    const bool optional = system->optional >> access & 1;
    tw_fail_step(world, TKW_ERROR_ACCESS, "writes %s but declares it only in %s; %s .writes",
                 tw_type_name(type), optional ? ".optional" : ".reads",
                 optional ? "add it to" : "move it to");
    const void *values = batch->values[access];
    return values ? tw_throwaway_for(world, &batch->worker->queue.throwaways, type, batch->count,
                                     values)
                  : NULL;
}

/* `store` may be NULL. */
static void *access_store(tkw_batch *batch, tw_store *store, const tkw_type *type, bool writes)
{
    if (batch->private_.in_loop) return tw_looped_values(batch, store, type, writes);
    tw_batch *own = (tw_batch *)batch;
    const uint32_t access = find_access(own, store);
    if (access >= (writes ? own->system->write_count : own->system->access_count))
        return refuse_access(own, type, access, writes);
    if (writes) batch->private_.written |= tw_bit(access);
    return own->values[access];
}

static void *access_type(tkw_batch *batch, const tkw_type *type, bool writes)
{
    tw_store *store = tw_known_store(batch->private_.world, type);
    if (!store)
        tw_find_store(batch->private_.world, writes ? "tkw_write" : "tkw_read", type, &store);
    return access_store(batch, store, type, writes);
}

void *tkw_access_keyed_(uint64_t key, tkw_batch *batch, const tkw_type *type, bool writes)
{
    tw_store *store;
    return tw_keyed_store(batch->private_.world, key, type, &store)
               ? access_store(batch, store, type, writes)
               : access_type(batch, type, writes);
}

void *tkw_write_values(tkw_batch *batch, const tkw_type *type)
{
    return access_type(batch, type, true);
}

const void *tkw_read_values(tkw_batch *batch, const tkw_type *type)
{
    return access_type(batch, type, false);
}

bool tkw_batch_has_type(tkw_batch *batch, const tkw_type *type)
{
    tw_store *store;
    tw_find_store(batch->private_.world, "tkw_batch_has", type, &store);
    if (batch->private_.in_loop) return tw_looped_has(batch, store, type);
    const tw_batch *own = (tw_batch *)batch;
    const tw_system *system = own->system;
    const tw_filter *filter = &system->filter;
    const uint32_t access = find_access(own, store);
    if (access < system->access_count) return !(own->absent >> access & 1);
    if (tw_filter_lists(filter, 0, filter->all_end, store)) return true;
    if (!tw_filter_lists(filter, filter->any_end, filter->none_end, store))
        tw_fail_step(system->ctx.world, TKW_ERROR_ACCESS,
                     "asks whether its batch has %s but does not declare it; add it to .optional",
                     tw_type_name(type));
    return false;
}

tkw_entity(tkw_batch_entity)(tkw_batch *batch, int index)
{
    tkw_world *world = batch->private_.world;
    if (TW_UNLIKELY((uint32_t)index >= tw_batch_count(batch))) {
        tw_fail(world, TKW_ERROR_ARGUMENT,
                "tkw_batch_entity: index %d is outside the batch; keep it below .count", index);
        return (tkw_entity){0, 0};
    }
    if (batch->private_.in_loop) return tw_looped_entity(batch, (uint32_t)index);
    tw_batch *own = (tw_batch *)batch;
    return tw_handle(world, own->page->entities[tw_batch_row(own, (uint32_t)index)]);
}
