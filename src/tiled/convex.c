/* Cutting an outline into the convex shapes that terrain is made of. */
#include "tiled/level.h"

/* Cutting a concave polygon takes at least the square of its points. This is about a second. */
#define MOST_WORK 300000000U

typedef struct cutter {
    twt_level *level;
    tkw_terrain_shape model;
    tkw_point *points;
    size_t count;
} cutter;

static void add_piece(const cutter *work, const tkw_point *points, size_t count)
{
    tkw_terrain_shape shape = work->model;
    shape.count = (int)count;
    memcpy(shape.points, points, count * sizeof *points);
    (void)TWT_PUSH(&work->level->files, work->level->shapes, shape);
}

/* Twice a triangle's area, with the sign of the way that it turns. */
static double turn(tkw_point a, tkw_point b, tkw_point c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static bool is_same(tkw_point a, tkw_point b)
{
    return a.x == b.x && a.y == b.y;
}

static bool is_convex(const cutter *work, double way)
{
    for (size_t i = 0; i < work->count; i++)
        for (size_t other = 0; other < work->count; other++)
            if (way * turn(work->points[i], work->points[(i + 1) % work->count],
                           work->points[other]) <
                0)
                return false;
    return true;
}

/* Whether a corner can be cut off: it points outwards, and no other lies in it. */
static bool is_ear(const cutter *work, const tkw_point corner[3], double way)
{
    const tkw_point a = corner[0], b = corner[1], c = corner[2];
    if (way * turn(a, b, c) < 0) return false;
    work->level->polygon_work += work->count;
    for (size_t i = 0; i < work->count; i++) {
        const tkw_point p = work->points[i];
        if (way * turn(a, b, p) >= 0 && way * turn(b, c, p) >= 0 && way * turn(c, a, p) >= 0 &&
            !is_same(p, a) && !is_same(p, b) && !is_same(p, c))
            return false;
    }
    return true;
}

static void add_edges(const cutter *work, bool closed)
{
    for (size_t i = 0; i + !closed < work->count; i++) {
        const tkw_point ends[] = {work->points[i], work->points[(i + 1) % work->count]};
        if (!is_same(ends[0], ends[1])) add_piece(work, ends, 2);
    }
}

static double area_of(const cutter *work)
{
    double area = 0;
    for (size_t i = 2; i < work->count; i++)
        area += turn(work->points[0], work->points[i - 1], work->points[i]);
    return area;
}

/* Cuts off corners until what is left is one shape. A polygon that crosses itself can be left with
 * none to cut, and then only its edges are solid. */
static void cut_polygon(cutter *work)
{
    const double way = area_of(work);
    for (size_t at = 0, missed = 0; missed < work->count && work->count > 2 && way != 0;) {
        if (work->level->polygon_work > MOST_WORK) return;
        if (work->count <= TKW_MAX_CORNERS && is_convex(work, way)) {
            add_piece(work, work->points, work->count);
            return;
        }
        at = (at + 1) % work->count;
        const tkw_point corner[] = {work->points[(at + work->count - 1) % work->count],
                                    work->points[at], work->points[(at + 1) % work->count]};
        const bool is_flat = turn(corner[0], corner[1], corner[2]) == 0;
        missed++;
        if (!is_flat && !is_ear(work, corner, way)) continue;
        if (!is_flat) add_piece(work, corner, 3);
        memmove(work->points + at, work->points + at + 1, (--work->count - at) * sizeof(tkw_point));
        missed = 0;
    }
    add_edges(work, work->count > 2);
}

void twt_add_shapes(twt_level *level, const twt_node *object, const twt_outline *outline,
                    tkw_matrix matrix, tkw_terrain_shape model)
{
    cutter work = {level, model, twt_take(&level->files, outline->count, sizeof(tkw_point)), 0};
    if (!work.points) return;
    for (size_t i = 0; i < outline->count; i++) {
        const tkw_point point = tkw_matrix_apply(matrix, outline->points[i]);
        if (!work.count || !is_same(point, work.points[work.count - 1]))
            work.points[work.count++] = point;
    }
    const bool closed = outline->shape != TKW_TILED_POLYLINE;
    if (closed && work.count > 1 && is_same(work.points[0], work.points[work.count - 1]))
        work.count--;
    work.model.radius = outline->radius;
    if (outline->radius > 0)
        add_piece(&work, work.points, work.count);
    else if (closed)
        cut_polygon(&work);
    else
        add_edges(&work, false);
    if (level->polygon_work > MOST_WORK)
        twt_fail(&level->files, object, TKW_ERROR_LIMIT,
                 "the solid polygons have too many points; split this one, or make it a polyline");
}

tkw_terrain_shape *twt_keep_shapes(twt_level *level, size_t *count)
{
    tkw_terrain_shape *shapes =
        twt_keep(&level->files, level->shapes.at, level->shapes.count * sizeof *shapes);
    *count = shapes ? level->shapes.count : 0;
    level->shapes.count = 0;
    return shapes;
}
