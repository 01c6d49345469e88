/* Contacts: which colliders meet which, as an array and as events. They need TKW_2D_CONTACTS.
 * Part of tickwork-2d; see docs/collisions.md. */
#ifndef TICKWORK_CONTACT_H
#define TICKWORK_CONTACT_H

#include <tickwork/transform.h>

/* "tkw.Contact2D": a collider overlaps something in a layer that it seeks, or the two are solid and
 * one has run into the other. If each seeks the other, each has a contact. A terrain gives one for
 * all of its shapes that have the same layers. */
typedef struct tkw_contact2d {
    tkw_entity entity, other;
    float normal_x, normal_y; /* moving this way by .depth would free .entity */
    float depth;              /* zero if they only touch */
    uint32_t layers;          /* those that the other is in */
    int32_t column, row;      /* of terrain's deepest shape; otherwise zero */
} tkw_contact2d;

#ifndef __cplusplus

/* "tkw.ContactBegin2D": an event for .entity, from the first run that finds a contact. It is not
 * sent once either has been destroyed. */
typedef tkw_contact2d tkw_contact_begin2d;

/* "tkw.ContactEnd2D": an event for .entity, from the first run that no longer finds a contact, with
 * the values of the last run that did. The other may be dead. */
typedef tkw_contact2d tkw_contact_end2d;

#else

/* The typed layer finds a descriptor by its type, so there each event has a type of its own. */
struct tkw_contact_begin2d : tkw_contact2d {
};
struct tkw_contact_end2d : tkw_contact2d {
};

#endif

/* The descriptor of tkw_contact2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_contact2d);

/* The descriptor of tkw_contact_begin2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_contact_begin2d);

/* The descriptor of tkw_contact_end2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_contact_end2d);

/* An array of contacts. It holds until "tkw.Overlaps2D" next runs, or the world is restored. Its
 * entities may have been destroyed since that run. */
typedef struct tkw_contact_list {
    const tkw_contact2d *items;
    size_t count;
} tkw_contact_list;

/* All the contacts that the last run found. Each entity's lie together, and the order is
 * repeatable. It is empty, with a message, if the world lacks TKW_2D_CONTACTS.
 * In a batch: allowed. */
TKW_API tkw_contact_list tkw_contacts(tkw_world *world);

/* The part of tkw_contacts that is one entity's. In a batch: allowed. */
TKW_API tkw_contact_list tkw_contacts_of(tkw_world *world, tkw_entity entity);

#endif
