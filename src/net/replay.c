/* A session whose frames come from a recording. */
#include <errno.h>
#include <inttypes.h>

#include "net/manifest.h"
#include "net/session.h"

typedef struct replay {
    tkw_file file;
    twn_reader runs;
    tkw_time clock;
} replay;

static tkw_status damaged(tkw_error *error)
{
    return twn_explain(error, TKW_ERROR_DATA, "it is damaged or cut short; use another copy");
}

/* Leaves `in` with what lies between the version and the checksum. */
static tkw_status check_envelope(const tkw_file *file, twn_reader *in, tkw_error *error)
{
    *in = (twn_reader){file->bytes, file->size, false};
    const unsigned char *magic = twn_take_space(in, TWN_RECORDING_MAGIC_SIZE);
    if (!magic || memcmp(magic, TWN_RECORDING_MAGIC, TWN_RECORDING_MAGIC_SIZE) != 0)
        return twn_explain(error, TKW_ERROR_DATA, "it is not a recording of a session");
    const uint32_t version = twn_take_u32(in);
    if (version > TWN_RECORDING_VERSION)
        return twn_explain(error, TKW_ERROR_VERSION,
                           "it is of format %" PRIu32 ", and this Tickwork reads up to %d; use a "
                           "newer one",
                           version, TWN_RECORDING_VERSION);
    if (!version || in->left < TWN_CHECKSUM_SIZE) return damaged(error);
    in->left -= TWN_CHECKSUM_SIZE;
    unsigned char sum[TWN_CHECKSUM_SIZE];
    twn_checksum(sum, file->bytes, file->size - sizeof sum);
    return memcmp(sum, in->at + in->left, sizeof sum) == 0 ? TKW_OK : damaged(error);
}

static tkw_status check_input(tkw_session *session, const unsigned char *layout, uint32_t size,
                              tkw_error *error)
{
    tw_bytes ours = {0};
    tkw_status status = TKW_OK;
    if (!twn_write_layout(session->allocator, session->input.type, &ours))
        status = twn_explain_memory(error);
    else if (ours.count != size || memcmp(ours.at, layout, size) != 0)
        status = twn_explain(error, TKW_ERROR_TYPE,
                             "its input is \"%.*s\", and this program's is \"%.160s\"",
                             (int)TW_MIN(size, 160), (const char *)layout, (const char *)ours.at);
    TW_RELEASE(session->allocator, ours);
    twn_make_printable(error->message);
    return status;
}

static bool has_no_gap(twn_reader runs, twn_frames *frames, uint32_t last)
{
    while (runs.left && !runs.failed) {
        twn_reader head = runs;
        if (twn_take_u32(&head) != last + 1) return false;
        last = twn_take_frames(&runs, frames, 1, 0);
        if (!last) return false;
    }
    return last <= TWN_LAST_STEP;
}

static tkw_status begin(tkw_session *session, tkw_error *error)
{
    replay *own = session->state;
    twn_reader *in = &own->runs;
    if (check_envelope(&own->file, in, error)) return error->status;
    session->timeline.unchecked = twn_take_u32(in) != TKW_HASH_VERSION;
    const tkw_time delta = session->desc.delta = (tkw_time)twn_take(in, 8);
    const uint32_t players = (uint32_t)twn_take(in, 1), start = twn_take_u32(in);
    const uint32_t layout_size = twn_take_u32(in), save_size = twn_take_u32(in);
    const unsigned char *layout = twn_take_space(in, layout_size);
    const unsigned char *save = twn_take_space(in, save_size);
    if (!layout || !save || delta < TWN_SHORTEST_DELTA || delta > TWN_LONGEST_DELTA || !players ||
        players > TKW_MAX_PLAYERS)
        return damaged(error);
    if (check_input(session, layout, layout_size, error)) return error->status;
    if (!twn_timeline_make(session, players, false)) return twn_explain_memory(error);
    if (!has_no_gap(*in, &session->frames, start)) return damaged(error);

    const tkw_load_desc from = {.bytes = save, .size = save_size, .adopt_unknown = true};
    if (tkw_load_with(session->world, &from, error)) return error->status;
    if (twn_timeline_start(session, start, twn_history_needed(0))) return twn_explain_memory(error);
    session->timeline.confirmed = start;
    own->clock = start * delta;
    session->info.state = TKW_SESSION_PLAYING;
    twn_begin_recording(session, save, save_size);
    return TKW_OK;
}

static tkw_status open_replay(tkw_session *session, const tkw_session_desc *desc, tkw_error *error)
{
    replay *own = session->state;
    tkw_error cause = {0};
    const int failure =
        tkw_file_read(desc->replay, TWN_LARGEST_RECORDING, session->allocator, &own->file);
    if (failure == EFBIG)
        twn_explain(&cause, TKW_ERROR_LIMIT, "a recording is at most 1 GiB");
    else if (failure)
        twn_explain(&cause, failure == ENOMEM ? TKW_ERROR_MEMORY : TKW_ERROR_FILE,
                    "cannot read it: %s", strerror(failure));
    else if (!begin(session, &cause))
        return TKW_OK;
    return twn_explain(error, cause.status, "%.200s: %.400s", desc->replay, cause.message);
}

/* Frames that are read ahead are not counted as confirmed, so that closing runs no more steps. */
static void update(tkw_session *session, tkw_time elapsed)
{
    replay *own = session->state;
    twn_timeline *timeline = &session->timeline;
    const tkw_time delta = session->desc.delta;
    own->clock += elapsed;
    session->info.lag = 1 - (float)(own->clock % delta) / (float)delta;
    bool over = false;
    while (timeline->confirmed < own->clock / delta && !over) {
        const uint32_t next = timeline->confirmed + 1;
        if (twn_frame_at(&session->frames, next)->step == next)
            timeline->confirmed = next;
        else if (own->runs.left)
            twn_take_frames(&own->runs, &session->frames, next, TWN_LAST_STEP);
        else
            over = true;
    }
    const uint32_t differs = twn_play_to(session, timeline->confirmed, NULL);
    session->info.agreed = session->info.confirmed;
    if (differs && twn_halt_at(session, differs))
        twn_end(session, TKW_ENDING_DESYNC,
                "the world differs from the recorded one once tkw_steps is %" PRIu64
                "; is it from another version of the game?",
                timeline->origin + differs);
    else if (over)
        twn_end(session, TKW_ENDING_LEFT, "the recording is over%s",
                timeline->unchecked ? "; its hashes are of another version, and were not compared"
                                    : "");
}

static void release(tkw_session *session)
{
    const replay *own = session->state;
    tw_free(session->allocator, own->file.bytes, own->file.room);
}

const twn_role twn_replay_role = {
    .size = sizeof(replay), .open = open_replay, .update = update, .release = release};
