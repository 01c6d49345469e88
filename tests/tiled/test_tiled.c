/* Levels from Tiled's files. data/README.md says where those come from. */
#include <stdio.h>
#include <tickwork/scene.h>
#include <tickwork/tiled.h>

#include "2d/stage.h"

#define MAPS TESTS_DIR "/tiled/data"
#define MAP_OF(inside)                                          \
    "<map width='2' height='1' tilewidth='8' tileheight='8'>\n" \
    "<tileset firstgid='1' source='sets/tiles.tsx'/>\n" inside "</map>"
#define LAYER_OF(data) MAP_OF("<layer name='Ground' width='2' height='1'>" data "</layer>")
#define OBJECT_OF(attributes, inside) \
    MAP_OF("<objectgroup><object name='it' " attributes ">" inside "</object></objectgroup>")
#define PROPERTY(name, value) \
    "<properties><property name='" name "' value='" value "'/></properties>"

typedef struct Treasure {
    int32_t gold;
    tkw_entity key;
    tkw_colour shine;
    tkw_time reset;
    tkw_string label;
    int32_t loot[2];
} Treasure;
TKW_COMPONENT(Treasure, TKW_FIELDS(Treasure, gold, key, TKW_STRUCT(shine, tkw_colour),
                                   TKW_TIME(reset), TKW_STRING(label), loot));

typedef struct Purse {
    int32_t gold;
} Purse;
TKW_COMPONENT(Purse, TKW_FIELDS(Purse, gold));
TKW_TAG(Locked);

typedef struct Route {
    TKW_ARRAY_OF(int32_t) stops;
    int32_t speed;
} Route;
TKW_COMPONENT(Route, TKW_FIELDS(Route, TKW_GROWABLE(stops), speed));

static bool set_up(tkw_world *in)
{
    return !tkw_2d_add(in, NULL) && !tkw_tiled_add(in) && !tkw_assets_folder(in, MAPS) &&
           !tkw_register(in, Locked) &&
           !tkw_prefab_add(in, &(tkw_prefab_desc){"Chest", .values = {TKW_JUST(Treasure)}});
}

static void begin(void)
{
    reopen_world();
    assert_true(set_up(world));
}

static tkw_entity load(const char *path, const char *text)
{
    const tkw_entity level = tkw_tiled_load(world, &(tkw_tiled_desc){path, .text = text}, &failure);
    assert_string_equal(failure.message, "");
    return level;
}

static tkw_status try_text(const char *text)
{
    const tkw_entity level =
        tkw_tiled_load(world, &(tkw_tiled_desc){"m.tmx", .text = text}, &failure);
    assert_int_equal(!level.index, failure.status != TKW_OK);
    if (!level.index) assert_count(0, .disabled_too = true);
    return failure.status;
}

static const char *property(const char *properties, const char *name)
{
    static char value[64];
    return tkw_tiled_property(properties, name, value, sizeof value) ? value : "(none)";
}

static uint64_t draw_level(tkw_entity level, tkw_point *size)
{
    const tkw_tiled_map map = value_of(level, tkw_tiled_map);
    *size = (tkw_point){map.high.x - map.low.x, map.high.y - map.low.y};
    assert_ok(tkw_set(world, level, tkw_transform2d, tkw_at(-map.low.x, -map.low.y)));
    draw_view((tkw_render_desc){(int)size->x, .height = (int)size->y});
    return picture_hash();
}

