/* The command line. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

void options_print_help(void)
{
    fputs("usage: tickwork run FILE [--headless] [--steps N] [--dt DURATION] [--threads N]\n"
          "                         [--dump FILE|-] [--save FILE] [--png FILE] [--hash]\n"
          "                         [--inspect [--port N]]\n"
          "       tickwork check FILE\n"
          "       tickwork draw MAP OUT.png\n"
          "       tickwork query FILE SEARCH [--json] [--disabled]\n"
          "       tickwork diff FILE FILE\n"
          "       tickwork dump FILE\n"
          "       tickwork parts FILE [--json]\n"
          "       tickwork inspect FILE [--port N]\n"
          "\n"
          "FILE is a JSON scene, a map from Tiled or a save.\n"
          "\"run\" steps it with the built-in 2D systems. \"draw\" draws a whole map.\n"
          "\"check\" loads it, with its images and fonts, and names the first fault.\n"
          "The rest open any program's save. \"query\" prints the solutions of a search,\n"
          "such as 'Ship, Health.points < 10'. \"diff\" lists what differs, \"dump\" prints\n"
          "a scene, and \"parts\" lists the state that is outside the entities.\n"
          "\"inspect\" prints the URL of a page that shows the file, until interrupted.\n"
          "\n"
          "  --json         print JSON in place of a table\n"
          "  --disabled     search the disabled entities too\n"
          "  --port N       the inspector's port; an open page then outlasts a restart\n"
          "\n"
          "For \"run\":\n"
          "  --headless     open no window, and step as fast as possible\n"
          "  --steps N      stop after N steps (default: when the window is closed;\n"
          "                 with --headless, 0)\n"
          "  --dt DURATION  each step's length, such as 0.5 or 250ms (default: 1/60s)\n"
          "  --threads N    how many threads run batch systems (default: 1)\n"
          "  --inspect      print the URL of a page that shows the world; with --headless\n"
          "                 and no --steps, run in real time until interrupted\n"
          "  --help         show this\n"
          "  --version      show the version\n"
          "\n"
          "When the run ends:\n"
          "  --dump FILE|-  write the world as a scene, to a file or to stdout\n"
          "  --save FILE    write a save, from which \"run\" goes on exactly\n"
          "  --png FILE     write a picture of 1280 x 720 pixels\n"
          "  --hash         print the world's hash as the last line of stdout\n"
          "\n"
          "Exit status: 0, 1 for a bad file or a failed run, 2 for bad usage.\n"
          "That of \"diff\" is 0 for the same, 1 for different, and 2 for any failure.\n",
          stdout);
}

static const char *const verbs[] = {
    [RUN] = "run",   [CHECK] = "check", [DRAW] = "draw",   [QUERY] = "query",
    [DIFF] = "diff", [DUMP] = "dump",   [PARTS] = "parts", [INSPECT] = "inspect"};

static bool is(const char *text, const char *word)
{
    return strcmp(text, word) == 0;
}

static bool read_whole(const char *text, int64_t least, int64_t most, int64_t *whole)
{
    char *end;
    errno = 0;
    *whole = strtoll(text, &end, 10);
    return end != text && !*end && !errno && *whole >= least && *whole <= most;
}

static bool set_steps(options *chosen, const char *text)
{
    return read_whole(text, 0, INT64_MAX, &chosen->steps) ||
           complain("--steps takes a whole number from 0, not \"%s\"", text);
}

static bool set_threads(options *chosen, const char *text)
{
    int64_t threads;
    if (!read_whole(text, 1, TKW_MAX_THREADS, &threads))
        return complain("--threads takes a whole number from 1 to %d, not \"%s\"", TKW_MAX_THREADS,
                        text);
    chosen->threads = (int)threads;
    return true;
}

static bool set_port(options *chosen, const char *text)
{
    int64_t port;
    if (!read_whole(text, 1, 65535, &port))
        return complain("--port takes a whole number from 1 to 65535, not \"%s\"", text);
    chosen->port = (int)port;
    return true;
}

static bool set_delta(options *chosen, const char *text)
{
    tkw_time *delta = &chosen->delta;
    return (tkw_parse_duration(text, delta) && *delta > 0 && *delta != TKW_NEVER) ||
           complain("--dt takes a duration above zero, such as 0.5, 250ms or 1/60s, not \"%s\"",
                    text);
}

/* An option sets a flag or a path, or has a function that reads its value. */
typedef struct option {
    const char *name;
    bool *flag;
    const char **path;
    bool (*set)(options *chosen, const char *text);
    verb verb; /* the command that it is for */
} option;

static option find_option(options *chosen, const char *name, size_t length)
{
    const option all[] = {
        {"--headless", .flag = &chosen->headless},
        {"--hash", .flag = &chosen->hash},
        {"--inspect", .flag = &chosen->inspect},
        {"--port", .set = set_port, .verb = chosen->verb == INSPECT ? INSPECT : RUN},
        {"--steps", .set = set_steps},
        {"--dt", .set = set_delta},
        {"--threads", .set = set_threads},
        {"--dump", .path = &chosen->dump},
        {"--save", .path = &chosen->save},
        {"--png", .path = &chosen->png},
        {"--json", .flag = &chosen->json, .verb = chosen->verb == PARTS ? PARTS : QUERY},
        {"--disabled", .flag = &chosen->disabled, .verb = QUERY},
    };
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (strlen(all[i].name) == length && strncmp(all[i].name, name, length) == 0) return all[i];
    return (option){0};
}

