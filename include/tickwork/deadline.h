/* The deadline of one member of a delayed system, and the countdown of a whole system.
 *
 * Times are on the system's clock. Changes are refused in a batch, and so is one that would take a
 * time past TKW_NEVER.
 */
#ifndef TICKWORK_DEADLINE_H
#define TICKWORK_DEADLINE_H

#include <tickwork/time.h>

/* The time until a member's deadline. Zero if it is overdue. TKW_NEVER if the entity has no
 * deadline, as before it is announced. In a batch: allowed. */
TKW_API tkw_time tkw_deadline_left(tkw_world *world, tkw_system system, tkw_entity entity);

/* Whether a member's deadline is paused. False for a dead entity. In a batch: allowed. */
TKW_API bool tkw_deadline_paused(tkw_world *world, tkw_system system, tkw_entity entity);

/* Sets a member's deadline to `delay` from now. Zero or less means the system's next run. A paused
 * deadline stays paused. Inside the entity's own `expired`, this overrides what that returns.
 *
 * The entity must match the system's query. It need not have been announced: it then gets its
 * deadline now, and `delay` is not asked again when it is. In a batch: refused. */
TKW_API tkw_status tkw_deadline_set(tkw_world *world, tkw_system system, tkw_entity entity,
                                    tkw_time delay);

/* Moves a member's deadline later by `extra`, or earlier if that is negative. A paused deadline
 * stays paused. With no deadline, it does nothing. The entity must match the system's query, but
 * need not have been announced; see tkw_deadline_set. In a batch: refused. */
TKW_API tkw_status tkw_deadline_extend(tkw_world *world, tkw_system system, tkw_entity entity,
                                       tkw_time extra);

/* Pauses a member's deadline, or lets it go on. Inside the entity's own `expired`, it applies to
 * the deadline that that returns. Otherwise, with no deadline, it does nothing. The entity must
 * match the system's query, but need not have been announced; see tkw_deadline_set.
 * In a batch: refused. */
TKW_API tkw_status tkw_deadline_pause(tkw_world *world, tkw_system system, tkw_entity entity,
                                      bool paused);

/* Takes away an entity's deadline. Inside the entity's own `expired`, this overrides what that
 * returns. Otherwise, with no deadline, it does nothing. The entity need not match the system's
 * query, or have been announced; see tkw_deadline_set. In a batch: refused. */
TKW_API tkw_status tkw_deadline_cancel(tkw_world *world, tkw_system system, tkw_entity entity);

/* Starts a system's stopped countdown, and restarts a running one only if that shortens it.
 *
 * While its countdown runs, a system sleeps. When that ends, the countdown stops and the system
 * runs, with the time that it slept as .delta. A .countdown system sleeps while the countdown is
 * stopped, too. A delayed system always wakes for its members' deadlines, which a countdown never
 * changes. In a batch: refused. */
TKW_API tkw_status tkw_countdown_offer(tkw_world *world, tkw_system system, tkw_time delay);

/* Starts a system's countdown at `delay`, whether or not it is running; see tkw_countdown_offer.
 * In a batch: refused. */
TKW_API tkw_status tkw_countdown_restart(tkw_world *world, tkw_system system, tkw_time delay);

/* Stops a system's countdown. A .countdown system then sleeps until it is started again.
 * In a batch: refused. */
TKW_API tkw_status tkw_countdown_stop(tkw_world *world, tkw_system system);

/* How a system's countdown stands. */
typedef struct tkw_countdown {
    bool running;
    tkw_time initial; /* the delay that it last started with */
    tkw_time left;    /* zero if it is stopped */
} tkw_countdown;

/* Tells how a system's countdown stands. Zeros, with a message, for a handle that is no system's.
 * In a batch: allowed. */
TKW_API tkw_countdown tkw_countdown_get(tkw_world *world, tkw_system system);

/* As with tkw_step, seconds in a float do not compile as the time of a deadline or a countdown. */
#define tkw_deadline_set(world, system, entity, delay) \
    tkw_deadline_set(world, system, entity, TKW_WHOLE_TIME_(delay))
#define tkw_deadline_extend(world, system, entity, extra) \
    tkw_deadline_extend(world, system, entity, TKW_WHOLE_TIME_(extra))
#define tkw_countdown_offer(world, system, delay) \
    tkw_countdown_offer(world, system, TKW_WHOLE_TIME_(delay))
#define tkw_countdown_restart(world, system, delay) \
    tkw_countdown_restart(world, system, TKW_WHOLE_TIME_(delay))

#endif
