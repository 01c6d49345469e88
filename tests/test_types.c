/* Describing and registering components and tags. */
#include <stdio.h>
#include <string.h>

#include "support/fixture.h"

typedef enum { CALM, ANGRY = 5, ASLEEP = -1 } Mood;
TKW_DESCRIBE_ENUM(Mood, CALM, ANGRY, ASLEEP);

typedef struct {
    bool flag;
    int8_t i8;
    uint8_t u8;
    char letter;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
    tkw_entity entity;
} Plain;
TKW_COMPONENT(Plain, TKW_FIELDS(Plain, flag, i8, u8, letter, i16, u16, i32, u32, i64, u64, f32, f64,
                                entity));

typedef struct {
    tkw_time since;
    float heading;
    Mood mood;
    Position home;
    void *cache;
} Marked;
TKW_COMPONENT(Marked, TKW_FIELDS(Marked, TKW_TIME(since), TKW_ANGLE(heading), TKW_ENUM(mood, Mood),
                                 TKW_STRUCT(home, Position), TKW_SKIP(cache)));

typedef struct {
    char title[12];
    int16_t scores[3];
    tkw_entity friends[2];
    tkw_time laps[2];
    Position path[4];
    float matrix[2][3];
} Arrays;
TKW_COMPONENT(Arrays, TKW_FIELDS(Arrays, title, scores, friends, TKW_TIME(laps),
                                 TKW_STRUCT(path, Position), TKW_AS(matrix, TKW_KIND_F32)));

typedef Number Renamed, Raw;
TKW_COMPONENT(Renamed, TKW_FIELDS(Renamed, value), .name = "game.Score");
TKW_COMPONENT(Raw);
TKW_TAG(RenamedTag, .name = "game.Hidden");

#define FIELDS(...) ((const tkw_field[]){__VA_ARGS__, {0}})
#define FIELD(field_name, at, bytes, field_kind)                                    \
    {                                                                               \
        .name = (field_name), .offset = (at), .size = (bytes), .kind = (field_kind) \
    }

/* Registers the type, and finds the field in the world's copy of it. */
static tkw_field field_of(const tkw_type *type, const char *name)
{
    assert_ok(tkw_register_type(world, type));
    const tkw_type *copy = tkw_type_find(world, type->c_name);
    for (const tkw_field *field = copy ? copy->fields : NULL; field && field->name; field++)
        if (strcmp(field->name, name) == 0) return *field;
    fail_msg("no field \"%s\"", name);
    return (tkw_field){0};
}

static tkw_type found(const char *name)
{
    const tkw_type *copy = tkw_type_find(world, name);
    assert_non_null(copy);
    return copy ? *copy : (tkw_type){0};
}

TEST(plain_fields_learn_their_kinds)
{
    static const struct {
        const char *name;
        tkw_kind kind;
    } expected[] = {
        {"flag", TKW_KIND_BOOL},     {"i8", TKW_KIND_I8},   {"u8", TKW_KIND_U8},
        {"letter", TKW_KIND_U8},     {"i16", TKW_KIND_I16}, {"u16", TKW_KIND_U16},
        {"i32", TKW_KIND_I32},       {"u32", TKW_KIND_U32}, {"i64", TKW_KIND_I64},
        {"u64", TKW_KIND_U64},       {"f32", TKW_KIND_F32}, {"f64", TKW_KIND_F64},
        {"entity", TKW_KIND_ENTITY},
    };
    for (size_t i = 0; i < LENGTH(expected); i++) {
        const tkw_field field = field_of(TKW_TYPE_OF(Plain), expected[i].name);
        assert_int_equal(field.kind, expected[i].kind);
        assert_int_equal(field.meaning, TKW_MEANS_NUMBER);
    }
    assert_int_equal(field_of(TKW_TYPE_OF(Plain), "f64").offset, offsetof(Plain, f64));
}

