/* How the session stands, and who has joined or left. It differs between the machines, so it is all
 * in local entities. No step runs while a guest connects, so no system does this. */
#include "coop.h"

#include <stdio.h>

enum { EDGE = 24, NEWS_MS = 3000, GUEST = 1 /* its number. The host's is zero */ };

static void add_line(tkw_world *world, const char *name, tkw_point at, float pivot_x, float size)
{
    tkw_render_target2d look = writing("", size, Z_SCREEN + 1, WHITE);
    look.pivot_x = pivot_x;
    const tkw_entity line = tkw_spawn_local(world);
    tkw_set_name(world, line, name);
    tkw_set(world, line, tkw_transform2d, tkw_at(at.x, at.y));
    tkw_set(world, line, tkw_render_target2d, look);
}

void add_status(tkw_world *world)
{
    add_line(world, "state", (tkw_point){MIDDLE_X, 130}, 0.5F, 36);
    add_line(world, "news", (tkw_point){MIDDLE_X, HEIGHT - 40}, 0.5F, 24);
    add_line(world, "you", (tkw_point){EDGE, HEIGHT - 28}, 0, 15);
    add_line(world, "partner", (tkw_point){WIDTH - EDGE, HEIGHT - 28}, 1, 15);
}

static void show_line(tkw_world *world, const char *name, const char *text, uint32_t rgb)
{
    tkw_render_target2d *look = tkw_find(world, tkw_render_target2d, name);
    look->tint = tkw_rgb(rgb);
    tkw_string_set(world, &look->text, text);
}

static uint32_t colour_of(int number)
{
    return number == GUEST ? LIME : CYAN;
}

static const char *state_in_words(const tkw_session_info *info)
{
    switch (info->state) {
    case TKW_SESSION_CONNECTING: return "Connecting...";
    case TKW_SESSION_LOADING: return "Loading...";
    case TKW_SESSION_CATCHING_UP: return "Catching up...";
    case TKW_SESSION_PLAYING: return "";
    default:
        return info->ending == TKW_ENDING_LEFT ? "The host has left. Esc quits."
                                               : "The game has broken off. Esc quits.";
    }
}

static void show_news(Status *status, tkw_world *world)
{
    const bool present = tkw_alive(world, tkw_player_entity(world, GUEST));
    if (present == status->has_guest) return;
    status->has_guest = present;
    status->news_left = MS(NEWS_MS);

    const char *text = present ? "Player 2 has joined" : "Player 2 has left";
    show_line(world, "news", text, colour_of(GUEST));
    tell_now(world, text);
}

static void show_players(const Status *status, tkw_world *world, const tkw_session_info *info)
{
    const int you = info->numbers[0];
    char text[64];
    snprintf(text, sizeof text, "YOU ARE PLAYER %d, THE %s SHIP", you + 1, you ? "GREEN" : "BLUE");
    show_line(world, "you", text, colour_of(you));

    if (status->has_guest)
        snprintf(text, sizeof text, "PING %d MS", (int)(info->ping / TKW_MILLISECOND));
    else
        snprintf(text, sizeof text, "PLAYER 2 CAN JOIN ON PORT %d", info->port);
    show_line(world, "partner", text, MIST);
}

void show_status(Status *status, tkw_world *world, const tkw_session_info *info, tkw_time elapsed)
{
    show_line(world, "state", state_in_words(info), WHITE);
    status->news_left = status->news_left > elapsed ? status->news_left - elapsed : 0;
    if (!status->news_left) show_line(world, "news", "", WHITE);
    if (info->state != TKW_SESSION_PLAYING) {
        show_line(world, "partner", "", MIST);
        return;
    }
    show_news(status, world);
    show_players(status, world, info);
}
