#include "state/archive.h"

static void *counted_alloc(size_t size, size_t align, void *user)
{
    tw_archive *archive = user;
    const tkw_allocator *recycler = &archive->recycler.allocator;
    void *block = recycler->alloc(size, align, recycler->user);
    if (block) archive->owned += (int64_t)size;
    return block;
}

static void counted_free(void *block, size_t size, void *user)
{
    tw_archive *archive = user;
    archive->owned -= (int64_t)size;
    tw_free(archive->recycles ? &archive->recycler.allocator : &archive->source, block, size);
}

void tw_archive_init(tw_archive *archive, const tkw_allocator *source)
{
    *archive = (tw_archive){.source = *source, .allocator = {counted_alloc, counted_free, archive}};
    archive->tables = &archive->source;
    tw_recycler_init(&archive->recycler, &archive->source);
    tw_mutex_init(&archive->lock);
}

void tw_archive_trim(tw_archive *archive)
{
    tw_spans_trim(&archive->spans, archive->tables);
    tw_recycler_release(&archive->recycler);
}

void tw_archive_release(tw_archive *archive)
{
    assert(!archive->spans.used && !archive->newest);
    tw_archive_trim(archive);
    tw_mutex_release(&archive->lock);
}

static uint64_t bytes_of(const tw_piece *piece)
{
    return (uint64_t)piece->weight * TW_WEIGHT;
}

void *tw_piece_make(tw_archive *archive, size_t size)
{
    tw_span *span;
    tw_piece *piece = tw_spans_take(&archive->spans, archive->tables, size, &span);
    if (!piece) return NULL;
    *piece = (tw_piece){.span = span,
                        .birth = archive->number,
                        .weight = (uint32_t)(tw_span_block_size(span) / TW_WEIGHT)};
    archive->head_bytes += bytes_of(piece);
    return piece;
}

void *tw_owner_make(tw_archive *archive, size_t size,
                    void (*drop)(tw_owner *owner, const tkw_allocator *allocator))
{
    tw_owner *owner = tw_piece_make(archive, size);
    if (!owner) return NULL;
    memset(owner + 1, 0, size - sizeof *owner);
    owner->piece.owns = true;
    owner->drop = drop;
    tw_begin_weighing(archive);
    return owner;
}

void tw_piece_weigh(tw_archive *archive, void *piece)
{
    tw_piece *own = piece;
    const int64_t weight = (int64_t)own->weight + archive->owned / TW_WEIGHT;
    archive->head_bytes -= bytes_of(own);
    own->weight = (uint32_t)TW_MIN(TW_MAX(weight, 1), (int64_t)UINT32_MAX);
    archive->head_bytes += bytes_of(own);
    archive->owned = 0;
}

static void free_piece(tw_archive *archive, tw_piece *piece)
{
    if (piece->owns) ((tw_owner *)piece)->drop((tw_owner *)piece, &archive->allocator);
    tw_spans_give(&archive->spans, piece->span, piece);
}

/* `version` is the newest that could have the piece, or NULL. */
static void pass_on(tw_archive *archive, tw_piece *piece, tw_version *version)
{
    if (!version || piece->birth > version->number) {
        free_piece(archive, piece);
        return;
    }
    tw_piece **list = &version->last_in[version->next_list++ % TW_VERSION_LISTS];
    piece->next = *list;
    *list = piece;
    version->bytes += bytes_of(piece);
    if (version->counted) archive->counted_bytes += bytes_of(piece);
}

void tw_piece_retire(tw_archive *archive, void *piece)
{
    if (!piece) return;
    archive->head_bytes -= bytes_of(piece);
    pass_on(archive, piece, archive->newest);
}

void *tw_piece_to_write(tw_archive *archive, void *piece, size_t size)
{
    if (tw_is_heads_own(archive, piece)) return piece;
    tw_piece *copy = tw_piece_make(archive, size);
    if (!copy) return NULL;
    copy->has_hash = ((const tw_piece *)piece)->has_hash;
    const size_t skipped = sizeof *copy + (copy->has_hash ? sizeof(uint64_t) : 0);
    memset(copy + 1, 0, skipped - sizeof *copy);
    memcpy((char *)copy + skipped, (const char *)piece + skipped, size - skipped);
    tw_piece_retire(archive, piece);
    return copy;
}

void *tw_piece_replace(tw_archive *archive, void *piece, size_t size)
{
    const tw_piece *old = piece;
    if (old && !old->owns && tw_is_heads_own(archive, old) && bytes_of(old) - size < TW_CACHE_LINE)
        return piece;
    tw_piece_retire(archive, piece);
    return tw_piece_make(archive, size);
}

void tw_version_keep(tw_archive *archive, tw_version *version)
{
    *version = (tw_version){.older = archive->newest, .number = archive->number++};
    if (version->older) version->older->newer = version;
    archive->newest = version;
}

void tw_version_let_go(tw_archive *archive, tw_version *version)
{
    if (version->older) version->older->newer = version->newer;
    *(version->newer ? &version->newer->older : &archive->newest) = version->older;
    if (version->counted) archive->counted_bytes -= version->bytes;
    for (uint32_t left = version->next_list; left--;) {
        tw_piece **list = &version->last_in[left % TW_VERSION_LISTS], *piece = *list;
        *list = piece->next;
        TW_PREFETCH(piece->next);
        pass_on(archive, piece, version->older);
    }
    *version = (tw_version){0};
}
