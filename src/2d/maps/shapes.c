/* Tile layers and obstacles as terrain. */
#include "2d/maps/cells.h"
#include "2d/maps/systems.h"

static bool open_solid_cells(const tkw_terrain_request *request, tw2_cells *cells)
{
    const tkw_tile_layer2d *layer = request->value;
    return layer->solid != TKW_TILES_OPEN && tw2_open_cells(cells, request->user, layer) &&
           (layer->solid == TKW_TILES_FULL || cells->layer->has_shapes ||
            (layer->changes.count && cells->map->has_shapes));
}

static tkw_terrain_extent layer_extent(const tkw_terrain_request *request)
{
    tw2_cells cells;
    if (!open_solid_cells(request, &cells) || !cells.map->area.width)
        return (tkw_terrain_extent){0};
    const tw2_map *map = cells.map;
    const tkw_rect area = map->area;
    const int right = area.x + area.width - 1, bottom = area.y + area.height - 1;
    const tkw_bounds reach = map->shape_reach;
    return (tkw_terrain_extent){{{tw2_cell_foot(map, (tkw_cell){area.x, bottom}).x + reach.low.x,
                                  tw2_cell_foot(map, (tkw_cell){area.x, area.y}).y + reach.low.y},
                                 {tw2_cell_foot(map, (tkw_cell){right, area.y}).x + reach.high.x,
                                  tw2_cell_foot(map, (tkw_cell){right, bottom}).y + reach.high.y}},
                                TW_MAX(map->cell.x, map->cell.y)};
}

typedef struct finder {
    const tkw_terrain_request *request;
    const tw2_map *map;
} finder;

static void give(const finder *work, tkw_terrain_shape *shape, tkw_cell cell,
                 const tkw_tile_desc *tile)
{
    const tkw_tile_layer2d *layer = work->request->value;
    if (!shape->layers && tile) shape->layers = tile->layers;
    if (!shape->layers) shape->layers = layer->layers;
    shape->one_way |= (tile && tile->one_way) || layer->one_way;
    shape->column = cell.column;
    shape->row = cell.row;
    work->request->found(work->request, shape);
}

static tkw_terrain_shape whole_cell(const tw2_map *map, tkw_point foot)
{
    const float left = foot.x, right = left + map->cell.x, top = foot.y - map->cell.y;
    const float x = left + map->cell.x / 2, y = top + map->cell.y / 2;
    if (map->isometric)
        return (tkw_terrain_shape){4, .points = {{x, top}, {right, y}, {x, foot.y}, {left, y}}};
    return (tkw_terrain_shape){
        4, .points = {{left, top}, {right, top}, {right, foot.y}, {left, foot.y}}};
}

static void give_cell(void *user, tkw_cell cell, tkw_tile tile)
{
    const finder *work = user;
    const tkw_tile_layer2d *layer = work->request->value;
    const tkw_tile_desc *desc = tw2_tile_desc(work->map, tile);
    const tkw_point foot = tw2_cell_foot(work->map, cell);
    if (layer->solid == TKW_TILES_FULL || (desc && desc->solid)) {
        tkw_terrain_shape shape = whole_cell(work->map, foot);
        give(work, &shape, cell, desc);
    } else if (desc && desc->shape_count) {
        tkw_matrix matrix = tw2_shapes_matrix(work->map, desc, tile);
        matrix.x += foot.x;
        matrix.y += foot.y;
        for (size_t i = 0; i < desc->shape_count; i++) {
            tkw_terrain_shape shape = tw2_move_shape(&desc->shapes[i], matrix);
            give(work, &shape, cell, desc);
        }
    }
}

static void layer_shapes(const tkw_terrain_request *request)
{
    tw2_cells cells;
    if (open_solid_cells(request, &cells))
        tw2_visit_cells(&cells, request->box, cells.map->shape_reach, give_cell,
                        &(finder){request, cells.map});
}

/* A scene or a save can put anything in an obstacle, so each shape is checked. */
static tkw_terrain_extent obstacle_extent(const tkw_terrain_request *request)
{
    const tkw_obstacle2d *obstacle = request->value;
    tkw_terrain_extent extent = {0};
    for (uint32_t i = 0; i < obstacle->shapes.count; i++) {
        if (!tw2_is_shape(&obstacle->shapes.items[i])) continue;
        tkw_bounds all = tw2_shape_bounds(&obstacle->shapes.items[i]);
        if (extent.cell > 0) all = tw2_join_bounds(all, extent.bounds);
        extent = (tkw_terrain_extent){all, TW_MAX(all.high.x - all.low.x, all.high.y - all.low.y)};
    }
    return extent;
}

static void obstacle_shapes(const tkw_terrain_request *request)
{
    const tkw_obstacle2d *obstacle = request->value;
    for (uint32_t i = 0; i < obstacle->shapes.count; i++)
        if (tw2_is_shape(&obstacle->shapes.items[i]))
            request->found(request, &obstacle->shapes.items[i]);
}

tkw_status tw2_add_map_terrain(tkw_world *world, tw2_maps *maps)
{
    const tkw_terrain_desc layers = {TKW_TYPE_OF(tkw_tile_layer2d), maps, layer_extent,
                                     layer_shapes};
    const tkw_terrain_desc obstacles = {TKW_TYPE_OF(tkw_obstacle2d), NULL, obstacle_extent,
                                        obstacle_shapes};
    const tkw_status status = tkw_terrain_add(world, &layers);
    return status ? status : tkw_terrain_add(world, &obstacles);
}
