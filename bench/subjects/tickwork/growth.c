#include "subjects/tickwork/growth.h"

#include <stdio.h>
#include <stdlib.h>
#include <tickwork/scene.h>

#include "harness/host.h"
#include "subjects/tickwork/world.h"

TKW_RELATION_TAG(Spoke);
TKW_RELATION_TAG(HangsFrom, .destroys_source = true);
TKW_RELATION_TAG(Precedes, .acyclic = true);

/* A prime that divides no size, so its multiples visit each number once, in no order. */
enum { SCATTER = 7919 };

static tkw_entity spawn_moving(tkw_world *world)
{
    const tkw_entity entity = tkw_spawn(world);
    tkw_set(world, entity, Position, {1, 1});
    tkw_set(world, entity, Velocity, {1, 1});
    return entity;
}

static void move_each_step(tkw_world *world, bench_run *run, int systems)
{
    for (int i = 0; i < systems; i++)
        world_add_move(world, (tkw_types){0});
    tkw_settle(world);
    while (run_step(run))
        world_step(world);
    tkw_world_free(world);
}

static tkw_world *world_of_moving(bench_run *run)
{
    tkw_world *world = world_new(run);
    for (int i = 0; i < run->job.entities; i++)
        ((tkw_entity *)run->handles)[i] = spawn_moving(world);
    return world;
}

void grow_entities(bench_run *run)
{
    move_each_step(world_of_moving(run), run, 1);
}

void grow_systems(bench_run *run)
{
    move_each_step(world_of_moving(run), run, run->job.changes);
}

/* Neighbours get different types, which is the hard case for storage that adds in place. */
void grow_types(bench_run *run)
{
    tkw_world *world = world_of_moving(run);
    const tkw_entity *entities = run->handles;
    for (int number = 0; number < run->job.changes; number++) {
        const tkw_type *type = world_numbered_type(world, TKW_TYPE_OF(Position), number);
        for (int i = number; i < run->job.entities; i += run->job.changes)
            tkw_add_type(world, entities[i], type);
    }
    move_each_step(world, run, 1);
}

/* Every set has half of the parts, so that an entity holds as much at either size. */
static unsigned next_set(unsigned set)
{
    for (int members = 0; members != PART_TYPES / 2;) {
        set++;
        members = 0;
        for (int part = 0; part < PART_TYPES; part++)
            members += set_has(set, part);
    }
    return set;
}

void grow_sets(bench_run *run)
{
    tkw_world *world = world_of_moving(run);
    const tkw_entity *entities = run->handles;
    const tkw_type *parts[PART_TYPES];
    for (int part = 0; part < PART_TYPES; part++)
        parts[part] = world_numbered_type(world, TKW_TYPE_OF(Position), part);
    unsigned set = 0;
    for (int number = 0; number < run->job.changes; number++) {
        set = next_set(set);
        for (int i = number; i < run->job.entities; i += run->job.changes)
            for (int part = 0; part < PART_TYPES; part++)
                if (set_has(set, part)) tkw_add_type(world, entities[i], parts[part]);
    }
    move_each_step(world, run, 1);
}

static tkw_time scattered_delay(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    uint64_t *armed = ctx->user;
    return TKW_SECOND + (tkw_time)(checksum_mix(++*armed) % (599 * TKW_SECOND));
}

static void arm_all(tkw_world *world, const bench_run *run)
{
    for (int i = 0; i < run->job.entities; i++)
        tkw_add(world, ((const tkw_entity *)run->handles)[i], Marked);
    world_step(world);
}

static void cancel_all(tkw_world *world, const bench_run *run)
{
    for (int i = 0; i < run->job.entities; i++)
        tkw_remove(world, ((const tkw_entity *)run->handles)[i], Marked);
    world_step(world);
}

