/* Asking where each entity belongs, and packing those that belong elsewhere. */
#include "mpi/failure.h"
#include "mpi/regions.h"

/* An entity that leaves, or that another region sees. */
typedef struct placed_entity {
    tkw_entity entity;
    int home;         /* a border */
    uint64_t viewers; /* a bit for each border */
} placed_entity;

static void refuse_region(const twm_region *region, tkw_entity entity, const char *how, int other,
                          int of)
{
    tkw_error error = {0};
    twm_fail(
        &error, TKW_ERROR_ARGUMENT,
        "entity %uv%u %s region %d, which is not a neighbour of %d; list it in .neighbours, or let "
        "entities move less in a step",
        (unsigned)entity.index, (unsigned)entity.generation, how, other, of);
    twm_insist_on(region, &error);
}

static int reach(const twm_region *region, tkw_entity entity, int other, const char *how)
{
    const int index = twm_border_with(region, other);
    if (index < 0) refuse_region(region, entity, how, other, region->number);
    return TW_MAX(index, 0);
}

static void note_placement(const twm_region *region, tkw_entity entity,
                           const tkw_placement *placement)
{
    if (placement->viewer_count < 0 || placement->viewer_count > TKW_MAX_NEIGHBOURS)
        twm_abort("region %d: .locate has given a .viewer_count of %d", region->number,
                  placement->viewer_count);
    const int home = tkw_parent(region->world, entity).index ? region->number : placement->region;
    placed_entity placed = {entity, reach(region, entity, home, "belongs in"), 0};
    for (int i = 0; i < placement->viewer_count; i++)
        placed.viewers |= UINT64_C(1) << reach(region, entity, placement->viewers[i], "is seen by");
    placed.viewers &= ~(UINT64_C(1) << placed.home);
    if (placed.viewers || home != region->number)
        twm_put(&region->all->scratch, &placed, sizeof placed);
}

static void locate_all(const twm_region *region)
{
    const tkw_regions_desc *desc = &region->all->desc;
    const tkw_type *type = desc->located.all.items[0];
    tkw_placement placement = {.world = region->world, .user = desc->user};
    for (tkw_batch_iter iter = tkw_batches(region->world, &desc->located); tkw_next_batch(&iter);) {
        const unsigned char *positions = tkw_read_values(&iter.batch, type);
        for (int i = 0; i < iter.batch.count; i++) {
            placement.entity = tkw_batch_entity(&iter.batch, i);
            placement.position = positions + (size_t)i * type->size;
            placement.region = region->number;
            placement.viewer_count = 0;
            desc->locate(&placement);
            if ((placement.region != region->number || placement.viewer_count) &&
                !tkw_is_local(placement.entity) &&
                !tkw_has(region->world, placement.entity, tkw_mirror))
                note_placement(region, placement.entity, &placement);
        }
    }
}

/* Its descendants are noted too, as events may be on their way to them. */
static void note_leaver(twm_region *region, const placed_entity *placed)
{
    const uint64_t identity = tkw_identify(region->world, placed->entity);
    if (!identity) twm_insist(region, TKW_ERROR_MEMORY);
    twm_slot_for(region, &region->departed, identity)->pair[0] = (uint32_t)placed->home;
    for (tkw_iter iter = tkw_descendants(region->world, placed->entity); tkw_next(&iter);) {
        const uint64_t own = tkw_identity(region->world, iter.entity);
        if (own) twm_slot_for(region, &region->departed, own)->pair[0] = (uint32_t)placed->home;
    }
    twm_put(&region->borders[placed->home].leavers, &placed->entity, sizeof placed->entity);
}

/* The region that will have an entity after this exchange, which its root decides. */
static int next_region_of(const twm_region *region, tkw_entity entity)
{
    for (tkw_entity parent; (parent = tkw_parent(region->world, entity)).index;)
        entity = parent;
    const tw_slot *slot = tw_map_find(&region->departed, tkw_identity(region->world, entity));
    return slot ? region->borders[slot->pair[0]].region : region->number;
}

static void show_to_viewers(twm_region *region, const placed_entity *placed)
{
    const int owner = next_region_of(region, placed->entity);
    const uint64_t near = region->borders[twm_border_with(region, owner)].common;
    for (int i = 0; placed->viewers >> i; i++) {
        twm_border *border = &region->borders[i];
        if (!(placed->viewers >> i & 1) || border->region == owner) continue;
        if (!(near >> i & 1))
            refuse_region(region, placed->entity, "is seen by", border->region, owner);
        twm_write_mirror(region, border, placed->entity, owner);
    }
}

/* The callbacks of an earlier departure may have destroyed some. */
static void pack_leavers(const twm_region *region, twm_border *border)
{
    tkw_entity *leavers = (void *)border->leavers.at;
    size_t count = 0;
    for (size_t i = 0; i < border->leavers.size / sizeof *leavers; i++)
        if (tkw_alive(region->world, leavers[i])) leavers[count++] = leavers[i];
    const tkw_pack_desc desc = {.buffer = &border->parcel, .entities = leavers, .count = count};
    tkw_error error;
    if (count && tkw_pack(region->world, &desc, &error)) twm_insist_on(region, &error);
    region->all->info.handed_over += count;
}

void twm_write_entities(twm_region *region)
{
    twm_bytes *scratch = &region->all->scratch;
    twm_resize(scratch, 0);
    locate_all(region);
    const placed_entity *placed = (const void *)scratch->at;
    const size_t count = scratch->size / sizeof *placed;
    for (size_t i = 0; i < count; i++)
        if (region->borders[placed[i].home].region != region->number)
            note_leaver(region, &placed[i]);
    for (size_t i = 0; i < count; i++)
        if (placed[i].viewers) show_to_viewers(region, &placed[i]);
    for (int i = 0; i < region->border_count; i++)
        pack_leavers(region, &region->borders[i]);
}
