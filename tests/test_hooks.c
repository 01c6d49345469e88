/* The init and dispose hooks, and what a callback may do to the world around it. */
#include "support/trace.h"

/* What the hooks and `removed` of the running test do besides counting. */
typedef void reaction(tkw_entity entity);
static reaction *on_init, *on_dispose, *on_removed;

static void count_init(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    seen.inits++;
    seen.ctx = *ctx;
    assert_ptr_equal(tkw_get_value(world, entity, tkw_type_find(world, "Token")), value);
    note("init:%c%d", name_of(entity), ((Number *)value)->value);
    if (on_init) on_init(entity);
}

static void count_dispose(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx;
    seen.disposes++;
    assert_ptr_equal(tkw_get_value(world, entity, tkw_type_find(world, "Token")), value);
    note("dispose:%c%d", name_of(entity), ((Number *)value)->value);
    if (on_dispose) on_dispose(entity);
}

static void react_to_removal(tkw_ctx *ctx, tkw_entity entity)
{
    note_removed(ctx, entity);
    if (on_removed) on_removed(entity);
}

static void note_alpha(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)value;
    note("alpha%s", tkw_has(ctx->world, entity, Health) ? "" : "(no health)");
}

static void note_zulu(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)value;
    const bool whole = tkw_has_type(ctx->world, entity, tkw_type_find(ctx->world, "Alpha"));
    note("zulu%s", whole ? "" : "(no alpha)");
}

typedef Number Token, Alpha, Zulu;
TKW_COMPONENT(Token, TKW_FIELDS(Token, value), .init = count_init, .dispose = count_dispose);
TKW_COMPONENT(Alpha, TKW_FIELDS(Alpha, value), .dispose = note_alpha);
TKW_COMPONENT(Zulu, TKW_FIELDS(Zulu, value), .dispose = note_zulu, .stable = true);

static tkw_entity spawn_token(char letter, int32_t value)
{
    const tkw_entity e = named(letter, tkw_spawn(world));
    assert_ok(tkw_set(world, e, Token, {value}));
    return e;
}

/* Starts a test with entity A, whose Token is 1, and an empty trace. */
static tkw_entity begin(void)
{
    on_init = on_dispose = on_removed = NULL;
    seen.entity = spawn_token('A', 1);
    assert_trace("init:A1");
    return seen.entity;
}

static tkw_entity begin_watched(void)
{
    const tkw_entity e = begin();
    add_system(.query.all = TKW_TYPES(Token), .removed = react_to_removal);
    run_steps(1);
    return e;
}

static void assert_balanced(void)
{
    assert_int_equal(seen.inits - seen.disposes, tkw_count(world, QUERY(.all = TKW_TYPES(Token))));
    close_world();
    assert_int_equal(seen.inits, seen.disposes);
}

TEST(a_hook_is_given_the_world_and_its_user)
{
    begin();
    assert_ptr_equal(seen.ctx.world, world);
    assert_ptr_equal(seen.ctx.user, &seen);
    assert_int_equal(seen.ctx.system.id, 0);
    assert_int_equal(seen.ctx.delta, 0);
    assert_null(seen.ctx.state);
}

TEST(set_over_a_value_disposes_the_old_and_inits_the_new)
{
    assert_ok(tkw_set(world, begin(), Token, {2}));
    assert_trace("dispose:A1 init:A2");
}

TEST(add_over_a_value_runs_no_hook)
{
    assert_ok(tkw_add(world, begin(), Token));
    assert_trace("");
}

TEST(remove_disposes_once)
{
    const tkw_entity e = begin();
    assert_ok(tkw_remove(world, e, Token));
    assert_ok(tkw_remove(world, e, Token));
    assert_ok(tkw_destroy(world, e));
    assert_trace("dispose:A1");
}

TEST(moving_a_value_runs_no_hook)
{
    const tkw_entity e = begin();
    assert_ok(tkw_add(world, e, Health));
    run_steps(40);
    assert_ok(tkw_settle(world));
    assert_trace("");
}

TEST(bulk_spawn_and_destroy_all_run_each_hook_once)
{
    begin();
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = 1500, .types = TKW_TYPES(Token)}));
    assert_int_equal(seen.inits, 1501);
    assert_ok(tkw_destroy_all(world, NULL));
    assert_int_equal(seen.disposes, 1501);
}

TEST(destroy_runs_removed_and_then_disposes_by_name_while_all_is_readable)
{
    const tkw_entity e = begin_watched();
    assert_ok(tkw_add(world, e, Zulu));
    assert_ok(tkw_add(world, e, Health));
    assert_ok(tkw_add(world, e, Alpha));
    assert_ok(tkw_destroy(world, e));
    assert_trace("-A alpha dispose:A1 zulu");
}

