/* The host's messages from and to the guests that are in. */
#include "net/host.h"

enum {
    MESSAGES_EACH_SECOND = 2500,
    MESSAGES_AT_ONCE = 5000,
    DESYNCS_AT_ONCE = 5,
    SECONDS_FOR_A_DESYNC = 12,
    FURTHEST_BEHIND = TWN_KEPT_FRAMES - 512,
    COPIES = 3 /* how many pulses have each frame */
};

void twn_repair(tkw_session *session, twn_guest *guest, uint32_t last)
{
    for (guest->repaired = TW_MAX(guest->repaired, guest->confirmed); guest->repaired < last;) {
        twn_message out = twn_begin(TWN_FRAMES);
        guest->repaired = twn_put_frames(&out, &session->frames, guest->repaired + 1, last) - 1;
        twn_send(session, guest->connection, &out, true);
    }
}

/* The message does not say whose the inputs are, so a guest can give only its own. A late one
 * becomes the guess for the steps to come. */
static void take_inputs(tkw_session *session, const twn_guest *guest, uint32_t step, twn_reader *in)
{
    twn_host *host = session->state;
    const size_t size = session->input.size;
    const uint32_t now = session->timeline.step;
    twn_frame *queued =
        step > now && step - now <= TWN_INPUT_REACH ? twn_inputs_for(&host->queued, step) : NULL;
    TWN_FOR_PLAYERS (number, guest->seats) {
        const unsigned char *input = twn_take_space(in, size);
        twn_seat *seat = &host->seats[number];
        if (input && queued && !(queued->present >> number & 1)) {
            memcpy(twn_input_in(&host->queued, queued, number), input, size);
            queued->present |= (uint16_t)(1U << number);
        } else if (input && step <= now && step > seat->latest_step) {
            memcpy(seat->latest, input, size);
            seat->latest_step = step;
        }
    }
}

/* The clock has not moved on in this update yet. So it says for which steps this has come in time.
 */
static void note_stamp(const tkw_session *session, twn_guest *guest, uint32_t stamp, uint32_t ping)
{
    const twn_host *host = session->state;
    if (guest->has_stamp && stamp - guest->stamp - 1 >= INT32_MAX) return;
    guest->has_stamp = true;
    guest->stamp = stamp;
    guest->stamp_heard = session->now;
    guest->stamp_clock = host->clock;
    guest->ping = ping * TKW_MILLISECOND;
}

static void hear_inputs(tkw_session *session, twn_guest *guest, twn_reader *in)
{
    const uint32_t stamp = twn_take_u32(in), ping = (uint32_t)twn_take(in, 2);
    const uint32_t checked = twn_take_u32(in), confirmed = twn_take_u32(in);
    const uint32_t newest = twn_take_u32(in), first = twn_take_u32(in);
    const uint32_t count = (uint32_t)twn_take(in, 1);
    in->failed |= checked > confirmed || confirmed > newest || newest > session->timeline.step ||
                  first > TWN_LAST_STEP || (count && !guest->follows) ||
                  in->left != count * session->input.size * twn_count_players(guest->seats);
    if (in->failed) return;
    note_stamp(session, guest, stamp, ping);
    if (!guest->follows) return;
    guest->checked = TW_MAX(guest->checked, checked);
    guest->confirmed = TW_MAX(guest->confirmed, confirmed);
    if (newest > confirmed) twn_repair(session, guest, newest);
    for (uint32_t i = 0; i < count; i++)
        take_inputs(session, guest, first + i, in);
}

static void hear_desync(tkw_session *session, twn_guest *guest, twn_reader *in)
{
    const uint32_t step = twn_take_u32(in);
    in->failed |= !guest->follows || guest->upload.wanted || guest->upload.save.size || !step ||
                  step > session->timeline.step;
    if (!twn_is_whole(in)) return;
    session->info.desyncs++;
    if (!twn_allow(&guest->desyncs, session->now, SECONDS_FOR_A_DESYNC * TKW_SECOND,
                   DESYNCS_AT_ONCE)) {
        twn_dismiss(session, guest, TKW_ENDING_DESYNC,
                    "its world goes astray again and again; the simulation is not deterministic");
        return;
    }
    guest->upload = (twn_upload){.wanted = true, .step = step};
    guest->may_report = true;
}

static void hear_report(tkw_session *session, twn_guest *guest, twn_reader *in)
{
    char report[TWN_TEXT_SIZE], name[64];
    const uint32_t step = twn_take_u32(in);
    twn_take_text(in, report);
    in->failed |= !guest->may_report;
    if (!twn_is_whole(in)) return;
    guest->may_report = false;
    twn_tell(session,
             (tkw_session_notice){.news = TKW_NEWS_DESYNC,
                                  .players = guest->seats,
                                  .step = session->timeline.origin + step},
             "%s reports: %s", twn_name_guest(guest, name), report);
}

static void hear_goodbye(tkw_session *session, twn_guest *guest, twn_reader *in)
{
    char why[TWN_TEXT_SIZE];
    const tkw_ending ending = twn_take_goodbye(in, why);
    twn_dismiss(session, guest, ending, "it says: %.600s", why);
}

