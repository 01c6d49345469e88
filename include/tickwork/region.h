/* Regions: one simulation as a fixed set of worlds, which the ranks share out. After each step
 * comes an *exchange*, in which neighbours hand entities over, show each other those near their
 * border, and deliver events. Part of tickwork-mpi; see docs/mpi.md.
 */
#ifndef TICKWORK_REGION_H
#define TICKWORK_REGION_H

#include <tickwork/tickwork.h>

/* The most neighbours that a region can have. */
#define TKW_MAX_NEIGHBOURS 32

/* All the regions of a simulation, as one rank has them. */
typedef struct tkw_regions tkw_regions;

/* The component of a *mirror*: an entity that stands for one of another region, and has copies of
 * its .mirrored values as of the last exchange. A mirror is disabled, so no system runs on it, and
 * only a query with .disabled_too finds it. What is written to it is lost. */
typedef struct tkw_mirror {
    uint64_t identity; /* of the original */
    int32_t region;    /* that has the original */
} tkw_mirror;

/* The descriptor of tkw_mirror. */
TKW_EXTERN_API(TKW_DATA_OF_(MPI), tkw_mirror);

/* Where an entity belongs, and which regions see it. Each of those must be the region that has it
 * now, or a neighbour of that. A viewer must be a neighbour of the one where it belongs too. */
typedef struct tkw_placement {
    tkw_world *world; /* for looking only */
    tkw_entity entity;
    const void *position; /* its value of the first type in .located.all */
    void *user;

    int region;       /* it begins as the one that has the entity. Set another to hand it over */
    int viewer_count; /* it begins as zero */
    int viewers[TKW_MAX_NEIGHBOURS]; /* these get mirrors. Repeats and .region are ignored */
} tkw_placement;

/* A simulation's regions. Every rank must give the same. */
typedef struct tkw_regions_desc {
    int count;

    /* Lists a region's neighbours, and returns how many it has. Each must list it in turn. Repeats
     * and the region itself are ignored. NULL: no region has any. */
    int (*neighbours)(int region, int neighbours[TKW_MAX_NEIGHBOURS], void *user);

    tkw_world_desc world;
    uint64_t seed; /* each region's world gets one of its own from this */

    /* Registers a world's types, and adds its systems. */
    tkw_status (*set_up)(tkw_world *world, int region, void *user);

    /* Spawns a region's first entities. It is not called for a restart, and may be NULL. */
    tkw_status (*populate)(tkw_world *world, int region, void *user);

    const char *restart; /* the path of a checkpoint to go on from, or NULL */

    /* Each exchange calls .locate for every entity that matches .located. An entity that has a
     * parent goes only where that goes, and a local one stays. NULL: nothing moves, and nothing is
     * mirrored. */
    tkw_query located;
    void (*locate)(tkw_placement *placement);

    /* What a mirror has of its original, and the events that can be sent. They must be *plain*:
     * tags, or numbers, fixed strings, and arrays and structs of those. */
    tkw_types mirrored, events;

    void *user;
} tkw_regions_desc;

/* Makes this rank's regions, and unless it is a restart, has a first exchange. On failure every
 * rank gets NULL and the same `error`, which may be NULL. Collective. In a batch: allowed.
 */
TKW_API tkw_regions *tkw_regions_new(const tkw_regions_desc *desc, tkw_error *error);

/* Frees this rank's regions. NULL is ignored. Inside a callback of the regions, and in a batch:
 * refused, which ends the job. */
TKW_API void tkw_regions_free(tkw_regions *regions);

/* Steps every region, and then has an exchange. A failure ends every rank, as tkw_mpi_fail does.
 * Collective, though a rank waits only for its neighbours. Inside a callback of the regions, and in
 * a batch: refused, which ends the job. */
TKW_API void tkw_regions_step(tkw_regions *regions, tkw_time delta);

/* A region's world, or NULL if another rank has it. Change it as you like between steps, but do not
 * step, rewind, load or free it. In a batch: allowed. */
TKW_API tkw_world *tkw_regions_world(const tkw_regions *regions, int region);

/* The region that a world is, or -1. In a batch: allowed. */
TKW_API int tkw_region_of(tkw_world *world);

/* Sends an event to an entity, or through a mirror to its original. It is delivered once, at the
 * end of the next exchange, in whichever region the entity is by then. A NULL value means the
 * type's defaults. In a batch: refused. */
TKW_API tkw_status tkw_region_send_value(tkw_world *world, tkw_entity target, const tkw_type *type,
                                         const void *value);

/* Sends an event with no target to this region or a neighbour. It is delivered at the end of the
 * next exchange. In a batch: refused. */
TKW_API tkw_status tkw_region_tell_value(tkw_world *world, int region, const tkw_type *type,
                                         const void *value);

/* Writes a region's share of each sum. They begin as zeros. */
typedef void tkw_region_measure(tkw_world *world, int region, double *shares, void *user);

/* Gives every rank `count` sums over all regions, added in order of region, so that rounding does
 * not depend on the ranks. Collective. Inside a callback of the regions, and in a batch: refused,
 * which ends the job. */
TKW_API void tkw_regions_sum(tkw_regions *regions, tkw_region_measure *measure, double *sums,
                             size_t count);

/* A hash of every region's tkw_hash. Collective. Inside a callback of the regions, and in a batch:
 * refused, which ends the job. */
TKW_API uint64_t tkw_regions_hash(tkw_regions *regions);

/* Writes a checkpoint: a small file at `path`, and a save for each region beside it, in a folder
 * that every rank can reach. After a failure or a crash, the checkpoint that was there is whole.
 * Every rank gets the same status and `error`, which may be NULL. Collective.
 * Inside a callback of the regions, and in a batch: refused, which ends the job. */
TKW_API tkw_status tkw_regions_checkpoint(tkw_regions *regions, const char *path, tkw_error *error);

/* How far the regions have come, and what this rank's have sent since tkw_regions_new. */
typedef struct tkw_regions_info {
    uint64_t steps; /* with those before a restart */
    uint64_t handed_over, mirrored, events;
    uint64_t region_bytes;    /* to other regions, on any rank */
    uint64_t messages, bytes; /* to other ranks, in exchanges */
} tkw_regions_info;

/* This rank's counts. In a batch: allowed. */
TKW_API tkw_regions_info tkw_regions_get(const tkw_regions *regions);

#endif