TEST(marks_give_fields_their_meanings)
{
    const tkw_type *marked = TKW_TYPE_OF(Marked);
    assert_int_equal(field_of(marked, "since").meaning, TKW_MEANS_TIME);
    assert_int_equal(field_of(marked, "heading").meaning, TKW_MEANS_ANGLE);
    assert_int_equal(field_of(marked, "mood").meaning, TKW_MEANS_ENUM);
    assert_int_equal(field_of(marked, "home").kind, TKW_KIND_STRUCT);
    assert_int_equal(field_of(marked, "cache").kind, TKW_KIND_SKIP);
}

TEST(an_enum_field_knows_its_constants)
{
    const tkw_type *mood = field_of(TKW_TYPE_OF(Marked), "mood").type;
    assert_true(mood && strcmp(mood->constants[1].name, "ANGRY") == 0);
    assert_true(mood && mood->constants[1].value == ANGRY && mood->constants[2].value == ASLEEP);
    assert_true(mood && !mood->constants[3].name);
}

TEST(an_array_has_the_kind_of_its_elements_and_the_size_of_all)
{
    const tkw_type *arrays = TKW_TYPE_OF(Arrays);
    assert_int_equal(field_of(arrays, "title").kind, TKW_KIND_STRING);
    assert_int_equal(field_of(arrays, "scores").kind, TKW_KIND_I16);
    assert_int_equal(field_of(arrays, "scores").size, 3 * sizeof(int16_t));
    assert_int_equal(field_of(arrays, "friends").kind, TKW_KIND_ENTITY);
    assert_int_equal(field_of(arrays, "laps").meaning, TKW_MEANS_TIME);
    assert_int_equal(field_of(arrays, "path").size, 4 * sizeof(Position));
    assert_int_equal(field_of(arrays, "matrix").kind, TKW_KIND_F32);
}

TEST(a_value_keeps_every_field_through_settling)
{
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Marked, {MS(5), 1.5F, ASLEEP, {3, 4}, &seen}));
    assert_ok(tkw_set(world, e, Arrays, {.title = "knight", .path[3] = {7, 8}, .friends[1] = e}));
    assert_ok(tkw_settle(world));
    assert_int_equal(value_of(e, Marked).since, MS(5));
    assert_true(value_of(e, Marked).mood == ASLEEP);
    assert_exactly(value_of(e, Marked).home.y, 4);
    assert_ptr_equal(value_of(e, Marked).cache, &seen);
    assert_string_equal(value_of(e, Arrays).title, "knight");
    assert_exactly(value_of(e, Arrays).path[3].x, 7);
    assert_same(value_of(e, Arrays).friends[1], e);
}

TEST(add_gives_the_defaults_or_else_zeros)
{
    const tkw_entity e = spawn_with(Health, Number, Anchor);
    assert_int_equal(value_of(e, Health).points, 100);
    assert_int_equal(value_of(e, Number).value, 0);
    assert_int_equal(value_of(e, Anchor).value, 0);
}

TEST(a_name_overrides_the_c_name)
{
    spawn_with(Renamed, RenamedTag);
    assert_int_equal(found("game.Score").size, sizeof(Renamed));
    assert_int_equal(found("game.Hidden").size, 0);
    assert_null(tkw_type_find(world, "Renamed"));
}

TEST(a_component_needs_no_field_list)
{
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Raw, {7}));
    assert_int_equal(value_of(e, Raw).value, 7);
}

TEST(registering_twice_is_harmless)
{
    const tkw_entity e = spawn_with(Health);
    const tkw_type *copy = tkw_type_find(world, "Health");
    assert_ok(tkw_register(world, Health));
    assert_ptr_equal(tkw_type_find(world, "Health"), copy);
    assert_int_equal(value_of(e, Health).points, 100);
}

static void ignore(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
}

