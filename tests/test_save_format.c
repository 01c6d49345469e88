/* Every release opens tests/formats/save_v1.tkw and save_v2.tkw. The types and the set-up here are
 * those of the program that wrote them, so neither they nor the files may change. A later release
 * may give them another hash and another order of loops, so neither is checked. The second has all
 * that the first has, and what is new in its version.
 *
 * `test_save_format --write FILE` saves the second's world in the present format. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/trace.h"

typedef enum { IDLE, WARY = 5, FLED = -1 } V1Mood;
TKW_DESCRIBE_ENUM(V1Mood, IDLE, WARY, FLED);

typedef struct {
    float x, y;
} V1Point, V1Speed;

typedef struct {
    int32_t value;
} V1Count, V1Rank, V1Fuse, V1Hit, V1Bank, V1Brain, V1Bytes;

typedef struct {
    bool armed;
    int8_t i8;
    uint8_t u8;
    int16_t i16[2];
    uint16_t u16;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    double heading;
    tkw_time born;
    V1Mood mood;
    char code[6];
    V1Point corners[2];
    tkw_string title;
    TKW_ARRAY_OF(V1Point) path;
    TKW_ARRAY_OF(tkw_entity) friends;
    int32_t cache;
} V1Sheet;

typedef struct {
    tkw_entity aim, shield, master;
    tkw_node node;
    TKW_REF(V1Bank) bank;
} V1Ties;

TKW_COMPONENT(V1Point, TKW_FIELDS(V1Point, x, y));
TKW_COMPONENT(V1Speed, TKW_FIELDS(V1Speed, x, y));
TKW_COMPONENT(V1Count, TKW_FIELDS(V1Count, value), .stable = true, .version = 3);
TKW_COMPONENT(V1Rank, TKW_FIELDS(V1Rank, value));
TKW_COMPONENT(V1Fuse, TKW_FIELDS(V1Fuse, value));
TKW_COMPONENT(V1Hit, TKW_FIELDS(V1Hit, value));
TKW_COMPONENT(V1Bank, TKW_FIELDS(V1Bank, value));
TKW_COMPONENT(V1Brain, TKW_FIELDS(V1Brain, value));
TKW_COMPONENT(V1Bytes);
TKW_COMPONENT(V1Sheet,
              TKW_FIELDS(V1Sheet, armed, i8, u8, i16, u16, u32, i64, u64, TKW_ANGLE(heading),
                         TKW_TIME(born), TKW_ENUM(mood, V1Mood), code, TKW_STRUCT(corners, V1Point),
                         TKW_STRING(title), TKW_GROWABLE_STRUCT(path, V1Point),
                         TKW_GROWABLE(friends), TKW_SKIP(cache)));
TKW_COMPONENT(V1Ties, TKW_FIELDS(V1Ties, TKW_LINK(aim, CLEAR), TKW_LINK(shield, REMOVE),
                                 TKW_LINK(master, DESTROY), TKW_NODE(node),
                                 TKW_NEEDS(bank, V1Bank, "main")));
TKW_TAG(V1Elite);
TKW_TAG(V1Stunned);

typedef struct {
    int32_t value;
} V2Sheep, V2Setting;

typedef struct {
    int32_t amount;
    tkw_string reason;
} V2Owes;

TKW_COMPONENT(V2Sheep, TKW_FIELDS(V2Sheep, value));
TKW_COMPONENT(V2Setting, TKW_FIELDS(V2Setting, value), .local = true, .saved = true);
TKW_RELATION(V2Owes, TKW_FIELDS(V2Owes, amount, TKW_STRING(reason)));
TKW_RELATION_TAG(V2Knows, .symmetric = true);
TKW_RELATION_TAG(V2Rides, .exclusive = true, .acyclic = true, .destroys_source = true);
TKW_TAG(V2Black);

enum { CROWD = 1100, FLOCK = 400 };

#define THE(name) tkw_named(world, name)
#define QUEUE(holder) ((tkw_list){TKW_KEY(V1Ties, node), holder})

static int ms(tkw_time time)
{
    return (int)(time / TKW_MILLISECOND);
}

static void move(tkw_batch *batch)
{
    V1Point *point = tkw_write(batch, V1Point);
    const V1Speed *speed = tkw_read(batch, V1Speed);
    for (int i = 0; i < batch->count; i++)
        point[i].x += speed[i].x;
}

static tkw_time fuse_length(tkw_ctx *ctx, tkw_entity entity)
{
    return MS(tkw_get(ctx->world, entity, V1Fuse)->value);
}

static tkw_time burst(tkw_ctx *ctx, tkw_entity entity)
{
    note("burst:%s@%d", tkw_name(world, entity), ms(ctx->due));
    return TKW_NEVER;
}

static void wear(tkw_ctx *ctx, tkw_entity entity, tkw_time elapsed)
{
    tkw_get(ctx->world, entity, V1Count)->value -= ms(elapsed);
}

static tkw_time wear_left(tkw_ctx *ctx, tkw_entity entity)
{
    return MS(tkw_get(ctx->world, entity, V1Count)->value);
}

static void note_arrival(tkw_ctx *ctx, tkw_entity entity)
{
    note("+%s", tkw_name(ctx->world, entity));
}

static void note_change(tkw_ctx *ctx, tkw_entity entity)
{
    note("changed:%s", tkw_name(ctx->world, entity));
}

static void think(tkw_ctx *ctx)
{
    ((V1Brain *)ctx->state)->value++;
}

static void read_hits(tkw_ctx *ctx)
{
    for (V1Hit hit; tkw_receive(ctx, V1Hit, &hit, NULL);)
        note("hit%d@%d", (int)hit.value, ms(ctx->now));
}

static void sound_alarm(tkw_ctx *ctx)
{
    note("alarm@%d", ms(ctx->now));
}

static void ring(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer, (void)owner;
    note("ring%d@%d", (int)((const V1Hit *)payload)->value, ms(ctx->due));
}

static void say(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)entity;
    note("%s@%d", tkw_action_get(world, action).desc.label, ms(ctx->due));
}

static void hear(tkw_ctx *ctx, tkw_action action, tkw_entity entity, tkw_signal signal)
{
    if (signal == TKW_SIGNAL_COMPLETED) say(ctx, action, entity);
}

static tkw_time doze(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action, (void)entity;
    return ((V1Rank *)ctx->state)->value-- ? MS(170) : TKW_DONE;
}

static bool is_late(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action, (void)entity;
    return ctx->now >= MS(700);
}

static void set_up(void)
{
    const tkw_types types = TKW_TYPES(V1Bytes, V1Ties, V1Elite);
    for (int i = 0; types.items[i]; i++)
        assert_ok(tkw_register_type(world, types.items[i]));
    tkw_clock_add(world, "slow");
    tkw_phase_add(world, &(tkw_phase_desc){.name = "fixed", .fixed = true, .period = MS(40)});
    tkw_part_add(world, &(tkw_part_desc){.name = "weather", .size = sizeof(int32_t)});
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(V1Bank), .name = "main"});
    tkw_timer_register(world, &(tkw_timer_callback){"ring", ring, NULL, TKW_TYPE_OF(V1Hit)});
    tkw_action_register(world, &(tkw_action_type){"say", .start = say, .signal = hear});
    tkw_action_register(world, &(tkw_action_type){"doze", TKW_TYPE_OF(V1Rank), .update = doze});
    tkw_action_register(world, &(tkw_action_type){"late", .condition = is_late});
    tkw_prefab_add(world, &(tkw_prefab_desc){"spark", .values = {TKW_WITH(V1Point, {7, 7})}});

    add_system("move", .writes = TKW_TYPES(V1Point), .reads = TKW_TYPES(V1Speed), .batch = move);
    add_system("fuse", .query.all = TKW_TYPES(V1Fuse), .delay = fuse_length, .expired = burst,
               .paused_by = TKW_TYPES(V1Stunned), .inserted = note_arrival);
    add_system("wear", .query.all = TKW_TYPES(V1Count), .delay = wear_left, .expired = burst,
               .charge = wear);
    add_system("ranks", .order_by = TKW_KEY(V1Rank, value));
    add_system("watch", .changed = TKW_TYPES(V1Sheet), .each = note_change);
    add_system("think", .phase = "fixed", .state = TKW_TYPE_OF(V1Brain), .update = think);
    add_system("hits", .events = TKW_TYPES(V1Hit), .interval = MS(300), .update = read_hits);
    add_system("alarm", .countdown = true, .update = sound_alarm);
    add_system("off", .update = sound_alarm);
}

static void make_entities(void)
{
    tkw_destroy(world, tkw_spawn(world));
    for (const char *const *name = WORDS("hero", "pet", "imp", "team", "sleeper", "doomed"); *name;
         name++)
        tkw_set_name(world, tkw_spawn(world), *name);
    const tkw_entity hero = THE("hero"), pet = THE("pet"), imp = THE("imp");
    tkw_set(world, hero, V1Sheet,
            {true,
             -8,
             200,
             {-300, 300},
             60000,
             4000000000,
             INT64_MIN,
             UINT64_MAX,
             0.1,
             TKW_HOUR,
             FLED,
             "abcde",
             {{1, 2}, {3, 4}},
             {.text = "\xc3\x86sa"},
             {(V1Point[]){{5, 6}, {7, 8}}, 2, 0},
             {(tkw_entity[]){pet}, 1, 0},
             9});
    tkw_set(world, hero, V1Bytes, {0x01020304});
    tkw_set(world, hero, V1Count, {650});
    tkw_add(world, hero, V1Point);
    tkw_add_type(world, hero, tkw_group(world, "heroes"));
    tkw_set(world, imp, V1Ties, {.master = hero});
    tkw_set(world, pet, V1Ties, {.aim = imp, .shield = THE("team")});
    tkw_list_push_back(world, QUEUE(hero), imp);
    tkw_list_push_back(world, QUEUE(NO_ENTITY), pet);
    tkw_attach(world, pet, hero);
    tkw_set_owner(world, imp, hero);
    tkw_set_team(world, hero, THE("team"));
    for (const char *const *name = WORDS("imp", "pet", "hero"); *name; name++) {
        tkw_set(world, THE(*name), V1Rank, {**name != 'h'});
        tkw_set(world, THE(*name), V1Fuse, {**name == 'h' ? 450 : 1000});
    }
    tkw_keep_together(world, TKW_TYPES(V1Elite, V1Point));
    for (int i = 0; i < CROWD; i++) {
        const tkw_entity one = tkw_spawn(world);
        tkw_set(world, one, V1Point, {0, (float)i});
        tkw_set(world, one, V1Speed, {1, 0});
        if (i % 50 == 0) tkw_add(world, one, V1Elite);
    }
}

#define HEARD(text) .label = (text), .listener = "say"

static void start_actions(void)
{
    const tkw_entity hero = THE("hero"), pet = THE("pet");
    const tkw_action walk =
        tkw_act(world, hero,
                TKW_TWEEN_TO(V1Point, x, 64, MS(800), .ease = TKW_EASE_IN_QUAD, HEARD("walk")));
    tkw_act(world, hero,
            TKW_SERIAL(TKW_WAIT_FOR(walk), TKW_SET(V1Speed, {0, 3}), TKW_REMOVE(V1Bytes),
                       TKW_ADD(V1Elite), TKW_SPAWN("spark", .attach = true), TKW_SEND(V1Hit, {4}),
                       TKW_DESTROY(.target = THE("sleeper"))));
    tkw_act(world, pet, TKW_WAIT(MS(550), .lanes = 2, .blocking = true));
    tkw_act(world, pet, TKW_CALL("say", .lanes = 6, .label = "freed"));
    tkw_act(world, pet, TKW_WAIT(MS(10), .paused = true, HEARD("held")));
    tkw_act(world, pet, TKW_ACTION_WITH(TKW_CALL_WITH("doze", V1Rank, {2}), HEARD("woke")));
    tkw_act(world, NO_ENTITY, TKW_REPEAT(3, TKW_WAIT(MS(140), HEARD("round"))));
    tkw_act(world, NO_ENTITY, TKW_WAIT_STEPS(6, HEARD("steps")));
    tkw_act(world, NO_ENTITY, TKW_WAIT(MS(460), .clock = "slow", HEARD("slow")));
    tkw_act(world, NO_ENTITY,
            TKW_RACE(TKW_WAIT_UNTIL("late", HEARD("late")), TKW_WAIT_EVENT(V1Stunned)));
}

/* It is saved at 200 ms, with changes that are still to be announced and settled. */
static void play(void)
{
    make_entities();
    start_actions();
    tkw_seed(world, 2024);
    tkw_clock_set_scale(world, "slow", 0.5);
    tkw_system_enable(world, tkw_system_find(world, "off"), false);
    tkw_countdown_offer(world, tkw_system_find(world, "alarm"), MS(500));
    tkw_timer_start(world, &(tkw_timer_desc){"ring", MS(380), true, .owner = THE("imp"),
                                             .payload = &(V1Hit){9}});
    tkw_post_after(world, MS(570), NO_ENTITY, V1Hit, {3});
    tkw_step(world, MS(100));
    tkw_step(world, MS(100));

    for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(V1Speed))); tkw_next(&it);)
        if ((int)value_of(it.entity, V1Point).y % 100 == 7) tkw_destroy(world, it.entity);
    tkw_set_name(world, tkw_spawn(world), "newborn");
    tkw_set(world, THE("newborn"), V1Fuse, {110});
    tkw_add(world, THE("pet"), V1Stunned);
    tkw_enable(world, THE("sleeper"), false);
    tkw_destroy_later(world, THE("doomed"));
    tkw_touch(world, THE("hero"), V1Sheet);
    tkw_send(world, NO_ENTITY, V1Hit, {1});
    tkw_post(world, THE("hero"), V1Hit, {2});
    tkw_find(world, V1Bank, "main")->value = 77;
    *(int32_t *)tkw_part_find(world, "weather") = -12;
    tkw_random(tkw_world_rng(world));
}

