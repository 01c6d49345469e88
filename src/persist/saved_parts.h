/* The parts of a save as its file has them, which a load with .keep_unknown leaves with the world.
 * They are no simulation state. */
#ifndef TW_PERSIST_SAVED_PARTS_H
#define TW_PERSIST_SAVED_PARTS_H

#include <tickwork/save.h>

#include "state/stored.h"

typedef struct tw_saved_part {
    tkw_saved_part facts;
    char *block;           /* its name, and then its bytes */
    void *value;           /* or NULL */
    const tw_part *loaded; /* until the list is finished: the image's, if that has all of it */
} tw_saved_part;

typedef TW_ARRAY(tw_saved_part) tw_saved_parts;

/* Copies a part's contents, and ends the digest that began with them. `loaded` is as in
 * tw_saved_part. A failure is logged. */
tkw_status tw_saved_parts_add(tw_saved_parts *parts, const char *name, bool is_one_value,
                              tkw_reader contents, const tw_part *loaded);

/* Sorts and hashes them, once the image has been checked. A failure is logged. */
tkw_status tw_saved_parts_finish(tw_saved_parts *parts, tkw_world *world);

void tw_saved_parts_release(tw_saved_parts *parts, const tkw_allocator *allocator);

/* The `reloading` hook. The values may have hooks of the old code, so only the bytes stay. */
void tw_drop_saved_values(tkw_world *world);

/* Fails, with a message, if a save of the world would lack a part of the one that was loaded. */
tkw_status tw_refuse_to_lose_parts(tkw_world *world);

#endif
