// Tickwork through tickwork.hpp, on the components that the files of C describe.
#include <tickwork/tickwork.hpp>

extern "C" {
#include "subjects/tickwork/world.h"
}

static void iterate(bench_run *run)
{
    const tkw::world_ref world = world_populated(run);
    const auto *entities = static_cast<const tkw_entity *>(run->handles);
    for (int i = 0; i < run->job.changes; i++)
        world.entity(entities[run->in.order[i]]).destroy();
    world.system("move", [](Position &p, const Velocity &v, tkw::context step) {
        kernel_move(&p, &v, 1, step.dt);
    });
    tkw_settle(world);
    while (run_step(run))
        world.step(TKW_SECOND / STEPS_PER_SECOND);
    world_finish(world, run, 1 << POSITION);
}

const bench_way tickwork_cpp_ways[] = {{WORK_ITERATE, "a typed C++ system", iterate, 0, 0}, {}};