static void set_up_version_2(void)
{
    const tkw_types types = TKW_TYPES(V2Sheep, V2Setting, V2Owes, V2Knows, V2Rides, V2Black);
    for (int i = 0; types.items[i]; i++)
        assert_ok(tkw_register_type(world, types.items[i]));
}

/* Every fifth sheep is black, and settling gives those a branch of the flock's home. */
static void play_version_2(void)
{
    const tkw_entity hero = THE("hero"), pet = THE("pet"), imp = THE("imp");
    for (int i = 0; i < FLOCK; i++) {
        const tkw_entity sheep = tkw_spawn(world);
        tkw_set(world, sheep, V2Sheep, {i});
        if (i % 5 == 0) tkw_add(world, sheep, V2Black);
    }
    tkw_settle(world);
    tkw_set_pair(world, hero, V2Owes, imp, {30, {.text = "a wager"}});
    tkw_set_pair(world, hero, V2Owes, pet, {-2, {.text = ""}});
    tkw_add_pair(world, pet, V2Knows, imp);
    tkw_set_name(world, tkw_spawn(world), "flea");
    tkw_add_pair(world, THE("flea"), V2Rides, pet);
    tkw_set_role(world, pet, "companion");
    tkw_set_origin(world, 3);
    tkw_identify(world, imp);
    tkw_set(world, hero, V2Setting, {11});
}

