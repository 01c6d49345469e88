/* Tile maps that a program makes: drawing them, changing them, and what they cost. */
#include <stdlib.h>

#include "2d/stage.h"

enum { WALL = 1, FLOOR, BLINKER, SLOPE, CELL = 4 };

/* Its tiles are red, green, blue and yellow. The walls are round its edge. */
static tkw_entity spawn_room(int side, bool isometric)
{
    static const uint8_t pixels[] = {255, 0, 0,   255, 0,   255, 0, 255,
                                     0,   0, 255, 255, 255, 255, 0, 255};
    const tkw_tile_frame frames[] = {{BLINKER, MS(100)}, {SLOPE, MS(50)}};
    const tkw_terrain_shape slope = {3, .points = {{0, 0}, {1, 1}, {0, 1}}};
    const tkw_tile_desc tiles[] = {{WALL, .solid = true, .properties = "stone"},
                                   {BLINKER, .frames = frames, .frame_count = 2},
                                   {SLOPE, .shapes = &slope, .shape_count = 1}};
    tkw_tile *cells = malloc((size_t)side * (size_t)side * sizeof *cells);
    for (int i = 0; i < side * side; i++)
        cells[i] = i % side % (side - 1) && i / side % (side - 1) ? FLOOR : WALL;
    const tkw_map_desc map = {"room",
                              CELL,
                              CELL,
                              isometric,
                              .tilesets =
                                  &(tkw_tileset_desc){1, "colours", 1, 1, .fits_cell = true},
                              .tileset_count = 1,
                              .tiles = tiles,
                              .tile_count = LENGTH(tiles),
                              .cells = &(tkw_cells_desc){0, {0, 0, side, side}, cells},
                              .cells_count = 1};
    if (!tkw_system_find(world, "tkw.Maps2D").id)
        assert_ok(
            tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_ALL | TKW_2D_SOLIDS | TKW_2D_MAPS}));
    assert_ok(
        tkw_image_add(world, &(tkw_image_desc){"colours", .pixels = pixels, 4, .height = 1}, NULL));
    assert_ok(tkw_map_add(world, &map, NULL));
    free(cells);
    const tkw_entity layer = spawn_at(0, 0);
    assert_ok(tkw_set(world, layer, tkw_tile_layer2d, tkw_tile_layer("room", 0)));
    return layer;
}

static void set_tile(tkw_entity layer, int column, int row, tkw_tile tile)
{
    assert_ok(tkw_tile_set(world, layer, (tkw_cell){column, row}, tile));
}

#define assert_tile(layer, column, row, tile) \
    assert_int_equal(tkw_tile_at(world, layer, (tkw_cell){column, row}), tile)

TEST(only_the_cells_in_view_are_drawn)
{
    for (int isometric = 0; isometric < 2; isometric++) {
        reopen_world();
        const tkw_entity layer = spawn_room(1000, isometric);
        pose_of(layer) = tkw_at(isometric ? 0 : -2000, -2000);
        const int in_view = (isometric + 1) * (SIDE / CELL) * (SIDE / CELL);
        assert_in_range(draw_plainly(), in_view, in_view * 3 / 2);
        assert_pixel(0, 0, GREEN);
        assert_pixel(SIDE - 1, SIDE - 1, GREEN);
    }
}

TEST(no_seam_shows_at_any_zoom_or_angle)
{
    spawn_room(200, false);
    const tkw_entity camera = spawn_at(400, 400);
    tkw_rng rng = {1};
    for (int i = 0; i < 30; i++) {
        assert_ok(tkw_set(world, camera, tkw_camera2d, {.zoom = any(&rng, 0.5F, 5)}));
        pose_of(camera).x = any(&rng, 390, 410);
        pose_of(camera).rotation = i % 2 ? any(&rng, 0, 6) : 0;
        draw_plainly();
        for (int at = 0; at < SIDE * SIDE; at++)
            assert_pixel(at % SIDE, at / SIDE, GREEN);
    }
}

TEST(a_layer_takes_its_turn_among_render_targets)
{
    const tkw_entity layer = spawn_room(16, false);
    spawn_look(10, 10, tkw_box(4, 4, tkw_rgb(WHITE)));
    draw_plainly();
    assert_pixel(10, 10, WHITE);
    value_of(layer, tkw_tile_layer2d).look.z = 1;
    draw_plainly();
    assert_pixel(10, 10, GREEN);
}

