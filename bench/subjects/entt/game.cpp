/* EnTT on the small game. Each system is a view that is made once. */
#include "subjects/entt/registry.hpp"

extern "C" {
#include "workloads/game.h"
}

namespace
{

struct Chase {
    quiet_entity target;
};

template <int Number> struct Tag {
};

/* A view of the components, with a tag that is needed and one that is lacked. */
template <game_tag Needed, game_tag Lacked, class... T> auto view_of(quiet_registry &registry)
{
    if constexpr (Needed == NO_TAG && Lacked == NO_TAG)
        return registry.view<T...>();
    else if constexpr (Needed == NO_TAG)
        return registry.view<T...>(entt::exclude<Tag<Lacked>>);
    else if constexpr (Lacked == NO_TAG)
        return registry.view<T..., Tag<Needed>>();
    else
        return registry.view<T..., Tag<Needed>>(entt::exclude<Tag<Lacked>>);
}

template <class View, class Body> auto each_of(View view, Body body)
{
    return [view, body]() mutable {
        if constexpr (!std::is_same_v<View,
                                      decltype(entt::basic_view{*view.template storage<0>()})>)
            view.refresh();
        view.each(body);
    };
}

template <game_kernel Kernel, game_tag Needed, game_tag Lacked, class... T>
auto plain_system(quiet_registry &registry)
{
    return each_of(view_of<Needed, Lacked, T...>(registry), [](T &...values) {
        void *const addresses[2] = {&values...};
        game_run(Kernel, addresses[0], addresses[1], 1);
    });
}

template <game_kernel K, game_tag N, game_tag L> auto make_system(quiet_registry &registry)
{
    if constexpr (K == GAME_CHASE)
        return each_of(
            view_of<N, L, Velocity, Position, Chase>(registry),
            [&positions = registry.storage<Position>()](Velocity &v, Position &p, Chase &chase) {
                if (positions.contains(chase.target))
                    kernel_chase(&v, &p, &positions.get(chase.target));
            });
    else if constexpr (K == GAME_ACCELERATE)
        return plain_system<K, N, L, Velocity, Acceleration>(registry);
    else if constexpr (K == GAME_DRAG)
        return plain_system<K, N, L, Velocity>(registry);
    else if constexpr (K == GAME_MOVE)
        return plain_system<K, N, L, Position, Velocity>(registry);
    else if constexpr (K == GAME_BOUND)
        return plain_system<K, N, L, Bounds, Position>(registry);
    else if constexpr (K == GAME_HEAL)
        return plain_system<K, N, L, Health>(registry);
    else if constexpr (K == GAME_TINT)
        return plain_system<K, N, L, Colour, Health>(registry);
    else
        return plain_system<K, N, L, Colour>(registry);
}

template <int... Number>
void add_tags(quiet_registry &registry, quiet_entity entity, unsigned tags,
              std::integer_sequence<int, Number...> /*all*/)
{
    ((set_has(tags, Number) ? registry.emplace<Tag<Number>>(entity) : void()), ...);
}

void play(bench_run *run)
{
    quiet_registry registry;
    auto *entities = handles<quiet_registry>(run);
    auto &chases = registry.storage<Chase>();
    auto &stunned = registry.storage<Tag<STUNNED>>();
    const auto spawn = [&](uint32_t kind, size_t input) {
        const auto entity = registry.create();
        each_component(game_components(kind), [&](int component, auto *type) {
            using T = std::remove_pointer_t<decltype(type)>;
            registry.emplace<T>(entity, inputs<T>(run, component)[input]);
        });
        add_tags(registry, entity, game_tags(kind), std::make_integer_sequence<int, GAME_TAGS>());
        return entity;
    };
    const auto aim = [&](quiet_entity entity, uint32_t kind, size_t input) {
        if (game_chases(kind)) chases.emplace(entity, entities[game_target(run, input)]);
    };
#define MAKE(kernel, needed, lacked) make_system<kernel, needed, lacked>(registry),
    std::tuple systems{GAME_SYSTEMS(MAKE)};
    for (size_t i = 0; i < static_cast<size_t>(run->job.entities); i++)
        entities[i] = spawn(run->in.masks[i], i);
    for (size_t i = 0; i < static_cast<size_t>(run->job.entities); i++)
        aim(entities[i], run->in.masks[i], i);

    each_step(run, [&] {
        for (int i = 0; i < run->job.changes; i++) {
            const bench_replacement next = run_replacements(run)[i];
            registry.destroy(entities[next.entity]);
            entities[next.entity] = spawn(next.kind, game_input(run, i));
            aim(entities[next.entity], next.kind, game_input(run, i));
            if (!stunned.contains(entities[game_stunned(run, i)]))
                stunned.emplace(entities[game_stunned(run, i)]);
            stunned.remove(entities[game_woken(run, i)]);
        }
        std::apply([](auto &...system) { (system(), ...); }, systems);
    });
    add_checksum(registry, run, SET_OF_SIX);
}

} // namespace

const bench_way entt_game_ways[] = {
    {WORK_GAME, "views", play, 0, 0},
    {},
};
