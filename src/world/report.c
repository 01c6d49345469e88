#include "world/report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/hash.h"
#include "fields/describe.h"
#include "world/hook.h"
#include "world/queue.h"

enum { MESSAGE_SIZE = sizeof((tkw_error *)0)->message };

void tw_log_to_stderr(tkw_status status, const char *message, void *user)
{
    (void)user;
    (void)fprintf(stderr, "tickwork: %s [%s]\n", message, tkw_status_name(status));
}

TW_PRINTF(4, 0)
static void compose(char *message, const char *system, const char *subject, const char *format,
                    va_list arguments)
{
    int lead = system ? snprintf(message, MESSAGE_SIZE, "system \"%.100s\": ", system) : 0;
    if (subject) lead = snprintf(message, MESSAGE_SIZE, "%.260s: ", subject);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start across a call */
    (void)vsnprintf(message + lead, (size_t)(MESSAGE_SIZE - lead), format, arguments);
    for (char *at = message; *at; at++)
        if ((unsigned char)*at < ' ') *at = '?';
}

/* One mistake in a batch system would otherwise be logged for every page. */
static bool is_news(tkw_world *world, const char *message)
{
    const uint64_t hash = tw_hash_name(message);
    for (uint32_t i = 0; i < world->message_count; i++)
        if (world->messages[i] == hash) return false;
    if (world->message_count == TW_MESSAGES_PER_STAGE) return false;
    world->messages[world->message_count++] = hash;
    return true;
}

static void deliver_in_stage(tkw_world *world, tkw_status status, bool trouble, const char *message)
{
    static _Thread_local bool delivering;
    if (delivering) return;
    delivering = true;
    tw_lock(&world->log_lock);
    if (trouble && !world->step_failure) world->step_failure = status;
    if (is_news(world, message)) world->log(status, message, world->user);
    tw_unlock(&world->log_lock);
    delivering = false;
}

typedef enum severity { ONLY_WARNS, FAILS_CALL, FAILS_STEP } severity;

/* A failure inside the log callback is not logged, as that would never end. */
TW_PRINTF(4, 0)
static void deliver(tkw_world *world, tkw_status status, severity how, const char *format,
                    va_list arguments)
{
    const bool fails = how != ONLY_WARNS, trouble = how == FAILS_STEP;
    char message[MESSAGE_SIZE];
    if (world->guards & TW_IN_STAGE) {
        tw_queue *queue = tw_current_queue(world);
        compose(message, queue ? queue->system : NULL, NULL, format, arguments);
        const bool was_logging = queue && queue->logging;
        if (queue) queue->logging = true;
        if (!was_logging) deliver_in_stage(world, status, trouble, message);
        if (queue) queue->logging = was_logging;
        return;
    }
    if (trouble && !world->step_failure) world->step_failure = status;
    if (world->logging) return;
    if (fails && world->reloading && !*world->reloading) *world->reloading = status;
    compose(message, world->running, world->callbacks ? NULL : world->subject, format, arguments);
    if (fails && world->error && !world->callbacks) {
        if (!world->error->status) memcpy(world->error->message, message, strlen(message) + 1);
        if (!world->error->status) world->error->status = status;
        return;
    }
    const uint32_t was_frozen = tw_freeze(world);
    world->logging = true;
    world->log(status, message, world->user);
    world->logging = false;
    tw_thaw(world, was_frozen);
}

tkw_status tw_fail_quietly(tkw_world *world, tkw_status status)
{
    if (!(world->guards & TW_IN_STAGE)) return world->last_failure = status;
    tw_queue *queue = tw_current_queue(world);
    if (queue) queue->last_failure = status;
    return status;
}

tkw_status tkw_last_failure(const tkw_world *world)
{
    const tw_queue *queue = world->guards & TW_IN_STAGE ? tw_current_queue(world) : NULL;
    return queue ? queue->last_failure : world->last_failure;
}

tkw_status tw_fail(tkw_world *world, tkw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    deliver(world, status, FAILS_CALL, format, arguments);
    va_end(arguments);
    return tw_fail_quietly(world, status);
}

tkw_status tw_fail_step(tkw_world *world, tkw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    deliver(world, status, FAILS_STEP, format, arguments);
    va_end(arguments);
    return tw_fail_quietly(world, status);
}

void tw_warn(tkw_world *world, tkw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    deliver(world, status, ONLY_WARNS, format, arguments);
    va_end(arguments);
}

tkw_status tkw_report(tkw_world *world, tkw_status status, const char *message)
{
    return tw_fail(world, status, "%s", message ? message : "");
}

