/* Finding the values in an image. */
#include "state/image.h"

uint32_t tw_image_type_index(const tw_image *image, uint64_t name_hash)
{
    const tw_slot *slot = image->types ? tw_map_find(&image->types->names, name_hash) : NULL;
    return slot ? slot->pair[0] : TW_NO_BIT;
}

void *tw_image_cell(const tw_image *image, const tw_image_column *column, uint32_t row)
{
    if (column->is_tag) return (void *)(uintptr_t)column;
    return tw_leaf_value(column->leaves[row / 64], tw_bit(row),
                         tw_image_type_of(image, column->type)->size);
}

uint32_t tw_list_values(const tw_image_column *column, size_t size, void *values[TW_PAGE_ROWS])
{
    uint32_t count = 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        const tw_leaf *leaf = column->leaves[word];
        for (uint32_t i = 0, end = leaf ? tw_popcount(leaf->rows) : 0; i < end; i++)
            values[count++] = leaf->values + i * size;
    }
    return count;
}

void *tw_image_value(const tw_image *image, tkw_entity entity, uint32_t type)
{
    if (!tw_image_alive(image, entity)) return NULL;
    const uint32_t place = tw_image_record(image, entity.index)->place, row = place % TW_PAGE_ROWS;
    const tw_image_page *page = tw_image_page_at(image, place >> TW_ROW_BITS);
    for (uint32_t i = 0; i < page->column_count; i++) {
        const tw_image_column *column = page->columns[i];
        if (column->type == type)
            return tw_test(column->bits, row) ? tw_image_cell(image, column, row) : NULL;
    }
    return NULL;
}

static const void *open_once(tw_image *snapshot, const tw_growables *list, uint32_t type,
                             const void *value)
{
    const tkw_allocator *allocator = &tw_system_allocator;
    void *opened = tw_map_get(&snapshot->opened_values, (uintptr_t)value);
    if (opened || !TW_MAKE_ROOM(allocator, snapshot->opened) ||
        !tw_map_reserve(&snapshot->opened_values, allocator, 1) ||
        !(opened = tw_items_open(allocator, list, value)))
        return opened;
    TW_PUSH(snapshot->opened, ((tw_held_value){opened, snapshot->types->all.at[type].definition}));
    tw_map_put(&snapshot->opened_values, (uintptr_t)value)->pointer = opened;
    return opened;
}

const void *tw_snapshot_open_value(const tw_image *snapshot, uint32_t type, const void *value)
{
    if (!value || !tw_image_shares_items(snapshot, type)) return value;
    tw_growables list;
    tw_list_growables(&list, tw_image_type_of(snapshot, type));
    if (!tw_items_are_cut(&list, value)) return value;
    tw_lock(&snapshot->archive->lock);
    value = open_once((tw_image *)(uintptr_t)snapshot, &list, type, value);
    tw_unlock(&snapshot->archive->lock);
    return value;
}

void tw_snapshot_close_values(tw_image *snapshot)
{
    for (uint32_t i = 0; i < snapshot->opened.count; i++)
        tw_items_close(&tw_system_allocator, snapshot->opened.at[i].definition->type,
                       snapshot->opened.at[i].value);
    TW_RELEASE(&tw_system_allocator, snapshot->opened);
    tw_map_release(&snapshot->opened_values, &tw_system_allocator);
}

void tw_image_find_ranges(tw_image *image)
{
    tw_image_type *types = image->types->all.at;
    for (uint32_t i = 0; i < image->types->all.count; i++)
        types[i].first_page = types[i].end_page = 0;
    for (uint32_t index = TW_LOCAL_PAGES; index < tw_image_page_end(image); index++) {
        const tw_image_page *page = tw_image_page_at(image, index);
        for (uint32_t i = 0; page && i < page->column_count; i++) {
            tw_image_type *type = &types[page->columns[i]->type];
            if (!type->end_page) type->first_page = index;
            type->end_page = index + 1;
        }
    }
    image->has_ranges = true;
}

bool tw_image_next(tw_image_walk *walk)
{
    const tw_image *image = walk->image;
    uint32_t end = tw_image_page_end(image);
    walk->page = TW_MAX(walk->page, TW_LOCAL_PAGES);
    if (image->has_ranges && walk->only < image->types->all.count) {
        walk->page = TW_MAX(walk->page, image->types->all.at[walk->only].first_page);
        end = image->types->all.at[walk->only].end_page;
    }
    for (; walk->page < end; walk->page++, walk->column = 0) {
        const tw_image_page *page = tw_image_page_at(image, walk->page);
        for (; page && walk->column < page->column_count; walk->column++, walk->row = 0) {
            const tw_image_column *column = page->columns[walk->column];
            if (walk->only != TW_EVERY_TYPE && walk->only != column->type) continue;
            uint32_t row = tw_next_set(column->bits, TW_PAGE_WORDS, walk->row);
            while (row != TW_NO_BIT && !tw_test(page->alive, row))
                row = tw_next_set(column->bits, TW_PAGE_WORDS, row + 1);
            if (row == TW_NO_BIT) continue;
            walk->row = row + 1;
            walk->type = column->type;
            walk->entity = tw_image_handle(image, tw_image_entity_at(page, row));
            walk->value = tw_image_cell(image, column, row);
            return true;
        }
    }
    return false;
}

typedef struct remapping {
    const tw_image *image;
    const tkw_entity *handles;
} remapping;

static tkw_entity remap(tkw_entity entity, void *data)
{
    const remapping *map = data;
    return tw_image_alive(map->image, entity) ? map->handles[entity.index] : (tkw_entity){0, 0};
}

void tw_image_remap(const tw_image *image, const tkw_entity *handles, const tkw_type *type,
                    void *value)
{
    tw_map_entities(type, value, remap, &(remapping){image, handles});
}
