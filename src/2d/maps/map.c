/* From a map's descriptor to its copy in memory. */
#include "2d/maps/geometry.h"

enum { LARGEST_TILE = TKW_MAX_IMAGE_SIDE };

typedef struct builder {
    tkw_world *world;
    tw2_map *map;
    const tkw_map_desc *desc;
    size_t chunk_count;
} builder;

static bool refuse(const builder *work, tkw_status status, const char *cause)
{
    tw2_say(work->world, &work->map->failure, status, "%s: %s", work->desc->name, cause);
    return false;
}

static bool has_memory(const builder *work, bool has)
{
    return has || refuse(work, TKW_ERROR_MEMORY, "out of memory");
}

static void *keep(const builder *work, const void *items, size_t count, size_t size)
{
    void *copy = tw_arena_copy(&work->map->arena, items, count * size);
    has_memory(work, copy != NULL);
    return copy;
}

static const char *keep_text(const builder *work, const char *text)
{
    return text && *text ? keep(work, text, strlen(text) + 1, 1) : NULL;
}

static bool is_length(int length)
{
    return length >= 0 && length <= LARGEST_TILE;
}

static void add_art_reach(tw2_map *map, const tkw_tileset_desc *set, int width, int height)
{
    const tkw_point pixels = {(float)width, (float)height};
    if (!width || !height) return;
    map->art_reach = tw2_join_bounds(
        map->art_reach,
        tw2_join_bounds(tw2_cell_box(map, set, 0, pixels, pixels),
                        tw2_cell_box(map, set, TKW_TILE_FLIP_DIAGONAL, pixels, pixels)));
}

static bool add_tilesets(const builder *work)
{
    tw2_map *map = work->map;
    const size_t count = work->desc->tileset_count;
    if (!(map->tilesets = keep(work, work->desc->tilesets, count, sizeof *map->tilesets)))
        return false;
    map->tileset_count = count;
    for (size_t i = 0; i < count; i++) {
        tkw_tileset_desc *set = &map->tilesets[i];
        if (set->first <= (i ? set[-1].first : 0) || set->first > TKW_TILE_NUMBER)
            return refuse(work, TKW_ERROR_ARGUMENT,
                          "the tilesets' first tiles must rise, from 1 to TKW_TILE_NUMBER");
        if (!is_length(set->width) || !is_length(set->height) || !is_length(set->margin) ||
            !is_length(set->spacing) || !tw2_is_finite(set->offset.x + set->offset.y))
            return refuse(work, TKW_ERROR_ARGUMENT,
                          "a tileset's sizes must be from 0 to 16000, and its offset finite");
        if (!set->width) set->width = work->desc->cell_width;
        if (!set->height) set->height = work->desc->cell_height;
        set->image = keep_text(work, set->image);
        add_art_reach(map, set, set->width, set->height);
    }
    return !map->failure.status;
}

/* A flip can put a shape anywhere that the tile's mirror images reach. */
static bool add_reach(const builder *work, const tkw_tile_desc *tile)
{
    tw2_map *map = work->map;
    const tkw_tileset_desc *set = tw2_tileset_of(map, tile->tile);
    if (tile->source.width && tile->source.height)
        add_art_reach(map, set, tile->source.width, tile->source.height);
    else
        add_art_reach(map, set, tile->width, tile->height);
    for (size_t i = 0; i < tile->shape_count; i++) {
        if (!tw2_is_shape(&tile->shapes[i]))
            return refuse(work, TKW_ERROR_ARGUMENT,
                          "a tile's shape must have from 1 to TKW_MAX_CORNERS finite points");
        for (tkw_tile flips = 0; flips < 8; flips++) {
            const tkw_matrix matrix = tw2_shapes_matrix(map, tile, flips * TKW_TILE_FLIP_DIAGONAL);
            const tkw_terrain_shape placed = tw2_move_shape(&tile->shapes[i], matrix);
            map->shape_reach = tw2_join_bounds(map->shape_reach, tw2_shape_bounds(&placed));
        }
    }
    return true;
}

static bool add_tile(const builder *work, const tkw_tile_desc *given)
{
    tw2_map *map = work->map;
    const tkw_rect source = given->source;
    if (given->tile > TKW_TILE_NUMBER || !tw2_tileset_of(map, given->tile))
        return refuse(work, TKW_ERROR_ARGUMENT, "a tile is in no tileset; check its number");
    if (!is_length(source.x) || !is_length(source.y) || !is_length(source.width) ||
        !is_length(source.height) || !is_length(given->width) || !is_length(given->height))
        return refuse(work, TKW_ERROR_ARGUMENT, "a tile's sizes must be from 0 to 16000");
    if ((given->frame_count && !given->frames) || (given->shape_count && !given->shapes))
        return refuse(work, TKW_ERROR_ARGUMENT, "a tile has a count, but no .frames or .shapes");
    tkw_tile_desc *tile = keep(work, given, 1, sizeof *given);
    if (!tile || !has_memory(work, tw_map_reserve(&map->tiles, map->arena.allocator, 1)))
        return false;
    tw_map_put(&map->tiles, tile->tile)->pointer = tile;
    map->has_shapes |= tile->solid || tile->shape_count;
    tile->image = keep_text(work, given->image);
    tile->properties = keep_text(work, given->properties);
    tile->shapes = keep(work, given->shapes, given->shape_count, sizeof *given->shapes);

    /* In the copy, each frame has the time at which it ends. */
    tkw_tile_frame *frames = keep(work, given->frames, given->frame_count, sizeof *frames);
    if (map->failure.status) return false;
    for (size_t i = 0; i < given->frame_count; i++) {
        const tkw_time start = i ? frames[i - 1].duration : 0;
        if (frames[i].duration < 0 || frames[i].duration > TKW_NEVER - start)
            return refuse(work, TKW_ERROR_ARGUMENT, "a frame's duration is negative or endless");
        frames[i].duration += start;
    }
    tile->frames = frames;
    return add_reach(work, tile);
}

