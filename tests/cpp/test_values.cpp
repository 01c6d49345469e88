// Describing types, and the members that own memory.
#include <sstream>

#include "game.hpp"
#include "shared.h"

#ifdef HAS_2D
#include <tickwork/2d.h>
#endif

using namespace game;

enum class Mood : uint8_t { calm, wild = 7 };
TKW_REFLECT_ENUM(Mood, calm, wild);

struct Everything {
    Position place;
    std::array<Position, 2> corners;
    float matrix[2][2];
    char label[8];
    tkw::duration since;
    tkw_entity prey;
    float heading;
    Mood mood = Mood::wild;
    void *cache;
    tkw::vector<Position> path;
    Diary diary;
};
TKW_REFLECT(Everything, place, corners, matrix, label, since, TKW_LINK(prey, CLEAR),
            TKW_ANGLE(heading), mood, TKW_SKIP(cache), path, diary);

template <class A, class B> struct Both {
    A first;
    B second;
};
TKW_REFLECT((Both<int, float>), first, second, TKW_OPTIONS(.name = "Both", .stable = true));

struct Placed : Position {
    float z;
};
TKW_REFLECT(Placed, x, y, z);

struct Journal {
    tkw::string title;
    tkw::vector<int32_t> numbers;
};
TKW_REFLECT(Journal, title, numbers, TKW_OPTIONS(.name = "Diary"));

struct Scores {
    tkw::vector<int> all;
};
TKW_REFLECT(Scores, all);

struct Bomb {
    tkw_timer fuse;
    tkw_action rolls[2];
    tkw::vector<tkw_timer> others;
};
TKW_REFLECT(Bomb, fuse, rolls, others);

struct OldSign {
    int number;
};
TKW_REFLECT(OldSign, number, TKW_OPTIONS(.name = "Sign"));

struct Sign {
    tkw::string words = "sign ";
};
static tkw_status number_the_sign(void *value, const tkw_old_value *old)
{
    static_cast<Sign *>(value)->words += std::to_string(int(tkw_old_number(old, "number")));
    return TKW_OK;
}
TKW_REFLECT(Sign, words, TKW_OPTIONS(.version = 1, .migrate = number_the_sign));

static void members_learn_their_kind(void **)
{
    const tkw_field *f = tkw::type_of<Everything>()->fields;
    assert_that(f[0].kind == TKW_KIND_STRUCT && f[0].type == tkw::type_of<Position>());
    assert_that(f[1].kind == TKW_KIND_STRUCT && f[1].size == 2 * sizeof(Position));
    assert_that(f[2].kind == TKW_KIND_F32 && f[2].size == 16 && f[3].kind == TKW_KIND_STRING);
    assert_that(f[4].meaning == TKW_MEANS_TIME && f[5].meaning == TKW_MEANS_LINK_CLEAR);
    assert_that(f[6].meaning == TKW_MEANS_ANGLE && f[8].kind == TKW_KIND_SKIP);
    assert_that(f[7].kind == TKW_KIND_U8 && f[7].type->constants[1].value == 7);
    assert_that(f[9].growable && f[9].type == f[0].type && !f[10].growable && !f[11].name);

    World world;
    assert_ok(world.register_types<Everything, Both<int, float>, Placed, Frozen>());
    assert_that(tkw_type_find(world, "Both")->stable &&
                !tkw_type_find(world, "game::Frozen")->size);
}

static void member_initialisers_are_the_defaults(void **)
{
    World world;
    const tkw::entity e = world.spawn();
    assert_ok(e.add<Velocity>());
    assert_ok(e.add<Everything>());
    assert_that(e.get<Velocity>()->y == 2 && e.get<Everything>()->mood == Mood::wild);
    assert_that(e.get<Everything>()->diary.title == "untitled");
}

static void the_c_macros_take_reflected_types(void **)
{
    World world;
    const tkw::entity e = world.spawn();
    assert_ok(tkw_set(world, e, game::Position, {1, 2}));
    assert_ok(tkw_set(world, e, Diary, {"a", {1, 2}}));
    assert_that(tkw_get(world, e, Position) == e.get<Position>() &&
                e.get<Diary>()->numbers[1] == 2);
}

static void c_components_are_parameters(void **)
{
    World world;
    const tkw::entity moving = world.spawn(Fuel{5}), parked = world.spawn(Fuel{5});
    assert_ok(parked.add<Parked>());
    world.system("burn", [](Fuel &fuel, tkw::without<Parked>) { fuel.litres--; });
#ifdef HAS_2D
    assert_ok(moving.set(tkw_at(1, 2)));
    world.system("drive", [](tkw_transform2d &t, const Fuel &fuel) { t.x += float(fuel.litres); });
#endif
    assert_ok(world.step(1));
    assert_that(moving.get<Fuel>()->litres == 4 && parked.get<Fuel>()->litres == 5);
#ifdef HAS_2D
    assert_that(moving.get<tkw_transform2d>()->x == 5);
#endif
}

