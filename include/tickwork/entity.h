/* Spawning and destroying entities, and changing their components.
 *
 * Changes take effect at once, except in a batch, where they are queued; see batch.h. Changing a
 * dead entity is TKW_ERROR_HANDLE and is logged. Asking about one is fine.
 */
#ifndef TICKWORK_ENTITY_H
#define TICKWORK_ENTITY_H

#include <tickwork/inline.h>

/* Makes an entity with no components, which in a local callback is local. Returns no entity (all
 * zero) on failure. In a batch: queued, and the handle is provisional. */
TKW_API tkw_entity tkw_spawn(tkw_world *world);

/* The entities that tkw_spawn_many makes. */
typedef struct tkw_spawn_desc {
    size_t count;
    tkw_types types;                   /* what each entity gets */
    const void *values[TKW_MAX_TYPES]; /* for each type, an array of .count; NULL: its defaults */
    tkw_entity *entities;              /* receives .count handles, unless NULL */
    bool local;                        /* as by tkw_spawn_local */
} tkw_spawn_desc;

/* Spawns .count entities with the same types: all of them or, on failure, none. If hooks have run
 * by then, the entities are destroyed. In a batch: queued, and the handles are provisional. */
TKW_API tkw_status tkw_spawn_many(tkw_world *world, const tkw_spawn_desc *desc);

/* Destroys an entity. It runs the `removed` callbacks, then the `dispose` hooks in order of
 * component name, all while the entity can still be read. Meanwhile, adding to it returns
 * TKW_ERROR_HANDLE with no message, and removing from it or destroying it again does nothing. Never
 * fails for want of memory. A dead entity is TKW_ERROR_HANDLE. In a batch: queued. */
TKW_API tkw_status tkw_destroy(tkw_world *world, tkw_entity entity);

/* Destroys an entity when the current step ends, or between steps the next. Until then it is as it
 * was. A dead entity is TKW_ERROR_HANDLE. In a batch: queued. */
TKW_API tkw_status tkw_destroy_later(tkw_world *world, tkw_entity entity);

/* A new entity with copies of this one's components and tags, in the same groups, and disabled if
 * this one is. Each `init` runs. It has no name, parent, children, owner, team, timers or actions,
 * and is in no list. Returns no entity on failure. In a batch: refused. */
TKW_API tkw_entity tkw_clone(tkw_world *world, tkw_entity entity);

/* Enables or disables an entity. A disabled entity keeps its data, which can still be read and
 * changed, but matches no query unless that sets .disabled_too. Its systems hear `removed`, and
 * `inserted` once it is enabled again. Its deadlines, timers and actions pause, and `delay` is not
 * asked again. Its children are left as they are. A dead entity is TKW_ERROR_HANDLE.
 * In a batch: queued. */
TKW_API tkw_status tkw_enable(tkw_world *world, tkw_entity entity, bool enabled);

/* Whether an entity is enabled. False if it is dead. In a batch: allowed. */
TKW_API bool tkw_enabled(const tkw_world *world, tkw_entity entity);

/* Whether a handle is that of a live entity. In a batch: allowed. */
TKW_API bool tkw_alive(const tkw_world *world, tkw_entity entity);

/* Whether two handles are equal. In a batch: allowed. */
TKW_API bool tkw_same(tkw_entity a, tkw_entity b);

/* Adds a component to an entity, or replaces its value. The value is copied before any hook runs. A
 * dead entity is TKW_ERROR_HANDLE. In a batch: queued. */
TKW_API tkw_status tkw_set_value(tkw_world *world, tkw_entity entity, const tkw_type *type,
                                 const void *value);

/* Adds the component T, or replaces its value; see tkw_set_value. It takes a braced list or a
 * variable: tkw_set(world, e, Position, {1, 2}). In a batch: queued. */
#define tkw_set(world, entity, T, ...) \
    TKW_KEYED_(tkw_set_value, T, world, entity, TKW_TYPE_OF(T), TKW_ADDRESS_(T, __VA_ARGS__))

