/* PNG files, sprite sheets and animation, and what is wrong with bad ones. */
#include <png.h>
#include <stdio.h>

#include "2d/stage.h"

#define add_image(...) tkw_image_add(world, &(tkw_image_desc){.name = "it", __VA_ARGS__}, &failure)

typedef struct png_form {
    int type, depth;
    bool transparent, interlaced;
} png_form;

static void fill_row(png_form form, png_byte *row)
{
    const int channels = (form.type == PNG_COLOR_TYPE_PALETTE || !(form.type & 2) ? 1 : 3) +
                         (form.type & PNG_COLOR_MASK_ALPHA ? 1 : 0);
    const int bytes = form.depth == 16 ? 2 : 1, full = form.depth < 8 ? (1 << form.depth) - 1 : 255;
    for (int i = 0; i < 9 * channels * bytes; i++) {
        const int x = i / bytes / channels, channel = i / bytes % channels;
        const bool is_alpha = form.type & PNG_COLOR_MASK_ALPHA && channel == channels - 1;
        const int lit = form.type == PNG_COLOR_TYPE_PALETTE ? 1
                        : channels > 2 && channel == 2      ? 0
                                                            : full;
        row[i] = (png_byte)(is_alpha ? x % 2 * 255 : x % 2 * lit);
    }
}

/* Even columns are black, or clear if the form has alpha. Odd ones are yellow, or white if grey. */
static const char *write_png(png_form form)
{
    const char *path = scratch("form.png");
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, 9, 9, form.depth, form.type, form.interlaced, 0, 0);
    if (form.type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, (png_color[]){{0, 0, 0}, {255, 255, 0}}, 2);
    if (form.transparent) png_set_tRNS(png, info, (png_byte[]){0}, 1, &(png_color_16){0});
    png_write_info(png, info);
    png_set_packing(png);
    png_byte row[9 * 8];
    fill_row(form, row);
    for (int left = 9 * png_set_interlace_handling(png); left; left--)
        png_write_row(png, row);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(file), 0);
    return path;
}

TEST(every_colour_type_and_depth_of_png_is_read)
{
    static const int forms[][2] = {{0, 1}, {0, 2}, {0, 4}, {0, 8}, {0, 16}, {2, 8}, {2, 16}, {3, 1},
                                   {3, 2}, {3, 4}, {3, 8}, {4, 8}, {4, 16}, {6, 8}, {6, 16}};
    add_2d();
    spawn_look(4.5F, 4.5F, tkw_sprite("it", NULL));
    for (size_t i = 0; i < 4 * LENGTH(forms); i++) {
        const bool has_alpha = forms[i / 4][0] & PNG_COLOR_MASK_ALPHA;
        const png_form form = {forms[i / 4][0], forms[i / 4][1], i & 1 && !has_alpha, i & 2};
        assert_ok(add_image(.path = write_png(form)));
        draw(.background = tkw_rgb(BLUE));
        for (int x = 0; x < 9; x++) {
            const uint32_t odd = form.type & 2 ? YELLOW : WHITE;
            assert_pixel(x, x, x % 2 ? odd : has_alpha || form.transparent ? BLUE : BLACK);
        }
        assert_pixel(9, 4, BLUE);
    }
}

TEST(a_picture_saved_as_a_png_reads_back_the_same_from_a_file_and_from_memory)
{
    add_2d();
    const tkw_entity entity = spawn_look(32, 32, tkw_circle(25, tkw_rgb(0x80c020)));
    const tkw_render_desc view = {.width = SIDE, .height = SIDE, .background = tkw_rgb(0x102030)};
    draw_view(view);
    const uint64_t picture = picture_hash();
    assert_ok(tkw_screenshot(world, &view, scratch("shot.png"), &failure));

    tkw_canvas *canvas = tkw_canvas_new(world, SIDE, SIDE);
    assert_ok(tkw_canvas_draw(canvas, tkw_render(world, &view)));
    static char file[1 << 16];
    size_t size;
    const void *bytes = tkw_canvas_png(canvas, &size);
    assert_int_equal(size, read_whole_file(scratch("shot.png"), file, sizeof file));
    assert_memory_equal(bytes, file, size);
    assert_fails(tkw_canvas_save(canvas, scratch("no/such.png"), &failure), TKW_ERROR_FILE,
                 "no/such.png");
    tkw_canvas_free(canvas);

    assert_ok(tkw_set(world, entity, tkw_render_target2d, tkw_sprite(scratch("shot.png"), NULL)));
    draw_plainly();
    assert_int_equal(picture_hash(), picture);
}

