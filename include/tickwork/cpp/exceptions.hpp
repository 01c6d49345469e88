// Carrying an exception around the C library, which must never be unwound.
//
// Each callback is *contained*: what it throws is kept, and the library goes on. Each call that can
// run callbacks is *guarded*: it throws the first that was kept, once the library has returned.
#ifndef TICKWORK_CPP_EXCEPTIONS_HPP
#define TICKWORK_CPP_EXCEPTIONS_HPP

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <utility>

#include <tickwork/tickwork.h>

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define TKW_TRY_ try
#define TKW_CATCH_(...) catch (__VA_ARGS__)
#define TKW_THROW_(...) throw __VA_ARGS__
#else
#define TKW_TRY_ if (true)
#define TKW_CATCH_(...) else if (false)
#define TKW_THROW_(...) std::abort()
#endif

namespace tkw::detail
{

inline void log_exception(tkw_world *world, const std::exception_ptr &thrown) noexcept
{
    char message[400] = "a callback threw an exception";
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        std::rethrow_exception(thrown);
    } catch (const std::exception &error) {
        std::snprintf(message, sizeof message, "a callback threw: %s", error.what());
    } catch (...) { // NOLINT(bugprone-empty-catch): it has no words to add
    }
#endif
    static_cast<void>(thrown);
    if (world) tkw_report(world, TKW_ERROR_EXCEPTION, message);
}

// One running call into the library, on this thread.
class guard
{
  public:
    tkw_world *loop = nullptr; // the world whose loop an exception stops
    bool may_throw = true;

    guard() noexcept : outer_(std::exchange(innermost_, this))
    {
    }

    guard(const guard &) = delete;
    guard &operator=(const guard &) = delete;

    ~guard()
    {
        innermost_ = outer_;
    }

    void rethrow() const
    {
        if (!first_) return;
        if (loop) tkw_take_stop(loop); // the loop may have ended anyway
        std::rethrow_exception(first_);
    }

    // Only one can be thrown. The second is logged, which tells that there were more.
    static void keep(tkw_world *world, std::exception_ptr thrown) noexcept
    {
        guard *call = innermost_;
        if (!call || !call->may_throw) return log_exception(world, thrown);
        if (!call->first_) {
            call->first_ = std::move(thrown);
            if (call->loop) tkw_stop(call->loop);
        } else if (!std::exchange(call->has_logged_, true)) {
            log_exception(world, thrown);
        }
    }

  private:
    static inline thread_local guard *innermost_ = nullptr;
    guard *outer_;
    std::exception_ptr first_;
    bool has_logged_ = false;
};

template <class Call> auto guarded(Call call, tkw_world *loop = nullptr)
{
    guard running;
    running.loop = loop;
    const auto result = call();
    running.rethrow();
    return result;
}

template <class Call> void contain(tkw_world *world, Call call) noexcept
{
    TKW_TRY_
    {
        call();
    }
    TKW_CATCH_(...)
    {
        guard::keep(world, std::current_exception());
    }
}

// For a callback with a result, which is `fallback` if it throws.
template <class Result, class Call>
Result contain(tkw_world *world, Result fallback, Call call) noexcept
{
    contain(world, [&] { fallback = call(); });
    return fallback;
}

} // namespace tkw::detail

#endif
