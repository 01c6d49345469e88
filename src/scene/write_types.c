/* Writing declarations of a world's types. */
#include "scene/kinds.h"
#include "scene/writer.h"

static void write_constants(tws_writer *writer, const tkw_field *field)
{
    tws_write_key(writer, "constants");
    tws_open(writer, '{', TWS_ONE_LINE);
    for (const tkw_constant *constant = field->type->constants; constant->name; constant++) {
        const tkw_number number = tws_constant_number(field, constant);
        tws_write_key(writer, constant->name);
        if (number.negative) tws_write_plain(writer, "-");
        tws_write_unsigned(writer, number.magnitude);
    }
    tws_close(writer, '}');
}

static void write_layout(tws_writer *writer, const tkw_type *type);

static void write_field(tws_writer *writer, const tkw_field *field)
{
    char kind[TWS_KIND_SIZE];
    tws_name_kind(field, kind);
    tws_write_key(writer, field->name);
    if (field->kind != TKW_KIND_STRUCT && field->meaning != TKW_MEANS_ENUM) {
        tws_write_name(writer, kind);
        return;
    }
    tws_open(writer, '{', TWS_ONE_LINE);
    tws_write_key(writer, "kind");
    tws_write_name(writer, kind);
    tws_write_key(writer, "name");
    tws_write_name(writer, field->type->name);
    if (field->kind == TKW_KIND_STRUCT)
        write_layout(writer, field->type);
    else
        write_constants(writer, field);
    tws_close(writer, '}');
}

static void write_layout(tws_writer *writer, const tkw_type *type)
{
    if (!type->size) return;
    if (tws_is_raw(type)) {
        tws_write_key(writer, "bytes");
        tws_write_unsigned(writer, type->size);
    } else {
        tws_write_key(writer, "fields");
        tws_open(writer, '{', TWS_ONE_LINE);
        for (const tkw_field *field = type->fields; field && field->name; field++)
            if (tws_is_declared(field)) write_field(writer, field);
        tws_close(writer, '}');
    }
    tws_write_key(writer, "defaults");
    tws_write_value(writer, type, NULL);
}

static void write_declaration(tws_writer *writer, const tkw_type *type)
{
    if (!type->size && !type->relation) {
        tws_begin_item(writer);
        tws_write_name(writer, type->name);
        return;
    }
    tws_write_key(writer, type->name);
    tws_open(writer, '{', TWS_LINE_EACH);
    for (const tws_trait *trait = tws_traits(); trait->name; trait++) {
        if (!tws_has_trait(type, trait)) continue;
        tws_write_key(writer, trait->name);
        tws_write_plain(writer, "true");
    }
    write_layout(writer, type);
    tws_close(writer, '}');
}

static const char *section_of(const tkw_type *type)
{
    if (type->relation) return "relations";
    return type->size ? "components" : "tags";
}

/* A local type that a dump has no values of may still be named by an action. */
static void write_section(tws_writer *writer, const tws_listing *listing, const char *section)
{
    const bool is_array = strcmp(section, "tags") == 0;
    size_t count = 0;
    for (size_t i = 0; i < listing->type_count; i++) {
        if (strcmp(section_of(listing->types[i]), section) != 0) continue;
        if (!count++) {
            tws_write_key(writer, section);
            tws_open(writer, is_array ? '[' : '{', is_array ? TWS_ONE_LINE : TWS_LINE_EACH);
        }
        write_declaration(writer, listing->types[i]);
    }
    if (count) tws_close(writer, is_array ? ']' : '}');
}

void tws_write_types(tws_writer *writer, const tws_listing *listing)
{
    writer->declaring = true;
    tws_write_key(writer, "types");
    tws_open(writer, '{', TWS_LINE_EACH);
    write_section(writer, listing, "components");
    write_section(writer, listing, "tags");
    write_section(writer, listing, "relations");
    tws_close(writer, '}');
    writer->declaring = false;
}
