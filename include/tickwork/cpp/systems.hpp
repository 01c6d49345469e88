// Callables as systems.
#ifndef TICKWORK_CPP_SYSTEMS_HPP
#define TICKWORK_CPP_SYSTEMS_HPP

#include <atomic>

#include <tickwork/cpp/keeping.hpp>
#include <tickwork/cpp/parameters.hpp>

namespace tkw
{
namespace detail
{

struct system_closure;

// Calls a callback for one entity, and returns what it gave, or `fallback` if it did not run to its
// end. Unless the entity is on its way out, what it took for writing has then changed.
template <bool announces = true, class F, class Result = int>
Result call_for(F &callback, const subject &one, Result fallback = {}) noexcept
{
    using taken = signature<F>;
    bool began = false;
    contain(one.told.world, [&] {
        taken::for_one(one, [&](auto &&...arguments) {
            began = true;
            if constexpr (std::is_same_v<Result, int> || std::is_void_v<typename taken::result>)
                static_cast<void>(callback(arguments...));
            else
                fallback = callback(arguments...);
        });
    });
    if (announces && began) taken::announce(one);
    return fallback;
}

} // namespace detail

// A system's name, and where and when it runs: tkw::options("ai").after("input").interval(100ms).
// Each member sets that of tkw_system_desc which has its name. Names but the first are borrowed.
class options
{
  public:
    // clang-format off
    // With this name, or none.
    options(const char *name = nullptr) : name_(name ? name : "") {}
    // With this name.
    options(std::string name) : name_(std::move(name)) {}

    // It runs in this phase.
    options &phase(const char *name) { return put(desc_.phase, name); }
    // It runs before the system of this name. It may be given several times.
    options &before(const char *name) { return constrain(desc_.before, name); }
    // It runs after the system of this name. It may be given several times.
    options &after(const char *name) { return constrain(desc_.after, name); }
    // Its times are those of this clock.
    options &clock(const char *name) { return put(desc_.clock, name); }
    // It runs once in each such span, and not in every step.
    options &interval(time_span span) { return put<tkw_time>(desc_.interval, span); }
    // It runs only for the solutions of this search.
    options &search(const char *terms) { return put(desc_.search, terms); }
    // Its batches run on one thread, in order.
    options &serial() { return put(desc_.serial, true); }
    // Its queued changes are applied before the next system runs.
    options &ends_stage() { return put(desc_.ends_stage, true); }
    // It runs only when world::run is called for it.
    options &passive() { return put(desc_.passive, true); }
    // It does not run until tkw_system_enable.
    options &disabled() { return put(desc_.disabled, true); }
    // It is a local system; see local.h.
    options &local() { return put(desc_.local, true); }
    // For a delayed system: a member's delay is asked for again when its T is set.
    template <class T> options &restarted_by() { return list(desc_.restarted_by, type_of<T>()); }
    // For a delayed system: a member's deadline is paused while it has a T.
    template <class T> options &paused_by() { return list(desc_.paused_by, type_of<T>()); }

    // It runs for one member at a time, on the thread that steps, and may do anything to the world.
    options &each() { return put(each_, true); }
    // clang-format on

    // As each(), in the order of one member of a component: order_by(&Sprite::z).
    options &order_by(field key, bool descending = false)
    {
        desc_.order_by = {key.type, key.offset};
        desc_.descending = descending;
        return each();
    }

    // It runs only while this returns true. It takes no parameter, or a context.
    template <class F> options &condition(F test)
    {
        static_assert(
            !detail::signature<F>::listed && !detail::signature<F>::has_entity,
            "a system's condition is about no entity, so it can take only a tkw::context");
        test_ = std::shared_ptr<F>(new F(std::move(test)));
        ask_ = [](void *kept, tkw_ctx *ctx) noexcept {
            return detail::call_for(*static_cast<F *>(kept), {detail::context_of(*ctx), {}}, false);
        };
        return *this;
    }

  private:
    friend struct detail::system_closure;

    template <class T> options &put(T &member, T value)
    {
        member = value;
        return *this;
    }

    options &list(tkw_types &types, const tkw_type *type)
    {
        overflows_ = overflows_ || types.items[TKW_MAX_TYPES - 1];
        detail::append(types, type);
        return *this;
    }

    options &constrain(const char *(&names)[TKW_MAX_CONSTRAINTS], const char *name)
    {
        for (const char *&place : names)
            if (!place) return put(place, name);
        return put(overflows_, true);
    }

    std::string name_;
    tkw_system_desc desc_{};
    std::shared_ptr<void> test_;
    bool (*ask_)(void *test, tkw_ctx *ctx) = nullptr;
    bool each_ = false, overflows_ = false;
};

namespace detail
{

// What a system's .user points to. The system owns it.
struct system_closure {
    options given;

    explicit system_closure(options from) : given(std::move(from))
    {
    }

    virtual ~system_closure() = default;

    tkw_system_desc &desc()
    {
        return given.desc_;
    }

    bool is_each() const
    {
        return given.each_;
    }

    template <class Closure> static Closure &of(void *user)
    {
        return static_cast<Closure &>(*static_cast<system_closure *>(user));
    }

