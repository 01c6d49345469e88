/* Disabling, cloning, moving a component, and destroying later. */
#include "world/lifecycle.h"

#include "fields/describe.h"
#include "fields/own.h"
#include "world/bulk.h"
#include "world/change.h"
#include "world/entity.h"
#include "world/filter.h"
#include "world/listen.h"
#include "world/module.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"
#include "world/watch.h"

static const tkw_type disabled_tag = {.name = "tkw.Disabled"};
static const tkw_type doomed_tag = {.name = "tkw.Doomed"};

static void disabled_or_enabled(void *world, tkw_entity entity)
{
    tw_watch_disabling(world, entity);
}

bool tw_disabling_create(tkw_world *world)
{
    world->disabling = (tw_listener){TW_WAS_ADDED | TW_WAS_REMOVED | TW_HEARS_LOCAL,
                                     disabled_or_enabled, world, NULL};
    return !tw_need_store(world, "tkw_world_new", &disabled_tag, &world->disabled) &&
           !tw_need_store(world, "tkw_world_new", &doomed_tag, &world->doomed) &&
           tw_listen(world, world->disabled, &world->disabling);
}

tkw_status tkw_enable(tkw_world *world, tkw_entity entity, bool enabled)
{
    if (!(world->guards & TW_IN_STAGE) && !tw_is_alive(world, entity))
        return tw_fail_handle(world, "tkw_enable", NULL, entity);
    return enabled ? tw_take(world, entity, &disabled_tag)
                   : tw_put(world, entity, &disabled_tag, NULL);
}

bool tkw_enabled(const tkw_world *world, tkw_entity entity)
{
    return tw_is_alive(world, entity) && !tw_is_disabled(world, entity);
}

tkw_status tkw_destroy_later(tkw_world *world, tkw_entity entity)
{
    if (!(world->guards & TW_IN_STAGE)) {
        if (!tw_is_alive(world, entity))
            return tw_fail_handle(world, "tkw_destroy_later", NULL, entity);
        if (tw_in_teardown(world, entity, NULL)) return TKW_OK;
    }
    return tw_put(world, entity, &doomed_tag, NULL);
}

void tw_destroy_doomed(tkw_world *world)
{
    tw_store *store = world->doomed;
    if (tw_next_set(store->pages.at, store->pages.count, 0) == TW_NO_BIT) return;
    const tw_filter doomed = tw_holders_of(store, true);
    tw_rounds rounds = {0};
    for (bool more = true; more; tw_round_done(world, &rounds)) {
        more = false;
        for (tkw_iter iter = tw_filter_iterate(world, &doomed); tkw_next(&iter); more = true) {
            tw_destroy(world, iter.entity);
            tw_round_check(world, &rounds);
        }
    }
    tw_rounds_end(world);
}

tkw_status tkw_move_type(tkw_world *world, tkw_entity from, tkw_entity to, const tkw_type *type)
{
    tw_store *store = NULL;
    tkw_status status = tw_check_change(world, "tkw_move", from);
    if (!status) status = tw_check_change(world, "tkw_move", to);
    if (!status) status = tw_find_store(world, "tkw_move", type, &store);
    if (!status && store)
        status = tw_check_read(world, "tkw_move", type, tw_is_local_value(store, from));
    if (!status && store)
        status = tw_check_write(world, "tkw_move", type, tw_is_local_value(store, from));
    if (status) return status;
    if (!store || !tw_has(world, from, store))
        return tw_fail(world, TKW_ERROR_MISSING,
                       "tkw_move(%s): entity %uv%u does not have it; ask tkw_has first",
                       tw_type_name(type), (unsigned)from.index, (unsigned)from.generation);
    if (tw_same(from, to)) return TKW_OK;
    status = tw_put(world, to, store->type, tw_value_of(world, from, store));
    return status || !tw_is_alive(world, from) ? status : tw_take(world, from, store->type);
}

/* Lists what a clone gets, by name. Hooks could change the original, so its managed values are
 * copied. */
static tkw_status list_supplies(tkw_world *world, tkw_entity entity, tw_bulk *bulk)
{
    const tw_page *page = tw_page_of(world, entity.index);
    TW_FOR_COLUMNS (column, page) {
        tw_store *store = column->store;
        if (store->hidden || store == world->doomed || !tw_has(world, entity, store)) continue;
        tw_supply supply = {.store = store, .values = tw_value_of(world, entity, store)};
        if (store->managed) {
            const tkw_status status =
                tw_borrow_copy(world, bulk->call, store, supply.values, &supply.copy);
            if (status) return status;
            supply.values = supply.copy;
        }
        uint32_t at = bulk->supply_count++;
        for (; at && strcmp(bulk->supplies[at - 1].store->type->name, store->type->name) > 0; at--)
            bulk->supplies[at] = bulk->supplies[at - 1];
        bulk->supplies[at] = supply;
    }
    return TKW_OK;
}

tkw_entity tkw_clone(tkw_world *world, tkw_entity entity)
{
    tkw_entity clone = {0, 0};
    tw_bulk bulk = {
        .call = "tkw_clone", .count = 1, .entities = &clone, .local = tw_is_local(entity)};
    if (tkw_refuse_in_batch(world, bulk.call)) return clone;
    if (!tw_is_alive(world, entity)) return tw_fail_handle(world, bulk.call, NULL, entity), clone;
    size_t size = sizeof(tw_supply);
    TW_FOR_COLUMNS (column, tw_page_of(world, entity.index))
        size += sizeof(tw_supply);
    bulk.supplies = tw_block_take(world, size);
    if (!bulk.supplies) return tw_fail_memory(world, bulk.call, NULL), clone;

    tkw_status status = list_supplies(world, entity, &bulk);
    if (!status) status = tw_spawn_bulk(world, &bulk);
    for (uint32_t i = 0; i < bulk.supply_count; i++)
        tw_discard_copy(world, bulk.supplies[i].store, bulk.supplies[i].copy);
    tw_block_give(world, bulk.supplies, size);
    if (status) return (tkw_entity){0, 0};
    TW_TRY_HOOK(status, world, cloned, world, entity, clone);
    if (status && tw_is_alive(world, clone)) tw_destroy(world, clone);
    return status ? (tkw_entity){0, 0} : clone;
}
