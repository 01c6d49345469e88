/* Parts: simulation state that a module keeps in the world, outside any component.
 *
 * The world knows a part only by its callbacks, and treats a user's part like its own, such as
 * the deadlines. State holds handles and names, never the address of anything that it does not own,
 * and must survive being moved with memcpy. The callbacks must not call the world.
 */
#ifndef TICKWORK_PART_H
#define TICKWORK_PART_H

#include <tickwork/world.h>

/* Where a part's `write` and `hash` callbacks put its state. */
typedef struct tkw_writer tkw_writer;

/* Where a part's `read` callback takes its state from. */
typedef struct tkw_reader tkw_reader;

/* A part's name, size and callbacks, for tkw_part_add. */
typedef struct tkw_part_desc {
    const char *name; /* unique in the world. Those that begin with "tkw." are the library's */
    size_t size;      /* of the state, which starts as zeros and is aligned to 64 */

    /* `to` is zeros or an earlier state, whose memory it may reuse. After a failure `to` need only
     * be fit to drop or to copy over. NULL: memcpy. */
    tkw_status (*copy)(void *to, const void *from, const tkw_allocator *allocator);

    /* Equal states must put equal bytes. `read` gets them back into a state of zeros, and checks
     * them, since they may come from a damaged file. Give `write` and `read` together, or neither.
     * NULL: the raw bytes. */
    void (*write)(const void *state, tkw_writer *out);
    tkw_status (*read)(void *state, tkw_reader *in, const tkw_allocator *allocator);

    /* Puts what counts towards the world's hash. NULL: what `write` puts. */
    void (*hash)(const void *state, tkw_writer *out);

    /* Frees what the state owns. A part that has this needs `copy`, `write` and `read`. */
    void (*drop)(void *state, const tkw_allocator *allocator);

    /* The program calls tkw_part_touch for every change. Snapshots then share what has not been
     * touched, and the hash is not worked out again. Otherwise a part is compared at each snapshot,
     * or if it has .copy, copied. */
    bool touched;
} tkw_part_desc;

/* Adds a part. Returns its state, which holds until the world is freed, or NULL on failure.
 * In a batch: refused. */
TKW_API void *tkw_part_add(tkw_world *world, const tkw_part_desc *desc);

/* The state of the part with this name, or NULL. It holds until the world is freed.
 * In a batch: allowed. */
TKW_API void *tkw_part_find(const tkw_world *world, const char *name);

/* Says that some bytes of a part with .touched have been written, since the last snapshot or hash.
 * For a part with .copy the place does not matter, and with NULL it is the whole state. In a batch:
 * allowed, if the system is .serial. */
TKW_API tkw_status tkw_part_touch(tkw_world *world, const char *name, const void *bytes,
                                  size_t size);

/* Puts bytes as they are, in a part's `write` or `hash`. In a batch: allowed. */
TKW_API void tkw_put_bytes(tkw_writer *out, const void *bytes, size_t size);

/* Puts an integer, little-endian, in a part's `write` or `hash`. In a batch: allowed. */
TKW_API void tkw_put_u64(tkw_writer *out, uint64_t value);

/* Takes bytes, in a part's `read`. Taking more than is left gives zeros, and fails the read.
 * In a batch: allowed. */
TKW_API void tkw_take_bytes(tkw_reader *in, void *bytes, size_t size);

/* Takes an integer that tkw_put_u64 put. Taking more than is left gives zero, and fails the read.
 * In a batch: allowed. */
TKW_API uint64_t tkw_take_u64(tkw_reader *in);

/* Takes a count of items of at least `item_size` bytes. One too large for what is left gives zero
 * and fails the read, so the result is safe to allocate for. In a batch: allowed. */
TKW_API size_t tkw_take_count(tkw_reader *in, size_t item_size);

/* Puts a value of a registered type, by its fields. It is hashed and migrated as a component is.
 * In a batch: allowed. */
TKW_API void tkw_put_value(tkw_writer *out, const tkw_type *type, const void *value);

/* Takes a value that tkw_put_value put, and gives it memory of its own, from the allocator that
 * `read` was given. A NULL `value` skips it. A failure returns false and fails the read, and the
 * value then has no memory. In a batch: allowed. */
TKW_API bool tkw_take_value(tkw_reader *in, const tkw_type *type, void *value);

#endif
