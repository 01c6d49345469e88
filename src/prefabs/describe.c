/* Telling tools of prefabs. */
#include "prefabs/prefab.h"

/* Keeps the first `most` in order, of which `count` have been offered before. */
static void offer_name(const char **names, size_t most, size_t count, const char *name)
{
    size_t at = TW_MIN(count, most);
    for (; at && strcmp(names[at - 1], name) > 0; at--)
        if (at < most) names[at] = names[at - 1];
    if (at < most) names[at] = name;
}

size_t tkw_world_prefabs(const tkw_world *world, const char **names, size_t most)
{
    size_t count = 0;
    for (uint32_t i = 0; i < world->prefabs->all.count; i++) {
        const tw_prefab *prefab = world->prefabs->all.at[i];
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
