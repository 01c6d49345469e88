/* Loading a save into a program whose types and systems have changed. */
#include <math.h>
#include <string.h>

#include "support/saving.h"
#include "support/timeline.h"
#include "support/walk.h"

/* A version of one component. */
#define THING(T, ...) TKW_COMPONENT(T, .name = "Thing", __VA_ARGS__)

static const tkw_entity e = {1, 1};

#define save_one(T, ...) (reopen_world(), tkw_set(world, tkw_spawn(world), T, __VA_ARGS__), save())
#define load_as(T) (reopen_world(), tkw_register(world, T), load())

typedef struct {
    int16_t hp;
    float x, dropped;
    uint8_t level;
} First;
THING(First, TKW_FIELDS(First, hp, x, dropped, level));

typedef struct {
    double x;
    int32_t level, added;
    int64_t points;
    tkw_string motto;
} Second;
TKW_COMPONENT(Second, TKW_FIELDS(Second, x, level, added, points, TKW_STRING(motto)),
              TKW_DEFAULTS(Second, {.added = 7, .points = 1, .motto.text = "new"}),
              TKW_OLD_NAMES("Ancient", "Thing", TKW_WAS(points, "hp")));

static void assert_second(const Second *value, int hp)
{
    assert_non_null(value);
    assert_true(value->points == hp && value->level == 200 && value->added == 7);
    assert_exactly(value->x, 0.1F);
    assert_string_equal(value->motto.text, "new");
}

TEST(fields_can_be_added_dropped_reordered_renamed_and_widened_and_their_type_renamed)
{
    const tkw_entity *all = spawn_numbered(1500, TKW_TYPES(Frozen));
    for (int i = 0; i < 1500; i += i < 1200 ? 1 : 50)
        assert_ok(tkw_set(world, all[i], First, {(int16_t)-i, 0.1F, 5, 200}));
    run_steps(1);
    assert_ok(tkw_destroy(world, all[3]));
    save();
    reopen_world();
    add_system(.query.all = TKW_TYPES(Second, Number, Frozen), .inserted = note_inserted);
    assert_ok(load());
    for (int round = 0; round < 2; round++) {
        assert_count(1205, .all = TKW_TYPES(Second));
        for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Second))); tkw_next(&it);)
            assert_second(&value_of(it.entity, Second), -value_of(it.entity, Number).value);
        run_steps(40);
        save();
        assert_ok(load());
    }
    assert_ok(load(.merge = true));
    assert_count(2410, .all = TKW_TYPES(Second));
}

static bool converts(tkw_kind from, size_t from_size, const void *old, tkw_kind to, size_t size)
{
    const tkw_field fields[2][2] = {{{"n", 0, from_size, .kind = from}},
                                    {{"n", 0, size, .kind = to}}};
    const tkw_type before = {"Thing", fields[0], .size = from_size, .align = from_size},
                   after = {"Thing", fields[1], .size = size, .align = size};
    reopen_world();
    assert_ok(tkw_set_value(world, tkw_spawn(world), &before, old));
    save();
    reopen_world();
    assert_ok(tkw_register_type(world, &after));
    if (!load()) return true;
    assert_logged_once(TKW_ERROR_TYPE, "Thing.n of entity 1v1", "no longer fits", ".migrate");
    return false;
}

