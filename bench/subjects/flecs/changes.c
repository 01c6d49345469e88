/* flecs on the workloads that spawn, destroy, add and remove. */
#include <flecs.h>

#include "subjects/flecs/world.h"

enum { DIRECT, DIRECT_RESERVED, BY_SETS };

static ecs_table_t *find_table(const flecs_peer *peer, unsigned components)
{
    ecs_id_t ids[COMPONENT_COUNT];
    int count = 0;
    for (int c = 0; c < COMPONENT_COUNT; c++)
        if (set_has(components, c)) ids[count++] = peer->ids[c];
    return ecs_table_find(peer->world, ids, count);
}

static void churn(bench_run *run)
{
    const flecs_peer peer = peer_new();
    ecs_entity_t *entities = run->handles;
    ecs_table_t *tables[CHURN_KINDS] = {NULL};
    for (uint32_t kind = 0; kind < CHURN_KINDS && run->variant == DIRECT; kind++)
        tables[kind] = find_table(&peer, churn_kind(kind));
    for (size_t i = 0; i < (size_t)run->job.entities; i++) {
        const unsigned mask = run->in.masks[i];
        entities[i] = peer_spawn(&peer, find_table(&peer, mask), &run->in, mask, i);
    }

    ecs_query_t *query = peer_query(&peer, peer.ids[POSITION], peer.ids[VELOCITY], 0);
    while (run_step(run)) {
        const bench_replacement *replacements = run_replacements(run);
        for (size_t i = 0; i < (size_t)run->job.changes; i++) {
            const uint32_t kind = replacements[i].kind;
            ecs_entity_t *entity = &entities[replacements[i].entity];
            ecs_delete(peer.world, *entity);
            *entity = peer_spawn(&peer, tables[kind], &run->in, churn_kind(kind), i);
        }
        for (int pass = 0; pass < CHURN_PASSES; pass++)
            peer_move(&peer, query);
    }
    ecs_query_fini(query);
    peer_finish(&peer, run, SET_OF_SIX);
}

static void spawn(bench_run *run)
{
    const flecs_peer peer = peer_new();
    ecs_entity_t *entities = run->handles;
    ecs_table_t *table = run->variant == BY_SETS ? NULL : find_table(&peer, SET_MOVING);
    while (run_step(run)) {
        if (run->variant == DIRECT_RESERVED) ecs_dim(peer.world, run->job.entities);
        for (size_t i = 0; i < (size_t)run->job.entities; i++)
            entities[i] = peer_spawn(&peer, table, &run->in, SET_MOVING, i);
    }
    peer_finish(&peer, run, SET_MOVING);
}

static void spawn_bulk(bench_run *run)
{
    const flecs_peer peer = peer_new();
    while (run_step(run))
        peer_bulk(&peer, run);
    peer_finish(&peer, run, SET_MOVING);
}

/* Also serves mass_change, which adds a pass to each step. */
static void destroy(bench_run *run)
{
    const flecs_peer peer = peer_new();
    peer_populate(&peer, run);
    run_shuffle(run, run->in.order, sizeof(ecs_entity_t));
    const ecs_entity_t *shuffled = run->shuffled;
    ecs_query_t *query = run->job.workload == WORK_MASS_CHANGE
                             ? peer_query(&peer, peer.ids[POSITION], peer.ids[VELOCITY], 0)
                             : NULL;
    while (run_step(run)) {
        const int doomed = run_at_first_timed_step(run) ? run->job.changes : 0;
        for (int i = 0; i < doomed; i++)
            ecs_delete(peer.world, shuffled[i]);
        if (query) peer_move(&peer, query);
    }
    if (query) ecs_query_fini(query);
    peer_finish(&peer, run, 1 << POSITION);
}

/* A component that comes and goes. With CanToggle every entity has it all along, and it is
 * switched on and off. */
typedef struct transient {
    const flecs_peer *peer;
    ecs_id_t id;
    size_t size;
    flecs_storage storage;
} transient;

static transient transient_new(const flecs_peer *peer, const bench_run *run, size_t size)
{
    const flecs_storage storage = (flecs_storage)run->variant;
    const transient made = {peer, peer_type(peer, size, storage), size, storage};
    const ecs_entity_t *entities = run->handles;
    for (int i = 0; i < run->job.entities && storage == CAN_TOGGLE; i++) {
        ecs_add_id(peer->world, entities[i], made.id);
        ecs_enable_id(peer->world, entities[i], made.id, false);
    }
    return made;
}

