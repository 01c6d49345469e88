/* A save that survives a patch. The first half of this file is a game as it shipped, and the second
 * is the same game a year later. */
#include <stdio.h>
#include <tickwork/tickwork.h>

#define SLOT "migration.tkw"

typedef struct {
    int16_t hp;
    bool cursed;
} Life;

typedef struct {
    float seconds;
} OldFuse;

TKW_COMPONENT(Life, TKW_FIELDS(Life, hp, cursed));
TKW_COMPONENT(OldFuse, TKW_FIELDS(OldFuse, seconds), .name = "Fuse");
TKW_TAG(Beta);

static tkw_status play_the_first_release(tkw_error *error)
{
    tkw_world *world = tkw_world_new(NULL);
    const tkw_entity hero = tkw_spawn(world);
    tkw_set_name(world, hero, "hero");
    tkw_set(world, hero, Life, {.hp = 42});
    tkw_set(world, hero, OldFuse, {1.5F});
    tkw_add(world, hero, Beta);
    const tkw_status status = tkw_save(world, SLOT, error);
    tkw_world_free(world);
    return status;
}

/* Life has a new name. One field is new, one is renamed and wider, and one has gone. */
typedef struct {
    int32_t armour, points;
} Health;

TKW_COMPONENT(Health, TKW_FIELDS(Health, armour, points), TKW_DEFAULTS(Health, {.armour = 5}),
              TKW_OLD_NAMES("Life", TKW_WAS(points, "hp")));

/* A change of unit takes a new version and a callback. */
typedef struct {
    tkw_time span;
} Fuse;

static tkw_status upgrade(void *value, const tkw_old_value *old)
{
    Fuse *fuse = value;
    if (old->type->version < 1) fuse->span = tkw_seconds(tkw_old_number(old, "seconds"));
    return TKW_OK;
}

TKW_COMPONENT(Fuse, TKW_FIELDS(Fuse, TKW_TIME(span)), .version = 1, .migrate = upgrade);

static tkw_status play_the_patched_game(tkw_error *error)
{
    tkw_world *world = tkw_world_new(NULL);
    tkw_register(world, Health);
    tkw_register(world, Fuse);

    /* Beta has gone, and nothing is dropped unless the program says so. */
    if (tkw_load(world, SLOT, error)) puts(error->message);
    const tkw_status status =
        tkw_load_with(world, &(tkw_load_desc){.path = SLOT, .skip_unknown = true}, error);
    if (!status) {
        const tkw_entity hero = tkw_named(world, "hero");
        const Health *health = tkw_peek(world, hero, Health);
        printf("the hero has %d points, %d armour and a fuse of %d ms\n", (int)health->points,
               (int)health->armour, (int)(tkw_get(world, hero, Fuse)->span / TKW_MILLISECOND));
    }
    tkw_world_free(world);
    return status;
}

int main(void)
{
    tkw_error error;
    const bool failed = play_the_first_release(&error) || play_the_patched_game(&error);
    if (failed) fprintf(stderr, "%s\n", error.message);
    remove(SLOT);
    return failed;
}
