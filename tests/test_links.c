/* Entity fields that know when their target dies. */
#include "support/walk.h"

enum { LONG = 100000 };

typedef struct {
    tkw_entity target;
} Aim, Leash, Bond, Tether;

typedef struct {
    tkw_entity right, left;
} Hands;

typedef Number Mortal, Avenger, Widow, Faulty;

static void note_death(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)value;
    note("%c", name_of(entity));
    seen.disposes++;
}

static void avenge(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)entity, (void)value;
    assert_ok(tkw_destroy(ctx->world, seen.entity));
}

TKW_COMPONENT(Aim, TKW_FIELDS(Aim, TKW_LINK(target, CLEAR)));
TKW_COMPONENT(Leash, TKW_FIELDS(Leash, TKW_LINK(target, REMOVE)), .dispose = note_death);
TKW_COMPONENT(Tether, TKW_FIELDS(Tether, TKW_LINK(target, REMOVE)), .dispose = avenge);
TKW_COMPONENT(Bond, TKW_FIELDS(Bond, TKW_LINK(target, DESTROY)));
TKW_COMPONENT(Hands, TKW_FIELDS(Hands, TKW_LINK(right, CLEAR), TKW_LINK(left, DESTROY)));
TKW_COMPONENT(Faulty, TKW_FIELDS(Faulty, TKW_LINK(value, CLEAR)));
TKW_COMPONENT(Mortal, TKW_FIELDS(Mortal, value), .dispose = note_death);
TKW_COMPONENT(Avenger, TKW_FIELDS(Avenger, value), .dispose = avenge);

static void point_at_the_dying(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)value;
    assert_ok(tkw_set(ctx->world, the('A'), Aim, {entity}));
}

TKW_COMPONENT(Widow, TKW_FIELDS(Widow, value), .dispose = point_at_the_dying);

static void point(const tkw_type *type, const char *holders, char target)
{
    for (const tkw_entity value = the(target); *holders; holders++)
        assert_ok(tkw_set_value(world, the(*holders), type, &value));
}

#define link(T, holders, target) point(TKW_TYPE_OF(T), holders, target)
#define referrers(T, letter) tkw_referrers(world, TKW_KEY(T, target), the(letter))

static void cast_mortals(const char *letters)
{
    for (cast(letters); *letters; letters++)
        assert_ok(tkw_add(world, the(*letters), Mortal));
}

TEST(a_clear_link_becomes_no_entity_when_its_target_dies)
{
    cast("ABTU");
    link(Aim, "A", 'T'), link(Aim, "B", 'U');
    assert_ok(tkw_destroy(world, the('T')));
    assert_same(value_of(the('A'), Aim).target, NO_ENTITY);
    assert_same(value_of(the('B'), Aim).target, the('U'));
}

TEST(clearing_a_link_counts_as_a_change)
{
    cast("ABTU");
    link(Aim, "A", 'T'), link(Aim, "B", 'U');
    add_system(.query.all = TKW_TYPES(Aim), .changed = TKW_TYPES(Aim), .each = note_each);
    run_steps(1);
    trace_take();
    assert_ok(tkw_destroy(world, the('T')));
    run_steps(1);
    assert_trace(":A");
}

TEST(a_remove_link_takes_its_component_with_its_target)
{
    cast("ABT");
    link(Leash, "BA", 'T');
    assert_ok(tkw_destroy(world, the('T')));
    assert_trace("B A");
    assert_count(0, .all = TKW_TYPES(Leash));
    assert_string_equal(survivors(), "AB");
}

TEST(the_holder_of_a_destroy_link_dies_before_its_target)
{
    cast_mortals("ABCT");
    link(Bond, "AB", 'T'), link(Bond, "C", 'A');
    assert_ok(tkw_destroy(world, the('T')));
    assert_trace("C A B T");
}

TEST(a_target_outlives_its_holder_and_forgets_it)
{
    cast("ABCT");
    link(Bond, "ABC", 'T');
    assert_ok(tkw_destroy(world, the('A')));
    assert_ok(tkw_remove(world, the('B'), Bond));
    assert_walk(referrers(Bond, 'T'), "C");
    assert_ok(tkw_destroy(world, the('T')));
    assert_string_equal(survivors(), "B");
}

TEST(referrers_come_in_the_order_in_which_they_linked)
{
    cast("ABCTU");
    link(Aim, "CAB", 'T');
    assert_walk(referrers(Aim, 'T'), "CAB");
    link(Aim, "A", 'U');
    assert_walk(referrers(Aim, 'T'), "CB");
    assert_walk(referrers(Aim, 'U'), "A");
    assert_walk(referrers(Bond, 'T'), "");
}

