/* An archive: the memory that a world's snapshots share.
 *
 * An image is a tree of *pieces*. The archive has one image that can change, its *head*. A snapshot
 * is a *version* of the head, which is never changed: a piece that a version has is replaced, and
 * not written to.
 *
 * Pieces have no counts of their holders, which would cost a cache miss for each child of every
 * piece that is replaced. Versions are numbered, and a piece knows the first that could have it.
 * When the head gives a piece up, it goes on the list of the newest version. When a version is let
 * go, each piece on its list is freed, or passed to the version before if that has it too. */
#ifndef TW_STATE_ARCHIVE_H
#define TW_STATE_ARCHIVE_H

#include "base/recycler.h"
#include "base/spans.h"
#include "base/thread.h"

/* The first member of every piece. */
typedef struct tw_piece {
    struct tw_piece *next; /* on a version's list */
    tw_span *span;
    uint64_t birth;
    uint32_t weight; /* its memory and what it owns, in units of TW_WEIGHT bytes */
    bool owns;       /* it is a tw_owner */
    bool has_hash;   /* a hash follows, which any thread may store. A copy begins without it */
} tw_piece;

enum { TW_WEIGHT = 16 };

/* The first member of a piece that owns memory. */
typedef struct tw_owner {
    tw_piece piece;
    void (*drop)(struct tw_owner *owner, const tkw_allocator *allocator);
} tw_owner;

enum { TW_VERSION_LISTS = 8 };

typedef struct tw_version {
    struct tw_version *older, *newer;
    uint64_t number;

    /* The pieces that it has, and the next version or the head has not. They are dealt into
     * several lists, so that the cache misses of a walk overlap. */
    tw_piece *last_in[TW_VERSION_LISTS];
    uint32_t next_list;
    uint64_t bytes; /* of those */
    bool counted;   /* they count towards the archive's .counted_bytes */
} tw_version;

typedef struct tw_archive {
    tkw_allocator source;
    const tkw_allocator *tables; /* for the spans: .source, or one that keeps freed blocks */
    tkw_allocator allocator;     /* for what pieces own, which it counts */
    tw_recycler recycler;
    bool recycles; /* it is a world's, which will need such memory again */
    tw_spans spans;
    tw_mutex lock; /* for any change, as a snapshot may be freed on any thread */
    tw_version *newest;
    uint64_t number;     /* that the next version will have */
    uint64_t head_bytes; /* of the head's pieces */
    uint64_t counted_bytes;
    int64_t owned; /* bytes that .allocator has given out since the last weighing */
} tw_archive;

/* It must stay where it is. It can be released once it has no pieces. */
void tw_archive_init(tw_archive *archive, const tkw_allocator *source);
void tw_archive_release(tw_archive *archive);

/* Frees the memory that it keeps for later pieces. */
void tw_archive_trim(tw_archive *archive);

/* A new piece for the head, of which only the tw_piece is filled in. NULL if memory runs out. */
void *tw_piece_make(tw_archive *archive, size_t size);

/* The same for one that begins with a tw_owner. It is zeros. After filling it, weigh it. */
void *tw_owner_make(tw_archive *archive, size_t size,
                    void (*drop)(tw_owner *owner, const tkw_allocator *allocator));

/* Adds to a piece's weight what the archive's allocator has given out since it was made, or since
 * tw_begin_weighing. */
void tw_piece_weigh(tw_archive *archive, void *piece);

static inline void tw_begin_weighing(tw_archive *archive)
{
    archive->owned = 0;
}

/* Whether no version has one of the head's pieces, so that it can be written to. */
static inline bool tw_is_heads_own(const tw_archive *archive, const void *piece)
{
    return !archive->newest || ((const tw_piece *)piece)->birth > archive->newest->number;
}

/* The head gives up a piece, but not those that it points to. NULL is ignored. */
void tw_piece_retire(tw_archive *archive, void *piece);

/* A piece that owns nothing, if it can be written to. Otherwise a copy, which the caller must put
 * in its place. NULL if memory runs out. */
void *tw_piece_to_write(tw_archive *archive, void *piece, size_t size);

/* The same for a piece whose contents are all to be replaced, by `size` bytes. It may be NULL, and
 * is retired even if memory runs out. */
void *tw_piece_replace(tw_archive *archive, void *piece, size_t size);

/* Keeps the head's pieces as they are now, until the version is let go. */
void tw_version_keep(tw_archive *archive, tw_version *version);
void tw_version_let_go(tw_archive *archive, tw_version *version);

#endif
