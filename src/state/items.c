#include "state/items.h"

#include "base/hash.h"
#include "fields/own.h"

/* A zero follows the bytes, as a string needs. */
typedef struct chunk {
    tw_piece piece;
    _Alignas(32) unsigned char bytes[];
} chunk;

/* Each leaves room for the rest of a chunk in a power of two. The second is a multiple of 8, so
 * that numbers hash chunk by chunk as they do whole. */
enum { LONGEST_UNCUT = 4096 - sizeof(chunk) - 8, CUT_BYTES = 2048 - sizeof(chunk) - 8 };

/* A string or an array, as bytes. */
typedef struct extent {
    size_t bytes;
    size_t step; /* the bytes in each chunk but the last */
    uint32_t chunks;
} extent;

/* `item_size` is zero for a string. */
static extent extent_of(size_t count, size_t item_size)
{
    const size_t unit = TW_MAX(item_size, 1), bytes = count * unit;
    if (bytes <= LONGEST_UNCUT) return (extent){bytes, bytes, bytes != 0};
    const size_t step = TW_MAX(CUT_BYTES / unit, 1) * unit;
    return (extent){bytes, step, (uint32_t)((bytes + step - 1) / step)};
}

static size_t bytes_in(extent whole, uint32_t index)
{
    return index < whole.chunks ? TW_MIN(whole.step, whole.bytes - index * whole.step) : 0;
}

static tw_growable header_at(const void *value, size_t offset)
{
    tw_growable header;
    memcpy(&header, (const unsigned char *)value + offset, sizeof header);
    return header;
}

/* A live one's header, with the count that tkw_items_of would find. */
static tw_growable live_header_at(const void *value, size_t offset, size_t item_size)
{
    tw_growable header = header_at(value, offset);
    if (!header.items || !item_size)
        header.count = header.items ? (uint32_t)strlen(header.items) : 0;
    return header;
}

/* A kept header has the levels of its tree for its room. If there are any, it points to the root.
 */
static tw_tree tree_of(tw_growable kept)
{
    if (kept.room) return (tw_tree){kept.items, kept.room};
    return (tw_tree){kept.count ? (char *)kept.items - offsetof(chunk, bytes) : NULL, 0};
}

static tw_growable header_of(tw_tree tree, uint32_t count, size_t item_size)
{
    if (!tree.root) return (tw_growable){item_size ? NULL : (void *)(uintptr_t) "", 0, 0};
    return (tw_growable){tree.levels ? tree.root : ((chunk *)tree.root)->bytes, count, tree.levels};
}

static const unsigned char *bytes_at(const tw_tree *tree, uint32_t index)
{
    const chunk *own = tw_tree_get(tree, index);
    assert(own);
    return own->bytes;
}

/* With no bytes, there is then no chunk at that index. */
static bool put_chunk(tw_archive *archive, tw_tree *tree, uint32_t index, const void *bytes,
                      size_t size)
{
    void **slot = tw_tree_slot(archive, tree, index);
    if (!slot) return false;
    if (!size) {
        tw_piece_retire(archive, *slot);
        *slot = NULL;
        tw_tree_prune(archive, tree, index);
        return true;
    }
    chunk *own = *slot = tw_piece_replace(archive, *slot, sizeof *own + size + 1);
    if (!own) return false;
    memcpy(own->bytes, bytes, size);
    own->bytes[size] = 0;
    return true;
}

static bool keep_chunks(tw_archive *archive, tw_tree *tree, extent was, extent next,
                        const unsigned char *items)
{
    if (next.chunks <= 1 && tree->levels) {
        tw_tree_retire(archive, tree, tw_piece_retire);
        was = (extent){0};
    }
    for (uint32_t i = 0; i < TW_MAX(was.chunks, next.chunks); i++) {
        const size_t size = bytes_in(next, i);
        const unsigned char *bytes = size ? items + i * next.step : NULL;
        const bool same =
            size && size == bytes_in(was, i) && !memcmp(bytes_at(tree, i), bytes, size);
        if (!same && !put_chunk(archive, tree, i, bytes, size)) return false;
    }
    return true;
}

bool tw_items_keep(tw_archive *archive, const tw_growables *list, void *kept, const void *live)
{
    unsigned char *to = kept;
    const unsigned char *from = live;
    size_t done = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const size_t offset = list->at[i].offset, item_size = list->at[i].item_size;
        const tw_growable was = header_at(kept, offset),
                          next = live_header_at(live, offset, item_size);
        tw_tree tree = tree_of(was);
        const bool room = keep_chunks(archive, &tree, extent_of(was.count, item_size),
                                      extent_of(next.count, item_size), next.items);
        const tw_growable header = header_of(tree, TW_MAX(next.count, 1), item_size);
        memcpy(to + offset, &header, sizeof header);
        if (!room) return false;
        memcpy(to + done, from + done, offset - done);
        done = offset + sizeof header;
    }
    memcpy(to + done, from + done, list->type->size - done);
    return true;
}

