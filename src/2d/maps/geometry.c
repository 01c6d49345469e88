#include "2d/maps/geometry.h"

#include <math.h>

tkw_bounds tw2_tile_box(const tkw_tileset_desc *set, tkw_tile tile, tkw_point pixels,
                        tkw_point size)
{
    tkw_point scale = {size.x / pixels.x, size.y / pixels.y};
    if (set->keeps_aspect) scale.x = scale.y = TW_MIN(scale.x, scale.y);
    tkw_point middle = {set->offset.x * scale.x + size.x / 2, set->offset.y * scale.y + size.y / 2};
    tkw_point half = set->keeps_aspect ? (tkw_point){pixels.x * scale.x / 2, pixels.y * scale.y / 2}
                                       : (tkw_point){size.x / 2, size.y / 2};
    if (tile & TKW_TILE_FLIP_DIAGONAL) {
        middle = (tkw_point){middle.x + (size.y - size.x) / 2, middle.y + (size.y - size.x) / 2};
        half = (tkw_point){half.y, half.x};
    }
    return (tkw_bounds){{middle.x - half.x, middle.y - half.y},
                        {middle.x + half.x, middle.y + half.y}};
}

tkw_bounds tw2_cell_box(const tw2_map *map, const tkw_tileset_desc *set, tkw_tile tile,
                        tkw_point pixels, tkw_point size)
{
    if (set->fits_cell) size = map->cell;
    tkw_bounds box = tw2_tile_box(set, tile, pixels, size);
    box.low.y -= size.y;
    box.high.y -= size.y;
    return box;
}

tkw_point tw2_tile_pixels(const tkw_tileset_desc *set, const tkw_tile_desc *tile)
{
    if (tile->image && tile->source.width && tile->source.height)
        return (tkw_point){(float)tile->source.width, (float)tile->source.height};
    if (tile->image && tile->width && tile->height)
        return (tkw_point){(float)tile->width, (float)tile->height};
    return (tkw_point){(float)set->width, (float)set->height};
}

tkw_matrix tw2_shapes_matrix(const tw2_map *map, const tkw_tile_desc *tile, tkw_tile flipped)
{
    const tkw_tileset_desc *set = tw2_tileset_of(map, tile->tile);
    const tkw_point pixels = tw2_tile_pixels(set, tile);
    const tkw_bounds box = tw2_cell_box(map, set, flipped, pixels, pixels);
    const bool flips_x = flipped & TKW_TILE_FLIP_X, flips_y = flipped & TKW_TILE_FLIP_Y;
    const tkw_point from = {flips_x ? box.high.x : box.low.x, flips_y ? box.high.y : box.low.y};
    const float across = (flips_x ? box.low.x : box.high.x) - from.x;
    const float down = (flips_y ? box.low.y : box.high.y) - from.y;
    if (flipped & TKW_TILE_FLIP_DIAGONAL)
        return (tkw_matrix){0, down / pixels.x, across / pixels.y, 0, from.x, from.y};
    return (tkw_matrix){across / pixels.x, 0, 0, down / pixels.y, from.x, from.y};
}

bool tw2_is_shape(const tkw_terrain_shape *shape)
{
    if (shape->count < 1 || shape->count > TKW_MAX_CORNERS) return false;
    for (int i = 0; i < shape->count; i++)
        if (!tw2_is_finite(shape->points[i].x) || !tw2_is_finite(shape->points[i].y)) return false;
    return shape->count > 1 || (shape->radius >= 0 && tw2_is_finite(shape->radius));
}

tkw_terrain_shape tw2_move_shape(const tkw_terrain_shape *shape, tkw_matrix matrix)
{
    tkw_terrain_shape moved = *shape;
    for (int i = 0; i < shape->count; i++)
        moved.points[i] = tw2_apply(matrix, shape->points[i].x, shape->points[i].y);
    moved.radius *= TW_MAX(fabsf(matrix.xx + matrix.xy), fabsf(matrix.yx + matrix.yy));
    return moved;
}

tkw_bounds tw2_shape_bounds(const tkw_terrain_shape *shape)
{
    const tkw_point first = shape->points[0];
    const float radius = shape->count == 1 ? shape->radius : 0;
    tkw_bounds bounds = {{first.x - radius, first.y - radius},
                         {first.x + radius, first.y + radius}};
    for (int i = 1; i < shape->count; i++)
        bounds = tw2_join_bounds(bounds, (tkw_bounds){shape->points[i], shape->points[i]});
    return bounds;
}
