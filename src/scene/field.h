/* What the reader and the writer both know about types and their fields. */
#ifndef TW_SCENE_FIELD_H
#define TW_SCENE_FIELD_H

#include <tickwork/tickwork.h>

#include "base/guess.h"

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

/* tkw_follow_path, through the fields that scenes have. If it fails, `why` says what is wrong. */
bool tws_follow_path(const tkw_type *type, const void *value, const char *path, tkw_path_end *end,
                     char *why, size_t size);

/* Whether a tween can move it. */
bool tws_is_one_number(const tkw_field *field);

/* What one of an enum field's constants stands for. */
tkw_number tws_constant_number(const tkw_field *field, const tkw_constant *constant);

#endif
