/* Tickwork on the workloads of circles. Each is a whole step of a world. */
#include <stdlib.h>
#include <tickwork/2d.h>

#include "subjects/tickwork/world.h"
#include "workloads/circles.h"

static tkw_entity spawn_circle(tkw_world *world, Position place, uint32_t seeks)
{
    const tkw_entity entity = tkw_spawn(world);
    tkw_set(world, entity, tkw_transform2d, tkw_at(place.x, place.y));
    tkw_set(world, entity, tkw_collider2d, {.radius = CIRCLE_RADIUS, .seeks = seeks});
    return entity;
}

static void hear_overlap(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)entity;
    const tkw_overlap2d *overlap = value;
    *(uint64_t *)ctx->user += kernel_contact(overlap->normal_x, overlap->normal_y, overlap->depth);
}

static uint64_t read_contacts(tkw_world *world)
{
    const tkw_contact_list all = tkw_contacts(world);
    uint64_t sum = 0;
    for (size_t i = 0; i < all.count; i++)
        sum += kernel_contact(all.items[i].normal_x, all.items[i].normal_y, all.items[i].depth);
    return sum;
}

static void contacts(bench_run *run)
{
    const bool by_events = run->job.workload == WORK_CONTACT_EVENTS;
    tkw_world *world = world_new(run);
    tkw_2d_add(world, &(tkw_2d_desc){.systems = by_events ? TKW_2D_OVERLAPS : TKW_2D_CONTACTS});
    if (by_events)
        tkw_observer_add(world, &(tkw_observer_desc){TKW_TYPE_OF(tkw_overlap2d), &run->checksum,
                                                     .received = hear_overlap});
    Position *homes = circle_homes(run->job.entities);
    tkw_entity *entities = run->handles;
    for (int i = 0; i < run->job.entities; i++)
        entities[i] = spawn_circle(world, homes[i], 1);
    while (run_step(run)) {
        for (int i = 0; i < run->job.entities; i++) {
            const Position place = circle_place(homes, i, run->step);
            tkw_transform2d *transform = tkw_get(world, entities[i], tkw_transform2d);
            transform->x = place.x;
            transform->y = place.y;
        }
        world_step(world);
        if (!by_events) run->checksum += read_contacts(world);
    }
    free(homes);
    tkw_world_free(world);
}

static void add_map(tkw_world *world)
{
    static tkw_tile tiles[MAP_TILES * MAP_TILES];
    for (int i = 0; i < MAP_TILES * MAP_TILES; i++)
        tiles[i] = map_has_wall(i % MAP_TILES, i / MAP_TILES);
    const tkw_map_desc map = {
        .name = "yard",
        .cell_width = MAP_TILE_SIDE,
        .cell_height = MAP_TILE_SIDE,
        .tilesets = &(tkw_tileset_desc){.first = 1},
        .tileset_count = 1,
        .tiles = &(tkw_tile_desc){.tile = 1, .solid = true},
        .tile_count = 1,
        .cells = &(tkw_cells_desc){.area = {0, 0, MAP_TILES, MAP_TILES}, .tiles = tiles},
        .cells_count = 1};
    tkw_map_add(world, &map, NULL);
    tkw_set(world, tkw_spawn(world), tkw_tile_layer2d, tkw_tile_layer("yard", 0));
}

static void crowd(bench_run *run)
{
    tkw_world *world = world_new(run);
    tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_ALL | TKW_2D_SOLIDS | TKW_2D_MAPS});
    add_map(world);
    tkw_entity *entities = run->handles;
    for (int i = 0; i < run->job.entities; i++) {
        entities[i] = spawn_circle(world, crowd_start(i), 0);
        tkw_set(world, entities[i], tkw_rigid_body2d, {.drag = CROWD_DRAG});
        tkw_set(world, entities[i], tkw_solid_body2d, {.kind = TKW_SOLID_MOVING});
    }
    while (run_step(run)) {
        for (int i = 0; i < run->job.entities; i++) {
            const Velocity heading = crowd_heading(i, run->step);
            tkw_rigid_body2d *body = tkw_get(world, entities[i], tkw_rigid_body2d);
            body->ax = heading.x;
            body->ay = heading.y;
        }
        world_step(world);
    }
    for (int i = 0; i < run->job.entities; i++) {
        const tkw_transform2d *place = tkw_peek(world, entities[i], tkw_transform2d);
        run->checksum += crowd_is_on_floor(place->x, place->y);
    }
    tkw_world_free(world);
}

const bench_way tickwork_circle_ways[] = {
    {WORK_CONTACTS, "tkw_contacts", contacts, 0, 0},
    {WORK_CONTACT_EVENTS, "an observer of tkw_overlap2d", contacts, 0, 0},
    {WORK_CROWD, "TKW_2D_ALL and TKW_2D_SOLIDS", crowd, 0, 0},
    {0},
};
