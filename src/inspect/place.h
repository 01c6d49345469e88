/* A place holds one described value: an entity's component, a pair, a service, a system's state or
 * another part. Reading, editing and plotting work alike on them all. */
#ifndef TW_INSPECT_PLACE_H
#define TW_INSPECT_PLACE_H

#include "inspect/inspector.h"

typedef struct twi_place {
    tkw_entity entity, target; /* the second is a pair's */
    const char *part;          /* its name, if the place is no entity's */
    const void *outside;       /* the value of a resource, or of a save's part. It is only read */
    const tkw_type *type;      /* NULL for an entity itself, and for a part that is only bytes */
    bool local;
    char field[TWI_LONGEST_PARAMETER];
} twi_place;

/* Takes what the request's path names after "entities/" or "state/", with the parameters "field"
 * and "target". `may_be_dead` allows an entity that is not alive at the moment shown. */
bool twi_read_place(twi_request *request, tkw_world *world, bool may_be_dead, twi_place *place);

/* tkw_visit_parts, with the parts of a save that the world has only kept to look at. */
void twi_visit_state(tkw_world *world, const char *name, tkw_part_visit *visit, void *user);

/* Its field's path, or NULL for the whole value. */
static inline const char *twi_field_of(const twi_place *place)
{
    return *place->field ? place->field : NULL;
}

/* Whether it is there now, and its value, which for a tag is NULL. */
bool twi_is_filled(tkw_world *world, const twi_place *place);
const void *twi_peek(tkw_world *world, const twi_place *place);

/* Calls `look` once, with its value in a snapshot or with NULL. A pair has none there. */
typedef void twi_look(const void *value, void *user);
void twi_look_back(tkw_world *world, const twi_place *place, const tkw_snapshot *snapshot,
                   twi_look *look, void *user);

/* Replaces its value. An entity stays where it is in its lists. */
tkw_status twi_store(tkw_world *world, const twi_place *place, const void *value);

/* Says which it is, as in "Unit.hp of hero". */
void twi_name_place(tkw_world *world, const twi_place *place, char *text, size_t size);

/* Its value as a list of fields. `from` says where long arrays begin; see docs/inspector-api.md. */
json_t *twi_describe_fields(twi_inspector *inspector, const twi_place *place, const char *from);

/* What such a list calls a field's kind. */
const char *twi_kind_name(const tkw_field *field);

/* One field that is no struct, as it is in such a list. Null if the value has no such field. */
json_t *twi_field_value(tkw_world *world, const tkw_type *type, const void *value,
                        const char *path);

#endif
