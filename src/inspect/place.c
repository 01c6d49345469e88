#include "inspect/place.h"

#include <stdlib.h>

static bool read_pair_target(twi_request *request, tkw_world *world, twi_place *place)
{
    char id[TWI_LONGEST_PARAMETER];
    if (!twi_parameter(request, "target", id)) return false;
    if (!place->type->relation)
        return !*id || twi_refuse(request, 400, "%.100s is no relation, so it takes no \"target\"",
                                  place->type->name);
    if (!*id)
        return twi_refuse(
            request, 400,
            "%.100s is a relation; see the entity's \"pairs\", and give one's \"target\"",
            place->type->name);
    return twi_read_entity(request, world, id, strlen(id), &place->target);
}

static bool read_entity_place(twi_request *request, tkw_world *world, bool may_be_dead,
                              twi_place *place)
{
    const size_t length = strcspn(request->rest, "/");
    if (!twi_read_entity(request, may_be_dead ? NULL : world, request->rest, length,
                         &place->entity))
        return false;
    place->local = tkw_is_local(place->entity);
    if (!request->rest[length]) return true;
    if (!(place->type = twi_read_type(request, world, request->rest + length + 1))) return false;
    place->local = twi_is_local_value(world, place->entity, place->type);
    return read_pair_target(request, world, place);
}

typedef struct finding {
    twi_place *place;
    bool found;
} finding;

static void note_part(const tkw_part_info *part, void *user)
{
    finding *work = user;
    if (strcmp(part->name, work->place->part) != 0) return;
    work->found = true;
    work->place->type = part->type;
    work->place->local = part->local;
    work->place->outside = part->resource ? part->value : NULL;
}

static bool read_part_place(twi_request *request, tkw_world *world, twi_place *place)
{
    finding work = {place, false};
    place->part = request->rest;
    twi_visit_state(world, NULL, note_part, &work);
    return work.found ||
           twi_refuse(request, 404, "the world has no \"%.100s\"; see /api/state", place->part);
}

bool twi_read_place(twi_request *request, tkw_world *world, bool may_be_dead, twi_place *place)
{
    static const char state[] = "/state/";
    *place = (twi_place){0};
    if (!twi_parameter(request, "field", place->field)) return false;
    return strncmp(request->rest - strlen(state), state, strlen(state)) == 0
               ? read_part_place(request, world, place)
               : read_entity_place(request, world, may_be_dead, place);
}

bool twi_is_filled(tkw_world *world, const twi_place *place)
{
    if (place->part) return true;
    return place->type->relation
               ? tkw_has_pair_type(world, place->entity, place->type, place->target)
               : tkw_has_type(world, place->entity, place->type);
}

const void *twi_peek(tkw_world *world, const twi_place *place)
{
    if (place->part) return place->outside ? place->outside : tkw_part_find(world, place->part);
    return place->type->relation
               ? tkw_peek_pair_value(world, place->entity, place->type, place->target)
               : tkw_peek_value(world, place->entity, place->type);
}

typedef struct looking {
    const tkw_type *type;
    twi_look *look;
    void *user;
    bool done;
} looking;

static void look_at_part(const tkw_part_info *part, void *user)
{
    looking *work = user;
    work->done = part->type && part->size == work->type->size;
    if (work->done) work->look(part->value, work->user);
}

void twi_look_back(tkw_world *world, const twi_place *place, const tkw_snapshot *snapshot,
                   twi_look *look, void *user)
{
    looking work = {place->type, look, user, false};
    const bool kept = snapshot && !place->local && !place->outside && !place->type->relation;
    if (kept && place->part)
        (void)tkw_visit_parts(world, snapshot, place->part, look_at_part, &work);
    if (work.done) return;
    look(kept && !place->part ? tkw_snapshot_get_value(snapshot, place->entity, place->type) : NULL,
         user);
}

/* Puts an entity back where a node had it, unless a hook has since done something else with it. */
static void rejoin(tkw_world *world, tkw_entity entity, tkw_key key, tkw_node was)
{
    const char *value = tkw_peek_value(world, entity, key.type);
    tkw_node now;
    if (!value || !was.self.index) return;
    memcpy(&now, value + key.offset, sizeof now);
    if (now.self.index && !tkw_same(now.owner, was.owner)) return;
    (void)tkw_list_unlink(world, key, entity);
    if (was.next.index)
        (void)tkw_list_insert_before(world, key, entity, was.next);
    else
        (void)tkw_list_push_back(world, (tkw_list){key, was.owner}, entity);
}

/* tkw_set takes an entity out of the lists whose nodes are in the value. */
static tkw_status set_component(tkw_world *world, tkw_entity entity, const tkw_type *type,
                                const void *value)
{
    const void *old = tkw_peek_value(world, entity, type);
    char *was = old ? malloc(type->size) : NULL;
    if (old && !was) return TKW_ERROR_MEMORY;
    if (was) memcpy(was, old, type->size);
    const tkw_status status = tkw_set_value(world, entity, type, value);
    for (const tkw_field *field = type->fields; was && !status && field && field->name; field++) {
        if (field->meaning != TKW_MEANS_NODE) continue;
        tkw_node node;
        memcpy(&node, was + field->offset, sizeof node);
        rejoin(world, entity, (tkw_key){type, field->offset}, node);
    }
    free(was);
    return status;
}

tkw_status twi_store(tkw_world *world, const twi_place *place, const void *value)
{
    const tkw_type *type = place->type;
    if (place->part) return tkw_part_set(world, place->part, value);
    if (type->relation)
        return type->size ? tkw_set_pair_value(world, place->entity, type, place->target, value)
                          : tkw_add_pair_type(world, place->entity, type, place->target);
    return type->size ? set_component(world, place->entity, type, value)
                      : tkw_add_type(world, place->entity, type);
}

void twi_name_place(tkw_world *world, const twi_place *place, char *text, size_t size)
{
    char owner[TWI_LABEL_SIZE];
    if (!place->part) twi_label(world, place->entity, owner);
    (void)snprintf(text, size, "%.50s%s%.50s%s%s", place->type->name, *place->field ? "." : "",
                   place->field, place->part ? "" : " of ", place->part ? "" : owner);
}