TEST(a_layer_can_follow_a_share_of_the_camera)
{
    const tkw_entity layer = spawn_room(16, false);
    assert_ok(tkw_add(world, spawn_at(40, 0), tkw_camera2d));
    value_of(layer, tkw_tile_layer2d).look.follows.x = 0.5F;
    draw_plainly();
    assert_pixel(11, 50, BLACK);
    assert_pixel(12, 50, RED);
}

TEST(a_tile_sprite_can_repeat_across_the_view)
{
    assert_ok(tkw_destroy(world, spawn_room(2, false)));
    assert_ok(tkw_set(world, spawn_at(-1001, 10), tkw_tile_sprite2d,
                      {{.text = "room"}, WALL, 7, 3, .repeat_x = true, .look.tint = {1, 1, 1, 1}}));
    draw_plainly();
    assert_lit(0, 10, SIDE, 3);
    assert_exactly(lit_area(), SIDE * 3);
}

TEST(an_animated_tile_goes_by_the_worlds_time)
{
    set_tile(spawn_room(16, false), 1, 1, BLINKER);
    const uint32_t colours[] = {BLUE, BLUE, YELLOW, BLUE};
    for (size_t i = 0; i < LENGTH(colours); i++) {
        draw_plainly();
        assert_pixel(5, 5, colours[i]);
        run_steps(50);
    }
}

TEST(cells_and_points_lead_to_each_other)
{
    for (int isometric = 0; isometric < 2; isometric++) {
        reopen_world();
        const tkw_entity layer = spawn_room(16, isometric);
        pose_of(layer).x = 100;
        const tkw_point centre = tkw_cell_centre(world, layer, (tkw_cell){3, -2});
        assert_exactly(centre.x, isometric ? 110 : 114);
        assert_exactly(centre.y, isometric ? 4 : -6);
        assert_int_equal(tkw_cell_at(world, layer, centre).column, 3);
        assert_int_equal(tkw_cell_at(world, layer, centre).row, -2);
        assert_string_equal(tkw_tile_properties(world, layer, WALL | TKW_TILE_FLIP_X), "stone");
    }
}

/* How far a ray goes, or -1. */
static float cast(float x, float y, float to_x, float to_y)
{
    tkw_hit2d hit;
    return tkw_cast(world, &(tkw_cast_desc){{x, y}, .to = {to_x, to_y}}, &hit, 1) ? hit.distance
                                                                                  : -1;
}

TEST(a_tiles_shapes_are_flipped_with_it)
{
    static const struct {
        tkw_tile flips;
        float from_left, from_above;
    } cases[] = {{0, 4, 5},
                 {TKW_TILE_FLIP_X, 7, 7},
                 {TKW_TILE_FLIP_Y, 4, 4},
                 {TKW_TILE_FLIP_DIAGONAL, 5, 4},
                 {TKW_TILE_FLIP_DIAGONAL | TKW_TILE_FLIP_X, 4, 4},
                 {TKW_TILE_FLIP_DIAGONAL | TKW_TILE_FLIP_Y, 7, 7}};
    const tkw_entity layer = spawn_room(16, false);
    run_steps(1);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        set_tile(layer, 5, 5, SLOPE | cases[i].flips);
        assert_near(cast(16, 21, 30, 21), cases[i].from_left, 0.01);
        assert_near(cast(21, 16, 21, 30), cases[i].from_above, 0.01);
    }
}

TEST(a_body_stops_at_a_wall_until_that_is_dug_away)
{
    for (int isometric = 0; isometric < 2; isometric++) {
        reopen_world();
        const tkw_entity layer = spawn_room(16, isometric);
        const tkw_point start = tkw_cell_centre(world, layer, (tkw_cell){8, 8});
        const tkw_entity body = spawn_at(start.x, start.y);
        assert_ok(tkw_set(world, body, tkw_collider2d, {.radius = 1}));
        assert_ok(tkw_set(world, body, tkw_solid_body2d, {.kind = TKW_SOLID_MOVING}));
        for (int dug = 0; dug < 2; dug++) {
            assert_ok(
                tkw_set(world, body, tkw_rigid_body2d, {.vx = 1000, .vy = isometric ? 1000 : 0}));
            run_steps(100);
            const tkw_cell end =
                tkw_cell_at(world, layer, (tkw_point){pose_of(body).x, pose_of(body).y});
            assert_true(dug ? end.column > 15 : end.column == 14);
            set_tile(layer, 15, 8, 0);
        }
    }
}

