/* Action lists: behaviour over time, as data. See docs/actions.md.
 *
 *     tkw_act(world, ship, TKW_SERIAL(
 *         TKW_WAIT(TKW_SECOND),
 *         TKW_TWEEN_TO(Position, x, 80, 2 * TKW_SECOND, .ease = TKW_EASE_OUT_QUAD),
 *         TKW_TWEEN_TO(Sprite, opacity, 0, TKW_SECOND / 2),
 *         TKW_DESTROY()));
 *
 * An action ends at once when it is told to. It starts, stops and runs on at the next boundary (the
 * start of a step, or the end of a system or stage), or from inside an action's callback, when that
 * returns; no time passes in between. A batch may look at actions, but not change them.
 *
 * Each macro from TKW_SERIAL to TKW_ACTION_WITH makes a tkw_action_desc, which lasts to the end of
 * the block. A macro's `options` are more members of it, as in
 * TKW_WAIT(TKW_SECOND, .lanes = MOVE, .blocking = true). Where a macro takes no options, use
 * TKW_ACTION_WITH.
 */
#ifndef TICKWORK_ACTION_H
#define TICKWORK_ACTION_H

#include <tickwork/ease.h>
#include <tickwork/time.h>
#include <tickwork/type.h>

/* The handle of an action. All zero means none. That of one that has ended stays dead, unless a
 * restore, a load or a rewind goes back to before its end. */
typedef struct tkw_action {
    uint32_t index, generation;
} tkw_action;

/* What an action does. Each kind is listed with the members of tkw_action_desc that it uses. */
typedef enum tkw_action_kind {
    TKW_ACTION_NONE,       /* ends an array of actions */
    TKW_ACTION_SERIAL,     /* .actions, one at a time */
    TKW_ACTION_PARALLEL,   /* .actions, all at once but for those that a blocking one holds up */
    TKW_ACTION_RACE,       /* the same, until one completes; the rest are cancelled */
    TKW_ACTION_REPEAT,     /* .actions, one at a time, .count times over */
    TKW_ACTION_WAIT,       /* .span, which may be TKW_NEVER; .elapsed */
    TKW_ACTION_WAIT_STEPS, /* .count */
    TKW_ACTION_WAIT_EVENT, /* .type, .any_target */
    TKW_ACTION_WAIT_UNTIL, /* .name, of a registered type with a .condition; .value */
    TKW_ACTION_WAIT_FOR,   /* .other; or .name, the label of another action of the same owner */
    TKW_ACTION_TWEEN,      /* .type, .field, .way, .from, .to, .by, .span, .elapsed, .ease */
    TKW_ACTION_CALL,       /* .name, of a registered type; .value, its state */
    TKW_ACTION_SET,        /* .type, .value */
    TKW_ACTION_ADD,        /* .type */
    TKW_ACTION_REMOVE,     /* .type */
    TKW_ACTION_SEND,       /* .type, .value: an event */
    TKW_ACTION_SPAWN,      /* .name, of a prefab; .attach; .type with .value, a component for the
                              instance; with no .value, that is a copy of the target's */
    TKW_ACTION_DESTROY
} tkw_action_kind;

/* Which ends of a tween are given. An end that is not given is the value that the field has when
 * the tween starts. */
typedef enum tkw_way { TKW_WAY_TO, TKW_WAY_FROM, TKW_WAY_BY, TKW_WAY_BETWEEN } tkw_way;

/* As a repeat's .count: it repeats without end. */
#define TKW_FOREVER INT64_MAX

/* As a set of lanes: every lane. */
#define TKW_ALL_LANES UINT32_MAX

/* Describes an action. Macros such as TKW_WAIT and TKW_SERIAL fill it in. One description holds at
 * most a million actions. */
