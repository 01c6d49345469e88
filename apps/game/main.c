/* The command line, and running a game for one with a window or without. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tickwork/window.h>

#ifdef GAME_HAS_INSPECTOR
#include <tickwork/inspect.h>
#endif

#ifdef GAME_HAS_SOUND
#include "sound/sound.h"
#endif

#include "coop/play.h"
#include "game.h"

enum { BAD_USAGE = 2, DEMO_STEPS = 6236 /* a good moment for a picture */ };

static const char usage[] =
    "usage: second-hand [OPTION...]\n"
    "\n"
    "An arcade game, made with Tickwork. Arrows move, Space fires, R rewinds while it is held,\n"
    "Esc pauses, F5 saves and F9 loads. With no display it plays itself and writes a picture.\n"
    "\n"
    "  --fullscreen    fill the screen\n"
    "  --mute          play no sound\n"
    "  --autoplay      watch it play itself\n"
    "  --headless      open no window; play itself, or replay, as fast as it can\n"
    "  --steps N       end after N sixtieths of a second (headless default: at the boss)\n"
    "  --png FILE      write the last picture (headless default: second-hand.png)\n"
    "  --save FILE     the quick save (default: .second-hand.save in your home folder)\n"
    "  --record FILE   write the input of the whole game\n"
    "  --replay FILE   play that again, and check that it ends with the same hash\n"
    "  --threads N     run batch systems on N threads (default: 1)\n"
    "  --inspect       print the address of a page that shows the world as it runs\n"
    "  --port N        that page's port; an open page then outlasts a restart\n"
    "  --verbose       print what happens\n"
    "  --help          show this\n"
    "\n"
    "Two can play together. There is then no rewind, pause or save, and Esc quits.\n"
    "\n"
    "  --host ADDRESS:PORT   play, and let another join; 0.0.0.0:7777 is on all your networks\n"
    "  --join ADDRESS:PORT   join a host's game, at any time\n"
    "  --password WORD       ask for this of the guest, or give it to the host\n"
    "\n"
    "Such a game runs in real time, even with --headless. With --steps N it ends once both have\n"
    "the host's step N, and prints that step's hash.\n";

typedef struct Program {
    bool fullscreen, mute, autoplay, headless, inspect, help;
    const char *png, *record, *replay;
    long steps, threads, port, stepped;
    Host host;
    Coop coop;
    Pilot pilot;
    tkw_status status;
} Program;

typedef struct Option {
    const char *name;
    bool *flag;
    const char **text;
    long *number, most;
} Option;

static bool read_value(const Option *option, const char *value)
{
    if (!value || !*value) {
        fprintf(stderr, "second-hand: %s needs a value\n", option->name);
        return false;
    }
    if (option->text) {
        *option->text = value;
        return true;
    }
    char *end;
    errno = 0;
    *option->number = strtol(value, &end, 10);
    if (!*end && !errno && *option->number >= 1 && *option->number <= option->most) return true;
    fprintf(stderr, "second-hand: %s takes a whole number from 1 to %ld, not \"%s\"\n",
            option->name, option->most, value);
    return false;
}

/* Why these options do not go together, or NULL. */
static const char *conflict_in(const Program *program)
{
    const Coop *coop = &program->coop;
    const bool records = program->record || program->replay;
    if (coop->host && coop->join) return "give --host or --join, but not both";
    if (program->port && !program->inspect) return "--port goes with --inspect";
    if (coop->password && !program->host.coop) return "--password goes with --host or --join";
    if (program->host.coop && (records || program->host.save_path))
        return "--record, --replay and --save are for playing alone, and not for co-op";
    if (program->host.save_path && records)
        return "a recorded game keeps its quick save in memory; leave out --save";
    return NULL;
}

