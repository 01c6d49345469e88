/* Listing a world's types, without those that the modules keep for themselves. */
#include "world/world.h"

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

size_t tkw_world_types(const tkw_world *world, const tkw_type **types, size_t most)
{
    size_t count = 0;
    for (uint32_t i = 0; i < world->stores.count; i++)
        if (world->stores.at[i]->is_set_up && is_listed(world, world->stores.at[i]))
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
