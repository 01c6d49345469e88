/* Random changes to names, owners, hierarchy, links and lists, also from inside hooks, checked
 * against a simple model.
 *
 * The model applies a destroy all at once, before the world does. What it takes is then DOOMED
 * until the outermost call returns, and hooks leave it alone. */
#include <string.h>

#include "support/fixture.h"

enum { SLOTS = 48, NAMES = 12, NONE = -1, WORLD_LIST = SLOTS, MAX_NESTING = 4 };
enum { SEEDS = 12, ROUNDS = 1200 };

typedef enum { PARENT, OWNER, TEAM, AIM, LEASH, BOND, LIST, RELATIONS } relation;
typedef enum { FREE, LIVE, DOOMED } slot_state;

typedef struct {
    tkw_entity target;
} Aim, Leash, Bond;

typedef struct {
    tkw_node node;
} Item;

/* Every entity has a Life, which holds its slot. Sparks come and go. */
typedef Number Life, Spark;

static void meddle_in_init(tkw_ctx *ctx, tkw_entity entity, void *value);
static void meddle_in_dispose(tkw_ctx *ctx, tkw_entity entity, void *value);

TKW_COMPONENT(Aim, TKW_FIELDS(Aim, TKW_LINK(target, CLEAR)));
TKW_COMPONENT(Leash, TKW_FIELDS(Leash, TKW_LINK(target, REMOVE)));
TKW_COMPONENT(Bond, TKW_FIELDS(Bond, TKW_LINK(target, DESTROY)));
TKW_COMPONENT(Item, TKW_FIELDS(Item, TKW_NODE(node)));
TKW_COMPONENT(Life, TKW_FIELDS(Life, value), .init = meddle_in_init, .dispose = meddle_in_dispose);
TKW_COMPONENT(Spark, TKW_FIELDS(Spark, value), .init = meddle_in_init,
              .dispose = meddle_in_dispose);

#define NODE TKW_KEY(Item, node)

static const tkw_type *const link_types[RELATIONS] = {
    [AIM] = TKW_TYPE_OF(Aim), [LEASH] = TKW_TYPE_OF(Leash), [BOND] = TKW_TYPE_OF(Bond)};
static const char *const names[NAMES] = {"a", "b", "c", "d", "e", "f",
                                         "g", "h", "i", "j", "k", "l"};

typedef struct {
    slot_state state;
    tkw_entity entity;
    int name;
    bool sparking;
    int target[RELATIONS];
    int rank[RELATIONS]; /* those with one target are in ascending order of this */
} model_slot;

static struct {
    model_slot slots[SLOTS + 1]; /* the last stands for the world, and has no entity */
    uint32_t dice;
    int last_rank, nesting, nested_changes;
} model;

static int roll(int sides)
{
    return (int)(scramble(model.dice++) % (uint32_t)sides);
}

static int pick(slot_state state)
{
    const int start = roll(SLOTS);
    for (int i = 0; i < SLOTS; i++)
        if (model.slots[(start + i) % SLOTS].state == state) return (start + i) % SLOTS;
    return NONE;
}

static tkw_entity entity_of(int slot)
{
    return slot == NONE ? NO_ENTITY : model.slots[slot].entity;
}

static int target_of(int slot, relation r)
{
    return model.slots[slot].target[r];
}

static void place(int slot, relation r, int target, int rank)
{
    for (int i = 0; i < SLOTS; i++)
        model.slots[i].rank[r] += model.slots[i].rank[r] >= rank;
    model.slots[slot].target[r] = target;
    model.slots[slot].rank[r] = rank;
    model.last_rank++;
}

static void append(int slot, relation r, int target)
{
    place(slot, r, target, model.last_rank + 1);
}

static void doom(int slot)
{
    model.slots[slot].state = DOOMED;
    for (int i = 0; i < SLOTS; i++) {
        for (int r = 0; r < RELATIONS && model.slots[i].state == LIVE; r++) {
            if (model.slots[i].target[r] != slot) continue;
            model.slots[i].target[r] = NONE;
            if (r == PARENT || r == BOND) doom(i);
        }
    }
}

static void spawn(void)
{
    const int slot = pick(FREE);
    if (slot == NONE) return;
    const tkw_entity entity = spawn_with(Item);
    model.slots[slot] = (model_slot){.state = LIVE, .entity = entity, .name = NONE};
    for (int r = 0; r < RELATIONS; r++)
        model.slots[slot].target[r] = NONE;
    assert_ok(tkw_set(world, entity, Life, {slot}));
}

static int holder_of(int name)
{
    for (int i = 0; i < SLOTS; i++)
        if (model.slots[i].state != FREE && model.slots[i].name == name) return i;
    return NONE;
}

