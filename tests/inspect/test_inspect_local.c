/* What the inspector's API says of local state, and what it does to it. */
#include <stdio.h>
#include <string.h>

#include "inspect/client.h"

static tkw_time wait_a_second(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return TKW_SECOND;
}

TEST(local_entities_are_listed_after_the_shared_ones_in_a_world_of_any_size)
{
    for (int count = 2; count <= 9000; count += 8998) {
        reopen_world();
        spawn_numbered(count, TKW_TYPES(Position));
        const tkw_entity first = tkw_spawn_local(world), second = tkw_spawn_local(world);
        assert_ok(tkw_set_name(world, second, "cursor"));
        start_inspector();
        get("/api/entities?limit=2&from=%u", (unsigned)tkw_index_end(world) - 1);
        assert_reply("entities.0.local", "absent");
        assert_reply("entities.1.local", "true");
        assert_reply("entities.2", "absent");
        char next[16];
        snprintf(next, sizeof next, "%.15s", reply_at("next"));
        get("/api/entities?from=%s", next);
        assert_reply("entities.0.name", "'cursor'");
        assert_reply("next", "null");
        assert_reply("total", count == 2 ? "4" : "9002");
        get("/api/entities?search=curs");
        assert_reply("total", "1");
        get("/api/entities?search=%%23%u", (unsigned)first.index);
        assert_reply("entities.0.local", "true");
        get("/api/time");
        assert_reply("entities", count == 2 ? "4" : "9002");
    }
}

TEST(local_values_and_systems_have_no_past_and_can_be_changed_while_scrubbed_back)
{
    assert_ok(tkw_make_local(world, Health));
    const tkw_entity unit = spawn_with(Health, Number), hud = tkw_spawn_local(world);
    assert_ok(tkw_set(world, hud, Number, {1}));
    const tkw_system blink = add_system(.name = "blink", .local = true,
                                        .query = {.all = TKW_TYPES(Number), .local_only = true},
                                        .delay = wait_a_second, .expired = wait_a_second);
    start_inspector();
    order("{\"steps\":3}");
    put("5", "/api/entities/%s/Health?field=points", id_of(unit));
    put("6", "/api/entities/%s/Number?field=value", id_of(unit));
    order("{\"at\":2}");

    get("/api/entities/%s", id_of(unit));
    assert_reply("components.0.local", "true");
    assert_reply("components.0.added", "false");
    assert_reply("components.0.fields.0", "{'path':'points','kind':'i32','value':5}");
    assert_reply("components.1.local", "absent");
    assert_reply("components.1.fields.0.present", "6");
    get("/api/entities/%s", id_of(hud));
    assert_reply("local", "true");
    assert_reply("components.0.local", "true");
    assert_reply("components.0.added", "false");
    get("/api/components");
    assert_reply("components.0.local", "true");
    assert_reply("components.1.local", "absent");
    get("/api/timeline?entity=%s", id_of(hud));
    assert_reply("soonest.0.local", "true");
    assert_reply("soonest.0.entity.local", "true");
    get("/api/systems");
    assert_reply("phases.1.systems.0.local", "true");

    assert_rejected(ask("PUT", "{}", "/api/entities/%s/Number", id_of(unit)), 409, "the past");
    put("8", "/api/entities/%s/Health?field=points", id_of(unit));
    assert_int_equal(ask("DELETE", "", "/api/entities/%s/Number", id_of(hud)), 200);
    put("{\"enabled\":false}", "/api/systems/%u", (unsigned)blink.id);
    order("{\"at\":3}");
    assert_int_equal(value_of(unit, Health).points, 8);
    assert_int_equal(value_of(unit, Number).value, 6);
    assert_false(tkw_has(world, hud, Number));
    assert_false(tkw_system_enabled(world, blink));
}

TEST(no_edit_of_a_local_entity_changes_what_is_shared)
{
    const tkw_entity unit = spawn_with(Number), hud = tkw_spawn_local(world);
    const tkw_entity other = spawn_with(Number);
    assert_ok(tkw_attach(world, other, unit));
    start_inspector();
    const uint64_t before = tkw_hash(world);
    char shared[32], local[32], body[96];
    snprintf(shared, sizeof shared, "%s", id_of(other));
    snprintf(local, sizeof local, "%s", id_of(hud));
    for (const char *const *key = (const char *const[]){"parent", "before", "owner", "team", NULL};
         *key; key++) {
        snprintf(body, sizeof body, "{\"%s\":\"%s\"}", *key, shared);
        (void)ask("PATCH", body, "/api/entities/%s", local);
        assert_int_equal(tkw_hash(world), before);
    }
    assert_int_equal(ask("PATCH", "{\"name\":\"hud\",\"groups\":[\"new\"],\"enabled\":false}",
                         "/api/entities/%s", local),
                     200);
    put("{}", "/api/entities/%s/Number", local);
    (void)ask("POST", "", "/api/entities?copy=%s&parent=%s", local, shared);
    assert_int_equal(ask("DELETE", "", "/api/entities/%s", local), 200);
    assert_int_equal(tkw_hash(world), before);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
