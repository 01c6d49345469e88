/* flecs on taking and restoring a snapshot, which it can do only as JSON. */
#include <stdio.h>

#include "harness/host.h"
#include "subjects/flecs/world.h"

static ecs_entity_t describe(ecs_world_t *world, int component)
{
    static const char *const names[] = {"a", "b", "c", "d"};
    char name[16];
    snprintf(name, sizeof name, "Component%d", component);
    ecs_struct_desc_t desc = {.entity = ecs_entity(world, {.name = name, .use_low_id = true})};
    for (size_t i = 0; i < component_size(component) / sizeof(float); i++)
        desc.members[i] = (ecs_member_t){.name = names[i], .type = ecs_id(ecs_f32_t)};
    return ecs_struct_init(world, &desc);
}

static void untimed_pass(const flecs_peer *peer, bench_run *run)
{
    run_pause(run);
    for (int c = 0; c < COMPONENT_COUNT; c++) {
        if (!set_has(run->job.components, c)) continue;
        const size_t size = component_size(c);
        for (ecs_iter_t it = ecs_each_id(peer->world, peer->ids[c]); ecs_each_next(&it);)
            kernel_nudge(ecs_field_w_size(&it, size, 0), size, it.count);
    }
    run_resume(run);
}

static void snapshot(bench_run *run)
{
    flecs_peer peer = {.world = ecs_mini()};
    ECS_IMPORT(peer.world, FlecsMeta);
    for (int c = 0; c < COMPONENT_COUNT; c++)
        peer.ids[c] = describe(peer.world, c);
    peer_populate(&peer, run);
    while (run_step(run)) {
        untimed_pass(&peer, run);
        char *json = ecs_world_to_json(peer.world, NULL);
        untimed_pass(&peer, run);
        if (!json || !ecs_world_from_json(peer.world, json, NULL))
            host_fail("flecs refused its JSON");
        ecs_os_free(json);
    }
    peer_finish(&peer, run, run->job.components);
}

const bench_way flecs_copy_ways[] = {
    {WORK_SNAPSHOT, "ecs_world_to_json and _from_json", snapshot, 0, 0},
    {0},
};
