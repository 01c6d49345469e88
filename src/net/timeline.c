#include "net/timeline.h"

#include "net/players.h"
#include "net/session.h"

/* While it catches up, a peer compares hashes only now and then. When its session ends, it runs
 * only so many more of the steps that it has frames for. */
enum { CHECK_EVERY = 8, MOST_FINAL_STEPS = 256 };

bool twn_timeline_make(tkw_session *session, uint32_t players, bool predicts)
{
    const size_t size = session->input.size;
    return twn_frames_make(&session->frames, session->allocator, TWN_KEPT_FRAMES, players, size) &&
           (!predicts || twn_frames_make(&session->timeline.guesses, session->allocator,
                                         TWN_MOST_STEPS_APART + 1, players, size));
}

void twn_timeline_free(tkw_session *session)
{
    twn_frames_free(&session->frames, session->allocator);
    twn_frames_free(&session->timeline.guesses, session->allocator);
}

int twn_history_needed(int max_predicted)
{
    return max_predicted + CHECK_EVERY + 1;
}

tkw_status twn_timeline_start(tkw_session *session, uint32_t step, int kept)
{
    twn_timeline *timeline = &session->timeline;
    tkw_status status = twn_add_players(session->world);
    if (!status) status = tkw_history_keep(session->world, kept);
    if (status) return status;
    timeline->running = true;
    timeline->astray = false;
    timeline->origin = tkw_steps(session->world) - step;
    timeline->epoch = tkw_epoch(session->world);
    timeline->step = step;
    twn_mark_checked(session, step);
    return TKW_OK;
}

static bool give_up(tkw_session *session, const char *why)
{
    session->timeline.running = false;
    twn_end(session, TKW_ENDING_FAILED, "%s", why);
    return false;
}

bool twn_owns_world(tkw_session *session)
{
    const twn_timeline *timeline = &session->timeline;
    if (!timeline->running || (tkw_steps(session->world) == timeline->origin + timeline->step &&
                               tkw_epoch(session->world) == timeline->epoch))
        return true;
    return give_up(session, "the world was stepped, rewound or loaded during the session; leave "
                            "that to tkw_session_update");
}

const tkw_snapshot *twn_snapshot_at(const tkw_session *session, uint32_t step)
{
    const twn_timeline *timeline = &session->timeline;
    const tkw_snapshot *snapshot =
        step <= timeline->step ? tkw_history_snapshot(session->world, (int)(timeline->step - step))
                               : NULL;
    return snapshot && tkw_snapshot_steps(snapshot) == timeline->origin + step ? snapshot : NULL;
}

/* A step that fails has still run to its end, and the hash tells whether that mattered. */
bool twn_run_frame(tkw_session *session, twn_frame *frame)
{
    twn_timeline *timeline = &session->timeline;
    if (twn_apply_frame(session->world, &session->input, &session->frames, frame))
        return give_up(session, "the players could not be given their input; see the log");
    tkw_step(session->world, session->desc.delta);
    timeline->step++;
    timeline->epoch = tkw_epoch(session->world); /* the sync test restores within a step */
    if (!twn_owns_world(session)) return false;
    return twn_snapshot_at(session, timeline->step) ||
           give_up(session, "a step is not in the history; memory has run out, or the program has "
                            "called tkw_history_keep or tkw_history_skip");
}

bool twn_rewind_to(tkw_session *session, uint32_t step)
{
    twn_timeline *timeline = &session->timeline;
    if (!twn_snapshot_at(session, step) || tkw_rewind(session->world, (int)(timeline->step - step)))
        return give_up(session, "the world could not be rewound; memory has run out, or the "
                                "program has shortened the history");
    timeline->epoch = tkw_epoch(session->world);
    timeline->step = step;
    return true;
}

bool twn_halt_at(tkw_session *session, uint32_t step)
{
    if (!twn_rewind_to(session, step)) return false;
    session->timeline.running = false;
    session->timeline.astray = true;
    return true;
}

