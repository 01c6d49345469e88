/* Whose ship is whose. The other files ask here, so that they serve one player and two alike. */
#include "game.h"

TKW_COMPONENT(Pad, TKW_FIELDS(Pad, x, y, fire, confirm));
TKW_DESCRIBE(Player, TKW_FIELDS(Player, ship, TKW_STRUCT(pad, Pad), wait));
TKW_DESCRIBE(Crew, TKW_FIELDS(Crew, TKW_STRUCT(players, Player)));

tkw_entity ship_of(tkw_world *world, int number)
{
    if (is_coop(world)) return tkw_find(world, Crew, NULL)->players[number].ship;
    return number ? (tkw_entity){0} : game_of(world)->ship;
}

tkw_entity nearest_ship(tkw_world *world, tkw_point to)
{
    tkw_entity nearest = {0};
    float least = 0;
    for (int number = 0; number < MOST_PLAYERS; number++) {
        const tkw_entity ship = ship_of(world, number);
        const tkw_transform2d *at = tkw_peek(world, ship, tkw_transform2d);
        if (!at) continue;
        const float distance = (at->x - to.x) * (at->x - to.x) + (at->y - to.y) * (at->y - to.y);
        if (nearest.index && distance >= least) continue;
        nearest = ship;
        least = distance;
    }
    return nearest;
}

const Pad *pad_of(tkw_world *world, tkw_entity ship)
{
    const Crew *crew = is_coop(world) ? tkw_find(world, Crew, NULL) : NULL;
    for (int number = 0; crew && number < MOST_PLAYERS; number++)
        if (tkw_same(crew->players[number].ship, ship)) return &crew->players[number].pad;
    return NULL;
}
