/* Finding a region's neighbours, and the ranks that have them. */
#include <stdlib.h>

#include "base/hash.h"
#include "mpi/failure.h"
#include "mpi/regions.h"

/* A region and its neighbours, in order and each once. */
typedef struct neighbourhood {
    int count;
    int regions[TKW_MAX_NEIGHBOURS + 1];
} neighbourhood;

static int compare_regions(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static bool includes(const neighbourhood *around, int region)
{
    return bsearch(&region, around->regions, (size_t)around->count, sizeof(int), compare_regions);
}

static tkw_status list_neighbours(const tkw_regions_desc *desc, int region, neighbourhood *around,
                                  tkw_error *error)
{
    int *listed = around->regions;
    const int count = desc->neighbours ? desc->neighbours(region, listed, desc->user) : 0;
    around->count = 0;
    if (count < 0 || count > TKW_MAX_NEIGHBOURS)
        return twm_fail(error, TKW_ERROR_LIMIT, "region %d has %d neighbours, and the limit is %d",
                        region, count, TKW_MAX_NEIGHBOURS);
    for (int i = 0; i < count; i++)
        if (listed[i] < 0 || listed[i] >= desc->count)
            return twm_fail(error, TKW_ERROR_ARGUMENT,
                            "region %d has the neighbour %d, but the regions are 0 to %d", region,
                            listed[i], desc->count - 1);
    listed[count] = region;
    qsort(listed, (size_t)count + 1, sizeof(int), compare_regions);
    for (int i = 0; i <= count; i++)
        if (!i || listed[i] != listed[i - 1]) listed[around->count++] = listed[i];
    return TKW_OK;
}

static int peer_for(tkw_regions *regions, int region)
{
    const int rank = twm_rank_of(region, regions->desc.count);
    if (rank == tkw_mpi_rank()) return -1;
    for (int i = 0; i < regions->peer_count; i++)
        if (regions->peers[i].rank == rank) return i;
    regions->peers[regions->peer_count].rank = rank;
    return regions->peer_count++;
}

tkw_status twm_find_borders(twm_region *region, tkw_error *error)
{
    const tkw_regions_desc *desc = &region->all->desc;
    neighbourhood own, other;
    if (list_neighbours(desc, region->number, &own, error)) return error->status;
    region->borders = twm_allocate((size_t)own.count, sizeof(twm_border));
    region->border_count = own.count;
    for (int i = 0; i < own.count; i++) {
        twm_border *border = &region->borders[i];
        border->region = own.regions[i];
        border->peer = peer_for(region->all, border->region);
        if (list_neighbours(desc, border->region, &other, error)) return error->status;
        if (!includes(&other, region->number))
            return twm_fail(error, TKW_ERROR_ARGUMENT,
                            "region %d has the neighbour %d, which does not list it in turn",
                            region->number, border->region);
        for (int k = 0; k < own.count; k++)
            border->common |= (uint64_t)includes(&other, own.regions[k]) << k;
    }
    return TKW_OK;
}

/* A rank would wait for ever across such a border. Any other is counted from both its sides, so the
 * two hashes cancel. */
tkw_status twm_check_borders(const tkw_regions *regions, tkw_error *error)
{
    uint64_t *hashes = twm_allocate((size_t)regions->ranks, sizeof *hashes), all = 0;
    for (const twm_region *at = regions->own; at < regions->own + regions->count; at++)
        for (int i = 0; i < at->border_count; i++) {
            const int other = at->borders[i].region;
            const int ends[2] = {TW_MIN(at->number, other), TW_MAX(at->number, other)};
            if (other != at->number) hashes[tkw_mpi_rank()] ^= tw_hash_bytes(1, ends, sizeof ends);
        }
    twm_gather(hashes, regions->ranks, 1);
    for (int rank = 0; rank < regions->ranks; rank++)
        all ^= hashes[rank];
    free(hashes);
    return all ? twm_fail(error, TKW_ERROR_ARGUMENT,
                          "tkw_regions_new: the ranks differ in their .neighbours; give them all "
                          "the same")
               : TKW_OK;
}

int twm_border_with(const twm_region *region, int other)
{
    for (int i = 0; i < region->border_count; i++)
        if (region->borders[i].region == other) return i;
    return -1;
}