/* Adds a tag, or a component with its defaults. Keeps a value that is already there. A dead entity
 * is TKW_ERROR_HANDLE. In a batch: queued. */
TKW_API tkw_status tkw_add_type(tkw_world *world, tkw_entity entity, const tkw_type *type);

/* Adds the tag T, or the component T with its defaults; see tkw_add_type. In a batch: queued. */
#define tkw_add(world, entity, T) TKW_KEYED_(tkw_add_type, T, world, entity, TKW_TYPE_OF(T))

/* Removes a component or a tag. Removing what is absent does nothing. Never fails for want of
 * memory. A dead entity is TKW_ERROR_HANDLE. In a batch: queued. */
TKW_API tkw_status tkw_remove_type(tkw_world *world, tkw_entity entity, const tkw_type *type);

/* Removes the component or tag T; see tkw_remove_type. In a batch: queued. */
#define tkw_remove(world, entity, T) TKW_KEYED_(tkw_remove_type, T, world, entity, TKW_TYPE_OF(T))

/* Sets the component on `to`, then removes it from `from`, each with its hooks. If `from` lacks it,
 * that is TKW_ERROR_MISSING. In a batch: refused. */
TKW_API tkw_status tkw_move_type(tkw_world *world, tkw_entity from, tkw_entity to,
                                 const tkw_type *type);

/* Moves the component T from one entity to another; see tkw_move_type. In a batch: refused. */
#define tkw_move(world, from, to, T) tkw_move_type(world, from, to, TKW_TYPE_OF(T))

/* Says that a value was changed through a pointer. Observers, links and systems with .changed hear
 * of it, as they do after tkw_set and tkw_write. Touching what is absent does nothing. A dead
 * entity is TKW_ERROR_HANDLE. In a batch: queued. */
TKW_API tkw_status tkw_touch_type(tkw_world *world, tkw_entity entity, const tkw_type *type);

/* Says that the entity's T was changed through a pointer; see tkw_touch_type.
 * In a batch: queued. */
#define tkw_touch(world, entity, T) tkw_touch_type(world, entity, TKW_TYPE_OF(T))

/* An entity's value of a component. NULL if the component is absent, the entity is dead, or the
 * type is a tag. The pointer holds until the component is removed or the next step or settle
 * begins; a .stable one, until it is removed. In a batch: allowed, for reading only, if the type is
 * in .looks_up. */
TKW_API void *tkw_get_value(tkw_world *world, tkw_entity entity, const tkw_type *type);

/* The entity's T as a T *, or NULL. It holds until T is removed or, unless T is .stable, the next
 * step or settle begins; see tkw_get_value. In a batch: allowed, for reading only, if T is in
 * .looks_up. */
#define tkw_get(world, entity, T) \
    TKW_CAST_(T, TKW_KEYED_(tkw_get_value, T, world, entity, TKW_TYPE_OF(T)))

/* As tkw_get_value, for a value that will only be read. It is NULL in the same cases, and holds as
 * long. In a batch: allowed, if the type is in .looks_up. */
TKW_API const void *tkw_peek_value(tkw_world *world, tkw_entity entity, const tkw_type *type);

/* The entity's T as a const T *, or NULL. It holds as long as tkw_get's pointer.
 * In a batch: allowed, if T is in .looks_up. */
#define tkw_peek(world, entity, T) \
    TKW_CAST_(TKW_CONST_(T), TKW_KEYED_(tkw_peek_value, T, world, entity, TKW_TYPE_OF(T)))

/* Whether an entity has a component or a tag. False if the entity is dead. In a batch: allowed. */
TKW_API bool tkw_has_type(tkw_world *world, tkw_entity entity, const tkw_type *type);

/* Whether an entity has T. False if the entity is dead. In a batch: allowed. */
#define tkw_has(world, entity, T) TKW_KEYED_(tkw_has_type, T, world, entity, TKW_TYPE_OF(T))

#endif
