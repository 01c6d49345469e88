/* Peers that play the arena over a simulated network. peers[0] is the host. */
#ifndef NET_MATCH_H
#define NET_MATCH_H

#include "net/arena.h"
#include "net/link.h"
#include "support/fixture.h"

#define FRAME (TKW_SECOND / 60)

enum { MOST_PEERS = 52 };

typedef struct peer {
    tkw_world *world;
    test_heap heap;
    tkw_session *session;
    wire *line;
    arena_quirks quirks;

    tkw_rng rng;
    Pad pads[TKW_MAX_PLAYERS];
    bool noisy;   /* every byte of its input changes at every step */
    int drift;    /* how fast its clock runs, in millionths */
    int stalls;   /* frames for which it is not updated */
    int every;    /* it is updated in one of so many frames. Zero: each */
    tkw_time due; /* time that its next update is to be given */

    int news[TKW_NEWS_DESYNC + 1];
    tkw_session_notice notice; /* the last */
    char message[1400];
    void (*on_notice)(const tkw_session_notice *notice);
    int heard, cancelled, confirmed; /* effects */
} peer;

extern network net;
extern peer peers[MOST_PEERS];
extern int peer_count;

extern const link_quality perfect_link, fair_link, bad_link;

void begin_match(uint64_t seed);

/* Closes and frees all, and checks that nothing has leaked. */
void end_match(void);

/* A peer with an empty world. */
peer *add_bare_peer(int threads);

/* A peer with a world that has the arena's systems, and no session yet. */
peer *add_peer(int threads);

/* These fill in the input, the callbacks and the transport. */
peer *open_host(peer *one, tkw_session_desc desc);
peer *open_guest(peer *one, link_quality quality, tkw_session_desc desc);
tkw_session_desc complete(peer *one, tkw_session_desc desc);

#define add_host(...) open_host(add_peer(1), (tkw_session_desc){__VA_ARGS__})
#define add_guest(quality, ...) open_guest(add_peer(1), quality, (tkw_session_desc){__VA_ARGS__})

void close_session(peer *one);

/* Each frame is a sixtieth of a second. */
void run_frames(int count);
void run_until(const peer *one, tkw_session_state state);

#define info_of(one) tkw_session_get((one)->session)
#define tally_of(one) (*tkw_find((one)->world, Tallies, NULL))

/* The host closes, and then each guest that was in must end with the host's very world. */
void finish_alike(void);

void expect_words(const char *text, const char *const *words);
#define assert_says(text, ...) expect_words(text, WORDS(__VA_ARGS__))

#endif