TEST(maps_look_as_tiled_draws_them)
{
    static const char *const cases[][2] = {{"room.tmx", "room.png"},
                                           {"room.tmj", "room.png"},
                                           {"diamond.tmx", "diamond.png"},
                                           {"endless.tmx", "endless.png"},
                                           {"endless.tmj", "endless.png"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        begin();
        tkw_point size;
        const tkw_entity level = load(cases[i][0], NULL);
        const uint64_t drawn = draw_level(level, &size);
        assert_ok(tkw_destroy(world, level));
        assert_count(0, .disabled_too = true);

        const tkw_render_target2d expected = tkw_sprite(cases[i][1], NULL);
        assert_exactly(size.x, tkw_measure(world, &expected).x);
        assert_exactly(size.y, tkw_measure(world, &expected).y);
        look_of(spawn_look(size.x / 2, size.y / 2, expected)).pixelated = true;
        draw_view((tkw_render_desc){(int)size.x, .height = (int)size.y});
        assert_int_equal(drawn, picture_hash());
    }
}

TEST(every_encoding_gives_the_same_cells)
{
    static const char *const paths[] = {"ground_xml.tmx",  "ground_base64.tmx", "ground_zlib.tmx",
                                        "ground_gzip.tmx", "ground_zstd.tmx",   "ground_zstd.tmj"};
    begin();
    const tkw_entity csv = tkw_at_path(world, load("room.tmx", NULL), "Ground");
    assert_int_equal(tkw_tile_at(world, csv, (tkw_cell){1, 3}),
                     5 | TKW_TILE_FLIP_X | TKW_TILE_FLIP_DIAGONAL);
    for (size_t i = 0; i < LENGTH(paths); i++) {
        const tkw_entity layer = tkw_at_path(world, load(paths[i], NULL), "Ground");
        for (int at = 0; at < 24; at++) /* room.tmx has one tile before this tileset */
            assert_int_equal(tkw_tile_at(world, layer, (tkw_cell){at % 6, at / 6}) + 1,
                             tkw_tile_at(world, csv, (tkw_cell){at % 6, at / 6}));
    }
}

static void check_room_objects(const char *path)
{
    begin();
    const tkw_entity level = load(path, NULL), first = tkw_named(world, "first");
    const tkw_entity key = tkw_named(world, "key"),
                     second = tkw_at_path(world, level, "Things/[1]");
    assert_exactly(pose_of(first).x, 12);
    assert_exactly(pose_of(first).y, 26);
    assert_int_equal(value_of(first, Treasure).gold, 9);
    assert_int_equal(value_of(second, Treasure).gold, 5);
    assert_true(tkw_has(world, second, Locked));
    assert_same(value_of(first, Treasure).key, key);
    assert_exactly(value_of(first, Treasure).shine.r, 1);
    assert_exactly(value_of(first, Treasure).shine.a, 128 / 255.0F);
    assert_string_equal(value_of(first, Treasure).label.text, "two\nlines = \"\xc3\xa9\"");
    assert_int_equal(value_of(key, Treasure).reset, MS(250));
    assert_string_equal(value_of(key, tkw_tiled_object).kind.text, "Unknown");

    const char *properties = value_of(first, tkw_tiled_object).properties.text;
    assert_string_equal(property(properties, "note"), "tile");
    assert_string_equal(property(properties, "label"), value_of(first, Treasure).label.text);
    assert_string_equal(property(properties, "lines "), "(none)");
    assert_string_equal(property(properties, "not"), "(none)");
    assert_string_equal(
        property(tkw_tile_properties(world, tkw_at_path(world, level, "Ground"), 3), "class"),
        "Wall");

    const tkw_entity beam = tkw_named(world, "beam");
    assert_exactly(pose_of(beam).x, 195);
    assert_exactly(pose_of(beam).y, 20);
    assert_false(tkw_has(world, beam, tkw_obstacle2d));
    assert_exactly(value_of(level, tkw_tiled_map).background.b, 0x30 / 255.0F);
}

TEST(objects_become_instances_with_their_properties_as_fields)
{
    check_room_objects("room.tmx");
    check_room_objects("room.tmj");
}

static double area_of(const tkw_obstacle2d *obstacle)
{
    double sum = 0;
    for (uint32_t i = 0; i < obstacle->shapes.count; i++) {
        const tkw_terrain_shape *shape = &obstacle->shapes.items[i];
        double twice = 0;
        for (int at = 0; at < shape->count; at++) {
            const tkw_point a = shape->points[at], b = shape->points[(at + 1) % shape->count];
            twice += (double)a.x * b.y - (double)a.y * b.x;
        }
        sum += fabs(twice) / 2;
    }
    return sum;
}

TEST(a_concave_polygon_is_cut_into_pieces_that_fill_it)
{
    begin();
    load("room.tmx", NULL);
    const tkw_obstacle2d *rock = tkw_peek(world, tkw_named(world, "rock"), tkw_obstacle2d);
    assert_in_range(rock->shapes.count, 3, 6);
    assert_exactly(area_of(rock), 30 * 30 - 10 * 20);
}

static float cast_down(float x, float y, uint32_t layers)
{
    tkw_hit2d hit;
    const tkw_cast_desc ray = {{x, y}, {x, 100}, .layers = layers};
    return tkw_cast(world, &ray, &hit, 1) ? hit.point.y : -1;
}

TEST(tiles_and_objects_are_solid_where_they_are_drawn)
{
    begin();
    load("room.tmx", NULL);
    run_steps(1);
    assert_near(cast_down(4, -20, 0), 0, 0.01);   /* a wall */
    assert_near(cast_down(10, 9, 0), 18, 0.01);   /* a slope */
    assert_near(cast_down(115, -20, 0), 0, 0.01); /* the rock */
    assert_near(cast_down(115, 11, 0), -1, 0.01); /* and the hollow in it */

    begin();
    load("m.tmx", OBJECT_OF("gid='2147483652' x='0' y='32' width='16' height='32'",
                            PROPERTY("layers", "2")));
    run_steps(1);
    assert_near(cast_down(4, -20, 2), 24, 0.01); /* a slope, flipped and stretched */
    assert_near(cast_down(4, -20, 1), -1, 0.01);
}

TEST(classes_and_lists_of_newer_versions_set_fields)
{
    static const char *const texts[] = {
        OBJECT_OF("class='Chest'",
                  "<properties><property name='Purse' type='class'>" PROPERTY(
                      "gold", "4") "</property><property name='loot' type='list'><item "
                                   "value='7'/><item value='8'/></property></properties>"),
        "{\"type\": \"map\", \"tilewidth\": 8, \"tileheight\": 8, \"layers\": [{\"type\": "
        "\"objectgroup\", \"objects\": [{\"name\": \"it\", \"type\": \"Chest\", \"properties\": ["
        "{\"name\": \"Purse\", \"type\": \"class\", \"value\": {\"gold\": 4}}, "
        "{\"name\": \"loot\", \"type\": \"list\", \"value\": [{\"value\": 7}, {\"value\": "
        "8}]}]}]}]}"};
    for (size_t i = 0; i < LENGTH(texts); i++) {
        begin();
        assert_ok(tkw_register(world, Purse));
        load("m", texts[i]);
        assert_int_equal(value_of(tkw_named(world, "it"), Purse).gold, 4);
        assert_int_equal(value_of(tkw_named(world, "it"), Treasure).loot[1], 8);
    }
}

TEST(a_list_gives_a_growable_array_its_length)
{
    begin();
    assert_ok(tkw_register(world, Route));
    load("m.tmx", OBJECT_OF("template='route.tx'", ""));
    const Route *route = tkw_peek(world, tkw_named(world, "it"), Route);
    assert_int_equal(route->stops.count, 3);
    assert_int_equal(route->stops.items[2], 6);
}

TEST(an_objects_own_class_or_list_replaces_all_of_its_templates)
{
    begin();
    load("m.tmx", OBJECT_OF("template='route.tx' width='5'",
                            "<properties><property name='Route' type='class'><properties>"
                            "<property name='stops' type='list'><item value='9'/></property>"
                            "</properties></property><property name='Locked' type='bool'/>"
                            "<property name='keys' type='int'/></properties>"));
    const tkw_entity it = tkw_named(world, "it");
    const char *properties = value_of(it, tkw_tiled_object).properties.text;
    assert_string_equal(property(properties, "Route.stops[0]"), "9");
    assert_string_equal(property(properties, "Route.stops[1]"), "(none)");
    assert_string_equal(property(properties, "Route.speed"), "(none)");
    assert_string_equal(property(properties, "keys"), "0");
    assert_false(tkw_has(world, it, Locked));
    assert_exactly(value_of(it, tkw_tiled_object).width, 8); /* half a size counts for nothing */
}

#define COLLECTION_OF(attributes, tiles, layers)                                               \
    "<map width='1' height='1' tilewidth='8' tileheight='8'><tileset firstgid='1' " attributes \
    ">" tiles "</tileset>" layers "</map>"
#define ONE_CELL(tile) \
    "<layer name='it' width='1' height='1'><data encoding='csv'>" tile "</data></layer>"

TEST(a_tiles_shape_can_be_a_template_and_keeps_its_aspect_with_the_tile)
{
    begin();
    load("m.tmx",
         COLLECTION_OF(
             "fillmode='preserve-aspect-fit'",
             "<tile id='0'><image source='red' width='8' height='8'/><objectgroup>" PROPERTY(
                 "layers", "4") "<object template='route.tx'/></objectgroup></tile>",
             "<objectgroup><object gid='1' y='32' width='16' height='32'/></objectgroup>"));
    run_steps(1);
    assert_near(cast_down(4, -20, 0), 8, 0.01);
    assert_near(cast_down(4, -20, 4), 8, 0.01);
    assert_near(cast_down(4, -20, 1), -1, 0.01);
}

TEST(frames_are_stretched_to_their_tile_and_stop_at_one_that_has_no_duration)
{
    static const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255};
    begin();
    assert_ok(
        tkw_image_add(world, &(tkw_image_desc){"red", .pixels = pixels, 1, .height = 1}, NULL));
    assert_ok(tkw_image_add(world, &(tkw_image_desc){"green", .pixels = pixels + 4, 1, .height = 1},
                            NULL));
    load("m.tmx",
         COLLECTION_OF("",
                       "<tile id='0'><image source='large' width='8' height='8'/><animation>"
                       "<frame tileid='1' duration='5'/><frame tileid='2' duration='0'/>"
                       "<frame tileid='1' duration='5'/></animation></tile>"
                       "<tile id='1'><image source='red' width='1' height='1'/></tile>"
                       "<tile id='2'><image source='green' width='1' height='1'/></tile>",
                       ONE_CELL("1")));
    draw_plainly();
    assert_pixel(7, 0, RED);
    run_steps(100);
    draw_plainly();
    assert_pixel(7, 0, GREEN);
}

