#include "2d/common/setup.h"

#include "2d/common/fail.h"

bool tw2_add_system(tw2_setup *setup, tkw_system_desc desc)
{
    if (!desc.phase) {
        desc.phase = setup->where.phase;
        desc.clock = setup->where.clock;
    }
    if (tkw_system_find(setup->world, desc.name).id) {
        setup->status = tw2_fail(
            setup->world, NULL, TKW_ERROR_NAME,
            "tkw_2d_add: the world already has the system \"%s\"; leave it out of .systems",
            desc.name);
        return false;
    }
    const tkw_system system = tkw_system_add(setup->world, &desc);
    if (system.id) setup->added[setup->count++] = system;
    return system.id != 0;
}

tkw_system_desc tw2_twin_of(tkw_system_desc desc, const char *name)
{
    desc.name = name;
    desc.local = desc.query.local_only = true;
    return desc;
}

bool tw2_add_twins(tw2_setup *setup, tkw_system_desc desc, const char *twin)
{
    return tw2_add_system(setup, desc) && tw2_add_system(setup, tw2_twin_of(desc, twin));
}