static bool is_near(int first, int count)
{
    return count >= 0 && first > -TW2_FURTHEST_CELL && (int64_t)first + count < TW2_FURTHEST_CELL;
}

static bool add_area(const builder *work, tkw_rect area)
{
    if (!is_near(area.x, area.width) || !is_near(area.y, area.height))
        return refuse(work, TKW_ERROR_LIMIT, "it has cells over a million from the first");
    tkw_rect *all = &work->map->area;
    if (!area.width || !area.height) return true;
    if (!all->width) *all = area;
    const int left = TW_MIN(all->x, area.x), top = TW_MIN(all->y, area.y);
    *all = (tkw_rect){left, top, TW_MAX(all->x + all->width, area.x + area.width) - left,
                      TW_MAX(all->y + all->height, area.y + area.height) - top};
    return (int64_t)all->width * all->height <= TKW_MAX_MAP_CELLS ||
           refuse(work, TKW_ERROR_LIMIT, "it covers more than 8192 x 8192 cells; split it");
}

static tkw_tile *need_chunk(builder *work, tw2_layer *layer, tkw_cell cell)
{
    enum { CELLS = TW2_CHUNK_SIDE * TW2_CHUNK_SIDE };
    static const tkw_tile empty[CELLS];
    tkw_tile *chunk = tw_map_get(&layer->chunks, tw2_chunk_key(cell));
    if (chunk) return chunk;
    if (++work->chunk_count > TKW_MAX_MAP_CELLS / CELLS)
        refuse(work, TKW_ERROR_LIMIT, "its layers have over 8192 x 8192 cells in all; split it");
    else if (has_memory(work, tw_map_reserve(&layer->chunks, work->map->arena.allocator, 1)) &&
             (chunk = keep(work, empty, CELLS, sizeof *empty)))
        tw_map_put(&layer->chunks, tw2_chunk_key(cell))->pointer = chunk;
    return chunk;
}

static bool add_cells(builder *work, const tkw_cells_desc *cells)
{
    tw2_map *map = work->map;
    if (cells->layer < 0 || cells->layer >= TKW_MAX_MAP_LAYERS)
        return refuse(work, TKW_ERROR_LIMIT, "a map can have 1024 layers of cells");
    if (!add_area(work, cells->area) ||
        !has_memory(work, TW_EXTEND(map->arena.allocator, map->layers, (size_t)cells->layer + 1)))
        return false;
    tw2_layer *layer = &map->layers.at[cells->layer];
    const tkw_tile *tile = cells->tiles;
    for (int row = 0; tile && row < cells->area.height; row++) {
        for (int column = 0; column < cells->area.width; column++, tile++) {
            if (!(*tile & TKW_TILE_NUMBER)) continue;
            const tkw_cell cell = {cells->area.x + column, cells->area.y + row};
            tkw_tile *chunk = need_chunk(work, layer, cell);
            if (!chunk) return false;
            chunk[tw2_place_in_chunk(cell)] = *tile;
            const tkw_tile_desc *desc = layer->has_shapes ? NULL : tw2_tile_desc(map, *tile);
            if (desc && (desc->solid || desc->shape_count)) layer->has_shapes = true;
        }
    }
    return true;
}

static bool check_desc(const builder *work)
{
    const tkw_map_desc *desc = work->desc;
    if (!desc->cell_width || !desc->cell_height || !is_length(desc->cell_width) ||
        !is_length(desc->cell_height))
        return refuse(work, TKW_ERROR_ARGUMENT, "a cell's sides must be from 1 to 16000");
    return !((desc->tileset_count && !desc->tilesets) || (desc->tile_count && !desc->tiles) ||
             (desc->cells_count && !desc->cells)) ||
           refuse(work, TKW_ERROR_ARGUMENT, "it has a count with no array; give both");
}

tkw_status tw2_map_build(tkw_world *world, tw2_map *map, const tkw_map_desc *desc)
{
    builder work = {world, map, desc, 0};
    map->arena.allocator = tkw_world_allocator(world);
    map->cell = (tkw_point){(float)desc->cell_width, (float)desc->cell_height};
    map->isometric = desc->isometric;
    map->leftwards = desc->leftwards;
    map->upwards = desc->upwards;
    map->shape_reach = map->art_reach = (tkw_bounds){{0, -map->cell.y}, {map->cell.x, 0}};
    bool going = check_desc(&work) && add_tilesets(&work);
    for (size_t i = 0; going && i < desc->tile_count; i++)
        going = add_tile(&work, &desc->tiles[i]);
    for (size_t i = 0; going && i < desc->cells_count; i++)
        going = add_cells(&work, &desc->cells[i]);
    return map->failure.status;
}

void tw2_map_release(tw2_map *map, const tkw_allocator *allocator)
{
    for (uint32_t i = 0; i < map->layers.count; i++)
        tw_map_release(&map->layers.at[i].chunks, allocator);
    TW_RELEASE(allocator, map->layers);
    tw_map_release(&map->tiles, allocator);
    tw_arena_release(&map->arena);
}

const tkw_tileset_desc *tw2_tileset_of(const tw2_map *map, tkw_tile tile)
{
    size_t low = 0, high = map->tileset_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (map->tilesets[middle].first <= (tile & TKW_TILE_NUMBER))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &map->tilesets[low - 1] : NULL;
}
