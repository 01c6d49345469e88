/* A guest at play: it sends its inputs ahead, and follows the host's frames. */
#include "net/guest.h"

#include "net/password.h"

enum {
    EXTRA_STEPS = 16, /* in an update, beyond those that its time calls for */
    NEARLY = 4,       /* steps that it may be behind, and count as caught up */
    COPIES = 4,       /* how many messages have each input */
    MOST_REPEATS = 8  /* messages of inputs that have been sent before, in an update */
};

/* An answer that takes longer is no use for setting the clocks. */
#define LONGEST_PING (10 * TKW_SECOND)

/* For this long with no new frame, a guest goes on reading input. */
#define LONGEST_GAP (TKW_SECOND / 4)

static tkw_status open_guest(tkw_session *session, const tkw_session_desc *desc, tkw_error *error)
{
    twn_visit *visit = session->state;
    session->info.ticket = desc->ticket;
    if (!desc->password || !*desc->password) return TKW_OK;
    visit->password_size = strlen(desc->password) + 1;
    visit->password = tw_string_copy(session->allocator, desc->password);
    return visit->password ? TKW_OK : twn_explain_memory(error);
}

static twn_pace_rules rules_of(const tkw_session *session)
{
    const tkw_session_desc *desc = &session->desc;
    return (twn_pace_rules){desc->delta, desc->input_delay, desc->max_predicted};
}

static uint32_t stamp_of(tkw_time time)
{
    return (uint32_t)(time / TKW_MILLISECOND);
}

/* A frame is kept only if its place in the ring is no longer needed, by the recording either. */
static void hear_frames(tkw_session *session, twn_reader *in)
{
    twn_visit *visit = session->state;
    const twn_timeline *timeline = &session->timeline;
    const uint32_t oldest = TW_MIN(timeline->checked, timeline->confirmed);
    const uint32_t highest =
        TW_MIN(oldest + TWN_KEPT_FRAMES - 2 * TWN_MOST_UNRECORDED, (uint32_t)TWN_LAST_STEP);
    const uint32_t last = twn_take_frames(in, &session->frames, timeline->confirmed + 1, highest);
    visit->newest = TW_MAX(visit->newest, TW_MIN(last, highest));
}

static void hear_pulse(tkw_session *session, twn_reader *in)
{
    twn_visit *visit = session->state;
    const tkw_time delta = session->desc.delta;
    const tkw_time age = (stamp_of(session->now) - twn_take_u32(in)) * TKW_MILLISECOND;
    const tkw_time held = (tkw_time)twn_take(in, 2) * TKW_MILLISECOND;
    const tkw_time clock = (tkw_time)twn_take(in, 5);
    const uint32_t wanted = twn_take_u32(in), agreed = twn_take_u32(in);
    hear_frames(session, in);
    if (in->failed) return;
    visit->wanted = TW_MAX(visit->wanted, wanted);
    visit->agreed = TW_MAX(visit->agreed, agreed);
    const tkw_time sent = session->now / TKW_MILLISECOND * TKW_MILLISECOND - age;
    if (age > LONGEST_PING || held > LONGEST_PING || sent <= visit->sampled) return;
    visit->sampled = sent;
    const twn_pace_rules rules = rules_of(session);
    twn_pace_sample(&visit->pace, &rules, sent, clock / 256 * delta + clock % 256 * delta / 256,
                    TW_MAX(age - held, 0));
}

/* Pulses and frames can overtake the messages that they follow, and are then left out. */
static void hear_message(tkw_session *session, twn_reader *in)
{
    twn_visit *visit = session->state;
    const twn_kind kind = (twn_kind)twn_take(in, 1);
    char why[TWN_TEXT_SIZE];
    if (kind == TWN_GOODBYE) {
        const tkw_ending ending = twn_take_goodbye(in, why);
        twn_end(session, ending, "the host says: %.600s", why);
    } else if (kind != TWN_PULSE && kind != TWN_FRAMES) {
        twn_hear_while_joining(session, kind, in);
    } else if (visit->follows) {
        (kind == TWN_PULSE ? hear_pulse : hear_frames)(session, in);
    } else {
        return;
    }
    if (!twn_is_whole(in))
        twn_end(session, TKW_ENDING_MISBEHAVED,
                "the host has sent a message of kind %u that is malformed or out of place",
                (unsigned)kind);
}

