/* The world's parts, and what can be done to any of them. */
#ifndef TW_STATE_PART_H
#define TW_STATE_PART_H

#include "base/glossary.h"
#include "base/recycler.h"
#include "base/stream.h"
#include "state/section.h"
#include "world/module.h"

enum { TW_PLAIN_GROUP = 512 }; /* the bytes in a group of a part that is plain data */

typedef struct tw_part {
    tkw_part_desc desc;   /* its name is the one below */
    const tkw_type *type; /* if set, the state is one value of it, and is hashed by its fields */
    const tw_sharing *sharing; /* if it is one of the library's that go by sections */
    void *state;               /* NULL in a snapshot, which keeps it elsewhere */
    struct tw_part *spare;     /* where a restore gets the next state ready */
    uint64_t name_hash;
    bool lasting;  /* a restore that has nothing for it leaves it alone, and does not zero it */
    bool portable; /* it goes with a save of some entities */
    bool local;    /* it is among the .local_parts */
    bool vacant;   /* it has a .type, but no value of it just now */
    bool borrowed; /* its state is another part's */

    /* With .touched: what is still as it was when it was last copied or hashed. */
    bool is_kept, is_hashed;
    uint64_t hash;
    tw_tracker tracker;
    char name[];
} tw_part;

/* What this folder keeps in a world. */
typedef struct tw_state {
    TW_ROSTER(tw_part) parts;          /* it has no holes while an image is made or put in place */
    TW_ROSTER(tw_part) local_parts;    /* no snapshot or hash has these; a save may */
    tw_map part_names;                 /* of both kinds */
    tw_glossary glossary;              /* every name that state may hold as a hash */
    tw_recycler recycler;              /* for what values own, across restores */
    TW_ARRAY(tw_definition *) retired; /* those that a reload has replaced */
    tw_map old_type_names;             /* hash to store, for the first `stores_indexed` stores */
    uint32_t stores_indexed;
} tw_state;

extern const tw_module tw_state_module;

/* Named desc->name, and then "/" and `owner` if that is not NULL. The name must be free. Returns
 * NULL if memory runs out, and logs nothing. */
tw_part *tw_part_create(tkw_world *world, const tkw_part_desc *desc, const char *owner,
                        const tkw_type *type);

/* A kind of part that goes by sections. */
typedef struct tw_shared_part {
    tkw_part_desc desc;
    tw_sharing sharing;
} tw_shared_part;

/* tw_part_create for one of those. `name` takes the place of the kind's, unless it is NULL. */
tw_part *tw_shared_part_create(tkw_world *world, const tw_shared_part *kind, const char *name,
                               const char *owner);

/* Makes a new part local, if it is not NULL and `local` is true, and returns it. */
tw_part *tw_part_on_side(tkw_world *world, tw_part *part, bool local);

/* The shared parts and then the local ones, some of which may be NULL. */
static inline uint32_t tw_part_count(const tw_state *state)
{
    return state->parts.count + state->local_parts.count;
}

static inline tw_part *tw_part_at(const tw_state *state, uint32_t index)
{
    return index < state->parts.count ? state->parts.at[index]
                                      : state->local_parts.at[index - state->parts.count];
}

/* The first takes a part out of the world and frees its name, but keeps its state. The second does
 * that too, if need be. Both ignore NULL. */
void tw_part_unlist(tkw_world *world, const tw_part *part);
void tw_part_free(tkw_world *world, tw_part *part);

/* A part of the same kind and name that is in no world. Its state is zeros, and it is vacant if it
 * has a type. NULL if memory runs out. The second ignores NULL. */
tw_part *tw_part_clone(const tw_part *like, const tkw_allocator *allocator);
void tw_part_destroy(tw_part *part, const tkw_allocator *allocator);

/* The same with no state of its own. `state` is borrowed, and may be NULL. */
tw_part *tw_part_shell(const tw_part *like, void *state, const tkw_allocator *allocator);

/* Drops the value of a part that has a type. */
void tw_part_vacate(tw_part *part, const tkw_allocator *allocator);

/* Makes the state of one with no type zeros again. */
void tw_part_reset(tkw_world *world, tw_part *part);

/* Copies a state into a clone of a part that has no .sharing. */
tkw_status tw_part_fill(tw_part *clone, const void *from, const tkw_allocator *allocator);

/* Whether one's state will do for the other. */
bool tw_parts_alike(const tw_part *a, const tw_part *b);

/* The world's part with this name, or NULL. */
tw_part *tw_part_named(const tkw_world *world, const char *name);

/* These work on any state of the part's kind, live or not. One with a .type is read into zeros. */
tkw_status tw_part_copy(const tw_part *part, void *to, const void *from,
                        const tkw_allocator *allocator);
void tw_part_write(const tw_part *part, const void *state, tkw_writer *out);
tkw_status tw_part_read(const tw_part *part, void *state, tkw_reader *in,
                        const tkw_allocator *allocator);
void tw_part_drop(const tw_part *part, void *state, const tkw_allocator *allocator);

/* Zero if the part puts nothing, so that one which has never been used does not count. */
uint64_t tw_part_hash(const tw_part *part, const void *state);

/* Whether nothing is lost without it, as far as its .hash tells. */
bool tw_part_is_blank(const tw_part *part);

/* tw_part_hash for one of the world's, from what has changed since the last time. */
uint64_t tw_part_rehash(tw_part *part);

/* The sections of a part. One that is plain bytes has a single one, which is put in `plain`. One
 * that owns memory in a way that only callbacks know has none. Returns how many. */
uint32_t tw_sections_of(const tw_part *part, tw_section *plain, const tw_section **sections);

/* One of those, in the part's own state. */
static inline tw_live_section tw_section_of(tw_part *part, const tw_section *kind)
{
    if (part->sharing) return tw_section_in(kind, part->state);
    return (tw_live_section){kind, part->state, part->desc.touched ? &part->tracker : NULL};
}

/* Has all of a part count as changed. */
void tw_part_touch_all(tw_part *part);

#endif
