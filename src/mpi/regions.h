/* A rank's regions, and the borders between them.
 *
 * In an exchange each region writes a *letter* across each of its borders, and reads one. All that
 * a world is asked to do follows from those letters in order of region, and a letter's bytes are
 * the same whether or not it crosses to another rank. So the ranks never show. */
#ifndef TWM_REGIONS_H
#define TWM_REGIONS_H

#include "base/map.h"
#include "mpi/job.h"

/* The parts of a letter. */
enum { TWM_PARCEL, TWM_MIRRORS, TWM_EVENTS, TWM_LETTER_PARTS };

/* A region has a border with each neighbour, and one with itself. */
typedef struct twm_border {
    int region; /* on the other side */
    int peer;   /* among the rank's, or -1 if this rank has that region too */

    /* A bit for each of the region's borders that leads to that region, or to a neighbour of it. */
    uint64_t common;

    twm_bytes leavers; /* the handles of the entities that are to cross it */
    tkw_buffer parcel;
    twm_bytes mirrors, events;
    twm_span received[TWM_LETTER_PARTS];
} twm_border;

typedef struct twm_region {
    tkw_regions *all;
    tkw_world *world;
    int number;
    int border_count;
    twm_border *borders; /* in order of region */
    tw_map departed;     /* in this exchange: an identity to the index of its border */
} twm_region;

struct tkw_regions {
    tkw_regions_desc desc;
    int ranks;        /* that the job had when they were made */
    int first, count; /* this rank's */
    twm_region *own;
    int peer_count;
    twm_peer *peers;
    tkw_regions_info info;
    bool busy;         /* the program's callbacks may be running */
    twm_bytes scratch; /* for one value, or one region's placements */
};

/* The type of the service through which a world finds its region. */
TKW_EXTERN(twm_region);

/* Gives a region its borders, or says what is wrong with its neighbours. */
tkw_status twm_find_borders(twm_region *region, tkw_error *error);

/* Collective: refuses borders that only one of their two ranks knows of. */
tkw_status twm_check_borders(const tkw_regions *regions, tkw_error *error);

/* The index of the border with a region, or -1. */
int twm_border_with(const twm_region *region, int other);

/* Ends the job with a world's message, unless the status is TKW_OK. */
void twm_insist(const twm_region *region, tkw_status status);

/* Ends the job if a collective call has come from one of the regions' own callbacks, or the job has
 * been started or stopped since the regions were made. */
void twm_check_collective(const tkw_regions *regions, const char *call);

/* As twm_insist, for a call that has its own error. */
void twm_insist_on(const twm_region *region, const tkw_error *error);

/* The slot for a key in one of a region's maps. */
tw_slot *twm_slot_for(const twm_region *region, tw_map *map, uint64_t key);

/* A map from each original's identity to the region's mirror of it. The caller releases it. */
tw_map twm_mirrors_by_identity(const twm_region *region);

/* The mirror in a slot of that map. */
static inline tkw_entity twm_entity_in(const tw_slot *slot)
{
    return (tkw_entity){slot->pair[0], slot->pair[1]};
}

void twm_exchange(tkw_regions *regions);

/* ---- Writing letters, in this order ---- */

/* Asks where each entity belongs, writes the mirrors, and packs those that leave. */
void twm_write_entities(twm_region *region);
void twm_write_mirror(twm_region *region, twm_border *border, tkw_entity entity, int owner);
void twm_write_events(twm_region *region);

/* ---- Reading them, once the parcels are unpacked ---- */

void twm_read_mirrors(twm_region *region);
void twm_read_events(twm_region *region);

/* Gives a new world the place where its events wait. */
tkw_status twm_add_outbox(tkw_world *world);

/* Collective: loads the worlds of a checkpoint. */
tkw_status twm_restart(tkw_regions *regions, const char *path, tkw_error *error);

#endif
