/* Reading the fields of a declared type, and laying them out as a C compiler would. */
#include "scene/declare.h"
#include "scene/kinds.h"

static size_t round_up(size_t size, size_t align)
{
    return (size + align - 1) / align * align;
}

static bool count_fields(tws_declarer *work, const twj_place *place, size_t count)
{
    work->field_count += count;
    return work->field_count <= TWS_MOST_DECLARED_FIELDS ||
           tws_fail(work->reader, place, TKW_ERROR_LIMIT,
                    "by here the types have more than %d fields and constants, with those of "
                    "nested structs; declare fewer",
                    TWS_MOST_DECLARED_FIELDS);
}

static bool count_bytes(tws_declarer *work, const twj_place *place, size_t size)
{
    work->bytes += size;
    return work->bytes <= TWS_MOST_DECLARED_BYTES ||
           tws_fail(work->reader, place, TKW_ERROR_LIMIT,
                    "by here the types' sizes and names come to more than %d MiB; declare fewer",
                    TWS_MOST_DECLARED_BYTES >> 20);
}

/* The world copies a nested type for each field that has it. */
static bool count_nested(tws_declarer *work, const twj_place *place, const tkw_type *type)
{
    if (!count_bytes(work, place, type->size + strlen(type->name))) return false;
    for (const tkw_constant *constant = type->constants; constant && constant->name; constant++)
        if (!count_fields(work, place, 1) || !count_bytes(work, place, strlen(constant->name)))
            return false;
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (!count_fields(work, place, 1) || !count_bytes(work, place, strlen(field->name)) ||
            (field->type && !count_nested(work, place, field->type)))
            return false;
    return true;
}

static bool fail_size(tws_reader *reader, const twj_place *place)
{
    return tws_fail(reader, place, TKW_ERROR_LIMIT,
                    "with this the type is larger than %d MiB; use a growable array, as \"u8[]\"",
                    TWS_LARGEST_TYPE >> 20);
}

/* Whether values of it can be made and copied with none of the program's code. */
static bool is_plain(const tkw_type *type)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (field->kind == TKW_KIND_STRUCT && !is_plain(field->type)) return false;
    return type->size && !type->copy && !type->relation;
}

static bool find_kind(tws_declarer *work, const twj_place *place, const char *name,
                      tkw_field *field)
{
    tws_reader *reader = work->reader;
    for (const tws_kind *kind = tws_kinds(); kind->name; kind++) {
        if (strcmp(kind->name, name) != 0) continue;
        field->kind = kind->kind;
        field->meaning = kind->meaning;
        field->growable = kind->growable;
        return true;
    }
    if (!tws_need_component(work, name)) return false;
    const tkw_type *type = tws_find_type(reader, name);
    if (!type && tws_index_get(work->begun, name) != TWS_NONE)
        return tws_fail(reader, place, TKW_ERROR_DATA,
                        "%.60s would be nested in itself, which is a cycle; use an entity", name);
    if (type && is_plain(type)) {
        field->kind = TKW_KIND_STRUCT;
        field->type = type;
        return count_nested(work, place, type);
    }
    tw_guess guess = {.written = name};
    for (const tws_kind *kind = tws_kinds(); kind->name; kind++)
        tw_consider(&guess, kind->name);
    for (size_t i = 0; i < reader->type_count; i++)
        if (is_plain(reader->types[i])) tw_consider(&guess, reader->types[i]->name);
    return tws_fail(reader, place, TKW_ERROR_NAME, "unknown kind \"%.60s\"; %s", name,
                    tw_advice(&guess, "write one such as bool, i32, f32, string, time or entity, "
                                      "or a component that has fields"));
}

/* "f32", "f32[3]" or "f32[]" */
static bool read_kind(tws_declarer *work, const twj_place *place, tkw_field *field, size_t *count)
{
    static const char wanted[] =
        "a kind, such as \"i32\", \"f32[3]\", \"entity[]\" or \"char[16]\"";
    tws_reader *reader = work->reader;
    const char *text = tws_read_name(reader, place, wanted);
    const size_t length = text ? strcspn(text, "[") : 0;
    char *name = text ? tws_keep(reader, length + 1, 1) : NULL;
    if (!name || !find_kind(work, place, memcpy(name, text, length), field)) return false;
    const bool is_text = field->kind == TKW_KIND_STRING;
    if (!text[length]) return !is_text || field->growable || tws_fail_kind(reader, place, wanted);
    if (field->growable || field->meaning >= TKW_MEANS_LINK_CLEAR)
        return tws_fail(reader, place, TKW_ERROR_DATA, "there are no arrays of %s; use %s", name,
                        is_text ? "an array of structs that have a \"char[16]\"" : "\"entity[]\"");

    const char *digits = text + length + 1, *at = digits;
    for (*count = 0; *at >= '0' && *at <= '9'; at++)
        if ((*count = 10 * *count + (size_t)(*at - '0')) > TWS_LARGEST_TYPE)
            return fail_size(reader, place);
    field->growable = at == digits;
    return (strcmp(at, "]") == 0 && (*count || (field->growable && !is_text))) ||
           tws_fail_kind(reader, place, wanted);
}