TEST(remove_runs_removed_before_dispose)
{
    assert_ok(tkw_remove(world, begin_watched(), Token));
    assert_trace("-A dispose:A1");
}

static Token outside_value;

static void spoil_outside_value(tkw_entity entity)
{
    (void)entity;
    outside_value.value = -1;
}

TEST(set_copies_its_value_before_any_hook_runs)
{
    const tkw_entity e = begin();
    on_dispose = spoil_outside_value;
    outside_value.value = 2;
    assert_ok(tkw_set_value(world, e, TKW_TYPE_OF(Token), &outside_value));
    assert_int_equal(value_of(e, Token).value, 2);
}

static void add_health(tkw_entity entity)
{
    seen.status = tkw_add(world, entity, Health);
}

TEST(a_pointer_to_a_third_component_survives_an_init_that_adds_a_second)
{
    begin();
    const tkw_entity e = spawn_with(Position);
    Position *position = &value_of(e, Position);
    position->x = 5;
    on_init = add_health;
    assert_ok(tkw_add(world, e, Token));
    assert_true(tkw_has(world, e, Health));
    assert_ptr_equal(tkw_get(world, e, Position), position);
    assert_exactly(position->x, 5);
}

static void destroy_itself(tkw_entity entity)
{
    assert_ok(tkw_destroy(world, entity));
}

static void remove_its_token(tkw_entity entity)
{
    assert_ok(tkw_remove(world, entity, Token));
}

static void set_its_token(tkw_entity entity)
{
    assert_ok(tkw_set(world, entity, Token, {2}));
}

TEST(init_may_destroy_its_entity)
{
    begin();
    on_init = destroy_itself;
    assert_false(tkw_alive(world, spawn_token('B', 2)));
    assert_trace("init:B2 dispose:B2");
}

TEST(init_may_remove_its_component)
{
    begin();
    on_init = remove_its_token;
    assert_false(tkw_has(world, spawn_token('B', 2), Token));
    assert_trace("init:B2 dispose:B2");
}

static void destroy_every_token(tkw_entity entity)
{
    (void)entity;
    on_init = NULL;
    assert_ok(tkw_destroy_all(world, QUERY(.all = TKW_TYPES(Token))));
}

TEST(no_value_of_a_bulk_spawn_is_disposed_without_its_init)
{
    begin();
    on_init = destroy_every_token;
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = 50, .types = TKW_TYPES(Token)}));
    assert_balanced();
}

/* Takes the Token away in each way, and from inside `*slot` takes it away again in each way. */
static void check_taking_twice(reaction **slot)
{
    reaction *const ways[] = {destroy_itself, remove_its_token};
    for (size_t outer = 0; outer < LENGTH(ways); outer++) {
        for (size_t inner = 0; inner < LENGTH(ways); inner++) {
            reopen_world();
            const tkw_entity e = begin_watched();
            *slot = ways[inner];
            ways[outer](e);
            assert_trace("-A dispose:A1");
            assert_false(tkw_has(world, e, Token));
            assert_int_equal(tkw_alive(world, e), outer == 1 && inner == 1);
        }
    }
}

TEST(destroying_or_removing_from_inside_dispose_runs_each_callback_once)
{
    check_taking_twice(&on_dispose);
}

TEST(destroying_or_removing_from_inside_removed_runs_each_callback_once)
{
    check_taking_twice(&on_removed);
}

TEST(a_set_whose_dispose_destroys_the_entity_leaves_no_value_behind)
{
    const tkw_entity e = begin();
    on_dispose = destroy_itself;
    (void)tkw_set(world, e, Token, {2});
    log_clear();
    assert_false(tkw_alive(world, e));
    assert_balanced();
}

static void remove_its_token_once(tkw_entity entity)
{
    on_dispose = NULL;
    remove_its_token(entity);
}

TEST(a_set_whose_dispose_removes_the_component_disposes_once)
{
    const tkw_entity e = begin();
    on_dispose = remove_its_token_once;
    assert_ok(tkw_set(world, e, Token, {2}));
    assert_trace("dispose:A1 init:A2");
    assert_balanced();
}

static void set_its_token_once(tkw_entity entity)
{
    on_dispose = on_removed = NULL;
    (void)tkw_set(world, entity, Token, {3});
    log_clear();
}

TEST(a_set_from_inside_dispose_or_removed_leaves_no_value_undisposed)
{
    reaction *const ways[] = {destroy_itself, remove_its_token, set_its_token};
    for (size_t i = 0; i < 2 * LENGTH(ways); i++) {
        reopen_world();
        const tkw_entity e = begin_watched();
        *(i % 2 ? &on_removed : &on_dispose) = set_its_token_once;
        ways[i / 2](e);
        assert_balanced();
    }
}

