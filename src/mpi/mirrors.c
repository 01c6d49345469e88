/* Mirrors. A letter has all that its reader is to see, so a mirror that is not in one has ended. A
 * mirror keeps its handle meanwhile, even when its original changes region. */
#include "mpi/plain.h"
#include "mpi/regions.h"

TKW_COMPONENT(tkw_mirror, .name = "tkw.Mirror", TKW_FIELDS(tkw_mirror, identity, region));

/* The values follow it, for each of the .mirrored types that has its bit. */
typedef struct mirror_heading {
    uint64_t identity;
    int32_t region;
    uint32_t types;
} mirror_heading;

static const tkw_query all_mirrors = {.all = {{TKW_TYPE_OF(tkw_mirror)}}, .disabled_too = true};

void twm_write_mirror(twm_region *region, twm_border *border, tkw_entity entity, int owner)
{
    const tkw_types *types = &region->all->desc.mirrored;
    mirror_heading heading = {tkw_identify(region->world, entity), owner, 0};
    if (!heading.identity) twm_insist(region, TKW_ERROR_MEMORY);
    const size_t start = border->mirrors.size;
    twm_put(&border->mirrors, NULL, sizeof heading);
    for (int i = 0; i < TKW_MAX_TYPES && types->items[i]; i++) {
        const tkw_type *type = types->items[i];
        if (!tkw_has_type(region->world, entity, type)) continue;
        heading.types |= 1U << i;
        if (type->size)
            twm_put(&border->mirrors, tkw_peek_value(region->world, entity, type), type->size);
    }
    memcpy(border->mirrors.at + start, &heading, sizeof heading);
    region->all->info.mirrored++;
}

/* Takes the mirror that an original has out of `unseen`, or makes one. */
static tkw_entity mirror_for(const twm_region *region, tw_map *unseen, uint64_t identity)
{
    const tw_slot *slot = tw_map_find(unseen, identity);
    tkw_entity mirror = slot ? twm_entity_in(slot) : (tkw_entity){0, 0};
    if (slot) tw_map_erase(unseen, identity);
    if (!tkw_alive(region->world, mirror)) mirror = tkw_spawn(region->world);
    twm_insist(region, mirror.index ? tkw_enable(region->world, mirror, false) : TKW_ERROR_MEMORY);
    return mirror;
}

/* An observer may destroy the mirror meanwhile. */
static void read_value(const twm_region *region, tkw_entity mirror, const tkw_type *type,
                       twm_span *in)
{
    twm_bytes *aligned = &region->all->scratch;
    twm_resize(aligned, type->size);
    twm_take(in, aligned->at, type->size);
    if (tkw_alive(region->world, mirror))
        twm_insist(region, type->size ? tkw_set_value(region->world, mirror, type, aligned->at)
                                      : tkw_add_type(region->world, mirror, type));
}

static void read_letter(const twm_region *region, tw_map *unseen, twm_span in)
{
    tkw_world *world = region->world;
    const tkw_types *types = &region->all->desc.mirrored;
    for (mirror_heading heading; twm_take(&in, &heading, sizeof heading);) {
        const tkw_entity mirror = mirror_for(region, unseen, heading.identity);
        twm_insist(region, tkw_set(world, mirror, tkw_mirror, {heading.identity, heading.region}));
        for (int i = 0; i < TKW_MAX_TYPES && types->items[i]; i++)
            if (heading.types >> i & 1)
                read_value(region, mirror, types->items[i], &in);
            else if (tkw_has_type(world, mirror, types->items[i]))
                twm_insist(region, tkw_remove_type(world, mirror, types->items[i]));
    }
}

tw_map twm_mirrors_by_identity(const twm_region *region)
{
    tw_map mirrors = {0};
    for (tkw_iter iter = tkw_iterate(region->world, &all_mirrors); tkw_next(&iter);) {
        const uint64_t identity = tkw_peek(region->world, iter.entity, tkw_mirror)->identity;
        if (identity)
            memcpy(twm_slot_for(region, &mirrors, identity)->pair, &iter.entity,
                   sizeof iter.entity);
    }
    return mirrors;
}

void twm_read_mirrors(twm_region *region)
{
    tkw_world *world = region->world;
    tw_map unseen = twm_mirrors_by_identity(region);
    for (int i = 0; i < region->border_count; i++)
        read_letter(region, &unseen, region->borders[i].received[TWM_MIRRORS]);
    for (tkw_iter iter = tkw_iterate(world, &all_mirrors); unseen.count && tkw_next(&iter);)
        if (tw_map_find(&unseen, tkw_peek(world, iter.entity, tkw_mirror)->identity))
            twm_insist(region, tkw_destroy(world, iter.entity));
    tw_map_release(&unseen, tkw_world_allocator(world));
}
