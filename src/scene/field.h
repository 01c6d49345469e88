/* What the reader and the writer both know about types and their fields. */
#ifndef TW_SCENE_FIELD_H
#define TW_SCENE_FIELD_H

#include <tickwork/tickwork.h>

#include "scene/suggest.h"

/* Any growable field. */
typedef TKW_ARRAY_OF(unsigned char) tws_growable;

/* Skipped, injected and node fields are not in scenes. */
static inline bool tws_is_written(const tkw_field *field)
{
    return field->kind != TKW_KIND_SKIP && field->meaning != TKW_MEANS_NODE &&
           field->meaning != TKW_MEANS_NEEDS && field->meaning != TKW_MEANS_WANTS;
}

static inline bool tws_is_signed(tkw_kind kind)
{
    return kind == TKW_KIND_I8 || kind == TKW_KIND_I16 || kind == TKW_KIND_I32 ||
           kind == TKW_KIND_I64;
}

/* The field with this name, now or before, or NULL. */
const tkw_field *tws_find_field(const tkw_type *type, const char *name);

/* Why tws_find_field gave NULL, or a field that is not written. */
void tws_explain_field(const tkw_type *type, const char *name, char *text, size_t size);

/* What scenes call a registered type. */
const char *tws_short_name(const tkw_world *world, const tkw_type *type);

/* An integer field's element. A signed one is extended, so that it casts to int64_t. */
uint64_t tws_load_integer(const tkw_field *field, const void *at);
void tws_store_integer(const tkw_field *field, void *at, uint64_t bits);

#endif
