/* The deadline of one member of a delayed system, and the countdown of a whole system.
 *
 * Times are on the system's clock. Changes are refused in a batch, and so is one that would take a
 * time past TKW_NEVER.
 */
#ifndef TICKWORK_DEADLINE_H
#define TICKWORK_DEADLINE_H

#include <tickwork/time.h>

/* Zero if it is overdue. TKW_NEVER if the entity has no deadline, as before it is announced. */
TKW_API tkw_time tkw_deadline_left(tkw_world *world, tkw_system system, tkw_entity entity);
TKW_API bool tkw_deadline_paused(tkw_world *world, tkw_system system, tkw_entity entity);

/* The entity must match the system's query, except to cancel. It need not have been announced: it
 * then gets its deadline now, and `delay` is not asked again when it is.
 *
 * A delay counts from now, and zero or less means the system's next run. A paused deadline stays
 * paused. Inside the entity's own `expired`, setting or cancelling overrides what that returns, and
 * pausing applies to it. Otherwise, extending, pausing or cancelling no deadline does nothing. */
TKW_API tkw_status tkw_deadline_set(tkw_world *world, tkw_system system, tkw_entity entity,
                                    tkw_time delay);
TKW_API tkw_status tkw_deadline_extend(tkw_world *world, tkw_system system, tkw_entity entity,
                                       tkw_time extra); /* negative: shortens it */
TKW_API tkw_status tkw_deadline_pause(tkw_world *world, tkw_system system, tkw_entity entity,
                                      bool paused);
TKW_API tkw_status tkw_deadline_cancel(tkw_world *world, tkw_system system, tkw_entity entity);

/* While its countdown runs, a system sleeps. When that ends, the countdown stops and the system
 * runs, with the time that it slept as .delta. A .countdown system sleeps while the countdown is
 * stopped, too. A delayed system always wakes for its members' deadlines, which these never change.
 *
 * An offer starts a stopped countdown, and restarts a running one only if that shortens it. */
TKW_API tkw_status tkw_countdown_offer(tkw_world *world, tkw_system system, tkw_time delay);
TKW_API tkw_status tkw_countdown_restart(tkw_world *world, tkw_system system, tkw_time delay);
TKW_API tkw_status tkw_countdown_stop(tkw_world *world, tkw_system system);

typedef struct tkw_countdown {
    bool running;
    tkw_time initial; /* the delay that it last started with */
    tkw_time left;    /* zero if it is stopped */
} tkw_countdown;

TKW_API tkw_countdown tkw_countdown_get(tkw_world *world, tkw_system system);

/* As with tkw_step, seconds in a float do not compile. */
#define tkw_deadline_set(world, system, entity, delay) \
    tkw_deadline_set(world, system, entity, TKW_WHOLE_TIME_(delay))
#define tkw_deadline_extend(world, system, entity, extra) \
    tkw_deadline_extend(world, system, entity, TKW_WHOLE_TIME_(extra))
#define tkw_countdown_offer(world, system, delay) \
    tkw_countdown_offer(world, system, TKW_WHOLE_TIME_(delay))
#define tkw_countdown_restart(world, system, delay) \
    tkw_countdown_restart(world, system, TKW_WHOLE_TIME_(delay))

#endif