void twn_mark_checked(tkw_session *session, uint32_t step)
{
    session->timeline.checked = step;
    session->info.confirmed = session->timeline.origin + step;
    tkw_confirm_steps(session->world, session->info.confirmed);
}

void twn_count_confirmed(tkw_session *session)
{
    uint32_t *confirmed = &session->timeline.confirmed;
    while (twn_frame_at(&session->frames, *confirmed + 1)->step == *confirmed + 1)
        ++*confirmed;
}

static bool has_hosts_hash(const tkw_session *session, uint32_t step)
{
    return session->timeline.unchecked || tkw_snapshot_hash(twn_snapshot_at(session, step)) ==
                                              twn_frame_at(&session->frames, step)->hash;
}

/* Only the newest step is hashed, unless that differs. Returns the first that does, or zero. */
static uint32_t check(tkw_session *session)
{
    const twn_timeline *timeline = &session->timeline;
    const uint32_t newest = TW_MIN(timeline->step, timeline->confirmed);
    if (newest <= timeline->checked) return 0;
    if (has_hosts_hash(session, newest)) {
        twn_mark_checked(session, newest);
        return 0;
    }
    uint32_t first = timeline->checked + 1;
    while (has_hosts_hash(session, first))
        first++;
    twn_mark_checked(session, first - 1);
    return first;
}

static uint32_t last_right_step(const tkw_session *session)
{
    const twn_timeline *timeline = &session->timeline;
    for (uint32_t step = timeline->checked + 1; step <= TW_MIN(timeline->step, timeline->confirmed);
         step++)
        if (!twn_same_inputs(&session->frames, twn_frame_at(&session->frames, step),
                             twn_frame_at(&timeline->guesses, step)))
            return step - 1;
    return timeline->step;
}

static twn_frame *guess(const tkw_session *session, uint32_t step, const twn_frames *own)
{
    const twn_frames *frames = &session->frames;
    twn_frame *frame = twn_frame_at(&session->timeline.guesses, step);
    memcpy(frame, twn_frame_at(frames, session->timeline.confirmed), frames->stride);
    twn_frame *ours = own ? twn_frame_at(own, step) : NULL;
    TWN_FOR_PLAYERS (number, ours && ours->step == step ? ours->present : 0)
        memcpy(twn_input_in(frames, frame, number), twn_input_in(own, ours, number),
               frames->input_size);
    return frame;
}

static void count_rollback(tkw_session_info *info, uint32_t depth)
{
    info->rollback = (int)depth;
    info->deepest_rollback = TW_MAX(info->deepest_rollback, info->rollback);
    info->rollbacks++;
}

uint32_t twn_play_to(tkw_session *session, uint32_t goal, const twn_frames *own)
{
    const twn_timeline *timeline = &session->timeline;
    const uint32_t right = TW_MIN(last_right_step(session), goal);
    if (right < timeline->step) {
        count_rollback(&session->info, timeline->step - right);
        if (!twn_rewind_to(session, right)) return 0;
    }
    while (timeline->step < goal) {
        const uint32_t step = timeline->step + 1;
        const uint32_t differs = step - timeline->checked > CHECK_EVERY ? check(session) : 0;
        if (differs) return differs;
        if (!twn_run_frame(session, step <= timeline->confirmed
                                        ? twn_frame_at(&session->frames, step)
                                        : guess(session, step, own)))
            return 0;
    }
    return check(session);
}

void twn_timeline_stop(tkw_session *session)
{
    twn_timeline *timeline = &session->timeline;
    timeline->running |= timeline->astray;
    if (timeline->running && twn_owns_world(session)) {
        const uint32_t goal = TW_MIN(timeline->confirmed, timeline->step + MOST_FINAL_STEPS);
        if (timeline->astray || twn_play_to(session, TW_MAX(goal, timeline->checked), NULL))
            twn_rewind_to(session, timeline->checked);
    }
    timeline->running = false;
    tkw_end_replay(session->world);
    tkw_history_keep(session->world, 0);
}
