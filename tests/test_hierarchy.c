/* Parents and children. */
#include <string.h>

#include "support/walk.h"

enum { DEEP = 100000 };

typedef struct {
    int32_t local, total;
} Offset, Pinned;

TKW_COMPONENT(Offset, TKW_FIELDS(Offset, local, total));
TKW_COMPONENT(Pinned, TKW_FIELDS(Pinned, local, total), .stable = true);

static void (*last_wish)(tkw_entity dying);

/* Notes the entity, and its parent if that can be read. */
static void note_death(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)value;
    const tkw_entity parent = tkw_parent(ctx->world, entity);
    note("%c%c", name_of(entity), tkw_get(ctx->world, parent, Offset) ? name_of(parent) : '.');
}

static void count_death(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    seen.faults += ((Number *)value)->value != DEEP - ++seen.disposes;
    seen.faults += seen.disposes < DEEP && !tkw_alive(world, tkw_parent(ctx->world, entity));
}

static void grant_wish(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)value;
    last_wish(entity);
}

typedef Number Mortal, Counted, Wish;
TKW_COMPONENT(Mortal, TKW_FIELDS(Mortal, value), .dispose = note_death);
TKW_COMPONENT(Counted, TKW_FIELDS(Counted, value), .dispose = count_death);
TKW_COMPONENT(Wish, TKW_FIELDS(Wish, value), .dispose = grant_wish);

static void adopt(char parent, const char *children)
{
    for (; *children; children++)
        assert_ok(tkw_attach(world, the(*children), the(parent)));
}

/* R has the branches A-B-C and D-E-F, and Z stands alone. Each offset is a bit of its own. */
static void plant(void)
{
    const char *letters = "RABCDEFZ";
    cast("FCZBERDA");
    for (int i = 0; letters[i]; i++) {
        assert_ok(tkw_set(world, the(letters[i]), Offset, {1 << i, 1 << i}));
        assert_ok(tkw_add(world, the(letters[i]), Mortal));
    }
    adopt('B', "C"), adopt('R', "AD"), adopt('A', "B"), adopt('D', "E"), adopt('E', "F");
}

static void wish(char letter, void (*action)(tkw_entity dying))
{
    last_wish = action;
    assert_ok(tkw_add(world, the(letter), Wish));
}

static void add_up(const tkw_branch *branches, size_t count, void *user)
{
    for (size_t i = 0; i < count; i++) {
        Offset *offset = branches[i].value;
        offset->total = ((const Offset *)branches[i].parent)->total + offset->local;
        ++*(int *)user;
    }
}

static int propagate(void)
{
    int visits = 0;
    assert_ok(tkw_propagate(world, Offset, add_up, &visits));
    return visits;
}

static int32_t total(char letter)
{
    propagate();
    return value_of(the(letter), Offset).total;
}

TEST(children_keep_the_order_in_which_they_were_attached)
{
    cast("ABCP");
    adopt('P', "BCA");
    assert_walk(tkw_children(world, the('P')), "BCA");
    assert_int_equal(tkw_child_count(world, the('P')), 3);
    assert_same(tkw_parent(world, the('A')), the('P'));
    assert_same(tkw_parent(world, the('P')), NO_ENTITY);
}

TEST(attaching_a_child_again_makes_it_the_last)
{
    cast("ABCP");
    adopt('P', "ABCA");
    assert_walk(tkw_children(world, the('P')), "BCA");
    assert_int_equal(tkw_child_count(world, the('P')), 3);
}

TEST(attaching_takes_a_child_and_its_branch_from_the_old_parent)
{
    plant();
    adopt('Z', "A");
    assert_walk(tkw_descendants(world, the('R')), "DEF");
    assert_walk(tkw_descendants(world, the('Z')), "ABC");
    assert_int_equal(tkw_child_count(world, the('R')), 1);
}

