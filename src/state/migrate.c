#include "state/migrate.h"

#include <stdio.h>

#include "base/hash.h"
#include "fields/convert.h"
#include "state/part.h"
#include "world/report.h"
#include "world/store.h"

static tkw_status fail_migration(tkw_world *world, const tw_conversion *work, const tkw_type *type,
                                 tkw_status status, tkw_entity entity)
{
    char whose[48] = "";
    if (entity.index)
        (void)snprintf(whose, sizeof whose, " of entity %uv%u", (unsigned)entity.index,
                       (unsigned)entity.generation);
    if (status == TKW_ERROR_MEMORY) return tw_fail(world, status, "out of memory");
    if (!work->type)
        return tw_fail(world, status, "the copy hook refused the %s%s", type->name, whose);
    if (work->fault)
        return tw_fail(world, status,
                       "%s%s%s%s %s; raise the type's .version, and convert it in .migrate",
                       work->type->name, work->field ? "." : "",
                       work->field ? work->field->name : "", whose, work->fault);
    if (status == TKW_ERROR_VERSION)
        return tw_fail(world, status,
                       "the %s%s has a higher .version than this program's, which is %u; use a "
                       "newer program",
                       work->type->name, whose, (unsigned)work->type->version);
    return tw_fail(world, status, ".migrate refused the %s%s", work->type->name, whose);
}

tkw_status tw_migrate(tkw_world *world, const tkw_allocator *allocator, const tkw_type *type,
                      void *to, const tkw_old_value *old, bool verbatim, tkw_entity entity)
{
    if (!type->size) return TKW_OK;
    tw_conversion job = {
        .allocator = allocator, .scratch = &world->state->recycler.allocator, .verbatim = verbatim};
    const tkw_status status = tw_convert(&job, type, to, old);
    return status ? fail_migration(world, &job, type, status, entity) : TKW_OK;
}

/* The first store that has an old name gets it. False if memory runs out. */
static bool index_old_type_names(const tkw_world *world)
{
    tw_state *state = world->state;
    for (; state->stores_indexed < world->stores.count; state->stores_indexed++) {
        tw_store *store = world->stores.at[state->stores_indexed];
        for (const tkw_old_name *old = store->type->old_names; old && old->name; old++) {
            if (old->field) continue;
            if (!tw_map_reserve(&state->old_type_names, &world->allocator, 1)) return false;
            tw_slot *slot = tw_map_put(&state->old_type_names, tw_hash_name(old->name));
            if (!slot->pointer) slot->pointer = store;
        }
    }
    return true;
}

tw_store *tw_store_known_as(const tkw_world *world, const char *name)
{
    tw_store *store = tw_store_named(world, name);
    if (store || !name) return store;
    if (index_old_type_names(world))
        return tw_map_get(&world->state->old_type_names, tw_hash_name(name));
    for (uint32_t i = 0; !store && i < world->stores.count; i++)
        if (tw_after_type_name(name, world->stores.at[i]->type, "")) store = world->stores.at[i];
    return store;
}
