/* What the inspector's API says of a world, and what it does to one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "persist/persist.h"

#include "inspect/client.h"
#include "support/timeline.h"

typedef enum { CALM, ANGRY } Mood;
TKW_DESCRIBE_ENUM(Mood, CALM, ANGRY);

typedef struct {
    uint64_t seed;
    tkw_time wait;
    tkw_entity foe;
    tkw_string title;
    TKW_ARRAY_OF(Position) path;
    Mood mood;
    uint8_t level;
    bool awake;
} Hero;
TKW_COMPONENT(Hero,
              TKW_FIELDS(Hero, seed, TKW_TIME(wait), TKW_LINK(foe, CLEAR), TKW_STRING(title),
                         TKW_GROWABLE_STRUCT(path, Position), TKW_ENUM(mood, Mood), level, awake));

static tkw_entity with_name(const char *name, tkw_entity entity)
{
    assert_ok(tkw_set_name(world, entity, name));
    return entity;
}

/* The program is not shown the inspector's own history. */
static uint32_t snapshots_kept(void)
{
    return world->persist->history.count;
}

static size_t count_by_pages(const char *parameters)
{
    size_t count = 0;
    long last = -1;
    for (char from[16] = "0"; strcmp(from, "null") != 0;) {
        get("/api/entities?limit=1000&from=%s&%s", from, parameters);
        const json_t *page = json_object_get(reply.json, "entities");
        for (size_t i = 0; i < json_array_size(page); i++, count++) {
            const json_t *id = json_object_get(json_array_get(page, i), "id");
            const long index = strtol(json_string_value(id), NULL, 10);
            assert_true(index > last);
            last = index;
        }
        snprintf(from, sizeof from, "%.15s", reply_at("next"));
    }
    return count;
}

TEST(pages_list_each_entity_once_however_they_are_filtered)
{
    const tkw_entity *all = spawn_numbered(9000, TKW_TYPES(Position));
    for (int i = 1; i <= 1500; i++) {
        assert_ok(tkw_attach(world, all[i], all[0]));
        assert_ok(tkw_add(world, all[9000 - i], Enemy));
    }
    assert_ok(tkw_destroy(world, all[2000]));
    assert_ok(tkw_enable(world, with_name("Red \"Fox\" \xff", all[8999]), false));
    with_name("foxglove", all[7]);
    start_inspector();

    char parent[64];
    snprintf(parent, sizeof parent, "parent=%s", id_of(all[0]));
    assert_int_equal(count_by_pages("component=Position"), 8999);
    assert_reply("total", "8999");
    assert_int_equal(count_by_pages("component=Enemy"), 1500);
    assert_int_equal(count_by_pages("parent=none"), 7499);
    assert_int_equal(count_by_pages(parent), 1500);
    assert_int_equal(count_by_pages("search=FOX"), 2);
    assert_int_equal(count_by_pages("search=fox&component=Enemy"), 1);
    assert_reply("entities.0.name", "'Red \\'Fox\\' \xef\xbf\xbd'");
    assert_reply("entities.0.enabled", "false");
    get("/api/entities?search=%%23%u", (unsigned)all[7].index);
    assert_reply("entities.0.name", "'foxglove'");
    get("/api/entities");
    assert_reply("entities.0.children", "1500");
    assert_reply("entities.0.components", "['Number','Position']");
    assert_reply("entities.100", "absent");

    get("/api/components");
    assert_reply("components.2.name", "'Position'");
    assert_reply("components.2.used", "71992");
    assert_true(strtol(reply_at("components.2.reserved"), NULL, 10) >= 72000);
}

typedef struct {
    double values[4];
} Reals;
TKW_COMPONENT(Reals, TKW_FIELDS(Reals, values));

TEST(numbers_read_back_exactly_and_are_short_where_they_can_be)
{
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set(world, entity, Reals, {{0.1, -0.0, 1e19, 3}}));
    start_inspector();
    get("/api/entities/%s", id_of(entity));
    assert_non_null(strstr(reply.body, "\"value\":0.1}"));
    assert_reply("components.0.fields.1.value", "-0.0");
    assert_true(strtod(reply_at("components.0.fields.2.value"), NULL) == 1e19);
    assert_reply("components.0.fields.3.value", "3");

    value_of(entity, Reals).values[0] = 0.30000000000000004;
    get("/api/entities/%s", id_of(entity));
    assert_non_null(strstr(reply.body, "\"value\":0.30000000000000004}"));
}

