#include "state/image.h"

#include "base/hash.h"
#include "fields/describe.h"
#include "fields/own.h"

void tw_image_init(tw_image *image, const tkw_allocator *allocator)
{
    *image = (tw_image){.allocator = *allocator};
    tw_recycler_init(&image->recycler, &image->allocator);
}

static void empty(tw_image *image, const tkw_allocator *allocator)
{
    tw_image_walk walk = {.image = image, .only = TW_OWNING_TYPES};
    for (; image->owned_values && tw_image_next(&walk); image->owned_values--)
        tw_own_drop(allocator, tw_image_type_of(image, walk.type), walk.value);
    for (uint32_t i = 0; i < image->parts.count; i++)
        tw_part_vacate(image->parts.at[i], allocator);
    image->filled = image->has_ranges = false;
    image->owned_values = image->data_size = 0;
    image->records.count = image->pages.count = image->columns.count = 0;
    image->homes.count = image->clusters.count = 0;
}

void tw_image_empty(tw_image *image)
{
    empty(image, &image->recycler.allocator);
}

static void drop_types(tw_image *image)
{
    while (image->types.count)
        tw_definition_drop(image->types.at[--image->types.count].definition);
    tw_map_release(&image->type_names, &image->allocator);
}

void tw_image_release(tw_image *image)
{
    const tkw_allocator *allocator = &image->allocator;
    empty(image, allocator);
    tw_image_drop_parts(image, 0);
    drop_types(image);
    TW_RELEASE(allocator, image->records);
    TW_RELEASE(allocator, image->types);
    TW_RELEASE(allocator, image->pages);
    TW_RELEASE(allocator, image->columns);
    TW_RELEASE(allocator, image->homes);
    TW_RELEASE(allocator, image->clusters);
    TW_RELEASE(allocator, image->parts);
    tw_map_release(&image->census, allocator);
    tw_map_release(&image->part_names, allocator);
    tw_glossary_release(&image->glossary, allocator);
    tw_free(allocator, image->data, image->data_room);
    tw_recycler_release(&image->recycler);
}

bool tw_image_is_of(const tw_image *image, const tkw_world *world)
{
    for (uint32_t i = 0; i < image->types.count; i++)
        if (i == world->stores.count ||
            image->types.at[i].definition != world->stores.at[i]->definition)
            return false;
    return true;
}

bool tw_image_take_types(tw_image *image, const tkw_world *world)
{
    if (!tw_image_is_of(image, world)) {
        tw_image_drop_parts(image, 0);
        drop_types(image);
    }
    if (!TW_RESERVE(&image->allocator, image->types, world->stores.count) ||
        !tw_map_reserve(&image->type_names, &image->allocator,
                        world->stores.count - image->types.count))
        return false;
    while (image->types.count < world->stores.count) {
        const tw_store *store = world->stores.at[image->types.count];
        tw_map_put(&image->type_names, store->name_hash)->pair[0] = image->types.count;
        TW_PUSH(image->types, ((tw_image_type){.definition = tw_definition_hold(store->definition),
                                               .key = store->size ? store->key : 0,
                                               .owns = store->owns,
                                               .absent = image->loaded}));
    }
    return true;
}

bool tw_image_reserve(tw_image *image, size_t size)
{
    if (size <= image->data_room && image->data) return true;
    const size_t room = TW_MAX(size + size / 4, TW_MAX(2 * image->data_size, TW_CACHE_LINE));
    unsigned char *data = image->allocator.alloc(room, TW_MAX_ALIGN, image->allocator.user);
    if (!data) return false;
    if (image->data) memcpy(data, image->data, image->data_size);
    tw_free(&image->allocator, image->data, image->data_room);
    image->data = data;
    image->data_room = room;
    return true;
}

bool tw_image_extend(tw_image *image, size_t size, size_t align, size_t *offset)
{
    *offset = tw_round_up(image->data_size, TW_MAX(align, 1));
    if (!tw_image_reserve(image, *offset + size)) return false;
    image->data_size = *offset + size;
    return true;
}

tw_part *tw_image_add_part(tw_image *image, const tw_part *like)
{
    tw_part *part = TW_MAKE_ROOM(&image->allocator, image->parts) &&
                            tw_map_reserve(&image->part_names, &image->allocator, 1)
                        ? tw_part_clone(like, &image->allocator)
                        : NULL;
    if (!part) return NULL;
    TW_PUSH(image->parts, part);
    tw_map_put(&image->part_names, part->name_hash)->pointer = part;
    return part;
}