static void c_and_cpp_grow_one_value_in_turn(void **)
{
    World world;
    const tkw::entity e = world.spawn(Journal{});
    tkw::vector<int32_t> expected;
    for (int32_t i = 0; i < 100; i++) {
        if (i % 3) e.get<Journal>()->numbers.push_back(i);
        if (i % 3) e.get<Journal>()->title += ", and C++";
        if (i % 3 == 0) assert_ok(write_diary_in_c(world, e, i));
        expected.push_back(i);
    }
    assert_that(e.get<Journal>()->numbers == expected && e.get<Journal>()->title == "from C");
}

template <class Text, class Numbers> static void edit(tkw_rng rng, Text &text, Numbers &numbers)
{
    const auto number = int32_t(tkw_random_below(&rng, 100));
    const auto place = numbers.begin() + tkw_random_below(&rng, uint32_t(numbers.size()));
    switch (tkw_random_below(&rng, 10)) {
    case 0: return numbers.resize(size_t(number), number);
    case 1: return void(numbers.insert(place, number));
    case 2: return void(numbers.erase(place, numbers.empty() ? place : place + 1));
    case 3: return numbers.push_back(numbers.empty() ? number : numbers.front());
    case 4: return void(numbers = Numbers{1, 2, number});
    case 5: return void(text += std::to_string(number));
    case 6: return void(text += std::string_view(text).substr(text.size() / 2, 40));
    case 7: return void(text = std::string_view(text).substr(text.size() / 3));
    case 8: return text.clear();
    default:
        Text taken = std::move(text);
        Numbers all = std::move(numbers);
        text = std::move(taken += '!');
        std::swap(numbers, all);
    }
}

// Each entity is edited in a batch, beside a std::string and a std::vector that get the same edits.
static void containers_act_as_the_standard_ones_through_rewinds(void **)
{
    struct Model {
        std::string title = "untitled";
        std::vector<int32_t> numbers;
    };
    const auto dice = [](uint64_t step, int entity) {
        return tkw_rng{step * 5000 + uint64_t(entity)};
    };
    World world(3);
    std::vector<std::vector<Model>> past{std::vector<Model>(1100)};
    for (int i = 0; i < 1100; i++)
        assert_ok(world.spawn(Diary{}, Health{i}).set(Position{}));
    uint64_t turn = 0;
    world.system("write",
                 [&](Diary &d, Health id) { edit(dice(turn, id.points), d.title, d.numbers); });
    assert_ok(world.keep_history(4));

    for (; turn < 30; turn++) {
        past.push_back(past.back());
        for (int i = 0; i < 1100; i++)
            edit(dice(turn, i), past.back()[size_t(i)].title, past.back()[size_t(i)].numbers);
        assert_ok(world.step(1));
        if (turn % 5 == 4) assert_ok(world.rewind(2));
        if (turn % 5 == 4) past.resize(past.size() - 2);
        world.each([&](const Diary &diary, Health id) {
            const Model &model = past.back()[size_t(id.points)];
            assert_that(diary.title == model.title && diary.numbers == model.numbers);
        });
    }
}

static void containers_are_hashed_diffed_and_saved(void **)
{
    World a, b, loaded;
    const tkw::entity grown = a.spawn(Diary{"day", {}}), whole = b.spawn(Diary{"day one", {1, 2}});
    grown.get<Diary>()->title += " one";
    grown.get<Diary>()->numbers = std::vector<int32_t>{1, 2};
    assert_that(a.hash() == b.hash());

    whole.get<Diary>()->numbers[1] = 3;
    tkw_difference difference;
    assert_ok(tkw_diff(a, b, &difference));
    assert_string_equal(difference.field, "numbers[1]");
    assert_that(a.hash() != b.hash());

    tkw::buffer save;
    assert_ok(a.save(save));
    assert_ok(loaded.load(save));
    const std::string title = loaded.entity(grown).get<Diary>()->title;
    assert_that(title == "day one" && loaded.hash() == a.hash());
}

static void a_value_outlives_its_world(void **)
{
    Diary copied, moved;
    {
        World world;
        const tkw::entity e = world.spawn(Diary{"kept", {1}}), other = e.clone();
        e.get<Diary>()->numbers.push_back(2);
        *other.get<Diary>() = *e.get<Diary>();
        copied = *other.get<Diary>();
        moved = std::move(*e.get<Diary>());
        assert_that(e.get<Diary>()->numbers.empty() && e.get<Diary>()->title.empty());
    }
    assert_that(copied.title == "kept" && moved.title == "kept" && moved.numbers.back() == 2);
}

