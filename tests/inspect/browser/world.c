/* The orchard example, with some fruit grown, a name that looks like markup, and local state. */
int orchard_main(int argc, char **argv);
#define main orchard_main
#include "../../../examples/inspect/orchard.c" /* NOLINT(bugprone-suspicious-include) */
#undef main

typedef struct {
    int32_t size;
} Cursor;

TKW_COMPONENT(Cursor, TKW_FIELDS(Cursor, size), .local = true);

static void point(tkw_ctx *ctx)
{
    (void)ctx;
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    add_systems(world);
    plant(world);
    tkw_set_name(world, tkw_spawn(world), "<img src=x onerror=\"alert(1)\"> & <b>");
    const tkw_entity cursor = tkw_spawn_local(world);
    tkw_set_name(world, cursor, "cursor");
    tkw_set(world, cursor, Cursor, {3});
    tkw_system_add(world, &(tkw_system_desc){.name = "point", .update = point, .local = true});
    tkw_step(world, TKW_SECOND);

    /* A long history, so that a slow machine does not lose the moment that the test goes back to.
     */
    const tkw_inspect_desc desc = {.draw = draw, .history_steps = 10000};
    return !tkw_inspect(world, &desc, NULL) || tkw_run(world, NULL);
}
