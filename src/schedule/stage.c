#include "schedule/stage.h"

#include "schedule/batch.h"
#include "schedule/changes.h"
#include "schedule/members.h"
#include "schedule/trace.h"
#include "world/filter.h"
#include "world/home.h"
#include "world/queued_type.h"
#include "world/report.h"

/* A pass that took less than this last time stays on the thread that steps. Wall time may decide
 * this, since it cannot change the result. */
enum { WORTH_SHARING_NANOSECONDS = 30000 };

/* Lists the visits to the 64 pages of one word: page by page, and system by system within each. */
static bool plan_word(tkw_world *world, tw_pass *pass, tw_system *const *systems, uint32_t count,
                      uint32_t word)
{
    uint32_t at[64] = {0};
    uint64_t pages = 0;
    size_t visitors = pass->visitors.count;
    for (uint32_t i = 0; i < count; i++) {
        const tw_filter *filter = &systems[i]->filter;
        systems[i]->candidates =
            tw_skip_commons(world, filter, word, tw_candidate_pages(world, filter, word));
        pages |= systems[i]->candidates;
        for (uint64_t left = systems[i]->candidates; left; left &= left - 1, visitors++)
            at[tw_lowest(left)]++;
    }
    if (!TW_RESERVE(&world->allocator, pass->visitors, visitors) ||
        !TW_RESERVE(&world->allocator, pass->visits,
                    (size_t)pass->visits.count + tw_popcount(pages)))
        return false;

    for (; pages; pages &= pages - 1) {
        const uint32_t bit = tw_lowest(pages), first = pass->visitors.count;
        pass->visitors.count += at[bit];
        at[bit] = first;
        TW_PUSH(pass->visits, ((tw_visit){world->pages.at[word * 64 + bit], word * 64 + bit, first,
                                          pass->visitors.count}));
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint64_t left = systems[i]->candidates; left; left &= left - 1)
            pass->visitors.at[at[tw_lowest(left)]++] = systems[i];
    return true;
}

static bool plan_pass(tkw_world *world, tw_pass *pass, tw_system *const *systems, uint32_t count)
{
    if (pass->layout == world->layout && pass->planned_systems == count) return true;
    pass->layout = UINT64_MAX;
    pass->visits.count = pass->visitors.count = 0;
    for (uint32_t word = tw_first_word(&systems[0]->filter); word < world->used.count; word++)
        if (!plan_word(world, pass, systems, count, word)) return false;
    pass->layout = world->layout;
    pass->planned_systems = count;
    return true;
}

typedef struct sharing {
    const tw_pass *pass;
    uint32_t workers;
} sharing;

/* Each worker starts on its own range, which its cache may still hold from the last step. */
static void run_share(tw_worker *worker, void *data)
{
    const sharing *share = data;
    const uint64_t start = worker->began = tw_nanoseconds();
    tw_queue_enter(&worker->queue);
    for (uint32_t turn = 0; turn < share->workers; turn++) {
        tw_worker *owner = &worker->pool->all[(worker->index + turn) % share->workers];
        const uint32_t grain = share->pass->visits.count / (64 * share->workers) + 1;
        for (uint32_t at; (at = atomic_fetch_add_explicit(&owner->next, grain,
                                                          memory_order_relaxed)) < owner->end;)
            tw_run_visits(worker, share->pass, at, TW_MIN(at + grain, owner->end), false);
    }
    tw_queue_leave(&worker->queue);
    worker->busy = tw_nanoseconds() - start;
}

static void share_pass(tw_workers *pool, tw_pass *pass)
{
    const uint64_t visits = pass->visits.count;
    sharing share = {pass, (uint32_t)TW_MIN(pool->count, visits)};
    for (uint32_t i = 0; i < pool->count; i++) {
        pool->all[i].busy = 0;
        pool->all[i].end = (uint32_t)(visits * (i + 1) / share.workers);
        atomic_store_explicit(&pool->all[i].next, (uint32_t)(visits * i / share.workers),
                              memory_order_relaxed);
    }
    tw_workers_run(pool, share.workers, run_share, &share);
    pass->cost = 1;
    for (uint32_t i = 0; i < pool->count; i++)
        pass->cost += pool->all[i].busy;
}

static void open_common_look_ups(tw_system *const *systems, uint32_t count, bool open)
{
    const tw_filter *first = &systems[0]->looks_up;
    for (uint32_t term = 0; term < first->none_end; term++) {
        uint32_t having = 1;
        while (having < count &&
               tw_filter_lists(&systems[having]->looks_up, 0, systems[having]->looks_up.none_end,
                               first->terms[term]))
            having++;
        if (having == count) tw_open_to_batches(systems[0]->ctx.world, first->terms[term], open);
    }
}

static void run_pass(tw_workers *pool, tw_pass *pass, tw_system *const *systems, uint32_t count)
{
    const bool may_share = !systems[0]->desc.serial && pool->count > 1 && pass->visits.count > 1;
    if (may_share && (!pass->cost || pass->cost > WORTH_SHARING_NANOSECONDS)) {
        open_common_look_ups(systems, count, true);
        share_pass(pool, pass);
        open_common_look_ups(systems, count, false);
        return;
    }
    const uint64_t start = may_share ? tw_nanoseconds() : 0;
    tw_queue_enter(&pool->all[0].queue);
    tw_run_visits(&pool->all[0], pass, 0, pass->visits.count, true);
    tw_queue_leave(&pool->all[0].queue);
    if (may_share) pass->cost = tw_nanoseconds() - start + 1;
}

