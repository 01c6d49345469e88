/* Taking packed entities out of their world. It is a destroy, but for two things: their actions go
 * on elsewhere, so those end unheard, and what would die with them lives on. */
#include "action/actions.h"
#include "pairs/pairs.h"
#include "relations/relation.h"
#include "transfer/packing.h"
#include "world/entity.h"
#include "world/hook.h"

static void silence_actions(const tw_actions *actions, tkw_entity owner)
{
    const uint32_t *list = tw_list_of(actions, owner);
    for (uint32_t at = list ? *list : 0; at; at = tw_walk_on(actions->table, at, *list)) {
        tw_act *act = tw_at(actions->table, at);
        act->spec.listener = 0;
        act->begun = false;
    }
}

/* A link is cleared, and touched so that it is heard of. */
static void cut_fatal_links(const tw_packing *packing, tkw_entity target)
{
    tkw_world *world = packing->world;
    TW_FOR_HEADED (relation, world, target) {
        if (!relation->holder || relation->holder->local ||
            relation->fate != TKW_MEANS_LINK_DESTROY)
            continue;
        for (tkw_entity source; (source = tw_first_member(world, relation, target)).index;) {
            tw_unlink(world, relation, source);
            unsigned char *value = tw_value_to_write(world, source, relation->holder);
            unsigned char *field = value ? value + relation->field->offset : NULL;
            if (!field || tw_packed_number(packing, source) ||
                memcmp(field, &target, sizeof target) != 0)
                continue;
            memset(field, 0, sizeof target);
            tkw_touch_type(world, source, relation->holder->type);
        }
    }
}

/* It takes as many turns as there were pairs, whatever the callbacks add. */
static void cut_fatal_pairs(tw_pairs *pairs, tkw_entity target)
{
    for (uint32_t left = tw_list_at(pairs->table, target.index, TW_TARGET).count; left; left--) {
        const tw_end first = tw_list_at(pairs->table, target.index, TW_TARGET).first;
        if (!first || !tw_is_alive(pairs->world, target)) return;
        tw_remove_pair(pairs, tw_slot_of(first));
    }
}

static void spare_dependents(const tw_packing *packing, tkw_entity entity)
{
    const tkw_world *world = packing->world;
    cut_fatal_links(packing, entity);
    for (uint32_t i = 0; world->pairing && i < world->pairing->all.count; i++) {
        tw_pairs *pairs = world->pairing->all.at[i];
        if (pairs->store->type->destroys_source && !pairs->store->local)
            cut_fatal_pairs(pairs, entity);
    }
}

void tw_depart(const tw_packing *packing)
{
    tkw_world *world = packing->world;
    const tkw_entity *entities = packing->entities.at;
    world->transferring = true;
    tw_enter_hook(world);
    for (uint32_t i = 0; world->actions && i < packing->entities.count; i++)
        silence_actions(world->actions, entities[i]);
    for (uint32_t i = 0; i < packing->entities.count; i++)
        spare_dependents(packing, entities[i]);
    for (uint32_t i = 0; i < packing->entities.count; i++)
        if (tw_is_alive(world, entities[i])) tw_destroy(world, entities[i]);
    tw_leave_hook(world);
    world->transferring = false;
}
