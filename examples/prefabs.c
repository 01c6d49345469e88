/* Prefabs: a recipe, a variation on it with children, and a crowd with one value overridden. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    int points;
} Health, Damage;

TKW_COMPONENT(Health, TKW_FIELDS(Health, points));
TKW_COMPONENT(Damage, TKW_FIELDS(Damage, points));
TKW_TAG(Timid);

static void add_prefabs(tkw_world *world)
{
    const tkw_prefab_desc prefabs[] = {
        {.name = "axe", .values = {TKW_WITH(Damage, {7})}},
        {.name = "horn", .values = {TKW_WITH(Damage, {1})}},
        {.name = "orc", .values = {TKW_WITH(Health, {30}), TKW_JUST(Timid)}, .children = {"axe"}},
        {.name = "chief",
         .inherits = "orc",
         .values = {TKW_WITH(Health, {90})},
         .without = TKW_TYPES(Timid),
         .children = {"horn"}},
    };
    for (size_t i = 0; i < sizeof prefabs / sizeof prefabs[0]; i++)
        tkw_prefab_add(world, &prefabs[i]);
}

static void describe(tkw_world *world, const char *title, tkw_entity orc)
{
    printf("%s: %s, health %d, damage", title, tkw_has(world, orc, Timid) ? "timid" : "bold",
           tkw_get(world, orc, Health)->points);
    for (tkw_iter it = tkw_children(world, orc); tkw_next(&it);)
        printf(" %d", tkw_get(world, it.entity, Damage)->points);
    printf("\n");
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    add_prefabs(world);
    describe(world, "orc", tkw_instantiate(world, "orc"));
    describe(world, "chief", tkw_instantiate(world, "chief"));

    tkw_entity wounded[100];
    tkw_instantiate_many(world, &(tkw_instance_desc){.prefab = "orc",
                                                     .count = 100,
                                                     .values = {TKW_WITH(Health, {5})},
                                                     .entities = wounded});
    describe(world, "wounded orc", wounded[99]);
    printf("%zu entities\n", tkw_count(world, NULL));
    tkw_world_free(world);
    return 0;
}
