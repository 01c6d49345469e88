/* Lists in a parcel: children, owners and teams, and then those of fields. A link follows from its
 * field, so its list only gives the order of the referrers. */
#include "transfer/unpacking.h"
#include "world/change.h"
#include "world/store.h"

/* Puts the packed members of a list, from `member` on. With `whole` it passes over the others, and
 * otherwise it stops at one. A program can spoil a node, so the walk is bounded by the count. */
static void pack_run(tw_packing *packing, const tw_relation *relation, tkw_entity owner,
                     tkw_entity member, bool whole)
{
    const tkw_world *world = packing->world;
    const tw_head *head = tw_head_of(world, relation, owner);
    const tkw_entity handle = tw_packed_handle(packing, owner);
    if (!head || (owner.index && !handle.index)) return;
    for (uint64_t left = head->count; left; left--) {
        const tkw_node *node = tw_linked_node(world, relation, member);
        const uint32_t number = tw_packed_number(packing, member);
        if (!node || (!number && !whole)) return;
        if (number) {
            tw_put_u32(&packing->out, number);
            tkw_put_bytes(&packing->out, &handle, sizeof handle);
        }
        member = node->next;
    }
}

/* The list of an owner that stays may be long, so only its runs of packed members are read. */
static void pack_list_of(tw_packing *packing, const tw_relation *relation, tkw_entity entity)
{
    const tkw_world *world = packing->world;
    const tkw_entity first = tw_first_member(world, relation, entity);
    if (first.index) pack_run(packing, relation, entity, first, true);
    const tkw_node *node = tw_linked_node(world, relation, entity);
    if (node && !tw_packed_number(packing, node->owner) &&
        !tw_packed_number(packing, node->previous))
        pack_run(packing, relation, node->owner, entity, false);
}

void tw_pack_lists(tw_packing *packing, bool of_fields)
{
    const tw_relations *relations = packing->world->relations;
    tkw_writer *out = &packing->out;
    for (uint32_t i = 0; i < relations->all.count; i++) {
        const tw_relation *relation = relations->all.at[i];
        if (relation->heads->local || !relation->holder == of_fields) continue;
        const uint32_t start = out->bytes.count;
        tw_put_text(out, relation->heads->type->name);
        const uint32_t empty = out->bytes.count;
        for (uint32_t at = 0; at < packing->entities.count; at++)
            pack_list_of(packing, relation, packing->entities.at[at]);
        if (out->bytes.count == empty)
            out->bytes.count = start;
        else
            tw_put_u32(out, 0);
    }
    tw_put_text(out, "");
}

bool tw_note_head(tw_unpacking *unpacking, const tw_relation *relation, tkw_entity owner)
{
    const tkw_world *world = unpacking->world;
    if (tw_is_alive(world, owner) && !tw_has(world, owner, relation->heads) &&
        TW_UNPACKING_ROOM(unpacking, unpacking->heads))
        TW_PUSH(unpacking->heads, ((tw_placed){relation->heads, owner}));
    return !unpacking->in->failed;
}

/* NULL if this program has no such field, or the read has failed. */
static tw_relation *find_list(tw_unpacking *unpacking, const char *name, bool of_fields)
{
    if (!tw_expect(unpacking->in, tw_after_prefix(name, "tkw.Head/")) ||
        !tw_fail_read(unpacking->in, tw_make_named(unpacking->world, &name, NULL)) || !name)
        return NULL;
    tw_relation *relation = tw_store_named(unpacking->world, name)->keeper_data;
    return tw_expect(unpacking->in, !relation->holder != of_fields) ? relation : NULL;
}

static bool may_join(const tkw_world *world, const tw_relation *relation, tkw_entity member,
                     tkw_entity owner)
{
    if (!relation->holder) return owner.index;
    if (relation->nodes == relation->holder) return tw_has(world, member, relation->holder);
    return owner.index && tw_same(tw_owner_in(world, relation, member), owner);
}

static void join_list(tw_unpacking *unpacking, tw_relation *relation, tkw_entity member,
                      tkw_entity owner)
{
    tkw_world *world = unpacking->world;
    if (!may_join(world, relation, member, owner) || !tw_note_head(unpacking, relation, owner))
        return;
    if (relation == world->relations->children) /* which must have no cycle */
        tw_fail_read(unpacking->in, tkw_attach(world, member, owner));
    else
        tw_unpacking_has_memory(unpacking,
                                tw_link(world, relation, member, owner, (tkw_entity){0, 0}));
}

void tw_unpack_lists(tw_unpacking *unpacking, bool of_fields)
{
    tkw_reader *in = unpacking->in;
    for (const char *name; *(name = tw_take_text(in));) {
        tw_relation *relation = find_list(unpacking, name, of_fields);
        for (uint32_t number; (number = tw_take_u32(in));) {
            const tkw_entity member =
                tw_unpacked_handle((tkw_entity){number, TW_INSIDER}, unpacking);
            const tkw_entity handle = tw_entity_of(tkw_take_u64(in));
            const tkw_entity owner = tw_unpacked_handle(handle, unpacking);
            if (tw_expect(in, member.index) && relation && (owner.index || !handle.index))
                join_list(unpacking, relation, member, owner);
        }
    }
}

void tw_undo_lists(tw_unpacking *unpacking)
{
    tkw_world *world = unpacking->world;
    for (uint32_t i = 0; i < world->relations->all.count; i++)
        for (uint32_t at = 0; at < unpacking->entities.count; at++)
            tw_unlink(world, world->relations->all.at[i], unpacking->entities.at[at]);
    for (uint32_t i = 0; i < unpacking->heads.count; i++)
        tw_remove_quietly(world, unpacking->heads.at[i].entity, unpacking->heads.at[i].store);
}