static void arm_and_cancel(bench_run *run, bool times_arming)
{
    uint64_t armed = 0;
    tkw_world *world = world_populated(run);
    tkw_system_add(world, &(tkw_system_desc){.query.all = TKW_TYPES(Marked),
                                             .user = &armed,
                                             .delay = scattered_delay,
                                             .expired = scattered_delay});
    while (run_step(run)) {
        if (times_arming) arm_all(world, run);
        run_pause(run);
        (times_arming ? cancel_all : arm_all)(world, run);
        run_resume(run);
        if (!times_arming) cancel_all(world, run);
    }
    if (armed != (uint64_t)(run->step + 1) * (uint64_t)run->job.entities)
        host_fail("a deadline was not armed, or fired after it was cancelled");
    tkw_world_free(world);
}

void grow_arming(bench_run *run)
{
    arm_and_cancel(run, true);
}

void grow_cancelling(bench_run *run)
{
    arm_and_cancel(run, false);
}

void grow_pair_hub(bench_run *run)
{
    tkw_world *world = world_new(run);
    tkw_entity *others = run->handles;
    const size_t count = (size_t)run->job.entities;
    while (run_step(run)) {
        const tkw_entity hub = tkw_spawn(world);
        for (size_t i = 0; i < count; i++) {
            others[i] = tkw_spawn(world);
            tkw_add_pair(world, hub, Spoke, others[i]);
            tkw_add_pair(world, others[i], Spoke, hub);
        }
        for (size_t i = 0; i < count / 2; i++)
            tkw_destroy(world, others[i * SCATTER % count]);
        if (tkw_pair_count(world, hub, Spoke, (tkw_entity){0}) != count - count / 2)
            host_fail("a hub has the wrong number of pairs");
        tkw_destroy(world, hub);
        if (tkw_pair_count(world, (tkw_entity){0}, Spoke, (tkw_entity){0}))
            host_fail("a pair outlived its hub");
        world_step(world);

        run_pause(run);
        tkw_destroy_all(world, NULL);
        world_step(world);
        run_resume(run);
    }
    tkw_world_free(world);
}

void grow_pair_chain(bench_run *run)
{
    tkw_world *world = world_new(run);
    while (run_step(run)) {
        const tkw_entity first = tkw_spawn(world);
        tkw_entity last = first;
        for (int i = 0; i < run->job.entities; i++) {
            const tkw_entity next = tkw_spawn(world);
            tkw_add_pair(world, next, HangsFrom, last);
            last = next;
        }
        tkw_destroy(world, first);
        world_step(world);
        if (tkw_alive(world, last)) host_fail("the end of a chain outlived its start");
    }
    tkw_world_free(world);
}

void grow_acyclic_chain(bench_run *run)
{
    tkw_world *world = world_new(run);
    tkw_entity *links = run->handles;
    const size_t count = (size_t)run->job.entities;
    for (size_t i = 0; i < count; i++)
        links[i] = tkw_spawn(world);
    while (run_step(run)) {
        for (size_t i = 0; i < count; i++) {
            const size_t link = i * SCATTER % count;
            if (link) tkw_add_pair(world, links[link - 1], Precedes, links[link]);
        }
        world_step(world);

        run_pause(run);
        if (tkw_pair_count(world, (tkw_entity){0}, Precedes, (tkw_entity){0}) != count - 1)
            host_fail("a chain lacks a link");
        for (size_t i = 0; i < count; i++)
            tkw_remove(world, links[i], Precedes);
        world_step(world);
        run_resume(run);
    }
    tkw_world_free(world);
}

static tkw_world *world_of_named_trees(bench_run *run)
{
    tkw_world *world = world_of_moving(run);
    const tkw_entity *entities = run->handles;
    for (int i = 0; i < run->job.entities; i++) {
        char name[16];
        snprintf(name, sizeof name, "e%d", i);
        tkw_set_name(world, entities[i], name);
        if (i > 0) tkw_attach(world, entities[i], entities[tree_parent(i)]);
    }
    tkw_settle(world);
    return world;
}

void grow_loading(bench_run *run)
{
    tkw_world *world = world_of_named_trees(run);
    tkw_buffer save = {0};
    tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL);
    while (run_step(run))
        tkw_load_with(world, &(tkw_load_desc){.bytes = save.bytes, .size = save.size}, NULL);
    tkw_buffer_free(&save);
    tkw_world_free(world);
}

