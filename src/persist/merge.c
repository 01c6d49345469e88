/* Adding an image's entities to a world. Every entity is there, with its plain values, its name and
 * its parent, before the first hook runs. A callback may destroy any of them meanwhile. */
#include "fields/own.h"
#include "persist/format.h"
#include "world/bulk.h"
#include "world/change.h"
#include "world/entity.h"
#include "world/hook.h"
#include "world/keeper.h"
#include "world/module.h"
#include "world/report.h"
#include "world/store.h"

static const char call[] = "merging";

static tkw_status put_value(tkw_world *world, const tw_merging *merging, tkw_entity entity,
                            tw_store *store, const void *value)
{
    if (!tw_is_alive(world, entity)) return TKW_OK;
    void *copy = NULL;
    tkw_status status = store->size ? tw_borrow_copy(world, call, store, value, &copy) : TKW_OK;
    if (copy) tw_image_remap(merging->image, merging->handles, store->type, copy);
    if (!status) status = tw_put_ready(world, entity, store->type, copy, &copy);
    tw_discard_copy(world, store, copy);
    return tw_is_alive(world, entity) ? status : TKW_OK;
}

static tkw_status put_plain_values(tkw_world *world, const tw_merging *merging)
{
    TW_FOR_IMAGE (walk, merging->image, TW_EVERY_TYPE) {
        tw_store *store = world->stores.at[walk.type];
        const tkw_status status =
            store->hidden || store->managed
                ? TKW_OK
                : put_value(world, merging, merging->handles[walk.entity.index], store, walk.value);
        if (status) return status;
    }
    return TKW_OK;
}

/* `supplies` has room for every type. */
static tkw_status put_managed_values(tkw_world *world, const tw_merging *merging, uint32_t index,
                                     tw_supply *supplies)
{
    const tw_image *image = merging->image;
    const uint32_t place = tw_image_record(image, index)->place, row = place % TW_PAGE_ROWS;
    const tw_image_page *page = tw_image_page_at(image, place >> TW_ROW_BITS);
    tw_bulk bulk = {.call = call, .supplies = supplies};
    bool any = false;
    for (uint32_t i = 0; i < page->column_count; i++) {
        const tw_image_column *column = page->columns[i];
        tw_store *store = world->stores.at[column->type];
        if (store->hidden || !tw_test(column->bits, row)) continue;
        supplies[bulk.supply_count++] =
            (tw_supply){.store = store, .values = tw_image_cell(image, column, row)};
        any |= store->managed;
    }
    if (!any) return TKW_OK;
    tw_put_hooks_last(supplies, bulk.supply_count);
    tkw_status status = TKW_OK;
    TW_TRY_HOOK(status, world, order_supplies, world, &bulk);
    for (uint32_t i = 0; i < bulk.supply_count && !status; i++)
        if (supplies[i].store->managed)
            status = put_value(world, merging, merging->handles[index], supplies[i].store,
                               supplies[i].values);
    return status;
}

static tkw_status merge_modules(tkw_world *world, const tw_merging *merging)
{
    TW_FOR_MODULES (module, world, merge) {
        const tkw_status status = module->merge(world, merging);
        if (status) return status;
    }
    return TKW_OK;
}

static tkw_status fill(tkw_world *world, const tw_image *image, tkw_entity *handles,
                       tw_supply *supplies)
{
    for (uint32_t index = 1; index < image->records.count; index++)
        if (!(tw_image_record(image, index)->place & TW_FREE) &&
            !(handles[index] = tkw_spawn(world)).index)
            return TKW_ERROR_MEMORY;
    tw_merging merging = {image, handles, false};
    tkw_status status = merge_modules(world, &merging);
    if (!status) status = put_plain_values(world, &merging);
    for (uint32_t index = 1; index < image->records.count && !status; index++)
        if (handles[index].index) status = put_managed_values(world, &merging, index, supplies);
    merging.finished = true;
    return status ? status : merge_modules(world, &merging);
}

tkw_status tw_merge(tkw_world *world, const tw_image *image, const tkw_load_desc *desc)
{
    const size_t size =
        image->types->all.count * sizeof(tw_supply) + image->records.count * sizeof(tkw_entity);
    tw_supply *supplies = tw_alloc_zeroed(&world->allocator, size);
    if (!supplies) return tw_fail_memory(world, call, NULL);
    tkw_entity *handles = (void *)(supplies + image->types->all.count);
    const tkw_status status = fill(world, image, handles, supplies);
    for (uint32_t index = 1; index < image->records.count && (status || desc->merged); index++) {
        if (!tw_is_alive(world, handles[index])) continue;
        tw_enter_hook(world);
        if (status)
            tw_destroy(world, handles[index]);
        else
            desc->merged(&(tkw_ctx){.world = world, .user = desc->user, .now = tkw_now(world)},
                         handles[index]);
        tw_leave_hook(world);
    }
    tw_free(&world->allocator, supplies, size);
    return status;
}
