#include "schedule/trace.h"

#include <stdio.h>

#include "base/hash.h"
#include "schedule/workers.h"
#include "world/report.h"

enum { DEFAULT_EVENTS = 1 << 18, MOST_EVENTS = 1 << 24 };

/* Keeps only the names of the events in the ring, once enough new ones have come to pay for that.
 */
static void drop_old_names(tw_trace *trace)
{
    const size_t events = (size_t)TW_MIN(trace->count, trace->room);
    if (trace->names.places.count <= 2 * (size_t)trace->names_kept + events / 8 + 32) return;
    for (size_t i = 0; i < events; i++)
        tw_glossary_mark(&trace->names, trace->ring[i].name);
    tw_glossary_prune(&trace->names, NULL, NULL);
    trace->names_kept = trace->names.places.count;
}

void tw_trace_put(tkw_world *world, const char *name, tw_trace_event event)
{
    tw_trace *trace = world->schedule->trace;
    event.name = tw_hash_name(name);
    (void)tw_glossary_add_for_now(&trace->names, &world->allocator, name); /* or it goes unnamed */
    trace->ring[trace->count++ % trace->room] = event;
    drop_old_names(trace);
}

void tw_timed_turn(tkw_world *world, tw_system *system, uint64_t start, bool ran)
{
    system->runs += ran;
    tw_profile_stop(system, start);
    if (world->schedule->trace)
        tw_trace_stop(world, start, ran ? TW_TRACE_SYSTEM : TW_TRACE_WORLD,
                      ran ? system->name : "announce");
}

void tw_trace_pass(tkw_world *world, uint64_t start, tw_system *const *systems, uint32_t count)
{
    char name[200] = "";
    for (size_t i = 0, used = 0; i < count && used < sizeof name; i++)
        if (systems[i]->active)
            used += (size_t)snprintf(name + used, sizeof name - used, "%s%s", used ? " + " : "",
                                     systems[i]->name);
    if (!*name) return;
    tw_trace_stop(world, start, TW_TRACE_PASS, name);
    const tw_workers *pool = world->schedule->workers;
    for (uint32_t i = 1; i < pool->count; i++)
        if (pool->all[i].began >= start)
            tw_trace_put(
                world, name,
                (tw_trace_event){pool->all[i].began, pool->all[i].busy, 0, i, TW_TRACE_PASS});
}

/* How much of a system's time the trace has not had yet. */
static uint64_t take_time(tw_system *system)
{
    const uint64_t traced = system->traced;
    system->traced = atomic_load_explicit(&system->nanoseconds, memory_order_relaxed);
    return system->traced - traced;
}

void tw_trace_step(tkw_world *world, uint64_t start)
{
    tw_trace_stop(world, start, TW_TRACE_STEP, "step");
    tw_trace_put(world, "entities", (tw_trace_event){start, world->alive, 0, 0, TW_TRACE_COUNT});

    /* Batch systems share their spans, so each gets a counter. */
    TW_FOR_ROSTER (tw_system, system, world->schedule->systems) {
        if (system->desc.batch)
            tw_trace_put(world, system->name,
                         (tw_trace_event){start, take_time(system), 0, 0, TW_TRACE_TIME});
    }
}

void tw_trace_release(tkw_world *world)
{
    tw_trace *trace = world->schedule->trace;
    if (!trace) return;
    tw_glossary_release(&trace->names, &world->allocator);
    tw_free(&world->allocator, trace, sizeof *trace + trace->room * sizeof *trace->ring);
    world->schedule->trace = NULL;
    tw_want_timing(world, TW_TIMED_FOR_TRACE, false);
}

tkw_status tkw_trace_begin(tkw_world *world, size_t events)
{
    static const char call[] = "tkw_trace_begin";
    const tkw_status status = tw_refuse_in_callback(world, call);
    if (status) return status;
    if (events > MOST_EVENTS)
        return tw_fail(world, TKW_ERROR_LIMIT, "%s: keep up to %d events, or zero for the default",
                       call, MOST_EVENTS);
    const size_t room = events ? events : DEFAULT_EVENTS;
    tw_trace *trace = tw_alloc(&world->allocator, sizeof *trace + room * sizeof *trace->ring);
    if (!trace) return tw_fail_memory(world, call, NULL);
    *trace = (tw_trace){(tw_trace_event *)(trace + 1), room, .began = tw_nanoseconds()};

    tw_trace_release(world);
    world->schedule->trace = trace;
    tw_want_timing(world, TW_TIMED_FOR_TRACE, true);
    TW_FOR_ROSTER (tw_system, system, world->schedule->systems)
        take_time(system);
    return TKW_OK;
}

tkw_status tkw_trace_end(tkw_world *world)
{
    const tkw_status status = tw_refuse_in_callback(world, "tkw_trace_end");
    if (!status) tw_trace_release(world);
    return status;
}

bool tkw_tracing(const tkw_world *world)
{
    return world->schedule->trace != NULL;
}
