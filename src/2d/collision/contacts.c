/* The array of contacts. */
#include "2d/collision/contacts.h"

#define CONTACT_FIELDS(T) \
    TKW_FIELDS(T, entity, other, normal_x, normal_y, depth, layers, column, row)

TKW_DESCRIBE(tkw_contact2d, .name = "tkw.Contact2D", CONTACT_FIELDS(tkw_contact2d));
TKW_DESCRIBE(tkw_contact_begin2d, .name = "tkw.ContactBegin2D",
             CONTACT_FIELDS(tkw_contact_begin2d));
TKW_DESCRIBE(tkw_contact_end2d, .name = "tkw.ContactEnd2D", CONTACT_FIELDS(tkw_contact_end2d));
TKW_DESCRIBE(tw2_kept_contacts, .name = "tkw.Contacts2D",
             TKW_FIELDS(tw2_kept_contacts, TKW_GROWABLE_STRUCT(contacts, tkw_contact2d)));
TKW_DESCRIBE(tw2_touches, .name = "tkw.Touches2D",
             TKW_FIELDS(tw2_touches, TKW_GROWABLE_STRUCT(contacts, tkw_contact2d)));

static void release_contacts(void *resource)
{
    tw2_contacts *contacts = resource;
    const tkw_allocator *allocator = contacts->resource.allocator;
    tw2_list_release(allocator, &contacts->now.list, sizeof(tkw_contact2d));
    tw2_list_release(allocator, &contacts->before.list, sizeof(tkw_contact2d));
    tw2_list_release(allocator, &contacts->fresh, sizeof(tkw_contact2d));
    TW_RELEASE(allocator, contacts->now.spans);
    TW_RELEASE(allocator, contacts->before.spans);
    TW_RELEASE(allocator, contacts->heads);
    TW_RELEASE(allocator, contacts->nexts);
    TW_RELEASE(allocator, contacts->counts);
    TW_RELEASE(allocator, contacts->places);
}

static const tw2_resource_kind contacts_kind = {
    {.name = "tkw.ContactList2D"}, sizeof(tw2_contacts), release_contacts};

tw2_contacts *tw2_contacts_find(tkw_world *world)
{
    return tw2_resource_find(world, &contacts_kind);
}

bool tw2_contacts_add(tkw_world *world)
{
    return !tkw_register(world, tkw_contact_begin2d) && !tkw_register(world, tkw_contact_end2d) &&
           !tkw_register(world, tw2_kept_contacts) && !tkw_register(world, tw2_touches) &&
           tw2_resource_need(world, &contacts_kind, NULL);
}

bool tw2_contacts_store(tkw_world *world, tw2_slotter *slotter, const tkw_type *service,
                        tw2_list *list)
{
    tw2_stored_contacts *stored = tkw_find_value(world, (tkw_entity){0, 0}, service, NULL);
    if (!stored && !list->count) return true;
    if (!stored) stored = tkw_service_add(world, &(tkw_service_desc){.type = service});
    return stored && tw2_store_contacts(world, slotter, stored, list);
}

typedef struct listing {
    tw2_contacts *contacts;
    const tw2_index *index;
    const tkw_contact2d *kept;
} listing;

static bool chain_kept(tw2_contacts *contacts, const tw2_survey *survey, const tw2_surveyed *state,
                       const tw2_kept_contacts *kept)
{
    const tkw_allocator *allocator = contacts->resource.allocator;
    contacts->heads.count = contacts->counts.count = 0;
    if (!TW_EXTEND(allocator, contacts->heads, state->shapes.count) ||
        !TW_EXTEND(allocator, contacts->counts, survey->index.shapes.count) ||
        !TW_EXTEND(allocator, contacts->nexts, kept->contacts.count))
        return false;
    for (uint32_t i = kept->contacts.count; i--;) {
        const uint32_t slot = tw2_survey_slot(survey, state, kept->contacts.items[i].entity, false);
        if (slot == TW2_NO_SLOT) continue;
        contacts->nexts.at[i] = contacts->heads.at[slot];
        contacts->heads.at[slot] = i + 1;
    }
    return true;
}

static bool add_kept(uint32_t at, tw2_list *list, void *data)
{
    const listing *all = data;
    tw2_contacts *contacts = all->contacts;
    for (uint32_t next = contacts->heads.at[all->index->entries.at[at].source]; next;
         next = contacts->nexts.at[next - 1]) {
        tkw_contact2d *contact = tw2_list_add(contacts->resource.allocator, list, sizeof *contact);
        if (!contact) return false;
        *contact = all->kept[next - 1];
        contacts->counts.at[at]++;
    }
    return true;
}

static bool note_spans(tw2_contacts *contacts, const tw2_survey *survey)
{
    tw2_contact_set *set = &contacts->now;
    if (!TW_EXTEND(contacts->resource.allocator, set->spans, survey->slots[0].count)) return false;
    for (uint32_t at = 0, first = 0; at < survey->index.shapes.count; at++) {
        const uint32_t index = survey->index.shapes.at[at].entity.index;
        if (index < set->spans.count)
            set->spans.at[index] = (tw2_span){first, contacts->counts.at[at]};
        first += contacts->counts.at[at];
    }
    return true;
}

void tw2_contacts_list(tw2_contacts *contacts, tw2_survey *survey, const tw2_surveyed *state)
{
    static const tw2_kept_contacts none;
    tkw_world *world = contacts->resource.world;
    const tw2_kept_contacts *kept = tkw_find(world, tw2_kept_contacts, NULL);
    if (!kept) kept = &none;
    if (tkw_event_is_heard(world, TKW_TYPE_OF(tkw_contact_begin2d)) ||
        tkw_event_is_heard(world, TKW_TYPE_OF(tkw_contact_end2d))) {
        const tw2_contact_set spare = contacts->before;
        contacts->before = contacts->now;
        contacts->now = spare;
    }
    listing all = {contacts, &survey->index, kept->contacts.items};
    if (chain_kept(contacts, survey, state, kept) &&
        tw2_find_overlaps(
            survey, 0, survey->index.shapes.count, &contacts->now.list,
            &(tw2_extras){contacts->counts.at, kept->contacts.count ? add_kept : NULL, &all}) &&
        note_spans(contacts, survey))
        return;
    contacts->now.list.count = 0;
    tw2_contacts_lack_memory(contacts);
}

static const tw2_contact_set *contacts_for(tkw_world *world, const char *call)
{
    static const tw2_contact_set none;
    const tw2_contacts *contacts = tw2_contacts_find(world);
    if (contacts) return &contacts->now;
    tw2_say(world, NULL, TKW_ERROR_MISSING,
            "%s: the world keeps no contacts; give tkw_2d_add TKW_2D_CONTACTS", call);
    return &none;
}

tkw_contact_list tkw_contacts(tkw_world *world)
{
    const tw2_contact_set *set = contacts_for(world, "tkw_contacts");
    return (tkw_contact_list){set->list.at, set->list.count};
}

tkw_contact_list tkw_contacts_of(tkw_world *world, tkw_entity entity)
{
    return tw2_contacts_in(contacts_for(world, "tkw_contacts_of"), entity);
}
