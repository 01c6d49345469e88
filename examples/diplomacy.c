/* Pairs and searches: factions with opinions of each other, and ships that must find a safe port.
 */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    int32_t trust;
} Opinion;

TKW_RELATION(Opinion, TKW_FIELDS(Opinion, trust));
TKW_RELATION_TAG(Allied, .symmetric = true);
TKW_RELATION_TAG(RuledBy, .exclusive = true);
TKW_RELATION_TAG(DockedAt, .exclusive = true, .destroys_source = true);
TKW_TAG(Ship);

static tkw_entity the(tkw_world *world, const char *name)
{
    tkw_entity entity = tkw_named(world, name);
    if (!tkw_alive(world, entity)) tkw_set_name(world, entity = tkw_spawn(world), name);
    return entity;
}

static void launch(tkw_world *world, const char *name, const char *faction, const char *port)
{
    tkw_add(world, the(world, name), Ship);
    tkw_set_owner(world, the(world, name), the(world, faction));
    tkw_add_pair(world, the(world, name), DockedAt, the(world, port));
}

static void build_galaxy(tkw_world *world)
{
    const tkw_entity guild = the(world, "Guild"), crown = the(world, "Crown"),
                     horde = the(world, "Horde");
    tkw_add_pair(world, the(world, "Vesta"), RuledBy, guild);
    tkw_add_pair(world, the(world, "Ceres"), RuledBy, crown);
    tkw_add_pair(world, the(world, "Hygiea"), RuledBy, horde);
    tkw_add_pair(world, guild, Allied, crown);
    tkw_set_pair(world, crown, Opinion, guild, {2});
    tkw_set_pair(world, horde, Opinion, guild, {-5});
    launch(world, "Wren", "Guild", "Vesta");
    launch(world, "Lark", "Guild", "Ceres");
    launch(world, "Kite", "Guild", "Hygiea");
    launch(world, "Boar", "Horde", "Hygiea");
}

static void end_alliance(tkw_ctx *ctx, tkw_entity faction)
{
    const tkw_entity ally = tkw_variable(ctx->solution, "ally");
    printf("The %s turns on the %s\n", tkw_name(ctx->world, faction), tkw_name(ctx->world, ally));
    tkw_remove_pair(ctx->world, faction, Allied, ally);
}

static void warn(tkw_world *world, tkw_search *in_danger)
{
    for (tkw_iter it = tkw_search_iterate(in_danger); tkw_next(&it);)
        printf("  %s is not safe at %s\n", tkw_name(world, it.entity),
               tkw_name(world, tkw_variable(&it, "port")));
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    build_galaxy(world);
    tkw_system_add(
        world, &(tkw_system_desc){.name = "betray",
                                  .search = "Allied($this, $ally), Opinion($this, $ally).trust < 0",
                                  .each = end_alliance});
    tkw_search *in_danger = tkw_search_new(world,
                                           "Ship, OwnedBy($this, $owner), DockedAt($this, $port),"
                                           "RuledBy($port, $ruler), $ruler != $owner,"
                                           "!Allied($ruler, $owner)",
                                           NULL);
    puts("At first");
    warn(world, in_danger);

    tkw_get_pair(world, the(world, "Crown"), Opinion, the(world, "Guild"))->trust -= 3;
    tkw_step(world, TKW_SECOND);
    warn(world, in_danger);

    puts("Hygiea is destroyed, with all that is docked there");
    tkw_destroy(world, the(world, "Hygiea"));
    warn(world, in_danger);
    printf("%zu ships are left\n", tkw_count(world, &(tkw_query){.all = TKW_TYPES(Ship)}));

    tkw_search_free(in_danger);
    tkw_world_free(world);
    return 0;
}
