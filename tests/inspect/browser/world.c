/* The orchard example, with some fruit grown and a name that looks like markup. */
int orchard_main(int argc, char **argv);
#define main orchard_main
#include "../../../examples/inspect/orchard.c" /* NOLINT(bugprone-suspicious-include) */
#undef main

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    add_systems(world);
    plant(world);
    tkw_set_name(world, tkw_spawn(world), "<img src=x onerror=\"alert(1)\"> & <b>");
    tkw_step(world, TKW_SECOND);

    /* A long history, so that a slow machine does not lose the moment that the test goes back to.
     */
    const tkw_inspect_desc desc = {.draw = draw, .history_steps = 10000};
    return !tkw_inspect(world, &desc, NULL) || tkw_run(world, NULL);
}
