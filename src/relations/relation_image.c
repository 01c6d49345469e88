/* Relations in an image: finding them by name, checking them, cutting them and merging them. */
#include "fields/describe.h"
#include "relations/cascade.h"
#include "relations/relation.h"
#include "state/migrate.h"
#include "world/report.h"
#include "world/store.h"

static const tkw_entity nobody = {0, 0};

/* `owner` is what follows the slash in the name of one of its stores. */
static tkw_status find_relation(tkw_world *world, const char *owner, const tw_relation **relation)
{
    for (int i = 0; i < TW_OWN_RELATIONS; i++)
        if (strcmp(owner, tw_own_relation_names[i]) == 0)
            return (*relation = tw_own_relation(world, "loading", i)) ? TKW_OK : TKW_ERROR_MEMORY;
    *relation = NULL;
    for (uint32_t i = 0; !*relation && i < world->relations->all.count; i++) {
        const tw_relation *candidate = world->relations->all.at[i];
        const tkw_type *type = candidate->holder ? candidate->holder->type : NULL;
        const char *rest = type ? tw_after_type_name(owner, type, ".") : NULL;
        if (rest && *rest && tw_after_field_name(rest + 1, type, candidate->field, ""))
            *relation = candidate;
    }
    return TKW_OK;
}

static tkw_status make_named(tkw_world *world, const char **name, tw_store *store)
{
    (void)store;
    const char *group = tw_after_prefix(*name, TW_GROUP "/");
    if (group && *group && strlen(group) <= TW_LONGEST_GROUP_NAME)
        return tkw_group(world, group) ? TKW_OK : TKW_ERROR_MEMORY;
    const char *heads = tw_after_prefix(*name, "tkw.Head/"),
               *nodes = tw_after_prefix(*name, "tkw.Node/"),
               *list = tw_after_prefix(*name, "tkw.list/tkw.Head/");
    if (!heads && !nodes && !list) return TKW_ERROR_NAME;
    const tw_store *own = tw_store_named(world, list ? tw_after_prefix(*name, "tkw.list/") : *name);
    const tw_relation *relation = own && own->hidden ? own->keeper_data : NULL;
    const tkw_status status =
        relation && relation->holder
            ? TKW_OK
            : find_relation(world, heads ? heads : (nodes ? nodes : list), &relation);
    *name = NULL;
    if (relation && heads) *name = relation->heads->type->name;
    if (relation && nodes && relation->nodes->hidden) *name = relation->nodes->type->name;
    if (relation && list && relation->part) *name = relation->part->name;
    return status;
}

typedef struct pictured {
    const tw_image *image;
    const tw_relation *relation;
} pictured;

/* These two give NULL as tw_linked_node and tw_head_of do. */
static tkw_node *node_in(pictured in, tkw_entity entity)
{
    unsigned char *value = tw_image_value(in.image, entity, in.relation->nodes->index);
    tkw_node *node = value ? (void *)(value + in.relation->offset) : NULL;
    return node && tw_same(node->self, entity) ? node : NULL;
}

static tw_head *head_in(pictured in, tkw_entity owner)
{
    return tw_is_none(owner) ? tw_image_state(in.image, in.relation->part)
                             : tw_image_value(in.image, owner, in.relation->heads->index);
}

/* Counts a list's members off `*left`. */
static bool is_sound(pictured in, tkw_entity owner, const tw_head *head, uint64_t *left)
{
    tkw_entity previous = nobody;
    uint64_t count = 0;
    for (tkw_entity at = head->first; !tw_is_none(at); count++) {
        const tkw_node *node = node_in(in, at);
        if (!node || !tw_same(node->owner, owner) || !tw_same(node->previous, previous))
            return false;
        previous = at;
        at = node->next;
    }
    *left -= count;
    return count == head->count && tw_same(head->last, previous);
}

