// The library's loops, for range-for.
#ifndef TICKWORK_CPP_RANGE_HPP
#define TICKWORK_CPP_RANGE_HPP

#include <iterator>
#include <utility>

namespace tkw
{
namespace detail
{

// An iterator with a loop of its own. The Loop has next(), which is false at the end, and item().
template <class Loop> class loop_iterator
{
  public:
    using iterator_category = std::input_iterator_tag;
    using value_type = decltype(std::declval<const Loop &>().item());
    using difference_type = std::ptrdiff_t;
    using reference = value_type;
    using pointer = void;

    // clang-format off
    loop_iterator() = default; // the end
    explicit loop_iterator(const Loop &begun) : loop_(begun), goes_on_(loop_.next()) {}
    value_type operator*() const { return loop_.item(); }
    void operator++(int) { ++*this; } // NOLINT(cert-dcl21-cpp): the old place is gone
    bool operator==(const loop_iterator &other) const noexcept { return goes_on_ == other.goes_on_; }
    bool operator!=(const loop_iterator &other) const noexcept { return goes_on_ != other.goes_on_; }
    // clang-format on

    loop_iterator &operator++()
    {
        goes_on_ = loop_.next();
        return *this;
    }

  private:
    Loop loop_{};
    bool goes_on_ = false;
};

// What range-for goes through. Each begin() starts a new loop, so loops over one range can follow
// each other, and nest. The Loop has begin(), which makes one from a Loop::source.
template <class Loop> class range
{
  public:
    using iterator = loop_iterator<Loop>;

    // clang-format off
    explicit range(const typename Loop::source &source) : source_(source) {}
    iterator begin() const { return iterator(Loop::begin(source_)); }
    iterator end() const noexcept { return {}; }
    // clang-format on

  private:
    typename Loop::source source_;
};

} // namespace detail
} // namespace tkw

#endif
