/* What a guest keeps. joining.c gets it in and fetches the host's world, and guest.c plays. */
#ifndef TWN_GUEST_H
#define TWN_GUEST_H

#include "net/pace.h"
#include "net/session.h"

/* What the guest waits for next. */
typedef enum twn_wait {
    TWN_FOR_CONNECTION,
    TWN_FOR_CHALLENGE,
    TWN_FOR_WELCOME,
    TWN_FOR_WORLD,
    TWN_FOR_PIECES,
    TWN_FOR_NOTHING
} twn_wait;

typedef struct twn_download {
    uint32_t step, size, acknowledged;
    uint64_t hash;
    tw_bytes save;
} twn_download;

typedef struct twn_visit {
    twn_wait waits;
    bool connected;
    uint32_t connection;
    char *password;
    size_t password_size;
    tkw_time heard, spoke;

    twn_download download;
    bool follows;    /* it knows its first step, so it takes frames */
    uint32_t astray; /* the step of a desync that is being mended, or zero */

    twn_pace pace;
    tkw_time sampled; /* when the message of the pace's last sample was sent */
    bool caught_up;   /* once, so its players' inputs are read */
    twn_frames own;   /* those inputs */
    uint32_t read;    /* the newest step that has them */
    uint32_t wanted;  /* the host has them before this step, or no longer needs them */
    uint32_t newest;  /* the highest step of any frame that has come */
    uint32_t agreed;
} twn_visit;

/* joining.c */
void twn_say_hello(tkw_session *session);
void twn_hear_while_joining(tkw_session *session, twn_kind kind, twn_reader *in);
void twn_acknowledge_pieces(tkw_session *session);

/* The world differs from the host's at the end of this step. */
void twn_ask_for_world(tkw_session *session, uint32_t step);

#endif
