/* Time, and the step that advances it. */
#ifndef TICKWORK_TIME_H
#define TICKWORK_TIME_H

#include <tickwork/base.h>

/* One second. 24, 30, 50, 60, 90, 120, 144, 240 and 1,000 all divide a second. The range is 414
 * years. */
#define TKW_SECOND INT64_C(705600000)

/* A thousandth of a second. */
#define TKW_MILLISECOND (TKW_SECOND / 1000)

/* Sixty seconds. */
#define TKW_MINUTE (60 * TKW_SECOND)

/* Sixty minutes. */
#define TKW_HOUR (60 * TKW_MINUTE)

/* A time that never comes. */
#define TKW_NEVER INT64_MAX

/* Turns seconds into a tkw_time. Rounds to the nearest unit, and stops at plus or minus TKW_NEVER.
 * NaN gives -TKW_NEVER. In a batch: allowed. */
TKW_API tkw_time tkw_seconds(double seconds);

/* Turns a tkw_time into seconds. In a batch: allowed. */
TKW_API double tkw_to_seconds(tkw_time time);

/* The main clock's time. Inside a step, it is the time at which that step ends.
 * In a batch: allowed. */
TKW_API tkw_time tkw_now(const tkw_world *world);

/* How many steps have ended. It is rewound and saved with the rest. In a batch: allowed. */
TKW_API uint64_t tkw_steps(const tkw_world *world);

/* Advances the world by one step. It announces pending members, settles, advances the clocks by
 * `delta`, runs the actions, fires the timers that are due, then runs the phases.
 *
 * A negative delta, and one that would overflow, are refused. Any failure that is not a refusal
 * means that the step ran to its end but had to drop or put off some work, and the world is valid.
 * A floating-point `delta` does not compile: use tkw_seconds. Inside any callback, and
 * in a batch: refused. */
TKW_API tkw_status tkw_step(tkw_world *world, tkw_time delta);
#define tkw_step(world, delta) tkw_step(world, TKW_WHOLE_TIME_(delta))

/* Calls `call` once, when the running step has ended, or between steps the next. It runs outside
 * any callback, so it may take snapshots, save, restore, rewind and load, though not step. Calls go
 * in the order of asking. In a batch: refused. */
TKW_API tkw_status tkw_after_step(tkw_world *world, void (*call)(tkw_world *world, void *user),
                                  void *user);

/* The smallest delta with which a step would reach the next deadline, timer, countdown, interval,
 * fixed step or end of a timed action, or TKW_NEVER. It is zero while members are pending, as their
 * deadlines are not known until a step announces them. It ignores systems that run at every step,
 * paused clocks, and systems that cannot run: disabled, passive, or with a false .condition.
 * In a batch: refused, with TKW_NEVER. */
TKW_API tkw_time tkw_until_due(tkw_world *world);

/* Steps from each thing due to the next until `span` has passed, so that nothing fires late. With
 * TKW_NEVER, it goes on until nothing is due. tkw_stop ends it early. So does a step that fails, or
 * TKW_MAX_REPEATS steps in a row that take no time. Inside any callback, and
 * in a batch: refused. */
TKW_API tkw_status tkw_fast_forward(tkw_world *world, tkw_time span);
#define tkw_fast_forward(world, span) tkw_fast_forward(world, TKW_WHOLE_TIME_(span))

/* clang-format off */
#define TKW_NOT_SECONDS_ "a tkw_time is an integer: write TKW_SECOND / 60 or tkw_seconds(dt)"
#ifndef __cplusplus
#define TKW_WHOLE_TIME_(time) ((void)sizeof(struct { int whole; _Static_assert( \
    _Generic((time), float: 0, double: 0, long double: 0, default: 1), TKW_NOT_SECONDS_); }), (time))
#else
extern "C++" {
#include <type_traits>
template <class T> constexpr tkw_time tkw_whole_time_(T time)
{
    static_assert(!std::is_floating_point_v<T>, TKW_NOT_SECONDS_);
    return time;
}
}
#define TKW_WHOLE_TIME_(time) tkw_whole_time_(time)
#endif
/* clang-format on */

#endif
