// The parts of a prefab; see prefab.h.
#ifndef TICKWORK_CPP_PREFAB_HPP
#define TICKWORK_CPP_PREFAB_HPP

#include <tickwork/cpp/entity.hpp>

namespace tkw
{

// For world::prefab: the prefab that this one starts from, as tkw::inherits{"orc"}.
struct inherits {
    const char *prefab;
};

// For world::prefab: a prefab to spawn and attach to each instance, as tkw::child{"turret"}.
struct child {
    const char *prefab;
};

namespace detail
{

template <class... Parts>
tkw_status add_prefab(tkw_world *world, const char *name, const Parts &...parts)
{
    constexpr size_t most = sizeof...(parts) + 1;
    tkw_value values[most]{}, *value = values;
    const char *children[most]{}, **next_child = children;
    tkw_action_desc actions[most]{}, *next_action = actions;
    tkw_prefab_desc desc{};
    [[maybe_unused]] const auto take = [&](const auto &part) {
        using Part = std::decay_t<decltype(part)>;
        if constexpr (std::is_same_v<Part, inherits>)
            desc.inherits = part.prefab;
        else if constexpr (std::is_same_v<Part, child>)
            *next_child++ = part.prefab;
        else if constexpr (is_any_of<Part, action, tkw_action_desc>)
            *next_action++ = part;
        else
            *value++ = {type_of<Part>(), address_of(part)};
    };
    (take(parts), ...);
    desc.name = name;
    desc.more_values = values;
    desc.more_children = children;
    desc.actions = next_action == actions ? nullptr : actions;
    return guarded([&] { return tkw_prefab_add(world, &desc); });
}

template <class... T> tkw_entity instantiate(tkw_world *world, const char *name, const T &...values)
{
    static_assert(sizeof...(T) <= TKW_MAX_TYPES, "an instance takes at most TKW_MAX_TYPES values");
    tkw_entity made{};
    const tkw_instance_desc desc{name, 1, {{type_of<T>(), address_of(values)}...}, &made, false};
    return guarded([&] { return tkw_instantiate_many(world, &desc); }) ? tkw_entity{} : made;
}

} // namespace detail
} // namespace tkw

#endif
