#include "world/module.h"

static void switch_module_at(tkw_world *world, uint32_t index, bool on)
{
    for (size_t number = 0; number < TW_HOOK_NUMBER(name); number++) {
        void (*hook)(void);
        memcpy(&hook, (const char *)world->modules[index] + number * sizeof hook, sizeof hook);
        world->modules_with[number] &= ~(1U << index);
        world->modules_with[number] |= (uint32_t)(on && hook) << index;
    }
}

void tw_use_modules(tkw_world *world, const tw_module *const *modules)
{
    world->modules = modules;
    for (uint32_t index = 0; modules[index]; index++)
        switch_module_at(world, index, !modules[index]->starts_off);
}

/* It goes by name, as another copy of the library in the process has its modules elsewhere. */
void tw_switch_module(tkw_world *world, const tw_module *module, bool on)
{
    for (uint32_t index = 0; world->modules[index]; index++) {
        const char *name = world->modules[index]->name;
        if (name && strcmp(name, module->name) == 0) switch_module_at(world, index, on);
    }
}
