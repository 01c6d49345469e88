/* Services, one look-up for everything that has a type and a name, and injection. */
#ifndef TICKWORK_SERVICE_H
#define TICKWORK_SERVICE_H

#include <tickwork/type.h>

/* A service: a value or an outside thing that is found by its type and its name. */
typedef struct tkw_service_desc {
    const tkw_type *type;
    const char *name; /* to tell several of one type apart. It may be NULL for one of them */

    /* What it starts as, copied: the service is simulation state. NULL: its defaults. */
    const void *value;

    /* Or, an outside thing that the world only points to, and never hashes or saves. `release`, if
     * given, frees it once the service or the world has gone. It must not call the world. */
    void *resource;
    void (*release)(void *resource);
} tkw_service_desc;

/* Adds a service. Returns it, or NULL on failure. The pointer holds until the next step begins
 * after the service is removed. In a batch: refused. */
TKW_API void *tkw_service_add(tkw_world *world, const tkw_service_desc *desc);

/* Removes a service. Its memory holds until the next step begins. It fails if there is no such
 * service. In a batch: refused. */
TKW_API tkw_status tkw_service_remove(tkw_world *world, const tkw_type *type, const char *name);

/* Finds a value by its type and name. It tries in this order, and gives NULL if there is none,
 * which is not an error:
 * 1. the component of `scope`, if that is an entity and there is no name;
 * 2. the state of the system that has this type, if there is no name;
 * 3. the service with this type and name; with no name, also the only service of this type;
 * 4. the component of the entity with this name.
 *
 * A component holds as with tkw_get. In a batch: allowed, but a component must be in .looks_up, and
 * only a .serial system may change a service or a state. */
TKW_API void *tkw_find_value(tkw_world *world, tkw_entity scope, const tkw_type *type,
                             const char *name);

/* Finds a T with no scope, or gives NULL; see tkw_find_value. In a batch: allowed, but a component
 * must be in .looks_up. */
#define tkw_find(world, T, name) tkw_find_from(world, TKW_VALUE_(tkw_entity, 0, 0), T, name)

/* Finds a T, first on the entity `scope`, or gives NULL; see tkw_find_value. In a batch: allowed,
 * but a component must be in .looks_up. */
#define tkw_find_from(world, scope, T, name) \
    TKW_CAST_(T, tkw_find_value(world, scope, TKW_TYPE_OF(T), name))

/* A mark for TKW_FIELDS, for a field that is filled in before `init` with what tkw_find_value
 * finds. `name` may be NULL. If nothing is found, adding the component or the system is
 * TKW_ERROR_MISSING.
 *
 * In a component, the field is a TKW_REF(T), found in its entity's scope. It stays bound to what
 * was found, and tkw_use gives NULL if that is nothing or has gone.
 *
 * In a system's .state, the field is a T *, found anew before each of the system's callbacks and
 * each stage. It is NULL while there is nothing to find. A batch system gets an entity's component
 * only if that is in its .looks_up. */
#define TKW_NEEDS(field, T, name) (TKW_FIELD_INJECTS_, field, TKW_MEANS_NEEDS, TKW_TYPE_OF(T), name)

/* A mark for TKW_FIELDS: as TKW_NEEDS, but it is no error if nothing is found. */
#define TKW_WANTS(field, T, name) (TKW_FIELD_INJECTS_, field, TKW_MEANS_WANTS, TKW_TYPE_OF(T), name)

/* What an injected field of a component is bound to. */
typedef struct tkw_ref {
    tkw_entity entity;
    uint64_t service;
} tkw_ref;

/* The type of a component's field that is marked TKW_NEEDS or TKW_WANTS. Read it with tkw_use. */
#define TKW_REF(T)   \
    union {          \
        tkw_ref ref; \
        T *type_;    \
    }

/* What a reference is bound to, or NULL if that is nothing or has gone. A component holds as with
 * tkw_get. In a batch: allowed, but a component must be in .looks_up. */
TKW_API void *tkw_use_ref(tkw_world *world, tkw_ref ref, const tkw_type *type);

/* What a TKW_REF(T) field is bound to, as a T *, or NULL; see tkw_use_ref. In a batch: allowed, but
 * a component must be in .looks_up. */
#define tkw_use(world, field, T)                  \
    ((void)sizeof((field).type_ == TKW_NULL_(T)), \
     TKW_CAST_(T, tkw_use_ref(world, (field).ref, TKW_TYPE_OF(T))))

#define TKW_FIELD_INJECTS_(T, x, meaning, type, name)                         \
    {#x,                                                                      \
     offsetof(T, x),                                                          \
     TKW_FIELD_SIZE_(T, x),                                                   \
     TKW_FIELD_SIZE_(T, x) == sizeof(tkw_ref) ? TKW_KIND_U64 : TKW_KIND_SKIP, \
     meaning,                                                                 \
     type,                                                                    \
     false,                                                                   \
     name},

#endif
