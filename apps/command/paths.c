#include "paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A longer role cannot be a step of a path. */
enum { MOST_LEVELS = 64, LONGEST_ROLE = 255 };

/* The step from a parent to its child: the child's place among those with its role, or with no
 * role among all. */
typedef struct step {
    const char *role;
    uint32_t place;
} step;

typedef struct sibling {
    const char *role;
    uint32_t place, entity;
} sibling;

/* By the entities' indices, for each of the two worlds that the command can have open. */
static struct {
    const tkw_world *world;
    step *steps;
} counted[2];

/* A role is no use in a path if a child has it as its name. */
static const char *role_in_path(const tkw_world *world, tkw_entity parent, tkw_entity child)
{
    const char *role = tkw_role(world, child);
    if (!role || strlen(role) > LONGEST_ROLE) return NULL;
    return tkw_same(tkw_parent(world, tkw_named(world, role)), parent) ? NULL : role;
}

static int by_role_and_place(const void *first, const void *second)
{
    const sibling *a = first, *b = second;
    const int order = strcmp(a->role, b->role);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static void count_children(tkw_world *world, tkw_entity parent, step *steps, sibling *with_roles)
{
    uint32_t place = 0, count = 0;
    for (tkw_iter it = tkw_children(world, parent); tkw_next(&it); place++) {
        const char *role = role_in_path(world, parent, it.entity);
        steps[it.entity.index] = (step){role, role ? 0 : place};
        if (role) with_roles[count++] = (sibling){role, place, it.entity.index};
    }
    qsort(with_roles, count, sizeof *with_roles, by_role_and_place);
    for (uint32_t i = 1; i < count; i++)
        if (strcmp(with_roles[i].role, with_roles[i - 1].role) == 0)
            steps[with_roles[i].entity].place = steps[with_roles[i - 1].entity].place + 1;
}

static const step *steps_of(tkw_world *world)
{
    const int slot = counted[0].world && counted[0].world != world;
    if (counted[slot].world) return counted[slot].steps;
    const uint32_t end = tkw_index_end(world);
    step *steps = need_memory(calloc(end, sizeof *steps));
    sibling *room = need_memory(calloc(end, sizeof *room));
    for (uint32_t index = 1; index < end; index++) {
        const tkw_entity parent = tkw_entity_at(world, index);
        if (tkw_child_count(world, parent)) count_children(world, parent, steps, room);
    }
    free(room);
    counted[slot].world = world;
    return counted[slot].steps = steps;
}

static void add_name(text *to, const char *name)
{
    for (const char *at = name; *at; at++)
        text_add(to, "%s%c", strchr("/[\\", *at) || (at == name && *at == '.') ? "\\" : "", *at);
}

bool add_path(text *to, tkw_world *world, tkw_entity entity)
{
    uint32_t below[MOST_LEVELS], levels = 0;
    for (; !tkw_name(world, entity); entity = tkw_parent(world, entity)) {
        if (!entity.index || levels == MOST_LEVELS) return false;
        below[levels++] = entity.index;
    }
    add_name(to, tkw_name(world, entity));
    while (levels) {
        const step own = steps_of(world)[below[--levels]];
        text_add(to, "/");
        if (own.role) add_name(to, own.role);
        if (own.place || !own.role) text_add(to, "[%" PRIu32 "]", own.place);
    }
    return true;
}

void forget_paths(void)
{
    free(counted[0].steps);
    free(counted[1].steps);
    memset(counted, 0, sizeof counted);
}
