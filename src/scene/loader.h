/* Loading a scene. The same code goes through it twice. The first time it checks everything and
 * touches nothing. The second time the entities have been spawned, and it builds. */
#ifndef TW_SCENE_LOADER_H
#define TW_SCENE_LOADER_H

#include "scene/read_value.h"

typedef struct tws_need {
    const tkw_type *holder;
    const tkw_field *field;
    bool of_child;
} tws_need;

/* What a prefab or an entity comes to, with all that it inherits. */
typedef struct tws_shape {
    const tkw_type **types; /* its components and tags */
    size_t type_count, group_count;
    size_t entities, levels, depth;
    uint64_t bytes;
    const tws_need *needs; /* a prefab has only its descendants', as an instance may meet its own */
    size_t need_count;
    bool has_hook; /* an `init`, here or below */
} tws_shape;

typedef enum tws_progress { TWS_WAITING, TWS_BEGUN, TWS_DONE } tws_progress;

typedef struct tws_prefab {
    tws_shape shape;
    tws_progress progress;
} tws_prefab;

typedef struct tws_entity {
    tws_shape shape;
    size_t parent; /* among the scene's, or TWS_NONE */
} tws_entity;

typedef struct tws_loader {
    tws_reader reader;
    bool replace_prefabs;

    twj_place prefab_list;
    tws_prefab *prefabs;
    json_t *prefab_names; /* to indices */
    size_t prefab_depth;  /* how many are begun */

    twj_place entity_list;
    tws_entity *entities;
    size_t entity_count;
    size_t *order; /* in which they get their components */
    size_t expanded_count;

    json_t *groups; /* a set of names */

    /* For the recipe that is being read. */
    tkw_value values[TKW_MAX_PREFAB_COMPONENTS + 1], inherited[TKW_MAX_PREFAB_COMPONENTS];
    const tkw_type *types[2 * TKW_MAX_PREFAB_COMPONENTS];
} tws_loader;

static inline bool tws_is_building(const tws_loader *loader)
{
    return loader->reader.handles != NULL;
}

static inline bool tws_shape_has(const tws_shape *shape, const tkw_type *type)
{
    for (size_t i = 0; i < shape->type_count; i++)
        if (shape->types[i] == type) return true;
    return false;
}

/* read_recipe.c: the keys that entities and prefabs share. `desc` comes with .inherits set, and
 * `shape` with that prefab's, and both are completed. The values hold until the next call. */
#define TWS_RECIPE_KEYS "components", "tags", "groups", "without", "actions"
bool tws_read_recipe(tws_loader *loader, const twj_place *place, tkw_prefab_desc *desc,
                     tws_shape *shape);

/* read_prefabs.c. The second reads the name of a prefab, the scene's or the world's, if one is
 * given. With none, the shape is that of an empty entity. It may read a recipe. */
bool tws_read_prefabs(tws_loader *loader);
bool tws_use_prefab(tws_loader *loader, const twj_place *place, const char **name,
                    tws_shape *shape);

/* The name of one of those, which is not read for it. */
const char *tws_read_prefab_name(tws_loader *loader, const twj_place *place);

/* read_actions.c. The first leaves *actions alone if none are given. They hold as values do. */
bool tws_read_actions(tws_loader *loader, const twj_place *place, const tkw_action_desc **actions);
bool tws_read_world_actions(tws_loader *loader);

/* read_action.c. The first takes the value of the key that gives an action its kind. */
bool tws_read_deed(tws_loader *loader, const twj_place *place, tkw_action_desc *desc);
const tkw_action_type *tws_read_action_type(tws_reader *reader, const twj_place *place);

/* counts.c: refuses a text that lists too many entities or actions, before it is parsed. */
bool tws_check_counts(tws_reader *reader);

/* read_entities.c */
bool tws_index_entities(tws_loader *loader);
bool tws_check_entities(tws_loader *loader);
bool tws_name_entities(tws_loader *loader);
bool tws_build_entities(tws_loader *loader);

/* needs.c */
bool tws_add_own_needs(tws_loader *loader, const twj_place *place, tws_shape *shape);
bool tws_add_child_needs(tws_loader *loader, const twj_place *place, tws_shape *shape,
                         const tws_shape *child);

/* order.c: refuses cycles of parents and needs that nothing meets, and fills in .order. */
bool tws_order_entities(tws_loader *loader);

/* read_lists.c */
bool tws_read_lists(tws_loader *loader);

#endif
