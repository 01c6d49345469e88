/* Writing a parcel, which docs/formats.md specifies. It reads only the entities that it packs, and
 * changes nothing. Each kind of cargo has a file of its own, with its writer and its reader. */
#ifndef TW_TRANSFER_PACKING_H
#define TW_TRANSFER_PACKING_H

#include "base/glossary.h"
#include "base/stream.h"
#include "world/world.h"

#define TW_PARCEL_MAGIC "\x89TKP\r\n\x1a\n"

enum { TW_PARCEL_VERSION = 1, TW_PARCEL_HEADER_SIZE = 32 };

/* In a parcel, a handle's generation says what its index counts, from one: the parcel's own
 * entities, or the identities of the *outsiders* that they refer to. */
enum { TW_INSIDER = 1, TW_OUTSIDER = 2 };

/* The target of an action whose own has not come along. It is never alive, where no entity would
 * stand for the action's owner. */
#define TW_LOST_TARGET ((tkw_entity){1, 0})

typedef struct tw_packing {
    tkw_world *world;
    tkw_writer out;
    tkw_status status; /* of a failure that has been logged */

    TW_ARRAY(tkw_entity) entities; /* those that were chosen, and then their descendants */
    uint32_t chosen;
    tw_map numbers; /* an entity's index to its handle in the parcel */
    tw_words outsiders;

    /* By index, once a value has held the handle of a timer or an action. */
    tw_map timer_numbers, action_numbers;
    bool has_numbers;

    TW_ARRAY(tw_store *) stores;
    tw_map store_numbers; /* by the hash of the name */
    tw_glossary names;
    tw_ranking ranking; /* scratch */
} tw_packing;

/* Fills in .entities, and writes them to .out. The caller releases the packing. */
tkw_status tw_write_parcel(tw_packing *packing, const tkw_pack_desc *desc);

/* Frees all but the bytes. */
void tw_packing_release(tw_packing *packing);

/* Notes a want of memory unless `got`. Returns whether all is still well. */
bool tw_packing_has_memory(tw_packing *packing, bool got);

/* An entity's number in the parcel, from one. Zero if it is not packed. */
uint32_t tw_packed_number(const tw_packing *packing, tkw_entity entity);

/* What stands for a handle in the parcel. It is no entity for one that cannot be found again. */
tkw_entity tw_packed_handle(tw_packing *packing, tkw_entity entity);

/* Puts the index of a store's type, and lists that. */
void tw_pack_type(tw_packing *packing, tw_store *store);

/* Puts a value, with its handles replaced. A tag's takes no bytes. */
void tw_pack_value(tw_packing *packing, tw_store *store, const void *value);

/* Whether a type is, or has anywhere in it, a described tkw_timer or tkw_action. */
bool tw_holds_handles(const tkw_type *type);

/* Replaces each of those in a value by what stands for it in the parcel. */
void tw_pack_handles(tw_packing *packing, const tkw_type *type, void *value);

/* Maps the index of each timer that moves to its number and generation. It uses .ranking. */
void tw_number_timers(tw_packing *packing);

/* Lists the actions that move in .ranking, and maps the index of each to its number. */
void tw_number_actions(tw_packing *packing, tw_map *numbers);

/* Lists a name, which may be NULL, so that its hash can be put. */
void tw_pack_name(tw_packing *packing, const char *name);

/* Adds to .ranking. */
void tw_pack_rank(tw_packing *packing, uint64_t rank, const void *item);

void tw_pack_values(tw_packing *packing);
void tw_pack_lists(tw_packing *packing, bool of_fields);
void tw_pack_pairs(tw_packing *packing);
void tw_pack_timers(tw_packing *packing);
void tw_pack_members(tw_packing *packing);
void tw_pack_actions(tw_packing *packing);

/* Destroys the packed entities, but nothing that depends on them and stays. It cannot fail. */
void tw_depart(const tw_packing *packing);

#endif