#define CONVERTS(A, a, value, B, b) \
    converts(TKW_KIND_##a, sizeof(A), &(A){value}, TKW_KIND_##b, sizeof(B))
#define assert_converts(A, a, value, B, b)                                                        \
    assert_true(CONVERTS(A, a, value, B, b));                                                     \
    assert_memory_equal(tkw_get_value(world, e, tkw_type_find(world, "Thing")), &(B){(B)(value)}, \
                        sizeof(B))

TEST(a_number_takes_another_kind_only_if_it_fits_exactly)
{
    assert_converts(int64_t, I64, -128, int8_t, I8);
    assert_converts(uint64_t, U64, INT64_MAX, int64_t, I64);
    assert_converts(int64_t, I64, INT64_MIN, float, F32);
    assert_converts(double, F64, -3, int16_t, I16);
    assert_converts(double, F64, 0.25, float, F32);
    assert_converts(double, F64, (double)INFINITY, float, F32);
    assert_converts(bool, BOOL, true, double, F64);
    assert_converts(int32_t, I32, 1, bool, BOOL);
    assert_false(CONVERTS(int64_t, I64, -129, int8_t, I8));
    assert_false(CONVERTS(int32_t, I32, 128, int8_t, I8));
    assert_false(CONVERTS(int8_t, I8, -1, uint64_t, U64));
    assert_false(CONVERTS(uint64_t, U64, UINT64_MAX, double, F64));
    assert_false(CONVERTS(int32_t, I32, 16777217, float, F32));
    assert_false(CONVERTS(float, F32, 0.5F, int32_t, I32));
    assert_false(CONVERTS(double, F64, 0.1, float, F32));
    assert_false(CONVERTS(double, F64, 1e39, float, F32));
    assert_false(CONVERTS(double, F64, -1e39, float, F32));
    assert_false(CONVERTS(double, F64, (double)NAN, int32_t, I32));
    assert_false(CONVERTS(int32_t, I32, 2, bool, BOOL));
}

typedef struct {
    int32_t mood;
} Moody, Moodier;
static const tkw_type old_moods = {
    "Mood", .size = 4, .align = 4,
    .constants = (const tkw_constant[]){{"CALM", 0}, {"CROSS", 1}, {"SAD", 2}, {"SHY", 3}, {0}}};
static const tkw_type new_moods = {
    "Mood", .size = 4, .align = 4,
    .constants = (const tkw_constant[]){{"CALM", 3}, {"CROSS", 0}, {"GLUM", 2}, {0}}};
THING(Moody, .fields = (const tkw_field[]){
                 {"mood", 0, 4, TKW_KIND_I32, TKW_MEANS_ENUM, .type = &old_moods}, {0}});
THING(Moodier, .fields = (const tkw_field[]){
                   {"mood", 0, 4, TKW_KIND_I32, TKW_MEANS_ENUM, .type = &new_moods}, {0}});

TEST(constants_are_followed_by_name_and_one_that_has_gone_is_refused)
{
    for (int32_t mood = 0; mood < 3; mood++) {
        save_one(Moody, {mood});
        assert_ok(load_as(Moodier));
        assert_int_equal(value_of(e, Moodier).mood, ((int[]){3, 0, 2})[mood]);
    }
    save_one(Moody, {9});
    assert_ok(load_as(Moodier));
    assert_int_equal(value_of(e, Moodier).mood, 9);
    save_one(Moody, {3});
    assert_refused(load_as(Moodier), TKW_ERROR_TYPE, "Thing.mood", "constant");
}

typedef struct {
    int16_t scores[3];
    char title[8];
    First inner[2];
} Fixed;
THING(Fixed, TKW_FIELDS(Fixed, scores, title, TKW_STRUCT(inner, First)));

typedef struct {
    double x;
    int32_t added, hp;
} Inner;
TKW_DESCRIBE(Inner, TKW_FIELDS(Inner, x, added, hp), TKW_DEFAULTS(Inner, {.added = 7}));

typedef struct {
    TKW_ARRAY_OF(int64_t) scores;
    tkw_string title;
    TKW_ARRAY_OF(Inner) inner;
} Growable;
THING(Growable, TKW_FIELDS(Growable, TKW_GROWABLE(scores), TKW_STRING(title),
                           TKW_GROWABLE_STRUCT(inner, Inner)));

typedef struct {
    int8_t scores[2];
    char title[4];
} Short;
THING(Short, TKW_FIELDS(Short, scores, title));

TEST(arrays_and_strings_become_growable_fixed_or_shorter_if_nothing_is_cut_off)
{
    save_one(Fixed, {{1, -2, 3}, "rover", {{.hp = 4}, {.hp = 5, .x = 6}}});
    assert_refused(load_as(Short), TKW_ERROR_TYPE, "Thing.scores", "more items");
    assert_ok(load_as(Growable));
    const Growable *grown = &value_of(e, Growable);
    assert_true(grown->scores.count == 3 && grown->scores.items[1] == -2);
    assert_true(grown->title.length == 5 && grown->inner.count == 2);
    assert_true(grown->inner.items[1].hp == 5 && grown->inner.items[1].added == 7);

    save();
    assert_ok(load_as(Fixed));
    assert_string_equal(value_of(e, Fixed).title, "rover");
    assert_true(value_of(e, Fixed).scores[2] == 3 && is_exactly(value_of(e, Fixed).inner[1].x, 6));

    save_one(Fixed, {{1, -2, 0}, "rove", {{0}}});
    assert_refused(load_as(Short), TKW_ERROR_TYPE, "Thing.title", "text");
    save_one(Fixed, {{1, -2, 0}, "row", {{0}}});
    assert_ok(load_as(Short));
    assert_memory_equal(&value_of(e, Short), &((Short){{1, -2}, "row"}), sizeof(Short));
}

TKW_TAG(Mark, .name = "Thing");

TEST(a_tag_becomes_a_component_with_its_defaults_and_a_component_a_tag)
{
    assert_ok(tkw_keep_together(world, TKW_TYPES(Mark)));
    spawn_numbered(100, TKW_TYPES(Mark));
    run_steps(1);
    save();
    reopen_world();
    assert_ok(tkw_register(world, Second));
    assert_ok(tkw_register(world, Number));
    assert_ok(load());
    run_steps(40);
    assert_count(100, .all = TKW_TYPES(Second));
    assert_string_equal(value_of(e, Second).motto.text, "new");

    save_one(Growable, {.title.text = "lost"});
    assert_ok(load_as(Mark));
    run_steps(1);
    assert_true(tkw_has(world, e, Mark));
}

typedef struct {
    float seconds;
    TKW_ARRAY_OF(Position) path;
    int32_t kept, flags;
} Dated;
THING(Dated, TKW_FIELDS(Dated, seconds, TKW_GROWABLE_STRUCT(path, Position), kept, flags));

typedef struct {
    tkw_time seconds;
    int32_t kept;
    float last_y;
    tkw_string flags;
} Modern, Unassisted;

static tkw_status upgrade(void *value, const tkw_old_value *old)
{
    Modern *modern = value;
    assert_true(old->type->version == 0 && modern->kept == 9 && modern->seconds == 0);
    assert_null(tkw_old_field(old, "path[2]"));
    assert_null(tkw_old_field(old, "kept.x"));
    assert_exactly(tkw_old_number(old, "missing"), 0);
    modern->seconds = tkw_seconds(tkw_old_number(old, "seconds"));
    modern->last_y = ((const Position *)tkw_old_field(old, "path[1]"))->y;
    modern->flags.text = "flagged";
    return tkw_old_number(old, "path[0].x") < 0 ? TKW_ERROR_DATA : TKW_OK;
}

THING(Unassisted, TKW_FIELDS(Unassisted, TKW_TIME(seconds), kept, last_y, TKW_STRING(flags)));
THING(Modern, TKW_FIELDS(Modern, TKW_TIME(seconds), kept, last_y, TKW_STRING(flags)), .version = 2,
      .migrate = upgrade);

TEST(a_callback_does_the_rest_once_and_an_older_program_refuses_the_result)
{
    save_one(Dated, {2, {(Position[]){{1, 2}, {3, 4}}, 2, 0}, 9, 1});
    assert_refused(load_as(Unassisted), TKW_ERROR_TYPE, "Thing.seconds", "tkw_time", ".version");
    for (int round = 0; round < 2; round++) {
        assert_ok(load_as(Modern));
        assert_true(value_of(e, Modern).seconds == 2 * TKW_SECOND);
        assert_exactly(value_of(e, Modern).last_y, 4);
        assert_string_equal(value_of(e, Modern).flags.text, "flagged");
        save();
    }
    assert_refused(load_as(Unassisted), TKW_ERROR_VERSION, "Thing", "newer program");

    save_one(Dated, {2, {(Position[]){{-1, 2}, {3, 4}}, 2, 0}, 9, 1});
    assert_refused(load_as(Modern), TKW_ERROR_DATA, ".migrate refused the Thing of entity 1v1");
    assert_int_equal(tkw_count(world, NULL), 0);
}

typedef Number Metres, Centimetres, Bytes;

static tkw_status rescale(void *value, const tkw_old_value *old)
{
    (void)old;
    ((Centimetres *)value)->value *= 100;
    return TKW_OK;
}

THING(Metres, TKW_FIELDS(Metres, value));
THING(Centimetres, TKW_FIELDS(Centimetres, value), .version = 1, .migrate = rescale,
      .stable = true);
TKW_COMPONENT(Bytes, .name = "Thing");

TEST(a_new_version_needs_no_new_layout_and_raw_bytes_need_the_same_size)
{
    save_one(Metres, {3});
    assert_ok(load_as(Centimetres));
    assert_int_equal(value_of(e, Centimetres).value, 300);
    save_one(Bytes, {3});
    assert_ok(load_as(Metres));
    assert_int_equal(value_of(e, Metres).value, 3);
    assert_refused(load_as(First), TKW_ERROR_TYPE, "Thing of entity 1v1", "TKW_FIELDS");
}

typedef Position Flat, Upright;
THING(Flat, TKW_FIELDS(Flat, x, y));
static const tkw_field upright_fields[] = {
    {"y", 0, 4, .kind = TKW_KIND_F32}, {"z", 4, 4, .kind = TKW_KIND_F32}, {0}};
THING(Upright, .fields = upright_fields, TKW_OLD_NAMES(TKW_WAS(z, "y")));

TEST(a_name_that_has_passed_to_another_field_takes_its_value_along)
{
    save_one(Flat, {1, 2});
    for (int round = 0; round < 2; round++) {
        assert_ok(load_as(Upright));
        assert_memory_equal(&value_of(e, Upright), &((Upright){0, 2}), sizeof(Upright));
        save();
    }
}

typedef struct {
    tkw_entity prey, rival;
    tkw_node place;
} Loose;
THING(Loose, TKW_FIELDS(Loose, prey, TKW_LINK(rival, CLEAR), TKW_NODE(place)));

typedef struct {
    tkw_node node;
    TKW_REF(Health) health;
    tkw_entity foe, prey;
} Bound;
TKW_COMPONENT(Bound,
              TKW_FIELDS(Bound, TKW_NODE(node), TKW_WANTS(health, Health, NULL),
                         TKW_LINK(foe, CLEAR), TKW_LINK(prey, DESTROY)),
              TKW_OLD_NAMES("Thing", TKW_WAS(node, "place"), TKW_WAS(foe, "rival")));

TEST(links_and_lists_follow_their_new_names_and_new_ones_are_bound)
{
    cast("ABPR");
    for (const char *letter = "BA"; *letter; letter++) {
        assert_ok(tkw_set(world, the(*letter), Loose, {.prey = the('P'), .rival = the('R')}));
        assert_ok(
            tkw_list_push_back(world, (tkw_list){.node = TKW_KEY(Loose, place)}, the(*letter)));
    }
    assert_ok(tkw_add(world, the('A'), Health));
    save();
    reopen_world();
    cast("ABPR");
    assert_ok(tkw_register(world, Bound));
    assert_ok(tkw_register(world, Health));
    assert_ok(load());
    assert_walk(tkw_list_forward(world, (tkw_list){.node = TKW_KEY(Bound, node)}), "BA");
    assert_walk(tkw_referrers(world, TKW_KEY(Bound, foe), the('R')), "BA");
    assert_non_null(tkw_use(world, value_of(the('A'), Bound).health, Health));
    assert_ok(tkw_destroy(world, the('P')));
    assert_string_equal(survivors(), "R");
}

typedef struct {
    int64_t points;
    int32_t added;
} Small;
TKW_COMPONENT(Small, TKW_FIELDS(Small, points, added), TKW_DEFAULTS(Small, {.added = 7}),
              TKW_OLD_NAMES("Thing", TKW_WAS(points, "hp")));

static void note_small(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx, (void)entity;
    note("%d/%d", (int)((const Small *)value)->points, (int)((const Small *)value)->added);
}

static void ring(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer;
    note_small(ctx, owner, payload);
}

static void read_inbox(tkw_ctx *ctx)
{
    for (Small small; tkw_receive(ctx, Small, &small, NULL);)
        note_small(ctx, e, &small);
}

static const tkw_type *stock_type;

static void write_stock(const void *state, tkw_writer *out)
{
    tkw_put_value(out, stock_type, state);
}

static tkw_status read_stock(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    (void)allocator;
    return tkw_take_value(in, stock_type, state) ? TKW_OK : TKW_ERROR_DATA;
}

static void *set_up(const tkw_type *type, const char *reader)
{
    reopen_world();
    stock_type = type;
    add_callback("ring", ring, NULL, type);
    add_system(reader, .events = {{type}}, .update = read_inbox, .old_names = {"ear"});
    return tkw_part_add(
        world, &(tkw_part_desc){"stock", type->size, .write = write_stock, .read = read_stock});
}

static bool load_everywhere(size_t first, size_t count)
{
    const Small *stock = set_up(TKW_TYPE_OF(Small), "listener");
    refuse_allocations(first, count);
    if (ran_out_of_memory(load())) {
        assert_true(stock->points == 0 && !tkw_find(world, Small, "bank"));
        assert_ok(load());
    }
    note_small(NULL, e, stock);
    note_small(NULL, e, tkw_find(world, Small, "bank"));
    run_steps(5);
    assert_trace("1/7 2/7 3/7 4/7 5/7 6/7");
    return world_heap.refusals > 0;
}

TEST(parts_services_events_and_timers_are_migrated_too_or_for_want_of_memory_none)
{
    ((First *)set_up(TKW_TYPE_OF(First), "ear"))->hp = 1;
    tkw_service_add(world,
                    &(tkw_service_desc){TKW_TYPE_OF(First), "bank", .value = &(First){.hp = 2}});
    assert_ok(tkw_send(world, NO_ENTITY, First, {.hp = 3}));
    assert_ok(tkw_post(world, NO_ENTITY, First, {.hp = 4}));
    assert_ok(tkw_post_after(world, MS(2), NO_ENTITY, First, {.hp = 5}));
    start_timer("ring", MS(4), .payload = &(First){.hp = 6});
    save();
    assert_in_range(refuse_from_each_allocation(load_everywhere, 1), 20, 1000);
}

TEST(a_renamed_system_keeps_its_state_its_members_and_their_deadlines)
{
    add_delayed(.name = "fuse", .expired = note_expiry, .state = TKW_TYPE_OF(First));
    *tkw_find(world, First, NULL) = (First){-3, 0.1F, 5, 200};
    spawn_lasting('A', 10);
    run_steps(4);
    save();
    reopen_world();
    named('A', e);
    add_delayed(.name = "timeout", .expired = note_expiry, .state = TKW_TYPE_OF(Second),
                .inserted = note_inserted, .old_names = {"wick", "fuse"});
    assert_ok(load());
    assert_second(tkw_find(world, Second, NULL), -3);
    step_to(20, 1);
    assert_trace("A@10");
}

static bool migrate_with_little_memory(size_t first, size_t count)
{
    reopen_world();
    assert_ok(tkw_register(world, Modern));
    refuse_allocations(first, count);
    if (!ran_out_of_memory(load())) assert_exactly(value_of(e, Modern).last_y, 4);
    return world_heap.refusals > 0;
}

TEST(a_migration_that_runs_out_of_memory_leaks_nothing)
{
    save_one(Dated, {2, {(Position[]){{1, 2}, {3, 4}}, 2, 0}, 9, 1});
    assert_in_range(refuse_from_each_allocation(migrate_with_little_memory, 1), 20, 1000);
}

TEST(a_member_that_its_systems_new_query_leaves_out_is_dropped_with_its_deadline_and_its_rank)
{
    add_delayed(.name = "fuse", .expired = note_expiry, .removed = note_removed);
    add_system("sorted", .order_by = TKW_KEY(Lifetime, span));
    spawn_lasting('A', 10);
    const tkw_entity b = spawn_lasting('B', 5), c = spawn_lasting('C', 7);
    assert_ok(tkw_add(world, b, Frozen));
    run_steps(1);
    save();
    reopen_world();
    named('A', e), named('B', b), named('C', c);
    add_delayed(.name = "fuse", .query.none = TKW_TYPES(Frozen), .expired = note_expiry,
                .removed = note_removed);
    const tkw_system sorted =
        add_system("sorted", .query.none = TKW_TYPES(Frozen), .order_by = TKW_KEY(Lifetime, span));
    assert_ok(load());
    save();
    assert_ok(load());
    for (tkw_iter it = tkw_system_iterate(world, sorted); tkw_next(&it);)
        note("%c", name_of(it.entity));
    step_to(20, 1);
    assert_trace("C A C@7 A@10");
    assert_ok(tkw_remove(world, b, Frozen));
    step_to(30, 1);
    assert_trace("B@25");
}

TEST(entities_that_were_kept_together_by_a_type_that_is_skipped_settle_anew)
{
    assert_ok(tkw_keep_together(world, TKW_TYPES(Enemy)));
    assert_ok(tkw_keep_together(world, TKW_TYPES(Enemy, Position)));
    spawn_numbered(100, TKW_TYPES(Enemy, Position));
    spawn_numbered(100, TKW_TYPES(Enemy));
    run_steps(1);
    save();
    reopen_world();
    assert_ok(tkw_register(world, Position));
    assert_ok(tkw_register(world, Number));
    assert_ok(load(.skip_unknown = true));
    for (int round = 0; round < 2; round++) {
        spawn_with(Position, Number);
        run_steps(40);
        save();
        assert_ok(load());
    }
    assert_count(102, .all = TKW_TYPES(Position));
    assert_count(202, .all = TKW_TYPES(Number));
}

static const tkw_type *type_in_part;

static void write_typed(const void *state, tkw_writer *out)
{
    tkw_put_value(out, type_in_part, state);
}

static tkw_status read_typed(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    (void)allocator;
    return tkw_take_value(in, type_in_part, state) ? TKW_OK : TKW_ERROR_DATA;
}

TEST(a_part_cannot_put_an_unregistered_type_or_take_another_than_it_put)
{
    tkw_part_add(world, &(tkw_part_desc){"weather", sizeof(Number), .write = write_typed,
                                         .read = read_typed});
    type_in_part = TKW_TYPE_OF(Number);
    tkw_buffer buffer = {0};
    assert_refused(tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL), TKW_ERROR_TYPE,
                   "Number", "register");
    tkw_buffer_free(&buffer);
    assert_ok(tkw_register(world, Number));
    assert_ok(tkw_register(world, Health));
    save();
    type_in_part = TKW_TYPE_OF(Health);
    assert_refused(load(), TKW_ERROR_TYPE, "has a Number", "takes a Health");
}

typedef Position Undescribed, Described;
THING(Undescribed, .version = 0);
THING(Described, TKW_FIELDS(Described, x, y));

typedef struct {
    bool flags[8];
} Flags;
THING(Flags, TKW_FIELDS(Flags, flags));

TEST(a_type_may_gain_or_lose_its_field_list_if_any_bytes_suit_its_fields)
{
    save_one(Undescribed, {1, 2});
    assert_ok(load_as(Described));
    assert_exactly(value_of(e, Described).y, 2);
    save();
    assert_ok(load_as(Undescribed));
    assert_exactly(value_of(e, Undescribed).y, 2);
    save();
    assert_refused(load_as(Flags), TKW_ERROR_TYPE, "no TKW_FIELDS");
    save_one(Flags, {{true}});
    assert_refused(load_as(Undescribed), TKW_ERROR_TYPE, "no TKW_FIELDS");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