static bool are_all_sound(pictured in)
{
    uint64_t left = 0;
    TW_FOR_IMAGE (walk, in.image, in.relation->nodes->index) {
        const tkw_node *node = (void *)((unsigned char *)walk.value + in.relation->offset);
        const bool linked = tw_same(node->self, walk.entity);
        if (!linked && memcmp(node, &(tkw_node){0}, sizeof *node) != 0) return false;
        left += linked;
    }
    TW_FOR_IMAGE (walk, in.image, in.relation->heads->index)
        if (!is_sound(in, walk.entity, walk.value, &left)) return false;
    const tw_head *unowned = head_in(in, nobody);
    return (!unowned || is_sound(in, nobody, unowned, &left)) && !left;
}

static void append(pictured in, tw_head *head, tkw_entity owner, tkw_entity entity, tkw_node *node)
{
    *node = (tkw_node){.owner = owner, .previous = head->last, .self = nobody};
    unsigned char *last = tw_image_value(in.image, head->last, in.relation->nodes->index);
    *(last ? &((tkw_node *)(void *)(last + in.relation->offset))->next : &head->first) = entity;
    head->last = entity;
    head->count++;
}

/* Keeps the members that can be reached, and that `handles` has unless it is NULL. They are left
 * with no .self, which shows that they have been seen. */
static void rebuild_list(pictured in, tkw_entity owner, tw_head *head, const tkw_entity *handles)
{
    tkw_entity at = head->first;
    *head = (tw_head){0};
    for (tkw_node *node; (node = node_in(in, at)) && tw_same(node->owner, owner);) {
        const tkw_entity next = node->next;
        *node = (tkw_node){0};
        if (!handles || (handles[at.index].index && (!owner.index || handles[owner.index].index))) {
            append(in, head, owner, at, node);
            node->self.index = TW_FREE;
        }
        at = next;
    }
}

static void rebuild_lists(pictured in, const tkw_entity *handles)
{
    TW_FOR_IMAGE (walk, in.image, in.relation->nodes->index)
        ((tkw_node *)(void *)((unsigned char *)walk.value + in.relation->offset))->self.index &=
            ~TW_FREE;
    TW_FOR_IMAGE (walk, in.image, in.relation->heads->index)
        rebuild_list(in, walk.entity, walk.value, handles);
    if (head_in(in, nobody)) rebuild_list(in, nobody, head_in(in, nobody), handles);
    TW_FOR_IMAGE (walk, in.image, in.relation->nodes->index) {
        tkw_node *node = (void *)((unsigned char *)walk.value + in.relation->offset);
        if (node->self.index == TW_FREE)
            node->self = walk.entity;
        else
            *node = (tkw_node){0};
    }
}

/* With no cycles, every child is below some root. */
static bool is_forest(pictured in)
{
    uint64_t left = 0;
    TW_FOR_IMAGE (walk, in.image, in.relation->heads->index) {
        left += ((const tw_head *)walk.value)->count;
        for (tkw_entity at = walk.entity; !node_in(in, walk.entity); left--) {
            const tw_head *head = head_in(in, at);
            tkw_entity next = head ? head->first : nobody;
            while (!next.index && !tw_same(at, walk.entity)) {
                next = node_in(in, at)->next;
                at = node_in(in, at)->owner;
            }
            if (!next.index) break;
            at = next;
        }
    }
    return !left;
}

/* A program can spoil a list by writing over a node, and a patch can turn a list into a link. So a
 * field's relation is mended, where one of the library's own is refused. */
static tkw_status check(tkw_world *world, tw_image *image)
{
    const tw_relations *relations = world->relations;
    for (uint32_t i = 0; i < relations->all.count; i++) {
        const pictured in = {image, relations->all.at[i]};
        const bool sound = are_all_sound(in);
        if (!sound && in.relation->holder)
            rebuild_lists(in, NULL);
        else if (!sound || (in.relation == relations->children && !is_forest(in)))
            return tw_fail_damaged(world, "its parents, owners or teams do not add up");
    }
    return TKW_OK;
}

