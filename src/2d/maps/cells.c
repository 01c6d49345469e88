#include "2d/maps/cells.h"

bool tw2_open_cells(tw2_cells *cells, tw2_maps *maps, const tkw_tile_layer2d *layer)
{
    const tw2_map *map = tw2_find_map(maps, layer->map.text, NULL);
    if (!map || (uint32_t)layer->layer >= map->layers.count) return false;
    *cells = (tw2_cells){map, &map->layers.at[layer->layer], layer, 0, NULL};
    return true;
}

/* The cell must be within the map's area. */
static tkw_tile read_cell(tw2_cells *cells, tkw_cell cell)
{
    const tkw_tile_change *change = tw2_find_change(cells->component, cell);
    if (change) return change->tile;
    const uint64_t key = tw2_chunk_key(cell);
    if (key != cells->chunk_key) cells->chunk = tw_map_get(&cells->layer->chunks, key);
    cells->chunk_key = key;
    return cells->chunk ? cells->chunk[tw2_place_in_chunk(cell)] : 0;
}

/* Rounds down, and keeps the result from `low` to `high`. NaN gives `low`. */
static int floor_within(float value, int low, int high)
{
    if (!(value > (float)low)) return low;
    if (value >= (float)high) return high;
    const int whole = (int)value;
    return whole - ((float)whole > value);
}

typedef struct span {
    int first, last;
} span;

/* The whole numbers from `low` to `high`, among the `count` that begin at `first`. */
static span span_of(float low, float high, int first, int count)
{
    return (span){-floor_within(-low, -(first + count), -first),
                  floor_within(high, first - 1, first + count - 1)};
}

typedef struct walk {
    tw2_cells *cells;
    tw2_cell_visit *visit;
    void *user;
} walk;

static void visit_cell(const walk *way, tkw_cell cell)
{
    const tkw_tile tile = read_cell(way->cells, cell);
    if (tile & TKW_TILE_NUMBER) way->visit(way->user, cell, tile);
}

/* In these two, `feet` is where the cells' feet may be, in widths and heights of a cell. */
static void walk_rows(const walk *way, tkw_bounds feet)
{
    const tw2_map *map = way->cells->map;
    const span columns = span_of(feet.low.x, feet.high.x, map->area.x, map->area.width);
    const span rows = span_of(feet.low.y - 1, feet.high.y - 1, map->area.y, map->area.height);
    for (int y = 0; y <= rows.last - rows.first; y++)
        for (int x = 0; x <= columns.last - columns.first; x++)
            visit_cell(way, (tkw_cell){map->leftwards ? columns.last - x : columns.first + x,
                                       map->upwards ? rows.last - y : rows.first + y});
}

/* The diamonds that are level with each other have the same sum of column and row. */
static void walk_diamonds(const walk *way, tkw_bounds feet)
{
    const tkw_rect area = way->cells->map->area;
    const span sums = span_of(2 * feet.low.y - 2, 2 * feet.high.y - 2, area.x + area.y,
                              TW_MAX(area.width + area.height - 1, 0));
    for (int sum = sums.first; sum <= sums.last; sum++) {
        const int first = TW_MAX(area.x, sum - (area.y + area.height - 1));
        const int last = TW_MIN(area.x + area.width - 1, sum - area.y);
        const float middle = (float)(sum + 1) / 2;
        const span columns =
            span_of(middle + feet.low.x, middle + feet.high.x, first, last - first + 1);
        for (int column = columns.first; column <= columns.last; column++)
            visit_cell(way, (tkw_cell){column, sum - column});
    }
}

void tw2_visit_cells(tw2_cells *cells, tkw_bounds box, tkw_bounds reach, tw2_cell_visit *visit,
                     void *user)
{
    const tkw_point cell = cells->map->cell;
    const tkw_bounds feet = {
        {(box.low.x - reach.high.x) / cell.x, (box.low.y - reach.high.y) / cell.y},
        {(box.high.x - reach.low.x) / cell.x, (box.high.y - reach.low.y) / cell.y}};
    (cells->map->isometric ? walk_diamonds : walk_rows)(&(walk){cells, visit, user}, feet);
}

