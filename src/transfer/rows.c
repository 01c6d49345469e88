/* Giving arrivals their handles and rows, as a spawn does, but so that both can be given back. */
#include "transfer/unpacking.h"
#include "world/entity.h"

static bool make_room_for_row(tkw_world *world, size_t coming)
{
    if (world->nursery && world->nursery->end < world->nursery->capacity) return true;
    tw_page *page = tw_create_spawning_page(world, NULL, coming);
    if (!page) return false;
    page->first_spawn = world->spawns;
    world->nursery = page;
    return true;
}

void tw_unpack_rows(tw_unpacking *unpacking)
{
    tkw_world *world = unpacking->world;
    const uint32_t count = tw_take_count32(unpacking->in, 1);
    unpacking->chosen = tw_take_space(unpacking->in, count);
    unpacking->before = (tw_rows_before){world->nursery, world->nursery ? world->nursery->end : 0,
                                         world->records.count};
    if (unpacking->in->failed ||
        !tw_unpacking_has_memory(unpacking,
                                 TW_RESERVE(&world->allocator, unpacking->entities, count) &&
                                     tw_reserve_handles(world, count)))
        return;
    for (uint32_t left = count; left; left--) {
        if (!tw_unpacking_has_memory(unpacking, make_room_for_row(world, left))) return;
        const tkw_entity entity = tw_take_handle(world);
        tw_row_occupy(world, world->nursery, world->nursery->end, entity.index);
        world->alive++;
        world->spawns++;
        TW_PUSH(unpacking->entities, entity);
    }
}

static void give_handle_back(tkw_world *world, uint32_t index, uint32_t records_before)
{
    if (index >= records_before) {
        world->records.count--;
        return;
    }
    world->records.at[index].place = TW_FREE | world->free_index;
    world->free_index = index;
}

/* From the last to the first, which leaves the free handles in their old order. */
void tw_undo_rows(tw_unpacking *unpacking)
{
    tkw_world *world = unpacking->world;
    const tw_rows_before *before = &unpacking->before;
    for (uint32_t i = unpacking->entities.count; i-- > 0;) {
        const uint32_t index = unpacking->entities.at[i].index;
        tw_page *page = tw_page_of(world, index);
        tw_row_vacate(world, page, tw_row_of(world, index));
        if (page != before->nursery && !page->count) tw_page_free(world, page);
        give_handle_back(world, index, before->records);
        world->alive--;
        world->spawns--;
    }
    world->nursery = before->nursery;
    if (world->nursery) world->nursery->end = before->end;
    tw_publish_records(world);
}
