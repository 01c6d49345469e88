/* The types that a scene declares. A new one is registered in the trial world while the scene is
 * checked, and in the real one only when the scene is known to be good. */
#ifndef TW_SCENE_DECLARE_H
#define TW_SCENE_DECLARE_H

#include "scene/read_value.h"

typedef struct tws_declarer {
    tws_reader *reader;
    const twj_place *components;
    json_t *begun; /* the set of those that have been read, or are being read */
    size_t type_count;
    size_t field_count; /* with constants, and with those of a nested type at each use */
    size_t bytes;       /* of one value of each type */
    int depth;          /* of the struct that is being read */
} tws_declarer;

/* read_types.c. The first adds the new types to the reader's. The second gives them to the world.
 */
bool tws_read_types(tws_reader *reader);
bool tws_register_types(tws_reader *reader);

/* Reads the declaration of a component, if the scene has one of that name and it has not been
 * begun. They may come in any order, so each is read when it is first needed. */
bool tws_need_component(tws_declarer *work, const char *name);

/* read_fields.c: lays out a type from the keys below. With none of them, it is a tag. */
#define TWS_LAYOUT_KEYS "fields", "defaults", "bytes"
bool tws_read_layout(tws_declarer *work, const twj_place *place, tkw_type *type);

/* compare_types.c: refuses a declaration that does not agree with the program's type. */
bool tws_compare_types(tws_reader *reader, const twj_place *place, const tkw_type *declared,
                       const tkw_type *own);

#endif
