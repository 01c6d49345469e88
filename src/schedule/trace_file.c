/* Writing a trace in the Trace Event Format. Its times are microseconds. */
#include <inttypes.h>

#include "base/file.h"
#include "base/quote.h"
#include "base/stream.h"
#include "schedule/trace.h"
#include "schedule/workers.h"
#include "world/report.h"

static void put(tkw_writer *out, const char *text)
{
    tkw_put_bytes(out, text, strlen(text));
}

/* With whole numbers, so that no locale can change the point. */
static void put_thousandths(tkw_writer *out, const char *key, uint64_t value)
{
    char text[64];
    snprintf(text, sizeof text, "%s%" PRIu64 ".%03u", key, value / 1000, (unsigned)(value % 1000));
    put(out, text);
}

static void put_thread(tkw_writer *out, uint32_t thread)
{
    char name[24] = "main", text[128];
    if (thread) snprintf(name, sizeof name, "worker %u", (unsigned)thread);
    snprintf(text, sizeof text,
             ",\n{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":1,\"tid\":%u,"
             "\"args\":{\"name\":\"%s\"}}",
             (unsigned)thread + 1, name);
    put(out, text);
}

static void put_event(tkw_writer *out, const tw_trace *trace, const tw_trace_event *event)
{
    static const char *const topics[] = {"step", "world", "phase", "system",
                                         "pass", "world", "system"};
    const char *name = tw_glossary_find(&trace->names, event->name);
    char text[96];
    put(out, ",\n{\"name\":\"");
    for (const char *rest = name ? name : "?"; *rest;)
        put(out, tw_quote_next(&rest, text));
    snprintf(text, sizeof text, "\",\"cat\":\"%s\",\"ph\":\"%c\",\"pid\":1,\"tid\":%u",
             topics[event->topic], event->topic < TW_TRACE_COUNT ? 'X' : 'C',
             (unsigned)event->thread + 1);
    put(out, text);
    put_thousandths(out, ",\"ts\":", event->start - trace->began);
    if (event->topic == TW_TRACE_COUNT)
        put_thousandths(out, ",\"args\":{\"count\":", event->value * 1000);
    else
        put_thousandths(
            out, event->topic == TW_TRACE_TIME ? ",\"args\":{\"us\":" : ",\"dur\":", event->value);
    put(out, event->topic < TW_TRACE_COUNT ? "}" : "}}");
}

static tkw_status write_trace(tkw_world *world, const char *call, tkw_buffer *buffer)
{
    const tw_trace *trace = world->schedule->trace;
    if (!trace)
        return tw_fail(world, TKW_ERROR_MISSING,
                       "%s: there is no trace; call tkw_trace_begin first", call);
    if (!buffer->bytes) *buffer = (tkw_buffer){.allocator = world->allocator};
    tkw_writer out = {
        .allocator = &buffer->allocator,
        .bytes = {.at = (unsigned char *)buffer->bytes, .room = (uint32_t)buffer->room}};
    put(&out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{\"name\":\"process_name\","
              "\"ph\":\"M\",\"pid\":1,\"args\":{\"name\":\"Tickwork\"}}");
    for (uint32_t thread = 0; thread < world->schedule->workers->count; thread++)
        put_thread(&out, thread);
    for (uint64_t at = trace->count - TW_MIN(trace->count, trace->room); at < trace->count; at++)
        put_event(&out, trace, &trace->ring[at % trace->room]);
    put(&out, "\n]}\n");
    buffer->bytes = (char *)out.bytes.at;
    buffer->size = out.failed ? 0 : out.bytes.count;
    buffer->room = out.bytes.room;
    return out.failed ? tw_fail_memory(world, call, NULL) : TKW_OK;
}

static tkw_status save_trace(tkw_world *world, const char *call, const char *path)
{
    tkw_buffer buffer = {0};
    const tkw_status status = write_trace(world, call, &buffer);
    const int error = status ? 0 : tkw_file_replace(path, buffer.bytes, buffer.size);
    tkw_buffer_free(&buffer);
    if (!error) return status;
    return tw_fail(world, TKW_ERROR_FILE, "%.300s: cannot write it: %s", path, strerror(error));
}

tkw_status tkw_trace_save(tkw_world *world, const char *path, tkw_error *error)
{
    static const char call[] = "tkw_trace_save";
    if (error) *error = (tkw_error){0};
    tkw_status status = tw_refuse_in_callback(world, call);
    if (status && error)
        snprintf(error->message, sizeof error->message, "%s: refused inside a callback", call);
    if (status) return error ? error->status = status : status;

    tkw_error *outer = tkw_divert_errors(world, error);
    status = path ? save_trace(world, call, path)
                  : tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the path is NULL", call);
    tkw_divert_errors(world, outer);
    return status;
}

tkw_status tkw_trace_write(tkw_world *world, tkw_buffer *buffer)
{
    static const char call[] = "tkw_trace_write";
    if (!buffer) return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the buffer is NULL", call);
    const tkw_status status = tkw_refuse_in_batch(world, call);
    return status ? status : write_trace(world, call, buffer);
}
