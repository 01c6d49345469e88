// Actions as values, which own what they point to; see action.h.
//
//     ship.act(tkw::serial(tkw::wait(1s), tkw::tween_to(&Position::x, 80, 2s), tkw::destroy()));
#ifndef TICKWORK_CPP_ACTION_HPP
#define TICKWORK_CPP_ACTION_HPP

#include <memory>

#include <tickwork/cpp/members.hpp>

namespace tkw
{

// The description of an action. It can be kept, copied and used many times. It only borrows names,
// and what a tkw_action_desc from a C macro points to.
class action
{
  public:
    action(const tkw_action_desc &desc, std::shared_ptr<const void> held = nullptr) noexcept
        : desc_(desc), held_(std::move(held))
    {
    }

    // For the C functions. Its pointers hold as long as this action does.
    operator const tkw_action_desc &() const noexcept
    {
        return desc_;
    }

    // clang-format off
    // A copy of a tween, with this curve.
    [[nodiscard]] action ease(tkw_ease curve) const { return with(&tkw_action_desc::ease, curve); }
    // A copy with a label, by which tkw_action_find knows it.
    [[nodiscard]] action label(const char *name) const { return with(&tkw_action_desc::label, name); }
    // A copy that runs on this clock.
    [[nodiscard]] action clock(const char *name) const { return with(&tkw_action_desc::clock, name); }
    // A copy that is in these lanes.
    [[nodiscard]] action lanes(uint32_t bits) const { return with(&tkw_action_desc::lanes, bits); }
    // A copy that acts on this entity, and not on its owner.
    [[nodiscard]] action target(tkw_entity entity) const { return with(&tkw_action_desc::target, entity); }
    // A copy that holds up the later actions of its list that share a lane with it.
    [[nodiscard]] action blocking() const { return with(&tkw_action_desc::blocking, true); }
    // A copy of a tkw::spawn, whose instance becomes a child of the target.
    [[nodiscard]] action attach() const { return with(&tkw_action_desc::attach, true); }
    // clang-format on

  private:
    template <class T> action with(T tkw_action_desc::*member, T value) const
    {
        action changed = *this;
        changed.desc_.*member = value;
        return changed;
    }

    tkw_action_desc desc_;
    std::shared_ptr<const void> held_;
};

// A field of a component: &Position::x, or tkw::field::of<Shape>("corners[2].y") for any path.
struct field {
    const tkw_type *type;
    const char *path = nullptr;
    size_t offset = 0; // of a member

    template <class T, class Member> field(Member T::*member) : type(type_of<T>())
    {
        alignas(T) static char bytes[sizeof(T)];
        const void *address = &(reinterpret_cast<const T *>(bytes)->*member);
        offset = static_cast<size_t>(static_cast<const char *>(address) - bytes);
        for (const tkw_field *listed = type->fields; listed && listed->name; listed++)
            if (listed->offset == offset) path = listed->name;
    }

    template <class T> static field of(const char *path)
    {
        return {type_of<T>(), path};
    }