/* What hears a message marks the reader as failed if the message is out of place. */
static void hear_message(tkw_session *session, twn_guest *guest, twn_reader *in)
{
    const twn_kind kind = (twn_kind)twn_take(in, 1);
    if (kind == TWN_GOODBYE)
        hear_goodbye(session, guest, in);
    else if (guest->stage != TWN_ADMITTED)
        twn_hear_at_door(session, guest, kind, in);
    else if (kind == TWN_INPUTS)
        hear_inputs(session, guest, in);
    else if (kind == TWN_RECEIVED)
        twn_hear_received(session, guest, in);
    else if (kind == TWN_DESYNC)
        hear_desync(session, guest, in);
    else if (kind == TWN_REPORT)
        hear_report(session, guest, in);
    else
        in->failed = true;
    if (guest->stage != TWN_VACANT && !twn_is_whole(in))
        twn_dismiss(session, guest, TKW_ENDING_MISBEHAVED,
                    "it has sent a message of kind %u that is malformed or out of place",
                    (unsigned)kind);
}

static twn_guest *find_guest(twn_host *host, uint32_t connection)
{
    TWN_FOR_GUESTS (guest, host)
        if (guest->connection == connection) return guest;
    return NULL;
}

void twn_host_hear(tkw_session *session, const tkw_delivery *delivery)
{
    twn_guest *guest = find_guest(session->state, delivery->connection);
    if (!guest) {
        if (delivery->kind == TKW_DELIVERY_CONNECTED) twn_meet(session, delivery->connection);
    } else if (delivery->kind != TKW_DELIVERY_MESSAGE) {
        twn_dismiss(session, guest, TKW_ENDING_LOST, "its connection has broken");
    } else if (delivery->size > TKW_MAX_MESSAGE) {
        twn_dismiss(session, guest, TKW_ENDING_MISBEHAVED, "it has sent a message of over %d bytes",
                    TKW_MAX_MESSAGE);
    } else if (!twn_allow(&guest->messages, session->now, TKW_SECOND / MESSAGES_EACH_SECOND,
                          MESSAGES_AT_ONCE)) {
        twn_dismiss(session, guest, TKW_ENDING_MISBEHAVED,
                    "it has sent more than %d messages a second", MESSAGES_EACH_SECOND);
    } else {
        guest->heard = session->now;
        hear_message(session, guest, &(twn_reader){delivery->bytes, delivery->size, false});
    }
}

void twn_dismiss_laggards(tkw_session *session)
{
    twn_host *host = session->state;
    const tkw_time now = session->now, timeout = session->desc.timeout;
    TWN_FOR_GUESTS (guest, host) {
        if (now - guest->heard > timeout)
            twn_dismiss(session, guest, TKW_ENDING_LOST, "it has been silent for %.0f s",
                        tkw_to_seconds(timeout));
        else if (guest->stage != TWN_ADMITTED && now - guest->came > 2 * timeout)
            twn_dismiss(session, guest, TKW_ENDING_LOST, "it has taken too long to join");
        else if (guest->upload.save.size && now - guest->upload.progressed > 2 * timeout)
            twn_dismiss(session, guest, TKW_ENDING_BEHIND, "it has stopped taking the world");
        else if (guest->follows && session->timeline.step - guest->checked > FURTHEST_BEHIND)
            twn_dismiss(session, guest, TKW_ENDING_BEHIND, "it is more than %d steps behind",
                        FURTHEST_BEHIND);
    }
}

/* The first step for which the guest's input is still to come. */
static uint32_t first_wanted(const tkw_session *session, const twn_guest *guest)
{
    const twn_host *host = session->state;
    uint32_t step = session->timeline.step + 1;
    for (const twn_frame *queued; (queued = twn_frame_at(&host->queued, step))->step == step &&
                                  queued->present & guest->seats;)
        step++;
    return step;
}

/* A frame that misses all its pulses is sent reliably, once the guest shows that it has a gap. */
static void send_pulse(tkw_session *session, const twn_guest *guest)
{
    const twn_host *host = session->state;
    const tkw_time delta = session->desc.delta;
    const tkw_time held = (session->now - guest->stamp_heard) / TKW_MILLISECOND;
    twn_message out = twn_begin(TWN_PULSE);
    twn_put(&out, guest->stamp, 4);
    twn_put(&out, guest->has_stamp ? (uint64_t)TW_MIN(held, UINT16_MAX) : UINT16_MAX, 2);
    twn_put(&out,
            (uint64_t)(guest->stamp_clock / delta * 256 + guest->stamp_clock % delta * 256 / delta),
            5);
    twn_put(&out, first_wanted(session, guest), 4);
    twn_put(&out, host->agreed, 4);

    const uint32_t last = guest->follows ? session->timeline.step : 0;
    const uint32_t fresh = TW_MIN(host->pulsed_step + 1, last);
    uint32_t next = TW_MAX(guest->confirmed + 1, fresh - TW_MIN(fresh, COPIES - 1));
    for (;; out = twn_begin(TWN_FRAMES)) {
        next = twn_put_frames(&out, &session->frames, next, last);
        twn_send(session, guest->connection, &out, false);
        if (next > last) return;
    }
}

void twn_send_pulses(tkw_session *session)
{
    twn_host *host = session->state;
    if (host->pulsed_step == session->timeline.step &&
        session->now - host->pulsed < twn_longest_quiet(session))
        return;
    TWN_FOR_GUESTS (guest, host)
        if (guest->stage == TWN_ADMITTED) send_pulse(session, guest);
    host->pulsed = session->now;
    host->pulsed_step = session->timeline.step;
}
