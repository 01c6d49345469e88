/* Groups, owners and teams. */
#include <stdio.h>

#include "base/shortlist.h"
#include "relations/walk.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"

const tkw_type *tkw_group(tkw_world *world, const char *name)
{
    static const char call[] = "tkw_group";
    if (!name || !*name || strlen(name) > TW_LONGEST_GROUP_NAME) {
        tw_fail(world, TKW_ERROR_ARGUMENT, "%s: a group needs a name of 1 to %d bytes", call,
                TW_LONGEST_GROUP_NAME);
        return NULL;
    }
    char full[sizeof TW_GROUP "/" + TW_LONGEST_GROUP_NAME];
    (void)snprintf(full, sizeof full, TW_GROUP "/%s", name);
    tw_store *store = tw_store_named(world, full);
    if (store && store->is_set_up) return store->type;
    if (tkw_refuse_in_batch(world, call)) return NULL;
    store = tw_hidden_store(world, call, &(tkw_type){.name = TW_GROUP}, name, NULL);
    if (store) store->hidden = false;
    return store ? store->type : NULL;
}

const char *tkw_group_name(const tkw_type *type)
{
    return type && type->name && strncmp(type->name, TW_GROUP "/", sizeof TW_GROUP) == 0
               ? type->name + sizeof TW_GROUP
               : NULL;
}

size_t tkw_groups_of(const tkw_world *world, tkw_entity entity, const char **names, size_t most)
{
    if (!tw_is_alive(world, entity)) return 0;
    const tw_page *page = tw_page_of(world, entity.index);
    tw_shortlist list = {(void *)names, most, NULL, 0};
    TW_FOR_COLUMNS (column, page) {
        if (!tw_test(column->bits, tw_row_of(world, entity.index))) continue;
        if (column->local && tw_on_shared_side(world)) continue;
        const char *name = tkw_group_name(column->store->type);
        if (name) tw_shortlist_offer(&list, name);
    }
    return tw_shortlist_finish(&list);
}

static tkw_status belong(tkw_world *world, const char *call, int which, tkw_entity member,
                         tkw_entity whole)
{
    tw_relation **relation = tw_own_relation_slot(world->relations, which);
    tkw_status status = tw_check_change(world, call, member);
    if (!status && !tw_is_none(whole)) status = tw_check_change(world, call, whole);
    if (!status)
        status = tw_check_link(world, call, NULL, member, tw_is_none(whole) ? member : whole);
    if (status || tw_same(tw_owner_in(world, *relation, member), whole)) return status;
    if (tw_is_none(whole)) {
        tw_unlink(world, *relation, member);
        return TKW_OK;
    }
    if (!tw_own_relation(world, call, which)) return TKW_ERROR_MEMORY;
    return tw_link(world, *relation, member, whole, (tkw_entity){0, 0})
               ? TKW_OK
               : tw_fail_memory(world, call, NULL);
}

tkw_status tkw_set_owner(tkw_world *world, tkw_entity entity, tkw_entity owner)
{
    return belong(world, "tkw_set_owner", TW_OWNED, entity, owner);
}

tkw_entity tkw_owner(const tkw_world *world, tkw_entity entity)
{
    return tw_owner_in(world, world->relations->owned, entity);
}

tkw_iter tkw_owned_by(tkw_world *world, tkw_entity owner)
{
    return tw_walk(world, world->relations->owned, owner, TW_FORWARD);
}

tkw_status tkw_set_team(tkw_world *world, tkw_entity owner, tkw_entity team)
{
    return belong(world, "tkw_set_team", TW_TEAMS, owner, team);
}

tkw_entity tkw_team(const tkw_world *world, tkw_entity owner)
{
    return tw_owner_in(world, world->relations->teams, owner);
}

tkw_iter tkw_team_members(tkw_world *world, tkw_entity team)
{
    return tw_walk(world, world->relations->teams, team, TW_FORWARD);
}
