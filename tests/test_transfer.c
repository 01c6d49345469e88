/* Moving entities between worlds, and their identities. */
#include "base/hash.h"
#include "support/caravan.h"
#include "support/pairing.h"
#include "support/saving.h"
#include "support/walk.h"

static const tkw_query all_wagons = {.all = {{TKW_TYPE_OF(Wagon)}}, .disabled_too = true};
static tkw_buffer parcel;

#define unpack(...) \
    tkw_unpack(world, &(tkw_unpack_desc){parcel.bytes, parcel.size, __VA_ARGS__}, NULL)

static tkw_world *new_world(void)
{
    tkw_world *other = tkw_world_new(&(tkw_world_desc){.log = log_capture});
    assert_non_null(other);
    return other;
}

static tkw_world *caravan_world(tkw_time age)
{
    tkw_world *other = new_world();
    assert_true(caravan_define(other));
    assert_ok(tkw_step(other, age));
    return other;
}

/* A caravan that has been on its way for five steps. */
static void pack_a_caravan(void)
{
    tkw_world *other = caravan_world(0);
    tkw_entity wagons[WAGONS];
    caravan_turns = 0;
    assert_true(caravan_spawn(other, wagons));
    for (int i = 0; i < 5; i++)
        assert_ok(tkw_step(other, MS(10)));
    assert_ok(tkw_pack(other, &(tkw_pack_desc){&parcel, wagons, .count = WAGONS}, NULL));
    assert_int_equal(tkw_count(other, NULL), 1);
    tkw_world_free(other);
}

static void assert_caravan(void)
{
    tkw_entity at[WAGONS];
    for (int i = 0; i < WAGONS; i++)
        at[i] = named((char)('A' + i), caravan_wagon(world, i));
    const tkw_entity town = tkw_identified(world, 1);
    assert_walk(tkw_children(world, at[0]), "CB");
    assert_walk(tkw_list_forward(world, (tkw_list){TKW_KEY(Freight, node), at[0]}), "FEDCBA");
    assert_walk(tkw_referrers(world, TKW_KEY(Freight, leader), at[0]), "BCDEF");
    assert_walk(tkw_referrers(world, TKW_KEY(Freight, town), town), "ABCDEF");
    assert_walk(tkw_team_members(world, town), "ABCDEF");
    assert_walk(tkw_targets_type(world, at[0], tkw_type_find(world, "Beside")), "BCDEF");
    assert_walk(tkw_iterate(world, QUERY(.all = {{tkw_group(world, "guards")}})), "D");
    assert_same(tkw_named(world, "lead"), at[0]);
    assert_same(tkw_at_path(world, at[0], "trailer"), at[1]);
    assert_same(tkw_identified(world, 6), at[4]);
    assert_string_equal(tkw_get_pair(world, at[4], Tows, at[3])->rope.text, "hemp");
    assert_same(tkw_get_pair(world, at[4], Tows, at[3])->witness, at[0]);

    const Freight *freight = &value_of(at[5], Freight);
    assert_string_equal(freight->label.text, "salt");
    assert_same(freight->seen.items[0], at[0]);
    assert_same(freight->seen.items[1], town);
    assert_int_equal(tkw_use(world, freight->wagon, Wagon)->number, 5);
    assert_int_equal(tkw_deadline_left(world, tkw_system_find(world, "rest"), at[5]), MS(28));
    assert_int_equal(tkw_action_get(world, tkw_action_find(world, at[5], "pause")).left, MS(45));
}

TEST(a_parcel_brings_everything_that_its_entities_had)
{
    pack_a_caravan();
    assert_true(caravan_define(world));
    assert_ok(tkw_step(world, TKW_SECOND));
    assert_ok(unpack(.user = NULL));
    assert_caravan();
    tkw_buffer_free(&parcel);
}

