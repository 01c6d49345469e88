/* Making regions, stepping them, and summing over them. */
#include "mpi/regions.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/hash.h"
#include "mpi/failure.h"
#include "mpi/plain.h"

TKW_DESCRIBE(twm_region, .name = "tkw.Region");

void twm_insist_on(const twm_region *region, const tkw_error *error)
{
    if (error->status)
        twm_abort("region %d, step %" PRIu64 ": %s", region->number, region->all->info.steps,
                  error->message);
}

void twm_insist(const twm_region *region, tkw_status status)
{
    if (!status) return;
    tkw_error error = {0};
    twm_fail(&error, status, "%s", twm_heard(status));
    twm_insist_on(region, &error);
}

static void refuse_in_callback(const tkw_regions *regions, const char *call)
{
    if (regions->busy) twm_abort("%s: refused inside a callback; call it between steps", call);
}

void twm_check_collective(const tkw_regions *regions, const char *call)
{
    refuse_in_callback(regions, call);
    if (regions->ranks != tkw_mpi_ranks())
        twm_abort("%s: the regions were made for another number of ranks; make and use them "
                  "between tkw_mpi_start and tkw_mpi_stop",
                  call);
}

tw_slot *twm_slot_for(const twm_region *region, tw_map *map, uint64_t key)
{
    if (!tw_map_reserve(map, tkw_world_allocator(region->world), 1))
        twm_insist(region, TKW_ERROR_MEMORY);
    return tw_map_put(map, key);
}

/* Returns a hash of what all ranks must agree on. */
static uint64_t check_types(const tkw_types *types, const char *role, uint64_t hash,
                            tkw_error *error)
{
    for (int i = 0; i < TKW_MAX_TYPES && types->items[i]; i++)
        if (!twm_check_plain(types->items[i], role, error))
            hash = twm_hash_type(hash, types->items[i]);
    return tw_hash_word(hash, 0);
}

static tkw_status check_regions(const tkw_regions_desc *desc, tkw_error *error)
{
    if (desc->count < 1 || desc->count > TKW_MAX_ORIGIN || !desc->set_up)
        twm_fail(error, TKW_ERROR_ARGUMENT,
                 "tkw_regions_new: give .set_up, and a .count of 1 to %d", TKW_MAX_ORIGIN);
    const tkw_type *position = desc->located.all.items[0];
    if (desc->locate && (!position || !position->size || desc->located.disabled_too))
        twm_fail(error, TKW_ERROR_ARGUMENT,
                 "tkw_regions_new: .located must begin its .all with the component that .locate "
                 "reads, and cannot have .disabled_too");
    uint64_t hash = tw_hash_word(tw_hash_word((uint64_t)desc->count, !desc->restart), desc->seed);
    hash = check_types(&desc->mirrored, ".mirrored", hash, error);
    hash = check_types(&desc->events, ".events", hash, error);
    if (!twm_is_unanimous(hash) && !twm_agree(error))
        twm_fail(error, TKW_ERROR_ARGUMENT,
                 "tkw_regions_new: the ranks differ in .count, .seed, .restart, .mirrored or "
                 ".events; give them all the same");
    return twm_agree(error);
}

static tkw_status register_all(tkw_world *world, const tkw_types *types)
{
    tkw_status status = TKW_OK;
    for (int i = 0; i < TKW_MAX_TYPES && types->items[i] && !status; i++)
        status = tkw_register_type(world, types->items[i]);
    return status;
}

static tkw_status set_up_world(twm_region *region)
{
    const tkw_regions_desc *desc = &region->all->desc;
    tkw_world *world = region->world;
    const tkw_service_desc service = {.type = TKW_TYPE_OF(twm_region), .resource = region};
    tkw_status status = tkw_service_add(world, &service) ? TKW_OK : TKW_ERROR_MEMORY;
    if (!status) status = twm_add_outbox(world);
    if (!status) status = tkw_register(world, tkw_mirror);
    if (!status) status = register_all(world, &desc->mirrored);
    if (!status) status = register_all(world, &desc->events);
    if (!status) status = register_all(world, &desc->located.all);
    if (!status) status = tkw_set_origin(world, (uint32_t)region->number + 1);
    if (!status)
        status =
            tkw_seed(world, tw_hash_word(tw_hash_word(0, desc->seed), (uint64_t)region->number));
    if (!status) status = desc->set_up(world, region->number, desc->user);
    if (!status && desc->populate && !desc->restart)
        status = desc->populate(world, region->number, desc->user);
    return status;
}

