// An entity together with its world.
#ifndef TICKWORK_CPP_ENTITY_HPP
#define TICKWORK_CPP_ENTITY_HPP

#include <tickwork/cpp/action.hpp>
#include <tickwork/cpp/range.hpp>

namespace tkw
{

class entity;
class world_ref;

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
    using source = entity_loop;
    tkw_world *world;
    tkw_iter iter;

    static const entity_loop &begin(const entity_loop &fresh)
    {
        return fresh;
    }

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
using entities = detail::range<detail::entity_loop<entity>>;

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

    // Its world, as for who.world().spawn(Bullet{}).
    world_ref world() const noexcept;

    // clang-format off
    // Its handle.
    operator tkw_entity() const noexcept { return handle_; }
    // Whether they are the same entity of the same world.
    friend bool operator==(entity a, entity b) noexcept { return a.world_ == b.world_ && tkw_same(a, b); }
    friend bool operator!=(entity a, entity b) noexcept { return !(a == b); }
    // Whether it has this handle, such as one that a component holds.
    friend bool operator==(entity a, tkw_entity b) noexcept { return tkw_same(a, b); }
    friend bool operator==(tkw_entity a, entity b) noexcept { return tkw_same(a, b); }
    friend bool operator!=(entity a, tkw_entity b) noexcept { return !tkw_same(a, b); }
    friend bool operator!=(tkw_entity a, entity b) noexcept { return !tkw_same(a, b); }
    // An order for the entities of one world, which is the same in every run.
    friend bool operator<(entity a, entity b) noexcept { return tkw_bits_of_(&a.handle_) < tkw_bits_of_(&b.handle_); }

    // Whether it exists, and has not been destroyed.
    bool alive() const { return world_ && tkw_alive(world_, handle_); }
    // The same as alive().
    explicit operator bool() const { return alive(); }
    // Whether queries and systems see it.
    bool enabled() const { return tkw_enabled(world_, handle_); }
    // Its name; see tkw_name.
    const char *name() const { return tkw_name(world_, handle_); }
    // Its parent, or no entity.
    entity parent() const { return {world_, tkw_parent(world_, handle_)}; }
    // Its children, in order.
    entities children() const { return loop(tkw_children(world_, handle_)); }
    // Its children, their children, and so on.
    entities descendants() const { return loop(tkw_descendants(world_, handle_)); }

    // Destroys it, with its descendants.
    tkw_status destroy() const { return change(tkw_destroy); }
    // Has it destroyed later; see tkw_destroy_later.
    tkw_status destroy_later() const { return change(tkw_destroy_later); }
    // Makes a copy of it. No entity on failure.
    entity clone() const { return {world_, change(tkw_clone)}; }
    // Shows it to queries and systems, or with false hides it from them.
    tkw_status enable(bool on = true) const { return change(tkw_enable, on); }
    // Gives it a name, by which world::named finds it.
    tkw_status set_name(text name) const { return change(tkw_set_name, name); }
    // Makes it the last child of `parent`.
    tkw_status attach(tkw_entity parent) const { return change(tkw_attach, parent); }
    // Takes it from its parent.
    tkw_status detach() const { return change(tkw_detach); }
    // Puts an action at the back of its own list. No action on failure.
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
        return entities({world_, iter});
    }

    friend class solution;
    tkw_world *world_ = nullptr;
    tkw_entity handle_{};
};

} // namespace tkw

// So that an entity can be the key of a std::unordered_map.
template <> struct std::hash<tkw::entity> {
    size_t operator()(tkw_entity entity) const noexcept
    {
        return entity.index ^ size_t { entity.generation } << sizeof(size_t) * 4;
    }
};

#endif
