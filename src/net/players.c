#include "net/players.h"

#include <tickwork/tickwork.h>

/* The service that leads from a number to its entity. */
typedef struct twn_players {
    tkw_entity entities[TKW_MAX_PLAYERS];
} twn_players;

TKW_COMPONENT(tkw_player, .name = "tkw.Player", TKW_FIELDS(tkw_player, number, returning));
TKW_DESCRIBE(twn_players, .name = "tkw.Players", TKW_FIELDS(twn_players, entities));

tkw_status twn_add_players(tkw_world *world)
{
    const tkw_status status = tkw_register(world, tkw_player);
    if (status || tkw_find(world, twn_players, NULL)) return status;
    return tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(twn_players)})
               ? TKW_OK
               : TKW_ERROR_MEMORY;
}

tkw_entity tkw_player_entity(tkw_world *world, int number)
{
    const twn_players *players = tkw_find(world, twn_players, NULL);
    return players && number >= 0 && number < TKW_MAX_PLAYERS &&
                   tkw_alive(world, players->entities[number])
               ? players->entities[number]
               : (tkw_entity){0, 0};
}

const void *tkw_player_input_value(tkw_world *world, int number, const tkw_type *type)
{
    const tkw_entity player = tkw_player_entity(world, number);
    return player.index ? tkw_peek_value(world, player, type) : NULL;
}

/* An input that has not changed is not set, so that .changed and observers mean something. */
static tkw_status give_input(tkw_world *world, const twn_input *input, tkw_entity player,
                             const unsigned char *packed)
{
    twn_value value;
    twn_unpack_input(input, packed, &value);
    const void *now = tkw_peek_value(world, player, input->type);
    if (now) {
        unsigned char old[TKW_MAX_INPUT], new[TKW_MAX_INPUT];
        twn_pack_input(input, now, old);
        twn_pack_input(input, &value, new);
        if (memcmp(old, new, input->size) == 0) return TKW_OK;
    }
    return tkw_set_value(world, player, input->type, &value);
}

/* The game's callbacks run in between, and may destroy the entity. */
static tkw_status apply_player(tkw_world *world, const twn_input *input, tkw_entity *player,
                               tkw_player who, const unsigned char *packed)
{
    const bool joins = !tkw_alive(world, *player);
    if (joins) *player = tkw_spawn(world);
    if (!player->index) return TKW_ERROR_MEMORY;
    const tkw_status status = give_input(world, input, *player, packed);
    if (status || !joins || !tkw_alive(world, *player)) return status;
    return tkw_set(world, *player, tkw_player, who);
}

tkw_status twn_apply_frame(tkw_world *world, const twn_input *input, const twn_frames *frames,
                           twn_frame *frame)
{
    twn_players *players = tkw_find(world, twn_players, NULL);
    if (!players) return TKW_ERROR_MISSING;
    for (uint32_t number = 0; number < TKW_MAX_PLAYERS; number++) {
        const tkw_entity player = players->entities[number];
        if (frame->present >> number & 1 || !player.index) continue;
        if (tkw_alive(world, player)) tkw_destroy(world, player);
        players->entities[number] = (tkw_entity){0, 0};
    }
    tkw_status status = TKW_OK;
    TWN_FOR_PLAYERS (number, status ? 0 : frame->present)
        status = apply_player(world, input, &players->entities[number],
                              (tkw_player){(int32_t)number, frame->returning >> number & 1},
                              twn_input_in(frames, frame, number));
    return status;
}