typedef struct tkw_action_desc {
    tkw_action_kind kind;

    /* For any kind. The clock and the target pass on to the actions in a list. */
    uint32_t lanes;       /* a bit for each lane that it is in. Zero: the first, which is 1 */
    bool blocking;        /* it holds up the later ones of its list that share a lane with it */
    bool paused;          /* until tkw_action_pause lets it go */
    const char *clock;    /* NULL: its list's, and at the top the main one */
    tkw_entity target;    /* what it acts on. None: its list's, and at the top its owner */
    const char *label;    /* for tkw_action_find and for tools */
    const char *listener; /* the name of a registered type, whose .signal hears of this action */

    const struct tkw_action_desc *actions; /* ends at TKW_ACTION_NONE */
    bool keep_open;                        /* the list does not complete when it is empty */

    tkw_time span;
    tkw_time elapsed; /* how much of .span has passed already */
    int64_t count;
    const char *name;
    const tkw_type *type;
    const void *value; /* NULL: its type's defaults */
    tkw_action other;
    bool any_target; /* an event for anyone will do, as it does for an action with no target */
    bool attach;     /* the instance becomes the target's child */

    const char *field; /* a number, a time or an angle: "x", or a path such as "corners[2].y" */
    tkw_way way;
    tkw_ease ease;
    double from, to, by;
} tkw_action_desc;

/* Puts an action at the back of the owner's own list, or with no entity of the world's. That is a
 * parallel list, which is made when it is first needed and ends when it is empty. It pauses while
 * its owner is disabled, and is cancelled when the owner is destroyed. Returns no action on
 * failure; tkw_last_failure has the status. In a batch: refused. */
TKW_API tkw_action tkw_act(tkw_world *world, tkw_entity owner, tkw_action_desc action);

/* As tkw_act, but puts the action at the front of the owner's list. Returns no action on failure;
 * tkw_last_failure has the status. In a batch: refused. */
TKW_API tkw_action tkw_act_first(tkw_world *world, tkw_entity owner, tkw_action_desc action);

/* An entity's own list of actions, or with no entity the world's. Returns no action if the owner
 * has no list. In a batch: allowed. */
TKW_API tkw_action tkw_actions_of(const tkw_world *world, tkw_entity owner);

/* Where tkw_action_insert puts an action: at an end of a list, or beside another action. */
typedef enum tkw_where { TKW_AT_BACK, TKW_AT_FRONT, TKW_BEFORE, TKW_AFTER } tkw_where;

/* Puts an action in the list `other`, or beside the action `other`, whose lanes, clock and target
 * are then its defaults. Returns no action on failure. In the callbacks of an action that is ending
 * along with its list, it returns no action, with no message. In a batch: refused. */
TKW_API tkw_action tkw_action_insert(tkw_world *world, tkw_where where, tkw_action other,
                                     tkw_action_desc action);

/* Ends an action now as cancelled, and cancels what is in it. With no action, or one that has
 * ended, it does nothing. In a batch: refused. */
TKW_API tkw_status tkw_action_cancel(tkw_world *world, tkw_action action);

/* Ends an action now as completed, and cancels what is in it. Completing a tween that has started
 * puts its field on its target. With no action, or one that has ended, it does nothing.
 * In a batch: refused. */
TKW_API tkw_status tkw_action_complete(tkw_world *world, tkw_action action);

/* Pauses an action, or lets it go on. Pausing a list stops all that is in it. An action that has
 * ended is TKW_ERROR_HANDLE. In a batch: refused. */
TKW_API tkw_status tkw_action_pause(tkw_world *world, tkw_action action, bool paused);

/* Sets whether an action holds up the later ones of its list that share a lane with it. An action
 * that has ended is TKW_ERROR_HANDLE. In a batch: refused. */
TKW_API tkw_status tkw_action_block(tkw_world *world, tkw_action action, bool blocking);

/* Does tkw_action_cancel to each action that is now in `list` and in one of `lanes`. With no list,
 * as from tkw_actions_of for an owner that has none, it does nothing. In a batch: refused. */