void tw_image_drop_parts(tw_image *image, uint32_t kept)
{
    while (image->parts.count > kept) {
        tw_part *part = image->parts.at[--image->parts.count];
        tw_map_erase(&image->part_names, part->name_hash);
        tw_part_destroy(part, &image->allocator);
    }
}

void *tw_image_state(const tw_image *image, const tw_part *part)
{
    const tw_part *held = part ? tw_map_get(&image->part_names, part->name_hash) : NULL;
    return held && tw_parts_alike(held, part) ? held->state : NULL;
}

uint32_t tw_image_type_index(const tw_image *image, uint64_t name_hash)
{
    const tw_slot *slot = tw_map_find(&image->type_names, name_hash);
    return slot ? slot->pair[0] : TW_NO_BIT;
}

void *tw_image_cell(const tw_image *image, const tw_image_column *column, uint32_t row)
{
    const uint32_t at = column->dense ? row
                                      : tw_count_set(column->bits, row / 64) +
                                            tw_popcount(column->bits[row / 64] & (tw_bit(row) - 1));
    return image->data + column->values + at * tw_image_type_of(image, column->type)->size;
}

void *tw_image_value(const tw_image *image, tkw_entity entity, uint32_t type)
{
    if (!tw_image_alive(image, entity)) return NULL;
    const uint32_t place = image->records.at[entity.index].place, row = place % TW_PAGE_ROWS;
    const tw_image_page *page = &image->pages.at[place >> TW_ROW_BITS];
    for (uint32_t i = 0; i < page->column_count; i++) {
        const tw_image_column *column = &image->columns.at[page->first_column + i];
        if (column->type == type)
            return tw_test(column->bits, row) ? tw_image_cell(image, column, row) : NULL;
    }
    return NULL;
}

static bool is_wanted(const tw_image_walk *walk, uint32_t type)
{
    return walk->only == TW_EVERY_TYPE || walk->only == type ||
           (walk->only == TW_OWNING_TYPES && walk->image->types.at[type].owns);
}

void tw_image_find_ranges(tw_image *image)
{
    for (uint32_t i = 0; i < image->types.count; i++)
        image->types.at[i].first_page = image->types.at[i].end_page = 0;
    for (uint32_t index = 0; index < image->pages.count; index++) {
        const tw_image_page *page = &image->pages.at[index];
        for (uint32_t i = 0; i < page->column_count; i++) {
            tw_image_type *type = &image->types.at[image->columns.at[page->first_column + i].type];
            if (!type->end_page) type->first_page = index;
            type->end_page = index + 1;
        }
    }
    image->has_ranges = true;
}

bool tw_image_next(tw_image_walk *walk)
{
    const tw_image *image = walk->image;
    uint32_t end = image->pages.count;
    if (image->has_ranges && walk->only < image->types.count) {
        walk->page = TW_MAX(walk->page, image->types.at[walk->only].first_page);
        end = image->types.at[walk->only].end_page;
    }
    for (; walk->page < end; walk->page++, walk->column = 0) {
        const tw_image_page *page = &image->pages.at[walk->page];
        for (; walk->column < page->column_count; walk->column++, walk->row = 0) {
            const tw_image_column *column = &image->columns.at[page->first_column + walk->column];
            if (!is_wanted(walk, column->type)) continue;
            uint32_t row = tw_next_set(column->bits, TW_PAGE_WORDS, walk->row);
            while (row != TW_NO_BIT && !tw_test(page->alive, row))
                row = tw_next_set(column->bits, TW_PAGE_WORDS, row + 1);
            if (row == TW_NO_BIT) continue;
            walk->row = row + 1;
            walk->type = column->type;
            walk->entity = tw_image_handle(image, tw_image_entities(image, page)[row]);
            walk->value = tw_image_cell(image, column, row);
            return true;
        }
    }
    return false;
}

void tw_image_rows(const tw_image *image, const tw_image_page *page, const tw_image_column *column,
                   tw_rows *rows)
{
    rows->count = 0;
    const size_t size = tw_image_type_of(image, column->type)->size;
    uint32_t rank = 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        for (uint64_t left = column->bits[word]; left; left &= left - 1, rank++) {
            const uint32_t row = word * 64 + tw_lowest(left);
            rows->values[rows->count] =
                image->data + column->values + (column->dense ? row : rank) * size;
            rows->rows[rows->count] = (uint16_t)row;
            rows->count += tw_test(page->alive, row);
        }
    }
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
