/* Events between regions.
 *
 * An event's target may be handed over in the very exchange that carries the event. So the event
 * goes to the region that had the target, and to each of that one's neighbours that the sender can
 * reach. Only the one that has the target by then delivers it. If the target has gone out of the
 * sender's reach, the region that had it sends the event on, in the next exchange.
 *
 * That needs the sender to know where the last exchange left the target. A callback that runs while
 * letters are read may hold a mirror that is older, so its events are addressed again afterwards.
 * If the target is then out of sight, the event *trails* it: it goes to one region at a time, and
 * each passes it on to where it has handed the target, in this exchange or the one before. */
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "mpi/failure.h"
#include "mpi/plain.h"
#include "mpi/regions.h"

/* Its value follows it. */
typedef struct event_heading {
    uint64_t type;     /* the hash of its name */
    uint64_t identity; /* of its target, or zero */
    int32_t region;    /* with all its bits flipped if the event trails its target */
    uint32_t size;
} event_heading;

/* An entity that was handed over, and where to. */
typedef struct twm_departure {
    uint64_t identity;
    int64_t region;
} twm_departure;

/* The events that wait for the next exchange. As a service, they are hashed and saved. */
typedef struct twm_outbox {
    TKW_ARRAY_OF(uint8_t) bytes;
    TKW_ARRAY_OF(twm_departure) departures; /* of the last exchange, in order of identity */
} twm_outbox;

TKW_DESCRIBE(twm_departure, .name = "tkw.Departure", TKW_FIELDS(twm_departure, identity, region));
TKW_DESCRIBE(twm_outbox, .name = "tkw.Outbox",
             TKW_FIELDS(twm_outbox, TKW_GROWABLE(bytes),
                        TKW_GROWABLE_STRUCT(departures, twm_departure)));

tkw_status twm_add_outbox(tkw_world *world)
{
    static const twm_outbox empty;
    const tkw_service_desc desc = {.type = TKW_TYPE_OF(twm_outbox), .value = &empty};
    return tkw_service_add(world, &desc) ? TKW_OK : TKW_ERROR_MEMORY;
}

static const tkw_type *event_type(const twm_region *region, const event_heading *heading)
{
    const tkw_types *types = &region->all->desc.events;
    for (int i = 0; i < TKW_MAX_TYPES && types->items[i]; i++)
        if (types->items[i]->size == heading->size &&
            tw_hash_name(twm_name_of(types->items[i])) == heading->type)
            return types->items[i];
    return NULL;
}

static tkw_status add_to_outbox(tkw_world *world, const event_heading *heading,
                                const tkw_type *type, const void *value)
{
    twm_outbox *outbox = tkw_find(world, twm_outbox, NULL);
    const size_t start = outbox->bytes.count;
    const tkw_status status =
        tkw_resize(world, &outbox->bytes, start + sizeof *heading + type->size);
    if (status) return status;
    memcpy(outbox->bytes.items + start, heading, sizeof *heading);
    twm_copy_plain(outbox->bytes.items + start + sizeof *heading, type, value);
    return TKW_OK;
}

static tkw_status refuse(tkw_world *world, tkw_status status, const char *call, const char *why)
{
    char message[200];
    (void)snprintf(message, sizeof message, "%s: %s", call, why);
    return tkw_report(world, status, message);
}

/* Fills in the heading's type, and *region. */
static tkw_status begin_event(tkw_world *world, const char *call, const tkw_type *type,
                              event_heading *heading, const twm_region **region)
{
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (!status) status = tkw_refuse_if_local(world, call);
    if (status) return status;
    *region = tkw_find(world, twm_region, NULL);
    if (!*region) return refuse(world, TKW_ERROR_MISSING, call, "the world is not a region's");
    if (type && twm_name_of(type))
        *heading = (event_heading){.type = tw_hash_name(twm_name_of(type)),
                                   .region = (*region)->number,
                                   .size = (uint32_t)type->size};
    return event_type(*region, heading) ? TKW_OK
                                        : refuse(world, TKW_ERROR_TYPE, call,
                                                 "list the event's type in the regions' .events");
}

tkw_status tkw_region_send_value(tkw_world *world, tkw_entity target, const tkw_type *type,
                                 const void *value)
{
    static const char call[] = "tkw_region_send_value";
    event_heading heading = {0};
    const twm_region *region = NULL;
    const tkw_status status = begin_event(world, call, type, &heading, &region);
    if (status) return status;
    if (!tkw_alive(world, target))
        return refuse(world, TKW_ERROR_HANDLE, call, "the target is dead; ask tkw_alive first");
    const tkw_mirror *mirror = tkw_peek(world, target, tkw_mirror);
    heading.identity = mirror ? mirror->identity : tkw_identify(world, target);
    if (mirror) heading.region = mirror->region;
    return heading.identity ? add_to_outbox(world, &heading, type, value) : TKW_ERROR_HANDLE;
}

tkw_status tkw_region_tell_value(tkw_world *world, int region, const tkw_type *type,
                                 const void *value)
{
    static const char call[] = "tkw_region_tell_value";
    event_heading heading = {0};
    const twm_region *own = NULL;
    const tkw_status status = begin_event(world, call, type, &heading, &own);
    if (status || !own) return status;
    heading.region = region;
    return twm_border_with(own, region) < 0
               ? refuse(world, TKW_ERROR_ARGUMENT, call, "that region is not a neighbour")
               : add_to_outbox(world, &heading, type, value);
}

