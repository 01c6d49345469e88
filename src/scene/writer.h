/* Writing JSON, and described values in it. After a failure, which is recorded in the call, the
 * rest is ignored. */
#ifndef TW_SCENE_WRITER_H
#define TW_SCENE_WRITER_H

#include <tickwork/action.h>
#include <tickwork/scene.h>

#include "scene/call.h"

/* It starts with .call set, and .source for messages. */
typedef struct tws_writer {
    tws_call *call;
    const char *source;
    tkw_buffer out;
    size_t values;
    int depth;
    int line_depth; /* that of the outermost bracket that is kept on one line, or zero */
    bool has_items; /* in the innermost bracket */

    /* In a scene, each entity's id, by index. A first pass writes nothing, and only marks the
     * entities that need one. */
    uint32_t *ids;
    bool marking;

    bool for_bare_world; /* it leaves out what needs the program's action types and clocks */
    bool declaring;      /* the values are types' defaults, which refer to no entity */
} tws_writer;

/* Empties a buffer, which keeps its memory. NULL is ignored. */
void tws_empty(tkw_buffer *buffer);

typedef enum tws_layout { TWS_ONE_LINE, TWS_LINE_EACH } tws_layout;

/* Each item of an array begins with tws_begin_item, and each of an object with tws_write_key. */
void tws_open(tws_writer *writer, char bracket, tws_layout layout);
void tws_close(tws_writer *writer, char bracket);
void tws_begin_item(tws_writer *writer);
void tws_write_key(tws_writer *writer, const char *key);

/* The first writes JSON as it is. The second writes a string, which must be UTF-8. */
void tws_write_plain(tws_writer *writer, const char *text);
void tws_write_name(tws_writer *writer, const char *name);
void tws_write_string(tws_writer *writer, const char *text, size_t length);
void tws_write_path(tws_writer *writer, const char *type, const char *field); /* "type.field" */

/* write_value.c. `at` is the address of the field itself, and a NULL value is the defaults. */
void tws_write_unsigned(tws_writer *writer, uint64_t number);
void tws_write_duration(tws_writer *writer, tkw_time time);
void tws_write_entity(tws_writer *writer, tkw_entity entity);
void tws_write_field(tws_writer *writer, const tkw_field *field, const void *at);
void tws_write_value(tws_writer *writer, const tkw_type *type, const void *value);

/* What a dump holds. */
typedef struct tws_listing {
    const tkw_entity *entities; /* in the order of the file */
    size_t count;
    const uint32_t *positions;    /* in that order, by entity index */
    const tkw_type *const *types; /* the world's, by name */
    size_t type_count;
} tws_listing;

/* write_pairs.c: the key "pairs" of the scene or of a prefab, if there are any. */
void tws_write_pairs(tws_writer *writer, const tws_listing *listing);
void tws_write_prefab_pairs(tws_writer *writer, const char *prefab);

/* write_types.c: the key "types". */
void tws_write_types(tws_writer *writer, const tws_listing *listing);

/* write_actions.c: the key "actions", if there are any. With no entity, they are the world's. */
void tws_write_actions_of(tws_writer *writer, tkw_entity owner);
void tws_write_prefab_actions(tws_writer *writer, const tkw_action_desc *actions);

#endif
