#include "net/input.h"

#include <math.h>
#include <tickwork/field.h>
#include <tickwork/local.h>
#include <tickwork/reflect.h>

#include "base/compiler.h"

typedef struct listing {
    twn_input *input;
    const char *fault;
} listing;

static void list_field(const tkw_field *field, size_t offset, void *user)
{
    listing *list = user;
    twn_input *input = list->input;
    if (field->growable || field->meaning >= TKW_MEANS_LINK_CLEAR)
        list->fault = "has a growable field, a link or an injected field; use plain fields";
    if (list->fault || field->kind == TKW_KIND_SKIP || !field->size) return;
    if (field->size > TKW_MAX_INPUT - input->size) {
        list->fault = "has more than 64 bytes of fields";
        return;
    }
    input->size += field->size;
    input->fields[input->field_count] = *field;
    input->fields[input->field_count++].offset = offset;
}

static void fill_with_defaults(const tkw_type *type, twn_value *value)
{
    memset(value->bytes, 0, type->size);
    if (type->defaults) memcpy(value->bytes, type->defaults, type->size);
}

const char *twn_describe_input(twn_input *input, const tkw_type *type)
{
    if (!type->size || !type->fields || type->relation) return "must be a struct with TKW_FIELDS";
    if (type->copy) return "owns memory; use plain fields";
    if (type->size > sizeof(twn_value) || type->align > _Alignof(twn_value))
        return "is larger than 256 bytes";
    listing list = {input, NULL};
    input->type = type;
    tkw_visit_fields(type, list_field, &list);
    if (list.fault || !input->size) return list.fault ? list.fault : "has no field to send";
    twn_value value;
    fill_with_defaults(type, &value);
    twn_pack_input(input, &value, input->defaults);
    return NULL;
}

static void clear_after_text(unsigned char *text, size_t size)
{
    const unsigned char *end = memchr(text, 0, size);
    const size_t length = end ? (size_t)(end - text) : size - 1;
    memset(text + length, 0, size - length);
}

void twn_pack_input(const twn_input *input, const void *value, unsigned char *packed)
{
    for (const tkw_field *field = input->fields; field < input->fields + input->field_count;
         packed += field++->size) {
        memcpy(packed, (const unsigned char *)value + field->offset, field->size);
        if (field->kind == TKW_KIND_STRING) clear_after_text(packed, field->size);
    }
}

static void mend_enum(const tkw_field *field, unsigned char *element, size_t size)
{
    const tkw_constant *first = field->type->constants;
    for (const tkw_constant *constant = first; constant->name; constant++)
        if (memcmp(element, &constant->value, size) == 0) return;
    memcpy(element, &first->value, size);
}

static void mend_element(const tkw_field *field, unsigned char *element, size_t size)
{
    if (field->kind == TKW_KIND_BOOL) {
        *element = *element != 0;
    } else if (field->kind == TKW_KIND_F32 || field->kind == TKW_KIND_F64) {
        if (!isfinite(tkw_number_read(field->kind, element).real)) memset(element, 0, size);
    } else if (field->kind == TKW_KIND_ENTITY) {
        tkw_entity entity;
        memcpy(&entity, element, sizeof entity);
        if (entity.index >= TKW_FIRST_LOCAL_INDEX) memset(element, 0, size);
    } else if (field->meaning == TKW_MEANS_ENUM) {
        mend_enum(field, element, size);
    }
}

void twn_unpack_input(const twn_input *input, const unsigned char *packed, twn_value *value)
{
    fill_with_defaults(input->type, value);
    for (const tkw_field *field = input->fields; field < input->fields + input->field_count;
         packed += field++->size) {
        unsigned char *to = memcpy(value->bytes + field->offset, packed, field->size);
        if (field->kind == TKW_KIND_STRING) clear_after_text(to, field->size);
        const size_t size = tkw_element_size(field);
        for (size_t done = 0; done < field->size; done += size)
            mend_element(field, to + done, size);
    }
}
