/* Tilesets, and the tiles that have something of their own. */
#include "tiled/level.h"

/* The upper half of the numbers is for image layers, and tilesets that only a template names. */
enum { FIRST_SPARE_TILE = 1 << 27, TILES_OF_SPARE_SET = 1 << 20 };

const char *twt_class_of(const twt_node *node)
{
    /* Tiled 1.9 alone writes "class" for all. In JSON, a layer's "type" is its kind of layer. */
    const bool has_type = twt_is(node->tag, "object") || twt_is(node->tag, "tile");
    for (; node; node = node->base) {
        const twt_node own = {.attributes = node->attributes};
        const char *kind = twt_text(&own, "class");
        if (kind || (has_type && (kind = twt_text(&own, "type")))) return kind;
    }
    return NULL;
}

static int length_of(twt_files *files, const twt_node *node, const char *name)
{
    return (int)twt_whole(files, node, name, 0, TKW_MAX_IMAGE_SIDE);
}

/* The name of the <image> in a node, or NULL. */
static const char *image_of(twt_files *files, const twt_node *node)
{
    const twt_node *image = twt_child(node, "image");
    const char *source = twt_text(image, "source");
    if (!source && twt_child(image, "data"))
        twt_fail(files, image, TKW_ERROR_DATA,
                 "an embedded image is not supported; save it as a PNG file of its own");
    return source ? twt_resolve(files, image, source) : NULL;
}

static uint32_t clear_colour_of(twt_files *files, const twt_node *node)
{
    return twt_colour(files, twt_child(node, "image"), "trans", 0);
}

size_t twt_find_tileset(const twt_level *level, tkw_tile tile)
{
    size_t count = 0;
    for (size_t step = (size_t)1 << 30; step; step /= 2)
        if (count + step <= level->tilesets.count &&
            level->tilesets.at[count + step - 1].first <= (tile & TKW_TILE_NUMBER))
            count += step;
    return count ? count - 1 : TWT_NONE;
}

size_t twt_find_tile(const twt_level *level, tkw_tile tile)
{
    const tw_slot *slot = tw_map_find(&level->tile_indices, tile & TKW_TILE_NUMBER);
    return slot ? slot->pair[0] : TWT_NONE;
}

/* An old JSON file has a tile's properties apart from the rest of it. */
static size_t need_tile(twt_level *level, tkw_tile tile)
{
    twt_files *files = &level->files;
    const size_t known = twt_find_tile(level, tile);
    if (known != TWT_NONE) return known;
    if (!tw_map_reserve(&level->tile_indices, files->arena.allocator, 1)) twt_fail_memory(files);
    if (!twt_is_ok(files) || !TWT_PUSH(files, level->tiles, (tkw_tile_desc){.tile = tile}) ||
        !TWT_PUSH(files, level->tile_notes, (twt_tile){0}))
        return TWT_NONE;
    return tw_map_put(&level->tile_indices, tile)->pair[0] = level->tiles.count - 1;
}

static tkw_tile tile_number(twt_files *files, const twt_node *node, const char *name,
                            tkw_tile first)
{
    return first + (tkw_tile)twt_whole(files, node, name, 0, TKW_TILE_NUMBER - first);
}

/* Tiled's animations stay for good at a frame that has no duration. */
static void read_frames(twt_files *files, const twt_node *animation, tkw_tile first,
                        tkw_tile_desc *tile)
{
    size_t count = 0;
    TWT_FOR_CHILDREN (frame, animation, "frame")
        count++;
    tkw_tile_frame *frames = count ? twt_take(files, count, sizeof *frames) : NULL;
    if (!frames) return;
    tile->frames = frames;
    tile->frame_count = 0;
    tkw_time left = TKW_NEVER;
    TWT_FOR_CHILDREN (frame, animation, "frame") {
        const tkw_time given = twt_whole(files, frame, "duration", 0, INT32_MAX) * TKW_MILLISECOND;
        const tkw_time duration = given ? TW_MIN(given, left) : left;
        frames[tile->frame_count++] =
            (tkw_tile_frame){tile_number(files, frame, "tileid", first), duration};
        left -= duration;
    }
}

/* An isometric tileset has its tiles' shapes on one cell of its own grid, at the tile's foot. The
 * origin is from that foot. */
