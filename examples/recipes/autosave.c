/* Saving once a minute, and going on from that save at the next start. See docs/recipes.md. */
#include <stdio.h>
#include <tickwork/tickwork.h>

#define AUTOSAVE_PATH "autosave.tkw"

static void write_autosave(tkw_world *world, void *user)
{
    (void)user;
    tkw_error error;
    if (tkw_save(world, AUTOSAVE_PATH, &error) != TKW_OK) printf("not saved: %s\n", error.message);
}

static void ask_for_autosave(tkw_ctx *ctx)
{
    tkw_after_step(ctx->world, write_autosave, NULL);
}

static void add_autosave(tkw_world *world)
{
    tkw_system_add(world, &(tkw_system_desc){.name = "autosave",
                                             .local = true,
                                             .interval = TKW_MINUTE,
                                             .update = ask_for_autosave});
}

static tkw_status load_autosave(tkw_world *world, tkw_error *error)
{
    return tkw_load_with(world, &(tkw_load_desc){.path = AUTOSAVE_PATH, .adopt_unknown = true},
                         error);
}

typedef struct {
    int32_t gold;
} Mine;

TKW_COMPONENT(Mine, TKW_FIELDS(Mine, gold));

static void dig(tkw_ctx *ctx, tkw_entity mine)
{
    tkw_get(ctx->world, mine, Mine)->gold++;
}

/* One run of the program, from its start until the player quits. */
static void play_for(int seconds)
{
    tkw_world *world = tkw_world_new(NULL);
    tkw_system_add(world,
                   &(tkw_system_desc){.name = "dig", .query.all = TKW_TYPES(Mine), .each = dig});
    add_autosave(world);

    tkw_error error;
    if (load_autosave(world, &error) != TKW_OK) {
        printf("a new game (%s)\n", tkw_status_name(error.status));
        const tkw_entity mine = tkw_spawn(world);
        tkw_add(world, mine, Mine);
        tkw_set_name(world, mine, "mine");
    }
    printf("starting with %d gold\n", tkw_find(world, Mine, "mine")->gold);
    for (int i = 0; i < seconds; i++)
        tkw_step(world, TKW_SECOND);
    printf("quitting with %d gold\n", tkw_find(world, Mine, "mine")->gold);
    tkw_world_free(world);
}

int main(void)
{
    (void)remove(AUTOSAVE_PATH);
    play_for(150);
    play_for(10);
    return remove(AUTOSAVE_PATH) != 0;
}
