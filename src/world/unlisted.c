/* Warning of a field that a descriptor leaves out, in a place where padding could have been. */
#include "fields/describe.h"
#include "world/report.h"

static size_t listed_bytes(const tkw_type *type)
{
    size_t listed = 0;
    for (const tkw_field *field = type->fields; field->name; field++)
        listed += field->size;
    return listed;
}

/* The first byte that is neither padding nor in a listed field, or the type's size. */
static size_t first_unlisted(const tkw_type *type, unsigned char *scratch)
{
    memset(scratch, 0xff, type->size);
    type->clear_padding_(scratch);
    for (const tkw_field *field = type->fields; field->name; field++)
        memset(scratch + field->offset, 0, field->size);
    size_t offset = 0;
    while (offset < type->size && !scratch[offset])
        offset++;
    return offset;
}

static bool warn_of_own_fields(tkw_world *world, const tkw_type *type)
{
    if (!type->clear_padding_ || listed_bytes(type) == type->size) return true;
    const tkw_allocator *allocator = &world->stage_allocator;
    unsigned char *scratch = allocator->alloc(type->size, type->align, allocator->user);
    if (!scratch) return false;
    const size_t offset = first_unlisted(type, scratch);
    tw_free(allocator, scratch, type->size);
    if (offset < type->size)
        tw_warn(world, TKW_ERROR_TYPE,
                "warning: type %s has a field at offset %zu that TKW_FIELDS does not list, so it "
                "is neither hashed nor saved; list it, with TKW_SKIP if it is not state",
                tw_type_name(type), offset);
    return true;
}

bool tw_warn_of_unlisted_fields(tkw_world *world, const tkw_type *type)
{
    if (!type->fields) return true;
    for (const tkw_field *field = type->fields; field->name; field++)
        if (field->kind == TKW_KIND_STRUCT && !tw_warn_of_unlisted_fields(world, field->type))
            return false;
    return warn_of_own_fields(world, type);
}
