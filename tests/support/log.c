#include "support/log.h"

#include <stdio.h>
#include <string.h>

enum { KEPT_LINES = 16, LINE_SIZE = 1024 };

static struct {
    size_t count;
    unsigned statuses; /* a bit for each */
    bool malformed;
    struct {
        tkw_status status;
        char text[LINE_SIZE];
    } lines[KEPT_LINES];
} captured;

void log_capture(tkw_status status, const char *message, void *user)
{
    (void)user;
    if (message[0] == '\0' || strchr(message, '\n')) captured.malformed = true;
    captured.statuses |= 1U << status;
    if (captured.count < KEPT_LINES) {
        captured.lines[captured.count].status = status;
        (void)snprintf(captured.lines[captured.count].text, LINE_SIZE, "%s", message);
    }
    captured.count++;
}

void log_clear(void)
{
    captured.count = 0;
    captured.statuses = 0;
    captured.malformed = false;
}

size_t log_count(void)
{
    return captured.count;
}

static size_t kept_lines(void)
{
    return captured.count < KEPT_LINES ? captured.count : KEPT_LINES;
}

static bool claim(bool as_expected)
{
    if (!as_expected) {
        (void)fprintf(stderr, "the log has %zu lines\n", captured.count);
        for (size_t i = 0; i < kept_lines(); i++)
            (void)fprintf(stderr, "    %s: %s\n", tkw_status_name(captured.lines[i].status),
                          captured.lines[i].text);
    }
    log_clear();
    return as_expected;
}

static bool has_words(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (!strstr(text, *words)) return false;
    return true;
}

static bool says(tkw_status status, const char *const *words)
{
    if (captured.malformed || captured.statuses != 1U << status) return false;
    for (size_t i = 0; i < kept_lines(); i++)
        if (has_words(captured.lines[i].text, words)) return true;
    return false;
}

bool log_claim_none(void)
{
    return claim(captured.count == 0);
}

bool log_claim_one(tkw_status status, const char *const *words)
{
    return claim(captured.count == 1 && says(status, words));
}

bool log_claim_some(tkw_status status, const char *const *words)
{
    return claim(says(status, words));
}
