/* EnTT on the workloads that visit entities in an order: by a key, and parents first. It has no
 * hierarchy, so each child has a hand-made link to its parent, and the pools hold parents first. */
#include <entt/core/algorithm.hpp>

#include "subjects/entt/registry.hpp"

namespace
{

using sprite_pool = quiet_registry::storage_for_type<Sprite>;

/* A pool is iterated from its end, so a descending sort leaves its pages in ascending order. */
void compare_sort(sprite_pool &pool)
{
    pool.sort([&](quiet_entity a, quiet_entity b) { return pool.get(a).z > pool.get(b).z; });
}

/* The bits of floats that are not negative sort as the floats do. */
template <size_t Bits, size_t Passes> void radix_sort(sprite_pool &pool)
{
    pool.sort([&](quiet_entity entity) { return ~first_word(&pool.get(entity).z); },
              entt::radix_sort<Bits, Bits * Passes>{});
}

template <auto Sort> void ordered(bench_run *run)
{
    quiet_registry registry;
    auto &pool = registry.storage<Sprite>();
    auto *entities = handles<quiet_registry>(run);
    registry.create(entities, entities + run->job.entities);
    pool.insert(entities, entities + run->job.entities, run->in.sprites);
    bench_canvas canvas = {};
    each_step(run, [&] {
        const Sprite *redraws = run_redraws(run);
        for (int i = 0; i < run->job.changes; i++)
            pool.get(entities[redraws[i].image]).z = redraws[i].z;
        Sort(pool);
        each_page(
            pool.size(), [&](Sprite *sprites, int n) { kernel_draw(&canvas, sprites, n); }, pool);
    });
    run->checksum += canvas.sum;
}

/* A Link is the parent's handle, or a pointer to its value, which holds while nothing is removed
 * from the pool or sorted. */
template <class Link> void hierarchy(bench_run *run)
{
    constexpr bool by_pointer = std::is_pointer_v<Link>;
    struct Parent {
        Link link;
    };
    quiet_registry registry;
    auto &transforms = registry.storage<Transform>();
    auto &parents = registry.storage<Parent>();
    auto *entities = handles<quiet_registry>(run);
    registry.create(entities, entities + run->job.entities);
    for (int i = 0; i < run->job.entities; i++) {
        transforms.emplace(entities[i], input_transform(&run->in, i));
        const quiet_entity parent = entities[tree_parent(i)];
        if constexpr (by_pointer)
            parents.emplace(entities[i], &transforms.get(parent));
        else
            parents.emplace(entities[i], parent);
    }

    Transform *root = &transforms.get(entities[0]);
    const auto kernel = [&](Transform *t, Parent *parent, int n) {
        for (int i = t == root; i < n; i++) {
            if constexpr (by_pointer)
                kernel_inherit(&t[i], parent[i].link, 1);
            else
                kernel_inherit(&t[i], &transforms.get(parent[i].link), 1);
        }
    };
    each_step(run, [&] {
        kernel_drift(root);
        each_page(transforms.size(), kernel, transforms, parents);
    });
    run->checksum += pool_checksum(transforms);
}

} // namespace

const bench_way entt_order_ways[] = {
    {WORK_ORDERED, "radix_sort, 4 passes", ordered<radix_sort<8, 4>>, 0, 0},
    {WORK_ORDERED, "radix_sort, 3 passes", ordered<radix_sort<11, 3>>, 0, WAY_OUTCLASSED},
    {WORK_ORDERED, "radix_sort, 2 passes", ordered<radix_sort<16, 2>>, 0, 0},
    {WORK_ORDERED, "std_sort", ordered<compare_sort>, 0, WAY_OUTCLASSED},
    {WORK_HIERARCHY, "parents' handles on pools' pages", hierarchy<quiet_entity>, 0, 0},
    {WORK_HIERARCHY, "pointers to parents on pools' pages", hierarchy<const Transform *>, 0,
     WAY_TUNED},
    {},
};
