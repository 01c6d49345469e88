#include "world/queued_type.h"

#include "world/report.h"
#include "world/store.h"

static tw_queued_type *find_queued_type(const tw_queue *queue, const tkw_type *type)
{
    for (uint32_t i = 0; i < queue->types.count; i++) {
        const tkw_type *copy = queue->types.at[i].definition->type;
        if (strcmp(copy->name, tw_type_name(type)) == 0 && !tw_type_difference(copy, type))
            return &queue->types.at[i];
    }
    return NULL;
}

static tw_queued_type *add_queued_type(tw_queue *queue, const tkw_type *type)
{
    const tkw_allocator *allocator = &queue->world->stage_allocator;
    tw_definition *definition =
        TW_MAKE_ROOM(allocator, queue->types) && tw_warn_of_unlisted_fields(queue->world, type)
            ? tw_definition_make(allocator, type)
            : NULL;
    if (!definition) return NULL;
    TW_PUSH(queue->types, ((tw_queued_type){definition, NULL}));
    return &queue->types.at[queue->types.count - 1];
}

tkw_status tw_check_new_type(tkw_world *world, const tkw_type **type)
{
    const tkw_status status = tw_type_check(world, *type);
    tw_queue *queue = status || !(world->guards & TW_IN_STAGE) ? NULL : tw_current_queue(world);
    if (!queue) return status;
    tw_queued_type *queued = find_queued_type(queue, *type);
    if (!queued) queued = add_queued_type(queue, *type);
    if (!queued)
        return tw_fail_step(world, TKW_ERROR_MEMORY,
                            "out of memory, so a change of %s was not queued", tw_type_name(*type));
    queued->original = *type;
    *type = queued->definition->type;
    return TKW_OK;
}

void tw_bind_queued_types(tw_queue *queue)
{
    for (uint32_t i = 0; i < queue->types.count; i++) {
        tw_queued_type *queued = &queue->types.at[i];
        if (queued->original)
            tw_bind_original(queue->world, queued->original, queued->definition->type);
        queued->original = NULL;
    }
}

void tw_queued_types_release(tw_queue *queue)
{
    for (uint32_t i = 0; i < queue->types.count; i++)
        tw_definition_drop(queue->types.at[i].definition);
    TW_RELEASE(&queue->world->allocator, queue->types);
}