TEST(a_child_can_go_before_any_sibling)
{
    cast("ABCDP");
    adopt('P', "AB");
    assert_ok(tkw_attach_before(world, the('C'), the('A')));
    assert_ok(tkw_attach_before(world, the('D'), the('B')));
    assert_ok(tkw_attach_before(world, the('D'), the('B')));
    assert_walk(tkw_children(world, the('P')), "CADB");
    assert_ok(tkw_attach_before(world, the('B'), the('C')));
    assert_walk(tkw_children(world, the('P')), "BCAD");
}

TEST(going_before_an_entity_with_no_parent_is_refused)
{
    plant();
    assert_rejected(tkw_attach_before(world, the('A'), the('Z')), TKW_ERROR_ARGUMENT, "parent");
}

TEST(a_cycle_of_parents_is_refused_and_changes_nothing)
{
    plant();
    assert_rejected(tkw_attach(world, the('A'), the('A')), TKW_ERROR_ARGUMENT, "");
    assert_rejected(tkw_attach(world, the('Z'), the('Z')), TKW_ERROR_ARGUMENT, "");
    assert_rejected(tkw_attach(world, the('A'), the('C')), TKW_ERROR_ARGUMENT, "");
    assert_rejected(tkw_attach_before(world, the('R'), the('F')), TKW_ERROR_ARGUMENT, "");
    assert_walk(tkw_descendants(world, the('R')), "ABCDEF");
}

TEST(a_dead_entity_is_neither_parent_nor_child)
{
    plant();
    assert_ok(tkw_destroy(world, the('A')));
    assert_rejected(tkw_attach(world, the('A'), the('R')), TKW_ERROR_HANDLE, "");
    assert_rejected(tkw_attach(world, the('D'), the('A')), TKW_ERROR_HANDLE, "");
    assert_rejected(tkw_attach_before(world, the('D'), the('A')), TKW_ERROR_HANDLE, "");
    assert_rejected(tkw_detach(world, the('A')), TKW_ERROR_HANDLE, "");
    assert_same(tkw_parent(world, the('B')), NO_ENTITY);
    assert_int_equal(tkw_child_count(world, the('A')), 0);
    assert_walk(tkw_children(world, the('A')), "");
    assert_walk(tkw_descendants(world, the('A')), "");
    assert_walk(tkw_children(world, the('R')), "D");
}

TEST(a_world_with_no_hierarchy_has_nothing_to_detach_or_propagate)
{
    const tkw_entity entity = spawn_with(Offset);
    assert_ok(tkw_detach(world, entity));
    assert_walk(tkw_descendants(world, entity), "");
    assert_int_equal(propagate(), 0);
}

TEST(a_root_dies_after_its_descendants_and_each_can_read_its_parent)
{
    plant();
    assert_ok(tkw_destroy(world, the('R')));
    assert_trace("CB BA AR FE ED DR R.");
    assert_string_equal(survivors(), "Z");
}

TEST(freeing_the_world_disposes_children_before_parents)
{
    cast("PA");
    adopt('P', "A");
    assert_ok(tkw_add(world, the('P'), Offset));
    assert_ok(tkw_add(world, the('P'), Mortal));
    assert_ok(tkw_add(world, the('A'), Mortal));
    close_world();
    assert_trace("AP P.");
}

static tkw_entity grow_chain(void)
{
    tkw_entity root = NO_ENTITY;
    for (int32_t depth = 0; depth < DEEP; depth++) {
        const tkw_entity entity = tkw_spawn(world);
        tkw_set(world, entity, Counted, {depth});
        tkw_set(world, entity, Offset, {1, 1});
        if (depth == 0) root = entity;
        if (depth > 0) assert_ok(tkw_attach(world, entity, seen.entity));
        seen.entity = entity;
    }
    return root;
}

