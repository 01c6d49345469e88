/* Putting the world together, and beginning a game. */
#include "game.h"

TKW_DESCRIBE_ENUM(Mode, TITLE, PLAYING, PAUSED, GAME_OVER);
TKW_DESCRIBE(Game, TKW_FIELDS(Game, TKW_ENUM(mode, Mode), choice, score, best, lives, streak,
                              jewels, day, hour, wound, spent, rewinding, ship));
TKW_DESCRIBE(Host);
TKW_TAG(InPlay);

static void release_host(void *host)
{
    tkw_buffer_free(&((Host *)host)->saved);
}

bool add_game(tkw_world *world, Host *host)
{
    const tkw_service_desc outside = {TKW_TYPE_OF(Host), .resource = host, .release = release_host};
    if (host->coop && tkw_make_local(world, tkw_input)) return false;
    if (tkw_2d_add(world, NULL) || tkw_clock_add(world, MENU_CLOCK) ||
        !add_art(world, host->detail) || !tkw_service_add(world, &outside) ||
        !tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Game)}))
        return false;
    add_scenery(world);
    if (host->coop) {
        add_telling(world);
    } else {
        add_screens(world);
        add_time_travel(world);
    }
    add_ship(world);
    add_enemies(world);
    add_waves(world);
    add_combat(world);
    add_effects(world);
    add_hud(world);
    if (!host->coop) set_mode(world, TITLE);
    show_hud(world);
    return true;
}

Game *game_of(tkw_world *world)
{
    return tkw_find(world, Game, NULL);
}

bool is_coop(tkw_world *world)
{
    return tkw_find(world, Host, NULL)->coop;
}

int best_score(const Game *game)
{
    return game->mode == GAME_OVER && game->score > game->best ? game->score : game->best;
}

void start_game(tkw_world *world)
{
    Game *game = game_of(world);
    *game = (Game){.best = best_score(game), .lives = LIVES, .wound = FULL_SPRING};
    tkw_destroy_all(world, &(tkw_query){.all = TKW_TYPES(InPlay)});
    tkw_clock_set_scale(world, TKW_CLOCK_MAIN, 1);
    set_mode(world, PLAYING);
    if (!is_coop(world)) {
        launch_ship(world);
        tkw_after_step(world, forget_the_past, NULL);
    }
    start_waves(world);
}