    static tkw_system add(tkw_world *world, std::unique_ptr<system_closure> closure)
    {
        const options &given = closure->given;
        if (given.overflows_) {
            tkw_report(
                world, TKW_ERROR_LIMIT,
                "tkw::options: more names than TKW_MAX_CONSTRAINTS, or types than TKW_MAX_TYPES");
            return {};
        }
        tkw_system_desc desc = given.desc_;
        desc.name = given.name_.empty() ? nullptr : given.name_.c_str();
        desc.user = closure.get();
        desc.dispose = [](tkw_ctx *ctx) noexcept {
            contain(ctx->world, [ctx] { kept(ctx->world, "system/", ctx->system.id).remove(); });
            delete &of<system_closure>(ctx->user);
        };
        if (given.ask_)
            desc.condition = [](tkw_ctx *ctx) noexcept {
                const options &own = of<system_closure>(ctx->user).given;
                return own.ask_(own.test_.get(), ctx);
            };
        const tkw_system system = tkw_system_add(world, &desc);
        if (!system.id) return system;

        // `dispose` deletes the closure, but does not run for one that a reload replaces.
        system_closure *added = closure.release();
        const kept place(world, "system/", system.id);
        delete static_cast<system_closure *>(place.find());
        place.put(added, nullptr);
        return system;
    }
};

// What a system's batches threw, on any thread. It keeps that of the entity with the lowest index,
// so the same one is thrown on any number of threads.
class batch_failure
{
  public:
    void keep(tkw_entity entity, std::exception_ptr thrown) noexcept
    {
        while (busy_.exchange(true, std::memory_order_acquire))
            continue;
        if (!thrown_ || entity.index < index_) {
            std::swap(thrown_, thrown);
            index_ = entity.index;
        }
        busy_.store(false, std::memory_order_release);
    }

    // On the thread that steps, once the batches are done.
    void pass_on(tkw_world *world) noexcept
    {
        if (thrown_) guard::keep(world, std::exchange(thrown_, nullptr));
    }

  private:
    std::atomic<bool> busy_{false};
    std::exception_ptr thrown_;
    uint32_t index_ = 0;
};

template <class F> struct plain_system : system_closure {
    using taken = signature<F>;
    F callback;
    batch_failure failure;

    plain_system(options from, F given_callback)
        : system_closure(std::move(from)), callback(std::move(given_callback))
    {
        taken::declare(desc());
    }

    // The loop vectorises only if the compiler can see that it does not write the captures. It can
    // for a copy on the stack.
    static void batch(tkw_batch *batch) noexcept
    {
        constexpr bool copies =
            std::is_trivially_copy_constructible_v<F> && sizeof(F) <= 128 && !taken::is_mutable;
        plain_system &self = of<plain_system>(batch->user);
        for (int row = 0;; row++) {
            TKW_TRY_
            {
                return taken::template for_rows<std::conditional_t<copies, F, F &>>(batch, row,
                                                                                    self.callback);
            }
            TKW_CATCH_(...)
            {
                self.failure.keep(tkw_batch_entity(batch, row), std::current_exception());
            }
        }
    }

    static void end(tkw_ctx *ctx) noexcept
    {
        of<plain_system>(ctx->user).failure.pass_on(ctx->world);
    }

    template <bool announces> static void member(tkw_ctx *ctx, tkw_entity entity) noexcept
    {
        call_for<announces>(of<plain_system>(ctx->user).callback, {context_of(*ctx), entity, true});
    }

    static void update(tkw_ctx *ctx) noexcept
    {
        member<false>(ctx, {});
    }
};

template <class F> tkw_system add_system(tkw_world *world, options given, F callback)
{
    using closure = plain_system<F>;
    auto made = std::make_unique<closure>(std::move(given), std::move(callback));
    tkw_system_desc &desc = made->desc();
    if (made->is_each()) {
        flatten(desc);
        desc.each = closure::template member<true>;
    } else if constexpr (!closure::taken::listed && !closure::taken::has_entity) {
        desc.update = closure::update;
    } else {
        desc.batch = closure::batch;
        desc.end = closure::end;
        desc.serial = desc.serial || closure::taken::is_mutable;
    }
    return system_closure::add(world, std::move(made));
}

template <bool inserted, class F>
tkw_system add_watcher(tkw_world *world, options given, F callback)
{
    auto made = std::make_unique<plain_system<F>>(std::move(given), std::move(callback));
    tkw_system_desc &desc = made->desc();
    flatten(desc);
    (inserted ? desc.inserted : desc.removed) = plain_system<F>::template member<inserted>;
    return system_closure::add(world, std::move(made));
}

template <class Delay, class Expired> struct delayed_system : system_closure {
    Delay delay;
    Expired expired;

    delayed_system(options from, Delay given_delay, Expired given_expired)
        : system_closure(std::move(from)), delay(std::move(given_delay)),
          expired(std::move(given_expired))
    {
        static_assert(!std::is_void_v<typename signature<Delay>::result>,
                      "a delayed system's first callback must return the delay");
        signature<Delay>::declare(desc());
        flatten(desc());
        signature<Expired>::declare(desc());
        flatten(desc());
        desc().delay = run<Delay, &delayed_system::delay>;
        desc().expired = run<Expired, &delayed_system::expired>;
    }

    template <class F, F delayed_system::*callback>
    static tkw_time run(tkw_ctx *ctx, tkw_entity entity) noexcept
    {
        return call_for(of<delayed_system>(ctx->user).*callback, {context_of(*ctx), entity, true},
                        time_span(never));
    }
};

template <class Delay, class Expired>
tkw_system add_delayed(tkw_world *world, options given, Delay delay, Expired expired)
{
    if constexpr (std::is_convertible_v<Delay, time_span>) {
        return add_delayed(
            world, std::move(given), [span = time_span(delay)] { return span; },
            std::move(expired));
    } else {
        return system_closure::add(world,
                                   std::make_unique<delayed_system<Delay, Expired>>(
                                       std::move(given), std::move(delay), std::move(expired)));
    }
}

} // namespace detail
} // namespace tkw

#endif
