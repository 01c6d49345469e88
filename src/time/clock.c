#include "time/clock.h"

#include "base/hash.h"
#include "state/part.h"
#include "time/wheel_trim.h"
#include "world/report.h"

enum { MAIN_CLOCK, REAL_CLOCK };
#define LARGEST_SCALE 1e9
#define LARGEST_TERM INT32_MAX

static void write_clock(const void *state, tkw_writer *out)
{
    tkw_put_bytes(out, state, sizeof(tw_clock_state));
}

static tkw_status read_clock(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    (void)allocator;
    const tw_clock_state *clock = state;
    tkw_take_bytes(in, state, sizeof *clock);
    const bool valid = clock->now >= 0 && clock->now < TKW_NEVER && clock->numerator >= 0 &&
                       clock->numerator <= LARGEST_TERM && clock->denominator <= LARGEST_TERM &&
                       clock->remainder >= 0 && clock->remainder < clock->denominator;
    return valid ? TKW_OK : TKW_ERROR_DATA;
}

static const tkw_part_desc clock_part = {
    .name = "tkw.clock", .size = sizeof(tw_clock_state), .write = write_clock, .read = read_clock};

static bool add_clock(tkw_world *world, const char *name)
{
    if (!TW_MAKE_ROOM(&world->allocator, world->clocks->all) ||
        !tw_map_reserve(&world->clocks->names, &world->allocator, 1))
        return false;
    tw_clock *clock = tw_alloc(&world->allocator, sizeof *clock);
    tw_part *part = clock ? tw_part_create(world, &clock_part, name, NULL) : NULL;
    if (!part) {
        tw_free(&world->allocator, clock, sizeof *clock);
        return false;
    }
    part->lasting = true;
    *clock = (tw_clock){.state = part->state,
                        .name = part->name + strlen(clock_part.name) + 1,
                        .name_hash = tw_hash_name(name)};
    clock->state->numerator = clock->state->denominator = 1;
    TW_PUSH(world->clocks->all, clock);
    tw_map_put(&world->clocks->names, clock->name_hash)->pointer = clock;
    return true;
}

static bool create(tkw_world *world)
{
    world->clocks = tw_alloc_zeroed(&world->allocator, sizeof *world->clocks);
    return world->clocks && add_clock(world, TKW_CLOCK_MAIN) && add_clock(world, TKW_CLOCK_REAL);
}

static void release(tkw_world *world)
{
    if (!world->clocks) return;
    for (uint32_t i = 0; i < world->clocks->all.count; i++)
        tw_free(&world->allocator, world->clocks->all.at[i], sizeof(tw_clock));
    TW_RELEASE(&world->allocator, world->clocks->all);
    tw_map_release(&world->clocks->names, &world->allocator);
    tw_free(&world->allocator, world->clocks, sizeof *world->clocks);
}

tw_clock *tw_find_clock(const tkw_world *world, const char *name)
{
    if (!name) return world->clocks->all.at[MAIN_CLOCK];
    tw_clock *clock = tw_clock_by_hash(world, tw_hash_name(name));
    return clock && strcmp(clock->name, name) == 0 ? clock : NULL;
}

tw_clock *tw_clock_named(tkw_world *world, const char *call, const char *name)
{
    tw_clock *clock = tw_find_clock(world, name);
    if (!clock)
        tw_fail(world, TKW_ERROR_NAME, "%s: there is no clock \"%s\"; add it with tkw_clock_add",
                call, name);
    return clock;
}

tkw_status tkw_clock_add(tkw_world *world, const char *name)
{
    tkw_status status = tkw_refuse_in_batch(world, "tkw_clock_add");
    if (!status) status = tkw_refuse_if_local(world, "tkw_clock_add");
    if (status) return status;
    if (!name || !*name)
        return tw_fail(world, TKW_ERROR_ARGUMENT, "tkw_clock_add: a clock needs a name");
    if (tw_find_clock(world, name) && world->reloading) return TKW_OK;
    if (tw_find_clock(world, name))
        return tw_fail(world, TKW_ERROR_NAME,
                       "tkw_clock_add: there is already a clock \"%s\"; choose another name", name);
    return add_clock(world, name) ? TKW_OK : tw_fail_memory(world, "tkw_clock_add", NULL);
}

/* (value * times + plus) / over, where the last three are below 2^31 in size and the sum is not
 * negative. It stops at TKW_NEVER. */
static tkw_time scale_time(tkw_time value, int64_t times, int64_t plus, int64_t over, int64_t *rest)
{
    const int64_t whole = value / over, small = value % over * times + plus;
    *rest = small % over;
    if (times && whole > TKW_NEVER / times) return TKW_NEVER;
    return tw_later(whole * times, small / over);
}

static tkw_time scaled_delta(const tw_clock_state *clock, tkw_time delta, int64_t *remainder)
{
    *remainder = clock->remainder;
    if (clock->paused) return 0;
    if (clock->numerator == clock->denominator) return delta;
    return scale_time(delta, clock->numerator, clock->remainder, clock->denominator, remainder);
}

tkw_status tw_clocks_check(tkw_world *world, const char *call, tkw_time delta)
{
    if (delta < 0)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: the delta is negative (%g s); time only goes forward", call,
                       tkw_to_seconds(delta));
    for (uint32_t i = 0; i < world->clocks->all.count; i++) {
        const tw_clock *clock = world->clocks->all.at[i];
        int64_t remainder;
        if (tw_later(clock->state->now, scaled_delta(clock->state, delta, &remainder)) == TKW_NEVER)
            return tw_fail(world, TKW_ERROR_LIMIT,
                           "%s: a delta of %g s would overflow the clock \"%s\", which ends at 414 "
                           "years; take a smaller one",
                           call, tkw_to_seconds(delta), clock->name);
    }
    return TKW_OK;
}

