/* Worlds with every kind of field, tie and name, and with very many entities. */
#include <stdio.h>
#include <string.h>
#include <tickwork/2d.h>

#include "worlds.h"

typedef enum { CALM, CHASING, FLEEING } Mood;

typedef struct {
    float x, y;
} Spot;

typedef struct {
    int32_t hp;
    uint64_t seed;
    char label[8];
    tkw_string bio;
    Mood mood;
    tkw_entity target;
    float a_rather_long_name_for_a_field;
} Unit;

typedef struct {
    int32_t patience;
    tkw_node node;
} Customer;

typedef struct {
    TKW_ARRAY_OF(Spot) there;
    TKW_ARRAY_OF(Spot) back;
    int32_t laps;
} Route;

typedef struct {
    int32_t score;
    tkw_string title;
} Rules;

typedef struct {
    int32_t beats;
} Pulse;

typedef struct {
    int32_t amount;
} Hurt;

typedef struct {
    int32_t amount;
    uint64_t since;
} Trusts;

TKW_DESCRIBE_ENUM(Mood, CALM, CHASING, FLEEING);
TKW_COMPONENT(Spot, TKW_FIELDS(Spot, x, y));
TKW_COMPONENT(Unit, TKW_FIELDS(Unit, hp, seed, label, TKW_STRING(bio), TKW_ENUM(mood, Mood),
                               TKW_LINK(target, CLEAR), a_rather_long_name_for_a_field));
TKW_COMPONENT(Customer, TKW_FIELDS(Customer, patience, TKW_NODE(node)));
TKW_COMPONENT(Route, TKW_FIELDS(Route, TKW_GROWABLE_STRUCT(there, Spot),
                                TKW_GROWABLE_STRUCT(back, Spot), laps));
TKW_DESCRIBE(Rules, TKW_FIELDS(Rules, score, TKW_STRING(title)));
TKW_DESCRIBE(Pulse, TKW_FIELDS(Pulse, beats));
TKW_DESCRIBE(Hurt, TKW_FIELDS(Hurt, amount));
TKW_RELATION(Trusts, TKW_FIELDS(Trusts, amount, since));
TKW_TAG(Burning);
TKW_TAG(Elite);
TKW_TAG(Frozen);

static void drift(tkw_batch *batch)
{
    Spot *spot = tkw_write(batch, Spot);
    for (int i = 0; i < batch->count; i++)
        spot[i].x++;
}

/* The hero is hurt in steps 5 and 15. A mayfly is spawned in step 8, and destroyed in step 12. */
static void poison(tkw_ctx *ctx)
{
    const int32_t beats = ++((Pulse *)ctx->state)->beats;
    Unit *hero = tkw_get(ctx->world, tkw_named(ctx->world, "hero"), Unit);
    if (hero && (beats == 5 || beats == 15)) hero->hp -= 3;
    if (beats == 8) spawn_named(ctx->world, "mayfly");
}

static void reap(tkw_ctx *ctx)
{
    if (tkw_find(ctx->world, Pulse, NULL)->beats == 12)
        tkw_destroy(ctx->world, tkw_named(ctx->world, "mayfly"));
}

static void add_units(tkw_world *world)
{
    static char essay[5001];
    memset(essay, 'e', sizeof essay - 1);
    const tkw_entity hero = spawn_named(world, "hero"), dragon = spawn_named(world, "dragon");
    tkw_set(world, spawn_named(world, NULL), Spot, {1, 2});
    spawn_named(world, "2v2");
    tkw_set(world, hero, Unit,
            {10, UINT64_MAX, "bob", {.text = "Press \xe2\x86\xb5\nto start"}, .target = dragon});
    tkw_set(world, dragon, Unit, {500, .label = "\xe9t\xe9", .bio.text = essay});
    tkw_add(world, dragon, Burning);
    tkw_add(world, dragon, Elite);
    tkw_add(world, dragon, Frozen);
    tkw_set_pair(world, hero, Trusts, dragon, {1, 0});

    const tkw_entity army = spawn_named(world, "army");
    for (int i = 0; i < 250; i++) {
        char name[16];
        snprintf(name, sizeof name, "orc %d", i);
        const tkw_entity orc = spawn_named(world, name);
        tkw_attach(world, orc, army);
        if (i < 50) tkw_set(world, orc, Unit, {100 + i, .target = hero});
    }
}