TEST(changes_are_hashed_and_rewound)
{
    enum { STEPS = 40, ROOM = 24 };
    static tkw_tile model[STEPS + 1][ROOM * ROOM];
    uint64_t hashes[STEPS + 1];
    const tkw_entity layer = spawn_room(ROOM, false), twin = tkw_clone(world, layer);
    assert_ok(tkw_history_keep(world, STEPS));
    tkw_rng rng = {2};
    for (int step = 0; step <= STEPS; step++) {
        for (int i = 0; step && i < 10; i++)
            set_tile(layer, (int)tkw_random_below(&rng, ROOM),
                     1 + (int)tkw_random_below(&rng, ROOM - 1), (tkw_tile)(step * 10 + i));
        assert_true(!step || tkw_hash(world) != hashes[step - 1]);
        run_steps(1);
        hashes[step] = tkw_hash(world);
        for (int at = 0; at < ROOM * ROOM; at++)
            model[step][at] = tkw_tile_at(world, layer, (tkw_cell){at % ROOM, at / ROOM});
    }
    for (int step = STEPS - 1; step >= 0; step--) {
        assert_ok(tkw_rewind(world, 1));
        assert_int_equal(tkw_hash(world), hashes[step]);
        for (int at = 0; at < ROOM * ROOM; at++) {
            assert_tile(layer, at % ROOM, at / ROOM, model[step][at]);
            assert_tile(twin, at % ROOM, at / ROOM, model[0][at]);
        }
    }
}

TEST(a_change_before_the_first_step_is_undone_by_a_restore)
{
    const tkw_entity layer = spawn_room(16, false);
    tkw_snapshot *before = tkw_snapshot_take(world, NULL);
    set_tile(layer, 1, 1, WALL);
    assert_ok(tkw_snapshot_restore(world, before));
    assert_tile(layer, 1, 1, FLOOR);
    assert_int_equal(tkw_hash(world), tkw_snapshot_hash(before));
    tkw_snapshot_free(before);
}

TEST(changes_go_with_their_layer_into_a_clone_and_a_partial_save)
{
    const tkw_entity layer = spawn_room(16, false);
    for (int i = 0; i < 100; i++)
        set_tile(layer, i % 10, i / 10, (tkw_tile)(10 + i));
    const tkw_entity twin = tkw_clone(world, layer);
    set_tile(twin, 2, 3, SLOPE);
    assert_tile(twin, 9, 9, 109);
    const char *path = scratch("layer.tkw");
    assert_ok(tkw_save_with(world, &(tkw_save_desc){path, .entities = &layer, .count = 1}, NULL));

    reopen_world();
    assert_ok(tkw_destroy(world, spawn_room(16, false)));
    assert_ok(tkw_load_with(world, &(tkw_load_desc){path, .merge = true}, NULL));
    tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(tkw_tile_layer2d)));
    assert_true(tkw_next(&it));
    for (int i = 0; i < 100; i++)
        assert_tile(it.entity, i % 10, i / 10, 10 + i);
}

TEST(changes_that_are_given_with_a_layer_need_no_links_and_the_later_of_two_counts)
{
    const tkw_entity layer = spawn_room(16, false);
    tkw_tile_change changes[] = {
        {1, 1, 7, {9, 9, 9, 9}}, {2, 1, .tile = 8}, {1, 1, .tile = 9}, {3, 1, .tile = 0}};
    tkw_tile_layer2d value = tkw_tile_layer("room", 0);
    value.changes.items = changes;
    value.changes.count = LENGTH(changes);
    assert_ok(tkw_set(world, layer, tkw_tile_layer2d, value));
    assert_int_equal(value_of(layer, tkw_tile_layer2d).changes.count, 3);
    assert_tile(layer, 1, 1, 9);
    assert_tile(layer, 2, 1, 8);
    assert_tile(layer, 3, 1, 0);
    assert_tile(layer, 4, 1, FLOOR);
}

TEST(a_local_layer_has_changes_of_its_own)
{
    spawn_room(16, false);
    const uint64_t hash = tkw_hash(world);
    const tkw_entity layer = tkw_spawn_local(world);
    assert_ok(tkw_set(world, layer, tkw_tile_layer2d, tkw_tile_layer("room", 0)));
    set_tile(layer, 1, 1, SLOPE);
    assert_tile(layer, 1, 1, SLOPE);
    assert_int_equal(tkw_hash(world), hash);
}

