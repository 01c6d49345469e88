/* Letting guests in, and showing them out. */
#include <stdarg.h>
#include <stdio.h>

#include "net/host.h"
#include "net/manifest.h"

enum { ARRIVALS_EACH_SECOND = 8 };

const char *twn_name_guest(const twn_guest *guest, char name[64])
{
    if (!guest->seats) return guest->stage == TWN_ADMITTED ? "a spectator" : "a guest at the door";
    int length = snprintf(name, 64, "the guest with player");
    TWN_FOR_PLAYERS (number, guest->seats)
        length += snprintf(name + length, (size_t)(64 - length), " %u", (unsigned)number);
    return name;
}

void twn_forget_guest(tkw_session *session, twn_guest *guest)
{
    twn_host *host = session->state;
    host->vacated |= guest->seats & host->present;
    host->taken &= ~guest->seats;
    host->present &= ~guest->seats;
    for (uint32_t step = 0; guest->seats && step < host->queued.count; step++)
        twn_frame_at(&host->queued, step)->present &= (uint16_t)~guest->seats;
    TW_RELEASE(session->allocator, guest->manifest);
    tkw_buffer_free(&guest->upload.save);
    *guest = (twn_guest){0};
}

void twn_dismiss(tkw_session *session, twn_guest *guest, tkw_ending ending, const char *format, ...)
{
    char why[TWN_TEXT_SIZE], room[64];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start is just above */
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    const char *name = twn_name_guest(guest, room);
    const tkw_session_notice notice = {
        .news = TKW_NEWS_ENDED, .players = guest->seats, .ending = ending};
    twn_send_goodbye(session, guest->connection, ending, why);
    twn_forget_guest(session, guest);
    twn_tell(session, notice, "%s has gone: %s", name, why);
}

/* The program is not told of those that are turned away here, as a flood would fill its log. */
void twn_meet(tkw_session *session, uint32_t connection)
{
    twn_host *host = session->state;
    int waiting = 0;
    TWN_FOR_GUESTS (guest, host)
        waiting += guest->stage != TWN_ADMITTED;
    if (waiting == TWN_MOST_AT_DOOR ||
        !twn_allow(&host->arrivals, session->now, TKW_SECOND / ARRIVALS_EACH_SECOND,
                   TWN_MOST_CONNECTIONS)) {
        twn_send_goodbye(session, connection, TKW_ENDING_FULL,
                         "too many are joining at once; try again");
        return;
    }
    twn_guest *guest = host->guests;
    while (guest->stage != TWN_VACANT)
        guest++;
    *guest = (twn_guest){.stage = TWN_AWAITS_HELLO,
                         .connection = connection,
                         .came = session->now,
                         .heard = session->now};
}

static void hear_hello(tkw_session *session, twn_guest *guest, twn_reader *in)
{
    const twn_host *host = session->state;
    const unsigned char *magic = twn_take_space(in, TWN_MAGIC_SIZE);
    const uint32_t protocol = twn_take_u32(in);
    in->failed |= !magic || memcmp(magic, TWN_MAGIC, TWN_MAGIC_SIZE) != 0;
    if (!in->failed && protocol != TWN_PROTOCOL) {
        twn_dismiss(session, guest, TKW_ENDING_MISMATCH,
                    "the protocol differs: the host has version %d, and the guest has %u",
                    TWN_PROTOCOL, (unsigned)protocol);
        return;
    }
    if (!twn_is_whole(in)) return;
    twn_draw_secret(&guest->challenge, sizeof guest->challenge);
    twn_message out = twn_begin(TWN_CHALLENGE);
    twn_put(&out, host->has_password, 1);
    twn_put_bytes(&out, host->salt, sizeof host->salt);
    twn_put_bytes(&out, &guest->challenge, sizeof guest->challenge);
    twn_send(session, guest->connection, &out, true);
    guest->stage = TWN_AWAITS_REQUEST;
}

static void hear_request(tkw_session *session, twn_guest *guest, twn_reader *in)
{
    const twn_host *host = session->state;
    twn_secret answer;
    twn_take_bytes(in, &answer, sizeof answer);
    twn_take_bytes(in, &guest->ticket, sizeof guest->ticket);
    guest->players_wanted = (uint32_t)twn_take(in, 1);
    guest->manifest_size = twn_take_u32(in);
    in->failed |= guest->players_wanted > TKW_MAX_PLAYERS || !guest->manifest_size ||
                  guest->manifest_size > TWN_LARGEST_MANIFEST;
    if (!twn_is_whole(in)) return;
    const twn_secret right = twn_answer(&host->key, &guest->challenge);
    if (host->has_password && !twn_same_secret(&answer, &right, sizeof answer))
        twn_dismiss(session, guest, TKW_ENDING_PASSWORD, "the password is wrong, or missing");
    else
        guest->stage = TWN_AWAITS_MANIFEST;
}

static bool is_blank(const tkw_ticket *ticket)
{
    return twn_same_secret(ticket, &(tkw_ticket){{0}}, sizeof *ticket);
}

/* A ticket holds until one of its numbers is given to another. If its earlier connection has not
 * been missed yet, that ends now. */
