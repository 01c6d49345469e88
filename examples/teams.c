/* Names, groups, owners and teams: who is who, and whose side they are on. */
#include <stdio.h>
#include <tickwork/tickwork.h>

static tkw_entity spawn_named(tkw_world *world, const char *name)
{
    const tkw_entity entity = tkw_spawn(world);
    tkw_set_name(world, entity, name);
    return entity;
}

static void recruit(tkw_world *world, const char *name, const char *group, tkw_entity player)
{
    const tkw_entity unit = spawn_named(world, name);
    tkw_add_type(world, unit, tkw_group(world, group));
    tkw_set_owner(world, unit, player);
}

static void roll_call(tkw_world *world, tkw_entity team)
{
    for (tkw_iter player = tkw_team_members(world, team); tkw_next(&player);) {
        printf("%s of %s:", tkw_name(world, player.entity), tkw_name(world, team));
        for (tkw_iter unit = tkw_owned_by(world, player.entity); tkw_next(&unit);)
            printf(" %s", tkw_name(world, unit.entity));
        printf("\n");
    }
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    const tkw_entity north = spawn_named(world, "North");
    const tkw_entity ada = spawn_named(world, "Ada");
    const tkw_entity ben = spawn_named(world, "Ben");
    tkw_set_team(world, ada, north);
    tkw_set_team(world, ben, north);

    recruit(world, "Wren", "scouts", ada);
    recruit(world, "Bison", "tanks", ada);
    recruit(world, "Lark", "scouts", ben);
    roll_call(world, north);
    printf("%zu scouts\n", tkw_count(world, &(tkw_query){.all = {{tkw_group(world, "scouts")}}}));

    printf("Ada gives Bison to Ben, and leaves\n");
    tkw_set_owner(world, tkw_named(world, "Bison"), ben);
    tkw_destroy(world, ada);
    roll_call(world, north);

    const tkw_entity owner = tkw_owner(world, tkw_named(world, "Wren"));
    printf("Wren belongs to %s\n", tkw_alive(world, owner) ? tkw_name(world, owner) : "nobody");
    tkw_world_free(world);
    return 0;
}