static bool read_options(Program *program, char **words)
{
    const Option options[] = {
        {"--fullscreen", .flag = &program->fullscreen},
        {"--mute", .flag = &program->mute},
        {"--autoplay", .flag = &program->autoplay},
        {"--headless", .flag = &program->headless},
        {"--steps", .number = &program->steps, .most = INT32_MAX},
        {"--png", .text = &program->png},
        {"--save", .text = &program->host.save_path},
        {"--record", .text = &program->record},
        {"--replay", .text = &program->replay},
        {"--threads", .number = &program->threads, .most = TKW_MAX_THREADS},
        {"--inspect", .flag = &program->inspect},
        {"--port", .number = &program->port, .most = 65535},
        {"--host", .text = &program->coop.host},
        {"--join", .text = &program->coop.join},
        {"--password", .text = &program->coop.password},
        {"--verbose", .flag = &program->host.verbose},
        {"--help", .flag = &program->help},
        {"-h", .flag = &program->help},
    };
    for (; *words; words++) {
        const Option *option = options;
        while (option < options + LENGTH(options) && strcmp(option->name, *words) != 0)
            option++;
        if (option == options + LENGTH(options)) {
            fprintf(stderr, "second-hand: there is no option \"%s\"\n", *words);
            return false;
        }
        if (option->flag)
            *option->flag = true;
        else if (!read_value(option, *++words))
            return false;
    }
    program->host.coop = program->coop.host || program->coop.join;
    const char *conflict = conflict_in(program);
    if (conflict) fprintf(stderr, "second-hand: %s\n", conflict);
    return !conflict;
}

/* False once the game is to end. */
static bool step(tkw_world *world, tkw_time delta, void *user)
{
    Program *program = user;
    if (program->replay) {
        if (!tkw_playback_get(world).left) return false;
        program->status = tkw_playback_step(world);
    } else {
        if (program->autoplay) fly(&program->pilot, world);
        program->status = tkw_step(world, delta);
    }
    return !program->status && ++program->stepped != program->steps;
}

static tkw_status inspect(tkw_world *world, int port, tkw_error *error)
{
#ifdef GAME_HAS_INSPECTOR
    tkw_inspect(world, &(tkw_inspect_desc){.port = port, .width = WIDTH, .height = HEIGHT}, error);
#else
    (void)world, (void)port;
    *error = (tkw_error){TKW_ERROR_MISSING,
                         .message = "this build has no inspector; build with TICKWORK_INSPECT=ON"};
#endif
    return error->status;
}

static tkw_status run_headless(Program *program, tkw_world *world, tkw_window_desc window,
                               tkw_error *error)
{
    program->autoplay = true;
    if (program->inspect) {
        /* Someone is watching, so a tiny window that is never shown keeps it to real time. */
        window.offscreen = window.cpu = window.no_input = true;
        window.fullscreen = false;
        window.frame = NULL;
        window.view.pixel_width = window.view.pixel_height = 64;
        return tkw_window_run(world, &window, error);
    }
    if (!program->replay && !program->steps) program->steps = DEMO_STEPS;
    if (!program->replay && !program->png) program->png = "second-hand.png";
    for (bool going = true; going;)
        going = step(world, STEP, program);
    return TKW_OK;
}

static tkw_status run_coop(Program *program, tkw_world *world, const tkw_window_desc *window,
                           tkw_error *error)
{
#ifdef GAME_HAS_COOP
    Coop *coop = &program->coop;
    coop->steps = (uint64_t)program->steps;
    coop->autoplay = program->autoplay;
    coop->headless = program->headless;
    coop->png = program->png;
    return play_coop(world, coop, window, error);
#else
    (void)program, (void)world, (void)window;
    *error = (tkw_error){TKW_ERROR_MISSING,
                         .message = "this build has no co-op; build with TICKWORK_NET=ON"};
    return error->status;
#endif
}

#ifdef GAME_HAS_SOUND
static tkw_world *unheard; /* the world, until its sound has been added */

