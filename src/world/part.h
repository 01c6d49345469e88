/* The world's parts, and what can be done to any of them. */
#ifndef TW_WORLD_PART_H
#define TW_WORLD_PART_H

#include "base/stream.h"
#include "world/world.h"

typedef struct tw_part {
    tkw_part_desc desc;   /* its name is the one below */
    const tkw_type *type; /* if set, the state is one value of it, and is hashed by its fields */
    void *state;
    uint64_t name_hash;
    char name[];
} tw_part;

/* Named desc->name, and then "/" and `owner` if that is not NULL. The name must be free. Returns
 * NULL if memory runs out, and logs nothing. */
tw_part *tw_part_create(tkw_world *world, const tkw_part_desc *desc, const char *owner,
                        const tkw_type *type);

/* The first takes a part out of the world and frees its name, but keeps its state. The second does
 * that too, if need be. Both ignore NULL. */
void tw_part_unlist(tkw_world *world, const tw_part *part);
void tw_part_free(tkw_world *world, tw_part *part);
void tw_parts_release(tkw_world *world);

/* These work on any state of the part's kind, live or not. One whose .type owns memory cannot be
 * written or read as bytes, but only by its fields. */
tkw_status tw_part_copy(const tw_part *part, void *to, const void *from,
                        const tkw_allocator *allocator);
void tw_part_write(const tw_part *part, const void *state, tkw_writer *out);
tkw_status tw_part_read(const tw_part *part, void *state, tkw_reader *in,
                        const tkw_allocator *allocator);
void tw_part_drop(const tw_part *part, void *state, const tkw_allocator *allocator);

/* Zero if the part puts nothing, so that one which has never been used does not count. */
uint64_t tw_part_hash(const tw_part *part, const void *state);

#endif
