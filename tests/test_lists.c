/* Intrusive lists. */
#include <string.h>

#include "support/walk.h"

typedef struct {
    int32_t value;
    tkw_node node, other;
} Item;

typedef struct {
    tkw_node node;
} Active;

static void enlist(tkw_ctx *ctx, tkw_entity entity, void *value);
static void note_neighbours(tkw_ctx *ctx, tkw_entity entity, void *value);

TKW_COMPONENT(Item, TKW_FIELDS(Item, value, TKW_NODE(node), TKW_NODE(other)));
TKW_COMPONENT(Active, TKW_FIELDS(Active, TKW_NODE(node)), .init = enlist,
              .dispose = note_neighbours);

#define NODE TKW_KEY(Item, node)
#define ITEMS ((tkw_list){.node = NODE})
#define ITEMS_OF(letter) ((tkw_list){NODE, the(letter)})
#define ACTIVE ((tkw_list){.node = TKW_KEY(Active, node)})

static void enlist(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)value;
    assert_ok(tkw_list_push_back(ctx->world, ACTIVE, entity));
}

static void note_neighbours(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx;
    const tkw_node *node = value;
    note("%c%c%c", node->previous.index ? name_of(node->previous) : '.', name_of(entity),
         node->next.index ? name_of(node->next) : '.');
}

static void push(tkw_list list, const char *letters)
{
    for (; *letters; letters++)
        assert_ok(tkw_list_push_back(world, list, the(*letters)));
}

/* A to F have an Item, and P and Q have none. */
static void line_up(const char *listed)
{
    reopen_world();
    cast("ABCDEFPQ");
    for (const char *letter = "ABCDEF"; *letter; letter++)
        assert_ok(tkw_add(world, the(*letter), Item));
    push(ITEMS, listed);
}

static void assert_list(tkw_list list, const char *expected)
{
    char reversed[16] = "";
    const size_t count = strlen(expected);
    for (size_t i = 0; i < count; i++)
        reversed[i] = expected[count - 1 - i];
    assert_walk(tkw_list_forward(world, list), expected);
    assert_walk(tkw_list_backward(world, list), reversed);
    assert_int_equal(tkw_list_count(world, list), count);
}

TEST(a_list_needs_no_set_up)
{
    assert_list(ITEMS, "");
}

TEST(entities_can_be_pushed_at_either_end)
{
    line_up("AB");
    assert_ok(tkw_list_push_front(world, ITEMS, the('C')));
    assert_list(ITEMS, "CAB");
}

TEST(entities_can_be_inserted_beside_any_other)
{
    line_up("AB");
    assert_ok(tkw_list_insert_before(world, NODE, the('C'), the('A')));
    assert_ok(tkw_list_insert_before(world, NODE, the('D'), the('B')));
    assert_ok(tkw_list_insert_after(world, NODE, the('E'), the('B')));
    assert_ok(tkw_list_insert_after(world, NODE, the('F'), the('C')));
    assert_list(ITEMS, "CFADBE");
}

TEST(a_node_shows_its_place_and_is_blank_once_unlinked)
{
    line_up("");
    push(ITEMS_OF('P'), "ABC");
    const tkw_node *node = &value_of(the('B'), Item).node;
    const tkw_node linked = {the('P'), the('A'), the('C'), the('B')};
    assert_memory_equal(node, &linked, sizeof linked);
    assert_ok(tkw_list_unlink(world, NODE, the('B')));
    assert_same(node->self, NO_ENTITY);
    assert_ok(tkw_list_unlink(world, NODE, the('B')));
    assert_list(ITEMS_OF('P'), "AC");
}

TEST(each_owner_and_each_field_has_a_list_of_its_own)
{
    const tkw_list others = {.node = TKW_KEY(Item, other)};
    line_up("AB");
    push(ITEMS_OF('P'), "CD"), push(ITEMS_OF('E'), "E"), push(others, "DA");
    assert_list(ITEMS, "AB");
    assert_list(ITEMS_OF('P'), "CD");
    assert_list(ITEMS_OF('E'), "E");
    assert_list(ITEMS_OF('Q'), "");
    assert_list(others, "DA");
}

