// Loops over a query that parameters describe, from outside any system.
#ifndef TICKWORK_CPP_LOOPS_HPP
#define TICKWORK_CPP_LOOPS_HPP

#include <tuple>

#include <tickwork/cpp/parameters.hpp>

namespace tkw::detail
{

template <class Parameters> tkw_query query_of()
{
    static_assert(
        Parameters::required || !Parameters::optional,
        "a loop with an optional component needs one component or tag that is not optional");
    static_assert(!Parameters::tracks, TKW_ONLY_SYSTEMS_TRACK_);
    tkw_system_desc desc{};
    Parameters::declare(desc);
    desc.query.any = flatten(desc);

    // A loop's optional types are those in .any. With a required one among them, that always holds.
    if (Parameters::optional) append(desc.query.any, desc.query.all.items[0]);
    return desc.query;
}

template <class Parameters> tkw_batch_iter batches_of(tkw_world *world)
{
    const tkw_query query = query_of<Parameters>();
    return tkw_batches(world, &query);
}

// Observers hear of the last batch's writes here.
inline bool next_batch(tkw_batch_iter &iter)
{
    return guarded([&] { return tkw_next_batch(&iter); });
}

// A loop whose body may change the world, so each entity is looked at again as its turn comes.
template <class Parameters> struct careful_loop {
    tkw_batch_iter iter;
    subject one{};
    int row = 0;

    // Calls `use` for the next entity that still matches. False if there is none.
    template <class Use> bool next(Use &&use)
    {
        for (;;) {
            while (row < iter.batch.count) {
                one.entity = tkw_batch_entity(&iter.batch, row++);
                if (one.entity.generation && Parameters::for_one(one, use)) return true;
            }
            if (!next_batch(iter)) return false;
            Parameters::announce(&iter.batch);
            one.told.world = iter.batch.world;
            row = 0;
        }
    }
};

template <class F> void each(tkw_world *world, F &callback)
{
    using taken = signature<std::decay_t<F>>;
    if constexpr (taken::has_entity || taken::owns) {
        for (careful_loop<taken> loop{batches_of<taken>(world)}; loop.next(callback);)
            continue;
    } else {
        for (tkw_batch_iter iter = batches_of<taken>(world); next_batch(iter);) {
            int row = 0;
            taken::template for_rows<F &>(&iter.batch, row, callback);
        }
    }
}

// A view's items leave out the tags and the lists, as those have no values.
template <class T> auto item_for(T &&argument)
{
    if constexpr (std::is_empty_v<std::remove_reference_t<T>>)
        return std::tuple<>();
    else
        return std::tuple<T>(argument);
}

// What a view's type stands for as a parameter.
template <class T>
using viewed = std::conditional_t<std::is_pointer_v<T> || std::is_empty_v<T>, T, T &>;

template <class... T> struct view_loop {
    using taken = parameters<viewed<T>...>;
    using source = tkw_world *;
    careful_loop<taken> loop;
    std::tuple<typename parameter<viewed<T>>::cursor...> cursors{};

    static view_loop begin(tkw_world *world)
    {
        return {{batches_of<taken>(world)}};
    }

    bool next()
    {
        if (!loop.next([](const auto &...) {})) return false;
        cursors = {parameter<viewed<T>>::open(loop.one)...};
        return true;
    }

    auto item() const
    {
        const std::tuple<entity> self({loop.one.told.world, loop.one.entity});
        return std::apply(
            [&](auto... all) {
                return std::tuple_cat(self, item_for(parameter<viewed<T>>::at(all, 0))...);
            },
            cursors);
    }
};

} // namespace tkw::detail

#endif