TKW_API tkw_status tkw_lanes_cancel(tkw_world *world, tkw_action list, uint32_t lanes);

/* Does tkw_action_pause to each action that is now in `list` and in one of `lanes`. With no list,
 * it does nothing. In a batch: refused. */
TKW_API tkw_status tkw_lanes_pause(tkw_world *world, tkw_action list, uint32_t lanes, bool paused);

/* Does tkw_action_block to each action that is now in `list` and in one of `lanes`. With no list,
 * it does nothing. In a batch: refused. */
TKW_API tkw_status tkw_lanes_block(tkw_world *world, tkw_action list, uint32_t lanes,
                                   bool blocking);

/* What an action's listener is told. Each is given exactly once for what it reports. PAUSED and
 * RESUMED alternate, and tell of every stop of an action that has started, whatever the cause.
 * Every action ends with COMPLETED or CANCELLED and then FINISHED, whether or not it has
 * started. */
typedef enum tkw_signal {
    TKW_SIGNAL_STARTED,
    TKW_SIGNAL_PAUSED,
    TKW_SIGNAL_RESUMED,
    TKW_SIGNAL_COMPLETED,
    TKW_SIGNAL_CANCELLED,
    TKW_SIGNAL_FINISHED
} tkw_signal;

/* What `update` returns to complete. TKW_DONE + spare gives that much of its delta to the next. */
#define TKW_DONE INT64_MIN

/* Your own kind of action, as callbacks under a name. An action holds its type's name and not its
 * address, so that it can be saved.
 *
 * The callbacks may change the world and any list. `entity` is the action's target. ctx->state is
 * its state, which holds for the call. ctx->due is the action's own moment, which is ctx->late
 * before the end of the step. */
typedef struct tkw_action_type {
    const char *name;
    const tkw_type *state; /* its TKW_NEEDS and TKW_WANTS fields are found as the action starts */
    void *user;

    /* With no `update`, the action completes when this returns. */
    void (*start)(tkw_ctx *ctx, tkw_action action, tkw_entity entity);

    /* It first runs straight after `start`. ctx->delta is the time for which the action has run
     * since the last. It returns TKW_DONE; or how long to sleep, counted from ctx->due, which may
     * be TKW_NEVER; or zero, to run at the end of this step if that is later, or else of the next.
     */
    tkw_time (*update)(tkw_ctx *ctx, tkw_action action, tkw_entity entity);

    /* Once for each action that has started, however it ends, while its owner can still be read. */
    void (*finish)(tkw_ctx *ctx, tkw_action action, tkw_entity entity, bool completed);

    /* For TKW_WAIT_UNTIL: asked as the wait starts, and then at every step. */
    bool (*condition)(tkw_ctx *ctx, tkw_action action, tkw_entity entity);

    /* For the actions that name this type as their .listener. ctx->state is NULL. */
    void (*signal)(tkw_ctx *ctx, tkw_action action, tkw_entity entity, tkw_signal signal);
} tkw_action_type;

/* Adds an action type, so that actions can name it. It needs a .name and a callback. A name that is
 * taken is TKW_ERROR_NAME. In a batch: refused. */
TKW_API tkw_status tkw_action_register(tkw_world *world, const tkw_action_type *type);

/* The world's copy of the action type with this name, or NULL. It holds until the world is freed.
 * In a batch: allowed. */
TKW_API const tkw_action_type *tkw_action_type_find(const tkw_world *world, const char *name);

/* Whether an action is running, and if not, why not. */
typedef enum tkw_action_state {
    TKW_ACTION_ENDED,   /* or there is no such action */
    TKW_ACTION_PENDING, /* it has not started */
    TKW_ACTION_RUNNING,
    TKW_ACTION_PAUSED, /* by tkw_action_pause, whether or not it had started */
    TKW_ACTION_HELD    /* by a blocking action, by its list, or because its owner is disabled */
} tkw_action_state;