  private:
    field(const tkw_type *holder, const char *inside) : type(holder), path(inside)
    {
    }
};

namespace detail
{

inline tkw_action_desc begin_action(tkw_action_kind kind, const char *name = nullptr,
                                    const tkw_type *type = nullptr, int64_t count = 0)
{
    tkw_action_desc desc{};
    desc.kind = kind;
    desc.name = name;
    desc.type = type;
    desc.count = count;
    return desc;
}

template <size_t count> struct action_list {
    std::array<action, count> owners;
    tkw_action_desc descs[count + 1];
};

template <class... Actions>
action list_of(tkw_action_kind kind, int64_t rounds, const Actions &...actions)
{
    using list = action_list<sizeof...(actions)>;
    const std::shared_ptr<const list> held(new list{{{actions...}}, {actions..., {}}});
    tkw_action_desc desc = begin_action(kind, nullptr, nullptr, rounds);
    desc.actions = held->descs;
    return {desc, held};
}

template <class T> action with_value(tkw_action_kind kind, const char *name, const T &value)
{
    tkw_action_desc desc = begin_action(kind, name, type_of<T>());
    if constexpr (std::is_empty_v<T>) {
        if (kind == TKW_ACTION_SET) desc.kind = TKW_ACTION_ADD;
        return desc;
    } else {
        const std::shared_ptr<const T> held(new T(value));
        desc.value = tkw_address_(*held);
        return {desc, held};
    }
}

inline action tween_of(field what, tkw_way way, double from, double to, double by, tkw_time span)
{
    tkw_action_desc desc = begin_action(TKW_ACTION_TWEEN, nullptr, what.type);
    desc.field = what.path;
    desc.way = way;
    desc.from = from;
    desc.to = to;
    desc.by = by;
    desc.span = span;
    return desc;
}

} // namespace detail

// A list that runs its actions one at a time.
template <class... Actions> action serial(const Actions &...actions)
{
    return detail::list_of(TKW_ACTION_SERIAL, 0, actions...);
}

// A list that runs its actions all at once.
template <class... Actions> action parallel(const Actions &...actions)
{
    return detail::list_of(TKW_ACTION_PARALLEL, 0, actions...);
}

// A list that runs its actions all at once until one completes, and then cancels the rest.
template <class... Actions> action race(const Actions &...actions)
{
    return detail::list_of(TKW_ACTION_RACE, 0, actions...);
}

// A list that runs its actions one at a time, `rounds` times over. That may be TKW_FOREVER.
template <class... Actions> action repeat(int64_t rounds, const Actions &...actions)
{
    return detail::list_of(TKW_ACTION_REPEAT, rounds, actions...);
}

// Waits for a span of time.
inline action wait(time_span span)
{
    tkw_action_desc desc = detail::begin_action(TKW_ACTION_WAIT);
    desc.span = span;
    return desc;
}

// Waits for a number of steps.
inline action wait_steps(int64_t steps)
{
    return detail::begin_action(TKW_ACTION_WAIT_STEPS, nullptr, nullptr, steps);
}

// Waits for an event of type T.
template <class T> action wait_event()
{
    return detail::begin_action(TKW_ACTION_WAIT_EVENT, nullptr, type_of<T>());
}

// Waits until the world::condition of this name is true.
inline action wait_until(const char *name)
{
    return detail::begin_action(TKW_ACTION_WAIT_UNTIL, name);
}

// Moves a field from the value that it has to `to`.
inline action tween_to(field what, double to, time_span span)
{
    return detail::tween_of(what, TKW_WAY_TO, 0, to, 0, span);
}

// Moves a field from `from` to the value that it has.
inline action tween_from(field what, double from, time_span span)
{
    return detail::tween_of(what, TKW_WAY_FROM, from, 0, 0, span);
}

// Changes a field by `by`.
inline action tween_by(field what, double by, time_span span)
{
    return detail::tween_of(what, TKW_WAY_BY, 0, 0, by, span);
}

// Moves a field between two values.
inline action tween(field what, double from, double to, time_span span)
{
    return detail::tween_of(what, TKW_WAY_BETWEEN, from, to, 0, span);
}

// Runs the world::action of this name.
inline action call(const char *name)
{
    return detail::begin_action(TKW_ACTION_CALL, name);
}

// Makes an instance of a prefab.
inline action spawn(const char *prefab)
{
    return detail::begin_action(TKW_ACTION_SPAWN, prefab);
}

// Makes an instance of a prefab, with one more component.
template <class T> action spawn(const char *prefab, const T &value)
{
    return detail::with_value(TKW_ACTION_SPAWN, prefab, value);
}

// Sets a component of the target.
template <class T> action set(const T &value)
{
    return detail::with_value(TKW_ACTION_SET, nullptr, value);
}

// Sends an event to the target.
template <class T> action send(const T &event)
{
    return detail::with_value(TKW_ACTION_SEND, nullptr, event);
}

// Adds a tag, or a component with its defaults, to the target.
template <class T> action add()
{
    return detail::begin_action(TKW_ACTION_ADD, nullptr, type_of<T>());
}

// Removes a tag or a component from the target.
template <class T> action remove()
{
    return detail::begin_action(TKW_ACTION_REMOVE, nullptr, type_of<T>());
}

// Destroys the target.
inline action destroy()
{
    return detail::begin_action(TKW_ACTION_DESTROY);
}

} // namespace tkw

#endif
