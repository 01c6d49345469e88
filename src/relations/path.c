#include "relations/path.h"

#include <stdio.h>

#include "relations/relation.h"
#include "services/service.h"
#include "world/change.h"
#include "world/report.h"
#include "world/store.h"

enum { LONGEST_NAME = 255 };

static const tkw_entity nobody = {0, 0};

tw_store *tw_role_tag(tkw_world *world, const char *call, const char *role)
{
    tw_store *tag = tw_hidden_store(world, call, &(tkw_type){.name = TW_ROLE}, role, NULL);
    if (tag) tag->portable = true;
    return tag;
}

static bool is_role(const tw_store *store)
{
    return store->hidden && !store->size && tw_after_prefix(store->type->name, TW_ROLE "/");
}

static const tw_store *tag_of(const tkw_world *world, tkw_entity entity)
{
    if (!tw_is_alive(world, entity)) return NULL;
    TW_FOR_COLUMNS (column, tw_page_of(world, entity.index))
        if (tw_test(column->bits, tw_row_of(world, entity.index)) && is_role(column->store))
            return column->store;
    return NULL;
}

const char *tkw_role(const tkw_world *world, tkw_entity entity)
{
    const tw_store *tag = tag_of(world, entity);
    return tag ? tag->type->name + sizeof TW_ROLE : NULL;
}

tkw_status tkw_set_role(tkw_world *world, tkw_entity entity, const char *role)
{
    static const char call[] = "tkw_set_role";
    tkw_status status = tw_check_change(world, call, entity);
    if (!status) status = tw_check_write(world, call, NULL, tw_is_local(entity));
    if (status) return status;
    const tw_store *old = tag_of(world, entity);
    tw_store *tag = role && *role ? tw_role_tag(world, call, role) : NULL;
    if (role && *role && !tag) return TKW_ERROR_MEMORY;
    if (tag && !tw_add_quietly(world, entity, tag)) return tw_fail_memory(world, call, NULL);
    if (old && old != tag) tw_remove_quietly(world, entity, old);
    return TKW_OK;
}

/* One step of a path, as "wheel[2]". */
typedef struct path_step {
    char tag[sizeof TW_ROLE + LONGEST_NAME + 1];
    char *name; /* the end of that */
    size_t index;
} path_step;

/* Returns what follows the step and its slash, or NULL if it is not well formed. A backslash takes
 * the next byte as it is. */
static const char *read_step(const char *path, path_step *step)
{
    memcpy(step->tag, TW_ROLE "/", sizeof TW_ROLE);
    char *to = step->name = step->tag + sizeof TW_ROLE;
    for (; *path && *path != '/' && *path != '['; path++) {
        if (to - step->name == LONGEST_NAME) return NULL;
        path += *path == '\\' && path[1];
        *to++ = *path;
    }
    *to = 0;
    step->index = 0;
    if (*path == '[') {
        while (*++path >= '0' && *path <= '9' && step->index < UINT32_MAX / 10)
            step->index = 10 * step->index + (size_t)(*path - '0');
        if (path[-1] == '[' || *path++ != ']') return NULL;
    } else if (!*step->name) {
        return NULL;
    }
    return !*path || *path == '/' ? path + (*path == '/') : NULL;
}

static tkw_entity next_sibling(const tkw_world *world, tkw_entity child)
{
    return tw_node_of(world, world->relations->children, child)->next;
}

static tkw_entity find_child(const tkw_world *world, tkw_entity parent, const path_step *step)
{
    const tkw_entity named = tw_entity_named(world, step->name, tw_is_local(parent));
    if (!step->index && tw_same(tkw_parent(world, named), parent)) return named;
    const tw_store *tag = tw_store_named(world, step->tag);
    if (*step->name && !tag) return nobody;
    size_t left = step->index;
    tkw_entity child = tw_first_member(world, world->relations->children, parent);
    while (child.index && ((tag && !tw_has(world, child, tag)) || left--))
        child = next_sibling(world, child);
    return child;
}

