/* The rules of co-op, which both machines run. The players share the score and the lives. */
#include "coop.h"

enum { SHIPS_APART = 160, RETURN_STEPS = 90 /* before a lost ship comes back */ };

static void launch_for(tkw_world *world, Player *player, int number)
{
    tkw_point at = position(world, (tkw_entity){0});
    at.x += SHIPS_APART * ((float)number - 0.5F);
    player->ship = make(world, number ? "green ship" : "ship", at);
    player->wait = RETURN_STEPS;
}

/* A ship comes and goes with its player. */
static void keep_ship(tkw_world *world, Player *player, int number)
{
    const bool flies = game_of(world)->mode == PLAYING && tkw_player_input(world, number, Pad);
    const bool alive = tkw_alive(world, player->ship);
    if (flies) {
        if (!alive && player->wait-- <= 0) launch_for(world, player, number);
        return;
    }
    player->wait = 0;
    if (!alive) return;
    explode(world, position(world, player->ship), 1);
    tkw_destroy(world, player->ship);
}

/* True if someone has just pressed the button that answers a prompt. */
static bool take_pads(tkw_world *world, Crew *crew)
{
    bool confirmed = false;
    for (int number = 0; number < MOST_PLAYERS; number++) {
        const Pad *pad = tkw_player_input(world, number, Pad);
        Player *player = &crew->players[number];
        confirmed |= pad && pad->confirm && !player->pad.confirm;
        player->pad = pad ? *pad : (Pad){0};
    }
    return confirmed;
}

static void lead_crew(tkw_ctx *ctx)
{
    tkw_world *world = ctx->world;
    Crew *crew = tkw_find(world, Crew, NULL);
    const Game *game = game_of(world);
    const bool confirmed = take_pads(world, crew);
    if (game->mode == TITLE || (game->mode == GAME_OVER && confirmed && is_prompt_ready(world)))
        start_game(world);
    else if (game->mode == PLAYING && game->lives <= 0)
        set_mode(world, GAME_OVER);
    for (int number = 0; number < MOST_PLAYERS; number++)
        keep_ship(world, &crew->players[number], number);
}

static void add_prefabs(tkw_world *world)
{
    /* clang-format off */
    tkw_prefab_add(world, &(tkw_prefab_desc){"green ship", .inherits = "ship", .values = {
        TKW_WITH(tkw_render_target2d, sprite("green ship", 88, 88, Z_SHIP))}});
    tkw_prefab_add(world, &(tkw_prefab_desc){"green shot", .inherits = "shot", .values = {
        TKW_WITH(tkw_render_target2d, light("streak", 64, 20, Z_SHOT, LIME))}});
    /* clang-format on */
}

bool add_crew(tkw_world *world)
{
    add_prefabs(world);
    const tkw_system_desc crew = {.name = "crew", .phase = TKW_PHASE_INPUT, .update = lead_crew};
    return tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Crew)}) &&
           tkw_system_add(world, &crew).id;
}

static void read_input(void *input, int seat, void *world)
{
    (void)seat;
    *(Pad *)input = read_pad(world);
}

tkw_session_desc coop_session(tkw_world *world)
{
    return (tkw_session_desc){.input = TKW_TYPE_OF(Pad),
                              .read_input = read_input,
                              .user = world,
                              .version = "Second Hand 1", /* raise it when the rules change */
                              .input_delay = 2,
                              .max_players = MOST_PLAYERS,
                              .max_spectators = -1};
}
