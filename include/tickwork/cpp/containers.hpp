// A string and a vector that can be members of a component.
//
// The world moves values as bytes, which std::string and std::vector do not allow. These two have
// the layouts of tkw_string and TKW_ARRAY_OF, so they are hashed, rewound, saved and shown as those
// are, and C files can share them. They own their items, wherever they are, and copy as values.
#ifndef TICKWORK_CPP_CONTAINERS_HPP
#define TICKWORK_CPP_CONTAINERS_HPP

#include <cstring>
#include <initializer_list>
#include <iosfwd>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

#include <tickwork/cpp/exceptions.hpp>

namespace tkw
{
namespace detail
{

template <class Item> struct growable {
    Item *items;
    alignas(8) uint32_t count = 0;
    uint32_t room = 0;

    void reserve(size_t kept, size_t wanted)
    {
        if (!tkw_heap_reserve_(this, sizeof(Item), kept, wanted)) TKW_THROW_(std::bad_alloc());
    }

    // False if either has a block that must stay where it is, as a world's must.
    bool take_block_of(growable &other) noexcept
    {
        if ((room && !tkw_heap_is_all_(this)) || !tkw_heap_is_all_(&other)) return false;
        std::swap(*this, other);
        return true;
    }

    void release() const noexcept
    {
        if (room) tkw_heap_free_(this);
    }
};

} // namespace detail

// A growable array of plain items. Its members do what those of std::vector do.
template <class T> class vector
{
    static_assert(std::is_trivially_copyable_v<T>,
                  "the items of a tkw::vector must be plain data: give them fixed arrays and "
                  "strings, or make each an entity");

  public:
    using value_type = T;
    using size_type = size_t;
    using iterator = T *;
    using const_iterator = const T *;

    // clang-format off
    vector() = default;
    explicit vector(size_t count, const T &item = T()) { resize(count, item); }
    vector(std::initializer_list<T> items) { assign(items.begin(), items.end()); }
    vector(const vector &other) { assign(other.begin(), other.end()); }
    vector(vector &&other) noexcept { *this = std::move(other); }
    ~vector() { own_.release(); }

    // From a std::vector, or any other container whose items are Ts in one block.
    template <class Items, class = std::enable_if_t<std::is_convertible_v<
                               decltype(std::declval<const Items &>().data()), const T *> &&
                               std::is_same_v<typename Items::value_type, T>>>
    vector(const Items &items) { assign(items.data(), items.data() + items.size()); }

    size_t size() const noexcept { return own_.count; }
    bool empty() const noexcept { return !own_.count; }
    T *data() noexcept { return own_.items; }
    const T *data() const noexcept { return own_.items; }
    T *begin() noexcept { return data(); }
    const T *begin() const noexcept { return data(); }
    T *end() noexcept { return data() + size(); }
    const T *end() const noexcept { return data() + size(); }
    T &operator[](size_t index) noexcept { return data()[index]; }
    const T &operator[](size_t index) const noexcept { return data()[index]; }
    T &at(size_t index) { return data()[checked(index)]; }
    const T &at(size_t index) const { return data()[checked(index)]; }
    T &front() noexcept { return *data(); }
    const T &front() const noexcept { return *data(); }
    T &back() noexcept { return end()[-1]; }
    const T &back() const noexcept { return end()[-1]; }

    void clear() noexcept { own_.count = 0; }
    void reserve(size_t count) { if (count > size()) own_.reserve(size(), count); }
    void push_back(T item) { resize(size() + 1, item); }
    template <class... Members> T &emplace_back(const Members &...members) { return push_back(T{members...}), back(); }
    void pop_back() noexcept { own_.count--; }
    T *erase(const T *item) noexcept { return erase(item, item + 1); }
    friend bool operator!=(const vector &a, const vector &b) { return !(a == b); }
    // clang-format on

    vector &operator=(const vector &other)
    {
        if (this != &other) assign(other.begin(), other.end());
        return *this;
    }

    vector &operator=(vector &&other) noexcept
    {
        if (this == &other) return *this;
        if (!own_.take_block_of(other.own_)) *this = other;
        other.clear();
        return *this;
    }

    void assign(const T *first, const T *last)
    {
        const size_t count = static_cast<size_t>(last - first);
        own_.reserve(0, count);
        if (count) std::memmove(static_cast<void *>(data()), first, count * sizeof(T));
        own_.count = static_cast<uint32_t>(count);
    }

    void resize(size_t count, T item = T())
    {
        reserve(count);
        for (size_t at = size(); at < count; at++)
            new (data() + at) T(item);
        own_.count = static_cast<uint32_t>(count);
    }

    T *insert(const T *before, T item)
    {
        const size_t at = static_cast<size_t>(before - data());
        push_back(item);
        std::memmove(static_cast<void *>(data() + at + 1), data() + at,
                     (size() - 1 - at) * sizeof(T));
        return new (data() + at) T(item);
    }

    T *erase(const T *first, const T *last) noexcept
    {
        T *hole = data() + (first - data());
        const size_t after = static_cast<size_t>(end() - last);
        if (after) std::memmove(static_cast<void *>(hole), last, after * sizeof(T));
        own_.count -= static_cast<uint32_t>(last - first);
        return hole;
    }

    friend bool operator==(const vector &a, const vector &b)
    {
        bool same = a.size() == b.size();
        for (size_t at = 0; same && at < a.size(); at++)
            same = a[at] == b[at];
        return same;
    }

  private:
    size_t checked(size_t index) const
    {
        if (index >= size()) TKW_THROW_(std::out_of_range("tkw::vector::at: past the last item"));
        return index;
    }

    detail::growable<T> own_{nullptr};
};

// A growable text. It converts to and from std::string and std::string_view. Its bytes change only
// by assigning or appending, and a zero among them is a std::invalid_argument.
class string
{
    template <class Text>
    using if_text = std::enable_if_t<std::is_convertible_v<const Text &, std::string_view>>;
    template <class A, class B>
    using if_compared =
        std::enable_if_t<std::is_same_v<A, string> || std::is_same_v<B, string>, bool>;