static void open_save(int version)
{
    reopen_world();
    set_up();
    if (version == 2) set_up_version_2();
    const char *path =
        version == 2 ? TESTS_DIR "/formats/save_v2.tkw" : TESTS_DIR "/formats/save_v1.tkw";
    assert_ok(tkw_load(world, path, NULL));
}

/* Defines a test of both samples. */
#define TEST_OF_BOTH(name)                               \
    static void check_##name(void);                      \
    TEST(name)                                           \
    {                                                    \
        for (int version = 1; version <= 2; version++) { \
            open_save(version);                          \
            check_##name();                              \
        }                                                \
    }                                                    \
    static void check_##name(void)

static const char *names_in(tkw_iter iter)
{
    while (tkw_next(&iter))
        note("%s", tkw_name(world, iter.entity));
    return trace_take();
}

TEST_OF_BOTH(its_values_are_there)
{
    const tkw_entity hero = THE("hero");
    assert_same(hero, ((tkw_entity){1, 2}));
    const V1Sheet *sheet = &value_of(hero, V1Sheet);
    assert_true(sheet->armed && sheet->i8 == -8 && sheet->u8 == 200 && sheet->i16[0] == -300);
    assert_true(sheet->u16 == 60000 && sheet->u32 == 4000000000 && sheet->i64 == INT64_MIN);
    assert_true(sheet->u64 == UINT64_MAX && sheet->born == TKW_HOUR && sheet->mood == FLED);
    assert_true(is_exactly(sheet->heading, 0.1) && is_exactly(sheet->corners[1].x, 3));
    assert_true(sheet->path.count == 2 && is_exactly(sheet->path.items[1].y, 8) && !sheet->cache);
    assert_string_equal(sheet->code, "abcde");
    assert_string_equal(sheet->title.text, "\xc3\x86sa");
    assert_same(sheet->friends.items[0], THE("pet"));
    assert_true(value_of(hero, V1Bytes).value == 0x01020304 &&
                value_of(hero, V1Count).value == 650);

    int sum = 0;
    for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(V1Speed))); tkw_next(&it);) {
        assert_exactly(value_of(it.entity, V1Point).x, 2);
        sum += (int)value_of(it.entity, V1Point).y;
    }
    assert_int_equal(sum, CROWD * (CROWD - 1) / 2 - 11 * 507);
    assert_count(22, .all = TKW_TYPES(V1Elite));
    assert_int_equal(*(int32_t *)tkw_part_find(world, "weather"), -12);
    assert_int_equal(tkw_use(world, value_of(THE("pet"), V1Ties).bank, V1Bank)->value, 77);
    assert_int_equal(tkw_find(world, V1Brain, NULL)->value, 5);

    const tkw_rng stream = *tkw_world_rng(world);
    tkw_seed(world, 2024);
    tkw_random(tkw_world_rng(world));
    assert_int_equal(stream.state, tkw_world_rng(world)->state);
}

