/* Services, the look-up by type and name, and injection. */
#include "support/timeline.h"

typedef Number Score;

typedef struct {
    TKW_REF(Position) position;
} Mover, Follower;

typedef struct {
    TKW_REF(Score) score;
} Scorer, Fan;

typedef struct {
    Score *score;
    Position *player;
    int32_t runs;
} Referee;

static void read_position(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)entity;
    seen.inits++;
    seen.flag = tkw_use(ctx->world, ((Mover *)value)->position, Position) != NULL;
}

TKW_DESCRIBE(Score, TKW_FIELDS(Score, value), TKW_DEFAULTS(Score, {10}));
TKW_COMPONENT(Mover, TKW_FIELDS(Mover, TKW_NEEDS(position, Position, NULL)), .init = read_position);
TKW_COMPONENT(Follower, TKW_FIELDS(Follower, TKW_NEEDS(position, Position, "player")));
TKW_COMPONENT(Scorer, TKW_FIELDS(Scorer, TKW_NEEDS(score, Score, NULL)));
TKW_COMPONENT(Fan, TKW_FIELDS(Fan, TKW_WANTS(score, Score, "home")));
TKW_DESCRIBE(Referee, TKW_FIELDS(Referee, TKW_NEEDS(score, Score, NULL),
                                 TKW_WANTS(player, Position, "player"), runs));

#define add_service(T, ...) \
    ((T *)tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(T), __VA_ARGS__}))
#define remove_service(T, name) tkw_service_remove(world, TKW_TYPE_OF(T), name)
#define score_of(entity, T) tkw_use(world, value_of(entity, T).score, Score)
#define position_of(entity, T) tkw_use(world, value_of(entity, T).position, Position)

static tkw_entity spawn_player(float x)
{
    const tkw_entity player = tkw_spawn(world);
    assert_ok(tkw_set(world, player, Position, {x, 0}));
    assert_ok(tkw_set_name(world, player, "player"));
    return player;
}

TEST(a_service_starts_as_its_defaults_or_a_copy_of_its_value)
{
    Score start = {3};
    assert_int_equal(add_service(Score, .name = "plain")->value, 10);
    const Score *copied = add_service(Score, .name = "copied", .value = &start);
    start.value = 4;
    assert_int_equal(copied->value, 3);
}

TEST(a_service_keeps_its_address_and_its_alignment)
{
    const Aligned *service = add_service(Aligned, .name = "first");
    for (int i = 0; i < 26; i++)
        assert_non_null(add_service(Aligned, .name = (char[]){(char)('a' + i), '\0'}));
    run_steps(2);
    assert_ptr_equal(tkw_find(world, Aligned, "first"), service);
    assert_true(is_aligned(service, _Alignof(Aligned)));
}

TEST(finding_nothing_is_not_an_error_and_registers_nothing)
{
    assert_null(tkw_find(world, Score, NULL));
    assert_null(tkw_find(world, Score, "home"));
    assert_null(tkw_type_find(world, "Score"));
}

TEST(a_name_is_needed_only_to_tell_services_apart)
{
    const Score *home = add_service(Score, .name = "home");
    assert_ptr_equal(tkw_find(world, Score, NULL), home);
    const Score *away = add_service(Score, .name = "away");
    assert_ptr_equal(tkw_find(world, Score, "away"), away);
    assert_null(tkw_find(world, Score, NULL));
    const Score *nameless = add_service(Score, .name = NULL);
    assert_ptr_equal(tkw_find(world, Score, NULL), nameless);
    assert_null(tkw_find(world, Score, "other"));
}

TEST(a_duplicate_service_is_refused_and_changes_nothing)
{
    const Score *home = add_service(Score, .name = "home");
    add_service(Score, .name = NULL);
    const uint64_t hash = tkw_hash(world);
    assert_null(add_service(Score, .name = "home", .value = &(Score){1}));
    assert_logged_once(TKW_ERROR_NAME, "Score", "home");
    assert_null(add_service(Score, .name = NULL));
    assert_logged_once(TKW_ERROR_NAME, "Score");
    assert_ptr_equal(tkw_find(world, Score, "home"), home);
    assert_int_equal(tkw_hash(world), hash);
}