TEST(a_write_or_a_system_registers)
{
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Position, {1, 2}));
    assert_ok(tkw_add(world, e, Frozen));
    add_system(.query.none = TKW_TYPES(Health), .each = ignore);
    assert_non_null(tkw_type_find(world, "Position"));
    assert_non_null(tkw_type_find(world, "Frozen"));
    assert_non_null(tkw_type_find(world, "Health"));
}

TEST(a_read_never_registers)
{
    const tkw_entity e = tkw_spawn(world);
    assert_null(tkw_get(world, e, Position));
    assert_false(tkw_has(world, e, Position));
    assert_count(0, .all = TKW_TYPES(Position));
    assert_count(1, .none = TKW_TYPES(Position));
    tkw_iter it = tkw_iterate(world, QUERY(.any = TKW_TYPES(Position)));
    assert_false(tkw_next(&it));
    assert_null(tkw_type_find(world, "Position"));
}

TEST(a_type_made_at_run_time_is_copied_whole)
{
    char names[3][8] = {"Mana", "pool", "level"};
    int32_t defaults = 42;
    tkw_field inner_fields[] = {FIELD(names[2], 0, 4, TKW_KIND_I32), {0}};
    tkw_type inner = {.name = "Pool", .fields = inner_fields, .size = 4, .align = 4};
    tkw_field fields[] = {{.name = names[1], .size = 4, .kind = TKW_KIND_STRUCT, .type = &inner},
                          {0}};
    tkw_type made = {
        .name = names[0], .fields = fields, .defaults = &defaults, .size = 4, .align = 4};
    assert_ok(tkw_register_type(world, &made));
    memset(names, 0, sizeof names);
    memset(&defaults, 0, sizeof defaults);
    memset(inner_fields, 0, sizeof inner_fields);
    memset(&inner, 0, sizeof inner);
    memset(fields, 0, sizeof fields);
    memset(&made, 0, sizeof made);

    const tkw_type *mana = tkw_type_find(world, "Mana");
    const tkw_entity e = spawn_with_types((tkw_types){{mana}});
    assert_int_equal(*(int32_t *)existing_value(e, mana), 42);
    assert_true(mana && strcmp(mana->fields[0].name, "pool") == 0);
    assert_true(mana && strcmp(mana->fields[0].type->fields[0].name, "level") == 0);
}

TEST(one_variable_can_describe_hundreds_of_types_in_turn)
{
    enum { TYPES = 300 };
    const tkw_type *types[TYPES] = {NULL};
    const tkw_entity e = tkw_spawn(world);
    char name[16];
    const tkw_type made = {.name = name, .size = 4, .align = 4};
    for (int32_t i = 0; i < TYPES; i++) {
        (void)snprintf(name, sizeof name, "Made%d", (int)i);
        assert_ok(tkw_register_type(world, &made));
        types[i] = tkw_type_find(world, name);
        assert_ok(tkw_set_value(world, e, types[i], &i));
    }
    assert_ok(tkw_settle(world));
    for (int32_t i = 0; i < TYPES; i++)
        assert_int_equal(*(int32_t *)existing_value(e, types[i]), i);
}

TEST(a_second_descriptor_with_the_same_layout_is_the_same_component)
{
    const tkw_type twin = *TKW_TYPE_OF(Health);
    const tkw_entity e = spawn_with(Health);
    assert_ptr_equal(tkw_get_value(world, e, &twin), tkw_get(world, e, Health));
    assert_count(1, .all = {{&twin}});
    assert_ok(tkw_set_value(world, e, &twin, &(Health){7}));
    assert_int_equal(value_of(e, Health).points, 7);
}

