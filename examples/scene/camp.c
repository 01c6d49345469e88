/* Loads a scene, spawns one of its prefabs, is told of a slip in another, and dumps the world. */
#include <tickwork/scene.h>
#include <tickwork/tickwork.h>

typedef struct {
    int points;
} Health;
TKW_COMPONENT(Health, TKW_FIELDS(Health, points), TKW_DEFAULTS(Health, {100}));

typedef struct {
    tkw_entity post;
    tkw_time shift;
} Guard;
TKW_COMPONENT(Guard, TKW_FIELDS(Guard, TKW_LINK(post, CLEAR), TKW_TIME(shift)));

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    if (!world) return 1;
    tkw_register(world, Health);
    tkw_register(world, Guard);

    tkw_status status =
        tkw_scene_load(world, &(tkw_scene_desc){.path = EXAMPLE_DIR "/camp.json"}, NULL);
    if (!status) {
        tkw_instantiate(world, "orc");

        tkw_error error;
        const char *patrol = "{\"tickwork\": 1, \"entities\": [{\"prefab\": \"cheif\"}]}";
        if (tkw_scene_load(world, &(tkw_scene_desc){.path = "patrol", .text = patrol}, &error))
            puts(error.message);
        status = tkw_scene_dump(world, &(tkw_dump_desc){.file = stdout}, NULL);
    }
    tkw_world_free(world);
    return status != TKW_OK;
}
