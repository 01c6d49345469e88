/* Errors, and the messages that a world logs for them. */
#ifndef TWM_FAILURE_H
#define TWM_FAILURE_H

#include <tickwork/tickwork.h>

#include "base/compiler.h"

/* Fills in an error unless it has a failure already, and returns its status. */
TW_PRINTF(3, 4) tkw_status twm_fail(tkw_error *error, tkw_status status, const char *format, ...);

/* The same for a value of errno, unless that is zero. `verb` is as "read". */
tkw_status twm_fail_file(tkw_error *error, const char *path, const char *verb, int cause);

/* Gives a caller the outcome of its call. With no `to`, rank 0 prints a failure. */
tkw_status twm_hand_back(const tkw_error *error, tkw_error *to);

/* Makes a world whose messages are noted, as well as passed on to its log. */
tkw_world *twm_world_new(const tkw_world_desc *desc);

/* Forgets the messages so far, before work on a world that has this descriptor. */
void twm_listen(const tkw_world_desc *desc);

/* The first message since then that came with a status, or else the name of that. */
const char *twm_heard(tkw_status status);

#endif
