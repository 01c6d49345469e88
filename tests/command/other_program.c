/* A program of which the command knows nothing: other_program FILE [CHANGE] saves its world, with
 * the one thing that CHANGE names made different. */
#include <string.h>
#include <tickwork/player.h>
#include <tickwork/tickwork.h>

typedef struct {
    int32_t points;
    uint64_t marks[2];
    tkw_string motto;
} Health;
TKW_COMPONENT(Health, TKW_FIELDS(Health, points, marks, TKW_STRING(motto)));

typedef struct {
    int32_t amount;
} Likes, Purse, Savings, Opaque;
TKW_RELATION(Likes, TKW_FIELDS(Likes, amount));
TKW_COMPONENT(Purse, TKW_FIELDS(Purse, amount));
TKW_COMPONENT(Savings, TKW_FIELDS(Savings, amount));
TKW_COMPONENT(Opaque);
TKW_RELATION_TAG(Allied, .symmetric = true);
TKW_TAG(Ship);

/* As tickwork-net describes them. */
typedef tkw_player Player;
TKW_COMPONENT(Player, .name = "tkw.Player", TKW_FIELDS(Player, number, returning));

typedef struct {
    tkw_entity entities[TKW_MAX_PLAYERS];
} Players;
TKW_DESCRIBE(Players, .name = "tkw.Players", TKW_FIELDS(Players, entities));

typedef struct {
    struct {
        int32_t x, y;
    } at;
    tkw_entity crew[2];
} Post;
TKW_COMPONENT(Post, TKW_FIELDS(Post, at.x, at.y, crew));

static const char *change = "";

static bool changes(const char *what)
{
    return strcmp(change, what) == 0;
}

static void idle(tkw_ctx *ctx)
{
    (void)ctx;
}

static void ring(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
}

static void dance(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)ctx, (void)action, (void)entity;
}

static tkw_entity add_ship(tkw_world *world, const char *name, Health health)
{
    const tkw_entity ship = tkw_spawn(world);
    tkw_set_name(world, ship, name);
    tkw_add(world, ship, Ship);
    tkw_set(world, ship, Health, health);
    return ship;
}

static void add_entities(tkw_world *world)
{
    const tkw_entity ada = add_ship(
        world, "Ada", (Health){changes("field") ? 7 : 10, {1, UINT64_MAX}, {.text = "onward"}});
    const tkw_entity ben =
        add_ship(world, "Ben", (Health){5, {0, changes("item")}, {.text = "\033[2J"}});
    const tkw_entity odd = add_ship(world, "\033]0;\"\n\xc2\x9b\xff", (Health){0});
    if (changes("plain")) tkw_set_name(world, odd, NULL);
    tkw_enable(world, add_ship(world, "Wreck", (Health){.points = -1}), false);
    const tkw_entity turret = tkw_spawn(world);
    tkw_attach(world, turret, ada);
    tkw_set_role(world, turret, "turret");
    tkw_set(world, turret, Opaque, {1 + changes("opaque")});
    tkw_set_pair(world, ada, Likes, ben, {3 + changes("pair")});
    tkw_register(world, Allied);
    if (changes("ally")) tkw_add_pair(world, ben, Allied, ada);
    if (changes("tag")) tkw_remove(world, ben, Ship);
    if (changes("group")) tkw_add_type(world, ben, tkw_group(world, "scouts"));
    if (changes("entity")) tkw_set_name(world, tkw_spawn(world), "Cy");
    if (changes("player")) {
        tkw_set(world, ben, Player, {2, true});
        tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Players)});
    }
    if (changes("post") || changes("moved"))
        tkw_set(world, ben, Post, {{4, changes("moved")}, {ada, odd}});
    if (changes("handles")) tkw_destroy(world, tkw_spawn(world));
}

static void add_parts(tkw_world *world)
{
    int32_t *weather = tkw_part_add(world, &(tkw_part_desc){.name = "weather", .size = 4});
    *weather = changes("part");
    const Purse bank = {100 + changes("service")};
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Purse), .value = &bank});
    tkw_system_add(
        world, &(tkw_system_desc){.name = "thrift", .state = TKW_TYPE_OF(Savings), .update = idle});
    tkw_find(world, Savings, NULL)->amount = changes("state");
    tkw_timer_register(world, &(tkw_timer_callback){"bell", ring, .payload = TKW_TYPE_OF(Purse)});
    tkw_timer_start(world,
                    &(tkw_timer_desc){"bell", TKW_SECOND, .payload = &(Purse){changes("timer")}});
    tkw_action_register(world, &(tkw_action_type){"dance", TKW_TYPE_OF(Purse), .start = dance});
    tkw_act(world, tkw_named(world, "Ada"), TKW_CALL_WITH("dance", Purse, {changes("action")}));
}

int main(int argc, char **argv)
{
    tkw_world *world = argc > 1 ? tkw_world_new(NULL) : NULL;
    if (!world) return 1;
    if (argc > 2) change = argv[2];
    add_entities(world);
    add_parts(world);
    const tkw_status status = tkw_save(world, argv[1], NULL);
    tkw_world_free(world);
    return status != TKW_OK;
}
