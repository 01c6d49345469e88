/* tickwork-net: rollback sessions that players can join late. See docs/multiplayer.md.
 *
 * One program is the *host*, and the others are its *guests*. Each sets up the same world, opens a
 * session on it, and calls tkw_session_update in place of tkw_step. The session then owns the
 * world's steps and its history.
 */
#ifndef TICKWORK_NET_H
#define TICKWORK_NET_H

#include <tickwork/player.h>
#include <tickwork/snapshot.h>
#include <tickwork/transport.h>

/* The most guests with no player in a session. */
#define TKW_MAX_SPECTATORS 32

/* The most bytes in the fields of one player's input. */
#define TKW_MAX_INPUT 64

/* One program's part in a game. tkw_session_open makes one. */
typedef struct tkw_session tkw_session;

/* Lets a guest have its players' numbers back. All zero is no ticket. */
typedef struct tkw_ticket {
    unsigned char bytes[16];
} tkw_ticket;

/* Why a session, or a guest's part in it, has ended. */
typedef enum tkw_ending {
    TKW_ENDING_NONE,
    TKW_ENDING_LEFT,       /* the other side has closed its session, or the recording is over */
    TKW_ENDING_LOST,       /* it cannot be reached, or has been silent for too long */
    TKW_ENDING_FULL,       /* there is no room */
    TKW_ENDING_PASSWORD,   /* the password is wrong */
    TKW_ENDING_MISMATCH,   /* the programs differ */
    TKW_ENDING_MISBEHAVED, /* it has broken the protocol, or one of its limits */
    TKW_ENDING_BEHIND,     /* it could not keep up */
    TKW_ENDING_DESYNC,     /* its world has gone another way, and will not be mended */
    TKW_ENDING_FAILED      /* a call on the world has failed, or memory has run out */
} tkw_ending;

/* What a session's notice is about. */
typedef enum tkw_news {
    TKW_NEWS_ADMITTED, /* on the host: a guest has been let in */
    TKW_NEWS_ENDED,    /* on the host: a guest has gone or been refused. Elsewhere: the session */
    TKW_NEWS_DESYNC    /* on the host and on that guest: a guest's world differs from the host's */
} tkw_news;

/* Something that a program may want to show. It holds for the call. */
typedef struct tkw_session_notice {
    tkw_news news;
    const char *message; /* all of it in words, as printable ASCII */
    uint32_t players;    /* the guest's, with a bit for each number */
    tkw_ending ending;

    /* For a desync, on the guest. The snapshots are the two worlds at the end of .step, and
     * tkw_snapshot_save writes them for `tickwork diff`. If the host no longer had that step, they
     * are NULL and nothing is .found. */
    uint64_t step;
    tkw_difference difference;
    const tkw_snapshot *ours, *hosts;
} tkw_session_notice;

/* How a session opens. With none of .host, .join, .replay and .transport, it plays alone. */
typedef struct tkw_session_desc {
    /* One player's input: a component with TKW_FIELDS that owns no memory. */
    const tkw_type *input;

    /* Gives the input for one step. `input` starts at its defaults, and `seat` counts this
     * machine's players from zero. It may look at the world, but must not change what is shared. */
    void (*read_input)(void *input, int seat, void *user);

    void (*notice)(const tkw_session_notice *notice, void *user); /* NULL: faults are logged */
    void *user;

    const char *host;   /* "ADDRESS:PORT" to take guests at. With port 0, any free one */
    const char *join;   /* "ADDRESS:PORT" of a host */
    const char *replay; /* the path of a recording */

    /* In place of ENet and an address. The session is then the host, unless it has .guest. */
    tkw_transport transport;
    bool guest;

    int players;          /* on this machine. Zero: one */
    bool no_players;      /* a spectator, or a server */
    const char *version;  /* of the game. A guest's must be the same as the host's */
    const char *password; /* NULL or "": none */
    tkw_time timeout;     /* how long the other side may be silent. Zero: five seconds */
    int input_delay;      /* steps between reading an input and using it, up to 60 */
    bool record;          /* keep what tkw_session_save_recording needs */

    /* For a host. Its guests follow it. */
    tkw_time delta;     /* of every step, from 1/240 to 1/4 of a second. Zero: 1/60 */
    bool lockstep;      /* each step waits for every input, and nobody predicts */
    int max_players;    /* zero: TKW_MAX_PLAYERS */
    int max_spectators; /* zero: TKW_MAX_SPECTATORS. Negative: none */

    /* For a guest. */
    int max_predicted;     /* steps that it may run on guesses, up to 60. Zero: 12 */
    tkw_ticket ticket;     /* from an earlier session with the same host */
    bool ends_on_desync;   /* in place of going on from the host's world */
    size_t max_world_size; /* that it takes, as bytes of a save. Zero: 256 MiB */
} tkw_session_desc;

