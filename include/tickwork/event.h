/* Observers of components, and typed events.
 *
 * An event is a value of a described type, or a tag, with an entity as its target or with none. It
 * is plain data: no growable fields, and no `copy` hook. One whose target dies before it is
 * delivered is dropped.
 */
#ifndef TICKWORK_EVENT_H
#define TICKWORK_EVENT_H

#include <tickwork/query.h>
#include <tickwork/time.h>
#include <tickwork/type.h>

/* The handle of an observer. Zero means no observer. */
typedef struct tkw_observer {
    uint32_t id;
} tkw_observer;

/* An observer's callback. `value` is NULL for a tag. It holds for the call, or until the call
 * removes it. */
typedef void tkw_notice(tkw_ctx *ctx, tkw_entity entity, const void *value);

/* What an observer watches, and its callbacks. Observers run at once, in the order in which they
 * were added, and may change the world. Once one has destroyed the entity or removed the component,
 * the later ones are not told of the add, change or event, though they are told of the removal. */
typedef struct tkw_observer_desc {
    const tkw_type *type;
    void *user;
    tkw_notice *added;    /* after `init` */
    tkw_notice *changed;  /* after tkw_set, the first too, tkw_touch, and a batch's tkw_write */
    tkw_notice *removed;  /* before `dispose`: on remove, destroy and tkw_world_free */
    tkw_notice *received; /* an event of this type */

    /* Once after each restore, rewind or load, which run none of the others. It needs no .type. */
    void (*restored)(tkw_ctx *ctx);

    /* Its callbacks are local, as they are anyway if .type is; see local.h. Only such an observer
     * hears of local entities. It receives no events in a replayed step. */
    bool local;

    /* If this lists a type, the observer hears only of entities that match it at that moment, and
     * of no event that lacks a target. */
    tkw_query query;
} tkw_observer_desc;

/* Adds an observer. Returns a zero handle on failure. In a batch: refused. */
TKW_API tkw_observer tkw_observer_add(tkw_world *world, const tkw_observer_desc *desc);

/* Removes an observer. One that has been removed already is TKW_ERROR_HANDLE.
 * In a batch: refused. */
TKW_API tkw_status tkw_observer_remove(tkw_world *world, tkw_observer observer);

/* Delivers an event at once: puts it in the inbox of each system that lists its type in .events,
 * then tells the observers. A NULL value means the type's defaults. A dead target is
 * TKW_ERROR_HANDLE. In a batch: queued. */
TKW_API tkw_status tkw_send_value(tkw_world *world, tkw_entity target, const tkw_type *type,
                                  const void *value);

/* As tkw_send_value, but delivers the event at the next boundary: the start of a step, or the end
 * of a system or stage. In a batch: queued. */
TKW_API tkw_status tkw_post_value(tkw_world *world, tkw_entity target, const tkw_type *type,
                                  const void *value);

/* Delivers an event of type T at once; see tkw_send_value. In a batch: queued. */
#define tkw_send(world, target, T, ...) \
    tkw_send_value(world, target, TKW_TYPE_OF(T), TKW_ADDRESS_(T, __VA_ARGS__))

/* Delivers an event of type T at the next boundary; see tkw_post_value. In a batch: queued. */
#define tkw_post(world, target, T, ...) \
    tkw_post_value(world, target, TKW_TYPE_OF(T), TKW_ADDRESS_(T, __VA_ARGS__))

/* Delivers an event after `delay`, when a timer of the main clock fires. The target owns that
 * timer, and the event is its payload, so it is at most TKW_MAX_PAYLOAD bytes. A delay that is
 * negative or TKW_NEVER is TKW_ERROR_ARGUMENT. In a batch: queued. */
TKW_API tkw_status tkw_post_value_after(tkw_world *world, tkw_time delay, tkw_entity target,
                                        const tkw_type *type, const void *value);

/* Delivers an event of type T after `delay`; see tkw_post_value_after. In a batch: queued. */
#define tkw_post_after(world, delay, target, T, ...)                            \
    tkw_post_value_after(world, TKW_WHOLE_TIME_(delay), target, TKW_TYPE_OF(T), \
                         TKW_ADDRESS_(T, __VA_ARGS__))

/* Takes the oldest event of a type from the running system's inbox, or returns false. An inbox
 * keeps every event until it is taken, however long that is, so the target may have died since.
 * `value` and `target` may be NULL. In a batch: refused. */
TKW_API bool tkw_receive_value(tkw_ctx *ctx, const tkw_type *type, void *value, tkw_entity *target);

/* Takes the oldest event of type T, or returns false; see tkw_receive_value.
 *
 *     for (Hit hit; tkw_receive(ctx, Hit, &hit, &target);) ...
 *
 * In a batch: refused. */
#define tkw_receive(ctx, T, value, target) \
    ((void)sizeof((value) == TKW_NULL_(T)), tkw_receive_value(ctx, TKW_TYPE_OF(T), value, target))

#endif