TEST(a_second_descriptor_with_another_layout_is_refused)
{
    const tkw_type impostors[] = {
        {.name = "Health",
         .size = 8,
         .align = 4,
         .fields = FIELDS(FIELD("points", 0, 8, TKW_KIND_I32))},
        {.name = "Health",
         .size = 4,
         .align = 4,
         .fields = FIELDS(FIELD("points", 0, 4, TKW_KIND_F32))},
        {.name = "Health",
         .size = 4,
         .align = 4,
         .fields = FIELDS(FIELD("hearts", 0, 4, TKW_KIND_I32))},
        {.name = "Health"},
    };
    const tkw_entity e = spawn_with(Health);
    for (size_t i = 0; i < LENGTH(impostors); i++) {
        assert_refused(tkw_register_type(world, &impostors[i]), TKW_ERROR_TYPE, "Health");
        assert_refused(tkw_add_type(world, e, &impostors[i]), TKW_ERROR_TYPE, "Health");
    }
    assert_int_equal(value_of(e, Health).points, 100);
}

TEST(a_descriptor_with_another_layout_reaches_no_values)
{
    const tkw_type impostor = {.name = "Health", .size = 64, .align = 4};
    const tkw_entity e = spawn_with(Health);
    assert_null(tkw_get_value(world, e, &impostor));
    assert_logged_once(TKW_ERROR_TYPE, "Health");
    assert_refused(tkw_remove_type(world, e, &impostor), TKW_ERROR_TYPE, "Health");
    const tkw_system_desc desc = {.query.all = {{&impostor}}, .each = ignore};
    assert_int_equal(tkw_system_add(world, &desc).id, 0);
    assert_logged_once(TKW_ERROR_TYPE, "Health");
    assert_true(tkw_has(world, e, Health));
}

typedef struct {
    int *pointer;
} WithPointer;
TKW_COMPONENT(WithPointer, TKW_FIELDS(WithPointer, pointer));

TEST(an_unmarked_pointer_is_refused_with_the_remedy)
{
    assert_refused(tkw_register(world, WithPointer), TKW_ERROR_TYPE, "WithPointer", "pointer",
                   "TKW_SKIP");
    assert_null(tkw_type_find(world, "WithPointer"));
}

typedef struct {
    Position where;
} WithStruct;
TKW_COMPONENT(WithStruct, TKW_FIELDS(WithStruct, where));

TEST(an_unmarked_struct_is_refused_with_the_remedy)
{
    const tkw_entity e = tkw_spawn(world);
    assert_refused(tkw_add(world, e, WithStruct), TKW_ERROR_TYPE, "WithStruct", "where",
                   "TKW_STRUCT");
    assert_false(tkw_has(world, e, WithStruct));
}

typedef struct {
    int32_t first, second, third;
} NoFirst, NoSecond, NoThird, Twice, Shuffled;
TKW_COMPONENT(NoFirst, TKW_FIELDS(NoFirst, second, third));
TKW_COMPONENT(NoSecond, TKW_FIELDS(NoSecond, first, third));
TKW_COMPONENT(NoThird, TKW_FIELDS(NoThird, first, second));
TKW_COMPONENT(Twice, TKW_FIELDS(Twice, first, second, second, third));
TKW_COMPONENT(Shuffled, TKW_FIELDS(Shuffled, third, first, second));

TEST(a_gap_that_padding_cannot_explain_is_refused)
{
    assert_refused(tkw_register(world, NoFirst), TKW_ERROR_TYPE, "NoFirst");
    assert_refused(tkw_register(world, NoSecond), TKW_ERROR_TYPE, "NoSecond");
    assert_refused(tkw_register(world, NoThird), TKW_ERROR_TYPE, "NoThird");
}

TEST(fields_may_be_listed_in_any_order)
{
    assert_ok(tkw_register(world, Shuffled));
}

typedef union {
    int32_t whole;
    float real;
} Either;
TKW_COMPONENT(Either, TKW_FIELDS(Either, whole, real));

TEST(fields_that_overlap_are_refused)
{
    assert_refused(tkw_register(world, Either), TKW_ERROR_TYPE, "Either");
    assert_refused(tkw_register(world, Twice), TKW_ERROR_TYPE, "Twice", "second");
}