TEST_OF_BOTH(its_relations_hold_and_its_links_act)
{
    const tkw_entity hero = THE("hero"), pet = THE("pet"), imp = THE("imp");
    assert_string_equal(names_in(tkw_children(world, hero)), "pet");
    assert_string_equal(names_in(tkw_owned_by(world, hero)), "imp");
    assert_string_equal(names_in(tkw_team_members(world, THE("team"))), "hero");
    assert_string_equal(names_in(tkw_list_forward(world, QUEUE(hero))), "imp");
    assert_string_equal(names_in(tkw_list_forward(world, QUEUE(NO_ENTITY))), "pet");
    assert_string_equal(names_in(tkw_system_iterate(world, tkw_system_find(world, "ranks"))),
                        "hero imp pet");
    assert_true(tkw_has_type(world, hero, tkw_group(world, "heroes")));
    assert_true(tkw_alive(world, THE("sleeper")) && !tkw_enabled(world, THE("sleeper")));

    assert_ok(tkw_detach(world, pet));
    assert_ok(tkw_destroy(world, hero));
    assert_false(tkw_alive(world, imp));
    assert_same(value_of(pet, V1Ties).aim, NO_ENTITY);
    assert_ok(tkw_destroy(world, THE("team")));
    assert_false(tkw_has(world, pet, V1Ties));
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* What happens in it, in alphabetical order. */
static const char *next_step(void)
{
    assert_ok(tkw_step(world, MS(100)));
    char text[256], *words[sizeof text];
    size_t count = 0;
    (void)snprintf(text, sizeof text, "%s", trace_take());
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    qsort(words, count, sizeof *words, compare_words);
    for (size_t i = 0; i < count; i++)
        note("%s", words[i]);
    return trace_take();
}

TEST_OF_BOTH(it_goes_on_with_its_deadlines_timers_events_and_actions)
{
    const tkw_entity hero = THE("hero");
    assert_true(tkw_steps(world) == 2 && tkw_now(world) == MS(200));
    assert_exactly(value_of(hero, V1Point).x, 4);
    assert_string_equal(next_step(), "+newborn changed:hero hit1@300 hit2@300 round@280");
    assert_false(tkw_alive(world, THE("doomed")));
    assert_string_equal(next_step(), "burst:newborn@310 ring9@380 woke@340");
    assert_exactly(value_of(hero, V1Point).x, 16);
    assert_string_equal(next_step(), "alarm@500 burst:hero@450 round@420");
    assert_string_equal(next_step(), "freed@550 hit3@600 steps@600");
    assert_string_equal(next_step(), "burst:hero@650 late@700");
    assert_int_equal(value_of(hero, V1Count).value, -50);
    assert_string_equal(next_step(), "ring9@760 walk@800");
    assert_true(is_exactly(value_of(hero, V1Point).x, 64) &&
                is_exactly(value_of(hero, V1Speed).y, 3));
    assert_true(tkw_has(world, hero, V1Elite) && !tkw_has(world, hero, V1Bytes));
    assert_true(tkw_child_count(world, hero) == 2 && !tkw_alive(world, THE("sleeper")));
    assert_string_equal(next_step(), "hit4@900");
    assert_string_equal(next_step(), "burst:imp@1000 slow@460");

    assert_true(tkw_deadline_left(world, tkw_system_find(world, "fuse"), THE("pet")) == MS(800));
    assert_ok(tkw_action_pause(world, tkw_action_find(world, THE("pet"), "held"), false));
    assert_string_equal(next_step(), "held@1010");
    assert_int_equal(tkw_find(world, V1Brain, NULL)->value, 27);
}

TEST(version_2_has_its_pairs_roles_identities_and_local_values)
{
    open_save(2);
    const tkw_entity hero = THE("hero"), pet = THE("pet"), imp = THE("imp"), flea = THE("flea");
    assert_string_equal(names_in(tkw_targets(world, hero, V2Owes)), "imp pet");
    assert_int_equal(tkw_peek_pair(world, hero, V2Owes, imp)->amount, 30);
    assert_string_equal(tkw_peek_pair(world, hero, V2Owes, imp)->reason.text, "a wager");
    assert_true(tkw_peek_pair(world, hero, V2Owes, pet)->amount == -2);
    assert_true(tkw_has_pair(world, imp, V2Knows, pet) && tkw_has_pair(world, pet, V2Knows, imp));
    assert_same(tkw_at_path(world, hero, "companion"), pet);
    assert_same(tkw_identified(world, (UINT64_C(3) << 40) + 1), imp);
    assert_true(tkw_identify(world, pet) == (UINT64_C(3) << 40) + 2);
    assert_int_equal(value_of(hero, V2Setting).value, 11);

    assert_string_equal(names_in(tkw_sources(world, V2Rides, pet)), "flea");
    assert_ok(tkw_destroy(world, pet));
    assert_false(tkw_alive(world, flea));
}

TEST(version_2_has_the_branches_of_its_homes)
{
    open_save(2);
    tkw_batch_iter black = tkw_batches(world, QUERY(.all = TKW_TYPES(V2Sheep, V2Black)));
    assert_true(tkw_next_batch(&black));
    assert_int_equal(black.batch.count, FLOCK / 5);
    int sum = 0;
    for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(V2Sheep))); tkw_next(&it);) {
        const int number = value_of(it.entity, V2Sheep).value;
        assert_int_equal(tkw_has(world, it.entity, V2Black), number % 5 == 0);
        sum += number;
    }
    assert_int_equal(sum, FLOCK * (FLOCK - 1) / 2);
}

int main(int argc, char **argv)
{
    if (argc != 3 || strcmp(argv[1], "--write") != 0) return run_suite(argc, argv);
    world = tkw_world_new(NULL);
    set_up();
    set_up_version_2();
    play();
    play_version_2();
    const tkw_status status = tkw_save(world, argv[2], NULL);
    tkw_world_free(world);
    return status != TKW_OK;
}