TEST(a_hexagons_turn_is_cleared_and_plain_json_data_can_start_anywhere)
{
    begin();
    const tkw_entity level =
        load("m", "{\"tilewidth\": 8, \"tileheight\": 8, \"layers\": [{\"type\": \"tilelayer\", "
                  "\"name\": \"it\", \"startx\": -3, \"starty\": 2, \"width\": 1, \"height\": 1, "
                  "\"data\": [268435461]}]}");
    assert_int_equal(tkw_tile_at(world, tkw_at_path(world, level, "it"), (tkw_cell){-3, 2}), 5);
}

TEST(a_group_passes_on_no_blend_mode_and_a_text_takes_no_tint)
{
    begin();
    const tkw_entity level = load(
        "m.tmx",
        MAP_OF("<group name='g' mode='add' tintcolor='#00ffffff' opacity='0.5'><layer name='it'/>"
               "<objectgroup><object name='sign'><text>Hi</text></object></objectgroup></group>"));
    assert_false(value_of(tkw_at_path(world, level, "g/it"), tkw_tile_layer2d).look.additive);
    assert_exactly(look_of(tkw_named(world, "sign")).opacity, 0.5);
}

TEST(properties_that_fit_nothing_are_only_kept)
{
    begin();
    load("m.tmx",
         OBJECT_OF("gid='1'", "<properties><property name='Name' value='Ada'/><property name='map' "
                              "value='next'/><property name='Health.points' value='3'/><property "
                              "name='z' value='high'/></properties>"));
    const tkw_entity it = tkw_named(world, "it");
    assert_string_equal(value_of(it, tkw_tile_sprite2d).map.text, "m.tmx");
    assert_string_equal(property(value_of(it, tkw_tiled_object).properties.text, "Name"), "Ada");
}