/* How an action stands, as tkw_action_get gives it. */
typedef struct tkw_action_info {
    tkw_action_state state;
    tkw_time left; /* until a wait or a tween ends, or a call wakes; TKW_NEVER if none can tell */
    tkw_entity owner;
    tkw_action list, next; /* the list that it is in, and the action after it there */
    tkw_action first;      /* in a list */
    tkw_action pattern;    /* the first of the actions that each round of a repeat is a copy of.
                              They can be read, but not changed */

    /* What remains of it, with no .actions: .count is the steps or the rounds still to begin, and a
     * tween that has started goes between two values. Its pointers hold until the world changes. */
    tkw_action_desc desc;
} tkw_action_info;

/* Tells how an action stands. The result is all zero for an action that has ended, except inside
 * its last callbacks. Its pointers hold until the world changes. In a batch: allowed. */
TKW_API tkw_action_info tkw_action_get(const tkw_world *world, tkw_action action);

/* The first of an owner's actions that has this label, at any depth, or no action.
 * In a batch: allowed. */
TKW_API tkw_action tkw_action_find(const tkw_world *world, tkw_entity owner, const char *label);

/* The name of a kind as a scene writes it, such as "wait_event". NULL past the last kind. The
 * string is static. In a batch: allowed. */
TKW_API const char *tkw_action_kind_name(tkw_action_kind kind);

/* Returns `action`, with the members that `options` sets. Only the members for any kind, .keep_open
 * and .attach are taken. In a batch: allowed. */
TKW_API tkw_action_desc tkw_action_with(tkw_action_desc action, tkw_action_desc options);

/* clang-format off */

/* TKW_SERIAL(actions) describes a list that runs its actions one at a time. In a batch: allowed. */
#define TKW_SERIAL(...) TKW_LIST_(TKW_ACTIONS(__VA_ARGS__), .kind = TKW_ACTION_SERIAL)

/* TKW_PARALLEL(actions) describes a list that runs its actions all at once. In a batch: allowed. */
#define TKW_PARALLEL(...) TKW_LIST_(TKW_ACTIONS(__VA_ARGS__), .kind = TKW_ACTION_PARALLEL)

/* TKW_RACE(actions) describes a list that runs its actions all at once until one completes, and
 * then cancels the rest. In a batch: allowed. */
#define TKW_RACE(...) TKW_LIST_(TKW_ACTIONS(__VA_ARGS__), .kind = TKW_ACTION_RACE)

/* TKW_REPEAT(rounds, actions) describes a list that runs its actions one at a time, `rounds` times
 * over. `rounds` may be TKW_FOREVER. In a batch: allowed. */
#define TKW_REPEAT(rounds, ...) \
    TKW_LIST_(TKW_ACTIONS(__VA_ARGS__), .kind = TKW_ACTION_REPEAT, .count = (rounds))

/* TKW_QUEUE(options) describes an empty serial list that stays open, to insert into.
 * In a batch: allowed. */
#define TKW_QUEUE(...) TKW_PLAIN_(.kind = TKW_ACTION_SERIAL, .keep_open = true, __VA_ARGS__)

/* TKW_WAIT(span, options) describes a wait for a span of time. In a batch: allowed. */
#define TKW_WAIT(...) TKW_TIMED_(__VA_ARGS__, .kind = TKW_ACTION_WAIT)

/* TKW_WAIT_STEPS(count, options) describes a wait for a number of steps. In a batch: allowed. */
#define TKW_WAIT_STEPS(...) TKW_PLAIN_(.count = __VA_ARGS__, .kind = TKW_ACTION_WAIT_STEPS)

/* TKW_WAIT_EVENT(T, options) describes a wait for an event of type T. In a batch: allowed. */
#define TKW_WAIT_EVENT(...) TKW_TYPED_(__VA_ARGS__, .kind = TKW_ACTION_WAIT_EVENT)

