/* The paged list of entities. A page costs little however large the world is, except when it must
 * search many names or pass over many children. */
#include <ctype.h>
#include <stdlib.h>

#include "inspect/inspector.h"

enum { DEFAULT_LIMIT = 100, LARGEST_LIMIT = 1000, TYPES_SHOWN = 16, FEW = 8192 };

typedef struct listing {
    tkw_world *world;
    json_t *found; /* an array */
    char search[TWI_LONGEST_PARAMETER];
    const tkw_type *component;
    bool roots;
    tkw_entity parent;
    uint32_t from, limit;

    uint32_t written, next; /* the second is zero on the last page */
    size_t total;
    bool counted;
} listing;

static bool contains(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i]))
            i++;
        if (!part[i]) return true;
    }
    return false;
}

/* The entity that a search for "#7" or "#7v1" means, whatever its generation. */
static bool is_index_search(const listing *list, uint32_t *index)
{
    const char *rest = list->search + 1;
    return *list->search == '#' && twi_scan_number(&rest, index) && (!*rest || *rest == 'v');
}

static bool fits(const listing *list, tkw_entity entity)
{
    if (list->component && !tkw_has_type(list->world, entity, list->component)) return false;
    if (list->roots && tkw_alive(list->world, tkw_parent(list->world, entity))) return false;
    if (!*list->search) return true;
    uint32_t index;
    if (is_index_search(list, &index)) return entity.index == index;
    const char *name = tkw_name(list->world, entity);
    return name && contains(name, list->search);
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

static int by_index(const void *a, const void *b)
{
    const uint32_t x = ((const tkw_entity *)a)->index, y = ((const tkw_entity *)b)->index;
    return (x > y) - (x < y);
}

/* For rare matches, which a scan would take the whole world to find. */
static void list_few(listing *list, const tkw_query *query, size_t most)
{
    tkw_entity *found = calloc(most + 1, sizeof *found);
    if (!found) {
        twi_push(&list->found, NULL); /* which marks it as out of memory */
        return;
    }
    list->counted = true;
    for (tkw_iter it = tkw_iterate(list->world, query); tkw_next(&it);)
        if (fits(list, it.entity)) found[list->total++] = it.entity;
    qsort(found, list->total, sizeof *found, by_index);
    for (size_t i = 0; i < list->total && offer(list, found[i], found[i].index); i++)
        continue;
    free(found);
}

static void list_by_index(listing *list)
{
    uint32_t index;
    if (is_index_search(list, &index)) {
        scan_indices(list, index, index + 1);
        list->counted = !list->from;
        list->total = list->written;
        return;
    }
    const tkw_type *named = *list->search ? tkw_name_type(list->world) : NULL;
    tkw_query query = {.all = {{list->component}}, .disabled_too = true, .local_too = true};
    query.all.items[list->component != NULL] = named;
    const size_t most = *list->search && !named ? 0 : tkw_count(list->world, &query);
    if (!most) {
        list->counted = true;
    } else if (most <= FEW) {
        list_few(list, &query, most);
    } else {
        scan_indices(list, list->from, tkw_index_end(list->world));
        query.local_only = true;
        if (!list->next && tkw_count(list->world, &query))
            scan_indices(list, TW_MAX(list->from, TKW_FIRST_LOCAL_INDEX),
                         TKW_FIRST_LOCAL_INDEX + TKW_MAX_LOCAL_ENTITIES);
        list->counted = !list->roots && !*list->search;
        list->total = most;
    }
}

static bool read_listing(twi_request *request, listing *list)
{
    char component[TWI_LONGEST_PARAMETER], parent[TWI_LONGEST_PARAMETER];
    if (!twi_parameter(request, "search", list->search) ||
        !twi_parameter(request, "component", component) ||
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
    listing list = {.world = inspector->world, .limit = DEFAULT_LIMIT};
    if (!read_listing(request, &list)) return;
    list.found = json_array();
    if (tkw_alive(list.world, list.parent))
        list_children(&list);
    else
        list_by_index(&list);
    json_t *json = json_object();
    twi_set(&json, "entities", list.found);
    twi_set(&json, "next", list.next ? twi_count(list.next) : json_null());
    twi_set(&json, "total", list.counted ? twi_count(list.total) : json_null());
    twi_reply(request, json);
}
