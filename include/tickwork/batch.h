/* What a batch system is given: a run of matching entities, as plain arrays.
 *
 * Batches run on several threads at once. Inside one, on `batch->world`:
 * - tkw_alive, tkw_has, tkw_count, iterators and tkw_now see the world as the stage found it.
 * - tkw_get reads the components in the system's .looks_up.
 * - Spawn, destroy, set, add, remove, touch, enable, attach and events are queued. They apply
 *   when the stage ends, by system, then batch, then call. A command whose entity has died by
 *   then is dropped.
 * - A spawn gives a provisional handle. It is good in this batch's queued calls, and in the entity
 *   fields of their values.
 * - A type that is not registered yet is registered when its command applies, so its descriptor
 *   must last until then.
 * - Everything else that changes the world is refused.
 *
 * Where batches begin and end does not depend on the number of threads.
 */
#ifndef TICKWORK_BATCH_H
#define TICKWORK_BATCH_H

#include <tickwork/type.h>

/* It and its arrays hold for one call. */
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
} tkw_batch;

/* The batch's values of a component in .writes, or for tkw_read in .reads or .optional too. NULL
 * for an optional one that this batch's entities lack.
 *
 * An undeclared access is logged, makes the step return TKW_ERROR_ACCESS, and gets a throwaway
 * array, so that the loop neither crashes nor changes the world. */
TKW_API void *tkw_write_values(tkw_batch *batch, const tkw_type *type);
TKW_API const void *tkw_read_values(tkw_batch *batch, const tkw_type *type);
#define tkw_write(batch, T) TKW_CAST_(T, tkw_write_values(batch, TKW_TYPE_OF(T)))
#define tkw_read(batch, T) TKW_CAST_(const T, tkw_read_values(batch, TKW_TYPE_OF(T)))

/* Whether the batch's entities have an optional component or tag. They all do, or none does. */
TKW_API bool tkw_batch_has_type(tkw_batch *batch, const tkw_type *type);
#define tkw_batch_has(batch, T) tkw_batch_has_type(batch, TKW_TYPE_OF(T))

/* The entity at `index` in the arrays. Out of range, it is no entity, with a message. */
TKW_API tkw_entity tkw_batch_entity(tkw_batch *batch, int index);

#endif
