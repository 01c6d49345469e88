// An entity together with its world.
#ifndef TICKWORK_CPP_ENTITY_HPP
#define TICKWORK_CPP_ENTITY_HPP

#include <tickwork/cpp/action.hpp>
#include <tickwork/cpp/range.hpp>

namespace tkw
{

class entity;

namespace detail
{

// What a C function takes for a value: NULL for a tag.
template <class T> const void *address_of(const T &value)
{
    if constexpr (std::is_empty_v<T>)
        return nullptr;
    else
        return tkw_address_(value);
}

// The macros try a type's spelling first, so theirs is one that no program's component has.
template <class T_> T_ *get(tkw_world *world, tkw_entity entity)
{
    if constexpr (std::is_const_v<T_>)
        return tkw_peek(world, entity, T_);
    else
        return tkw_get(world, entity, T_);
}

template <class Entity> struct entity_loop {
    tkw_world *world;
    tkw_iter iter;

    bool next()
    {
        return tkw_next(&iter);
    }

    Entity item() const
    {
        return {world, iter.entity};
    }
};

} // namespace detail

// A loop over entities, with the rules of the C function that it comes from.
using entities = range<detail::entity_loop<entity>>;

// A handle and its world. It is copied freely, and does not own the entity. It converts to a
// tkw_entity, which is what a component holds. Each member calls the C function of its name.
class entity
{
  public:
    // No entity, of no world. It may only be compared, converted and asked alive().
    entity() = default;

    entity(tkw_world *world, tkw_entity handle) noexcept : world_(world), handle_(handle)
    {
    }

    // clang-format off
    operator tkw_entity() const noexcept { return handle_; }
    tkw_world *world() const noexcept { return world_; }
    friend bool operator==(entity a, entity b) noexcept { return a.world_ == b.world_ && tkw_same(a, b); }
    friend bool operator!=(entity a, entity b) noexcept { return !(a == b); }

    bool alive() const { return world_ && tkw_alive(world_, handle_); }
    explicit operator bool() const { return alive(); }
    bool enabled() const { return tkw_enabled(world_, handle_); }
    const char *name() const { return tkw_name(world_, handle_); }
    entity parent() const { return {world_, tkw_parent(world_, handle_)}; }
    entities children() const { return loop(tkw_children(world_, handle_)); }
    entities descendants() const { return loop(tkw_descendants(world_, handle_)); }

    tkw_status destroy() const { return change(tkw_destroy); }
    tkw_status destroy_later() const { return change(tkw_destroy_later); }
    entity clone() const { return {world_, change(tkw_clone)}; }
    tkw_status enable(bool on = true) const { return change(tkw_enable, on); }
    tkw_status set_name(text name) const { return change(tkw_set_name, name); }
    tkw_status attach(tkw_entity parent) const { return change(tkw_attach, parent); }
    tkw_status detach() const { return change(tkw_detach); }
    tkw_action act(const action &what) const { return change(tkw_act, what); }
    // clang-format on

    // The entity's T, or null. get<const T> is tkw_peek.
    template <class T> T *get() const
    {
        return detail::get<T>(world_, handle_);
    }

    // Whether it has all of these.
    template <class... T_> bool has() const
    {
        return (tkw_has(world_, handle_, T_) && ...);
    }

    // Adds a component or replaces its value, or adds a tag.
    template <class T_> tkw_status set(const T_ &value) const
    {
        if constexpr (std::is_empty_v<T_>)
            return add<T_>();
        else
            return detail::guarded([&] { return tkw_set(world_, handle_, T_, value); });
    }

    // Adds a tag, or a component with its defaults. It keeps a value that is there.
    template <class T_> tkw_status add() const
    {
        return detail::guarded([&] { return tkw_add(world_, handle_, T_); });
    }

    // Removes a component or a tag, if it is there.
    template <class T_> tkw_status remove() const
    {
        return detail::guarded([&] { return tkw_remove(world_, handle_, T_); });
    }

    // Says that its T was changed through a pointer.
    template <class T> tkw_status touch() const
    {
        return change(tkw_touch_type, type_of<T>());
    }

    // Adds a pair of the relation T from this entity to `target`, or replaces its value.
    template <class T> tkw_status set_pair(tkw_entity target, const T &value) const
    {
        if constexpr (std::is_empty_v<T>)
            return add_pair<T>(target);
        else
            return change(tkw_set_pair_value, type_of<T>(), target, detail::address_of(value));
    }

    // Adds a pair with the relation's defaults. It keeps a value that is there.
    template <class T_> tkw_status add_pair(tkw_entity target) const
    {
        return detail::guarded([&] { return tkw_add_pair(world_, handle_, T_, target); });
    }

    // Removes a pair, if it is there.
    template <class T_> tkw_status remove_pair(tkw_entity target) const
    {
        return detail::guarded([&] { return tkw_remove_pair(world_, handle_, T_, target); });
    }

    // A pair's value, or null. get_pair<const T> is tkw_peek_pair.
    template <class T_> T_ *get_pair(tkw_entity target) const
    {
        if constexpr (std::is_const_v<T_>)
            return tkw_peek_pair(world_, handle_, T_, target);
        else
            return tkw_get_pair(world_, handle_, T_, target);
    }

    // Whether there is such a pair.
    template <class T_> bool has_pair(tkw_entity target) const
    {
        return tkw_has_pair(world_, handle_, T_, target);
    }

    // The entities to which this one has a pair of the relation T.
    template <class T_> entities targets() const
    {
        return loop(tkw_targets(world_, handle_, T_));
    }

    // The entities that have a pair of the relation T to this one.
    template <class T_> entities sources() const
    {
        return loop(tkw_sources(world_, T_, handle_));
    }

    // Delivers an event to this entity at once.
    template <class T> tkw_status send(const T &event) const
    {
        return change(tkw_send_value, type_of<T>(), detail::address_of(event));
    }

    // Delivers an event to this entity at the next boundary.
    template <class T> tkw_status post(const T &event) const
    {
        return change(tkw_post_value, type_of<T>(), detail::address_of(event));
    }

    // Delivers an event to this entity after a delay.
    template <class T> tkw_status post_after(time_span delay, const T &event) const
    {
        return tkw_post_value_after(world_, delay, handle_, type_of<T>(),
                                    detail::address_of(event));
    }

    // Emits an effect about this entity.
    template <class T> tkw_status emit_effect(const T &effect) const
    {
        return change(tkw_emit_value, type_of<T>(), detail::address_of(effect));
    }

  private:
    template <class Result, class... Taken, class... Given>
    Result change(Result (*function)(tkw_world *, tkw_entity, Taken...),
                  const Given &...given) const
    {
        return detail::guarded([&] { return function(world_, handle_, given...); });
    }

    entities loop(const tkw_iter &iter) const
    {
        return {{world_, iter}};
    }

    tkw_world *world_ = nullptr;
    tkw_entity handle_{};
};

} // namespace tkw

#endif