/* ["CALM", "ANGRY"], or {"CALM": 0, "ANGRY": 5} */
static bool read_constants(tws_declarer *work, const twj_place *place, tkw_field *field,
                           tkw_type *type)
{
    tws_reader *reader = work->reader;
    const size_t count = json_array_size(place->json) + json_object_size(place->json);
    if (!json_is_array(place->json) && !json_is_object(place->json))
        return tws_fail_kind(reader, place,
                             "an array of names, or an object from names to numbers");
    if (count > TWS_MOST_CONSTANTS)
        return tws_fail(reader, place, TKW_ERROR_LIMIT, "an enum can have %d constants; split it",
                        TWS_MOST_CONSTANTS);
    if (field->kind < TKW_KIND_I8 || field->kind > TKW_KIND_U64 || field->meaning)
        return tws_fail_key(reader, place, TKW_ERROR_DATA,
                            "only an integer can have constants; give it a kind such as \"i32\"");
    tkw_constant *next =
        count_fields(work, place, count) ? tws_keep(reader, count + 1, sizeof *next) : NULL;
    if (!(type->constants = next)) return false;
    field->meaning = TKW_MEANS_ENUM;
    type->size = type->align = tkw_element_size(field);
    const tkw_field number = {.kind = field->kind == TKW_KIND_U64 ? TKW_KIND_U64 : TKW_KIND_I64};
    for (twj_place item = {.outer = place}; twj_next(&item); next++) {
        next->value = next - type->constants;
        next->name = item.key ? item.key : tws_read_name(reader, &item, "a constant's name");
        if (!next->name || (item.key && !tws_read_scalar(reader, &item, &number, &next->value)))
            return false;
        for (const tkw_constant *other = type->constants; !item.key && other < next; other++)
            if (strcmp(other->name, next->name) == 0)
                return tws_fail(reader, &item, TKW_ERROR_DATA, "%.60s is listed twice; keep one",
                                next->name);
    }
    return true;
}

/* A field that is an object is an enum or a nested struct. */
static bool read_in_full(tws_declarer *work, const twj_place *place, tkw_field *field,
                         size_t *count)
{
    static const char *const keys[] = {"kind", "name", "constants", TWS_LAYOUT_KEYS, NULL};
    static const char *const enum_keys[] = {"kind", "name", "constants", NULL};
    static const char *const plain_keys[] = {"kind", NULL};
    tws_reader *reader = work->reader;
    const twj_place kind = twj_member(place, "kind"), name = twj_member(place, "name");
    const twj_place constants = twj_member(place, "constants");
    field->kind = twj_is_given(&constants) ? TKW_KIND_I32 : TKW_KIND_STRUCT;
    if (!tws_expect_keys(reader, place, "a field", keys) ||
        (twj_is_given(&kind) && !read_kind(work, &kind, field, count)))
        return false;
    if (!twj_is_given(&constants) && (field->kind != TKW_KIND_STRUCT || field->type))
        return tws_expect_keys(reader, place, "a field", plain_keys);

    tkw_type *type = tws_keep(reader, 1, sizeof *type);
    if (!(field->type = type)) return false;
    type->name = twj_is_given(&name) ? tws_read_name(reader, &name, "a type's name") : field->name;
    if (!type->name) return false;
    return twj_is_given(&constants) ? tws_expect_keys(reader, place, "an enum", enum_keys) &&
                                          read_constants(work, &constants, field, type)
                                    : tws_read_layout(work, place, type);
}

static size_t align_of(const tkw_field *field)
{
    if (field->growable) return _Alignof(tws_growable);
    if (field->kind == TKW_KIND_STRUCT) return field->type->align;
    return field->kind == TKW_KIND_ENTITY ? _Alignof(tkw_entity) : tkw_element_size(field);
}