TEST(a_chain_100000_deep_is_walked_and_destroyed_with_no_stack_or_memory)
{
    const tkw_entity root = grow_chain();
    for (tkw_iter it = tkw_descendants(world, root); tkw_next(&it);)
        seen.rows++;
    assert_int_equal(seen.rows, DEEP - 1);
    assert_int_equal(propagate(), DEEP - 1);
    assert_int_equal(value_of(seen.entity, Offset).total, DEEP);
    assert_refused(tkw_attach(world, root, seen.entity), TKW_ERROR_ARGUMENT, "");
    heap_refuse_all(&world_heap);
    assert_ok(tkw_destroy(world, root));
    assert_int_equal(seen.disposes, DEEP);
    assert_int_equal(seen.faults, 0);
}

TEST(a_detached_child_outlives_its_parent_and_no_longer_includes_its_offset)
{
    plant();
    assert_int_equal(total('C'), 1 + 2 + 4 + 8);
    assert_ok(tkw_detach(world, the('B')));
    value_of(the('B'), Offset).total = 4;
    assert_int_equal(total('C'), 4 + 8);
    assert_ok(tkw_destroy(world, the('R')));
    assert_string_equal(survivors(), "BCZ");
    assert_int_equal(total('C'), 4 + 8);
}

static void destroy_root(tkw_entity dying)
{
    (void)dying;
    assert_ok(tkw_destroy(world, the('R')));
}

TEST(a_dying_child_may_destroy_its_ancestor)
{
    plant();
    wish('C', destroy_root);
    assert_ok(tkw_destroy(world, the('B')));
    assert_string_equal(survivors(), "Z");
    assert_int_equal(strlen(trace_take()), strlen("CB BA AR FE ED DR R."));
}

static void destroy_cousin(tkw_entity dying)
{
    (void)dying;
    assert_ok(tkw_destroy(world, the('E')));
}

TEST(a_dying_child_may_destroy_one_whose_turn_has_not_come)
{
    plant();
    wish('C', destroy_cousin);
    assert_ok(tkw_destroy(world, the('R')));
    assert_trace("CB FE ED BA AR DR R.");
}

static void rescue_cousin(tkw_entity dying)
{
    (void)dying;
    adopt('Z', "E");
}

TEST(a_hook_can_rescue_a_branch_whose_turn_has_not_come)
{
    plant();
    wish('C', rescue_cousin);
    assert_ok(tkw_destroy(world, the('R')));
    assert_string_equal(survivors(), "EFZ");
    assert_walk(tkw_descendants(world, the('Z')), "EF");
}

static void take_a_child(tkw_entity dying)
{
    seen.status = tkw_attach(world, the('Z'), dying);
    log_clear();
}

TEST(a_dying_entity_takes_no_child)
{
    plant();
    wish('A', take_a_child);
    assert_ok(tkw_destroy(world, the('R')));
    assert_status(seen.status, TKW_ERROR_HANDLE);
    assert_string_equal(survivors(), "Z");
    assert_same(tkw_parent(world, the('Z')), NO_ENTITY);
}

static void run_away(tkw_entity dying)
{
    tkw_detach(world, tkw_parent(world, dying));
    tkw_attach(world, dying, the('Z'));
    log_clear();
}

TEST(a_hook_that_rearranges_the_dying_saves_none_of_them)
{
    plant();
    wish('C', run_away);
    assert_ok(tkw_destroy(world, the('R')));
    assert_string_equal(survivors(), "Z");
    assert_int_equal(tkw_child_count(world, the('Z')), 0);
}

static void destroy_a(void)
{
    assert_ok(tkw_destroy(world, the('A')));
}

static void destroy_b(void)
{
    assert_ok(tkw_destroy(world, the('B')));
}

static void detach_a(void)
{
    assert_ok(tkw_detach(world, the('A')));
}

static void destroy_r(void)
{
    destroy_root(NO_ENTITY);
}

static void adopt_z(void)
{
    adopt('E', "Z");
}

static const char *descend(char at, void (*meddle)(void))
{
    reopen_world();
    plant();
    return walk(tkw_descendants(world, the('R')), at, meddle);
}

