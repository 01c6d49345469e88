/* Reading a parcel into a world. It may be forged, and memory may run out, so there are three
 * stages. No callback runs before the last.
 *
 * 1. *Reading* puts rows, values, lists and pairs in place, quietly and in a way that can be
 * undone. Timers, deadlines and actions take slots and orders that cannot be given back, so they
 * are only checked and set aside, and their memory is reserved.
 * 2. *Starting* those cannot fail.
 * 3. *Telling* runs the hooks, the observers and the systems' `inserted`. */
#ifndef TW_TRANSFER_UNPACKING_H
#define TW_TRANSFER_UNPACKING_H

#include "action/table.h"
#include "pairs/pairs.h"
#include "persist/format.h"
#include "relations/relation.h"
#include "schedule/schedule.h"
#include "transfer/packing.h"

/* A value or a tag that an entity has been given. */
typedef struct tw_placed {
    tw_store *store;
    tkw_entity entity;
} tw_placed;

typedef TW_ARRAY(tw_placed) tw_placings;

typedef struct tw_coming_timer {
    tkw_timer_desc desc;
    uint32_t number;  /* in the parcel, from one */
    tkw_timer handle; /* once it has started */
    bool paused;
    unsigned char payload[TKW_MAX_PAYLOAD];
} tw_coming_timer;

typedef struct tw_coming_member {
    tw_system *system;
    tkw_entity entity;
    uint8_t flags;
    tkw_time left, uncharged;
} tw_coming_member;

typedef struct tw_coming_act {
    tw_act act;     /* its .list counts these, from one */
    uint32_t index; /* that it will have in the table */
    bool has_contents;
} tw_coming_act;

/* What giving out rows has changed in the world. */
typedef struct tw_rows_before {
    tw_page *nursery;
    uint32_t end, records;
} tw_rows_before;

typedef struct tw_unpacking {
    tkw_world *world;
    tw_decoder decoder;
    tkw_reader *in; /* the decoder's */

    TW_ARRAY(tkw_entity) entities;
    const unsigned char *chosen; /* a byte for each */
    TW_ARRAY(tkw_entity) outsiders;
    tw_rows_before before;

    tw_placings placed;
    tw_placings heads; /* of lists, which entities have been given */
    tw_map owed_inits; /* see hook.h */
    TW_ARRAY(tw_pair_ref) pairs;
    TW_ARRAY(tw_coming_timer) timers;
    TW_ARRAY(tw_coming_member) members;
    TW_ARRAY(tw_coming_act) acts;
    tw_ranking waits; /* of those acts, in order of arming */
    bool has_handles; /* some value holds that of a timer or an action */
    tkw_reader marks; /* the numbers of those that the next boundary is to look at */
} tw_unpacking;

/* All three stages. A failure is logged. `arrived`, unless it is NULL, has room for the entities
 * that were chosen. */
tkw_status tw_read_parcel(tkw_world *world, const tkw_unpack_desc *desc, tkw_entity *arrived);

/* Fails the read unless `got`. Returns whether it is still good. */
static inline bool tw_unpacking_has_memory(tw_unpacking *unpacking, bool got)
{
    return tw_decoder_has_memory(&unpacking->decoder, got);
}

#define TW_UNPACKING_ROOM(unpacking, array) \
    tw_unpacking_has_memory(unpacking, TW_MAKE_ROOM(&(unpacking)->world->allocator, array))

/* Takes the number of one of the parcel's entities. No entity fails the read. */
tkw_entity tw_take_insider(tw_unpacking *unpacking);

/* What a parcel's handle stands for in this world, or no entity. `data` is the unpacking. */
tkw_entity tw_unpacked_handle(tkw_entity handle, void *data);

/* Takes a value, with its handles replaced, into a block for tw_discard_copy. NULL for a tag, for a
 * type with no store, and after a failure. */
void *tw_unpack_value(tw_unpacking *unpacking, const tw_stored_type *stored);

/* The clock whose name has a hash. NULL if the program lacks it, which is then noted. */
tw_clock *tw_unpack_clock(tw_unpacking *unpacking, uint64_t hash);

/* Gives an entity a value that it lacks, and lists it for the third stage. It takes what the value
 * owns. Returns whether the read is still good; if not, nothing was taken. */
bool tw_place(tw_unpacking *unpacking, tkw_entity entity, tw_store *store, const void *value);

/* To be called before an entity's list gets a member. Returns whether the read is still good. */
bool tw_note_head(tw_unpacking *unpacking, const tw_relation *relation, tkw_entity owner);

/* The first stage. Each does nothing once the read has failed. */
void tw_unpack_rows(tw_unpacking *unpacking);
void tw_unpack_values(tw_unpacking *unpacking);
void tw_unpack_lists(tw_unpacking *unpacking, bool of_fields);
void tw_bind_fields(tw_unpacking *unpacking);
void tw_unpack_pairs(tw_unpacking *unpacking);
void tw_unpack_timers(tw_unpacking *unpacking);
void tw_unpack_members(tw_unpacking *unpacking);
void tw_unpack_actions(tw_unpacking *unpacking);

/* Undoing it, in this order. */
void tw_undo_actions(tw_unpacking *unpacking);
void tw_undo_pairs(tw_unpacking *unpacking);
void tw_undo_lists(tw_unpacking *unpacking);
void tw_undo_values(tw_unpacking *unpacking);
void tw_undo_rows(tw_unpacking *unpacking);

/* The second stage. */
void tw_start_timers(tw_unpacking *unpacking);
void tw_start_members(tw_unpacking *unpacking);
void tw_start_actions(tw_unpacking *unpacking);

/* Last in it: gives the values that have arrived the new handles of their timers and actions. */
void tw_renew_handles(tw_unpacking *unpacking);

/* The third. */
void tw_tell_of_values(tw_unpacking *unpacking);
void tw_tell_of_members(tw_unpacking *unpacking);

#endif