/* TKW_WAIT_UNTIL(name, options) describes a wait until the .condition of the action type with this
 * name is true. In a batch: allowed. */
#define TKW_WAIT_UNTIL(...) TKW_NAMED_(__VA_ARGS__, .kind = TKW_ACTION_WAIT_UNTIL)

/* TKW_WAIT_FOR(action, options) describes a wait for another action to end. In a batch: allowed. */
#define TKW_WAIT_FOR(...) TKW_PLAIN_(.other = __VA_ARGS__, .kind = TKW_ACTION_WAIT_FOR)

/* TKW_WAIT_FOR_LABEL(label, options) describes a wait for the same owner's action with this label
 * to end. In a batch: allowed. */
#define TKW_WAIT_FOR_LABEL(...) TKW_NAMED_(__VA_ARGS__, .kind = TKW_ACTION_WAIT_FOR)

/* TKW_TWEEN_TO(T, field, to, span, options) describes a tween of a field from the value that it has
 * to `to`. In a batch: allowed. */
#define TKW_TWEEN_TO(T, path, end, ...) \
    TKW_TWEEN_(T, path, __VA_ARGS__, .way = TKW_WAY_TO, .to = TKW_REAL_(end))

/* TKW_TWEEN_FROM(T, field, from, span, options) describes a tween of a field from `from` to the
 * value that it has. In a batch: allowed. */
#define TKW_TWEEN_FROM(T, path, start, ...) \
    TKW_TWEEN_(T, path, __VA_ARGS__, .way = TKW_WAY_FROM, .from = TKW_REAL_(start))

/* TKW_TWEEN_BY(T, field, by, span, options) describes a tween that changes a field by `by`.
 * In a batch: allowed. */
#define TKW_TWEEN_BY(T, path, change, ...) \
    TKW_TWEEN_(T, path, __VA_ARGS__, .way = TKW_WAY_BY, .by = TKW_REAL_(change))

/* TKW_TWEEN(T, field, from, to, span, options) describes a tween of a field between two values.
 * In a batch: allowed. */
#define TKW_TWEEN(T, path, start, end, ...) TKW_TWEEN_(T, path, __VA_ARGS__, \
    .way = TKW_WAY_BETWEEN, .from = TKW_REAL_(start), .to = TKW_REAL_(end))

/* TKW_CALL(name, options) describes an action of the registered type with this name.
 * In a batch: allowed. */
#define TKW_CALL(...) TKW_NAMED_(__VA_ARGS__, .kind = TKW_ACTION_CALL)

/* TKW_CALL_WITH(name, T, {state}) is TKW_CALL with a state to start from. In a batch: allowed. */
#define TKW_CALL_WITH(called, T, ...) TKW_VALUED_(TKW_ACTION_CALL, called, T, __VA_ARGS__)

/* TKW_SPAWN(prefab, options) describes an action that makes an instance of a prefab.
 * In a batch: allowed. */
#define TKW_SPAWN(...) TKW_NAMED_(__VA_ARGS__, .kind = TKW_ACTION_SPAWN)

/* TKW_SPAWN_WITH(prefab, T, {value}) is TKW_SPAWN with a component for the instance.
 * In a batch: allowed. */
#define TKW_SPAWN_WITH(prefab, T, ...) TKW_VALUED_(TKW_ACTION_SPAWN, prefab, T, __VA_ARGS__)

/* TKW_SET(T, {value}) describes an action that sets a component of its target.
 * In a batch: allowed. */
#define TKW_SET(T, ...) TKW_VALUED_(TKW_ACTION_SET, NULL, T, __VA_ARGS__)

/* TKW_SEND(T, {value}) describes an action that sends an event to its target.
 * In a batch: allowed. */
#define TKW_SEND(T, ...) TKW_VALUED_(TKW_ACTION_SEND, NULL, T, __VA_ARGS__)

/* TKW_ADD(T, options) describes an action that adds a tag or a component to its target.
 * In a batch: allowed. */
