/* Messages that say where in a scene a fault is. */
#include <stdarg.h>
#include <stdio.h>

#include "scene/reader.h"

enum { PATH_SIZE = 160, LONGEST_SOURCE = 160 };

/* As in "entities[2].components.Health". One that is too long loses its start. */
static void write_path(const twj_place *place, char path[PATH_SIZE])
{
    char *start = path + PATH_SIZE - 1;
    *start = 0;
    for (; place->outer; place = place->outer) {
        char step[64];
        const size_t length =
            (size_t)(place->key ? snprintf(step, sizeof step, ".%.48s", place->key)
                                : snprintf(step, sizeof step, "[%zu]", place->index));
        if (length + 3 > (size_t)(start - path)) break;
        start = memcpy(start - length, step, length);
    }
    start += *start == '.';
    if (place->outer) memset(start -= 3, '.', 3);
    memmove(path, start, strlen(start) + 1);
}

TW_PRINTF(5, 0)
static void record(tws_reader *reader, size_t offset, const char *path, tkw_status status,
                   const char *format, va_list arguments)
{
    tkw_error *error = &reader->call->error;
    if (error->status) return;
    char cause[sizeof error->message], position[32] = "";
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start across a call */
    vsnprintf(cause, sizeof cause, format, arguments);

    const char *source = reader->source ? reader->source : "";
    const size_t cut = strlen(source) > LONGEST_SOURCE ? strlen(source) - LONGEST_SOURCE : 0;
    if (offset != TWS_NONE) {
        twj_line_and_column(reader->text, offset, &error->line, &error->column);
        snprintf(position, sizeof position, "%s%d:%d", *source ? ":" : "", error->line,
                 error->column);
    }
    tws_fail_call(reader->call, status, "%s%s%s%s%s%s%s", cut ? "..." : "", source + cut, position,
                  *source || *position ? ": " : "", path, *path ? ": " : "", cause);
}

TW_PRINTF(5, 0)
static void record_place(tws_reader *reader, const twj_place *place, bool key, tkw_status status,
                         const char *format, va_list arguments)
{
    char path[PATH_SIZE];
    key |= place->json && place->json == reader->key_as_value;
    write_path((key || !place->json) && place->outer ? place->outer : place, path);
    record(reader, twj_locate(reader->text, place, key).start, path, status, format, arguments);
}

bool tws_fail(tws_reader *reader, const twj_place *place, tkw_status status, const char *format,
              ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_place(reader, place, false, status, format, arguments);
    va_end(arguments);
    return false;
}

bool tws_fail_key(tws_reader *reader, const twj_place *place, tkw_status status, const char *format,
                  ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_place(reader, place, true, status, format, arguments);
    va_end(arguments);
    return false;
}

bool tws_fail_at(tws_reader *reader, size_t offset, tkw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(reader, offset, "", status, format, arguments);
    va_end(arguments);
    return false;
}

bool tws_fail_memory(tws_reader *reader)
{
    return tws_fail_at(reader, TWS_NONE, TKW_ERROR_MEMORY, "out of memory");
}

bool tws_fail_kind(tws_reader *reader, const twj_place *place, const char *wanted)
{
    if (!place->json)
        return tws_fail(reader, place, TKW_ERROR_DATA, "the key \"%s\" is missing; give it %s",
                        place->key, wanted);
    const twj_token token = twj_locate(reader->text, place, false);
    twj_span found = twj_token_text(reader->text, token);
    if (token.kind == '{') found = (twj_span){"an object", strlen("an object")};
    if (token.kind == '[') found = (twj_span){"an array", strlen("an array")};
    return tws_fail(reader, place, TKW_ERROR_DATA, "expected %s, but found %.*s", wanted,
                    (int)TW_MIN(found.size, 60), found.at);
}

bool tws_check(tws_reader *reader, const twj_place *place, tkw_status status)
{
    return !status || tws_fail(reader, place, status, "%s", tws_core_message(reader->call, status));
}
