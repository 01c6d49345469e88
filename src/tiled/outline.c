/* The shapes that objects are drawn with in the editor. */
#include "tiled/level.h"

enum { MOST_POINTS = 65536 };

tkw_point twt_project(const twt_grid *grid, float x, float y)
{
    if (!grid->isometric) return (tkw_point){x, y};
    return (tkw_point){(x - y) * grid->cell.x / (2 * grid->cell.y), (x + y) / 2};
}

tkw_matrix twt_object_matrix(twt_files *files, const twt_node *object, const twt_grid *grid)
{
    const float x = twt_real(files, object, "x", 0), y = twt_real(files, object, "y", 0);
    const double degrees = twt_real(files, object, "rotation", 0);
    float cosine = (float)tkw_cos(degrees * TKW_PI / 180),
          sine = (float)tkw_sin(degrees * TKW_PI / 180);
    if ((double)((int64_t)degrees - (int64_t)degrees % 90) ==
        degrees) { /* a quarter turn is exact */
        cosine = (float)(int)(cosine * 1.5F);
        sine = (float)(int)(sine * 1.5F);
    }
    const tkw_point at = twt_project(grid, x, y);
    return (tkw_matrix){cosine, sine, -sine, cosine, at.x + grid->origin.x, at.y + grid->origin.y};
}

tkw_point twt_object_size(twt_files *files, const twt_node *object)
{
    const twt_node own = {object->tag, object->attributes, .document = object->document,
                          .place = object->place};
    const tkw_point size = {twt_real(files, &own, "width", 0), twt_real(files, &own, "height", 0)};
    return object->base && !(size.x > 0 && size.y > 0) ? twt_object_size(files, object->base)
                                                       : size;
}

const twt_node *twt_shape_node(const twt_node *object, tkw_tiled_shape *shape)
{
    static const char *const tags[] = {
        [TKW_TILED_ELLIPSE] = "ellipse",   [TKW_TILED_CAPSULE] = "capsule",
        [TKW_TILED_POINT] = "point",       [TKW_TILED_POLYGON] = "polygon",
        [TKW_TILED_POLYLINE] = "polyline", [TKW_TILED_TEXT] = "text"};
    for (; object; object = object->base) {
        for (size_t i = 0; i < TW_LENGTH(tags); i++) {
            const twt_node *node = tags[i] ? twt_child(object, tags[i]) : NULL;
            if (!node) continue;
            *shape = (tkw_tiled_shape)i;
            return node;
        }
    }
    *shape = TKW_TILED_RECTANGLE;
    return NULL;
}

/* Takes a number that ends at one of `ends`, and any white space after it. */
static bool take_number(const char **at, const char *ends, float *number)
{
    const size_t length = strcspn(*at, ends);
    double value;
    if (!twt_parse_number((twj_span){*at, length}, &value) || value < -1e9 || value > 1e9)
        return false;
    *number = (float)value;
    *at += length + ((*at)[length] != 0);
    *at += strspn(*at, " ");
    return true;
}

static void read_points(twt_files *files, const twt_node *node, twt_outline *outline)
{
    const char *at = twt_text(node, "points");
    size_t count = 0;
    for (const char *comma = at; comma && *comma; comma++)
        count += *comma == ',';
    if (count > MOST_POINTS)
        twt_fail(files, node, TKW_ERROR_LIMIT, "the %s has over %d points; split it", node->tag,
                 MOST_POINTS);
    if (!at || !(outline->points = twt_take(files, count, sizeof *outline->points))) return;
    for (at += strspn(at, " "); *at; outline->count++) {
        tkw_point point;
        if (outline->count == count || !take_number(&at, ",", &point.x) ||
            !take_number(&at, " ", &point.y)) {
            twt_fail(files, node, TKW_ERROR_DATA,
                     "the %s's points have \"%.20s\"; give pairs such as 0,0 16,8", node->tag, at);
            return;
        }
        outline->points[outline->count] = point;
    }
}

static void keep_points(twt_files *files, twt_outline *outline, const tkw_point *points,
                        size_t count)
{
    outline->points = twt_keep(files, points, count * sizeof *points);
    outline->count = outline->points ? count : 0;
}

/* An ellipse that is no circle, or a capsule, is the octagon round it. */
static void round_off(twt_files *files, twt_outline *outline, float width, float height)
{
    const float share = 0.29289322F; /* 1 - sqrt(1/2) */
    const bool is_capsule = outline->shape == TKW_TILED_CAPSULE;
    const float x = share * (is_capsule ? TW_MIN(width, height) : width);
    const float y = share * (is_capsule ? TW_MIN(width, height) : height);
    const tkw_point corners[] = {
        {x, 0},      {width - x, 0},  {width, y}, {width, height - y}, {width - x, height},
        {x, height}, {0, height - y}, {0, y}};
    keep_points(files, outline, corners, TW_LENGTH(corners));
}

static void read_box(twt_files *files, const twt_node *object, bool can_be_circle,
                     twt_outline *outline)
{
    const tkw_point size = twt_object_size(files, object);
    const float width = size.x, height = size.y;
    const tkw_point corners[] = {{0, 0}, {width, 0}, {width, height}, {0, height}};
    const tkw_point line[] = {{0, 0}, {width, height}};
    outline->middle = (tkw_point){width / 2, height / 2};
    if (width == 0 || height == 0) {
        keep_points(files, outline, line, width == height ? 0 : 2);
    } else if (outline->shape != TKW_TILED_ELLIPSE && outline->shape != TKW_TILED_CAPSULE) {
        keep_points(files, outline, corners, TW_LENGTH(corners));
    } else if (width == height && width > 0 && can_be_circle) {
        keep_points(files, outline, &outline->middle, 1);
        outline->radius = width / 2;
    } else {
        round_off(files, outline, width, height);
    }
}

twt_outline twt_read_outline(twt_files *files, const twt_node *object, const twt_grid *grid)
{
    twt_outline outline = {0};
    const twt_node *node = twt_shape_node(object, &outline.shape);
    if (outline.shape == TKW_TILED_POLYGON || outline.shape == TKW_TILED_POLYLINE)
        read_points(files, node, &outline);
    else if (outline.shape != TKW_TILED_POINT)
        read_box(files, object, !grid->isometric, &outline);
    if (outline.shape == TKW_TILED_TEXT) return outline; /* it faces the viewer */
    outline.middle = twt_project(grid, outline.middle.x, outline.middle.y);
    for (size_t i = 0; i < outline.count; i++)
        outline.points[i] = twt_project(grid, outline.points[i].x, outline.points[i].y);
    return outline;
}