TEST(a_parcel_of_version_1_still_opens)
{
    const tkw_allocator *allocator = tkw_world_allocator(world);
    tkw_file file;
    assert_true(caravan_define(world));
    assert_int_equal(tkw_file_read(TESTS_DIR "/formats/parcel_v1.tkp", 1 << 20, allocator, &file),
                     0);
    assert_ok(tkw_unpack(world, &(tkw_unpack_desc){.bytes = file.bytes, .size = file.size}, NULL));
    allocator->free(file.bytes, file.room, allocator->user);
    assert_caravan();
    run_steps(200);
}

static void meddle(tkw_world *own, uint32_t dice)
{
    const tkw_entity wagon = caravan_wagon(own, (int)(dice / 64 % WAGONS));
    const bool on = dice / 1024 % 2;
    const tkw_action pause = tkw_action_find(own, wagon, "pause");
    switch (dice % 16) {
    case 0: assert_ok(tkw_enable(own, wagon, on)); break;
    case 1: assert_ok(on ? tkw_add(own, wagon, Stuck) : tkw_remove(own, wagon, Stuck)); break;
    case 2:
        if (tkw_enabled(own, wagon))
            assert_ok(tkw_deadline_pause(own, tkw_system_find(own, "wear"), wagon, on));
        break;
    case 3:
        if (pause.index) assert_ok(tkw_action_pause(own, pause, on));
        break;
    case 4: assert_true(tkw_act(own, wagon, TKW_WAIT(MS(15), .listener = "drive")).index); break;
    default: break;
    }
}

/* Plays a caravan, and gives a hash of all that it did. With `moves`, it keeps changing between two
 * worlds whose clocks are far apart. */
static uint64_t journey(uint32_t seed, bool moves)
{
    tkw_world *worlds[2] = {caravan_world(0), caravan_world(TKW_SECOND * 1000 * (seed % 2))};
    tkw_entity wagons[WAGONS];
    int here = 1;
    uint64_t story = caravan_turns = 0;
    assert_true(caravan_spawn(worlds[here], wagons));
    for (uint32_t step = 0; step < 120; step++) {
        const uint32_t dice = scramble(seed * 1000 + step);
        meddle(worlds[here], dice);
        if (moves && dice / 4096 % 3 == 0) {
            assert_ok(tkw_transfer(worlds[here], worlds[!here], wagons, WAGONS, wagons, NULL));
            assert_int_equal(tkw_count(worlds[here], &all_wagons), 0);
            here = !here;
        }
        assert_ok(tkw_step(worlds[here], MS(2) * (1 + dice / 65536 % 8)));
        for (int i = 0; i < WAGONS; i++)
            story = tw_hash_bytes(story, tkw_get(worlds[here], wagons[i], Wagon), sizeof(Wagon));
    }
    assert_true(caravan_turns > 100);
    tkw_world_free(worlds[0]);
    tkw_world_free(worlds[1]);
    return story;
}

TEST(entities_that_keep_moving_do_just_what_they_would_have_done_at_home)
{
    for (uint32_t seed = 0; seed < 40; seed++)
        assert_int_equal(journey(seed, true), journey(seed, false));
}

/* Its handles, rows, timers and actions have been used, so each has free ones to give. */
static void open_used_world(void)
{
    reopen_world();
    assert_true(caravan_define(world));
    tkw_entity wagons[WAGONS];
    assert_true(caravan_spawn(world, wagons));
    run_steps(2);
    for (int i = WAGONS; i-- > 0;)
        assert_ok(tkw_destroy(world, wagons[i]));
    spawn_numbered(4, TKW_TYPES(Position));
}

static uint64_t hash_after_playing_on(void)
{
    caravan_turns = 0;
    spawn_numbered(70, TKW_TYPES(Position));
    run_steps(20);
    return tkw_hash(world);
}

static uint64_t untroubled_hash;
static bool in_new_world;

static void open_target(void)
{
    if (in_new_world) {
        reopen_world();
        assert_true(caravan_define(world));
        spawn_numbered(60, TKW_TYPES(Position)); /* so that the arrivals straddle two pages */
    } else {
        open_used_world();
    }
}

