/* What the inspector's API says of pairs, roles and paths. */
#include <string.h>

#include "inspect/client.h"

typedef struct {
    int32_t amount;
} Likes;
TKW_RELATION(Likes, TKW_FIELDS(Likes, amount));
TKW_RELATION_TAG(Allied, .symmetric = true);

static tkw_entity spawn_named(const char *name)
{
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set_name(world, entity, name));
    return entity;
}

TEST(an_entity_lists_its_pairs_in_both_directions)
{
    const tkw_entity ada = spawn_named("ada"), ben = spawn_named("ben");
    assert_ok(tkw_set_pair(world, ada, Likes, ben, {7}));
    assert_ok(tkw_add_pair(world, ben, Allied, ada));
    for (int i = 0; i < 40; i++)
        assert_ok(tkw_set_pair(world, tkw_spawn(world), Likes, ada, {i}));
    start_inspector();

    get("/api/entities/%s", id_of(ada));
    assert_reply("components", "[]");
    assert_reply("pairs.0.relation", "'Allied'");
    assert_reply("pairs.0.direction", "'both'");
    assert_reply("pairs.0.items.0.value", "''");
    assert_reply("pairs.1.direction", "'to'");
    assert_reply("pairs.1.partial", "false");
    assert_reply("pairs.1.items.0.entity.name", "'ben'");
    assert_reply("pairs.1.items.0.value", "'{\\'amount\\': 7}'");
    assert_reply("pairs.2.direction", "'from'");
    assert_reply("pairs.2.count", "40");
    assert_reply("pairs.2.partial", "true");
    assert_reply("pairs.2.items.31.value", "'{\\'amount\\': 31}'");
    assert_reply("pairs.2.items.32", "absent");

    get("/api/components");
    assert_reply("components.0.relation", "['symmetric']");
    assert_reply("components.1.relation", "[]");
    assert_reply("components.1.pairs", "41");
    get("/api/entities?component=Allied");
    assert_reply("total", "2");
    assert_rejected(ask("GET", "", "/api/entities/%s/Likes", id_of(ada)), 400, "is a relation");
    assert_rejected(ask("PUT", "{}", "/api/entities/%s/Likes", id_of(ada)), 400, "is a relation");
    assert_rejected(ask("DELETE", "", "/api/entities/%s/Likes", id_of(ada)), 400, "is a relation");
}

TEST(an_entity_has_its_role_its_identity_and_its_path)
{
    const tkw_entity tank = spawn_named("tank"), turret = tkw_spawn(world);
    assert_ok(tkw_set_role(world, turret, "turret"));
    assert_int_equal(tkw_identify(world, turret), 1);
    start_inspector();
    get("/api/entities/%s", id_of(turret));
    assert_reply("role", "'turret'");
    assert_reply("identity", "'0x1'");
    assert_reply("path", "null");
    assert_ok(tkw_attach(world, turret, tank));
    get("/api/entities/%s", id_of(turret));
    assert_reply("path", "'tank/turret'");
}

static void change_pairs(tkw_ctx *ctx)
{
    const tkw_entity ada = tkw_named(ctx->world, "ada"), ben = tkw_named(ctx->world, "ben");
    if (++tkw_get_pair(ctx->world, ada, Likes, ben)->amount != 2) return;
    tkw_destroy(ctx->world, tkw_named(ctx->world, "cy"));
    tkw_add_pair(ctx->world, ben, Allied, ada);
}

TEST(pairs_say_how_they_differ_from_the_step_before_and_from_the_present)
{
    const tkw_entity ada = spawn_named("ada");
    assert_ok(tkw_set_pair(world, ada, Likes, spawn_named("ben"), {0}));
    assert_ok(tkw_set_pair(world, ada, Likes, spawn_named("cy"), {9}));
    tkw_system_add(world, &(tkw_system_desc){.name = "change", .update = change_pairs});
    start_inspector();
    order("{\"steps\":2}");
    get("/api/entities/%s", id_of(ada));
    assert_reply("pairs.0.items.0.before", "null");
    assert_reply("pairs.1.count", "1");
    assert_reply("pairs.1.items.0.before", "'{\\'amount\\': 1}'");
    assert_reply("pairs.1.items.1.value", "null");
    assert_reply("pairs.1.items.1.before", "'{\\'amount\\': 9}'");

    order("{\"at\":1}");
    get("/api/entities/%s", id_of(ada));
    assert_reply("pairs.0.items.0.value", "null");
    assert_reply("pairs.0.items.0.present", "''");
    assert_reply("pairs.0.items.0.before", "absent");
    assert_reply("pairs.1.items.0.present", "'{\\'amount\\': 2}'");
    assert_reply("pairs.1.items.1.present", "null");
    assert_reply("pairs.1.items.1.before", "absent");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