static bool read_field(tws_declarer *work, const twj_place *member, tkw_type *type,
                       tkw_field *field)
{
    tws_reader *reader = work->reader;
    size_t count = 1;
    field->name = member->key;
    if (!*field->name) return tws_fail_key(reader, member, TKW_ERROR_NAME, "a field needs a name");
    if (!(json_is_object(member->json) ? read_in_full : read_kind)(work, member, field, &count))
        return false;
    if (field->kind == TKW_KIND_STRUCT && (!field->type || !field->type->size))
        return tws_fail_kind(reader, member, "a kind, or a struct with its \"fields\"");

    uint64_t size = (uint64_t)count * tkw_element_size(field);
    if (field->growable) size = sizeof(tws_growable);
    if (field->meaning == TKW_MEANS_NODE) size = sizeof(tkw_node);
    field->offset = round_up(type->size, align_of(field));
    if (field->offset + size > TWS_LARGEST_TYPE) return fail_size(reader, member);
    field->size = (size_t)size;
    type->size = field->offset + field->size;
    type->align = TW_MAX(type->align, align_of(field));
    return true;
}

static bool read_fields(tws_declarer *work, const twj_place *place, tkw_type *type)
{
    tws_reader *reader = work->reader;
    const size_t count = json_object_size(place->json);
    if (!tws_expect_object(reader, place, "an object from fields' names to their kinds"))
        return false;
    if (count > TWS_MOST_FIELDS || work->depth > TWS_MOST_NESTING)
        return tws_fail(reader, place, TKW_ERROR_LIMIT,
                        "a type can have %d fields, and structs nested %d deep; split it",
                        TWS_MOST_FIELDS, TWS_MOST_NESTING);
    tkw_field *next =
        count_fields(work, place, count) ? tws_keep(reader, count + 2, sizeof *next) : NULL;
    if (!(type->fields = next)) return false;

    /* With no field it is still not a tag, as when all of the program's fields are injected. */
    if (!count) *next = (tkw_field){.name = "unused", .size = 1, .kind = TKW_KIND_SKIP};
    type->size = next->size;
    type->align = 1;
    work->depth++;
    for (twj_place member = {.outer = place}; twj_next(&member);)
        if (!read_field(work, &member, type, next++)) return false;
    work->depth--;
    type->size = round_up(type->size, type->align);
    return true;
}

static bool read_bytes(tws_reader *reader, const twj_place *place, tkw_type *type)
{
    uint32_t size;
    if (type->fields)
        return tws_fail_key(reader, place, TKW_ERROR_DATA,
                            "a type has \"fields\" or \"bytes\"; keep one");
    if (!tws_read_scalar(reader, place, &(tkw_field){.kind = TKW_KIND_U32}, &size)) return false;
    if (size > TWS_LARGEST_TYPE) return fail_size(reader, place);
    type->size = size;
    type->align = 1;
    return true;
}

/* A nested struct starts as its own defaults. */
static bool read_defaults(tws_reader *reader, const twj_place *place, tkw_type *type)
{
    unsigned char *value = tws_keep(reader, 1, type->size);
    if (!(type->defaults = value)) return false;
    for (const tkw_field *field = type->fields; field && field->name; field++) {
        if (field->kind != TKW_KIND_STRUCT || field->growable || !field->type->defaults) continue;
        for (size_t at = 0; at < field->size; at += field->type->size)
            memcpy(value + field->offset + at, field->type->defaults, field->type->size);
    }
    return !twj_is_given(place) || tws_read_value(reader, place, type, value);
}

bool tws_read_layout(tws_declarer *work, const twj_place *place, tkw_type *type)
{
    tws_reader *reader = work->reader;
    const twj_place fields = twj_member(place, "fields"), bytes = twj_member(place, "bytes");
    const twj_place defaults = twj_member(place, "defaults");
    if ((twj_is_given(&fields) && !read_fields(work, &fields, type)) ||
        (twj_is_given(&bytes) && !read_bytes(reader, &bytes, type)))
        return false;
    if (type->size)
        return count_bytes(work, place, type->size) && read_defaults(reader, &defaults, type);
    return !twj_is_given(&defaults) ||
           tws_fail_key(reader, &defaults, TKW_ERROR_DATA,
                        "there are no \"fields\" for these defaults; declare them");
}