TEST(a_property_that_only_shares_a_built_in_components_name_is_kept_as_text)
{
    begin();
    load("m.tmx", OBJECT_OF("", "<properties><property name='Music' value='cave.ogg'/>"
                                "<property name='Lifetime' type='int' value='1'/>"
                                "<property name='RigidBody2D' type='bool' value='true'/>"
                                "<property name='Gravity2D' type='class'/></properties>"));
    const tkw_entity it = tkw_named(world, "it");
    assert_false(tkw_has(world, it, tkw_music) || tkw_has(world, it, tkw_lifetime));
    assert_true(tkw_has(world, it, tkw_rigid_body2d) && tkw_has(world, it, tkw_gravity2d));
    assert_string_equal(property(value_of(it, tkw_tiled_object).properties.text, "Music"),
                        "cave.ogg");
}

TEST(groups_pass_on_their_look_and_sprites_go_at_the_top_object_layer)
{
    begin();
    const tkw_entity level =
        load("m.tmx", MAP_OF("<group name='g' opacity='0.5' parallaxx='0.5' tintcolor='#ff0000'>"
                             "<layer name='low' opacity='0.5' parallaxx='0.5'/></group>"
                             "<objectgroup/><layer name='high' visible='0'/>"));
    const tkw_tile_look low = value_of(tkw_at_path(world, level, "g/low"), tkw_tile_layer2d).look;
    const tkw_tile_look high = value_of(tkw_at_path(world, level, "high"), tkw_tile_layer2d).look;
    assert_true(low.z < 0 && high.z > 0 && high.hidden && !low.hidden);
    assert_exactly(low.tint.a, 0.25);
    assert_exactly(low.tint.g, 0);
    assert_exactly(low.follows.x, 0.75);
}

