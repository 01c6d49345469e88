/* Opening, updating and closing a session. */
#include "net/session.h"

#include "net/enet.h"
#include "net/password.h"
#include "net/players.h"
#include "net/shown.h"

/* A flood of messages cannot keep an update from ending. */
enum { MOST_DELIVERIES = 8192, HASHES_KEPT = 4096, LONGEST_VERSION = 200 };

/* A longer frame, as under a debugger, counts for only this much. */
#define LONGEST_FRAME (TKW_SECOND / 4)

static bool is_within(int64_t number, int64_t least, int64_t most)
{
    return number >= least && number <= most;
}

static const char *fault_in_role(const tkw_session_desc *desc)
{
    const tkw_transport *transport = &desc->transport;
    const int parts = !!transport->receive + !!transport->send + !!transport->disconnect;
    if (parts == 1 || parts == 2) return "a .transport needs .receive, .send and .disconnect";
    if (!!desc->host + !!desc->join + !!desc->replay + !!parts > 1)
        return "give only one of .host, .join, .replay and .transport";
    if (desc->guest && !parts) return ".guest goes with a .transport; on ENet, give .join";
    if (desc->no_players && desc->players) return "give .players or .no_players, but not both";
    if (!desc->read_input && !desc->no_players && !desc->replay)
        return "give .read_input, or for a spectator or a server .no_players";
    return NULL;
}

static const char *fault_in(const tkw_session_desc *desc)
{
    if (!desc || !desc->input) return "give a descriptor with an .input type";
    if (!is_within(desc->max_players, 0, TKW_MAX_PLAYERS)) return ".max_players is at most 16";
    if (!is_within(desc->players, 0, desc->max_players ? desc->max_players : TKW_MAX_PLAYERS))
        return ".players is at most .max_players, and at most 16";
    if (desc->max_spectators > TKW_MAX_SPECTATORS) return ".max_spectators is at most 32";
    if (!is_within(desc->input_delay, 0, TWN_MOST_STEPS_APART) ||
        !is_within(desc->max_predicted, 0, TWN_MOST_STEPS_APART))
        return ".input_delay and .max_predicted are from 0 to 60 steps";
    if (desc->delta && !is_within(desc->delta, TWN_SHORTEST_DELTA, TWN_LONGEST_DELTA))
        return ".delta is from TKW_SECOND / 240 to TKW_SECOND / 4";
    if (desc->timeout && !is_within(desc->timeout, TKW_SECOND, TKW_HOUR))
        return ".timeout is from TKW_SECOND to TKW_HOUR";
    if (desc->version && strlen(desc->version) > LONGEST_VERSION)
        return ".version is at most 200 bytes";
    return fault_in_role(desc);
}

static tkw_session_desc with_defaults(tkw_session_desc desc)
{
    desc.guest |= desc.join != NULL;
    desc.host = desc.join = desc.replay = desc.version = desc.password = NULL;
    if (!desc.players && !desc.no_players) desc.players = 1;
    if (!desc.timeout) desc.timeout = 5 * TKW_SECOND;
    if (!desc.delta) desc.delta = TKW_SECOND / 60;
    if (!desc.max_players) desc.max_players = TKW_MAX_PLAYERS;
    if (!desc.max_spectators) desc.max_spectators = TKW_MAX_SPECTATORS;
    if (!desc.max_predicted) desc.max_predicted = 12;
    if (!desc.max_world_size) desc.max_world_size = (size_t)256 << 20;
    return desc;
}

/* The history can be set only outside callbacks, so that call is the guard too. */
static tkw_status prepare_world(tkw_session *session, tkw_error *error)
{
    tkw_world *world = session->world;
    const tkw_type *input = session->desc.input;
    tkw_error *outer = tkw_divert_errors(world, error);
    tkw_status status = tkw_history_keep(world, 0);
    if (!status) status = tkw_history_limit(world, 0);
    if (!status) status = tkw_register_type(world, input);
    if (!status) status = twn_add_players(world);
    if (!status) status = twn_show_session(session);
    tkw_divert_errors(world, outer);
    if (status && !error->status) twn_explain(error, status, "the world has refused; see the log");
    if (status) return status;

    const tkw_type *own = tkw_type_find(world, input->name ? input->name : input->c_name);
    const char *fault = tkw_type_is_local(world, own) ? "is local; it must be shared"
                                                      : twn_describe_input(&session->input, own);
    return fault ? twn_explain(error, TKW_ERROR_TYPE, "the input %s %s", own->name, fault) : TKW_OK;
}

static tkw_status set_up(tkw_session *session, const tkw_session_desc *desc, tkw_error *error)
{
    if (!twn_begin_secrets()) return twn_explain(error, TKW_ERROR_FILE, "libsodium cannot start");
    if (prepare_world(session, error)) return error->status;
    const twn_enet_desc enet = {desc->host ? desc->host : desc->join, session->desc.guest,
                                session->desc.timeout, session->allocator};
    if (enet.address && twn_enet_open(&enet, &session->desc.transport, &session->info.port, error))
        return error->status;
    session->role = desc->replay          ? &twn_replay_role
                    : session->desc.guest ? &twn_guest_role
                                          : &twn_host_role;
    session->version = tw_string_copy(session->allocator, desc->version ? desc->version : "");
    session->state = tw_alloc_zeroed(session->allocator, session->role->size);
    if (!session->version || !session->state) return twn_explain_memory(error);
    return session->role->open(session, desc, error);
}

