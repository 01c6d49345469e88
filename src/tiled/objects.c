/* The objects of an object layer. */
#include <stdlib.h>

#include "tiled/level.h"

typedef struct object {
    twt_level *level;
    twt_thing thing;
    twt_setting setting;
    tkw_point middle; /* from its position, before it is turned */
} object;

void twt_use_template(twt_files *files, twt_node *node)
{
    const char *path = twt_text(node, "template");
    const twt_node *root =
        path ? twt_open(files, node, twt_resolve(files, node, path), "template", NULL) : NULL;
    if (root && !(node->base = twt_child(root, "object")))
        twt_fail(files, root, TKW_ERROR_DATA,
                 "the template has no object; save it again from Tiled");
}

static tkw_terrain_shape model_shape(const object *work)
{
    return (tkw_terrain_shape){.layers = work->setting.layers, .one_way = work->setting.one_way};
}

static void read_text(object *work, const twt_node *node)
{
    static const char *const across[] = {"left", "center", "right", "justify", NULL};
    static const char *const down[] = {"top", "center", "bottom", NULL};
    twt_files *files = &work->level->files;
    const tkw_tile_look *look = &work->setting.look;
    tkw_render_target2d label =
        tkw_label(node->text, twt_real(files, node, "pixelsize", 16),
                  twt_to_colour(twt_colour(files, node, "color", 0xff000000U)));
    label.z = look->z;
    label.opacity = work->setting.opacity;
    label.visible = !look->hidden;
    if (twt_flag(files, node, "bold", false)) label.font.text = "tkw.bold";
    label.pivot_x = (float)(twt_choice(files, node, "halign", across) % 3) / 2;
    label.pivot_y = (float)twt_choice(files, node, "valign", down) / 2;

    /* A label is measured from its capitals to its baseline, and Tiled leaves room round that. */
    work->middle = (tkw_point){work->thing.about.width * label.pivot_x,
                               work->thing.about.height * label.pivot_y +
                                   label.size * (0.5F - label.pivot_y) / 2};
    work->thing.look =
        (tkw_value){TKW_TYPE_OF(tkw_render_target2d), twt_keep(files, &label, sizeof label)};
}

static void read_shape(object *work)
{
    twt_level *level = work->level;
    tkw_tiled_object *about = &work->thing.about;
    const twt_node *node = work->thing.node;
    const twt_outline outline = twt_read_outline(&level->files, node, &level->grid);
    about->shape = outline.shape;
    work->middle = outline.middle;
    if (about->shape == TKW_TILED_POLYGON || about->shape == TKW_TILED_POLYLINE) {
        about->points.items = outline.points;
        about->points.count = (uint32_t)outline.count;
    }
    if (about->shape == TKW_TILED_TEXT)
        read_text(work, twt_shape_node(node, &about->shape));
    else if (work->setting.solid == TKW_TILES_FULL)
        twt_add_shapes(level, node, &outline,
                       (tkw_matrix){1, 0, 0, 1, -outline.middle.x, -outline.middle.y},
                       model_shape(work));
}

static tkw_point pixels_of(const twt_level *level, const tkw_tileset_desc *set,
                           const tkw_tile_desc *tile)
{
    if (tile && tile->source.width && tile->source.height)
        return (tkw_point){(float)tile->source.width, (float)tile->source.height};
    if (tile && tile->width && tile->height)
        return (tkw_point){(float)tile->width, (float)tile->height};
    return set->width && set->height ? (tkw_point){(float)set->width, (float)set->height}
                                     : level->grid.cell;
}

/* A tile's shapes, or if it has none its whole box, stretched and flipped as its picture is. */
static void add_tile_shapes(const object *work, const tkw_tile_sprite2d *sprite,
                            const tkw_tileset_desc *set, const tkw_tile_desc *tile)
{
    const tkw_point pixels = pixels_of(work->level, set, tile);
    const tkw_point size = {work->thing.about.width, work->thing.about.height};
    tkw_point scale = {size.x / pixels.x, size.y / pixels.y};
    if (set->keeps_aspect) scale.x = scale.y = TW_MIN(scale.x, scale.y);
    const float x = sprite->tile & TKW_TILE_FLIP_X ? -1 : 1,
                y = sprite->tile & TKW_TILE_FLIP_Y ? -1 : 1;
    const tkw_matrix matrix = {
        x * scale.x,
        0,
        0,
        y * scale.y,
        (set->offset.x - x * pixels.x / 2) * scale.x + (0.5F - sprite->pivot_x) * size.x,
        (set->offset.y - y * pixels.y / 2) * scale.y + (0.5F - sprite->pivot_y) * size.y};
    const tkw_terrain_shape box = {4, .points = {{0, 0}, {pixels.x, 0}, pixels, {0, pixels.y}}};
    const bool has_own = tile && tile->shape_count;
    const size_t count = has_own ? tile->shape_count : work->setting.solid == TKW_TILES_FULL;
    for (size_t i = 0; i < count; i++) {
        tkw_terrain_shape shape = has_own ? tile->shapes[i] : box;
        for (int corner = 0; corner < shape.count; corner++)
            shape.points[corner] = tkw_matrix_apply(matrix, shape.points[corner]);
        shape.radius *= TW_MAX(scale.x, scale.y);
        if (!shape.layers) shape.layers = work->setting.layers;
        shape.one_way |= work->setting.one_way;
        (void)TWT_PUSH(&work->level->files, work->level->shapes, shape);
    }
}