static inline void give(const transient *t, ecs_entity_t entity, const void *value, size_t size)
{
    ecs_world_t *world = t->peer->world;
    if (t->storage == CAN_TOGGLE) {
        ecs_enable_id(world, entity, t->id, true);
        memcpy(ecs_get_mut_id(world, entity, t->id), value, size);
    } else {
        /* Unlike ecs_set_id, this does not look for observers of the value. */
        memcpy(ecs_ensure_id(world, entity, t->id, size), value, size);
    }
}

static inline void give_poison(const transient *t, ecs_entity_t entity, uint32_t number)
{
    const Poison poison = poison_for(number);
    give(t, entity, &poison, sizeof poison);
}

static inline void give_effect(const transient *t, ecs_entity_t entity, uint32_t number)
{
    const Effect effect = effect_for(number);
    give(t, entity, &effect, sizeof effect);
}

static inline void take(const transient *t, ecs_entity_t entity)
{
    if (t->storage == CAN_TOGGLE)
        ecs_enable_id(t->peer->world, entity, t->id, false);
    else
        ecs_remove_id(t->peer->world, entity, t->id);
}

static inline void apply(Health *health, void *values, size_t size, int count)
{
    if (size == sizeof(Poison))
        kernel_poison(health, values, count, STEP_SECONDS);
    else
        kernel_effect(health, values, count, STEP_SECONDS);
}

/* A cached query would visit every entity with Health and test it for a DontFragment component, so
 * that is queried alone, and Health is looked up. */
static ecs_query_t *query_with_health(const transient *t)
{
    return peer_query(t->peer, t->id, t->storage == DONT_FRAGMENT ? 0 : t->peer->ids[HEALTH], 0);
}

/* A pass over the transient component and Health. `size` is a constant, to pick the kernel. */
static inline void apply_all(const transient *t, const ecs_query_t *query, size_t size)
{
    for (ecs_iter_t it = ecs_query_iter(t->peer->world, query); ecs_query_next(&it);) {
        Health *health = t->storage == DONT_FRAGMENT ? NULL : ecs_field(&it, Health, 1);
        if (!it.row_fields) apply(health, ecs_field_w_size(&it, size, 0), size, it.count);
        for (int i = 0; i < it.count && it.row_fields; i++) {
            const ecs_entity_t entity = it.entities[i];
            apply(health ? &health[i] : ecs_get_mut_id(it.world, entity, t->peer->ids[HEALTH]),
                  peer_sparse_value(t->peer, entity, t->id, size), size, 1);
        }
    }
}

static void status(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const ecs_entity_t *entities = run->handles;
    peer_populate(&peer, run);
    const transient poison = transient_new(&peer, run, sizeof(Poison));
    for (int i = 0; i < run->in.holder_count; i++)
        give_poison(&poison, entities[run->in.holders[i]], run->in.holders[i]);

    ecs_query_t *query = query_with_health(&poison);
    while (run_step(run)) {
        const bench_move *moves = run_moves(run, 0, 1);
        for (int i = 0; i < run->job.changes; i++) {
            take(&poison, entities[moves[i].from]);
            give_poison(&poison, entities[moves[i].to], moves[i].to);
        }
        apply_all(&poison, query, sizeof(Poison));
    }
    ecs_query_fini(query);
    peer_finish(&peer, run, 1 << HEALTH);
}

static void flicker(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const ecs_entity_t *entities = run->handles;
    peer_populate(&peer, run);
    transient effects[EFFECT_TYPES];
    ecs_query_t *queries[EFFECT_TYPES];
    for (int type = 0; type < EFFECT_TYPES; type++) {
        const uint32_t *holders = run_holders(run, type);
        effects[type] = transient_new(&peer, run, sizeof(Effect));
        for (int i = 0; i < run->in.holder_count; i++)
            give_effect(&effects[type], entities[holders[i]], holders[i]);
        queries[type] = query_with_health(&effects[type]);
    }

    while (run_step(run)) {
        for (int type = 0; type < EFFECT_TYPES; type++) {
            const bench_move *moves = run_moves(run, type, EFFECT_TYPES);
            for (int i = 0; i < run->job.changes; i++) {
                take(&effects[type], entities[moves[i].from]);
                give_effect(&effects[type], entities[moves[i].to], moves[i].to);
            }
        }
        for (int type = 0; type < EFFECT_TYPES; type++)
            apply_all(&effects[type], queries[type], sizeof(Effect));
    }
    for (int type = 0; type < EFFECT_TYPES; type++) {
        ecs_query_fini(queries[type]);
        run->checksum += peer_checksum(&peer, effects[type].id, sizeof(Effect));
    }
    peer_finish(&peer, run, 1 << HEALTH);
}