static bool unpack_with_little_memory(size_t first, size_t count)
{
    open_target();
    const uint64_t before = tkw_hash(world), turns = caravan_turns;
    refuse_allocations(first, count);
    const tkw_status status = unpack(.user = NULL);
    const bool refused = world_heap.refusals > 0;
    if (ran_out_of_memory(status)) {
        assert_int_equal(tkw_hash(world), before);
        assert_int_equal(caravan_turns, turns);
        assert_ok(unpack(.user = NULL));
        assert_caravan();
        assert_int_equal(hash_after_playing_on(), untroubled_hash);
    } else {
        assert_caravan();
    }
    return refused;
}

TEST(an_unpack_that_runs_out_of_memory_leaves_no_trace)
{
    pack_a_caravan();
    for (int i = 0; i < 2; i++) {
        in_new_world = i;
        open_target();
        assert_ok(unpack(.user = NULL));
        untroubled_hash = hash_after_playing_on();
        assert_in_range(refuse_from_each_allocation(unpack_with_little_memory, 1), 30, 1000);
        assert_in_range(refuse_from_each_allocation(unpack_with_little_memory, 9999), 30, 1000);
    }
    tkw_buffer_free(&parcel);
}

static bool transfer_with_little_memory(size_t first, size_t count)
{
    reopen_world();
    tkw_world *other = caravan_world(0);
    tkw_entity wagons[WAGONS];
    assert_true(caravan_define(world) && caravan_spawn(world, wagons));
    run_steps(3);
    const uint64_t before = tkw_hash(world), others = tkw_hash(other);
    refuse_allocations(first, count);
    const bool failed = ran_out_of_memory(tkw_transfer(world, other, wagons, WAGONS, NULL, NULL));
    assert_int_equal(tkw_count(world, &all_wagons), failed ? WAGONS : 0);
    assert_int_equal(tkw_count(other, &all_wagons), failed ? 0 : WAGONS);
    assert_true(!failed || (tkw_hash(world) == before && tkw_hash(other) == others));
    tkw_world_free(other);
    return world_heap.refusals > 0;
}

TEST(a_transfer_that_runs_out_of_memory_loses_nothing)
{
    assert_in_range(refuse_from_each_allocation(transfer_with_little_memory, 1), 20, 1000);
}

static void seal(void)
{
    const uint64_t checksum = tw_checksum(0, parcel.bytes, parcel.size - 8);
    memcpy(parcel.bytes + parcel.size - 8, &checksum, 8);
}

static void assert_not_unpacked(size_t size, tkw_status status, const char *words)
{
    const uint64_t before = tkw_hash(world);
    tkw_error error;
    assert_status(
        tkw_unpack(world, &(tkw_unpack_desc){.bytes = parcel.bytes, .size = size}, &error), status);
    assert_non_null(strstr(error.message, words));
    assert_int_equal(tkw_hash(world), before);
}

TEST(bad_bytes_are_refused_with_their_cause)
{
    pack_a_caravan();
    assert_not_unpacked(parcel.size, TKW_ERROR_NAME, "\"Wagon\"");
    assert_true(caravan_define(world));
    assert_not_unpacked(0, TKW_ERROR_DATA, "not a parcel");
    for (size_t size = 1; size < parcel.size; size += 97)
        assert_not_unpacked(size, TKW_ERROR_DATA, "cut short");
    parcel.bytes[100] ^= 1;
    assert_not_unpacked(parcel.size, TKW_ERROR_DATA, "checksum");
    parcel.bytes[100] ^= 1;
    parcel.bytes[8] = 2;
    assert_not_unpacked(parcel.size, TKW_ERROR_VERSION, "format 2");
    parcel.bytes[8] = 1;
    assert_ok(unpack(.user = NULL));
    assert_not_unpacked(parcel.size, TKW_ERROR_NAME, "identity 0x2 is taken");
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &parcel}, NULL));
    assert_not_unpacked(parcel.size, TKW_ERROR_DATA, "it is a save");
    tkw_buffer_free(&parcel);
}

