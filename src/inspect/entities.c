/* The paged list of entities. A page costs little however large the world is, except when it must
 * search many names or pass over many children. */
#include <stdlib.h>

#include "inspect/inspector.h"
#include "inspect/words.h"

enum { DEFAULT_LIMIT = 100, LARGEST_LIMIT = 1000, TYPES_SHOWN = 16, FEW = 8192 };

typedef struct listing {
    tkw_world *world;
    json_t *found;     /* an array */
    char *search;      /* folded, and empty for none */
    tkw_entity handle; /* that the search may also mean. With no generation, any */
    const tkw_type *component;
    bool roots;
    tkw_entity parent;
    uint32_t from, limit;

    uint32_t written, next; /* the second is zero on the last page */
    uint32_t previous;      /* the "from" of the page before */
    size_t total;
    bool counted;
} listing;

static bool fits(const listing *list, tkw_entity entity)
{
    if (list->component && !tkw_has_type(list->world, entity, list->component)) return false;
    if (list->roots && tkw_alive(list->world, tkw_parent(list->world, entity))) return false;
    if (!*list->search) return true;
    if (entity.index == list->handle.index &&
        (!list->handle.generation || tkw_same(entity, list->handle)))
        return true;
    const char *name = tkw_name(list->world, entity);
    return name && twi_contains(name, list->search);
}

static json_t *summarise(tkw_world *world, tkw_entity entity)
{
    const tkw_type *types[TYPES_SHOWN];
    const size_t count = tkw_types_of(world, entity, types, TYPES_SHOWN);
    json_t *json = twi_reference(world, entity), *names = json_array();
    for (size_t i = 0; i < TW_MIN(count, TYPES_SHOWN); i++)
        twi_push(&names, twi_string(types[i]->name));
    twi_set(&json, "enabled", json_boolean(tkw_enabled(world, entity)));
    twi_set(&json, "children", twi_count(tkw_child_count(world, entity)));
    twi_set(&json, "components", names);
    twi_set(&json, "component_count", twi_count(count));
    twi_set(&json, "role", twi_string(tkw_role(world, entity)));
    return json;
}

/* `place` is its value of "from". False once the page is full. */
static bool offer(listing *list, tkw_entity entity, uint32_t place)
{
    if (place < list->from) return true;
    if (list->written == list->limit) {
        if (!list->next) list->next = place;
        return false;
    }
    list->written++;
    twi_push(&list->found, summarise(list->world, entity));
    return true;
}

static void list_children(listing *list)
{
    uint32_t place = 0;
    for (tkw_iter it = tkw_children(list->world, list->parent); tkw_next(&it); place++)
        if (fits(list, it.entity) && !offer(list, it.entity, place)) break;
    if (list->from) list->previous = list->from - TW_MIN(list->from, list->limit);
    list->counted = !list->component && !*list->search;
    list->total = tkw_child_count(list->world, list->parent);
}

static void scan_indices(listing *list, uint32_t from, uint32_t end)
{
    for (uint32_t index = from; index < end; index++) {
        const tkw_entity entity = tkw_entity_at(list->world, index);
        if (entity.generation && fits(list, entity) && !offer(list, entity, index)) return;
    }
}

/* Sets .previous, by a scan backwards. */
static void find_previous(listing *list)
{
    const uint32_t end = tkw_index_end(list->world);
    uint32_t index = TW_MIN(list->from, TKW_FIRST_LOCAL_INDEX + TKW_MAX_LOCAL_ENTITIES);
    for (uint32_t found = 0; index && found < list->limit;) {
        index = (index <= TKW_FIRST_LOCAL_INDEX ? TW_MIN(index, end) : index) - 1;
        const tkw_entity entity = tkw_entity_at(list->world, index);
        if (!entity.generation || !fits(list, entity)) continue;
        found++;
        list->previous = index;
    }
}

static int by_index(const void *a, const void *b)
{
    const uint32_t x = ((const tkw_entity *)a)->index, y = ((const tkw_entity *)b)->index;
    return (x > y) - (x < y);
}

