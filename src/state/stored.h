/* Values and names as a save holds them, for the library's own parts. See docs/formats.md. */
#ifndef TW_STATE_STORED_H
#define TW_STATE_STORED_H

#include "state/image.h"
#include "state/migrate.h"
#include "state/unknowns.h"

/* A type as a file describes it. */
typedef struct tw_stored_type {
    const tkw_type *type;
    tw_store *store;    /* NULL if the program has none for it */
    bool expendable;    /* nothing is lost without it */
    bool same;          /* its layout and version are the store's */
    uint32_t last_page; /* that had a column of it, plus one */
    bool grows;         /* it has growable fields */
} tw_stored_type;

/* A hash of a part's bytes, which grows as they are read. Each index of a type counts as that
 * type's name, since two saves of equal states can number their types differently. */
typedef struct tw_digest {
    const unsigned char *next; /* the first byte that it lacks. NULL: none is being made */
    uint64_t hash;
} tw_digest;

/* What a reader of a save knows. */
typedef struct tw_loading {
    tkw_world *world;
    tw_image *image;
    const tw_stored_type *types;
    uint32_t type_count;
    size_t file_size;
    uint64_t version; /* of the format */
    bool skip_unknown;
    bool has_left_out; /* something of the part that is being read, for whatever reason */
    tw_unknowns unknowns;
    bool verbatim;     /* it was written by this process, with its skipped fields */
    tkw_status status; /* of a failure that has been logged */
    tw_bytes scratch;
    tw_digest digest;
} tw_loading;

/* Notes that the program lacks something, which the reader then skips. Unless the caller chose
 * that, the load fails once all such things are known. `kind` is as "component", and `remedy` as
 * "register it". Returns whether the read is still good. */
bool tw_meet_unknown(tkw_reader *in, const char *kind, const char *name, const char *remedy);

/* A part holds a registered name as its hash, and writes that. For a name that was added to
 * the world's glossary, this gives the text back. NULL fails the read. */
const char *tw_stored_name(tkw_reader *in, uint64_t hash);

/* tkw_put_value, for a type that is known by the hash of its name. It may be a tag, and a NULL
 * value is its defaults. */
void tw_put_value_of(tkw_writer *out, uint64_t type_hash, const void *value);

/* The store for the next value, which tkw_take_value then takes. NULL if the read has failed, or if
 * its type is unknown; that has then been through tw_meet_unknown, and the value is still to skip.
 */
tw_store *tw_peek_store(tkw_reader *in);

/* Fails the read with a status that has been logged, unless that is TKW_OK. Returns whether the
 * read is still good. */
bool tw_fail_read(tkw_reader *in, tkw_status status);

/* The index of one of the file's types. NULL fails the read. */
const tw_stored_type *tw_take_type(tkw_reader *in);

/* For values of a type that owns no memory, which lie side by side in `bytes`. The first makes
 * copies of them a run. The second makes a run, of the program's own layout, values again. */
void tw_tidy_to_save(const tkw_writer *out, const tkw_type *type, unsigned char *values,
                     size_t bytes);
void tw_tidy_as_loaded(const tw_loading *loading, const tkw_type *type, unsigned char *values,
                       size_t bytes);

/* A run of values of a type that writer and reader have agreed on. The
 * second returns how many it has filled, and with a NULL `to` only skips them. `entities`, which
 * may be NULL, is for messages. */
void tw_put_values(tkw_writer *out, const tkw_type *type, void *const *values, size_t count);
size_t tw_take_values(tkw_reader *in, const tw_stored_type *stored, void *const *to, size_t count,
                      const tkw_entity *entities);

#endif
