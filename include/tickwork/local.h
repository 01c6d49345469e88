/* Local state: what belongs to one machine's view, such as sprites and a HUD. See docs/local.md.
 *
 * Types, entities, services, systems and observers can be local. None of that is hashed, rewound or
 * sent to peers, and none of it changes a shared handle or the order of a loop. All the rest is
 * *shared*. A shared callback may write local state but not read it, and a local callback reads
 * everything but changes only what is local. Breaking either rule is TKW_ERROR_ACCESS.
 */
#ifndef TICKWORK_LOCAL_H
#define TICKWORK_LOCAL_H

#include <tickwork/type.h>

/* The most local entities that a world can have at once. */
#define TKW_MAX_LOCAL_ENTITIES 131072

/* The index of the first local entity. A table by index can take it off to stay small. */
#define TKW_FIRST_LOCAL_INDEX 0xc0000000U

/* Makes a type local in this world, as .local in its descriptor does in every world. It registers
 * the type. One that is registered already can be made local only during the set-up, and before
 * anything uses it; otherwise that is TKW_ERROR_TYPE. In a batch: refused. */
TKW_API tkw_status tkw_make_local_type(tkw_world *world, const tkw_type *type);

/* Makes the type T local in this world; see tkw_make_local_type. In a batch: refused. */
#define tkw_make_local(world, T) tkw_make_local_type(world, TKW_TYPE_OF(T))

/* Whether a type is local in this world. In a batch: allowed. */
TKW_API bool tkw_type_is_local(const tkw_world *world, const tkw_type *type);

/* Makes a local entity with no components. All that it is given is local, whatever the type. In a
 * local callback, tkw_spawn does the same. Returns no entity on failure. In a shared callback:
 * refused. In a batch: queued if the system is local, and the handle is provisional. */
TKW_API tkw_entity tkw_spawn_local(tkw_world *world);

/* Whether a handle is that of a local entity, alive or not. In a batch: allowed. */
TKW_API bool tkw_is_local(tkw_entity entity);

/* For a module's call that changes shared state. In a local callback, it logs that `call` is
 * refused and returns TKW_ERROR_ACCESS. In a batch: allowed. */
TKW_API tkw_status tkw_refuse_if_local(tkw_world *world, const char *call);

/* False in a shared callback. It is for a module's call that takes in local state where it may, as
 * drawing does. In a batch: allowed. */
TKW_API bool tkw_may_read_local(const tkw_world *world);

#endif