TEST(a_missing_or_foreign_image_is_named_with_its_cause)
{
    add_2d();
    assert_fails(add_image(.path = "gone.png"), TKW_ERROR_FILE, "gone.png", "No such file");
    assert_fails(add_image(.path = "blocks.ttf"), TKW_ERROR_DATA, "blocks.ttf", "not a PNG");
    assert_fails(add_image(.path = write_scratch("nil.png", "", 0)), TKW_ERROR_DATA, "empty");
    assert_fails(add_image(.path = "."), TKW_ERROR_FILE, "directory");
    assert_fails(tkw_image_add(world, NULL, &failure), TKW_ERROR_ARGUMENT, ".name");
    assert_refused(tkw_image_add(world, &(tkw_image_desc){.name = "lost.png"}, NULL),
                   TKW_ERROR_FILE, "lost.png");
}

TEST(a_png_that_is_cut_short_or_changed_anywhere_is_refused_and_the_old_image_stays)
{
    unsigned char bytes[512];
    const size_t size = read_whole_file(DATA "/lamp.png", bytes, sizeof bytes);
    add_2d();
    assert_ok(add_image(.path = "lamp.png"));
    for (size_t at = 4; at < size; at++) {
        assert_fails(add_image(.path = write_scratch("cut.png", bytes, at)), TKW_ERROR_DATA,
                     "cut.png", "cut short");
        bytes[at] ^= 0x10;
        assert_fails(add_image(.path = write_scratch("bad.png", bytes, size)), TKW_ERROR_DATA,
                     "bad.png", "damaged");
        bytes[at] ^= 0x10;
    }
    const tkw_render_target2d look = tkw_sprite("it", NULL);
    assert_exactly(tkw_measure(world, &look).x, 28);
}