TEST(a_faulty_service_description_is_refused)
{
    Score score = {1};
    assert_null(tkw_service_add(world, NULL));
    assert_logged_once(TKW_ERROR_ARGUMENT, "");
    assert_null(tkw_service_add(world, &(tkw_service_desc){.name = "typeless"}));
    assert_logged_once(TKW_ERROR_ARGUMENT, "");
    assert_null(add_service(Score, .value = &score, .resource = &score));
    assert_logged_once(TKW_ERROR_ARGUMENT, "resource");
    assert_refused(remove_service(Score, "home"), TKW_ERROR_NAME, "Score");
}

TEST(a_service_is_hashed_and_a_resource_is_left_alone)
{
    static Score outside;
    Score *inside = add_service(Score, .name = "inside");
    const uint64_t hash = tkw_hash(world);
    assert_ptr_equal(add_service(Score, .name = "outside", .resource = &outside), &outside);
    assert_ptr_equal(tkw_find(world, Score, "outside"), &outside);
    outside.value++;
    assert_int_equal(tkw_hash(world), hash);
    inside->value++;
    assert_int_not_equal(tkw_hash(world), hash);
}

TEST(a_removed_service_is_gone_but_its_memory_holds_until_the_next_step)
{
    const Score *score = add_service(Score, .name = "home");
    assert_ok(remove_service(Score, "home"));
    assert_null(tkw_find(world, Score, "home"));
    assert_non_null(add_service(Score, .name = "home", .value = &(Score){1}));
    assert_int_equal(score->value, 10);
}

static void keep_state(tkw_ctx *ctx)
{
    seen.ctx = *ctx;
    seen.flag = tkw_find(ctx->world, Score, NULL) == ctx->state;
}

TEST(the_type_of_a_systems_state_finds_it_until_the_system_is_removed)
{
    const tkw_system system = add_system(.state = TKW_TYPE_OF(Score), .update = keep_state);
    run_steps(1);
    assert_true(seen.flag);
    assert_ok(tkw_system_remove(world, system));
    assert_null(tkw_find(world, Score, NULL));
    add_system(.state = TKW_TYPE_OF(Score), .update = keep_state);
}

TEST(a_second_system_or_a_service_with_the_type_of_a_state_is_refused)
{
    add_system(.name = "first", .state = TKW_TYPE_OF(Score), .update = keep_state);
    const uint64_t hash = tkw_hash(world);
    assert_not_added(.name = "second", .state = TKW_TYPE_OF(Score), .update = keep_state);
    assert_logged_once(TKW_ERROR_NAME, "second", "Score");
    assert_null(add_service(Score, .name = NULL));
    assert_logged_once(TKW_ERROR_NAME, "Score");
    assert_null(add_service(Score, .name = "home"));
    assert_logged_once(TKW_ERROR_NAME, "Score", "first");
    assert_int_equal(tkw_hash(world), hash);
}

TEST(a_state_with_the_type_of_a_service_is_refused)
{
    add_service(Score, .name = "home");
    assert_not_added(.name = "keeper", .state = TKW_TYPE_OF(Score), .update = keep_state);
    assert_logged_once(TKW_ERROR_NAME, "keeper", "Score");
}

TEST(a_type_and_an_entitys_name_find_its_component)
{
    const tkw_entity player = spawn_player(1);
    assert_ptr_equal(tkw_find(world, Position, "player"), tkw_get(world, player, Position));
    assert_null(tkw_find(world, Velocity, "player"));
    assert_null(tkw_find(world, Position, NULL));
    const Position *service = add_service(Position, .name = "player");
    assert_ptr_equal(tkw_find(world, Position, "player"), service);
}

TEST(an_entitys_scope_gives_the_sibling_then_falls_back_to_the_world)
{
    const Health *shared = add_service(Health, .name = "shared");
    const tkw_entity e = spawn_with(Health);
    assert_ptr_equal(tkw_find_from(world, e, Health, NULL), tkw_get(world, e, Health));
    assert_ptr_equal(tkw_find_from(world, e, Health, "shared"), shared);
    assert_ok(tkw_remove(world, e, Health));
    assert_ptr_equal(tkw_find_from(world, e, Health, NULL), shared);
}