/* Opens a session. A host plays on from its world as it is, and a guest's world is replaced by the
 * host's once it has joined. Returns NULL on failure. `error` may be NULL. Inside any callback, and
 * in a batch: refused. */
TKW_API tkw_session *tkw_session_open(tkw_world *world, const tkw_session_desc *desc,
                                      tkw_error *error);

/* Takes in messages, reads input, rolls back and steps as needed, and sends. Call it once a frame,
 * with the wall time since the last call. False once the session has ended; the world is then
 * whole, at the last confirmed step. Call it outside the world's callbacks. Inside one that the
 * session has led to, and in a batch: refused. */
TKW_API bool tkw_session_update(tkw_session *session, tkw_time elapsed);
#define tkw_session_update(session, elapsed) tkw_session_update(session, TKW_WHOLE_TIME_(elapsed))

/* Tells the other side, for which it may wait half a second, and frees the session. The world is
 * left at the last confirmed step, with no history. Close a session before its world is freed. NULL
 * is ignored. Call it outside the world's callbacks. Inside one that the session has led to, and in
 * a batch: refused. */
TKW_API void tkw_session_close(tkw_session *session);

/* How far a session has come. */
typedef enum tkw_session_state {
    TKW_SESSION_CONNECTING,
    TKW_SESSION_LOADING,     /* the host's world is on its way, to join or after a desync */
    TKW_SESSION_CATCHING_UP, /* steps run faster than real time */
    TKW_SESSION_PLAYING,
    TKW_SESSION_ENDED
} tkw_session_state;

/* How a session stands. Its steps are counted as tkw_steps counts them. */
typedef struct tkw_session_info {
    tkw_session_state state;
    tkw_ending ending;
    char message[640]; /* why it has ended, as printable ASCII */

    int port;                     /* that a host on ENet has bound */
    int players;                  /* on this machine, once they have numbers */
    int numbers[TKW_MAX_PLAYERS]; /* of those, by seat */
    tkw_ticket ticket;            /* for coming back */
    int guests;                   /* on the host: how many it has let in */

    uint64_t confirmed; /* steps up to here are final, and this world had the host's hash */
    uint64_t agreed;    /* the same, for every peer */
    float lag;          /* how much of a step is still to pass before the next; see tkw_render */

    tkw_time ping;                   /* there and back. On the host, the longest */
    tkw_time pings[TKW_MAX_PLAYERS]; /* on the host, by number, as each guest reports it */
    int input_delay;                 /* in steps: as asked for, or more if the ping needs it */
    int rollback, deepest_rollback;  /* steps that were run again: in the last update, and ever */
    uint64_t rollbacks;              /* how many there have been */
    uint64_t guessed;                /* on the host: inputs that came too late for their step */
    uint64_t desyncs;
    size_t sent, received; /* bytes of messages in the last whole second */
} tkw_session_info;

/* Tells how a session stands. It is not simulation state. In a batch: allowed. */
TKW_API tkw_session_info tkw_session_get(const tkw_session *session);

/* What tkw_hash was for every peer at the end of a confirmed step. Zero if the step is not
 * confirmed, or is from before this peer joined or over 4,096 steps old. In a batch: allowed. */
TKW_API uint64_t tkw_session_hash(const tkw_session *session, uint64_t step);

/* Writes all that a session with .record has confirmed, for .replay. It can be called at any time,
 * and again. `error` may be NULL. In a batch: refused. */
TKW_API tkw_status tkw_session_save_recording(tkw_session *session, const char *path,
                                              tkw_error *error);

#endif
