/* The orchard example, with some fruit grown, a name that looks like markup, pairs, and local
 * state. */
#include "worlds.h"

int orchard_main(int argc, char **argv);
#define main orchard_main
#include "../../../examples/inspect/orchard.c" /* NOLINT(bugprone-suspicious-include) */
#undef main

typedef struct {
    int32_t size;
} Cursor;

TKW_COMPONENT(Cursor, TKW_FIELDS(Cursor, size), .local = true);

typedef struct {
    int32_t days;
    char note[16];
} Knows;

TKW_RELATION(Knows, TKW_FIELDS(Knows, days, note));

static void pass_a_day(tkw_ctx *ctx)
{
    tkw_world *world = ctx->world;
    tkw_get_pair(world, tkw_named(world, "host"), Knows, tkw_named(world, "<i>guest</i>"))->days++;
}

static void add_acquaintances(tkw_world *world)
{
    const tkw_entity host = tkw_spawn(world), guest = tkw_spawn(world);
    tkw_set_name(world, host, "host");
    tkw_set_name(world, guest, "<i>guest</i>");
    tkw_set_pair(world, host, Knows, guest, {.note = "<b>old</b>"});
    for (int i = 0; i < 40; i++) {
        const tkw_entity child = tkw_spawn(world);
        tkw_attach(world, child, guest);
        tkw_set_role(world, child, "<u>");
        tkw_add_pair(world, child, Knows, host);
    }
    tkw_system_add(world, &(tkw_system_desc){.name = "days", .update = pass_a_day});
}

static void point(tkw_ctx *ctx)
{
    (void)ctx;
}

void make_orchard(tkw_world *world, tkw_inspect_desc *desc)
{
    add_systems(world);
    plant(world);
    tkw_set_name(world, tkw_spawn(world), "<img src=x onerror=\"alert(1)\"> & <b>");
    add_acquaintances(world);
    const tkw_entity cursor = tkw_spawn_local(world);
    tkw_set_name(world, cursor, "cursor");
    tkw_set(world, cursor, Cursor, {3});
    tkw_system_add(world, &(tkw_system_desc){.name = "point", .update = point, .local = true});
    tkw_step(world, TKW_SECOND);

    desc->draw = draw;
    desc->pick = body_at;
}
