/* The public API for fields: paths, walking, and numbers of any kind. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/fixture.h"

typedef struct {
    int16_t id;
    Position corners[3];
    TKW_ARRAY_OF(Position) route;
    uint8_t marks[2];
} Shape;

TKW_DESCRIBE(Shape,
             TKW_FIELDS(Shape, id, TKW_STRUCT(corners, Position),
                        TKW_GROWABLE_STRUCT(route, Position), marks),
             TKW_OLD_NAMES(TKW_WAS(corners, "points")));

static Position route[2] = {{1, 2}, {3, 4}};
static const Shape shape = {.id = -7,
                            .corners = {{0, 0}, {5, 6}, {7, 8}},
                            .route = {.items = route, .count = 2},
                            .marks = {9, 200}};

static tkw_path_end followed(const char *path)
{
    tkw_path_end end;
    assert_null(tkw_follow_path(TKW_TYPE_OF(Shape), &shape, path, &end));
    return end;
}

static double number_at(const char *path)
{
    const tkw_path_end end = followed(path);
    return tkw_number_to_double(tkw_number_read(end.field.kind, end.address));
}

TEST(a_path_leads_through_structs_arrays_growable_arrays_and_old_names)
{
    assert_exactly(number_at("id"), -7);
    assert_exactly(number_at("marks[1]"), 200);
    assert_exactly(number_at("corners[2].y"), 8);
    assert_exactly(number_at("points[1].x"), 5);
    assert_exactly(number_at("route[1].x"), 3);
    assert_int_equal(followed("corners[2].y").offset, offsetof(Shape, corners[2].y));
    assert_int_equal(followed("corners").field.size, sizeof shape.corners);
    assert_ptr_equal(followed("route[1].y").growable, &shape.route);
    assert_int_equal(followed("route[1].y").offset, sizeof(Position) + sizeof(float));
}

TEST(a_bad_path_says_what_is_wrong)
{
    static const char *const cases[][2] = {
        {"", "no such field"},         {"size", "no such field"},       {"id.x", "only a struct"},
        {"corners.x", "add an index"}, {"corners[3]", "so many"},       {"corners[-1]", "so many"},
        {"route[2]", "so many"},       {"corners[]", "as in [2]"},      {"corners[1", "as in [2]"},
        {"corners[1]x", "put a dot"},  {"corners[1].", "no such field"}};
    tkw_path_end end;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const char *fault = tkw_follow_path(TKW_TYPE_OF(Shape), &shape, cases[i][0], &end);
        assert_non_null(fault);
        assert_non_null(strstr(fault, cases[i][1]));
    }
    assert_non_null(tkw_follow_path(TKW_TYPE_OF(Shape), NULL, "route[0]", &end));
    assert_non_null(tkw_follow_path(TKW_TYPE_OF(Shape), &shape, "corners[0].z", &end));
    assert_string_equal(end.name, "z");
    assert_ptr_equal(end.holder, TKW_TYPE_OF(Position));
    assert_null(end.named);
}

TEST(an_index_cannot_wrap_around_or_follow_another)
{
    static const char *const cases[][2] = {{"marks[-18446744073709551615]", "so many"},
                                           {"marks[ -18446744073709551615]", "so many"},
                                           {"marks[18446744073709551617]", "so many"},
                                           {"marks[1][0][0]", "one index"},
                                           {"route[1][0].x", "one index"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const char *fault =
            tkw_follow_path(TKW_TYPE_OF(Shape), &shape, cases[i][0], &(tkw_path_end){0});
        assert_non_null(fault);
        assert_non_null(strstr(fault, cases[i][1]));
    }
}

static void note_field(const tkw_field *field, size_t offset, void *user)
{
    char *text = user;
    (void)snprintf(text + strlen(text), 32, "%s@%zu ", field->name, offset);
}

TEST(a_walk_visits_each_field_in_place_and_a_growable_one_once)
{
    char text[512] = "", expected[512];
    tkw_visit_fields(TKW_TYPE_OF(Shape), note_field, text);
    (void)snprintf(expected, sizeof expected,
                   "id@0 x@4 y@8 x@12 y@16 x@20 y@24 route@%zu marks@%zu ", offsetof(Shape, route),
                   offsetof(Shape, marks));
    assert_string_equal(text, expected);

    tkw_field items;
    const tkw_path_end end = followed("route");
    assert_ptr_equal(tkw_items_of(&end.field, end.address, &items), route);
    assert_int_equal(items.size, sizeof route);
    assert_false(items.growable);
}

static bool holds(tkw_kind kind, tkw_number number)
{
    unsigned char bytes[9], before[9];
    memset(bytes, 0x55, sizeof bytes);
    memcpy(before, bytes, sizeof bytes);
    if (!tkw_number_write(kind, bytes + 1, number)) {
        assert_memory_equal(bytes, before, sizeof bytes);
        return false;
    }
    const tkw_number back = tkw_number_read(kind, bytes + 1);
    assert_exactly(tkw_number_to_double(back), tkw_number_to_double(number));
    if (!back.is_real && !number.is_real) assert_int_equal(back.magnitude, number.magnitude);
    return true;
}

#define WHOLE(sign, size) ((tkw_number){.negative = (sign) < 0, .magnitude = (size)})
#define REAL(value) ((tkw_number){.is_real = true, .real = (value)})

TEST(a_number_is_written_only_where_it_fits_exactly)
{
    assert_true(holds(TKW_KIND_I8, WHOLE(-1, 128)));
    assert_false(holds(TKW_KIND_I8, WHOLE(1, 128)));
    assert_true(holds(TKW_KIND_U64, WHOLE(1, UINT64_MAX)));
    assert_false(holds(TKW_KIND_U64, WHOLE(-1, 1)));
    assert_true(holds(TKW_KIND_I64, WHOLE(-1, UINT64_C(1) << 63)));
    assert_false(holds(TKW_KIND_BOOL, WHOLE(1, 2)));
    assert_true(holds(TKW_KIND_F32, WHOLE(1, 1 << 24)));
    assert_false(holds(TKW_KIND_F32, WHOLE(1, (1 << 24) + 1)));
    assert_true(holds(TKW_KIND_I16, REAL(-3.0)));
    assert_false(holds(TKW_KIND_I16, REAL(0.5)));
    assert_false(holds(TKW_KIND_I32, REAL((double)NAN)));
    assert_false(holds(TKW_KIND_F32, REAL(0.1)));
    assert_false(holds(TKW_KIND_STRING, WHOLE(1, 0)));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
