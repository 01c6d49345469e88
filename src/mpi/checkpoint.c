/* Checkpoints. The regions' saves come in two *sets*, and the *manifest* names the one that counts.
 * A new checkpoint fills the other set, and then replaces the manifest. So one rename is all that
 * parts the old checkpoint from the new. See docs/formats.md. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "mpi/failure.h"
#include "mpi/regions.h"

enum { CHECKPOINT_VERSION = 1 };

static const char checkpoint_magic[8] = "\x89TKC\r\n\x1a\n";

/* A checksum of each region's save follows it, and then one of the whole manifest. */
typedef struct manifest_heading {
    char magic[8];
    uint64_t version, set, steps, regions;
} manifest_heading;

static char *path_of_save(const char *path, uint64_t set, uint64_t region)
{
    const size_t size = strlen(path) + 32;
    char *name = twm_allocate(size, 1);
    (void)snprintf(name, size, "%s.%c%" PRIu64 ".tkw", path, set ? 'b' : 'a', region);
    return name;
}

static tkw_status check_manifest(const char *path, const twm_bytes *file, manifest_heading *heading,
                                 tkw_error *error)
{
    if (!twm_take(&(twm_span){file->at, file->size}, heading, sizeof *heading) ||
        memcmp(heading->magic, checkpoint_magic, sizeof checkpoint_magic) != 0)
        return twm_fail(error, TKW_ERROR_DATA, "%.400s: it is not a checkpoint; name another file",
                        path);
    if (heading->version > CHECKPOINT_VERSION)
        return twm_fail(error, TKW_ERROR_VERSION,
                        "%.400s: the checkpoint is of format %" PRIu64
                        ", and this Tickwork reads up to %d; use a newer one",
                        path, heading->version, CHECKPOINT_VERSION);
    if (!twm_is_sealed(file->at, file->size) || heading->set > 1 ||
        heading->regions > TKW_MAX_ORIGIN ||
        file->size != sizeof *heading + (heading->regions + 1) * sizeof(uint64_t))
        return twm_fail(error, TKW_ERROR_DATA, "%.400s: the checkpoint is damaged; use another",
                        path);
    return TKW_OK;
}

/* Collective. With `optional`, a file that is not there leaves the heading as it is. */
static tkw_status read_manifest(const char *path, bool optional, twm_bytes *file,
                                manifest_heading *heading, tkw_error *error)
{
    const int cause = tkw_mpi_rank() ? 0 : twm_read_file(path, file);
    const bool absent = optional && cause == ENOENT;
    if (!tkw_mpi_rank() && !absent && !twm_fail_file(error, path, "read", cause))
        check_manifest(path, file, heading, error);
    if (twm_agree(error)) return error->status;
    twm_broadcast(heading, sizeof *heading);
    twm_broadcast_bytes(file);
    return TKW_OK;
}

/* Returns the save's checksum. */
static uint64_t save_region(const twm_region *region, const char *path, uint64_t set,
                            tkw_error *error)
{
    tkw_buffer save = {0};
    tkw_error own;
    char *name = path_of_save(path, set, (uint64_t)region->number);
    if (tkw_save_with(region->world, &(tkw_save_desc){.buffer = &save}, &own))
        twm_fail(error, own.status, "region %d: %.600s", region->number, own.message);
    else
        twm_fail_file(error, name, "write", tkw_file_replace(name, save.bytes, save.size));
    const uint64_t checksum = error->status ? 0 : tw_checksum(0, save.bytes, save.size);
    tkw_buffer_free(&save);
    free(name);
    return checksum;
}

static void remove_saves(const char *path, const manifest_heading *heading)
{
    for (uint64_t i = (uint64_t)tkw_mpi_rank(); i < heading->regions;
         i += (uint64_t)tkw_mpi_ranks()) {
        char *name = path_of_save(path, heading->set, i);
        (void)remove(name);
        free(name);
    }
}

/* After a failure the new saves stay, as a manifest that could not be flushed may yet name them.
 * The last agreement keeps a slow rank from removing the saves of the next checkpoint. */
static void write_checkpoint(const tkw_regions *regions, const char *path,
                             const manifest_heading *old, twm_bytes *file, tkw_error *error)
{
    const int count = regions->desc.count;
    manifest_heading heading = {.version = CHECKPOINT_VERSION,
                                .set = !old->set,
                                .steps = regions->info.steps,
                                .regions = (uint64_t)count};
    memcpy(heading.magic, checkpoint_magic, sizeof checkpoint_magic);
    file->size = 0;
    twm_put(file, &heading, sizeof heading);
    uint64_t *checksums = (void *)twm_put(file, NULL, (size_t)count * sizeof(uint64_t));
    for (int i = 0; i < regions->count && !error->status; i++)
        checksums[regions->first + i] = save_region(&regions->own[i], path, heading.set, error);
    if (twm_agree(error)) return;
    twm_gather(checksums, count, 1);
    twm_seal(file, 0);
    if (!tkw_mpi_rank())
        twm_fail_file(error, path, "write", tkw_file_replace(path, file->at, file->size));
    if (!twm_agree(error)) remove_saves(path, old);
    twm_agree(error);
}

tkw_status tkw_regions_checkpoint(tkw_regions *regions, const char *path, tkw_error *error)
{
    twm_check_collective(regions, "tkw_regions_checkpoint");
    tkw_error failure = {0};
    twm_bytes file = {0};
    manifest_heading old = {.set = 1};
    if (!path || !*path)
        twm_fail(&failure, TKW_ERROR_ARGUMENT, "tkw_regions_checkpoint: give a path");
    if (!twm_agree(&failure) && path && !read_manifest(path, true, &file, &old, &failure))
        write_checkpoint(regions, path, &old, &file, &failure);
    free(file.at);
    return twm_hand_back(&failure, error);
}

static void load_region(const twm_region *region, const char *name, const unsigned char *checksum,
                        tkw_error *error)
{
    twm_bytes save = {0};
    tkw_error own;
    if (twm_fail_file(error, name, "read", twm_read_file(name, &save))) return;
    const tkw_load_desc desc = {.bytes = save.at, .size = save.size};
    if (memcmp(&(uint64_t){tw_checksum(0, save.at, save.size)}, checksum, sizeof(uint64_t)) != 0)
        twm_fail(error, TKW_ERROR_DATA, "%.400s: it is damaged, or belongs to another checkpoint",
                 name);
    else if (tkw_load_with(region->world, &desc, &own))
        twm_fail(error, own.status, "%.200s: %.430s", name, own.message);
    free(save.at);
}

tkw_status twm_restart(tkw_regions *regions, const char *path, tkw_error *error)
{
    twm_bytes file = {0};
    manifest_heading heading = {0};
    if (!read_manifest(path, false, &file, &heading, error) &&
        heading.regions != (uint64_t)regions->desc.count)
        twm_fail(error, TKW_ERROR_ARGUMENT,
                 "%.400s: the checkpoint has %" PRIu64
                 " regions, and .count is %d; only the number "
                 "of ranks can change",
                 path, heading.regions, regions->desc.count);
    for (int i = 0; file.at && i < regions->count && !error->status; i++) {
        const size_t number = (size_t)regions->own[i].number;
        char *name = path_of_save(path, heading.set, number);
        load_region(&regions->own[i], name, file.at + sizeof heading + number * sizeof(uint64_t),
                    error);
        free(name);
    }
    regions->info.steps = heading.steps;
    free(file.at);
    return twm_agree(error);
}
