// Callables as observers, timers and actions. The C library has no hook for the end of those, so
// the world keeps them in a list, which it holds as a service's resource.
#ifndef TICKWORK_CPP_CALLBACKS_HPP
#define TICKWORK_CPP_CALLBACKS_HPP

#include <tickwork/cpp/systems.hpp>

namespace tkw
{
namespace detail
{

// A member of that list, which is a ring.
class kept
{
  public:
    kept() = default;
    kept(const kept &) = delete;
    kept &operator=(const kept &) = delete;

    virtual ~kept()
    {
        previous_->next_ = next_;
        next_->previous_ = previous_;
    }

    // False on failure, which has been logged.
    bool join(tkw_world *world)
    {
        kept *ring = tkw_refuse_in_batch(world, "adding a callback") ? nullptr : ring_of(world);
        if (!ring) return false;
        previous_ = ring;
        next_ = ring->next_;
        ring->next_ = next_->previous_ = this;
        return true;
    }

    // The world holds it once until it is removed, and so does each running call.
    void hold() noexcept
    {
        holders_++;
    }

    void let_go() noexcept
    {
        if (!--holders_) delete this;
    }

  private:
    static kept *ring_of(tkw_world *world)
    {
        tkw_type type{};
        type.name = "tkw.Callbacks";
        if (const tkw_type *known = tkw_type_find(world, type.name))
            if (void *ring = tkw_find_value(world, {}, known, nullptr))
                return static_cast<kept *>(ring);

        auto ring = std::make_unique<kept>();
        tkw_service_desc service{};
        service.type = &type;
        service.resource = ring.get();
        service.release = [](void *resource) noexcept {
            const std::unique_ptr<kept> head(static_cast<kept *>(resource));
            while (head->next_ != head.get())
                delete head->next_; // NOLINT(clang-analyzer-cplusplus.NewDelete): it unlinks itself
        };
        return tkw_service_add(world, &service) ? ring.release() : nullptr;
    }

    kept *previous_ = this, *next_ = this;
    int holders_ = 1;
};

template <class F> struct kept_callback : kept {
    static_assert(!signature<F>::tracks, TKW_ONLY_SYSTEMS_TRACK_);
    F callback;

    explicit kept_callback(F given) : callback(std::move(given))
    {
    }

    template <bool announces = true, class Result = int>
    static Result run(tkw_ctx *ctx, tkw_entity entity, const tkw_type *type = nullptr,
                      const void *value = nullptr, Result fallback = {}) noexcept
    {
        auto *self = static_cast<kept_callback *>(ctx->user);
        self->hold();
        const Result result = call_for<announces>(
            self->callback, {context_of(*ctx), entity, false, type, value}, fallback);
        self->let_go();
        return result;
    }
};

// `add` gives the C library a descriptor with this .user, and says whether it took it. Returns the
// callback as it is kept, or null.
template <class F, class Add> kept *keep(tkw_world *world, F callback, Add add)
{
    auto made = std::make_unique<kept_callback<F>>(std::move(callback));
    return made->join(world) && add(static_cast<void *>(made.get())) ? made.release() : nullptr;
}

} // namespace detail

// The handle of an observer. The observer lasts until remove(), or else as long as its world.
class observer
{
  public:
    // No observer.
    observer() = default;

    // Whether it was added.
    explicit operator bool() const noexcept
    {
        return callback_ != nullptr;
    }

    // Removes it and frees its captures, which its own callback may do; see tkw_observer_remove.
    tkw_status remove() const
    {
        const tkw_status status =
            callback_ ? tkw_observer_remove(world_, handle_) : TKW_ERROR_HANDLE;
        if (!status) callback_->let_go();
        return status;
    }

  private:
    friend class world_ref;

    template <class T, tkw_notice *tkw_observer_desc::*when, class F>
    static observer add(tkw_world *world, F callback)
    {
        using taken = detail::signature<F>;
        static_assert(std::is_empty_v<T> || !taken::template takes<T &, T *>,
                      "an observer only reads what it observes: take it as a const reference");
        tkw_observer_desc desc{};
        desc.type = type_of<T>();
        desc.*when = [](tkw_ctx *ctx, tkw_entity entity, const void *value) noexcept {
            detail::kept_callback<F>::template run<when != &tkw_observer_desc::removed>(
                ctx, entity, type_of<T>(), value);
        };
        observer made;
        made.world_ = world;
        made.callback_ = detail::keep(world, std::move(callback), [&](void *user) {
            desc.user = user;
            made.handle_ = tkw_observer_add(world, &desc);
            return made.handle_.id != 0;
        });
        return made;
    }

    tkw_world *world_ = nullptr;
    tkw_observer handle_{};
    detail::kept *callback_ = nullptr;
};

namespace detail
{

// For the callbacks that are registered under a name.
template <class Desc, class F>
tkw_status register_callback(tkw_world *world, tkw_status (*add)(tkw_world *, const Desc *),
                             Desc desc, const char *name, F callback)
{
    tkw_status status = TKW_ERROR_BUSY;
    keep(world, std::move(callback), [&](void *user) {
        desc.name = name;
        desc.user = user;
        status = add(world, &desc);
        return !status;
    });
    return status;
}

template <class F> tkw_status add_timer(tkw_world *world, const char *name, F callback)
{
    tkw_timer_callback desc{};
    desc.fire = [](tkw_ctx *ctx, tkw_timer, tkw_entity owner, const void *) noexcept {
        kept_callback<F>::run(ctx, owner);
    };
    return register_callback(world, tkw_timer_register, desc, name, std::move(callback));
}

template <class F> tkw_status add_action(tkw_world *world, const char *name, F callback)
{
    tkw_action_type desc{};
    desc.start = [](tkw_ctx *ctx, tkw_action, tkw_entity target) noexcept {
        kept_callback<F>::run(ctx, target);
    };
    return register_callback(world, tkw_action_register, desc, name, std::move(callback));
}

template <class F> tkw_status add_condition(tkw_world *world, const char *name, F callback)
{
    tkw_action_type desc{};
    desc.condition = [](tkw_ctx *ctx, tkw_action, tkw_entity target) noexcept {
        return kept_callback<F>::run(ctx, target, nullptr, nullptr, false);
    };
    return register_callback(world, tkw_action_register, desc, name, std::move(callback));
}

template <class T, class F> tkw_effect_listener add_listener(tkw_world *world, F callback)
{
    tkw_effect_listener_desc desc{};
    desc.type = type_of<T>();
    desc.heard = [](tkw_ctx *ctx, const tkw_effect *effect) noexcept {
        kept_callback<F>::run(ctx, effect->entity, type_of<T>(), effect->value);
    };
    tkw_effect_listener listener{};
    keep(world, std::move(callback), [&](void *user) {
        desc.user = user;
        listener = tkw_effect_listener_add(world, &desc);
        return listener.id != 0;
    });
    return listener;
}

template <class F> tkw_status call_after_step(tkw_world *world, F callback)
{
    tkw_status status = TKW_ERROR_BUSY;
    const auto run = [](tkw_world *stepped, void *user) noexcept {
        auto *self = static_cast<kept_callback<F> *>(user);
        contain(stepped, [self] { self->callback(); });
        self->let_go();
    };
    keep(world, std::move(callback), [&](void *user) {
        status = tkw_after_step(world, run, user);
        return !status;
    });
    return status;
}

} // namespace detail
} // namespace tkw

#endif