static void close_transport(const tkw_transport *transport)
{
    if (transport->close) transport->close(transport->user);
}

static void release(tkw_session *session)
{
    const tkw_allocator *allocator = session->allocator;
    twn_hide_session(session);
    close_transport(&session->desc.transport);
    if (session->state) {
        session->role->release(session);
        tw_free(allocator, session->state, session->role->size);
    }
    twn_timeline_free(session);
    TW_RELEASE(allocator, session->recording.bytes);
    tw_string_free(allocator, session->version);
    tw_free(allocator, session, sizeof *session);
}

static tkw_session *open_session(tkw_world *world, const tkw_session_desc *desc, tkw_error *error)
{
    const char *fault = world ? fault_in(desc) : "the world is NULL";
    tkw_session *session = NULL;
    if (fault)
        twn_explain(error, TKW_ERROR_ARGUMENT, "%s", fault);
    else if (tkw_refuse_in_batch(world, "tkw_session_open"))
        twn_explain(error, TKW_ERROR_BUSY, "refused in a batch");
    else if (!(session = tw_alloc_zeroed(tkw_world_allocator(world), sizeof *session)))
        twn_explain_memory(error);
    if (!session) {
        if (desc) close_transport(&desc->transport);
        return NULL;
    }
    session->world = world;
    session->allocator = tkw_world_allocator(world);
    session->desc = with_defaults(*desc);
    if (!set_up(session, desc, error)) return session;
    if (session->timeline.running) tkw_history_keep(world, 0);
    release(session);
    return NULL;
}

tkw_session *tkw_session_open(tkw_world *world, const tkw_session_desc *desc, tkw_error *error)
{
    tkw_error cause = {0}, failure = {0};
    tkw_session *session = open_session(world, desc, &cause);
    if (!session) twn_explain(&failure, cause.status, "tkw_session_open: %.600s", cause.message);
    if (error)
        *error = failure;
    else if (!session && world)
        tkw_report(world, failure.status, failure.message);
    return session;
}

static bool is_refused(tkw_session *session, const char *call)
{
    if (tkw_refuse_in_batch(session->world, call)) return true;
    if (!session->busy) return false;
    tkw_error refusal;
    twn_explain(&refusal, TKW_ERROR_BUSY, "%s: refused inside a callback; call it after the update",
                call);
    return tkw_report(session->world, refusal.status, refusal.message) != TKW_OK;
}

static void take_deliveries(tkw_session *session)
{
    const tkw_transport *transport = &session->desc.transport;
    for (int i = 0; transport->receive && i < MOST_DELIVERIES && !twn_has_ended(session); i++) {
        const tkw_delivery delivery = transport->receive(transport->user);
        if (!delivery.kind) return;
        session->received += delivery.size;
        session->role->hear(session, &delivery);
    }
}

static void count_bytes(tkw_session *session)
{
    const double seconds = tkw_to_seconds(session->now - session->counted_since);
    if (seconds < 1) return;
    session->info.sent = (size_t)((double)session->sent / seconds);
    session->info.received = (size_t)((double)session->received / seconds);
    session->sent = session->received = 0;
    session->counted_since = session->now;
}

static void flush(const tkw_session *session)
{
    const tkw_transport *transport = &session->desc.transport;
    if (transport->flush) transport->flush(transport->user);
}

static void wind_up(tkw_session *session)
{
    if (session->role->say_goodbye)
        session->role->say_goodbye(session, session->info.ending, session->info.message);
    flush(session);
    twn_timeline_stop(session);
    twn_hide_session(session);
    session->info.lag = 0;
}

bool(tkw_session_update)(tkw_session *session, tkw_time elapsed)
{
    if (!session || twn_has_ended(session)) return false;
    if (is_refused(session, "tkw_session_update")) return true;
    session->busy = true;
    elapsed = TW_MAX(0, TW_MIN(elapsed, LONGEST_FRAME));
    session->now += elapsed;
    session->info.rollback = 0;
    if (twn_owns_world(session)) take_deliveries(session);
    if (!twn_has_ended(session)) session->role->update(session, elapsed);
    twn_go_on_recording(session);
    count_bytes(session);
    if (twn_has_ended(session)) {
        wind_up(session);
        twn_tell(session,
                 (tkw_session_notice){.news = TKW_NEWS_ENDED,
                                      .players = session->seats,
                                      .ending = session->info.ending},
                 "the session has ended: %s", session->info.message);
    } else {
        flush(session);
    }
    session->busy = false;
    return !twn_has_ended(session);
}

void tkw_session_close(tkw_session *session)
{
    if (!session || is_refused(session, "tkw_session_close")) return;
    session->busy = true;
    if (!twn_has_ended(session)) {
        twn_end(session, TKW_ENDING_LEFT, "the session was closed");
        wind_up(session);
    }
    release(session);
}

tkw_session_info tkw_session_get(const tkw_session *session)
{
    return session ? session->info : (tkw_session_info){.state = TKW_SESSION_ENDED};
}

uint64_t tkw_session_hash(const tkw_session *session, uint64_t step)
{
    if (!session || !session->frames.bytes || session->timeline.unchecked) return 0;
    const uint64_t own = step - session->timeline.origin;
    if (!own || own > session->timeline.checked || session->timeline.checked - own > HASHES_KEPT)
        return 0;
    const twn_frame *frame = twn_frame_at(&session->frames, (uint32_t)own);
    return frame->step == own ? frame->hash : 0;
}
