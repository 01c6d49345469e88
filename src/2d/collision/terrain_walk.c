/* Asking terrain for the shapes along a line. */
#include "2d/collision/terrain.h"
#include "2d/common/fail.h"

enum { CELLS_A_STRETCH = 4, MOST_STRETCHES = 1 << 16, MOST_UNINDEXED = 8 };

/* The provider hands the request back with each shape. */
typedef struct inquiry {
    tkw_terrain_request request;
    const tw2_terrain *terrain;
    const tw2_terrain_walk *walk;
} inquiry;

static bool find_bounds(const tkw_terrain_shape *shape, tkw_bounds *bounds)
{
    if (shape->count < 1 || shape->count > TKW_MAX_CORNERS) return false;
    const float radius = shape->count == 1 ? fabsf(shape->radius) : 0;
    float sum = radius;
    *bounds = tw2_round(shape->points[0], (tkw_point){radius, radius});
    for (int i = 0; i < shape->count; i++) {
        *bounds = tw2_join(*bounds, (tkw_bounds){shape->points[i], shape->points[i]});
        sum += shape->points[i].x + shape->points[i].y;
    }
    return tw2_is_finite(sum);
}

static void take_shape(const tkw_terrain_request *request, const tkw_terrain_shape *given)
{
    const inquiry *asked = (const inquiry *)request;
    const tkw_matrix matrix = asked->terrain->matrix;
    tkw_bounds bounds;
    if (!find_bounds(given, &bounds)) {
        tw2_say(request->world, NULL, TKW_ERROR_ARGUMENT,
                "a shape of the terrain %s is left out; give it 1 to %d points, all finite",
                asked->terrain->kind.type->name, TKW_MAX_CORNERS);
        return;
    }
    tkw_terrain_shape shape = *given;
    if (!shape.layers) shape.layers = 1;
    if (!(shape.layers & request->layers) || !tw2_bounds_meet(bounds, request->box)) return;

    tw2_hull hull;
    const tkw_point first = shape.points[0];
    tw2_hull_circle(&hull, tw2_apply(matrix, first.x, first.y), 0);
    for (int i = 0; i < shape.count; i++)
        hull.corners[i] = tw2_apply_to_way(matrix, tw2_minus(shape.points[i], first));
    if (shape.count == 1)
        hull.radius = fabsf(shape.radius) * tw2_larger_scale(matrix);
    else
        tw2_hull_polygon(&hull, shape.count);
    asked->walk->visit(request->entity, &shape, &hull, asked->walk->data);
}

/* The upright box round where a matrix takes another, with room for rounding. */
TW_INLINE tkw_bounds map_bounds(tkw_matrix m, tkw_bounds box)
{
    const tkw_point half = tw2_times(tw2_minus(box.high, box.low), 0.5F);
    const tkw_point centre = tw2_apply(m, box.low.x + half.x, box.low.y + half.y);
    const tkw_point reach = {fabsf(m.xx) * half.x + fabsf(m.xy) * half.y,
                             fabsf(m.yx) * half.x + fabsf(m.yy) * half.y};
    const float rounding =
        (tw2_largest(centre) + tw2_largest(reach) + fabsf(m.x) + fabsf(m.y)) * 0x1p-19F;
    return tw2_round(centre, tw2_plus(reach, (tkw_point){rounding, rounding}));
}

static tkw_bounds moved(tkw_bounds box, tkw_point way, float time)
{
    return (tkw_bounds){tw2_along(box.low, way, time), tw2_along(box.high, way, time)};
}

static tkw_terrain_extent extent_of(tkw_world *world, const tw2_terrain *terrain)
{
    const tkw_terrain_request request = {world, terrain->entity, terrain->value, terrain->kind.user,
                                         .layers = UINT32_MAX};
    return terrain->value ? terrain->kind.extent(&request) : (tkw_terrain_extent){0};
}