TEST(a_fault_is_named_with_its_line_and_leaves_no_entity)
{
    static const struct {
        const char *text;
        tkw_status status;
        const char *words;
    } cases[] = {
        {"", TKW_ERROR_DATA, "neither XML nor JSON"},
        {"<map>\n<layer>", TKW_ERROR_DATA, "m.tmx:2: the XML is damaged or cut short"},
        {"{\"layers\":\n[", TKW_ERROR_DATA, "m.tmx:2"},
        {"<tileset/>", TKW_ERROR_DATA, "\"tileset\", and not a map"},
        {"<!DOCTYPE map [<!ENTITY a 'b'>]><map/>", TKW_ERROR_DATA, "DOCTYPE"},
        {"<map orientation='hexagonal'/>", TKW_ERROR_DATA, "\"hexagonal\" is not supported"},
        {"<map tilewidth='8'/>", TKW_ERROR_DATA, "has no tileheight"},
        {MAP_OF("<layer mode='multiply'/>"), TKW_ERROR_DATA, "\"multiply\" is not supported"},
        {MAP_OF("<layer opacity='0,5'/>"), TKW_ERROR_DATA,
         "m.tmx:3: the layer's opacity is \"0,5\""},
        {MAP_OF("<tileset firstgid='9' source='no.tsx'/>"), TKW_ERROR_FILE, "data/no.tsx"},
        {MAP_OF("<imagelayer><image><data/></image></imagelayer>"), TKW_ERROR_DATA, "embedded"},
        {MAP_OF("<layer width='9000' height='9000'/>"), TKW_ERROR_LIMIT, "cells in all"},
        {LAYER_OF("<data encoding='csv'>1</data>"), TKW_ERROR_DATA, "has 1 cells"},
        {LAYER_OF("<data encoding='csv'>1.0,1.5</data>"), TKW_ERROR_DATA, "after 1 cells"},
        {LAYER_OF("<data encoding='csv'>1,2,3</data>"), TKW_ERROR_DATA, "has 3 cells"},
        {LAYER_OF("<data encoding='csv'>1,4294967296</data>"), TKW_ERROR_DATA, "after 1 cells"},
        {LAYER_OF("<data encoding='base64'>!</data>"), TKW_ERROR_DATA, "not base64"},
        {LAYER_OF("<data encoding='base64' compression='zlib'>AAAA</data>"), TKW_ERROR_DATA,
         "damaged"},
        {LAYER_OF("<data encoding='base64' compression='lz4'>AAAA</data>"), TKW_ERROR_DATA,
         "\"lz4\" is not supported"},
        {OBJECT_OF("template='room.tmx'", ""), TKW_ERROR_DATA, "not a template"},
        {OBJECT_OF("", "<polygon points='0,0 1'/>"), TKW_ERROR_DATA, "give pairs"},
        {OBJECT_OF("type='Chest'", PROPERTY("gold", "lots")), TKW_ERROR_DATA, "property \"gold\""},
        {OBJECT_OF("type='Chest'", PROPERTY("key", "77")), TKW_ERROR_NAME,
         "no object with that id"},
        {OBJECT_OF("", PROPERTY("Treasure.glod", "1")), TKW_ERROR_NAME, "glod"},
        {OBJECT_OF("type='Both'", PROPERTY("gold", "1")), TKW_ERROR_NAME, "have such a field"},
    };
    begin();
    assert_ok(
        tkw_prefab_add(world, &(tkw_prefab_desc){"Both", "Chest", .values = {TKW_JUST(Purse)}}));
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_fails(try_text(cases[i].text), cases[i].status, cases[i].words);
}

