/* How a public call begins, and how it tells its caller of a failure. */
#ifndef TW_SCENE_CALL_H
#define TW_SCENE_CALL_H

#include <tickwork/base.h>

#include "base/compiler.h"

/* Meanwhile, what the core would log is kept in .core. It must not move. */
typedef struct tws_call {
    tkw_world *world;
    tkw_error error, core;
    tkw_error *outer;
} tws_call;

/* False in a batch. Either way, the call ends with tws_end_call, which returns its status. */
bool tws_begin_call(tws_call *call, tkw_world *world, const char *name);
tkw_status tws_end_call(tws_call *call, tkw_error *error);

/* Keeps the first failure, and returns false. */
TW_PRINTF(3, 4) bool tws_fail_call(tws_call *call, tkw_status status, const char *format, ...);

/* What the core said of a failure, without the name of the function that was called for it. */
const char *tws_core_message(const tws_call *call, tkw_status status);

#endif
