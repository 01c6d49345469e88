/* Growing the arrays and strings of values that a world stores. */
#include "fields/heap_items.h"
#include "fields/own.h"
#include "world/report.h"

/* `item`, which may be one of the array's own, becomes the last. */
static tkw_status resize(tkw_world *world, const char *call, void *header, size_t item_size,
                         size_t count, const void *item)
{
    if (!header || !item_size)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: the array is NULL, or its items have no size", call);
    tw_growable old, array;
    memcpy(&old, header, sizeof old);
    array = old;
    if (item) count = (size_t)old.count + 1;
    if (count > TW_MOST_ITEMS)
        return tw_fail(world, TKW_ERROR_LIMIT, "%s: an array holds at most 2^32 - 1 items", call);
    const bool grows = count > tw_room_of(old);
    const size_t room = TW_MAX(count, (size_t)TW_MIN(2 * (uint64_t)tw_room_of(old), TW_MOST_ITEMS));
    if (grows && !tw_rehouse_items(&world->stage_allocator, &array, item_size,
                                   TW_MIN(old.count, count), room))
        return tw_fail_memory(world, call, NULL);

    unsigned char *items = array.items;
    if (item)
        memmove(items + old.count * item_size, item, item_size);
    else if (count > old.count)
        memset(items + old.count * item_size, 0, (count - old.count) * item_size);
    if (grows) tw_free_items(&world->stage_allocator, old, item_size);
    array.count = (uint32_t)count;
    memcpy(header, &array, sizeof array);
    return TKW_OK;
}

tkw_status tkw_array_resize(tkw_world *world, void *array, size_t item_size, size_t count)
{
    return resize(world, "tkw_resize", array, item_size, count, NULL);
}

tkw_status tkw_array_push(tkw_world *world, void *array, size_t item_size, const void *item)
{
    if (!item) return tw_fail(world, TKW_ERROR_ARGUMENT, "tkw_push: the item is NULL");
    return resize(world, "tkw_push", array, item_size, 0, item);
}

tkw_status tkw_string_set(tkw_world *world, tkw_string *string, const char *text)
{
    if (!string) return tw_fail(world, TKW_ERROR_ARGUMENT, "tkw_string_set: the string is NULL");
    tw_growable old;
    memcpy(&old, string, sizeof old);
    if (!tw_own_text(&world->stage_allocator, string, text))
        return tw_fail_memory(world, "tkw_string_set", NULL);
    tw_free_items(&world->stage_allocator, old, 1);
    return TKW_OK;
}