TEST(a_huge_image_is_refused_before_memory_is_taken)
{
    static const unsigned char huge[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\x01\x86\xa0\0\x01\x86\xa0"
                                        "\x08\x06\0\0\0\xa8\x52\x0b\xc8\0\0\0\0IDAT";
    add_2d();
    assert_fails(add_image(.path = write_scratch("huge.png", huge, sizeof huge)), TKW_ERROR_LIMIT,
                 "huge.png", "100000 x 100000");
    assert_fails(add_image(.pixels = huge, .width = 10000, .height = 10000), TKW_ERROR_LIMIT,
                 "too large");
    assert_fails(add_image(.pixels = huge), TKW_ERROR_ARGUMENT, ".width");
}

TEST(a_sprite_that_cannot_be_drawn_is_logged_once_and_found_by_a_check)
{
    add_2d();
    const tkw_entity entity = spawn_look(8, 8, tkw_sprite("gone.png", NULL));
    assert_int_equal(draw_plainly() + draw_plainly(), 0);
    assert_logged_once(TKW_ERROR_FILE, "gone.png", "No such file");
    assert_fails(tkw_assets_check(world, &failure), TKW_ERROR_FILE, "gone.png");

    assert_ok(tkw_set(world, entity, tkw_render_target2d, tkw_sprite("lamp_hash.json", "wink")));
    assert_int_equal(draw_plainly() + draw_plainly(), 0);
    assert_logged_once(TKW_ERROR_NAME, "lamp_hash.json", "wink");

    assert_ok(tkw_string_set(world, &look_of(entity).tag, "on"));
    look_of(entity).frame = 3;
    assert_int_equal(draw_plainly() + draw_plainly(), 0);
    assert_logged_once(TKW_ERROR_ARGUMENT, "frame 3", "\"on\"", "0 to 2");
    assert_fails(tkw_assets_check(world, &failure), TKW_ERROR_ARGUMENT, "frame 3");
    look_of(entity).frame = 2;
    assert_ok(tkw_assets_check(world, &failure));
    assert_string_equal(failure.message, "");
}

TEST(a_check_covers_prefabs_and_a_forgotten_kind_and_names_the_user)
{
    add_2d();
    const tkw_entity sign = spawn_look(8, 8, tkw_label("Exit", 16, tkw_rgb(WHITE)));
    assert_ok(tkw_set_name(world, sign, "sign"));
    look_of(sign).kind = TKW_SPRITE;
    assert_fails(tkw_assets_check(world, &failure), TKW_ERROR_ARGUMENT, "kind", "entity \"sign\"");
    look_of(sign).kind = TKW_TEXT;
    assert_ok(tkw_prefab_add(
        world, &(tkw_prefab_desc){"plain", .values = {{TKW_TYPE_OF(tkw_render_target2d), NULL}}}));
    assert_ok(tkw_assets_check(world, &failure));

    const tkw_render_target2d look = tkw_sprite("gone.png", NULL);
    assert_ok(tkw_prefab_add(
        world, &(tkw_prefab_desc){"bat", .values = {TKW_WITH(tkw_render_target2d, look)}}));
    assert_fails(tkw_assets_check(world, &failure), TKW_ERROR_FILE, "gone.png", "prefab \"bat\"");
}

TEST(a_path_is_tried_again_in_a_new_folder)
{
    assert_ok(tkw_2d_add(world, NULL));
    spawn_look(8, 8, tkw_sprite("data\\lamp.png", NULL));
    assert_fails(tkw_assets_check(world, &failure), TKW_ERROR_FILE, "data/lamp.png");
    assert_ok(tkw_assets_folder(world, TESTS_DIR "/2d/"));
    assert_ok(tkw_assets_check(world, &failure));
}

TEST(both_forms_of_sheet_give_their_frames_by_number_by_name_and_trimmed)
{
    static const char *const forms[] = {"lamp_hash.json", "lamp_array.json"};
    add_2d();
    const tkw_entity entity = spawn_at(14, 14);
    for (size_t i = 0; i < LENGTH(forms); i++) {
        assert_ok(tkw_set(world, entity, tkw_render_target2d, tkw_sprite(forms[i], NULL)));
        look_of(entity).frame = 1;
        draw_plainly();
        assert_lit(10, 10, 8, 8);
        assert_pixel(10, 10, GREEN);

        assert_ok(
            tkw_set(world, entity, tkw_render_target2d, tkw_sprite(forms[i], "lamp 3.aseprite")));
        draw_plainly();
        assert_lit(13, 15, 4, 2);
        assert_pixel(13, 15, YELLOW);
        assert_exactly(tkw_measure(world, &look_of(entity)).y, 8);
    }
}

/* The sheet is written with ' for ", beside a copy of lamp.png called sheet.png. */
static tkw_status add_sheet(const char *text)
{
    char bytes[4096];
    write_scratch("sheet.png", bytes, read_whole_file(DATA "/lamp.png", bytes, sizeof bytes));
    size_t size = 0;
    for (; text[size]; size++)
        bytes[size] = (char)(text[size] == '\'' ? '"' : text[size]);
    return add_image(.path = write_scratch("sheet.json", bytes, size));
}

#define FRAME "'frame': {'x': 0, 'y': 0, 'w': 8, 'h': 8}"
#define WITH_META(meta) "{'frames': [{" FRAME "}], 'meta': {" meta "}}"
#define WITH_TAG(tag) WITH_META("'frameTags': [{'name': 'run', " tag "}]")

TEST(a_sheet_may_have_a_byte_order_mark_and_name_its_image_badly_or_not_at_all)
{
    assert_ok(add_sheet("\xef\xbb\xbf{'frames':\r\n[{" FRAME "}]}"));
    assert_ok(add_sheet(WITH_META("'image': 'C:\\\\art\\\\sheet.png'")));
    assert_ok(add_sheet(WITH_META("'image': '/home/artist/sheet.png'")));
    assert_ok(add_sheet("{'frames': [{'frame': {'x': 0.0, 'y': '0', 'w': 8, 'h': 8}}]}"));
}

TEST(a_sheet_may_have_comments_and_trailing_commas_as_a_scene_may)
{
    add_2d();
    assert_ok(add_sheet("// by hand\n{'frames': [ # one\n"
                        "{'frame': {'x': /* second */ +8, 'y': 0, 'w': 8, 'h': 8,},},],}"));
    spawn_look(4, 4, tkw_sprite("it", NULL));
    draw_plainly();
    assert_pixel(4, 4, GREEN);
}

TEST(a_fault_in_a_sheet_has_its_line_and_column)
{
    static const struct {
        const char *text, *words;
        int line, column;
    } cases[] = {
        {"{'frames': [\r\n/* é */ {'frame': {'x': 1.5}}]}", ":2:25: frame 0", 2, 25},
        {"{'frames': [\n {'frame': {'x': NaN}}]}", "frame.x", 2, 18},
        {"{'frames': [\n {'frame': {'x': 0}}]}", "frame.y", 2, 12},
        {"{'frames': [{" FRAME "}], 'meta': {'frameTags':\n[{'name': 'a', 'from': 0, 'to': 1}]}}",
         "0 to 0", 2, 2},
        {"{'frames': []\n 'meta': {}}", ":2:2: expected a comma or }", 2, 2},
        {"{'caf\xe9': 1}", "\"caf?\" is not valid Unicode", 1, 2},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_fails(add_sheet(cases[i].text), TKW_ERROR_DATA, "sheet.json", cases[i].words);
        assert_int_equal(failure.line, cases[i].line);
        assert_int_equal(failure.column, cases[i].column);
    }
}

TEST(a_hash_sheet_whose_keys_were_sorted_goes_by_its_numbers_and_any_other_by_the_file)
{
    static const struct {
        const char *names[3];
        uint32_t colours[3];
    } cases[] = {
        {{"v2 10.ase", "v2 8.ase", "v2 9.ase"}, {GREEN, BLUE, RED}},
        {{"walk 2", "idle 0", "walk 1"}, {RED, GREEN, BLUE}},
        {{"size32", "size16", "size8"}, {RED, GREEN, BLUE}},
        {{"1", "01", "0"}, {RED, GREEN, BLUE}},
    };
    add_2d();
    const tkw_entity entity = spawn_look(4, 4, tkw_sprite("it", NULL));
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char text[300];
        snprintf(text, sizeof text,
                 "{'frames': {'%s': {" FRAME "}, '%s': {'frame': {'x': 8, 'y': 0, 'w': 8, 'h': 8}},"
                 "'%s': {'frame': {'x': 16, 'y': 0, 'w': 8, 'h': 8}}}}",
                 cases[i].names[0], cases[i].names[1], cases[i].names[2]);
        assert_ok(add_sheet(text));
        for (int frame = 0; frame < 3; frame++) {
            look_of(entity).frame = frame;
            draw_plainly();
            assert_pixel(4, 4, cases[i].colours[frame]);
        }
    }
}