TEST(a_forged_parcel_is_refused_whole_or_is_safe_to_play)
{
    pack_a_caravan();
    open_used_world();
    tkw_snapshot *start = tkw_snapshot_take(world, NULL);
    const uint64_t before = tkw_hash(world);
    int refusals = 0;
    for (size_t at = 24; at < parcel.size - 8; at += 1 + scramble((uint32_t)at) % 24) {
        const char old = parcel.bytes[at];
        parcel.bytes[at] = (char)(old ^ 1 << scramble((uint32_t)at + 1) % 7);
        seal();
        const tkw_unpack_desc desc = {.bytes = parcel.bytes, .size = parcel.size};
        if (tkw_unpack(world, &desc, &(tkw_error){0})) {
            refusals++;
        } else {
            tkw_step(world, MS(100));
            assert_ok(tkw_snapshot_restore(world, start));
        }
        log_clear();
        assert_int_equal(tkw_hash(world), before);
        parcel.bytes[at] = old;
    }
    assert_true(refusals > 100);
    tkw_snapshot_free(start);
    tkw_buffer_free(&parcel);
}

TEST(what_the_program_lacks_can_be_skipped_or_adopted)
{
    pack_a_caravan();
    assert_ok(unpack(.skip_unknown = true));
    assert_count(WAGONS, .disabled_too = true);
    run_steps(200);
    reopen_world();
    assert_ok(unpack(.skip_unknown = true, .adopt_unknown = true));
    assert_int_equal(tkw_get(world, tkw_identified(world, 6), Wagon)->number, 4);
    tkw_buffer_free(&parcel);
}

TEST(values_are_migrated_as_they_arrive)
{
    typedef struct {
        double value;
        int32_t extra;
    } Wider;
    const tkw_type wider = {.name = "Number",
                            .size = sizeof(Wider),
                            .align = _Alignof(Wider),
                            TKW_FIELDS(Wider, value, extra),
                            TKW_DEFAULTS(Wider, {0, 9})};
    tkw_world *other = new_world();
    assert_ok(tkw_register_type(other, &wider));
    tkw_entity entity = spawn_numbered(8, TKW_TYPES(Position))[7];
    assert_ok(tkw_transfer(world, other, &entity, 1, &entity, NULL));
    const Wider *value = tkw_get_value(other, entity, &wider);
    assert_exactly(value->value, 7);
    assert_int_equal(value->extra, 9);
    assert_true(tkw_has(other, entity, Position));
    tkw_world_free(other);
}

TEST(what_stays_behind_survives_and_is_not_referred_to)
{
    tkw_world *other = caravan_world(0);
    tkw_entity at[WAGONS] = {{0}}, lead = {0};
    assert_true(caravan_define(world) && caravan_spawn(world, at));
    const tkw_entity stranger = spawn_with(Number);
    assert_ok(tkw_set(world, at[0], Target, {stranger}));
    assert_ok(tkw_add_pair(world, stranger, PartOf, at[0]));
    tkw_act(world, at[0], TKW_DESTROY(.target = stranger));
    assert_ok(tkw_transfer(world, other, at, 1, &lead, NULL));

    assert_true(tkw_alive(world, stranger) && tkw_alive(world, at[3]) && !tkw_alive(world, at[1]));
    assert_same(value_of(at[3], Freight).leader, NO_ENTITY);
    assert_same(tkw_get(other, lead, Target)->entity, NO_ENTITY);
    assert_ok(tkw_step(other, TKW_SECOND));
    assert_int_equal(tkw_count(other, &all_wagons), 3);
    tkw_world_free(other);
}

typedef struct {
    tkw_timer timers[3];
    TKW_ARRAY_OF(tkw_action) actions;
} Chores;

typedef struct {
    tkw_timer timer;
} Awaits;

