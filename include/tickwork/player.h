/* The players of a session, as the simulation sees them. Part of tickwork-net; see
 * docs/multiplayer.md.
 *
 * Each player is an entity that has a tkw_player and the session's input type. The session spawns
 * it before the step in which the player joins, and destroys it before the one in which the player
 * has left. So a system hears of those through `inserted` and `removed`.
 */
#ifndef TICKWORK_PLAYER_H
#define TICKWORK_PLAYER_H

#include <tickwork/type.h>

/* The most players in a session. */
#define TKW_MAX_PLAYERS 16

/* "tkw.Player": marks a player's entity. */
typedef struct tkw_player {
    int32_t number; /* from zero. Once a player has left, a newcomer may get the same one */
    bool returning; /* the last player with this number has come back, with a ticket */
} tkw_player;

/* The descriptor of tkw_player. */
TKW_EXTERN_API(TKW_DATA_OF_(NET), tkw_player);

/* The entity of the player with a number, or no entity. In a batch: allowed. */
TKW_API tkw_entity tkw_player_entity(tkw_world *world, int number);

/* A player's input for this step, or NULL if there is no such player. It holds as long as
 * tkw_peek's pointer. In a batch: allowed, if the type is in .looks_up. */
TKW_API const void *tkw_player_input_value(tkw_world *world, int number, const tkw_type *type);

/* A player's input as a const T *, or NULL; see tkw_player_input_value. In a batch: allowed, if T
 * is in .looks_up. */
#define tkw_player_input(world, number, T) \
    TKW_CAST_(TKW_CONST_(T), tkw_player_input_value(world, number, TKW_TYPE_OF(T)))

#endif
