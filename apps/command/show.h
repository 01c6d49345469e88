/* Entities and values of any type, as text. */
#ifndef COMMAND_SHOW_H
#define COMMAND_SHOW_H

#include "command.h"
#include "text.h"

/* A component, a pair's value or a service. */
typedef struct held_value {
    tkw_world *world;
    const tkw_type *type; /* NULL if there is no such thing */
    const void *value;
} held_value;

/* A type's name as a scene has it, which is without "tkw." unless another type has that name. */
const char *short_name(const tkw_world *world, const tkw_type *type);

/* False for a field that is not saved, or that only the library reads. */
bool is_shown(const tkw_field *field);

/* Adds an entity's name or path, or else its handle. */
void show_entity(text *to, tkw_world *world, tkw_entity entity, bool as_json);

/* Adds a value as JSON, or with a `path` that is not empty one of its fields. A field that is one
 * entity is as from show_entity. The world logs a failure. */
void show_value(text *to, held_value held, const char *path, bool as_json);

#endif
