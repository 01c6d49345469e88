/* The part in which a save carries its scene. */
#include <string.h>

#include "command.h"

static void drop(void *state, const tkw_allocator *allocator)
{
    origin *kept = state;
    if (kept->text) allocator->free(kept->text, kept->length, allocator->user);
    kept->text = NULL;
    kept->length = 0;
}

static bool make_room(origin *kept, size_t length, const tkw_allocator *allocator)
{
    drop(kept, allocator);
    if (!length) return true;
    kept->text = allocator->alloc(length, 1, allocator->user);
    if (kept->text) kept->length = length;
    return kept->text != NULL;
}

bool origin_keep_text(origin *kept, const void *text, size_t length, const tkw_allocator *allocator)
{
    if (!make_room(kept, length, allocator)) return false;
    if (length) memcpy(kept->text, text, length);
    return true;
}

static tkw_status copy(void *to, const void *from, const tkw_allocator *allocator)
{
    origin *kept = to;
    const origin *source = from;
    memcpy(kept->path, source->path, sizeof kept->path);
    return origin_keep_text(kept, source->text, source->length, allocator) ? TKW_OK
                                                                           : TKW_ERROR_MEMORY;
}

static void write_origin(const void *state, tkw_writer *out)
{
    const origin *kept = state;
    tkw_put_u64(out, strlen(kept->path));
    tkw_put_bytes(out, kept->path, strlen(kept->path));
    tkw_put_u64(out, kept->length);
    if (kept->length) tkw_put_bytes(out, kept->text, kept->length);
}

static tkw_status read_origin(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    origin *kept = state;
    const size_t length = tkw_take_count(in, 1);
    if (length >= sizeof kept->path) return TKW_ERROR_DATA;
    tkw_take_bytes(in, kept->path, length);
    if (!make_room(kept, tkw_take_count(in, 1), allocator)) return TKW_ERROR_MEMORY;
    if (kept->length) tkw_take_bytes(in, kept->text, kept->length);
    return TKW_OK;
}

static void hash_nothing(const void *state, tkw_writer *out)
{
    (void)state, (void)out;
}

origin *origin_add(tkw_world *world)
{
    return tkw_part_add(world, &(tkw_part_desc){.name = "tickwork.origin",
                                                .size = sizeof(origin),
                                                .copy = copy,
                                                .write = write_origin,
                                                .read = read_origin,
                                                .hash = hash_nothing,
                                                .drop = drop});
}