/* Takes "--name", "--name=value" or "--name value", and leaves `*at` on the last word of it. */
static bool take_option(options *chosen, char ***at)
{
    const char *word = **at;
    const size_t length = strcspn(word, "=");
    const option found = find_option(chosen, word, length);
    if (!found.name) return complain("there is no option \"%.*s\"", (int)length, word);
    if (chosen->verb != found.verb)
        return complain("%s is for \"%s\", not \"%s\"", found.name, verbs[found.verb],
                        verbs[chosen->verb]);

    const char *value = word[length] ? word + length + 1 : NULL;
    if (found.flag) {
        *found.flag = true;
        return !value || complain("%s takes no value", found.name);
    }
    if (!value && (*at)[1] && strncmp((*at)[1], "--", 2) != 0) value = *++*at;
    if (!value || !*value) return complain("%s needs a value", found.name);
    if (found.set) return found.set(chosen, value);
    if (is(value, "-") && found.path != &chosen->dump)
        return complain("%s needs a file; only --dump takes \"-\"", found.name);
    *found.path = value;
    return true;
}

static bool take_operand(options *chosen, const char *word)
{
    const bool takes_two = chosen->verb == QUERY || chosen->verb == DIFF || chosen->verb == DRAW;
    if (!chosen->file)
        chosen->file = word;
    else if (takes_two && !chosen->second)
        chosen->second = word;
    else if (chosen->verb == QUERY)
        return complain("\"%s\" is one word too many; put the search in single quotes", word);
    else if (takes_two)
        return complain("give two files, and not \"%s\" too", word);
    else
        return complain("give one file, not both \"%s\" and \"%s\"", chosen->file, word);
    return true;
}

static bool has_operands(const options *chosen)
{
    if (!chosen->file || !*chosen->file) return complain("name a scene, a map or a save");
    if (chosen->verb == QUERY && !chosen->second)
        return complain("give a search after the file, such as 'Transform2D.x > 0'");
    if (chosen->verb == DRAW && (!chosen->second || !*chosen->second || is(chosen->second, "-")))
        return complain("name the PNG file to write, after the map");
    if (chosen->verb == DRAW && !is(chosen->file, "-") &&
        is_same_output(chosen->file, chosen->second))
        return complain("the picture would replace \"%s\"; give it a file of its own",
                        chosen->file);
    if (chosen->verb != DIFF) return true;
    if (!chosen->second || !*chosen->second) return complain("name a second scene or save");
    return !is(chosen->file, "-") || !is(chosen->second, "-") ||
           complain("only one of the two files can be stdin");
}

static bool take_verb(options *chosen, const char *word)
{
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++)
        if (is(word, verbs[i])) return chosen->verb = (verb)i, true;
    return complain("there is no command \"%s\"; begin with run, check, draw, query, diff, dump, "
                    "parts or inspect",
                    word);
}

static bool take_words(options *chosen, char **words)
{
    bool only_files = false;
    for (char **at = words; *at; at++) {
        if (!only_files && is(*at, "--")) {
            only_files = true;
        } else if (!only_files && **at == '-' && (*at)[1]) {
            if (!take_option(chosen, &at)) return false;
        } else if (!take_operand(chosen, *at)) {
            return false;
        }
    }
    return has_operands(chosen);
}

static bool are_outputs_apart(const options *chosen)
{
    const char *const paths[] = {chosen->dump, chosen->save, chosen->png};
    for (int i = 0; i < 3; i++)
        if (paths[i] && paths[(i + 1) % 3] && is_same_output(paths[i], paths[(i + 1) % 3]))
            return complain("two outputs go to \"%s\"; give each its own file", paths[i]);
    return true;
}

bool options_parse(options *chosen, int argc, char **argv)
{
    *chosen = (options){.verb = RUN, .steps = -1, .delta = TKW_SECOND / 60, .threads = 1};
    for (int i = 1; i < argc && !is(argv[i], "--"); i++) {
        if (is(argv[i], "--help") || is(argv[i], "-h")) chosen->verb = HELP;
        if (is(argv[i], "--version")) chosen->verb = VERSION;
        if (chosen->verb != RUN) return true;
    }
    if (argc < 2)
        return complain("name a command: run, check, draw, query, diff, dump, parts or inspect");
    if (!take_verb(chosen, argv[1]) || !take_words(chosen, argv + 2) || !are_outputs_apart(chosen))
        return false;

    if (chosen->port && chosen->verb == RUN && !chosen->inspect)
        return complain("--port is the inspector's; give --inspect too");
    if (chosen->headless && !chosen->inspect && chosen->steps < 0) chosen->steps = 0;
    return chosen->steps <= (TKW_NEVER - 1) / chosen->delta ||
           complain("--steps times --dt is past the end of time, at 414 years; lower one of them");
}
