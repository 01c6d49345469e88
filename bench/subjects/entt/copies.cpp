/* EnTT on taking and restoring a snapshot: by its own snapshot classes, and by hand. */
#include <vector>

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include "subjects/entt/registry.hpp"

namespace
{

/* The least that an archive can do. */
struct archive {
    unsigned char *at;
    bool reading;

    template <class T> void operator()(T &&value)
    {
        if constexpr (!std::is_const_v<std::remove_reference_t<T>>)
            if (reading) std::memcpy(&value, at, sizeof value);
        if (!reading) std::memcpy(at, &value, sizeof value);
        at += sizeof value;
    }
};

template <class F> void each_pool(quiet_registry &registry, const bench_run *run, F f)
{
    each_component(run->job.components, [&](int component, auto *type) {
        f(component, registry.storage<std::remove_pointer_t<decltype(type)>>());
    });
}

template <class Take, class Restore>
void take_and_restore(quiet_registry &registry, bench_run *run, Take take, Restore restore)
{
    populate(registry, run);
    const auto untimed_pass = [&] {
        run_pause(run);
        each_pool(registry, run, [](int, auto &pool) {
            each_page(
                pool.size(), [](auto *page, int n) { kernel_nudge(page, sizeof *page, n); }, pool);
        });
        run_resume(run);
    };
    each_step(run, [&] {
        untimed_pass();
        take();
        untimed_pass();
        restore();
    });
    add_checksum(registry, run, run->job.components);
}

/* A loader needs a registry that has no entities, even released ones. */
void clear(quiet_registry &registry, const bench_run *run)
{
    each_pool(registry, run, [](int, auto &pool) { pool.clear(); });
    registry.storage<quiet_entity>().clear();
}

void by_snapshot(bench_run *run)
{
    quiet_registry registry;
    std::vector<unsigned char> bytes(static_cast<size_t>(run->job.entities) * 128 + 128);
    const auto through = [&](auto &&tool, bool reading) {
        archive stream{bytes.data(), reading};
        tool.template get<quiet_entity>(stream);
        each_component(run->job.components, [&](int, auto *type) {
            tool.template get<std::remove_pointer_t<decltype(type)>>(stream);
        });
    };
    take_and_restore(
        registry, run, [&] { through(entt::basic_snapshot<quiet_registry>{registry}, false); },
        [&] {
            clear(registry, run);
            through(entt::basic_snapshot_loader<quiet_registry>{registry}, true);
        });
}

/* Each pool's entities and pages are copied out, and inserted again as ranges. */
void by_hand(bench_run *run)
{
    quiet_registry registry;
    std::vector<quiet_entity> all, members[COMPONENT_COUNT];
    std::vector<unsigned char> values[COMPONENT_COUNT];
    size_t in_use = 0;
    const auto take = [&] {
        const auto &entities = registry.storage<quiet_entity>();
        all.assign(entities.data(), entities.data() + entities.size());
        in_use = entities.free_list();
        each_pool(registry, run, [&](int c, auto &pool) {
            members[c].assign(pool.data(), pool.data() + pool.size());
            values[c].resize(pool.size() * component_size(c));
            unsigned char *to = values[c].data();
            each_page(
                pool.size(),
                [&](auto *page, int n) {
                    std::memcpy(to, page, static_cast<size_t>(n) * sizeof *page);
                    to += static_cast<size_t>(n) * sizeof *page;
                },
                pool);
        });
    };
    const auto restore = [&] {
        clear(registry, run);
        auto &entities = registry.storage<quiet_entity>();
        entities.push(all.begin(), all.end());
        entities.free_list(in_use);
        each_pool(registry, run, [&](int c, auto &pool) {
            using T = typename std::remove_reference_t<decltype(pool)>::value_type;
            pool.insert(members[c].begin(), members[c].end(),
                        reinterpret_cast<const T *>(values[c].data()));
        });
    };
    take_and_restore(registry, run, take, restore);
}

} // namespace

const bench_way entt_copy_ways[] = {
    {WORK_SNAPSHOT, "snapshot and snapshot_loader", by_snapshot, 0, 0},
    {WORK_SNAPSHOT, "pools copied by hand", by_hand, 0, 0},
    {},
};
