#include "2d/collision/survey.h"

TKW_DESCRIBE(tw2_surveyed, .name = "tkw.PlacedShapes2D",
             TKW_FIELDS(tw2_surveyed, TKW_GROWABLE_STRUCT(shapes, tw2_shape)),
             TKW_OLD_NAMES("tkw.Solids2D", TKW_WAS(shapes, "solids")));

static void release_survey(void *resource)
{
    tw2_survey *survey = resource;
    const tkw_allocator *allocator = survey->resource.allocator;
    tw2_index_release(&survey->index, allocator);
    TW_RELEASE(allocator, survey->slots[0]);
    TW_RELEASE(allocator, survey->slots[1]);
    tw2_placer_release(&survey->placer);
    tw2_slotter_release(&survey->slotter, allocator);
    tw2_terrains_release(&survey->terrains, allocator);
    tw2_list_release(allocator, &survey->fresh, sizeof(tw2_shape));
    tw2_list_release(allocator, &survey->overlaps, sizeof(tkw_contact2d));
    tw2_collector_release(&survey->collector, allocator);
}

static const tw2_resource_kind survey_kind = {
    {.name = "tkw.Survey2D"}, sizeof(tw2_survey), release_survey};

tw2_survey *tw2_survey_need(tkw_world *world)
{
    tw2_survey *survey = tw2_resource_need(world, &survey_kind, NULL);
    if (!survey) return NULL;
    survey->placer.world = world;
    survey->collector.item_size = sizeof(tkw_contact2d);
    return survey;
}

const tw2_survey *tw2_survey_for(tkw_world *world, const char *call)
{
    const tw2_survey *survey = tw2_resource_find(world, &survey_kind);
    if (survey && tkw_find(world, tw2_surveyed, NULL)) return survey;
    tw2_say(world, NULL, TKW_ERROR_MISSING,
            "%s: nothing keeps track of the colliders; give tkw_2d_add TKW_2D_OVERLAPS", call);
    return NULL;
}

static void report_memory(const tw2_survey *survey)
{
    tw2_say(survey->resource.world, NULL, TKW_ERROR_MEMORY,
            "out of memory for the colliders, so none is found until the next run");
}

static bool gather_colliders(tw2_survey *survey)
{
    const tkw_query query = {.all = TKW_TYPES(tkw_collider2d),
                             .any = TKW_TYPES(tkw_collider2d, tkw_transform2d)};
    tw2_list *fresh = &survey->fresh;
    for (tkw_batch_iter it = tkw_batches(survey->resource.world, &query); tkw_next_batch(&it);) {
        const tkw_collider2d *colliders = tkw_read(&it.batch, tkw_collider2d);
        const tkw_transform2d *transforms = tkw_read(&it.batch, tkw_transform2d);
        if (!tw2_list_reserve(survey->resource.allocator, fresh, (size_t)it.batch.count,
                              sizeof(tw2_shape)))
            return false;
        for (int i = 0; i < it.batch.count; i++) {
            tw2_shape *shape = (tw2_shape *)fresh->at + fresh->count;
            const tkw_entity entity = tkw_batch_entity(&it.batch, i);
            const tkw_transform2d *own = transforms ? &transforms[i] : NULL;
            fresh->count +=
                tw2_shape_make(shape, &colliders[i], tw2_place_with(&survey->placer, entity, own));
            shape->entity = entity;
        }
    }
    return true;
}

static bool gather_terrain(tw2_survey *survey)
{
    if (!tw2_terrains_gather(&survey->placer, &survey->terrains)) return false;
    for (uint32_t i = 0; i < survey->terrains.all.count; i++) {
        const tw2_terrain *terrain = &survey->terrains.all.at[i];
        const tkw_matrix m = terrain->matrix;
        if (i && tw2_same_entity(terrain->entity, terrain[-1].entity)) continue;
        tw2_shape *shape = tw2_list_add(survey->resource.allocator, &survey->fresh, sizeof *shape);
        if (!shape) return false;
        *shape =
            (tw2_shape){terrain->entity, {m.x, m.y}, {m.xx, m.yx}, {m.xy, m.yy}, TW2_TERRAIN, 0, 0};
    }
    return true;
}

static bool find_slots(tw2_survey *survey, const tw2_surveyed *state)
{
    const tw2_shape *fresh = survey->fresh.at;
    if (!TW_RESERVE(survey->resource.allocator, survey->slotter.slots, survey->fresh.count))
        return false;
    for (uint32_t i = 0; i < survey->fresh.count; i++)
        survey->slotter.slots.at[i] =
            tw2_survey_slot(survey, state, fresh[i].entity, !fresh[i].layers);
    return true;
}

void tw2_survey_take(tw2_survey *survey, tw2_surveyed *state)
{
    tkw_world *world = survey->resource.world;
    tw2_placer_begin(&survey->placer);
    survey->fresh.count = 0;
    if (!gather_colliders(survey) || !gather_terrain(survey) || !find_slots(survey, state)) {
        survey->fresh.count = 0;
        report_memory(survey);
    }
    const tw2_stored stored =
        tw2_store(world, &survey->slotter, &state->shapes, &survey->fresh, sizeof(tw2_shape));
    if (stored == TW2_NO_MEMORY) report_memory(survey);

    /* A kind of terrain may have been added, though nothing has moved. */
    const tw2_terrains *lasting = tw2_lasting_terrains(world);
    if (stored != TW2_UNCHANGED || !survey->is_indexed ||
        (lasting && lasting->all.count != survey->terrains.all.count))
        tw2_survey_index(survey, state);
}

/* A damaged save may hold any entity. */
static bool note_slots(tw2_survey *survey, const tw2_shape *shapes, uint32_t count)
{
    tkw_world *world = survey->resource.world;
    tw2_terrains *lasting = tw2_lasting_terrains(world);
    const uint32_t end = tkw_index_end(world);
    if (lasting) lasting->all.count = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        const tw2_shape *shape = &shapes[slot];
        const bool is_terrain = !shape->layers;
        const uint32_t index = shape->entity.index;
        if (!index || index >= end) continue;
        if (!TW_EXTEND(survey->resource.allocator, survey->slots[is_terrain], index + 1))
            return false;
        survey->slots[is_terrain].at[index] = slot;
        if (!is_terrain || !lasting) continue;
        const tkw_matrix matrix = {shape->across.x, shape->across.y, shape->down.x,
                                   shape->down.y,   shape->centre.x, shape->centre.y};
        if (!tw2_terrains_add(world, lasting, shape->entity, matrix)) return false;
    }
    return true;
}

void tw2_survey_index(tw2_survey *survey, const tw2_surveyed *state)
{
    const tw2_shape *shapes = state ? state->shapes.items : NULL;
    const uint32_t count = state ? state->shapes.count : 0;
    const bool noted = note_slots(survey, shapes, count);
    survey->is_indexed =
        tw2_index_build(&survey->index, survey->resource.allocator, shapes, noted ? count : 0) &&
        noted;
    if (!survey->is_indexed) report_memory(survey);
}
