// The library's loops, for range-for.
#ifndef TICKWORK_CPP_RANGE_HPP
#define TICKWORK_CPP_RANGE_HPP

#include <iterator>
#include <utility>

namespace tkw
{

// A loop that can be gone through once. The Loop has next(), which is false at the end, and item().
template <class Loop> class range
{
  public:
    class iterator
    {
      public:
        using iterator_category = std::input_iterator_tag;
        using value_type = decltype(std::declval<const Loop &>().item());
        using difference_type = std::ptrdiff_t;
        using reference = value_type;
        using pointer = void;

        // clang-format off
        explicit iterator(Loop *loop = nullptr) noexcept : loop_(loop) {}
        value_type operator*() const { return loop_->item(); }
        void operator++(int) { ++*this; } // NOLINT(cert-dcl21-cpp): the old place is gone
        bool operator==(iterator other) const noexcept { return loop_ == other.loop_; }
        bool operator!=(iterator other) const noexcept { return loop_ != other.loop_; }
        // clang-format on

        iterator &operator++()
        {
            if (!loop_->next()) loop_ = nullptr;
            return *this;
        }

      private:
        Loop *loop_;
    };

    Loop loop_; // not API

    iterator begin()
    {
        return ++iterator(&loop_);
    }

    iterator end() noexcept
    {
        return iterator();
    }
};

} // namespace tkw

#endif
