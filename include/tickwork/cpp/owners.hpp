// Snapshots, saves and searches that free themselves. Each can be moved, and may outlive its world.
#ifndef TICKWORK_CPP_OWNERS_HPP
#define TICKWORK_CPP_OWNERS_HPP

#include <tickwork/cpp/entity.hpp>

namespace tkw
{
namespace detail
{

// It converts to the C pointer, which is null if making it failed.
template <class T, void (*release)(T *)> class owner
{
  public:
    // clang-format off
    explicit owner(T *owned = nullptr) noexcept : owned_(owned) {}
    operator T *() const noexcept { return owned_.get(); }
    // clang-format on

  private:
    struct releaser {
        void operator()(T *owned) const noexcept
        {
            release(owned);
        }
    };

    std::unique_ptr<T, releaser> owned_;
};

} // namespace detail

// A copy of all of a world's simulation state, from world::snapshot; see snapshot.h.
class snapshot : public detail::owner<tkw_snapshot, tkw_snapshot_free>
{
  public:
    using owner::owner;

    // An entity's T as it was, or null.
    template <class T> const T *get(tkw_entity entity) const
    {
        return static_cast<const T *>(tkw_snapshot_get_value(*this, entity, type_of<T>()));
    }

    // What the world's hash was.
    uint64_t hash() const
    {
        return tkw_snapshot_hash(*this);
    }
};

// The bytes of a save. It converts to a tkw_buffer *, for the C functions that fill one.
class buffer
{
  public:
    // clang-format off
    buffer() = default;
    buffer(buffer &&other) noexcept : own_(std::exchange(other.own_, {})) {}
    ~buffer() { tkw_buffer_free(&own_); }
    operator tkw_buffer *() noexcept { return &own_; }
    const char *data() const noexcept { return own_.bytes; }
    size_t size() const noexcept { return own_.size; }
    // clang-format on

    buffer &operator=(buffer &&other) noexcept
    {
        std::swap(own_, other.own_);
        return *this;
    }

  private:
    tkw_buffer own_{};
};

// One solution of a search. It is the entity of $this. Its variables hold until the loop moves on.
class solution : public entity
{
  public:
    solution(tkw_world *world, const tkw_iter &iter) noexcept
        : entity(world, iter.entity), iter_(&iter)
    {
    }

    // A variable's entity: found["other"].
    entity operator[](const char *variable) const
    {
        return {world_, tkw_variable(iter_, variable)};
    }

  private:
    const tkw_iter *iter_;
};

// A compiled search, from world::search; see search.h. One that failed to compile has no solutions.
class search : public detail::owner<tkw_search, tkw_search_free>
{
    struct loop {
        tkw_world *world;
        tkw_iter iter;

        // clang-format off
        bool next() { return tkw_next(&iter); }
        solution item() const { return {world, iter}; }
        // clang-format on
    };

  public:
    search() = default;

    search(tkw_world *world, text terms, tkw_error *error = nullptr)
        : owner(tkw_search_new(world, terms, error)), world_(world)
    {
    }

    // How many solutions there are.
    size_t count() const
    {
        return *this ? tkw_search_count(*this) : 0;
    }

    // Finds from now on only the solutions in which a variable is this entity.
    tkw_status bind(text variable, tkw_entity entity) const
    {
        return *this ? tkw_search_bind(*this, variable, entity) : TKW_ERROR_ARGUMENT;
    }

    using iterator = detail::loop_iterator<loop>;

    // For range-for over the solutions; see tkw_search_iterate. Loops over one search nest.
    iterator begin() const
    {
        return *this ? iterator(loop{world_, tkw_search_iterate(*this)}) : end();
    }

    iterator end() const noexcept
    {
        return {};
    }

  private:
    tkw_world *world_ = nullptr;
};

} // namespace tkw

#endif
