#include "2d/collision/slots.h"

/* An array in which fewer than one slot in this many is used is packed again. */
enum { SPARSEST = 4 };

typedef TKW_ARRAY_OF(unsigned char) any_array;

void tw2_slotter_release(tw2_slotter *slotter, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, slotter->slots);
    TW_RELEASE(allocator, slotter->taken);
    TW_RELEASE(allocator, slotter->buckets);
}

static any_array view_of(const void *array)
{
    any_array view;
    memcpy(&view, array, sizeof view);
    return view;
}

/* Gives each new item the lowest free slot, and returns how many slots the array then needs. */
static uint32_t assign_slots(uint32_t *slots, bool *taken, uint32_t count, bool packs)
{
    uint32_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (packs) slots[i] = i;
        if (slots[i] != TW2_NO_SLOT) taken[slots[i]] = true;
    }
    for (uint32_t i = 0, vacant = 0; i < count; i++) {
        while (slots[i] == TW2_NO_SLOT) {
            if (!taken[vacant]) slots[i] = vacant;
            taken[vacant++] = true;
        }
        end = TW_MAX(end, slots[i] + 1);
    }
    return end;
}

static bool put(unsigned char *to, const void *item, size_t size, bool has_changed)
{
    has_changed = has_changed || memcmp(to, item, size) != 0;
    if (has_changed) memcpy(to, item, size);
    return has_changed;
}

tw2_stored tw2_store(tkw_world *world, tw2_slotter *slotter, void *array, const tw2_list *list,
                     size_t item_size)
{
    static const unsigned char nothing[64];
    assert(item_size <= sizeof nothing);
    const uint32_t before = view_of(array).count;
    slotter->taken.count = 0;
    const bool has_room =
        TW_EXTEND(tkw_world_allocator(world), slotter->taken, TW_MAX(before, list->count));
    const uint32_t end = has_room ? assign_slots(slotter->slots.at, slotter->taken.at, list->count,
                                                 list->count < before / SPARSEST)
                                  : 0;
    if (!has_room || (end != before && tkw_array_resize(world, array, item_size, end))) {
        tkw_array_resize(world, array, item_size, 0);
        return TW2_NO_MEMORY;
    }
    unsigned char *items = view_of(array).items;
    bool has_changed = end != before;
    for (uint32_t i = 0; i < list->count; i++)
        has_changed = put(items + slotter->slots.at[i] * item_size,
                          (const char *)list->at + i * item_size, item_size, has_changed);
    for (uint32_t slot = 0; end > list->count && slot < end; slot++)
        if (!slotter->taken.at[slot])
            has_changed = put(items + slot * item_size, nothing, item_size, has_changed);
    return has_changed ? TW2_CHANGED : TW2_UNCHANGED;
}

/* The bucket that leads to a contact like this one, or the empty one that would. A bucket holds one
 * more than a place in `contacts`. */
static uint32_t *bucket_for(const tw2_slotter *slotter, const tkw_contact2d *contacts,
                            const tkw_contact2d *contact)
{
    const uint64_t mixer = 0x9e3779b97f4a7c15U;
    const uint64_t key = (contact->entity.index * mixer + contact->other.index) * mixer;
    for (uint32_t at = (uint32_t)((key + contact->layers) * mixer >> 32);; at++) {
        uint32_t *bucket = &slotter->buckets.at[at & (slotter->buckets.count - 1)];
        if (!*bucket || tw2_same_contact(&contacts[*bucket - 1], contact)) return bucket;
    }
}

static void keep_deepest(tw2_slotter *slotter, tw2_list *list)
{
    tkw_contact2d *contacts = list->at;
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t *bucket = bucket_for(slotter, contacts, &contacts[i]);
        if (!*bucket) {
            slotter->slots.at[count] = TW2_NO_SLOT;
            contacts[count++] = contacts[i];
            *bucket = count;
        } else if (contacts[i].depth > contacts[*bucket - 1].depth) {
            contacts[*bucket - 1] = contacts[i];
        }
    }
    list->count = count;
}

bool tw2_store_contacts(tkw_world *world, tw2_slotter *slotter, tw2_stored_contacts *stored,
                        tw2_list *list)
{
    const tkw_allocator *allocator = tkw_world_allocator(world);
    size_t buckets = 1;
    while (buckets <= 2 * (size_t)list->count)
        buckets *= 2;
    slotter->buckets.count = slotter->slots.count = 0;
    if (!TW_EXTEND(allocator, slotter->buckets, buckets) ||
        !TW_RESERVE(allocator, slotter->slots, list->count)) {
        tkw_resize(world, &stored->contacts, 0);
        return false;
    }
    keep_deepest(slotter, list);
    for (uint32_t slot = 0; slot < stored->contacts.count; slot++) {
        const uint32_t found = *bucket_for(slotter, list->at, &stored->contacts.items[slot]);
        if (found) slotter->slots.at[found - 1] = slot;
    }
    return tw2_store(world, slotter, &stored->contacts, list, sizeof(tkw_contact2d)) !=
           TW2_NO_MEMORY;
}
