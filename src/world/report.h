/* Messages for the world's log, and the refusals that many calls share. */
#ifndef TW_WORLD_REPORT_H
#define TW_WORLD_REPORT_H

#include "world/world.h"

tkw_log tw_log_to_stderr;

/* Logs one line, after the name of the running system, and returns `status`. */
TW_COLD TW_PRINTF(3, 4) tkw_status
    tw_fail(tkw_world *world, tkw_status status, const char *format, ...);

/* The same, for a failure that the step must return too. */
TW_COLD TW_PRINTF(3, 4) tkw_status
    tw_fail_step(tkw_world *world, tkw_status status, const char *format, ...);

/* For a failure that is not logged. It is only kept for tkw_last_failure, and returned. */
TW_COLD tkw_status tw_fail_quietly(tkw_world *world, tkw_status status);

/* For what fails no call. It goes to the log, even where a failure would go to a tkw_error. */
TW_COLD TW_PRINTF(3, 4) void tw_warn(tkw_world *world, tkw_status status, const char *format, ...);

/* Prints as `tkw_set(Position)`, or as `tkw_destroy` where there is no type. */
#define TW_CALL_FORMAT "%s%s%s%s"
#define TW_CALL_WORDS(call, type) \
    call, (type) ? "(" : "", (type) ? tw_type_name(type) : "", (type) ? ")" : ""

/* `call` is a public function's name, and `type` may be NULL. */
TW_COLD tkw_status tw_fail_memory(tkw_world *world, const char *call, const tkw_type *type);
TW_COLD tkw_status tw_fail_handle(tkw_world *world, const char *call, const tkw_type *type,
                                  tkw_entity entity);
TW_COLD tkw_status tw_fail_runaway(tkw_world *world, const char *call, const tkw_type *type);

/* For a relation that was given as a component. */
TW_COLD tkw_status tw_fail_relation(tkw_world *world, const char *call, const tkw_type *type);

/* For a change that a batch cannot queue: whether it may be made now, to this entity. One that is
 * being destroyed is TKW_ERROR_HANDLE with no message. */
tkw_status tw_check_change(tkw_world *world, const char *call, tkw_entity entity);

/* As tkw_refuse_in_batch, for any callback that runs in the middle of a change or a step. */
tkw_status tw_refuse_in_callback(tkw_world *world, const char *call);

/* The same, and also from tkw_after_step and tkw_reload: for what runs systems or frees the world.
 */
tkw_status tw_refuse_in_step(tkw_world *world, const char *call);

/* Logs the first fault in a descriptor. */
tkw_status tw_type_check(tkw_world *world, const tkw_type *type);

/* For a sound descriptor, and those nested in it. False if memory runs out. */
bool tw_warn_of_unlisted_fields(tkw_world *world, const tkw_type *type);

#endif