TKW_DESCRIBE(tkw_timer, TKW_FIELDS(tkw_timer, index, generation));
TKW_DESCRIBE(tkw_action, TKW_FIELDS(tkw_action, index, generation));
TKW_COMPONENT(Chores, TKW_FIELDS(Chores, TKW_STRUCT(timers, tkw_timer),
                                 TKW_GROWABLE_STRUCT(actions, tkw_action)));
TKW_COMPONENT(Awaits, TKW_FIELDS(Awaits, TKW_STRUCT(timer, tkw_timer)), .relation = true);

static void cancel_a_timer(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer, (void)owner;
    assert_ok(tkw_timer_cancel(ctx->world, *(const tkw_timer *)payload));
}

static tkw_timer start_cancelling(tkw_world *own, tkw_entity owner, int delay, tkw_timer victim)
{
    return tkw_timer_start(
        own, &(tkw_timer_desc){"cancel", MS(delay), .owner = owner, .payload = &victim});
}

/* The world gets a timer and an action, each of 99 ms, that an entity which stays owns. */
static tkw_timer add_a_stranger(tkw_world *own, tkw_action *action)
{
    const tkw_timer_callback callback = {"cancel", cancel_a_timer,
                                         .payload = TKW_TYPE_OF(tkw_timer)};
    const tkw_entity stranger = tkw_spawn(own);
    assert_ok(tkw_timer_register(own, &callback));
    *action = tkw_act(own, stranger, TKW_WAIT(MS(99)));
    return start_cancelling(own, stranger, 99, (tkw_timer){0});
}

TEST(stored_handles_follow_the_timers_and_actions_that_move_and_the_rest_are_cleared)
{
    tkw_world *other = new_world();
    tkw_action actions[2], strangers;
    add_a_stranger(other, &strangers);
    tkw_act(other, tkw_spawn(other), TKW_WAIT(MS(1)));
    Chores chores = {.timers = {add_a_stranger(world, &actions[0])}};
    tkw_entity hero = tkw_spawn(world);
    const tkw_timer ended = start_cancelling(world, hero, 1, (tkw_timer){0});
    assert_ok(tkw_timer_cancel(world, chores.timers[1] = ended));
    chores.timers[2] = start_cancelling(world, hero, 30, (tkw_timer){0});
    start_cancelling(world, hero, 10, chores.timers[2]);
    start_cancelling(other, NO_ENTITY, 99, (tkw_timer){0});
    actions[1] = tkw_act(world, hero, TKW_WAIT(MS(40)));
    chores.actions.items = actions;
    chores.actions.count = 2;
    assert_ok(tkw_set_value(world, hero, TKW_TYPE_OF(Chores), &chores));
    const tkw_entity child = tkw_spawn(world);
    assert_ok(tkw_attach(world, child, hero));
    assert_ok(tkw_set_pair(world, hero, Awaits, child, {chores.timers[2]}));

    assert_ok(tkw_transfer(world, other, &hero, 1, &hero, NULL));
    chores = *tkw_peek(other, hero, Chores);
    assert_true(!chores.timers[0].index && !chores.timers[1].index);
    assert_int_equal(tkw_timer_left(other, chores.timers[2]), MS(30));
    assert_int_equal(chores.actions.items[0].index, 0);
    assert_int_equal(tkw_action_get(other, chores.actions.items[1]).left, MS(40));
    const Awaits *awaits = tkw_get_pair(other, hero, Awaits, tkw_first(tkw_children(other, hero)));
    assert_int_equal(tkw_timer_left(other, awaits->timer), MS(30));
    assert_ok(tkw_step(other, MS(10)));
    assert_int_equal(tkw_timer_left(other, chores.timers[2]), TKW_NEVER);
    tkw_world_free(other);
}