TEST(a_descent_skips_only_the_branch_that_it_destroys_or_detaches)
{
    assert_string_equal(descend('A', destroy_a), "ADEF");
    assert_string_equal(descend('A', destroy_b), "ADEF");
    assert_string_equal(descend('A', detach_a), "ADEF");
    assert_string_equal(descend('C', destroy_b), "ABCDEF");
}

TEST(a_descent_goes_on_when_an_ancestor_of_the_current_entity_leaves)
{
    assert_string_equal(descend('C', destroy_a), "ABCDEF");
    assert_string_equal(descend('B', detach_a), "ABDEF");
}

TEST(a_descent_ends_when_its_root_dies)
{
    assert_string_equal(descend('B', destroy_r), "AB");
}

TEST(a_descent_yields_what_is_attached_ahead_of_it)
{
    assert_string_equal(descend('B', adopt_z), "ABCDEFZ");
    assert_string_equal(descend('F', adopt_z), "ABCDEFZ");
}

static void swap_c_for_z(void)
{
    assert_ok(tkw_destroy(world, the('C')));
    adopt('B', "Z");
}

TEST(a_descent_yields_what_replaces_an_only_child)
{
    assert_string_equal(descend('C', swap_c_for_z), "ABCZDEF");
}

TEST(a_loop_goes_on_after_destroying_a_large_branch)
{
    plant();
    for (int i = 0; i < 1000; i++)
        assert_ok(tkw_attach(world, tkw_spawn(world), the('B')));
    assert_string_equal(walk(tkw_descendants(world, the('R')), 'A', destroy_a), "ADEF");
}

TEST(a_descent_stays_below_its_root_and_includes_the_disabled)
{
    plant();
    assert_ok(tkw_enable(world, the('B'), false));
    assert_walk(tkw_descendants(world, the('A')), "BC");
}

TEST(a_loop_over_children_that_is_used_across_a_step_ends_with_a_message)
{
    plant();
    tkw_iter it = tkw_children(world, the('R'));
    assert_true(tkw_next(&it));
    run_steps(1);
    assert_false(tkw_next(&it));
    assert_int_equal(log_count(), 1);
    log_clear();
}

TEST(propagation_visits_each_child_once_after_its_parent)
{
    plant();
    assert_int_equal(propagate(), 6);
    assert_int_equal(value_of(the('F'), Offset).total, 1 + 16 + 32 + 64);
    assert_int_equal(value_of(the('Z'), Offset).total, 128);
}

TEST(propagation_passes_over_an_entity_that_lacks_the_component)
{
    plant();
    propagate();
    assert_ok(tkw_remove(world, the('B'), Offset));
    assert_int_equal(total('C'), 1 + 2 + 8);
    assert_ok(tkw_set(world, the('B'), Offset, {1000, 0}));
    assert_int_equal(total('C'), 1 + 2 + 1000 + 8);
}

TEST(propagation_follows_changes_of_parent_and_rows_that_have_moved)
{
    plant();
    propagate();
    adopt('Z', "B");
    assert_int_equal(total('C'), 128 + 4 + 8);
    assert_ok(tkw_destroy(world, the('D')));
    assert_int_equal(propagate(), 3);
    assert_ok(tkw_add(world, the('B'), Position));
    assert_ok(tkw_settle(world));
    value_of(the('Z'), Offset).total = 0;
    assert_int_equal(total('C'), 4 + 8);
    assert_ok(tkw_destroy(world, the('A')));
    run_steps(100);
    value_of(the('B'), Offset).local = 0;
    assert_int_equal(total('C'), 8);
}

