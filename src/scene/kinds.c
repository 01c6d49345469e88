#include "scene/kinds.h"

#include <stdio.h>

/* Where two names are for one kind, a dump has the first. */
const tws_kind *tws_kinds(void)
{
    static const tws_kind kinds[] = {
        {"bool", .kind = TKW_KIND_BOOL},
        {"i8", .kind = TKW_KIND_I8},
        {"u8", .kind = TKW_KIND_U8},
        {"i16", .kind = TKW_KIND_I16},
        {"u16", .kind = TKW_KIND_U16},
        {"i32", .kind = TKW_KIND_I32},
        {"u32", .kind = TKW_KIND_U32},
        {"i64", .kind = TKW_KIND_I64},
        {"u64", .kind = TKW_KIND_U64},
        {"f32", .kind = TKW_KIND_F32},
        {"f64", .kind = TKW_KIND_F64},
        {"int", .kind = TKW_KIND_I32},
        {"float", .kind = TKW_KIND_F32},
        {"double", .kind = TKW_KIND_F64},
        {"string", .kind = TKW_KIND_STRING, .growable = true},
        {"char", .kind = TKW_KIND_STRING},
        {"time", .kind = TKW_KIND_I64, .meaning = TKW_MEANS_TIME},
        {"angle", .kind = TKW_KIND_F32, .meaning = TKW_MEANS_ANGLE},
        {"angle64", .kind = TKW_KIND_F64, .meaning = TKW_MEANS_ANGLE},
        {"entity", .kind = TKW_KIND_ENTITY},
        {"link", .kind = TKW_KIND_ENTITY, .meaning = TKW_MEANS_LINK_CLEAR},
        {"link_remove", .kind = TKW_KIND_ENTITY, .meaning = TKW_MEANS_LINK_REMOVE},
        {"link_destroy", .kind = TKW_KIND_ENTITY, .meaning = TKW_MEANS_LINK_DESTROY},
        {"node", .kind = TKW_KIND_ENTITY, .meaning = TKW_MEANS_NODE},
        {"struct", .kind = TKW_KIND_STRUCT},
        {.name = NULL}};
    return kinds;
}

const tws_trait *tws_traits(void)
{
    static const tws_trait traits[] = {{"symmetric", offsetof(tkw_type, symmetric)},
                                       {"exclusive", offsetof(tkw_type, exclusive)},
                                       {"acyclic", offsetof(tkw_type, acyclic)},
                                       {"transitive", offsetof(tkw_type, transitive)},
                                       {"destroys_source", offsetof(tkw_type, destroys_source)},
                                       {NULL, 0}};
    return traits;
}

const char *tws_name_kind(const tkw_field *field, char text[TWS_KIND_SIZE])
{
    const tkw_meaning meaning =
        field->meaning == TKW_MEANS_ENUM ? TKW_MEANS_NUMBER : field->meaning;
    const bool is_text = field->kind == TKW_KIND_STRING;
    const tws_kind *kind = tws_kinds();
    while (kind->name && (kind->kind != field->kind || kind->meaning != meaning ||
                          kind->growable != (is_text && field->growable)))
        kind++;
    const char *name = kind->name ? kind->name : "unknown";
    const size_t count = field->size / tkw_element_size(field);
    if (field->growable)
        snprintf(text, TWS_KIND_SIZE, "%s%s", name, is_text ? "" : "[]");
    else if (is_text || (count > 1 && meaning != TKW_MEANS_NODE))
        snprintf(text, TWS_KIND_SIZE, "%s[%zu]", name, count);
    else
        snprintf(text, TWS_KIND_SIZE, "%s", name);
    return text;
}
