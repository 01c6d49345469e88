#include "schedule/local.h"

#include "fields/describe.h"
#include "world/filter.h"
#include "world/report.h"
#include "world/store.h"

static const char add_call[] = "tkw_system_add";

/* The first local type that a system names, or NULL. */
static const tkw_type *local_type_of(const tkw_world *world, const tkw_system_desc *desc)
{
    const tkw_types singles = {
        {desc->state ? desc->state : desc->order_by.type, desc->order_by.type}};
    const tkw_types *const lists[] = {&desc->query.all, &desc->query.any, &desc->query.none,
                                      &desc->reads,     &desc->writes,    &desc->optional,
                                      &desc->looks_up,  &desc->changed,   &desc->restarted_by,
                                      &desc->paused_by, &desc->events,    &singles};
    for (size_t list = 0; list < TW_LENGTH(lists); list++)
        for (int i = 0; i < tw_types_length(lists[list]); i++)
            if (tkw_type_is_local(world, lists[list]->items[i])) return lists[list]->items[i];
    return NULL;
}

static tkw_status check_shared(tkw_world *world, const tw_system *system)
{
    const tkw_type *type = local_type_of(world, &system->desc);
    if (type)
        return tw_fail(
            world, TKW_ERROR_ACCESS,
            "%s: system \"%s\" is shared, so it cannot depend on the local type %s; give "
            "it .local, or drop the type and write it with tkw_set",
            add_call, system->name, tw_type_name(type));
    return system->filter.local_too
               ? tw_fail(world, TKW_ERROR_ACCESS,
                         "%s: system \"%s\" is shared, so it cannot run on local entities or "
                         "search by local types; give it .local",
                         add_call, system->name)
               : TKW_OK;
}

tkw_status tw_fit_to_side(tkw_world *world, tw_system *system)
{
    if (!system->local) return check_shared(world, system);
    for (uint32_t i = 0; i < system->write_count && !system->filter.local_only; i++)
        if (!system->accesses[i]->local)
            return tw_fail(
                world, TKW_ERROR_ACCESS,
                "%s: system \"%s\" is local, so it cannot write the shared type %s; move "
                "that to .reads, or set .query.local_only",
                add_call, system->name, system->accesses[i]->type->name);
    system->filter.local_too = system->changed.local_too = system->delays.pausers.local_too = true;
    system->changed.local_only = system->filter.local_only;
    return TKW_OK;
}

static bool names(const tw_system *system, const tw_store *store)
{
    const tw_filter *const filters[] = {&system->filter, &system->looks_up};
    for (size_t i = 0; i < TW_LENGTH(filters); i++)
        if (tw_filter_lists(filters[i], 0, filters[i]->none_end, store)) return true;
    for (uint32_t i = 0; i < system->access_count; i++)
        if (system->accesses[i] == store) return true;
    return system->search != NULL;
}

static bool is_in_use(const tkw_world *world, const tw_store *store)
{
    if (world->begun || store->columns.count || store->outside_columns || store->keeper ||
        store->listeners.count || store->channel || store->services || store->pairs ||
        store->hidden || store == world->disabled)
        return true;
    for (uint32_t i = 0; i < world->clusters.count; i++)
        if (tw_filter_lists(&world->clusters.at[i].filter, 0, world->clusters.at[i].filter.all_end,
                            store))
            return true;
    TW_FOR_ROSTER (const tw_system, system, world->schedule->systems)
        if (!system->local && names(system, store)) return true;
    return false;
}

tkw_status tkw_make_local_type(tkw_world *world, const tkw_type *type)
{
    static const char call[] = "tkw_make_local";
    tw_store *store = NULL;
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (!status) status = tw_find_store(world, call, type, &store);
    if (status) return status;
    if (store && !store->local && is_in_use(world, store))
        return tw_fail(world, TKW_ERROR_TYPE,
                       "%s(%s): it is in use as a shared type; make it local before anything else "
                       "names it",
                       call, store->type->name);
    return tw_need_local_store(world, call, type);
}
