// A world, and all that is done to one.
#ifndef TICKWORK_CPP_WORLD_HPP
#define TICKWORK_CPP_WORLD_HPP

#include <tickwork/cpp/callbacks.hpp>
#include <tickwork/cpp/loops.hpp>
#include <tickwork/cpp/owners.hpp>
#include <tickwork/cpp/prefab.hpp>

namespace tkw
{

// A world that something else owns, such as one from C or a callback's. It converts to a
// tkw_world *, so every C call works on it. Callbacks take what parameters.hpp lists.
class world_ref
{
  public:
    world_ref(tkw_world *world) noexcept : world_(world)
    {
    }

    operator tkw_world *() const noexcept
    {
        return world_;
    }

    // Makes these types known, as a search or a scene needs if nothing has used them yet.
    template <class... T> tkw_status register_types() const
    {
        tkw_status status = TKW_OK;
        static_cast<void>(((status = call(tkw_register_type, type_of<T>())) || ...));
        return status;
    }

    // Makes an entity with these components and tags. On failure it returns no entity.
    template <class... T> tkw::entity spawn(const T &...values) const
    {
        return entity(detail::guarded([&] {
            const tkw_entity made = tkw_spawn(world_);
            if (!made.generation || (!put(made, values) && ...)) return made;
            if (tkw_alive(world_, made)) tkw_destroy(world_, made);
            return tkw_entity{};
        }));
    }

    // A handle, as a component holds it, together with this world.
    tkw::entity entity(tkw_entity handle) const noexcept
    {
        return {world_, handle};
    }

    // The entity with this name, or no entity.
    tkw::entity named(text name) const
    {
        return entity(tkw_named(world_, name));
    }

    // Calls `callback` now, for each entity that has what its parameters ask for; see tkw_batches.
    template <class F> void each(F &&callback) const
    {
        detail::each(world_, callback);
    }

    // The same for range-for: for (auto [e, p, v] : world.view<Position, const Velocity>())
    // A view can be kept as long as its world. Each loop over it sees the world as it is then.
    template <class... T> auto view() const
    {
        return detail::range<detail::view_loop<T...>>(world_);
    }

    // How many entities a view of these types has.
    template <class... T> size_t count() const
    {
        const tkw_query query = detail::query_of<typename detail::view_loop<T...>::taken>();
        return tkw_count(world_, &query);
    }

    // A loop over the entities that match a C query; see tkw_iterate.
    entities iterate(const tkw_query &query) const
    {
        return entities({world_, tkw_iterate(world_, &query)});
    }

    // Compiles a search. A fault goes to `error`, or if that is null to the log.
    tkw::search search(text terms, tkw_error *error = nullptr) const
    {
        return {world_, terms, error};
    }

    // Adds a batch system, which runs on all the world's threads. A callback that is about no
    // entity runs once a step, and see options::each. Returns a zero handle on failure.
    template <class F> tkw_system system(options name, F callback) const
    {
        return detail::add_system(world_, std::move(name), std::move(callback));
    }

    // Adds a delayed system. `delay` is a time, or a callback that returns one for each new member.
    // `expired` runs when that has passed. It returns the next delay, or nothing if there is none.
    template <class Delay, class F> tkw_system delayed(options name, Delay delay, F expired) const
    {
        return detail::add_delayed(world_, std::move(name), std::move(delay), std::move(expired));
    }

    // Adds a system that hears, at the next boundary, of each entity that comes to match.
    template <class F> tkw_system on_inserted(options name, F callback) const
    {
        return detail::add_watcher<true>(world_, std::move(name), std::move(callback));
    }

    // Adds a system that hears at once of each announced entity that stops matching.
    template <class F> tkw_system on_removed(options name, F callback) const
    {
        return detail::add_watcher<false>(world_, std::move(name), std::move(callback));
    }

    // Removes a system, and frees its captures; see tkw_system_remove.
    tkw_status remove(tkw_system system) const
    {
        return call(tkw_system_remove, system);
    }

