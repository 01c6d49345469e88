/* Reading the pairs that are written on entities and in the scene itself. They are added once every
 * entity is whole. */
#include "scene/loader.h"
#include "scene/pair_forms.h"

bool tws_fail_pair_count(tws_reader *reader, const twj_place *place)
{
    return tws_fail(reader, place, TKW_ERROR_LIMIT,
                    "by here there are more than %d pairs; split the scene", TWS_MOST_PAIRS);
}

/* An end that is left out is the entity that the pair is written on. */
static bool read_end(tws_loader *loader, const twj_place *place, bool may_be_left_out,
                     tws_reference *end)
{
    if (twj_is_given(place)) return tws_read_reference(&loader->reader, place, end);
    if (may_be_left_out && loader->current != TWS_NONE)
        return tws_refer_to(loader, place, &loader->nodes[loader->current], end);
    return tws_fail_kind(&loader->reader, place, "an entity's name, its path or its id"), false;
}

static bool check_pair(tws_loader *loader, const tws_written_pair *pair,
                       const tws_reference ends[2])
{
    if (++loader->pair_count > TWS_MOST_PAIRS)
        return tws_fail_pair_count(&loader->reader, pair->place);
    tws_node *source = tws_node_of(loader, pair->place, &ends[0]);
    tws_node *target = source ? tws_node_of(loader, pair->place, &ends[1]) : NULL;
    return target && tws_try_pair(loader, twj_is_given(&pair->target) ? &pair->target : pair->place,
                                  pair->relation, source, target, true);
}

static bool read_pair(void *user, const tws_written_pair *pair)
{
    tws_loader *loader = user;
    tws_reader *reader = &loader->reader;
    tws_reference ends[2];
    const void *value;
    tw_arena_clear(&reader->scratch);
    if (!tws_need_tree(loader) || !read_end(loader, &pair->source, true, &ends[0]) ||
        !read_end(loader, &pair->target, twj_is_given(&pair->source), &ends[1]) ||
        !tws_read_pair_value(reader, pair, &value) ||
        (!value && !tws_spend(reader, pair->place, pair->relation->size)))
        return false;
    if (!tws_is_building(loader)) return check_pair(loader, pair, ends);

    /* A hook may have destroyed an end. */
    const tkw_entity source = ends[0].entity, target = ends[1].entity;
    if (!tkw_alive(reader->world, source) || !tkw_alive(reader->world, target)) return true;
    return tws_check(reader, pair->place,
                     value
                         ? tkw_set_pair_value(reader->world, source, pair->relation, target, value)
                         : tkw_add_pair_type(reader->world, source, pair->relation, target));
}

bool tws_read_pairs(tws_loader *loader)
{
    tws_reader *reader = &loader->reader;
    loader->moment = TWS_AFTER_ENTITIES;
    for (twj_place item = {.outer = &loader->entity_list}; twj_next(&item);) {
        const twj_place pairs = twj_member(&item, "pairs");
        loader->current = item.index;
        if (!tws_visit_pairs(reader, &pairs, read_pair, loader)) return false;
    }
    loader->current = TWS_NONE;
    const twj_place pairs = twj_member(&reader->root, "pairs");
    return tws_expect_array(reader, &pairs, "an array of pairs") &&
           tws_visit_pairs(reader, &pairs, read_pair, loader);
}
