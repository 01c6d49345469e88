#include "world/rename.h"

#include "base/hash.h"
#include "world/store.h"

static void forget_own_address(tkw_world *world, const tkw_type *type)
{
    tw_map_erase(&world->addresses, (uintptr_t)type);
    const size_t index = tkw_shortcut_index_(type);
    if (world->shortcut_types[index] != type) return;
    world->shortcut_types[index] = NULL;
    world->front.shortcuts[index] = (tkw_shortcut_){0};
}

bool tw_rename_tag(tkw_world *world, tw_store *tag, const char *name)
{
    assert(tag->hidden && !tag->size);
    tw_definition *old = tag->definition,
                  *definition = tw_definition_make(&world->allocator,
                                                   &(tkw_type){.name = name, .local = tag->local});
    if (!definition) return false;
    forget_own_address(world, tag->type);
    tw_map_erase(&world->names, tag->name_hash);
    tw_store_define(world, tag, definition);
    tag->name_hash = tw_hash_name(name);
    tw_map_put(&world->names, tag->name_hash)->pointer = tag;
    tw_definition_drop(old);
    return true;
}