TEST(fields_are_read_and_changed_by_their_types_and_bad_values_change_nothing)
{
    const tkw_entity hero = with_name("hero", tkw_spawn(world)),
                     foe = with_name("foe", tkw_spawn(world));
    const tkw_entity dead = spawn_with(Frozen);
    Position path[] = {{1, 2}};
    assert_ok(tkw_set(
        world, hero, Hero,
        {UINT64_MAX, MS(250), foe, {.text = "Sir"}, {.items = path, .count = 1}, ANGRY, 3, true}));
    assert_ok(tkw_destroy(world, dead));
    start_inspector();

    get("/api/entities/%s", id_of(hero));
    assert_reply("components.0.fields.0",
                 "{'path':'seed','kind':'u64','value':'18446744073709551615'}");
    assert_reply("components.0.fields.1", "{'path':'wait','kind':'time','value':0.25}");
    assert_reply("components.0.fields.2.target.name", "'foe'");
    assert_reply("components.0.fields.5", "{'path':'path[0].y','kind':'f32','value':2}");
    assert_reply("components.0.fields.6.constants", "['CALM','ANGRY']");
    get("/api/entities/%s", id_of(foe));
    assert_reply("referrers.0.name", "'hero'");

    put("\"9007199254740993\"", "/api/entities/%s/Hero?field=seed", id_of(hero));
    put("7.5", "/api/entities/%s/Hero?field=path[0].y", id_of(hero));
    put("{\"mood\":\"CALM\",\"wait\":\"2s\"}", "/api/entities/%s/Hero", id_of(hero));
    const Hero *value = &value_of(hero, Hero);
    assert_true(value->seed == 9007199254740993 && value->mood == CALM && value->wait == MS(2000));
    assert_exactly(value->path.items[0].y, 7.5);
    put("{}", "/api/entities/%s/Frozen", id_of(foe));
    assert_true(tkw_has(world, foe, Frozen));
    assert_int_equal(ask("DELETE", "", "/api/entities/%s/Frozen", id_of(foe)), 200);
    assert_false(tkw_has(world, foe, Frozen));

    const uint64_t hash = tkw_hash(world);
    const char *id = id_of(hero);
    assert_rejected(ask("PUT", "256", "/api/entities/%s/Hero?field=level", id), 400, "0 to 255");
    assert_rejected(ask("PUT", "{\"level\":9,\"mood\":\"SAD\"}", "/api/entities/%s/Hero", id), 400,
                    "SAD");
    assert_rejected(ask("PUT", "1", "/api/entities/%s/Hero?field=path[1].x", id), 400, "items");
    assert_rejected(ask("PUT", "1", "/api/entities/%s/Hero?field=levl", id), 400, "level");
    assert_rejected(ask("PUT", "{}", "/api/entities/%s/tkw.Name", id), 404, "no component");
    assert_rejected(ask("PUT", "{}", "/api/entities/%s", id), 400, "name a component");
    assert_rejected(ask("PUT", "1", "/api/entities/%s/Hero?field=level", id_of(foe)), 404,
                    "no Hero");
    assert_rejected(ask("PUT", "{}", "/api/entities/%s/Hero", id_of(dead)), 404, "not alive");
    for (const char *const *bad = WORDS("1", "v1", "1v", "1v1x", "4294967297v1", ""); *bad; bad++)
        assert_rejected(ask("GET", "", "/api/entities/%s", *bad), 400, "7v1");
    assert_int_equal(tkw_hash(world), hash);
}

static void drift(tkw_batch *batch)
{
    Position *position = tkw_write(batch, Position);
    for (int i = 0; i < batch->count; i++)
        position[i].x++;
}

static tkw_time again(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_get(ctx->world, entity, Position)->y++;
    return lifetime_of(ctx, entity);
}

static void ring(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
}

