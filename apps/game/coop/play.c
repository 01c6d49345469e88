/* This machine's part in a co-op game: opening the session, running it in real time, and ending. */
#include "play.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#include "coop.h"

typedef struct Play {
    Coop options;
    tkw_world *world;
    tkw_session *session;
    tkw_error *error;
    Status status;
    Pilot pilot;
    uint64_t hash; /* of the step in .options. Zero until that is confirmed */
} Play;

static volatile sig_atomic_t interrupted;

/* Why a guest's own session has ended is told at the end. */
static void hear(const tkw_session_notice *notice, void *world)
{
    if (notice->news == TKW_NEWS_DESYNC) fprintf(stderr, "second-hand: %s\n", notice->message);
    if (notice->news == TKW_NEWS_ENDED && !notice->players) tell_now(world, notice->message);
}

static bool open_session(Play *play)
{
    tkw_session_desc desc = coop_session(play->world);
    desc.host = play->options.host;
    desc.join = play->options.join;
    desc.password = play->options.password;
    desc.notice = hear;
    play->session = tkw_session_open(play->world, &desc, play->error);
    return play->session != NULL;
}

static bool has_reached_last_step(const Play *play, const tkw_session_info *info)
{
    return play->options.steps && info->confirmed >= play->options.steps;
}

/* A host leaves as soon as it knows that all have the last step, and may not get to say so. */
static bool is_last_step_agreed(const Play *play, const tkw_session_info *info)
{
    return play->hash && (info->agreed >= play->options.steps || info->ending == TKW_ENDING_LEFT ||
                          info->ending == TKW_ENDING_LOST);
}

/* False once this machine is to stop. */
static bool advance(tkw_world *world, tkw_time elapsed, void *user)
{
    Play *play = user;
    const Coop *options = &play->options;
    if (interrupted || wants_to_quit(world)) return false;
    if (options->autoplay) fly(&play->pilot, world);
    const bool going = tkw_session_update(play->session, elapsed);
    const tkw_session_info info = tkw_session_get(play->session);
    play->pilot.number = info.numbers[0];
    show_status(&play->status, world, &info, elapsed);

    if (has_reached_last_step(play, &info)) {
        if (!play->hash) play->hash = tkw_session_hash(play->session, options->steps);
        if (!play->hash || is_last_step_agreed(play, &info)) return false;
    }

    /* A player who was in the game keeps the window, to read why it has ended. */
    return going || (info.confirmed && !options->autoplay && !options->steps);
}

static void interrupt(int number)
{
    (void)number;
    interrupted = true;
}

static void beat(tkw_ctx *ctx)
{
    Play *play = ctx->user;
    (void)tkw_attend(
        play->world); /* so that an inspector is answered here, and not in a rollback */
    if (!advance(play->world, ctx->delta, play)) tkw_stop(ctx->world);
}

/* Only the session may step the game's world, so tkw_run keeps time on an empty one. */
static void run_headless(Play *play)
{
    play->options.autoplay = true;
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    tkw_world *metronome = tkw_world_new(NULL);
    if (!metronome ||
        !tkw_system_add(metronome, &(tkw_system_desc){.update = beat, .user = play}).id ||
        tkw_run(metronome, NULL))
        *play->error = (tkw_error){TKW_ERROR_MEMORY, .message = "out of memory"};
    tkw_world_free(metronome);
}

static void run(Play *play, tkw_window_desc window)
{
    if (!play->options.headless) {
        tkw_error error;
        window.step = advance;
        window.user = play;
        if (!tkw_window_run(play->world, &window, &error)) return;
        if (error.status != TKW_ERROR_MISSING || tkw_steps(play->world)) {
            *play->error = error;
            return;
        }
        fprintf(stderr, "second-hand: %s, so the game plays itself\n", error.message);
    }
    run_headless(play);
}

/* Sets the error, unless the game has ended as it was meant to. */
static void judge(const Play *play, const tkw_session_info *info)
{
    const Coop *options = &play->options;
    char *text = play->error->message;
    const size_t room = sizeof play->error->message;
    if (is_last_step_agreed(play, info)) return;
    if (has_reached_last_step(play, info) && !play->hash)
        snprintf(text, room, "joined after step %" PRIu64 ", so its hash is not known here",
                 options->steps);
    else if (info->ending && options->join && !info->confirmed)
        snprintf(text, room, "cannot join %.100s: %.400s", options->join, info->message);
    else if (options->steps)
        snprintf(text, room, "the game has ended before step %" PRIu64 " was confirmed: %.400s",
                 options->steps, info->ending ? info->message : "it was quit here");
    else if (info->ending && info->ending != TKW_ENDING_LEFT)
        snprintf(text, room, "the game has broken off: %.400s", info->message);
    else
        return;
    play->error->status = TKW_ERROR_MISSING;
}

static void report(const Play *play, const tkw_session_info *info, const tkw_render_desc *view)
{
    const Coop *options = &play->options;
    if (info->ending == TKW_ENDING_LEFT && !options->steps) puts("The host has left");
    printf("Score %d\n", game_of(play->world)->score);
    if (options->png && tkw_screenshot(play->world, view, options->png, play->error)) return;
    if (options->png) printf("The picture is in %s\n", options->png);
    if (options->steps)
        printf("confirmed step %" PRIu64 " hash %016" PRIx64 "\n", options->steps, play->hash);
}

tkw_status play_coop(tkw_world *world, const Coop *options, const tkw_window_desc *window,
                     tkw_error *error)
{
    Play play = {*options, world, .error = error};
    if (!add_crew(world)) return TKW_ERROR_MEMORY;
    add_status(world);
    if (!open_session(&play)) return error->status;
    if (options->host)
        printf("Hosting on port %d\n", tkw_session_get(play.session).port);
    else
        printf("Joining %s\n", options->join);
    fflush(stdout);

    run(&play, *window);
    const tkw_session_info info = tkw_session_get(play.session);
    tkw_session_close(play.session);
    if (!error->status) judge(&play, &info);
    if (!error->status) report(&play, &info, &window->view);
    return error->status;
}
