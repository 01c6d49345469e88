/* The events for contacts that begin and end. */
#include "2d/collision/contacts.h"

/* .places leads to the last of `list` that has the same other, if any has. Only terrain can have
 * several. */
static bool has_contact(const tw2_contacts *contacts, tkw_contact_list list,
                        const tkw_contact2d *contact)
{
    const uint32_t other = contact->other.index;
    uint32_t place = other < contacts->places.count ? contacts->places.at[other] : UINT32_MAX;
    if (place >= list.count || list.items[place].other.index != other) return false;
    do {
        if (tw2_same_contact(&list.items[place], contact)) return true;
    } while (place--);
    return false;
}

/* Sends `type` for each contact of `set` that `others` lacks. */
static void send_unmatched(tw2_contacts *contacts, const tw2_contact_set *set,
                           const tw2_contact_set *others, const tkw_type *type, bool needs_other)
{
    tkw_world *world = contacts->resource.world;
    const tkw_contact2d *all = set->list.at;
    for (uint32_t at = 0; at < set->list.count;) {
        const tkw_entity entity = all[at].entity;
        const tkw_contact_list list = tw2_contacts_in(others, entity);
        for (uint32_t i = 0; i < list.count; i++)
            if (list.items[i].other.index < contacts->places.count)
                contacts->places.at[list.items[i].other.index] = i;
        for (; at < set->list.count && tw2_same_entity(all[at].entity, entity); at++)
            if (!has_contact(contacts, list, &all[at]) && tkw_alive(world, entity) &&
                (!needs_other || tkw_alive(world, all[at].other)))
                tkw_send_value(world, entity, type, &all[at]);
    }
}

static bool reserve_places(tw2_contacts *contacts)
{
    const uint32_t end = tkw_index_end(contacts->resource.world);
    if (TW_EXTEND(contacts->resource.allocator, contacts->places, end)) return true;
    tw2_contacts_lack_memory(contacts);
    return false;
}

void tw2_contacts_announce(tw2_contacts *contacts)
{
    tkw_world *world = contacts->resource.world;
    const tkw_type *end = TKW_TYPE_OF(tkw_contact_end2d), *begin = TKW_TYPE_OF(tkw_contact_begin2d);
    if (tkw_event_is_heard(world, end) && reserve_places(contacts))
        send_unmatched(contacts, &contacts->before, &contacts->now, end, false);
    if (tkw_event_is_heard(world, begin) && reserve_places(contacts))
        send_unmatched(contacts, &contacts->now, &contacts->before, begin, true);
}
