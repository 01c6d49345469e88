#include "2d/level.h"

TKW_COMPONENT(Level, TKW_FIELDS(Level, columns, rows, tiles), .stable = true);

static tkw_terrain_extent extent_of(const tkw_terrain_request *request)
{
    const Level *level = request->value;
    const tkw_point size = {(float)(level->columns * TILE), (float)(level->rows * TILE)};
    return (tkw_terrain_extent){{{0, 0}, size}, TILE};
}

static int cell_at(float place, int count)
{
    return (int)fminf(fmaxf(floorf(place / TILE), 0), (float)count - 1);
}

static void give_tile(const tkw_terrain_request *request, int column, int row, int tile)
{
    const float left = (float)(column * TILE), top = (float)(row * TILE);
    const float right = left + TILE, bottom = top + TILE;
    tkw_terrain_shape shape = {.count = tile == '/' || tile == '\\' ? 3 : 4,
                               .points = {{right, bottom},
                                          {left, bottom},
                                          {tile == '/' ? right : left, top},
                                          {right, top}},
                               .layers = tile == '^' ? SPIKES : 0,
                               .one_way = tile == '=',
                               .column = column,
                               .row = row};
    if (tile == 'o') {
        shape.count = 1;
        shape.radius = TILE / 2.0F;
        shape.points[0] = (tkw_point){left + shape.radius, top + shape.radius};
    }
    request->found(request, &shape);
}

static void give_shapes(const tkw_terrain_request *request)
{
    const Level *level = request->value;
    const tkw_bounds box = request->box;
    for (int row = cell_at(box.low.y, level->rows); row <= cell_at(box.high.y, level->rows); row++)
        for (int column = cell_at(box.low.x, level->columns);
             column <= cell_at(box.high.x, level->columns); column++)
            if (level->tiles[row * level->columns + column] != ' ')
                give_tile(request, column, row, level->tiles[row * level->columns + column]);
}

void add_level_terrain(tkw_world *to)
{
    assert_ok(tkw_terrain_add(
        to, &(tkw_terrain_desc){TKW_TYPE_OF(Level), .extent = extent_of, .shapes = give_shapes}));
}

tkw_entity spawn_level_of(const char *const *rows)
{
    Level level = {.columns = (int32_t)strlen(rows[0])};
    for (; rows[level.rows]; level.rows++) {
        assert_int_equal(strlen(rows[level.rows]), level.columns);
        memcpy(level.tiles + (size_t)level.rows * (size_t)level.columns, rows[level.rows],
               (size_t)level.columns);
    }
    add_level_terrain(world);
    const tkw_entity entity = spawn_at(0, 0);
    assert_ok(tkw_set(world, entity, Level, level));
    return entity;
}
