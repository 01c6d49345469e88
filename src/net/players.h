/* Bringing a frame into the world, as the players' entities. */
#ifndef TWN_PLAYERS_H
#define TWN_PLAYERS_H

#include "net/frames.h"
#include "net/input.h"

/* Gives a world what twn_apply_frame needs, if it lacks that. */
tkw_status twn_add_players(tkw_world *world);

tkw_status twn_apply_frame(tkw_world *world, const twn_input *input, const twn_frames *frames,
                           twn_frame *frame);

#endif
