// What a callback's parameters ask for, and calling it with that.
//
//     Position &          a component that it writes
//     const Velocity &    one that it reads; so is one taken by value, and a tag
//     const Boost *       an optional one, which is null if the entity lacks it
//     tkw::entity         the entity; or tkw_entity
//     tkw::world_ref      its world
//     tkw::context        the time, and what else the callback is told
#ifndef TICKWORK_CPP_PARAMETERS_HPP
#define TICKWORK_CPP_PARAMETERS_HPP

#include <tickwork/cpp/entity.hpp>

namespace tkw
{

class world;

// What a callback is told; see tkw_ctx. In world::each it has only the world.
struct context {
    tkw_world *world = nullptr;
    float dt = 0;                       // .delta in seconds
    duration delta{}, now{}, late{};    // the time that this run covers, its end, and its lateness
    entity target;                      // in an observer of a relation: the pair's target
    const tkw_iter *solution = nullptr; // in a system with options::search and options::each

    // A variable's entity in that solution.
    entity operator[](const char *variable) const
    {
        return {world, tkw_variable(solution, variable)};
    }
};

// A parameter: the entity must have all of these.
template <class... T> struct with {
};

// A parameter: the entity must have none of these.
template <class... T> struct without {
};

// A parameter of a batch system: it may get<const T> these of any entity.
template <class... T> struct looks_up {
};

// A parameter of a system: it runs only where one of these was added or has changed since it last
// did.
template <class... T> struct changed {
};

#define TKW_ONLY_SYSTEMS_TRACK_ "only a system has a last run, so only one can take tkw::changed"

namespace detail
{

inline context context_of(const tkw_ctx &ctx)
{
    return {ctx.world,           ctx.dt,
            duration(ctx.delta), duration(ctx.now),
            duration(ctx.late),  {ctx.world, ctx.target},
            ctx.solution};
}

inline context context_of(const tkw_batch &batch)
{
    return {batch.world, batch.dt, duration(batch.delta), duration(batch.now), {}, {}, nullptr};
}

// One call's entity. An observer is handed one value, which may be an event and no component.
struct subject {
    context told;
    tkw_entity entity;
    bool is_member = false; // of the system, so its tags need no look, and may have just changed
    const tkw_type *type = nullptr;
    const void *value = nullptr;
};

inline void append(tkw_types &types, const tkw_type *type)
{
    for (const tkw_type *&item : types.items) {
        if (!item) item = type;
        if (item == type) return;
    }
}

// Each kind of parameter has a `cursor`, which open() makes for a batch or for one entity, and from
// which at() gives the argument. These are the members that most kinds share.
struct any_parameter {
    static constexpr int required = 0, optional = 0, listed = 0; // counts of types
    static constexpr bool is_entity = false, owns = false, tracks = false;

