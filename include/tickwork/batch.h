/* Batches: runs of matching entities, as plain arrays. A batch system is given them, and
 * tkw_batches makes them anywhere else.
 *
 * A system's batches run on several threads at once. Inside one, on `batch->world`:
 * - tkw_alive, tkw_has, tkw_count, iterators and tkw_now see the world as the stage found it.
 * - tkw_get reads the components in the system's .looks_up.
 * - Spawn, instantiate, destroy, set, add, remove, touch, enable, attach, detach and events are
 *   queued. They apply when the stage ends, by system, then batch, then call. A command whose
 *   entity has died by then is dropped.
 * - A spawn gives a provisional handle. It is good in this batch's queued calls, and in the entity
 *   fields of their values.
 * - A type that is not registered yet is registered when its command applies. The queue keeps a
 *   copy of its descriptor, so yours need last only for the call.
 * - Everything else that changes the world is refused.
 *
 * Where batches begin and end does not depend on the number of threads.
 */
#ifndef TICKWORK_BATCH_H
#define TICKWORK_BATCH_H

#include <tickwork/query.h>

/* No batch has more entities than this. */
#define TKW_MAX_BATCH 1024

/* A run of matching entities. It and its arrays hold for one call, or for one turn of a loop. */
typedef struct tkw_batch {
    tkw_world *world;
    void *user;
    tkw_time delta;
    float dt;
    int count; /* at least 1 */
    tkw_system system;
    void *state;   /* read-only unless the system is .serial */
    void *scratch; /* .scratch_size zeroed bytes, aligned to 64, on their way to .reduce */
    tkw_time now;
    void *arguments;
    struct {
        tkw_world *world;
        struct tw_store *const *stores; /* those that it may write, then those that it may read */
        void *const *values;
        const uint32_t *entities;
        uint64_t written; /* a bit for each store */
        uint32_t writable, readable, listed;
        bool in_loop;
    } private_;
} tkw_batch;

/* The batch's array of a component in .writes, or NULL for an optional one that this batch's
 * entities lack. It holds as long as the batch does.
 *
 * An undeclared access is logged, makes the step return TKW_ERROR_ACCESS, and gets a throwaway
 * array, so that the loop neither crashes nor changes the world. In a batch: allowed, if the type
 * is in .writes. */
TKW_API void *tkw_write_values(tkw_batch *batch, const tkw_type *type);

/* The batch's array of a component, for reading, or NULL for an optional one that this batch's
 * entities lack. It holds as long as the batch does. An undeclared access is logged, makes the step
 * return TKW_ERROR_ACCESS, and gets a throwaway array. In a batch: allowed, if the type is in
 * .reads, .writes or .optional. */
TKW_API const void *tkw_read_values(tkw_batch *batch, const tkw_type *type);

/* The batch's array of T, as a T *; see tkw_write_values. In a batch: allowed, if T is in
 * .writes. */
#define tkw_write(batch, T) TKW_CAST_(T, TKW_KEYED_(tkw_write_values, T, batch, TKW_TYPE_OF(T)))

/* The batch's array of T, as a const T *; see tkw_read_values. In a batch: allowed, if T is in
 * .reads, .writes or .optional. */
#define tkw_read(batch, T) \
    TKW_CAST_(TKW_CONST_(T), TKW_KEYED_(tkw_read_values, T, batch, TKW_TYPE_OF(T)))

/* Whether the batch's entities have an optional component or tag. They all do, or none does.
 * In a batch: allowed, if the system declares the type. */
TKW_API bool tkw_batch_has_type(tkw_batch *batch, const tkw_type *type);

/* Whether the batch's entities have T; see tkw_batch_has_type. In a batch: allowed, if the system
 * declares T. */
#define tkw_batch_has(batch, T) tkw_batch_has_type(batch, TKW_TYPE_OF(T))

/* The entity at `index` in the arrays. Out of range, it is no entity, with a message. In a loop's
 * batch, it is no entity once the loop has destroyed it. In a batch: allowed. */
TKW_API tkw_entity tkw_batch_entity(tkw_batch *batch, int index);
#define tkw_batch_entity(...) tkw_batch_entity_(__VA_ARGS__)

/* Does tkw_add to each of the batch's entities for which which[i] is true, or with a NULL `which`
 * to all of them. `which` has .count flags. In a loop from tkw_batches it is done at once, up to
 * the first failure, and entities that have died are passed over. In a batch: queued, all or
 * none. */
TKW_API tkw_status tkw_batch_add_type(tkw_batch *batch, const tkw_type *type, const bool *which);

/* Adds T to the entities that `which` picks; see tkw_batch_add_type. In a batch: queued. */
#define tkw_batch_add(batch, T, which) tkw_batch_add_type(batch, TKW_TYPE_OF(T), which)