/* The sample is of the room above, with a ball that has come to rest on its bottom wall. */
TEST(a_save_of_version_2_keeps_its_changed_tiles_solids_and_contacts)
{
    spawn_room(32, false);
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_CONTACTS}));
    assert_ok(tkw_load(world, TESTS_DIR "/formats/save_v2_2d.tkw", NULL));
    const tkw_entity layer = tkw_named(world, "room"), ball = tkw_named(world, "ball");
    for (int i = 0; i < 40; i++)
        assert_tile(layer, 1 + i * 7 % 30, 1 + i / 2, 10 + i);
    for (int step = 0; step < 2; step++) {
        const tkw_contact_list contacts = tkw_contacts_of(world, ball);
        assert_int_equal(contacts.count, 1);
        assert_same(contacts.items[0].other, layer);
        assert_int_equal(contacts.items[0].row, 31);
        assert_same(value_of(ball, tkw_solid_body2d).ground, layer);
        run_steps(1);
    }
}

typedef struct costs {
    size_t history, save, allocations;
} costs;

static costs costs_of_room(int side)
{
    reopen_world();
    spawn_room(side, false);
    assert_ok(tkw_history_keep(world, 100));
    run_steps(5);
    const size_t calls = world_heap.calls;
    run_steps(50);
    costs found = {tkw_history_get(world).bytes, 0, world_heap.calls - calls};
    tkw_buffer save = {0};
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL));
    found.save = save.size;
    tkw_buffer_free(&save);
    return found;
}

TEST(a_million_unchanged_cells_cost_what_four_do)
{
    const costs small = costs_of_room(2), large = costs_of_room(1000);
    assert_int_equal(large.history, small.history);
    assert_int_equal(large.save, small.save);
    assert_int_equal(large.allocations, small.allocations);
}

TEST(one_more_change_costs_the_history_little_however_many_came_before)
{
    const tkw_entity layer = spawn_room(200, false);
    for (int i = 0; i < 10000; i++)
        set_tile(layer, i % 200, 1 + i / 200, SLOPE);
    assert_ok(tkw_history_keep(world, 100));
    run_steps(2);
    const size_t before = tkw_history_get(world).bytes;
    for (int i = 0; i < 20; i++) {
        set_tile(layer, i, 100, WALL);
        run_steps(1);
    }
    assert_in_range((tkw_history_get(world).bytes - before) / 20, 1, 6000);
}

TEST(the_changes_of_destroyed_layers_do_not_pile_up)
{
    size_t early = 0;
    for (int level = 0; level < 60; level++) {
        const tkw_entity layer = spawn_room(16, false);
        assert_tile(layer, 1, 1, FLOOR);
        for (int i = 0; i < 256; i++)
            set_tile(layer, i % 16, i / 16, SLOPE);
        assert_ok(tkw_destroy(world, layer));
        run_steps(1);
        if (level == 10) early = world_heap.bytes;
    }
    assert_true(world_heap.bytes < early + 50000);
}

TEST(misuse_is_refused)
{
    const tkw_entity layer = spawn_room(16, false);
    assert_refused(tkw_tile_set(world, layer, (tkw_cell){16, 0}, WALL), TKW_ERROR_ARGUMENT,
                   "outside");
    assert_refused(tkw_tile_set(world, spawn_at(0, 0), (tkw_cell){0, 0}, WALL), TKW_ERROR_MISSING,
                   "TileLayer2D");
    assert_tile(layer, INT32_MIN, INT32_MAX, 0);
    assert_fails(tkw_map_add(world, &(tkw_map_desc){.name = "room"}, &failure), TKW_ERROR_ARGUMENT,
                 "cell's sides");
    const tkw_map_desc huge = {"room", 1, 1, .cells = &(tkw_cells_desc){.area = {0, 0, 9000, 9000}},
                               .cells_count = 1};
    assert_fails(tkw_map_add(world, &huge, &failure), TKW_ERROR_LIMIT, "8192");
    assert_tile(layer, 0, 0, WALL);

    assert_ok(tkw_set(world, layer, tkw_tile_layer2d, tkw_tile_layer("room", 1)));
    assert_fails(tkw_assets_check(world, &failure), TKW_ERROR_NAME, "no layer 1");
    assert_ok(tkw_set(world, layer, tkw_tile_layer2d, tkw_tile_layer("hall", 0)));
    assert_int_equal(draw_plainly() + draw_plainly(), 0);
    assert_logged_once(TKW_ERROR_NAME, "no map \"hall\"");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
