/* What a host keeps. host.c confirms steps, door.c lets guests in and out, guests.c talks with
 * those that are in, and uploads.c sends them worlds. */
#ifndef TWN_HOST_H
#define TWN_HOST_H

#include "net/password.h"
#include "net/session.h"

enum { TWN_MOST_AT_DOOR = 16 };
enum { TWN_MOST_CONNECTIONS = TKW_MAX_PLAYERS + TKW_MAX_SPECTATORS + TWN_MOST_AT_DOOR };

/* Allows something `most` times at once, and then once for each `each` that passes. */
typedef struct twn_allowance {
    tkw_time used_until;
} twn_allowance;

static inline bool twn_allow(twn_allowance *allowance, tkw_time now, tkw_time each, tkw_time most)
{
    const tkw_time until = TW_MAX(allowance->used_until, now) + each;
    if (until > now + most * each) return false;
    allowance->used_until = until;
    return true;
}

/* What the host waits for next. */
typedef enum twn_stage {
    TWN_VACANT,
    TWN_AWAITS_HELLO,
    TWN_AWAITS_REQUEST,
    TWN_AWAITS_MANIFEST,
    TWN_ADMITTED
} twn_stage;

typedef struct twn_upload {
    bool wanted;
    uint32_t step; /* that is wanted. Zero: the newest */
    tkw_buffer save;
    uint32_t sent, received;
    tkw_time progressed;
} twn_upload;

typedef struct twn_guest {
    twn_stage stage;
    uint32_t connection;
    tkw_time came, heard;
    twn_allowance messages, desyncs;

    /* At the door. */
    twn_secret challenge;
    tkw_ticket ticket;
    uint32_t players_wanted, manifest_size;
    tw_bytes manifest;

    uint32_t seats;
    twn_upload upload;
    bool follows;                /* it has been told of a world, so frames go to it */
    bool may_report;             /* of a desync */
    uint32_t confirmed, checked; /* as it has said, of its timeline */
    uint32_t repaired; /* it has the frames up to here, or they are on their way reliably */

    /* Of its newest message, for its clocks. */
    bool has_stamp;
    uint32_t stamp;
    tkw_time stamp_heard, stamp_clock, ping;
} twn_guest;

/* A player's number. */
typedef struct twn_seat {
    tkw_ticket ticket; /* of its present or last owner */
    uint32_t latest_step;
    unsigned char latest[TKW_MAX_INPUT]; /* the newest input that is due, which serves as a guess */
} twn_seat;

typedef struct twn_host {
    tkw_time clock;
    tkw_time blocked;   /* how long a lockstep has waited */
    tkw_time pulsed;    /* when the guests last got their frames */
    tkw_time next_save; /* no upload begins before this */
    uint32_t pulsed_step, agreed;
    twn_frames queued; /* the inputs that have come for later steps */

    /* Sets of numbers. One that is vacated stays absent for a step, so that the leave is heard. */
    uint32_t taken, present, returning, vacated;
    twn_seat seats[TKW_MAX_PLAYERS];

    bool has_password;
    unsigned char salt[TWN_SALT_SIZE];
    twn_secret key;
    twn_allowance arrivals;
    twn_guest guests[TWN_MOST_CONNECTIONS];
} twn_host;

#define TWN_FOR_GUESTS(guest, host)                                                        \
    for (twn_guest *guest = (host)->guests; guest < (host)->guests + TWN_MOST_CONNECTIONS; \
         guest++)                                                                          \
        if (guest->stage != TWN_VACANT)

/* door.c */
void twn_meet(tkw_session *session, uint32_t connection);
void twn_hear_at_door(tkw_session *session, twn_guest *guest, twn_kind kind, twn_reader *in);
void twn_forget_guest(tkw_session *session, twn_guest *guest);

/* Tells the guest and the program why, and forgets the guest. */
TW_PRINTF(4, 5)
void twn_dismiss(tkw_session *session, twn_guest *guest, tkw_ending ending, const char *format,
                 ...);

/* Such as "the guest with player 2". */
const char *twn_name_guest(const twn_guest *guest, char name[64]);

/* guests.c */
void twn_host_hear(tkw_session *session, const tkw_delivery *delivery);
void twn_dismiss_laggards(tkw_session *session);
void twn_send_pulses(tkw_session *session);
void twn_repair(tkw_session *session, twn_guest *guest, uint32_t last);

/* uploads.c */
void twn_serve_uploads(tkw_session *session);
void twn_hear_received(tkw_session *session, twn_guest *guest, twn_reader *in);

#endif
