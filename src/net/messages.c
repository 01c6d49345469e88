/* Sending, and the messages that go both ways: goodbyes and pieces. */
#include "net/session.h"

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
