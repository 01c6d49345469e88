/* The players on this machine, and reading their input. */
#include "net/session.h"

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
