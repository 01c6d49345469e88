/* "tickwork dump": a save as a scene. */
#include <stdlib.h>

#include "command.h"

const tkw_type **types_of(const tkw_world *world, size_t *count)
{
    *count = tkw_world_types(world, NULL, 0);
    const tkw_type **types = need_memory(calloc(*count + 1, sizeof(const tkw_type *)));
    tkw_world_types(world, types, *count);
    return types;
}

bool has_own_types(const tkw_world *world)
{
    tkw_world *plain = need_memory(new_world(NULL));
    size_t count;
    const tkw_type **types = types_of(world, &count);
    bool found = false;
    for (size_t i = 0; i < count && !found; i++)
        found = !tkw_type_find(plain, types[i]->name);
    free(types);
    tkw_world_free(plain);
    return found;
}

static void tell_of_kept_parts(const session *run)
{
    size_t count, kept = 0;
    tkw_saved_part *parts = parts_of(run->world, &count);
    for (size_t i = 0; i < count; i++)
        kept += !parts[i].loaded;
    free(parts);
    if (kept)
        complain("%s: the scene lacks %zu %s that only the save's own program can run; \"tickwork "
                 "parts\" lists them",
                 run->options->file, kept, kept == 1 ? "part" : "parts");
}

int dump_print(const session *run)
{
    tkw_error error;
    const tkw_dump_desc desc = {
        .file = stdout, .prefabs = true, .declare_types = has_own_types(run->world)};
    if (tkw_scene_dump(run->world, &desc, &error)) {
        complain("%s: %s", run->options->file, error.message);
        return FAILED;
    }
    tell_of_kept_parts(run);
    return run->failed ? FAILED : SUCCEEDED;
}
