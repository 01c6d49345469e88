/* The names that declarations have for the kinds of field. */
#ifndef TW_SCENE_KINDS_H
#define TW_SCENE_KINDS_H

#include "scene/field.h"

typedef struct tws_kind {
    const char *name;
    tkw_kind kind;
    tkw_meaning meaning;
    bool growable;
} tws_kind;

/* It ends at a NULL name. */
const tws_kind *tws_kinds(void);

/* A relation's promise, and where a tkw_type holds it. */
typedef struct tws_trait {
    const char *name;
    size_t offset;
} tws_trait;

/* It ends at a NULL name. */
const tws_trait *tws_traits(void);

static inline bool tws_has_trait(const tkw_type *type, const tws_trait *trait)
{
    return *((const unsigned char *)type + trait->offset) != 0;
}

/* Skipped and injected fields belong to a program's code, and are not declared. */
static inline bool tws_is_declared(const tkw_field *field)
{
    return tws_is_written(field) || field->meaning == TKW_MEANS_NODE;
}

/* Whether a scene has a type's values as bytes. */
static inline bool tws_is_raw(const tkw_type *type)
{
    return type->size && !type->fields && !type->copy;
}

/* Writes a field's kind as it is declared, as in "f32[3]". A nested one is "struct". */
enum { TWS_KIND_SIZE = 48 };
const char *tws_name_kind(const tkw_field *field, char text[TWS_KIND_SIZE]);

#endif