void grow_adopting(bench_run *run)
{
    tkw_world *world = world_new(run);
    for (int i = 0; i < run->job.changes; i++)
        tkw_add_type(world, tkw_spawn(world), world_numbered_type(world, TKW_TYPE_OF(Position), i));
    tkw_buffer save = {0};
    tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL);
    const tkw_load_desc load = {.bytes = save.bytes, .size = save.size, .adopt_unknown = true};
    while (run_step(run)) {
        tkw_world *fresh = world_new(run);
        tkw_load_with(fresh, &load, NULL);
        tkw_world_free(fresh);
    }
    tkw_buffer_free(&save);
    tkw_world_free(world);
}

static void list_everything(tkw_world *world, size_t most)
{
    void *room = calloc(most, sizeof(void *));
    if (!room) host_fail("out of memory");
    tkw_world_types(world, room, most);
    tkw_world_prefabs(world, room, most);
    tkw_world_phases(world, room, most);
    const size_t systems = tkw_world_systems(world, room, most);
    for (size_t i = 0; i < systems && i < most; i++)
        tkw_system_get(world, ((const tkw_system *)room)[i]);
    free(room);
}

static void save_and_load(tkw_world *world)
{
    tkw_buffer save = {0};
    tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL);
    tkw_load_with(world, &(tkw_load_desc){.bytes = save.bytes, .size = save.size}, NULL);
    tkw_buffer_free(&save);
}

void grow_things(bench_run *run)
{
    const bench_thing *thing = &bench_things[run->job.entities];
    const int count = run->job.changes;
    while (run_step(run)) {
        tkw_world *world = world_new(run);
        things_set_up(world);
        for (int number = 0; number < count; number++)
            thing->add(world, number);
        list_everything(world, (size_t)count);
        world_step(world);
        save_and_load(world);
        for (int i = 0; thing->end && i < count / 2; i++)
            thing->end(world, i * SCATTER % count);
        world_step(world);
        tkw_destroy_all(world, NULL);
        tkw_world_free(world);
    }
}

/* Another world's allocator does the aligned allocation. */
typedef struct scales {
    const tkw_allocator *source;
    size_t bytes;
} scales;

static void *weighed_alloc(size_t size, size_t align, void *user)
{
    scales *own = user;
    own->bytes += size;
    return own->source->alloc(size, align, own->source->user);
}

static void weighed_free(void *block, size_t size, void *user)
{
    scales *own = user;
    own->bytes -= size;
    own->source->free(block, size, own->source->user);
}

growth_weight weigh_after_churn(const bench_thing *thing, int count)
{
    tkw_world *source = tkw_world_new(NULL);
    if (!source) host_fail("out of memory");
    scales own = {tkw_world_allocator(source), 0};
    tkw_world *world =
        tkw_world_new(&(tkw_world_desc){.allocator = {weighed_alloc, weighed_free, &own}});
    if (!world) host_fail("out of memory");
    things_set_up(world);
    for (int number = 0; number < count; number++) {
        thing->add(world, number);
        world_step(world);
        thing->end(world, number);
    }
    growth_weight weight = {.memory = own.bytes};
    tkw_buffer save = {0};
    tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL);
    weight.save = save.size;
    tkw_buffer_free(&save);
    tkw_world_free(world);
    tkw_world_free(source);
    return weight;
}

#ifdef BENCH_HAS_SCENE
void grow_scene(bench_run *run)
{
    tkw_world *world = world_of_named_trees(run);
    tkw_buffer scene = {0};
    tkw_scene_dump(world, &(tkw_dump_desc){.buffer = &scene}, NULL);
    while (run_step(run)) {
        run_pause(run);
        tkw_destroy_all(world, NULL);
        tkw_settle(world);
        run_resume(run);
        tkw_scene_load(world, &(tkw_scene_desc){.text = scene.bytes, .length = scene.size}, NULL);
    }
    tkw_buffer_free(&scene);
    tkw_world_free(world);
}
#endif
