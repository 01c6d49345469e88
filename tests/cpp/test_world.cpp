// Systems, loops, observers and the rest of what a typed world does.
#include <set>
#include <unordered_map>

#include "game.hpp"

using namespace game;

struct Likes {
    int amount;
};
struct Allied {
};
TKW_REFLECT(Likes, amount, TKW_OPTIONS(.relation = true));
TKW_REFLECT(Allied, TKW_OPTIONS(.relation = true, .symmetric = true));

static void parameters_choose_the_members(void **)
{
    World world;
    const float scale = 3;
    world.system("move", [scale](Position &p, const Velocity &v, const Health *health,
                                 tkw::without<Frozen>, tkw::context step) {
        p.x += scale * v.x * step.dt * (health ? float(health->points) : 1);
    });
    world.system("thaw", [](tkw::entity e, Frozen) { e.remove<Frozen>(); });
    const tkw::entity plain = world.spawn(Position{}, Velocity{}), still = world.spawn(Position{}),
                      strong = world.spawn(Position{}, Velocity{}, Health{2}),
                      frozen = world.spawn(Position{}, Velocity{}, Frozen{});
    assert_ok(world.step(2s));
    assert_that(plain.get<Position>()->x == 6 && strong.get<const Position>()->x == 12);
    assert_that(still.get<Position>()->x == 0 && frozen.get<Position>()->x == 0);
    assert_that(!frozen.has<Frozen>() && frozen.has<Position, Velocity>() && world.now() == 2s);
}

static void a_const_parameter_is_only_a_read(void **)
{
    World world;
    world.spawn(Position{}, Velocity{});
    int positions = 0, velocities = 0, runs = 0;
    world.on_change<Position>([&] { positions++; });
    world.on_change<Velocity>([&] { velocities++; });
    world.system("batch", [](Position &, const Velocity &) {});
    world.system(tkw::options("each").each(), [](Position *, Velocity) {});
    world.system("news", [&](tkw::changed<Velocity>, tkw::with<Velocity>) { runs++; });
    assert_ok(world.step(1));
    assert_ok(world.step(1));
    world.each([](Position &, const Velocity &) {});
    world.each([](tkw::entity, Position *, const Velocity &) {});
    for (auto [e, p, v] : world.view<Position, const Velocity>())
        p.x = v.x;
    assert_that(positions == 7 && velocities == 0 && runs == 1);
}

static void options_place_and_pace_a_system(void **)
{
    World world;
    std::string order;
    bool open = false;
    world.system(tkw::options("b").after("a"), [&] { order += 'b'; });
    world.system("a", [&] { order += 'a'; });
    world.system(tkw::options("slow").interval(2s).phase(TKW_PHASE_LATE), [&] { order += 's'; });
    world.system(tkw::options("gated").condition([&] { return open; }), [&] { order += 'g'; });
    world.system(tkw::options("sorted").order_by(&Position::y, true),
                 [&](const Position &p) { order += std::to_string(int(p.y)); });
    const tkw_system count = world.system(
        tkw::options().passive(), [&, n = 0](Position) mutable { order += char('x' + n++); });
    world.spawn(Position{2, 1});
    world.spawn(Position{1, 2});
    assert_ok(world.step(1s));
    open = true;
    assert_ok(world.step(1s));
    assert_ok(world.run(count));
    assert_string_equal(order.c_str(), "ab21abg21sxy");
}

static void a_batch_reads_what_it_looks_up(void **)
{
    World world;
    const tkw::entity goal = world.spawn(Health{7}), chaser = world.spawn(Position{});
    world.system("chase", [goal](Position &p, tkw::looks_up<Health>) {
        p.x = float(goal.get<const Health>()->points);
    });
    assert_ok(world.step(1));
    assert_that(chaser.get<Position>()->x == 7);
}