/* For rare matches, which a scan would take the whole world to find, and for a search, which is
 * counted. */
static void list_matches(listing *list, const tkw_query *query, size_t most)
{
    tkw_entity *found = calloc(most + 1, sizeof *found);
    if (!found) {
        twi_push(&list->found, NULL); /* which marks it as out of memory */
        return;
    }
    list->counted = true;
    const tkw_entity numbered = tkw_entity_at(list->world, list->handle.index);
    if (numbered.generation && fits(list, numbered)) found[list->total++] = numbered;
    for (tkw_iter it = tkw_iterate(list->world, query); most && tkw_next(&it);)
        if (!tkw_same(it.entity, numbered) && fits(list, it.entity))
            found[list->total++] = it.entity;
    qsort(found, list->total, sizeof *found, by_index);
    size_t first = 0;
    while (first < list->total && found[first].index < list->from)
        first++;
    if (first) list->previous = found[first - TW_MIN(first, list->limit)].index;
    for (size_t i = first; i < list->total && offer(list, found[i], found[i].index); i++)
        continue;
    free(found);
}

static void list_by_index(listing *list)
{
    const tkw_type *named = *list->search ? tkw_name_type(list->world) : NULL;
    tkw_query query = {.all = {{list->component}}, .disabled_too = true, .local_too = true};
    query.all.items[list->component != NULL] = named;
    const size_t most = *list->search && !named ? 0 : tkw_count(list->world, &query);
    if (most <= FEW || *list->search) {
        list_matches(list, &query, most);
        return;
    }
    scan_indices(list, list->from, tkw_index_end(list->world));
    query.local_only = true;
    if (!list->next && tkw_count(list->world, &query))
        scan_indices(list, TW_MAX(list->from, TKW_FIRST_LOCAL_INDEX),
                     TKW_FIRST_LOCAL_INDEX + TKW_MAX_LOCAL_ENTITIES);
    find_previous(list);
    list->counted = !list->roots;
    list->total = most;
}

static bool read_search(twi_request *request, listing *list)
{
    char text[TWI_LONGEST_PARAMETER];
    if (!twi_parameter(request, "search", text)) return false;
    if (!(list->search = twi_fold(text))) return twi_refuse(request, 503, "out of memory");
    if (!twi_scan_handle(list->search, &list->handle)) list->handle = (tkw_entity){0, 0};
    if (*list->search == '#') list->handle.generation = 0;
    return true;
}

static bool read_listing(twi_request *request, listing *list)
{
    char component[TWI_LONGEST_PARAMETER], parent[TWI_LONGEST_PARAMETER];
    if (!read_search(request, list) || !twi_parameter(request, "component", component) ||
        !twi_parameter(request, "parent", parent) ||
        !twi_number_parameter(request, "from", 0, UINT32_MAX, &list->from) ||
        !twi_number_parameter(request, "limit", 1, LARGEST_LIMIT, &list->limit))
        return false;
    if (*component && !(list->component = twi_read_type(request, list->world, component)))
        return false;
    list->roots = strcmp(parent, "none") == 0;
    return list->roots || !*parent ||
           twi_read_entity(request, list->world, parent, strlen(parent), &list->parent);
}

void twi_list_entities(twi_inspector *inspector, twi_request *request)
{
    listing list = {.world = inspector->world, .limit = DEFAULT_LIMIT, .previous = UINT32_MAX};
    if (!read_listing(request, &list)) {
        free(list.search);
        return;
    }
    list.found = json_array();
    if (tkw_alive(list.world, list.parent))
        list_children(&list);
    else
        list_by_index(&list);
    json_t *json = json_object();
    twi_set(&json, "entities", list.found);
    twi_set(&json, "next", list.next ? twi_count(list.next) : json_null());
    twi_set(&json, "previous",
            list.previous == UINT32_MAX ? json_null() : twi_count(list.previous));
    twi_set(&json, "total", list.counted ? twi_count(list.total) : json_null());
    twi_reply(request, json);
    free(list.search);
}
