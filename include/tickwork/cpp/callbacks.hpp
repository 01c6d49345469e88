// Callables as observers, timers and actions.
#ifndef TICKWORK_CPP_CALLBACKS_HPP
#define TICKWORK_CPP_CALLBACKS_HPP

#include <tickwork/cpp/systems.hpp>

namespace tkw
{
namespace detail
{

// Calls the F that is the callback's .user.
template <class F, bool announces = true, class Result = int>
Result call_user(tkw_ctx *ctx, tkw_entity entity, const tkw_type *type = nullptr,
                 const void *value = nullptr, Result fallback = {}) noexcept
{
    static_assert(!signature<F>::tracks, TKW_ONLY_SYSTEMS_TRACK_);
    return call_for<announces>(*static_cast<F *>(ctx->user),
                               {context_of(*ctx), entity, false, type, value}, fallback);
}

// `add` gives the C library a descriptor with this .user. It returns the callback's name or id, or
// zero if that was refused.
template <class F, class Add> auto keep(tkw_world *world, const char *kind, F callback, Add add)
{
    auto made = std::make_unique<F>(std::move(callback));
    const auto key = add(static_cast<void *>(made.get()));
    if (key) {
        void *callable = made.release();
        kept(world, kind, key).put(callable, [](void *old) { delete static_cast<F *>(old); });
    }
    return key;
}

} // namespace detail

// The handle of an observer, or of a listener of effects. It is copied freely. What it stands for
// lasts until remove(), or else as long as its world.
class observer
{
  public:
    // No observer.
    observer() = default;

    // Whether it was added.
    explicit operator bool() const noexcept
    {
        return id_ != 0;
    }

    // Removes it, which its own callback may do. Its captures are freed when the next step begins.
    // One that has been removed already is TKW_ERROR_HANDLE. In a batch: refused.
    tkw_status remove() const
    {
        if (!id_) return TKW_ERROR_HANDLE;
        const tkw_status status =
            hears_effects_ ? tkw_effect_listener_remove(world_, {static_cast<listener_id>(id_)})
                           : tkw_observer_remove(world_, {static_cast<observer_id>(id_)});
        if (!status) detail::kept(world_, kind(hears_effects_), id_).remove();
        return status;
    }

  private:
    friend class world_ref;
    using observer_id = decltype(tkw_observer::id);
    using listener_id = decltype(tkw_effect_listener::id);

    static const char *kind(bool hears_effects) noexcept
    {
        return hears_effects ? "listener/" : "observer/";
    }

    template <class Desc, class Handle, class F>
    observer(tkw_world *world, Handle (*adder)(tkw_world *, const Desc *), Desc desc, F callback)
        : world_(world), hears_effects_(std::is_same_v<Handle, tkw_effect_listener>)
    {
        id_ = detail::keep(world, kind(hears_effects_), std::move(callback), [&](void *user) {
            desc.user = user;
            return uint64_t{adder(world, &desc).id};
        });
    }

    template <class T, tkw_notice *tkw_observer_desc::*when, class F>
    static observer add(tkw_world *world, F callback)
    {
        using taken = detail::signature<F>;
        static_assert(std::is_empty_v<T> || !taken::template takes<T &, T *>,
                      "an observer only reads what it observes: take it as a const reference");
        tkw_observer_desc desc{};
        desc.type = type_of<T>();
        desc.*when = [](tkw_ctx *ctx, tkw_entity entity, const void *value) noexcept {
            detail::call_user<F, when != &tkw_observer_desc::removed>(ctx, entity, type_of<T>(),
                                                                      value);
        };
        return {world, tkw_observer_add, desc, std::move(callback)};
    }

    template <class T, class F> static observer add_listener(tkw_world *world, F callback)
    {
        tkw_effect_listener_desc desc{};
        desc.type = type_of<T>();
        desc.heard = [](tkw_ctx *ctx, const tkw_effect *effect) noexcept {
            detail::call_user<F>(ctx, effect->entity, type_of<T>(), effect->value);
        };
        return {world, tkw_effect_listener_add, desc, std::move(callback)};
    }

    tkw_world *world_ = nullptr;
    uint64_t id_ = 0;
    bool hears_effects_ = false;
};

namespace detail
{

// For the callbacks that are registered under a name.
template <class Desc, class F>
tkw_status register_callback(tkw_world *world, tkw_status (*add)(tkw_world *, const Desc *),
                             Desc desc, const char *name, F callback)
{
    const char *kind = std::is_same_v<Desc, tkw_timer_callback> ? "timer/" : "action/";
    tkw_status status = TKW_OK;
    keep(world, kind, std::move(callback), [&](void *user) {
        desc.name = name;
        desc.user = user;
        status = add(world, &desc);
        return status ? nullptr : name;
    });
    return status;
}

template <class F> tkw_status add_timer(tkw_world *world, const char *name, F callback)
{
    tkw_timer_callback desc{};
    desc.fire = [](tkw_ctx *ctx, tkw_timer, tkw_entity owner, const void *) noexcept {
        call_user<F>(ctx, owner);
    };
    return register_callback(world, tkw_timer_register, desc, name, std::move(callback));
}

template <class F> tkw_status add_action(tkw_world *world, const char *name, F callback)
{
    tkw_action_type desc{};
    desc.start = [](tkw_ctx *ctx, tkw_action, tkw_entity target) noexcept {
        call_user<F>(ctx, target);
    };
    return register_callback(world, tkw_action_register, desc, name, std::move(callback));
}

template <class F> tkw_status add_condition(tkw_world *world, const char *name, F callback)
{
    tkw_action_type desc{};
    desc.condition = [](tkw_ctx *ctx, tkw_action, tkw_entity target) noexcept {
        return call_user<F>(ctx, target, nullptr, nullptr, false);
    };
    return register_callback(world, tkw_action_register, desc, name, std::move(callback));
}

// Such a call has no name or id, so it is known by its address.
template <class F> tkw_status call_after_step(tkw_world *world, F callback)
{
    const auto run = [](tkw_world *stepped, void *user) noexcept {
        contain(stepped, [user] { (*static_cast<F *>(user))(); });
        contain(stepped,
                [&] { kept(stepped, "call/", reinterpret_cast<uintptr_t>(user)).remove(); });
    };
    tkw_status status = TKW_OK;
    keep(world, "call/", std::move(callback), [&](void *user) {
        status = tkw_after_step(world, run, user);
        return status ? 0 : uint64_t{reinterpret_cast<uintptr_t>(user)};
    });
    return status;
}

} // namespace detail
} // namespace tkw

#endif
