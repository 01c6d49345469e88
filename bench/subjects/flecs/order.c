/* flecs on the workloads that visit entities in an order: by a key, and parents first. */
#include <flecs.h>

#include "harness/host.h"
#include "subjects/flecs/world.h"

static ecs_query_t *cached_query(const flecs_peer *peer, ecs_query_desc_t *desc)
{
    desc->cache_kind = EcsQueryCacheAuto;
    ecs_query_t *query = ecs_query_init(peer->world, desc);
    if (!query) host_fail("flecs refused a query");
    return query;
}

static int by_z(ecs_entity_t a, const void *a_value, ecs_entity_t b, const void *b_value)
{
    (void)a, (void)b;
    const float first = ((const Sprite *)a_value)->z;
    const float second = ((const Sprite *)b_value)->z;
    return (first > second) - (first < second);
}

/* flecs's sort, with the comparison inlined. */
ECS_SORT_TABLE_WITH_COMPARE(Sprite, sort_sprites, by_z, static)

static void ordered(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const ecs_id_t sprite = peer_type(&peer, sizeof(Sprite), IN_TABLES);
    ecs_entity_t *entities = run->handles;
    for (int i = 0; i < run->job.entities; i++) {
        entities[i] = ecs_new(peer.world);
        ecs_set_id(peer.world, entities[i], sprite, sizeof(Sprite), &run->in.sprites[i]);
    }
    ecs_query_t *query =
        cached_query(&peer, &(ecs_query_desc_t){.terms = {{.id = sprite, .inout = EcsIn}},
                                                .order_by = sprite,
                                                .order_by_callback = by_z,
                                                .order_by_table_callback = sort_sprites});
    bench_canvas canvas = {0};
    while (run_step(run)) {
        const Sprite *redraws = run_redraws(run);
        for (int i = 0; i < run->job.changes; i++)
            *(Sprite *)ecs_get_mut_id(peer.world, entities[redraws[i].image], sprite) = redraws[i];
        /* Changes are tracked by table, so one mark does for all. */
        ecs_modified_id(peer.world, entities[0], sprite);
        for (ecs_iter_t it = ecs_query_iter(peer.world, query); ecs_query_next(&it);)
            kernel_draw(&canvas, ecs_field(&it, Sprite, 0), it.count);
    }
    ecs_query_fini(query);
    run->checksum += canvas.sum;
    peer_finish(&peer, run, 0);
}

typedef struct flecs_tree {
    flecs_peer peer;
    ecs_id_t transform;
} flecs_tree;

static flecs_tree tree_new(bench_run *run,
                           ecs_entity_t (*new_child)(ecs_world_t *world, ecs_entity_t parent))
{
    flecs_tree tree = {.peer = peer_new()};
    tree.transform = peer_type(&tree.peer, sizeof(Transform), IN_TABLES);
    ecs_world_t *world = tree.peer.world;
    ecs_entity_t *entities = run->handles;
    for (int i = 0; i < run->job.entities; i++) {
        const Transform value = input_transform(&run->in, i);
        entities[i] = i ? new_child(world, entities[tree_parent(i)]) : ecs_new(world);
        ecs_set_id(world, entities[i], tree.transform, sizeof value, &value);
    }
    return tree;
}

static void tree_run(const flecs_tree *tree, bench_run *run, ecs_query_desc_t *desc,
                     void (*inherit)(const flecs_tree *tree, const ecs_iter_t *it))
{
    ecs_world_t *world = tree->peer.world;
    const ecs_entity_t *root = run->handles;
    ecs_query_t *query = cached_query(&tree->peer, desc);
    while (run_step(run)) {
        kernel_drift(ecs_get_mut_id(world, *root, tree->transform));
        for (ecs_iter_t it = ecs_query_iter(world, query); ecs_query_next(&it);)
            inherit(tree, &it);
    }
    ecs_query_fini(query);
    run->checksum += peer_checksum(&tree->peer, tree->transform, sizeof(Transform));
    peer_finish(&tree->peer, run, 0);
}

static ecs_entity_t new_with_pair(ecs_world_t *world, ecs_entity_t parent)
{
    return ecs_new_w_pair(world, EcsChildOf, parent);
}