    // Observes each T that is added.
    template <class T, class F> observer on_add(F callback) const
    {
        return observer::add<T, &tkw_observer_desc::added>(world_, std::move(callback));
    }

    // Observes each T that is set, touched, or written by a system or a loop.
    template <class T, class F> observer on_change(F callback) const
    {
        return observer::add<T, &tkw_observer_desc::changed>(world_, std::move(callback));
    }

    // Observes each T that is about to go.
    template <class T, class F> observer on_remove(F callback) const
    {
        return observer::add<T, &tkw_observer_desc::removed>(world_, std::move(callback));
    }

    // Observes each event of type T.
    template <class T, class F> observer on_event(F callback) const
    {
        return observer::add<T, &tkw_observer_desc::received>(world_, std::move(callback));
    }

    // Hears each effect of type T once, however often its step is replayed; see effect.h.
    template <class T, class F> observer on_effect(F callback) const
    {
        return observer::add_listener<T>(world_, std::move(callback));
    }

    // Names a callback for timers. Its entity is the timer's owner.
    template <class F> tkw_status timer(text name, F callback) const
    {
        return detail::add_timer(world_, name, std::move(callback));
    }

    // Starts a timer that calls the callback of this name once, or with `repeat` again and again.
    tkw_timer start_timer(text name, time_span delay, tkw_entity owner = {},
                          bool repeat = false) const
    {
        const tkw_timer_desc desc{name, delay, repeat, 0, nullptr, owner, nullptr};
        return tkw_timer_start(world_, &desc);
    }

    // Names a callback for tkw::call. Its entity is the action's target.
    template <class F> tkw_status action(text name, F callback) const
    {
        return detail::add_action(world_, name, std::move(callback));
    }

    // Names a callback that returns a bool, for tkw::wait_until.
    template <class F> tkw_status condition(text name, F callback) const
    {
        return detail::add_condition(world_, name, std::move(callback));
    }

    // Puts an action at the back of the world's own list.
    tkw_action act(const tkw::action &what) const
    {
        return entity({}).act(what);
    }

    // Adds a prefab, from values, tags, actions, tkw::inherits and tkw::child, in any order.
    template <class... Parts> tkw_status prefab(text name, const Parts &...parts) const
    {
        return detail::add_prefab(world_, name, parts...);
    }

    // Makes an instance of a prefab, with more components or other values. No entity on failure.
    template <class... T> tkw::entity instantiate(text name, const T &...values) const
    {
        return entity(detail::instantiate(world_, name, values...));
    }

    // Adds a service that is simulation state, and returns the world's copy, or null.
    template <class T> T *add_service(const T &value, const char *name = nullptr) const
    {
        const tkw_service_desc desc{type_of<T>(), name, detail::address_of(value), nullptr,
                                    nullptr};
        return static_cast<T *>(call(tkw_service_add, &desc));
    }

    // Finds a service, or gives null; see tkw_find_value.
    template <class T> T *find(const char *name = nullptr) const
    {
        return static_cast<T *>(tkw_find_value(world_, {}, type_of<T>(), name));
    }

    // Advances the world by one step; see tkw_step.
    tkw_status step(time_span delta) const
    {
        return call(tkw_step, delta);
    }

    // Steps from each thing due to the next; see tkw_fast_forward. An exception ends it.
    tkw_status fast_forward(time_span span) const
    {
        return detail::guarded([&] { return (tkw_fast_forward)(world_, span); }, world_);
    }

    // Steps in real time until tkw_stop; see tkw_run. An exception ends it.
    tkw_status run(const tkw_loop_desc &desc = {}) const
    {
        return detail::guarded([&] { return tkw_run(world_, &desc); }, world_);
    }

    // Runs one system now; see tkw_system_run.
    tkw_status run(tkw_system system, time_span delta = 0) const
    {
        return call(tkw_system_run, system, delta, nullptr);
    }

