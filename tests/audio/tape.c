#define _POSIX_C_SOURCE 200809L
#include "audio/tape.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "support/fixture.h"

enum { IN_FLIGHT = 2048 /* frames that may be mixed and not yet written */ };

static char path[512];
static sample *samples;

static void remove_tape(void)
{
    unlink(path);
    free(samples);
}

void insert_tape(void)
{
    if (!*path) {
        const char *folder = getenv("TMPDIR");
        snprintf(path, sizeof path, "%s/tickwork-tape-XXXXXX", folder ? folder : "/tmp");
        assert_int_equal(close(mkstemp(path)), 0);
        atexit(remove_tape);
    }
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", path, 1);
    setenv("SDL_DISKAUDIODELAY", "1", 1);
}

static size_t frames_on_tape(void)
{
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    return (size_t)facts.st_size / sizeof(sample);
}

void listen_for(int milliseconds)
{
    const size_t end = frames_on_tape() + IN_FLIGHT + (size_t)milliseconds * RATE / 1000;
    for (int waits = 0; frames_on_tape() < end; waits++) {
        assert_in_range(waits, 0, 60000);
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

const sample *read_tape(size_t *frames)
{
    *frames = frames_on_tape();
    free(samples);
    samples = malloc((*frames + 1) * sizeof *samples);
    FILE *file = fopen(path, "rb");
    assert_int_equal(fread(samples, sizeof *samples, *frames, file), *frames);
    assert_int_equal(fclose(file), 0);
    return samples;
}

sample hear_now(void)
{
    size_t frames;
    listen_for(20);
    const sample *all = read_tape(&frames);
    return all[frames - 1];
}