/* The part of a tile object that is at its position. */
static tkw_point anchor_of(const twt_level *level, int alignment)
{
    if (!alignment) return (tkw_point){level->grid.isometric ? 0.5F : 0, 1};
    const int column = (alignment - 1) % 3, row = (alignment - 1) / 3;
    return (tkw_point){(float)column / 2, (float)row / 2};
}

static void read_tile(object *work, tkw_tile number, const tkw_tile_desc *tile)
{
    twt_level *level = work->level;
    const size_t index = twt_find_tileset(level, number);
    if (index == TWT_NONE) {
        twt_fail(&level->files, work->thing.node, TKW_ERROR_DATA,
                 "the object's tile is in no tileset; save the map again from Tiled");
        return;
    }
    const tkw_tileset_desc *set = &level->tilesets.at[index];
    const tkw_point anchor = anchor_of(level, level->tileset_notes.at[index].alignment);
    tkw_tiled_object *about = &work->thing.about;
    tkw_tile_sprite2d sprite = {
        {.text = level->files.name}, number, about->width, about->height, 0.5F, 0.5F,
        .look = work->setting.look};
    const tkw_point pixels = pixels_of(level, set, tile);
    if (about->width == 0) about->width = pixels.x;
    if (about->height == 0) about->height = pixels.y;
    about->shape = TKW_TILED_TILE;
    if (tile && tile->image && !tile->width && (sprite.width == 0 || sprite.height == 0)) {
        sprite.pivot_x = anchor.x; /* only the image knows where its middle is */
        sprite.pivot_y = anchor.y;
    }
    work->middle = (tkw_point){(sprite.pivot_x - anchor.x) * about->width,
                               (sprite.pivot_y - anchor.y) * about->height};
    work->thing.look = (tkw_value){TKW_TYPE_OF(tkw_tile_sprite2d),
                                   twt_keep(&level->files, &sprite, sizeof sprite)};

    /* A prefab says for itself what is solid, unless the object's properties do. */
    const bool has_prefab =
        about->kind.text && tkw_prefab_role(level->files.world, about->kind.text);
    if (work->setting.solid == TKW_TILES_FULL ||
        (work->setting.solid == TKW_TILES_SHAPED && !has_prefab))
        add_tile_shapes(work, &sprite, set, tile);
}

static void read_object(twt_level *level, twt_node *node, twt_setting setting)
{
    twt_files *files = &level->files;
    twt_use_template(files, node);
    const tkw_tile number = twt_object_tile(level, node);
    if (!twt_is_ok(files)) return;
    const size_t index = twt_find_tile(level, number);
    const twt_tile *note = index == TWT_NONE ? NULL : &level->tile_notes.at[index];
    object work = {.level = level, .setting = setting};
    twt_thing *thing = &work.thing;
    *thing = twt_begin_thing(level, node, note, &work.setting);
    const tkw_point size = twt_object_size(files, node);
    thing->about.width = size.x;
    thing->about.height = size.y;
    if (number)
        read_tile(&work, number, note ? &level->tiles.at[index] : NULL);
    else
        read_shape(&work);

    size_t count = 0;
    if (level->shapes.count) thing->obstacle.shapes.items = twt_keep_shapes(level, &count);
    thing->obstacle.shapes.count = (uint32_t)count;
    thing->position = tkw_matrix_apply(twt_object_matrix(files, node, &level->grid), work.middle);
    thing->rotation = (float)(twt_real(files, node, "rotation", 0) * TKW_PI / 180);
    (void)TWT_PUSH(files, level->things, *thing);
}

typedef struct ranked {
    float y;
    size_t index;
} ranked;

static int compare_ranked(const void *first, const void *second)
{
    const ranked *a = first, *b = second;
    if (a->y != b->y) return a->y < b->y ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Each object's place in the order of drawing, or NULL on failure. */
static int32_t *rank_objects(twt_files *files, const twt_node *layer, size_t count)
{
    static const char *const orders[] = {"topdown", "index", NULL};
    const bool by_y = !twt_choice(files, layer, "draworder", orders);
    ranked *all = twt_take(files, count, sizeof *all);
    int32_t *ranks = twt_take(files, count, sizeof *ranks);
    if (!all || !ranks) return NULL;
    size_t index = 0;
    TWT_FOR_CHILDREN (node, layer, "object") {
        all[index] = (ranked){by_y ? twt_real(files, node, "y", 0) : 0, index};
        index++;
    }
    qsort(all, count, sizeof *all, compare_ranked);
    for (size_t i = 0; i < count; i++)
        ranks[all[i].index] = (int32_t)i;
    return ranks;
}

void twt_read_objects(twt_level *level, const twt_node *layer, const twt_setting *setting)
{
    size_t count = 0;
    TWT_FOR_CHILDREN (node, layer, "object")
        count++;
    const int32_t *rank = rank_objects(&level->files, layer, count);
    twt_setting own = *setting;
    TWT_FOR_CHILDREN (node, layer, "object") {
        if (!rank || !twt_is_ok(&level->files)) return;
        own.look.order = level->next_order + *rank++;
        read_object(level, node, own);
    }
    level->next_order += (int32_t)count;
}
