/* The order in which a scene's entities get their components: that of the file, except that each
 * comes after its parent, after those whose components it has injected by name, and after those
 * whose prefabs make a child that it refers to. */
#include "scene/loader.h"

static bool check_parents(tws_loader *loader)
{
    size_t *reached_from = tws_keep(&loader->reader, loader->entity_count, sizeof *reached_from);
    if (!reached_from) return false;
    for (size_t start = 0; start < loader->entity_count; start++) {
        size_t at = start;
        for (; at != TWS_NONE && !reached_from[at]; at = loader->entities[at].parent)
            reached_from[at] = start + 1;
        if (at == TWS_NONE || reached_from[at] != start + 1) continue;
        const twj_place item = twj_item(&loader->entity_list, at);
        const twj_place parent = twj_member(&item, "parent");
        return tws_fail(&loader->reader, &parent, TKW_ERROR_DATA,
                        "this entity would be its own ancestor, which is a cycle; name another");
    }
    return true;
}

/* An entity whose turn has come, how many of its needs have been looked at, and the waits that have
 * not. */
typedef struct visit {
    size_t entity, need;
    const tws_wait *wait;
} visit;

typedef struct sorter {
    tws_loader *loader;
    bool strict; /* only what must come first does, and a cycle of that is a fault */
    tws_progress *progress;
    visit *stack;
    size_t *order, count;
} sorter;

/* A parent's hook may add what its children need, which cannot be known beforehand. */
static bool is_pressing(tws_reader *reader, const tws_shape *shape, const tws_need *need,
                        const tkw_type *wanted)
{
    return need->field->meaning == TKW_MEANS_NEEDS &&
           !(wanted &&
             tkw_find_value(reader->world, (tkw_entity){0, 0}, wanted, need->field->source)) &&
           !(need->of_child && shape->has_hook);
}

static bool fail_need(tws_loader *loader, size_t entity, const tws_need *need, const char *remedy)
{
    const twj_place item = twj_item(&loader->entity_list, entity);
    const char *source = need->field->source;
    return tws_fail(&loader->reader, &item, TKW_ERROR_MISSING, "%s%.60s needs a %.60s%s%.60s%s; %s",
                    need->of_child ? "a child's " : "", need->holder->name, need->field->type->name,
                    source ? " named \"" : "", source ? source : "", source ? "\"" : "", remedy);
}

/* Sets `provider` to another of the scene's entities that should come first, or to TWS_NONE. */
static bool find_provider(const sorter *sort, size_t entity, const tws_need *need, size_t *provider)
{
    tws_loader *loader = sort->loader;
    const char *source = need->field->source;
    const tkw_type *wanted = tkw_type_find(loader->reader.world, need->field->type->name);
    const bool pressing =
        is_pressing(&loader->reader, &loader->entities[entity].shape, need, wanted);
    const size_t named = source ? tws_index_get(loader->reader.names, source) : TWS_NONE;

    *provider = TWS_NONE;
    if (named == TWS_NONE || !tws_shape_has(&loader->entities[named].shape, wanted))
        return !pressing || fail_need(loader, entity, need,
                                      source ? "add an entity or a service that is one"
                                             : "add that beside it, or as a service");
    if (named == entity || (sort->strict && !pressing)) return true;
    *provider = named;
    return !sort->strict || sort->progress[named] != TWS_BEGUN ||
           fail_need(loader, entity, need,
                     "that entity needs this one in turn, so mark one of the "
                     "fields TKW_WANTS");
}

static bool check_wait(const sorter *sort, size_t entity, size_t maker)
{
    if (!sort->strict || sort->progress[maker] != TWS_BEGUN) return true;
    const twj_place item = twj_item(&sort->loader->entity_list, entity);
    return tws_fail(&sort->loader->reader, &item, TKW_ERROR_DATA,
                    "this refers to a child from the prefab of entities[%zu], which needs this "
                    "entity first in turn; use a pair for one of them",
                    maker);
}

/* Sets `next` to an entity that should come first and is still waiting, or to TWS_NONE. */
static bool find_earlier(const sorter *sort, visit *at, size_t *next)
{
    const tws_entity *entity = &sort->loader->entities[at->entity];
    *next = sort->strict ? TWS_NONE : entity->parent;
    while (*next == TWS_NONE || sort->progress[*next] != TWS_WAITING) {
        *next = TWS_NONE;
        if (at->wait) {
            *next = at->wait->maker;
            at->wait = at->wait->next;
            if (!check_wait(sort, at->entity, *next)) return false;
            continue;
        }
        if (at->need == entity->shape.need_count) break;
        if (!find_provider(sort, at->entity, &entity->shape.needs[at->need++], next)) return false;
    }
    return true;
}

/* Depth first, on a stack of its own, since a chain of parents can be any length. */
static bool place(sorter *sort, size_t next)
{
    if (sort->progress[next] != TWS_WAITING) return true;
    for (size_t depth = 0;;) {
        if (next == TWS_NONE) {
            const size_t done = sort->order[sort->count++] = sort->stack[--depth].entity;
            sort->progress[done] = TWS_DONE;
            if (!depth) return true;
        } else {
            sort->progress[next] = TWS_BEGUN;
            sort->stack[depth++] =
                (visit){.entity = next, .wait = sort->loader->entities[next].waits};
        }
        if (!find_earlier(sort, &sort->stack[depth - 1], &next)) return false;
    }
}

/* The first round ignores an edge that closes a cycle, whether or not it matters. The second mends
 * the order where it did. */
bool tws_order_entities(tws_loader *loader)
{
    tws_reader *reader = &loader->reader;
    const size_t count = loader->entity_count;
    visit *stack = tws_keep(reader, count, sizeof *stack);
    if (!stack || !check_parents(loader)) return false;
    for (int round = 0; round < 2; round++) {
        sorter sort = {.loader = loader,
                       .strict = round,
                       .progress = tws_keep(reader, count, sizeof *sort.progress),
                       .stack = stack,
                       .order = tws_keep(reader, count, sizeof *sort.order)};
        if (!sort.progress || !sort.order) return false;
        for (size_t i = 0; i < count; i++)
            if (!place(&sort, round ? loader->order[i] : i)) return false;
        loader->order = sort.order;
    }
    return true;
}
