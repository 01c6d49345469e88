#include "net/shown.h"

typedef tkw_session_state twn_session_state;
TKW_DESCRIBE_ENUM(twn_session_state, TKW_SESSION_CONNECTING, TKW_SESSION_LOADING,
                  TKW_SESSION_CATCHING_UP, TKW_SESSION_PLAYING, TKW_SESSION_ENDED);

/* The ticket is a secret, and the ending comes only once the service has gone. */
typedef tkw_session_info twn_session_info;
TKW_DESCRIBE(twn_session_info, .name = "tkw.Session", .local = true,
             TKW_FIELDS(twn_session_info, TKW_ENUM(state, twn_session_state), TKW_SKIP(ending),
                        TKW_SKIP(message), port, players, TKW_SKIP(numbers), TKW_SKIP(ticket),
                        guests, confirmed, agreed, lag, TKW_TIME(ping), input_delay, rollback,
                        deepest_rollback, rollbacks, guessed, desyncs, sent, received,
                        TKW_TIME(pings)));

tkw_status twn_show_session(tkw_session *session)
{
    const tkw_service_desc desc = {TKW_TYPE_OF(twn_session_info), .resource = &session->info};
    if (tkw_find(session->world, twn_session_info, NULL))
        (void)tkw_service_remove(session->world, desc.type, NULL);
    return tkw_service_add(session->world, &desc) ? TKW_OK : TKW_ERROR_MEMORY;
}

void twn_hide_session(tkw_session *session)
{
    if (tkw_find(session->world, twn_session_info, NULL) == &session->info)
        (void)tkw_service_remove(session->world, TKW_TYPE_OF(twn_session_info), NULL);
}