/* Returns its type, or NULL at the end. A checkpoint may hold events that no longer fit. */
static const tkw_type *take_event(const twm_region *region, twm_span *in, event_heading *heading,
                                  const unsigned char **value)
{
    if (!twm_take(in, heading, sizeof *heading)) return NULL;
    const tkw_type *type = event_type(region, heading);
    *value = twm_take(in, NULL, heading->size);
    if (!type || !*value)
        twm_abort("region %d has an event waiting whose type is not in .events, or has changed",
                  region->number);
    return type;
}

static bool trails(const event_heading *heading)
{
    return heading->region < 0;
}

static int addressee_of(const event_heading *heading)
{
    return trails(heading) ? ~heading->region : heading->region;
}

/* A bit for each border that an event crosses. */
static uint64_t route_of(const twm_region *region, const event_heading *heading)
{
    const bool is_here = tkw_identified(region->world, heading->identity).index;
    const int index = twm_border_with(region, is_here ? region->number : addressee_of(heading));
    if (index < 0)
        twm_abort("region %d has an event waiting for region %d, which is not a neighbour",
                  region->number, addressee_of(heading));
    return is_here || !heading->identity || trails(heading) ? UINT64_C(1) << index
                                                            : region->borders[index].common;
}

void twm_write_events(twm_region *region)
{
    twm_outbox *outbox = tkw_find(region->world, twm_outbox, NULL);
    twm_span in = {outbox->bytes.items, outbox->bytes.count};
    event_heading heading;
    for (const unsigned char *value; take_event(region, &in, &heading, &value);) {
        const uint64_t route = route_of(region, &heading);
        for (int i = 0; route >> i; i++)
            if (route >> i & 1)
                twm_put(&region->borders[i].events, value - sizeof heading,
                        sizeof heading + heading.size);
        region->all->info.events++;
    }
    twm_insist(region, tkw_resize(region->world, &outbox->bytes, 0));
}

/* All that is in the outbox was sent while the parcels and the mirrors were read. */
static void address_again(const twm_region *region)
{
    const twm_outbox *outbox = tkw_find(region->world, twm_outbox, NULL);
    if (!outbox->bytes.count) return;
    tw_map mirrors = twm_mirrors_by_identity(region);
    twm_span in = {outbox->bytes.items, outbox->bytes.count};
    event_heading heading;
    for (const unsigned char *value; take_event(region, &in, &heading, &value);) {
        if (!heading.identity) continue;
        const tw_slot *slot = tw_map_find(&mirrors, heading.identity);
        if (tkw_identified(region->world, heading.identity).index)
            heading.region = region->number;
        else if (slot)
            heading.region = tkw_peek(region->world, twm_entity_in(slot), tkw_mirror)->region;
        else
            heading.region = ~heading.region;
        const size_t start = (size_t)(value - outbox->bytes.items) - sizeof heading;
        memcpy(outbox->bytes.items + start, &heading, sizeof heading);
    }
    tw_map_release(&mirrors, tkw_world_allocator(region->world));
}

static int compare_departures(const void *a, const void *b)
{
    const uint64_t x = ((const twm_departure *)a)->identity,
                   y = ((const twm_departure *)b)->identity;
    return (x > y) - (x < y);
}

static void remember_departures(const twm_region *region)
{
    twm_outbox *outbox = tkw_find(region->world, twm_outbox, NULL);
    const tw_map *departed = &region->departed;
    twm_insist(region, tkw_resize(region->world, &outbox->departures, departed->count));
    if (!departed->count) return;
    twm_departure *next = outbox->departures.items;
    for (const tw_slot *slot = departed->slots; slot <= departed->slots + departed->mask; slot++)
        if (slot->key) *next++ = (twm_departure){slot->key, region->borders[slot->pair[0]].region};
    qsort(outbox->departures.items, departed->count, sizeof *next, compare_departures);
}

/* Addresses an event whose target is not here. False if the target is dead, or another region has
 * the event too and will see to it. */
static bool pass_on(const twm_region *region, const twm_border *from, event_heading *heading)
{
    if (addressee_of(heading) != region->number) return false;
    const tw_slot *gone = tw_map_find(&region->departed, heading->identity);
    if (gone) {
        if (!trails(heading) && from->common >> gone->pair[0] & 1) return false;
        heading->region = region->borders[gone->pair[0]].region;
        return true;
    }
    const twm_outbox *outbox = tkw_find(region->world, twm_outbox, NULL);
    if (!trails(heading) || !outbox->departures.count) return false;
    const twm_departure *earlier =
        bsearch(&(twm_departure){heading->identity, 0}, outbox->departures.items,
                outbox->departures.count, sizeof *earlier, compare_departures);
    if (earlier) heading->region = ~(int32_t)earlier->region;
    return earlier != NULL;
}

static void deliver_event(const twm_region *region, const twm_border *from, event_heading *heading,
                          const tkw_type *type, const void *value)
{
    const tkw_entity target = tkw_identified(region->world, heading->identity);
    if (target.index || !heading->identity)
        twm_insist(region, tkw_send_value(region->world, target, type, type->size ? value : NULL));
    else if (pass_on(region, from, heading))
        twm_insist(region, add_to_outbox(region->world, heading, type, value));
}

void twm_read_events(twm_region *region)
{
    twm_bytes *aligned = &region->all->scratch;
    address_again(region);
    for (int i = 0; i < region->border_count; i++) {
        twm_span in = region->borders[i].received[TWM_EVENTS];
        event_heading heading;
        const unsigned char *value;
        for (const tkw_type *type; (type = take_event(region, &in, &heading, &value));) {
            aligned->size = 0;
            deliver_event(region, &region->borders[i], &heading, type,
                          twm_put(aligned, value, heading.size));
        }
    }
    remember_departures(region);
}