TEST(the_handle_of_a_timer_or_an_action_leads_to_nothing_in_a_world_of_another_origin)
{
    tkw_world *other = new_world();
    tkw_action own, foreign;
    assert_true(!tkw_set_origin(world, 1) && !tkw_set_origin(other, 2));
    const tkw_timer timer = add_a_stranger(world, &own);
    const tkw_timer alien = add_a_stranger(other, &foreign);
    assert_true(timer.index == alien.index && own.index == foreign.index);
    assert_int_equal(tkw_timer_left(world, alien), TKW_NEVER);
    assert_int_not_equal(tkw_action_get(world, foreign).left, MS(99));
    tkw_buffer save = {0};
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL));
    assert_ok(tkw_step(world, TKW_SECOND));
    assert_ok(tkw_load_with(world, &(tkw_load_desc){.bytes = save.bytes, .size = save.size}, NULL));
    tkw_buffer_free(&save);
    assert_int_equal(tkw_timer_left(world, timer), MS(99));
    assert_int_equal(tkw_action_get(world, own).left, MS(99));
    tkw_world_free(other);
}

TEST(a_name_that_is_taken_keeps_the_entity_where_it_is)
{
    tkw_world *other = new_world();
    const tkw_entity hero = tkw_spawn(world);
    assert_ok(tkw_set_name(world, hero, "hero"));
    assert_ok(tkw_set_name(other, tkw_spawn(other), "hero"));
    assert_rejected(tkw_transfer(world, other, &hero, 1, NULL, NULL), TKW_ERROR_NAME, "\"hero\"");
    assert_int_equal(tkw_count(other, NULL), 1);
    tkw_world_free(other);
}

typedef struct {
    int32_t value;
} Lamp, Wick;

static void light(tkw_ctx *ctx, tkw_entity entity, void *value);

static void put_out(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)entity, (void)value;
    seen.disposes++;
    seen.faults += !tkw_transferring(ctx->world);
}

TKW_COMPONENT(Lamp, TKW_FIELDS(Lamp, value), .init = light, .dispose = put_out);
TKW_COMPONENT(Wick, TKW_FIELDS(Wick, value), .init = light, .dispose = put_out);

/* A lamp that arrives replaces its wick, which has not had its own `init` yet. */
static void light(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    seen.inits++;
    if (tkw_transferring(ctx->world) && value == tkw_get(ctx->world, entity, Lamp))
        assert_ok(tkw_set(ctx->world, entity, Wick, {2}));
}

static void joined(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    seen.sum += tkw_transferring(ctx->world) ? 100 : 1;
}

static void arrived(tkw_ctx *ctx, tkw_entity entity)
{
    seen.entity = entity;
    seen.calls++;
    assert_status(tkw_pack(ctx->world, &(tkw_pack_desc){0}, NULL), TKW_ERROR_BUSY);
}

TEST(callbacks_can_tell_a_move_from_a_birth_or_a_death)
{
    add_system(.name = "count", .query.all = TKW_TYPES(Lamp), .inserted = joined);
    const tkw_entity lamp = spawn_with(Lamp, Wick);
    run_steps(1);
    const tkw_entity newborn = spawn_with(Lamp);
    assert_ok(tkw_attach(world, newborn, lamp));
    assert_ok(
        tkw_pack(world, &(tkw_pack_desc){&parcel, .query = QUERY(.all = TKW_TYPES(Wick))}, NULL));
    assert_true(seen.inits == 3 && seen.disposes == 3 && seen.faults == 0 && seen.sum == 1);

    assert_ok(unpack(.arrived = arrived));
    assert_logged_once(TKW_ERROR_BUSY, "tkw_pack");
    assert_true(seen.inits == 7 && seen.disposes == 3 && seen.sum == 101 && seen.calls == 1);
    assert_int_equal(tkw_child_count(world, seen.entity), 1);
    assert_false(tkw_transferring(world));
    run_steps(1);
    assert_int_equal(seen.sum, 102);
    tkw_buffer_free(&parcel);
}

