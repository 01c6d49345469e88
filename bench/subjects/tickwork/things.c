#include "subjects/tickwork/things.h"

#include <stdio.h>

#include "subjects/tickwork/world.h"

typedef struct {
    tkw_entity entity;
} Aim;

TKW_COMPONENT(Aim, TKW_FIELDS(Aim, TKW_LINK(entity, DESTROY)));

typedef struct thing_name {
    char text[16];
} thing_name;

/* Names are in no order, which is the hard case for what is kept or listed by name. */
static thing_name name_of(int number)
{
    thing_name name;
    snprintf(name.text, sizeof name.text, "%08x", (unsigned)number * 2654435761U);
    return name;
}

static tkw_entity hub(const tkw_world *world)
{
    return tkw_named(world, "hub");
}

static void notice(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx, (void)entity, (void)value;
}

static void visit(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
}

static void fire(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
}

static void idle(tkw_batch *batch)
{
    (void)batch;
}

static void receive(tkw_ctx *ctx)
{
    for (Health event; tkw_receive_value(ctx, TKW_TYPE_OF(Health), &event, NULL);) {
    }
}

static void come_and_go(tkw_ctx *ctx)
{
    const tkw_entity entity = tkw_spawn(ctx->world);
    tkw_add(ctx->world, entity, Marked);
    tkw_destroy(ctx->world, entity);
}

void things_set_up(tkw_world *world)
{
    const tkw_entity entity = tkw_spawn(world);
    tkw_set_name(world, entity, "hub");
    tkw_add(world, entity, Position);
    tkw_add(world, entity, Velocity);
    tkw_system_add(world, &(tkw_system_desc){.query.all = TKW_TYPES(Marked), .inserted = visit});
}

static void add_type(tkw_world *world, int number)
{
    world_numbered_type(world, TKW_TYPE_OF(Position), number);
}

static void add_group(tkw_world *world, int number)
{
    tkw_group(world, name_of(number).text);
}

static void add_link(tkw_world *world, int number)
{
    const tkw_type *type = world_numbered_type(world, TKW_TYPE_OF(Aim), number);
    const tkw_entity target = tkw_spawn(world);
    tkw_set_value(world, tkw_spawn(world), type, &(Aim){target});
}

static void add_cluster(tkw_world *world, int number)
{
    tkw_keep_together(world, (tkw_types){{tkw_group(world, name_of(number).text)}});
}

static void add_phase(tkw_world *world, int number)
{
    const thing_name name = name_of(number);
    tkw_phase_add(world, &(tkw_phase_desc){.name = name.text, .after = TKW_PHASE_INPUT});
    tkw_system_add(world, &(tkw_system_desc){.phase = name.text, .update = come_and_go});
}

static void add_clock(tkw_world *world, int number)
{
    const thing_name name = name_of(number);
    tkw_clock_add(world, name.text);
    tkw_act(world, hub(world), TKW_WAIT_STEPS(1000, .clock = name.text));
}

static void add_part(tkw_world *world, int number)
{
    tkw_part_add(world, &(tkw_part_desc){.name = name_of(number).text, .size = 8});
}

static void add_callback(tkw_world *world, int number)
{
    const thing_name name = name_of(number);
    tkw_timer_register(world, &(tkw_timer_callback){.name = name.text, .fire = fire});
    tkw_timer_start(world, &(tkw_timer_desc){.callback = name.text, .delay = TKW_SECOND});
}

static void add_prefab(tkw_world *world, int number)
{
    tkw_prefab_add(world, &(tkw_prefab_desc){.name = name_of(number).text});
}

static void replace_prefab(tkw_world *world, int number)
{
    (void)number;
    tkw_prefab_add(world, &(tkw_prefab_desc){.name = "ship",
                                             .replace = true,
                                             .values = {TKW_WITH(Position, {1, 2})}});
}

static void add_chained(tkw_world *world, int number)
{
    tkw_system_add(world, &(tkw_system_desc){.name = name_of(number).text,
                                             .after = {name_of(number - 1).text},
                                             .before = {name_of(number + 2).text},
                                             .update = come_and_go});
}

static void add_batch(tkw_world *world, int number)
{
    tkw_system_add(world, &(tkw_system_desc){.name = name_of(number).text,
                                             .reads = TKW_TYPES(Velocity),
                                             .batch = idle});
}

/* Every other one also makes work for another watcher in each step. */
static void add_watcher(tkw_world *world, int number)
{
    tkw_system_add(world, &(tkw_system_desc){.name = name_of(number).text,
                                             .query.all = TKW_TYPES(Position),
                                             .update = number % 2 ? come_and_go : NULL,
                                             .removed = visit});
}