static void add_oddities(tkw_world *world)
{
    const tkw_list queue = {TKW_KEY(Customer, node), spawn_named(world, "shop")};
    for (const char *const *name = (const char *const[]){"ada", "ben", "cy", NULL}; *name; name++) {
        const tkw_entity customer = spawn_named(world, *name);
        tkw_set(world, customer, Customer, {.patience = 5});
        tkw_list_push_back(world, queue, customer);
    }
    Spot spots[100];
    for (int i = 0; i < 100; i++)
        spots[i] = (Spot){(float)i, 0};
    tkw_set(world, spawn_named(world, "patrol"), Route, {.there = {.items = spots, .count = 2}});
    tkw_set(world, spawn_named(world, "voyage"), Route,
            {{.items = spots, .count = 100}, {.items = spots, .count = 100}, 7});
    tkw_entity parent = spawn_named(world, "skeleton");
    for (int i = 1; i <= 24; i++) {
        char name[16];
        snprintf(name, sizeof name, "bone %d", i);
        const tkw_entity bone = spawn_named(world, name);
        tkw_attach(world, bone, parent);
        parent = bone;
    }
    spawn_named(world, "\xc3\x89owyn");
}

static void add_box(tkw_world *world, const char *name, float side, float z, uint32_t rgb)
{
    const tkw_entity box = spawn_named(world, name);
    tkw_render_target2d target = tkw_box(side, side, tkw_rgb(rgb));
    target.z = z;
    tkw_set(world, box, tkw_transform2d, tkw_at(640, 360));
    tkw_set(world, box, tkw_render_target2d, target);
}

/* Of its two cells, in the view's top left corner, the second is empty. */
static void add_tiles(tkw_world *world)
{
    const tkw_cells_desc cells = {.area = {0, 0, 2, 1}, .tiles = (const tkw_tile[]){1, 0}};
    tkw_map_add(world,
                &(tkw_map_desc){"yard", 200, 200, .tilesets = &(tkw_tileset_desc){.first = 1},
                                .tileset_count = 1, .cells = &cells, .cells_count = 1},
                NULL);
    tkw_set(world, spawn_named(world, "lawn"), tkw_tile_layer2d, tkw_tile_layer("yard", 0));
    tkw_set(world, spawn_named(world, "stone"), tkw_tile_sprite2d,
            {{.text = "yard"}, 1, 50, 50, .look = {.order = 1, .tint = {1, 1, 1, 1}}});
}

void make_lab(tkw_world *world, tkw_inspect_desc *desc)
{
    desc->paused = true;
    tkw_2d_add(world, NULL);
    tkw_system_add(world, &(tkw_system_desc){"drift", .writes = TKW_TYPES(Spot), .batch = drift});
    tkw_system_add(world,
                   &(tkw_system_desc){"poison", .state = TKW_TYPE_OF(Pulse), .update = poison});
    tkw_system_add(world, &(tkw_system_desc){"reap", .update = reap, .events = TKW_TYPES(Hurt)});
    tkw_service_add(
        world, &(tkw_service_desc){TKW_TYPE_OF(Rules), .value = &(Rules){7, {.text = "duel"}}});
    *(int64_t *)tkw_part_add(world, &(tkw_part_desc){.name = "weather", .size = 8}) = 1234;
    tkw_prefab_add(world, &(tkw_prefab_desc){"imp", .values = {TKW_WITH(Unit, {.hp = 66})}});
    add_units(world);
    add_oddities(world);
    add_box(world, "lid", 100, 2, 0xff8800);
    add_box(world, "crate", 300, 1, 0xffffff);
}

void make_tiled_lab(tkw_world *world, tkw_inspect_desc *desc)
{
    make_lab(world, desc);
    add_tiles(world);
}

void make_crowd(tkw_world *world, tkw_inspect_desc *desc)
{
    desc->paused = true;
    tkw_system_add(world, &(tkw_system_desc){"drift", .writes = TKW_TYPES(Spot), .batch = drift});
    for (int i = 0; i < 100000; i++) {
        char name[16];
        snprintf(name, sizeof name, "unit %d", i);
        tkw_set(world, spawn_named(world, i == 77777 ? "needle" : name), Spot, {0, (float)i});
    }
}