TEST(a_sibling_is_injected_before_init)
{
    const tkw_entity e = spawn_with(Position, Mover);
    assert_true(seen.flag);
    assert_ptr_equal(position_of(e, Mover), tkw_get(world, e, Position));
}

TEST(a_missing_need_says_who_needed_what_and_changes_nothing)
{
    assert_ok(tkw_register(world, Mover));
    const tkw_entity e = tkw_spawn(world);
    const uint64_t hash = tkw_hash(world);
    assert_refused(tkw_add(world, e, Mover), TKW_ERROR_MISSING, "Mover", "Position");
    assert_refused(tkw_add(world, e, Follower), TKW_ERROR_MISSING, "Follower", "Position",
                   "player");
    assert_false(tkw_has(world, e, Mover));
    assert_int_equal(seen.inits, 0);
    assert_int_equal(tkw_hash(world), hash);
}

TEST(a_set_over_a_value_whose_need_has_gone_keeps_the_old_one)
{
    const tkw_entity e = spawn_with(Position, Mover);
    assert_ok(tkw_remove(world, e, Position));
    assert_refused(tkw_set(world, e, Mover, value_of(e, Mover)), TKW_ERROR_MISSING, "Mover");
    assert_true(tkw_has(world, e, Mover));
}

TEST(a_bulk_spawn_finds_siblings_among_its_own_types)
{
    tkw_entity made[3];
    assert_ok(tkw_spawn_many(
        world,
        &(tkw_spawn_desc){.count = 3, .types = TKW_TYPES(Mover, Position), .entities = made}));
    for (int i = 0; i < 3; i++)
        assert_ptr_equal(position_of(made[i], Mover), tkw_get(world, made[i], Position));
}

