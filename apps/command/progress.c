/* The line that shows how far a long run has come. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <time.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "command.h"

static const double patience = 0.5, refresh = 0.1; /* seconds */

static struct {
    bool wanted;
    double began, due;
    int width; /* of what is on the screen */
} line;

static double seconds_now(void)
{
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void progress_begin(void)
{
    line.wanted = isatty(fileno(stderr));
    line.began = seconds_now();
    line.due = line.began + patience;
}

void progress_show(int64_t done, int64_t total)
{
    if (!line.wanted || total <= 0) return;
    const double now = seconds_now(), share = (double)done / (double)total;
    if (now < line.due) return;
    line.due = now + refresh;

    char text[100];
    const int width =
        snprintf(text, sizeof text, "step %" PRId64 " of %" PRId64 " (%d%%), %.0f s left", done,
                 total, (int)(100 * share), (now - line.began) * (1 - share) / share);
    if (width > line.width) line.width = width;
    fprintf(stderr, "\r%-*s", line.width, text);
}

void progress_erase(void)
{
    if (line.width) fprintf(stderr, "\r%*s\r", line.width, "");
    line.width = 0;
}