static void change_name(int slot)
{
    const int name = roll(NAMES + 1) - 1;
    const int holder = name == NONE ? NONE : holder_of(name);
    if (holder != NONE && model.slots[holder].state == DOOMED) return;
    const tkw_status status =
        tkw_set_name(world, entity_of(slot), name == NONE ? NULL : names[name]);
    if (holder != NONE && holder != slot) {
        assert_refused(status, TKW_ERROR_NAME, "");
        return;
    }
    assert_ok(status);
    model.slots[slot].name = name;
}

static bool is_within(int at, int root)
{
    while (at != NONE && at != root)
        at = target_of(at, PARENT);
    return at == root;
}

static void change_parent(int slot, int other)
{
    const bool before =
        other != NONE && other != slot && target_of(other, PARENT) != NONE && roll(2);
    const int parent = before ? target_of(other, PARENT) : other;
    tkw_status (*attach)(tkw_world *, tkw_entity, tkw_entity) =
        before ? tkw_attach_before : tkw_attach;
    const tkw_status status = other == NONE ? tkw_detach(world, entity_of(slot))
                                            : attach(world, entity_of(slot), entity_of(other));
    if (is_within(parent, slot)) {
        assert_refused(status, TKW_ERROR_ARGUMENT, "");
        return;
    }
    assert_ok(status);
    place(slot, PARENT, parent, before ? model.slots[other].rank[PARENT] : model.last_rank + 1);
}

static void change_owner(int slot, relation r, int other)
{
    if (other == slot || (other != NONE && other == target_of(slot, r))) return;
    assert_ok(
        (r == OWNER ? tkw_set_owner : tkw_set_team)(world, entity_of(slot), entity_of(other)));
    append(slot, r, other);
}

static void change_link(int slot, relation r, int other)
{
    if (other != NONE && other == target_of(slot, r)) return;
    const tkw_entity entity = entity_of(slot);
    const tkw_entity target = entity_of(other);
    tkw_entity *stored = tkw_get_value(world, entity, link_types[r]);
    if (other == NONE) {
        assert_ok(tkw_remove_type(world, entity, link_types[r]));
    } else if (stored && roll(2)) {
        *stored = target;
        assert_ok(tkw_touch_type(world, entity, link_types[r]));
    } else {
        assert_ok(tkw_set_value(world, entity, link_types[r], &target));
    }
    append(slot, r, other);
}

static void change_list(int slot, int other)
{
    const tkw_entity entity = entity_of(slot);
    assert_ok(roll(2) ? tkw_list_unlink(world, NODE, entity)
                      : tkw_set(world, entity, Item, {.node.self = entity}));
    model.slots[slot].target[LIST] = NONE;
    if (other == NONE) return;

    if (target_of(other, LIST) != NONE) {
        const bool after = roll(2);
        assert_ok((after ? tkw_list_insert_after : tkw_list_insert_before)(world, NODE, entity,
                                                                           entity_of(other)));
        place(slot, LIST, target_of(other, LIST), model.slots[other].rank[LIST] + after);
        return;
    }
    const int owner = roll(3) ? other : WORLD_LIST;
    const bool front = roll(2);
    assert_ok((front ? tkw_list_push_front
                     : tkw_list_push_back)(world, (tkw_list){NODE, entity_of(owner)}, entity));
    place(slot, LIST, owner, front ? 0 : model.last_rank + 1);
}

static void toggle_spark(int slot)
{
    const tkw_entity entity = entity_of(slot);
    if (model.slots[slot].sparking) return;
    model.slots[slot].sparking = true;
    assert_ok(tkw_has(world, entity, Spark) ? tkw_remove(world, entity, Spark)
                                            : tkw_add(world, entity, Spark));
    model.slots[slot].sparking = false;
}

static void change_something(void)
{
    const int slot = pick(LIVE);
    const int other = roll(6) ? pick(LIVE) : NONE;
    switch (slot == NONE ? 0 : roll(18)) {
    case 0:
    case 1:
    case 2: spawn(); break;
    case 3:
        doom(slot);
        assert_ok(tkw_destroy(world, entity_of(slot)));
        break;
    case 4: change_name(slot); break;
    case 5: change_owner(slot, OWNER, other); break;
    case 6: change_owner(slot, TEAM, other); break;
    case 7: change_link(slot, AIM, other); break;
    case 8: change_link(slot, LEASH, other); break;
    case 9: change_link(slot, BOND, other); break;
    case 10:
    case 11:
    case 12: change_list(slot, other); break;
    case 13:
    case 14: toggle_spark(slot); break;
    default: change_parent(slot, other); break;
    }
}

static void meddle(void)
{
    if (model.nesting == MAX_NESTING) return;
    model.nesting++;
    for (int left = roll(4); left > 0; left--, model.nested_changes++)
        change_something();
    model.nesting--;
}

static void meddle_in_init(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    seen.inits++;
    meddle();
}

static void meddle_in_dispose(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    seen.disposes++;
    meddle();
}

