/* Rewinding, quick save and quick load. Each happens after a step, in answer to that step's input,
 * so a recording of the input replays them too. */
#include "game.h"

#include <stdio.h>

enum { LONG_HISTORY = 60 * 30 /* moments */, LONG_HISTORY_BYTES = 256 << 20 };

int spring_left(const Game *game)
{
    return game->wound > game->spent ? game->wound - game->spent : 0;
}

void forget_the_past(tkw_world *world, void *unused)
{
    (void)unused;
    const bool is_long = tkw_find(world, Host, NULL)->long_history;
    tkw_history_keep(world, is_long ? LONG_HISTORY : FULL_SPRING);
    if (is_long) tkw_history_limit(world, LONG_HISTORY_BYTES);
}

/* The game must go the same way with a long history as with a short one. */
static void note_oldest_step(tkw_world *world)
{
    Host *host = tkw_find(world, Host, NULL);
    const uint64_t oldest = tkw_snapshot_steps(tkw_history_snapshot(world, FULL_SPRING));
    if (oldest > host->oldest_step || host->oldest_step > tkw_steps(world))
        host->oldest_step = oldest;
}

static bool can_go_back(tkw_world *world, int moments)
{
    const tkw_snapshot *moment = tkw_history_snapshot(world, moments);
    return moment && tkw_snapshot_steps(moment) >= tkw_find(world, Host, NULL)->oldest_step;
}

/* It undoes the step that has just run, and one moment more. It stops short of the oldest moment,
 * which after a load can be one in the menu. */
static void turn_back(tkw_world *world, void *unused)
{
    (void)unused;
    const int moments = can_go_back(world, 2) ? 1 : 0;
    const int spent = game_of(world)->spent + moments;
    if (tkw_rewind(world, moments)) return;
    tkw_end_replay(world);

    Game *game = game_of(world);
    game->spent = spent;
    game->rewinding = true;
    tkw_destroy_all(world, &(tkw_query){.all = TKW_TYPES(Notice)});
    show_hud(world);
}

void quick_save(tkw_world *world, void *unused)
{
    (void)unused;
    Host *host = tkw_find(world, Host, NULL);
    const tkw_save_desc where = {host->save_path, .buffer = host->save_path ? NULL : &host->saved};
    tkw_error error;
    if (tkw_save_with(world, &where, &error)) fprintf(stderr, "%s\n", error.message);
    show_notice(world, error.status ? "Could not save" : "Saved");
}

/* Any Tickwork save would load, so one that turns out not to be of this game is undone. */
static const char *load(tkw_world *world, const tkw_load_desc *from, const tkw_snapshot *before)
{
    tkw_error error;
    if (!from->path && !from->bytes) return "No save to load";
    if (tkw_load_with(world, from, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return error.status == TKW_ERROR_FILE ? "No save to load" : "Could not load";
    }
    if (!tkw_alive(world, tkw_named(world, "second hand"))) {
        tkw_snapshot_restore(world, before);
        return "That save is not of this game";
    }
    return "Loaded";
}

void quick_load(tkw_world *world, void *unused)
{
    (void)unused;
    const Host *host = tkw_find(world, Host, NULL);
    const tkw_load_desc from = {host->save_path, host->saved.bytes, .size = host->saved.size};
    const int best = best_score(game_of(world));
    tkw_snapshot *before = tkw_snapshot_take(world, NULL);
    show_notice(world, before ? load(world, &from, before) : "Could not load");
    tkw_snapshot_free(before);
    if (game_of(world)->best < best) game_of(world)->best = best;
    if (!tkw_history_get(world).kept) forget_the_past(world, NULL);
}

static void travel(tkw_ctx *ctx)
{
    tkw_world *world = ctx->world;
    Game *game = game_of(world);
    note_oldest_step(world);
    const bool rewinds = game->mode == PLAYING && held(world, REWIND) && spring_left(game) > 0 &&
                         can_go_back(world, 1);
    if (rewinds && pressed(world, REWIND)) tell(world, "Rewinding");
    game->rewinding = false;

    if (pressed(world, LOAD))
        tkw_after_step(world, quick_load, NULL);
    else if (pressed(world, SAVE) && (game->mode == PLAYING || game->mode == PAUSED))
        tkw_after_step(world, quick_save, NULL);
    else if (rewinds)
        tkw_after_step(world, turn_back, NULL);

    /* Only some steps of play are kept, so a rewind is quick and even, and shows no menu. */
    const uint64_t every = tkw_alive(world, game->ship) ? 2 : 2 * SLOW_MOTION;
    if (game->mode != PLAYING || rewinds || tkw_steps(world) % every) tkw_history_skip(world);
}

void add_time_travel(tkw_world *world)
{
    tkw_system_add(world, &(tkw_system_desc){.name = "time travel",
                                             .phase = TKW_PHASE_INPUT,
                                             .after = {"menu"},
                                             .clock = MENU_CLOCK,
                                             .update = travel});
}
