/* Making and ending entities. */
#ifndef TW_WORLD_ENTITY_H
#define TW_WORLD_ENTITY_H

#include "world/page.h"

/* Makes sure that there are handles for `count` more entities. */
bool tw_reserve_handles(tkw_world *world, size_t count);

/* A page in a home, or with NULL for newborns, sized for `coming` more spawns. */
tw_page *tw_create_spawning_page(tkw_world *world, tw_home *home, size_t coming);

/* Takes a reserved handle, the most recently freed one first. */
static inline tkw_entity tw_take_handle(tkw_world *world)
{
    uint32_t index = world->free_index;
    if (index) {
        world->free_index = world->records.at[index].place & ~TW_FREE;
    } else {
        world->records.at[index = world->records.count++].generation = 1;
        world->front.record_count = world->records.count;
    }
    return (tkw_entity){index, world->records.at[index].generation};
}

/* For a live entity that is not on its way out already. It is never refused. */
void tw_destroy(tkw_world *world, tkw_entity entity);

/* Destroys every entity that has hooks to run or watchers to tell, and those that they spawn. */
void tw_destroy_everything(tkw_world *world);

#endif
