/* Whether a scene's pairs keep their relations' promises, and leave the world's own pairs alone.
 * Cycles are found by adding the pairs to the trial world, between stand-ins. */
#include <stdio.h>

#include "scene/loader.h"

enum { KEY_SIZE = 64 };

/* One of the world's entities whose pairs are yet to be copied. */
typedef struct pending_node {
    struct pending_node *next;
    tws_node *node;
} pending_node;

/* The table holds the target that the scene gives a node, and whether a node's pairs are copied. */
static const char *key_of(char key[KEY_SIZE], const char *what, const tkw_type *relation,
                          const tws_node *node)
{
    snprintf(key, KEY_SIZE, "%s %p %p", what, (const void *)relation, (const void *)node);
    return key;
}

static bool is_registered(const tws_loader *loader, const tkw_type *relation)
{
    return tkw_type_find(loader->reader.world, relation->name) != NULL;
}

static bool check_one_target(tws_loader *loader, const twj_place *place, const tkw_type *relation,
                             const tws_node *source, const tws_node *target, bool written)
{
    tws_reader *reader = &loader->reader;
    if (tws_is_worlds(source) && is_registered(loader, relation) &&
        tkw_has_type(reader->world, source->entity, relation))
        return tws_fail(reader, place, TKW_ERROR_DATA,
                        "%.60s is exclusive, and this would take the place of a pair that the "
                        "world has; remove that one before the load",
                        relation->name);
    if (!written) return true;
    char key[KEY_SIZE];
    const tws_node *earlier =
        tws_table_get(loader->node_table, key_of(key, "target", relation, source));
    if (earlier && earlier != target)
        return tws_fail(reader, place, TKW_ERROR_DATA,
                        "%.60s is exclusive, and this is a second pair for one entity; keep one",
                        relation->name);
    return tws_table_put(reader, loader->node_table, key, target);
}

/* The stand-in for a relation is a tag, so none of the program's hooks run. */
static bool add_stand_in(tws_loader *loader, const twj_place *place, const tkw_type *relation,
                         tws_node *source, tws_node *target)
{
    tws_reader *reader = &loader->reader;
    tkw_world *trial = tws_trial_world(reader);
    if (!trial) return false;
    char name[KEY_SIZE];
    const tkw_type tag = {.name = key_of(name, "relation", relation, NULL),
                          .relation = true,
                          .acyclic = true,
                          .exclusive = relation->exclusive};
    if (!source->stand_in.index) source->stand_in = tkw_spawn(trial);
    if (!target->stand_in.index) target->stand_in = tkw_spawn(trial);
    if (!source->stand_in.index || !target->stand_in.index ||
        (!tkw_type_find(trial, name) && tkw_register_type(trial, &tag)))
        return tws_fail_memory(reader);
    const tkw_status status =
        tkw_add_pair_type(trial, source->stand_in, tkw_type_find(trial, name), target->stand_in);
    if (status == TKW_ERROR_ARGUMENT)
        return tws_fail(reader, place, TKW_ERROR_DATA,
                        "%.60s is acyclic, and this would close a cycle; remove a pair",
                        relation->name);
    return !status || tws_fail_memory(reader);
}

static bool queue_once(tws_loader *loader, const tkw_type *relation, tws_node *node,
                       pending_node **queue)
{
    char key[KEY_SIZE];
    if (tws_table_get(loader->node_table, key_of(key, "copied", relation, node))) return true;
    pending_node *added = tws_keep(&loader->reader, 1, sizeof *added);
    if (!added) return false;
    *added = (pending_node){*queue, node};
    *queue = added;
    return tws_table_put(&loader->reader, loader->node_table, key, node);
}

/* A cycle may go through any of the world's pairs that lead on from a target. */
static bool copy_pairs_from(tws_loader *loader, const twj_place *place, const tkw_type *relation,
                            tws_node *start)
{
    pending_node *queue = NULL;
    if (!tws_is_worlds(start) || !is_registered(loader, relation)) return true;
    if (!queue_once(loader, relation, start, &queue)) return false;
    while (queue) {
        tws_node *source = queue->node;
        queue = queue->next;
        for (tkw_iter it = tkw_targets_type(loader->reader.world, source->entity, relation);
             tkw_next(&it);) {
            tws_node *target = tws_world_node(loader, place, it.entity);
            if (!target || !add_stand_in(loader, place, relation, source, target) ||
                !queue_once(loader, relation, target, &queue))
                return false;
        }
    }
    return true;
}

static bool note_dependent(tws_loader *loader, const tkw_type *relation, tws_node *source,
                           tws_node *target)
{
    tws_dependent *added = tws_keep(&loader->reader, 1, sizeof *added);
    if (!added) return false;
    *added = (tws_dependent){loader->dependents, relation->name, source->entity, target};
    loader->dependents = added;
    return true;
}

bool tws_try_pair(tws_loader *loader, const twj_place *place, const tkw_type *relation,
                  tws_node *source, tws_node *target, bool written)
{
    tws_reader *reader = &loader->reader;
    if (written && tws_is_worlds(source) && tws_is_worlds(target))
        return tws_fail(reader, place, TKW_ERROR_DATA,
                        "neither end of this pair is one of the scene's entities; add it from "
                        "code, after the load");
    if (relation->destroys_source && tkw_type_is_local(reader->world, relation))
        return tws_fail(reader, place, TKW_ERROR_ACCESS,
                        "%.60s is local and destroys its sources, and a scene's entities are "
                        "shared; remove this pair",
                        relation->name);
    if (relation->exclusive &&
        (!check_one_target(loader, place, relation, source, target, written) ||
         (relation->symmetric &&
          /* NOLINTNEXTLINE(readability-suspicious-call-argument): it holds from both ends */
          !check_one_target(loader, place, relation, target, source, written))))
        return false;
    if (relation->destroys_source && tws_is_worlds(source) && !tws_is_worlds(target) &&
        !note_dependent(loader, relation, source, target))
        return false;
    return !relation->acyclic || (copy_pairs_from(loader, place, relation, target) &&
                                  add_stand_in(loader, place, relation, source, target));
}

void tws_release_dependents(tws_loader *loader)
{
    tkw_world *world = loader->reader.world;
    for (const tws_dependent *pair = loader->dependents; pair; pair = pair->next)
        if (tkw_alive(world, pair->source))
            tkw_remove_pair_type(world, pair->source, tkw_type_find(world, pair->relation),
                                 tws_entity_of(loader, pair->target));
}