typedef struct {
    float seconds;
} FloatTime;
typedef Number ShortTime, WholeAngle;
TKW_COMPONENT(FloatTime, TKW_FIELDS(FloatTime, TKW_TIME(seconds)));
TKW_COMPONENT(ShortTime, TKW_FIELDS(ShortTime, TKW_TIME(value)));
TKW_COMPONENT(WholeAngle, TKW_FIELDS(WholeAngle, TKW_ANGLE(value)));

TEST(a_mark_on_the_wrong_kind_of_number_is_refused)
{
    assert_refused(tkw_register(world, FloatTime), TKW_ERROR_TYPE, "FloatTime", "seconds");
    assert_refused(tkw_register(world, ShortTime), TKW_ERROR_TYPE, "ShortTime", "value");
    assert_refused(tkw_register(world, WholeAngle), TKW_ERROR_TYPE, "WholeAngle", "value");
}

typedef struct {
    WithPointer inner;
} Outer;
TKW_COMPONENT(Outer, TKW_FIELDS(Outer, TKW_STRUCT(inner, WithPointer)));

TEST(a_fault_in_a_nested_struct_is_refused)
{
    assert_refused(tkw_register(world, Outer), TKW_ERROR_TYPE, "pointer");
}

TEST(faulty_descriptions_made_at_run_time_are_refused)
{
    const tkw_type faulty[] = {
        {.name = "Odd", .size = 6, .align = 3},
        {.name = "Ragged", .size = 6, .align = 4},
        {.name = "Vast", .size = 8192, .align = 8192},
        {.name = "Outside",
         .size = 4,
         .align = 4,
         .fields = FIELDS(FIELD("a", 0, 8, TKW_KIND_I32))},
        {.name = "Wrapped",
         .size = 4,
         .align = 4,
         .fields = FIELDS(FIELD("a", SIZE_MAX - 3, 8, TKW_KIND_I32))},
        {.name = "Partial",
         .size = 6,
         .align = 2,
         .fields = FIELDS(FIELD("a", 0, 6, TKW_KIND_I32))},
        {.name = "Typeless",
         .size = 4,
         .align = 4,
         .fields = FIELDS(FIELD("a", 0, 4, TKW_KIND_STRUCT))},
    };
    for (size_t i = 0; i < LENGTH(faulty); i++) {
        assert_refused(tkw_register_type(world, &faulty[i]), TKW_ERROR_TYPE, faulty[i].name);
        assert_null(tkw_type_find(world, faulty[i].name));
    }
}

TEST(a_type_with_no_name_is_refused)
{
    const tkw_type nameless = {.size = 4, .align = 4};
    assert_refused(tkw_register_type(world, &nameless), TKW_ERROR_TYPE, "name");
}

TEST(a_type_that_contains_itself_is_refused)
{
    tkw_field fields[] = {FIELD("self", 0, 4, TKW_KIND_STRUCT), {0}};
    const tkw_type loop = {.name = "Loop", .fields = fields, .size = 4, .align = 4};
    fields[0].type = &loop;
    assert_refused(tkw_register_type(world, &loop), TKW_ERROR_TYPE, "Loop");
}

TEST(a_null_type_is_refused)
{
    const tkw_entity e = tkw_spawn(world);
    assert_refused(tkw_register_type(world, NULL), TKW_ERROR_ARGUMENT, "");
    assert_refused(tkw_add_type(world, e, NULL), TKW_ERROR_ARGUMENT, "");
    assert_refused(tkw_set_value(world, e, NULL, &e), TKW_ERROR_ARGUMENT, "");
    assert_refused(tkw_remove_type(world, e, NULL), TKW_ERROR_ARGUMENT, "");
}

typedef Aligned AlignedAnchor;
TKW_COMPONENT(AlignedAnchor, TKW_FIELDS(AlignedAnchor, value), .stable = true);

