/* Filling in injected fields. */
#include "fields/describe.h"
#include "services/service.h"
#include "world/filter.h"
#include "world/report.h"
#include "world/store.h"

static const tw_store *wanted_store(const tkw_world *world, const tkw_field *field)
{
    return tw_store_named(world, field->type->name);
}

static tkw_ref find_for(const tkw_world *world, tkw_entity scope, const tkw_field *field,
                        bool local)
{
    return tw_look_up(world, scope, wanted_store(world, field), field->source, local);
}

static bool is_unmet(const tkw_field *field, tkw_ref ref)
{
    return field->meaning == TKW_MEANS_NEEDS && !ref.entity.index && !ref.service;
}

static tkw_status fail_missing(tkw_world *world, const char *kind, const char *who,
                               const tkw_field *field)
{
    return tw_fail(world, TKW_ERROR_MISSING,
                   "%s \"%s\" needs a %s%s%s%s for its field %s, and there is none; add that "
                   "first, or mark the field TKW_WANTS",
                   kind, who, field->type->name, field->source ? " named \"" : "",
                   field->source ? field->source : "", field->source ? "\"" : "", field->name);
}

tkw_status tw_inject_into(tkw_world *world, const char *kind, const char *who, const tkw_type *type,
                          tkw_entity scope, void *value, bool local)
{
    for (const tkw_field *field = type->fields; field->name; field++) {
        if (!tw_is_injected(field)) continue;
        if (field->size != sizeof(tkw_ref))
            return tw_fail(world, TKW_ERROR_TYPE,
                           "field %s.%s is an injected pointer, which would dangle in a component; "
                           "make it a TKW_REF",
                           type->name, field->name);
        const tkw_ref ref = find_for(world, scope, field, local);
        if (is_unmet(field, ref)) return fail_missing(world, kind, who, field);
        memcpy((unsigned char *)value + field->offset, &ref, sizeof ref);
    }
    return TKW_OK;
}

tkw_status tw_inject_refs(tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    return tw_inject_into(world, "component", store->type->name, store->type, entity, value,
                          tw_is_local_value(store, entity));
}

void tw_rebind_refs(const tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    for (const tkw_field *field = store->type->fields; field->name; field++) {
        if (!tw_is_injected(field) || field->size != sizeof(tkw_ref)) continue;
        tkw_ref *ref = (void *)((unsigned char *)value + field->offset);
        if (!ref->entity.index && !tw_follow(world, *ref, wanted_store(world, field)))
            *ref = find_for(world, entity, field, tw_is_local_value(store, entity));
    }
}

/* Another system of the stage could be writing a component that a batch has not declared. */
static bool may_point_at(const tw_system *system, const tkw_field *field, const tw_store *store)
{
    if (!system->desc.batch ||
        tw_filter_lists(&system->looks_up, 0, system->looks_up.none_end, store))
        return true;
    tkw_world *world = system->ctx.world;
    if (world->step_failure != TKW_ERROR_ACCESS)
        tw_fail_step(
            world, TKW_ERROR_ACCESS,
            "batch system \"%s\" has an entity's %s injected as its field %s, but does not "
            "declare it; add it to .looks_up",
            system->name, store->type->name, field->name);
    return false;
}

void tw_refresh_state(const tw_system *system)
{
    const tkw_world *world = system->ctx.world;
    for (const tkw_field *field = system->parts[TW_STATE_PART]->type->fields; field && field->name;
         field++) {
        if (!tw_is_injected(field) || field->size != sizeof(void *)) continue;
        const tw_store *store = wanted_store(world, field);
        const tkw_ref ref =
            tw_look_up(world, (tkw_entity){0, 0}, store, field->source, system->local);
        const void *target = !ref.entity.index || may_point_at(system, field, store)
                                 ? tw_follow(world, ref, store)
                                 : NULL;
        memcpy((unsigned char *)system->ctx.state + field->offset, &target, sizeof target);
    }
}

tkw_status tw_inject_state(tkw_world *world, tw_system *system, const tw_store *store)
{
    for (const tkw_field *field = store->type->fields; field && field->name; field++) {
        if (!tw_is_injected(field)) continue;
        if (field->size != sizeof(void *))
            return tw_fail(world, TKW_ERROR_TYPE,
                           "tkw_system_add: field %s.%s of system \"%s\" is a TKW_REF, which is "
                           "for components; make it a pointer",
                           store->type->name, field->name, system->name);
        if (is_unmet(field, find_for(world, (tkw_entity){0, 0}, field, system->local)))
            return fail_missing(world, "tkw_system_add: system", system->name, field);
        system->injects = true;
    }
    return TKW_OK;
}

static bool is_supplied(const tw_bulk *bulk, uint32_t from, uint32_t to, const tw_store *store)
{
    for (uint32_t i = from; i < to; i++)
        if (bulk->supplies[i].store == store) return true;
    return false;
}

static bool looks_at_own_entity(const tw_bulk *bulk, const tkw_field *field)
{
    return !field->source || (bulk->name && strcmp(field->source, bulk->name) == 0);
}

static bool is_unmet_for(const tkw_world *world, const tw_bulk *bulk, const tw_store *store,
                         const tkw_field *field)
{
    return is_unmet(field, find_for(world, (tkw_entity){0, 0}, field, bulk->local || store->local));
}

/* Whether a supply would rather come after another of those from `from` on. With `strictly`, only a
 * need that nothing else can meet counts. */
static bool waits(const tkw_world *world, const tw_bulk *bulk, uint32_t from, const tw_store *store,
                  bool strictly)
{
    for (const tkw_field *field = store->keeper ? store->type->fields : NULL; field && field->name;
         field++) {
        const tw_store *wanted = tw_is_injected(field) && looks_at_own_entity(bulk, field)
                                     ? wanted_store(world, field)
                                     : NULL;
        if (wanted && wanted != store && wanted->managed &&
            is_supplied(bulk, from, bulk->supply_count, wanted) &&
            (!strictly || is_unmet_for(world, bulk, store, field)))
            return true;
    }
    return false;
}

static tkw_status check_needs(tkw_world *world, const tw_bulk *bulk, uint32_t at)
{
    const tw_store *store = bulk->supplies[at].store;
    for (const tkw_field *field = store->keeper ? store->type->fields : NULL; field && field->name;
         field++) {
        if (!tw_is_injected(field)) continue;
        const tw_store *wanted = wanted_store(world, field);
        const bool is_sibling =
            wanted && looks_at_own_entity(bulk, field) &&
            is_supplied(bulk, 0, wanted->managed ? at : bulk->supply_count, wanted);
        if (!is_sibling && is_unmet_for(world, bulk, store, field))
            return fail_missing(world, "component", store->type->name, field);
    }
    return TKW_OK;
}

static uint32_t first_ready(const tkw_world *world, const tw_bulk *bulk, uint32_t from)
{
    for (int strictly = 0; strictly < 2; strictly++)
        for (uint32_t i = from; i < bulk->supply_count; i++)
            if (!waits(world, bulk, from, bulk->supplies[i].store, strictly)) return i;
    return from;
}

tkw_status tw_order_supplies(tkw_world *world, const tw_bulk *bulk)
{
    tkw_status status = TKW_OK;
    for (uint32_t at = 0; at < bulk->supply_count && !status; at++) {
        const uint32_t ready = first_ready(world, bulk, at);
        const tw_supply supply = bulk->supplies[ready];
        memmove(bulk->supplies + at + 1, bulk->supplies + at, (ready - at) * sizeof supply);
        bulk->supplies[at] = supply;
        status = check_needs(world, bulk, at);
    }
    return status;
}
