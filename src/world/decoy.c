#include "world/decoy.h"

#include "base/hash.h"
#include "world/describe.h"
#include "world/own.h"
#include "world/store.h"

/* It lies after its values, in one block. The caller's descriptor may not last as long. */
struct tw_decoy {
    tw_decoy *next;
    uint64_t name_hash;
    const tkw_type *owner; /* the world's copy of the type, if its values can come to own memory */
    unsigned char *values;
    size_t value_size, block_size;
    uint32_t count;
};

static void *find_or_make(tkw_world *world, tw_decoy **list, const tkw_type *type, uint32_t count,
                          const void *source)
{
    const uint64_t name_hash = tw_hash_name(tw_type_name(type));
    for (const tw_decoy *decoy = *list; decoy; decoy = decoy->next)
        if (decoy->name_hash == name_hash && decoy->value_size == type->size &&
            decoy->count >= count)
            return decoy->values;

    /* A loop's batches differ in size, and this keeps its list short. */
    const uint32_t room = 1U << tw_log2_up(count);
    const size_t size = tw_round_up(type->size * room, TW_CACHE_LINE) + sizeof(tw_decoy);
    const tkw_allocator *allocator = &world->stage_allocator;
    unsigned char *values = allocator->alloc(size, TW_MAX_ALIGN, allocator->user);
    if (!values) return NULL;
    const tw_store *store = tw_store_named(world, tw_type_name(type));
    const bool owns = store && store->owns && !type->drop && tw_same_layout(store->type, type);
    tw_decoy *decoy = (void *)(values + size - sizeof *decoy);
    *decoy =
        (tw_decoy){*list, name_hash, owns ? store->type : NULL, values, type->size, size, room};
    *list = decoy;
    memset(values, 0, type->size * room);
    return source && !tw_type_owns(type) ? memcpy(values, source, type->size * count) : values;
}

void *tw_decoy_for(tkw_world *world, tw_decoy **list, const tkw_type *type, uint32_t count,
                   const void *source)
{
    if (!type || !type->size || type->size > TW_MAX_VALUE) return NULL;
    return find_or_make(world, list, type, count, source);
}

void tw_decoys_free(tkw_world *world, tw_decoy **list)
{
    while (*list) {
        const tw_decoy decoy = **list;
        for (uint32_t i = 0; decoy.owner && i < decoy.count; i++)
            tw_own_drop(&world->stage_allocator, decoy.owner, decoy.values + i * decoy.value_size);
        tw_free(&world->stage_allocator, decoy.values, decoy.block_size);
        *list = decoy.next;
    }
}