    // Calls `callback`, which has no parameters, once this step has ended; see tkw_after_step.
    template <class F> tkw_status after_step(F callback) const
    {
        return detail::call_after_step(world_, std::move(callback));
    }

    // The main clock's time.
    duration now() const
    {
        return duration(tkw_now(world_));
    }

    // A hash of all simulation state; see tkw_hash.
    uint64_t hash() const
    {
        return tkw_hash(world_);
    }

    // Copies the world's state. The snapshot is null on failure.
    tkw::snapshot snapshot() const
    {
        detail::guard running;
        tkw::snapshot taken(tkw_snapshot_take(world_, nullptr));
        running.rethrow();
        return taken;
    }

    // Replaces the world's state with a snapshot's.
    tkw_status restore(const tkw_snapshot *from) const
    {
        return call(tkw_snapshot_restore, from);
    }

    // Keeps a history, so that up to `steps` can be rewound; see tkw_history_keep.
    tkw_status keep_history(int steps) const
    {
        return call(tkw_history_keep, steps);
    }

    // Goes back by a number of steps; see tkw_rewind.
    tkw_status rewind(int steps) const
    {
        return call(tkw_rewind, steps);
    }

    // Saves all simulation state to a file; see tkw_save.
    tkw_status save(text path, tkw_error *error = nullptr) const
    {
        return call(tkw_save, path, error);
    }

    // Saves all simulation state to memory.
    tkw_status save(buffer &to, tkw_error *error = nullptr) const
    {
        tkw_save_desc desc{};
        desc.buffer = to;
        return call(tkw_save_with, &desc, error);
    }

    // Replaces the world's state with a file's. Types that nothing has used yet are adopted.
    tkw_status load(text path, tkw_error *error = nullptr) const
    {
        return load_from(path, nullptr, 0, error);
    }

    // The same, from memory.
    tkw_status load(const buffer &from, tkw_error *error = nullptr) const
    {
        return load_from(nullptr, from.data(), from.size(), error);
    }

  protected:
    tkw_world *world_;

  private:
    template <class Result, class... Taken, class... Given>
    Result call(Result (*function)(tkw_world *, Taken...), const Given &...given) const
    {
        return detail::guarded([&] { return function(world_, given...); });
    }

    template <class T_> tkw_status put(tkw_entity made, const T_ &value) const
    {
        if constexpr (std::is_empty_v<T_>)
            return tkw_add(world_, made, T_);
        else
            return tkw_set(world_, made, T_, value);
    }

    tkw_status load_from(const char *path, const void *bytes, size_t size, tkw_error *error) const
    {
        tkw_load_desc desc{};
        desc.path = path;
        desc.bytes = bytes;
        desc.size = size;
        desc.adopt_unknown = true;
        return call(tkw_load_with, &desc, error);
    }
};

inline world_ref entity::world() const noexcept
{
    return world_;
}

// A world that frees itself. It can be moved, and its entities stay good.
class world : public world_ref
{
  public:
    // If the world cannot be made, the log is told why, and it throws a std::runtime_error.
    explicit world(const tkw_world_desc &desc = {}) : world_ref(tkw_world_new(&desc))
    {
        if (!world_)
            TKW_THROW_(std::runtime_error("tkw::world: it could not be made; see the log"));
    }

    // With this many threads for its batches, or TKW_ALL_CORES.
    explicit world(int threads) : world(with_threads(threads))
    {
    }

    world(world &&other) noexcept : world_ref(std::exchange(other.world_, nullptr))
    {
    }

    world &operator=(world &&other) noexcept
    {
        world old(std::move(other));
        std::swap(world_, old.world_);
        return *this;
    }

    // What the last callbacks throw is logged.
    ~world()
    {
        detail::guard running;
        running.may_throw = false;
        tkw_world_free(world_);
    }

  private:
    static tkw_world_desc with_threads(int threads)
    {
        tkw_world_desc desc{};
        desc.threads = threads;
        return desc;
    }
};

} // namespace tkw

#endif
