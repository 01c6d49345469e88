/* Telling tools of prefabs. */
#include "base/shortlist.h"
#include "prefabs/prefab.h"
#include "relations/path.h"
#include "world/store.h"

/* What these calls hand out holds until the world is freed, even if the prefab is replaced. They
 * may be made from several batches at once. */
static void note_shown(atomic_bool *shown)
{
    atomic_store_explicit(shown, true, memory_order_relaxed);
}

size_t tkw_world_prefabs(const tkw_world *world, const char **names, size_t most)
{
    tw_shortlist list = {(void *)names, most, NULL, 0};
    TW_FOR_ROSTER (const tw_prefab, prefab, world->prefabs->all) {
        if (prefab->shared_name->current != prefab) continue;
        if (names && most) note_shown(&prefab->shared_name->shown);
        tw_shortlist_offer(&list, prefab->name);
    }
    return tw_shortlist_finish(&list);
}

static size_t list_values(const tw_prefab *prefab, tkw_value *values, size_t most)
{
    if (!prefab) return 0;
    for (size_t i = 0; values && i < TW_MIN(most, prefab->supplies.count); i++)
        values[i] = (tkw_value){prefab->supplies.at[i].store->type, prefab->supplies.at[i].values};
    return prefab->supplies.count;
}

size_t tkw_prefab_peek(const tkw_world *world, const char *prefab, tkw_value *values, size_t most)
{
    return list_values(tw_find_prefab(world, prefab), values, most);
}

size_t tkw_prefab_values(const tkw_world *world, const char *prefab, tkw_value *values, size_t most)
{
    tw_prefab *found = tw_find_prefab(world, prefab);
    if (found && values && most) note_shown(&found->shown);
    return list_values(found, values, most);
}

size_t tkw_prefab_children(const tkw_world *world, const char *prefab, const char **names,
                           size_t most)
{
    const tw_prefab *found = tw_find_prefab(world, prefab);
    if (!found) return 0;
    for (size_t i = 0; names && i < TW_MIN(most, found->children.count); i++) {
        names[i] = found->children.at[i]->name;
        note_shown(&found->children.at[i]->shared_name->shown);
    }
    return found->children.count;
}

const tkw_action_desc *tkw_prefab_actions(const tkw_world *world, const char *prefab)
{
    tw_prefab *found = tw_find_prefab(world, prefab);
    if (found && found->actions) note_shown(&found->shown);
    return found ? found->actions : NULL;
}

const char *tkw_prefab_role(const tkw_world *world, const char *prefab)
{
    const tw_prefab *found = tw_find_prefab(world, prefab);
    if (!found) return NULL;
    if (found->role) return found->role->type->name + sizeof TW_ROLE;
    note_shown(&found->shared_name->shown);
    return found->name;
}

tkw_prefab_size tkw_prefab_measure(const tkw_world *world, const char *prefab)
{
    const tw_prefab *found = tw_find_prefab(world, prefab);
    return found ? (tkw_prefab_size){(size_t)found->entities, found->levels}
                 : (tkw_prefab_size){0, 0};
}
