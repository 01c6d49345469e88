/* Pairs: a *source* entity has a *relation* to a *target*, with or without a value. An entity can
 * have any number, and they never split storage. See docs/pairs.md.
 *
 * In a query, in .changed and in tkw_has, a relation's type stands for "has a pair to anything".
 * tkw_remove of it removes all the pairs of which the entity is the source.
 */
#ifndef TICKWORK_PAIR_H
#define TICKWORK_PAIR_H

#include <tickwork/query.h>

/* clang-format off */

/* Defines the descriptor of a relation whose pairs each have a T, at file scope and in one file
 * only. After T comes what TKW_COMPONENT takes, and any of .symmetric, .exclusive, .acyclic,
 * .transitive and .destroys_source. */
#define TKW_RELATION(...) TKW_STORED_TYPE_(__VA_ARGS__, .relation = true)

/* As TKW_RELATION, for a relation whose pairs have no value. */
#define TKW_RELATION_TAG(...) TKW_DEFINE_(__VA_ARGS__, .relation = true)

/* clang-format on */

/* Adds a pair, or replaces its value. In an .exclusive relation, it first removes the source's
 * other pair. A dead entity is TKW_ERROR_HANDLE, and a cycle in an .acyclic relation is
 * TKW_ERROR_ARGUMENT. In a batch: queued. */
TKW_API tkw_status tkw_set_pair_value(tkw_world *world, tkw_entity source, const tkw_type *relation,
                                      tkw_entity target, const void *value);

/* Adds a pair of the relation T, or replaces its value; see tkw_set_pair_value. It takes a braced
 * list or a variable: tkw_set_pair(world, a, Likes, b, {7}). In a batch: queued. */
#define tkw_set_pair(world, source, T, target, ...)                          \
    TKW_KEYED_(tkw_set_pair_value, T, world, source, TKW_TYPE_OF(T), target, \
               TKW_ADDRESS_(T, __VA_ARGS__))

/* As tkw_set_pair_value, with the type's defaults. It keeps a value that is already there.
 * In a batch: queued. */
TKW_API tkw_status tkw_add_pair_type(tkw_world *world, tkw_entity source, const tkw_type *relation,
                                     tkw_entity target);

/* Adds a pair of the relation T; see tkw_add_pair_type. In a batch: queued. */
#define tkw_add_pair(world, source, T, target) \
    TKW_KEYED_(tkw_add_pair_type, T, world, source, TKW_TYPE_OF(T), target)

/* Removes a pair. Removing one that is absent does nothing, even if its target is dead. Never fails
 * for want of memory. A dead source is TKW_ERROR_HANDLE. In a batch: queued. */
TKW_API tkw_status tkw_remove_pair_type(tkw_world *world, tkw_entity source,
                                        const tkw_type *relation, tkw_entity target);

/* Removes a pair of the relation T; see tkw_remove_pair_type. In a batch: queued. */
#define tkw_remove_pair(world, source, T, target) \
    TKW_KEYED_(tkw_remove_pair_type, T, world, source, TKW_TYPE_OF(T), target)

/* Says that a pair's value was changed through a pointer, so that observers and systems with
 * .changed hear of it. Touching one that is absent does nothing. In a batch: queued. */
TKW_API tkw_status tkw_touch_pair_type(tkw_world *world, tkw_entity source,
                                       const tkw_type *relation, tkw_entity target);

/* Says that the value of a pair of T was changed; see tkw_touch_pair_type. In a batch: queued. */
#define tkw_touch_pair(world, source, T, target) \
    TKW_KEYED_(tkw_touch_pair_type, T, world, source, TKW_TYPE_OF(T), target)

/* A pair's value. NULL if there is no such pair, or the relation has no values. The pointer holds
 * until the pair is removed or the next step begins; a .stable one, until it is removed.
 * In a batch: allowed, for reading only. */
TKW_API void *tkw_get_pair_value(tkw_world *world, tkw_entity source, const tkw_type *relation,
                                 tkw_entity target);

/* A pair's value as a T *, or NULL. It holds until the pair is removed or, unless T is .stable, the
 * next step begins. In a batch: allowed, for reading only. */
#define tkw_get_pair(world, source, T, target) \
    TKW_CAST_(T, TKW_KEYED_(tkw_get_pair_value, T, world, source, TKW_TYPE_OF(T), target))

/* As tkw_get_pair_value, for a value that will only be read. It is NULL in the same cases, and
 * holds as long. In a batch: allowed. */