void tw_items_retire(tw_archive *archive, const tw_growables *list, const void *kept)
{
    for (uint32_t i = 0; i < list->count; i++) {
        tw_tree tree = tree_of(header_at(kept, list->at[i].offset));
        tw_tree_retire(archive, &tree, tw_piece_retire);
    }
}

static bool has_items(tw_growable kept, tw_growable live, size_t item_size)
{
    if (kept.count != live.count) return false;
    if (!kept.room)
        return !kept.count || !memcmp(kept.items, live.items, kept.count * TW_MAX(item_size, 1));
    const tw_tree tree = tree_of(kept);
    const extent whole = extent_of(kept.count, item_size);
    for (uint32_t i = 0; i < whole.chunks; i++)
        if (memcmp(bytes_at(&tree, i), (char *)live.items + i * whole.step, bytes_in(whole, i)) !=
            0)
            return false;
    return true;
}

bool tw_items_match(const tw_growables *list, const void *kept, const void *live)
{
    const unsigned char *a = kept, *b = live;
    size_t done = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const size_t offset = list->at[i].offset, item_size = list->at[i].item_size;
        if ((offset > done && memcmp(a + done, b + done, offset - done) != 0) ||
            !has_items(header_at(kept, offset), live_header_at(live, offset, item_size), item_size))
            return false;
        done = offset + sizeof(tw_growable);
    }
    return done == list->type->size || memcmp(a + done, b + done, list->type->size - done) == 0;
}

bool tw_items_are_cut(const tw_growables *list, const void *kept)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (header_at(kept, list->at[i].offset).room) return true;
    return false;
}

/* Gives a kept header memory of its own. */
static bool join_chunks(const tkw_allocator *allocator, tw_growable *header, size_t item_size)
{
    if (!header->count) return true;
    const tw_tree tree = tree_of(*header);
    const extent whole = extent_of(header->count, item_size);
    if (!tw_rehouse_items(allocator, header, TW_MAX(item_size, 1), 0,
                          (size_t)header->count + !item_size))
        return false;
    unsigned char *to = header->items;
    for (uint32_t i = 0; i < whole.chunks; i++)
        memcpy(to + i * whole.step, bytes_at(&tree, i), bytes_in(whole, i));
    if (!item_size) to[whole.bytes] = 0;
    return true;
}

tkw_status tw_items_copy_out(const tkw_allocator *allocator, const tw_growables *list, void *to,
                             const void *kept)
{
    memcpy(to, kept, list->type->size);
    for (uint32_t i = 0; i < list->count; i++) {
        tw_growable header = header_at(kept, list->at[i].offset);
        if (!join_chunks(allocator, &header, list->at[i].item_size)) {
            while (i--)
                tw_free_items(allocator, header_at(to, list->at[i].offset),
                              TW_MAX(list->at[i].item_size, 1));
            return TKW_ERROR_MEMORY;
        }
        memcpy((unsigned char *)to + list->at[i].offset, &header, sizeof header);
    }
    return TKW_OK;
}

void *tw_items_open(const tkw_allocator *allocator, const tw_growables *list, const void *kept)
{
    void *value = allocator->alloc(list->type->size, list->type->align, allocator->user);
    if (!value || !tw_items_copy_out(allocator, list, value, kept)) return value;
    tw_free(allocator, value, list->type->size);
    return NULL;
}

void tw_items_close(const tkw_allocator *allocator, const tkw_type *type, void *opened)
{
    tw_own_drop(allocator, type, opened);
    tw_free(allocator, opened, type->size);
}

uint64_t tw_items_hash_field(uint64_t hash, const tkw_field *field, const void *kept)
{
    const tw_growable header = field->growable ? header_at(kept, 0) : (tw_growable){0};
    if (!header.room) return tw_hash_field(hash, field, kept);
    const bool is_text = field->kind == TKW_KIND_STRING;
    const tw_tree tree = tree_of(header);
    const extent whole = extent_of(header.count, tw_element_size(field));
    tkw_field some = {.kind = is_text ? TKW_KIND_U8 : field->kind, .type = field->type};
    uint64_t items = is_text ? tw_hash_word(0, whole.bytes) : 0;
    for (uint32_t i = 0; i < whole.chunks; i++) {
        some.size = bytes_in(whole, i);
        items = tw_hash_field(items, &some, bytes_at(&tree, i));
    }
    return tw_hash_word(tw_hash_word(hash, whole.bytes), items);
}

typedef struct hashing {
    const unsigned char *value;
    uint64_t hash;
} hashing;

static void hash_one(const tkw_field *field, size_t offset, void *data)
{
    hashing *work = data;
    work->hash = tw_items_hash_field(work->hash, field, work->value + offset);
}

uint64_t tw_items_hash_value(uint64_t hash, const tkw_type *type, const void *kept)
{
    hashing work = {kept, hash};
    tw_visit_fields(type, 0, hash_one, &work);
    return work.hash;
}
