#include "base/glossary.h"

#include "base/hash.h"

bool tw_glossary_add(tw_glossary *glossary, const tkw_allocator *allocator, const char *name)
{
    const uint64_t hash = tw_hash_name(name);
    const size_t size = strlen(name) + 1;
    if (tw_map_find(&glossary->places, hash)) return true;
    if (!tw_map_reserve(&glossary->places, allocator, 1) ||
        !TW_RESERVE(allocator, glossary->text, glossary->text.count + size))
        return false;
    tw_map_put(&glossary->places, hash)->pair[0] = glossary->text.count;
    memcpy(glossary->text.at + glossary->text.count, name, size);
    glossary->text.count += (uint32_t)size;
    return true;
}

const char *tw_glossary_find(const tw_glossary *glossary, uint64_t hash)
{
    const tw_slot *slot = tw_map_find(&glossary->places, hash);
    return slot ? (const char *)glossary->text.at + slot->pair[0] : NULL;
}

bool tw_glossary_assign(tw_glossary *to, const tw_glossary *from, const tkw_allocator *allocator)
{
    return TW_ASSIGN(allocator, to->text, from->text) &&
           tw_map_assign(&to->places, &from->places, allocator);
}

void tw_glossary_release(tw_glossary *glossary, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, glossary->text);
    tw_map_release(&glossary->places, allocator);
}