static void add_remove(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const ecs_entity_t *entities = run->handles;
    const int count = run->job.entities;
    peer_populate(&peer, run);
    const transient poison = transient_new(&peer, run, sizeof(Poison));
    while (run_step(run)) {
        for (int i = 0; i < count; i++)
            give_poison(&poison, entities[run->in.order[i]], (uint32_t)i);
        if (run->step == 0) run->checksum += peer_checksum(&peer, poison.id, poison.size);
        for (int i = 0; i < count; i++)
            take(&poison, entities[run->in.other_order[i]]);
    }
    run->checksum += peer_checksum(&peer, poison.id, poison.size);
    peer_finish(&peer, run, 0);
}

static void queue_adds(const transient *t, const ecs_query_t *query)
{
    ecs_world_t *world = t->peer->world;
    ecs_defer_begin(world);
    for (ecs_iter_t it = ecs_query_iter(world, query); ecs_query_next(&it);) {
        for (int i = 0; i < it.count; i++) {
            if (t->storage == CAN_TOGGLE)
                ecs_enable_id(world, it.entities[i], t->id, true);
            else
                ecs_add_id(world, it.entities[i], t->id);
        }
    }
    ecs_defer_end(world);
}

static void deferred(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const ecs_entity_t *entities = run->handles;
    peer_populate(&peer, run);
    const transient poison = transient_new(&peer, run, sizeof(Poison));
    ecs_query_t *query = peer_query(&peer, peer.ids[POSITION], 0, 0);
    while (run_step(run)) {
        queue_adds(&poison, query);

        run_pause(run);
        for (int i = 0; i < run->job.entities; i++) {
            run->checksum += poison.storage == CAN_TOGGLE
                                 ? ecs_is_enabled_id(peer.world, entities[i], poison.id)
                                 : ecs_has_id(peer.world, entities[i], poison.id);
            take(&poison, entities[i]);
        }
        run_resume(run);
    }
    ecs_query_fini(query);
    peer_finish(&peer, run, 0);
}

const bench_way flecs_change_ways[] = {
    {WORK_CHURN, "direct to table", churn, DIRECT, 0},
    {WORK_CHURN, "by sets", churn, BY_SETS, WAY_OUTCLASSED},
    {WORK_SPAWN, "direct to table", spawn, DIRECT, 0},
    {WORK_SPAWN, "direct to table after ecs_dim", spawn, DIRECT_RESERVED, 0},
    {WORK_SPAWN, "by sets", spawn, BY_SETS, WAY_OUTCLASSED},
    {WORK_SPAWN_BULK, "ecs_bulk_init", spawn_bulk, 0, 0},
    {WORK_DESTROY, "ecs_delete", destroy, 0, 0},
    {WORK_MASS_CHANGE, "ecs_delete", destroy, 0, 0},
    {WORK_STATUS, "tables", status, IN_TABLES, 0},
    {WORK_STATUS, "CanToggle", status, CAN_TOGGLE, WAY_TUNED},
    {WORK_STATUS, "Sparse", status, SPARSE, WAY_TUNED | WAY_OUTCLASSED},
    {WORK_STATUS, "DontFragment", status, DONT_FRAGMENT, WAY_TUNED | WAY_OUTCLASSED},
    {WORK_FLICKER, "tables", flicker, IN_TABLES, WAY_OUTCLASSED},
    {WORK_FLICKER, "DontFragment", flicker, DONT_FRAGMENT, WAY_TUNED},
    {WORK_ADD_REMOVE, "tables", add_remove, IN_TABLES, WAY_OUTCLASSED},
    {WORK_ADD_REMOVE, "CanToggle", add_remove, CAN_TOGGLE, WAY_TUNED},
    {WORK_ADD_REMOVE, "DontFragment", add_remove, DONT_FRAGMENT, WAY_TUNED},
    {WORK_DEFERRED, "tables", deferred, IN_TABLES, 0},
    {WORK_DEFERRED, "CanToggle", deferred, CAN_TOGGLE, WAY_TUNED},
    {WORK_DEFERRED, "DontFragment", deferred, DONT_FRAGMENT, WAY_TUNED},
    {0},
};
