// Exceptions from each kind of callback. The world must be as usable afterwards as before.
#include "game.hpp"

using namespace game;

static const char *failing_hook = "";

static void fail_if(std::string_view hook)
{
    if (hook == failing_hook) throw std::runtime_error(failing_hook);
}

struct Hooked {
    int value;
};
struct OldHooked {
    int value;
};

// clang-format off
TKW_REFLECT(OldHooked, value, TKW_OPTIONS(.name = "Hooked"));
TKW_REFLECT(Hooked, value, TKW_OPTIONS(.version = 1,
    .init = [](tkw_ctx *, tkw_entity, void *) { fail_if("init"); },
    .dispose = [](tkw_ctx *, tkw_entity, void *) { fail_if("dispose"); },
    .copy = [](void *, const void *, const tkw_allocator *) { fail_if("copy"); return TKW_OK; },
    .drop = [](void *, const tkw_allocator *) { fail_if("drop"); },
    .migrate = [](void *, const tkw_old_value *) { fail_if("migrate"); return TKW_OK; }));
// clang-format on

#define assert_throws(words, ...)                   \
    do {                                            \
        std::string caught = "nothing";             \
        try {                                       \
            __VA_ARGS__;                            \
        } catch (const std::runtime_error &error) { \
            caught = error.what();                  \
        }                                           \
        assert_string_equal(caught.c_str(), words); \
    } while (false)

// A callback that throws the first time, whatever it should return.
struct Once {
    std::shared_ptr<bool> thrown = std::make_shared<bool>();

    bool operator()(tkw::context) const
    {
        if (!std::exchange(*thrown, true)) throw std::runtime_error("once");
        return true;
    }
};

// The step in which it throws still runs to its end. A world that was left inside a callback would
// refuse the next.
static void throws_from_one_step(void (*add)(World &, tkw::entity, Once))
{
    World world;
    const tkw::entity e = world.spawn(Health{});
    int ends = 0;
    world.system(tkw::options("end").phase(TKW_PHASE_RENDER), [&] { ends++; });
    add(world, e, Once{});
    assert_throws("once", world.step(1s));
    assert_ok(world.step(1s));
    assert_that(ends == 2 && tkw_steps(world) == 2);
}

static void a_step_throws_what_its_callbacks_threw(void **)
{
    using E = tkw::entity;
    throws_from_one_step([](World &w, E, Once f) { w.system("update", std::move(f)); });
    throws_from_one_step(
        [](World &w, E, Once f) { w.system(tkw::options().each(), std::move(f)); });
    throws_from_one_step(
        [](World &w, E, Once f) { w.system({}, [f = std::move(f)](Health) { f({}); }); });
    throws_from_one_step(
        [](World &w, E, Once f) { w.system(tkw::options().condition(std::move(f)), [] {}); });
    throws_from_one_step([](World &w, E, Once f) { w.on_inserted("in", std::move(f)); });
    throws_from_one_step([](World &w, E, Once f) {
        w.delayed(
            "d", [f = std::move(f)] { return f({}), 1s; }, [] {});
    });
    throws_from_one_step(
        [](World &w, E, Once f) { w.delayed("d", 1ms, [f = std::move(f)] { f({}); }); });
    throws_from_one_step(
        [](World &w, E, Once f) { w.timer("t", std::move(f)), w.start_timer("t", 1ms); });
    throws_from_one_step(
        [](World &w, E e, Once f) { w.action("a", std::move(f)), e.act(tkw::call("a")); });
    throws_from_one_step(
        [](World &w, E, Once f) { w.condition("c", std::move(f)), w.act(tkw::wait_until("c")); });
    throws_from_one_step(
        [](World &w, E e, Once f) { w.on_event<Hit>(std::move(f)), e.post(Hit{}); });
    throws_from_one_step(
        [](World &w, E e, Once f) { w.on_effect<Hit>(std::move(f)), e.emit_effect(Hit{}); });
    throws_from_one_step([](World &w, E, Once f) { w.after_step([f = std::move(f)] { f({}); }); });
}

