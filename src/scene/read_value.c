/* Reading structs, arrays, strings and raw bytes. */
#include "scene/read_value.h"

#include "scene/field.h"

static void fill_defaults(void *value, const tkw_type *type, size_t size)
{
    if (type && type->defaults)
        memcpy(value, type->defaults, size);
    else
        memset(value, 0, size);
}

void *tws_new_value(tws_reader *reader, const twj_place *place, const tkw_type *type,
                    const void *base)
{
    void *value = tws_scratch(reader, place, type->size);
    if (value && base) return memcpy(value, base, type->size);
    if (value) fill_defaults(value, type, type->size);
    return value;
}

static bool read_element(tws_reader *reader, const twj_place *place, const tkw_field *field,
                         void *at)
{
    return field->kind == TKW_KIND_STRUCT ? tws_read_value(reader, place, field->type, at)
                                          : tws_read_scalar(reader, place, field, at);
}

static bool read_elements(tws_reader *reader, const twj_place *place, const tkw_field *field,
                          unsigned char *at, size_t room)
{
    if (!json_is_array(place->json)) return tws_fail_kind(reader, place, "an array");
    if (json_array_size(place->json) > room)
        return tws_fail(reader, place, TKW_ERROR_DATA,
                        "it has %zu items, and there is room for %zu", json_array_size(place->json),
                        room);
    const size_t size = tkw_element_size(field);
    for (twj_place item = {.outer = place}; twj_next(&item);)
        if (!read_element(reader, &item, field, at + item.index * size)) return false;
    return true;
}

/* Text that is not UTF-8, or that leaves no room for a zero, is written as an array of bytes. */
static bool read_text(tws_reader *reader, const twj_place *place, unsigned char *at, size_t room)
{
    memset(at, 0, room);
    if (json_is_array(place->json))
        return read_elements(reader, place, &(tkw_field){.kind = TKW_KIND_U8}, at, room);
    if (!json_is_string(place->json)) return tws_fail_kind(reader, place, "text in double quotes");
    const size_t length = json_string_length(place->json);
    if (length >= room)
        return tws_fail(reader, place, TKW_ERROR_DATA,
                        "the text takes %zu bytes, and there is room for %zu; shorten it", length,
                        room - 1);
    memcpy(at, json_string_value(place->json), length);
    return true;
}

static bool read_growable_text(tws_reader *reader, const twj_place *place, void *at)
{
    const size_t room = json_array_size(place->json) + json_string_length(place->json) + 1;
    unsigned char *text = tws_scratch(reader, place, room);
    if (!text || !read_text(reader, place, text, room)) return false;
    const tkw_string string = {(const char *)text, (uint32_t)strlen((const char *)text), 0};
    memcpy(at, &string, sizeof string);
    return true;
}

static bool read_growable(tws_reader *reader, const twj_place *place, const tkw_field *field,
                          void *at)
{
    const size_t size = tkw_element_size(field), count = json_array_size(place->json);
    const tws_growable array = {tws_scratch(reader, place, (uint64_t)count * size), (uint32_t)count,
                                0};
    if (!array.items) return false;
    for (size_t i = 0; i < count; i++)
        fill_defaults(array.items + i * size, field->kind == TKW_KIND_STRUCT ? field->type : NULL,
                      size);
    memcpy(at, &array, sizeof array);
    return read_elements(reader, place, field, array.items, count);
}

/* A description cannot tell an array of one from a single element, so either form serves. */
bool tws_read_field(tws_reader *reader, const twj_place *place, const tkw_field *field, void *at)
{
    if (field->kind == TKW_KIND_STRING)
        return field->growable ? read_growable_text(reader, place, at)
                               : read_text(reader, place, at, field->size);
    if (field->growable) return read_growable(reader, place, field, at);
    const size_t count = field->size / tkw_element_size(field);
    return count > 1 || json_array_size(place->json) == 1
               ? read_elements(reader, place, field, at, count)
               : read_element(reader, place, field, at);
}

static int hex_digit(char c)
{
    if (c >= '0' && c <= '9') return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

static bool read_raw(tws_reader *reader, const twj_place *place, const tkw_type *type,
                     unsigned char *value)
{
    if (json_is_object(place->json) && !json_object_size(place->json)) return true;
    if (!type->size)
        return tws_fail(reader, place, TKW_ERROR_DATA,
                        "%.60s is a tag, which has no value; write {}", type->name);
    if (type->copy)
        return tws_fail(reader, place, TKW_ERROR_DATA,
                        "%.60s owns memory and has no field list; write {} for its defaults",
                        type->name);

    const char *hex = json_string_value(place->json);
    bool good = json_string_length(place->json) == 2 * type->size;
    for (size_t i = 0; good && i < type->size; i++) {
        const int high = hex_digit(hex[2 * i]), low = hex_digit(hex[2 * i + 1]);
        good = high >= 0 && low >= 0;
        value[i] = (unsigned char)(high * 16 + low);
    }
    return good || tws_fail(reader, place, TKW_ERROR_DATA,
                            "%.60s has no field list; give it one with TKW_FIELDS, or write {} for "
                            "its defaults, or its bytes as a string of %zu hexadecimal digits",
                            type->name, 2 * type->size);
}

static bool fail_field(tws_reader *reader, const twj_place *member, const tkw_type *type)
{
    char why[400];
    tws_explain_field(type, member->key, why, sizeof why);
    return tws_fail_key(reader, member, TKW_ERROR_NAME, "%s", why);
}

/* A key that is an old name may stand for the same field as another. */
static bool is_only_key(tws_reader *reader, const twj_place *member, const tkw_type *type,
                        const tkw_field *field)
{
    if (strcmp(member->key, field->name) == 0) return true;
    for (twj_place other = {.outer = member->outer}; twj_next(&other);)
        if (other.key != member->key && tws_find_field(type, other.key) == field)
            return tws_fail_key(reader, member, TKW_ERROR_DATA,
                                "\"%.60s\" and \"%.60s\" are the same field; keep one of them",
                                member->key, other.key);
    return true;
}

bool tws_read_value(tws_reader *reader, const twj_place *place, const tkw_type *type, void *value)
{
    if (!type->fields) return read_raw(reader, place, type, value);
    if (!json_is_object(place->json))
        return tws_fail_kind(reader, place, "an object of fields, or {}");
    for (twj_place member = {.outer = place}; twj_next(&member);) {
        const tkw_field *field = tws_find_field(type, member.key);
        if (!field || !tws_is_written(field)) return fail_field(reader, &member, type);
        if (!is_only_key(reader, &member, type, field) ||
            !tws_read_field(reader, &member, field, (unsigned char *)value + field->offset))
            return false;
    }
    return true;
}
