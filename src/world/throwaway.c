#include "world/throwaway.h"

#include "base/hash.h"
#include "fields/describe.h"
#include "fields/own.h"
#include "world/store.h"

/* It lies after its values, in one block. The caller's descriptor may not last as long. */
struct tw_throwaway {
    tw_throwaway *next;
    uint64_t name_hash;
    const tkw_type *owner; /* the world's copy of the type, if its values can come to own memory */
    unsigned char *values;
    size_t value_size, block_size;
    uint32_t count;
};

static void *find_or_make(tkw_world *world, tw_throwaway **list, const tkw_type *type,
                          uint32_t count, const void *source)
{
    const uint64_t name_hash = tw_hash_name(tw_type_name(type));
    for (const tw_throwaway *throwaway = *list; throwaway; throwaway = throwaway->next)
        if (throwaway->name_hash == name_hash && throwaway->value_size == type->size &&
            throwaway->count >= count)
            return throwaway->values;

    /* A loop's batches differ in size, and this keeps its list short. */
    const uint32_t room = 1U << tw_log2_up(count);
    const size_t size = tw_round_up(type->size * room, TW_CACHE_LINE) + sizeof(tw_throwaway);
    const tkw_allocator *allocator = &world->stage_allocator;
    unsigned char *values = allocator->alloc(size, TW_MAX_ALIGN, allocator->user);
    if (!values) return NULL;
    const tw_store *store = tw_store_named(world, tw_type_name(type));
    const bool owns = store && store->owns && !type->drop && tw_same_layout(store->type, type);
    tw_throwaway *throwaway = (void *)(values + size - sizeof *throwaway);
    *throwaway =
        (tw_throwaway){*list, name_hash, owns ? store->type : NULL, values, type->size, size, room};
    *list = throwaway;
    memset(values, 0, type->size * room);
    return source && !tw_type_owns(type) ? memcpy(values, source, type->size * count) : values;
}

void *tw_throwaway_for(tkw_world *world, tw_throwaway **list, const tkw_type *type, uint32_t count,
                       const void *source)
{
    if (!type || !type->size || type->size > TW_MAX_VALUE) return NULL;
    return find_or_make(world, list, type, count, source);
}

void tw_throwaways_free(tkw_world *world, tw_throwaway **list)
{
    while (*list) {
        const tw_throwaway throwaway = **list;
        for (uint32_t i = 0; throwaway.owner && i < throwaway.count; i++)
            tw_own_drop(&world->stage_allocator, throwaway.owner,
                        throwaway.values + i * throwaway.value_size);
        tw_free(&world->stage_allocator, throwaway.values, throwaway.block_size);
        *list = throwaway.next;
    }
}
