/* EnTT on the workloads whose entities keep their components. It has no scheduler, so a system is
 * a function, and it sits out the rows on two threads. */
#include <functional>
#include <vector>

#include "subjects/entt/registry.hpp"

namespace
{

constexpr float dt = STEP_SECONDS;

struct Marked {
};

template <class Registry, class Pass>
void pass_each_step(Registry &registry, bench_run *run, Pass pass)
{
    each_step(run, pass);
    add_checksum(registry, run, 1 << POSITION);
}

template <by How> void iterate(bench_run *run)
{
    registry_for<How> registry;
    const auto *entities = handles<registry_for<How>>(run);
    populate(registry, run);
    for (int i = 0; i < run->job.changes; i++)
        registry.destroy(entities[run->in.order[i]]);
    pass_each_step(registry, run, make_move<How>(registry));
}

template <by How> void tags(bench_run *run)
{
    registry_for<How> registry;
    const auto *entities = handles<registry_for<How>>(run);
    populate(registry, run);
    for (int bit = 0; bit < TAG_TYPES; bit++) {
        auto &pool = registry.template storage<Marked>(static_cast<entt::id_type>(bit));
        for (int i = 0; i < run->job.entities; i++)
            if (set_has(run->in.masks[i], bit)) pool.emplace(entities[i]);
    }
    pass_each_step(registry, run, make_move<How>(registry));
}

template <by How> void tagged(bench_run *run)
{
    registry_for<How> registry;
    const auto *entities = handles<registry_for<How>>(run);
    populate(registry, run);
    auto &pool = registry.template storage<Marked>();
    for (int i = 0; i < run->job.entities; i++)
        if (run->in.masks[i]) pool.emplace(entities[i]);
    pass_each_step(registry, run, make_move<How, Marked>(registry));
}

void skip_tag(bench_run *run)
{
    quiet_registry registry;
    const auto *entities = handles<quiet_registry>(run);
    populate(registry, run);
    auto &marked = registry.storage<Marked>();
    for (int i = 0; i < run->in.holder_count; i++)
        marked.emplace(entities[run->in.holders[i]]);
    const auto view = registry.view<Position, Velocity>(entt::exclude<Marked>);
    pass_each_step(registry, run, [&] {
        const bench_move *moves = run_moves(run, 0, 1);
        for (int i = 0; i < run->job.changes; i++) {
            marked.erase(entities[moves[i].from]);
            marked.emplace(entities[moves[i].to]);
        }
        view.each([](Position &p, Velocity &v) { kernel_move(&p, &v, 1, dt); });
    });
}

/* A group needs distinct C++ types, so the two parts that it owns are Position and Velocity. The
 * others are named pools. */
template <by How> void combinations(bench_run *run)
{
    registry_for<How> registry;
    auto *entities = handles<registry_for<How>>(run);
    registry.create(entities, entities + run->job.entities);
    const auto fill = [&](auto &pool, int part) {
        using T = typename std::remove_reference_t<decltype(pool)>::value_type;
        for (size_t i = 0; i < static_cast<size_t>(run->job.entities); i++)
            if (set_has(run->in.masks[i], part))
                pool.emplace(entities[i], *static_cast<const T *>(input_part(&run->in, part, i)));
    };
    fill(registry.template storage<Position>(), MOVED_PART);
    fill(registry.template storage<Velocity>(), MOVING_PART);
    for (int part = 0; part < PART_TYPES; part++)
        if (part != MOVED_PART && part != MOVING_PART)
            fill(registry.template storage<Velocity>(static_cast<entt::id_type>(part)), part);
    pass_each_step(registry, run, make_move<How>(registry));
}

void seven_systems(bench_run *run)
{
    entt::registry registry;
    populate(registry, run);
    const auto group = registry.group<Position, Velocity, Acceleration, Health, Colour, Bounds>();
    auto &ps = registry.storage<Position>();
    auto &vs = registry.storage<Velocity>();
    auto &as = registry.storage<Acceleration>();
    auto &hs = registry.storage<Health>();
    auto &cs = registry.storage<Colour>();
    auto &bs = registry.storage<Bounds>();
    each_step(run, [&] {
        const size_t all = group.size();
        /* clang-format off */
        each_page(all, [](auto *v, auto *a, int n) { kernel_accelerate(v, a, n, dt); }, vs, as);
        each_page(all, [](auto *v, int n) { kernel_drag(v, n, dt); }, vs);
        each_page(all, [](auto *p, auto *v, int n) { kernel_move(p, v, n, dt); }, ps, vs);
        each_page(all, [](auto *b, auto *p, int n) { kernel_bound(b, p, n); }, bs, ps);
        each_page(all, [](auto *h, int n) { kernel_heal(h, n, dt); }, hs);
        each_page(all, [](auto *c, auto *h, int n) { kernel_tint(c, h, n, dt); }, cs, hs);
        each_page(all, [](auto *c, int n) { kernel_fade(c, n, dt); }, cs);
        /* clang-format on */
    });
    add_checksum(registry, run, SET_WRITTEN);
}

template <by How> void dispatch(bench_run *run)
{
    registry_for<How> registry;
    populate(registry, run);
    const std::vector<std::function<void()>> systems(DISPATCH_SYSTEMS, make_move<How>(registry));
    pass_each_step(registry, run, [&] {
        for (const auto &system : systems)
            system();
    });
}

void get(bench_run *run)
{
    quiet_registry registry;
    populate(registry, run);
    const auto *shuffled = shuffled_handles<quiet_registry>(run);
    const auto &pool = registry.storage<Position>();
    const int count = run->job.entities;
    each_step(run, [&] {
        uint64_t sum = 0;
        for (int i = 0; i < count; i++)
            sum += first_word(&pool.get(shuffled[i]));
        run->checksum += sum;
    });
}

template <auto Kernel> void deadlines(bench_run *run)
{
    entt::registry registry;
    const auto group = registry.group<int32_t, Timer>();
    auto &times = registry.storage<int32_t>();
    auto &timers = registry.storage<Timer>();
    for (int i = 0; i < run->job.entities; i++) {
        const auto entity = registry.create();
        times.emplace(entity, run->in.first_delays[i]);
        timers.emplace(entity, static_cast<uint32_t>(i));
    }

    bench_alarms alarms = {run->in.delays, 0, 0};
    const auto kernel = [&](int32_t *time, Timer *timer, int n) {
        Kernel(time, timer, n, &alarms);
    };
    each_step(run, [&] {
        alarms.now += TICKS_PER_STEP;
        each_page(group.size(), kernel, times, timers);
    });
    run->checksum += alarms.checksum;
}

template <class T> struct counting_allocator {
    using value_type = T;
    bench_run *run;

    explicit counting_allocator(bench_run *counted = nullptr) : run(counted)
    {
    }
    template <class U> counting_allocator(const counting_allocator<U> &other) : run(other.run)
    {
    }
    T *allocate(size_t count)
    {
        run->allocated_bytes += static_cast<int64_t>(sizeof(T[1]) * count);
        return std::allocator<T>().allocate(count);
    }
    void deallocate(T *block, size_t count)
    {
        run->allocated_bytes -= static_cast<int64_t>(sizeof(T[1]) * count);
        std::allocator<T>().deallocate(block, count);
    }
    template <class U> bool operator==(const counting_allocator<U> &other) const
    {
        return run == other.run;
    }
    template <class U> bool operator!=(const counting_allocator<U> &other) const
    {
        return run != other.run;
    }
};

void empty_world(bench_run *run)
{
    using allocator = counting_allocator<entt::entity>;
    const entt::basic_registry<entt::entity, allocator> registry{allocator{run}};
    run->allocated_bytes += static_cast<int64_t>(sizeof registry);
    while (run_step(run))
        continue;
}

} // namespace

