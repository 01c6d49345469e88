/* What the roles do alike: messages to the program and to peers, and reading input. */
#include <stdarg.h>
#include <stdio.h>

#include "net/session.h"

tkw_status twn_explain(tkw_error *error, tkw_status status, const char *format, ...)
{
    *error = (tkw_error){.status = status};
    va_list arguments;
    va_start(arguments, format);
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
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    twn_make_printable(message);
    notice.message = message;
    if (session->desc.notice)
        session->desc.notice(&notice, session->desc.user);
    else if (status_of(&notice))
        tkw_report(session->world, status_of(&notice), message);
}

void twn_send(tkw_session *session, uint32_t connection, const twn_message *message, bool reliable)
{
    const tkw_transport *transport = &session->desc.transport;
    session->sent += message->size;
    transport->send(transport->user, connection, message->bytes, message->size, reliable);
}

void twn_send_goodbye(tkw_session *session, uint32_t connection, tkw_ending ending, const char *why)
{
    twn_message out = twn_begin(TWN_GOODBYE);
    twn_put(&out, ending, 1);
    twn_put_text(&out, why);
    twn_send(session, connection, &out, true);
    session->desc.transport.disconnect(session->desc.transport.user, connection);
}

tkw_ending twn_take_goodbye(twn_reader *in, char why[TWN_TEXT_SIZE])
{
    const uint64_t ending = twn_take(in, 1);
    twn_take_text(in, why);
    return ending && ending <= TKW_ENDING_FAILED ? (tkw_ending)ending : TKW_ENDING_LEFT;
}

uint32_t twn_send_piece(tkw_session *session, uint32_t connection, const void *bytes, size_t size,
                        size_t offset)
{
    twn_message out = twn_begin(TWN_PIECE);
    const size_t some = TW_MIN(size - offset, twn_room(&out));
    twn_put_bytes(&out, (const unsigned char *)bytes + offset, some);
    twn_send(session, connection, &out, true);
    return (uint32_t)some;
}

/* Memory is taken as the bytes come, so a claimed size costs nothing. */
bool twn_take_piece(twn_reader *in, const tkw_allocator *allocator, tw_bytes *whole, uint32_t size)
{
    const size_t some = in->left;
    in->failed |= !some || some > size - whole->count;
    if (in->failed) return true;
    if (!TW_RESERVE(allocator, *whole, whole->count + some)) return false;
    twn_take_bytes(in, whole->at + whole->count, some);
    whole->count += (uint32_t)some;
    return true;
}

void twn_take_seats(tkw_session *session, uint32_t seats)
{
    session->seats = seats;
    TWN_FOR_PLAYERS (number, seats)
        session->info.numbers[session->info.players++] = (int)number;
}

twn_frame *twn_inputs_for(const twn_frames *ring, uint32_t step)
{
    twn_frame *frame = twn_frame_at(ring, step);
    if (frame->step != step) frame->present = 0;
    frame->step = step;
    return frame;
}

void twn_read_inputs(tkw_session *session, const twn_frames *ring, uint32_t step)
{
    twn_frame *frame = twn_inputs_for(ring, step);
    frame->present |= (uint16_t)session->seats;
    int seat = 0;
    TWN_FOR_PLAYERS (number, session->seats) {
        twn_value value;
        twn_unpack_input(&session->input, session->input.defaults, &value);
        session->desc.read_input(&value, seat++, session->desc.user);
        twn_pack_input(&session->input, &value, twn_input_in(ring, frame, number));
    }
}
