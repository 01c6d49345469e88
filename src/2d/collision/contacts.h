/* The contacts that "tkw.Overlaps2D" keeps with TKW_2D_CONTACTS. */
#ifndef TW_2D_CONTACTS_H
#define TW_2D_CONTACTS_H

#include "2d/collision/survey.h"

/* Overlaps between colliders follow from the survey, so they are not stored. The other contacts do
 * not, and are a service. What ran into what in the last run of "tkw.Solids2D" is another. Each is
 * added with its first contact, so a world has no state for a feature that it does not use. */
typedef tw2_stored_contacts tw2_kept_contacts, tw2_touches;

TKW_EXTERN(tw2_kept_contacts);
TKW_EXTERN(tw2_touches);

typedef struct tw2_span {
    uint32_t first, count;
} tw2_span;

/* One run's contacts. */
typedef struct tw2_contact_set {
    tw2_list list;
    TW_ARRAY(tw2_span) spans; /* by an entity's index. One that leads to another's is stale */
} tw2_contact_set;

typedef struct tw2_contacts {
    tw2_resource resource;
    tw2_contact_set now, before;

    /* These are only memory to work in. */
    tw2_list fresh;
    TW_ARRAY(uint32_t) heads, nexts; /* chain each slot's kept contacts, as one more than a place */
    TW_ARRAY(uint32_t) counts;       /* for each shape of the index */
    TW_ARRAY(uint32_t) places;       /* by the other's index, within one entity's contacts */
} tw2_contacts;

/* NULL if the world lacks TKW_2D_CONTACTS. */
tw2_contacts *tw2_contacts_find(tkw_world *world);

/* False on failure, which has been reported. */
bool tw2_contacts_add(tkw_world *world);

/* Stores a list in one of those two services. False if memory runs out. */
bool tw2_contacts_store(tkw_world *world, tw2_slotter *slotter, const tkw_type *service,
                        tw2_list *list);

/* Finds the contacts with terrain, takes in the solids' touches, and stores both. */
void tw2_contacts_keep(tw2_contacts *contacts, tw2_survey *survey, const tw2_surveyed *state);

/* Makes .now from the stored state, and leaves the last one as .before if events need it. */
void tw2_contacts_list(tw2_contacts *contacts, tw2_survey *survey, const tw2_surveyed *state);

/* Sends the events for what has ended and begun between those two. */
void tw2_contacts_announce(tw2_contacts *contacts);

static inline tkw_contact_list tw2_contacts_in(const tw2_contact_set *set, tkw_entity entity)
{
    const tkw_contact2d *all = set->list.at;
    const tw2_span span =
        entity.index < set->spans.count ? set->spans.at[entity.index] : (tw2_span){0, 0};
    if (!span.count || (uint64_t)span.first + span.count > set->list.count ||
        !tw2_same_entity(all[span.first].entity, entity))
        return (tkw_contact_list){NULL, 0};
    return (tkw_contact_list){all + span.first, span.count};
}

static inline void tw2_contacts_lack_memory(const tw2_contacts *contacts)
{
    tw2_say(contacts->resource.world, NULL, TKW_ERROR_MEMORY,
            "out of memory for the contacts, so some are missing until the next run");
}

#endif
