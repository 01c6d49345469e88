#include "world/queue.h"

#include "base/hash.h"
#include "world/change.h"
#include "world/describe.h"
#include "world/own.h"
#include "world/report.h"
#include "world/store.h"

/* A value may follow it, and in a series more entities, each with its value. Once a spawn has been
 * applied, .entity is the real handle. */
typedef struct command {
    tkw_entity entity;
    const tkw_type *type;
    uint8_t operation;
    uint8_t has_value;
    bool series;
    bool own;      /* it is for a member that the system ran on, so is no news to that system */
    uint32_t size; /* in bytes, with all that follows */
} command;

/* Comes between a TW_CALL and its value. */
typedef struct call_header {
    tw_queued_call *call;
    int64_t extra;
} call_header;

enum { NO_VALUE, PLAIN_VALUE, OWNED_VALUE };

static const char *const call_names[] = {"tkw_spawn",  "tkw_destroy", "tkw_set",  "tkw_add",
                                         "tkw_remove", "tkw_touch",   "a change", ".reduce"};

/* Batches use the world's own address, so it is the thread that tells whose call this is. */
static _Thread_local tw_queue *innermost;

void tw_queue_enter(tw_queue *queue)
{
    queue->outer = innermost;
    innermost = queue;
}

void tw_queue_leave(const tw_queue *queue)
{
    innermost = queue->outer;
}

