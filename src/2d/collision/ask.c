/* Questions about space: what overlaps a shape, what is nearest, and what lies along a line. */
#include "2d/collision/survey.h"

typedef struct overlapping {
    tkw_world *world;
    const tw2_shape *shapes, *self;
    tkw_entity *found;
    size_t count, most;
} overlapping;

static bool try_overlap(uint32_t at, void *data)
{
    overlapping *by = data;
    const tw2_shape *other = &by->shapes[at];
    tw2_parting parting;
    if (!tw2_shapes_overlap(by->self, other, &parting) || !tkw_alive(by->world, other->entity))
        return true;
    if (by->count < by->most) by->found[by->count] = other->entity;
    by->count++;
    return true;
}

static uint32_t or_all(uint32_t layers)
{
    return layers ? layers : UINT32_MAX;
}

size_t tkw_overlapping(tkw_world *world, const tkw_collider2d *shape, tkw_entity *found,
                       size_t most)
{
    const tw2_survey *survey = tw2_survey_for(world, "tkw_overlapping");
    tw2_shape self;
    if (!survey || !shape || !tw2_shape_make(&self, shape, (tkw_matrix){.xx = 1, .yy = 1}))
        return 0;
    overlapping by = {world, survey->index.shapes.at, &self, found, 0, found ? most : 0};
    tw2_index_search(&survey->index, 0, &self, or_all(self.seeks), try_overlap, &by);
    return by.count;
}

/* The nearest hits so far. Once there are .most they are a heap, with the farthest first. */
typedef struct ranking {
    tkw_world *world;
    const tw2_shape *shapes;
    const tkw_query *query;
    tkw_entity except;
    tkw_hit2d *hits;
    size_t count, most;
    float limit;  /* of the walk */
    float length; /* the distance for which the limit is one */
} ranking;

static int count_held(const ranking *best, const tkw_types *types, tkw_entity entity, int *listed)
{
    int held = 0;
    for (*listed = 0; *listed < TKW_MAX_TYPES && types->items[*listed]; ++*listed)
        held += tkw_has_type(best->world, entity, types->items[*listed]);
    return held;
}

static bool is_wanted(const ranking *best, tkw_entity entity)
{
    const tkw_query *query = best->query;
    if (tw2_same_entity(entity, best->except) || query->local_only ||
        !(query->disabled_too ? tkw_alive : tkw_enabled)(best->world, entity))
        return false;
    int listed;
    const int required = count_held(best, &query->all, entity, &listed);
    return required == listed && (count_held(best, &query->any, entity, &listed) || !listed) &&
           !count_held(best, &query->none, entity, &listed);
}

static bool is_farther(const tkw_hit2d *a, const tkw_hit2d *b)
{
    return a->distance != b->distance ? a->distance > b->distance
                                      : a->entity.index > b->entity.index;
}

static void sift(tkw_hit2d *heap, size_t count, size_t at, tkw_hit2d hit)
{
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_farther(&heap[child + 1], &heap[child]);
        if (!is_farther(&heap[child], &hit)) break;
        heap[at] = heap[child];
    }
    heap[at] = hit;
}

static void make_heap(tkw_hit2d *hits, size_t count)
{
    for (size_t at = count / 2; at--;)
        sift(hits, count, at, hits[at]);
}

static void offer(ranking *best, tkw_hit2d hit)
{
    if (best->count < best->most) {
        best->hits[best->count++] = hit;
        if (best->count < best->most) return;
        make_heap(best->hits, best->count);
    } else if (is_farther(best->hits, &hit)) {
        sift(best->hits, best->count, 0, hit);
    }
    if (best->length > 0) best->limit = best->hits->distance / best->length;
}

static size_t finish(const ranking *best)
{
    make_heap(best->hits, best->count);
    for (size_t end = best->count; end > 1;) {
        const tkw_hit2d last = best->hits[--end];
        best->hits[end] = best->hits[0];
        sift(best->hits, end, 0, last);
    }
    return best->count;
}

/* NULL if there is nothing to do. */
static const tw2_survey *begin(tkw_world *world, const char *call, const void *desc,
                               const tkw_hit2d *hits, size_t most)
{
    if (desc && (hits || !most)) return most ? tw2_survey_for(world, call) : NULL;
    tw2_say(world, NULL, TKW_ERROR_ARGUMENT, "%s: give a descriptor, and room for the hits", call);
    return NULL;
}

typedef struct nearing {
    ranking best;
    tkw_point from;
} nearing;

static void try_nearest(uint32_t at, void *data)
{
    nearing *by = data;
    const tw2_shape *shape = &by->best.shapes[at];
    tw2_hull hull;
    tw2_shape_hull(shape, &hull);
    tkw_hit2d hit = {.entity = shape->entity};
    const float distance = tw2_hull_distance(&hull, by->from, &hit.normal);
    hit.distance = TW_MAX(distance, 0);
    hit.point = tw2_along(by->from, hit.normal, -distance);
    if (hit.distance <= by->best.limit && is_wanted(&by->best, hit.entity)) offer(&by->best, hit);
}

