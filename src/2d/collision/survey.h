/* The survey: where "tkw.Overlaps2D" last saw each collider and each terrain. That is simulation
 * state, so that a question gets the same answer after a restore. The index over it is a cache. */
#ifndef TW_2D_SURVEY_H
#define TW_2D_SURVEY_H

#include "2d/collision/index.h"
#include "2d/collision/slots.h"
#include "2d/collision/terrain.h"
#include "2d/common/resource.h"

/* The system's state. See slots.h. */
typedef struct tw2_surveyed {
    TKW_ARRAY_OF(tw2_shape) shapes;
} tw2_surveyed;

TKW_EXTERN(tw2_surveyed);

typedef struct tw2_survey {
    tw2_resource resource;
    tw2_index index; /* of the colliders. Each entry's source is its slot */
    bool is_indexed;
    TW_ARRAY(uint32_t) slots[2]; /* by an entity's index: of its collider, and of its terrain */
    tkw_observer observer;

    /* These are only memory to work in. */
    tw2_placer placer;
    tw2_slotter slotter;
    tw2_terrains terrains;
    tw2_list fresh, overlaps;
    tw2_collector collector; /* of contacts */
} tw2_survey;

/* NULL on failure, which has been reported. */
tw2_survey *tw2_survey_need(tkw_world *world);

/* NULL, with a message for `call`, if the world lacks the system. */
const tw2_survey *tw2_survey_for(tkw_world *world, const char *call);

/* Looks at the world anew. */
void tw2_survey_take(tw2_survey *survey, tw2_surveyed *state);

/* Rebuilds the cache from the state, which may be NULL. */
void tw2_survey_index(tw2_survey *survey, const tw2_surveyed *state);

/* The slot of an entity's collider or terrain, or TW2_NO_SLOT. */
static inline uint32_t tw2_survey_slot(const tw2_survey *survey, const tw2_surveyed *state,
                                       tkw_entity entity, bool is_terrain)
{
    if (!entity.index || entity.index >= survey->slots[is_terrain].count) return TW2_NO_SLOT;
    const uint32_t slot = survey->slots[is_terrain].at[entity.index];
    if (slot >= state->shapes.count) return TW2_NO_SLOT;
    const tw2_shape *shape = &state->shapes.items[slot];
    return tw2_same_entity(shape->entity, entity) && !shape->layers == is_terrain ? slot
                                                                                  : TW2_NO_SLOT;
}

/* What a list of contacts has beyond a list of overlaps. */
typedef struct tw2_extras {
    uint32_t *counts; /* for each place in the index, which gains its number of overlaps */

    /* Adds what belongs after the overlaps of the shape at a place. It may be NULL. */
    bool (*add)(uint32_t at, tw2_list *list, void *data);
    void *data;
} tw2_extras;

/* Lists the overlaps that the shapes from `first` to `end` of the index seek, as contacts, on all
 * threads. `extras` may be NULL. False if memory runs out. */
bool tw2_find_overlaps(tw2_survey *survey, uint32_t first, uint32_t end, tw2_list *list,
                       const tw2_extras *extras);

#endif
