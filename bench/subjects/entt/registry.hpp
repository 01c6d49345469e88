/* What EnTT's workloads share. */
#ifndef BENCH_ENTT_REGISTRY_HPP
#define BENCH_ENTT_REGISTRY_HPP

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <tuple>
#include <type_traits>

#include <entt/entity/registry.hpp>

extern "C" {
#include "subjects/subjects.h"
#include "workloads/kernels.h"
}

/* Pools emit a signal for each change, which only groups need. This registry's pools do not. */
enum class quiet_entity : std::uint32_t {};

template <class T> struct entt::storage_type<T, quiet_entity> {
    using type = entt::basic_storage<T, quiet_entity>;
};

using quiet_registry = entt::basic_registry<quiet_entity>;

/* How a pass reaches its components. */
enum class by { view, partial_group, group_each, group_pages };

template <by How>
using registry_for = std::conditional_t<How == by::view, quiet_registry, entt::registry>;

extern const bench_way entt_pass_ways[], entt_change_ways[], entt_order_ways[], entt_copy_ways[],
    entt_game_ways[];

/* In a file with this many templates, the compiler runs out of its budget for inlining, which can
 * double EnTT's time. So everything in a step is inlined by force. */
template <class Step> [[gnu::flatten]] void each_step(bench_run *run, Step step)
{
    while (run_step(run))
        step();
}

template <class Registry> auto *handles(const bench_run *run)
{
    return static_cast<typename Registry::entity_type *>(run->handles);
}

template <class Registry> auto *shuffled_handles(bench_run *run)
{
    run_shuffle(run, run->in.order, sizeof(typename Registry::entity_type));
    return static_cast<typename Registry::entity_type *>(run->shuffled);
}

/* Calls f(component, a null pointer to its type) for each component in the set. */
template <class F> void each_component(unsigned set, F f)
{
    if (set_has(set, POSITION)) f(POSITION, static_cast<Position *>(nullptr));
    if (set_has(set, VELOCITY)) f(VELOCITY, static_cast<Velocity *>(nullptr));
    if (set_has(set, ACCELERATION)) f(ACCELERATION, static_cast<Acceleration *>(nullptr));
    if (set_has(set, HEALTH)) f(HEALTH, static_cast<Health *>(nullptr));
    if (set_has(set, COLOUR)) f(COLOUR, static_cast<Colour *>(nullptr));
    if (set_has(set, BOUNDS)) f(BOUNDS, static_cast<Bounds *>(nullptr));
}

template <class T> const T *inputs(const bench_run *run, int component)
{
    return static_cast<const T *>(run->in.values[component]);
}

/* Spawns the job's entities into .handles. */
template <class Registry> void populate(Registry &registry, bench_run *run)
{
    auto *first = handles<Registry>(run);
    auto *last = first + run->job.entities;
    const auto count = static_cast<size_t>(run->job.entities);
    registry.template storage<typename Registry::entity_type>().reserve(count);
    registry.create(first, last);
    each_component(run->job.components, [&](int component, auto *type) {
        using T = std::remove_pointer_t<decltype(type)>;
        auto &pool = registry.template storage<T>();
        pool.reserve(count);
        pool.insert(first, last, inputs<T>(run, component));
    });
}

/* Calls kernel(arrays..., count) for each page of the first `count` values of some pools. An owning
 * group keeps its members at the front of its pools, in the same order in each. */
template <class Kernel, class... Pool> void each_page(size_t count, Kernel kernel, Pool &...pools)
{
    constexpr size_t page = ENTT_PACKED_PAGE;
    for (size_t done = 0; done < count; done += page)
        kernel(pools.raw()[done / page]..., static_cast<int>(std::min(page, count - done)));
}

/* Returns a function that runs kernel(A *, B *, count) over the entities with A, B and the tags.
 * The view or group and its pools are looked up once. A partial group owns B alone. */
template <by How, class A, class B, class... Tags, class Kernel>
auto make_pass(registry_for<How> &registry, Kernel kernel)
{
    if constexpr (How == by::view) {
        return [kernel, view = registry.template view<A, B, Tags...>()]() mutable {
            view.refresh(); /* lead with the pool that is smallest now */
            view.each([kernel](A &a, B &b) { kernel(&a, &b, 1); });
        };
    } else if constexpr (How == by::partial_group) {
        return [kernel, group = registry.template group<B>(entt::get<A, Tags...>)] {
            group.each([kernel](B &b, A &a) { kernel(&a, &b, 1); });
        };
    } else if constexpr (How == by::group_each) {
        return [kernel, group = registry.template group<A, B, Tags...>()] {
            group.each([kernel](A &a, B &b) { kernel(&a, &b, 1); });
        };
    } else {
        return [kernel, group = registry.template group<A, B, Tags...>()] {
            each_page(group.size(), kernel, *group.template storage<A>(),
                      *group.template storage<B>());
        };
    }
}

template <by How, class... Tags> auto make_move(registry_for<How> &registry)
{
    return make_pass<How, Position, Velocity, Tags...>(
        registry, [](Position *p, Velocity *v, int n) { kernel_move(p, v, n, STEP_SECONDS); });
}

template <class Pool> uint64_t pool_checksum(Pool &pool)
{
    uint64_t sum = 0;
    each_page(
        pool.size(),
        [&](auto *values, int n) {
            sum += checksum_values(values, sizeof *values, static_cast<size_t>(n));
        },
        pool);
    return sum;
}

template <class Registry> void add_checksum(Registry &registry, bench_run *run, unsigned components)
{
    each_component(components, [&](int, auto *type) {
        using T = std::remove_pointer_t<decltype(type)>;
        run->checksum += pool_checksum(registry.template storage<T>());
    });
}

#endif
