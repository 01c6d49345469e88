/* What main.c asks of co-op. This header needs no tickwork-net. */
#ifndef COOP_PLAY_H
#define COOP_PLAY_H

#include <tickwork/window.h>

/* The options of a co-op game. */
typedef struct Coop {
    const char *host, *join; /* one of them */
    const char *password, *png;
    uint64_t steps; /* zero: until the player quits */
    bool autoplay, headless;
} Coop;

/* Plays in a world that add_game has set up for co-op, and prints how that ended. */
tkw_status play_coop(tkw_world *world, const Coop *options, const tkw_window_desc *window,
                     tkw_error *error);

#endif