static void delayed_systems_take_durations(void **)
{
    World world;
    world.delayed(
        "decay", [](const Health &health) { return std::chrono::seconds(health.points); },
        [](Health &health) { return --health.points ? 500ms : tkw::never; });
    world.delayed("melt", 10s, [](tkw::entity e, Frozen) { e.destroy(); });
    const tkw::entity e = world.spawn(Health{3}, Frozen{});
    assert_ok(world.fast_forward(3600ms));
    assert_int_equal(e.get<Health>()->points, 1);
    assert_ok(world.fast_forward(6s));
    assert_int_equal(e.get<Health>()->points, 0);
    assert_ok(world.fast_forward(1s));
    assert_that(!e.alive());
}

static void watchers_hear_of_members(void **)
{
    World world;
    int sum = 0;
    world.on_inserted("in", [&](const Health &h, tkw::without<Frozen>) { sum += h.points; });
    world.on_removed("out", [&](const Health &h, tkw::without<Frozen>) { sum -= 10 * h.points; });
    const tkw::entity e = world.spawn(Health{3});
    assert_ok(world.step(1));
    assert_ok(e.add<Frozen>());
    assert_int_equal(sum, -27);
}

static void observers_get_the_value_and_other_components(void **)
{
    World world;
    std::string heard;
    world.on_add<Health>([&](const Health &h) { heard += "+" + std::to_string(h.points); });
    const tkw::observer leaving =
        world.on_remove<Health>([&](const Health &h) { heard += "-" + std::to_string(h.points); });
    world.on_event<Hit>([](const Hit &hit, Health &health) { health.points -= hit.damage; });
    world.on_effect<Hit>([&](Hit hit) { heard += "!" + std::to_string(hit.damage); });
    const tkw::entity e = world.spawn(Health{50});
    assert_ok(e.send(Hit{1}));
    assert_ok(e.post(Hit{2}));
    assert_ok(e.post_after(1s, Hit{4}));
    assert_ok(e.emit_effect(Hit{9}));
    assert_ok(world.spawn().send(Hit{1}));
    assert_ok(world.step(1s));
    assert_ok(e.remove<Health>());
    assert_ok(leaving.remove());
    assert_string_equal(heard.c_str(), "+50!9-43");
}

static void captures_are_freed(void **)
{
    const auto token = std::make_shared<int>();
    {
        World world;
        assert_ok(world.remove(world.system("gone", [token] {})));
        tkw::observer once;
        once = world.on_add<Frozen>([token, &once] { *token += !once.remove(); });
        world.spawn(Frozen{});
        world.spawn(Frozen{});
        assert_ok(world.after_step([token] { *token += 10; }));
        assert_ok(world.on_effect<Hit>([token] {}).remove());
        assert_ok(world.step(1));
        assert_ok(world.step(1));
        assert_that(token.use_count() == 1 && *token == 11);
        assert_that(once.remove() == TKW_ERROR_HANDLE && world.said("observer"));

        world.system("kept", [token, only = std::make_unique<int>()](Position &) {});
        assert_that(!world.system("kept", [token] {}).id && world.said("kept"));
        assert_ok(world.timer("kept", [token] {}));
        assert_that(world.timer("kept", [token] {}) == TKW_ERROR_NAME && world.said("kept"));
        assert_int_equal(token.use_count(), 3);
    }
    assert_int_equal(token.use_count(), 1);
}

static void a_reload_frees_the_captures_that_it_replaces(void **)
{
    const auto define = [](tkw_world *reloaded, void *user) {
        const auto token = *static_cast<std::shared_ptr<int> *>(user);
        const tkw::world_ref world = reloaded;
        world.system("count", [token] { *token += 1; });
        world.timer("count", [token] { *token += 10; });
        world.action("count", [token] { *token += 100; });
        world.on_add<Frozen>([token] {}).remove();
    };
    auto old = std::make_shared<int>(), fresh = std::make_shared<int>();
    World world;
    define(world, &old);
    world.start_timer("count", 1);
    world.act(tkw::serial(tkw::wait(1), tkw::call("count")));
    assert_ok(tkw_reload(world, define, &fresh));
    assert_that(old.use_count() == 1 && fresh.use_count() == 4);
    assert_ok(world.step(1));
    assert_that(*old == 0 && *fresh == 111);
}