TEST(a_bulk_spawn_with_a_missing_need_spawns_nothing)
{
    const tkw_spawn_desc desc = {.count = 3, .types = TKW_TYPES(Mover, Health)};
    assert_refused(tkw_spawn_many(world, &desc), TKW_ERROR_MISSING, "Mover", "Position");
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(a_clone_and_a_moved_value_refer_to_their_new_siblings)
{
    const tkw_entity original = spawn_with(Position, Mover), other = spawn_with(Position);
    const tkw_entity clone = tkw_clone(world, original);
    assert_ptr_equal(position_of(clone, Mover), tkw_get(world, clone, Position));
    assert_ok(tkw_move(world, original, other, Mover));
    assert_ptr_equal(position_of(other, Mover), tkw_get(world, other, Position));
}

TEST(a_move_to_an_entity_that_lacks_a_need_leaves_the_giver_as_it_was)
{
    const tkw_entity giver = spawn_with(Position, Mover);
    assert_refused(tkw_move(world, giver, tkw_spawn(world), Mover), TKW_ERROR_MISSING, "Mover");
    assert_true(tkw_has(world, giver, Mover));
}

TEST(a_reference_follows_its_target_through_settling)
{
    const tkw_entity player = spawn_player(5), follower = spawn_with(Follower);
    assert_ok(tkw_add(world, player, Grid));
    assert_ok(tkw_settle(world));
    assert_ptr_equal(position_of(follower, Follower), tkw_get(world, player, Position));
}

TEST(a_reference_to_a_dead_entity_is_null_though_another_takes_its_name)
{
    const tkw_entity player = spawn_player(5), follower = spawn_with(Follower);
    assert_ok(tkw_destroy(world, player));
    spawn_player(6);
    assert_null(position_of(follower, Follower));
}

TEST(a_reference_to_a_removed_service_is_null)
{
    const Score *score = add_service(Score, .name = NULL);
    const tkw_entity e = spawn_with(Scorer);
    assert_ptr_equal(score_of(e, Scorer), score);
    assert_ok(remove_service(Score, NULL));
    run_steps(1);
    add_service(Score, .name = "another");
    assert_null(score_of(e, Scorer));
}

TEST(a_reference_to_the_state_of_a_removed_system_is_null)
{
    const tkw_system system = add_system(.state = TKW_TYPE_OF(Score), .update = keep_state);
    const tkw_entity e = spawn_with(Scorer);
    assert_int_equal(score_of(e, Scorer)->value, 10);
    assert_ok(tkw_system_remove(world, system));
    assert_null(score_of(e, Scorer));
}

TEST(a_want_that_finds_nothing_stays_null_until_it_is_set_again)
{
    const tkw_entity e = spawn_with(Fan);
    const Score *home = add_service(Score, .name = "home");
    assert_null(score_of(e, Fan));
    assert_ok(tkw_set(world, e, Fan, value_of(e, Fan)));
    assert_ptr_equal(score_of(e, Fan), home);
}

TEST(a_reference_used_as_another_type_gives_nothing)
{
    add_service(Score, .name = NULL);
    const tkw_ref ref = value_of(spawn_with(Scorer), Scorer).score.ref;
    assert_ok(tkw_register(world, Grid));
    assert_null(tkw_use_ref(world, ref, TKW_TYPE_OF(Grid)));
}

static void check_pointers(tkw_ctx *ctx)
{
    const Referee *referee = ctx->state;
    seen.calls++;
    assert_ptr_equal(referee->score, tkw_find(ctx->world, Score, NULL));
    assert_ptr_equal(referee->player, tkw_find(ctx->world, Position, "player"));
}

TEST(a_systems_pointers_are_fresh_in_each_of_its_callbacks)
{
    add_service(Score, .name = NULL);
    add_system(.state = TKW_TYPE_OF(Referee), .init = check_pointers, .begin = check_pointers,
               .update = check_pointers, .end = check_pointers, .dispose = check_pointers);
    const tkw_entity player = spawn_player(1);
    run_steps(1);
    assert_ok(tkw_add(world, player, Grid));
    assert_ok(tkw_settle(world));
    assert_ok(remove_service(Score, NULL));
    run_steps(1);
    close_world();
    assert_int_equal(seen.calls, 8);
}

static void check_then_kill_player(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    check_pointers(ctx);
    if (tkw_alive(ctx->world, seen.entity)) assert_ok(tkw_destroy(ctx->world, seen.entity));
}

TEST(a_systems_pointer_is_null_for_the_next_member_once_its_target_dies)
{
    add_service(Score, .name = NULL);
    seen.entity = spawn_player(1);
    spawn_numbered(3, TKW_TYPES(Enemy));
    add_system(.state = TKW_TYPE_OF(Referee), .query.all = TKW_TYPES(Enemy),
               .each = check_then_kill_player);
    run_steps(1);
    assert_int_equal(seen.calls, 3);
}

TEST(a_system_with_a_missing_need_is_refused)
{
    const uint64_t hash = tkw_hash(world);
    assert_not_added(.name = "referee", .state = TKW_TYPE_OF(Referee), .init = check_pointers,
                     .update = check_pointers);
    assert_logged_once(TKW_ERROR_MISSING, "referee", "Score");
    assert_int_equal(seen.calls, 0);
    assert_int_equal(tkw_system_find(world, "referee").id, 0);
    assert_int_equal(tkw_hash(world), hash);
}

static void score_rows(tkw_batch *batch)
{
    const Referee *referee = batch->state;
    referee->score->value += batch->count;
}

TEST(a_serial_batch_changes_an_injected_service)
{
    const Score *score = add_service(Score, .name = NULL);
    spawn_numbered(2500, TKW_TYPES(Enemy));
    add_system(.state = TKW_TYPE_OF(Referee), .reads = TKW_TYPES(Number), .serial = true,
               .batch = score_rows);
    run_steps(1);
    assert_int_equal(score->value, 2510);
}

static void look_for_player(tkw_batch *batch)
{
    seen.flag = tkw_find(batch->world, Position, "player") != NULL;
}

TEST(a_batch_finds_a_component_only_if_it_looks_it_up)
{
    spawn_player(1);
    spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .looks_up = TKW_TYPES(Position),
               .batch = look_for_player);
    run_steps(1);
    assert_true(seen.flag);
    add_system(.name = "spy", .reads = TKW_TYPES(Number), .batch = look_for_player);
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_ACCESS);
    assert_logged(TKW_ERROR_ACCESS, "spy", "Position");
}