TEST(two_components_propagate_in_turn_and_one_may_be_stable)
{
    plant();
    assert_ok(tkw_set(world, the('R'), Pinned, {5, 5}));
    assert_ok(tkw_set(world, the('F'), Pinned, {7, 0}));
    for (int round = 0; round < 2; round++) {
        assert_ok(tkw_propagate(world, Pinned, add_up, &seen.calls));
        assert_int_equal(propagate(), 6);
    }
    assert_int_equal(seen.calls, 2);
    assert_int_equal(value_of(the('F'), Pinned).total, 12);
}

static void try_to_destroy(const tkw_branch *branches, size_t count, void *user)
{
    (void)branches, (void)count, (void)user;
    seen.status = tkw_destroy(world, the('R'));
}

TEST(a_visit_cannot_change_the_world)
{
    plant();
    tkw_propagate(world, Offset, try_to_destroy, NULL);
    assert_status(seen.status, TKW_ERROR_BUSY);
    assert_logged(TKW_ERROR_BUSY, "");
    assert_string_equal(survivors(), "ABCDEFRZ");
}

TEST(propagation_needs_a_visit)
{
    plant();
    assert_rejected(tkw_propagate(world, Offset, NULL, NULL), TKW_ERROR_ARGUMENT, "");
}

static void queue_changes(tkw_world *batch_world)
{
    const tkw_entity middle = tkw_spawn(batch_world);
    tkw_attach(batch_world, middle, the('Z'));
    tkw_attach(batch_world, the('E'), middle);
    tkw_detach(batch_world, the('A'));
    seen.entity = tkw_parent(batch_world, the('A'));
}

TEST(a_batch_queues_attach_and_detach_even_of_what_it_spawns)
{
    plant();
    assert_ok(in_a_batch(queue_changes));
    assert_same(seen.entity, the('R'));
    assert_walk(tkw_descendants(world, the('Z')), "?EF");
    assert_walk(tkw_descendants(world, the('R')), "D");
}

static void queue_a_cycle(tkw_world *batch_world)
{
    tkw_attach(batch_world, the('Z'), the('C'));
    tkw_attach(batch_world, the('R'), the('Z'));
}

TEST(a_queued_attach_that_would_close_a_cycle_is_refused)
{
    plant();
    in_a_batch(queue_a_cycle);
    assert_logged_once(TKW_ERROR_ARGUMENT, "");
    assert_walk(tkw_descendants(world, the('R')), "ABCZDEF");
}

static void add_parent_number(const tkw_branch *branches, size_t count, void *user)
{
    (void)user;
    for (size_t i = 0; i < count; i++) {
        ((Number *)branches[i].value)->value = ((const Number *)branches[i].parent)->value + 1;
    }
}

TEST(propagation_follows_values_that_settling_moves)
{
    const tkw_entity *entities = spawn_numbered(3000, (tkw_types){0});
    for (int i = 2001; i < 3000; i++)
        assert_ok(tkw_attach(world, entities[i], entities[i - 1]));
    assert_ok(tkw_settle(world));
    for (int i = 0; i < 2000; i += 2)
        assert_ok(tkw_destroy(world, entities[i]));
    for (int round = 0; round < 3; round++) {
        value_of(entities[2000], Number).value = round;
        assert_ok(tkw_propagate(world, Number, add_parent_number, NULL));
        assert_int_equal(value_of(entities[2999], Number).value, 999 + round);
        assert_ok(tkw_settle(world));
    }
}

TEST(the_first_of_any_loop_is_an_entity_or_none)
{
    const tkw_entity parent = spawn_with(Number), elder = tkw_spawn(world);
    assert_same(tkw_first(tkw_children(world, parent)), NO_ENTITY);
    assert_ok(tkw_attach(world, elder, parent));
    assert_ok(tkw_attach(world, tkw_spawn(world), parent));
    assert_same(tkw_first(tkw_children(world, parent)), elder);
    assert_same(tkw_first(tkw_iterate(world, QUERY(.all = TKW_TYPES(Number)))), parent);
    assert_same(tkw_first(tkw_iterate(world, QUERY(.all = TKW_TYPES(Position)))), NO_ENTITY);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