tkw_entity tkw_at_path(const tkw_world *world, tkw_entity from, const char *path)
{
    if (!path) return nobody;
    path_step step;
    if (*path == '/' || tw_is_none(from)) {
        const tkw_entity whole = tkw_named(world, path);
        if (whole.index) return whole;
        path = read_step(path + (*path == '/'), &step);
        from = path && !step.index ? tkw_named(world, step.name) : nobody;
    }
    while (path && *path && tw_is_alive(world, from)) {
        const bool climbs = strncmp(path, "..", 2) == 0 && (!path[2] || path[2] == '/');
        if (!(path = read_step(path, &step))) break;
        from = climbs ? tkw_parent(world, from) : find_child(world, from, &step);
    }
    return path && tw_is_alive(world, from) ? from : nobody;
}

/* Text that is written from its end. With no room, it is only measured. */
typedef struct backward_text {
    char *start;
    size_t end, length, room;
} backward_text;

static void prepend(backward_text *text, char byte)
{
    const size_t at = text->end - ++text->length;
    if (at < text->room) text->start[at] = byte;
}

static void prepend_name(backward_text *text, const char *name)
{
    for (size_t at = strlen(name); at-- > 0;) {
        prepend(text, name[at]);
        if (strchr("/[\\", name[at]) || (!at && name[at] == '.')) prepend(text, '\\');
    }
}

static void prepend_step(const tkw_world *world, backward_text *text, tkw_entity entity,
                         tkw_entity parent)
{
    const tw_store *tag = tag_of(world, entity);
    const char *role = tag ? tag->type->name + sizeof TW_ROLE : "";
    if (tag &&
        (strlen(role) > LONGEST_NAME || tw_same(tkw_parent(world, tkw_named(world, role)), parent)))
        tag = NULL;
    size_t index = 0;
    for (tkw_entity child = tw_first_member(world, world->relations->children, parent);
         !tw_same(child, entity); child = next_sibling(world, child))
        index += !tag || tw_has(world, child, tag);
    char digits[24] = "";
    if (index || !tag) (void)snprintf(digits, sizeof digits, "[%zu]", index);
    for (size_t at = strlen(digits); at-- > 0;)
        prepend(text, digits[at]);
    if (tag) prepend_name(text, role);
}

/* False if no ancestor has a name. */
static bool prepend_path(const tkw_world *world, backward_text *text, tkw_entity entity)
{
    for (tkw_entity parent; !tkw_name(world, entity); entity = parent) {
        if (!(parent = tkw_parent(world, entity)).index) return false;
        prepend_step(world, text, entity, parent);
        prepend(text, '/');
    }
    prepend_name(text, tkw_name(world, entity));
    return true;
}

size_t tkw_path_of(const tkw_world *world, tkw_entity entity, char *path, size_t size)
{
    backward_text measure = {0};
    const size_t length = prepend_path(world, &measure, entity) ? measure.length : 0;
    if (!path || !size) return length;
    const size_t room = TW_MIN(length, size - 1);
    if (length) prepend_path(world, &(backward_text){path, length, 0, room}, entity);
    path[room] = 0;
    return length;
}

const void *tkw_peek_up_value(tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    const void *value = NULL;
    while (!value && (entity = tkw_parent(world, entity)).index)
        value = tkw_peek_value(world, entity, type);
    return value;
}

static tkw_status make_named(tkw_world *world, const char **name, tw_store *store)
{
    (void)store;
    const char *role = tw_after_prefix(*name, TW_ROLE "/");
    if (!role || !*role) return TKW_ERROR_NAME;
    return tw_role_tag(world, "loading", role) ? TKW_OK : TKW_ERROR_MEMORY;
}

static tkw_status merge(tkw_world *world, const tw_merging *merging)
{
    if (merging->finished) return TKW_OK;
    TW_FOR_IMAGE (walk, merging->image, TW_EVERY_TYPE) {
        tw_store *tag = world->stores.at[walk.type];
        if (is_role(tag) && !tw_add_quietly(world, merging->handles[walk.entity.index], tag))
            return tw_fail_memory(world, "merging", NULL);
    }
    return TKW_OK;
}

const tw_module tw_path_module = {.make_named = make_named, .merge = merge};
