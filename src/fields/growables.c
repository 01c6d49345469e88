#include "fields/growables.h"

#include "fields/own.h"

static void list_field(const tkw_field *field, size_t offset, void *data)
{
    tw_growables *list = data;
    if (!field->growable || list->count++ >= TW_MOST_GROWABLES) return;
    uint32_t place = list->count - 1;
    for (; place && list->at[place - 1].offset > offset; place--)
        list->at[place] = list->at[place - 1];
    list->at[place].offset = offset;
    list->at[place].item_size = field->kind == TKW_KIND_STRING ? 0 : tw_element_size(field);
}

void tw_list_growables(tw_growables *list, const tkw_type *type)
{
    list->type = type;
    list->count = 0;
    tw_visit_fields(type, 0, list_field, list);
}

static tw_growable header_at(const void *value, size_t offset)
{
    tw_growable header;
    memcpy(&header, (const unsigned char *)value + offset, sizeof header);
    return header;
}

static bool have_same_items(tw_growable a, tw_growable b, size_t item_size)
{
    if (a.count != b.count) return false;
    if (a.items == b.items || (item_size && !a.count)) return true;
    if (!a.items || !b.items) return false;
    return (item_size ? memcmp(a.items, b.items, a.count * item_size) : strcmp(a.items, b.items)) ==
           0;
}

bool tw_same_listed_value(const tw_growables *list, const void *a, const void *b)
{
    if (list->count > TW_MOST_GROWABLES) return tw_same_value(list->type, a, b);
    const unsigned char *first = a, *second = b;
    size_t done = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const size_t offset = list->at[i].offset;
        if ((offset > done && memcmp(first + done, second + done, offset - done) != 0) ||
            !have_same_items(header_at(a, offset), header_at(b, offset), list->at[i].item_size))
            return false;
        done = offset + sizeof(tw_growable);
    }
    return done == list->type->size ||
           memcmp(first + done, second + done, list->type->size - done) == 0;
}

bool tw_may_have_items(const tw_growables *list, const void *value)
{
    if (list->count > TW_MOST_GROWABLES) return true;
    for (uint32_t i = 0; i < list->count; i++)
        if (list->at[i].item_size && header_at(value, list->at[i].offset).count) return true;
    return false;
}