/* The source of `target` that follows the one with this rank. */
static int source_after(relation r, int target, int rank)
{
    int best = NONE;
    for (int i = 0; i < SLOTS; i++) {
        const model_slot *slot = &model.slots[i];
        if (slot->state == LIVE && slot->target[r] == target && slot->rank[r] > rank &&
            (best == NONE || slot->rank[r] < model.slots[best].rank[r]))
            best = i;
    }
    return best;
}

static size_t expect_sources(tkw_iter *iter, relation r, int target, bool deep)
{
    size_t count = 0;
    for (int i = source_after(r, target, -1); i != NONE;
         i = source_after(r, target, model.slots[i].rank[r])) {
        assert_true(tkw_next(iter));
        assert_same(iter->entity, entity_of(i));
        if (deep) expect_sources(iter, r, i, true);
        count++;
    }
    return count;
}

static size_t check_loop(tkw_iter iter, relation r, int target, bool deep)
{
    const size_t count = expect_sources(&iter, r, target, deep);
    assert_false(tkw_next(&iter));
    return count;
}

static void check_list(int owner)
{
    const tkw_list list = {NODE, entity_of(owner)};
    assert_int_equal(check_loop(tkw_list_forward(world, list), LIST, owner, false),
                     tkw_list_count(world, list));
}

static void check_slot(int i)
{
    const tkw_entity entity = entity_of(i);
    const int name = model.slots[i].name;
    if (name == NONE)
        assert_null(tkw_name(world, entity));
    else
        assert_string_equal(tkw_name(world, entity), names[name]);

    assert_same(tkw_parent(world, entity), entity_of(target_of(i, PARENT)));
    assert_same(tkw_owner(world, entity), entity_of(target_of(i, OWNER)));
    assert_same(tkw_team(world, entity), entity_of(target_of(i, TEAM)));
    assert_int_equal(check_loop(tkw_children(world, entity), PARENT, i, false),
                     tkw_child_count(world, entity));
    check_loop(tkw_descendants(world, entity), PARENT, i, true);
    check_loop(tkw_owned_by(world, entity), OWNER, i, false);
    check_loop(tkw_team_members(world, entity), TEAM, i, false);

    for (relation r = AIM; r <= BOND; r++) {
        const tkw_entity *stored = tkw_get_value(world, entity, link_types[r]);
        assert_same(stored ? *stored : NO_ENTITY, entity_of(target_of(i, r)));
        check_loop(tkw_referrers(world, (tkw_key){link_types[r], 0}, entity), r, i, false);
    }
    assert_int_equal(tkw_has(world, entity, Leash), target_of(i, LEASH) != NONE);

    const tkw_node *node = &value_of(entity, Item).node;
    assert_same(node->self, target_of(i, LIST) == NONE ? NO_ENTITY : entity);
    check_list(i);
}

static void check_visit(const tkw_branch *branches, size_t count, void *user)
{
    for (size_t i = 0; i < count; i++) {
        seen.faults += target_of(((Life *)branches[i].value)->value, PARENT) !=
                       ((const Life *)branches[i].parent)->value;
        --*(int *)user;
    }
}

static void check_world(void)
{
    size_t live = 0;
    int children = 0;
    for (int i = 0; i < SLOTS; i++) {
        if (model.slots[i].state != LIVE) continue;
        check_slot(i);
        live++;
        children += target_of(i, PARENT) != NONE;
    }
    check_list(WORLD_LIST);
    for (int name = 0; name < NAMES; name++)
        assert_same(tkw_named(world, names[name]), entity_of(holder_of(name)));
    assert_int_equal(tkw_count(world, NULL), live);
    assert_ok(tkw_propagate(world, Life, check_visit, &children));
    assert_int_equal(children, 0);
    assert_int_equal(seen.faults, 0);
}

static void bury_the_doomed(void)
{
    for (int i = 0; i < SLOTS; i++) {
        if (model.slots[i].state != DOOMED) continue;
        assert_false(tkw_alive(world, entity_of(i)));
        model.slots[i].state = FREE;
    }
}

static uint64_t play(uint32_t seed)
{
    reopen_world();
    memset(&model, 0, sizeof model);
    model.dice = scramble(seed);
    for (int round = 0; round < ROUNDS; round++) {
        change_something();
        bury_the_doomed();
        if (roll(20) == 0) run_steps(1);
        if (roll(100) == 0) assert_ok(tkw_settle(world));
        if (roll(4) == 0) check_world();
    }
    assert_true(model.nested_changes > ROUNDS / 4);
    const uint64_t hash = tkw_hash(world);
    model.nesting = MAX_NESTING;
    close_world();
    assert_int_equal(seen.inits, seen.disposes);
    return hash;
}

TEST(random_changes_from_inside_and_outside_hooks_match_the_model)
{
    for (uint32_t seed = 1; seed <= SEEDS; seed++)
        play(seed);
}

TEST(the_same_changes_give_the_same_hash)
{
    const uint64_t first = play(0);
    assert_int_equal(play(0), first);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