TEST(adding_to_an_entity_that_is_being_destroyed_fails_quietly)
{
    const tkw_entity e = begin();
    on_dispose = add_health;
    assert_ok(tkw_destroy(world, e));
    assert_status(seen.status, TKW_ERROR_HANDLE);
    assert_count(0, .all = TKW_TYPES(Health));
}

static void destroy_target(tkw_entity entity)
{
    const Target *target = tkw_get(world, entity, Target);
    if (target && tkw_alive(world, target->entity)) assert_ok(tkw_destroy(world, target->entity));
}

TEST(two_entities_that_destroy_each_other_are_each_disposed_once)
{
    const tkw_entity a = begin();
    const tkw_entity b = spawn_token('B', 2);
    assert_ok(tkw_set(world, a, Target, {b}));
    assert_ok(tkw_set(world, b, Target, {a}));
    on_dispose = destroy_target;
    assert_ok(tkw_destroy(world, a));
    assert_trace("init:B2 dispose:A1 dispose:B2");
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(a_chain_of_hooks_that_ends_is_left_alone)
{
    tkw_entity head = begin();
    for (int i = 0; i < 20; i++) {
        const tkw_entity next = head;
        head = spawn_with(Token);
        assert_ok(tkw_set(world, head, Target, {next}));
    }
    on_dispose = destroy_target;
    assert_ok(tkw_destroy(world, head));
    assert_int_equal(tkw_count(world, NULL), 0);
}

static void spawn_a_crowd_once(tkw_entity entity)
{
    (void)entity;
    on_init = NULL;
    spawn_numbered(20000, TKW_TYPES(Token));
}

TEST(one_hook_that_makes_many_changes_is_not_a_chain)
{
    begin();
    on_init = spawn_a_crowd_once;
    spawn_with(Token);
    assert_count(20002, .all = TKW_TYPES(Token));
}

static tkw_entity spawn_heir(void)
{
    if (seen.inits > FUSE) return NO_ENTITY;
    const tkw_entity heir = tkw_spawn(world);
    if (tkw_alive(world, heir)) (void)tkw_add(world, heir, Token);
    return heir;
}

static void beget_one(tkw_entity entity)
{
    (void)entity;
    spawn_heir();
}

static void beget_two(tkw_entity entity)
{
    beget_one(entity);
    beget_one(entity);
}

static void beget_and_destroy_one(tkw_entity entity)
{
    (void)entity;
    const tkw_entity heir = spawn_heir();
    if (tkw_alive(world, heir)) (void)tkw_destroy(world, heir);
}

static void beget_and_destroy_two(tkw_entity entity)
{
    beget_and_destroy_one(entity);
    beget_and_destroy_one(entity);
}

static void set_it_again(tkw_entity entity)
{
    if (seen.inits <= FUSE) (void)tkw_set(world, entity, Token, {2});
}

static void check_that_the_chain_is_stopped(reaction **slot, reaction *link)
{
    const tkw_entity e = begin();
    *slot = link;
    (void)tkw_set(world, e, Token, {2});
    *slot = NULL;
    assert_in_range(seen.inits, 1, FUSE);
    assert_logged(TKW_ERROR_LIMIT, "chain");

    spawn_with(Token);
    assert_balanced();
}

TEST(an_endless_chain_of_inits_is_stopped)
{
    check_that_the_chain_is_stopped(&on_init, beget_one);
}

TEST(a_branching_chain_of_inits_is_stopped)
{
    check_that_the_chain_is_stopped(&on_init, beget_two);
}

TEST(an_init_that_sets_its_own_component_for_ever_is_stopped)
{
    check_that_the_chain_is_stopped(&on_init, set_it_again);
}

TEST(an_endless_chain_of_disposes_is_stopped_with_none_skipped)
{
    check_that_the_chain_is_stopped(&on_dispose, beget_and_destroy_one);
}

TEST(a_branching_chain_of_disposes_is_stopped_with_none_skipped)
{
    check_that_the_chain_is_stopped(&on_dispose, beget_and_destroy_two);
}

TEST(the_message_about_a_chain_names_the_component_whose_hook_runs)
{
    const tkw_entity e = begin();
    on_init = beget_one;
    (void)tkw_set(world, e, Token, {2});
    assert_logged(TKW_ERROR_LIMIT, "Token");
}

TEST(freeing_a_world_ends_though_every_dispose_spawns)
{
    begin();
    on_dispose = beget_two;
    tkw_world_free(world);
    world = NULL;
    log_clear();
    assert_in_range(seen.inits, 1, FUSE);
    assert_int_equal(seen.inits, seen.disposes);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