/* Does tkw_remove to the batch's entities that `which` picks, by the rules of tkw_batch_add_type.
 * In a batch: queued, all or none. */
TKW_API tkw_status tkw_batch_remove_type(tkw_batch *batch, const tkw_type *type, const bool *which);

/* Removes T from the entities that `which` picks; see tkw_batch_remove_type. In a batch: queued. */
#define tkw_batch_remove(batch, T, which) tkw_batch_remove_type(batch, TKW_TYPE_OF(T), which)

/* Does tkw_set to the batch's entities that `which` picks, by the rules of tkw_batch_add_type. They
 * all get the one value, which is copied. In a batch: queued, all or none. */
TKW_API tkw_status tkw_batch_set_value(tkw_batch *batch, const tkw_type *type, const bool *which,
                                       const void *value);

/* tkw_batch_set_value for the type T: tkw_batch_set(batch, Poison, bitten, {.rate = 2}).
 * In a batch: queued. */
#define tkw_batch_set(batch, T, which, ...) \
    tkw_batch_set_value(batch, TKW_TYPE_OF(T), which, TKW_ADDRESS_(T, __VA_ARGS__))

/* Does tkw_destroy to the batch's entities that `which` picks, by the rules of tkw_batch_add_type.
 * In a batch: queued, all or none. */
TKW_API tkw_status tkw_batch_destroy(tkw_batch *batch, const bool *which);

/* A loop over batches. It lives on the stack, nests, and needs no clean-up. */
typedef struct tkw_batch_iter {
    tkw_batch batch; /* set by tkw_next_batch: .world and .count, with zeros for the rest */
    struct {
        tkw_iter rows;
        uint32_t page, first, count;
        uint64_t absent; /* a bit for each of the query's terms that these rows lack */
        uint64_t shared; /* and for each that another loop is writing too */
    } private_;
} tkw_batch_iter;

/* Begins a loop over the entities that tkw_iterate would yield, in the same order, as arrays.
 *
 *     for (tkw_batch_iter it = tkw_batches(world, &query); tkw_next_batch(&it);)
 *         draw(tkw_read(&it.batch, Position), it.batch.count);
 *
 * tkw_read and tkw_write take the components in the query's .all, and those in its .any as optional
 * ones. The arrays are the world's own storage, so a loop that ends early loses no write.
 *
 * The loop may change the world. A change applies at once. The batch at hand keeps its entities and
 * its arrays, though a value that has been removed must be left alone. Later ones leave out those
 * that have stopped matching. Observers, links and systems with .changed hear of a tkw_write at the
 * next tkw_next_batch or, if the loop is left early, at the next boundary.
 *
 * In a batch: allowed, but the loop may only read, and only what is in the system's .looks_up. */
TKW_API tkw_batch_iter tkw_batches(tkw_world *world, const tkw_query *query);

/* Moves a loop on to its next batch, which holds for one turn. False when there is none left. A
 * loop that is used across a step, a settle or a restore ends, with a message.
 * In a batch: allowed. */
TKW_API bool tkw_next_batch(tkw_batch_iter *iter);

TKW_API void *tkw_access_keyed_(uint64_t key, tkw_batch *batch, const tkw_type *type, bool writes);

#ifdef TKW_INLINE_
TKW_BEGIN_INLINE_

TKW_INLINE_ void *tkw_access_(uint64_t key, tkw_batch *batch, const tkw_type *type, bool writes)
{
    const tkw_shortcut_ *shortcut =
        &tkw_front_of_(batch->private_.world)->shortcuts[tkw_shortcut_index_(type)];
    const uint32_t count = writes ? batch->private_.writable : batch->private_.readable;
    const uint64_t one = 1;
    if (TKW_LIKELY_(shortcut->key == key)) {
        for (uint32_t i = 0; TKW_LIKELY_(i < count); i++) {
            if (batch->private_.stores[i] != shortcut->store) continue;
            if (writes) batch->private_.written |= one << i;
            return batch->private_.values[i];
        }
    }
    return tkw_access_keyed_(key, batch, type, writes);
}

TKW_INLINE_ void *tkw_write_values_(uint64_t key, tkw_batch *batch, const tkw_type *type)
{
    return tkw_access_(key, batch, type, true);
}

TKW_INLINE_ const void *tkw_read_values_(uint64_t key, tkw_batch *batch, const tkw_type *type)
{
    return tkw_access_(key, batch, type, false);
}

TKW_INLINE_ tkw_entity tkw_batch_entity_(tkw_batch *batch, int index)
{
    const int64_t at = index;
    if (TKW_LIKELY_(at >= 0 && at < batch->private_.listed))
        return tkw_handle_(tkw_front_of_(batch->private_.world), batch->private_.entities[at]);
    return (tkw_batch_entity)(batch, index);
}

TKW_END_INLINE_
#endif

#endif