static void make_region(tkw_regions *regions, int index, tkw_error *error)
{
    twm_region *region = &regions->own[index];
    *region = (twm_region){.all = regions, .number = regions->first + index};
    if (twm_find_borders(region, error)) return;
    region->world = twm_world_new(&regions->desc.world);
    const tkw_status status = region->world ? set_up_world(region) : TKW_ERROR_MEMORY;
    if (status) twm_fail(error, status, "region %d: %.600s", region->number, twm_heard(status));
}

tkw_regions *tkw_regions_new(const tkw_regions_desc *desc, tkw_error *error)
{
    tkw_error failure = {0};
    tkw_regions *regions = twm_allocate(1, sizeof *regions);
    if (desc) regions->desc = *desc;
    desc = &regions->desc;
    regions->ranks = tkw_mpi_ranks();
    if (!check_regions(desc, &failure)) {
        regions->first = twm_first_of(tkw_mpi_rank(), desc->count);
        regions->count = twm_first_of(tkw_mpi_rank() + 1, desc->count) - regions->first;
        regions->own = twm_allocate((size_t)regions->count, sizeof(twm_region));
        regions->peers = twm_allocate((size_t)tkw_mpi_ranks(), sizeof(twm_peer));
        for (int i = 0; i < regions->count && !failure.status; i++)
            make_region(regions, i, &failure);
        if (!twm_agree(&failure) && !twm_check_borders(regions, &failure) && desc->restart)
            twm_restart(regions, desc->restart, &failure);
    }
    if (twm_hand_back(&failure, error)) return tkw_regions_free(regions), NULL;
    if (!desc->restart) twm_exchange(regions);
    return regions;
}

static void free_region(twm_region *region)
{
    if (region->world) tw_map_release(&region->departed, tkw_world_allocator(region->world));
    tkw_world_free(region->world);
    for (int i = 0; i < region->border_count; i++) {
        twm_border *border = &region->borders[i];
        tkw_buffer_free(&border->parcel);
        free(border->leavers.at);
        free(border->mirrors.at);
        free(border->events.at);
    }
    free(region->borders);
}

void tkw_regions_free(tkw_regions *regions)
{
    if (!regions) return;
    refuse_in_callback(regions, "tkw_regions_free");
    regions->busy = true;
    for (int i = 0; i < regions->count; i++)
        free_region(&regions->own[i]);
    for (int i = 0; i < regions->peer_count; i++) {
        free(regions->peers[i].out.at);
        free(regions->peers[i].in.at);
    }
    free(regions->own);
    free(regions->peers);
    free(regions->scratch.at);
    free(regions);
}

void tkw_regions_step(tkw_regions *regions, tkw_time delta)
{
    twm_check_collective(regions, "tkw_regions_step");
    regions->busy = true;
    regions->info.steps++;
    for (int i = 0; i < regions->count; i++) {
        twm_listen(&regions->desc.world);
        const tkw_status status = tkw_step(regions->own[i].world, delta);
        if (status != TKW_ERROR_BEHIND) twm_insist(&regions->own[i], status);
    }
    twm_exchange(regions);
    regions->busy = false;
}

tkw_world *tkw_regions_world(const tkw_regions *regions, int region)
{
    return region >= regions->first && region - regions->first < regions->count
               ? regions->own[region - regions->first].world
               : NULL;
}

int tkw_region_of(tkw_world *world)
{
    const twm_region *region = tkw_find(world, twm_region, NULL);
    return region ? region->number : -1;
}

void tkw_regions_sum(tkw_regions *regions, tkw_region_measure *measure, double *sums, size_t count)
{
    twm_check_collective(regions, "tkw_regions_sum");
    regions->busy = true;
    const int all = regions->desc.count;
    double *shares = twm_allocate((size_t)all, count * sizeof(double));
    for (const twm_region *at = regions->own; at < regions->own + regions->count; at++)
        measure(at->world, at->number, shares + (size_t)at->number * count, regions->desc.user);
    regions->busy = false;
    twm_gather(shares, all, count);
    for (size_t i = 0; i < count; i++) {
        sums[i] = 0;
        for (int region = 0; region < all; region++)
            sums[i] += shares[(size_t)region * count + i];
    }
    free(shares);
}

uint64_t tkw_regions_hash(tkw_regions *regions)
{
    twm_check_collective(regions, "tkw_regions_hash");
    const int all = regions->desc.count;
    uint64_t *hashes = twm_allocate((size_t)all, sizeof *hashes);
    for (int i = 0; i < regions->count; i++)
        hashes[regions->first + i] = tkw_hash(regions->own[i].world);
    twm_gather(hashes, all, 1);
    const uint64_t hash = tw_hash_bytes(0, hashes, (size_t)all * sizeof *hashes);
    free(hashes);
    return hash;
}

tkw_regions_info tkw_regions_get(const tkw_regions *regions)
{
    return regions->info;
}