/* For the public calls, which log each failure. */
static tkw_status open_layer(tkw_world *world, const char *call, tkw_entity entity,
                             tw2_cells *cells)
{
    const tkw_tile_layer2d *layer = tkw_peek(world, entity, tkw_tile_layer2d);
    tw2_maps *maps = tw2_maps_find(world);
    if (!layer || !maps)
        return tw2_fail(world, NULL, TKW_ERROR_MISSING, "%s: %s", call,
                        layer ? "the world has no maps; give tkw_2d_add TKW_2D_MAPS"
                              : "the entity has no TileLayer2D; give one of a map's layers");
    if (tw2_open_cells(cells, maps, layer)) return TKW_OK;
    return tw2_fail(world, NULL, TKW_ERROR_NAME, "%s: there is no layer %d in a map \"%s\"", call,
                    (int)layer->layer, layer->map.text);
}

tkw_rect tkw_map_area(tkw_world *world, tkw_entity layer)
{
    tw2_cells cells;
    return open_layer(world, "tkw_map_area", layer, &cells) ? (tkw_rect){0} : cells.map->area;
}

tkw_tile tkw_tile_at(tkw_world *world, tkw_entity layer, tkw_cell cell)
{
    tw2_cells cells;
    return !open_layer(world, "tkw_tile_at", layer, &cells) && tw2_map_has_cell(cells.map, cell)
               ? read_cell(&cells, cell)
               : 0;
}

tkw_status tkw_tile_set(tkw_world *world, tkw_entity layer, tkw_cell cell, tkw_tile tile)
{
    static const char call[] = "tkw_tile_set";
    tw2_cells cells;
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (!status && !tkw_is_local(layer)) status = tkw_refuse_if_local(world, call);
    if (status || (status = open_layer(world, call, layer, &cells))) return status;
    const tkw_rect area = cells.map->area;
    if (!tw2_map_has_cell(cells.map, cell))
        return tw2_fail(world, NULL, TKW_ERROR_ARGUMENT,
                        "%s: cell (%d, %d) is outside the map, which has %d x %d from (%d, %d)",
                        call, (int)cell.column, (int)cell.row, area.width, area.height, area.x,
                        area.y);
    if (read_cell(&cells, cell) == tile) return TKW_OK;
    tkw_tile_layer2d *stored = tkw_get(world, layer, tkw_tile_layer2d);
    return stored ? tw2_put_change(world, stored, cell, tile) : TKW_ERROR_ACCESS;
}

const char *tkw_tile_properties(tkw_world *world, tkw_entity layer, tkw_tile tile)
{
    tw2_cells cells;
    if (open_layer(world, "tkw_tile_properties", layer, &cells)) return "";
    const tkw_tile_desc *desc = tw2_tile_desc(cells.map, tile);
    return desc && desc->properties ? desc->properties : "";
}

tkw_cell tkw_cell_at(tkw_world *world, tkw_entity layer, tkw_point point)
{
    enum { FAR = 2 * TW2_FURTHEST_CELL };
    tw2_cells cells;
    if (open_layer(world, "tkw_cell_at", layer, &cells)) return (tkw_cell){0, 0};
    const tkw_point own =
        tw2_apply(tkw_matrix_invert(tkw_world_matrix(world, layer)), point.x, point.y);
    const float x = own.x / cells.map->cell.x, y = own.y / cells.map->cell.y;
    const bool isometric = cells.map->isometric;
    return (tkw_cell){floor_within(isometric ? y + x : x, -FAR, FAR),
                      floor_within(isometric ? y - x : y, -FAR, FAR)};
}

tkw_point tkw_cell_centre(tkw_world *world, tkw_entity layer, tkw_cell cell)
{
    tw2_cells cells;
    if (open_layer(world, "tkw_cell_centre", layer, &cells)) return (tkw_point){0, 0};
    const tkw_point foot = tw2_cell_foot(cells.map, cell);
    return tw2_apply(tkw_world_matrix(world, layer), foot.x + cells.map->cell.x / 2,
                     foot.y - cells.map->cell.y / 2);
}
