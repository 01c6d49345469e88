#include "world/side.h"

#include "fields/describe.h"
#include "world/report.h"
#include "world/store.h"

void tw_enter_local_side(tkw_world *world)
{
    world->locals.outer_guards = world->guards & TW_RUNAWAY;
    world->guards |= TW_IN_LOCAL | (world->locals.cut_off ? TW_TOO_LONG : 0U);
}

/* A runaway that began on this side ends here, as a peer without it would go on. */
void tw_leave_local_side(tkw_world *world)
{
    const uint32_t outer = world->locals.outer_guards;
    if (world->guards & TW_RUNAWAY && !outer && !world->locals.cut_off)
        world->runaway_logged = false;
    world->guards = (world->guards & ~(uint32_t)(TW_IN_LOCAL | TW_RUNAWAY)) | outer;
}

tkw_status tw_fail_local_read(tkw_world *world, const char *call, const tkw_type *type)
{
    return tw_fail_step(world, TKW_ERROR_ACCESS,
                        TW_CALL_FORMAT ": a shared callback cannot depend on what is local; do it "
                                       "in a system or an observer that has .local",
                        TW_CALL_WORDS(call, type));
}

tkw_status tw_fail_shared_change(tkw_world *world, const char *call, const tkw_type *type)
{
    return tw_fail_step(world, TKW_ERROR_ACCESS,
                        TW_CALL_FORMAT ": a local callback cannot change what is shared; do it in "
                                       "a shared system, or between steps",
                        TW_CALL_WORDS(call, type));
}

tkw_status tkw_refuse_if_local(tkw_world *world, const char *call)
{
    return tw_check_write(world, call, NULL, false);
}

bool tkw_may_read_local(const tkw_world *world)
{
    return !tw_on_shared_side(world);
}

static tkw_entity note_local(tkw_entity entity, void *found)
{
    *(bool *)found |= tw_is_local(entity);
    return entity;
}

tkw_status tw_check_handles_in(tkw_world *world, const char *call, const tw_store *store,
                               const void *value)
{
    bool found = false;
    if (value && store->holds_entities && world->locals.records.count)
        tw_map_entities(store->type, (void *)(uintptr_t)value, note_local, &found);
    return found ? tw_fail(world, TKW_ERROR_ACCESS,
                           "%s(%s): a shared value cannot hold a local entity; keep its handle in "
                           "a local type",
                           call, store->type->name)
                 : TKW_OK;
}

tkw_status tw_need_shared_entity(tkw_world *world, const char *call, tkw_entity entity,
                                 const char *what)
{
    return tw_is_local(entity) ? tw_fail(world, TKW_ERROR_ACCESS,
                                         "%s: %s are shared, so a local entity can have none; use "
                                         "a local system with .delay or .each",
                                         call, what)
                               : TKW_OK;
}

bool tkw_is_local(tkw_entity entity)
{
    return tw_is_local(entity);
}

bool tkw_type_is_local(const tkw_world *world, const tkw_type *type)
{
    const tw_store *store = type ? tw_store_named(world, tw_type_name(type)) : NULL;
    return store ? store->local : type && type->local;
}