size_t tkw_nearest(tkw_world *world, const tkw_nearest_desc *desc, tkw_hit2d *hits, size_t most)
{
    const tw2_survey *survey = begin(world, "tkw_nearest", desc, hits, most);
    if (!survey) return 0;
    if (!tw2_is_finite_point(desc->from) || !(desc->within >= 0)) {
        tw2_say(world, NULL, TKW_ERROR_ARGUMENT,
                "tkw_nearest: .from must be finite, and .within zero or more");
        return 0;
    }
    nearing by = {{world, survey->index.shapes.at, &desc->query, desc->except, hits, 0, most,
                   desc->within > 0 ? desc->within : INFINITY, 1},
                  desc->from};
    const tw2_shape point = {.centre = desc->from};
    tw2_index_walk(
        &survey->index,
        &(tw2_walk){&point, {0, 0}, true, or_all(desc->layers), &by.best.limit, try_nearest, &by});
    return finish(&by.best);
}

typedef struct casting {
    ranking best;
    tw2_hull hull;
    tkw_point way;

    /* The first hit on the terrain at hand, if .rank is finite. */
    tkw_hit2d on_terrain;
    float rank, terrain_limit;
} casting;

/* A ray that runs along a seam must hit one of its sides. A shape that slides along a surface must
 * not. */
static float tolerance_for(const tw2_hull *hull, const tw2_hull *other)
{
    const float rounding = (tw2_largest(hull->centre) + tw2_largest(other->centre)) * 0x1p-22F;
    return hull->corner_count || hull->radius > 8 * rounding ? rounding : -rounding - 1e-30F;
}

/* Returns the hit's rank, which is infinite for a miss. */
static float cast_at(const casting *by, const tw2_hull *other, bool one_way, tkw_hit2d *hit)
{
    tw2_impact impact = {0};
    const tw2_outcome outcome =
        tw2_hull_cast(&by->hull, by->way, other, tolerance_for(&by->hull, other), &impact);
    if (!outcome || (one_way && (outcome != TW2_HITS || !tw2_is_from_above(&impact))))
        return INFINITY;
    if (outcome == TW2_BEGINS_INSIDE) {
        tw2_parting parting;
        tw2_hulls_overlap(&by->hull, other, 1, &parting);
        impact.normal = parting.normal;
    }
    tw2_hull there = by->hull;
    there.centre = tw2_along(there.centre, by->way, impact.time);
    hit->point = tw2_hulls_touch_at(&there, other, impact.normal);
    hit->normal = impact.normal;
    hit->distance = impact.time * by->best.length;
    return impact.rank;
}

static void cast_at_collider(uint32_t at, void *data)
{
    casting *by = data;
    tkw_hit2d hit = {.entity = by->best.shapes[at].entity};
    tw2_hull hull;
    tw2_shape_hull(&by->best.shapes[at], &hull);
    if (cast_at(by, &hull, false, &hit) < INFINITY && is_wanted(&by->best, hit.entity))
        offer(&by->best, hit);
}

static void cast_at_tile(tkw_entity terrain, const tkw_terrain_shape *shape, const tw2_hull *hull,
                         void *data)
{
    casting *by = data;
    tkw_hit2d hit = {.entity = terrain, .column = shape->column, .row = shape->row};
    const float rank = cast_at(by, hull, shape->one_way, &hit);
    if (!(rank < by->rank)) return;
    by->on_terrain = hit;
    by->rank = rank;
    by->terrain_limit = TW_MIN(by->terrain_limit, rank);
}

static void cast_at_terrain(casting *by, const tw2_shape *shape, uint32_t layers)
{
    const tw2_terrains *terrains = tw2_lasting_terrains(by->best.world);
    const tw2_terrain_walk walk = {by->best.world,
                                   tw2_round(shape->centre, tw2_shape_reach(shape)),
                                   by->way,
                                   layers,
                                   &by->terrain_limit,
                                   cast_at_tile,
                                   by};
    for (uint32_t i = 0; terrains && i < terrains->all.count; i++) {
        if (!terrains->all.at[i].value || !is_wanted(&by->best, terrains->all.at[i].entity))
            continue;
        by->rank = INFINITY;
        by->terrain_limit = by->best.limit;
        tw2_walk_terrain(&terrains->all.at[i], &walk);
        if (by->rank < INFINITY) offer(&by->best, by->on_terrain);
    }
}

size_t tkw_cast(tkw_world *world, const tkw_cast_desc *desc, tkw_hit2d *hits, size_t most)
{
    const tw2_survey *survey = begin(world, "tkw_cast", desc, hits, most);
    if (!survey) return 0;
    const tkw_point way = tw2_minus(desc->to, desc->from);
    const tkw_transform2d place = tkw_at(desc->from.x, desc->from.y);
    const tkw_collider2d outline = {desc->radius, desc->width, desc->height, 0, 0, 0, 0};
    tw2_shape shape;
    if (!tw2_is_finite(tw2_norm(way)) ||
        !tw2_shape_make(&shape, &outline, tw2_matrix_of(&place, desc->rotation))) {
        tw2_say(world, NULL, TKW_ERROR_ARGUMENT, "tkw_cast: its line and its shape must be finite");
        return 0;
    }
    casting by = {.best = {world, survey->index.shapes.at, &desc->query, desc->except, hits, 0,
                           most, 1, tw2_norm(way)},
                  .way = way};
    tw2_shape_hull(&shape, &by.hull);
    cast_at_terrain(&by, &shape, or_all(desc->layers));
    tw2_index_walk(&survey->index, &(tw2_walk){&shape, way, false, or_all(desc->layers),
                                               &by.best.limit, cast_at_collider, &by});
    return finish(&by.best);
}
