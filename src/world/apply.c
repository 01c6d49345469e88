/* Applying the commands that a batch has queued. */
#include "fields/describe.h"
#include "world/change.h"
#include "world/page.h"
#include "world/report.h"
#include "world/series.h"

typedef struct patch {
    const tkw_world *world;
    tw_segment *segment;
} patch;

/* Another batch's provisional handle becomes no entity. */
static tkw_entity real_handle(tkw_entity entity, void *data)
{
    if (!tw_is_provisional(entity)) return entity;
    const patch *where = data;
    const tw_command *spawn = tw_find_spawn(where->world, where->segment, entity);
    return spawn ? spawn->entity : (tkw_entity){0, 0};
}

static void *patched_value(patch *where, tw_command *command)
{
    void *value = tw_command_value(command);
    const tw_store *store = value ? tw_known_store(where->world, command->type) : NULL;
    if (value && (!store || store->holds_entities))
        tw_map_entities(command->type, value, real_handle, where);
    return value;
}

static tw_command *after(tw_command *command)
{
    return (void *)((unsigned char *)command + command->size);
}

static tkw_status make(tkw_world *world, patch *where, tw_command *command)
{
    tw_make_header header;
    memcpy(&header, command + 1, sizeof header);
    const char *name = (const char *)(command + 1) + sizeof header;
    tkw_instance_desc desc = {.prefab = name, .count = header.count};
    for (uint32_t i = 0; i < header.arguments; i++) {
        command = after(command);
        desc.values[i] = (tkw_value){command->type, patched_value(where, command)};
    }
    const size_t size = header.count * sizeof(tkw_entity);
    desc.entities = tw_block_take(world, size);
    if (!desc.entities) return tw_fail_memory(world, "tkw_instantiate", NULL);
    const tkw_status status = header.make(world, &desc);
    for (uint32_t i = 0; i < header.count && !status; i++) {
        command = after(command);
        command->entity = desc.entities[i];
    }
    tw_block_give(world, desc.entities, size);
    return status;
}

static tkw_status apply(tkw_world *world, patch *where, tw_command *command)
{
    switch (command->operation) {
    case TW_SPAWN:
        command->entity = tkw_spawn(world);
        return command->entity.index ? TKW_OK : TKW_ERROR_MEMORY;
    case TW_MAKE: return make(world, where, command);
    case TW_ARGUMENT:
    case TW_MADE: return TKW_OK;
    default: break;
    }
    const tkw_entity entity = real_handle(command->entity, where);
    if (command->own) world->own_change = entity;
    const bool needs_entity = command->operation != TW_EMIT && !tw_is_none(command->entity);
    if (needs_entity && !tw_is_alive(world, entity)) return TKW_OK;
    const void *value = patched_value(where, command);
    if (!tw_call_header_size((tw_operation)command->operation))
        return tw_change(world, (tw_operation)command->operation, entity, command->type, value);
    tw_call_header header;
    memcpy(&header, command + 1, sizeof header);
    if (command->operation == TW_PAIR) {
        const tkw_entity target = real_handle(tw_entity_of((uint64_t)header.extra), where);
        if (!tw_is_alive(world, target)) return TKW_OK;
        header.extra = (int64_t)tkw_bits_of_(&target);
    }
    return header.call(world, entity, command->type, value, header.extra);
}

const void *tw_segment_apply(tkw_world *world, tw_segment *segment)
{
    patch where = {world, segment};
    const void *end = (unsigned char *)segment + segment->size;
    for (tw_command *command = (void *)(segment + 1); command != end; command = after(command)) {
        if (command->operation == TW_NOTE) return command + 1;
        if (command->form != TW_ONE_ENTITY) {
            tw_series_apply(world, command);
            continue;
        }
        const tkw_status status = apply(world, &where, command);
        world->own_change = (tkw_entity){0, 0};
        tw_command_drop(world, command);
        tw_note_failure(world, status);
    }
    return NULL;
}