TEST(a_scene_names_a_map_and_its_dump_has_its_changes_and_does_not_spawn_it_again)
{
    begin();
    assert_ok(tkw_scene_load(
        world,
        &(tkw_scene_desc){
            .text = "{\"tickwork\": 1, \"prefabs\": {\"Unknown\": {\"tags\": [\"Locked\"]}},"
                    "\"entities\": [{\"name\": \"level\", \"components\": "
                    "{\"Transform2D\": {}, \"TiledMap\": {\"path\": \"room.tmx\"}}}]}"},
        NULL));
    assert_true(tkw_has(world, tkw_named(world, "key"), Locked));
    const size_t count = tkw_count(world, QUERY(.disabled_too = true));
    for (int column = 0; column < 6; column++)
        assert_ok(tkw_tile_set(world, tkw_at_path(world, tkw_named(world, "level"), "Ground"),
                               (tkw_cell){column, 1}, 7));
    tkw_point size;
    const uint64_t picture = draw_level(tkw_named(world, "level"), &size);
    tkw_buffer dump = {0};
    assert_ok(tkw_scene_dump(world, &(tkw_dump_desc){.buffer = &dump}, NULL));
    const char *path = write_scratch("dump.json", dump.bytes, dump.size);
    tkw_buffer_free(&dump);

    begin();
    assert_ok(tkw_scene_load(world, &(tkw_scene_desc){.path = path}, NULL));
    assert_count(count, .disabled_too = true);
    assert_int_equal(draw_level(tkw_named(world, "level"), &size), picture);
}

TEST(a_prefab_that_leads_back_to_its_map_is_refused)
{
    begin();
    assert_ok(tkw_prefab_add(
        world, &(tkw_prefab_desc){"Unknown",
                                  .values = {TKW_WITH(tkw_tiled_map, {.path.text = "room.tmx"})}}));
    load("room.tmx", NULL);
    assert_logged_once(TKW_ERROR_DATA, "loads this map again");
}

static void read_ground(tkw_batch *batch)
{
    seen.sum = tkw_tile_at(batch->world, seen.entity, (tkw_cell){0, 0}) * 100 +
               tkw_tile_at(batch->world, seen.entity, (tkw_cell){1, 1});
}

TEST(a_save_opens_in_a_world_that_has_never_read_the_map)
{
    begin();
    const tkw_entity ground = tkw_at_path(world, load("room.tmx", NULL), "Ground");
    assert_ok(tkw_tile_set(world, ground, (tkw_cell){1, 1}, 7));
    const uint64_t hash = tkw_hash(world);
    const char *path = scratch("room.tkw");
    assert_ok(tkw_save(world, path, NULL));

    begin();
    add_system(.query.all = TKW_TYPES(tkw_tiled_map), .looks_up = TKW_TYPES(tkw_tile_layer2d),
               .phase = TKW_PHASE_INPUT, .batch = read_ground);
    assert_ok(tkw_load(world, path, NULL));
    assert_int_equal(tkw_hash(world), hash);
    seen.entity = ground;
    run_steps(1);
    assert_int_equal(seen.sum, 307);

    begin();
    assert_ok(tkw_assets_folder(world, TESTS_DIR));
    assert_ok(tkw_load(world, path, NULL));
    run_steps(3);
    assert_logged_once(TKW_ERROR_FILE, "cannot read the map", "room.tmx");
}

static void spawn_ground(tkw_ctx *ctx)
{
    seen.entity = tkw_spawn(ctx->world);
    tkw_set(ctx->world, seen.entity, tkw_tile_layer2d, tkw_tile_layer("ground_xml.tmx", 0));
}

TEST(a_batch_finds_the_map_of_a_layer_that_was_spawned_in_the_same_step)
{
    begin();
    add_system(.update = spawn_ground);
    add_system(.query.all = TKW_TYPES(tkw_tile_layer2d), .looks_up = TKW_TYPES(tkw_tile_layer2d),
               .batch = read_ground);
    run_steps(1);
    assert_int_equal((int)seen.sum / 100, 2);
}

