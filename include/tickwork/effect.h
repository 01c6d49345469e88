/* Effects: sounds, flashes and whatever else the simulation causes outside itself.
 *
 * An effect is a value of a described type, or a tag, about an entity or about none. It is not
 * simulation state. A listener hears of each effect once, however often its step is replayed, and
 * hears if a replay turns out not to have it. See docs/effects.md.
 */
#ifndef TICKWORK_EFFECT_H
#define TICKWORK_EFFECT_H

#include <tickwork/time.h>
#include <tickwork/type.h>

/* How many steps back an effect can still be cancelled, if the history reaches no further. */
#define TKW_EFFECT_STEPS 256

/* Emits an effect, with a copy of the value. A NULL value means the type's defaults. The entity may
 * be none, or dead. Between steps, the effect belongs to the next step. If nothing listens to the
 * type, it does nothing. In a batch: queued. */
TKW_API tkw_status tkw_emit_value(tkw_world *world, tkw_entity entity, const tkw_type *type,
                                  const void *value);

/* Emits an effect of type T; see tkw_emit_value. In a batch: queued. */
#define tkw_emit(world, entity, T, ...) \
    tkw_emit_value(world, entity, TKW_TYPE_OF(T), TKW_ADDRESS_(T, __VA_ARGS__))

/* An effect, as a listener sees it. The entity and the value are from the latest run of its step
 * that had it. */
typedef struct tkw_effect {
    uint64_t id;       /* the same in each callback for this effect; never zero, and never reused */
    uint64_t step;     /* what tkw_steps was when it was emitted */
    tkw_entity entity; /* it may be dead by now */
    const void *value; /* NULL for a tag; it holds for the call */
} tkw_effect;

/* A listener's callback. It runs between steps, and is refused what any other callback is. */
typedef void tkw_effect_notice(tkw_ctx *ctx, const tkw_effect *effect);

/* What a listener listens to, and its callbacks. It needs .heard or .confirmed. Each effect is
 * first heard, and later either cancelled or confirmed. */
typedef struct tkw_effect_listener_desc {
    const tkw_type *type;
    const char *name; /* optional; in tkw_reload, it replaces the listener of this name */
    void *user;
    tkw_effect_notice *heard;     /* at the end of the first run of its step that has it */
    tkw_effect_notice *cancelled; /* its step was replayed without it, or will not be replayed */
    tkw_effect_notice *confirmed; /* it can no longer be cancelled; see tkw_confirm_steps */

    /* Effects in two runs of a step can be the same one only if their keys are equal. By default
     * the key is the entity. It must depend only on its arguments. */
    uint64_t (*key)(tkw_entity entity, const void *value);
} tkw_effect_listener_desc;

/* The handle of a listener. Zero means no listener. */
typedef struct tkw_effect_listener {
    uint32_t id;
} tkw_effect_listener;

/* Adds a listener for the effects that are emitted from now on. Returns a zero handle on failure.
 * In a batch: refused. */
TKW_API tkw_effect_listener tkw_effect_listener_add(tkw_world *world,
                                                    const tkw_effect_listener_desc *desc);

/* Removes a listener, which is then told nothing more. One that has been removed already is
 * TKW_ERROR_HANDLE. In a batch: refused. */
TKW_API tkw_status tkw_effect_listener_remove(tkw_world *world, tkw_effect_listener listener);

/* Says that the first `steps` steps are right, and confirms their effects. Those that have not run
 * yet are confirmed as they end. So after a wrong guess, rewind first and then confirm. A lower
 * number than before does nothing. In a batch: refused. */
TKW_API tkw_status tkw_confirm_steps(tkw_world *world, uint64_t steps);

#endif
