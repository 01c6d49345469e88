/* The kinds of terrain that a world has, and the entities that are of them. */
#include "2d/collision/terrain.h"

#include "2d/collision/slots.h"
#include "2d/common/resource.h"

typedef struct terrain_kinds {
    tw2_resource resource;
    TW_ARRAY(tkw_terrain_desc) kinds;
    tw2_terrains lasting;
} terrain_kinds;

void tw2_terrains_release(tw2_terrains *list, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, list->all);
    TW_RELEASE(allocator, list->firsts);
    tw2_index_release(&list->index, allocator);
    TW_RELEASE(allocator, list->bounds);
}

static void release_kinds(void *resource)
{
    terrain_kinds *all = resource;
    TW_RELEASE(all->resource.allocator, all->kinds);
    tw2_terrains_release(&all->lasting, all->resource.allocator);
}

static const tw2_resource_kind kinds_kind = {
    {.name = "tkw.Terrains2D"}, sizeof(terrain_kinds), release_kinds};

tw2_terrains *tw2_lasting_terrains(tkw_world *world)
{
    terrain_kinds *all = tw2_resource_find(world, &kinds_kind);
    return all ? &all->lasting : NULL;
}

bool tw2_terrains_add(tkw_world *world, tw2_terrains *list, tkw_entity entity, tkw_matrix matrix)
{
    const terrain_kinds *all = tw2_resource_find(world, &kinds_kind);
    const tkw_matrix inverse = tkw_matrix_invert(matrix);
    if (!all || !tw2_is_sound(inverse)) return true;
    if (!TW_EXTEND(all->resource.allocator, list->firsts, (size_t)entity.index + 1)) return false;
    list->firsts.at[entity.index] = list->all.count;
    for (uint32_t i = 0; i < all->kinds.count; i++) {
        const tkw_terrain_desc *kind = &all->kinds.at[i];
        if (!TW_MAKE_ROOM(all->resource.allocator, list->all)) return false;
        TW_PUSH(list->all, ((tw2_terrain){entity, *kind, tkw_peek_value(world, entity, kind->type),
                                          matrix, inverse, .extent.cell = 0}));
    }
    return true;
}

static bool has_earlier_kind(const terrain_kinds *all, uint32_t kind, tkw_entity entity)
{
    while (kind--)
        if (tkw_has_type(all->resource.world, entity, all->kinds.at[kind].type)) return true;
    return false;
}

bool tw2_terrains_gather(tw2_placer *placer, tw2_terrains *list)
{
    tkw_world *world = placer->world;
    const terrain_kinds *all = tw2_resource_find(world, &kinds_kind);
    list->all.count = 0;
    for (uint32_t kind = 0; all && kind < all->kinds.count; kind++) {
        const tkw_query query = {.all = {{all->kinds.at[kind].type}}};
        for (tkw_iter it = tkw_iterate(world, &query); tkw_next(&it);)
            if (!has_earlier_kind(all, kind, it.entity) &&
                !tw2_terrains_add(world, list, it.entity, tw2_place(placer, it.entity)))
                return false;
    }
    return true;
}

/* A cast in a batch cannot get a component, so the list holds the addresses of the values. */
static void set_value(const tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    tw2_terrains *list = tw2_lasting_terrains(ctx->world);
    if (!list || entity.index >= list->firsts.count) return;
    for (uint32_t i = list->firsts.at[entity.index];
         i < list->all.count && tw2_same_entity(list->all.at[i].entity, entity); i++)
        if (list->all.at[i].kind.type == ctx->user) list->all.at[i].value = value;
}

static void value_added(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    set_value(ctx, entity, value);
}

static void value_removed(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)value;
    set_value(ctx, entity, NULL);
}

static tkw_status check_kind(tkw_world *world, const char *call, const tkw_terrain_desc *desc)
{
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (status) return status;
    if (!desc || !desc->type || !desc->extent || !desc->shapes)
        return tw2_fail(world, NULL, TKW_ERROR_ARGUMENT, "%s: give .type, .extent and .shapes",
                        call);
    if ((status = tkw_register_type(world, desc->type))) return status;
    if (!desc->type->stable || !desc->type->size || tkw_type_is_local(world, desc->type))
        return tw2_fail(world, NULL, TKW_ERROR_TYPE,
                        "%s: %s must be a shared component with .stable", call, desc->type->name);
    return TKW_OK;
}

tkw_status tkw_terrain_add(tkw_world *world, const tkw_terrain_desc *desc)
{
    static const char call[] = "tkw_terrain_add";
    const tkw_status status = check_kind(world, call, desc);
    if (status) return status;
    terrain_kinds *all = tw2_resource_need(world, &kinds_kind, NULL);
    if (!all) return TKW_ERROR_MEMORY;
    for (uint32_t i = 0; i < all->kinds.count; i++)
        if (!strcmp(all->kinds.at[i].type->name, desc->type->name))
            return tw2_fail(world, NULL, TKW_ERROR_NAME, "%s: %s is a kind of terrain already",
                            call, desc->type->name);
    if (!TW_MAKE_ROOM(all->resource.allocator, all->kinds))
        return tw2_fail_memory(world, NULL, call);
    const tkw_observer_desc watcher = {.type = desc->type,
                                       .user = (void *)(uintptr_t)desc->type,
                                       .added = value_added,
                                       .removed = value_removed};
    if (!tkw_observer_add(world, &watcher).id) return TKW_ERROR_MEMORY;
    TW_PUSH(all->kinds, *desc);
    return TKW_OK;
}
