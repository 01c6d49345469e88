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
    tw_trouble(tkw_world *world, tkw_status status, const char *format, ...);

/* Has the first failure go to `error`, and no more to the log, while its status is TKW_OK; NULL
 * ends that. It returns what to put back. Callbacks' own failures are still logged, and inside one
 * this does nothing. It is exported for the optional libraries, and is not API. */
TKW_API tkw_error *tkw_divert_(tkw_world *world, tkw_error *error);

/* `call` is a public function's name, and `type` may be NULL. */
TW_COLD tkw_status tw_fail_memory(tkw_world *world, const char *call, const tkw_type *type);
TW_COLD tkw_status tw_fail_handle(tkw_world *world, const char *call, const tkw_type *type,
                                  tkw_entity entity);
TW_COLD tkw_status tw_fail_runaway(tkw_world *world, const char *call, const tkw_type *type);

/* For a change that a batch cannot queue: whether it may be made now, to this entity. One that is
 * being destroyed is TKW_ERROR_HANDLE with no message. */
tkw_status tw_check_change(tkw_world *world, const char *call, tkw_entity entity);

/* TKW_OK, or a logged TKW_ERROR_BUSY. */
tkw_status tw_refuse_in_batch(tkw_world *world, const char *call);
tkw_status tw_refuse_in_callback(tkw_world *world, const char *call);

/* The first of those, exported for the optional libraries. It is not API. */
TKW_API tkw_status tkw_refuse_in_batch_(tkw_world *world, const char *call);
/* The same, and also from tkw_after_step and tkw_reload: for what runs systems or frees the world.
 */
tkw_status tw_refuse_in_step(tkw_world *world, const char *call);

#endif