TEST(linking_a_node_twice_is_refused_and_changes_nothing)
{
    line_up("AB");
    assert_rejected(tkw_list_push_back(world, ITEMS, the('A')), TKW_ERROR_ARGUMENT, "Item",
                    "already");
    assert_rejected(tkw_list_push_front(world, ITEMS_OF('P'), the('A')), TKW_ERROR_ARGUMENT,
                    "Item");
    assert_rejected(tkw_list_insert_before(world, NODE, the('B'), the('A')), TKW_ERROR_ARGUMENT,
                    "Item");
    assert_rejected(tkw_list_insert_after(world, NODE, the('A'), the('A')), TKW_ERROR_ARGUMENT,
                    "Item");
    assert_list(ITEMS, "AB");
}

TEST(inserting_beside_an_entity_that_is_in_no_list_is_refused)
{
    line_up("A");
    assert_rejected(tkw_list_insert_before(world, NODE, the('B'), the('C')), TKW_ERROR_ARGUMENT,
                    "list");
    assert_rejected(tkw_list_insert_after(world, NODE, the('B'), the('B')), TKW_ERROR_ARGUMENT,
                    "list");
}

TEST(an_entity_without_the_component_is_refused)
{
    line_up("A");
    assert_rejected(tkw_list_push_back(world, ITEMS, the('P')), TKW_ERROR_MISSING, "Item");
}

TEST(a_dead_entity_or_owner_is_refused)
{
    line_up("A");
    assert_ok(tkw_destroy(world, the('B')));
    assert_rejected(tkw_list_push_back(world, ITEMS, the('B')), TKW_ERROR_HANDLE, "");
    assert_rejected(tkw_list_push_back(world, ITEMS_OF('B'), the('C')), TKW_ERROR_HANDLE, "");
    assert_list(ITEMS_OF('B'), "");
}

TEST(a_field_that_is_not_a_node_is_refused)
{
    line_up("");
    assert_rejected(tkw_list_push_back(world, (tkw_list){.node = TKW_KEY(Item, value)}, the('A')),
                    TKW_ERROR_ARGUMENT, "Item");
    assert_rejected(tkw_list_push_back(world, (tkw_list){0}, the('A')), TKW_ERROR_ARGUMENT, "");
}

TEST(a_value_leaves_its_list_when_it_is_removed_replaced_or_destroyed)
{
    line_up("ABCDE");
    assert_ok(tkw_remove(world, the('A'), Item));
    assert_ok(tkw_set(world, the('C'), Item, {.value = 1}));
    assert_ok(tkw_destroy(world, the('E')));
    assert_list(ITEMS, "BD");
}

TEST(a_copy_of_a_listed_value_is_in_no_list)
{
    line_up("ABC");
    assert_ok(tkw_set(world, the('P'), Item, value_of(the('B'), Item)));
    assert_same(value_of(the('P'), Item).node.self, NO_ENTITY);
    const tkw_entity clone = tkw_clone(world, the('B'));
    assert_same(value_of(clone, Item).node.self, NO_ENTITY);
    assert_ok(tkw_destroy(world, clone));
    push(ITEMS, "P");
    assert_list(ITEMS, "ABCP");
}

TEST(an_owners_list_is_emptied_when_it_dies)
{
    line_up("C");
    push(ITEMS_OF('P'), "AB");
    assert_ok(tkw_destroy(world, the('P')));
    assert_same(value_of(the('A'), Item).node.self, NO_ENTITY);
    assert_list(ITEMS, "C");
    push(ITEMS, "BA");
    assert_list(ITEMS, "CBA");
}

