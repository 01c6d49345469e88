/* Three things point at a dragon. Each declares what is to happen when the dragon dies, so no
 * system has to check for dead handles. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    tkw_entity target;
} Aim;

typedef struct {
    tkw_entity mount;
} Riding;

typedef struct {
    tkw_entity caster;
} Summoned;

TKW_COMPONENT(Aim, TKW_FIELDS(Aim, TKW_LINK(target, CLEAR)));
TKW_COMPONENT(Riding, TKW_FIELDS(Riding, TKW_LINK(mount, REMOVE)));
TKW_COMPONENT(Summoned, TKW_FIELDS(Summoned, TKW_LINK(caster, DESTROY)));

static tkw_entity spawn_named(tkw_world *world, const char *name)
{
    const tkw_entity entity = tkw_spawn(world);
    tkw_set_name(world, entity, name);
    return entity;
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    const tkw_entity dragon = spawn_named(world, "dragon");
    const tkw_entity archer = spawn_named(world, "archer");
    const tkw_entity knight = spawn_named(world, "knight");
    const tkw_entity imp = spawn_named(world, "imp");
    tkw_set(world, archer, Aim, {dragon});
    tkw_set(world, spawn_named(world, "ballista"), Aim, {dragon});
    tkw_set(world, knight, Riding, {dragon});
    tkw_set(world, imp, Summoned, {dragon});

    for (tkw_iter it = tkw_referrers(world, TKW_KEY(Aim, target), dragon); tkw_next(&it);)
        printf("the %s aims at the dragon\n", tkw_name(world, it.entity));

    tkw_destroy(world, dragon);
    const bool aims = !tkw_same(tkw_get(world, archer, Aim)->target, (tkw_entity){0});
    printf("the dragon dies\n");
    printf("the archer aims at %s\n", aims ? "something" : "nothing");
    printf("the knight %s\n", tkw_has(world, knight, Riding) ? "rides" : "walks");
    printf("the imp %s\n", tkw_alive(world, imp) ? "stays" : "is gone");
    tkw_world_free(world);
    return 0;
}
