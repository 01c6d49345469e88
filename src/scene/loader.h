/* Loading a scene. The same code goes through it twice. The first time it checks everything and
 * touches nothing. The second time the entities have been spawned, and it builds. */
#ifndef TW_SCENE_LOADER_H
#define TW_SCENE_LOADER_H

#include "scene/tree.h"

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
    bool has_hook;              /* an `init`, here or below */
    const tws_outline *outline; /* of the prefab, or NULL */
} tws_shape;

typedef enum tws_progress { TWS_WAITING, TWS_BEGUN, TWS_DONE } tws_progress;

typedef struct tws_prefab {
    tws_shape shape;
    tws_progress progress;
} tws_prefab;

/* An entity that must be whole before another, which refers to a child from its prefab. */
typedef struct tws_wait {
    const struct tws_wait *next;
    size_t maker;
} tws_wait;

typedef struct tws_entity {
    tws_shape shape;
    size_t parent; /* among the scene's, or the one that makes its parent, or TWS_NONE */
    const tws_wait *waits;
} tws_entity;

/* A pair by which one of the world's entities would be destroyed with one of the scene's. */
typedef struct tws_dependent {
    const struct tws_dependent *next;
    const char *relation;
    tkw_entity source;
    tws_node *target;
} tws_dependent;

/* When what is being read is put in the world, which decides what it can refer to. */
typedef enum tws_moment { TWS_BEFORE_ENTITIES, TWS_WITH_ENTITY, TWS_AFTER_ENTITIES } tws_moment;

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

    json_t *groups, *roles; /* sets of names */

    tws_moment moment;
    size_t current; /* the entity that is being read, or TWS_NONE */

    tws_node *nodes;        /* of the scene's entities. NULL until there is a tree */
    json_t *node_table;     /* the world's nodes, and what is noted about any node */
    json_t *world_outlines; /* by the prefabs' names */
    bool prefabs_have_paths;
    uint64_t pair_count;
    const tws_dependent *dependents;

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
bool tws_check_role(tws_loader *loader, const twj_place *place);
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

/* read_pairs.c: those of entities and of the scene itself. */
bool tws_read_pairs(tws_loader *loader);
bool tws_fail_pair_count(tws_reader *reader, const twj_place *place);

/* read_prefab_pairs.c. It follows tws_read_recipe, and its values hold as long as those do. */
bool tws_read_prefab_pairs(tws_loader *loader, const twj_place *place, tkw_prefab_desc *desc,
                           tws_outline *outline);

/* Checks the pairs that the scene's entities get from their prefabs. */
bool tws_check_instance_pairs(tws_loader *loader);

/* try_pairs.c: checks one pair against those before it. One that is not `written` is a prefab's. */
bool tws_try_pair(tws_loader *loader, const twj_place *place, const tkw_type *relation,
                  tws_node *source, tws_node *target, bool written);

/* After a failure, removes the pairs that would take the world's entities with the scene's. */
void tws_release_dependents(tws_loader *loader);

/* read_lists.c */
bool tws_read_lists(tws_loader *loader);

#endif
