/* EnTT on the workloads that spawn, destroy, add and remove. Every pool is looked up once. */
#include <utility>
#include <vector>

#include "subjects/entt/registry.hpp"

namespace
{

template <by How> void churn(bench_run *run)
{
    using Registry = registry_for<How>;
    Registry registry;
    auto *entities = handles<Registry>(run);
    auto pass = make_move<How>(registry);
    auto &alive = registry.template storage<typename Registry::entity_type>();
    const auto pools =
        registry.template view<Position, Velocity, Acceleration, Health, Colour, Bounds>();
    const auto pool_of = [&](auto *type) {
        return pools.template storage<std::remove_pointer_t<decltype(type)>>();
    };
    const auto spawn = [&](unsigned components, size_t input) {
        const auto entity = alive.generate();
        each_component(components, [&](int component, auto *type) {
            using T = std::remove_pointer_t<decltype(type)>;
            pool_of(type)->emplace(entity, inputs<T>(run, component)[input]);
        });
        return entity;
    };
    for (size_t i = 0; i < static_cast<size_t>(run->job.entities); i++)
        entities[i] = spawn(run->in.masks[i], i);

    each_step(run, [&] {
        const bench_replacement *replacements = run_replacements(run);
        for (size_t i = 0; i < static_cast<size_t>(run->job.changes); i++) {
            auto &entity = entities[replacements[i].entity];
            each_component(SET_OF_SIX, [&](int, auto *type) { pool_of(type)->remove(entity); });
            alive.erase(entity);
            entity = spawn(churn_kind(replacements[i].kind), i);
        }
        for (int i = 0; i < CHURN_PASSES; i++)
            pass();
    });
    add_checksum(registry, run, SET_OF_SIX);
}

template <by How> void status(bench_run *run)
{
    registry_for<How> registry;
    const auto *entities = handles<registry_for<How>>(run);
    populate(registry, run);
    auto &poisons = registry.template storage<Poison>();
    for (int i = 0; i < run->in.holder_count; i++)
        poisons.emplace(entities[run->in.holders[i]], poison_for(run->in.holders[i]));
    auto pass = make_pass<How, Health, Poison>(
        registry, [](Health *h, Poison *p, int n) { kernel_poison(h, p, n, STEP_SECONDS); });

    each_step(run, [&] {
        const bench_move *moves = run_moves(run, 0, 1);
        for (int i = 0; i < run->job.changes; i++) {
            poisons.erase(entities[moves[i].from]);
            poisons.emplace(entities[moves[i].to], poison_for(moves[i].to));
        }
        pass();
    });
    add_checksum(registry, run, 1 << HEALTH);
}

/* Only one group could own Health, so each pass walks an effect's pool and looks Health up. */
void flicker(bench_run *run)
{
    quiet_registry registry;
    const auto *entities = handles<quiet_registry>(run);
    populate(registry, run);
    auto &health = registry.storage<Health>();
    entt::basic_storage<Effect, quiet_entity> *pools[EFFECT_TYPES];
    for (int type = 0; type < EFFECT_TYPES; type++) {
        const uint32_t *holders = run_holders(run, type);
        pools[type] = &registry.storage<Effect>(static_cast<entt::id_type>(type));
        for (int i = 0; i < run->in.holder_count; i++)
            pools[type]->emplace(entities[holders[i]], effect_for(holders[i]));
    }

    each_step(run, [&] {
        for (int type = 0; type < EFFECT_TYPES; type++) {
            const bench_move *moves = run_moves(run, type, EFFECT_TYPES);
            for (int i = 0; i < run->job.changes; i++) {
                pools[type]->erase(entities[moves[i].from]);
                pools[type]->emplace(entities[moves[i].to], effect_for(moves[i].to));
            }
        }
        for (auto *pool : pools)
            for (auto [entity, effect] : pool->each())
                kernel_effect(&health.get(entity), &effect, 1, STEP_SECONDS);
    });
    for (auto *pool : pools)
        run->checksum += pool_checksum(*pool);
    add_checksum(registry, run, 1 << HEALTH);
}

/* The variant says whether to reserve room first. */
void spawn(bench_run *run)
{
    quiet_registry registry;
    auto *entities = handles<quiet_registry>(run);
    auto &alive = registry.storage<quiet_entity>();
    auto &positions = registry.storage<Position>();
    auto &velocities = registry.storage<Velocity>();
    const auto count = static_cast<size_t>(run->job.entities);
    each_step(run, [&] {
        if (run->variant) {
            alive.reserve(count);
            positions.reserve(count);
            velocities.reserve(count);
        }
        for (size_t i = 0; i < count; i++) {
            const auto entity = entities[i] = registry.create();
            positions.emplace(entity, inputs<Position>(run, POSITION)[i]);
            velocities.emplace(entity, inputs<Velocity>(run, VELOCITY)[i]);
        }
    });
    add_checksum(registry, run, SET_MOVING);
}

void spawn_bulk(bench_run *run)
{
    quiet_registry registry;
    auto &alive = registry.storage<quiet_entity>();
    auto &positions = registry.storage<Position>();
    auto &velocities = registry.storage<Velocity>();
    auto *first = handles<quiet_registry>(run);
    const auto count = static_cast<size_t>(run->job.entities);
    each_step(run, [&] {
        alive.reserve(count);
        positions.reserve(count);
        velocities.reserve(count);
        registry.create(first, first + count);
        positions.insert(first, first + count, inputs<Position>(run, POSITION));
        velocities.insert(first, first + count, inputs<Velocity>(run, VELOCITY));
    });
    add_checksum(registry, run, SET_MOVING);
}

enum { BY_REGISTRY, BY_POOLS, BY_RANGE };

/* Returns a function that destroys the first .changes of the order, in the way's variant. */
template <class Registry> auto make_destroy(Registry &registry, bench_run *run)
{
    using Entity = typename Registry::entity_type;
    const Entity *first = shuffled_handles<Registry>(run);
    return [&registry, first, last = first + run->job.changes, variant = run->variant,
            &alive = registry.template storage<Entity>(),
            &positions = registry.template storage<Position>(),
            &velocities = registry.template storage<Velocity>()] {
        if (variant == BY_RANGE) {
            registry.destroy(first, last);
        } else if (variant == BY_REGISTRY) {
            std::for_each(first, last, [&](Entity entity) { registry.destroy(entity); });
        } else {
            std::for_each(first, last, [&](Entity entity) {
                positions.erase(entity);
                velocities.erase(entity);
                alive.erase(entity);
            });
        }
    };
}

void destroy(bench_run *run)
{
    quiet_registry registry;
    populate(registry, run);
    each_step(run, make_destroy(registry, run));
    add_checksum(registry, run, 1 << POSITION);
}

template <by How> void mass_change(bench_run *run)
{
    registry_for<How> registry;
    populate(registry, run);
    const auto destroy_doomed = make_destroy(registry, run);
    auto pass = make_move<How>(registry);
    each_step(run, [&] {
        if (run_at_first_timed_step(run)) destroy_doomed();
        pass();
    });
    add_checksum(registry, run, 1 << POSITION);
}

void add_remove(bench_run *run)
{
    quiet_registry registry;
    const auto *entities = handles<quiet_registry>(run);
    populate(registry, run);
    auto &poisons = registry.storage<Poison>();
    const int count = run->job.entities;
    each_step(run, [&] {
        for (int i = 0; i < count; i++)
            poisons.emplace(entities[run->in.order[i]], poison_for(static_cast<uint32_t>(i)));
        if (run->step == 0) run->checksum += pool_checksum(poisons);
        for (int i = 0; i < count; i++)
            poisons.erase(entities[run->in.other_order[i]]);
    });
    run->checksum += pool_checksum(poisons);
}

/* EnTT has no command queue, so this is a vector of the entities that are to get the one type.
 * The variant says whether it is applied as a range. */
void deferred(bench_run *run)
{
    quiet_registry registry;
    populate(registry, run);
    const auto view = registry.view<Position>();
    auto &poisons = registry.storage<Poison>();
    std::vector<quiet_entity> queue;
    each_step(run, [&] {
        for (const auto entity : view)
            queue.push_back(entity);
        if (run->variant) {
            poisons.insert(queue.begin(), queue.end());
        } else {
            for (const auto entity : queue)
                poisons.emplace(entity);
        }
        queue.clear();

        run_pause(run);
        run->checksum += poisons.size();
        poisons.clear();
        run_resume(run);
    });
}

} // namespace

