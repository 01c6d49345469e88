/* Layers of each kind, and what they inherit from their groups. */
#include "tiled/level.h"

enum { MOST_THINGS = 1000000 };

/* Counts the layers that are not groups, and notes how many lie below the top object layer. */
static void count_layers(const twt_node *group, int *count, int *below_objects)
{
    for (const twt_node *node = group->first; node; node = node->next) {
        if (twt_is(node->tag, "objectgroup")) *below_objects = *count;
        if (twt_is(node->tag, "group"))
            count_layers(node, count, below_objects);
        else
            *count += twt_is_layer(node);
    }
}

twt_thing twt_begin_thing(twt_level *level, const twt_node *node, const twt_tile *tile,
                          twt_setting *setting)
{
    twt_files *files = &level->files;
    if (level->things.count == MOST_THINGS)
        twt_fail(files, node, TKW_ERROR_LIMIT, "the map has over %d objects and layers; split it",
                 MOST_THINGS);
    const twt_node *lists[] = {twt_child(node, "properties"), twt_child(node->base, "properties"),
                               tile ? tile->properties[0] : NULL,
                               tile ? tile->properties[1] : NULL};
    twt_thing thing = {.node = node, .parent = setting->parent};
    thing.properties = twt_gather(files, lists, TW_LENGTH(lists));
    thing.about.id = (uint32_t)twt_whole(files, node, "id", 0, UINT32_MAX);
    thing.about.name.text = twt_text(node, "name");
    thing.about.kind.text = twt_class_of(node);
    if (!thing.about.kind.text && tile) thing.about.kind.text = tile->kind;
    thing.about.properties.text = twt_properties_text(files, thing.properties);
    const float opacity = twt_real(files, node, "opacity", 1);
    setting->opacity *= opacity;
    setting->look.tint.a *= opacity;
    setting->look.hidden |= !twt_flag(files, node, "visible", true);
    twt_adjust_setting(setting, thing.properties);
    return thing;
}

/* Tints and parallax factors multiply. A group's blend mode has no effect. */
static void read_look(twt_files *files, const twt_node *node, tkw_tile_look *look)
{
    static const char *const modes[] = {"normal", "add", NULL};
    const tkw_colour own = twt_to_colour(twt_colour(files, node, "tintcolor", UINT32_MAX));
    const tkw_colour tint = look->tint;
    look->tint = (tkw_colour){tint.r * own.r, tint.g * own.g, tint.b * own.b, tint.a * own.a};
    look->follows.x = 1 - (1 - look->follows.x) * twt_real(files, node, "parallaxx", 1);
    look->follows.y = 1 - (1 - look->follows.y) * twt_real(files, node, "parallaxy", 1);
    look->additive = !twt_is(node->tag, "group") && twt_choice(files, node, "mode", modes);
}

static void read_tile_layer(twt_level *level, twt_thing *thing, const twt_setting *setting)
{
    const tkw_tile_layer2d layer = {{.text = level->files.name},
                                    level->cell_layers,
                                    setting->solid,
                                    setting->layers,
                                    setting->one_way,
                                    .look = setting->look};
    thing->look =
        (tkw_value){TKW_TYPE_OF(tkw_tile_layer2d), twt_keep(&level->files, &layer, sizeof layer)};
    thing->position.x += level->grid.origin.x;
    twt_read_cells(level, thing->node);
}

static void read_image_layer(twt_level *level, twt_thing *thing, const twt_setting *setting)
{
    twt_files *files = &level->files;
    tkw_tile_sprite2d sprite = {.map.text = files->name, .look = setting->look};
    sprite.tile = twt_image_tile(level, thing->node);
    sprite.repeat_x = twt_flag(files, thing->node, "repeatx", false);
    sprite.repeat_y = twt_flag(files, thing->node, "repeaty", false);
    if (sprite.tile)
        thing->look =
            (tkw_value){TKW_TYPE_OF(tkw_tile_sprite2d), twt_keep(files, &sprite, sizeof sprite)};
}

/* Before Tiled 0.15, an image layer's offset was its x and y. */
static tkw_point offset_of(twt_files *files, const twt_node *node)
{
    const bool is_old = twt_is(node->tag, "imagelayer") && !twt_text(node, "offsetx");
    const float x = twt_real(files, node, is_old ? "x" : "offsetx", 0);
    return (tkw_point){
        x, twt_real(files, node, is_old && !twt_text(node, "offsety") ? "y" : "offsety", 0)};
}

static void note_offset(twt_level *level, tkw_point offset)
{
    tkw_bounds *all = &level->offsets;
    all->low = (tkw_point){TW_MIN(all->low.x, offset.x), TW_MIN(all->low.y, offset.y)};
    all->high = (tkw_point){TW_MAX(all->high.x, offset.x), TW_MAX(all->high.y, offset.y)};
}

static void read_group(twt_level *level, const twt_node *group, const twt_setting *setting,
                       tkw_point offset);

static void read_layer(twt_level *level, const twt_node *node, twt_setting setting,
                       tkw_point offset)
{
    twt_files *files = &level->files;
    const bool is_group = twt_is(node->tag, "group");
    if (!setting.has_z) setting.look.z = (float)level->next_z;
    level->next_z += !is_group;
    setting.look.order = level->next_order++;
    twt_thing thing = twt_begin_thing(level, node, NULL, &setting);
    read_look(files, node, &setting.look);
    thing.position = offset_of(files, node);
    offset = (tkw_point){offset.x + thing.position.x, offset.y + thing.position.y};
    if (!is_group) note_offset(level, offset);
    if (twt_is(node->tag, "layer")) read_tile_layer(level, &thing, &setting);
    if (twt_is(node->tag, "imagelayer")) read_image_layer(level, &thing, &setting);

    setting.parent = level->things.count;
    if (!twt_is_ok(files) || !TWT_PUSH(files, level->things, thing)) return;
    if (is_group) read_group(level, node, &setting, offset);
    if (twt_is(node->tag, "objectgroup")) twt_read_objects(level, node, &setting);
}

static void read_group(twt_level *level, const twt_node *group, const twt_setting *setting,
                       tkw_point offset)
{
    for (const twt_node *node = group->first; node && twt_is_ok(&level->files); node = node->next)
        if (twt_is_layer(node)) read_layer(level, node, *setting, offset);
}

void twt_read_layers(twt_level *level)
{
    int count = 0, below_objects = -1;
    count_layers(level->root, &count, &below_objects);
    level->next_z = -(below_objects < 0 ? count : below_objects);
    twt_setting setting = {.parent = TWT_NONE, .look.tint = {1, 1, 1, 1}, .opacity = 1};
    setting.look.origin.x = twt_real(&level->files, level->root, "parallaxoriginx", 0);
    setting.look.origin.y = twt_real(&level->files, level->root, "parallaxoriginy", 0);
    read_group(level, level->root, &setting, (tkw_point){0, 0});
}
