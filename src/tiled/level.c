/* Reading a map's own attributes, and putting its parts together. */
#include "tiled/level.h"

enum { TILED_CHUNK = 16 };

static void read_grid(twt_level *level)
{
    static const char *const orientations[] = {"orthogonal", "isometric", NULL};
    static const char *const orders[] = {"right-down", "left-down", "right-up", "left-up", NULL};
    twt_files *files = &level->files;
    const twt_node *root = level->root;
    tkw_map_desc *map = &level->map;
    map->isometric = twt_choice(files, root, "orientation", orientations);
    const int order = twt_choice(files, root, "renderorder", orders);
    map->leftwards = order & 1;
    map->upwards = order & 2;
    map->cell_width = (int)twt_whole(files, root, "tilewidth", 1, TKW_MAX_IMAGE_SIDE);
    map->cell_height = (int)twt_whole(files, root, "tileheight", 1, TKW_MAX_IMAGE_SIDE);
    level->infinite = twt_flag(files, root, "infinite", false);

    const int64_t middle =
        twt_whole(files, root, "height", 0, TKW_MAX_MAP_CELLS) * map->cell_width / 2;
    level->grid = (twt_grid){map->isometric,
                             {(float)map->cell_width, (float)map->cell_height},
                             {map->isometric ? (float)middle : 0, 0}};
}

static int chunk_start(int cell)
{
    return cell - (int)((unsigned)cell % TILED_CHUNK);
}

/* Tiled takes an infinite map to end at the last of its chunks that have a tile. */
static tkw_rect used_area(const twt_level *level)
{
    int left = INT32_MAX, top = INT32_MAX, right = INT32_MIN, bottom = INT32_MIN;
    for (uint32_t i = 0; i < level->cells.count; i++) {
        const tkw_cells_desc *cells = &level->cells.at[i];
        const tkw_rect area = cells->area;
        for (int at = 0; cells->tiles && at < area.width * area.height; at++) {
            if (!cells->tiles[at]) continue;
            const int x = chunk_start(area.x + at % area.width);
            const int y = chunk_start(area.y + at / area.width);
            left = TW_MIN(left, x);
            top = TW_MIN(top, y);
            right = TW_MAX(right, x + TILED_CHUNK);
            bottom = TW_MAX(bottom, y + TILED_CHUNK);
        }
    }
    return left < right ? (tkw_rect){left, top, right - left, bottom - top}
                        : (tkw_rect){0, 0, 1, 1};
}

static float round_up(float value)
{
    const float whole = (float)(int64_t)value;
    return whole < value ? whole + 1 : whole;
}

/* The picture holds the whole grid at each layer's offset. */
static void find_bounds(twt_level *level)
{
    twt_files *files = &level->files;
    tkw_rect area = {0, 0, (int)twt_whole(files, level->root, "width", 0, TKW_MAX_MAP_CELLS),
                     (int)twt_whole(files, level->root, "height", 0, TKW_MAX_MAP_CELLS)};
    if (level->infinite) area = used_area(level);
    const int64_t width = level->map.cell_width, height = level->map.cell_height;
    int64_t x = area.x * width, y = area.y * height;
    int64_t across = area.width * width, down = area.height * height;
    if (level->grid.isometric) {
        x = (area.x - area.y - area.height) * width / 2;
        y = (area.x + area.y) * height / 2;
        across = (area.width + area.height) * width / 2;
        down = (area.width + area.height) * height / 2;
    }
    const tkw_bounds offsets = level->offsets;
    const float left = (float)x + level->grid.origin.x;
    level->about.low =
        (tkw_point){left - round_up(-offsets.low.x), (float)y - round_up(-offsets.low.y)};
    level->about.high = (tkw_point){left + (float)across + round_up(offsets.high.x),
                                    (float)(y + down) + round_up(offsets.high.y)};
}

static void describe(twt_level *level)
{
    twt_files *files = &level->files;
    tkw_map_desc *map = &level->map;
    map->name = level->about.path.text = files->name;
    map->tilesets = level->tilesets.at;
    map->tileset_count = level->tilesets.count;
    map->tiles = level->tiles.at;
    map->tile_count = level->tiles.count;
    map->cells = level->cells.at;
    map->cells_count = level->cells.count;
    level->properties = twt_properties_of(files, level->root);
    level->about.spawned = true;
    level->about.background = twt_to_colour(twt_colour(files, level->root, "backgroundcolor", 0));
    level->about.properties.text = twt_properties_text(files, level->properties);
    find_bounds(level);
}

bool twt_read_level(twt_level *level, tkw_world *world, const char *name, const twj_span *text)
{
    *level = (twt_level){
        .files = {.world = world, .arena.allocator = tkw_world_allocator(world), .name = name}};
    twt_files *files = &level->files;
    name = twt_keep_text(files, name, strlen(name)); /* a hook may free the caller's */
    if (!(level->root = twt_open(files, NULL, name, "map", text))) return false;
    files->name = name;
    read_grid(level);
    if (twt_is_ok(files)) twt_read_tilesets(level);
    if (twt_is_ok(files)) twt_read_layers(level);
    if (twt_is_ok(files)) describe(level);
    return twt_is_ok(files);
}

void twt_close_level(twt_level *level)
{
    const tkw_allocator *allocator = level->files.arena.allocator;
    TW_RELEASE(allocator, level->tilesets);
    TW_RELEASE(allocator, level->tileset_notes);
    TW_RELEASE(allocator, level->tiles);
    TW_RELEASE(allocator, level->tile_notes);
    TW_RELEASE(allocator, level->cells);
    TW_RELEASE(allocator, level->things);
    TW_RELEASE(allocator, level->shapes);
    tw_map_release(&level->tile_indices, allocator);
    tw_map_release(&level->tileset_files, allocator);
    twt_close_files(&level->files);
}