    // clang-format off
    static void declare(tkw_system_desc &) {}
    template <class Cursor> static bool fits(const subject &, const Cursor &) { return true; }
    static void announce(tkw_batch *) {}
    static void announce(const subject &) {}
    // clang-format on
};

// A component or a tag. T is const unless it is written.
template <class T_, bool is_optional> struct term : any_parameter {
    static constexpr bool is_tag = std::is_empty_v<T_>, writes = !std::is_const_v<T_> && !is_tag;
    static constexpr int required = !is_optional, optional = is_optional, listed = 1;
    static constexpr bool owns = !std::is_trivially_copyable_v<T_>;
    using cursor = T_ *;

    static void declare(tkw_system_desc &desc)
    {
        if (is_optional) append(desc.optional, type_of<T_>());
        if (writes) append(desc.writes, type_of<T_>());
        if (!is_optional && !writes) append(is_tag ? desc.query.all : desc.reads, type_of<T_>());
    }

    static T_ *open(tkw_batch *batch, const context &)
    {
        if constexpr (is_tag)
            return tag_if(!is_optional || tkw_batch_has(batch, T_));
        else if constexpr (writes)
            return tkw_write(batch, T_);
        else
            return tkw_read(batch, T_);
    }

    static T_ *open(const subject &one)
    {
        if constexpr (is_tag) {
            return tag_if((one.is_member && !is_optional) || one.type == type_of<T_>() ||
                          tkw_has(one.told.world, one.entity, T_));
        } else {
            if constexpr (!writes)
                if (one.type == type_of<T_>()) return static_cast<T_ *>(one.value);
            return get<T_>(one.told.world, one.entity);
        }
    }

    static bool fits(const subject &, T_ *value)
    {
        return is_optional || value;
    }

    static decltype(auto) at(T_ *values, int row)
    {
        if constexpr (is_optional)
            return values && !is_tag ? values + row : +values;
        else
            return values[is_tag ? 0 : row];
    }

    static void announce([[maybe_unused]] tkw_batch *batch)
    {
        if constexpr (writes) static_cast<void>(tkw_write(batch, T_));
    }

    static void announce(const subject &one)
    {
        if (writes && tkw_alive(one.told.world, one.entity))
            tkw_touch(one.told.world, one.entity, T_);
    }

    static T_ *tag_if(bool present)
    {
        static std::remove_const_t<T_> tag;
        return present ? &tag : nullptr;
    }
};

// One of the lists of types, which carry no value.
template <class List, class... T_> struct listing : any_parameter {
    static constexpr bool needs = std::is_same_v<List, with<T_...>>;
    static constexpr bool bars = std::is_same_v<List, without<T_...>>;
    static constexpr bool tracks = std::is_same_v<List, changed<T_...>>;
    static constexpr int listed = sizeof...(T_), required = needs ? listed : 0;
    using cursor = List;

    static void declare(tkw_system_desc &desc)
    {
        tkw_types &others = tracks ? desc.changed : desc.looks_up;
        (append(needs ? desc.query.all : bars ? desc.query.none : others, type_of<T_>()), ...);
    }

    static bool fits(const subject &one, List)
    {
        return needs == bars || one.is_member ||
               ((tkw_has(one.told.world, one.entity, T_) == needs) && ...);
    }

    // clang-format off
    static List open(tkw_batch *, const context &) { return {}; }
    static List open(const subject &) { return {}; }
    static List at(List, int) { return {}; }
    // clang-format on
};

struct entity_parameter : any_parameter {
    static constexpr bool is_entity = true;

    struct cursor {
        tkw_batch *batch;
        entity one;
    };

    // clang-format off
    static cursor open(tkw_batch *batch, const context &) { return {batch, {}}; }
    static cursor open(const subject &one) { return {nullptr, {one.told.world, one.entity}}; }
    // clang-format on

    static entity at(const cursor &from, int row)
    {
        return from.batch ? entity(from.batch->world, tkw_batch_entity(from.batch, row)) : from.one;
    }
};

struct context_parameter : any_parameter {
    using cursor = const context *;

