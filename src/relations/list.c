/* Intrusive lists. */
#include "fields/describe.h"
#include "relations/links.h"
#include "relations/walk.h"
#include "world/queue.h"
#include "world/report.h"

static tkw_status fail_node(tkw_world *world, tkw_status status, const char *call, tkw_key key,
                            tkw_entity entity, const char *fault)
{
    return tw_fail(world, status, "%s(%s): entity %uv%u %s", call, tw_type_name(key.type),
                   (unsigned)entity.index, (unsigned)entity.generation, fault);
}

/* Finds the relation, and checks that the entity can be put in one of its lists. */
static tkw_status check_joining(tkw_world *world, const char *call, tkw_key key, tkw_entity entity,
                                tw_relation **relation)
{
    tkw_status status = tw_check_change(world, call, entity);
    if (!status) status = tw_relation_of(world, call, key, true, relation);
    if (status) return status;
    if (!tw_node_of(world, *relation, entity))
        return fail_node(world, TKW_ERROR_MISSING, call, key, entity,
                         "lacks the component; add it first");
    if (tw_linked_node(world, *relation, entity))
        return fail_node(world, TKW_ERROR_ARGUMENT, call, key, entity,
                         "is in a list already; unlink it first");
    return TKW_OK;
}

static tkw_status link_before(tkw_world *world, const char *call, tw_relation *relation,
                              tkw_entity entity, tkw_entity owner, tkw_entity next)
{
    tkw_status status = tw_is_none(owner) ? TKW_OK : tw_check_change(world, call, owner);
    if (!status) status = tw_check_link(world, call, relation, entity, owner);
    if (status) return status;
    return tw_link(world, relation, entity, owner, next) ? TKW_OK
                                                         : tw_fail_memory(world, call, NULL);
}

static tkw_status push(tkw_world *world, const char *call, tkw_list list, tkw_entity entity,
                       bool front)
{
    tw_relation *relation = NULL;
    const tkw_status status = check_joining(world, call, list.node, entity, &relation);
    if (status) return status;
    return link_before(world, call, relation, entity, list.owner,
                       front ? tw_first_member(world, relation, list.owner) : (tkw_entity){0, 0});
}

tkw_status tkw_list_push_back(tkw_world *world, tkw_list list, tkw_entity entity)
{
    return push(world, "tkw_list_push_back", list, entity, false);
}

tkw_status tkw_list_push_front(tkw_world *world, tkw_list list, tkw_entity entity)
{
    return push(world, "tkw_list_push_front", list, entity, true);
}

static tkw_status insert_beside(tkw_world *world, const char *call, tkw_key key, tkw_entity entity,
                                tkw_entity other, bool after)
{
    tw_relation *relation = NULL;
    const tkw_status status = check_joining(world, call, key, entity, &relation);
    if (status) return status;
    if (!tw_is_alive(world, other)) return tw_fail_handle(world, call, key.type, other);
    if (!tw_node_of(world, relation, other))
        return fail_node(world, TKW_ERROR_MISSING, call, key, other,
                         "lacks the component; name a neighbour that is in the list");
    const tkw_node *node = tw_linked_node(world, relation, other);
    if (!node || !tw_head_of(world, relation, node->owner))
        return fail_node(world, TKW_ERROR_ARGUMENT, call, key, other,
                         "is in no list; name a neighbour that is");
    return link_before(world, call, relation, entity, node->owner, after ? node->next : other);
}

tkw_status tkw_list_insert_before(tkw_world *world, tkw_key node, tkw_entity entity,
                                  tkw_entity next)
{
    return insert_beside(world, "tkw_list_insert_before", node, entity, next, false);
}

tkw_status tkw_list_insert_after(tkw_world *world, tkw_key node, tkw_entity entity,
                                 tkw_entity previous)
{
    return insert_beside(world, "tkw_list_insert_after", node, entity, previous, true);
}

tkw_status tkw_list_unlink(tkw_world *world, tkw_key node, tkw_entity entity)
{
    static const char call[] = "tkw_list_unlink";
    tw_relation *relation = NULL;
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (!status && !tw_is_alive(world, entity))
        status = tw_fail_handle(world, call, node.type, entity);
    if (!status) status = tw_relation_of(world, call, node, true, &relation);
    if (!status && relation) status = tw_check_link(world, call, relation, entity, entity);
    if (!status) tw_unlink(world, relation, entity);
    return status;
}

size_t tkw_list_count(tkw_world *world, tkw_list list)
{
    tw_relation *relation;
    tw_relation_of(world, "tkw_list_count", list.node, true, &relation);
    const tw_head *head = tw_head_of(world, relation, list.owner);
    return head ? (size_t)head->count : 0;
}

/* The nodes lie in a component, which a batch must declare. */
static tkw_iter walk_list(tkw_world *world, const char *call, tkw_list list, tw_walk_kind kind)
{
    tw_relation *relation;
    tw_relation_of(world, call, list.node, true, &relation);
    if (relation && world->guards & TW_IN_STAGE &&
        !tw_may_look_up(world, "tkw_get", list.node.type, relation->nodes))
        relation = NULL;
    return tw_walk(world, relation, list.owner, kind);
}

tkw_iter tkw_list_forward(tkw_world *world, tkw_list list)
{
    return walk_list(world, "tkw_list_forward", list, TW_FORWARD);
}

tkw_iter tkw_list_backward(tkw_world *world, tkw_list list)
{
    return walk_list(world, "tkw_list_backward", list, TW_BACKWARD);
}
