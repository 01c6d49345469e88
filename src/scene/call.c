#include "scene/call.h"

#include <stdarg.h>
#include <stdio.h>
#include <tickwork/tickwork.h>

#include "json/unicode.h"

bool tws_begin_call(tws_call *call, tkw_world *world, const char *name)
{
    *call = (tws_call){.world = world};
    call->outer = tkw_divert_errors(world, &call->core);
    const tkw_status status = tkw_refuse_in_batch(world, name);
    return !status || tws_fail_call(call, status, "%s: refused in this callback", name);
}

tkw_status tws_end_call(tws_call *call, tkw_error *error)
{
    tkw_divert_errors(call->world, call->outer);
    twj_make_printable(call->error.message);
    if (error)
        *error = call->error;
    else if (call->error.status && call->error.status != TKW_ERROR_BUSY) /* the core logs that */
        tkw_report(call->world, call->error.status, call->error.message);
    return call->error.status;
}

bool tws_fail_call(tws_call *call, tkw_status status, const char *format, ...)
{
    if (call->error.status) return false;
    call->error.status = status;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start is just above */
    vsnprintf(call->error.message, sizeof call->error.message, format, arguments);
    va_end(arguments);
    return false;
}

const char *tws_core_message(const tws_call *call, tkw_status status)
{
    if (status == TKW_ERROR_MEMORY) return "out of memory";
    if (call->core.status != status) return "the world refused this; its log says why";
    const char *message = call->core.message, *colon = strstr(message, ": ");
    return colon && strncmp(message, "tkw_", 4) == 0 ? colon + 2 : message;
}
