/* Writing described values. */
#include <inttypes.h>
#include <math.h>

#include "scene/field.h"
#include "scene/unit.h"
#include "scene/writer.h"
#include "json/unicode.h"

void tws_write_unsigned(tws_writer *writer, uint64_t number)
{
    char text[TWJ_NUMBER_SIZE];
    snprintf(text, sizeof text, "%" PRIu64, number);
    tws_write_plain(writer, text);
}

void tws_write_duration(tws_writer *writer, tkw_time time)
{
    char text[TWJ_NUMBER_SIZE] = "\"never\"";
    if (time != TKW_NEVER) tws_format_seconds(text, time);
    tws_write_plain(writer, text);
}

void tws_write_entity(tws_writer *writer, tkw_entity entity)
{
    tkw_world *world = writer->call->world;
    const bool in_dump = writer->marking || writer->ids;
    const bool left_out = writer->declaring || (in_dump && tkw_is_local(entity));
    const char *name = left_out ? NULL : tkw_name(world, entity);
    if (name && !in_dump && !twj_is_utf8(name, strlen(name))) name = NULL;

    /* A shared entity's name hides the same name of a local one. */
    if (name && (!tkw_is_local(entity) || tkw_same(tkw_named(world, name), entity))) {
        tws_write_name(writer, name);
    } else if (left_out || !tkw_alive(world, entity)) {
        tws_write_plain(writer, "null");
    } else if (writer->marking) {
        writer->ids[entity.index] = 1;
    } else if (writer->ids) {
        tws_write_unsigned(writer, writer->ids[entity.index]);
    } else {
        tws_open(writer, '{', TWS_ONE_LINE);
        tws_write_key(writer, "index");
        tws_write_unsigned(writer, entity.index);
        tws_write_key(writer, "generation");
        tws_write_unsigned(writer, entity.generation);
        tws_close(writer, '}');
    }
}

static void write_real(tws_writer *writer, const void *at, bool single)
{
    float narrow;
    double value;
    if (single)
        value = *(float *)memcpy(&narrow, at, sizeof narrow);
    else
        memcpy(&value, at, sizeof value);
    char text[TWJ_NUMBER_SIZE];
    if (isfinite(value)) twj_format_real(text, value, single);
    tws_write_plain(writer, isfinite(value) ? text
                            : isnan(value)  ? "\"nan\""
                            : value > 0     ? "\"inf\""
                                            : "\"-inf\"");
}

static const char *constant_name(const tkw_field *field, tkw_number number)
{
    if (field->meaning != TKW_MEANS_ENUM) return NULL;
    for (const tkw_constant *constant = field->type->constants; constant->name; constant++) {
        const tkw_number own = tws_constant_number(field, constant);
        if (own.negative == number.negative && own.magnitude == number.magnitude)
            return constant->name;
    }
    return NULL;
}

static void write_integer(tws_writer *writer, const tkw_field *field, const void *at)
{
    const tkw_number number = tkw_number_read(field->kind, at);
    const char *constant = constant_name(field, number);
    if (constant) {
        tws_write_name(writer, constant);
    } else if (field->meaning == TKW_MEANS_TIME) {
        tkw_time time = 0;
        tkw_number_write(TKW_KIND_I64, &time, number);
        tws_write_duration(writer, time);
    } else if (field->kind == TKW_KIND_BOOL) {
        tws_write_plain(writer, number.magnitude ? "true" : "false");
    } else {
        if (number.negative) tws_write_plain(writer, "-");
        tws_write_unsigned(writer, number.magnitude);
    }
}

static void write_element(tws_writer *writer, const tkw_field *field, const void *at)
{
    tkw_entity entity;
    if (field->kind == TKW_KIND_STRUCT)
        tws_write_value(writer, field->type, at);
    else if (field->kind == TKW_KIND_ENTITY)
        tws_write_entity(writer, *(tkw_entity *)memcpy(&entity, at, sizeof entity));
    else if (writer->marking)
        return;
    else if (field->kind == TKW_KIND_F32 || field->kind == TKW_KIND_F64)
        write_real(writer, at, field->kind == TKW_KIND_F32);
    else
        write_integer(writer, field, at);
}

static void write_elements(tws_writer *writer, const tkw_field *field, const void *at, size_t count)
{
    const size_t size = tkw_element_size(field);
    tws_open(writer, '[', TWS_ONE_LINE);
    for (size_t i = 0; i < count; i++) {
        tws_begin_item(writer);
        write_element(writer, field, (const unsigned char *)at + i * size);
    }
    tws_close(writer, ']');
}

static void write_text(tws_writer *writer, const char *text, size_t room)
{
    const char *end = memchr(text, 0, room);
    const size_t length = end ? (size_t)(end - text) : room;
    if (end && twj_is_utf8(text, length))
        tws_write_string(writer, text, length);
    else
        write_elements(writer, &(tkw_field){.kind = TKW_KIND_U8}, text, length);
}

static void write_growable(tws_writer *writer, const tkw_field *field, const void *at)
{
    tws_growable array;
    memcpy(&array, at, sizeof array);
    const char *text = array.items ? (const char *)array.items : "";
    if (field->kind == TKW_KIND_STRING)
        write_text(writer, text, strlen(text) + 1);
    else
        write_elements(writer, field, array.items, array.items ? array.count : 0);
}

void tws_write_field(tws_writer *writer, const tkw_field *field, const void *at)
{
    const size_t size = tkw_element_size(field);
    if (field->growable)
        write_growable(writer, field, at);
    else if (field->kind == TKW_KIND_STRING)
        write_text(writer, at, field->size);
    else if (field->size > size)
        write_elements(writer, field, at, field->size / size);
    else
        write_element(writer, field, at);
}

static void write_raw(tws_writer *writer, const unsigned char *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    tws_write_plain(writer, "\"");
    for (size_t i = 0; i < size; i++)
        tws_write_plain(writer, (const char[]){digits[bytes[i] >> 4], digits[bytes[i] & 15], 0});
    tws_write_plain(writer, "\"");
}

static void write_zeros(tws_writer *writer, const tkw_type *type)
{
    const tkw_allocator *allocator = tkw_world_allocator(writer->call->world);
    void *zeros = allocator->alloc(type->size, type->align, allocator->user);
    if (!zeros) {
        tws_fail_call(writer->call, TKW_ERROR_MEMORY, "%s: out of memory", writer->source);
        return;
    }
    tws_write_value(writer, type, memset(zeros, 0, type->size));
    allocator->free(zeros, type->size, allocator->user);
}

/* The bytes of a value that has a copy hook and no fields are addresses, and are left out. */
void tws_write_value(tws_writer *writer, const tkw_type *type, const void *value)
{
    if (!value) value = type->defaults;
    if (!type->size || (!type->fields && type->copy)) {
        tws_write_plain(writer, "{}");
    } else if (!value) {
        write_zeros(writer, type);
    } else if (!type->fields) {
        write_raw(writer, value, type->size);
    } else {
        tws_open(writer, '{', TWS_ONE_LINE);
        for (const tkw_field *field = type->fields; field->name; field++) {
            if (!tws_is_written(field)) continue;
            tws_write_key(writer, field->name);
            tws_write_field(writer, field, (const unsigned char *)value + field->offset);
        }
        tws_close(writer, '}');
    }
}
