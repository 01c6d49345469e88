// Time as std::chrono has it.
#ifndef TICKWORK_CPP_TIME_HPP
#define TICKWORK_CPP_TIME_HPP

#include <chrono>

#include <tickwork/tickwork.h>

namespace tkw
{

// A tkw_time as a chrono duration. Milliseconds and longer units convert to it exactly.
using duration = std::chrono::duration<tkw_time, std::ratio<1, TKW_SECOND>>;

// A time that never comes.
inline constexpr duration never{TKW_NEVER};

// A parameter that takes a tkw_time or any chrono duration. A duration is rounded to the nearest
// unit, and stops at plus or minus TKW_NEVER. A bare floating-point number does not compile.
class time_span
{
  public:
    template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
    constexpr time_span(Number time) : time_(static_cast<tkw_time>(time))
    {
        static_assert(std::is_integral_v<Number>,
                      "a time needs a unit: write 16ms, TKW_SECOND / 60 "
                      "or std::chrono::duration<double>(dt)");
    }

    template <class Count, class Period>
    constexpr time_span(std::chrono::duration<Count, Period> span) : time_(units_in(span))
    {
    }

    constexpr operator tkw_time() const
    {
        return time_;
    }

  private:
    // Whole multiples of the ratio are taken first, so that nanoseconds do not overflow early.
    template <class Count, class Period>
    static constexpr tkw_time units_in(std::chrono::duration<Count, Period> span)
    {
        using ratio = std::ratio_divide<Period, duration::period>;
        if constexpr (std::is_floating_point_v<Count>) {
            return tkw_seconds(std::chrono::duration<double>(span).count());
        } else {
            const bool negative = span < span.zero();
            const uint64_t bits = static_cast<uint64_t>(span.count()),
                           size = negative ? 0 - bits : bits;
            const uint64_t above = ratio::num, below = ratio::den, most = TKW_NEVER;
            const uint64_t whole = size / below, rest = (size % below * above + below / 2) / below;
            const uint64_t units = whole > (most - rest) / above ? most : whole * above + rest;
            return negative ? -static_cast<tkw_time>(units) : static_cast<tkw_time>(units);
        }
    }

    tkw_time time_;
};

} // namespace tkw

#endif