TEST(touching_a_link_that_has_not_changed_keeps_its_place)
{
    cast("ABT");
    link(Aim, "AB", 'T');
    assert_ok(tkw_touch(world, the('A'), Aim));
    assert_walk(referrers(Aim, 'T'), "AB");
}

TEST(a_zero_key_gives_the_referrers_of_every_field_in_order_of_name)
{
    cast("ABCT");
    link(Leash, "A", 'T'), link(Bond, "B", 'T'), link(Aim, "CA", 'T');
    assert_walk(tkw_referrers(world, (tkw_key){0}, the('T')), "CABA");
}

TEST(each_link_field_of_a_component_has_its_own_referrers_and_action)
{
    cast("ATU");
    assert_ok(tkw_set(world, the('A'), Hands, {the('T'), the('U')}));
    assert_walk(tkw_referrers(world, TKW_KEY(Hands, right), the('T')), "A");
    assert_walk(tkw_referrers(world, TKW_KEY(Hands, left), the('T')), "");
    assert_ok(tkw_destroy(world, the('T')));
    assert_same(value_of(the('A'), Hands).right, NO_ENTITY);
    assert_ok(tkw_destroy(world, the('U')));
    assert_string_equal(survivors(), "");
}

TEST(a_field_that_is_not_a_link_has_no_referrers_and_says_so)
{
    cast("AT");
    assert_ok(tkw_set(world, the('A'), Target, {the('T')}));
    assert_walk(tkw_referrers(world, TKW_KEY(Target, entity), the('T')), "");
    assert_logged_once(TKW_ERROR_ARGUMENT, "Target");
}

TEST(a_link_must_be_an_entity)
{
    assert_refused(tkw_register(world, Faulty), TKW_ERROR_TYPE, "Faulty", "value");
}

TEST(a_target_that_is_dead_already_is_cleared)
{
    cast("ABT");
    assert_ok(tkw_destroy(world, the('T')));
    link(Aim, "A", 'T'), link(Bond, "B", 'T');
    assert_same(value_of(the('A'), Aim).target, NO_ENTITY);
    assert_same(value_of(the('B'), Bond).target, NO_ENTITY);
}

TEST(a_link_that_is_set_while_its_target_dies_does_not_dangle)
{
    cast("AT");
    assert_ok(tkw_add(world, the('T'), Widow));
    assert_ok(tkw_destroy(world, the('T')));
    assert_same(value_of(the('A'), Aim).target, NO_ENTITY);
}

TEST(a_write_through_a_pointer_counts_once_it_is_touched)
{
    cast("ATU");
    link(Bond, "A", 'T');
    value_of(the('A'), Bond).target = the('U');
    assert_ok(tkw_touch(world, the('A'), Bond));
    assert_walk(referrers(Bond, 'U'), "A");
    assert_ok(tkw_destroy(world, the('T')));
    assert_string_equal(survivors(), "AU");
}

TEST(a_write_that_is_never_touched_leaves_no_dead_referrer)
{
    cast("ABTU");
    link(Aim, "AB", 'T');
    value_of(the('A'), Aim).target = the('U');
    assert_ok(tkw_destroy(world, the('A')));
    assert_walk(referrers(Aim, 'T'), "B");
    assert_walk(referrers(Aim, 'U'), "");
}

static void aim_at_u(tkw_batch *batch)
{
    Aim *aims = tkw_write(batch, Aim);
    for (int i = 0; i < batch->count; i++)
        aims[i].target = the('U');
}

TEST(the_world_learns_of_links_that_a_batch_writes)
{
    cast("ATU");
    link(Aim, "A", 'T');
    add_system(.writes = TKW_TYPES(Aim), .batch = aim_at_u);
    run_steps(1);
    assert_walk(referrers(Aim, 'T'), "");
    assert_walk(referrers(Aim, 'U'), "A");
}

static void bond_to_a_newborn(tkw_world *batch_world)
{
    tkw_set(batch_world, the('A'), Bond, {tkw_spawn(batch_world)});
}

TEST(a_queued_link_may_name_an_entity_that_the_batch_spawned)
{
    cast("A");
    assert_ok(in_a_batch(bond_to_a_newborn));
    assert_ok(tkw_destroy(world, value_of(the('A'), Bond).target));
    assert_string_equal(survivors(), "");
}

