#include "state/group.h"

#include "fields/own.h"

enum { MOST_WORDS = TW_LARGEST_GROUP / 8 };

typedef struct group {
    tw_owner owner;            /* only its piece is used, unless its items hold values */
    const tw_section *packing; /* NULL if it has every word. Otherwise the bitset comes first */
    _Alignas(8) uint64_t words[];
} group;

static const uint64_t zeros[MOST_WORDS];

const void *tw_group_items(const void *piece)
{
    return piece ? ((const group *)piece)->words : zeros;
}

bool tw_group_is_blank(const tw_section *kind, const void *items)
{
    return memcmp(items, zeros, tw_group_size(kind)) == 0;
}

const void *tw_group_read(const tw_section *kind, const void *piece, tw_group_buffer *buffer)
{
    const group *own = piece;
    if (!own || !own->packing) return tw_group_items(own);
    const uint32_t masks = tw_words_for((uint32_t)tw_group_size(kind) / 8);
    const uint64_t *from = own->words + masks;
    memset(buffer->words, 0, tw_group_size(kind));
    for (uint32_t mask = 0; mask < masks; mask++)
        for (uint64_t left = own->words[mask]; left; left &= left - 1)
            buffer->words[mask * 64 + tw_lowest(left)] = *from++;
    return buffer->words;
}

static tw_held_value *held_in(const tw_section *kind, const void *items, uint32_t index)
{
    return (void *)((uintptr_t)items + (size_t)index * kind->item_size + kind->held); /* NOLINT */
}

static bool same_held(const tw_held_value *a, const tw_held_value *b)
{
    return a->definition == b->definition &&
           (!a->definition || (!a->definition->has_copy_hook &&
                               tw_same_value(a->definition->type, a->value, b->value)));
}

bool tw_group_matches(const tw_section *kind, const void *piece, const void *items)
{
    tw_group_buffer buffer;
    const void *own = tw_group_read(kind, piece, &buffer);
    if (kind->held && own != buffer.words) own = memcpy(buffer.words, own, tw_group_size(kind));
    for (uint32_t i = 0; kind->held && i < kind->group_items; i++) {
        if (!same_held(held_in(kind, own, i), held_in(kind, items, i))) return false;
        *held_in(kind, own, i) = *held_in(kind, items, i);
    }
    return memcmp(own, items, tw_group_size(kind)) == 0;
}

static void drop_held(const tw_section *kind, const void *items, uint32_t count,
                      const tkw_allocator *allocator)
{
    for (uint32_t i = 0; i < count; i++) {
        const tw_held_value *held = held_in(kind, items, i);
        if (!held->definition) continue;
        tw_own_drop(allocator, held->definition->type, held->value);
        tw_free(allocator, held->value, held->definition->type->size);
        tw_definition_drop(held->definition);
    }
}

static void drop_group(tw_owner *owner, const tkw_allocator *allocator)
{
    const tw_section *kind = ((group *)owner)->packing;
    tw_group_buffer buffer;
    drop_held(kind, tw_group_read(kind, owner, &buffer), kind->group_items, allocator);
}

/* Has the items hold copies of their values. After a failure they hold nothing of their own. */
static tkw_status copy_held(const tw_section *kind, void *items, const tkw_allocator *allocator)
{
    for (uint32_t i = 0; i < kind->group_items; i++) {
        tw_held_value *held = held_in(kind, items, i);
        if (!held->definition) continue;
        const tkw_type *type = held->definition->type;
        void *copy = allocator->alloc(type->size, type->align, allocator->user);
        const tkw_status status =
            copy ? tw_own_copy(allocator, type, copy, held->value) : TKW_ERROR_MEMORY;
        if (status) {
            tw_free(allocator, copy, type->size);
            drop_held(kind, items, i, allocator);
            return status;
        }
        *held = (tw_held_value){copy, tw_definition_hold(held->definition)};
    }
    return TKW_OK;
}

/* Returns how many words that takes, with the bitset. `to` has room for one more. */
static uint32_t pack(uint64_t *to, const unsigned char *items, uint32_t words)
{
    uint32_t used = tw_words_for(words);
    for (uint32_t first = 0; first < words; first += 64) {
        uint64_t mask = 0;
        for (uint32_t at = first; at < TW_MIN(words, first + 64); at++) {
            uint64_t word;
            memcpy(&word, items + 8 * (size_t)at, sizeof word);
            to[used] = word;
            used += word != 0;
            mask |= (uint64_t)(word != 0) << at % 64;
        }
        to[first / 64] = mask;
    }
    return used;
}

static bool store(tw_archive *archive, const tw_section *kind, void **piece, const void *items)
{
    const uint32_t words = (uint32_t)tw_group_size(kind) / 8;
    uint64_t packed[MOST_WORDS / 64 + MOST_WORDS + 1];
    const uint32_t used = kind->whole ? words : pack(packed, items, words);
    const bool packs = kind->held || used < words;
    const size_t bytes = 8 * (size_t)(packs ? used : words);
    const int64_t owned = archive->owned;
    if (kind->held) tw_piece_retire(archive, *piece);
    group *own = *piece = kind->held ? tw_owner_make(archive, sizeof *own + bytes, drop_group)
                                     : tw_piece_replace(archive, *piece, sizeof *own + bytes);
    if (!own) return false;
    own->packing = packs ? kind : NULL;
    memcpy(own->words, packs ? packed : items, bytes);
    archive->owned = owned;
    if (kind->held) tw_piece_weigh(archive, own);
    return true;
}

tkw_status tw_group_fill(tw_archive *archive, const tw_section *kind, void **piece,
                         const void *items)
{
    tkw_status status = TKW_OK;
    if (!kind->held && !tw_group_is_blank(kind, items))
        return store(archive, kind, piece, items) ? TKW_OK : TKW_ERROR_MEMORY;
    tw_piece_retire(archive, *piece);
    *piece = NULL;
    if (tw_group_is_blank(kind, items)) return TKW_OK;

    tw_group_buffer buffer;
    tw_begin_weighing(archive);
    status = copy_held(kind, memcpy(buffer.words, items, tw_group_size(kind)), &archive->allocator);
    if (status || store(archive, kind, piece, buffer.words)) return status;
    drop_held(kind, buffer.words, kind->group_items, &archive->allocator);
    return TKW_ERROR_MEMORY;
}
