/* Text, in the built-in font and through FreeType. */
#include "2d/assets/glyphs.h"
#include "2d/stage.h"

static tkw_render_target2d in_blocks(const char *text)
{
    tkw_render_target2d look = tkw_label(text, 10, tkw_rgb(WHITE));
    look.font.text = "blocks.ttf";
    look.pivot_x = look.pivot_y = 0;
    return look;
}

static uint64_t picture_of(const char *text, const char *font, float size)
{
    tkw_render_target2d look = tkw_label(text, size, tkw_rgb(WHITE));
    look.font.text = font;
    const tkw_entity entity = spawn_look(32, 32, look);
    draw_plainly();
    assert_ok(tkw_destroy(world, entity));
    return picture_hash();
}

TEST(a_font_file_sets_utf8_with_its_own_advances_and_kerning)
{
    add_2d();
    const tkw_entity entity = spawn_look(10, 20, in_blocks("HÆ\xf0\x9f\x98\x80"));
    draw_plainly();
    assert_lit(11, 20, 16, 7);
    assert_near(lit_area(), 4 * 7 + 8 * 3 + 2 * 5, 0.5);
    assert_pixel(15, 24, WHITE);
    assert_pixel(15, 23, BLACK);
    assert_near(tkw_measure(world, &look_of(entity)).x, 18, 1e-4);
}

TEST(each_line_is_aligned_by_the_pivot)
{
    add_2d();
    const tkw_entity entity = spawn_look(40, 40, in_blocks("HHH\r\nH"));
    look_of(entity).pivot_x = look_of(entity).pivot_y = 1;
    draw_plainly();
    assert_lit(23, 21, 16, 19);
    assert_pixel(35, 39, WHITE);
    assert_pixel(32, 39, BLACK);
    assert_near(tkw_measure(world, &look_of(entity)).y, 19, 1e-4);
    look_of(entity).pivot_x = 0.5F;
    draw_plainly();
    assert_pixel(38, 39, WHITE);
    assert_pixel(35, 39, BLACK);
}

TEST(text_is_drawn_again_at_a_larger_size_and_not_stretched)
{
    add_2d();
    const tkw_entity entity = spawn_look(0, 0, in_blocks("H"));
    pose_of(entity).scale_x = pose_of(entity).scale_y = 8;
    draw_plainly();
    assert_lit(8, 0, 32, 56);
    assert_pixel(7, 30, BLACK);
    assert_pixel(8, 30, WHITE);
}

TEST(a_missing_or_damaged_font_is_named_with_its_cause)
{
    add_2d();
    assert_fails(tkw_font_add(world, "f", "gone.ttf", &failure), TKW_ERROR_FILE, "gone.ttf", "font",
                 "No such file");
    assert_fails(tkw_font_add(world, "f", "lamp.png", &failure), TKW_ERROR_DATA, "lamp.png",
                 "not a font");
    char bytes[1024];
    read_whole_file(DATA "/blocks.ttf", bytes, sizeof bytes);
    assert_fails(tkw_font_add(world, "f", write_scratch("cut.ttf", bytes, 200), &failure),
                 TKW_ERROR_DATA, "cut.ttf");
    assert_fails(tkw_font_add(world, "tkw.bold", "blocks.ttf", &failure), TKW_ERROR_ARGUMENT,
                 "built-in");

    assert_int_equal(picture_of("H", "f", 20), picture_of("H", "f", 30));
    assert_logged_once(TKW_ERROR_FILE, "/f: ", "font");
    assert_ok(tkw_font_add(world, "f", "blocks.ttf", &failure));
    assert_int_equal(picture_of("H", "f", 20), picture_of("H", "blocks.ttf", 20));
    assert_true(lit_area() > 100);
}

TEST(the_built_in_font_has_a_distinct_glyph_for_all_of_ascii_and_the_latin_1_letters)
{
    uint64_t pictures[256];
    size_t count = 0;
    add_2d();
    pictures[count++] = picture_of("\xef\xbf\xbd", NULL, 32);
    for (unsigned code = ' '; code < 256; code = code == '~' ? 0xc0 : code + 1) {
        const char wide[] = {(char)(0xc0 | code >> 6), (char)(0x80 | (code & 63)), 0};
        const char narrow[] = {(char)code, 0};
        const uint64_t picture = picture_of(code < 128 ? narrow : wide, NULL, 32);
        for (size_t i = 0; i < count; i++)
            assert_int_not_equal(picture, pictures[i]);
        pictures[count++] = picture;
    }
    assert_string_not_equal(tw2_glyph_of(0x2713).path, tw2_glyph_of(0x2714).path);
}