TEST(an_identity_is_state_and_a_copy_does_not_get_it)
{
    assert_ok(tkw_set_origin(world, 3));
    const tkw_entity entity = spawn_with(Number);
    assert_int_equal(tkw_identity(world, entity), 0);
    const uint64_t before = tkw_hash(world), identity = tkw_identify(world, entity);
    assert_int_equal(identity, (UINT64_C(3) << 40) + 1);
    assert_int_equal(tkw_identify(world, entity), identity);
    assert_int_not_equal(tkw_hash(world), before);
    assert_int_equal(tkw_identity(world, tkw_clone(world, entity)), 0);

    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    assert_ok(tkw_destroy(world, entity));
    assert_same(tkw_identified(world, identity), NO_ENTITY);
    assert_ok(tkw_snapshot_restore(world, snapshot));
    tkw_snapshot_free(snapshot);
    assert_same(tkw_identified(world, identity), entity);

    save();
    reopen_world();
    assert_ok(load(.adopt_unknown = true));
    assert_ok(load(.merge = true));
    assert_same(tkw_identified(world, identity), entity);
    assert_int_equal(tkw_identify(world, tkw_spawn(world)), identity + 1);
}

TEST(misuse_is_refused)
{
    const tkw_entity dead = tkw_spawn(world), local = tkw_spawn_local(world);
    assert_ok(tkw_destroy(world, dead));
    assert_rejected(tkw_pack(world, &(tkw_pack_desc){&parcel, &dead, .count = 1}, NULL),
                    TKW_ERROR_HANDLE, "dead");
    assert_rejected(tkw_pack(world, &(tkw_pack_desc){&parcel, &local, .count = 1}, NULL),
                    TKW_ERROR_ARGUMENT, "local");
    assert_rejected(tkw_pack(world, NULL, NULL), TKW_ERROR_ARGUMENT, ".buffer");
    assert_rejected(tkw_unpack(world, NULL, NULL), TKW_ERROR_ARGUMENT, ".bytes");
    assert_rejected(tkw_transfer(world, world, NULL, 0, NULL, NULL), TKW_ERROR_ARGUMENT, "another");
    assert_rejected(tkw_set_origin(world, TKW_MAX_ORIGIN + 1), TKW_ERROR_ARGUMENT, "at most");
    assert_int_equal(tkw_identify(world, dead), 0);
    assert_logged_once(TKW_ERROR_HANDLE, "tkw_identify");
    tkw_buffer_free(&parcel);
}

static size_t allocated;

static void *count_bytes(size_t size, size_t align, void *user)
{
    const tkw_allocator *inner = user;
    allocated += size;
    return inner->alloc(size, align, inner->user);
}

static void free_counted(void *block, size_t size, void *user)
{
    const tkw_allocator *inner = user;
    inner->free(block, size, inner->user);
}

/* The bytes allocated for a caravan's second trip out of a world and back, among `others`. */
static size_t cost_of_a_trip(size_t others)
{
    tkw_allocator inner = *tkw_world_allocator(world);
    tkw_world *own =
        tkw_world_new(&(tkw_world_desc){.allocator = {count_bytes, free_counted, &inner}});
    tkw_entity wagons[WAGONS];
    assert_true(caravan_define(own));
    assert_ok(tkw_spawn_many(own, &(tkw_spawn_desc){others, .types = TKW_TYPES(Position)}));
    assert_true(caravan_spawn(own, wagons));
    for (int trip = 0; trip < 2; trip++) {
        assert_ok(tkw_step(own, MS(1)));
        allocated = 0;
        assert_ok(tkw_pack(own, &(tkw_pack_desc){&parcel, .query = &all_wagons}, NULL));
        assert_ok(
            tkw_unpack(own, &(tkw_unpack_desc){.bytes = parcel.bytes, .size = parcel.size}, NULL));
    }
    tkw_buffer_free(&parcel);
    tkw_world_free(own);
    return allocated;
}

TEST(the_memory_for_a_move_does_not_grow_with_the_world)
{
    assert_in_range(cost_of_a_trip(200000), 1, 2 * cost_of_a_trip(2000));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