/* Only a save from a time when its type was shared has the head of a local list. */
static void restored(tkw_world *world, const tw_image *image)
{
    for (uint32_t i = 0; i < world->relations->all.count; i++) {
        tw_relation *relation = world->relations->all.at[i];
        relation->version++;
        if (relation->part && relation->part->local && tw_image_has(image, relation->part))
            tw_rejoin_local_members(world, relation);
    }
}

/* A subtree whose root is chosen already has its own turn. */
static void choose_descendants(tkw_world *world, uint64_t *chosen)
{
    const tw_relation *children = world->relations->children;
    TW_FOR_BITS (index, chosen, children ? world->records.count / 64 + 1 : 0) {
        const tkw_entity root = tw_handle(world, index);
        for (tkw_entity at = tw_first_member(world, children, root); at.index;) {
            tkw_entity next =
                tw_test(chosen, at.index) ? nobody : tw_first_member(world, children, at);
            tw_set(chosen, at.index);
            for (; !next.index && !tw_same(at, root); at = tw_owner_in(world, children, at))
                next = tw_node_of(world, children, at)->next;
            at = next;
        }
    }
}

static void extract(const tkw_world *world, tw_image *image, const tkw_entity *handles)
{
    for (uint32_t i = 0; i < world->relations->all.count; i++) {
        const pictured in = {image, world->relations->all.at[i]};
        rebuild_lists(in, handles);
        tw_head *unowned = head_in(in, nobody);
        if (unowned) tw_image_remap(image, handles, in.relation->heads->type, unowned);
    }
}

/* A hook may have put a member in a list already. */
static bool merge_list(tkw_world *world, const tw_merging *merging, tw_relation *relation,
                       tkw_entity owner, const tw_head *head)
{
    const pictured in = {merging->image, relation};
    const tkw_entity new_owner = merging->handles[owner.index];
    if (!head || (owner.index && !tw_is_alive(world, new_owner))) return true;
    for (tkw_entity at = head->first; at.index; at = node_in(in, at)->next) {
        const tkw_entity member = merging->handles[at.index];
        if ((!relation->holder || tw_node_of(world, relation, member)) &&
            !tw_linked_node(world, relation, member) &&
            !tw_link(world, relation, member, new_owner, nobody))
            return false;
    }
    return true;
}

/* Links follow from their fields. Lists wait until their components are in place. */
static tkw_status merge(tkw_world *world, const tw_merging *merging)
{
    for (uint32_t i = 0; i < world->relations->all.count; i++) {
        tw_relation *relation = world->relations->all.at[i];
        if (merging->finished ? relation->nodes->hidden : relation->holder != NULL) continue;
        bool room = merge_list(world, merging, relation, nobody,
                               head_in((pictured){merging->image, relation}, nobody));
        TW_FOR_IMAGE (walk, merging->image, relation->heads->index)
            room = room && merge_list(world, merging, relation, walk.entity, walk.value);
        if (!room) return tw_fail_memory(world, "merging", NULL);
    }
    return TKW_OK;
}

/* The next tkw_propagate lists the trees again. */
static void trim(tkw_world *world, const tkw_allocator *allocator)
{
    tw_relations *relations = world->relations;
    TW_RELEASE(allocator, relations->trees);
    TW_RELEASE(allocator, relations->inherited);
    TW_RELEASE(allocator, relations->pairs);
    relations->trees_version = 0;
    relations->paired_store = NULL;
}

const tw_module tw_relation_module = {.create = tw_relations_create,
                                      .release = tw_relations_release,
                                      .trim = trim,
                                      .dying = tw_destroy_dependents,
                                      .make_named = make_named,
                                      .check = check,
                                      .restored = restored,
                                      .choose = choose_descendants,
                                      .extract = extract,
                                      .merge = merge};
