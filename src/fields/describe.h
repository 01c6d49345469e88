/* Working with type descriptors, and with values through them. */
#ifndef TW_FIELDS_DESCRIBE_H
#define TW_FIELDS_DESCRIBE_H

#include <stdatomic.h>
#include <tickwork/tickwork.h>

#include "base/bits.h"
#include "base/memory.h"

enum { TW_MAX_VALUE = 1 << 20 }; /* bytes */

/* A world's copy of a type, which follows this in one block. */
typedef struct tw_definition {
    _Atomic uint32_t holders;
    tkw_allocator allocator;
    size_t bytes;
    tkw_type *type;
    bool adopted; /* it comes from a save, and the program has not named the type yet */
    bool plain;   /* see tw_is_plain */
    bool has_floats;
    bool aligned_floats; /* in an array of values, every float lies at a multiple of 4 bytes */
    bool has_items;      /* it has a growable field that is not a string */
    bool has_copy_hook;  /* its own, or a field's */
    uint32_t growables;  /* how many strings and growable arrays a value has */
    size_t item_align;   /* the strictest of any struct in those */
} tw_definition;

/* A type's .relation and the five flags after it, from the lowest bit up. */
static inline uint8_t tw_relation_traits(const tkw_type *type)
{
    return (uint8_t)(type->relation | type->symmetric << 1 | type->exclusive << 2 |
                     type->acyclic << 3 | type->transitive << 4 | type->destroys_source << 5);
}

static inline void tw_set_relation_traits(tkw_type *type, uint8_t traits)
{
    type->relation = traits & 1;
    type->symmetric = traits >> 1 & 1;
    type->exclusive = traits >> 2 & 1;
    type->acyclic = traits >> 3 & 1;
    type->transitive = traits >> 4 & 1;
    type->destroys_source = traits >> 5 & 1;
}

/* For messages, so never NULL. */
const char *tw_type_name(const tkw_type *type);

/* False if a descriptor has a fault. The first is then in `error`. */
bool tw_type_is_sound(const tkw_type *type, tkw_error *error);

/* What differs between a checked descriptor and any other, or NULL if nothing does. */
const char *tw_type_difference(const tkw_type *checked, const tkw_type *other);

/* Whether values of the two mean the same, byte for byte. */
bool tw_same_layout(const tkw_type *checked, const tkw_type *other);

/* Whether it is numbers and entities with no gaps, so that all bytes count and any will do. */
bool tw_is_plain(const tkw_type *type);

/* A deep copy of a checked descriptor, which a world shares with its snapshots. It is freed when
 * the last of them drops it. NULL if memory runs out. */
tw_definition *tw_definition_make(const tkw_allocator *allocator, const tkw_type *type);
tw_definition *tw_definition_hold(tw_definition *definition);
void tw_definition_drop(tw_definition *definition);

/* The size of one element of a field. */
size_t tw_element_size(const tkw_field *field);

bool tw_holds_entities(const tkw_type *type);

/* tkw_visit_fields, for a struct at `offset` in the outermost value. */
void tw_visit_fields(const tkw_type *type, size_t offset, tkw_field_visit *visit, void *data);

/* The header of a growable field. */
typedef struct tw_growable {
    void *items;
    _Alignas(8) uint32_t count;
    uint32_t room; /* zero means that the items are not its own; and see heap_items.h */
} tw_growable;

_Static_assert(sizeof(tw_growable) == 16, "a save holds this layout, whatever a pointer's size");

/* Visits one field as tw_visit_fields does. */
void tw_visit_field(const tkw_field *field, size_t offset, tkw_field_visit *visit, void *data);

static inline bool tw_is_zero(const void *value, size_t size)
{
    const unsigned char *bytes = value;
    return !size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* Of a fixed string. */
static inline size_t tw_text_length(const void *text, size_t size)
{
    const char *end = size ? memchr(text, 0, size) : NULL;
    return end ? (size_t)(end - (const char *)text) : size;
}

/* Replaces each handle in a value, those in growable fields and injected references too. */
typedef tkw_entity tw_mapping(tkw_entity entity, void *data);
void tw_map_entities(const tkw_type *type, void *value, tw_mapping *map, void *data);

static inline bool tw_is_injected(const tkw_field *field)
{
    return field->meaning == TKW_MEANS_NEEDS || field->meaning == TKW_MEANS_WANTS;
}

/* The field whose name is the first `length` bytes of `name`, or that begins at an offset; or NULL.
 */
const tkw_field *tw_field_named(const tkw_type *type, const char *name, size_t length);
const tkw_field *tw_field_at(const tkw_type *type, size_t offset);

/* By fields, so that padding does not count, and with all NaNs alike. */
uint64_t tw_hash_value(uint64_t hash, const tkw_type *type, const void *value);
uint64_t tw_hash_field(uint64_t hash, const tkw_field *field, const void *bytes);

/* Copies onto zeros just what tw_hash_value counts, so that equal values have equal bytes. */
void tw_copy_fields(void *to, const tkw_type *type, const void *value);

/* Writes the type's defaults. */
static inline void tw_fill_defaults(void *value, const tkw_type *type)
{
    static const unsigned char zeros[32];
    if (type->defaults)
        tw_copy(value, type->defaults, type->size);
    else if (!tw_copy_small(value, zeros, type->size))
        memset(value, 0, type->size);
}

static inline int tw_types_length(const tkw_types *types)
{
    int length = 0;
    while (length < TKW_MAX_TYPES && types->items[length])
        length++;
    return length;
}

#endif
