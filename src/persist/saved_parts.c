#include "persist/saved_parts.h"

#include <stdlib.h>

#include "base/hash.h"
#include "fields/describe.h"
#include "fields/own.h"
#include "persist/persist.h"
#include "world/report.h"

static tkw_status fail_memory(tkw_world *world)
{
    return tw_fail(world, TKW_ERROR_MEMORY, "out of memory; nothing was changed");
}

/* A part whose type the world could not adopt keeps only its bytes. */
static tkw_status take_value(tw_saved_part *part, tkw_reader *in)
{
    tkw_world *world = in->loading->world;
    const tkw_allocator *allocator = &world->allocator;
    const tw_stored_type *stored = tw_take_type(in);
    if (stored && (!stored->store || !stored->store->size)) return TKW_OK;
    if (stored) {
        const tkw_type *type = stored->store->type;
        void *value = allocator->alloc(type->size, type->align, allocator->user);
        if (!value) return fail_memory(world);
        if (tw_take_values(in, stored, &value, 1, NULL) == 1) {
            part->facts.type = type;
            part->facts.value = part->value = value;
        } else {
            tw_free(allocator, value, type->size);
        }
    }
    if (part->value && !in->left) return TKW_OK;
    return in->loading->status ? in->loading->status
                               : tw_fail_damaged(world, "a part does not hold the value it says");
}

static uint64_t end_digest(const tkw_reader *contents)
{
    const tw_digest digest = contents->loading->digest;
    contents->loading->digest = (tw_digest){0};
    const size_t rest = contents->left - (size_t)(digest.next - contents->at);
    return contents->left ? tw_checksum(digest.hash, digest.next, rest) : 0;
}

tkw_status tw_saved_parts_add(tw_saved_parts *parts, const char *name, bool is_one_value,
                              tkw_reader contents, const tw_part *loaded)
{
    tkw_world *world = contents.loading->world;
    const size_t name_size = strlen(name) + 1;
    char *block = TW_MAKE_ROOM(&world->allocator, *parts)
                      ? tw_alloc(&world->allocator, name_size + contents.left)
                      : NULL;
    if (!block) return fail_memory(world);
    memcpy(block, name, name_size);
    memcpy(block + name_size, contents.at, contents.left);
    tw_saved_part *part = &parts->at[parts->count++];
    *part = (tw_saved_part){.facts = {.name = block,
                                      .bytes = block + name_size,
                                      .size = contents.left,
                                      .hash = end_digest(&contents),
                                      .loaded = loaded != NULL},
                            .block = block,
                            .loaded = loaded};
    return is_one_value ? take_value(part, &contents) : TKW_OK;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const tw_saved_part *)a)->block, ((const tw_saved_part *)b)->block);
}

/* The hash of its bytes comes last, as those depend on the format and on the layout of types. */
static uint64_t hash_of(const tw_saved_part *part)
{
    const tkw_saved_part *facts = &part->facts;
    if (facts->value)
        return tw_hash_value(tw_hash_name(facts->type->name), facts->type, facts->value);
    return part->loaded ? tw_part_hash(part->loaded, part->loaded->state) : facts->hash;
}

tkw_status tw_saved_parts_finish(tw_saved_parts *parts, tkw_world *world)
{
    if (parts->count) qsort(parts->at, parts->count, sizeof *parts->at, by_name);
    for (uint32_t i = 0; i < parts->count; i++) {
        tw_saved_part *part = &parts->at[i];
        if (i && by_name(part - 1, part) == 0) return tw_fail_damaged(world, "it has a part twice");
        part->facts.hash = hash_of(part);
        part->loaded = NULL;
    }
    return TKW_OK;
}

static void drop_value(tw_saved_part *part, const tkw_allocator *allocator)
{
    if (!part->value) return;
    tw_own_drop(allocator, part->facts.type, part->value);
    tw_free(allocator, part->value, part->facts.type->size);
    part->facts.type = NULL;
    part->facts.value = part->value = NULL;
}

void tw_saved_parts_release(tw_saved_parts *parts, const tkw_allocator *allocator)
{
    for (uint32_t i = 0; i < parts->count; i++) {
        tw_saved_part *part = &parts->at[i];
        drop_value(part, allocator);
        tw_free(allocator, part->block, strlen(part->block) + 1 + part->facts.size);
    }
    TW_RELEASE(allocator, *parts);
}

void tw_drop_saved_values(tkw_world *world)
{
    const tw_saved_parts *parts = &world->persist->saved_parts;
    for (uint32_t i = 0; i < parts->count; i++)
        drop_value(&parts->at[i], &world->allocator);
}

tkw_status tw_refuse_to_lose_parts(tkw_world *world)
{
    const tw_saved_parts *parts = &world->persist->saved_parts;
    for (uint32_t i = 0; i < parts->count; i++)
        if (!parts->at[i].facts.loaded)
            return tw_fail(world, TKW_ERROR_NAME,
                           "the world was loaded with .keep_unknown, and a save of it would lose "
                           "the part \"%.200s\"; to go on without that, load with .skip_unknown",
                           parts->at[i].facts.name);
    return TKW_OK;
}

size_t tkw_saved_parts(const tkw_world *world, tkw_saved_part *parts, size_t most)
{
    const tw_saved_parts *saved = &world->persist->saved_parts;
    for (size_t i = 0; parts && i < TW_MIN(most, saved->count); i++)
        parts[i] = saved->at[i].facts;
    return saved->count;
}
