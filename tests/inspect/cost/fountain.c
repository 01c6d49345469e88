/* The fountain example with an inspector that nobody connects to, for counting what that costs. */
#include <tickwork/inspect.h>
#include <tickwork/tickwork.h>

static tkw_world *new_inspected_world(const tkw_world_desc *desc)
{
    tkw_world *world = tkw_world_new(desc);
    if (!world || tkw_inspect(world, NULL, NULL)) return world;
    tkw_world_free(world);
    return NULL;
}

#define tkw_world_new new_inspected_world
#include "../../../examples/fountain.c" /* NOLINT(bugprone-suspicious-include) */
