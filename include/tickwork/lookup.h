/* Getting one component of many entities, by their handles.
 *
 * Each call here checks every handle, gives NULL where tkw_get would, and gives pointers that hold
 * as long as tkw_get's. In a batch the type must be in the system's .looks_up, and the values are
 * read-only.
 */
#ifndef TICKWORK_LOOKUP_H
#define TICKWORK_LOOKUP_H

#include <tickwork/entity.h>

/* A type that has been found in a world, so that each get needs only the entity. It needs no
 * clean-up, and holds for as long as the world and the type's descriptor do, or until a tkw_reload
 * changes the type. One that is made in a batch is for that batch alone. */
typedef struct tkw_lookup {
    struct {
        tkw_world *world;
        const tkw_type *type;
        const struct tw_store *store;
        const tkw_arrays_ *arrays; /* the type's gate's, or in a batch the store's own */
        uint64_t arrays_key, key;
    } private_;
} tkw_lookup;

TKW_API tkw_lookup tkw_lookup_of_(uint64_t key, tkw_world *world, const tkw_type *type);

/* Finds a type in a world, and returns a tkw_lookup for it; see tkw_lookup_of. In a batch: allowed,
 * if the type is in .looks_up. */
TKW_API tkw_lookup tkw_lookup_of_type(tkw_world *world, const tkw_type *type);

/* As tkw_get_value, for the look-up's type. In a batch: allowed, for reading only, if that is in
 * .looks_up. */
TKW_API void *tkw_lookup_get_value(const tkw_lookup *lookup, tkw_entity entity);

/* As tkw_peek_value, for the look-up's type. In a batch: allowed, if that is in .looks_up. */
TKW_API const void *tkw_lookup_peek_value(const tkw_lookup *lookup, tkw_entity entity);

/* Finds the type T in a world, and returns a tkw_lookup for it.
 *
 *     const tkw_lookup positions = tkw_lookup_of(batch->world, Position);
 *     const Position *goal = tkw_lookup_peek(&positions, chase[i].target, Position);
 *
 * A batch's .looks_up is checked once, here. Its gets then make no call, where tkw_get may make one
 * each time in a batch that runs on several threads. In a batch: allowed, if T is in .looks_up. */
#define tkw_lookup_of(world, T) tkw_lookup_of_(TKW_KEY_OF_(T), world, TKW_TYPE_OF(T))

/* As tkw_get, through a look-up: a T * that holds as long, or NULL. If T is not the look-up's type,
 * the result is still right, only slower. In a batch: allowed, for reading only, if T is in
 * .looks_up. */
#define tkw_lookup_get(lookup, entity, T) \
    TKW_CAST_(T, tkw_lookup_get_(lookup, entity, TKW_TYPE_OF(T), true))

/* As tkw_peek, through a look-up: a const T * that holds as long, or NULL. In a batch: allowed, if
 * T is in .looks_up. */
#define tkw_lookup_peek(lookup, entity, T) \
    TKW_CAST_(TKW_CONST_(T), tkw_lookup_get_(lookup, entity, TKW_TYPE_OF(T), false))

/* Sets values[i] to what tkw_get gives for entities[i], and returns how many are not NULL. `values`
 * is an array of any type of object pointer. The cache misses of all of them overlap, and the
 * values are fetched too. So in a large world it is several times as fast as a loop of gets, if a
 * few hundred are asked for at a time and then used. The pointers hold as long as tkw_get's.
 * In a batch: allowed, for reading only, if the type is in .looks_up. */
TKW_API size_t tkw_get_values(tkw_world *world, const tkw_type *type, const tkw_entity *entities,
                              size_t count, void *values);

/* tkw_get_values, into an array of T *. In a batch: allowed, for reading only, if T is in
 * .looks_up. */
#define tkw_get_many(world, T, entities, count, values) \
    tkw_get_values(world, TKW_TYPE_OF(T), entities, count, TKW_POINTERS_TO_(T, values))

/* As tkw_get_values, for values that will only be read. In a batch: allowed, if the type is in
 * .looks_up. */
TKW_API size_t tkw_peek_values(tkw_world *world, const tkw_type *type, const tkw_entity *entities,
                               size_t count, void *values);

/* tkw_peek_values, into an array of const T *. In a batch: allowed, if T is in .looks_up. */
#define tkw_peek_many(world, T, entities, count, values) \
    tkw_peek_values(world, TKW_TYPE_OF(T), entities, count, TKW_POINTERS_TO_(TKW_CONST_(T), values))

#ifdef __cplusplus
#define TKW_POINTERS_TO_(T, values) static_cast<TKW_BARE_(T) **>(values)
#else
#define TKW_POINTERS_TO_(T, values) _Generic(&*(values), T * * : (void *)(values))
#endif

#ifdef TKW_INLINE_
TKW_BEGIN_INLINE_

TKW_INLINE_ void *tkw_lookup_get_(const tkw_lookup *lookup, tkw_entity entity, const tkw_type *type,
                                  bool writes)
{
    const uint64_t handle = tkw_bits_of_(&entity), no_key = TKW_NO_KEY_;
    void *value;
    if (TKW_LIKELY_(lookup->private_.type == type) &&
        tkw_find_in_arrays_(tkw_front_of_(lookup->private_.world), lookup->private_.arrays,
                            lookup->private_.arrays_key, handle, type->size, writes, &value))
        return value;
    return (writes ? tkw_get_keyed_
                   : tkw_peek_keyed_)(lookup->private_.type == type ? lookup->private_.key : no_key,
                                      lookup->private_.world, handle, type);
}

TKW_END_INLINE_
#endif

#endif
