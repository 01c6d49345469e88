/* The contacts that do not follow from the survey: those with terrain, and solids' touches. */
#include "2d/collision/contacts.h"
#include "2d/collision/systems.h"

typedef struct terrain_job {
    const tw2_survey *survey;
    const tw2_terrains *terrains;
} terrain_job;

typedef struct seeker {
    const tkw_allocator *allocator;
    tkw_entity entity;
    tw2_hull hull;
    tw2_list *list;
    bool failed;
} seeker;

static void try_shape(tkw_entity terrain, const tkw_terrain_shape *shape, const tw2_hull *hull,
                      void *data)
{
    seeker *by = data;
    tw2_parting parting;
    if (tw2_same_entity(terrain, by->entity) || !tw2_hulls_overlap(&by->hull, hull, 1, &parting))
        return;
    const tkw_contact2d found = {by->entity,    terrain,       parting.normal.x, parting.normal.y,
                                 parting.depth, shape->layers, shape->column,    shape->row};

    /* A large collider covers many shapes, which need not all wait in the list. */
    tkw_contact2d *contact =
        by->list->count ? (tkw_contact2d *)by->list->at + by->list->count - 1 : NULL;
    if (contact && tw2_same_contact(contact, &found)) {
        if (found.depth > contact->depth) *contact = found;
    } else if ((contact = tw2_list_add(by->allocator, by->list, sizeof found))) {
        *contact = found;
    } else {
        by->failed = true;
    }
}

static bool meet_terrain(uint32_t first, uint32_t end, tw2_list *list, void *data)
{
    const terrain_job *job = data;
    seeker by = {job->survey->resource.allocator, .list = list};
    tw2_terrain_walk walk = {job->survey->resource.world, .visit = try_shape, .data = &by};
    for (uint32_t at = first; at < end; at++) {
        const tw2_shape *shape = &job->survey->index.shapes.at[at];
        if (!shape->seeks) continue;
        by.entity = shape->entity;
        tw2_shape_hull(shape, &by.hull);
        walk.box = tw2_round(shape->centre, tw2_shape_reach(shape));
        walk.layers = shape->seeks;
        tw2_walk_terrains(job->terrains, &walk);
    }
    return !by.failed;
}

/* A touch counts unless one of the two has gone, or they are listed as overlapping. */
static bool counts(const tw2_survey *survey, const tw2_surveyed *state, const tkw_contact2d *touch)
{
    const uint32_t own = tw2_survey_slot(survey, state, touch->entity, false);
    const uint32_t other = tw2_survey_slot(survey, state, touch->other, false);
    if (own == TW2_NO_SLOT) return false;
    if (other == TW2_NO_SLOT)
        return tw2_survey_slot(survey, state, touch->other, true) != TW2_NO_SLOT;
    const tw2_shape *a = &state->shapes.items[own], *b = &state->shapes.items[other];
    tw2_parting parting;
    return b->layers != touch->layers ||
           !tw2_bounds_meet(tw2_round(a->centre, tw2_shape_reach(a)),
                            tw2_round(b->centre, tw2_shape_reach(b))) ||
           !tw2_shapes_overlap(a, b, &parting);
}

/* The touches outlast the system that noted them, and a save can bring them without it. */
static bool add_touches(tw2_contacts *contacts, const tw2_survey *survey, const tw2_surveyed *state)
{
    tkw_world *world = contacts->resource.world;
    const tw2_touches *touches = tkw_find(world, tw2_touches, NULL);
    if (!touches || !tkw_system_find(world, TW2_SOLIDS_SYSTEM).id) return true;
    for (uint32_t i = 0; i < touches->contacts.count; i++) {
        if (!counts(survey, state, &touches->contacts.items[i])) continue;
        tkw_contact2d *contact =
            tw2_list_add(contacts->resource.allocator, &contacts->fresh, sizeof *contact);
        if (!contact) return false;
        *contact = touches->contacts.items[i];
    }
    return true;
}

void tw2_contacts_keep(tw2_contacts *contacts, tw2_survey *survey, const tw2_surveyed *state)
{
    tkw_world *world = contacts->resource.world;
    tw2_terrains *terrains = tw2_lasting_terrains(world);
    if (terrains) tw2_terrains_index(world, terrains);
    terrain_job job = {survey, terrains};
    const uint32_t shapes = terrains && terrains->all.count ? survey->index.shapes.count : 0;
    const bool found =
        tw2_collect(world, &survey->collector, &contacts->fresh, 0, shapes, meet_terrain, &job) &&
        add_touches(contacts, survey, state);
    if (!tw2_contacts_store(world, &survey->slotter, TKW_TYPE_OF(tw2_kept_contacts),
                            &contacts->fresh) ||
        !found)
        tw2_contacts_lack_memory(contacts);
}
