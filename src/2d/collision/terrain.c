/* The kinds of terrain that a world has. */
#include "2d/common/resource.h"

typedef struct terrain_kinds {
    tw2_resource resource;
    TW_ARRAY(tkw_terrain_desc) kinds;
} terrain_kinds;

static void release_kinds(void *resource)
{
    terrain_kinds *all = resource;
    TW_RELEASE(all->resource.allocator, all->kinds);
}

static const tw2_resource_kind kinds_kind = {
    {.name = "tkw.Terrains2D"}, sizeof(terrain_kinds), release_kinds};

tkw_status tkw_terrain_add(tkw_world *world, const tkw_terrain_desc *desc)
{
    static const char call[] = "tkw_terrain_add";
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (status) return status;
    if (!desc || !desc->type || !desc->extent || !desc->shapes)
        return tw2_fail(world, NULL, TKW_ERROR_ARGUMENT, "%s: give .type, .extent and .shapes",
                        call);
    if ((status = tkw_register_type(world, desc->type))) return status;
    if (!desc->type->stable || !desc->type->size)
        return tw2_fail(world, NULL, TKW_ERROR_TYPE, "%s: %s must be a component with .stable",
                        call, desc->type->name);
    terrain_kinds *all = tw2_resource_need(world, &kinds_kind, NULL);
    if (!all) return TKW_ERROR_MEMORY;
    for (uint32_t i = 0; i < all->kinds.count; i++)
        if (!strcmp(all->kinds.at[i].type->name, desc->type->name))
            return tw2_fail(world, NULL, TKW_ERROR_NAME, "%s: %s is a kind of terrain already",
                            call, desc->type->name);
    if (!TW_RESERVE(all->resource.allocator, all->kinds, all->kinds.count + 1))
        return tw2_fail_memory(world, NULL, call);
    all->kinds.at[all->kinds.count++] = *desc;
    return TKW_OK;
}