tw_queue *tw_current_queue(const tkw_world *world)
{
    tw_queue *queue = innermost;
    while (queue && queue->world != world)
        queue = queue->outer;
    return queue;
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

static void *bytes_at(const tw_queue *queue, size_t offset)
{
    return queue->bytes.at + offset;
}

static size_t padded(size_t value_size)
{
    return tw_round_up(value_size, _Alignof(command));
}

static command *push(tw_queue *queue, tw_operation operation, const tkw_type *type,
                     size_t value_size)
{
    const size_t size = sizeof(command) + padded(value_size);
    queue->series.start = 0;
    if (!TW_RESERVE(&queue->world->stage_allocator, queue->bytes,
                    queue->bytes.count + sizeof(tw_segment) + size)) {
        tw_trouble(queue->world, TKW_ERROR_MEMORY, "%s: out of memory, so it was not queued",
                   call_names[operation]);
        return NULL;
    }
    if (!queue->open) {
        queue->open = true;
        queue->segment = queue->bytes.count;
        queue->segments++;
        queue->bytes.count += sizeof(tw_segment);
        *(tw_segment *)bytes_at(queue, queue->segment) = (tw_segment){queue->rank, queue->owner, 0};
    }
    command *pushed = bytes_at(queue, queue->bytes.count);
    *pushed = (command){.type = type, .operation = (uint8_t)operation, .size = (uint32_t)size};
    queue->bytes.count += (uint32_t)size;
    ((tw_segment *)bytes_at(queue, queue->segment))->size = queue->bytes.count - queue->segment;
    return pushed;
}

static unsigned char *value_in(command *queued)
{
    return (unsigned char *)(queued + 1) + (queued->operation == TW_CALL ? sizeof(call_header) : 0);
}

/* A value that owns memory is queued as the address of a copy, which has its alignment. */
static void *owned_value(command *queued)
{
    void *copy;
    memcpy(&copy, value_in(queued), sizeof copy);
    return copy;
}

static void drop_value(tkw_world *world, command *queued)
{
    if (queued->has_value != OWNED_VALUE) return;
    tw_own_drop(&world->stage_allocator, queued->type, owned_value(queued));
    tw_free(&world->stage_allocator, owned_value(queued), queued->type->size);
    queued->has_value = NO_VALUE;
}

static void drop_values_after(tw_queue *queue, tw_queue_mark mark)
{
    for (uint32_t start = mark.open ? queue->segment : mark.used, end; start < queue->bytes.count;
         start = end) {
        end = start + ((tw_segment *)bytes_at(queue, start))->size;
        for (uint32_t at = TW_MAX(start + (uint32_t)sizeof(tw_segment), mark.used); at < end;
             at += ((command *)bytes_at(queue, at))->size)
            drop_value(queue->world, bytes_at(queue, at));
    }
}

tw_queue_mark tw_queue_position(tw_queue *queue)
{
    queue->series.start = 0;
    return (tw_queue_mark){queue->bytes.count, queue->segments, queue->open};
}

void tw_queue_rewind(tw_queue *queue, tw_queue_mark mark)
{
    if (queue->owns) drop_values_after(queue, mark);
    queue->owns &= mark.used > 0;
    queue->series.start = 0;
    queue->bytes.count = mark.used;
    queue->segments = mark.segments;
    queue->open = mark.open;
    if (mark.open)
        ((tw_segment *)bytes_at(queue, queue->segment))->size = mark.used - queue->segment;
}

static uint32_t provisional_generation(const tkw_world *world, uint64_t rank)
{
    return (uint32_t)tw_hash_word(tw_hash_word(0, world->stages), rank);
}

/* The spawn that a provisional handle stands for, if it is one of this segment's. */
static command *find_spawn(const tkw_world *world, tw_segment *segment, tkw_entity entity)
{
    const size_t offset = (size_t)(entity.index & ~TW_FREE) * _Alignof(command);
    if (offset < sizeof *segment || offset + sizeof(command) > segment->size ||
        entity.generation != provisional_generation(world, segment->rank))
        return NULL;
    command *spawn = (void *)((unsigned char *)segment + offset);
    return spawn->operation == TW_SPAWN ? spawn : NULL;
}

tkw_entity tw_queue_spawn(tkw_world *world)
{
    tw_queue *queue = tw_own_queue(world, "tkw_spawn");
    if (!queue || queue->logging || !push(queue, TW_SPAWN, NULL, 0)) return (tkw_entity){0, 0};
    const size_t offset = queue->bytes.count - sizeof(command) - queue->segment;
    return (tkw_entity){TW_FREE | (uint32_t)(offset / _Alignof(command)),
                        provisional_generation(world, queue->rank)};
}

static bool is_usable(const tw_queue *queue, tkw_entity entity)
{
    if (!tw_is_provisional(entity)) return tw_is_alive(queue->world, entity);
    return queue->open && find_spawn(queue->world, bytes_at(queue, queue->segment), entity);
}

static void address(const tw_queue *queue, command *pushed, tkw_entity entity)
{
    pushed->entity = entity;
    pushed->own = queue->mark && tw_has(queue->world, entity, queue->mark);
}

static TW_NOINLINE tkw_status push_owned(tw_queue *queue, tkw_entity entity, const tkw_type *type,
                                         const void *value)
{
    const tkw_allocator *allocator = &queue->world->stage_allocator;
    void *copy = allocator->alloc(type->size, type->align, allocator->user);
    const tkw_status status = copy ? tw_own_copy(allocator, type, copy, value) : TKW_ERROR_MEMORY;
    command *pushed = status ? NULL : push(queue, TW_SET, type, sizeof copy);
    if (pushed) {
        address(queue, pushed, entity);
        pushed->has_value = OWNED_VALUE;
        memcpy(value_in(pushed), &copy, sizeof copy);
        queue->owns = true;
        return TKW_OK;
    }
    if (!status) tw_own_drop(allocator, type, copy);
    tw_free(allocator, copy, type->size);
    return status ? tw_trouble(queue->world, status,
                               "tkw_set(%s): it could not be copied, for want of memory or by its "
                               "hook, so it was not queued",
                               tw_type_name(type))
                  : TKW_ERROR_MEMORY;
}

static TW_NOINLINE tkw_status push_change(tkw_world *world, tw_operation operation,
                                          tkw_entity entity, const tkw_type *named,
                                          const void *value)
{
    const char *call = call_names[operation];
    tw_queue *queue = tw_own_queue(world, call);
    if (!queue || queue->logging) return TKW_ERROR_BUSY;
    if (!is_usable(queue, entity)) return tw_fail_handle(world, call, named, entity);

    /* The world's copy of the type is queued, if there is one. */
    tw_store *store = tw_known_store(world, named);
    const bool known = store || operation == TW_DESTROY;
    tkw_status status = known ? TKW_OK : tw_find_store(world, call, named, &store);
    if (!status && !known && !store) status = tw_type_check(world, named);
    if (status) return status;
    const tkw_type *type = store ? store->type : named;
    if (value && (store ? store->owns : tw_type_owns(type)))
        return push_owned(queue, entity, type, value);

    const size_t value_size = value ? type->size : 0;
    command *pushed = push(queue, operation, type, value_size);
    if (!pushed) return TKW_ERROR_MEMORY;
    address(queue, pushed, entity);
    pushed->has_value = value != NULL;
    if (value) tw_copy(pushed + 1, value, value_size);

    pushed->series = known && !queue->mark && !(value && store && store->holds_entities);
    if (pushed->series)
        queue->series =
            (tw_series){named, operation, (uint32_t)value_size, queue->bytes.count - pushed->size};
    return TKW_OK;
}

/* A system mostly makes one kind of change to many entities, so only the first is spelt out. */
tkw_status tw_queue_change(tkw_world *world, tw_operation operation, tkw_entity entity,
                           const tkw_type *type, const void *value)
{
    tw_queue *queue = innermost;
    if (TW_UNLIKELY(!queue || queue->world != world))
        return push_change(world, operation, entity, type, value);
    const tw_series series = queue->series;
    const uint32_t used = queue->bytes.count,
                   size = (uint32_t)(sizeof entity + padded(series.value_size));
    if (!series.start || !queue->open || series.type != type || series.operation != operation ||
        queue->logging || queue->bytes.room - used < size || !tw_is_alive(world, entity))
        return push_change(world, operation, entity, type, value);

    tkw_entity *item = bytes_at(queue, used);
    *item = entity;
    queue->bytes.count = used + size;
    ((command *)bytes_at(queue, series.start))->size = used + size - series.start;
    ((tw_segment *)bytes_at(queue, queue->segment))->size = used + size - queue->segment;
    return value ? tw_move_value(item + 1, value, series.value_size) : TKW_OK;
}

tkw_status tw_queue_call(tkw_world *world, const char *name, tw_queued_call *call,
                         tkw_entity entity, const tkw_type *type, const void *value, int64_t extra)
{
    tw_queue *queue = tw_own_queue(world, name);
    if (!queue || queue->logging) return TKW_ERROR_BUSY;
    if (!tw_is_none(entity) && !is_usable(queue, entity))
        return tw_fail_handle(world, name, NULL, entity);
    const size_t size = type && value ? type->size : 0;
    command *pushed = push(queue, TW_CALL, type, sizeof(call_header) + size);
    if (!pushed) return TKW_ERROR_MEMORY;
    address(queue, pushed, entity);
    pushed->has_value = size > 0;
    memcpy(pushed + 1, &(call_header){call, extra}, sizeof(call_header));
    if (size) memcpy(value_in(pushed), value, size);
    return TKW_OK;
}

void tw_queue_note(tw_queue *queue, const void *note, size_t size)
{
    command *pushed = push(queue, TW_NOTE, NULL, size);
    if (pushed) tw_copy(pushed + 1, note, size);
}

bool tw_may_look_up(tkw_world *world, const tkw_type *type, const tw_store *store)
{
    const tw_queue *queue = tw_own_queue(world, "tkw_get");
    if (!queue) return false;
    for (uint32_t term = 0; term < queue->looks_up->none_end; term++)
        if (queue->looks_up->terms[term] == store) return true;
    tw_trouble(world, TKW_ERROR_ACCESS,
               "tkw_get(%s) in a batch, but the system does not declare it; add it to .looks_up",
               tw_type_name(type));
    return false;
}

void tw_queue_list(tw_queue *queue, tw_ranked *list, uint32_t *count)
{
    for (uint32_t offset = 0; offset < queue->bytes.count;) {
        tw_segment *segment = bytes_at(queue, offset);
        list[(*count)++] = (tw_ranked){segment->rank, segment};
        offset += segment->size;
    }
}

typedef struct patch {
    const tkw_world *world;
    tw_segment *segment;
    unsigned char *value;
} patch;

/* Another batch's provisional handle becomes no entity. */
static tkw_entity real_handle(tkw_entity entity, void *data)
{
    if (!tw_is_provisional(entity)) return entity;
    const patch *where = data;
    const command *spawn = find_spawn(where->world, where->segment, entity);
    return spawn ? spawn->entity : (tkw_entity){0, 0};
}

TW_INLINE tkw_status change(tkw_world *world, tw_operation operation, tkw_entity entity,
                            const tkw_type *type, const void *value)
{
    switch (operation) {
    case TW_DESTROY: return tkw_destroy(world, entity);
    case TW_ADD: return tkw_add_type(world, entity, type);
    case TW_REMOVE: return tkw_remove_type(world, entity, type);
    case TW_TOUCH: return tkw_touch_type(world, entity, type);
    default: return tkw_set_value(world, entity, type, value);
    }
}

static void note_failure(tkw_world *world, tkw_status status)
{
    if (status && status != TKW_ERROR_HANDLE && !world->trouble) world->trouble = status;
}

/* The entities after a series's first. None is provisional, and their values hold no handles. */
static void apply_series(tkw_world *world, const command *first)
{
    const size_t value_size = first->has_value ? padded(first->type->size) : 0;
    const tw_operation operation = first->operation;
    const unsigned char *at = (const unsigned char *)(first + 1) + value_size;
    for (const unsigned char *end = (const unsigned char *)first + first->size; at < end;
         at += sizeof(tkw_entity) + value_size) {
        const tkw_entity *item = (const void *)at;
        if (tw_is_alive(world, *item))
            note_failure(world, change(world, operation, *item, first->type, item + 1));
    }
}

static tkw_status apply(tkw_world *world, patch *where, command *next)
{
    if (next->operation == TW_SPAWN) {
        next->entity = tkw_spawn(world);
        return next->entity.index ? TKW_OK : TKW_ERROR_MEMORY;
    }
    const tkw_entity entity = real_handle(next->entity, where);
    if (next->own) world->own_change = entity;
    if (!tw_is_alive(world, entity) && !tw_is_none(next->entity)) return TKW_OK;
    where->value = next->has_value ? value_in(next) : NULL;
    if (where->value) {
        if (next->has_value == OWNED_VALUE) where->value = owned_value(next);
        const tw_store *store = tw_known_store(world, next->type);
        if (!store || store->holds_entities)
            tw_map_entities(next->type, where->value, real_handle, where);
    }
    if (next->operation != TW_CALL)
        return change(world, next->operation, entity, next->type, where->value);
    call_header header;
    memcpy(&header, next + 1, sizeof header);
    return header.call(world, entity, next->type, where->value, header.extra);
}

const void *tw_segment_apply(tkw_world *world, tw_segment *segment)
{
    patch where = {.world = world, .segment = segment};
    for (uint32_t offset = sizeof *segment; offset < segment->size;) {
        command *next = (void *)((unsigned char *)segment + offset);
        if (next->operation == TW_NOTE) return next + 1;
        const tkw_status status = apply(world, &where, next);
        world->own_change = (tkw_entity){0, 0};
        drop_value(world, next);
        note_failure(world, status);
        if (next->series) apply_series(world, next);
        offset += next->size;
    }
    return NULL;
}
