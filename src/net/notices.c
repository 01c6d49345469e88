/* What a session tells its program: errors, notices, and why it has ended. */
#include <stdarg.h>
#include <stdio.h>

#include "net/session.h"

tkw_status twn_explain(tkw_error *error, tkw_status status, const char *format, ...)
{
    *error = (tkw_error){.status = status};
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start is just above */
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return status;
}

tkw_status twn_explain_memory(tkw_error *error)
{
    return twn_explain(error, TKW_ERROR_MEMORY, "out of memory");
}

void twn_end(tkw_session *session, tkw_ending ending, const char *format, ...)
{
    if (twn_has_ended(session)) return;
    session->info.state = TKW_SESSION_ENDED;
    session->info.ending = ending;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start is just above */
    vsnprintf(session->info.message, sizeof session->info.message, format, arguments);
    va_end(arguments);
    twn_make_printable(session->info.message);
}

/* For the log. TKW_OK if it is no fault. */
static tkw_status status_of(const tkw_session_notice *notice)
{
    if (notice->news == TKW_NEWS_DESYNC) return TKW_ERROR_DESYNC;
    switch (notice->ending) {
    case TKW_ENDING_NONE:
    case TKW_ENDING_LEFT: return TKW_OK;
    case TKW_ENDING_LOST: return TKW_ERROR_MISSING;
    case TKW_ENDING_FULL:
    case TKW_ENDING_BEHIND: return TKW_ERROR_LIMIT;
    case TKW_ENDING_PASSWORD: return TKW_ERROR_ACCESS;
    case TKW_ENDING_MISMATCH: return TKW_ERROR_VERSION;
    case TKW_ENDING_DESYNC: return TKW_ERROR_DESYNC;
    default: return TKW_ERROR_DATA;
    }
}

void twn_tell(tkw_session *session, tkw_session_notice notice, const char *format, ...)
{
    char message[2 * TWN_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start is just above */
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    twn_make_printable(message);
    notice.message = message;
    if (session->desc.notice)
        session->desc.notice(&notice, session->desc.user);
    else if (status_of(&notice))
        tkw_report(session->world, status_of(&notice), message);
}
