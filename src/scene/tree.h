/* The hierarchy as it will be once a scene is loaded, so that paths and pairs can be checked before
 * anything is spawned. It is made only for a scene that has one of those, and only as far into the
 * world and into prefabs as they lead. */
#ifndef TW_SCENE_TREE_H
#define TW_SCENE_TREE_H

#include "scene/read_value.h"

struct tws_loader;

/* A prefab's pair. Its value may be gone. */
typedef struct tws_prefab_pair {
    tkw_pair_desc desc;
    size_t target; /* the scene's entity, if it was given by its id. Otherwise TWS_NONE */
} tws_prefab_pair;

/* A prefab's own children and pairs, which follow those of its base. */
typedef struct tws_outline {
    const char *name, *role;
    const struct tws_outline *base;
    const struct tws_outline **children;
    tws_prefab_pair *pairs;
    size_t child_count, pair_count;
    uint64_t all_pairs; /* of one instance, with its base's and its descendants' */
    bool has_hook;      /* an `init` may give an instance more children */
} tws_outline;

/* One of the scene's entities, one of the world's, or a *made* one: a child that a prefab makes. */
typedef struct tws_node {
    struct tws_node *parent, *first_child, *last_child, *next;
    size_t index;        /* among the scene's, or TWS_NONE */
    size_t maker;        /* the scene's entity that it is made with, or TWS_NONE */
    size_t rank;         /* of a made one, among the made siblings that have its role */
    tkw_entity entity;   /* of one of the world's; of a made one, once it has been found */
    tkw_entity stand_in; /* in the trial world */
    const char *role;
    const tws_outline *outline;
    bool expanded; /* the children that it has from its prefab, or in the world, are listed */
    bool born;     /* of a made one: the check of its maker's pairs has come to it */
} tws_node;

static inline bool tws_is_made(const tws_node *node)
{
    return node->maker != TWS_NONE;
}

static inline bool tws_is_worlds(const tws_node *node)
{
    return node->index == TWS_NONE && !tws_is_made(node);
}

/* The core follows no step that is longer. */
enum { TWS_LONGEST_STEP = 255 };

/* tree.c. A function that returns false or NULL has recorded why, unless it says otherwise. */

/* Gives each of the scene's entities a node, unless that has been done. The prefabs must have been
 * read. */
bool tws_need_tree(struct tws_loader *loader);

/* A node with no parent, which stands for any instance of a prefab. */
tws_node *tws_sample_node(struct tws_loader *loader, const twj_place *place,
                          const tws_outline *outline);

/* The node of one of the world's entities. */
tws_node *tws_world_node(struct tws_loader *loader, const twj_place *place, tkw_entity entity);

/* The node of what a reference has found, which must be something. */
tws_node *tws_node_of(struct tws_loader *loader, const twj_place *place,
                      const tws_reference *reference);

/* Lists the children that a node has from its prefab or in the world, and finds its parent there.
 */
bool tws_expand(struct tws_loader *loader, const twj_place *place, tws_node *node);

/* An expanded node's child of some rank in a role, or in "" of all. NULL is no failure. */
tws_node *tws_child_of(const struct tws_loader *loader, const tws_node *node, const char *role,
                       size_t rank);

/* No entity while a node's has not been spawned, or if a hook has destroyed a made one. */
tkw_entity tws_entity_of(const struct tws_loader *loader, tws_node *node);

/* outline.c: that of one of the world's prefabs. */
const tws_outline *tws_world_outline(struct tws_loader *loader, const char *name);

/* read_path.c */

/* A path that is being followed. */
typedef struct tws_route {
    const twj_place *place;
    const char *text;
    tws_node *from;     /* NULL: the first step is a name */
    const char *prefab; /* the one whose pair has the path, or NULL */
    size_t maker;       /* the entity that is being made when the core follows it, or TWS_NONE */
    bool may_miss;      /* a missing child is no fault, as a hook may add it */
} tws_route;

/* Sets *end to where the path leads, or to NULL if it may miss and does. */
bool tws_follow(struct tws_loader *loader, const tws_route *route, tws_node **end);

/* A path without its first step, if that is ".". */
const char *tws_after_dot(const char *path);

/* Whether a value is a path, and not the name of an entity. */
bool tws_is_path(const tws_reader *reader, const twj_place *place);

/* tws_read_reference, for a path. */
bool tws_read_path(struct tws_loader *loader, const twj_place *place, tws_reference *reference);

/* Makes a reference to a node, or for NULL to nothing, from what is being read. */
bool tws_refer_to(struct tws_loader *loader, const twj_place *place, tws_node *node,
                  tws_reference *reference);

#endif