const bench_way entt_change_ways[] = {
    {WORK_CHURN, "an owning group's pages", churn<by::group_pages>, 0, WAY_TUNED},
    {WORK_CHURN, "a view", churn<by::view>, 0, 0},
    {WORK_STATUS, "an owning group's pages", status<by::group_pages>, 0, WAY_TUNED},
    {WORK_STATUS, "a group that owns the effect", status<by::partial_group>, 0, WAY_TUNED},
    {WORK_STATUS, "a view", status<by::view>, 0, 0},
    {WORK_FLICKER, "each effect's pool, and get", flicker, 0, 0},
    {WORK_SPAWN, "cached pools", spawn, false, 0},
    {WORK_SPAWN, "cached pools after reserve", spawn, true, 0},
    {WORK_SPAWN_BULK, "reserve, create and insert", spawn_bulk, 0, 0},
    {WORK_DESTROY, "registry.destroy", destroy, BY_REGISTRY, 0},
    {WORK_DESTROY, "erase from cached pools", destroy, BY_POOLS, 0},
    {WORK_DESTROY, "registry.destroy of a range", destroy, BY_RANGE, 0},
    {WORK_MASS_CHANGE, "a range; an owning group's pages", mass_change<by::group_pages>, BY_RANGE,
     WAY_TUNED},
    {WORK_MASS_CHANGE, "cached pools; a view", mass_change<by::view>, BY_POOLS, 0},
    {WORK_MASS_CHANGE, "a range; a view", mass_change<by::view>, BY_RANGE, 0},
    {WORK_ADD_REMOVE, "a cached pool", add_remove, 0, 0},
    {WORK_DEFERRED, "a vector, then emplace", deferred, false, 0},
    {WORK_DEFERRED, "a vector, then insert", deferred, true, 0},
    {},
};