static void inherit_from_field(const flecs_tree *tree, const ecs_iter_t *it)
{
    (void)tree;
    kernel_inherit(ecs_field(it, Transform, 0), ecs_field(it, Transform, 1), it->count);
}

/* A table for each parent. */
static void cascade(bench_run *run)
{
    const flecs_tree tree = tree_new(run, new_with_pair);
    ecs_query_desc_t desc = {
        .terms = {{.id = tree.transform},
                  {.id = tree.transform, .src.id = EcsCascade, .inout = EcsIn}}};
    tree_run(&tree, run, &desc, inherit_from_field);
}

/* A table for each depth. Earlier releases of 4.1 may lack the Parent component. */
#if FLECS_VERSION_MINOR > 1 || FLECS_VERSION_PATCH >= 6
#define HAS_PARENT_STORAGE

typedef enum parent_look_up { BY_GET, BY_REF } parent_look_up;

static ecs_entity_t new_with_parent(ecs_world_t *world, ecs_entity_t parent)
{
    return ecs_new_w_parent(world, parent, NULL);
}

/* Siblings that lie side by side share one look-up. */
static inline void inherit_by(parent_look_up look_up, const flecs_tree *tree, const ecs_iter_t *it)
{
    Transform *transforms = ecs_field(it, Transform, 0);
    const EcsParent *parents = ecs_field(it, EcsParent, 1);
    ecs_ref_t *refs = look_up == BY_REF ? ecs_field(it, ecs_ref_t, 2) : NULL;
    const Transform *above = NULL;
    for (int i = 0; i < it->count; i++) {
        if (i == 0 || parents[i].value != parents[i - 1].value)
            above = look_up == BY_REF
                        ? ecs_ref_get_id(it->world, &refs[i], tree->transform)
                        : ecs_get_mut_id(it->world, parents[i].value, tree->transform);
        kernel_inherit(&transforms[i], above, 1);
    }
}

static void inherit_by_get(const flecs_tree *tree, const ecs_iter_t *it)
{
    inherit_by(BY_GET, tree, it);
}

static void inherit_by_ref(const flecs_tree *tree, const ecs_iter_t *it)
{
    inherit_by(BY_REF, tree, it);
}

static ecs_id_t add_refs(const flecs_tree *tree, const bench_run *run)
{
    ecs_world_t *world = tree->peer.world;
    const ecs_entity_t *entities = run->handles;
    const ecs_id_t id = ecs_component_init(
        world, &(ecs_component_desc_t){
                   .entity = ecs_new_low_id(world),
                   .type = {.size = sizeof(ecs_ref_t), .alignment = _Alignof(ecs_ref_t)}});
    for (int i = 1; i < run->job.entities; i++) {
        const ecs_ref_t ref = ecs_ref_init_id(world, entities[tree_parent(i)], tree->transform);
        ecs_set_id(world, entities[i], id, sizeof ref, &ref);
    }
    return id;
}

static void by_depth(bench_run *run)
{
    const flecs_tree tree = tree_new(run, new_with_parent);
    ecs_query_desc_t desc = {
        .terms = {{.id = tree.transform}, {.id = ecs_id(EcsParent), .inout = EcsIn}},
        .group_by = EcsParentDepth,
        .flags = EcsQueryGroupByOrdered};
    if (run->variant == BY_REF) desc.terms[2].id = add_refs(&tree, run);
    tree_run(&tree, run, &desc, run->variant == BY_REF ? inherit_by_ref : inherit_by_get);
}
#endif

const bench_way flecs_order_ways[] = {
    {WORK_ORDERED, "order_by with an inlined comparison", ordered, 0, 0},
    {WORK_HIERARCHY, "ChildOf and cascade", cascade, 0, WAY_OUTCLASSED},
#ifdef HAS_PARENT_STORAGE
    {WORK_HIERARCHY, "Parent by depth, ecs_get_mut_id", by_depth, BY_GET, 0},
    {WORK_HIERARCHY, "Parent by depth, cached refs", by_depth, BY_REF, WAY_TUNED},
#endif
    {0},
};
