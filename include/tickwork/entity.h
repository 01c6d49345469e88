/* Spawning and destroying entities, and changing their components.
 *
 * Changes take effect at once, except in a batch, where they are queued; see batch.h. Changing a
 * dead entity is TKW_ERROR_HANDLE and is logged. Asking about one is fine.
 */
#ifndef TICKWORK_ENTITY_H
#define TICKWORK_ENTITY_H

#include <tickwork/inline.h>

/* Returns no entity (all zero) on failure. */
TKW_API tkw_entity tkw_spawn(tkw_world *world);

typedef struct tkw_spawn_desc {
    size_t count;
    tkw_types types;                   /* what each entity gets */
    const void *values[TKW_MAX_TYPES]; /* for each type, an array of .count; NULL: its defaults */
    tkw_entity *entities;              /* receives .count handles, unless NULL */
} tkw_spawn_desc;

/* Spawns all of them or, on failure, none. If hooks have run by then, the entities are destroyed.
 */
TKW_API tkw_status tkw_spawn_many(tkw_world *world, const tkw_spawn_desc *desc);

/* Runs the `removed` callbacks, then the `dispose` hooks in order of component name, all while the
 * entity can still be read. Meanwhile, adding to it returns TKW_ERROR_HANDLE with no message, and
 * removing from it or destroying it again does nothing. Never fails for want of memory. */
TKW_API tkw_status tkw_destroy(tkw_world *world, tkw_entity entity);

/* Destroys it when the current step ends, or between steps the next. Until then it is as it was. */
TKW_API tkw_status tkw_destroy_later(tkw_world *world, tkw_entity entity);

/* A new entity with copies of this one's components and tags, in the same groups, and disabled if
 * this one is. Each `init` runs. It has no name, parent, children, owner, team, timers or actions,
 * and is in no list. Returns no entity on failure. Refused in a batch. */
TKW_API tkw_entity tkw_clone(tkw_world *world, tkw_entity entity);

/* A disabled entity keeps its data, which can still be read and changed, but matches no query
 * unless that sets .disabled_too. Its systems hear `removed`, and `inserted` once it is enabled
 * again. Its deadlines, timers and actions pause, and `delay` is not asked again. Its children are
 * left as they are. */
TKW_API tkw_status tkw_enable(tkw_world *world, tkw_entity entity, bool enabled);
TKW_API bool tkw_enabled(const tkw_world *world, tkw_entity entity); /* false if it is dead */

TKW_API bool tkw_alive(const tkw_world *world, tkw_entity entity);
TKW_API bool tkw_same(tkw_entity a, tkw_entity b);

/* Adds the component or replaces its value. The macro takes a braced list or a variable:
 * tkw_set(world, e, Position, {1, 2}). The value is copied before any hook runs. */
TKW_API tkw_status tkw_set_value(tkw_world *world, tkw_entity entity, const tkw_type *type,
                                 const void *value);
#define tkw_set(world, entity, T, ...) \
    TKW_KEYED_(tkw_set_value, T, world, entity, TKW_TYPE_OF(T), TKW_ADDRESS_(T, __VA_ARGS__))

/* Adds a tag, or a component with its defaults. Keeps a value that is already there. */
TKW_API tkw_status tkw_add_type(tkw_world *world, tkw_entity entity, const tkw_type *type);
#define tkw_add(world, entity, T) TKW_KEYED_(tkw_add_type, T, world, entity, TKW_TYPE_OF(T))

/* Removing what is absent does nothing. Never fails for want of memory. */
TKW_API tkw_status tkw_remove_type(tkw_world *world, tkw_entity entity, const tkw_type *type);
#define tkw_remove(world, entity, T) TKW_KEYED_(tkw_remove_type, T, world, entity, TKW_TYPE_OF(T))

/* Sets the component on `to`, then removes it from `from`, each with its hooks. If `from` lacks it,
 * that is TKW_ERROR_MISSING. Refused in a batch. */
TKW_API tkw_status tkw_move_type(tkw_world *world, tkw_entity from, tkw_entity to,
                                 const tkw_type *type);
#define tkw_move(world, from, to, T) tkw_move_type(world, from, to, TKW_TYPE_OF(T))

/* Says that a value was changed through a pointer. Observers, links and systems with .changed hear
 * of it, as they do after tkw_set and tkw_write. Touching what is absent does nothing. */
TKW_API tkw_status tkw_touch_type(tkw_world *world, tkw_entity entity, const tkw_type *type);
#define tkw_touch(world, entity, T) tkw_touch_type(world, entity, TKW_TYPE_OF(T))

/* NULL if the component is absent, the entity is dead, or the type is a tag. The pointer holds
 * until the component is removed or the next step or settle begins; a .stable one, until it is
 * removed. In a batch the type must be in the system's .looks_up, and the value is read-only. */
TKW_API void *tkw_get_value(tkw_world *world, tkw_entity entity, const tkw_type *type);
#define tkw_get(world, entity, T) \
    TKW_CAST_(T, TKW_KEYED_(tkw_get_value, T, world, entity, TKW_TYPE_OF(T)))

/* As tkw_get, for a value that will only be read. */
TKW_API const void *tkw_peek_value(tkw_world *world, tkw_entity entity, const tkw_type *type);
#define tkw_peek(world, entity, T) \
    TKW_CAST_(const T, TKW_KEYED_(tkw_peek_value, T, world, entity, TKW_TYPE_OF(T)))

TKW_API bool tkw_has_type(tkw_world *world, tkw_entity entity, const tkw_type *type);
#define tkw_has(world, entity, T) TKW_KEYED_(tkw_has_type, T, world, entity, TKW_TYPE_OF(T))

#endif