static tkw_entity make_busy_world(void)
{
    add_system(.name = "drift", .writes = TKW_TYPES(Position), .batch = drift);
    add_system(.name = "drift more", .writes = TKW_TYPES(Position), .batch = drift);
    add_delayed(.name = "pulse", .expired = again, .phase = TKW_PHASE_LATE);
    add_callback(.name = "bell", .fire = ring);
    start_timer(.callback = "bell", .delay = MS(700), .repeat = true);
    const tkw_entity first = with_name("first", spawn_with(Position, Velocity));
    assert_ok(tkw_set(world, first, Lifetime, {MS(300)}));
    for (int i = 0; i < 600; i++)
        assert_ok(tkw_set(world, spawn_with(Position), Lifetime, {MS(2000 + i * 100)}));
    tkw_act(world, first,
            TKW_ACTION_WITH(TKW_SERIAL(TKW_WAIT(MS(500)), TKW_TWEEN_TO(Velocity, x, 9, MS(250)),
                                       TKW_WAIT_STEPS(900), TKW_WAIT(1)),
                            .lanes = 2));
    tkw_act(world, first, TKW_REPEAT(3, TKW_WAIT(MS(400))));
    return first;
}

TEST(the_schedule_and_the_future_are_listed_and_a_system_can_be_switched_off)
{
    const tkw_entity first = make_busy_world();
    start_inspector();
    get("/api/systems");
    run_steps(100);
    get("/api/systems");
    assert_reply("steps", "100");
    assert_reply("phases.1.systems.1.name", "'drift more'");
    assert_reply("phases.1.systems.1.stage", "1");
    assert_reply("phases.1.systems.1.matches", "601");
    assert_reply("phases.1.systems.1.runs", "100");
    assert_string_not_equal(reply_at("phases.1.systems.1.nanoseconds"), "0");
    assert_reply("phases.2.systems.0.wakes", "0.2");

    get("/api/timeline?within=12");
    assert_reply("sources.0.count", "103");
    assert_reply("sources.0.buckets.2", "1");
    assert_reply("sources.1.name", "'bell'");
    assert_reply("sources.1.buckets.13", "1");
    assert_reply("soonest.0.entity.name", "'first'");
    assert_reply("soonest.1.left", "0.6");
    assert_reply("soonest.49.left", "6.6");
    assert_reply("lists.0.actions.1.field", "'x'");
    assert_reply("lists.0.actions.1.lanes", "2");
    assert_reply("lists.0.actions.1.start", "0.4");
    assert_reply("lists.0.actions.1.end", "0.65");
    assert_reply("lists.0.actions.3.start", "null");
    assert_reply("lists.0.actions.6.end", "1.1");
    assert_reply("lists.0.actions.7", "absent");
    get("/api/timeline?entity=%s", id_of(first));
    assert_reply("soonest.1", "absent");

    put("{\"enabled\":false}", "/api/systems/2");
    assert_false(tkw_system_enabled(world, tkw_system_find(world, "drift more")));
    assert_rejected(ask("PUT", "{\"enabled\":true}", "/api/systems/77"), 404, "77");
    assert_rejected(ask("PUT", "{}", "/api/systems/2"), 400, "true or false");
    assert_rejected(ask("GET", "", "/api/frame"), 404, "renderer");

    assert_rejected(ask("GET", "", "/api/trace"), 404, "no trace");
    put("{\"enabled\":true}", "/api/trace");
    run_steps(1);
    get("/api/trace");
    assert_true(reply.json && strstr(reply.body, "\"drift\""));
}

TEST(looking_and_scrubbing_never_change_the_hash)
{
    make_busy_world();
    step_to(800, 20);
    const uint64_t unwatched = tkw_hash(world);

    reopen_world();
    const tkw_entity first = make_busy_world();
    start_inspector();
    for (int now = 100; now <= 800; now += 100) {
        for (const char *const *path = WORDS("time", "entities?search=f", "entities?parent=none",
                                             "components", "systems", "timeline", "hash");
             *path; path++)
            get("/api/%s", *path);
        step_to(now, 20);
        order("{\"at\":2}");
        get("/api/entities/%s", id_of(first));
        order("{\"paused\":false}");
    }
    assert_int_equal(tkw_hash(world), unwatched);
}