/* Sound waits for the first picture, so a game that finds no display looks for no speakers. */
static void start_sound(tkw_window *window, void *user)
{
    (void)window, (void)user;
    if (unheard) add_sound(unheard);
    unheard = NULL;
}
#endif

static tkw_status run(Program *program, tkw_world *world, tkw_error *error)
{
    tkw_window_desc window = {.title = "Second Hand",
                              .view = {.width = WIDTH, .height = HEIGHT},
                              .fullscreen = program->fullscreen,
                              .delta = STEP,
                              .step = step,
                              .user = program};
#ifdef GAME_HAS_SOUND
    unheard = world;
    if (!program->mute && !program->headless) window.frame = start_sound;
#endif
    if (program->replay && tkw_playback_open(world, program->replay, error)) return error->status;
    if (program->record) tkw_record_begin(world);
    if (program->inspect && inspect(world, (int)program->port, error)) return error->status;
    if (program->host.coop) return run_coop(program, world, &window, error);
    if (!program->headless && tkw_window_run(world, &window, error)) {
        if (error->status != TKW_ERROR_MISSING || program->stepped) return error->status;
        fprintf(stderr, "second-hand: %s, so the game plays itself\n", error->message);
        program->headless = true;
    }
    if (program->headless && run_headless(program, world, window, error)) return error->status;
#ifdef GAME_HAS_INSPECTOR
    tkw_inspect_stop(world); /* which brings a world that was scrubbed back to the present */
#endif

    printf("Score %d after %ld steps; hash %016" PRIx64 "\n", game_of(world)->score,
           program->stepped, tkw_hash(world));
    if (program->record && tkw_record_save(world, program->record, error)) return error->status;
    if (program->png && tkw_screenshot(world, &window.view, program->png, error))
        return error->status;
    if (program->png) printf("The picture is in %s\n", program->png);
    return TKW_OK;
}

static bool replayed_truly(const Program *program, tkw_world *world)
{
    const tkw_playback replay = tkw_playback_get(world);
    if (!program->replay || replay.left) return true;
    if (replay.not_comparable)
        return puts("The recording is from another release of Tickwork, so its hash is not "
                    "comparable") >= 0;
    if (replay.last_hash == tkw_hash(world)) return puts("The replay matches the recording") >= 0;
    fprintf(stderr, "second-hand: %s ended differently; is it from another version of the game?\n",
            program->replay);
    return false;
}

int main(int argc, char **argv)
{
    Program program = {0};
    if (!read_options(&program, argv + (argc > 0))) {
        fputs("See second-hand --help.\n", stderr);
        return BAD_USAGE;
    }
    if (program.help) return fputs(usage, stdout) < 0;

    /* A recording must not depend on a file, and its replay must not write over one. */
    char save_path[4096];
    const char *home = getenv("HOME") ? getenv("HOME") : getenv("USERPROFILE");
    snprintf(save_path, sizeof save_path, "%s/.second-hand.save", home && *home ? home : ".");
    if (!program.host.save_path && !program.record && !program.replay)
        program.host.save_path = save_path;

    /* A recording could not follow a branch to a moment that only a longer history has. */
    program.host.long_history = program.inspect && !program.record;
    program.host.detail = program.fullscreen ? 1.5F : 1;

    /* The host's clock is running, so a guest should not spend time on art that nobody will see. */
    if (program.host.coop && program.headless && !program.png && !program.inspect)
        program.host.detail = 0.125F;

    tkw_world *world = tkw_world_new(&(tkw_world_desc){.threads = (int)program.threads});
    tkw_error error = {0};
    const bool ran = world && add_game(world, &program.host) && !run(&program, world, &error);
    if (!ran && error.status) fprintf(stderr, "second-hand: %s\n", error.message);
    const bool well = ran && !program.status && replayed_truly(&program, world);
    tkw_world_free(world);
    return well ? EXIT_SUCCESS : EXIT_FAILURE;
}
