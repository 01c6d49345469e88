/* Working with any described value through its fields: walking them, following a path to one, and
 * reading or writing a number of any kind. It is for tools, and for bindings to other languages.
 *
 * No call here takes a world, so each is allowed anywhere. The type must be one that a world
 * has registered, or would.
 */
#ifndef TICKWORK_FIELD_H
#define TICKWORK_FIELD_H

#include <tickwork/type.h>

/* Gets one field. `offset` is from the start of the outermost value. */
typedef void tkw_field_visit(const tkw_field *field, size_t offset, void *user);

/* Visits each field that is not a struct in place, and goes into each that is, item by item. A
 * growable field is one visit. A type with no TKW_FIELDS is one unnamed array of bytes.
 * In a batch: allowed. */
TKW_API void tkw_visit_fields(const tkw_type *type, tkw_field_visit *visit, void *user);

/* Where the items of a growable field are, given the field's own address. `items` becomes a plain
 * field that describes them, whose .size is that of them all. The pointer holds until the field is
 * resized or its value goes. In a batch: allowed. */
TKW_API void *tkw_items_of(const tkw_field *field, const void *address, tkw_field *items);

/* Where a path leads. */
typedef struct tkw_path_end {
    tkw_field field;        /* what is there. After an index, it is one item */
    const void *address;    /* NULL if no value was given */
    const void *growable;   /* the address of the growable field that it is an item of, or NULL */
    size_t offset;          /* from the start of the value, or of that field's items */
    const tkw_type *holder; /* the struct that the path's last name was looked for in */
    const char *name;       /* where that name begins in the path */
    const tkw_field *named; /* the holder's field of that name, or NULL if it has none */
} tkw_path_end;

/* Follows a path such as "corners[2].y". A field's old names serve too. `value` may be NULL, unless
 * the path leads into a growable array. Returns NULL, or words that say what is wrong. Then `end`
 * says how far it came. In a batch: allowed. */
TKW_API const char *tkw_follow_path(const tkw_type *type, const void *value, const char *path,
                                    tkw_path_end *end);

/* A number of any kind from TKW_KIND_BOOL to TKW_KIND_F64, held without loss. */
typedef struct tkw_number {
    bool is_real; /* it is .real. Otherwise it is a whole number, with a sign and a magnitude */
    double real;
    bool negative;
    uint64_t magnitude;
} tkw_number;

/* Reads one element of a kind. The address needs no alignment. Any other kind reads as zero.
 * In a batch: allowed. */
TKW_API tkw_number tkw_number_read(tkw_kind kind, const void *from);

/* Writes one element. False, with nothing written, unless the kind holds the number exactly.
 * In a batch: allowed. */
TKW_API bool tkw_number_write(tkw_kind kind, void *to, tkw_number number);

/* The double that is nearest to a number. In a batch: allowed. */
TKW_API double tkw_number_to_double(tkw_number number);

#endif
