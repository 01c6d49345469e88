/* A prefab's pairs: reading them, and checking them for each instance that the scene has. */
#include "scene/loader.h"
#include "scene/pair_forms.h"

typedef struct prefab_reading {
    tws_loader *loader;
    tws_outline *outline;
    tws_node *sample;
} prefab_reading;

static bool count_pair(void *count, const tws_written_pair *pair)
{
    (void)pair;
    ++*(size_t *)count;
    return true;
}

/* Where a path leads outside the instance is known only once there is one. */
static bool read_end(prefab_reading *work, const twj_place *place, const char **path)
{
    tws_loader *loader = work->loader;
    *path = NULL;
    if (!twj_is_given(place)) return true;
    const bool is_key = place->json == loader->reader.key_as_value;
    const char *text =
        is_key ? place->key : tws_read_name(&loader->reader, place, "a path, such as \"turret\"");
    if (!text) return false;
    text = tws_after_dot(text);
    if (*text) *path = text;
    if (!work->sample || *text == '/' || strstr(text, "..")) return true;
    const tws_route route = {
        place, text, work->sample, work->outline->name, TWS_NONE, work->outline->has_hook};
    tws_node *end;
    return tws_follow(loader, &route, &end);
}

static bool read_pair(void *user, const tws_written_pair *written)
{
    prefab_reading *work = user;
    tws_reader *reader = &work->loader->reader;
    tws_prefab_pair *pair = &work->outline->pairs[work->outline->pair_count++];
    tws_reference target = {.index = TWS_NONE};
    if (!read_end(work, &written->source, &pair->desc.source) ||
        !(json_is_integer(written->target.json)
              ? tws_read_reference(reader, &written->target, &target)
              : read_end(work, &written->target, &pair->desc.target)))
        return false;
    if (!twj_is_given(&written->source) && !twj_is_given(&written->target))
        return tws_fail_kind(reader, &written->target, "a path, such as \"turret\"");
    pair->desc.relation = written->relation;
    pair->desc.entity = target.entity;
    pair->target = target.index;
    return tws_read_pair_value(reader, written, &pair->desc.value);
}

/* The world keeps a copy of each pair, with its value and its paths, for each prefab that has it.
 */
static uint64_t bytes_in_pairs(const tws_outline *outline)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < outline->pair_count; i++) {
        const tkw_pair_desc *desc = &outline->pairs[i].desc;
        bytes += 2 * sizeof *desc + desc->relation->size +
                 (desc->source ? strlen(desc->source) : 0) +
                 (desc->target ? strlen(desc->target) : 0);
    }
    return bytes;
}

bool tws_read_prefab_pairs(tws_loader *loader, const twj_place *place, tkw_prefab_desc *desc,
                           tws_outline *outline)
{
    tws_reader *reader = &loader->reader;
    const twj_place pairs = twj_member(place, "pairs");
    size_t count = 0;
    if (!tws_visit_pairs(reader, &pairs, count_pair, &count)) return false;
    if ((outline->all_pairs += count) > TWS_MOST_PAIRS) return tws_fail_pair_count(reader, place);
    if (count) {
        prefab_reading work = {loader, outline, NULL};
        tkw_pair_desc *descs = tws_keep(reader, count + 1, sizeof *descs);
        if (!descs || !(outline->pairs = tws_keep(reader, count, sizeof *outline->pairs)) ||
            (!tws_is_building(loader) &&
             !(work.sample = tws_sample_node(loader, place, outline))) ||
            !tws_visit_pairs(reader, &pairs, read_pair, &work))
            return false;
        for (size_t i = 0; i < count; i++)
            descs[i] = outline->pairs[i].desc;
        desc->pairs = descs;
    }
    for (const tws_outline *own = outline; own; own = own->base)
        if (!tws_spend(reader, place, bytes_in_pairs(own))) return false;
    return true;
}

static bool find_target(tws_loader *loader, tws_route *route, const tws_prefab_pair *pair,
                        tws_node **target)
{
    route->text = pair->desc.target ? pair->desc.target : "";
    if (pair->target == TWS_NONE && !pair->desc.entity.index)
        return tws_follow(loader, route, target);
    const tws_reference reference = {.index = pair->target, .entity = pair->desc.entity};
    return (*target = tws_node_of(loader, route->place, &reference)) != NULL;
}

static bool plan_own_pairs(tws_loader *loader, tws_route *route, const tws_outline *outline)
{
    if (outline->base && !plan_own_pairs(loader, route, outline->base)) return false;
    for (size_t i = 0; i < outline->pair_count; i++) {
        const tws_prefab_pair *pair = &outline->pairs[i];
        tws_node *source, *target;
        route->text = pair->desc.source ? pair->desc.source : "";
        if (!tws_follow(loader, route, &source) || !find_target(loader, route, pair, &target) ||
            (source && target &&
             !tws_try_pair(loader, route->place, pair->desc.relation, source, target, false)))
            return false;
    }
    return true;
}

/* In the order in which the core makes an instance: each child whole, and then the pairs. */
static bool plan_instance(tws_loader *loader, const twj_place *place, size_t maker, tws_node *node)
{
    node->born = true;
    if (!tws_expand(loader, place, node)) return false;
    for (tws_node *child = node->first_child; child; child = child->next)
        if (tws_is_made(child) && !plan_instance(loader, place, maker, child)) return false;
    tws_route route = {place, "", node, node->outline->name, maker, node->outline->has_hook};
    return plan_own_pairs(loader, &route, node->outline);
}

bool tws_check_instance_pairs(tws_loader *loader)
{
    if (!loader->pair_count) return true;
    if (!tws_need_tree(loader)) return false;
    for (twj_place item = {.outer = &loader->entity_list}; twj_next(&item);) {
        tws_node *node = &loader->nodes[item.index];
        const twj_place prefab = twj_member(&item, "prefab");
        if (node->outline && node->outline->all_pairs &&
            !plan_instance(loader, &prefab, item.index, node))
            return false;
    }
    return true;
}
