/* The title, the pause menu and the game's end. They move on the menu's clock. */
#include "game.h"

#include <stdio.h>

enum { RESUME, QUICK_SAVE, QUICK_LOAD, NEW_GAME, QUIT, CHOICES };
enum { FIRST_ROW = 310, ROW_HEIGHT = 52 };

TKW_TAG(OnScreen); /* it goes when the mode changes */
TKW_TAG(Ready);    /* on a prompt that can be answered */

static void animate(tkw_world *world, tkw_entity entity, tkw_action_desc action)
{
    tkw_act(world, entity, TKW_ACTION_WITH(action, .clock = MENU_CLOCK));
}

static tkw_entity fade_in(tkw_world *world, float x, float y, tkw_render_target2d look)
{
    const float opacity = look.opacity;
    look.opacity = 0;
    look.screen = true;
    const tkw_entity entity = place(world, x, y, look);
    tkw_add(world, entity, OnScreen);
    animate(world, entity, TKW_TWEEN_TO(tkw_render_target2d, opacity, opacity, MS(250)));
    return entity;
}

static tkw_entity line(tkw_world *world, float y, const char *text, float size, uint32_t rgb)
{
    return fade_in(world, MIDDLE_X, y, writing(text, size, Z_SCREEN, rgb));
}

static void heading(tkw_world *world, float y, const char *text, float size, float shade)
{
    fade_in(world, MIDDLE_X, MIDDLE_Y, panel(WIDTH, HEIGHT, Z_SCREEN, 0x04050f, shade));
    fade_in(world, MIDDLE_X, y, light("glow", 11 * size, 3.4F * size, Z_SCREEN, 0x5a2c20));
    animate(world, line(world, y, text, size, GOLD),
            TKW_TWEEN_FROM(tkw_transform2d, y, y - 50, MS(600), .ease = TKW_EASE_OUT_BACK));
}

/* The delay keeps a player who was still firing from missing the screen. */
static void prompt(tkw_world *world, float y, const char *text, tkw_time delay)
{
    tkw_render_target2d look = writing(text, 28, Z_SCREEN, CYAN);
    look.opacity = 0;
    const tkw_entity entity = place(world, MIDDLE_X, y, look);
    tkw_add(world, entity, OnScreen);
    animate(
        world, entity,
        TKW_SERIAL(TKW_WAIT(delay), TKW_ADD(Ready),
                   TKW_REPEAT(TKW_FOREVER, TKW_TWEEN_TO(tkw_render_target2d, opacity, 1, MS(400)),
                              TKW_TWEEN_TO(tkw_render_target2d, opacity, 0.4, MS(700)))));
}

static void show_title(tkw_world *world)
{
    static const char *const cast[] = {"cog", "moth", "ship", "alarm", "dart"};
    static const float sides[] = {76, 104, 120, 100, 92};
    static const char *const keys[][2] = {{"ARROWS", "move"},
                                          {"SPACE", "fire"},
                                          {"HOLD R", "rewind"},
                                          {"ESC", "pause"},
                                          {"F5 / F9", "save / load"}};
    heading(world, 220, "SECOND HAND", 96, 0.35F);
    line(world, 292, "Fight your way to midnight. If you slip, take it back.", 20, MIST);
    for (int i = 0; i < 5; i++) {
        const float x = (float)(MIDDLE_X + 120 * (i - 2));
        tkw_add(world, fade_in(world, x, 400, sprite(cast[i], sides[i], sides[i], Z_SCREEN)),
                tkw_animation2d);
        fade_in(world, x, 570, writing(keys[i][0], 18, Z_SCREEN, WHITE));
        fade_in(world, x, 596, writing(keys[i][1], 16, Z_SCREEN, MIST));
    }
    prompt(world, 505, "Press Space to play", 0);
}