TEST(a_list_survives_rows_that_move)
{
    line_up("FADB");
    assert_ok(tkw_add(world, the('A'), Position));
    assert_ok(tkw_destroy(world, the('C')));
    assert_ok(tkw_enable(world, the('D'), false));
    assert_ok(tkw_settle(world));
    assert_list(ITEMS, "FADB");
}

TEST(init_can_link_a_value_and_dispose_still_sees_it_linked)
{
    cast("ABC");
    for (const char *letter = "ABC"; *letter; letter++)
        assert_ok(tkw_add(world, the(*letter), Active));
    assert_ok(tkw_set(world, the('A'), Active, value_of(the('A'), Active)));
    assert_list(ACTIVE, "BCA");
    assert_ok(tkw_destroy(world, the('C')));
    assert_trace(".AB BCA");
    assert_list(ACTIVE, "BA");
}

static const char *victims;

static void unlink_victims(void)
{
    for (const char *letter = victims; *letter; letter++)
        assert_ok(tkw_list_unlink(world, NODE, the(*letter)));
}

static void destroy_victims(void)
{
    for (const char *letter = victims; *letter; letter++)
        assert_ok(tkw_destroy(world, the(*letter)));
}

static void move_victims(void)
{
    unlink_victims();
    push(ITEMS_OF('P'), victims);
}

/* Takes the victims out in each of three ways, when a walk of A to F is at C. */
static void assert_walks_without(const char *letters, const char *forward, const char *backward)
{
    void (*const ways[])(void) = {unlink_victims, destroy_victims, move_victims};
    victims = letters;
    for (size_t i = 0; i < LENGTH(ways); i++) {
        line_up("ABCDEF");
        assert_string_equal(walk(tkw_list_forward(world, ITEMS), 'C', ways[i]), forward);
        line_up("ABCDEF");
        assert_string_equal(walk(tkw_list_backward(world, ITEMS), 'C', ways[i]), backward);
    }
}

TEST(unlinking_the_current_node_skips_no_other)
{
    assert_walks_without("C", "ABCDEF", "FEDCBA");
}

TEST(unlinking_the_next_node_skips_no_other)
{
    assert_walks_without("D", "ABCEF", "FEDCBA");
    assert_walks_without("B", "ABCDEF", "FEDCA");
}

TEST(unlinking_the_current_node_and_its_neighbours_skips_no_other)
{
    assert_walks_without("CD", "ABCEF", "FEDCBA");
    assert_walks_without("BCD", "ABCEF", "FEDCA");
    assert_walks_without("EDCB", "ABCF", "FEDCA");
    assert_walks_without("ABCDEF", "ABC", "FEDC");
}

static void insert_around_b(void)
{
    assert_ok(tkw_list_insert_before(world, NODE, the('E'), the('B')));
    assert_ok(tkw_list_insert_after(world, NODE, the('F'), the('B')));
}

static void replace_b(void)
{
    insert_around_b();
    assert_ok(tkw_list_unlink(world, NODE, the('B')));
}

TEST(a_walk_yields_what_is_linked_in_ahead_of_it_and_not_behind)
{
    line_up("ABC");
    assert_string_equal(walk(tkw_list_forward(world, ITEMS), 'B', insert_around_b), "ABFC");
    line_up("AB");
    assert_string_equal(walk(tkw_list_forward(world, ITEMS), 'B', insert_around_b), "ABF");
    line_up("ABC");
    assert_string_equal(walk(tkw_list_backward(world, ITEMS), 'B', insert_around_b), "CBEA");
}

TEST(a_walk_yields_what_takes_the_place_of_the_current_node)
{
    line_up("ABC");
    assert_string_equal(walk(tkw_list_forward(world, ITEMS), 'B', replace_b), "ABFC");
}

static void swap_b_for_f(void)
{
    assert_ok(tkw_destroy(world, the('B')));
    push(ITEMS, "F");
}

