/* Parts: simulation state that a module keeps in the world, outside any component.
 *
 * The world knows a part only by these callbacks, and treats a user's part like its own, such as
 * the deadlines. State holds handles and names, never the address of anything that it does not own,
 * and must survive being moved with memcpy. The callbacks must not call the world.
 */
#ifndef TICKWORK_PART_H
#define TICKWORK_PART_H

#include <tickwork/world.h>

typedef struct tkw_writer tkw_writer;
typedef struct tkw_reader tkw_reader;

typedef struct tkw_part_desc {
    const char *name; /* unique in the world. Those that begin with "tkw." are the library's */
    size_t size;      /* of the state, which starts as zeros and is aligned to 64 */

    /* `to` is zeros or an earlier state, whose memory it may reuse. After a failure `to` need only
     * be fit to drop or to copy over. NULL: memcpy. */
    tkw_status (*copy)(void *to, const void *from, const tkw_allocator *allocator);

    /* Equal states must put equal bytes. `read` gets them back into a state of zeros, and checks
     * them, since they may come from a damaged file. Both or neither; NULL: the raw bytes. */
    void (*write)(const void *state, tkw_writer *out);
    tkw_status (*read)(void *state, tkw_reader *in, const tkw_allocator *allocator);

    /* Puts what counts towards the world's hash. NULL: what `write` puts. */
    void (*hash)(const void *state, tkw_writer *out);

    /* Frees what the state owns. A part that has this needs `copy`, `write` and `read`. */
    void (*drop)(void *state, const tkw_allocator *allocator);
} tkw_part_desc;

/* Returns the state, which holds until the world is freed, or NULL on failure. Refused in a batch.
 */
TKW_API void *tkw_part_add(tkw_world *world, const tkw_part_desc *desc);

/* The state of the part with this name, or NULL. */
TKW_API void *tkw_part_find(const tkw_world *world, const char *name);

/* Integers are stored little-endian. Taking more than is left gives zeros, and fails the read. */
TKW_API void tkw_put_bytes(tkw_writer *out, const void *bytes, size_t size);
TKW_API void tkw_put_u64(tkw_writer *out, uint64_t value);
TKW_API void tkw_take_bytes(tkw_reader *in, void *bytes, size_t size);
TKW_API uint64_t tkw_take_u64(tkw_reader *in);

/* Takes a count of items of at least `item_size` bytes. One too large for what is left gives zero
 * and fails the read, so the result is safe to allocate for. */
TKW_API size_t tkw_take_count(tkw_reader *in, size_t item_size);

/* A value of a registered type, by its fields. It is hashed and migrated as a component is. Taking
 * one gives it memory of its own, from the allocator that `read` was given; after a failure, which
 * fails the read, it has none. A NULL `value` skips it. */
TKW_API void tkw_put_value(tkw_writer *out, const tkw_type *type, const void *value);
TKW_API bool tkw_take_value(tkw_reader *in, const tkw_type *type, void *value);

#endif
