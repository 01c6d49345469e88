/* Parents and children. */
#include "relations/walk.h"
#include "world/queue.h"
#include "world/report.h"

/* The next of a tree, depth first, or no entity after the last. */
static tkw_entity next_below(const tkw_world *world, tkw_entity entity, tkw_entity root)
{
    const tw_relation *children = world->relations->children;
    tkw_entity next = tw_first_member(world, children, entity);
    while (!next.index && !tw_same(entity, root)) {
        const tkw_node *node = tw_node_of(world, children, entity);
        next = node->next;
        entity = node->owner;
    }
    return next;
}

/* No way up to the root is longer than its tree is large, so the tree is counted off meanwhile. */
static bool is_within(const tkw_world *world, tkw_entity entity, tkw_entity root)
{
    const tw_relation *children = world->relations->children;
    for (tkw_entity below = root; entity.index && below.index;
         below = next_below(world, below, root)) {
        if (tw_same(entity, root)) return true;
        entity = tw_owner_in(world, children, entity);
    }
    return false;
}

static tkw_status attach(tkw_world *world, const char *call, tkw_entity child, tkw_entity parent,
                         tkw_entity next)
{
    tkw_status status = tw_check_change(world, call, child);
    if (!status) status = tw_check_change(world, call, parent);
    if (!status) status = tw_check_link(world, call, NULL, child, parent);
    if (status) return status;
    if (is_within(world, parent, child))
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: entity %uv%u would be its own ancestor, which is a cycle; %s", call,
                       (unsigned)child.index, (unsigned)child.generation,
                       tkw_same(child, parent) ? "name another parent"
                                               : "detach its new parent from it first");

    tw_relation *children = tw_own_relation(world, call, TW_CHILDREN);
    if (!children) return TKW_ERROR_MEMORY;
    return tw_link(world, children, child, parent, next) ? TKW_OK
                                                         : tw_fail_memory(world, call, NULL);
}

static const tkw_type parent_type = {
    .name = "tkw.Parent",
    .size = sizeof(tkw_entity),
    .align = _Alignof(tkw_entity),
    .fields =
        (const tkw_field[]){{.name = "entity", .size = sizeof(tkw_entity), .kind = TKW_KIND_ENTITY},
                            {0}},
};

static tkw_status attach_queued(tkw_world *world, tkw_entity child, const tkw_type *type,
                                const void *value, int64_t extra)
{
    (void)type, (void)extra;
    if (!value) return tkw_detach(world, child);
    const tkw_entity parent = *(const tkw_entity *)value;
    return tw_is_alive(world, parent) ? tkw_attach(world, child, parent) : TKW_OK;
}

tkw_status tkw_attach(tkw_world *world, tkw_entity child, tkw_entity parent)
{
    static const char call[] = "tkw_attach";
    if (!(world->guards & TW_IN_STAGE))
        return attach(world, call, child, parent, (tkw_entity){0, 0});
    if (tw_is_none(child) || (!tw_is_provisional(parent) && !tw_is_alive(world, parent)))
        return tw_fail_handle(world, call, NULL, tw_is_none(child) ? child : parent);
    return tw_queue_call(world, call, attach_queued, child, &parent_type, &parent, 0);
}

tkw_status tkw_detach(tkw_world *world, tkw_entity child)
{
    static const char call[] = "tkw_detach";
    if (world->guards & TW_IN_STAGE && !tw_is_none(child))
        return tw_queue_call(world, call, attach_queued, child, NULL, NULL, 0);
    if (!tw_is_alive(world, child)) return tw_fail_handle(world, call, NULL, child);
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (!status) status = tw_check_link(world, call, NULL, child, child);
    if (!status) tw_unlink(world, world->relations->children, child);
    return status;
}

tkw_status tkw_attach_before(tkw_world *world, tkw_entity child, tkw_entity sibling)
{
    static const char call[] = "tkw_attach_before";
    const tkw_status status = tw_check_change(world, call, sibling);
    if (status) return status;
    const tkw_entity parent = tkw_parent(world, sibling);
    if (!parent.index)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: entity %uv%u has no parent, so it is no sibling; attach it first", call,
                       (unsigned)sibling.index, (unsigned)sibling.generation);
    return tw_same(child, sibling) ? TKW_OK : attach(world, call, child, parent, sibling);
}

tkw_entity tkw_parent(const tkw_world *world, tkw_entity child)
{
    return tw_owner_in(world, world->relations->children, child);
}

size_t tkw_child_count(const tkw_world *world, tkw_entity parent)
{
    const tw_head *head = tw_head_of(world, world->relations->children, parent);
    return head ? (size_t)head->count : 0;
}

tkw_iter tkw_children(tkw_world *world, tkw_entity parent)
{
    return tw_walk(world, world->relations->children, parent, TW_FORWARD);
}

tkw_iter tkw_descendants(tkw_world *world, tkw_entity root)
{
    return tw_walk(world, world->relations->children, root, TW_DEPTH_FIRST);
}
