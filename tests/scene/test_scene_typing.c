/* Scenes as people type them, and as their editors save them. */
#include "scene/scenes.h"

static const char clean[] = "{'tickwork': 1, 'entities': [{'name': 'é // 😀', 'components': "
                            "{'Mind': {'wait': 1.5}, 'Route': {'laps': [1, 2]}}}]}";

static void assert_same_as_clean(const void *text, size_t length)
{
    fresh_world();
    if (try_load(.text = text, .length = length)) fail_msg("%s", failure.message);
    const uint64_t hash = tkw_hash(world);
    load(clean);
    assert_int_equal(tkw_hash(world), hash);
}

TEST(marks_line_ends_comments_commas_and_odd_spaces_change_nothing)
{
    static const char *const scenes[] = {
        "\xef\xbb\xbf{'tickwork': 1,\r\n'entities': [{'name': 'é // 😀',\r\n'components': "
        "{'Mind': {'wait': '1.5 S'}, 'Route': {'laps': [1, 2]}}}]}\r\n",
        "// one 'quote\r{'tickwork': 1/* } */, # caf\xe9\n'entities': [{'name': "
        "'\\u00e9 \\/\\/ \\ud83d\\ude00', 'components': {'Mind': {'wait': 15e-1// x\n,}, "
        "'Route': {'laps': [1.0, +2, /**/],},},},],}// end",
        "{\xc2\xa0'entities':\xe3\x80\x80[{'components': {'Route': {'laps': ['1', 02]}, 'Mind': "
        "{'wait': ' 1500\xc2\xa0MS '}}, 'name': 'é // 😀', 'parent': null}], 'tickwork': 1.0,"
        "'$schema': 'scene.schema.json'}",
    };
    for (size_t i = 0; i < LENGTH(scenes); i++)
        assert_same_as_clean(quoted(scenes[i]), 0);
}

static size_t put_unit(unsigned char *to, uint32_t unit, size_t size, bool big)
{
    for (size_t i = 0; i < size; i++)
        to[big ? size - 1 - i : i] = (unsigned char)(unit >> 8 * i);
    return size;
}

static size_t widen(unsigned char *to, size_t unit, bool big, bool mark)
{
    size_t size = mark ? put_unit(to, 0xfeff, unit, big) : 0;
    for (const unsigned char *at = (const unsigned char *)quoted(clean); *at; at++) {
        if (*at < 0x80) size += put_unit(to + size, *at, unit, big);
        if (*at == 0xc3) size += put_unit(to + size, 0xe9, unit, big);
        if (*at == 0xf0 && unit == 2) size += put_unit(to + size, 0xd83d, unit, big);
        if (*at == 0xf0) size += put_unit(to + size, unit == 2 ? 0xde00 : 0x1f600, unit, big);
    }
    return size;
}

TEST(utf16_and_utf32_are_read_in_either_order_with_or_without_a_mark)
{
    unsigned char text[1024];
    for (int form = 0; form < 8; form++)
        assert_same_as_clean(text, widen(text, form & 1 ? 4 : 2, form & 2, form & 4));

    fresh_world();
    assert_status(try_load(.text = text, .length = widen(text, 2, false, true) - 1),
                  TKW_ERROR_DATA);
    assert_says("not valid Unicode");
}

TEST(half_a_utf16_pair_is_passed_over_in_a_comment_and_reported_in_a_string)
{
    static const char *const scenes[] = {"{'tickwork': 1 /* @ */}", "{'tickwork':\n '@'}"};
    fresh_world();
    for (size_t i = 0; i < LENGTH(scenes); i++) {
        unsigned char text[64];
        size_t size = 0;
        for (const char *at = quoted(scenes[i]); *at; at++)
            size += put_unit(text + size, *at == '@' ? 0xd83d : (uint32_t)*at, 2, false);
        assert_status(try_load(.text = text, .length = size), i ? TKW_ERROR_DATA : TKW_OK);
    }
    assert_says("2:2: '?' is not valid Unicode");
}

TEST(durations_are_exact)
{
    static const struct {
        const char *text;
        tkw_time time;
    } cases[] = {
        {"250ms", MS(250)},
        {"1.5 S", MS(1500)},
        {".1", MS(100)},
        {"-2 Seconds", MS(-2000)},
        {"1/60s", TKW_SECOND / 60},
        {"1 / 144", TKW_SECOND / 144},
        {"2min", 2 * TKW_MINUTE},
        {"0.5h", 30 * TKW_MINUTE},
        {"100000d", 2400000 * TKW_HOUR},
        {"5000µs", MS(5)},
        {"1e9ns", TKW_SECOND},
        {"1ns", 1},
        {"0.7ns", 0},
        {"NEVER", TKW_NEVER},
        {"10000000000.000000001", TKW_SECOND * 10000000000 + 1},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        tkw_time time;
        assert_true(tkw_parse_duration(cases[i].text, &time));
        assert_int_equal(time, cases[i].time);
    }
    static const char *const bad[] = {"",      "s",   "1,5s", "1 parsec", "1/0",  "1/-2",
                                      "1/2.5", "nan", "inf",  "1s 2ms",   "1e11", "1e99999999999",
                                      "1..2",  NULL};
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_false(tkw_parse_duration(bad[i], &(tkw_time){0}));
}

TEST(angles_take_units)
{
    load(ONE("'Mind': {'facing': '-180 °', 'spin': '45 DEG'}"));
    assert_exactly(its(Mind).facing, -3.14159274F);
    assert_exactly(its(Mind).spin, 0.7853981633974483);
    load(ONE("'Mind': {'facing': 2, 'spin': '0.1rad'}"));
    assert_exactly(its(Mind).facing, 2);
    assert_exactly(its(Mind).spin, 0.1);
}

/* By way of a double it would be a tie, and round down. */
TEST(a_float_is_rounded_once)
{
    load(ONE("'Scalars': {'f32': 1.00000005960464477539062500001}"));
    assert_exactly(its(Scalars).f32, 0x1.000002p0F);
}

TEST(a_path_may_be_in_any_script)
{
    fresh_world();
    static const char path[] = "сцена 場面.json";
    load(clean);
    assert_ok(tkw_scene_dump(world, &(tkw_dump_desc){.path = path}, NULL));
    fresh_world();
    assert_ok(try_load(.path = path));
    assert_int_equal(remove(path), 0);
    assert_int_equal(value_of(named("é // 😀"), Mind).wait, MS(1500));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
