#include "mpi/plain.h"

#include "base/hash.h"
#include "mpi/failure.h"

static void find_fault(const tkw_field *field, size_t offset, void *faulty)
{
    (void)offset;
    if (field->growable || field->kind == TKW_KIND_ENTITY || field->kind == TKW_KIND_SKIP ||
        field->meaning == TKW_MEANS_NEEDS || field->meaning == TKW_MEANS_WANTS)
        *(const char **)faulty = field->name;
}

/* Only a world can say whether a descriptor is sound. */
static tkw_status check_descriptor(const tkw_type *type, tkw_error *error)
{
    tkw_world *world = tkw_world_new(NULL);
    if (!world) return twm_fail(error, TKW_ERROR_MEMORY, "out of memory");
    tkw_divert_errors(world, error);
    tkw_register_type(world, type);
    tkw_world_free(world);
    return error->status;
}

tkw_status twm_check_plain(const tkw_type *type, const char *role, tkw_error *error)
{
    if (error->status || check_descriptor(type, error)) return error->status;
    const char *faulty = NULL;
    if (type->size) tkw_visit_fields(type, find_fault, (void *)&faulty);
    if (faulty)
        return twm_fail(error, TKW_ERROR_TYPE,
                        "%s: %s.%s is a handle, a pointer or growable, and would mean nothing on "
                        "another rank; use numbers, identities and fixed strings",
                        role, twm_name_of(type), faulty);
    if (type->copy || type->relation || type->local || type->align > _Alignof(max_align_t))
        return twm_fail(error, TKW_ERROR_TYPE,
                        "%s: %s is local, a relation or over-aligned, or has a .copy hook; use "
                        "plain data",
                        role, twm_name_of(type));
    return TKW_OK;
}

static void hash_field(const tkw_field *field, size_t offset, void *data)
{
    uint64_t *hash = data;
    const uint64_t words[] = {tw_hash_name(field->name ? field->name : ""), offset, field->size,
                              field->kind};
    *hash = tw_hash_bytes(*hash, words, sizeof words);
}

uint64_t twm_hash_type(uint64_t hash, const tkw_type *type)
{
    if (!type) return tw_hash_word(hash, 0);
    const uint64_t words[] = {tw_hash_name(twm_name_of(type)), type->size, type->version};
    hash = tw_hash_bytes(hash, words, sizeof words);
    if (type->size) tkw_visit_fields(type, hash_field, &hash);
    return hash;
}

typedef struct plain_copy {
    unsigned char *to;
    const unsigned char *from;
} plain_copy;

static void copy_field(const tkw_field *field, size_t offset, void *data)
{
    const plain_copy *copy = data;
    const unsigned char *from = copy->from + offset;
    const unsigned char *end = field->kind == TKW_KIND_STRING ? memchr(from, 0, field->size) : NULL;
    memcpy(copy->to + offset, from, end ? (size_t)(end - from) : field->size);
}

void twm_copy_plain(void *to, const tkw_type *type, const void *value)
{
    if (!value) value = type->defaults;
    if (value && type->size) tkw_visit_fields(type, copy_field, &(plain_copy){to, value});
}
