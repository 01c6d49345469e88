/* The components of maps, and adding them to a world. */
#include "2d/maps/changes.h"
#include "2d/maps/systems.h"

static const tkw_type tkw_type_of_tkw_solidity = {
    .name = "tkw.Solidity",
    .size = sizeof(tkw_solidity),
    .align = _Alignof(tkw_solidity),
    .constants = (const tkw_constant[]){{"shaped", TKW_TILES_SHAPED},
                                        {"full", TKW_TILES_FULL},
                                        {"open", TKW_TILES_OPEN},
                                        {NULL, 0}},
};

static const tkw_tile_layer2d plain_layer = {.look.tint = {1, 1, 1, 1}};

typedef tkw_tile_look tw2_tile_look;
TKW_DESCRIBE(tw2_tile_look, .name = "tkw.TileLook", .defaults = &plain_layer.look,
             TKW_FIELDS(tw2_tile_look, z, order, TKW_STRUCT(tint, tkw_colour), hidden, additive,
                        smooth, TKW_STRUCT(follows, tkw_point), TKW_STRUCT(origin, tkw_point)));

/* A batch may want the map later in this step, and cannot read a file. */
static void begin_layer(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)entity;
    tkw_tile_layer2d *layer = value;
    tw2_link_changes(ctx->world, layer);
    tw2_try_map(tw2_maps_find(ctx->world), layer->map.text);
}

typedef tkw_tile_change tw2_tile_change;
TKW_DESCRIBE(tw2_tile_change, .name = "tkw.TileChange",
             TKW_FIELDS(tw2_tile_change, column, row, tile, links));

TKW_COMPONENT(tkw_tile_layer2d, .name = "tkw.TileLayer2D", .stable = true, .defaults = &plain_layer,
              .init = begin_layer,
              TKW_FIELDS(tkw_tile_layer2d, TKW_STRING(map), layer, TKW_ENUM(solid, tkw_solidity),
                         layers, one_way, TKW_STRUCT(look, tw2_tile_look),
                         TKW_GROWABLE_STRUCT(changes, tw2_tile_change)));

TKW_COMPONENT(tkw_tile_sprite2d, .name = "tkw.TileSprite2D",
              TKW_DEFAULTS(tkw_tile_sprite2d,
                           {.pivot_x = 0.5F, .pivot_y = 0.5F, .look.tint = {1, 1, 1, 1}}),
              TKW_FIELDS(tkw_tile_sprite2d, TKW_STRING(map), tile, width, height, pivot_x, pivot_y,
                         repeat_x, repeat_y, TKW_STRUCT(look, tw2_tile_look)));

typedef tkw_terrain_shape tw2_obstacle_shape;
TKW_DESCRIBE(tw2_obstacle_shape, .name = "tkw.TerrainShape",
             TKW_FIELDS(tw2_obstacle_shape, count, TKW_STRUCT(points, tkw_point), radius, layers,
                        one_way, column, row));

TKW_COMPONENT(tkw_obstacle2d, .name = "tkw.Obstacle2D", .stable = true,
              TKW_FIELDS(tkw_obstacle2d, TKW_GROWABLE_STRUCT(shapes, tw2_obstacle_shape)));

tkw_tile_layer2d tkw_tile_layer(const char *map, int layer)
{
    tkw_tile_layer2d value = plain_layer;
    value.map.text = map;
    value.layer = layer;
    return value;
}

/* A load runs no hook, so each step begins by making sure of the layers' maps. */
static void read_early(tkw_ctx *ctx, tkw_entity entity)
{
    tw2_find_map(ctx->user, tkw_peek(ctx->world, entity, tkw_tile_layer2d)->map.text, NULL);
}

bool tw2_add_maps(tw2_setup *setup)
{
    tkw_world *world = setup->world;
    tw2_maps *maps = tw2_maps_need(world, NULL);
    const tkw_system_desc desc = {.name = "tkw.Maps2D",
                                  .query.all = TKW_TYPES(tkw_tile_layer2d),
                                  .user = maps,
                                  .phase = TKW_PHASE_INPUT,
                                  .clock = TKW_CLOCK_REAL,
                                  .each = read_early};
    return maps && !tkw_register(world, tkw_tile_sprite2d) &&
           tw2_add_twins(setup, desc, "tkw.LocalMaps2D") && !tw2_add_map_terrain(world, maps);
}