static void a_service_that_is_one_vector_is_restored(void **)
{
    World world;
    Scores *scores = world.add_service(Scores{{1}});
    scores->all.resize(3000, 7);
    const tkw::snapshot full = world.snapshot();
    scores->all.resize(2);
    const tkw::snapshot few = world.snapshot();
    assert_ok(world.restore(full));
    assert_that(scores == world.find<Scores>() && scores->all.size() == 3000);

    World other;
    other.add_service(Scores{})->all.push_back(4);
    assert_ok(other.restore(full));
    assert_that(other.find<Scores>()->all == scores->all && scores->all.back() == 7);
    assert_ok(world.restore(few));
    assert_that(scores->all == tkw::vector<int>{1, 7});
}

static void a_migration_can_grow_a_string(void **)
{
    World old, world;
    const tkw::entity e = old.spawn(OldSign{66});
    tkw::buffer save;
    assert_ok(old.save(save));
    assert_ok(world.register_types<Sign>());
    assert_ok(world.load(save));
    assert_string_equal(world.entity(e).get<Sign>()->words.c_str(), "sign 66");
}

static void a_transfer_renews_the_handles_of_timers_and_actions(void **)
{
    World from, to;
    for (World *world : {&from, &to})
        world->timer("explode", [] {});
    to.start_timer("explode", 9s);
    to.act(tkw::wait(9s));
    const tkw::entity bomb = from.spawn();
    assert_ok(
        bomb.set(Bomb{from.start_timer("explode", 1s, bomb),
                      {{}, bomb.act(tkw::wait(2s))},
                      {from.start_timer("explode", 3s, bomb), from.start_timer("explode", 4s)}}));
    assert_ok(to.register_types<Bomb>());
    tkw_entity moved = bomb;
    assert_ok(tkw_transfer(from, to, &moved, 1, &moved, nullptr));
    const Bomb &arrived = *to.entity(moved).get<const Bomb>();
    assert_that(tkw_timer_left(to, arrived.fuse) == TKW_SECOND);
    assert_that(tkw_timer_left(to, arrived.others[0]) == 3 * TKW_SECOND);
    assert_that(!arrived.others[1].index && !arrived.rolls[0].index);
    assert_that(tkw_action_get(to, arrived.rolls[1]).owner.index == moved.index);
}

static void containers_have_the_usual_members(void **)
{
    tkw::vector<Position> path{{1, 2}}, longer{{3, 4}};
    longer.emplace_back(5.F, 6.F).y++;
    const Position *items = longer.data();
    path = std::move(longer);
    assert_that(path.data() == items && path.at(1).y == 7);
    try {
        path.at(2);
        fail();
    } catch (const std::out_of_range &) {
        const tkw::string name = "Ada";
        std::ostringstream out;
        out << name;
        assert_that(out.str() == name && name < "Bob" && !(name < name));
    }
}

static void a_string_refuses_a_zero_byte(void **)
{
    tkw::string text = "before";
    try {
        text = std::string("a\0b", 3);
        fail();
    } catch (const std::invalid_argument &) {
        assert_that(text == "before");
    }
}

static void durations_are_rounded_and_never_overflow(void **)
{
    static_assert(tkw::time_span(16ms) == 16 * TKW_MILLISECOND);
    static_assert(tkw::time_span(1ns) == 1 && tkw::time_span(-1000ns) == -706);
    static_assert(tkw::time_span(std::chrono::nanoseconds(24h * 36500)) == TKW_HOUR * 24 * 36500);
    static_assert(tkw::time_span(std::chrono::hours::max()) == TKW_NEVER);
    static_assert(tkw::time_span(std::chrono::hours::min()) == -TKW_NEVER);
    static_assert(tkw::time_span(tkw::never) == TKW_NEVER);
    assert_that(tkw::time_span(0.5s) == TKW_SECOND / 2);
}

int run_value_tests()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(members_learn_their_kind),
        cmocka_unit_test(member_initialisers_are_the_defaults),
        cmocka_unit_test(the_c_macros_take_reflected_types),
        cmocka_unit_test(c_components_are_parameters),
        cmocka_unit_test(c_and_cpp_grow_one_value_in_turn),
        cmocka_unit_test(containers_act_as_the_standard_ones_through_rewinds),
        cmocka_unit_test(containers_are_hashed_diffed_and_saved),
        cmocka_unit_test(a_value_outlives_its_world),
        cmocka_unit_test(a_service_that_is_one_vector_is_restored),
        cmocka_unit_test(a_migration_can_grow_a_string),
        cmocka_unit_test(a_transfer_renews_the_handles_of_timers_and_actions),
        cmocka_unit_test(containers_have_the_usual_members),
        cmocka_unit_test(a_string_refuses_a_zero_byte),
        cmocka_unit_test(durations_are_rounded_and_never_overflow),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
