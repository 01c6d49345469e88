/* A guest's way in, and its fetching of the host's world: at first, and after a desync. */
#include <inttypes.h>
#include <stdio.h>

#include "net/guest.h"
#include "net/manifest.h"
#include "net/password.h"

static void send_reliably(tkw_session *session, const twn_message *message)
{
    twn_send(session, ((const twn_visit *)session->state)->connection, message, true);
}

static void run_out_of_memory(tkw_session *session)
{
    twn_end(session, TKW_ENDING_FAILED, "the guest is out of memory");
}

void twn_say_hello(tkw_session *session)
{
    twn_message out = twn_begin(TWN_HELLO);
    twn_put_bytes(&out, TWN_MAGIC, TWN_MAGIC_SIZE);
    twn_put(&out, TWN_PROTOCOL, 4);
    send_reliably(session, &out);
    ((twn_visit *)session->state)->waits = TWN_FOR_CHALLENGE;
}

static void send_request(tkw_session *session, const twn_secret *answer, const tw_bytes *manifest)
{
    twn_visit *visit = session->state;
    twn_message out = twn_begin(TWN_REQUEST);
    twn_put_bytes(&out, answer, sizeof *answer);
    twn_put_bytes(&out, &session->desc.ticket, sizeof session->desc.ticket);
    twn_put(&out, (uint64_t)session->desc.players, 1);
    twn_put(&out, manifest->count, 4);
    send_reliably(session, &out);
    for (uint32_t sent = 0; sent < manifest->count;)
        sent += twn_send_piece(session, visit->connection, manifest->at, manifest->count, sent);
    visit->waits = TWN_FOR_WELCOME;
}

static void hear_challenge(tkw_session *session, twn_reader *in)
{
    const twn_visit *visit = session->state;
    const bool answers = twn_take(in, 1) && visit->password;
    unsigned char salt[TWN_SALT_SIZE];
    twn_secret challenge, key = {{0}};
    twn_take_bytes(in, salt, sizeof salt);
    twn_take_bytes(in, &challenge, sizeof challenge);
    if (!twn_is_whole(in)) return;
    tw_bytes manifest = {0};
    if ((answers && !twn_derive_key(&key, visit->password, salt)) ||
        !twn_write_manifest(session->world, session->input.type, session->version, &manifest)) {
        run_out_of_memory(session);
    } else if (manifest.count > TWN_LARGEST_MANIFEST) {
        twn_end(session, TKW_ENDING_FAILED,
                "describing the program's types and systems takes more than 512 KiB");
    } else {
        const twn_secret answer = twn_answer(&key, &challenge);
        send_request(session, &answer, &manifest);
    }
    twn_forget_secret(&key, sizeof key);
    TW_RELEASE(session->allocator, manifest);
}

static void hear_welcome(tkw_session *session, twn_reader *in)
{
    twn_visit *visit = session->state;
    tkw_session_desc *desc = &session->desc;
    tkw_ticket ticket;
    twn_take_bytes(in, &ticket, sizeof ticket);
    const tkw_time delta = (tkw_time)twn_take(in, 8);
    const bool lockstep = twn_take(in, 1);
    const uint32_t players = (uint32_t)twn_take(in, 1), seats = (uint32_t)twn_take(in, 2);
    in->failed |= delta < TWN_SHORTEST_DELTA || delta > TWN_LONGEST_DELTA || !players ||
                  players > TKW_MAX_PLAYERS || seats >> players ||
                  twn_count_players(seats) != (uint32_t)desc->players;
    if (!twn_is_whole(in)) return;
    desc->delta = delta;
    desc->lockstep = lockstep;
    if (lockstep || !seats) desc->max_predicted = 0;
    session->info.ticket = ticket;
    session->info.state = TKW_SESSION_LOADING;
    twn_take_seats(session, seats);
    visit->waits = TWN_FOR_WORLD;
    if (!twn_timeline_make(session, players, desc->max_predicted > 0) ||
        !twn_frames_make(&visit->own, session->allocator, TWN_INPUT_REACH + 1, players,
                         session->input.size))
        run_out_of_memory(session);
}

static void hear_world(tkw_session *session, twn_reader *in)
{
    twn_visit *visit = session->state;
    twn_download *download = &visit->download;
    download->step = twn_take_u32(in);
    download->size = twn_take_u32(in);
    download->hash = twn_take(in, 8);
    download->acknowledged = 0;
    in->failed |= !download->size || download->step > TWN_LAST_STEP ||
                  (visit->astray && download->step - visit->astray >= TWN_KEPT_FRAMES);
    if (!twn_is_whole(in)) return;
    if (download->size > session->desc.max_world_size) {
        twn_end(session, TKW_ENDING_FAILED,
                "the host's world is %" PRIu32 " bytes, which is more than .max_world_size",
                download->size);
        return;
    }
    if (!visit->follows)
        visit->newest = session->timeline.confirmed = session->timeline.checked = download->step;
    visit->follows = true;
    visit->waits = TWN_FOR_PIECES;
}

