/* Telling tools what is in storage, and how much memory it takes. */
#include "world/store.h"

uint32_t tkw_index_end(const tkw_world *world)
{
    return world->records.count;
}

tkw_entity tkw_entity_at(const tkw_world *world, uint32_t index)
{
    const tw_record *record = tw_find_record(world, index);
    return record && !(record->place & TW_FREE) ? tw_handle(world, index) : (tkw_entity){0, 0};
}

static tkw_footprint footprint_of_entities(const tkw_world *world)
{
    tkw_footprint footprint = {.count = world->alive,
                               .used = world->alive * (sizeof(tw_record) + sizeof(uint32_t)),
                               .reserved = world->records.room * sizeof(tw_record)};
    TW_FOR_BITS (index, world->used.at, world->used.count) {
        const tw_page *page = world->pages.at[index];
        const size_t row = sizeof *page->entities + (page->census ? sizeof *page->census : 0);
        footprint.reserved += sizeof *page + page->capacity * row;
    }
    return footprint;
}

static size_t column_bytes(const tw_column *column)
{
    const tw_store *store = column->store;
    if (column->array) return sizeof *column + column->room * store->size;
    const size_t cells = column->room > TW_OWN_CELLS ? column->room * sizeof(void *) : 0;
    return sizeof *column + cells + column->count * store->size;
}

tkw_footprint tkw_footprint_of(tkw_world *world, const tkw_type *type)
{
    if (!type) return footprint_of_entities(world);
    tkw_footprint footprint = {0};
    tw_store *store = NULL;
    if (tw_find_store(world, "tkw_footprint_of", type, &store) || !store) return footprint;
    for (uint32_t page = 0; page < store->columns.count; page++) {
        const tw_column *column = store->columns.at[page];
        if (!column) continue;
        for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
            footprint.count += tw_popcount(column->bits[word] & world->pages.at[page]->alive[word]);
        footprint.reserved += column_bytes(column);
    }
    footprint.not_a_component = store->has_other_use && !store->columns.count;
    footprint.used = footprint.count * store->size;
    return footprint;
}
