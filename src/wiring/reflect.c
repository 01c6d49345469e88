/* Listing what a world has. */
#include "time/clock.h"
#include "wiring/prefab.h"
#include "world/describe.h"

static bool is_listed(const tkw_world *world, const tw_store *store)
{
    return !store->hidden && store != world->disabled && !tkw_group_name(store->type) &&
           strcmp(store->type->name, "tkw.Doomed") != 0;
}

/* Keeps the first `most` in order of name, of which `count` have been offered before. */
static void offer_type(const tkw_type **types, size_t most, size_t count, const tkw_type *type)
{
    size_t at = TW_MIN(count, most);
    for (; at && strcmp(types[at - 1]->name, type->name) > 0; at--)
        if (at < most) types[at] = types[at - 1];
    if (at < most) types[at] = type;
}

static void offer_name(const char **names, size_t most, size_t count, const char *name)
{
    size_t at = TW_MIN(count, most);
    for (; at && strcmp(names[at - 1], name) > 0; at--)
        if (at < most) names[at] = names[at - 1];
    if (at < most) names[at] = name;
}

size_t tkw_world_types(const tkw_world *world, const tkw_type **types, size_t most)
{
    size_t count = 0;
    for (uint32_t i = 0; i < world->stores.count; i++)
        if (world->stores.at[i]->wired && is_listed(world, world->stores.at[i]))
            offer_type(types, types ? most : 0, count++, world->stores.at[i]->type);
    return count;
}

size_t tkw_types_of(const tkw_world *world, tkw_entity entity, const tkw_type **types, size_t most)
{
    if (!tw_is_alive(world, entity)) return 0;
    const tw_page *page = tw_page_of(world, entity.index);
    size_t count = 0;
    for (uint32_t i = 0; i < page->column_count; i++) {
        const tw_column *column = page->columns[i];
        if (tw_test(column->bits, tw_row_of(world, entity.index)) &&
            is_listed(world, column->store))
            offer_type(types, types ? most : 0, count++, column->store->type);
    }
    return count;
}

size_t tkw_element_size(const tkw_field *field)
{
    return field ? tw_element_size(field) : 0;
}

size_t tkw_world_clocks(const tkw_world *world, const char **names, size_t most)
{
    for (size_t i = 0; names && i < most && i < world->clocks->all.count; i++)
        names[i] = world->clocks->all.at[i]->name;
    return world->clocks->all.count;
}

size_t tkw_world_prefabs(const tkw_world *world, const char **names, size_t most)
{
    size_t count = 0;
    for (uint32_t i = 0; i < world->wiring->prefab_list.count; i++) {
        const tw_prefab *prefab = world->wiring->prefab_list.at[i];
        if (tw_find_prefab(world, prefab->name) == prefab)
            offer_name(names, names ? most : 0, count++, prefab->name);
    }
    return count;
}

size_t tkw_prefab_values(const tkw_world *world, const char *prefab, tkw_value *values, size_t most)
{
    const tw_prefab *found = tw_find_prefab(world, prefab);
    if (!found) return 0;
    for (size_t i = 0; values && i < TW_MIN(most, found->supplies.count); i++)
        values[i] = (tkw_value){found->supplies.at[i].store->type, found->supplies.at[i].values};
    return found->supplies.count;
}

size_t tkw_prefab_children(const tkw_world *world, const char *prefab, const char **names,
                           size_t most)
{
    const tw_prefab *found = tw_find_prefab(world, prefab);
    if (!found) return 0;
    for (size_t i = 0; names && i < TW_MIN(most, found->children.count); i++)
        names[i] = found->children.at[i]->name;
    return found->children.count;
}

const tkw_action_desc *tkw_prefab_actions(const tkw_world *world, const char *prefab)
{
    const tw_prefab *found = tw_find_prefab(world, prefab);
    return found ? found->actions : NULL;
}

tkw_prefab_size tkw_prefab_measure(const tkw_world *world, const char *prefab)
{
    const tw_prefab *found = tw_find_prefab(world, prefab);
    return found ? (tkw_prefab_size){(size_t)found->entities, found->levels}
                 : (tkw_prefab_size){0, 0};
}