static void hear(tkw_session *session, const tkw_delivery *delivery)
{
    twn_visit *visit = session->state;
    if (visit->connected && delivery->connection != visit->connection) return;
    visit->heard = session->now;
    if (delivery->kind == TKW_DELIVERY_DISCONNECTED) {
        twn_end(session, TKW_ENDING_LOST,
                visit->connected ? "the connection to the host has broken"
                                 : "the host cannot be reached; check its address and port");
        visit->connected = false;
    } else if (delivery->kind == TKW_DELIVERY_CONNECTED && !visit->connected) {
        visit->connected = true;
        visit->connection = delivery->connection;
        twn_say_hello(session);
    } else if (delivery->kind == TKW_DELIVERY_MESSAGE && visit->connected) {
        hear_message(session, &(twn_reader){delivery->bytes, delivery->size, false});
    }
}

static uint32_t step_at(const tkw_session *session, tkw_time clock)
{
    return (uint32_t)TW_MAX(0, TW_MIN(clock / session->desc.delta, (tkw_time)TWN_LAST_STEP));
}

/* While the host stalls, the input clock runs on. Inputs that were read for all that time would
 * have to be played out before the player had control again. */
static uint32_t furthest_input(const tkw_session *session)
{
    const twn_visit *visit = session->state;
    const tkw_session_desc *desc = &session->desc;
    const uint32_t lead = TW_MAX(step_at(session, visit->pace.lead + LONGEST_GAP) + 1,
                                 (uint32_t)(desc->max_predicted + desc->input_delay));
    return TW_MIN(visit->newest + lead, session->timeline.confirmed + TWN_INPUT_REACH);
}

static void read_inputs(tkw_session *session)
{
    twn_visit *visit = session->state;
    const uint32_t confirmed = session->timeline.confirmed;
    const uint32_t due = TW_MIN(step_at(session, visit->pace.input), furthest_input(session));
    for (visit->read = TW_MAX(visit->read, confirmed); visit->read < due;)
        twn_read_inputs(session, &visit->own, ++visit->read);
}

/* It can predict only from a confirmed frame, and only as far as it has read its own input. */
static uint32_t step_to_show(const tkw_session *session)
{
    const twn_visit *visit = session->state;
    const uint32_t confirmed = session->timeline.confirmed;
    const uint32_t furthest =
        TW_MIN(confirmed + (uint32_t)session->desc.max_predicted, TW_MAX(confirmed, visit->read));
    return TW_MIN(step_at(session, visit->pace.play), furthest);
}

static void play(tkw_session *session, tkw_time elapsed)
{
    twn_visit *visit = session->state;
    const twn_timeline *timeline = &session->timeline;
    const uint32_t shown = TW_MAX(step_to_show(session), timeline->step);
    const uint32_t most = timeline->step + (uint32_t)(elapsed / session->desc.delta) + EXTRA_STEPS;
    const uint32_t differs = twn_play_to(session, TW_MIN(shown, most), &visit->own);
    if (differs) twn_ask_for_world(session, differs);
    if (!timeline->running) return;
    const bool is_near = visit->pace.known && timeline->step + NEARLY >= shown;
    visit->caught_up |= is_near && visit->newest == timeline->confirmed &&
                        twn_frame_at(&session->frames, timeline->confirmed)->step;
    session->info.state =
        is_near && visit->caught_up ? TKW_SESSION_PLAYING : TKW_SESSION_CATCHING_UP;
}