static twt_grid grid_of_shapes(twt_files *files, const twt_node *tileset)
{
    const twt_node *grid = twt_child(tileset, "grid");
    if (!twt_is(twt_text(grid, "orientation"), "isometric")) return (twt_grid){0};
    const tkw_point cell = {(float)twt_whole(files, grid, "width", 1, TKW_MAX_IMAGE_SIDE),
                            (float)twt_whole(files, grid, "height", 1, TKW_MAX_IMAGE_SIDE)};
    return (twt_grid){true, cell, {cell.x / 2, -cell.y}};
}

static void read_shapes(twt_level *level, const twt_node *node, const twt_grid *grid,
                        const twt_setting *of_tile, tkw_tile_desc *tile)
{
    twt_files *files = &level->files;
    TWT_FOR_CHILDREN (object, twt_child(node, "objectgroup"), "object") {
        twt_use_template(files, object);
        const twt_node *lists[] = {twt_child(object, "properties"),
                                   twt_child(object->base, "properties")};
        twt_setting setting = *of_tile;
        twt_adjust_setting(&setting, twt_gather(files, lists, TW_LENGTH(lists)));
        if (setting.solid == TKW_TILES_OPEN) continue;
        const twt_outline outline = twt_read_outline(files, object, grid);
        twt_add_shapes(level, object, &outline, twt_object_matrix(files, object, grid),
                       (tkw_terrain_shape){.layers = setting.layers, .one_way = setting.one_way});
    }
    if (level->shapes.count) tile->shapes = twt_keep_shapes(level, &tile->shape_count);
}

static void read_own_image(twt_files *files, const twt_node *node, tkw_tile_desc *tile)
{
    const twt_node *image = twt_child(node, "image");
    if (!image) return;
    tile->image = image_of(files, node);
    tile->width = length_of(files, image, "width");
    tile->height = length_of(files, image, "height");
    tile->source = (tkw_rect){length_of(files, node, "x"), length_of(files, node, "y"),
                              length_of(files, node, "width"), length_of(files, node, "height")};
}

static void read_tile(twt_level *level, const twt_node *node, const tkw_tileset_desc *set,
                      tkw_tile end, twt_grid grid)
{
    twt_files *files = &level->files;
    const tkw_tile number = tile_number(files, node, "id", set->first);
    const size_t index = number < end ? need_tile(level, number) : TWT_NONE;
    if (index == TWT_NONE) return;
    tkw_tile_desc *tile = &level->tiles.at[index];
    twt_tile *note = &level->tile_notes.at[index];
    if (!note->kind) note->kind = twt_class_of(node);
    const twt_node *owners[] = {node, twt_child(node, "objectgroup")};
    for (size_t i = 0; i < TW_LENGTH(owners); i++)
        if (!note->properties[i]) note->properties[i] = twt_child(owners[i], "properties");
    read_own_image(files, node, tile);
    read_frames(files, twt_child(node, "animation"), set->first, tile);

    const twt_property *properties =
        twt_gather(files, note->properties, TW_LENGTH(note->properties));
    const twt_property kind = {"class", note->kind, node, NULL};
    tile->properties = twt_format(files, "%s%s", twt_properties_text(files, properties),
                                  twt_properties_text(files, note->kind ? &kind : NULL));
    twt_setting setting = {0};
    twt_adjust_setting(&setting, properties);
    const int height = tile->source.height ? tile->source.height : tile->height;
    if (grid.isometric) grid.origin.y += (float)(height ? height : set->height);
    read_shapes(level, node, &grid, &setting, tile);
    tile->solid = setting.solid == TKW_TILES_FULL && !tile->shape_count;
    tile->one_way = setting.one_way;
    tile->layers = setting.layers;
}

static bool push_tileset(twt_level *level, tkw_tileset_desc set, twt_tileset note)
{
    return TWT_PUSH(&level->files, level->tilesets, set) &&
           TWT_PUSH(&level->files, level->tileset_notes, note);
}

