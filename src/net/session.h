/* What all sessions have. A *role* adds what a host, a guest or a replay needs. */
#ifndef TWN_SESSION_H
#define TWN_SESSION_H

#include <tickwork/tickwork.h>

#include "net/input.h"
#include "net/recording.h"
#include "net/timeline.h"

/* How far past the last confirmed step an input can be, and the most of a delay or a prediction. */
enum { TWN_INPUT_REACH = 255, TWN_MOST_STEPS_APART = 60 };

#define TWN_SHORTEST_DELTA (TKW_SECOND / 240)
#define TWN_LONGEST_DELTA (TKW_SECOND / 4)

typedef struct twn_role {
    size_t size; /* of its state, which starts as zeros */
    tkw_status (*open)(tkw_session *session, const tkw_session_desc *desc, tkw_error *error);
    void (*hear)(tkw_session *session, const tkw_delivery *delivery);
    void (*update)(tkw_session *session, tkw_time elapsed);
    void (*say_goodbye)(tkw_session *session, tkw_ending ending, const char *why); /* or NULL */
    void (*release)(tkw_session *session);
} twn_role;

extern const twn_role twn_host_role, twn_guest_role, twn_replay_role;

struct tkw_session {
    tkw_world *world;
    const tkw_allocator *allocator;
    tkw_session_desc desc; /* with the defaults filled in, and none of the program's strings */
    char *version;
    const twn_role *role;
    void *state; /* the role's */

    twn_input input;
    twn_frames frames; /* the confirmed ones */
    twn_timeline timeline;
    twn_recording recording;
    uint32_t seats; /* the numbers of this machine's players, as bits */

    tkw_time now; /* the sum of the updates' times */
    bool busy;    /* an update is running */
    tkw_session_info info;
    tkw_time counted_since;
    size_t sent, received; /* since then */
};

/* notices.c */
TW_PRINTF(3, 4)
tkw_status twn_explain(tkw_error *error, tkw_status status, const char *format, ...);
tkw_status twn_explain_memory(tkw_error *error);

static inline bool twn_has_ended(const tkw_session *session)
{
    return session->info.state == TKW_SESSION_ENDED;
}

/* Only the first counts. The update that is running then winds the session up. */
TW_PRINTF(3, 4) void twn_end(tkw_session *session, tkw_ending ending, const char *format, ...);

TW_PRINTF(3, 4)
void twn_tell(tkw_session *session, tkw_session_notice notice, const char *format, ...);

/* messages.c */
void twn_send(tkw_session *session, uint32_t connection, const twn_message *message, bool reliable);

/* How long a peer with no new step waits before it sends all the same. */
static inline tkw_time twn_longest_quiet(const tkw_session *session)
{
    return TW_MIN(2 * session->desc.delta, TKW_SECOND / 20);
}

/* Sends the last message, and disconnects. */
void twn_send_goodbye(tkw_session *session, uint32_t connection, tkw_ending ending,
                      const char *why);
tkw_ending twn_take_goodbye(twn_reader *in, char why[TWN_TEXT_SIZE]);

/* Sends one piece of a longer text, from `offset` on, and returns its size. */
uint32_t twn_send_piece(tkw_session *session, uint32_t connection, const void *bytes, size_t size,
                        size_t offset);

/* Adds the rest of a message to `whole`. One that is empty or passes `size` fails the reader. False
 * if memory runs out. */
bool twn_take_piece(twn_reader *in, const tkw_allocator *allocator, tw_bytes *whole, uint32_t size);

/* seats.c */
void twn_take_seats(tkw_session *session, uint32_t seats);

/* Asks the program for its players' inputs, and puts them in a ring's frame for a step. */
void twn_read_inputs(tkw_session *session, const twn_frames *ring, uint32_t step);

/* The ring's frame for a step, in which .present says whose input has come. */
twn_frame *twn_inputs_for(const twn_frames *ring, uint32_t step);

#endif
