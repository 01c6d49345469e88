/* Relations: lists of entities, each with an owner. One mechanism serves intrusive lists, the
 * hierarchy, owners, teams and the way back along a link. */
#ifndef TW_RELATIONS_RELATION_H
#define TW_RELATIONS_RELATION_H

#include "relations/relations.h"
#include "world/marks.h"

/* On the owner of a list. */
typedef struct tw_head {
    tkw_entity first, last;
    uint64_t count;

    /* While a destroy works its way down through this entity: which one, and where it came from. */
    uint64_t cascade;
    tkw_entity above;
} tw_head;

struct tw_relation {
    tw_store *heads;
    tw_store *nodes;  /* the user's component for a list, and otherwise a hidden one */
    size_t offset;    /* of the node in it */
    tw_head *unowned; /* a list's: the world's own, which is a part */
    tw_part *part;
    tkw_meaning
        fate; /* of the members when the owner dies: as for a link, or TKW_MEANS_NODE to live on */
    tw_store *holder; /* the component whose field this is for, or NULL */
    const tkw_field *field;
    tw_relation *next_of_holder;
    uint64_t version; /* rises with each change */
};

/* Finds or makes the relation for a component's field, or with no holder one called `name`. NULL on
 * failure, which is logged. */
tw_relation *tw_need_relation(tkw_world *world, const char *call, const char *name,
                              tkw_meaning fate, tw_store *holder, const tkw_field *field);

/* For a local list with no owner, whose head a load has replaced: puts the local entities that were
 * in it at its end. */
void tw_rejoin_local_members(tkw_world *world, const tw_relation *relation);

bool tw_relations_create(tkw_world *world);
void tw_relations_release(tkw_world *world);

/* The library's own. The slot is NULL until one is used; the last makes it, as tw_need_relation. */
enum { TW_CHILDREN, TW_OWNED, TW_TEAMS, TW_OWN_RELATIONS };
extern const char *const tw_own_relation_names[TW_OWN_RELATIONS];
tw_relation **tw_own_relation_slot(tw_relations *relations, int which);
tw_relation *tw_own_relation(tkw_world *world, const char *call, int which);

/* NULL if there is none, and for a NULL relation. */
static inline const tkw_node *tw_node_of(const tkw_world *world, const tw_relation *relation,
                                         tkw_entity entity)
{
    const unsigned char *value = relation ? tw_value_of(world, entity, relation->nodes) : NULL;
    return value ? (const void *)(value + relation->offset) : NULL;
}

static inline const tw_head *tw_head_of(const tkw_world *world, const tw_relation *relation,
                                        tkw_entity owner)
{
    if (!relation) return NULL;
    return tw_is_none(owner) ? relation->unowned : tw_value_of(world, owner, relation->heads);
}

static inline tw_head *tw_head_to_write(const tkw_world *world, const tw_relation *relation,
                                        tkw_entity owner)
{
    return tw_is_none(owner) ? relation->unowned : tw_value_to_write(world, owner, relation->heads);
}

/* The node, if the entity is in a list. */
static inline const tkw_node *tw_linked_node(const tkw_world *world, const tw_relation *relation,
                                             tkw_entity entity)
{
    const tkw_node *node = tw_node_of(world, relation, entity);
    return node && tw_same(node->self, entity) ? node : NULL;
}

static inline tkw_entity tw_owner_in(const tkw_world *world, const tw_relation *relation,
                                     tkw_entity entity)
{
    const tkw_node *node = tw_linked_node(world, relation, entity);
    return node ? node->owner : (tkw_entity){0, 0};
}

/* Whether the running callback may put an entity in an owner's list, or with the entity itself as
 * the owner take it out of one. `relation` is NULL for one of the library's own. */
tkw_status tw_check_link(tkw_world *world, const char *call, const tw_relation *relation,
                         tkw_entity entity, tkw_entity owner);

/* The memory for tw_link. */
bool tw_reserve_link(tkw_world *world, const tw_relation *relation, tkw_entity entity,
                     tkw_entity owner);

/* Puts a live entity before `next` in an owner's list, or last if that is no entity, taking it from
 * any list that it is in. False if memory runs out, and then nothing has changed. */
bool tw_link(tkw_world *world, tw_relation *relation, tkw_entity entity, tkw_entity owner,
             tkw_entity next);
void tw_unlink(tkw_world *world, tw_relation *relation, tkw_entity entity);

/* What tw_next_headed does in a world with several relations. */
tw_relation *tw_search_heads(const tkw_world *world, tkw_entity owner, const tw_relation *previous);

/* Of the relations in which an entity has a head, the next by name after `previous`, or the first
 * if that is NULL. NULL after the last. */
static inline tw_relation *tw_next_headed(const tkw_world *world, tkw_entity owner,
                                          const tw_relation *previous)
{
    const tw_relations *relations = world->relations;
    if (relations->all.count != 1) return tw_search_heads(world, owner, previous);
    return !previous && tw_has(world, owner, relations->all.at[0]->heads) ? relations->all.at[0]
                                                                          : NULL;
}

#define TW_FOR_HEADED(relation, world, owner)                                    \
    for (tw_relation *relation = tw_next_headed(world, owner, NULL); (relation); \
         (relation) = tw_next_headed(world, owner, relation))

/* The first of an owner's list, or no entity. */
tkw_entity tw_first_member(const tkw_world *world, const tw_relation *relation, tkw_entity owner);

#endif