static void callbacks_are_not_state(void **)
{
    World watched, bare;
    int calls = 0;
    const tkw::snapshot unwatched = watched.snapshot();
    watched.on_add<Health>([&] { calls++; });
    assert_ok(watched.restore(unwatched));
    watched.spawn(Health{});
    bare.spawn(Health{});
    assert_that(watched.hash() == bare.hash());

    tkw::buffer save;
    assert_ok(watched.save(save));
    tkw_load_desc strictly{};
    strictly.bytes = save.data();
    strictly.size = save.size();
    assert_ok(tkw_load_with(bare, &strictly, nullptr));
    assert_ok(bare.save(save));
    assert_ok(watched.load(save));
    watched.spawn(Health{});
    assert_int_equal(calls, 2);
}

static void a_loop_passes_over_what_it_has_taken_away(void **)
{
    World world;
    std::vector<tkw::entity> all;
    all.reserve(6);
    for (int i = 0; i < 6; i++)
        all.push_back(world.spawn(Health{i}, Position{}));
    assert_ok(all[5].set(Velocity{}));
    std::string seen;
    for (auto [e, health, velocity] :
         world.view<const Health, const Velocity *, tkw::without<Frozen>>()) {
        seen += std::to_string(health.points) + (velocity ? "v" : "");
        if (e != all[0]) continue;
        assert_ok(all[1].destroy());
        assert_ok(all[2].remove<Health>());
        assert_ok(all[3].add<Frozen>());
    }
    world.each([&](const Position &, const Velocity *velocity) { seen += velocity ? "V" : "."; });
    assert_string_equal(seen.c_str(), "045v....V");
    assert_that(world.count<Position, Frozen>() == 1 && world.count<>() == 5);
}

static void a_range_can_be_kept_and_its_loops_nest(void **)
{
    World world;
    const auto view = world.view<const Health>();
    const tkw::entity parent = world.spawn(Health{1});
    assert_ok(world.spawn(Health{2}).attach(parent));
    assert_ok(world.step(1));
    int sum = 0;
    for (auto [a, one] : view)
        for (auto [b, other] : view)
            sum += one.points * other.points;
    const tkw::entities children = parent.children();
    for (int pass = 0; pass < 2; pass++)
        for (tkw::entity child : children)
            sum += 50 * child.get<Health>()->points;
    assert_int_equal(sum, 209);
}

static void a_callback_reaches_its_world(void **)
{
    World world;
    world.spawn(Health{3});
    world.system("split", [](tkw::world_ref own, Health h) { own.spawn(Hit{h.points}); });
    world.on_add<Hit>([](tkw::entity who) { who.world().spawn(Frozen{}); });
    assert_ok(world.step(1));
    assert_that(world.count<Hit>() == 1 && world.count<Frozen>() == 1);
}

static void entities_are_keys_and_equal_their_handles(void **)
{
    World world;
    const tkw::entity a = world.spawn(), b = world.spawn();
    const tkw_entity held = a;
    assert_that(held == a && a == held && held != b && b != held);
    assert_that(*std::set<tkw::entity>{b, a}.begin() == a);
    assert_that(std::unordered_map<tkw::entity, int>{{a, 1}, {b, 2}}.at(b) == 2);
}

static void pairs_and_searches_are_ranges(void **)
{
    World world;
    const tkw::entity a = world.spawn(Health{}), b = world.spawn(), c = world.spawn();
    assert_ok(a.set_pair(b, Likes{7}));
    assert_ok(a.set_pair(c, Likes{8}));
    assert_ok(b.add_pair<Allied>(a));
    a.get_pair<Likes>(b)->amount++;
    assert_that(a.get_pair<const Likes>(b)->amount == 8 && a.has_pair<Allied>(b));
    tkw::entities liked = a.targets<Likes>();
    assert_that(std::vector<tkw::entity>(liked.begin(), liked.end()) == std::vector{b, c});
    assert_that(*c.sources<Likes>().begin() == a);

    const tkw::search strangers =
        world.search("game::Health, Likes($this, $x), !Allied($this, $x)");
    int found = 0;
    for (const tkw::solution &one : strangers)
        found += one == a && one["x"] == c ? 1 : 100;
    world.system(tkw::options().search("Likes($this, $x)").each(),
                 [&](Health, const tkw::context &told) { found += told["x"] == b ? 10 : 20; });
    assert_ok(world.step(1));
    assert_ok(a.remove_pair<Likes>(c));
    assert_that(found == 31 && strangers.count() == 0);

    for (tkw::entity e : world.search("Nonsense"))
        assert_that(e == a && e != a);
    assert_that(world.said("Nonsense"));
}