static void show_menu(tkw_world *world)
{
    static const char *const choices[CHOICES] = {"Resume", "Quick save", "Quick load", "New game",
                                                 "Quit"};
    heading(world, 205, "PAUSED", 72, 0.72F);
    tkw_render_target2d bar = panel(300, 44, Z_SCREEN, CYAN, 0.18F);
    bar.corner = 22;
    const tkw_entity cursor = fade_in(world, MIDDLE_X, FIRST_ROW, bar);
    tkw_set_name(world, cursor, "cursor");
    const tkw_entity cog = fade_in(world, -126, 0, sprite("scrap", 30, 30, Z_SCREEN));
    tkw_attach(world, cog, cursor);
    animate(world, cog,
            TKW_REPEAT(TKW_FOREVER, TKW_TWEEN(tkw_transform2d, rotation, 0, TURN, MS(3000))));
    for (int i = 0; i < CHOICES; i++)
        line(world, (float)(FIRST_ROW + ROW_HEIGHT * i), choices[i], 26, WHITE);
    game_of(world)->choice = RESUME;
}

static void show_result(tkw_world *world)
{
    const Game *game = game_of(world);
    char text[48];
    heading(world, 230, "TIME'S UP", 84, 0.66F);
    snprintf(text, sizeof text, "%d", game->score);
    line(world, 345, text, 64, WHITE);
    snprintf(text, sizeof text, "Best: %d", game->best);
    line(world, 405, game->score > game->best ? "Your best yet" : text, 22, MIST);
    prompt(world, 505, "Space plays again. Esc quits.", TKW_SECOND);
}

void set_mode(tkw_world *world, Mode mode)
{
    static const char *const names[] = {"Title", "Playing", "Paused", "Game over"};
    game_of(world)->mode = mode;
    tkw_clock_pause(world, TKW_CLOCK_MAIN, mode == PAUSED);
    tkw_destroy_all(world, &(tkw_query){.all = TKW_TYPES(OnScreen)});
    if (mode == TITLE) show_title(world);
    if (mode == PAUSED) show_menu(world);
    if (mode == GAME_OVER) show_result(world);
    tell(world, names[mode]);
}

bool is_prompt_ready(tkw_world *world)
{
    return tkw_count(world, &(tkw_query){.all = TKW_TYPES(Ready)}) > 0;
}

static void use_menu(tkw_world *world, Game *game)
{
    const int move = pressed(world, DOWN) - pressed(world, UP);
    game->choice = (game->choice + move + CHOICES) % CHOICES;
    if (move || pressed(world, CONFIRM)) tkw_play_sound(world, (tkw_entity){0}, "click", 1);
    if (move)
        animate(world, tkw_named(world, "cursor"),
                TKW_TWEEN_TO(tkw_transform2d, y, FIRST_ROW + ROW_HEIGHT * game->choice, MS(140),
                             .ease = TKW_EASE_OUT_CUBIC));
    if (!pressed(world, CONFIRM)) return;
    switch (game->choice) {
    case RESUME: set_mode(world, PLAYING); break;
    case QUICK_SAVE: tkw_after_step(world, quick_save, NULL); break;
    case QUICK_LOAD: tkw_after_step(world, quick_load, NULL); break;
    case NEW_GAME: start_game(world); break;
    default: tkw_stop(world);
    }
}

static void answer_keys(tkw_ctx *ctx)
{
    tkw_world *world = ctx->world;
    Game *game = game_of(world);
    if (game->mode == TITLE || game->mode == GAME_OVER) {
        if (!is_prompt_ready(world)) return;
        if (tkw_pressed(tkw_step_input(world), TKW_KEY_ESCAPE))
            tkw_stop(world);
        else if (pressed(world, CONFIRM) || pressed(world, PAUSE))
            start_game(world);
    } else if (pressed(world, PAUSE)) {
        set_mode(world, game->mode == PAUSED ? PLAYING : PAUSED);
    } else if (game->mode == PAUSED) {
        use_menu(world, game);
    }
}

void add_screens(tkw_world *world)
{
    tkw_system_add(world, &(tkw_system_desc){.name = "menu",
                                             .phase = TKW_PHASE_INPUT,
                                             .after = {"tkw.Input"},
                                             .clock = MENU_CLOCK,
                                             .update = answer_keys});
}
