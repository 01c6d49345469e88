/* Co-op: what its files share. They are built only with tickwork-net. */
#ifndef COOP_H
#define COOP_H

#include <tickwork/net.h>

#include "game.h"

/* crew.c. It follows add_game, for a Host with .coop. The game begins with the first step. */
bool add_crew(tkw_world *world);

/* How both machines open their sessions, but for where the other is. */
tkw_session_desc coop_session(tkw_world *world);

/* status.c: what only this machine shows. A status starts as zeros. */
typedef struct Status {
    bool has_guest;
    tkw_time news_left; /* for which the last join or leave is still shown */
} Status;

void add_status(tkw_world *world);
void show_status(Status *status, tkw_world *world, const tkw_session_info *info, tkw_time elapsed);

#endif