static void ignore_turn(const char *system, void *user)
{
    (void)system, (void)user;
}

TEST(a_batch_finds_the_map_in_a_replay_that_follows_a_load_at_once)
{
    begin();
    const tkw_entity ground = tkw_at_path(world, load("room.tmx", NULL), "Ground");
    assert_ok(tkw_tile_set(world, ground, (tkw_cell){1, 1}, 7));
    const char *path = scratch("room.tkw");
    assert_ok(tkw_save(world, path, NULL));

    begin();
    add_system(.query.all = TKW_TYPES(tkw_tiled_map), .looks_up = TKW_TYPES(tkw_tile_layer2d),
               .batch = read_ground);
    assert_ok(tkw_load(world, path, NULL));
    seen.entity = ground;
    assert_ok(tkw_replay_step(world, MS(1), ignore_turn, NULL));
    assert_int_equal(seen.sum, 307);
}

static bool load_with_little_memory(size_t first, size_t count)
{
    begin();
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    const tkw_entity level = tkw_tiled_load(world, &(tkw_tiled_desc){.path = "room.tmj"}, &failure);
    const bool refused = world_heap.refusals > 0;
    heap_refuse_none(&world_heap);
    if (level.index) {
        assert_int_equal(value_of(tkw_named(world, "first"), Treasure).gold, 9);
    } else {
        assert_status(failure.status, TKW_ERROR_MEMORY);
        assert_count(0, .disabled_too = true);
    }
    log_clear();
    return refused;
}

TEST(running_out_of_memory_leaves_no_entity)
{
    assert_true(refuse_from_each_allocation(load_with_little_memory, 1) > 20);
}

#ifdef HAS_NET
#include "net/link.h"

static void dig(tkw_ctx *ctx, tkw_entity layer)
{
    const tkw_cell cell = {(int32_t)(tkw_steps(ctx->world) % 6), 0};
    tkw_tile_set(ctx->world, layer, cell, tkw_tile_at(ctx->world, layer, cell) % 8 + 1);
}

static void read_nothing(void *input, int seat, void *user)
{
    (void)input, (void)seat, (void)user;
}

static void play(network *link, tkw_session *host, tkw_session *guest)
{
    for (int i = 0; i < 100; i++) {
        link->now += TKW_SECOND / 60;
        assert_true(tkw_session_update(host, TKW_SECOND / 60));
        assert_true(!guest || tkw_session_update(guest, TKW_SECOND / 60));
    }
}

TEST(a_peer_that_joins_late_gets_the_level_and_its_changes)
{
    static network link;
    tkw_world *other = tkw_world_new(&(tkw_world_desc){.log = log_capture});
    const tkw_system_desc digger = {"dig", .query.all = TKW_TYPES(tkw_tile_layer2d), .each = dig};
    assert_ok(tkw_2d_add(other, &(tkw_2d_desc){.local = true}));
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.local = true}));
    for (int i = 0; i < 2; i++) {
        assert_ok(tkw_tiled_add(i ? other : world));
        assert_ok(tkw_assets_folder(i ? other : world, MAPS));
        tkw_system_add(i ? other : world, &digger);
    }
    const tkw_entity ground = tkw_at_path(world, load("room.tmx", NULL), "Ground");
    assert_ok(tkw_tile_set(world, ground, (tkw_cell){2, 2}, 7));

    tkw_session_desc desc = {TKW_TYPE_OF(Purse), read_nothing, .transport = host_transport(&link)};
    tkw_session *host = tkw_session_open(world, &desc, NULL);
    play(&link, host, NULL);
    desc.transport = guest_transport(add_wire(&link, (link_quality){.delay = MS(40)}));
    desc.guest = true;
    tkw_session *guest = tkw_session_open(other, &desc, NULL);
    play(&link, host, guest);

    assert_true(tkw_session_get(guest).confirmed > 150);
    assert_int_equal(tkw_session_get(guest).desyncs, 0);
    assert_int_equal(tkw_tile_at(other, ground, (tkw_cell){2, 2}), 7);
    assert_true(tkw_render(other, NULL)->quad_count >= 24);
    tkw_session_close(guest);
    tkw_session_close(host);
    tkw_world_free(other);
    clear_network(&link);
}
#endif

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
