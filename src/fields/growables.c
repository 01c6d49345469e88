#include "fields/growables.h"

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

bool tw_may_have_items(const tw_growables *list, const void *value)
{
    if (list->count > TW_MOST_GROWABLES) return true;
    for (uint32_t i = 0; i < list->count; i++)
        if (list->at[i].item_size && header_at(value, list->at[i].offset).count) return true;
    return false;
}
