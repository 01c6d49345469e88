/* Writing commands into a queue. */
#include "world/queue.h"

#include "base/hash.h"
#include "fields/describe.h"
#include "fields/own.h"
#include "world/queued_type.h"
#include "world/report.h"
#include "world/series.h"
#include "world/side.h"
#include "world/store.h"

static const char *const call_names[] = {[TW_SPAWN] = "tkw_spawn",
                                         [TW_DESTROY] = "tkw_destroy",
                                         [TW_SET] = "tkw_set",
                                         [TW_ADD] = "tkw_add",
                                         [TW_REMOVE] = "tkw_remove",
                                         [TW_TOUCH] = "tkw_touch",
                                         [TW_CALL] = "a change",
                                         [TW_NOTE] = ".reduce",
                                         [TW_MAKE] = "tkw_instantiate",
                                         [TW_ARGUMENT] = "tkw_instantiate",
                                         [TW_MADE] = "tkw_instantiate",
                                         [TW_EMIT] = "tkw_emit",
                                         [TW_PAIR] = "a change to a pair"};

_Thread_local tw_queue *tw_innermost_queue;

void tw_queue_enter(tw_queue *queue)
{
    queue->outer = tw_innermost_queue;
    tw_innermost_queue = queue;
}

void tw_queue_leave(const tw_queue *queue)
{
    tw_innermost_queue = queue->outer;
}

tw_queue *tw_entered_queue(const tkw_world *world)
{
    tw_queue *queue = tw_innermost_queue;
    while (queue && queue->world != world)
        queue = queue->outer;
    return queue;
}

tw_queue *tw_current_queue(const tkw_world *world)
{
    tw_queue *queue = tw_entered_queue(world);
    return queue || !(world->guards & TW_IN_STAGE) ? queue : world->entered_queue(world);
}

tw_queue *tw_own_queue(tkw_world *world, const char *call)
{
    tw_queue *queue = tw_current_queue(world);
    if (TW_UNLIKELY(!queue))
        tw_fail(
            world, TKW_ERROR_BUSY,
            "%s: the world is running batches, and this thread is not in one; wait for the step",
            call);
    return queue;
}

bool tw_queue_reserve(tw_queue *queue, size_t size, tw_operation operation)
{
    if (TW_RESERVE(&queue->world->stage_allocator, queue->bytes, size)) return true;
    tw_fail_step(queue->world, TKW_ERROR_MEMORY, "%s: out of memory, so it was not queued",
                 call_names[operation]);
    return false;
}

tw_command *tw_push_command(tw_queue *queue, tw_operation operation, const tkw_type *type,
                            size_t size)
{
    tw_series_end(queue);
    size = sizeof(tw_command) + tw_call_header_size(operation) + tw_padded(size);
    if (!tw_queue_reserve(queue, queue->bytes.count + sizeof(tw_segment) + size, operation))
        return NULL;
    if (!queue->open) {
        queue->open = true;
        queue->segment = queue->bytes.count;
        queue->segments++;
        queue->bytes.count += sizeof(tw_segment);
        *(tw_segment *)tw_bytes_at(queue, queue->segment) =
            (tw_segment){queue->rank, queue->owner, 0};
    }
    tw_command *pushed = tw_bytes_at(queue, queue->bytes.count);
    *pushed = (tw_command){.type = type, .operation = (uint8_t)operation, .size = (uint32_t)size};
    queue->bytes.count += (uint32_t)size;
    ((tw_segment *)tw_bytes_at(queue, queue->segment))->size = queue->bytes.count - queue->segment;
    return pushed;
}

void tw_queue_close(tw_queue *queue)
{
    tw_series_end(queue);
    queue->open = false;
}

static unsigned char *value_in(tw_command *command)
{
    return (unsigned char *)(command + 1) + tw_call_header_size((tw_operation)command->operation);
}

/* A value that owns memory is queued as the address of a copy, which has its alignment. */
void *tw_command_value(tw_command *command)
{
    void *value = command->has_value ? value_in(command) : NULL;
    if (command->has_value == TW_OWNED_VALUE) memcpy(&value, value_in(command), sizeof value);
    return value;
}

