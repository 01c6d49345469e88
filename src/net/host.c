/* The host's steps. It never rolls back: each step runs once, when it is due, with the inputs that
 * have come by then. */
#include "net/host.h"

/* The history serves only to send a guest the step at which it has gone astray. */
enum { HISTORY_STEPS = 120, HISTORY_BYTES = 256 << 20 };

/* After this long with no input, the guess is that nothing is pressed. */
#define LONGEST_GUESS (TKW_SECOND / 2)

static tkw_status start_recording(tkw_session *session, tkw_error *error)
{
    tkw_buffer save = {0};
    const tkw_snapshot_save_desc to = {.buffer = &save, .allocator = *session->allocator};
    if (!tkw_snapshot_save(twn_snapshot_at(session, 0), &to, error))
        twn_begin_recording(session, save.bytes, save.size);
    tkw_buffer_free(&save);
    return error->status;
}

static tkw_status open_host(tkw_session *session, const tkw_session_desc *desc, tkw_error *error)
{
    twn_host *host = session->state;
    const uint32_t players = (uint32_t)session->desc.max_players;
    tkw_end_replay(session->world);
    host->has_password = desc->password && *desc->password;
    twn_draw_secret(host->salt, sizeof host->salt);
    if ((host->has_password && !twn_derive_key(&host->key, desc->password, host->salt)) ||
        !twn_timeline_make(session, players, false) ||
        !twn_frames_make(&host->queued, session->allocator, TWN_INPUT_REACH + 1, players,
                         session->input.size) ||
        twn_timeline_start(session, 0, HISTORY_STEPS) ||
        tkw_history_limit(session->world, HISTORY_BYTES))
        return twn_explain_memory(error);
    twn_take_seats(session, (1U << session->desc.players) - 1);
    host->taken = host->present = session->seats;
    for (uint32_t number = 0; number < players; number++)
        memcpy(host->seats[number].latest, session->input.defaults, session->input.size);
    session->info.state = TKW_SESSION_PLAYING;
    session->info.input_delay = session->desc.input_delay;
    session->info.agreed = session->info.confirmed;
    return session->desc.record ? start_recording(session, error) : TKW_OK;
}

static void choose_input(tkw_session *session, twn_frame *frame, twn_frame *queued, uint32_t number)
{
    twn_host *host = session->state;
    twn_seat *seat = &host->seats[number];
    if (queued->present >> number & 1) {
        memcpy(seat->latest, twn_input_in(&host->queued, queued, number), session->input.size);
        seat->latest_step = frame->step;
    } else if (!(session->seats >> number & 1)) {
        session->info.guessed++;
    }
    const bool is_stale = (frame->step - seat->latest_step) * session->desc.delta > LONGEST_GUESS;
    memcpy(twn_input_in(&session->frames, frame, number),
           is_stale ? session->input.defaults : seat->latest, session->input.size);
}

/* A guest's players join at the first step for which their input has come in time. */
static bool confirm_step(tkw_session *session)
{
    twn_host *host = session->state;
    const uint32_t step = session->timeline.step + 1;
    twn_read_inputs(session, &host->queued, step + (uint32_t)session->desc.input_delay);
    twn_frame *queued = twn_inputs_for(&host->queued, step);
    TWN_FOR_GUESTS (guest, host)
        if (!(guest->seats & host->vacated)) host->present |= guest->seats & queued->present;
    host->vacated = 0;

    twn_frame *frame = twn_frame_at(&session->frames, step);
    frame->step = step;
    frame->present = (uint16_t)host->present;
    frame->returning = (uint16_t)(host->returning & host->present);
    TWN_FOR_PLAYERS (number, frame->present)
        choose_input(session, frame, queued, number);
    if (!twn_run_frame(session, frame)) return false;
    frame->hash = tkw_snapshot_hash(twn_snapshot_at(session, step));
    session->timeline.confirmed = step;
    twn_mark_checked(session, step);
    return true;
}

/* The players that a lockstep is waiting for. */
static uint32_t awaited(const tkw_session *session)
{
    const twn_host *host = session->state;
    if (!session->desc.lockstep) return 0;
    const twn_frame *queued = twn_inputs_for(&host->queued, session->timeline.step + 1);
    return host->present & ~session->seats & ~(uint32_t)queued->present;
}

/* The clock stands still meanwhile, so that the wait is not made up for in a rush. */
static void wait_for(tkw_session *session, uint32_t players, tkw_time elapsed)
{
    twn_host *host = session->state;
    host->clock = (session->timeline.step + 1) * session->desc.delta;
    host->blocked += elapsed;
    TWN_FOR_GUESTS (guest, host)
        if (guest->seats & players && host->blocked > session->desc.timeout)
            twn_dismiss(session, guest, TKW_ENDING_LOST, "its input has stopped coming");
}

static void run_due_steps(tkw_session *session, tkw_time elapsed)
{
    twn_host *host = session->state;
    host->clock += elapsed;
    while (host->clock >= (session->timeline.step + 1) * session->desc.delta) {
        const uint32_t players = awaited(session);
        if (players) {
            wait_for(session, players, elapsed);
            return;
        }
        host->blocked = 0;
        if (session->timeline.step == TWN_LAST_STEP)
            twn_end(session, TKW_ENDING_LEFT, "the session has had its last step; open another");
        if (twn_has_ended(session) || !confirm_step(session)) return;
    }
}

static void sum_up_guests(tkw_session *session)
{
    twn_host *host = session->state;
    tkw_session_info *info = &session->info;
    uint32_t agreed = session->timeline.checked;
    info->guests = 0;
    info->ping = 0;
    memset(info->pings, 0, sizeof info->pings);
    TWN_FOR_GUESTS (guest, host) {
        if (guest->follows) agreed = TW_MIN(agreed, guest->checked);
        info->guests += guest->stage == TWN_ADMITTED;
        info->ping = TW_MAX(info->ping, guest->ping);
        TWN_FOR_PLAYERS (number, guest->seats)
            info->pings[number] = guest->ping;
    }
    host->agreed = TW_MAX(host->agreed, agreed);
    info->agreed = session->timeline.origin + host->agreed;
}

static void update(tkw_session *session, tkw_time elapsed)
{
    const twn_host *host = session->state;
    const tkw_time delta = session->desc.delta;
    twn_dismiss_laggards(session);
    run_due_steps(session, elapsed);
    if (twn_has_ended(session)) return;
    twn_serve_uploads(session);
    sum_up_guests(session);
    twn_send_pulses(session);
    session->info.lag = (float)((session->timeline.step + 1) * delta - host->clock) / (float)delta;
}

/* Every guest gets all the frames first, so that all end at the same step. */
static void say_goodbye(tkw_session *session, tkw_ending ending, const char *why)
{
    twn_host *host = session->state;
    TWN_FOR_GUESTS (guest, host) {
        if (guest->follows) twn_repair(session, guest, session->timeline.confirmed);
        twn_send_goodbye(session, guest->connection, ending, why);
        twn_forget_guest(session, guest);
    }
    session->info.guests = 0;
    tkw_history_limit(session->world, 0);
}

static void release(tkw_session *session)
{
    twn_host *host = session->state;
    twn_frames_free(&host->queued, session->allocator);
    twn_forget_secret(&host->key, sizeof host->key);
}

const twn_role twn_host_role = {sizeof(twn_host), open_host,   twn_host_hear,
                                update,           say_goodbye, release};