/* Returns the step after those that it has sent. */
static uint32_t send_inputs(tkw_session *session, uint32_t first)
{
    const twn_visit *visit = session->state;
    const twn_timeline *timeline = &session->timeline;
    const size_t size = session->input.size;
    twn_message out = twn_begin(TWN_INPUTS);
    twn_put(&out, stamp_of(session->now), 4);
    twn_put(&out, stamp_of(visit->pace.ping), 2);
    twn_put(&out, TW_MIN(timeline->checked, timeline->confirmed), 4);
    twn_put(&out, timeline->confirmed, 4);
    twn_put(&out, visit->newest, 4);
    twn_put(&out, TW_MIN(first, (uint32_t)TWN_LAST_STEP), 4);
    const size_t each = size * twn_count_players(session->seats);
    const uint32_t fit = each ? (uint32_t)((twn_room(&out) - 1) / each) : 0;
    const uint32_t count = first <= visit->read ? TW_MIN(visit->read - first + 1, fit) : 0;
    twn_put(&out, count, 1);
    for (uint32_t step = first; step < first + count; step++)
        TWN_FOR_PLAYERS (number, session->seats)
            twn_put_bytes(&out, twn_input_in(&visit->own, twn_frame_at(&visit->own, step), number),
                          size);
    twn_send(session, visit->connection, &out, false);
    return count ? first + count : UINT32_MAX;
}

/* A lockstep needs every input, so there each is sent until the host has it. Otherwise one that is
 * lost a few times would be late anyway. */
static void speak(tkw_session *session, uint32_t read_before)
{
    twn_visit *visit = session->state;
    if (visit->read == read_before && session->now - visit->spoke < twn_longest_quiet(session))
        return;
    visit->spoke = session->now;
    uint32_t next = TW_MAX(visit->wanted, session->timeline.confirmed + 1);
    if (!session->desc.lockstep && read_before >= COPIES)
        next = TW_MAX(next, read_before + 2 - COPIES);
    int messages = 0;
    do {
        next = send_inputs(session, next);
        if (++messages == MOST_REPEATS) next = TW_MAX(next, read_before + 1);
    } while (next <= visit->read);
}

static void sum_up(tkw_session *session)
{
    const twn_visit *visit = session->state;
    const twn_timeline *timeline = &session->timeline;
    const tkw_time delta = session->desc.delta;
    tkw_session_info *info = &session->info;
    info->ping = visit->pace.ping;
    if (!timeline->running) return;
    info->agreed = timeline->origin + TW_MIN(visit->agreed, timeline->checked);
    info->input_delay =
        session->seats ? (int)step_at(session, visit->pace.input - visit->pace.play + delta / 2)
                       : 0;
    const tkw_time left = (timeline->step + 1) * delta - visit->pace.play;
    info->lag = (float)TW_MAX(0, TW_MIN(left, delta)) / (float)delta;
}

static void update(tkw_session *session, tkw_time elapsed)
{
    twn_visit *visit = session->state;
    const tkw_time timeout = session->desc.timeout * (visit->connected ? 1 : 2);
    if (session->now - visit->heard > timeout)
        twn_end(session, TKW_ENDING_LOST, "the host has %s for %.0f s%s",
                visit->connected ? "been silent" : "not answered", tkw_to_seconds(timeout),
                visit->connected ? "" : "; check its address and port");
    if (twn_has_ended(session) || visit->waits < TWN_FOR_WORLD) return;
    const twn_pace_rules rules = rules_of(session);
    const uint32_t read_before = visit->read;
    twn_pace_advance(&visit->pace, &rules, session->now, elapsed);
    twn_acknowledge_pieces(session);
    twn_count_confirmed(session);
    if (visit->caught_up && session->seats) read_inputs(session);
    if (session->timeline.running) play(session, elapsed);
    if (twn_has_ended(session)) return;
    speak(session, read_before);
    sum_up(session);
}

static void say_goodbye(tkw_session *session, tkw_ending ending, const char *why)
{
    const twn_visit *visit = session->state;
    if (visit->connected) twn_send_goodbye(session, visit->connection, ending, why);
    if (visit->follows) twn_count_confirmed(session);
}

static void release(tkw_session *session)
{
    twn_visit *visit = session->state;
    if (visit->password) twn_forget_secret(visit->password, visit->password_size);
    tw_free(session->allocator, visit->password, visit->password_size);
    TW_RELEASE(session->allocator, visit->download.save);
    twn_frames_free(&visit->own, session->allocator);
}

const twn_role twn_guest_role = {sizeof(twn_visit), open_guest, hear, update, say_goodbye, release};
