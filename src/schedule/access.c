/* What a batch system asks of its batch. */
#include "schedule/batch.h"
#include "world/describe.h"
#include "world/filter.h"
#include "world/own.h"
#include "world/report.h"
#include "world/store.h"

static uint32_t row_at(const tw_batch *batch, uint32_t index)
{
    return batch->rows ? batch->rows[index] : batch->first_row + index;
}

/* By store, since the system may have named the type through another descriptor. */
static uint32_t find_access(const tw_batch *batch, const tw_store *store)
{
    uint32_t access = 0;
    while (access < batch->system->access_count && batch->system->accesses[access].store != store)
        access++;
    return access;
}

/* `source` is what it starts as, or NULL for zeros. */
static void *make_decoy(tw_batch *batch, const tkw_type *type, const void *source)
{
    const tkw_allocator *allocator = &batch->system->ctx.world->stage_allocator;
    for (const tw_decoy *decoy = batch->decoys; decoy; decoy = decoy->next)
        if (decoy->type == type) return decoy->values;
    if (!type || !type->size || type->size > TW_MAX_VALUE) return NULL;

    const size_t bytes = type->size * batch->count,
                 size = tw_round_up(bytes, TW_CACHE_LINE) + sizeof(tw_decoy);
    unsigned char *values = allocator->alloc(size, TW_MAX_ALIGN, allocator->user);
    if (!values) return NULL;
    tw_decoy *decoy = (void *)(values + size - sizeof *decoy);
    *decoy = (tw_decoy){batch->decoys, type, values, size};
    batch->decoys = decoy;
    return source && !tw_type_owns(type) ? memcpy(values, source, bytes) : memset(values, 0, bytes);
}

void tw_queue_touches(tw_batch *batch)
{
    tkw_world *world = batch->system->ctx.world;
    for (uint64_t left = batch->written & ~batch->absent; left; left &= left - 1) {
        const tw_store *store = batch->system->accesses[tw_lowest(left)].store;
        for (uint32_t i = 0; store->hears_changes && i < batch->count; i++)
            if (tw_queue_change(world, TW_TOUCH,
                                tw_handle(world, batch->page->entities[row_at(batch, i)]),
                                store->type, NULL))
                return;
    }
}

void tw_free_decoys(tw_batch *batch)
{
    while (batch->decoys) {
        const tw_decoy decoy = *batch->decoys;
        for (uint32_t i = 0; !decoy.type->drop && tw_type_owns(decoy.type) && i < batch->count; i++)
            tw_own_drop(&batch->system->ctx.world->stage_allocator, decoy.type,
                        (unsigned char *)decoy.values + i * decoy.type->size);
        tw_free(&batch->system->ctx.world->stage_allocator, decoy.values, decoy.size);
        batch->decoys = decoy.next;
    }
}

static TW_NOINLINE void *access_with_care(tw_batch *batch, const tkw_type *type, bool writes)
{
    const tw_system *system = batch->system;
    tkw_world *world = system->ctx.world;
    tw_store *store;
    tw_find_store(world, writes ? "tkw_write" : "tkw_read", type, &store);
    const uint32_t access = find_access(batch, store);
    if (access < (writes ? system->write_count : system->access_count)) {
        if (writes) batch->written |= tw_bit(access);
        return batch->values[access];
    }

    if (access < system->access_count) {
        tw_trouble(world, TKW_ERROR_ACCESS, "writes %s but declares it only in %s; %s .writes",
                   tw_type_name(type), system->accesses[access].optional ? ".optional" : ".reads",
                   system->accesses[access].optional ? "add it to" : "move it to");
        return batch->values[access] ? make_decoy(batch, type, batch->values[access]) : NULL;
    }
    tw_trouble(world, TKW_ERROR_ACCESS, "%s %s but does not declare it; add it to %s",
               writes ? "writes" : "reads", tw_type_name(type), writes ? ".writes" : ".reads");
    return make_decoy(batch, type, NULL);
}

void *tkw_write_values(tkw_batch *batch, const tkw_type *type)
{
    tw_batch *own = (tw_batch *)batch;
    for (uint32_t i = 0; i < own->system->write_count; i++) {
        if (own->system->accesses[i].type != type) continue;
        own->written |= tw_bit(i);
        return own->values[i];
    }
    return access_with_care(own, type, true);
}

const void *tkw_read_values(tkw_batch *batch, const tkw_type *type)
{
    tw_batch *own = (tw_batch *)batch;
    for (uint32_t i = 0; i < own->system->access_count; i++)
        if (own->system->accesses[i].type == type) return own->values[i];
    return access_with_care(own, type, false);
}

bool tkw_batch_has_type(tkw_batch *batch, const tkw_type *type)
{
    const tw_batch *own = (tw_batch *)batch;
    const tw_system *system = own->system;
    const tw_filter *filter = &system->filter;
    tw_store *store;
    tw_find_store(system->ctx.world, "tkw_batch_has", type, &store);
    const uint32_t access = find_access(own, store);
    if (access < system->access_count) return !(own->absent >> access & 1);
    if (tw_filter_lists(filter, 0, filter->all_end, store)) return true;
    if (!tw_filter_lists(filter, filter->any_end, filter->none_end, store))
        tw_trouble(system->ctx.world, TKW_ERROR_ACCESS,
                   "asks whether its batch has %s but does not declare it; add it to .optional",
                   tw_type_name(type));
    return false;
}

tkw_entity tkw_batch_entity(tkw_batch *batch, int index)
{
    const tw_batch *own = (tw_batch *)batch;
    tkw_world *world = own->system->ctx.world;
    if (TW_LIKELY((uint32_t)index < own->count))
        return tw_handle(world, own->page->entities[row_at(own, (uint32_t)index)]);
    tw_fail(world, TKW_ERROR_ARGUMENT,
            "tkw_batch_entity: index %d is outside the batch; keep it below .count", index);
    return (tkw_entity){0, 0};
}
