/* Comparing two worlds' entities: their places, groups, components and pairs. */
#include <stdlib.h>

#include "diff.h"

static const tkw_entity none = {0, 0};

static tkw_entity namesake(const comparison *work, int side, tkw_entity entity)
{
    const char *name = tkw_name(work->worlds[side], entity);
    return name ? tkw_named(work->worlds[!side], name) : none;
}

/* The other side's entity with the same name. Those that are left are matched by handle. */
static tkw_entity counterpart(const comparison *work, int side, tkw_entity entity)
{
    const tkw_entity named = namesake(work, side, entity);
    if (named.index) return named;
    return tkw_alive(work->worlds[!side], entity) && !namesake(work, !side, entity).index ? entity
                                                                                          : none;
}

static void diff_tie(comparison *work, const char *what, const tkw_entity both[2],
                     tkw_entity (*follow)(const tkw_world *, tkw_entity))
{
    const tkw_entity ends[2] = {follow(work->worlds[0], both[0]), follow(work->worlds[1], both[1])};
    if (ends[0].index && ends[1].index && tkw_same(counterpart(work, 0, ends[0]), ends[1])) return;
    text shown[2] = {0};
    for (int side = 0; side < 2; side++)
        if (ends[side].index) show_entity(&shown[side], work->worlds[side], ends[side], false);
    report(work, what, shown[0].bytes, shown[1].bytes);
    free(shown[0].bytes);
    free(shown[1].bytes);
}

static void diff_standing(comparison *work, const tkw_entity both[2])
{
    tkw_world *const *worlds = work->worlds;
    if (both[0].index && both[1].index)
        report(work, "name", tkw_name(worlds[0], both[0]), tkw_name(worlds[1], both[1]));
    report(work, "role", tkw_role(worlds[0], both[0]), tkw_role(worlds[1], both[1]));
    diff_tie(work, "parent", both, tkw_parent);
    diff_tie(work, "owner", both, tkw_owner);
    diff_tie(work, "team", both, tkw_team);
    report(work, "disabled", both[0].index && !tkw_enabled(worlds[0], both[0]) ? "" : NULL,
           both[1].index && !tkw_enabled(worlds[1], both[1]) ? "" : NULL);
}

/* The groups that only one side has. */
static void diff_groups(comparison *work, const tkw_entity both[2], int side)
{
    const size_t count = tkw_groups_of(work->worlds[side], both[side], NULL, 0);
    const char **names = need_memory(calloc(count + 1, sizeof *names));
    tkw_groups_of(work->worlds[side], both[side], names, count);
    tkw_world *other = work->worlds[!side];
    for (size_t i = 0; i < count; i++) {
        if (both[!side].index && tkw_has_type(other, both[!side], tkw_group(other, names[i])))
            continue;
        report(work, "group", side ? NULL : names[i], side ? names[i] : NULL);
    }
    free(names);
}

static held_value component_of(tkw_world *world, tkw_entity entity, const char *name)
{
    const tkw_type *type = tkw_type_find(world, name);
    if (!type || type->relation || !entity.index || !tkw_has_type(world, entity, type))
        return (held_value){0};
    return (held_value){world, type, type->size ? tkw_peek_value(world, entity, type) : NULL};
}

/* Side 0 takes all of its components, and side 1 those that are left. */
static void diff_components(comparison *work, const tkw_entity both[2], int side)
{
    tkw_world *world = work->worlds[side];
    const size_t count = tkw_types_of(world, both[side], NULL, 0);
    const tkw_type **types = need_memory(calloc(count + 1, sizeof(const tkw_type *)));
    tkw_types_of(world, both[side], types, count);
    for (size_t i = 0; i < count; i++) {
        const held_value values[2] = {component_of(work->worlds[0], both[0], types[i]->name),
                                      component_of(work->worlds[1], both[1], types[i]->name)};
        if (!side || !values[0].type) diff_values(work, short_name(world, types[i]), values);
    }
    free(types);
}

/* One of the two may be no entity. */
static void diff_entity(comparison *work, const tkw_entity both[2])
{
    work->subject = (struct subject){.side = !both[0].index, .entity = both[!both[0].index]};
    report(work, "", both[0].index ? "" : NULL, both[1].index ? "" : NULL);
    diff_standing(work, both);
    for (int side = 0; side < 2; side++) {
        if (!both[side].index) continue;
        diff_groups(work, both, side);
        diff_components(work, both, side);
    }
}

static held_value pair_of(tkw_world *world, tkw_entity source, const char *name, tkw_entity target)
{
    const tkw_type *type = tkw_type_find(world, name);
    if (!type || !type->relation || !source.index || !target.index ||
        !tkw_has_pair_type(world, source, type, target))
        return (held_value){0};
    return (held_value){world, type, tkw_peek_pair_value(world, source, type, target)};
}

/* Side 0 takes all of its pairs, and side 1 those that are left. */
static void diff_pairs_from(comparison *work, int side, tkw_entity source, const tkw_type *relation)
{
    tkw_world *world = work->worlds[side];
    for (tkw_iter it = tkw_targets_type(world, source, relation); tkw_next(&it);) {
        if (relation->symmetric && it.entity.index < source.index) continue;
        held_value values[2];
        values[side] = pair_of(world, source, relation->name, it.entity);
        values[!side] = pair_of(work->worlds[!side], counterpart(work, side, source),
                                relation->name, counterpart(work, side, it.entity));
        work->subject = (struct subject){side, source, short_name(world, relation), it.entity};
        if (!side || !values[0].type) diff_values(work, "", values);
    }
}

static void diff_pairs(comparison *work, int side)
{
    tkw_world *world = work->worlds[side];
    size_t count;
    const tkw_type **types = types_of(world, &count);
    for (size_t i = 0; i < count; i++)
        for (uint32_t index = 1; types[i]->relation && index < tkw_index_end(world); index++) {
            const tkw_entity source = tkw_entity_at(world, index);
            if (source.index) diff_pairs_from(work, side, source, types[i]);
        }
    free(types);
}

void diff_entities(comparison *work)
{
    for (int side = 0; side < 2; side++)
        for (uint32_t index = 1; index < tkw_index_end(work->worlds[side]); index++) {
            tkw_entity both[2];
            both[side] = tkw_entity_at(work->worlds[side], index);
            if (!both[side].index) continue;
            both[!side] = counterpart(work, side, both[side]);
            if (!side || !both[0].index) diff_entity(work, both);
        }
    diff_pairs(work, 0);
    diff_pairs(work, 1);
    work->subject = (struct subject){0};
}