void tw_command_drop(tkw_world *world, tw_command *command)
{
    if (command->has_value != TW_OWNED_VALUE) return;
    tw_own_drop(&world->stage_allocator, command->type, tw_command_value(command));
    tw_free(&world->stage_allocator, tw_command_value(command), command->type->size);
    command->has_value = TW_NO_VALUE;
}

static void drop_values_after(tw_queue *queue, tw_queue_mark mark)
{
    for (uint32_t start = mark.open ? queue->segment : mark.used, end; start < queue->bytes.count;
         start = end) {
        end = start + ((tw_segment *)tw_bytes_at(queue, start))->size;
        for (uint32_t at = TW_MAX(start + (uint32_t)sizeof(tw_segment), mark.used); at < end;
             at += ((tw_command *)tw_bytes_at(queue, at))->size)
            tw_command_drop(queue->world, tw_bytes_at(queue, at));
    }
}

tw_queue_mark tw_queue_position(tw_queue *queue)
{
    tw_series_end(queue);
    return (tw_queue_mark){queue->bytes.count, queue->segments, queue->open};
}

void tw_queue_rewind(tw_queue *queue, tw_queue_mark mark)
{
    tw_series_end(queue);
    if (queue->owns) drop_values_after(queue, mark);
    queue->owns &= mark.used > 0;
    queue->bytes.count = mark.used;
    queue->segments = mark.segments;
    queue->open = mark.open;
    if (mark.open)
        ((tw_segment *)tw_bytes_at(queue, queue->segment))->size = mark.used - queue->segment;
}

static uint32_t provisional_generation(const tkw_world *world, uint64_t rank)
{
    const uint64_t stage = tw_on_local_side(world) ? ~world->locals.stages : world->stages;
    return (uint32_t)tw_hash_word(tw_hash_word(0, stage), rank);
}

tw_command *tw_find_spawn(const tkw_world *world, tw_segment *segment, tkw_entity entity)
{
    const uint64_t offset = (uint64_t)(entity.index & ~TW_FREE) * _Alignof(tw_command);
    if (offset < sizeof *segment || offset + sizeof(tw_command) > segment->size ||
        entity.generation != provisional_generation(world, segment->rank))
        return NULL;
    tw_command *spawn = (void *)((unsigned char *)segment + offset);
    return spawn->operation == TW_SPAWN || spawn->operation == TW_MADE ? spawn : NULL;
}

static tkw_entity push_spawn(tw_queue *queue, tw_operation operation)
{
    if (!tw_push_command(queue, operation, NULL, 0)) return (tkw_entity){0, 0};
    const size_t offset = queue->bytes.count - sizeof(tw_command) - queue->segment;
    return (tkw_entity){TW_FREE | (uint32_t)(offset / _Alignof(tw_command)),
                        provisional_generation(queue->world, queue->rank)};
}

tkw_entity tw_queue_spawn(tkw_world *world)
{
    tw_queue *queue = tw_own_queue(world, "tkw_spawn");
    return queue && !queue->logging ? push_spawn(queue, TW_SPAWN) : (tkw_entity){0, 0};
}

static bool is_usable(const tw_queue *queue, tkw_entity entity)
{
    if (!tw_is_provisional(entity)) return tw_is_alive(queue->world, entity);
    return queue->open && tw_find_spawn(queue->world, tw_bytes_at(queue, queue->segment), entity);
}

static void address(const tw_queue *queue, tw_command *pushed, tkw_entity entity)
{
    pushed->entity = entity;
    pushed->own = queue->mark && tw_has(queue->world, entity, queue->mark);
}

static TW_NOINLINE tkw_status push_owned(tw_queue *queue, tw_operation operation, tkw_entity entity,
                                         const tkw_type *type, const void *value)
{
    const tkw_allocator *allocator = &queue->world->stage_allocator;
    void *copy = allocator->alloc(type->size, type->align, allocator->user);
    const tkw_status status = copy ? tw_own_copy(allocator, type, copy, value) : TKW_ERROR_MEMORY;
    tw_command *pushed = status ? NULL : tw_push_command(queue, operation, type, sizeof copy);
    if (pushed) {
        address(queue, pushed, entity);
        pushed->has_value = TW_OWNED_VALUE;
        memcpy(value_in(pushed), &copy, sizeof copy);
        queue->owns = true;
        return TKW_OK;
    }
    if (!status) tw_own_drop(allocator, type, copy);
    tw_free(allocator, copy, type->size);
    return status
               ? tw_fail_step(queue->world, status,
                              "%s(%s): it could not be copied, for want of memory or by its hook, "
                              "so it was not queued",
                              call_names[operation], tw_type_name(type))
               : TKW_ERROR_MEMORY;
}