tkw_error *tkw_divert_errors(tkw_world *world, tkw_error *error)
{
    if (world->callbacks) return NULL;
    tkw_error *outer = world->error;
    world->error = error;
    return outer;
}

tkw_status tw_fail_memory(tkw_world *world, const char *call, const tkw_type *type)
{
    return tw_fail(world, TKW_ERROR_MEMORY, TW_CALL_FORMAT ": out of memory; nothing was changed",
                   TW_CALL_WORDS(call, type));
}

static const char *why_not_alive(const tkw_world *world, tkw_entity entity)
{
    if (!entity.index && !entity.generation)
        return "is no entity; check for a failed spawn or look-up, or a handle that was never set";
    if (tw_is_provisional(entity))
        return "is provisional or forged; a handle from a batch's spawn is good only in that batch";
    const tw_record *record = entity.index ? tw_find_record(world, entity.index) : NULL;
    const bool issued =
        record && entity.generation &&
        (entity.generation < record->generation || record->generation == UINT32_MAX);
    return issued ? "is dead; ask tkw_alive first"
                  : "was never issued; the handle is forged or belongs to another world";
}

tkw_status tw_fail_handle(tkw_world *world, const char *call, const tkw_type *type,
                          tkw_entity entity)
{
    return tw_fail(world, TKW_ERROR_HANDLE, TW_CALL_FORMAT ": entity %" PRIu32 "v%" PRIu32 " %s",
                   TW_CALL_WORDS(call, type), entity.index, entity.generation,
                   why_not_alive(world, entity));
}

tkw_status tw_fail_relation(tkw_world *world, const char *call, const tkw_type *type)
{
    return tw_fail(
        world, TKW_ERROR_TYPE,
        "%s(%s): it is a relation, whose values belong to pairs; use the calls of pair.h", call,
        tw_type_name(type));
}

tkw_status tw_fail_runaway(tkw_world *world, const char *call, const tkw_type *type)
{
    if (world->guards & TW_FROZEN)
        return tw_fail(world, TKW_ERROR_BUSY,
                       TW_CALL_FORMAT
                       ": refused inside a callback that may only look; do it afterwards",
                       TW_CALL_WORDS(call, type));
    if (world->runaway_logged) return tw_fail_quietly(world, TKW_ERROR_LIMIT);
    world->runaway_logged = true;
    return tw_fail_step(world, TKW_ERROR_LIMIT,
                        TW_CALL_FORMAT ": refused%s%s, as are all further changes by this chain of "
                                       "callbacks, which %s; make sure that it ends",
                        TW_CALL_WORDS(call, type), world->hooked ? " in a hook of " : "",
                        world->hooked ? world->hooked->type->name : "",
                        world->guards & TW_TOO_DEEP ? "has nested too deep"
                                                    : "keeps making more work");
}

tkw_status tkw_refuse_in_batch(tkw_world *world, const char *call)
{
    if (!(world->guards & TW_IN_STAGE))
        return world->guards & TW_FROZEN ? tw_fail_runaway(world, call, NULL) : TKW_OK;
    return tw_fail(
        world, TKW_ERROR_BUSY,
        "%s: refused inside a batch; call it from .reduce or from another kind of system", call);
}

tkw_status tw_check_change(tkw_world *world, const char *call, tkw_entity entity)
{
    const tkw_status status = tkw_refuse_in_batch(world, call);
    if (status) return status;
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, call, NULL);
    if (!tw_is_alive(world, entity)) return tw_fail_handle(world, call, NULL, entity);
    return tw_in_teardown(world, entity, NULL) ? tw_fail_quietly(world, TKW_ERROR_HANDLE) : TKW_OK;
}

tkw_status tw_refuse_in_callback(tkw_world *world, const char *call)
{
    if (!world->callbacks) return TKW_OK;
    return tw_fail(world, TKW_ERROR_BUSY,
                   "%s: refused inside a callback; call it between steps, or from tkw_after_step",
                   call);
}

tkw_status tw_refuse_in_step(tkw_world *world, const char *call)
{
    if (!world->callbacks && !world->between_steps && !world->reloading) return TKW_OK;
    return tw_fail(world, TKW_ERROR_BUSY, "%s: refused inside a callback; call it between steps",
                   call);
}

tkw_status tw_type_check(tkw_world *world, const tkw_type *type)
{
    tkw_error error;
    return tw_type_is_sound(type, &error) ? TKW_OK
                                          : tw_fail(world, error.status, "%s", error.message);
}