static void add_changed(tkw_world *world, int number)
{
    tkw_system_add(world, &(tkw_system_desc){.name = name_of(number).text,
                                             .changed = TKW_TYPES(Health),
                                             .each = visit});
}

static void add_inbox(tkw_world *world, int number)
{
    tkw_system_add(world, &(tkw_system_desc){.name = name_of(number).text,
                                             .events = TKW_TYPES(Health),
                                             .update = receive});
}

static void end_system(tkw_world *world, int number)
{
    tkw_system_remove(world, tkw_system_find(world, name_of(number).text));
}

static void add_observer(tkw_world *world, int number)
{
    (void)number;
    tkw_observer_add(
        world,
        &(tkw_observer_desc){.type = TKW_TYPE_OF(Position), .changed = notice, .removed = notice});
}

/* A world numbers its observers from one. */
static void end_observer(tkw_world *world, int number)
{
    tkw_observer_remove(world, (tkw_observer){(uint32_t)number + 1});
}

static void add_service(tkw_world *world, int number)
{
    tkw_service_add(world,
                    &(tkw_service_desc){.type = TKW_TYPE_OF(Health), .name = name_of(number).text});
}

static void end_service(tkw_world *world, int number)
{
    tkw_service_remove(world, TKW_TYPE_OF(Health), name_of(number).text);
}

static void add_label(tkw_world *world, int number)
{
    const thing_name name = name_of(number);
    tkw_act(world, hub(world), TKW_WAIT(TKW_SECOND, .label = name.text));
}

static void end_label(tkw_world *world, int number)
{
    tkw_action_cancel(world, tkw_action_find(world, hub(world), name_of(number).text));
}

/* Each label's actions lie behind all those of the other, or ahead of them. */
static void add_namesake(tkw_world *world, int number)
{
    if (number % 2)
        tkw_act(world, hub(world), TKW_WAIT(TKW_SECOND, .label = "back"));
    else
        tkw_act_first(world, hub(world), TKW_WAIT(TKW_SECOND, .label = "front"));
}

static void end_namesake(tkw_world *world, int number)
{
    tkw_action_cancel(world, tkw_action_find(world, hub(world), number % 2 ? "back" : "front"));
}

/* Each starts at a moment of its own in the first step, and ends at one in the second. */
static void add_tween(tkw_world *world, int number)
{
    tkw_act(world, hub(world),
            TKW_SERIAL(TKW_WAIT(number + 1), TKW_TWEEN_BY(Position, x, 1, TKW_SECOND / 60)));
}

static void add_clock_with_tween(tkw_world *world, int number)
{
    const thing_name name = name_of(number);
    const tkw_entity entity = tkw_spawn(world);
    tkw_add(world, entity, Position);
    tkw_clock_add(world, name.text);
    tkw_act(world, entity, TKW_TWEEN_BY(Position, x, 1, TKW_SECOND / 120, .clock = name.text));
}

static void add_child(tkw_world *world, int number)
{
    const tkw_entity child = tkw_spawn(world);
    tkw_set_name(world, child, name_of(number).text);
    tkw_attach(world, child, hub(world));
}

static void end_child(tkw_world *world, int number)
{
    tkw_destroy(world, tkw_named(world, name_of(number).text));
}

static void end_nothing(tkw_world *world, int number)
{
    (void)world, (void)number;
}

const bench_thing bench_things[] = {
    {"registered", "types that no entity has", add_type, NULL},
    {"groups", "groups", add_group, NULL},
    {"links", "types with a link field, each on one entity", add_link, NULL},
    {"clusters", "calls of tkw_keep_together", add_cluster, NULL},
    {"phases", "phases, each with a system", add_phase, NULL},
    {"clocks", "clocks, each with an action", add_clock, NULL},
    {"parts", "parts", add_part, NULL},
    {"callbacks", "timer callbacks, each with a timer", add_callback, NULL},
    {"prefabs", "prefabs", add_prefab, NULL},
    {"replacing", "prefabs that replace each other", replace_prefab, end_nothing},
    {"chained", "systems with .before and .after", add_chained, end_system},
    {"batches", "batch systems in one pass", add_batch, end_system},
    {"watchers", "systems with .removed", add_watcher, end_system},
    {"changed", "systems with .changed", add_changed, end_system},
    {"inboxes", "systems with .events", add_inbox, end_system},
    {"observers", "observers of one type", add_observer, end_observer},
    {"services", "services of one type", add_service, end_service},
    {"labels", "labelled actions of one owner", add_label, end_label},
    {"namesakes", "actions of one owner that share two labels", add_namesake, end_namesake},
    {"stacked", "tweens of one field", add_tween, NULL},
    {"clocked", "clocks, each with a tween that ends", add_clock_with_tween, NULL},
    {"children", "named children of one entity", add_child, end_child},
    {NULL, NULL, NULL, NULL},
};