static void walk_within(const tw2_terrain *terrain, tkw_terrain_extent extent,
                        const tw2_terrain_walk *walk)
{
    if (!(extent.cell > 0)) return;
    inquiry asked = {{walk->world, terrain->entity, terrain->value, terrain->kind.user,
                      .layers = walk->layers, .found = take_shape},
                     terrain,
                     walk};
    const tkw_bounds box = map_bounds(terrain->inverse, walk->box);
    const tkw_point way = tw2_apply_to_way(terrain->inverse, walk->way);
    const float size = tw2_largest(tw2_minus(box.high, box.low)), length = tw2_largest(way);
    float enter = 0, leave = 1;
    if (!tw2_is_finite_point(tw2_minus(box.high, box.low)) || !tw2_is_finite_point(way)) return;

    const float stretch = TW_MAX(CELLS_A_STRETCH * extent.cell, size);
    if (length <= stretch) {
        asked.request.box = tw2_join(box, moved(box, way, 1));
        if (tw2_bounds_meet(asked.request.box, extent.bounds)) terrain->kind.shapes(&asked.request);
        return;
    }
    if (!tw2_sweep_bounds(box, way, extent.bounds, &enter, &leave)) return;
    const float stretches = (leave - enter) * length / stretch + 1;
    const int count = stretches < MOST_STRETCHES ? (int)stretches : MOST_STRETCHES;
    const float share = (leave - enter) / (float)count;
    for (int i = 0; i < count; i++) {
        const float from = enter + share * (float)i;
        if (walk->limit && from > *walk->limit) return;
        asked.request.box =
            tw2_join(moved(box, way, from), moved(box, way, from + share * (1 + 0x1p-6F)));
        if (tw2_bounds_meet(asked.request.box, extent.bounds)) terrain->kind.shapes(&asked.request);
    }
}

void tw2_walk_terrain(const tw2_terrain *terrain, const tw2_terrain_walk *walk)
{
    walk_within(terrain, extent_of(walk->world, terrain), walk);
}

/* It has no layers if the terrain has no shapes. */
static tw2_shape outline_of(const tw2_terrain *terrain)
{
    static const tkw_bounds everywhere = {{-1e37F, -1e37F}, {1e37F, 1e37F}};
    const tkw_terrain_extent extent = terrain->extent;
    const uint32_t layers = extent.cell > 0 ? UINT32_MAX : 0;
    const tw2_shape outline = tw2_box_round(map_bounds(terrain->matrix, extent.bounds), layers, 0);
    return tw2_shape_is_finite(&outline) ? outline : tw2_box_round(everywhere, layers, 0);
}

void tw2_terrains_index(tkw_world *world, tw2_terrains *list)
{
    const tkw_allocator *allocator = tkw_world_allocator(world);
    const uint32_t count = list->all.count;
    list->is_indexed = false;
    for (uint32_t i = 0; i < count; i++)
        list->all.at[i].extent = extent_of(world, &list->all.at[i]);
    if (count <= MOST_UNINDEXED || !TW_RESERVE(allocator, list->bounds, count)) return;
    for (uint32_t i = 0; i < count; i++)
        list->bounds.at[i] = outline_of(&list->all.at[i]);
    list->is_indexed = tw2_index_build(&list->index, allocator, list->bounds.at, count);
}

typedef struct tour {
    const tw2_terrains *list;
    const tw2_terrain_walk *walk;
} tour;

static void visit_terrain(uint32_t at, void *data)
{
    const tour *by = data;
    const tw2_terrain *terrain = &by->list->all.at[by->list->index.entries.at[at].source];
    walk_within(terrain, terrain->extent, by->walk);
}

void tw2_walk_terrains(const tw2_terrains *list, const tw2_terrain_walk *walk)
{
    if (!list->is_indexed) {
        for (uint32_t i = 0; i < list->all.count; i++)
            walk_within(&list->all.at[i], list->all.at[i].extent, walk);
        return;
    }
    const float whole = 1;
    const tw2_shape box = tw2_box_round(walk->box, 0, 0);
    tw2_index_walk(&list->index, &(tw2_walk){&box, walk->way, false, UINT32_MAX,
                                             walk->limit ? walk->limit : &whole, visit_terrain,
                                             &(tour){list, walk}});
}