TEST(scrubbing_shows_the_past_with_its_changes_and_loses_no_edit)
{
    const tkw_entity first = make_busy_world();
    start_inspector();
    run_steps(2);
    assert_int_equal(snapshots_kept(), 0);
    order("{\"steps\":4}");
    assert_reply("oldest", "2");
    put("77", "/api/entities/%s/Position?field=y", id_of(first));
    const uint64_t present = tkw_hash(world);

    order("{\"at\":4}");
    assert_reply("present", "6");
    get("/api/entities/%s", id_of(first));
    assert_reply("components.1.fields",
                 "[{'path':'x','kind':'f32','value':8,'before':6,'present':12},"
                 "{'path':'y','kind':'f32','value':0,'present':77}]");
    assert_rejected(ask("PUT", "{}", "/api/entities/%s/Position", id_of(first)), 409, "past");
    assert_rejected(ask("POST", "{\"at\":1}", "/api/time"), 400, "from 2 to 6");
    order("{\"steps\":2}");
    assert_int_equal(tkw_hash(world), present);

    order("{\"at\":3,\"branch\":true}");
    assert_reply("present", "3");
    assert_false(tkw_replaying(world));
    order("{\"steps\":1}");
    assert_exactly(value_of(first, Position).x, 8);

    order("{\"at\":2}");
    tkw_inspect_stop(world);
    assert_int_equal(tkw_steps(world), 4);
    assert_int_equal(snapshots_kept(), 0);
}

TEST(the_history_drops_its_oldest_steps_to_keep_to_its_bytes_unless_it_is_the_programs)
{
    start_inspector(.history_bytes = 8 << 20, .history_steps = 50);
    get("/api/time");
    assert_reply("kept", "50");
    spawn_numbered(500, TKW_TYPES(Grid));
    run_steps(40);
    get("/api/time");
    assert_reply("oldest", "0");
    assert_int_equal(tkw_history_get(world).kept, 0);
    assert_refused(tkw_rewind(world, 0), TKW_ERROR_LIMIT, "no history");

    for (int step = 1; step <= 40; step++) {
        for (tkw_iter it = tkw_iterate(world, &(tkw_query){.all = TKW_TYPES(Grid)}); tkw_next(&it);)
            memset(tkw_get(world, it.entity, Grid), step, sizeof(Grid));
        run_steps(1);
    }
    get("/api/time");
    assert_in_range(strtol(reply_at("oldest"), NULL, 10), 64, 70);

    assert_ok(tkw_history_keep(world, 12));
    run_steps(45);
    order("{\"at\":120}");
    tkw_inspect_stop(world);
    assert_int_equal(tkw_history_get(world).back, 12);
}

TEST(scrubbing_passes_over_the_steps_that_a_history_skipped)
{
    const tkw_entity first = make_busy_world();
    assert_ok(tkw_history_keep(world, 10));
    for (int step = 1; step <= 11; step++) {
        if (step % 3) assert_ok(tkw_history_skip(world));
        run_steps(1);
    }
    const uint64_t present = tkw_hash(world);
    start_inspector();
    get("/api/entities/%s", id_of(first));
    assert_reply("components.1.fields.0.before", "18");
    order("{\"at\":10}");
    assert_reply("step", "9");
    order("{\"at\":5}");
    assert_reply("step", "3");
    order("{\"steps\":4}");
    assert_reply("step", "9");
    order("{\"steps\":1}");
    assert_int_equal(tkw_hash(world), present);
    assert_int_equal(tkw_history_get(world).back, 3);
}

static void define_nothing(tkw_world *unused, void *user)
{
    (void)unused, (void)user;
}

TEST(a_reload_while_scrubbed_back_happens_in_the_present)
{
    make_busy_world();
    start_inspector();
    order("{\"steps\":3}");
    order("{\"at\":1}");
    assert_ok(tkw_reload(world, define_nothing, NULL));
    assert_int_equal(tkw_steps(world), 3);
    assert_int_equal(snapshots_kept(), 0);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
