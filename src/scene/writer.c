#include "scene/writer.h"

#include <tickwork/world.h>

#include "scene/format.h"
#include "json/unicode.h"

void tws_empty(tkw_buffer *buffer)
{
    if (buffer && buffer->bytes) buffer->bytes[buffer->size = 0] = 0;
}

/* The reader would refuse such a text. */
static bool fail_limit(tws_writer *writer)
{
    return tws_fail_call(writer->call, TKW_ERROR_LIMIT,
                         "%s: a scene can have %d MiB and %d values, %d deep; use a save instead",
                         writer->source, TWS_MOST_TEXT >> 20, TWJ_MOST_VALUES, TWJ_MOST_NESTING);
}

static bool grow(tws_writer *writer, size_t length)
{
    tkw_buffer grown = writer->out;
    if (!grown.bytes) grown.allocator = *tkw_world_allocator(writer->call->world);
    grown.room = TW_MAX(2 * length, 256);
    grown.bytes = grown.allocator.alloc(grown.room, 1, grown.allocator.user);
    if (!grown.bytes)
        return tws_fail_call(writer->call, TKW_ERROR_MEMORY, "%s: out of memory", writer->source);
    if (writer->out.bytes) memcpy(grown.bytes, writer->out.bytes, grown.size);
    tkw_buffer_free(&writer->out);
    writer->out = grown;
    return true;
}

static void append(tws_writer *writer, const char *text, size_t size)
{
    if (writer->marking || writer->call->error.status) return;
    const size_t length = writer->out.size + size;
    if (length > TWS_MOST_TEXT || writer->values >= TWJ_MOST_VALUES) {
        fail_limit(writer);
    } else if (length < writer->out.room || grow(writer, length)) {
        memcpy(writer->out.bytes + writer->out.size, text, size);
        writer->out.bytes[writer->out.size = length] = 0;
    }
}

void tws_write_plain(tws_writer *writer, const char *text)
{
    append(writer, text, strlen(text));
}

static void new_line(tws_writer *writer)
{
    append(writer, "\n", 1);
    for (int i = 0; i < writer->depth; i++)
        append(writer, "  ", 2);
}

void tws_open(tws_writer *writer, char bracket, tws_layout layout)
{
    append(writer, &bracket, 1);
    if (++writer->depth > TWJ_MOST_NESTING) fail_limit(writer);
    if (layout == TWS_ONE_LINE && !writer->line_depth) writer->line_depth = writer->depth;
    writer->has_items = false;
}

void tws_close(tws_writer *writer, char bracket)
{
    writer->depth--;
    if (writer->has_items && !writer->line_depth) new_line(writer);
    if (writer->line_depth > writer->depth) writer->line_depth = 0;
    append(writer, &bracket, 1);
    writer->has_items = true;
}

void tws_begin_item(tws_writer *writer)
{
    if (writer->has_items) tws_write_plain(writer, writer->line_depth ? ", " : ",");
    if (!writer->line_depth) new_line(writer);
    writer->has_items = true;
    writer->values += !writer->marking;
}

void tws_write_key(tws_writer *writer, const char *key)
{
    tws_begin_item(writer);
    tws_write_name(writer, key);
    append(writer, ": ", 2);
}

static void write_escape(tws_writer *writer, char c)
{
    static const char plain[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    const char *known = strchr(plain, c);
    char escape[8];
    if (known)
        snprintf(escape, sizeof escape, "\\%c", letters[known - plain]);
    else
        snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)c);
    tws_write_plain(writer, escape);
}

static void write_escaped(tws_writer *writer, const char *text, size_t length)
{
    size_t start = 0;
    for (size_t at = 0; at < length; at++) {
        if ((unsigned char)text[at] >= ' ' && text[at] != '"' && text[at] != '\\') continue;
        append(writer, text + start, at - start);
        write_escape(writer, text[at]);
        start = at + 1;
    }
    append(writer, text + start, length - start);
}

void tws_write_string(tws_writer *writer, const char *text, size_t length)
{
    append(writer, "\"", 1);
    write_escaped(writer, text, length);
    append(writer, "\"", 1);
}

void tws_write_path(tws_writer *writer, const char *type, const char *field)
{
    append(writer, "\"", 1);
    write_escaped(writer, type, strlen(type));
    append(writer, ".", 1);
    write_escaped(writer, field, strlen(field));
    append(writer, "\"", 1);
}

void tws_write_name(tws_writer *writer, const char *name)
{
    if (writer->marking) return;
    if (!twj_is_utf8(name, strlen(name)))
        tws_fail_call(writer->call, TKW_ERROR_DATA,
                      "%s: the name \"%.60s\" is not UTF-8, so JSON cannot hold it; change it",
                      writer->source, name);
    tws_write_string(writer, name, strlen(name));
}