static void swap_b_for_f_in_front(void)
{
    assert_ok(tkw_destroy(world, the('B')));
    assert_ok(tkw_list_push_front(world, ITEMS, the('F')));
}

static void requeue_b(void)
{
    assert_ok(tkw_list_unlink(world, NODE, the('B')));
    push(ITEMS, "B");
}

TEST(a_walk_that_unlinks_the_last_node_yields_what_it_then_pushes)
{
    line_up("AB");
    assert_string_equal(walk(tkw_list_forward(world, ITEMS), 'B', swap_b_for_f), "ABF");
    line_up("B");
    assert_string_equal(walk(tkw_list_forward(world, ITEMS), 'B', swap_b_for_f), "BF");
    line_up("BA");
    assert_string_equal(walk(tkw_list_backward(world, ITEMS), 'B', swap_b_for_f_in_front), "ABF");
}

TEST(the_last_node_is_not_yielded_again_when_it_is_put_back)
{
    line_up("AB");
    assert_string_equal(walk(tkw_list_forward(world, ITEMS), 'B', requeue_b), "AB");
    line_up("B");
    assert_string_equal(walk(tkw_list_forward(world, ITEMS), 'B', requeue_b), "B");
}

TEST(an_inner_walk_may_unlink_what_the_outer_one_is_at)
{
    line_up("ABCDE");
    for (tkw_iter outer = tkw_list_forward(world, ITEMS); tkw_next(&outer);) {
        note("%c", name_of(outer.entity));
        int left = 2;
        for (tkw_iter inner = tkw_list_forward(world, ITEMS); left-- > 0 && tkw_next(&inner);)
            assert_ok(tkw_list_unlink(world, NODE, inner.entity));
    }
    assert_trace("A C E");
}

TEST(a_walk_ends_when_the_lists_owner_dies)
{
    line_up("");
    push(ITEMS_OF('P'), "ABC");
    victims = "P";
    assert_string_equal(walk(tkw_list_forward(world, ITEMS_OF('P')), 'A', destroy_victims), "A");
}

static void count_items(tkw_batch *batch)
{
    for (tkw_iter it = tkw_list_forward(batch->world, ITEMS); tkw_next(&it);)
        seen.rows++;
}

TEST(a_batch_can_walk_a_list_whose_component_it_looks_up)
{
    line_up("AB");
    spawn_with(Position);
    add_system(.reads = TKW_TYPES(Position), .looks_up = TKW_TYPES(Item), .batch = count_items);
    run_steps(1);
    assert_int_equal(seen.rows, 2);
    add_system(.reads = TKW_TYPES(Position), .batch = count_items);
    assert_refused(tkw_step(world, MS(1)), TKW_ERROR_ACCESS, "Item", ".looks_up");
}

static void try_changes(tkw_world *batch_world)
{
    seen.faults += tkw_list_push_back(batch_world, ITEMS, the('C')) == TKW_ERROR_BUSY;
    seen.faults += tkw_list_unlink(batch_world, NODE, the('A')) == TKW_ERROR_BUSY;
}

TEST(a_batch_cannot_change_a_list)
{
    line_up("AB");
    in_a_batch(try_changes);
    assert_logged(TKW_ERROR_BUSY, "batch");
    assert_int_equal(seen.faults, 2);
    assert_list(ITEMS, "AB");
}

TEST(a_neighbour_must_be_alive_and_have_the_node)
{
    line_up("AB");
    assert_refused(tkw_list_insert_after(world, NODE, the('C'), the('P')), TKW_ERROR_MISSING,
                   "lacks the component");
    assert_ok(tkw_destroy(world, the('B')));
    assert_refused(tkw_list_insert_before(world, NODE, the('C'), the('B')), TKW_ERROR_HANDLE,
                   "dead");
    assert_refused(tkw_list_unlink(world, NODE, the('B')), TKW_ERROR_HANDLE, "dead");
    assert_same(value_of(the('A'), Item).node.next, NO_ENTITY);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
