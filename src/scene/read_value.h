/* Reading described values, and the names of types and entities. */
#ifndef TW_SCENE_READ_VALUE_H
#define TW_SCENE_READ_VALUE_H

#include "scene/reader.h"

bool tws_read_bool(tws_reader *reader, const twj_place *place, bool *value);
bool tws_read_duration(tws_reader *reader, const twj_place *place, tkw_time *value);

/* These lay what is written over what is there. A growable field then points into the reader's
 * scratch or its tree. `at` is the address of the field itself. */
bool tws_read_value(tws_reader *reader, const twj_place *place, const tkw_type *type, void *value);
bool tws_read_field(tws_reader *reader, const twj_place *place, const tkw_field *field, void *at);

/* One number, bool or entity, of the field's kind and meaning. */
bool tws_read_scalar(tws_reader *reader, const twj_place *place, const tkw_field *field, void *at);

/* A value in the scratch: a copy of `base`, or with none the type's defaults. */
void *tws_new_value(tws_reader *reader, const twj_place *place, const tkw_type *type,
                    const void *base);

/* Learns the names of the world's types, for the next two. */
bool tws_index_types(tws_reader *reader);

/* Adds a type that the scene declares, and the world does not have. */
bool tws_add_type(tws_reader *reader, const tkw_type *type);

/* Whether a type is one of those, and is still only in the trial world. */
bool tws_is_new(const tws_reader *reader, const tkw_type *type);

/* The first gives NULL with no failure. The second takes the name from the place's key, or else
 * from its string. */
const tkw_type *tws_find_type(const tws_reader *reader, const char *name);
const tkw_type *tws_read_type(tws_reader *reader, const twj_place *place, bool from_key);
void tws_fail_type(tws_reader *reader, const twj_place *place, const char *name, bool from_key);

/* One of the scene's entities has an index, and no handle while the scene is being checked. One
 * that the world had before has only a handle. Null or an absent key gives neither. */
typedef struct tws_reference {
    size_t index; /* or TWS_NONE */
    tkw_entity entity;
    struct tws_node *node; /* where a path has led, or NULL. A prefab's child has no index */
} tws_reference;

bool tws_read_reference(tws_reader *reader, const twj_place *place, tws_reference *reference);

/* "no entity is named ..." */
bool tws_fail_entity(tws_reader *reader, const twj_place *place, const char *name);

/* An "id", as the key that it has in reader->ids. */
enum { TWS_ID_SIZE = 24 };
bool tws_read_id(tws_reader *reader, const twj_place *place, char id[TWS_ID_SIZE]);

#endif
