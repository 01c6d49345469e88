#include "fields/own.h"

#include "fields/describe.h"
#include "fields/heap_items.h"

static bool is_nested(const tkw_field *field)
{
    return field->kind == TKW_KIND_STRUCT && !field->growable;
}

bool tw_type_owns(const tkw_type *type)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (field->growable || (is_nested(field) && tw_type_owns(field->type))) return true;
    return type->copy != NULL;
}

bool tw_has_copy_hook(const tkw_type *type)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (field->kind == TKW_KIND_STRUCT && tw_has_copy_hook(field->type)) return true;
    return type->copy != NULL;
}

/* Two values are the same if their items are, and their bytes differ only in the headers of those.
 */
typedef struct comparison {
    const unsigned char *a, *b;
    size_t differences; /* the bytes that differ, and have not been found in a header */
    bool same_items;
} comparison;

static size_t count_differences(const unsigned char *a, const unsigned char *b, size_t size)
{
    size_t count = 0;
    for (size_t at = 0; at < size; at++)
        count += a[at] != b[at];
    return count;
}

static void compare_items(const tkw_field *field, size_t offset, void *data)
{
    comparison *both = data;
    if (!field->growable || !both->same_items) return;
    tkw_field first, second;
    const void *a = tkw_items_of(field, both->a + offset, &first),
               *b = tkw_items_of(field, both->b + offset, &second);
    both->same_items = first.size == second.size && (!first.size || !memcmp(a, b, first.size));
    both->differences -= count_differences(both->a + offset, both->b + offset, sizeof(tw_growable));
}

bool tw_same_value(const tkw_type *type, const void *a, const void *b)
{
    comparison both = {a, b, count_differences(a, b, type->size), true};
    tw_visit_fields(type, 0, compare_items, &both);
    return both.same_items && !both.differences;
}

bool tw_rehouse_items(const tkw_allocator *allocator, tw_growable *array, size_t item_size,
                      size_t kept, size_t room)
{
    if (room == TW_ON_HEAP) room++;
    if (room > TW_MOST_ITEMS || room > SIZE_MAX / item_size) return false;
    const size_t align = TW_MIN(item_size & (~item_size + 1), TW_MAX_ALIGN);
    void *items = allocator->alloc(room * item_size, align, allocator->user);
    if (!items) return false;
    if (kept && array->items) memcpy(items, array->items, kept * item_size);
    if (kept && !array->items) memset(items, 0, kept * item_size);
    array->items = items;
    array->room = (uint32_t)room;
    return true;
}

void tw_free_items(const tkw_allocator *allocator, tw_growable array, size_t item_size)
{
    array = tw_leave_heap(array);
    if (array.room) tw_free(allocator, array.items, array.room * item_size);
}

bool tw_own_text(const tkw_allocator *allocator, void *header, const char *text)
{
    const size_t length = text ? strlen(text) : 0;
    tkw_string string = {"", 0, 0};
    if (length) {
        tw_growable copy = {.items = (void *)(uintptr_t)text}; /* NOLINT: it is only read */
        if (!tw_rehouse_items(allocator, &copy, 1, length + 1, length + 1)) return false;
        string = (tkw_string){copy.items, (uint32_t)length, copy.room};
    }
    memcpy(header, &string, sizeof string);
    return true;
}

static bool own_items(const tkw_allocator *allocator, const tkw_field *field, void *header)
{
    tw_growable array;
    memcpy(&array, header, sizeof array);
    if (field->kind == TKW_KIND_STRING) return tw_own_text(allocator, header, array.items);
    if (!array.count)
        array = (tw_growable){0};
    else if (!tw_rehouse_items(allocator, &array, tw_element_size(field), array.count, array.count))
        return false;
    memcpy(header, &array, sizeof array);
    return true;
}

/* How far apart the things in a field are that can own memory. Zero if there are none. */
static size_t owner_size(const tkw_field *field)
{
    if (field->growable) return field->size;
    return is_nested(field) && tw_type_owns(field->type) ? field->type->size : 0;
}

/* Frees what the first `most` owners in a value's fields have. */
static void drop_fields(const tkw_allocator *allocator, const tkw_type *type, unsigned char *value,
                        size_t most)
{
    for (const tkw_field *field = type->fields; field && field->name; field++) {
        const size_t step = owner_size(field);
        for (size_t at = 0; step && at < field->size && most; at += step, most--) {
            tw_growable array;
            if (field->growable)
                tw_free_items(allocator,
                              *(tw_growable *)memcpy(&array, value + field->offset, sizeof array),
                              tw_element_size(field));
            else
                tw_own_drop(allocator, field->type, value + field->offset + at);
        }
    }
}

void tw_own_drop(const tkw_allocator *allocator, const tkw_type *type, void *value)
{
    if (type->drop) type->drop(value, allocator);
    drop_fields(allocator, type, value, SIZE_MAX);
}

static tkw_status own(const tkw_allocator *allocator, const tkw_type *type, unsigned char *to,
                      const unsigned char *from)
{
    tkw_status status = TKW_OK;
    size_t done = 0;
    for (const tkw_field *field = type->fields; field && field->name && !status; field++) {
        const size_t step = owner_size(field), end = field->offset + field->size;
        for (size_t at = field->offset; step && at < end && !status; at += step, done += !status) {
            if (!field->growable)
                status = own(allocator, field->type, to + at, from + at);
            else if (!own_items(allocator, field, to + at))
                status = TKW_ERROR_MEMORY;
        }
    }
    if (!status && type->copy) status = type->copy(to, from, allocator);
    if (status) drop_fields(allocator, type, to, done);
    return status;
}

tkw_status tw_own_copy(const tkw_allocator *allocator, const tkw_type *type, void *to,
                       const void *from)
{
    if (!from) from = type->defaults;
    assert(from || !tw_type_owns(type));
    if (!from) return memset(to, 0, type->size), TKW_OK;
    return own(allocator, type, memcpy(to, from, type->size), from);
}