TEST(built_in_capitals_fill_whole_rows_of_pixels_and_bold_is_heavier)
{
    add_2d();
    for (int size = 12; size < 50; size += 3) {
        picture_of("T", NULL, (float)size);
        const tkw_rect lit = lit_bounds();
        const double light = lit_area();
        assert_int_equal(lit.height, lround(size * 0.73));
        assert_pixel(lit.x + 2, lit.y, WHITE);
        assert_pixel(lit.x + 2, lit.y - 1, BLACK);
        picture_of("T", "tkw.bold", (float)size);
        assert_true(lit_area() > 1.4 * light);
    }
}

TEST(digits_have_one_width_so_that_a_score_does_not_jump)
{
    const tkw_render_target2d ones = tkw_label("1471", 20, tkw_rgb(0)),
                              zeros = tkw_label("0869", 20, tkw_rgb(0));
    assert_exactly(tkw_measure(world, &ones).x, tkw_measure(world, &zeros).x);
}

TEST(what_is_not_utf8_is_drawn_as_one_mark_and_the_rest_survives)
{
    static const char *const bad[] = {"A\x80Z",         "A\xe2\x82Z", "A\xc0\x80Z",
                                      "A\xed\xa0\x80Z", "A\xffZ",     "A\xf4\x90\x80\x80Z"};
    add_2d();
    const uint64_t marked = picture_of("A\xef\xbf\xbdZ", NULL, 16);
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_int_equal(picture_of(bad[i], NULL, 16), marked);
    assert_int_equal(picture_of("A\xf0\x9f", NULL, 16), picture_of("A\xef\xbf\xbd", NULL, 16));
}

TEST(a_letter_and_its_combining_accent_are_one_and_invisible_characters_take_no_room)
{
    add_2d();
    assert_int_equal(picture_of("e\xcc\x81"
                                "A\xcc\x8ay\xcc\x88z\xcc\x87",
                                NULL, 16),
                     picture_of("\xc3\xa9\xc3\x85\xc3\xbf\xc5\xbc", NULL, 16));
    assert_int_equal(picture_of("\xef\xbb\xbfH\xc2\xadi\xe2\x80\x8d!\xef\xb8\x8f", NULL, 16),
                     picture_of("Hi!", NULL, 16));
}

TEST(a_font_that_kerns_by_gpos_alone_is_kerned)
{
    add_2d();
    tkw_render_target2d look = in_blocks("HHÆ");
    look.font.text = "gpos.ttf";
    assert_near(tkw_measure(world, &look).x, 6 + 6 - 2 + 10, 1e-4);
    spawn_look(0, 0, look);
    draw_plainly();
    assert_lit(1, 0, 17, 7);
}

TEST(a_word_is_kerned_whatever_script_comes_before_it)
{
    add_2d();
    tkw_render_target2d look = in_blocks("\xd7\x90 "); /* a Hebrew letter */
    look.font.text = "gpos.ttf";
    const float before = tkw_measure(world, &look).x;
    look.text.text = "\xd7\x90 HÆ";
    assert_near(tkw_measure(world, &look).x - before, 6 - 2 + 10, 1e-4);
}

TEST(a_missing_character_is_a_box_though_the_fonts_own_is_blank_and_a_space_is_not)
{
    add_2d();
    picture_of(" ", "gpos.ttf", 40);
    assert_exactly(lit_area(), 0);
    const uint64_t box = picture_of("Q", "gpos.ttf", 40);
    assert_in_range(lit_bounds().height, 27, 31);
    assert_pixel(32, 32, BLACK);
    assert_int_not_equal(picture_of("QQ", "gpos.ttf", 40), box);
    assert_true(lit_bounds().width > 36);
}

TEST(a_font_of_bitmaps_is_refused_as_that)
{
    static const char font[] = "STARTFONT 2.1\nFONT dot\nSIZE 8 75 75\nFONTBOUNDINGBOX 1 1 0 0\n"
                               "CHARS 1\nSTARTCHAR A\nENCODING 65\nSWIDTH 500 0\nDWIDTH 2 0\n"
                               "BBX 1 1 0 0\nBITMAP\n80\nENDCHAR\nENDFONT\n";
    assert_fails(
        tkw_font_add(world, "f", write_scratch("dot.bdf", font, sizeof font - 1), &failure),
        TKW_ERROR_DATA, "only bitmaps", "outlines");
    assert_null(strstr(failure.message, "TrueType"));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
