/* tkw_spawn_many: checking it, and queueing it in a batch. */
#include "fields/describe.h"
#include "world/bulk.h"
#include "world/queue.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"

static const char spawn_many[] = "tkw_spawn_many";

static tkw_status spawn_later(tkw_world *world, const tkw_spawn_desc *desc, int type_count)
{
    tw_queue *queue = tw_own_queue(world, spawn_many);
    if (!queue || queue->logging) return TKW_ERROR_BUSY;
    const tw_queue_mark mark = tw_queue_position(queue);
    tkw_status status = TKW_OK;
    for (size_t i = 0; i < desc->count && !status; i++) {
        const tkw_entity entity = tw_queue_spawn(world);
        if (!entity.index) status = TKW_ERROR_MEMORY;
        for (int type = 0; type < type_count && !status; type++) {
            const unsigned char *value = desc->values[type];
            if (value) value += i * desc->types.items[type]->size;
            status = tw_queue_change(world, value ? TW_SET : TW_ADD, entity,
                                     desc->types.items[type], value);
        }
        if (desc->entities) desc->entities[i] = entity;
    }
    if (status) tw_queue_rewind(queue, mark);
    return status;
}

static tkw_status check_spawn(tkw_world *world, const tkw_spawn_desc *desc, int type_count)
{
    if (desc->count >= TW_FREE - world->alive)
        return tw_fail(world, TKW_ERROR_LIMIT,
                       "%s: a world holds fewer than 2^31 entities, so %zu more are too many",
                       spawn_many, desc->count);
    for (int i = 0; i < TKW_MAX_TYPES; i++) {
        const tkw_type *type = i < type_count ? desc->types.items[i] : NULL;
        if (desc->values[i] && (!type || !type->size))
            return tw_fail(
                world, TKW_ERROR_ARGUMENT,
                "%s: .values[%d] is for %s; list the values in the order of .types, with "
                "NULL for a tag",
                spawn_many, i, type ? tw_type_name(type) : "no type");
        for (int earlier = 0; type && earlier < i; earlier++)
            if (strcmp(tw_type_name(type), tw_type_name(desc->types.items[earlier])) == 0)
                return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: %s is in .types twice; list it once",
                               spawn_many, tw_type_name(type));
    }
    return TKW_OK;
}

tkw_status tkw_spawn_many(tkw_world *world, const tkw_spawn_desc *desc)
{
    if (!desc) return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the descriptor is NULL", spawn_many);
    const int type_count = tw_types_length(&desc->types);
    tkw_status status = check_spawn(world, desc, type_count);
    if (!status) status = tw_check_read(world, spawn_many, NULL, desc->local);
    if (status) return status;
    if (world->guards & TW_IN_STAGE) return spawn_later(world, desc, type_count);
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, spawn_many, NULL);

    tw_supply supplies[TKW_MAX_TYPES];
    for (int i = 0; i < type_count; i++) {
        supplies[i] = (tw_supply){.values = desc->values[i], .stride = desc->types.items[i]->size};
        if ((status = tw_need_store(world, spawn_many, desc->types.items[i], &supplies[i].store)))
            return status;
    }
    return tw_spawn_bulk(world, &(tw_bulk){.call = spawn_many,
                                           .count = desc->count,
                                           .supplies = supplies,
                                           .supply_count = (uint32_t)type_count,
                                           .entities = desc->entities,
                                           .local = desc->local});
}
