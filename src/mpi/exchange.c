/* Carrying the letters. All those for one rank go in one message, each after a heading. */
#include "mpi/failure.h"
#include "mpi/regions.h"

typedef struct letter_heading {
    int32_t from, to;
    uint64_t sizes[TWM_LETTER_PARTS];
} letter_heading;

/* Where a letter that comes to one of this rank's regions belongs, or NULL. */
static twm_border *border_for(const tkw_regions *regions, int from, int to)
{
    if (!tkw_regions_world(regions, to)) return NULL;
    const twm_region *region = &regions->own[to - regions->first];
    const int index = twm_border_with(region, from);
    return index < 0 ? NULL : &region->borders[index];
}

static void post_letter(const twm_region *region, const twm_border *border)
{
    tkw_regions *regions = region->all;
    const twm_span parts[TWM_LETTER_PARTS] = {
        [TWM_PARCEL] = {(const unsigned char *)border->parcel.bytes, border->parcel.size},
        [TWM_MIRRORS] = {border->mirrors.at, border->mirrors.size},
        [TWM_EVENTS] = {border->events.at, border->events.size}};
    const letter_heading heading = {
        region->number, border->region, {parts[0].left, parts[1].left, parts[2].left}};
    const size_t size = parts[0].left + parts[1].left + parts[2].left;
    if (!size) return;
    if (border->region != region->number) regions->info.region_bytes += sizeof heading + size;
    if (border->peer < 0) {
        twm_border *other = border_for(regions, region->number, border->region);
        if (other) memcpy(other->received, parts, sizeof parts);
        return;
    }
    twm_bytes *out = &regions->peers[border->peer].out;
    twm_put(out, &heading, sizeof heading);
    for (int part = 0; part < TWM_LETTER_PARTS; part++)
        twm_put(out, parts[part].at, parts[part].left);
}

static void sort_letters(const tkw_regions *regions, const twm_peer *peer)
{
    twm_span in = {peer->in.at, peer->in.size};
    for (letter_heading heading; twm_take(&in, &heading, sizeof heading);) {
        twm_border *border = border_for(regions, heading.from, heading.to);
        for (int part = 0; part < TWM_LETTER_PARTS; part++) {
            const size_t size = (size_t)heading.sizes[part];
            const unsigned char *at = twm_take(&in, NULL, size);
            if (!border || !at)
                twm_abort("rank %d has other regions or neighbours than this one; give every rank "
                          "the same",
                          peer->rank);
            border->received[part] = (twm_span){at, size};
        }
    }
}

static void write_letters(twm_region *region)
{
    for (int i = 0; i < region->border_count; i++) {
        twm_border *border = &region->borders[i];
        border->leavers.size = border->parcel.size = border->mirrors.size = border->events.size = 0;
    }
    twm_listen(&region->all->desc.world);
    if (region->all->desc.locate) twm_write_entities(region);
    twm_write_events(region);
    for (int i = 0; i < region->border_count; i++)
        post_letter(region, &region->borders[i]);
}

static void read_letters(twm_region *region)
{
    twm_listen(&region->all->desc.world);
    for (int i = 0; i < region->border_count; i++) {
        const twm_span parcel = region->borders[i].received[TWM_PARCEL];
        tkw_error error;
        if (parcel.left &&
            tkw_unpack(region->world, &(tkw_unpack_desc){.bytes = parcel.at, .size = parcel.left},
                       &error))
            twm_insist_on(region, &error);
    }
    twm_read_mirrors(region);
    twm_read_events(region);
    for (int i = 0; i < region->border_count; i++)
        memset(region->borders[i].received, 0, sizeof region->borders[i].received);
    tw_map_release(&region->departed, tkw_world_allocator(region->world));
}

void twm_exchange(tkw_regions *regions)
{
    for (int i = 0; i < regions->count; i++)
        write_letters(&regions->own[i]);
    twm_swap(regions->peers, regions->peer_count);
    for (twm_peer *peer = regions->peers; peer < regions->peers + regions->peer_count; peer++) {
        regions->info.messages++;
        regions->info.bytes += peer->out.size;
        peer->out.size = 0;
        sort_letters(regions, peer);
    }
    for (int i = 0; i < regions->count; i++)
        read_letters(&regions->own[i]);
}