/* Its tiles have the numbers from `first` up to `end`. */
static void read_tileset(twt_level *level, const twt_node *node, tkw_tile first, tkw_tile end)
{
    static const char *const sizes[] = {"tile", "grid", NULL};
    static const char *const fills[] = {"stretch", "preserve-aspect-fit", NULL};
    static const char *const alignments[] = {"unspecified", "topleft",     "top",   "topright",
                                             "left",        "center",      "right", "bottomleft",
                                             "bottom",      "bottomright", NULL};
    twt_files *files = &level->files;
    const twt_node *offset = twt_child(node, "tileoffset");
    tkw_tileset_desc set = {.first = first, .image = image_of(files, node)};
    set.width = length_of(files, node, "tilewidth");
    set.height = length_of(files, node, "tileheight");
    set.margin = length_of(files, node, "margin");
    set.spacing = length_of(files, node, "spacing");
    set.clear = clear_colour_of(files, node);
    set.offset.x = twt_real(files, offset, "x", 0);
    set.offset.y = twt_real(files, offset, "y", 0);
    set.fits_cell = twt_choice(files, node, "tilerendersize", sizes);
    set.keeps_aspect = twt_choice(files, node, "fillmode", fills);
    if (!tw_map_reserve(&level->tileset_files, files->arena.allocator, 1)) twt_fail_memory(files);
    const twt_tileset note = {node, twt_choice(files, node, "objectalignment", alignments)};
    if (!twt_is_ok(files) || !push_tileset(level, set, note)) return;
    tw_map_put(&level->tileset_files, (uintptr_t)node)->pair[0] = first;
    const twt_grid grid = grid_of_shapes(files, node);
    TWT_FOR_CHILDREN (tile, node, "tile")
        if (twt_is_ok(files)) read_tile(level, tile, &set, end, grid);
}

/* The tileset that a map or a template lists, which may be in a file of its own. */
static const twt_node *open_tileset(twt_files *files, const twt_node *listed)
{
    const char *source = twt_text(listed, "source");
    return source ? twt_open(files, listed, twt_resolve(files, listed, source), "tileset", NULL)
                  : listed;
}

static tkw_tile first_of(twt_files *files, const twt_node *listed)
{
    return listed ? (tkw_tile)twt_whole(files, listed, "firstgid", 1, FIRST_SPARE_TILE - 1)
                  : FIRST_SPARE_TILE;
}

void twt_read_tilesets(twt_level *level)
{
    twt_files *files = &level->files;
    level->spare_tile = FIRST_SPARE_TILE;
    TWT_FOR_CHILDREN (listed, level->root, "tileset") {
        const tkw_tile first = first_of(files, listed),
                       end = first_of(files, twt_next_like(listed));
        if (end < first)
            twt_fail(files, listed, TKW_ERROR_DATA,
                     "the tilesets are not in order of firstgid; save the map again from Tiled");
        const twt_node *node = first < end ? open_tileset(files, listed) : NULL;
        if (!twt_is_ok(files)) return;
        if (node) read_tileset(level, node, first, end);
    }
}

/* Zero on failure. */
static tkw_tile take_spare_tiles(twt_level *level, const twt_node *node, tkw_tile count)
{
    if (count > TKW_TILE_NUMBER - level->spare_tile)
        return twt_fail(&level->files, node, TKW_ERROR_LIMIT,
                        "its templates use too many tilesets that the map lacks; add them to it");
    level->spare_tile += count;
    return level->spare_tile - count;
}

tkw_tile twt_object_tile(twt_level *level, const twt_node *object)
{
    twt_files *files = &level->files;
    const tkw_tile tile =
        (tkw_tile)twt_whole(files, object, "gid", 0, UINT32_MAX) & ~TWT_HEXAGON_TURN;
    if (!(tile & TKW_TILE_NUMBER)) return 0;
    if (twt_text(&(twt_node){.attributes = object->attributes}, "gid")) return tile;

    const twt_node *listed = twt_child(object->base->parent, "tileset");
    const tkw_tile their_first = first_of(files, listed), number = tile & TKW_TILE_NUMBER;
    const twt_node *node = listed && number >= their_first ? open_tileset(files, listed) : NULL;
    if (!node)
        return twt_fail(files, object->base, TKW_ERROR_DATA,
                        "the template's tile is in no tileset; save it again from Tiled");
    const tw_slot *known = tw_map_find(&level->tileset_files, (uintptr_t)node);
    const tkw_tile first =
        known ? known->pair[0] : take_spare_tiles(level, object, TILES_OF_SPARE_SET);
    if (!known && first) read_tileset(level, node, first, first + TILES_OF_SPARE_SET);
    return ((first + number - their_first) & TKW_TILE_NUMBER) | (tile & ~TKW_TILE_NUMBER);
}

tkw_tile twt_image_tile(twt_level *level, const twt_node *layer)
{
    twt_files *files = &level->files;
    const char *image = image_of(files, layer);
    const tkw_tile tile = image ? take_spare_tiles(level, layer, 1) : 0;
    const tkw_tileset_desc set = {.first = tile, .clear = clear_colour_of(files, layer)};
    const size_t index = tile && push_tileset(level, set, (twt_tileset){layer, 0})
                             ? need_tile(level, tile)
                             : TWT_NONE;
    if (index == TWT_NONE) return 0;
    level->tiles.at[index].image = image;
    return tile;
}
