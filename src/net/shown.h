/* A session's figures as the service "tkw.Session". Tools show it, and know from it that the world
 * is not theirs to change. */
#ifndef TWN_SHOWN_H
#define TWN_SHOWN_H

#include "net/session.h"

/* The first takes the place of any earlier session's. The second leaves another session's alone. */
tkw_status twn_show_session(tkw_session *session);
void twn_hide_session(tkw_session *session);

#endif