#define TKW_ADD(...) TKW_TYPED_(__VA_ARGS__, .kind = TKW_ACTION_ADD)

/* TKW_REMOVE(T, options) describes an action that removes a tag or a component from its target.
 * In a batch: allowed. */
#define TKW_REMOVE(...) TKW_TYPED_(__VA_ARGS__, .kind = TKW_ACTION_REMOVE)

/* TKW_DESTROY(options) describes an action that destroys its target. In a batch: allowed. */
#define TKW_DESTROY(...) TKW_PLAIN_(.kind = TKW_ACTION_DESTROY, __VA_ARGS__)

/* Gives options to an action whose macro takes none: TKW_ACTION_WITH(TKW_SERIAL(a, b), .lanes =
 * MOVE). See tkw_action_with. In a batch: allowed. */
#define TKW_ACTION_WITH(action, ...) tkw_action_with(action, TKW_PLAIN_(__VA_ARGS__))

/* An array of actions with its end, for the .actions of a list or a prefab. In a batch: allowed. */
#define TKW_ACTIONS(...) TKW_ACTIONS_(__VA_ARGS__)

#define TKW_LIST_(list, ...) TKW_DESC_(NULL, NULL, list, __VA_ARGS__)
#define TKW_PLAIN_(...) TKW_DESC_(NULL, NULL, NULL, __VA_ARGS__)
#define TKW_NAMED_(called, ...) TKW_DESC_(called, NULL, NULL, __VA_ARGS__)
#define TKW_TYPED_(T, ...) TKW_PLAIN_(.type = TKW_TYPE_OF(T), __VA_ARGS__)
#define TKW_TIMED_(time, ...) TKW_PLAIN_(.span = TKW_WHOLE_TIME_(time), __VA_ARGS__)
#define TKW_VALUED_(what, called, T, ...) \
    TKW_DESC_(called, TKW_LASTING_(T, __VA_ARGS__), NULL, .kind = (what), .type = TKW_TYPE_OF(T))
#define TKW_TWEEN_(T, path, ...) TKW_TIMED_(__VA_ARGS__, .kind = TKW_ACTION_TWEEN, \
    .type = TKW_TYPE_OF(T), .field = ((void)TKW_FIELD_SIZE_(T, path), #path))

#ifndef __cplusplus

#define TKW_DESC_(called, held, list, ...) \
    ((tkw_action_desc){.name = (called), .value = (held), .actions = (list), __VA_ARGS__})
#define TKW_ACTIONS_(...) ((const tkw_action_desc[]){__VA_ARGS__, {.kind = TKW_ACTION_NONE}})
#define TKW_REAL_(number) ((double)(number))

#else

extern "C++" {
/* What may point to a temporary is made outside `fill`, so that it lasts for the whole statement. */
template <class Fill> tkw_action_desc tkw_desc_(const char *name, const void *value,
                                                const tkw_action_desc *actions, Fill fill)
{
    tkw_action_desc desc{};
    desc.name = name;
    desc.value = value;
    desc.actions = actions;
    fill(desc);
    return desc;
}

template <size_t N> tkw_literal_ tkw_actions_(const tkw_action_desc (&actions)[N], char &&frame = 0)
{
    return tkw_literal_of_(actions, static_cast<char &&>(frame));
}
}

#define TKW_DESC_(called, held, list, ...) tkw_desc_(called, held, list, \
    [&](tkw_action_desc &tkw_made_) { TKW_EACH_(TKW_OPTION_, tkw_made_, __VA_ARGS__) })
#define TKW_OPTION_(made, assignment) static_cast<void>(made assignment);
#define TKW_ACTIONS_(...) TKW_KEEP_(tkw_action_desc, tkw_actions_({__VA_ARGS__, tkw_action_desc{}}))
#define TKW_REAL_(number) static_cast<double>(number)

#endif

/* clang-format on */

#endif