TEST(links_that_are_spawned_in_bulk_or_cloned_are_known)
{
    cast("T");
    const Bond bonds[] = {{the('T')}, {NO_ENTITY}, {the('T')}};
    tkw_entity made[LENGTH(bonds)];
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = LENGTH(bonds),
                                                      .types = TKW_TYPES(Bond),
                                                      .values = {bonds},
                                                      .entities = made}));
    named('A', made[0]), named('B', made[2]), named('C', tkw_clone(world, made[0]));
    assert_walk(referrers(Bond, 'T'), "ABC");
    assert_ok(tkw_destroy(world, the('T')));
    assert_int_equal(tkw_count(world, NULL), 1);
}

TEST(a_disabled_holder_is_listed_and_dies_like_any_other)
{
    cast("AT");
    link(Bond, "A", 'T');
    assert_ok(tkw_enable(world, the('A'), false));
    assert_walk(referrers(Bond, 'T'), "A");
    assert_ok(tkw_destroy(world, the('T')));
    assert_string_equal(survivors(), "");
}

TEST(an_entity_may_link_to_itself)
{
    cast_mortals("A");
    link(Aim, "A", 'A'), link(Bond, "A", 'A'), link(Leash, "A", 'A');
    assert_ok(tkw_destroy(world, the('A')));
    assert_trace("A A");
}

TEST(a_cycle_of_destroy_links_dies_once_each)
{
    cast_mortals("ABC");
    link(Bond, "A", 'B'), link(Bond, "B", 'C'), link(Bond, "C", 'A');
    assert_ok(tkw_destroy(world, the('A')));
    assert_trace("B C A");
}

TEST(a_parent_that_is_bound_to_its_child_dies_with_it_and_takes_the_others)
{
    cast_mortals("ABP");
    assert_ok(tkw_attach(world, the('A'), the('P')));
    assert_ok(tkw_attach(world, the('B'), the('P')));
    link(Bond, "P", 'A');
    assert_ok(tkw_destroy(world, the('A')));
    assert_string_equal(survivors(), "");
    assert_int_equal(seen.disposes, 3);
}

static void destroy_long_chain(bool closed, bool with_parents)
{
    const tkw_entity first = spawn_with(Mortal);
    tkw_entity last = first;
    for (int i = 1; i < LONG; i++) {
        const tkw_entity entity = spawn_with(Mortal);
        assert_ok(with_parents && i % 2 ? tkw_attach(world, entity, last)
                                        : tkw_set(world, entity, Bond, {last}));
        last = entity;
    }
    if (closed) assert_ok(tkw_set(world, first, Bond, {last}));
    heap_refuse_all(&world_heap);
    assert_ok(tkw_destroy(world, first));
    assert_int_equal(seen.disposes, LONG);
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(a_long_chain_of_destroy_links_needs_no_stack_or_memory)
{
    destroy_long_chain(false, false);
}

TEST(a_long_cycle_of_destroy_links_and_parents_needs_no_stack_or_memory)
{
    destroy_long_chain(true, true);
}

TEST(a_holder_may_destroy_the_next_holder_as_it_dies)
{
    cast_mortals("ABCT");
    link(Bond, "ABC", 'T');
    seen.entity = the('B');
    assert_ok(tkw_add(world, the('A'), Avenger));
    assert_ok(tkw_destroy(world, the('T')));
    assert_trace("B A C T");
}

TEST(a_dying_holder_may_destroy_its_target)
{
    cast_mortals("ABT");
    link(Bond, "AB", 'T');
    seen.entity = the('T');
    assert_ok(tkw_add(world, the('A'), Avenger));
    assert_ok(tkw_destroy(world, the('A')));
    assert_string_equal(survivors(), "");
    assert_int_equal(seen.disposes, 3);
}

TEST(a_link_that_is_being_removed_may_destroy_its_target)
{
    cast("ABT");
    link(Tether, "AB", 'T');
    seen.entity = the('T');
    assert_ok(tkw_remove(world, the('A'), Tether));
    assert_string_equal(survivors(), "AB");
    assert_count(0, .all = TKW_TYPES(Tether));
}

static void destroy_a_and_b(void)
{
    assert_ok(tkw_destroy(world, the('A')));
    assert_ok(tkw_destroy(world, the('B')));
}

TEST(a_loop_over_referrers_may_destroy_the_current_and_the_next)
{
    cast("ABCDT");
    link(Aim, "ABC", 'T'), link(Bond, "D", 'T');
    assert_string_equal(walk(tkw_referrers(world, (tkw_key){0}, the('T')), 'A', destroy_a_and_b),
                        "ACD");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