static void a_change_throws_what_its_observers_threw(void **)
{
    World world;
    const tkw::entity e = world.spawn(Position{});
    world.on_add<Health>(Once{});
    assert_throws("once", e.set(Health{7}));
    assert_int_equal(e.get<Health>()->points, 7);
    world.on_change<Health>(Once{});
    assert_throws("once", world.each([](Health &) {}));
    world.on_remove<Health>(Once{});
    assert_throws("once", e.remove<Health>());
    world.on_removed("out", Once{});
    assert_ok(world.step(1));
    assert_throws("once", e.destroy());
    assert_that(!e.alive());
    assert_ok(world.step(1));
}

static void hooks_are_contained(void **)
{
    World world, old;
    const tkw::entity e = world.spawn();
    for (const char *hook : {"init", "dispose", "drop"}) {
        failing_hook = hook;
        assert_throws(hook, e.set(Hooked{}));
    }
    failing_hook = "copy";
    assert_throws("copy", e.set(Hooked{1}));
    assert_that(e.get<Hooked>()->value == 0 && world.said("copy hook"));

    failing_hook = "migrate";
    old.spawn(OldHooked{});
    tkw::buffer save;
    assert_ok(old.save(save));
    assert_throws("migrate", world.load(save));
    assert_that(e.has<Hooked>() && world.said("Hooked"));
    failing_hook = "";
}

// Every third entity throws, after its write.
static uint64_t hash_after_throwing_on(int threads)
{
    World world(threads);
    for (int i = 1; i <= 4200; i++)
        world.spawn(Health{i}, Position{});
    world.system("work", [](const Health &health, Position &p) {
        p.x++;
        if (health.points % 3 == 0) throw std::runtime_error(std::to_string(health.points));
        p.y++;
    });
    for (int step = 0; step < 3; step++)
        assert_throws("3", world.step(1));
    world.each([](Health health, Position p) {
        assert_that(p.x == 3 && p.y == (health.points % 3 ? 3 : 0));
    });
    return world.hash();
}

static void workers_throw_the_same_on_any_number_of_threads(void **)
{
    assert_that(hash_after_throwing_on(1) == hash_after_throwing_on(4));
}

static void an_exception_passes_through_nested_calls(void **)
{
    World world;
    const tkw::entity e = world.spawn();
    world.on_add<Health>(Once{});
    world.on_add<Frozen>(Once{});
    world.system("outer", [e] {
        assert_throws("once", e.add<Health>());
        e.add<Frozen>();
        fail();
    });
    assert_throws("once", world.step(1));
}

static void an_exception_ends_a_loop(void **)
{
    World world;
    assert_ok(world.timer("tick", Once{}));
    world.start_timer("tick", 1ms, {}, true);
    assert_throws("once", world.fast_forward(1h));
    assert_that(world.now() == 1ms);
    assert_ok(world.fast_forward(5ms));
    assert_that(world.now() == 6ms);
    world.system("frame", Once{});
    assert_throws("once", world.run());
}

static void what_cannot_be_thrown_is_logged(void **)
{
    Log kept;
    {
        tkw::world world(kept.desc(1));
        world.spawn(Health{});
        world.system("from C", Once{});
        assert_ok(tkw_step(world, 1));
        assert_that(kept.said("a callback threw: once"));

        world.system("first", Once{});
        world.system("second", [] { throw 2; }); // NOLINT(cert-err09-cpp)
        assert_throws("once", world.step(1));
        assert_that(kept.said("a callback threw an exception"));
        world.on_remove<Health>(Once{});
    }
    assert_that(kept.said("a callback threw: once"));
}

int run_exception_tests()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_step_throws_what_its_callbacks_threw),
        cmocka_unit_test(a_change_throws_what_its_observers_threw),
        cmocka_unit_test(hooks_are_contained),
        cmocka_unit_test(workers_throw_the_same_on_any_number_of_threads),
        cmocka_unit_test(an_exception_passes_through_nested_calls),
        cmocka_unit_test(an_exception_ends_a_loop),
        cmocka_unit_test(what_cannot_be_thrown_is_logged),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