/* *store is NULL if the type is sound, but not registered yet. *type is then the queue's copy. */
static tkw_status check_type(tkw_world *world, tw_operation operation, const tkw_type **type,
                             tw_store **store)
{
    *store = NULL;
    if (operation == TW_DESTROY) return TKW_OK;
    const tkw_status status = tw_find_store_to_queue(world, call_names[operation], *type, store);
    return status || *store ? status : tw_check_new_type(world, type);
}

/* The world's copy of the type is queued, if there is one. */
static tkw_status push_change(tw_queue *queue, tw_operation operation, tkw_entity entity,
                              const tw_store *store, const tkw_type *type, const void *value)
{
    if (store) type = store->type;
    assert(type || !value);
    if (value && (store ? store->owns : tw_type_owns(type)))
        return push_owned(queue, operation, entity, type, value);
    tw_command *pushed = tw_push_command(queue, operation, type, value ? type->size : 0);
    if (!pushed) return TKW_ERROR_MEMORY;
    address(queue, pushed, entity);
    pushed->has_value = value ? TW_PLAIN_VALUE : TW_NO_VALUE;
    if (value) tw_copy(value_in(pushed), value, type->size);
    return TKW_OK;
}

tkw_status tw_queue_change(tkw_world *world, tw_operation operation, tkw_entity entity,
                           const tkw_type *type, const void *value)
{
    tw_queue *queue = tw_own_queue(world, call_names[operation]);
    if (!queue || queue->logging) return TKW_ERROR_BUSY;
    if (!is_usable(queue, entity))
        return tw_fail_handle(world, call_names[operation], type, entity);
    tw_store *store;
    const tkw_status status = check_type(world, operation, &type, &store);
    if (status) return status;
    if (tw_is_provisional(entity) || (type && !(store && store->is_set_up)) ||
        !tw_suits_series(queue, store, value))
        return push_change(queue, operation, entity, store, type, value);

    const bool goes_on = queue->series.operation == operation && queue->series.store == store;
    return (goes_on || tw_series_begin(queue, operation, store, value != NULL, value)) &&
                   tw_series_add(queue, tw_place_of(world, entity.index), 1, value)
               ? TKW_OK
               : TKW_ERROR_MEMORY;
}

tkw_status tw_queue_call(tkw_world *world, const char *name, tw_queued_call *call,
                         tkw_entity entity, const tkw_type *type, const void *value, int64_t extra)
{
    tw_queue *queue = tw_own_queue(world, name);
    if (!queue || queue->logging) return TKW_ERROR_BUSY;
    if (!tw_is_none(entity) && !is_usable(queue, entity))
        return tw_fail_handle(world, name, NULL, entity);
    const size_t size = type && value ? type->size : 0;
    tw_command *pushed = tw_push_command(queue, TW_CALL, type, size);
    if (!pushed) return TKW_ERROR_MEMORY;
    address(queue, pushed, entity);
    pushed->has_value = size ? TW_PLAIN_VALUE : TW_NO_VALUE;
    memcpy(pushed + 1, &(tw_call_header){call, extra}, sizeof(tw_call_header));
    if (size) memcpy(value_in(pushed), value, size);
    return TKW_OK;
}

static tkw_status push_call(tw_queue *queue, tw_operation operation, tw_call_header header,
                            tkw_entity entity, const tw_store *store, const tkw_type *type,
                            const void *value)
{
    tw_series_end(queue);
    const size_t start = queue->bytes.count + (queue->open ? 0 : sizeof(tw_segment));
    const tkw_status status =
        push_change(queue, operation, entity, store, type, type->size ? value : NULL);
    if (!status) memcpy(tw_bytes_at(queue, start + sizeof(tw_command)), &header, sizeof header);
    return status;
}

