/* Listing a world's types, without those that the modules keep for themselves. */
#include "base/shortlist.h"
#include "world/side.h"

static bool is_listed(const tkw_world *world, const tw_store *store)
{
    return !store->hidden && store != world->disabled && !tkw_group_name(store->type) &&
           strcmp(store->type->name, "tkw.Doomed") != 0;
}

static const char *name_of_type(const void *type)
{
    return ((const tkw_type *)type)->name;
}

size_t tkw_world_types(const tkw_world *world, const tkw_type **types, size_t most)
{
    tw_shortlist list = {(void *)types, most, name_of_type, 0};
    for (uint32_t i = 0; i < world->stores.count; i++)
        if (world->stores.at[i]->is_set_up && is_listed(world, world->stores.at[i]))
            tw_shortlist_offer(&list, world->stores.at[i]->type);
    return tw_shortlist_finish(&list);
}

size_t tkw_types_of(const tkw_world *world, tkw_entity entity, const tkw_type **types, size_t most)
{
    if (!tw_is_alive(world, entity)) return 0;
    const tw_page *page = tw_page_of(world, entity.index);
    tw_shortlist list = {(void *)types, most, name_of_type, 0};
    TW_FOR_COLUMNS (column, page) {
        if (tw_test(column->bits, tw_row_of(world, entity.index)) &&
            !(column->local && tw_on_shared_side(world)) && is_listed(world, column->store))
            tw_shortlist_offer(&list, column->store->type);
    }
    return tw_shortlist_finish(&list);
}
