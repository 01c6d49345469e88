/* Listing the overlaps between colliders. */
#include "2d/collision/survey.h"

typedef struct job {
    const tw2_survey *survey;
    tw2_extras *extras;
    void *data;
} job;

typedef struct seeker {
    const tkw_allocator *allocator;
    const tw2_shape *shapes, *self;
    tw2_list *list;
    bool failed;
} seeker;

/* The contact is written whether or not it counts, as that is faster than a branch. */
TW_INLINE bool try_shape(uint32_t at, void *data)
{
    seeker *by = data;
    const tw2_shape *self = by->self, *other = &by->shapes[at];
    if (!tw2_list_reserve(by->allocator, by->list, 1, sizeof(tkw_contact2d)))
        return !(by->failed = true);
    tw2_parting parting;
    const bool overlaps = tw2_shapes_overlap(self, other, &parting);
    ((tkw_contact2d *)by->list->at)[by->list->count] = (tkw_contact2d){self->entity,
                                                                       other->entity,
                                                                       parting.normal.x,
                                                                       parting.normal.y,
                                                                       parting.depth,
                                                                       other->layers,
                                                                       0,
                                                                       0};
    by->list->count += overlaps;
    return true;
}

static bool produce(uint32_t first, uint32_t end, tw2_list *list, void *data)
{
    const job *all = data;
    const tw2_index *index = &all->survey->index;
    seeker by = {all->survey->resource.allocator, index->shapes.at, NULL, list, false};
    for (uint32_t group = first; group < end; group += TW2_LANES) {
        const uint32_t group_end = TW_MIN(group + TW2_LANES, end);
        tw2_vicinity near;
        if (!tw2_index_vicinity(index, group, group_end, &near)) continue;
        for (uint32_t at = group; at < group_end; at++) {
            const uint32_t first_contact = list->count;
            by.self = &by.shapes[at];
            if (!by.self->seeks) continue;
            tw2_vicinity_search(index, &near, at, try_shape, &by);
            if (by.failed || (all->extras && !all->extras(at, first_contact, list, all->data)))
                return false;
        }
    }
    return true;
}

bool tw2_find_overlaps(tw2_survey *survey, uint32_t first, uint32_t end, tw2_list *list,
                       tw2_extras *extras, void *data)
{
    job all = {survey, extras, data};
    return tw2_collect(survey->resource.world, &survey->collector, list, first, end, produce, &all);
}