const bench_way entt_pass_ways[] = {
    {WORK_ITERATE, "an owning group's pages", iterate<by::group_pages>, 0, WAY_TUNED},
    {WORK_ITERATE, "an owning group's each", iterate<by::group_each>, 0,
     WAY_TUNED | WAY_OUTCLASSED},
    {WORK_ITERATE, "a view", iterate<by::view>, 0, WAY_OUTCLASSED},
    {WORK_LOOP, "a view", iterate<by::view>, 0, 0},
    {WORK_SKIP_TAG, "a view", skip_tag, 0, 0},
    {WORK_TAGS, "an owning group's pages", tags<by::group_pages>, 0, WAY_TUNED},
    {WORK_TAGS, "a view", tags<by::view>, 0, WAY_OUTCLASSED},
    {WORK_TAGGED, "an owning group's pages", tagged<by::group_pages>, 0, WAY_TUNED},
    {WORK_TAGGED, "a view", tagged<by::view>, 0, WAY_OUTCLASSED},
    {WORK_COMBINATIONS, "an owning group's pages", combinations<by::group_pages>, 0, WAY_TUNED},
    {WORK_COMBINATIONS, "a view", combinations<by::view>, 0, WAY_OUTCLASSED},
    {WORK_SEVEN_SYSTEMS, "an owning group's pages", seven_systems, 0, WAY_TUNED | WAY_ONE_THREAD},
    {WORK_DISPATCH, "functions on a group's pages", dispatch<by::group_pages>, 0,
     WAY_TUNED | WAY_ONE_THREAD},
    {WORK_DISPATCH, "functions on a view", dispatch<by::view>, 0, WAY_ONE_THREAD},
    {WORK_GET, "a cached pool", get, 0, 0},
    {WORK_DEADLINES, "a countdown on a group's pages", deadlines<kernel_countdown>, 0,
     WAY_OUTCLASSED},
    {WORK_DEADLINES, "a vectorised scan", deadlines<kernel_scan>, 0, WAY_TUNED},
    {WORK_EMPTY_WORLD, "a registry", empty_world, 0, 0},
    {},
};

const bench_way *const entt_ways[] = {entt_pass_ways, entt_change_ways, entt_order_ways,
                                      entt_copy_ways, entt_game_ways,   nullptr};
const char entt_version[] =
    BENCH_VERSION(ENTT_VERSION_MAJOR, ENTT_VERSION_MINOR, ENTT_VERSION_PATCH);
