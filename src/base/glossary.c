#include "base/glossary.h"

#include "base/hash.h"

/* What a slot's pair holds, and the reasons for which a name can stay. */
enum { NAME_OFFSET, NAME_REASONS };
enum { NAME_LASTS = 1, NAME_IS_MARKED = 2 };

/* NULL if memory runs out. */
static tw_slot *need_entry(tw_glossary *glossary, const tkw_allocator *allocator, const char *name)
{
    const uint64_t hash = tw_hash_name(name);
    const size_t size = strlen(name) + 1;
    tw_slot *slot = tw_map_find(&glossary->places, hash);
    if (slot) return slot;
    if (!tw_map_reserve(&glossary->places, allocator, 1) ||
        !TW_RESERVE(allocator, glossary->text, glossary->text.count + size))
        return NULL;
    slot = tw_map_put(&glossary->places, hash);
    slot->pair[NAME_OFFSET] = glossary->text.count;
    memcpy(glossary->text.at + glossary->text.count, name, size);
    glossary->text.count += (uint32_t)size;
    glossary->version++;
    return slot;
}

bool tw_glossary_add(tw_glossary *glossary, const tkw_allocator *allocator, const char *name)
{
    tw_slot *slot = need_entry(glossary, allocator, name);
    if (slot) slot->pair[NAME_REASONS] |= NAME_LASTS;
    return slot != NULL;
}

bool tw_glossary_add_for_now(tw_glossary *glossary, const tkw_allocator *allocator,
                             const char *name)
{
    return need_entry(glossary, allocator, name) != NULL;
}

void tw_glossary_mark(const tw_glossary *glossary, uint64_t hash)
{
    tw_slot *slot = hash ? tw_map_find(&glossary->places, hash) : NULL;
    if (slot) slot->pair[NAME_REASONS] |= NAME_IS_MARKED;
}

void tw_glossary_prune(tw_glossary *glossary, void (*dropped)(uint64_t hash, void *data),
                       void *data)
{
    uint32_t kept = 0;
    for (uint32_t at = 0, size; at < glossary->text.count; at += size) {
        const char *name = (const char *)glossary->text.at + at;
        const uint64_t hash = tw_hash_name(name);
        uint32_t *pair = tw_map_find(&glossary->places, hash)->pair;
        size = (uint32_t)strlen(name) + 1;
        if (!pair[NAME_REASONS]) {
            tw_map_erase(&glossary->places, hash);
            if (dropped) dropped(hash, data);
            continue;
        }
        pair[NAME_REASONS] &= NAME_LASTS;
        pair[NAME_OFFSET] = kept;
        memmove(glossary->text.at + kept, name, size);
        kept += size;
    }
    glossary->version += kept != glossary->text.count;
    glossary->prunes += kept != glossary->text.count;
    glossary->text.count = kept;
}

const char *tw_glossary_find(const tw_glossary *glossary, uint64_t hash)
{
    for (; glossary; glossary = glossary->older) {
        const tw_slot *slot = tw_map_find(&glossary->places, hash);
        if (slot) return (const char *)glossary->text.at + slot->pair[NAME_OFFSET];
    }
    return NULL;
}

bool tw_glossary_copy_from(tw_glossary *to, const tw_glossary *from, uint32_t place,
                           const tkw_allocator *allocator)
{
    if (!TW_RESERVE(allocator, to->text, from->text.count - place)) return false;
    while (place + to->text.count < from->text.count)
        if (!need_entry(to, allocator, (const char *)from->text.at + place + to->text.count))
            return false;
    to->version = from->version;
    to->prunes = from->prunes;
    return true;
}

void tw_glossary_release(tw_glossary *glossary, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, glossary->text);
    tw_map_release(&glossary->places, allocator);
}
