/* Keepers, which a store can have for what must stay in step with its values. */
#ifndef TW_WORLD_KEEPER_H
#define TW_WORLD_KEEPER_H

#include "world/world.h"

/* Any of these may be NULL. */
typedef struct tw_keeper {
    /* Before anything changes. It may edit `value`, which is a copy, reserve memory, or refuse. */
    tkw_status (*prepare)(tkw_world *world, const tw_store *store, tkw_entity entity, void *value);

    /* Once a value is in place, before `init`, and again each time that it is touched. */
    void (*placed)(tkw_world *world, const tw_store *store, tkw_entity entity, void *value);

    /* After `dispose`, while it is still in place. It may run callbacks only if the value never
     * goes before its entity does. */
    void (*gone)(tkw_world *world, const tw_store *store, tkw_entity entity, void *value);

    /* In place of `gone`, when another value is about to be placed over it. */
    void (*replaced)(tkw_world *world, const tw_store *store, tkw_entity entity, void *value);

    /* For a keeper whose .placed and .gone only keep an index of the values, and so must be called
     * by a restore too. While that is planned, this is told of each lot that may come, and makes
     * room. */
    bool (*expect)(tkw_world *world, uint32_t count);

    /* For such a keeper too, if its values go with their entities to other worlds: refuses one that
     * is about to arrive, and logs why, or makes room for it. */
    tkw_status (*welcome)(tkw_world *world, const void *value);
} tw_keeper;

#endif