static uint32_t seats_of_ticket(tkw_session *session, const twn_guest *guest)
{
    twn_host *host = session->state;
    uint32_t seats = 0;
    for (uint32_t number = 0; !is_blank(&guest->ticket) && number < TKW_MAX_PLAYERS; number++)
        if (twn_same_secret(&host->seats[number].ticket, &guest->ticket, sizeof guest->ticket))
            seats |= 1U << number;
    if (twn_count_players(seats) != guest->players_wanted) return 0;
    TWN_FOR_GUESTS (other, host)
        if (other->seats & seats)
            twn_dismiss(session, other, TKW_ENDING_LEFT, "it has come back on another connection");
    return seats;
}

/* Numbers that nobody has had go first, so that tickets hold for as long as they can. */
static uint32_t free_seats(const tkw_session *session, uint32_t wanted)
{
    const twn_host *host = session->state;
    uint32_t seats = 0;
    for (int used = 0; used < 2; used++)
        for (uint32_t number = 0; number < session->frames.players; number++)
            if (twn_count_players(seats) < wanted && !(host->taken >> number & 1) &&
                (used || is_blank(&host->seats[number].ticket)))
                seats |= 1U << number;
    return seats;
}

static bool has_room_for_spectator(const tkw_session *session)
{
    twn_host *host = session->state;
    int spectators = 0;
    TWN_FOR_GUESTS (guest, host)
        spectators += guest->stage == TWN_ADMITTED && !guest->seats;
    return spectators < session->desc.max_spectators;
}

/* Each admission has a new ticket, so one that has been overheard serves only once. */
static void welcome(tkw_session *session, twn_guest *guest, uint32_t seats, bool returning)
{
    twn_host *host = session->state;
    twn_draw_secret(&guest->ticket, sizeof guest->ticket);
    TWN_FOR_PLAYERS (number, seats) {
        host->seats[number] = (twn_seat){.ticket = guest->ticket};
        memcpy(host->seats[number].latest, session->input.defaults, session->input.size);
    }
    host->taken |= seats;
    host->returning = returning ? host->returning | seats : host->returning & ~seats;
    guest->seats = seats;
    guest->stage = TWN_ADMITTED;
    guest->upload.wanted = true;

    twn_message out = twn_begin(TWN_WELCOME);
    twn_put_bytes(&out, &guest->ticket, sizeof guest->ticket);
    twn_put(&out, (uint64_t)session->desc.delta, 8);
    twn_put(&out, session->desc.lockstep, 1);
    twn_put(&out, session->frames.players, 1);
    twn_put(&out, seats, 2);
    twn_send(session, guest->connection, &out, true);
    char name[64];
    twn_tell(session, (tkw_session_notice){.news = TKW_NEWS_ADMITTED, .players = seats},
             "%s has come%s", twn_name_guest(guest, name), returning ? " back" : "");
}

static void find_room(tkw_session *session, twn_guest *guest)
{
    const uint32_t wanted = guest->players_wanted, own = seats_of_ticket(session, guest);
    const uint32_t seats = own ? own : free_seats(session, wanted);
    if (!wanted && !has_room_for_spectator(session))
        twn_dismiss(session, guest, TKW_ENDING_FULL, "there is no room for another spectator");
    else if (twn_count_players(seats) < wanted)
        twn_dismiss(session, guest, TKW_ENDING_FULL,
                    "the game is full: %u of its %u places are free, and the guest needs %u",
                    (unsigned)twn_count_players(seats), (unsigned)session->frames.players,
                    (unsigned)wanted);
    else
        welcome(session, guest, seats, own != 0);
}

static void judge(tkw_session *session, twn_guest *guest)
{
    tw_bytes ours = {0};
    char difference[TWN_TEXT_SIZE];
    const bool written =
        twn_write_manifest(session->world, session->input.type, session->version, &ours);
    const bool agree = written && twn_manifests_agree(&ours, &guest->manifest, difference);
    TW_RELEASE(session->allocator, ours);
    TW_RELEASE(session->allocator, guest->manifest);
    if (!written)
        twn_dismiss(session, guest, TKW_ENDING_FAILED, "the host is out of memory");
    else if (!agree)
        twn_dismiss(session, guest, TKW_ENDING_MISMATCH, "%s", difference);
    else
        find_room(session, guest);
}

static void hear_manifest(tkw_session *session, twn_guest *guest, twn_reader *in)
{
    if (!twn_take_piece(in, session->allocator, &guest->manifest, guest->manifest_size))
        twn_dismiss(session, guest, TKW_ENDING_FAILED, "the host is out of memory");
    else if (guest->manifest.count == guest->manifest_size)
        judge(session, guest);
}

void twn_hear_at_door(tkw_session *session, twn_guest *guest, twn_kind kind, twn_reader *in)
{
    if (guest->stage == TWN_AWAITS_HELLO && kind == TWN_HELLO)
        hear_hello(session, guest, in);
    else if (guest->stage == TWN_AWAITS_REQUEST && kind == TWN_REQUEST)
        hear_request(session, guest, in);
    else if (guest->stage == TWN_AWAITS_MANIFEST && kind == TWN_PIECE)
        hear_manifest(session, guest, in);
    else
        in->failed = true;
}