void twn_acknowledge_pieces(tkw_session *session)
{
    twn_download *download = &((twn_visit *)session->state)->download;
    if (download->save.count <= download->acknowledged) return;
    twn_message out = twn_begin(TWN_RECEIVED);
    twn_put(&out, download->acknowledged = download->save.count, 4);
    send_reliably(session, &out);
}

/* `ours` is NULL unless it is of the step that the world is at now. */
static void report_desync(tkw_session *session, const tkw_snapshot *ours)
{
    const twn_visit *visit = session->state;
    tkw_session_notice notice = {.news = TKW_NEWS_DESYNC,
                                 .players = session->seats,
                                 .step = session->timeline.origin + visit->astray,
                                 .ours = ours,
                                 .hosts = ours ? twn_snapshot_at(session, visit->astray) : NULL};
    if (ours) tkw_snapshot_diff(notice.ours, notice.hosts, &notice.difference);
    char report[TWN_TEXT_SIZE];
    snprintf(report, sizeof report, "a desync at step %" PRIu64 "%s%s", notice.step,
             notice.difference.found ? ", where the first value is the guest's: " : "",
             notice.difference.message);
    twn_message out = twn_begin(TWN_REPORT);
    twn_put(&out, visit->astray, 4);
    twn_put_text(&out, report);
    send_reliably(session, &out);
    twn_tell(session, notice, "%s", report);
    if (session->desc.ends_on_desync) twn_end(session, TKW_ENDING_DESYNC, "%s", report);
}

static bool load_world(tkw_session *session)
{
    const twn_visit *visit = session->state;
    const twn_download *download = &visit->download;
    const tkw_load_desc from = {.bytes = download->save.at,
                                .size = download->size,
                                .adopt_unknown = true,
                                .as_restore = visit->astray != 0};
    tkw_error error;
    if (tkw_load_with(session->world, &from, &error))
        twn_end(session,
                error.status == TKW_ERROR_DATA     ? TKW_ENDING_MISBEHAVED
                : error.status == TKW_ERROR_MEMORY ? TKW_ENDING_FAILED
                                                   : TKW_ENDING_MISMATCH,
                "the host's world cannot be loaded: %.560s", error.message);
    else if (twn_timeline_start(session, download->step,
                                twn_history_needed(session->desc.max_predicted)))
        run_out_of_memory(session);
    else if (tkw_snapshot_hash(twn_snapshot_at(session, download->step)) != download->hash)
        twn_end(session, TKW_ENDING_MISMATCH,
                "the host's world has another hash on the guest, which has a shared service, part, "
                "clock or phase that the host lacks; add it to both, or make it local");
    return !twn_has_ended(session);
}

static void finish_download(tkw_session *session)
{
    twn_visit *visit = session->state;
    twn_download *download = &visit->download;
    twn_acknowledge_pieces(session);
    tkw_snapshot *ours = visit->astray && visit->astray == download->step
                             ? tkw_snapshot_take(session->world, NULL)
                             : NULL;
    if (load_world(session)) {
        session->info.state = TKW_SESSION_CATCHING_UP;
        if (visit->astray)
            report_desync(session, ours);
        else
            twn_begin_recording(session, download->save.at, download->size);
    }
    tkw_snapshot_free(ours);
    TW_RELEASE(session->allocator, download->save);
    visit->astray = 0;
    visit->waits = TWN_FOR_NOTHING;
}

static void hear_piece(tkw_session *session, twn_reader *in)
{
    twn_download *download = &((twn_visit *)session->state)->download;
    if (!twn_take_piece(in, session->allocator, &download->save, download->size))
        run_out_of_memory(session);
    else if (download->save.count == download->size)
        finish_download(session);
}

void twn_hear_while_joining(tkw_session *session, twn_kind kind, twn_reader *in)
{
    const twn_wait waits = ((const twn_visit *)session->state)->waits;
    if (waits == TWN_FOR_CHALLENGE && kind == TWN_CHALLENGE)
        hear_challenge(session, in);
    else if (waits == TWN_FOR_WELCOME && kind == TWN_WELCOME)
        hear_welcome(session, in);
    else if (waits == TWN_FOR_WORLD && kind == TWN_WORLD)
        hear_world(session, in);
    else if (waits == TWN_FOR_PIECES && kind == TWN_PIECE)
        hear_piece(session, in);
    else
        in->failed = true;
}

/* The world waits at that step, to be compared with the host's. */
void twn_ask_for_world(tkw_session *session, uint32_t step)
{
    twn_visit *visit = session->state;
    if (!twn_halt_at(session, step)) return;
    session->info.state = TKW_SESSION_LOADING;
    session->info.desyncs++;
    visit->astray = step;
    visit->waits = TWN_FOR_WORLD;
    twn_message out = twn_begin(TWN_DESYNC);
    twn_put(&out, step, 4);
    send_reliably(session, &out);
}