static void change_services(tkw_batch *batch)
{
    seen.flag = tkw_service_add(batch->world, &(tkw_service_desc){.type = TKW_TYPE_OF(Health)});
    seen.status = tkw_service_remove(batch->world, TKW_TYPE_OF(Score), NULL);
}

TEST(a_batch_cannot_add_or_remove_a_service)
{
    add_service(Score, .name = NULL);
    spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = change_services);
    (void)tkw_step(world, MS(1));
    assert_logged(TKW_ERROR_BUSY, "");
    assert_false(seen.flag);
    assert_status(seen.status, TKW_ERROR_BUSY);
    assert_non_null(tkw_find(world, Score, NULL));
}

static void queue_mover(tkw_batch *batch)
{
    (void)tkw_add(batch->world, tkw_batch_entity(batch, 0), Position);
    (void)tkw_add(batch->world, tkw_batch_entity(batch, 0), Mover);
}

TEST(a_queued_component_is_injected_when_it_applies)
{
    const tkw_entity e = spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = queue_mover);
    run_steps(1);
    assert_ptr_equal(position_of(e, Mover), tkw_get(world, e, Position));
}

typedef struct {
    tkw_ref other;
} Hen, Egg;

static void note_hen(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity;
    note("hen%d", ((Hen *)value)->other.entity.index != 0);
}

static void note_egg(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity;
    note("egg%d", ((Egg *)value)->other.entity.index != 0);
}

TKW_EXTERN(Egg);
TKW_COMPONENT(Hen, TKW_FIELDS(Hen, TKW_NEEDS(other, Egg, NULL)), .init = note_hen);
TKW_COMPONENT(Egg, TKW_FIELDS(Egg, TKW_WANTS(other, Hen, NULL)), .init = note_egg);

TEST(of_two_components_that_inject_each_other_the_one_that_is_needed_comes_first)
{
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = 1, .types = TKW_TYPES(Hen, Egg)}));
    assert_trace("egg0 hen1");
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = 1, .types = TKW_TYPES(Egg, Hen)}));
    assert_trace("egg0 hen1");
}

typedef struct {
    Number *number;
} Pointer;
TKW_COMPONENT(Pointer, TKW_FIELDS(Pointer, TKW_WANTS(number, Number, NULL)));

TEST(a_component_cannot_have_an_injected_pointer_nor_a_systems_state_a_reference)
{
    const tkw_entity entity = spawn_with(Number);
    assert_refused(tkw_add(world, entity, Pointer), TKW_ERROR_TYPE, "Pointer.number", "TKW_REF");
    assert_refused(
        tkw_spawn_many(world, &(tkw_spawn_desc){.count = 2, .types = TKW_TYPES(Pointer)}),
        TKW_ERROR_TYPE, "Pointer.number", "TKW_REF");
    assert_int_equal(tkw_count(world, NULL), 1);
    assert_not_added(.state = TKW_TYPE_OF(Egg), .update = note_update);
    assert_logged_once(TKW_ERROR_TYPE, "Egg.other", "make it a pointer");
}

typedef struct {
    int32_t cells[300000];
} Terrain;
TKW_DESCRIBE(Terrain);

TEST(a_resource_may_be_larger_than_any_component)
{
    static Terrain terrain;
    const tkw_service_desc desc = {.type = TKW_TYPE_OF(Terrain), .resource = &terrain};
    assert_ptr_equal(tkw_service_add(world, &desc), &terrain);
    assert_refused(tkw_add(world, tkw_spawn(world), Terrain), TKW_ERROR_TYPE, "1 MiB");

    tkw_buffer buffer = {0};
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL));
    assert_ok(
        tkw_load_with(world, &(tkw_load_desc){.bytes = buffer.bytes, .size = buffer.size}, NULL));
    tkw_buffer_free(&buffer);
    assert_ptr_equal(tkw_find_value(world, NO_ENTITY, desc.type, NULL), &terrain);
    assert_ok(tkw_service_remove(world, desc.type, NULL));
    assert_null(tkw_find_value(world, NO_ENTITY, desc.type, NULL));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