void tw_clocks_advance(tkw_world *world, tkw_time delta)
{
    for (uint32_t i = 0; i < world->clocks->all.count; i++) {
        tw_clock *clock = world->clocks->all.at[i];
        int64_t remainder;
        clock->delta = scaled_delta(clock->state, delta, &remainder);
        clock->dt = tw_to_dt(clock->delta);
        clock->ticked = !clock->state->paused;
        clock->state->remainder = remainder;
        clock->state->now += clock->delta;
    }
}

tkw_time tw_clock_step_for(const tw_clock *clock, tkw_time span)
{
    const tw_clock_state *state = clock->state;
    if (state->paused || span == TKW_NEVER) return TKW_NEVER;
    if (span <= 0) return 0;
    if (state->numerator == state->denominator) return span;
    if (!state->numerator) return TKW_NEVER;

    /* (span * denominator - remainder) / numerator, rounded up, with no negative term. */
    int64_t rest;
    const int64_t plus = state->denominator - state->remainder + state->numerator - 1;
    return scale_time(span - 1, state->denominator, plus, state->numerator, &rest);
}

tkw_status tw_check_overflow(tkw_world *world, const char *call, tkw_time time, tkw_time span)
{
    if (span == TKW_NEVER || tw_later(time, span) != TKW_NEVER) return TKW_OK;
    return tw_fail(world, TKW_ERROR_LIMIT,
                   "%s: %g s more would overflow time, which ends at 414 years; take less, or "
                   "TKW_NEVER",
                   call, tkw_to_seconds(span));
}

tkw_time tkw_now(const tkw_world *world)
{
    return world->clocks->all.at[MAIN_CLOCK]->state->now;
}

tkw_time tkw_clock_now(tkw_world *world, const char *clock)
{
    const tw_clock *found = tw_clock_named(world, "tkw_clock_now", clock);
    return found ? found->state->now : 0;
}

static tkw_status adjustable(tkw_world *world, const char *call, const char *name,
                             tw_clock_state **state)
{
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (!status) status = tkw_refuse_if_local(world, call);
    if (status) return status;
    const tw_clock *clock = tw_clock_named(world, call, name);
    if (!clock) return TKW_ERROR_NAME;
    *state = clock->state;
    if (clock != world->clocks->all.at[REAL_CLOCK]) return TKW_OK;
    return tw_fail(world, TKW_ERROR_ARGUMENT,
                   "%s: the clock \"%s\" cannot be paused or scaled; add one of your own", call,
                   name);
}

/* The simplest fraction that equals the scale as a double, or the nearest that fits, by continued
 * fractions. It is what makes 0.1 a tenth. */
static void find_fraction(double scale, int64_t *numerator, int64_t *denominator)
{
    int64_t top = (int64_t)scale, bottom = 1, last_top = 1, last_bottom = 0;
    for (double rest = scale - (double)top; rest * LARGEST_TERM > 1;) {
        const double miss = (double)top / (double)bottom - scale;
        if (!(miss < 0 || miss > 0)) break;
        const double inverse = 1 / rest;
        const int64_t term = (int64_t)inverse;
        const int64_t next_top = term * top + last_top, next_bottom = term * bottom + last_bottom;
        if (next_top > LARGEST_TERM || next_bottom > LARGEST_TERM) break;
        last_top = top;
        last_bottom = bottom;
        top = next_top;
        bottom = next_bottom;
        rest = inverse - (double)term;
    }
    *numerator = top;
    *denominator = bottom;
}

tkw_status tkw_clock_set_scale(tkw_world *world, const char *clock, double scale)
{
    tw_clock_state *state = NULL;
    const tkw_status status = adjustable(world, "tkw_clock_set_scale", clock, &state);
    if (status) return status;
    if (!(scale >= 0 && scale <= LARGEST_SCALE))
        return tw_fail(
            world, TKW_ERROR_ARGUMENT,
            "tkw_clock_set_scale: the scale of clock \"%s\" must be from 0 to 1e9, not %g",
            clock ? clock : TKW_CLOCK_MAIN, scale);
    const int64_t old_denominator = state->denominator;
    find_fraction(scale, &state->numerator, &state->denominator);
    state->remainder = state->remainder * state->denominator / old_denominator;
    return TKW_OK;
}

double tkw_clock_scale(tkw_world *world, const char *clock)
{
    const tw_clock *found = tw_clock_named(world, "tkw_clock_scale", clock);
    return found ? (double)found->state->numerator / (double)found->state->denominator : 0;
}

tkw_status tkw_clock_pause(tkw_world *world, const char *clock, bool paused)
{
    tw_clock_state *state = NULL;
    const tkw_status status = adjustable(world, "tkw_clock_pause", clock, &state);
    if (!status) state->paused = paused;
    return status;
}

bool tkw_clock_paused(tkw_world *world, const char *clock)
{
    const tw_clock *found = tw_clock_named(world, "tkw_clock_paused", clock);
    return found && found->state->paused;
}

size_t tkw_world_clocks(const tkw_world *world, const char **names, size_t most)
{
    for (size_t i = 0; names && i < most && i < world->clocks->all.count; i++)
        names[i] = world->clocks->all.at[i]->name;
    return world->clocks->all.count;
}

static void trim(tkw_world *world, const tkw_allocator *allocator)
{
    for (uint32_t i = 0; i < world->clocks->all.count; i++) {
        tw_wheel *timers = world->clocks->all.at[i]->timers;
        if (timers) tw_wheel_trim(timers, allocator, NULL);
    }
}

const tw_module tw_clock_module = {.create = create, .release = release, .trim = trim};
