/* Finding entities by the components and tags that they have. */
#ifndef TICKWORK_QUERY_H
#define TICKWORK_QUERY_H

#include <tickwork/inline.h>

/* Which entities to find. An empty query, or a NULL one, matches every entity. */
typedef struct tkw_query {
    tkw_types all;     /* each of these */
    tkw_types any;     /* at least one of these, if any are listed */
    tkw_types none;    /* none of these */
    bool disabled_too; /* not for a system */

    /* Local entities match only with one of these, in a query that names a local type, or in a
     * local callback; see local.h. With the second, shared ones do not. */
    bool local_too, local_only;
} tkw_query;

/* A query in one world's terms. Not API. */
typedef struct tkw_filter_ {
    struct tw_store *terms[3 * TKW_MAX_TYPES];
    const struct tw_store *hidden;
    uint8_t all_end, any_end, none_end;
    bool impossible, local_too, local_only;
} tkw_filter_;

/* A loop over entities. It lives on the stack, nests, and needs no clean-up. */
typedef struct tkw_iter {
    tkw_entity entity; /* set by tkw_next */
    struct {
        tkw_world *world;
        const uint32_t *indices;
        tkw_cursor_ *cursor;
        uint64_t rows, changes, iterator_epoch, spawns, local_spawns;
        uint32_t page, word, types;
        bool unresolved;
        bool (*advance)(struct tkw_iter *); /* for a loop that is not over a query's pages */
        void *source;
        tkw_entity root, next, above;
        uint64_t serial;
        tkw_filter_ filter;
        tkw_query query;
    } private_;
} tkw_iter;

/* How many entities match a query. In a batch: allowed. */
TKW_API size_t tkw_count(tkw_world *world, const tkw_query *query);

/* Begins a loop over the entities that match a query.
 *
 *     for (tkw_iter it = tkw_iterate(world, &query); tkw_next(&it);) use(it.entity);
 *
 * The loop may change the world. It never yields an entity that has stopped matching, one that it
 * has yielded already, or one spawned since it began. The order is unspecified but repeatable. An
 * iterator that is used across a step, a settle or a restore ends, with a message.
 * In a batch: allowed. */
TKW_API tkw_iter tkw_iterate(tkw_world *world, const tkw_query *query);

/* Moves a loop on, and sets its .entity. False when there is none left. In a batch: allowed. */
TKW_API bool tkw_next(tkw_iter *iter);
#define tkw_next(...) tkw_next_(__VA_ARGS__)

/* What any loop would yield first, or no entity: tkw_first(tkw_children(world, tank)).
 * In a batch: allowed. */
TKW_API tkw_entity tkw_first(tkw_iter iter);

/* Destroys each entity that tkw_iterate yields for the query. It stops at a failure, and returns
 * it. In a batch: queued. */
TKW_API tkw_status tkw_destroy_all(tkw_world *world, const tkw_query *query);

#ifdef TKW_INLINE_
TKW_BEGIN_INLINE_

TKW_INLINE_ bool tkw_next_(tkw_iter *iter)
{
#if defined(__GNUC__)
    const uint64_t rows = iter->private_.rows;
    const tkw_front_ *front = tkw_front_of_(iter->private_.world);
    if (TKW_LIKELY_(rows) && TKW_LIKELY_(iter->private_.changes == front->changes)) {
        const uint64_t row = TKW_NUMBER_(uint32_t, __builtin_ctzll(rows));
        const tkw_entity entity = tkw_handle_(front, iter->private_.indices[row]);
        tkw_cursor_ *cursor = iter->private_.cursor;
        cursor->row = row;
        cursor->handle = tkw_bits_of_(&entity);
        iter->private_.rows = rows & (rows - 1);
        iter->entity = entity;
        return true;
    }
#endif
    return (tkw_next)(iter);
}

TKW_END_INLINE_
#endif

#endif