TEST(over_aligned_values_are_aligned_wherever_they_lie)
{
    enum { COUNT = 200 };
    const tkw_entity *entities = spawn_numbered(COUNT, TKW_TYPES(Aligned, AlignedAnchor));
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < COUNT; i++) {
            assert_true(is_aligned(tkw_get(world, entities[i], Aligned), _Alignof(Aligned)));
            assert_true(is_aligned(tkw_get(world, entities[i], AlignedAnchor), _Alignof(Aligned)));
        }
        assert_ok(tkw_settle(world));
    }
}

typedef struct {
    uint8_t bytes[100000];
} Huge;
TKW_COMPONENT(Huge, TKW_FIELDS(Huge, bytes));

TEST(a_very_large_component_keeps_its_value)
{
    static Huge huge;
    const tkw_entity *entities = spawn_numbered(3, TKW_TYPES(Position));
    for (int i = 0; i < 3; i++) {
        memset(&huge, i + 1, sizeof huge);
        assert_ok(tkw_set_value(world, entities[i], TKW_TYPE_OF(Huge), &huge));
    }
    assert_ok(tkw_destroy(world, entities[0]));
    assert_ok(tkw_settle(world));
    assert_memory_equal(&value_of(entities[2], Huge), &huge, sizeof huge);
}

TEST(a_field_that_cannot_be_what_it_is_marked_as_is_refused)
{
    const struct {
        tkw_field field;
        const char *words;
    } cases[] = {
        {{.kind = TKW_KIND_F64, .meaning = TKW_MEANS_ENUM}, "an enum or an integer"},
        {{.kind = TKW_KIND_I64, .meaning = TKW_MEANS_ENUM}, "TKW_DESCRIBE_ENUM"},
        {{.kind = TKW_KIND_I64, .meaning = TKW_MEANS_LINK_CLEAR}, "one tkw_entity"},
        {{.kind = TKW_KIND_ENTITY, .meaning = TKW_MEANS_NODE}, "one tkw_node"},
        {{.kind = TKW_KIND_SKIP, .meaning = TKW_MEANS_NEEDS}, "name a type"},
        {{.kind = TKW_KIND_I64, .growable = true}, "TKW_ARRAY_OF"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        tkw_field fields[2] = {cases[i].field};
        fields[0].name = "odd";
        fields[0].size = 8;
        assert_refused(
            tkw_register_type(world, &(tkw_type){"Thing", fields, .size = 8, .align = 8}),
            TKW_ERROR_TYPE, "Thing.odd", cases[i].words);
    }
}

typedef Target Aim;
TKW_DESCRIBE(Aim, TKW_FIELDS(Aim, TKW_LINK(entity, CLEAR)));

typedef struct {
    Aim aim;
} Turret;
TKW_COMPONENT(Turret, TKW_FIELDS(Turret, TKW_STRUCT(aim, Aim)));

typedef Number Backwards;
TKW_COMPONENT(Backwards, TKW_FIELDS(Backwards, value), TKW_OLD_NAMES(TKW_WAS(amount, "value")));

TEST(a_nested_link_and_an_old_name_of_no_field_are_refused)
{
    assert_refused(tkw_register(world, Turret), TKW_ERROR_TYPE, "Aim.entity", "own field");
    assert_refused(tkw_register(world, Backwards), TKW_ERROR_TYPE, "amount", "present name first");
}

TEST(a_namesake_is_told_what_it_differs_in)
{
    assert_ok(tkw_register(world, Health));
    const tkw_type health = *TKW_TYPE_OF(Health);
    tkw_type others[] = {health, health, health, health};
    others[0].version = 2;
    others[1].stable = true;
    others[2].defaults = NULL;
    others[3].defaults = &(Health){99};
    const char *const *words = WORDS(".version", ".stable", "defaults", "defaults");
    for (size_t i = 0; i < LENGTH(others); i++)
        assert_refused(tkw_register_type(world, &others[i]), TKW_ERROR_TYPE, "Health", words[i]);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