static tkw::action flight()
{
    return tkw::serial(tkw::wait(1s), tkw::tween_to(&Position::y, 8, 2s).ease(TKW_EASE_IN_QUAD),
                       tkw::parallel(tkw::set(Diary{"landed", {}}), tkw::set(Frozen{})),
                       tkw::repeat(2, tkw::call("hurt")), tkw::wait_until("dead"), TKW_DESTROY());
}

static void prefabs_and_actions_keep_their_values(void **)
{
    World world;
    assert_ok(world.action("hurt", [](Health &health) { health.points -= 10; }));
    assert_ok(world.condition("dead", [](const Health &health) { return health.points <= 0; }));
    assert_ok(world.prefab("wing", Velocity{}));
    assert_ok(world.prefab("bird", Position{}, Health{30}, tkw::child{"wing"}));
    assert_ok(world.prefab("gull", tkw::inherits{"bird"}, flight()));
    const tkw::entity gull = world.instantiate("gull", Position{5, 0});
    assert_that((*gull.children().begin()).parent() == gull);
    assert_ok(world.step(2s));
    assert_that(gull.get<Position>()->x == 5 && gull.get<Position>()->y == 2);
    assert_ok(world.step(1s));
    assert_that(gull.get<Diary>()->title == "landed" && gull.has<Frozen>());
    assert_int_equal(gull.get<Health>()->points, 10);
    gull.act(tkw::tween_by(tkw::field::of<Health>("points"), -10, 1s));
    assert_ok(world.step(1s));
    assert_ok(world.step(1s));
    assert_that(!gull && !world.instantiate("dodo") && world.said("dodo"));
}

static void owners_move_and_outlive_their_world(void **)
{
    tkw::snapshot before;
    tkw::search search;
    tkw::world first;
    const tkw::entity e = first.spawn(Health{1});
    tkw::world second = std::move(first);
    before = second.snapshot();
    search = second.search("game::Health");
    assert_ok(e.set(Health{2}));
    assert_ok(second.restore(before));
    assert_that(e.get<Health>()->points == 1 && before.hash() == second.hash());
    second = tkw::world();
    assert_that(before.get<Health>(e)->points == 1 && second.count<Health>() == 0);
}

int run_world_tests()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(parameters_choose_the_members),
        cmocka_unit_test(a_const_parameter_is_only_a_read),
        cmocka_unit_test(options_place_and_pace_a_system),
        cmocka_unit_test(a_batch_reads_what_it_looks_up),
        cmocka_unit_test(delayed_systems_take_durations),
        cmocka_unit_test(watchers_hear_of_members),
        cmocka_unit_test(observers_get_the_value_and_other_components),
        cmocka_unit_test(captures_are_freed),
        cmocka_unit_test(a_reload_frees_the_captures_that_it_replaces),
        cmocka_unit_test(callbacks_are_not_state),
        cmocka_unit_test(a_range_can_be_kept_and_its_loops_nest),
        cmocka_unit_test(a_callback_reaches_its_world),
        cmocka_unit_test(entities_are_keys_and_equal_their_handles),
        cmocka_unit_test(a_loop_passes_over_what_it_has_taken_away),
        cmocka_unit_test(pairs_and_searches_are_ranges),
        cmocka_unit_test(prefabs_and_actions_keep_their_values),
        cmocka_unit_test(owners_move_and_outlive_their_world),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