tkw_status tw_queue_effect(tkw_world *world, tw_queued_call *call, tkw_entity entity,
                           const tw_store *store, const void *value)
{
    tw_queue *queue = tw_own_queue(world, call_names[TW_EMIT]);
    if (!queue || queue->logging) return TKW_ERROR_BUSY;
    return push_call(queue, TW_EMIT, (tw_call_header){call, 0}, entity, store, store->type, value);
}

tkw_status tw_queue_pair(tkw_world *world, const char *name, tw_queued_call *call,
                         tkw_entity source, tkw_entity target, const tkw_type *type,
                         const void *value)
{
    tw_queue *queue = tw_own_queue(world, name);
    if (!queue || queue->logging) return TKW_ERROR_BUSY;
    if (!is_usable(queue, source)) return tw_fail_handle(world, name, type, source);
    if (!is_usable(queue, target)) return tw_fail_handle(world, name, type, target);
    tw_store *store;
    const tkw_status status = check_type(world, TW_PAIR, &type, &store);
    const tw_call_header header = {call, (int64_t)tkw_bits_of_(&target)};
    return status ? status : push_call(queue, TW_PAIR, header, source, store, type, value);
}

static tkw_status push_make(tw_queue *queue, tw_maker *make, const tkw_instance_desc *desc)
{
    tw_make_header header = {make, 0, (uint32_t)desc->count};
    for (int i = 0; i < TKW_MAX_TYPES; i++)
        header.arguments += desc->values[i].type || desc->values[i].value;
    const size_t name_size = strlen(desc->prefab) + 1;
    tw_command *pushed = tw_push_command(queue, TW_MAKE, NULL, sizeof header + name_size);
    if (!pushed) return TKW_ERROR_MEMORY;
    memcpy(pushed + 1, &header, sizeof header);
    memcpy((char *)(pushed + 1) + sizeof header, desc->prefab, name_size);

    for (const tkw_value *value = desc->values; value < desc->values + TKW_MAX_TYPES; value++) {
        if (!value->type && !value->value) continue;
        tw_store *store;
        const tkw_type *type = value->type;
        tkw_status status = check_type(queue->world, TW_ARGUMENT, &type, &store);
        if (!status)
            status = push_change(queue, TW_ARGUMENT, (tkw_entity){0, 0}, store, type, value->value);
        if (status) return status;
    }
    for (size_t i = 0; i < desc->count; i++) {
        const tkw_entity entity = push_spawn(queue, TW_MADE);
        if (!entity.index) return TKW_ERROR_MEMORY;
        if (desc->entities) desc->entities[i] = entity;
    }
    return TKW_OK;
}

tkw_status tw_queue_make(tkw_world *world, const char *call, tw_maker *make,
                         const tkw_instance_desc *desc)
{
    tw_queue *queue = tw_own_queue(world, call);
    if (!queue || queue->logging) return TKW_ERROR_BUSY;
    const tw_queue_mark mark = tw_queue_position(queue);
    const tkw_status status = push_make(queue, make, desc);
    if (status) tw_queue_rewind(queue, mark);
    return status;
}

void tw_queue_note(tw_queue *queue, const void *note, size_t size)
{
    tw_command *pushed = tw_push_command(queue, TW_NOTE, NULL, size);
    if (pushed) tw_copy(pushed + 1, note, size);
}

bool tw_may_look_up(tkw_world *world, const char *call, const tkw_type *type, const tw_store *store)
{
    const tw_queue *queue = tw_own_queue(world, call);
    if (!queue || tw_looks_up(queue, store)) return queue != NULL;
    tw_fail_step(world, TKW_ERROR_ACCESS,
                 "%s(%s) in a batch, but the system does not declare it; add it to .looks_up", call,
                 tw_type_name(type));
    return false;
}

void tw_queue_list(tw_queue *queue, tw_ranked *list, uint32_t *count)
{
    for (uint32_t offset = 0; offset < queue->bytes.count;) {
        tw_segment *segment = tw_bytes_at(queue, offset);
        list[(*count)++] = (tw_ranked){segment->rank, segment};
        offset += segment->size;
    }
}