  public:
    // clang-format off
    string() = default;
    template <class Text, class = if_text<Text>> string(const Text &text) { put(0, text); }
    string(const string &other) { put(0, other); }
    string(string &&other) noexcept { *this = std::move(other); } // NOLINT(bugprone-exception-escape)
    ~string() { own_.release(); }

    string &operator=(const string &other) { return put(0, other); } // NOLINT(cert-oop54-cpp)
    template <class Text, class = if_text<Text>>
    string &operator=(const Text &text) { return put(0, text); }
    string &operator+=(std::string_view text) { return put(size(), text); }
    string &operator+=(char letter) { return put(size(), {&letter, 1}); }
    void clear() { put(0, {}); }

    size_t size() const noexcept { return own_.count; }
    bool empty() const noexcept { return !own_.count; }
    const char *c_str() const noexcept { return own_.items ? own_.items : ""; }
    const char *data() const noexcept { return c_str(); }
    const char *begin() const noexcept { return c_str(); }
    const char *end() const noexcept { return c_str() + size(); }
    char operator[](size_t index) const noexcept { return c_str()[index]; }
    std::string_view view() const noexcept { return {c_str(), size()}; }
    operator std::string_view() const noexcept { return view(); }
    operator std::string() const { return {c_str(), size()}; }

    template <class A, class B, class = if_text<A>, class = if_text<B>>
    friend if_compared<A, B> operator==(const A &a, const B &b) { return view_of(a) == view_of(b); }
    template <class A, class B, class = if_text<A>, class = if_text<B>>
    friend if_compared<A, B> operator!=(const A &a, const B &b) { return view_of(a) != view_of(b); }
    template <class A, class B, class = if_text<A>, class = if_text<B>>
    friend if_compared<A, B> operator<(const A &a, const B &b) { return view_of(a) < view_of(b); }
    template <class Traits> friend std::basic_ostream<char, Traits> &
    operator<<(std::basic_ostream<char, Traits> &out, const string &text) { return out << text.view(); }
    // clang-format on

    // NOLINTNEXTLINE(bugprone-exception-escape): only a move out of a world copies, and may fail
    string &operator=(string &&other) noexcept
    {
        if (this == &other) return *this;
        if (!own_.take_block_of(other.own_)) *this = other;
        other.clear();
        return *this;
    }

  private:
    static std::string_view view_of(std::string_view text) noexcept
    {
        return text;
    }

    // Keeps the first `kept` bytes, and puts `text` after them. It may be a part of this string.
    string &put(size_t kept, std::string_view text)
    {
        if (text.find('\0') != text.npos)
            TKW_THROW_(std::invalid_argument("a tkw::string cannot hold a zero byte"));
        const size_t length = kept + text.size();
        if (!length && !own_.room) {
            own_ = {""};
            return *this;
        }
        const uintptr_t offset =
            reinterpret_cast<uintptr_t>(text.data()) - reinterpret_cast<uintptr_t>(data());
        own_.reserve(kept, length + 1);
        char *letters = const_cast<char *>(own_.items);
        if (!text.empty())
            std::memmove(letters + kept, offset < kept ? letters + offset : text.data(),
                         text.size());
        letters[length] = '\0';
        own_.count = static_cast<uint32_t>(length);
        return *this;
    }

    detail::growable<const char> own_{""};
};

// A parameter that takes a name or a path as a C string, a std::string or a tkw::string.
class text
{
  public:
    // clang-format off
    text(const char *letters) noexcept : letters_(letters) {}
    text(const std::string &letters) noexcept : letters_(letters.c_str()) {}
    text(const string &letters) noexcept : letters_(letters.c_str()) {}
    operator const char *() const noexcept { return letters_; }
    // clang-format on

  private:
    const char *letters_;
};

} // namespace tkw

#endif