static bool reserve_scratch(tkw_world *world, size_t scratch_size)
{
    const tw_workers *pool = world->schedule->workers;
    const size_t size = TW_GATHER_BYTES + scratch_size;
    for (uint32_t i = 0; pool->all[pool->count - 1].scratch_size < size; i++) {
        tw_worker *worker = &pool->all[i];
        if (worker->scratch_size >= size) continue;
        unsigned char *scratch =
            world->allocator.alloc(size, TW_SMALL_VALUE, world->allocator.user);
        if (!scratch) return false;
        tw_free(&world->allocator, worker->scratch, worker->scratch_size);
        worker->scratch = scratch;
        worker->scratch_size = size;
    }
    return true;
}

/* False if one had to be dropped. A sync test gives each system a pass, to tell them apart. */
static bool run_passes(tkw_world *world, uint32_t first, uint32_t end, size_t scratch_size)
{
    tw_system *const *order = world->schedule->order.at;
    bool whole = true;
    ++*(order[first]->local ? &world->locals.stages : &world->stages);
    tw_begin_stage(world);
    for (uint32_t count; first < end; first += count) {
        tw_pass *pass = &order[first]->pass;
        count =
            TW_MODULES_WITH(world, turn_ended) ? 1 : TW_MIN(TW_MAX(pass->systems, 1), end - first);
        const uint64_t start = tw_trace_start(world);
        if (reserve_scratch(world, scratch_size) && plan_pass(world, pass, order + first, count))
            run_pass(world->schedule->workers, pass, order + first, count);
        else
            whole = !tw_fail_step(
                world, TKW_ERROR_MEMORY,
                "tkw_step: out of memory, so the pass that begins with system \"%s\" did not run",
                order[first]->name);
        if (TW_UNLIKELY(start)) tw_trace_pass(world, start, order + first, count);
        tw_end_turn(world, order[first]);
    }
    tw_end_stage(world);
    return whole;
}

static void apply_segment(tkw_world *world, tw_segment *segment)
{
    tw_system *system = segment->owner;
    const uint64_t start = tw_profile_start(world);
    const char *outer = tw_enter_system(system);
    const void *note = tw_segment_apply(world, segment);
    if (note && !system->removed) {
        void *aligned = world->schedule->workers->all[0].scratch;
        tw_copy(aligned, note, system->desc.scratch_size);
        tw_inject(system);
        system->desc.reduce(&(tkw_ctx[]){system->ctx}[0], aligned);
    }
    tw_leave_system(system, outer);
    tw_profile_stop(system, start);
}

static void apply_queues(tkw_world *world)
{
    tw_workers *pool = world->schedule->workers;
    size_t total = 0;
    for (uint32_t i = 0; i < pool->count; i++)
        total += pool->all[i].queue.segments;
    if (!total) return;

    const uint64_t start = tw_trace_start(world);
    uint32_t count = 0;
    if (TW_RESERVE(&world->allocator, pool->segments, total)) {
        for (uint32_t i = 0; i < pool->count; i++)
            tw_queue_list(&pool->all[i].queue, pool->segments.at, &count);
    } else {
        tw_fail_step(world, TKW_ERROR_MEMORY,
                     "tkw_step: out of memory, so a stage's queued changes were dropped");
    }
    tw_sort(pool->segments.at, count);
    for (uint32_t i = 0; i < count; i++) {
        tw_segment *segment = pool->segments.at[i].item;
        apply_segment(world, segment);
        if (i + 1 == count ||
            ((tw_segment *)pool->segments.at[i + 1].item)->owner != segment->owner)
            tw_end_turn(world, segment->owner);
    }
    for (uint32_t i = 0; i < pool->count; i++) {
        tw_queue *queue = &pool->all[i].queue;
        tw_queue_rewind(queue, (tw_queue_mark){0});
        if (queue->types.count) tw_bind_queued_types(queue);
    }
    tw_trace_stop(world, start, TW_TRACE_WORLD, "queued changes");
}

void tw_run_stage(tkw_world *world, uint32_t first, uint32_t end, const tw_occasion *occasion)
{
    const tw_schedule *schedule = world->schedule;
    size_t scratch_size = 0;
    bool any_active = false;
    uintptr_t any_injects = 0, any_end = schedule->profiling; /* ORed addresses need no compare */
    for (uint32_t at = first; at < end; at++) {
        tw_system *system = schedule->order.at[at];
        any_active |= system->active = tw_wake(system, occasion);
        if (!system->plain) tw_end_turn(world, system);
        any_end |= (uintptr_t)system->desc.end;
        any_injects |= system->injects;
        scratch_size = TW_MAX(scratch_size, system->desc.scratch_size);
    }
    tw_boundary(world);
    if (!any_active) return;

    for (uint32_t at = first; any_injects && at < end; at++)
        tw_inject(schedule->order.at[at]);
    const tw_system *leader = schedule->order.at[first];
    if (run_passes(world, first, end, scratch_size) && leader->active)
        tw_unmark_members(world, leader);
    apply_queues(world);
    for (uint32_t at = first; any_end && at < end; at++) {
        tw_system *system = schedule->order.at[at];
        if (!system->active) continue;
        system->runs += schedule->profiling;
        tw_call(system, system->desc.end, system->ctx);
        tw_end_turn(world, system);
    }
    tw_boundary(world);
}
