/* The format of a save, which docs/formats.md specifies. */
#ifndef TW_PERSIST_FORMAT_H
#define TW_PERSIST_FORMAT_H

#include "base/bulk_hash.h"
#include "base/hash.h"
#include "persist/saved_parts.h"
#include "state/stored.h"

enum {
    TW_FORMAT_VERSION = 2,
    TW_MAGIC_SIZE = 8,
    TW_HEADER_SIZE = 24,
    TW_CHECKSUM_SIZE = 8,
    TW_MOST_FIELDS = 4096, /* in one type */
    TW_MOST_NESTING = 16,
};

/* The flags of a type, a field, a branch, a page and a part. */
enum { TW_SPLITS_STORAGE = 1, TW_COMMON_IN_NEWBORNS = 2, TW_LOCAL_TYPE = 4, TW_RELATION_TYPE = 8 };
enum { TW_GROWABLE = 1, TW_HAS_TYPE = 2 };
enum { TW_LACKS = 1, TW_WIDE = 2 };
enum {
    TW_EXISTS = 1,
    TW_HAS_HOLES = 2,
    TW_NEEDS_PURGE = 4,
    TW_NEEDS_REVIEW = 8,
    TW_HAS_BIRTHS = 16
};
enum { TW_TYPED = 1, TW_BLANK = 2 };

/* What ends a save of some version, given the bytes before it. */
static inline uint64_t tw_save_checksum(uint64_t version, const void *bytes, size_t size)
{
    return version == 1 ? tw_checksum(0, bytes, size) : tw_bulk_hash(0, bytes, size);
}

/* The first needs no world, and can run on any thread. The second logs its failure. */
tkw_status tw_encode_alone(const tw_image *image, tkw_writer *out, tkw_error *error);
tkw_status tw_encode(tkw_world *world, const tw_image *image, tkw_writer *out);

/* These serve parcels too. The first is false if the type has too many fields. In the second,
 * `later` counts the names that are to follow these. */
bool tw_encode_type(tkw_writer *out, const tkw_type *type, unsigned flags);
void tw_encode_glossary(tkw_writer *out, const tw_glossary *glossary, uint32_t later);

/* How to decode. For a merge, only what is portable is read. */
enum {
    TW_VERBATIM = 1,
    TW_SKIP_UNKNOWN = 2,
    TW_FOR_MERGE = 4,
    TW_ADOPT_UNKNOWN = 8,
    TW_JUST_SAVED = 16, /* it is of this very world, as it is now */
    TW_AS_RESTORE = 32, /* local state is carried over, and the file's is left out */
};

/* A file numbers pages from the first shared one. */
static inline uint32_t tw_page_in_file(uint32_t page)
{
    return page == TW_NO_PAGE ? page : page - TW_LOCAL_PAGES;
}

static inline uint32_t tw_take_page(tkw_reader *in)
{
    const uint32_t page = tw_take_u32(in);
    return page < TW_MAX_PAGES ? page + TW_LOCAL_PAGES : page;
}

/* Makes an image, of the world's types, that is safe to install. It may borrow from the bytes. A
 * failure is logged. The caller frees the image even then. Unless it is installed, tw_abandon must
 * follow. */
tkw_status tw_decode(tkw_world *world, const void *bytes, size_t size, unsigned how,
                     tw_image **made);
void tw_abandon(tkw_world *world);

/* Decodes and installs. */
tkw_status tw_load_bytes(tkw_world *world, const void *bytes, size_t size, unsigned how);

/* The same for .keep_unknown: the file's parts are also added to `kept`, unless that is NULL. The
 * caller releases them, after a failure too. */
tkw_status tw_load_keeping(tkw_world *world, const void *bytes, size_t size, unsigned how,
                           tw_saved_parts *kept);

/* The decoder's own. */
typedef struct tw_decoder {
    tkw_reader in;
    tw_loading loading;
    bool as_restore;
    bool for_merge, adopts;
    tw_saved_parts *kept; /* NULL without .keep_unknown */
    bool reshuffles;      /* the keys of sets have changed, so every row must find its home again */
    uint32_t unclaimed;   /* the slots that are not free, and that no page has yet */
    tw_map sets;          /* the keys of those in shared homes */
    TW_ARRAY(tw_stored_type) types;
    TW_ARRAY(tw_slab) blocks; /* that hold the file's descriptors */
    tw_map injected;          /* see tw_list_injected_types */
} tw_decoder;

/* Each fails the read if it cannot go on. */
void tw_decode_types(tw_decoder *decoder);
void tw_decode_glossary(tw_decoder *decoder);
void tw_decode_storage(tw_decoder *decoder);
void tw_decode_homes(tw_decoder *decoder);

/* Reads the types and finds their stores, and tells no image of them. Returns their flags. */
const uint8_t *tw_decode_bare_types(tw_decoder *decoder);

void tw_decoder_release(tw_decoder *decoder);

/* Checks the homes against the pages, once both are read, and dissolves them if sets have changed.
 */
void tw_finish_homes(tw_decoder *decoder);

/* Fail the read, with a message, unless the condition holds. They return whether it is still good.
 */
bool tw_decoder_has_memory(tw_decoder *decoder, bool got);
bool tw_decoder_finds(tw_decoder *decoder, bool sound, const char *otherwise);

/* Leaves in an image that was captured with TW_PORTABLE only the entities that a save asks for. A
 * failure is logged. */
tkw_status tw_extract(tkw_world *world, tw_image *image, const tkw_save_desc *desc);

/* Adds an image's entities to the world, all or none. */
tkw_status tw_merge(tkw_world *world, const tw_image *image, const tkw_load_desc *desc);

#endif