TEST(padding_inside_a_frame_does_not_move_it)
{
    add_2d();
    assert_ok(
        add_sheet("{'frames': [{'frame': {'x': 23, 'y': 0, 'w': 4, 'h': 4}, 'sourceSize': "
                  "{'w': 8, 'h': 8}, 'spriteSourceSize': {'x': 3, 'y': 3, 'w': 2, 'h': 2}}]}"));
    spawn_look(4, 4, tkw_sprite("it", NULL));
    draw_plainly();
    assert_pixel(2, 2, BLUE);
    assert_pixel(3, 3, YELLOW);
}

TEST(each_fault_in_a_sheet_is_named_with_its_place)
{
    static const char *const cases[][3] = {
        {"{'frames': {'far': {'frame': {'x': 24, 'y': 0, 'w': 8, 'h': 8}}}}", "(\"far\")",
         "28 x 8"},
        {"{'frames': [{'frame': {'x': -1, 'y': 0, 'w': 8, 'h': 8}}]}", "frame 0", "\"frame.x\""},
        {"{'frames': [{" FRAME "}, {'frame': {'x': 0, 'y': 0, 'w': 1.5}}]}", "frame 1", "frame.w"},
        {"{'frames': [{" FRAME ", 'rotated': 90}]}", "frame 0", "rotated"},
        {"{'frames': [{" FRAME ", 'trimmed': true}]}", "frame 0", "spriteSourceSize"},
        {"{'frames': [{" FRAME ", 'duration': 0}]}", "frame 0", "duration"},
        {"{'frames': [7]}", "frame 0", "missing"},
        {"{'frames': {'a': {" FRAME "}, 'a': {" FRAME "}}}", "duplicate", "array form"},
        {"{'frames': []}", "no \"frames\"", "Aseprite"},
        {"", "empty", "export"},
        {"[]", "no \"frames\"", "Aseprite"},
        {"\xff\xfe{", "UTF-16", "UTF-8"},
        {WITH_META("'frameTags': 3"), "frameTags", "list"},
        {WITH_TAG("'from': 0, 'to': 1"), "\"run\"", "0 to 0"},
        {WITH_TAG("'from': 0, 'to': 0, 'direction': 'up'"), "\"run\"", "pingpong"},
        {WITH_TAG("'from': 0, 'to': 0, 'repeat': 'often'"), "\"run\"", "repeat"},
        {"{\n'frames': [,]}", "sheet.json:2:12", "JSON"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_fails(add_sheet(cases[i][0]), TKW_ERROR_DATA, "sheet.json", cases[i][1],
                     cases[i][2]);
    assert_int_equal(failure.line, 2);
    assert_fails(add_sheet(WITH_META("'image': 'gone.png', 'size': {'w': 9, 'h': 9}")),
                 TKW_ERROR_FILE, "sheet.json", "gone.png");
}

TEST(a_stale_image_name_gives_way_to_the_png_with_the_sheets_own_name)
{
    add_2d();
    assert_ok(add_sheet(WITH_META("'image': 'Sprite-0001.png'")));
    assert_ok(add_sheet(WITH_META("'image': 'sheet.json', 'size': {'w': 28, 'h': 8}")));
    write_png((png_form){PNG_COLOR_TYPE_GRAY, .depth = 8});
    assert_ok(add_sheet(WITH_META("'image': 'form.png', 'size': {'w': 28, 'h': 8}")));
    spawn_look(4, 4, tkw_sprite("it", NULL));
    draw_plainly();
    assert_pixel(4, 4, RED);
}

TEST(a_sheet_for_phaser_3_may_have_several_images_and_turned_frames)
{
    add_2d();
    write_png((png_form){PNG_COLOR_TYPE_GRAY, .depth = 8});
    assert_ok(add_sheet("{'textures': [{'image': 'form.png', 'frames': [{'filename': 'bars', " FRAME
                        "}]},"
                        "{'image': 'sheet.png', 'frames': [{'filename': 'tall', 'rotated': true,"
                        "'frame': {'x': 0, 'y': 0, 'w': 8, 'h': 24}}]}]}"));
    const tkw_entity entity = spawn_look(4, 12, tkw_sprite("it", "tall"));
    draw_plainly();
    assert_lit(0, 0, 8, 24);
    assert_pixel(4, 0, BLUE); /* turned clockwise, its top is at the right */
    assert_pixel(4, 23, RED);
    assert_ok(tkw_string_set(world, &look_of(entity).tag, "bars"));
    draw_plainly();
    assert_pixel(1, 12, WHITE);
}

/* Frame i is i + 1 pixels wide. Names are split at |, and a tag is NAME:FROM-TO. */
static void add_export(const char *names, const char *tags, const char *frame_form)
{
    char text[4096], name[64];
    int at = sprintf(text, "{'frames': %c", *frame_form == '{' ? '[' : '{'), used, from, to;
    for (int width = 1; sscanf(names, "%63[^|]%n", name, &used) == 1; width++) {
        const bool sorted = *frame_form == 's';
        if (*frame_form == '{')
            at += sprintf(text + at, "{'filename': '%s', ", name);
        else
            at += sprintf(text + at, "'%s': {%s", name, sorted ? "'duration': 9, " : "");
        at += sprintf(text + at, "'frame': {'x': 0, 'y': 0, 'w': %d, 'h': 1}},", width);
        names += used + (names[used] == '|');
    }
    at += sprintf(text + at, "%c, 'meta': {'app': 'https://www.aseprite.org/', 'frameTags': [",
                  *frame_form == '{' ? ']' : '}');
    /* NOLINTNEXTLINE(cert-err34-c): the text is the test's own */
    for (; sscanf(tags, " %63[^:]:%d-%d%n", name, &from, &to, &used) == 3; tags += used)
        at += sprintf(text + at, "{'name': '%s', 'from': %d, 'to': %d},", name, from, to);
    memcpy(text + at, "]}}", 4);
    if (add_sheet(text)) fail_msg("%s", failure.message);
}

/* `wanted` is the places of the tag's frames in the file, as digits, or words of its message. */
static void assert_tag_has(const char *tag, const char *wanted)
{
    const tkw_entity entity = spawn_look(0, 0, tkw_sprite("it", tag));
    char found[16] = "";
    for (int *frame = &look_of(entity).frame; !tkw_assets_check(world, &failure); ++*frame)
        found[*frame] = (char)('0' + (int)tkw_measure(world, &look_of(entity)).x - 1);
    if (*found ? strcmp(found, wanted) != 0 : *wanted <= '9' || !strstr(failure.message, wanted))
        fail_msg("%s should have %s, but has \"%s\": %s", tag, wanted, found, failure.message);
    assert_ok(tkw_destroy(world, entity));
}

TEST(a_tag_has_its_own_frames_or_a_message_however_aseprite_exported_it)
{
    static const char gone[] = "not in the sheet", vague[] = "several", moved[] = "renumbered";
    static const struct {
        const char *names, *tags, *wanted[6];
    } cases[] = {
        /* several files */
        {"a 0.ase|a 1.ase|b 0.ase|b 1.ase", "walk:0-1 fly:0-1", {"walk", "01", "fly", "23"}},
        {"a 0.ase|a 1.ase|b 0.ase|b 1.ase", "go:0-1 go:0-1", {"go", "01", "b/go", "23"}},
        {"a 0.ase|a 1.ase|b 0.ase|b 1.ase", "fly:0-1", {"fly", vague, "b/fly", "23"}},
        {"tree2.ase|b 0.ase|b 1.ase", "fly:0-1", {"fly", "12"}},
        {"a0|a1|a2|b0|b1", "sit:0-0 run:1-2 fly:0-1", {"run", "12", "fly", "34"}},
        /* --ignore-empty */
        {"a 0.ase|a 2.ase|a 3.ase|a 5.ase", "x:0-1 y:2-3 z:4-4", {"x", "0", "y", "12", "z", gone}},
        {"a 1.ase|a 2.ase|a 3.ase", "x:0-1 y:2-2", {"x", "0", "y", "1"}},
        {"0|2|3", "x:0-1 y:2-3", {"x", "0", "y", "12"}},
        /* --tag, and --split-tags */
        {"a #y 0.ase|a #y 1.ase", "x:0-1 y:2-3 in:3-3", {"x", gone, "y", "01", "in", "1"}},
        {"a #x 0.ase|a #x 1.ase|a #hit 2.ase|a #z 0.ase|a #z 1.ase",
         "x:1-2 hit 2:2-2 z:5-6",
         {"x", "01", "hit 2", "2", "z", "34"}},
        {"a_go_0|a_go_1|a_go_on_0", "go:3-4 go_on:6-6", {"go", "01", "go_on", "2"}},
        {"y0|y1", "x:0-1 y:2-3", {"x", gone, "y", "01"}},
        /* --frame-range */
        {"a 0.ase|a 1.ase", "sit:0-1 leap:2-5", {"sit", "01", "leap", gone}},
        {"a 0.ase|a 1.ase|a 2.ase", "sit:0-1 leap:2-4", {"sit", moved, "leap", moved}},
        /* --split-layers, and --split-grid */
        {"a (up) 0.ase|a (up) 1.ase|a (low) 0.ase|a (low) 1.ase",
         "x:1-1 y:2-3",
         {"x", "1", "a (low)/x", "3", "y", gone}},
        {"a 0.ase|a 0.ase|a 1.ase|a 1.ase", "x:1-1", {"x", moved}},
        /* the whole file, under names of the artist's own */
        {"1|2|3", "x:0-0 y:1-2", {"x", "0", "y", "12"}},
        {"0|1|0|1|2", "x:0-1 y:2-4", {"x", "01", "y", "234"}},
        {"cut_0|hit_0|cut_2|_3", "cut:0-2 hit:1-1", {"cut", "012", "hit", "1"}},
        {"run_0|run_1|run_2", "run:1-2 x:0-0", {"run", "12", "x", "0"}},
        {"calm|a 1.ase|a 2.ase|hurt", "x:0-1 y:2-3", {"x", "01", "y", "23"}},
        {"hero|hero|hero", "x:1-2", {"x", "12"}},
        /* a script's, whose tags count the sheet */
        {"a 0.ase|a 1.ase|b 0.ase|b 1.ase", "walk:0-1 fly:2-3", {"walk", "01", "fly", "23"}},
    };
    add_2d();
    for (size_t i = 0; i < LENGTH(cases); i++) {
        add_export(cases[i].names, cases[i].tags, "{");
        for (size_t at = 0; at < 6 && cases[i].wanted[at]; at += 2)
            assert_tag_has(cases[i].wanted[at], cases[i].wanted[at + 1]);
    }

    /* Sorted keys lose the order of the files, but not that of the frames. */
    add_export("a 0.ase|a 10.ase|a 2.ase|b 0.ase|b 1.ase", "y:0-1 x:0-10", "sorted");
    assert_tag_has("y", vague);
    assert_tag_has("a/x", "021");
    add_export("a 0.ase|a 1.ase|b 0.ase|b 1.ase", "walk:0-1 fly:0-1", "hash");
    assert_tag_has("fly", "23");
}

TEST(pixels_in_memory_are_cut_into_frames_and_tags)
{
    static const uint8_t pixels[] = {255, 0, 0,   255, 0,   255, 0,   255,
                                     0,   0, 255, 255, 255, 255, 255, 128};
    const tkw_frame_tag tags[] = {{.name = "low", .first = 2, .last = 3}, {0}};
    add_2d();
    assert_ok(add_image(.pixels = pixels, 2, 2, .frame_width = 1, 1, .tags = tags));
    const tkw_entity entity = spawn_look(0.5F, 0.5F, tkw_sprite("it", "low"));
    draw_plainly();
    assert_pixel(0, 0, BLUE);
    look_of(entity).frame = 1;
    draw_plainly();
    assert_pixel(0, 0, 0x808080);

    assert_fails(add_image(.path = "lamp.png", .frame_width = 8), TKW_ERROR_ARGUMENT, "28 x 8",
                 "divide");
    assert_fails(add_image(.path = "lamp.png", .tags = tags), TKW_ERROR_DATA, "\"low\"");
    assert_fails(add_image(.path = "lamp_hash.json", .frame_width = 7), TKW_ERROR_ARGUMENT,
                 "own frames");
}

static void count_end(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)value;
    seen.calls++;
    if (seen.flag) assert_ok(tkw_animate(ctx->world, entity, "on", 0));
}

static tkw_entity spawn_animated(const char *tag, tkw_animation2d animation)
{
    reopen_world();
    add_2d();
    tkw_observer_add(world,
                     &(tkw_observer_desc){TKW_TYPE_OF(tkw_animation_end), .received = count_end});
    const tkw_entity entity = spawn_look(0, 0, tkw_sprite("lamp_hash.json", tag));
    assert_ok(tkw_set(world, entity, tkw_animation2d, animation));
    assert_ok(tkw_step(world, 0));
    return entity;
}

/* Each digit is the frame during one twentieth of a second. */
static void assert_plays(tkw_entity entity, const char *frames)
{
    char shown[64] = "";
    for (size_t i = 0; frames[i]; i++) {
        shown[i] = (char)('0' + look_of(entity).frame);
        assert_ok(tkw_step(world, MS(50)));
    }
    assert_string_equal(shown, frames);
}

TEST(tags_play_in_their_directions_with_each_frames_duration)
{
    assert_plays(spawn_animated(NULL, (tkw_animation2d){0}), "0011112222223001");
    assert_plays(spawn_animated("on", (tkw_animation2d){0}), "001111222222001");
    assert_plays(spawn_animated("off", (tkw_animation2d){0}), "2222221111002");
    assert_plays(spawn_animated("swing", (tkw_animation2d){0}), "0011112222221111001");
    assert_plays(spawn_animated("sway", (tkw_animation2d){0}), "2111111000011111121");
    assert_plays(spawn_animated("on", (tkw_animation2d){.speed = 2}), "011222011222");
    assert_int_equal(seen.calls, 0);
}

TEST(an_animation_with_a_count_of_passes_ends_once_and_holds_its_last_frame)
{
    assert_plays(spawn_animated("twice", (tkw_animation2d){0}), "000011111100001111111111111");
    assert_int_equal(seen.calls, 1);
    assert_plays(spawn_animated("swing", (tkw_animation2d){.passes = 2}),
                 "00111122222211110000000");
    assert_int_equal(seen.calls, 1);
    assert_plays(spawn_animated("twice", (tkw_animation2d){.passes = -1}), "000011111100001111110");
    assert_int_equal(seen.calls, 0);
}

TEST(an_animation_destroys_its_entity_at_the_end_unless_another_is_begun)
{
    const tkw_animation2d once = {.passes = 1, .destroys = true};
    tkw_entity entity = spawn_animated("on", once);
    assert_ok(tkw_step(world, MS(599)));
    assert_true(tkw_alive(world, entity));
    assert_ok(tkw_step(world, MS(1)));
    assert_false(tkw_alive(world, entity));

    entity = spawn_animated("off", once);
    seen.flag = true;
    assert_ok(tkw_step(world, MS(600)));
    assert_plays(entity, "001111222222001");
    assert_refused(tkw_animate(world, spawn_at(0, 0), "on", 0), TKW_ERROR_MISSING,
                   "RenderTarget2D");
}

TEST(an_animation_is_not_due_between_its_frames)
{
    spawn_animated("off", (tkw_animation2d){0});
    assert_int_equal(tkw_until_due(world), MS(300));
}

static void set_speed(tkw_entity entity, int way, float speed)
{
    tkw_animation2d *animation = &value_of(entity, tkw_animation2d);
    tkw_animation2d copy = *animation;
    copy.speed = speed;
    if (way == 0) assert_ok(tkw_set(world, entity, tkw_animation2d, copy));
    if (way == 1)
        assert_ok(tkw_set(world, entity, tkw_animation2d, {.speed = speed, .shown = copy.shown}));
    if (way == 2) animation->speed = speed;
    if (way == 3) tkw_act(world, entity, TKW_TWEEN(tkw_animation2d, speed, speed, speed, 1));
}

TEST(a_change_of_speed_counts_at_once_and_keeps_the_frames_progress_however_it_is_made)
{
    for (int way = 0; way < 4; way++) {
        const tkw_entity entity = spawn_animated("off", (tkw_animation2d){.speed = 0.01F});
        assert_ok(tkw_step(world, MS(10000))); /* a third of the first frame's 300 ms */
        set_speed(entity, way, -1);
        assert_ok(tkw_step(world, 1));
        assert_ok(tkw_step(world, MS(60000)));
        set_speed(entity, way, 2);
        assert_ok(tkw_step(world, 1));
        assert_ok(tkw_step(world, MS(99)));
        assert_int_equal(look_of(entity).frame, 2);
        assert_ok(tkw_step(world, MS(2)));
        assert_int_equal(look_of(entity).frame, 1);
    }
}

static void waver(tkw_ctx *ctx, tkw_entity entity)
{
    set_speed(entity, *(int *)ctx->user, tkw_steps(world) % 2 ? 2 : 2.0001F);
}

TEST(an_animation_whose_speed_is_set_in_every_step_loses_no_time)
{
    for (int way = 0; way < 3; way++) {
        const tkw_entity entity = spawn_animated("on", (tkw_animation2d){.speed = 2});
        tkw_system_add(world, &(tkw_system_desc){.query.all = TKW_TYPES(tkw_animation2d),
                                                 .each = waver,
                                                 .user = &way});
        for (int step = 0; step < 430; step++)
            assert_ok(tkw_step(world, MS(7)));
        assert_int_equal(value_of(entity, tkw_animation2d).shown, 30); /* 10 passes of 300 ms */
    }
}

TEST(beginning_the_same_tag_again_starts_its_first_frame_afresh)
{
    const tkw_entity entity = spawn_animated("on", (tkw_animation2d){0});
    assert_ok(tkw_step(world, MS(90)));
    assert_ok(tkw_animate(world, entity, "on", 0));
    assert_plays(entity, "0011112");
}

TEST(an_animation_whose_passes_are_cut_ends_with_its_present_frame)
{
    const tkw_entity entity = spawn_animated("on", (tkw_animation2d){0});
    assert_ok(tkw_step(world, MS(1250)));
    value_of(entity, tkw_animation2d).passes = 1;
    set_speed(entity, 0, 2);
    assert_ok(tkw_step(world, MS(24)));
    assert_int_equal(seen.calls, 0);
    assert_ok(tkw_step(world, MS(1)));
    assert_int_equal(seen.calls, 1);
}

static bool has_pace(tkw_entity entity)
{
    return tkw_has_type(world, entity, tkw_type_find(world, "tkw.AnimationPace2D"));
}

TEST(a_held_animation_that_was_disabled_goes_on_when_its_speed_is_written)
{
    const tkw_entity entity = spawn_animated("on", (tkw_animation2d){.speed = -1});
    assert_ok(tkw_step(world, MS(10)));
    assert_ok(tkw_enable(world, entity, false));
    assert_ok(tkw_enable(world, entity, true));
    assert_ok(tkw_step(world, MS(10)));
    value_of(entity, tkw_animation2d).speed = 1;
    assert_ok(tkw_step(world, 1));
    assert_ok(tkw_step(world, MS(101)));
    assert_int_equal(value_of(entity, tkw_animation2d).shown, 1);
}

TEST(an_animation_that_has_ended_or_is_removed_leaves_nothing_to_watch)
{
    const tkw_entity entity = spawn_animated("on", (tkw_animation2d){.passes = 1});
    assert_ok(tkw_step(world, MS(10)));
    assert_true(has_pace(entity));
    assert_ok(tkw_step(world, MS(1000)));
    assert_false(has_pace(entity));
    assert_ok(tkw_animate(world, entity, "on", 0));
    assert_plays(entity, "0011112");
    assert_ok(tkw_remove(world, entity, tkw_animation2d));
    assert_false(has_pace(entity));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