TKW_API const void *tkw_peek_pair_value(tkw_world *world, tkw_entity source,
                                        const tkw_type *relation, tkw_entity target);

/* A pair's value as a const T *, or NULL. It holds as long as tkw_get_pair's pointer.
 * In a batch: allowed. */
#define tkw_peek_pair(world, source, T, target) \
    TKW_CAST_(TKW_CONST_(T),                    \
              TKW_KEYED_(tkw_peek_pair_value, T, world, source, TKW_TYPE_OF(T), target))

/* Whether there is such a pair. It does not follow a .transitive relation; a search does.
 * In a batch: allowed. */
TKW_API bool tkw_has_pair_type(tkw_world *world, tkw_entity source, const tkw_type *relation,
                               tkw_entity target);

/* Whether there is such a pair of the relation T. In a batch: allowed. */
#define tkw_has_pair(world, source, T, target) \
    TKW_KEYED_(tkw_has_pair_type, T, world, source, TKW_TYPE_OF(T), target)

/* Begins a loop over the targets of a source's pairs, oldest first. The loop may change the world.
 * It never yields for a pair that has been removed, or one added since it began. It ends, with a
 * message, if it is used across a step or a restore. In a batch: allowed. */
TKW_API tkw_iter tkw_targets_type(tkw_world *world, tkw_entity source, const tkw_type *relation);

/* Begins a loop over a source's targets in the relation T; see tkw_targets_type.
 * In a batch: allowed. */
#define tkw_targets(world, source, T) TKW_KEYED_(tkw_targets_type, T, world, source, TKW_TYPE_OF(T))

/* Begins a loop over the sources of the pairs to a target, as tkw_targets_type does the other way.
 * In a batch: allowed. */
TKW_API tkw_iter tkw_sources_type(tkw_world *world, const tkw_type *relation, tkw_entity target);

/* Begins a loop over a target's sources in the relation T; see tkw_sources_type.
 * In a batch: allowed. */
#define tkw_sources(world, T, target) TKW_KEYED_(tkw_sources_type, T, world, TKW_TYPE_OF(T), target)

/* How many pairs a relation has from `source` to `target`, in constant time. No entity stands for
 * any. In a batch: allowed. */
TKW_API size_t tkw_pair_count_type(tkw_world *world, tkw_entity source, const tkw_type *relation,
                                   tkw_entity target);

/* Counts pairs of the relation T; see tkw_pair_count_type. In a batch: allowed. */
#define tkw_pair_count(world, source, T, target) \
    TKW_KEYED_(tkw_pair_count_type, T, world, source, TKW_TYPE_OF(T), target)

/* The macros' twins of those functions, which take the relation's key first. They are not API. */
TKW_API tkw_status tkw_set_pair_value_(uint64_t key, tkw_world *world, tkw_entity source,
                                       const tkw_type *relation, tkw_entity target,
                                       const void *value);
TKW_API tkw_status tkw_add_pair_type_(uint64_t key, tkw_world *world, tkw_entity source,
                                      const tkw_type *relation, tkw_entity target);
TKW_API tkw_status tkw_remove_pair_type_(uint64_t key, tkw_world *world, tkw_entity source,
                                         const tkw_type *relation, tkw_entity target);
TKW_API tkw_status tkw_touch_pair_type_(uint64_t key, tkw_world *world, tkw_entity source,
                                        const tkw_type *relation, tkw_entity target);
TKW_API void *tkw_get_pair_value_(uint64_t key, tkw_world *world, tkw_entity source,
                                  const tkw_type *relation, tkw_entity target);
TKW_API const void *tkw_peek_pair_value_(uint64_t key, tkw_world *world, tkw_entity source,
                                         const tkw_type *relation, tkw_entity target);
TKW_API bool tkw_has_pair_type_(uint64_t key, tkw_world *world, tkw_entity source,
                                const tkw_type *relation, tkw_entity target);
TKW_API size_t tkw_pair_count_type_(uint64_t key, tkw_world *world, tkw_entity source,
                                    const tkw_type *relation, tkw_entity target);
TKW_API tkw_iter tkw_targets_type_(uint64_t key, tkw_world *world, tkw_entity source,
                                   const tkw_type *relation);
TKW_API tkw_iter tkw_sources_type_(uint64_t key, tkw_world *world, const tkw_type *relation,
                                   tkw_entity target);

#endif