    // clang-format off
    static cursor open(tkw_batch *, const context &told) { return &told; }
    static cursor open(const subject &one) { return &one.told; }
    static const context &at(cursor told, int) { return *told; }
    // clang-format on
};

struct world_parameter : context_parameter {
    static tkw_world *at(cursor told, int)
    {
        return told->world;
    }
};

// clang-format off
template <class P, class Plain = std::remove_cv_t<std::remove_reference_t<P>>> struct parameter
    : term<std::conditional_t<std::is_lvalue_reference_v<P>, std::remove_reference_t<P>, const Plain>, false> {
    static_assert(!std::is_arithmetic_v<Plain> || is_described<Plain>,
                  "a parameter must be a component, a tkw::entity or a tkw::context, which has the dt");
};
template <class P, class T> struct parameter<P, T *> : term<T, true> {};
template <class P> struct parameter<P, entity> : entity_parameter {};
template <class P> struct parameter<P, tkw_entity> : entity_parameter {};
template <class P> struct parameter<P, context> : context_parameter {};
template <class P> struct parameter<P, world_ref> : world_parameter {};
template <class P> struct parameter<P, world> : world_parameter {
    static_assert(sizeof(P) == 0, "a callback does not own its world: take a tkw::world_ref");
};
template <class P, class... T> struct parameter<P, with<T...>> : listing<with<T...>, T...> {};
template <class P, class... T> struct parameter<P, without<T...>> : listing<without<T...>, T...> {};
template <class P, class... T> struct parameter<P, looks_up<T...>> : listing<looks_up<T...>, T...> {};
template <class P, class... T> struct parameter<P, changed<T...>> : listing<changed<T...>, T...> {};
// clang-format on

// All the parameters of one callback.
template <class... P> struct parameters {
    static constexpr int required = (0 + ... + parameter<P>::required);
    static constexpr int optional = (0 + ... + parameter<P>::optional);
    static constexpr int listed = (0 + ... + parameter<P>::listed);
    static constexpr bool has_entity = (parameter<P>::is_entity || ...);
    static constexpr bool owns = (parameter<P>::owns || ...);
    static constexpr bool tracks = (parameter<P>::tracks || ...);
    template <class A, class B> static constexpr bool takes = (is_any_of<P, A, B> || ...);
    static_assert(listed <= TKW_MAX_TYPES, "a callback can name at most TKW_MAX_TYPES types");

    // As a batch system declares them.
    static void declare([[maybe_unused]] tkw_system_desc &desc)
    {
        (parameter<P>::declare(desc), ...);
    }

    template <class Where> static void announce([[maybe_unused]] const Where &where)
    {
        (parameter<P>::announce(where), ...);
    }

    // Calls `use` with the arguments for one entity, unless it lacks something that they need.
    template <class Use> static bool for_one(const subject &one, Use &&use)
    {
        return [&](typename parameter<P>::cursor... cursors) {
            if (!(parameter<P>::fits(one, cursors) && ...)) return false;
            use(parameter<P>::at(cursors, 0)...);
            return true;
        }(parameter<P>::open(one)...);
    }

    // Calls `use` for each row from `row` on. If it throws, `row` is the one that threw. The
    // count is kept in a local, which the compiler knows that no write to a component can change.
    template <class Use> static void for_rows(tkw_batch *batch, int &row, Use use)
    {
        struct progress {
            int at, &reached;
            ~progress()
            {
                reached = at;
            }
        } rows{row, row};
        [[maybe_unused]] const context told = context_of(*batch);
        [&](const int count, typename parameter<P>::cursor... cursors) {
            for (; rows.at < count; rows.at++)
                use(parameter<P>::at(cursors, rows.at)...);
        }(batch->count, parameter<P>::open(batch, told)...);
    }
};

// clang-format off
template <class R, bool changes_itself, class... P> struct signature_of : parameters<P...> {
    using result = R;
    static constexpr bool is_mutable = changes_itself;
};
template <class R, class... P> signature_of<R, false, P...> read_signature(R (*)(P...));
template <class R, class F, class... P> signature_of<R, false, P...> read_signature(R (F::*)(P...) const);
template <class R, class F, class... P> signature_of<R, true, P...> read_signature(R (F::*)(P...));
template <class F> auto read_signature(const F &) -> decltype(read_signature(&F::operator()));

template <class F, class = void> struct signature : signature_of<void, false> {
    static_assert(sizeof(F *) == 0, "a callback's parameters say what it uses, so they cannot be "
                                    "auto, and it can have only one operator()");
};
template <class F> struct signature<F, std::void_t<decltype(read_signature(std::declval<F>()))>>
    : decltype(read_signature(std::declval<F>())) {};
// clang-format on

// Turns what a batch system would declare into a plain query, and returns the optional types.
inline tkw_types flatten(tkw_system_desc &desc)
{
    for (const tkw_types *types : {&desc.writes, &desc.reads})
        for (const tkw_type *type : types->items) {
            bool is_required = type != nullptr;
            for (const tkw_type *optional : desc.optional.items)
                is_required = is_required && optional != type;
            if (is_required) append(desc.query.all, type);
        }
    desc.writes = desc.reads = desc.looks_up = {};
    return std::exchange(desc.optional, {});
}

} // namespace detail
} // namespace tkw

#endif
