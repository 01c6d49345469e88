#include "fields/heap_items.h"

/* It lies just before the items. */
typedef struct heap_label {
    tw_growable displaced; /* the world's block, if the array had one */
    void *block;
    size_t bytes, room;
} heap_label;

static tw_growable growable_at(const void *array)
{
    tw_growable header;
    memcpy(&header, array, sizeof header);
    return header;
}

static const heap_label *label_of(tw_growable array)
{
    return array.room == TW_ON_HEAP ? (const heap_label *)array.items - 1 : NULL;
}

size_t tw_room_of(tw_growable array)
{
    const heap_label *label = label_of(array);
    return label ? label->room : array.room;
}

tw_growable tw_leave_heap(tw_growable array)
{
    const heap_label *label = label_of(array);
    if (!label) return array;
    const tw_growable displaced = label->displaced;
    tw_free(&tw_system_allocator, label->block, label->bytes);
    return displaced;
}

static void free_heap_field(const tkw_field *field, size_t offset, void *value)
{
    if (field->growable) tkw_heap_free_((unsigned char *)value + offset);
}

void tw_free_heap_items(const tkw_type *type, void *value)
{
    tw_visit_fields(type, 0, free_heap_field, value);
}

/* Makes room for `wanted` items, and keeps the first `kept`. False if there is no memory. */
bool tkw_heap_reserve_(void *array, size_t item_size, size_t kept, size_t wanted)
{
    const tw_growable old = growable_at(array);
    if (wanted <= tw_room_of(old)) return true;
    const size_t align =
        TW_MAX(TW_MIN(item_size & (~item_size + 1), TW_MAX_ALIGN), sizeof(uint64_t));
    const size_t lead = tw_round_up(sizeof(heap_label), align);
    const size_t most = TW_MIN((SIZE_MAX - lead) / item_size, TW_MOST_ITEMS);
    if (wanted > most) return false;
    const size_t room = TW_MAX(wanted, kept > most / 2 ? most : 2 * kept);
    const size_t bytes = lead + room * item_size;
    unsigned char *block = tw_system_allocator.alloc(bytes, align, tw_system_allocator.user);
    if (!block) return false;

    const tw_growable grown = {block + lead, old.count, TW_ON_HEAP};
    if (kept) memcpy(grown.items, old.items, kept * item_size);
    ((heap_label *)grown.items)[-1] = (heap_label){tw_leave_heap(old), block, bytes, room};
    memcpy(array, &grown, sizeof grown);
    return true;
}

/* Whether the array has a block on the heap and none of a world's, so that it can be handed on. */
bool tkw_heap_is_all_(const void *array)
{
    const heap_label *label = label_of(growable_at(array));
    return label && !label->displaced.room;
}

void tkw_heap_free_(const void *array)
{
    tw_leave_heap(growable_at(array));
}
